"""The line of fire between two places: full cover, partial cover, and the evidence for both."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import product
from typing import TypeAlias

import numpy as np

from tactics.model.board import Board, CoverLayer, Mask, Spot, Wall, middle
from tactics.model.derived import derived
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
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.sight import index
from tactics.sight.crossing import across_walls, in_line
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire
from tactics.sight.smoke import veils
from tactics.sight.taken import is_beside
from tactics.sight.trace import Crossing, Trace, squares_crossed, trace

_Ray: TypeAlias = tuple[Point, Point]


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

    @property
    def origin(self) -> Square:
        return square_at(self.start)

    @property
    def cover(self) -> Cover:
        if self.trace.blocked:
            return Cover.FULL
        return Cover.PARTIAL if self.figures or self.shelters else Cover.NONE

    @property
    def blocked_at(self) -> Point | None:
        stop = self.trace.stop
        return stop.at if stop else None


@derived
def _smoke(board: Board) -> frozenset[Square]:
    return frozenset((x, y) for y, x in np.argwhere(board.terrain == Terrain.SMOKE).tolist())


def is_blocked(board: Board, origin: Square, target: Square) -> bool:
    return trace(board.full_cover, centre(origin), centre(target)).blocked


def low_wall_shelters(
    scene: Scene, origin: Square, end: Point, target: Body | None, ignoring: Spot | None = None
) -> list[Shelter]:
    """Without a `target`, they are judged by the line's end."""
    board, start, reach = scene.board, centre(origin), scene.house.board.low_wall_reach
    if not board.low.walls:
        return []
    length, shooter = Distance.of(start, end, Fraction(1)).squared, scene.body_at(origin)

    def shelters(share: Fraction) -> bool:
        near = (
            target.near(start, end, share, reach)
            if target
            else (1 - share) ** 2 * length <= reach**2
        )
        return near and not shooter.near(start, end, share, reach)

    return [
        Shelter(crossing.spots[0], board.terrain_at(crossing.spots[0]), crossing.at)
        for crossing in trace([board.low], start, end, ignoring).crossings
        if crossing.through and shelters(crossing.enter)
    ]


def _with_taken_cover(
    scene: Scene, found: Trace, origin: Square, target: Spot, ignoring: Spot | None
) -> tuple[Trace, tuple[Figure, ...]]:
    shooter = scene.by_square.get(origin)
    other = None if isinstance(target, Wall) else scene.by_square.get(target)
    start, end = centre(origin), middle(target)
    ends = [figure for figure in (shooter, other) if figure and figure.ducking]
    if not ends:
        return found, ()
    low = trace([scene.board.low], start, end, ignoring).crossings
    crossings, ducking = set(found.crossings), []
    for figure in ends:
        # A wall beside the shooter counts too: who has ducked cannot fire through it blind.
        candidates = (*low, *found.crossings) if figure is shooter else low
        if own := [c for c in candidates if is_beside(scene, c, figure.body, start, end)]:
            crossings.update(own)
            ducking.append(figure)
    ordered = sorted(crossings, key=lambda crossing: (crossing.enter, crossing.thin))
    touches = tuple(t for t in found.touches if not ordered or t.share < ordered[0].enter)
    return Trace(touches, tuple(ordered)), tuple(ducking)


def line_of_fire(scene: Scene, origin: Square, target: Spot, *, at_object: bool = False) -> Line:
    board, start, end = scene.board, centre(origin), middle(target)
    ignoring = target if at_object else None
    found = trace(board.full_cover, start, end, ignoring)
    if start == end and not at_object and not index.clear(board)[origin[1], origin[0]]:
        found = Trace(crossings=(Crossing(Fraction(0), Fraction(0), start, (origin,)),))
    found, ducking = _with_taken_cover(scene, found, origin, target, ignoring)
    crossed = list(squares_crossed(origin, end))
    while crossed and not board.holds(crossed[-1]):  # a thin door may overhang the map
        crossed.pop()
    last = (crossed or [square_at(end)])[-1] if isinstance(target, Wall) else target
    thin, there = isinstance(target, Wall), scene.by_square.get
    ends = there(origin), None if isinstance(target, Wall) else there(target)
    standing = {
        f.mark: f for f in map(there, crossed) if f and f is not ends[0] and f is not ends[1]
    }
    near, far = scene.body_at(origin), Body(last) if thin else scene.body_at(last)
    smoke = _smoke(board)
    shelters = [
        Shelter(square, board.terrain_at(square), centre(square))
        for square in crossed[-4 * far.size :]
        if board.low.squares[square[1], square[0]]
        and far.beside(square)
        and not near.beside(square)
    ]
    return Line(
        start,
        end,
        Distance.of(start, end, board.metres_per_square),
        found,
        tuple(figure for figure in standing.values() if not figure.down),
        (*shelters, *low_wall_shelters(scene, origin, end, None if thin else far, ignoring)),
        tuple(filter(smoke.__contains__, crossed)) if smoke else (),
        ducking,
        veils(scene, origin, target),
    )


def spot_in_view(board: Board, origins: Iterable[Square], spot: Spot) -> bool:
    """Whether any origin has a line to some part of a spot, light or no light.

    It leaves no record of the origins on the board, which other sides hold too. Tracing is dear,
    so lines that surely cross cover are dropped first. A part may lie between whole units, and
    `trace` finds cover on the line to it but judges the line to it rounded: both must cross.
    """
    rays = _past_squares(board, product(_parts(spot), origins), spot)
    for layer in board.full_cover:
        if layer.walls:
            rays = _past_walls(layer, list(rays), spot)
    return any(not trace(board.full_cover, start, end, spot).blocked for start, end in rays)


def _parts(spot: Spot) -> Iterator[Point]:
    yield middle(spot)
    shares = (1 / 16, 15 / 16)
    if isinstance(spot, Wall):
        yield from (between(a, b, share) for a, b in spot.segments for share in shares)
    else:
        yield from ((spot[0] + dx, spot[1] + dy) for dx in shares for dy in shares)


@derived
def _solid(board: Board) -> bytes:
    return (board.fixed.squares | board.loose.squares).tobytes()


def _past_squares(board: Board, aims: Iterable[tuple[Point, Square]], spot: Spot) -> Iterator[_Ray]:
    solid, (height, width) = _solid(board), board.terrain.shape
    any_solid = 1 in solid
    stops: dict[Square, Square] = {}
    for end, origin in aims:
        start = centre(origin)
        dx, dy = end[0] - start[0], end[1] - start[1]
        # What lies between two squares and stopped one ray mostly stops the next.
        if (stop := stops.get(origin)) and in_line(dx, dy, *stop):
            continue
        for x, y in squares_crossed(origin, end) if any_solid else ():
            filled = 0 <= x < width and 0 <= y < height and solid[y * width + x] and (x, y) != spot
            if filled and in_line(dx, dy, x - origin[0], y - origin[1]):
                if not isinstance(spot, Wall):
                    stops[origin] = x - origin[0], y - origin[1]
                break
        else:
            yield start, end


def _past_walls(layer: CoverLayer, rays: list[_Ray], spot: Spot) -> Iterator[_Ray]:
    if not rays:
        return
    points, tree = np.array(rays), index.tree(layer)
    ray, row = tree.segments_near(points)
    start, end = points.take(ray, axis=0).transpose(1, 2, 0)
    dx, dy = np.stack([end - start, np.rint(end * UNIT) / UNIT - start], axis=1)
    ends = tree.segments.ends.take(row, axis=0).T - np.tile(start * UNIT, (2, 1))
    sure = across_walls(dx, dy, 1, ends, 0, 1)[0].all(axis=0)
    stops = dict(zip(ray[sure].tolist(), row[sure].tolist(), strict=True))
    for n, each in enumerate(rays):
        if n not in stops or tree.segments.walls[stops[n]] == spot:
            yield each


def walled_in(scene: Scene, origin: Square, targets: Array) -> Mask:
    """For each flat position, whether a wall beside a figure in cover on `origin` bars its line."""
    own, found = scene.by_square.get(origin), np.zeros(len(targets), bool)
    if own and own.ducking:
        for n in np.flatnonzero(~field_of_fire(scene.board, origin).take(targets)).tolist():
            y, x = divmod(targets.item(n), scene.board.width)
            found[n] = own in line_of_fire(scene, origin, (x, y)).ducking
    return found
