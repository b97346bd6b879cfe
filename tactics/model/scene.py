"""A scene: a board with figures on it, and the rules and values that they are judged by."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import chain, count
from string import ascii_lowercase, ascii_uppercase, digits

from tactics.model.board import Board, Spot, Wall, middle
from tactics.model.copying import replace
from tactics.model.derived import Sendable
from tactics.model.expectations import Claim
from tactics.model.figure import Figure
from tactics.model.geometry import Point, Square
from tactics.model.house import House
from tactics.model.mission import Mission
from tactics.model.named import Named
from tactics.model.terrain import Terrain
from tactics.model.weapon import Weapon


class Edition(IntEnum):
    """A rule that changes how an order plays gets a new edition; a fight keeps its own."""

    FIRST = 1
    BLIND_FIRE_KEEPS_COVER = 2


LATEST = max(Edition)


@dataclass(frozen=True)
class Options:
    vacuum: bool = False
    adjacent_shots: bool = True
    situation: int = 0
    announce_edits: bool = True  # in fog, whether sides hear of edits that they cannot see


@dataclass(frozen=True)
class Expectation:
    """What a scenario's author says one shot must come to."""

    shooter: str | Square
    target: str | Square
    cover: str | None = None
    touches: int | None = None
    modifier: int | None = None
    allowed: bool | None = None
    blind: bool = False


@dataclass(frozen=True)
class Object:
    """A piece of the board that has health."""

    spot: Spot
    terrain: Terrain
    armour: int
    health: int
    wounds: int

    @property
    def middle(self) -> Point:
        return middle(self.spot)

    @property
    def health_left(self) -> int:
        return self.health - self.wounds


def wound_key(spot: Spot) -> Spot:
    """A door keeps its damage when it swings."""
    return replace(spot, open=False) if isinstance(spot, Wall) and spot.open else spot


@dataclass(frozen=True)
class Scene(Sendable):
    board: Board
    figures: tuple[Figure, ...] = ()
    rules: str = "entaria"
    title: str = ""
    description: str = ""
    options: Options = field(default_factory=Options)
    own_weapons: Mapping[str, Weapon] = field(default_factory=dict)
    house: House = field(default_factory=House)
    wounds: Mapping[Spot, int] = field(default_factory=dict)  # of objects
    expectations: tuple[Expectation, ...] = ()
    mission: Mission = field(default_factory=Mission)
    roster: tuple[str, ...] = ()  # a skirmish's sides, whether or not their figures are in view
    claims: tuple[Claim, ...] = ()  # expectations of more than one shot
    edition: Edition = LATEST
    named: tuple[Named, ...] = field(default=(), compare=False)

    @cached_property
    def sides(self) -> tuple[str, ...]:
        return self.roster or tuple(dict.fromkeys(f.side for f in self.figures if f.side))

    @cached_property
    def weapons(self) -> dict[str, Weapon]:
        return {**self.house.weapons, **self.own_weapons}

    @cached_property
    def by_mark(self) -> dict[str, Figure]:
        return {figure.mark: figure for figure in self.figures}

    @cached_property
    def by_square(self) -> dict[Square, Figure]:
        return {figure.at: figure for figure in self.figures}

    def object_at(self, spot: Spot) -> Object | None:
        terrain = self.board.terrain_at(spot)
        health = self.house.health(terrain)
        if not health:
            return None
        wounds = self.wounds.get(wound_key(spot), 0)
        return Object(spot, terrain, self.house.armour(terrain), health, wounds)

    def without_picture(self) -> "Scene":
        return replace(self, board=self.board.changed(backdrop=None))

    def stand_in(self, at: Square, mark: str | None = None) -> Figure:
        """A figure with default values, not yet on the board."""
        return Figure(mark or f"{at[0]},{at[1]}", at, **self.house.tables["figure"])

    def free_mark(self) -> str:
        marks = chain(ascii_uppercase, digits[1:], ascii_lowercase, map(str, count(10)))
        return next(mark for mark in marks if mark not in self.by_mark)

    def with_figure(self, figure: Figure) -> "Scene":
        if figure.mark not in self.by_mark:
            return replace(self, figures=(*self.figures, figure))
        figures = tuple(figure if f.mark == figure.mark else f for f in self.figures)
        return replace(self, figures=figures)
