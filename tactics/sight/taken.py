"""Cover that a figure has taken: the low cover next to it counts as full."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Mask, Spot, WallKind
from tactics.model.geometry import UNIT, Distance, Point, Square, adjacent, centre, whole
from tactics.model.scene import Scene
from tactics.sight import index
from tactics.sight.crossing import across_walls, in_line
from tactics.sight.nearby import walls_near
from tactics.sight.trace import Crossing, trace


def _reach(scene: Scene) -> Fraction:
    return scene.house.board.low_wall_reach


def _low_squares(board: Board, at: Square) -> Iterator[Square]:
    for y in range(max(0, at[1] - 1), min(board.height, at[1] + 2)):
        for x in range(max(0, at[0] - 1), min(board.width, at[0] + 2)):
            if board.low.squares[y, x]:
                yield x, y


def cover_beside(scene: Scene, at: Square) -> list[Spot]:
    """The low cover that a figure on this square could take."""
    board = scene.board
    thin = walls_near(board, centre(at), float(_reach(scene))) if board.low.walls else []
    return [*_low_squares(board, at), *(wall for wall in thin if wall.kind == WallKind.LOW)]


def is_beside(scene: Scene, crossing: Crossing, at: Square, far: Point, *, at_end: bool) -> bool:
    """Whether a crossing on the line between a figure and `far` is next to that figure."""
    spot = crossing.spots[0]
    if isinstance(spot, tuple):
        return adjacent(spot, at)
    share = 1 - crossing.enter if at_end else crossing.enter
    length = Distance.of(centre(at), far, Fraction(1)).squared
    return crossing.through and share**2 * length <= _reach(scene) ** 2


def crosses_cover_of(scene: Scene, at: Square, far: Point) -> bool:
    crossings = trace([scene.board.low], centre(at), far).crossings
    return any(is_beside(scene, crossing, at, far, at_end=False) for crossing in crossings)


def behind_cover_of(scene: Scene, at: Square) -> Mask:
    """`crosses_cover_of` for every square."""
    board = scene.board
    x, y = board.coordinates
    dx, dy = x - at[0], y - at[1]
    behind = np.zeros(board.terrain.shape, bool)
    for low_x, low_y in _low_squares(board, at):
        ux, uy = low_x - at[0], low_y - at[1]
        behind |= in_line(dx, dy, ux, uy) & (dx * ux > -dy * uy)
    doubtful, length, reach = np.zeros_like(behind), np.hypot(dx, dy), float(_reach(scene))
    ends = index.segments(board.low).ends - np.tile(whole(centre(at)), 2)
    corners = ends.reshape(-1, 2, 2) / UNIT
    near = ((corners.min(axis=1) <= reach) & (corners.max(axis=1) >= -reach)).all(axis=1)
    last = np.minimum(reach, length)
    for segment in ends[near]:
        sure, close = across_walls(dx, dy, length, segment, 0, last)
        behind |= sure
        doubtful |= close
    for row, column in np.argwhere(doubtful & ~behind).tolist():
        behind[row, column] = crosses_cover_of(scene, at, centre((column, row)))
    return behind


def cut_off(scene: Scene, origin: Square) -> Mask:
    """The squares to which the line from `origin` crosses cover that has been taken."""
    own = scene.by_square.get(origin)
    ducking = own is not None and own.ducking
    mask = behind_cover_of(scene, origin) if ducking else np.zeros(scene.board.terrain.shape, bool)
    for figure in scene.figures:
        if figure.ducking and crosses_cover_of(scene, figure.at, centre(origin)):
            mask[figure.at[1], figure.at[0]] = True
    return mask
