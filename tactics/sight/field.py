"""A field of fire by the quickest path that is ready. Every path gives the same answer."""

import math
from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Mask
from tactics.model.derived import derived
from tactics.model.geometry import UNIT, Point, Square, whole
from tactics.sight import compiled, index, sweep

_WORTH_LOADING = 2000  # squares; below this, numpy is done before numba is imported


@derived
def solid_squares(board: Board) -> Mask | None:
    """None if the board has thin full cover, which only the numpy path handles."""
    thin = any(layer.walls for layer in board.full_cover)
    return None if thin else np.ascontiguousarray(~index.clear(board))


def speed_up(board: Board, *, wait: bool) -> None:
    """Load the compiled path, if this board gains by it."""
    if board.terrain.size < _WORTH_LOADING or solid_squares(board) is None:
        return
    if wait:
        compiled.load()
    else:
        compiled.load_in_background()


def field_of_fire(board: Board, origin: Square) -> Mask:
    if compiled.kernels is None or (solid := solid_squares(board)) is None:
        return sweep.field_of_fire(board, origin)
    return compiled.kernels.field(solid, origin[0], origin[1])


def within(board: Board, point: Point, metres: Fraction) -> Mask:
    """The squares whose centre is no further than this from a point."""
    (x, y), (point_x, point_y) = board.coordinates, whole(point)
    squared = (x * UNIT + UNIT // 2 - point_x) ** 2 + (y * UNIT + UNIT // 2 - point_y) ** 2
    near: Mask = squared <= min(math.floor((metres / board.metres_per_square * UNIT) ** 2), 2**62)
    return near
