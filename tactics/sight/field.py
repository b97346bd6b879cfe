"""The way in for every question about a whole board: which squares a point has a free line to."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tactics.model.board import Board, Mask, remembered
from tactics.model.derived import derived
from tactics.model.geometry import UNIT, Point, Square, centre, whole
from tactics.sight import compiled, index, shadowcast
from tactics.sight.directions import Array, grouped
from tactics.sight.shadowcast import ANY_DISTANCE, cast

MOST_AT_ONCE = 255  # origins, since they are counted in bytes

_WORTH_LOADING = 2000  # squares; below this, plain Python is done before numba is imported
_MOST_FILED = 2_000_000  # the length of all thin walls, in tiles
_HALF = UNIT // 2
_FIRST_SQUARE = np.zeros(1, np.int64)  # so that the offset from it is the point itself


class _Obstacles(NamedTuple):
    """Full cover, as `shadowcast` reads it. Thin walls are filed by tiles.

    A tile's corners are centres of squares, and it is `1 << shift` squares wide.
    """

    squares: Array  # CLEAR, ON_A_WALL or SOLID
    ends: Array  # ax, ay, bx, by of each segment
    filed: Array  # for each tile, where in this array its segments start; then their numbers
    shift: int
    width: int  # of the board
    most_gaps: int  # in a view


@derived
def _obstacles(board: Board) -> _Obstacles:
    solid, ends = board.fixed.squares | board.loose.squares, index.thin_cover(board)
    squares = np.full(solid.shape, shadowcast.ON_A_WALL, np.uint8)
    squares[index.clear(board)], squares[solid] = shadowcast.CLEAR, shadowcast.SOLID
    filed, shift = np.zeros(0, np.int64), 0
    if len(ends):
        shift = int(np.abs(ends[:, 2:] - ends[:, :2]).sum() // UNIT // _MOST_FILED).bit_length()
        across, down = (board.width >> shift) + 1, (board.height >> shift) + 1
        segment, tile = index.cells_met((ends + _HALF) / (UNIT << shift), across, down)
        starts, numbers = grouped(tile, segment, across * down)
        filed = np.concatenate([starts + len(starts), numbers])
    most_gaps = 1 + int(np.count_nonzero(solid)) + len(ends)  # each can split a gap once
    return _Obstacles(squares.ravel(), ends.ravel(), filed, shift, board.width, most_gaps)


def field_of_fire(board: Board, origin: Square) -> Mask:
    x, y = origin[0] * UNIT + _HALF, origin[1] * UNIT + _HALF
    return compiled.fastest(cast)(*_obstacles(board), _FIRST_SQUARE, x, y, ANY_DISTANCE, False)


def field_from_point(board: Board, point: Point, limit: int) -> Mask:
    """From anywhere, even off the board. Squares more than `limit` units away may be left out."""
    return compiled.fastest(cast)(*_obstacles(board), _FIRST_SQUARE, *whole(point), limit, False)


def glimpsed(board: Board, origin: Square) -> Mask:
    """Every square of which some part shows, full cover too, and a few more."""
    if not index.clear(board)[origin[1], origin[0]]:
        return np.ones(board.terrain.shape, bool)
    task = *_obstacles(board), _FIRST_SQUARE, *whole(centre(origin)), ANY_DISTANCE, True
    return remembered(board, ("glimpsed", origin), lambda: compiled.fastest(cast)(*task))


def times_in_field(board: Board, origins: Array) -> Array:
    """How many fields hold each square, from up to `MOST_AT_ONCE` flat positions."""
    counts = compiled.fastest(cast)(*_obstacles(board), origins, _HALF, _HALF, ANY_DISTANCE, False)
    return counts.view(np.uint8)


def speed_up(board: Board, *, wait: bool) -> None:
    """Load the compiled code now, if this board is large enough to gain by it."""
    if board.terrain.size < _WORTH_LOADING:
        return
    if wait:
        compiled.load()
    else:
        compiled.load_in_background()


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
