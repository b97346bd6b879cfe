"""Whether lines cross squares and thin walls, many at once. Places count from the lines' start."""

from typing import Any, TypeAlias

import numpy as np

from tactics.model.board import Mask
from tactics.model.geometry import UNIT, Body, Square
from tactics.sight.directions import Array

_Lengths: TypeAlias = Array | float

_DOUBT = 1e-6  # squares; far more than floats are off by


def in_line(dx: Any, dy: Any, x: Any, y: Any) -> Any:
    """Whether the endless line along (dx, dy) crosses the inside of a square. Numbers or arrays."""
    return abs(2 * y * dx - 2 * x * dy) < abs(dx) + abs(dy)


def dips(dx: Array, dy: Array, rise: Array, x: Any, y: Any, top: Any) -> Mask:
    """Whether lines that climb by `rise` are below a top, anywhere in a square that they cross."""
    wide, tall = np.maximum(abs(dx), 1), np.maximum(abs(dy), 1)
    whole = 2 * wide * tall
    enter = np.maximum(np.maximum((2 * abs(x) - 1) * tall, (2 * abs(y) - 1) * wide), 0)
    leave = np.minimum(
        np.where(abs(x) < abs(dx), (2 * abs(x) + 1) * tall, whole),
        np.where(abs(y) < abs(dy), (2 * abs(y) + 1) * wide, whole),
    )
    below: Mask = np.minimum(rise * enter, rise * leave) < top * whole
    return below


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


def leaving(body: Body, origin: Square, dx: Any, dy: Any, reach: float) -> Any:
    """How far each line from a body's square runs before it is out of reach of the body."""
    if body.size == 1:
        return reach
    length = np.maximum(np.hypot(dx, dy), 1)
    ux, uy = np.abs(dx) / length, np.abs(dy) / length
    x, y = origin[0] - body.at[0], origin[1] - body.at[1]
    # To the farthest centre ahead; the edge is that block's two sides and its rounded corner.
    a, b = np.where(dx < 0, x, body.size - 1 - x), np.where(dy < 0, y, body.size - 1 - y)
    side = np.minimum((a + reach) / np.maximum(ux, 1e-12), (b + reach) / np.maximum(uy, 1e-12))
    along = a * ux + b * uy
    corner = along + np.sqrt(np.maximum(0, along**2 - a**2 - b**2 + reach**2))
    return np.where((side * ux > a) & (side * uy > b), corner, side)
