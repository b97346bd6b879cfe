"""A field of fire by the quickest path that is ready. Every path gives the same answer."""

from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Mask
from tactics.model.derived import derived
from tactics.model.geometry import UNIT, Point, Square, centre, whole
from tactics.sight import beams, compiled, index, sweep
from tactics.sight.horizon import ANY_DISTANCE

_WORTH_LOADING = 2000  # squares; below this, numpy is done before numba is imported


@derived
def solid_squares(board: Board) -> Mask | None:
    """None if the board has thin full cover, which shadowcasting cannot handle."""
    thin = any(layer.walls for layer in board.full_cover)
    return None if thin else np.ascontiguousarray(~index.clear(board))


def speed_up(board: Board, *, wait: bool) -> None:
    """Load the compiled path, if this board gains by it."""
    if board.terrain.size < _WORTH_LOADING:
        return
    if wait:
        compiled.load()
    else:
        compiled.load_in_background()


def field_of_fire(board: Board, origin: Square) -> Mask:
    kernels = compiled.kernels
    if kernels and (solid := solid_squares(board)) is not None:
        return kernels.field(solid, origin[0], origin[1])
    if not (kernels and (tiled := beams.tiled(board))):
        return sweep.field_of_fire(board, origin)
    x, y = whole(centre(origin))
    field = np.zeros(board.terrain.shape, bool)
    if index.clear(board)[origin[1], origin[0]]:
        field.put(kernels.reached(*tiled, x, y, ANY_DISTANCE), True)
    return field


def reach(board: Board, metres: Fraction) -> int:
    """The square of a distance in units, rounded down."""
    (a, b), (c, d) = metres.as_integer_ratio(), board.metres_per_square.as_integer_ratio()
    return min((a * d * UNIT) ** 2 // (b * c) ** 2, 2**62)


def within(board: Board, point: Point, metres: Fraction) -> Mask:
    """The squares whose centre is no further than this from a point."""
    (x, y), (point_x, point_y) = board.coordinates, whole(point)
    squared = (x * UNIT + UNIT // 2 - point_x) ** 2 + (y * UNIT + UNIT // 2 - point_y) ** 2
    near: Mask = squared <= reach(board, metres)
    return near
