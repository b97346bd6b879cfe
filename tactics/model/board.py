"""The ground that a fight is on: squares, thin walls and light."""

import math
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from enum import IntEnum, StrEnum
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from tactics.model.backdrop import Backdrop
from tactics.model.cache import cached
from tactics.model.derived import Sendable, forget
from tactics.model.geometry import UNIT, Body, Distance, Point, Square, adjacent, between, centre
from tactics.model.heights import Tops, in_metres
from tactics.model.mission import Zone
from tactics.model.terrain import FULL, LOW, Terrain

Mask: TypeAlias = NDArray[np.bool_]

T = TypeVar("T")

_INTERNED = 24
FLOOR_LOOKS = ("paving", "asphalt", "grass", "planks", "concrete", "metal", "dirt")
PROP_LOOKS = (
    *("tree", "bush", "rock", "well", "van", "car", "barrel", "crates", "sandbags", "table"),
    *("counter", "shelf", "bed", "hay", "cart", "stall", "console", "machine", "container"),
    *("logs", "wreck"),
)
ONE_PIECE = ("well", "van", "car", "bed", "cart", "container")  # no part of one is a smaller one
DRESSED = (FULL | LOW) & (np.arange(len(Terrain)) != Terrain.DOOR)  # what a prop can stand for
DRESSED[Terrain.WATER] = True


class WallKind(StrEnum):
    WALL = "wall"
    DOOR = "door"
    WINDOW = "window"
    LOW = "low"
    SECRET = "secret"  # a door that is wall until the game master reveals it
    CURTAIN = "curtain"  # a wall to lines and light, but it has no armour and stops no step


WALL_KINDS = {
    WallKind.SECRET: Terrain.WALL,  # these two first, so that a terrain leads back to a plain wall
    WallKind.CURTAIN: Terrain.WALL,
    WallKind.WALL: Terrain.WALL,
    WallKind.DOOR: Terrain.DOOR,
    WallKind.WINDOW: Terrain.WINDOW,
    WallKind.LOW: Terrain.WAIST_HIGH,
}


class Light(IntEnum):
    DARK = 0
    DIM = 1
    BRIGHT = 2

    @property
    def key(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Wall:
    """A thin wall, door, window, low wall or curtain through two or more points."""

    points: tuple[Point, ...]
    kind: WallKind = WallKind.WALL
    open: bool = False
    top_m: Fraction | None = None  # above the higher ground beside it. None: as its kind has it

    def __hash__(self) -> int:
        return self._digest

    @cached_property
    def _digest(self) -> int:
        """Of numbers alone, so that it holds in another process too."""
        return hash(self.points)

    @cached_property
    def terrain(self) -> Terrain:
        return Terrain.OPEN_DOOR if self.open else WALL_KINDS[self.kind]

    @property
    def stops_steps(self) -> bool:
        return not (self.open or self.kind == WallKind.CURTAIN)

    @property
    def segments(self) -> list[tuple[Point, Point]]:
        return list(pairwise(self.points))

    @cached_property
    def middle(self) -> Point:
        lengths = [math.dist(a, b) for a, b in self.segments]
        left, index = sum(lengths) / 2, 0
        while left > lengths[index]:
            left -= lengths[index]
            index += 1
        x, y = between(self.points[index], self.points[index + 1], left / lengths[index])
        return round(x * UNIT) / UNIT, round(y * UNIT) / UNIT


Spot: TypeAlias = Square | Wall
"""Where a piece of the board is: it fills a square, or it is a thin wall."""


def middle(spot: Spot) -> Point:
    return spot.middle if isinstance(spot, Wall) else centre(spot)


def is_curtain(spot: object) -> bool:
    return isinstance(spot, Wall) and spot.kind == WallKind.CURTAIN


@dataclass(frozen=True)
class Lamp:
    point: Point
    radius_m: Fraction
    glare: bool = False


@dataclass(frozen=True)
class Floor:
    """How a rectangle of ground is drawn. No rule reads it."""

    look: str
    at: Square
    size: tuple[int, int]


@dataclass(frozen=True)
class Prop:
    """What the cover on a rectangle of squares looks like. No rule reads it."""

    look: str
    at: Square
    size: tuple[int, int] = (1, 1)

    @property
    def squares(self) -> list[Square]:
        return Zone(self.at, self.size).squares

    @classmethod
    def over(cls, look: str, squares: list[Square]) -> tuple["Prop", ...]:
        """On squares in reading order: in one piece if they are a rectangle."""
        if not squares:
            return ()
        (left, top), (right, bottom) = squares[0], squares[-1]
        whole = cls(look, (left, top), (right - left + 1, bottom - top + 1))
        return (whole,) if whole.squares == squares else tuple(cls(look, s) for s in squares)

    def without(self, gone: Container[Square]) -> tuple["Prop", ...]:
        left = [square for square in self.squares if square not in gone]
        if len(left) == self.size[0] * self.size[1]:
            return (self,)
        return self.over("wreck" if self.look in ONE_PIECE else self.look, left)


_TERRAINS = tuple(Terrain)  # an enum is slow to call


@dataclass(frozen=True, eq=False)
class CoverLayer:
    """The squares and thin walls of one class of cover. Sight hangs its indexes on these."""

    squares: Mask
    walls: tuple[Wall, ...]

    def same_as(self, other: "CoverLayer") -> bool:
        return self.walls == other.walls and np.array_equal(self.squares, other.squares)


@dataclass(frozen=True, eq=False)
class Board(Sendable):
    terrain: NDArray[np.uint8]
    walls: tuple[Wall, ...] = ()
    metres_per_square: Fraction = Fraction(1)
    light: Light = Light.BRIGHT
    lamps: tuple[Lamp, ...] = ()
    floors: tuple[Floor, ...] = ()
    backdrop: Backdrop | None = None
    unseen: bytes = b""  # in an explorer's view, a truth value for each square
    lit: bytes = b""  # and the `Light` that it knows each to have, from lamps seen and unseen
    props: tuple[Prop, ...] = ()
    heights: bytes = b""  # of `ground`; none if all of it is at 0
    tops: Tops = Tops()  # noqa: RUF009 - it is frozen

    def __post_init__(self) -> None:
        self.terrain.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Board)
            and np.array_equal(self.terrain, other.terrain)
            and all(getattr(self, f.name) == getattr(other, f.name) for f in fields(self)[1:])
        )

    def __hash__(self) -> int:
        return self._digest

    @cached_property
    def _digest(self) -> int:
        return hash((self.terrain.tobytes(), self.walls, self.heights))

    @cached_property
    def identity(self) -> object:
        """Stands for this very board in a cache's key, and holds nothing of it."""
        return object()

    @cached_property
    def width(self) -> int:
        return int(self.terrain.shape[1])

    @cached_property
    def height(self) -> int:
        return int(self.terrain.shape[0])

    @property
    def coordinates(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """x and y, shaped so that a sum of them has a value for every square."""
        x, y = np.arange(self.width, dtype=np.int64), np.arange(self.height, dtype=np.int64)
        return x, y[:, None]

    @property
    def seen(self) -> Mask:
        """All of it, unless this is the board as an explorer knows it."""
        unseen = self.unseen or bytes(self.terrain.size)
        return ~np.frombuffer(unseen, bool).reshape(self.terrain.shape)

    @property
    def looks(self) -> NDArray[np.uint8]:
        """For each square, its place in `FLOOR_LOOKS`."""
        looks = np.zeros(self.terrain.shape, np.uint8)
        for floor in self.floors:
            (x, y), (width, height) = floor.at, floor.size
            part = np.s_[max(0, y) : max(0, y + height), max(0, x) : max(0, x + width)]
            looks[part] = FLOOR_LOOKS.index(floor.look)
        return looks

    @cached_property
    def ground(self) -> NDArray[np.int32]:
        """The height of every square, in millimetres."""
        if not self.heights:
            return np.broadcast_to(np.int32(0), self.terrain.shape)
        return np.frombuffer(self.heights, "<i4").reshape(self.terrain.shape)

    def ground_at(self, square: Square) -> Fraction:
        """In metres."""
        return in_metres(self.ground.item(square[1], square[0]))

    def squares_by(self, point: tuple[float | Fraction, float | Fraction]) -> list[Square]:
        """The one, two or four that a point is in or on; off the map, the nearest."""
        columns, rows = (
            {max(0, min(count - 1, n)) for n in (math.ceil(value) - 1, math.floor(value))}
            for value, count in zip(point, (self.width, self.height), strict=True)
        )
        return [(x, y) for y in sorted(rows) for x in sorted(columns)]

    def ground_by(self, point: tuple[float | Fraction, float | Fraction]) -> Fraction:
        """What a lamp or a thin wall stands on: the higher ground, where there is a choice."""
        return max(map(self.ground_at, self.squares_by(point)))

    def ground_under(self, body: Body) -> Fraction:
        """A large figure stands on the highest of its squares."""
        return max(self.ground_at(square) for square in body.squares if self.holds(square))

    def distance(self, a: Point, b: Point) -> Distance:
        """From the ground at the one to the ground at the other."""
        rise_m = self.ground_by(b) - self.ground_by(a) if self.heights else None
        return Distance.of(a, b, self.metres_per_square, rise_m)

    def adjacent(self, one: Body, other: Body) -> bool:
        """Next to each other on the plan, and no more than a square's length up or down."""
        return one.touches(other) and (
            not self.heights
            or any(
                abs(self.ground_at(a) - self.ground_at(b)) <= self.metres_per_square
                for a in one.squares
                for b in other.squares
                if adjacent(a, b) and self.holds(a) and self.holds(b)
            )
        )

    def with_ground(self, millimetres: NDArray[np.integer]) -> "Board":
        return self.changed(
            heights=millimetres.astype("<i4").tobytes() if millimetres.any() else b""
        )

    @cached_property
    def is_flat(self) -> bool:
        """Whether a line between ordinary figures meets all that it crosses on the plan."""
        # What is as high as a cupboard is over their heads, such as all the walls of a storey.
        low = (wall.top_m and wall.top_m < Tops.cupboard_m for wall in self.walls)
        return not self.heights and self.tops == Tops() and not any(low)

    def holds(self, square: Square) -> bool:
        height, width = self.terrain.shape
        return 0 <= square[0] < width and 0 <= square[1] < height

    def keys_of(self, squares: Iterable[Square]) -> NDArray[np.int64]:
        """Their places in an array of the board that has been flattened."""
        width = self.width
        return np.array([y * width + x for x, y in squares], np.int64)

    def terrain_at(self, spot: Spot) -> Terrain:
        if isinstance(spot, Wall):
            return spot.terrain
        return _TERRAINS[self.terrain.item(spot[1], spot[0])]

    @cached_property
    def _props(self) -> dict[Spot, str]:
        return {at: prop.look for prop in self.props for at in prop.squares}

    def look_at(self, spot: Spot) -> str:
        """Of the prop that dresses it, if one does."""
        look = self._props.get(spot, "")
        return look if look and DRESSED[self.terrain_at(spot)] else ""

    @cached_property
    def fixed(self) -> CoverLayer:
        """Walls: most of the full cover, and the part that seldom changes."""
        return self._layer(np.arange(len(Terrain)) == Terrain.WALL)

    @cached_property
    def loose(self) -> CoverLayer:
        """The full cover that opens or breaks."""
        return self._layer(FULL & (np.arange(len(Terrain)) != Terrain.WALL))

    @cached_property
    def low(self) -> CoverLayer:
        return self._layer(LOW)

    @property
    def full_cover(self) -> tuple[CoverLayer, CoverLayer]:
        return self.fixed, self.loose

    def _layer(self, kinds: Mask) -> CoverLayer:
        wanted = kinds.tolist()  # numpy is slow to index by an enum
        return CoverLayer(kinds[self.terrain], tuple(w for w in self.walls if wanted[w.terrain]))

    def changed(self, **changes: Any) -> "Board":
        """A new board that shares every unchanged layer, and so its indexes, with this one."""
        board = replace(self, **changes)
        for name in ("fixed", "loose", "low"):
            old = self.__dict__.get(name)
            if old is not None and old.same_as(getattr(board, name)):
                board.__dict__[name] = old
        return board

    def painted(self, squares: Mapping[Square, Terrain]) -> "Board":
        terrain = self.terrain.copy()
        for (x, y), kind in squares.items():
            terrain[y, x] = kind
        props = tuple(part for prop in self.props for part in prop.without(squares))
        return self.changed(terrain=terrain, props=props)

    def props_after(self, seen: Container[Square], truth: "Board") -> tuple[Prop, ...]:
        """As one remembers them who has seen these squares change, and no others."""
        kept = [part for prop in self.props for part in prop.without(seen)]
        for prop in truth.props:
            kept += Prop.over(prop.look, [at for at in prop.squares if at in seen])
        return truth.props if set(kept) == set(truth.props) else tuple(kept)

    def with_wall(self, old: Wall, new: Wall | None) -> "Board":
        walls = (new if wall == old else wall for wall in self.walls)
        return self.changed(walls=tuple(dict.fromkeys(w for w in walls if w is not None)))


def remembered(board: Board, key: Hashable, compute: Callable[[], T]) -> T:
    """An array's worth of answer about a board."""
    return cached((board.identity, key), compute)


_in_use: dict[Board, Board] = {}


def interned(board: Board) -> Board:
    """An equal board that was in use lately, with all that has been worked out for it."""
    board = _in_use.pop(board, board)
    _in_use[board] = board
    for old in list(_in_use)[:-_INTERNED]:
        forget(_in_use.pop(old, old))  # a history keeps it, but need not keep its indexes
    return board
