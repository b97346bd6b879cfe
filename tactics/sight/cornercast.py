"""Shadowcasting to corners: how many lines from a point reach each square. numba can compile it.

It is the scan of `shadowcast`, which stops in each row at the near corners, at the centres and at
the far corners. At each stop, only what is nearer than that has cast its shadow.
"""

from typing import Any

import numpy as np

from tactics.model.geometry import UNIT
from tactics.sight.directions import Array
from tactics.sight.shadowcast import (
    CLEAR,
    GAP,
    SOLID,
    Quarter,
    Walls,
    columns_in,
    cut,
    cut_walls,
    extent,
    facing,
    get,
    indexable,
    put,
    shadow_of_squares,
)

_HALF = UNIT // 2
_REACH = UNIT * 7 // 16


def _cut_squares(
    view: Quarter,
    squares: Any,
    row: int,
    near: int,
    far: int,
    gaps: Any,
    begin: int,
    end: int,
    span: tuple[int, int],
) -> int:
    """Cut what lies between two depths of a row's solid squares, in some columns."""
    base, step = (row * view.columns, 1) if view.upright else (row, view.rows)
    first, last = span
    while first <= last:
        if squares[base + first * step] == SOLID:
            left = first * UNIT - view.across
            while first <= last and squares[base + first * step] == SOLID:
                first += 1
            right = first * UNIT - view.across
            end = cut(gaps, begin, end, shadow_of_squares(left, right, near, far))
        first += 1
    return end


def _count(
    view: Quarter, squares: Any, moved: Any, row: int, stop: int, depth: int, gap: Any, found: Any
) -> None:
    """Count the lines in a gap that end at a stop: -1 or 1 for corners, 0 for centres."""
    base, step = (row * view.columns, 1) if view.upright else (row, view.rows)
    for side in range(-1 if stop else 0, 2, 2):
        aside = view.across - side * _REACH
        first, last = columns_in(aside, view.columns, gap, depth)
        along, across = int(stop * view.way > 0), int(side > 0)
        bit = 2 * along + across if view.upright else 2 * across + along
        for column in range(first, last + 1):
            at = base + column * step
            if squares[at] == CLEAR:
                bits = moved[at]
                if stop:
                    found[at] += 1 - (bits >> bit & 1)
                else:
                    found[at] += (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1) + (bits >> 3)


def _scan(
    view: Quarter, squares: Any, moved: Any, walls: Walls, centres: bool, found: Any, gaps: Any
) -> None:
    """One half of `gaps` holds those that come to a stop, and the other those that leave it."""
    row = (view.along - int(view.way < 0)) // UNIT  # from a grid line, the row that it faces
    stop, done, entering, end = -1, 0, 0, GAP
    while entering < end and 0 <= row < view.rows:
        middle = (row * UNIT + _HALF - view.along) * view.way
        depth, near, far = middle + stop * _REACH, middle - _HALF, middle + _HALF
        places, end = range(entering, end, GAP), len(gaps) // 2 - entering
        entering = end
        for place in places:
            gap = get(gaps, place)
            if gap[0] >= gap[2]:
                continue
            left, right = extent(view, gap, max(near, 0), far)
            if (right < 0 and gap[2] <= 0) or (left > view.columns * UNIT and gap[0] >= 0):
                continue  # it has left the board
            span = max(left // UNIT, 0), min(right // UNIT, view.columns - 1)
            begin, end = end, put(gaps, end, gap)
            if depth > 0:
                if len(walls[0]):
                    band = row + view.way if stop > 0 else row
                    end = cut_walls(view, walls, band, done, depth, gaps, begin)
                end = _cut_squares(view, squares, row, near, depth, gaps, begin, end, span)
                for part in range(begin, end, GAP):
                    gap = get(gaps, part)
                    if gap[0] < gap[2]:
                        _count(view, squares, moved, row, stop, depth, gap, found)
            if stop > 0:
                end = _cut_squares(view, squares, row, near, far, gaps, begin, end, span)
        done = max(depth, 0)
        if stop > 0:
            row, stop = row + view.way, -1
        else:
            stop += 1 if centres else 2


def cast(
    squares: Any,
    ends: Any,
    filed: Any,
    shift: int,
    width: int,
    most_gaps: int,
    moved: Any,
    centres: bool,
    starts: Any,
) -> Array:
    """For each x and y of `starts`, in units, the free lines to the corners of each clear square.

    A start lies inside a clear square, which gets all four, or on a corner of the grid.
    `moved` is `corners.walled_off`. It stops at the `centres` too, where there are thin walls.
    """
    size, walls = len(squares), (ends, filed, shift)
    answer = np.zeros((len(starts) // 2, size), np.uint8)
    gaps = indexable(np.empty(2 * GAP * most_gaps))
    for n in range(len(starts) // 2):
        x, y, found = starts[2 * n], starts[2 * n + 1], indexable(answer[n])
        for quarter in range(4):
            view, gap = facing(quarter, x, y, width, size // width)
            put(gaps, 0, gap)
            _scan(view, squares, moved, walls, centres, found, gaps)
        if x % UNIT:
            found[y // UNIT * width + x // UNIT] = 4
    return answer


HELPERS = _cut_squares, _count, _scan  # numba must be told of what compiled code calls
