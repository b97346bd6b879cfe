"""What props are called."""

from tactics.system.i18n import pgettext


def prop_name(look: str) -> str:
    return {
        "tree": pgettext("prop", "tree"),
        "bush": pgettext("prop", "bush"),
        "rock": pgettext("prop", "rock"),
        "well": pgettext("prop", "well"),
        "van": pgettext("prop", "van"),
        "car": pgettext("prop", "car"),
        "barrel": pgettext("prop", "barrel"),
        "crates": pgettext("prop", "stack of crates"),
        "sandbags": pgettext("prop", "wall of sandbags"),
        "table": pgettext("prop", "table"),
        "counter": pgettext("prop", "counter"),
        "shelf": pgettext("prop", "shelf"),
        "bed": pgettext("prop", "bed"),
        "hay": pgettext("prop", "haystack"),
        "cart": pgettext("prop", "cart"),
        "stall": pgettext("prop", "stall"),
        "console": pgettext("prop", "console"),
        "machine": pgettext("prop", "machine"),
        "container": pgettext("prop", "container"),
        "logs": pgettext("prop", "woodpile"),
        "wreck": pgettext("prop", "wreck"),
    }[look]
