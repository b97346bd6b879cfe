"""Whether lines cross squares and thin walls, many at once. Places count from the lines' start."""

from typing import Any, TypeAlias

import numpy as np

from tactics.model.board import Mask
from tactics.model.geometry import UNIT
from tactics.sight.directions import Array

_Lengths: TypeAlias = Array | float

_DOUBT = 1e-6  # squares; far more than floats are off by


def in_line(dx: Any, dy: Any, x: Any, y: Any) -> Any:
    """Whether the endless line along (dx, dy) crosses the inside of a square. Numbers or arrays."""
    return abs(2 * y * dx - 2 * x * dy) < abs(dx) + abs(dy)


def across_walls(
    dx: Array, dy: Array, length: _Lengths, ends: Array, first: _Lengths, last: _Lengths
) -> tuple[Mask, Mask]:
    """The lines that surely cross a segment between two distances, and those in doubt.

    Joints and exact ties are in doubt. They are few, and left to the engine that explains a line.
    """
    ax, ay, bx, by = ends
    a, b = dx * ay - dy * ax, dx * by - dy * bx
    meets = (np.sign(a) * np.sign(b) <= 0) & (a != b)
    along = (ax * by - ay * bx) / UNIT / np.where(meets, b - a, 1) * length
    margin = np.minimum(along - first, last - along)
    sure = meets & (margin > _DOUBT) & (a != 0) & (b != 0)
    return sure, meets & (margin > -_DOUBT) & ~sure
