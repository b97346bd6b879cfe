"""Something that the user can do. The one value feeds its button, its key and the help page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import pygame

from tactics.i18n import N_, _

T = TypeVar("T")

_KEY_NAMES = {
    "ctrl": N_("Ctrl"),
    "shift": N_("Shift"),
    "escape": N_("Esc"),
    "return": N_("Enter"),
    "delete": N_("Del"),
    "backspace": N_("Backspace"),
    "space": N_("Space"),
    "left": N_("Left"),
    "right": N_("Right"),
    "page_up": N_("PgUp"),
    "page_down": N_("PgDn"),
}


@dataclass(frozen=True)
class Action:
    id: str
    label: str
    run: Callable[[], object]
    keys: str = ""  # separated by spaces, such as "ctrl+y ctrl+shift+z"; the first is shown
    icon: str = ""
    enabled: bool = True
    on: bool = False
    worded: bool = False  # in a bar of icons, this one shows its label too
    told: str = ""  # what the help page calls it, where the label shows a state instead
    why_not: str = ""  # if it is not enabled

    @property
    def key_name(self) -> str:
        key = self.keys.partition(" ")[0]
        parts = [key] if key == "+" else key.split("+")
        return "+".join(_(_KEY_NAMES[p]) if p in _KEY_NAMES else p.capitalize() for p in parts)


def key_of(event: pygame.Event) -> str:
    """A key press in the notation of `Action.keys`."""
    mod, typed = getattr(event, "mod", 0), getattr(event, "unicode", "")
    # Windows reports AltGr as Ctrl+Alt.
    ctrl = mod & (pygame.KMOD_CTRL | pygame.KMOD_META) and not mod & pygame.KMOD_ALT
    # Signs and digits go by what is typed, since layouts put them on different keys.
    if not ctrl and typed.strip() and typed.isprintable() and not typed.isalpha():
        return str(typed)
    name = pygame.key.name(event.key).replace(" ", "_")
    name = "return" if name == "enter" else name
    return "ctrl+" * bool(ctrl) + "shift+" * bool(mod & pygame.KMOD_SHIFT) + name


def one_of(
    name: str, labels: Mapping[T, str], current: T, choose: Callable[[T], object]
) -> list[Action]:
    return [
        Action(f"{name}:{value}", label, partial(choose, value), on=value == current)
        for value, label in labels.items()
    ]


def cycling(name: str, label: str, keys: str, choices: Sequence[Action]) -> Action:
    """A key that steps through a row of choices."""
    after = next((n for n, choice in enumerate(choices, 1) if choice.on), 0) % len(choices)
    return Action(name, label, choices[after].run, keys)
