"""Cover that a figure has taken: the low cover next to it counts as full."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Mask, Spot, WallKind
from tactics.model.geometry import UNIT, Body, Point, Square, centre, whole
from tactics.model.scene import Scene
from tactics.sight import index
from tactics.sight.crossing import across_walls, in_line, leaving
from tactics.sight.nearby import walls_near
from tactics.sight.trace import Crossing, trace


def _reach(scene: Scene) -> Fraction:
    return scene.house.board.low_wall_reach


def _low_squares(board: Board, body: Body) -> Iterator[Square]:
    (left, top), size = body
    for y in range(max(0, top - 1), min(board.height, top + size + 1)):
        for x in range(max(0, left - 1), min(board.width, left + size + 1)):
            if board.low.squares[y, x]:
                yield x, y


def cover_beside(scene: Scene, at: Square) -> list[Spot]:
    """The low cover that a figure on this square could take."""
    board, body, reach = scene.board, scene.body_at(at), float(_reach(scene))
    squares = body.squares if board.low.walls else []
    thin = dict.fromkeys(w for own in squares for w in walls_near(board, centre(own), reach))
    return [*_low_squares(board, body), *(wall for wall in thin if wall.kind == WallKind.LOW)]


def is_beside(scene: Scene, crossing: Crossing, body: Body, start: Point, end: Point) -> bool:
    """Whether a crossing on a line is next to the figure at one of its ends."""
    spot = crossing.spots[0]
    if isinstance(spot, tuple):
        return body.beside(spot)
    return crossing.through and body.near(start, end, crossing.enter, _reach(scene))


def crosses_cover_of(scene: Scene, at: Square, far: Point) -> bool:
    crossings, body = trace([scene.board.low], centre(at), far).crossings, scene.body_at(at)
    return any(is_beside(scene, crossing, body, centre(at), far) for crossing in crossings)


def behind_cover_of(scene: Scene, at: Square) -> Mask:
    """`crosses_cover_of` for every square."""
    board, body = scene.board, scene.body_at(at)
    x, y = board.coordinates
    dx, dy = x - at[0], y - at[1]
    behind, steps = np.zeros(board.terrain.shape, bool), np.abs(dx) + np.abs(dy)
    for low_x, low_y in _low_squares(board, body):
        ux, uy = low_x - at[0], low_y - at[1]
        behind |= in_line(dx, dy, ux, uy) & (dx * ux > -dy * uy) & (steps >= abs(ux) + abs(uy))
    doubtful, length = np.zeros_like(behind), np.hypot(dx, dy)
    ends = index.segments(board.low).ends - np.tile(whole(centre(at)), 2)
    corners, span = ends.reshape(-1, 2, 2) / UNIT, float(_reach(scene)) + body.size - 1
    near = ((corners.min(axis=1) <= span) & (corners.max(axis=1) >= -span)).all(axis=1)
    last = np.minimum(leaving(body, at, dx, dy, float(_reach(scene))), length)
    for segment in ends[near]:
        sure, close = across_walls(dx, dy, length, segment, 0, last)
        behind |= sure
        doubtful |= close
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
