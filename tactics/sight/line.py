"""The line of fire between two places: full cover, partial cover, and the evidence for both."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import product

import numpy as np

from tactics.model.board import Board, Mask, Spot, Wall, middle
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import (
    UNIT,
    Body,
    Distance,
    Point,
    Square,
    between,
    centre,
    square_at,
)
from tactics.model.heights import ORDINARY_M
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.sight import index
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire, glimpsed
from tactics.sight.relief import eyes_on
from tactics.sight.slope import (
    ORDINARY,
    End,
    Eyeline,
    Heights,
    heights_matter,
    standing,
    trace_between,
)
from tactics.sight.smoke import clouded, painted_smoke, smoke_top, veils
from tactics.sight.taken import Useless, end_at, is_beside, is_taken, useless
from tactics.sight.trace import Crossing, Touch, Trace, squares_crossed, trace


class Cover(StrEnum):
    NONE = "none"
    PARTIAL = "partial"
    FULL = "full"


@dataclass(frozen=True)
class Shelter:
    """Low cover that the target is behind."""

    spot: Spot
    terrain: Terrain
    at: Point
    useless: Useless | None = None  # why, for all that, it gives no shelter


@dataclass(frozen=True)
class Slope:
    """What heights do to a line."""

    near: End
    far: End
    hidden_share: Fraction = Fraction(0)  # of the target's height, by tops that are passed over
    hidden_by: Crossing | None = None
    no_shelters: tuple[Shelter, ...] = ()
    figures_below: tuple[Figure, ...] = ()  # in the line on the plan, but it passes over them

    @property
    def rise_m(self) -> Fraction:
        return self.far.ground_m - self.near.ground_m

    @property
    def is_cover(self) -> bool:
        return 2 * self.hidden_share >= 1


@dataclass(frozen=True)
class Line:
    start: Point
    end: Point
    distance: Distance
    trace: Trace
    figures: tuple[Figure, ...]
    shelters: tuple[Shelter, ...]
    smoke: tuple[Square, ...]
    ducking: tuple[Figure, ...] = ()  # those at its ends whose taken cover it crosses
    veiled: bool = False  # by a grenade's smoke
    slope: Slope | None = None  # None where heights play no part

    @property
    def origin(self) -> Square:
        return square_at(self.start)

    @property
    def cover(self) -> Cover:
        if self.trace.blocked:
            return Cover.FULL
        half_hidden = self.slope is not None and self.slope.is_cover
        return Cover.PARTIAL if self.figures or self.shelters or half_hidden else Cover.NONE

    @property
    def blocked_at(self) -> Point | None:
        stop = self.trace.stop
        return stop.at if stop else None


def is_blocked(board: Board, origin: Square, target: Square) -> bool:
    return trace_between(board, centre(origin), centre(target)).blocked


def open_between(
    board: Board,
    squares: tuple[Square, Square],
    heights: tuple[Fraction, Fraction],
    bodies: tuple[Body | None, Body | None],
) -> bool:
    """The opposite of `is_blocked`, for two figures of any height and size."""
    if not heights_matter(board, heights):
        return not is_blocked(board, *squares)
    ends = zip(map(centre, squares), heights, bodies, strict=True)
    return not Eyeline(board, *(standing(board, *end) for end in ends)).passage().trace.blocked


def low_wall_shelters(
    scene: Scene, origin: Square, end: Point, target: Body | None, ignoring: Spot | None = None
) -> list[Shelter]:
    """Without a `target`, they are judged by the line's end."""
    return [s for s in _low_walls(scene, origin, end, target, ignoring) if not s.useless]


def _shelter(
    scene: Scene, spot: Spot, at: Point, start: Point, end: Point, share: Fraction = Fraction(1)
) -> Shelter:
    return Shelter(spot, scene.board.terrain_at(spot), at, useless(scene, spot, share, start, end))


def _low_walls(
    scene: Scene, origin: Square, end: Point, target: Body | None, ignoring: Spot | None
) -> list[Shelter]:
    if not (board := scene.board).low.walls:
        return []
    start, reach = centre(origin), scene.house.board.low_wall_reach
    length, shooter = Distance.of(start, end, Fraction(1)).squared, scene.body_at(origin)

    def shelters(share: Fraction) -> bool:
        near = (
            target.near(start, end, share, reach)
            if target
            else (1 - share) ** 2 * length <= reach**2
        )
        return near and not shooter.near(start, end, share, reach)

    return [
        _shelter(scene, crossing.spots[0], crossing.at, start, end, crossing.enter)
        for crossing in trace([board.low], start, end, ignoring).crossings
        if crossing.through and shelters(crossing.enter)
    ]


def _with_taken_cover(
    scene: Scene, found: Trace, origin: Square, target: Spot, ignoring: Spot | None
) -> tuple[Trace, tuple[Figure, ...]]:
    shooter = scene.by_square.get(origin)
    other = None if isinstance(target, Wall) else scene.by_square.get(target)
    ends = [figure for figure in (shooter, other) if figure and figure.ducking]
    if not ends:
        return found, ()
    start, end = centre(origin), middle(target)
    low = trace([scene.board.low], start, end, ignoring).crossings
    crossings, ducking = list(found.crossings), []
    for figure in ends:
        own = [c for c in low if is_taken(scene, c, figure.body, start, end)]
        if figure is shooter:
            # A wall beside the shooter counts too: who has ducked cannot fire through it blind.
            own += [c for c in found.crossings if is_beside(scene, c, figure.body, start, end)]
        if own:
            crossings += own
            ducking.append(figure)
    ordered = sorted(dict.fromkeys(crossings), key=lambda crossing: (crossing.enter, crossing.thin))
    touches = tuple(t for t in found.touches if not ordered or t.share < ordered[0].enter)
    return Trace(touches, tuple(ordered)), tuple(ducking)


def ends_of(scene: Scene, line: Line, heights: Heights = None) -> tuple[End, End]:
    """A line without a slope does not know the heights that it was asked with."""
    known = line.slope or _eyeline(scene, line.start, line.end, heights)
    return known.near, known.far


def line_of_fire(
    scene: Scene,
    origin: Square,
    target: Spot,
    *,
    at_object: bool = False,
    heights: Heights = None,
    ducks: bool = True,
) -> Line:
    """Without `ducks`, cover that has been taken stays what it is."""
    board, start, end = scene.board, centre(origin), middle(target)
    ignoring, eyeline = target if at_object else None, None
    if heights_matter(board, heights):
        eyeline = _eyeline(scene, start, end, heights)
        found = eyeline.passage(ignoring).trace
    else:
        found = trace(board.full_cover, start, end, ignoring)
    if start == end and not at_object and not index.clear(board)[origin[1], origin[0]]:
        found = Trace(crossings=(Crossing(Fraction(0), Fraction(0), start, (origin,)),))
    ducking: tuple[Figure, ...] = ()
    if ducks:
        found, ducking = _with_taken_cover(scene, found, origin, target, ignoring)
    crossed = list(squares_crossed(origin, end))
    while crossed and not board.holds(crossed[-1]):  # a thin door may overhang the map
        crossed.pop()
    last = (crossed or [square_at(end)])[-1] if isinstance(target, Wall) else target
    thin, there = isinstance(target, Wall), scene.by_square.get
    ends = there(origin), None if isinstance(target, Wall) else there(target)
    passed = {f.mark: f for f in map(there, crossed) if f and f is not ends[0] and f is not ends[1]}
    near, far = scene.body_at(origin), Body(last) if thin else scene.body_at(last)
    smoke = painted_smoke(board)
    shelters = [
        _shelter(scene, square, centre(square), start, end)
        for square in crossed[-4 * far.size :]
        if board.low.squares.item(square[1], square[0])
        and far.beside(square)
        and not board.adjacent(near, Body(square))
    ]
    line = Line(
        start,
        end,
        Distance.of(start, end, board.metres_per_square),
        found,
        tuple(figure for figure in passed.values() if not figure.down),
        (*shelters, *_low_walls(scene, origin, end, None if thin else far, ignoring)),
        tuple((x, y) for x, y in crossed if smoke.item(y, x)),
        ducking,
        veils(scene, origin, target, eyeline),
    )
    if not eyeline and any(figure.height_m != ORDINARY_M for figure in line.figures):
        eyeline = _eyeline(scene, start, end, heights)
    return _sloping(scene, line, eyeline, ignoring) if eyeline else line


def _eyeline(scene: Scene, start: Point, end: Point, heights: Heights) -> Eyeline:
    near_m, far_m = heights or (ORDINARY, ORDINARY)
    return Eyeline(scene.board, end_at(scene, start, near_m), end_at(scene, end, far_m))


def _sloping(scene: Scene, line: Line, eyeline: Eyeline, ignoring: Spot | None) -> Line:
    """A line without the figures, smoke and low cover that count only on the plan."""
    board, near, far = eyeline.board, eyeline.near, eyeline.far
    passage = eyeline.passage(ignoring)
    figures = tuple(filter(eyeline.passes_through, line.figures))
    smoke = tuple(square for square in line.smoke if eyeline.dips(square, smoke_top(board, square)))
    slope = Slope(
        near,
        far,
        passage.hidden_share,
        passage.hidden_by,
        tuple(shelter for shelter in line.shelters if shelter.useless),
        tuple(figure for figure in line.figures if figure not in figures),
    )
    met: tuple[Touch | Crossing, ...] = (*line.trace.touches, *line.trace.crossings[:1])
    plays_a_part = (
        slope.rise_m
        or slope != Slope(near, far)
        or smoke != line.smoke
        or (scene.smokes and not line.veiled and any(clouded(scene, line.origin, line.end)))
        or passage.cleared
        or any(each.ground for each in met)
        or any(_low_enough_to_matter(crossing, eyeline) for crossing in line.trace.crossings[:1])
    )
    return replace(
        line,
        distance=Distance.of(line.start, line.end, board.metres_per_square, slope.rise_m),
        figures=figures,
        shelters=tuple(shelter for shelter in line.shelters if not shelter.useless),
        smoke=smoke,
        slope=slope if plays_a_part else None,
    )


def _low_enough_to_matter(crossing: Crossing, eyeline: Eyeline) -> bool:
    """Whether it blocks the line only because somebody is small, or lies low."""
    return crossing.top is not None and crossing.top <= eyeline.near.ground_m + ORDINARY


def spot_in_view(board: Board, origins: Iterable[Square], spot: Spot) -> bool:
    """Whether any origin has a line to some part of a spot, light or no light."""
    # Tracing is dear, so origins that glimpse nothing of the spot are left out.
    if isinstance(spot, Wall):
        squares = index.cells_met(index.ends_of(spot) / UNIT, board.width, board.height)[1]
        overhangs = not all(
            0 <= x <= board.width and 0 <= y <= board.height for x, y in spot.points
        )
        origins = [
            at
            for at in origins
            if overhangs or index.grown(glimpsed(board, at)).take(squares).any()
        ]
    elif board.holds(spot):
        origins = [at for at in origins if glimpsed(board, at)[spot[1], spot[0]]]
    rays = product(_parts(spot), map(centre, origins))
    return any(not trace_between(board, start, end, spot).blocked for end, start in rays)


def _parts(spot: Spot) -> Iterator[Point]:
    yield middle(spot)
    shares = (1 / 16, 15 / 16)
    if isinstance(spot, Wall):
        yield from (between(a, b, share) for a, b in spot.segments for share in shares)
    else:
        yield from ((spot[0] + dx, spot[1] + dy) for dx in shares for dy in shares)


def walled_in(scene: Scene, origin: Square, targets: Array, heights: Heights) -> Mask:
    """For each flat position, whether a wall beside a figure in cover on `origin` bars its line."""
    own, found = scene.by_square.get(origin), np.zeros(len(targets), bool)
    if own and own.ducking:
        eyes = eyes_on(scene.board, own.body, heights[0] if heights else None)
        for n in np.flatnonzero(~field_of_fire(scene.board, origin, eyes).take(targets)).tolist():
            y, x = divmod(targets.item(n), scene.board.width)
            found[n] = own in line_of_fire(scene, origin, (x, y), heights=heights).ducking
    return found
