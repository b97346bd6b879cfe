"""Cover that a figure has taken: the low cover next to it counts as full."""

import math
from collections.abc import Iterator
from enum import StrEnum
from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Mask, Spot, WallKind
from tactics.model.geometry import (
    UNIT,
    Body,
    Distance,
    Point,
    Square,
    centre,
    is_centre,
    square_at,
    whole,
)
from tactics.model.heights import MILLIMETRES
from tactics.model.scene import Scene
from tactics.sight import index
from tactics.sight.crossing import across_walls, in_line, leaving
from tactics.sight.nearby import walls_near
from tactics.sight.slope import ORDINARY, End, standing
from tactics.sight.trace import Crossing, Meetings, trace


class Useless(StrEnum):
    """Why low cover that would shelter on a flat map does not."""

    LOWER = "lower"  # it stands on lower ground than the target
    OVERLOOKED = "overlooked"  # the shooter stands too high
    APART = "apart"  # it stands too far above the target to be adjacent


def end_at(scene: Scene, point: Point, height_m: Fraction = ORDINARY) -> End:
    """On the centre of a square, it has the feet of whoever is there."""
    there = scene.by_square.get(square_at(point)) if is_centre(point) else None
    return standing(scene.board, point, height_m, there.body if there else None)


def useless(scene: Scene, spot: Spot, share: Fraction, start: Point, end: Point) -> Useless | None:
    """Of low cover beside a line's end. `share` is where a thin one is crossed."""
    board = scene.board
    if not board.heights:
        return None
    shooter, target = end_at(scene, start), end_at(scene, end)
    point = centre(spot) if isinstance(spot, tuple) else Meetings(start, end).exact_point(share)
    if board.ground_by(point) < target.ground_m:
        return Useless.LOWER
    above = shooter.ground_m - target.ground_m
    if above > 0 and Distance.of(start, end, board.metres_per_square).within(2 * above):
        return Useless.OVERLOOKED
    if isinstance(spot, tuple) and not any(board.adjacent(Body(a), Body(spot)) for a in target.own):
        return Useless.APART
    return None


def _reach(scene: Scene) -> Fraction:
    return scene.house.board.low_wall_reach


def _within_reach(board: Board, body: Body, square: Square) -> bool:
    return not board.heights or (
        board.ground_at(square) >= board.ground_under(body) and board.adjacent(body, Body(square))
    )


def _squares_to_take(board: Board, body: Body) -> Iterator[Square]:
    (left, top), size = body
    for y in range(max(0, top - 1), min(board.height, top + size + 1)):
        for x in range(max(0, left - 1), min(board.width, left + size + 1)):
            if board.low.squares[y, x] and _within_reach(board, body, (x, y)):
                yield x, y


def cover_beside(scene: Scene, at: Square) -> list[Spot]:
    """The low cover that a figure on this square could take."""
    board, body, reach = scene.board, scene.body_at(at), float(_reach(scene))
    squares = body.squares if board.low.walls else []
    thin = dict.fromkeys(w for own in squares for w in walls_near(board, centre(own), reach))
    return [*_squares_to_take(board, body), *(wall for wall in thin if wall.kind == WallKind.LOW)]


def is_beside(scene: Scene, crossing: Crossing, body: Body, start: Point, end: Point) -> bool:
    """Whether a crossing on a line is next to the figure at one of its ends, seen from above."""
    spot = crossing.spots[0]
    if isinstance(spot, tuple):
        return body.beside(spot)
    return crossing.through and body.near(start, end, crossing.enter, _reach(scene))


def is_taken(scene: Scene, low: Crossing, body: Body, start: Point, end: Point) -> bool:
    """Whether low cover on a line is full for the figure in cover at one of its ends.

    It is, in both directions, where it would shelter that figure from the other end.
    """
    if not is_beside(scene, low, body, start, end):
        return False
    if body.holds(square_at(start)):
        return not useless(scene, low.spots[0], 1 - low.enter, end, start)
    return not useless(scene, low.spots[0], low.enter, start, end)


def crosses_cover_of(scene: Scene, at: Square, far: Point) -> bool:
    crossings, body = trace([scene.board.low], centre(at), far).crossings, scene.body_at(at)
    return any(is_taken(scene, crossing, body, centre(at), far) for crossing in crossings)


def _lower_ground_near(board: Board, body: Body, squares: int) -> bool:
    (x, y), far = body.at, body.size + squares
    around = board.ground[max(0, y - squares) : y + far, max(0, x - squares) : x + far]
    return int(around.min()) < board.ground_under(body) * MILLIMETRES


def behind_cover_of(scene: Scene, at: Square) -> Mask:
    """`crosses_cover_of` for every square."""
    board, body = scene.board, scene.body_at(at)
    x, y = board.coordinates
    dx, dy = x - at[0], y - at[1]
    behind, steps = np.zeros(board.terrain.shape, bool), np.abs(dx) + np.abs(dy)
    for low_x, low_y in _squares_to_take(board, body):
        ux, uy = low_x - at[0], low_y - at[1]
        behind |= in_line(dx, dy, ux, uy) & (dx * ux > -dy * uy) & (steps >= abs(ux) + abs(uy))
    doubtful, length = np.zeros_like(behind), np.hypot(dx, dy)
    ends = index.segments(board.low).ends - np.tile(whole(centre(at)), 2)
    corners, span = ends.reshape(-1, 2, 2) / UNIT, float(_reach(scene)) + body.size - 1
    near = ((corners.min(axis=1) <= span) & (corners.max(axis=1) >= -span)).all(axis=1)
    last = np.minimum(leaving(body, at, dx, dy, float(_reach(scene))), length)
    uneven = bool(board.heights) and _lower_ground_near(board, body, math.ceil(span))
    for segment in ends[near]:
        sure, close = across_walls(dx, dy, length, segment, 0, last)
        if uneven:
            doubtful |= sure
        else:
            behind |= sure
        doubtful |= close
    if board.heights:
        # Floats decide no close case, and a large figure's feet may be above its square.
        above = board.ground / MILLIMETRES - float(board.ground_under(body))
        margin = 2 * above - length * float(board.metres_per_square)
        unsure = np.abs(margin) < 1e-6
        for figure in scene.figures:
            unsure[figure.body.slices] |= figure.squares > 1
        doubtful |= behind & unsure
        behind &= (margin < 0) & ~unsure
    for row, column in np.argwhere(doubtful & ~behind).tolist():
        behind[row, column] = crosses_cover_of(scene, at, centre((column, row)))
    return behind


def sheltering(scene: Scene, origin: Square) -> Mask:
    """The squares of figures whose taken cover lies between them and `origin`."""
    mask = np.zeros(scene.board.terrain.shape, bool)
    for figure in scene.figures:
        for x, y in figure.body.squares if figure.ducking else ():
            mask[y, x] = crosses_cover_of(scene, (x, y), centre(origin))
    return mask


def cut_off(scene: Scene, origin: Square) -> Mask:
    """The squares to which the line from `origin` crosses cover that has been taken."""
    own, mask = scene.by_square.get(origin), sheltering(scene, origin)
    return mask | behind_cover_of(scene, origin) if own and own.ducking else mask
