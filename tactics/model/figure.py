"""The people on the board, and the traits on their sheets.

A trait is declared once: here if it holds in every game, else in its game's module. The keys of a
file, the form in the window, a saved order and what other sides are told all follow from that.
"""

from dataclasses import dataclass, fields
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Generic, TypeVar, get_args

from tactics.model import limits
from tactics.model.geometry import Body, Square
from tactics.model.heights import ORDINARY_M
from tactics.model.kit import Condition, Stowed
from tactics.model.portrait import Portrait
from tactics.system.i18n import N_

T = TypeVar("T")


class Stance(StrEnum):
    STANDING = "standing"
    CROUCHING = "crouching"
    PRONE = "prone"


class Movement(StrEnum):
    STILL = "still"
    CROSSING = "crossing"
    ZIGZAG = "zigzag"


@dataclass(frozen=True)
class Trait(Generic[T]):
    key: str
    label: str
    kind: type[T]  # bool, int, str, Decimal (metres) or a StrEnum
    default: T
    low: int = 0
    high: int = limits.VALUE
    shows: bool = False  # whether other sides may be told it
    outward: bool = False  # whether they are told it even under closed sheets
    optional: bool = False  # it counts only in a game that lists it

    def of(self, figure: "Figure") -> T:
        own = self.key in figure.__dataclass_fields__
        values = figure.__dict__ if own else dict(figure.traits)
        value: T = values.get(self.key, self.default)
        return value


def _trait(label: str, **more: object) -> dict[str, object]:
    return {"label": label, **more}


_SEEN = {"shows": True, "outward": True}
_LARGE = {"low": 1, "high": limits.FIGURE_SQUARES, **_SEEN}


@dataclass(frozen=True)
class Figure:
    """The numbers of a figure that leaves them out are house values: see `Scene.stand_in`."""

    mark: str
    at: Square
    name: Annotated[str, _trait(N_("Name"), **_SEEN)] = ""
    side: Annotated[str | None, _trait(N_("Side"), **_SEEN)] = None
    weapon: Annotated[str | None, _trait(N_("Weapon"), **_SEEN)] = None  # None: the game's
    skill: Annotated[int, _trait(N_("Skill"), low=-limits.VALUE, shows=True)] = 0
    ammo: Annotated[int | None, _trait(N_("Ammunition"))] = None  # None: a full magazine
    dodge: Annotated[int, _trait(N_("Dodge"), low=-limits.VALUE, shows=True)] = 0
    armour: Annotated[int, _trait(N_("Armour"), shows=True)] = 0
    health: Annotated[int, _trait(N_("Full health"), shows=True)] = 1
    wounds: Annotated[int, _trait(N_("Wounds"), shows=True)] = 0
    # None, in a game whose figures have that unless they say otherwise: its `skill`.
    melee: Annotated[int | None, _trait(N_("Melee skill"), low=-limits.VALUE, shows=True)] = 0
    initiative: Annotated[int, _trait(N_("Initiative"), low=-limits.VALUE)] = 0
    speed_m: Annotated[Decimal, _trait(N_("Speed in metres"), shows=True)] = Decimal(1)
    invisible: Annotated[bool, _trait(N_("Invisible"), **_SEEN)] = False
    reloads: Annotated[int | None, _trait(N_("Spare magazines"))] = None  # None: no end of them
    in_cover: Annotated[bool, _trait(N_("In cover"), **_SEEN)] = False
    stance: Annotated[Stance, _trait(N_("Stance"), **_SEEN, optional=True)] = Stance.STANDING
    moving: Annotated[Movement, _trait(N_("Movement"), **_SEEN, optional=True)] = Movement.STILL
    dodging: Annotated[bool, _trait(N_("Dodging"), **_SEEN, optional=True)] = False
    attacks_made: Annotated[int, _trait(N_("Attacks so far"), **_SEEN, optional=True)] = 0
    squares: Annotated[int, _trait(N_("Squares across"), **_LARGE)] = 1
    height_m: Annotated[Decimal, _trait(N_("Height in metres"), **_SEEN)] = ORDINARY_M
    lamp_m: Annotated[Decimal | None, _trait(N_("Lamp, in metres"), **_SEEN)] = None
    hidden: Annotated[bool, _trait(N_("Hidden"))] = False
    notes: Annotated[str, _trait(N_("Notes"))] = ""  # the game master's; no side is told them
    carries: tuple[Stowed, ...] = ()
    conditions: tuple[Condition, ...] = ()
    portrait: Portrait | None = None
    character: str = ""  # the key of the character in a roster that it stands for
    course: tuple[int, int] = (0, 0)  # the net move of its latest turn in a skirmish
    reacted: bool = (
        False  # since its last turn began; kept only where there are opportunity attacks
    )
    traits: tuple[tuple[str, Any], ...] = ()  # of single games: sorted, and none at its default
    closed: bool = False  # told under closed sheets, so its numbers mean nothing; never stored

    @property
    def label(self) -> str:
        return self.name or self.mark

    @cached_property
    def body(self) -> Body:
        return Body(self.at, self.squares)

    @property
    def speed_now_m(self) -> Decimal:
        return sum((condition.speed_m for condition in self.conditions), self.speed_m)

    @property
    def melee_bonus(self) -> int:
        return self.skill if self.melee is None else self.melee

    @property
    def dodge_change(self) -> int:
        return sum(condition.dodge for condition in self.conditions)

    @property
    def health_left(self) -> int:
        return max(0, self.health - self.wounds)

    @cached_property
    def down(self) -> bool:
        return self.wounds >= self.health

    @property
    def ducking(self) -> bool:
        return self.in_cover and not self.down

    def opposes(self, other: "Figure") -> bool:
        return self.side is not None and other.side is not None and self.side != other.side

    def hidden_from(self, side: str | None) -> bool:
        """None is the game master."""
        return self.hidden and side not in (None, self.side)

    def sides_with(self, other: "Figure") -> bool:
        return self.side is not None and self.side == other.side


def _declared(key: str, annotation: Any, default: object) -> Trait[Any]:
    kind, more = get_args(annotation)
    return Trait(key, kind=(get_args(kind) or [kind])[0], default=default, **more)


SHEET = {
    field.name: _declared(field.name, field.type, field.default)
    for field in fields(Figure)
    if hasattr(field.type, "__metadata__")
}
