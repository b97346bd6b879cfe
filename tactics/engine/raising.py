"""From the editor's gestures to the heights that they mean. All of them are in millimetres."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from tactics.engine.commands import SetHeights
from tactics.engine.drawing import rectangle
from tactics.model.board import Board
from tactics.model.geometry import Square
from tactics.model.heights import MILLIMETRES
from tactics.sight.directions import Array


def _under(board: Board, squares: Sequence[Square]) -> Array:
    x, y = np.array(squares, int).reshape(-1, 2).T
    return board.ground[y, x]


def _edit(squares: Sequence[Square], heights: Array, *, cleared: bool = False) -> SetHeights:
    in_metres = cache(lambda height: Fraction(height, MILLIMETRES))
    return SetHeights(tuple(squares), tuple(map(in_metres, heights.tolist())), cleared)


def raised(board: Board, squares: Sequence[Square], by: int) -> SetHeights:
    return _edit(squares, _under(board, squares) + by)


def levelled(squares: Sequence[Square], height: int) -> SetHeights:
    return _edit(squares, np.full(len(squares), height))


def roofed(board: Board, squares: Sequence[Square], height: int) -> SetHeights:
    """A flat roof, so far above the highest ground that it covers."""
    top = _under(board, squares).max() + height
    return _edit(squares, np.full(len(squares), top), cleared=True)


def ramp(board: Board, start: Square, end: Square) -> SetHeights:
    """Even steps from one square's ground to the other's, along the rectangle's longer side."""
    squares, (first, last) = rectangle(start, end, filled=True), _under(board, (start, end))
    axis = int(abs(end[1] - start[1]) > abs(end[0] - start[0]))
    shares = (np.array(squares)[:, axis] - start[axis]) / (end[axis] - start[axis] or 1)
    return _edit(squares, first + np.rint((last - first) * shares).astype(int))
