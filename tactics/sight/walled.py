"""A quick test that spares tracing most of the lines between two large figures."""

from collections.abc import Sequence

import numpy as np

from tactics.model.board import Board, Mask
from tactics.model.derived import derived
from tactics.model.geometry import Square
from tactics.sight.directions import Array


@derived
def _gaps(board: Board) -> tuple[Array, Array]:
    """Along each row, and along each column: how many squares so far are not full cover."""
    free = ~(board.fixed.squares | board.loose.squares)
    rows, columns = (
        np.pad(f.cumsum(axis=1, dtype=np.int16), ((0, 0), (1, 0))) for f in (free, free.T)
    )
    return rows, columns


def _by_a_row(gaps: Array, x: Array, y: Array, dx: Array, dy: Array) -> Mask:
    steps = np.arange(1, np.abs(dy).max())
    slopes = [(dx + a) / np.maximum(np.abs(dy) + b, 0.5) for a in (-0.5, 0.5) for b in (-0.5, 0.5)]
    left = np.floor(x + 0.499 + np.minimum.reduce(slopes) * steps)
    right = np.floor(x + 1.501 + np.maximum.reduce(slopes) * steps)
    left, right = (np.clip(end, 0, gaps.shape[1] - 1).astype(np.int64) for end in (left, right))
    between = steps < np.abs(dy)
    row = y + np.sign(dy) * steps * between
    found: Mask = (between & (gaps[row, left] == gaps[row, right])).any(axis=1)
    return found


def walled_off(board: Board, ends: Sequence[tuple[Square, Square]]) -> Mask:
    """True only if one straight run of full cover hides all of the second square from the first."""
    x, y, far_x, far_y = np.array(ends).reshape(-1, 4, 1).transpose(1, 0, 2)
    (rows, columns), dx, dy = _gaps(board), far_x - x, far_y - y
    return _by_a_row(rows, x, y, dx, dy) | _by_a_row(columns, y, x, dy, dx)
