"""Shadowcasting: all the squares that a point has a free line to. numba can compile it.

Each quarter of the view is scanned row by row, outwards. What is still open is a set of gaps,
each from one slope (aside / depth) to another, and cover cuts its shadow out of them. The line
along a shadow's edge has touched that cover, so a gap keeps the depth of the touch at each end.
A second touch closes that line.

Lengths are whole units, and a slope is one correctly rounded division of two of them. So equal
slopes give equal floats, and different ones keep their order. All arrays are flat: without numba
they are memory views, which Python indexes quickly. The inner loops avoid `min` and `max`, which
are slow there.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tactics.model.board import Mask
from tactics.model.geometry import UNIT
from tactics.sight.directions import Array

CLEAR, ON_A_WALL, SOLID = range(3)  # what is at a square's centre
ANY_DISTANCE = 1 << 40

GAP = 4  # numbers that one gap takes up
_HALF = UNIT // 2
NUDGE = 2.0**-51  # moves a gap's end past one slope, and past no other
_POSITIVE = 2**30 - 1  # an index masked with it spares numba's test for counting from the end
STEEP = 2.0  # a slope outside the quarter

# The low slope, the depth of the touch there, and the same for the high slope.
_Span: TypeAlias = tuple[float, float, float, float]
Walls: TypeAlias = tuple[Any, Any, int]  # as in `field.Obstacles`


class Quarter(NamedTuple):
    """Rows count away from the point, and columns across them."""

    upright: bool  # whether depth runs along y
    way: int  # 1 if depth grows with that coordinate, or else -1
    along: int  # the point's coordinates
    across: int
    rows: int
    columns: int


def facing(quarter: int, x: int, y: int, width: int, height: int) -> tuple[Quarter, _Span]:
    """One of the four quarters round a point, and the gap that is all of it."""
    way = 1 if quarter % 2 else -1
    if quarter < 2:  # these two have the diagonals
        return Quarter(True, way, y, x, height, width), (-1 - NUDGE, 0.0, 1 + NUDGE, 0.0)
    return Quarter(False, way, x, y, width, height), (-1 + NUDGE, 0.0, 1 - NUDGE, 0.0)


def _position(view: Quarter, row: int, column: int) -> int:
    return row * view.columns + column if view.upright else column * view.rows + row


def get(gaps: Any, at: int) -> _Span:
    at &= _POSITIVE
    return gaps[at], gaps[at + 1], gaps[at + 2], gaps[at + 3]


def put(gaps: Any, at: int, gap: _Span) -> int:
    at &= _POSITIVE
    gaps[at], gaps[at + 1], gaps[at + 2], gaps[at + 3] = gap
    return at + GAP


def _narrowed(gap: _Span, shadow: _Span) -> _Span:
    """What a shadow leaves of a gap, or the high part if it splits it. Closed is low >= high."""
    (low, low_depth, high, high_depth), (start, start_depth, stop, stop_depth) = gap, shadow
    if start > high or stop < low:
        return gap
    if stop == low:
        return gap if stop_depth == low_depth else (low + NUDGE, low_depth, high, high_depth)
    if start == high:
        return gap if start_depth == high_depth else (low, low_depth, high - NUDGE, high_depth)
    if start <= low or stop < high:
        return stop, stop_depth, high, high_depth
    return low, low_depth, start, start_depth


def cut(gaps: Any, begin: int, end: int, shadow: _Span) -> int:
    """Take a shadow out of some gaps, and give their new end."""
    at = begin
    while at < end:
        gap = get(gaps, at)
        if shadow[0] <= gap[2] and gap[0] <= shadow[2]:
            put(gaps, at, _narrowed(gap, shadow))
            if gap[0] < shadow[0] and shadow[2] < gap[2]:
                return put(gaps, end, (gap[0], gap[1], shadow[0], shadow[1]))
        at += GAP
    return end


def shadow_of_squares(left: int, right: int, near: int, far: int) -> _Span:
    """Of a run of squares between two edges and two depths."""
    low_depth, high_depth = far if left >= 0 else near, far if right <= 0 else near
    low = left / low_depth if low_depth > 0 else -STEEP
    high = right / high_depth if high_depth > 0 else STEEP
    return low, float(low_depth), high, float(high_depth)


def _shadow_of_wall(view: Quarter, ends: Any, at: int, depth: int) -> _Span:
    """Of the part of a segment that is nearer than a depth."""
    along, across = (at + 1, at) if view.upright else (at, at + 1)
    near, near_side = (ends[along] - view.along) * view.way, ends[across] - view.across
    far, far_side = (ends[along + 2] - view.along) * view.way, ends[across + 2] - view.across
    if near > far:
        near, near_side, far, far_side = far, far_side, near, near_side
    if far <= 0 or near >= depth:
        return STEEP, 0.0, STEEP, 0.0
    turn = near_side * far - far_side * near
    if turn == 0:  # a line that runs along a wall is blocked
        return far_side / far - NUDGE, 0.0, far_side / far + NUDGE, 0.0
    one = near_side / near if near > 0 else math.copysign(math.inf, turn)
    if far <= depth:
        other = far_side / far
    else:
        other = (turn + (far_side - near_side) * depth) / ((far - near) * depth)
    return (
        (other, float(far), one, float(near)) if turn > 0 else (one, float(near), other, float(far))
    )


def extent(view: Quarter, gap: _Span, near: int, far: int) -> tuple[int, int]:
    """The least and the greatest coordinate across a gap between two depths, with room to spare."""
    low, high = gap[0], gap[2]
    left, right = low * (near if low > 0 else far), high * (far if high > 0 else near)
    return view.across + int(left) - 2, view.across + int(right) + 2


def columns_in(across: int, columns: int, gap: _Span, depth: int) -> tuple[int, int]:
    """The first and the last column whose centre at a depth lies between two slopes."""
    low, high, offset = gap[0], gap[2], _HALF - across
    first, last = (int(low * depth) + across) // UNIT, (int(high * depth) + across) // UNIT
    if (first * UNIT + offset) / depth < low:
        first += 1
    if (last * UNIT + offset) / depth > high:
        last -= 1
    return first if first > 0 else 0, last if last < columns else columns - 1


def cut_walls(
    view: Quarter, walls: Walls, row: int, near: int, depth: int, gaps: Any, begin: int
) -> int:
    """Cut the thin walls between two depths out of the last gap, and give the new end."""
    (ends, filed, shift), end = walls, begin + GAP
    left, right = extent(view, get(gaps, begin), near, depth)
    first = min(max((left + _HALF) // UNIT, 0), view.columns) >> shift
    last = min(max((right + _HALF) // UNIT, 0), view.columns) >> shift
    band = (row if view.way > 0 else row + 1) >> shift
    tiles_across = ((view.columns if view.upright else view.rows) >> shift) + 1
    for column in range(first, last + 1):
        tile = band * tiles_across + column if view.upright else column * tiles_across + band
        for n in range(filed[tile], filed[tile + 1]):
            end = cut(gaps, begin, end, _shadow_of_wall(view, ends, 4 * filed[n], depth))
    return end


def _cut_before_centres(
    view: Quarter, squares: Any, walls: Walls, row: int, near: int, gaps: Any, begin: int
) -> int:
    """Cut out of the last gap what can stop a line before a row's centres, and give the new end."""
    depth, end = (row * UNIT + _HALF - view.along) * view.way, begin + GAP
    low, _low_depth, high, _high_depth = get(gaps, begin)
    if len(walls[0]):
        end = cut_walls(view, walls, row, near, depth, gaps, begin)
    # Only a diagonal line can touch a square in its target's own row.
    for side in (-1, 1):
        column = (view.across + side * (depth - UNIT)) // UNIT
        met = low <= side <= high and 0 <= column < view.columns
        if met and squares[_position(view, row, column)] == SOLID:
            left = column * UNIT - view.across
            shadow = shadow_of_squares(left, left + UNIT, depth - _HALF, depth + _HALF)
            end = cut(gaps, begin, end, shadow)
    return end


def _mark_all_met(view: Quarter, gap: _Span, row: int, depth: int, found: Any) -> None:
    left, right = extent(view, gap, max(depth - _HALF, 0), depth + _HALF)
    for column in range(max(left // UNIT, 0), min(right // UNIT + 1, view.columns)):
        found[_position(view, row, column)] = 1


def _scan(
    view: Quarter,
    squares: Any,
    walls: Walls,
    reach: int,
    any_part: bool,
    found: Any,
    gaps: Any,
    waiting: Any,
) -> None:
    """Follow one gap until it closes. Those split off wait in `gaps`, their rows in `waiting`."""
    upright, way, along, across, rows, columns = view
    row_step, step = (columns, 1) if upright else (1, rows)
    nearest = max(along // UNIT, 0) if way > 0 else min((along - 1) // UNIT, rows - 1)
    waiting[0], end, thin = nearest, GAP, len(walls[0]) > 0
    while end:
        end -= GAP
        gap, row = get(gaps, end), waiting[end // GAP]
        while gap[0] < gap[2] and 0 <= row < rows:
            depth, base = (row * UNIT + _HALF - along) * way, row * row_step
            done = 0 if row == nearest or depth < UNIT else depth - UNIT
            if done > reach:
                break
            if any_part:
                _mark_all_met(view, gap, row, depth, found)
            if depth > 0:
                if thin or abs(gap[0]) == 1 or abs(gap[2]) == 1:
                    put(gaps, end, gap)
                    top = _cut_before_centres(view, squares, walls, row, done, gaps, end) - GAP
                    while end < top:
                        waiting[end // GAP], end = row, end + GAP
                    gap = get(gaps, end)
                    if gap[0] >= gap[2]:
                        break
                first, last = columns_in(across, columns, gap, depth)
                if (last < -1 and gap[2] <= 0) or (first > columns and gap[0] >= 0):
                    break  # it has left the board
            else:
                first = last = across // UNIT
            empty = depth > 0 and not any_part
            if empty:
                for at in range(base + first * step, base + last * step + 1, step):
                    if squares[at]:
                        empty = False
                    else:
                        found[at] += 1

            # Besides the squares whose centres it holds, a gap meets at most one at each side.
            column = first - 1 if first > 0 else 0
            outer = last + 1 if last + 1 < columns else columns - 1
            row += way
            while column <= outer:
                if squares[base + column * step] == SOLID:
                    left = column * UNIT - across
                    while column <= outer and squares[base + column * step] == SOLID:
                        column += 1
                    right = column * UNIT - across
                    shadow = shadow_of_squares(left, right, depth - _HALF, depth + _HALF)
                    if gap[0] < shadow[0] and shadow[2] < gap[2]:
                        waiting[end // GAP] = row
                        end = put(gaps, end, (gap[0], gap[1], shadow[0], shadow[1]))
                    gap = _narrowed(gap, shadow)
                column = last + 1 if empty and column < last else column + 1


def indexable(array: Array) -> Any:
    """A memory view, which Python indexes faster than an array. Compiled code keeps the array."""
    return array.data


def cast(
    squares: Any,
    ends: Any,
    filed: Any,
    shift: int,
    width: int,
    most_gaps: int,
    origins: Any,
    offset_x: int,
    offset_y: int,
    reach: int,
    any_part: bool,
) -> Mask:
    """The clear centres with a free line from a point: an origin's top left corner plus the offset.

    Each byte of the answer counts the origins that reach it. Rows beyond `reach` are left out.
    With `any_part`, it marks every square where some part may show, clear or not.
    """
    height, walls = len(squares) // width, (ends, filed, shift)
    answer = np.zeros(len(squares), np.uint8)
    found, gaps = indexable(answer), indexable(np.empty(GAP * most_gaps))
    waiting = indexable(np.empty(most_gaps, np.int64))
    for origin in origins:
        x, y = origin % width * UNIT + offset_x, origin // width * UNIT + offset_y
        column, row = x // UNIT, y // UNIT
        if x % UNIT == y % UNIT == _HALF and 0 <= column < width and 0 <= row < height:
            if squares[row * width + column] != CLEAR:
                continue
            found[row * width + column] += 1
        for quarter in range(4):
            view, gap = facing(quarter, x, y, width, height)
            put(gaps, 0, gap)
            _scan(view, squares, walls, reach, any_part, found, gaps, waiting)
    return answer.view(np.bool_).reshape((height, width))


# numba must be told of what compiled code calls
HELPERS = (
    *(facing, _position, get, put, _narrowed, cut, shadow_of_squares, _shadow_of_wall),
    *(extent, columns_in, cut_walls, _cut_before_centres, _mark_all_met, _scan),
)
