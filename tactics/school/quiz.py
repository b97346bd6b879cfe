"""Small boards on which the answer hangs on a hair. Cases lay them out; the engine judges them."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from tactics.games import game_of
from tactics.games.verdict import Shot, Verdict
from tactics.model.board import FLOOR_LOOKS, Board, Floor, Wall
from tactics.model.geometry import Point, Square, adjacent, centre
from tactics.model.heights import MILLIMETRES
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.sight.line import Cover
from tactics.sight.trace import squares_crossed
from tactics.system.i18n import N_

_WIDTH, _HEIGHT = 11, 7
_SQUARES: list[Square] = [(x, y) for x in range(_WIDTH) for y in range(_HEIGHT)]
_POINTS: list[Square] = [(x, y) for x in range(1, _WIDTH) for y in range(1, _HEIGHT)]
_NEAR = 0.25  # of a square: close enough to make one look twice


class _NoRoomError(Exception):
    """This line has no place for the case."""


def _corners(square: Square) -> list[Square]:
    return [(square[0] + x, square[1] + y) for x, y in product((0, 1), repeat=2)]


class _Layout:
    """A line, and what has been put round it so far."""

    def __init__(self, rng: random.Random, start: Square, end: Square) -> None:
        self.rng, self.start, self.end = rng, start, end
        self.side = rng.choice((-1, 1))
        self.filled: dict[Square, Terrain | None] = {}  # None: a bystander
        self.walls: list[Wall] = []
        self.ground = np.zeros((_HEIGHT, _WIDTH), np.int32)
        self.crossed = [s for s in squares_crossed(start, centre(end)) if s not in (start, end)]
        self.alongside = [p for p in _POINTS if self._abreast(p)]
        self.unused = [p for p in self.alongside if self.offset(p) == 0]

    def _abreast(self, point: Point) -> bool:
        ends = centre(self.start), centre(self.end)
        return all(math.dist(point, end) < math.dist(*ends) for end in ends)

    def offset(self, point: Point) -> float:
        """The signed distance from the line; exactly 0 on it."""
        (ax, ay), (bx, by) = centre(self.start), centre(self.end)
        cross = (bx - ax) * (point[1] - ay) - (by - ay) * (point[0] - ax)
        return cross / math.hypot(bx - ax, by - ay)

    def gap(self, square: Square) -> float:
        """Between a square and the line; less than 0 by as much as the line cuts off."""
        offsets = [self.offset(corner) for corner in _corners(square)]
        return max(min(offsets), -max(offsets))

    def pick(self, places: list[Square]) -> Square:
        if not places:
            raise _NoRoomError
        return self.rng.choice(places)

    def put(self, places: list[Square], what: Terrain | None = Terrain.WALL) -> None:
        taken = {self.start, self.end, *self.filled}
        self.filled[self.pick([s for s in places if s not in taken])] = what

    def corner(self) -> Square:
        point = self.pick(self.unused)
        self.unused.remove(point)
        return point

    def touch(self, *sides: int, what: Terrain | None = Terrain.WALL) -> None:
        point = self.corner()
        touching = [s for s in _SQUARES if point in _corners(s) and self.gap(s) == 0]
        for side in sides:
            self.put([s for s in touching if self.offset(centre(s)) * side * self.side > 0], what)

    def thin(self, *sides: int) -> None:
        """Thin walls that end in one point of the line, one for each side given."""
        x, y = self.corner()
        tips = [(x + dx, y + dy) for dx, dy in product((-2, -1, 0, 1, 2), repeat=2)]
        for side in sides:
            bearings = [_bearing(*wall.points) for wall in self.walls]
            tip = self.pick(
                [
                    tip
                    for tip in tips
                    if tip in _POINTS
                    and self.offset(tip) * side * self.side > 0.6
                    and _bearing((x, y), tip) not in bearings
                    and (tip[0] == x or tip[1] == y)
                ]
            )
            self.walls.append(Wall(((float(x), float(y)), (float(tip[0]), float(tip[1])))))

    def miss(self, what: Terrain | None = Terrain.WALL) -> None:
        near = (s for s in _SQUARES if 0 < self.gap(s) < _NEAR)
        self.put([s for s in near if self._abreast(centre(s))], what)

    def clip(self, what: Terrain | None = Terrain.WALL) -> None:
        self.put([s for s in self.crossed if self.gap(s) > -_NEAR], what)

    def low(self, beside: Square | None) -> None:
        """In the line, next to one of its ends or to neither."""
        ends, wanted = (self.start, self.end), [beside] if beside else []
        places = [s for s in self.crossed if [e for e in ends if adjacent(s, e)] == wanted]
        self.put(places, self.rng.choice((Terrain.WAIST_HIGH, Terrain.CHEST_HIGH)))

    def rise(self, metres: float, first: int, last: int) -> None:
        """A block across the line, so many squares from S towards A; negative counts from A."""
        (ax, ay), (bx, by) = self.start, self.end
        run, sign = abs(bx - ax), 1 if bx > ax else -1
        if run < 5 or abs(by - ay) > 3 or not 1 < ax < _WIDTH - 2:
            raise _NoRoomError
        near, far = (ax + sign * (n if n >= 0 else run + n) for n in (first, last))
        near -= 2 * sign if first == 0 else 0  # a roof goes on behind S
        rows = slice(max(0, min(ay, by) - 1), max(ay, by) + 2)
        self.ground[rows, max(0, min(near, far)) : max(near, far) + 1] = metres * MILLIMETRES

    def clutter(self) -> None:
        """Things that miss the line, so that what is on the board tells nothing."""
        kinds = [Terrain.WALL] * 4 + [Terrain.WAIST_HIGH, Terrain.CHEST_HIGH, None]
        aside = [s for s in _SQUARES if 0 < self.gap(s) < 1.6]
        aside = [s for s in aside if not self.ground[s[::-1]]]  # its height must stay legible
        for wall in self.walls:
            aside = [s for s in aside if math.dist(centre(s), wall.middle) > 1.6]
        for _n in range(self.rng.randint(3, 6)):
            self.put(aside, self.rng.choice(kinds))

    def scene(self) -> Scene:
        terrain = np.zeros((_HEIGHT, _WIDTH), np.uint8)
        for (x, y), what in self.filled.items():
            terrain[y, x] = what or Terrain.FLOOR
        floor = Floor(self.rng.choice(FLOOR_LOOKS), (0, 0), (_WIDTH, _HEIGHT))
        scene = Scene(Board(terrain, tuple(self.walls), floors=(floor,)).with_ground(self.ground))
        scene = scene.with_figure(replace(scene.stand_in(self.start, "S"), side="blue"))
        scene = scene.with_figure(replace(scene.stand_in(self.end, "A"), side="red"))
        for square in sorted(s for s, what in self.filled.items() if what is None):
            scene = scene.with_figure(scene.stand_in(square, scene.free_mark()))
        return scene


def _bearing(start: Point, end: Point) -> tuple[Point, float]:
    return start, math.atan2(end[1] - start[1], end[0] - start[0])


@dataclass(frozen=True)
class Case:
    key: str
    answer: Cover
    moral: str  # untranslated
    lay: Callable[[_Layout], object]


def _each(*parts: Callable[[_Layout], object]) -> Callable[[_Layout], object]:
    return lambda layout: [part(layout) for part in parts]


def _touch(*sides: int) -> Callable[[_Layout], None]:
    return lambda layout: layout.touch(*sides)


def _thin(*sides: int) -> Callable[[_Layout], None]:
    return lambda layout: layout.thin(*sides)


def _rise(metres: float, first: int = 0, last: int = 0) -> Callable[[_Layout], None]:
    return lambda layout: layout.rise(metres, first, last)


def _figure(layout: _Layout) -> None:
    layout.put(layout.crossed, None)


def _shelter(layout: _Layout) -> None:
    layout.low(layout.end)


_ONE = N_("One touch never blocks.")
_TWO = N_("Two touches block, on whichever sides they are.")
_LOW = N_("Low cover shelters only a target that stands right behind it.")
_STILL = N_("One touch does not block, and so the partial cover decides.")
_CLIP = N_("However little of a square the line cuts off, it has crossed it.")
_STEEP = N_("Low cover fails if the shooter stands higher by half the distance or more.")
_FREE, _PARTIAL, _FULL = Cover.NONE, Cover.PARTIAL, Cover.FULL

CASES = (
    Case("one_touch", _FREE, _ONE, _touch(1)),
    Case("near_miss", _FREE, N_("What the line misses is no cover, however near."), _Layout.miss),
    Case("grazed_figure", _FREE, N_("Grazing the corner of a figure's square is nothing."),
         _each(lambda at: at.touch(1, what=None), _touch(-1))),
    Case("low_at_shooter", _FREE, _LOW, lambda at: at.low(at.start)),
    Case("low_midway", _FREE, _LOW, lambda at: at.low(None)),
    Case("thin_end", _FREE, N_("The end of a thin wall is a corner like any other."), _thin(1)),
    Case("thin_corner", _FREE, N_("Walls that meet in one point, on one side, are one touch."),
         _thin(1, 1)),
    Case("clipped_figure", _PARTIAL, _CLIP, lambda at: at.clip(None)),
    Case("low_at_target", _PARTIAL, _LOW, _shelter),
    Case("touch_and_figure", _PARTIAL, _STILL, _each(_touch(1), _figure)),
    Case("thin_end_and_low", _PARTIAL, _STILL, _each(_thin(1), _shelter)),
    Case("figure_and_low", _PARTIAL, N_("Partial cover counts once, and never adds up to full."),
         _each(_shelter, _figure)),
    Case("same_side", _FULL, _TWO, _each(_touch(1), _touch(1))),
    Case("both_sides", _FULL, _TWO, _each(_touch(1), _touch(-1))),
    Case("pinch", _FULL, N_("A pinch is two touches: one point, both sides."), _touch(1, -1)),
    Case("clipped_wall", _FULL, _CLIP, _Layout.clip),
    Case("thin_ends", _FULL, _TWO, _each(_thin(1), _thin(-1))),
    Case("thin_joint", _FULL, N_("A joint with wall on both sides of the line is no gap."),
         _thin(1, -1)),
    Case("figure_and_touches", _FULL, N_("Full cover wins over partial cover."),
         _each(_touch(1), _thin(-1), _figure)),
    # With heights. None is close, so that the figures on the board are enough to judge by.
    Case("roof_edge", _FREE, N_("Whoever stands at an edge can shoot down it."), _rise(4)),
    Case("steep_over_low", _FREE, _STEEP, _each(_rise(8), _shelter)),
    Case("shallow_over_low", _PARTIAL, _STEEP, _each(_rise(1), _shelter)),
    Case("low_bank", _PARTIAL, N_("Ground that hides half of the target or more is partial cover."),
         _rise(1.4, -2, -1)),
    Case("high_bank", _FULL, N_("Ground that rises above the line from eyes to eyes blocks it."),
         _rise(2, 2, 3)),
    Case("dead_ground", _FULL, N_("Far back on a roof, the foot of the wall is dead ground."),
         _rise(4, 0, -1)),
)  # fmt: skip


@dataclass(frozen=True)
class Question:
    case: Case
    scene: Scene
    verdict: Verdict

    @property
    def answer(self) -> Cover:
        return self.verdict.cover


def pose(case: Case, rng: random.Random) -> Question:
    while True:
        start, end = rng.sample(_SQUARES, 2)
        if math.dist(start, end) < 5 or start[0] == end[0] or start[1] == end[1]:
            continue
        layout = _Layout(rng, start, end)
        try:
            case.lay(layout)
            layout.clutter()
        except _NoRoomError:
            continue
        scene = layout.scene()
        verdict = game_of(scene).assess(scene, Shot(scene.by_mark["S"], scene.by_mark["A"]))
        if verdict.cover is case.answer:
            return Question(case, scene, verdict)


def questions(seed: int) -> Iterator[Question]:
    """Without end. Each answer is drawn afresh, so that the last ones are no clue to it."""
    rng = random.Random(seed)
    waiting: dict[Cover, list[Case]] = {answer: [] for answer in Cover}
    while True:
        answer = rng.choice(list(Cover))
        if not waiting[answer]:
            waiting[answer] = [case for case in CASES if case.answer is answer]
            rng.shuffle(waiting[answer])
        yield pose(waiting[answer].pop(), rng)


@dataclass(frozen=True)
class Score:
    asked: int = 0
    right: int = 0
    streak: int = 0

    def after(self, *, right: bool) -> "Score":
        return Score(self.asked + 1, self.right + right, self.streak + 1 if right else 0)
