"""Something that the user can do. The one value feeds its button, its key and the help page."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from string import ascii_lowercase
from typing import TypeVar

import pygame

from tactics.system.i18n import N_, _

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
_US_KEYS = {
    **dict(enumerate(ascii_lowercase + "1234567890", pygame.KSCAN_A)),
    **dict(enumerate("-=[]", pygame.KSCAN_MINUS)),
    **dict(enumerate(",./", pygame.KSCAN_COMMA)),
}
_US_SHIFTED = dict(zip("=,./", "+<>?", strict=True))
_LAST_LATIN = 0x2FF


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
    told: str = ""  # for its tip and the help page, where the label does not say what it does
    why_not: str = ""  # if it is not enabled
    dragged_off: Callable[[], object] | None = None  # if its button is let go somewhere else

    @property
    def key_name(self) -> str:
        key = self.keys.partition(" ")[0]
        parts = [key] if key == "+" else key.split("+")
        return "+".join(_(_KEY_NAMES[p]) if p in _KEY_NAMES else p.capitalize() for p in parts)


def in_latin(event: pygame.Event) -> pygame.Event:
    """The press as a US keyboard would give it, where this one has no such letter or digit."""
    place, mod = getattr(event, "scancode", 0), getattr(event, "mod", 0)
    bare = not mod & (pygame.KMOD_SHIFT | pygame.KMOD_ALT | pygame.KMOD_MODE)
    foreign = _LAST_LATIN < event.key <= sys.maxunicode
    foreign |= (place, event.key) == (pygame.KSCAN_W, pygame.K_QUOTE)  # Hebrew has no letter there
    char = _US_KEYS.get(place, "")
    if not char or not (bare if char.isdigit() else foreign):
        return event
    typed = char if bare else _US_SHIFTED.get(char, "") if mod & pygame.KMOD_SHIFT else ""
    return pygame.Event(event.type, event.dict | {"key": ord(char), "unicode": typed})


def key_of(event: pygame.Event) -> str:
    """A key press in the notation of `Action.keys`."""
    event = in_latin(event)
    mod, typed = getattr(event, "mod", 0), getattr(event, "unicode", "")
    # Windows reports AltGr as Ctrl+Alt.
    ctrl = mod & (pygame.KMOD_CTRL | pygame.KMOD_META) and not mod & pygame.KMOD_ALT
    # Signs and digits go by what is typed, since layouts put them on different keys.
    if not ctrl and typed.strip() and typed.isprintable() and not typed.isalpha():
        return str(typed)
    name = pygame.key.name(event.key).replace(" ", "_")
    name = "return" if name == "enter" else name
    name = f"shift+{name}" if mod & pygame.KMOD_SHIFT else name
    return f"ctrl+{name}" if ctrl else name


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


def tick(name: str, label: str, on: bool, put: Callable[[bool], object], keys: str = "") -> Action:
    """A button with a tick. `put` is given the new state."""
    return Action(name, label, partial(put, not on), keys, "check" if on else "", on=on)


def switch(name: str, label: str, owner: object, field: str, keys: str = "") -> Action:
    """Turns a flag of `owner` on and off."""
    return tick(name, label, getattr(owner, field), partial(setattr, owner, field), keys)


def sizes(smaller: str, larger: str, owner: object, field: str, most: int) -> list[Action]:
    """Step a number of `owner` from 1 to `most`."""
    size, resize = getattr(owner, field), partial(setattr, owner, field)
    return [
        Action("smaller", smaller, partial(resize, size - 1), "[ <", "minus", size > 1),
        Action("larger", larger, partial(resize, size + 1), "] >", "plus", size < most),
    ]
