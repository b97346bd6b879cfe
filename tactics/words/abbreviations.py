"""What fits on or beside a token, shortened so that figures and conditions can be told apart."""

import re
from collections import Counter
from os.path import commonprefix

from tactics.model.derived import derived
from tactics.model.scene import Scene
from tactics.system.i18n import pgettext
from tactics.words import names

_NAME = 16  # letters
_NUMBERED = re.compile(r"(\w).*[ #](\d{1,2})")


def of_condition(name: str) -> str:
    known = {
        "stunned": pgettext("badge: stunned", "St"),
        "dazzled": pgettext("badge: dazzled", "Da"),
        "slowed": pgettext("badge: slowed", "Sl"),
        "frightened": pgettext("badge: frightened", "Fr"),
        "inspired": pgettext("badge: inspired", "In"),
    }
    return known.get(name) or names.capital(name.strip()[:2])


@derived
def signs(scene: Scene) -> dict[str, str]:
    """By mark, for numbered names: Guard 2 shows 2, or G2 if its side has another 2."""
    numbered = [(f, match) for f in scene.figures if (match := _NUMBERED.fullmatch(f.name))]
    uses = Counter((figure.side, match[2]) for figure, match in numbered)
    uses.update((f.side, f.mark) for f in scene.figures if not _NUMBERED.fullmatch(f.name))
    found = {
        (figure.side, figure.mark): match[2]
        if uses[figure.side, match[2]] == 1
        else match[1].upper() + match[2]
        for figure, match in numbered
    }
    uses = Counter((side, sign) for (side, _mark), sign in found.items())
    return {mark: sign for (side, mark), sign in found.items() if uses[side, sign] == 1}


def _cut(name: str, differs_at: int) -> str:
    """Its beginning, and the word in which it differs from the name most like it."""
    if len(name) <= _NAME:
        return name
    if differs_at < _NAME - 1:
        return name[: _NAME - 1].rstrip() + "…"
    start = max(name.rfind(" ", 0, differs_at + 1) + 1, differs_at - 6)
    telling = name[start:] if len(name) - start <= 8 else name[start : start + 7] + "…"
    return f"{name[: _NAME - 1 - len(telling)].rstrip()}…{telling}"


@derived
def short_names(scene: Scene) -> dict[str, str]:
    """By the whole name. Where two would still read alike, both stay whole."""
    whole = sorted({figure.name for figure in scene.figures})
    short = {
        name: _cut(name, max(len(commonprefix([name, other])) for other in (before, after)))  # noqa: RUF071
        for before, name, after in zip(["", *whole], whole, [*whole[1:], ""], strict=False)
    }
    uses = Counter(short.values())
    return {name: cut if uses[cut] == 1 else name for name, cut in short.items()}
