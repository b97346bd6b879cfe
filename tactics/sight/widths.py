"""How much of each target's width shows over uneven ground, in floats. numba can compile it.

All lines from the eyes to a target's width lie in one sloping plane. Whatever rises above that
plane casts a shadow on the width. The arrays are flat, and as in `relief.Relief`.
"""

import math
from typing import Any, TypeAlias

from tactics.model.geometry import UNIT
from tactics.sight.walk import WALL

_NUDGE = 1e-13  # of the way to the target; a line exactly at a top passes

_Span: TypeAlias = tuple[float, float]


def _clipped(part: _Span, a: float, b: float, low: float, high: float) -> _Span:
    """Of a part of the way from one number to another, what lies between two bounds."""
    if a == b:
        return part if low <= a <= high else (1.0, 0.0)
    one, other = (low - a) / (b - a), (high - a) / (b - a)
    return max(part[0], min(one, other)), min(part[1], max(one, other))


def _under(top: int, rise: int) -> _Span:
    """The part of the way in which the plane is below a top."""
    if rise > 0:
        return _NUDGE, min(top / rise - _NUDGE, 1 + _NUDGE)
    if rise < 0:
        return max(top / rise, 0.0) + _NUDGE, 1 + _NUDGE
    return _NUDGE, 1 + _NUDGE if top > 0 else 0.0


def _shadow(dx: int, dy: int, a: _Span, b: _Span, part: _Span, under: _Span) -> _Span:
    """Of a part of an edge, on the width, which runs from -0.5 to 0.5."""
    squared = dx * dx + dy * dy
    near, far = (a[0] * dx + a[1] * dy) / squared, (b[0] * dx + b[1] * dy) / squared
    first, last = _clipped(part, near, far, under[0], under[1])
    if first >= last or under[0] >= under[1]:
        return math.inf, -math.inf
    side, other_side, length = dx * a[1] - dy * a[0], dx * b[1] - dy * b[0], math.sqrt(squared)
    one = (side + (other_side - side) * first) / max(near + (far - near) * first, _NUDGE) / length
    other = (side + (other_side - side) * last) / max(near + (far - near) * last, _NUDGE) / length
    return min(one, other), max(one, other)


def _cut(gaps: Any, end: int, low: float, high: float) -> int:
    """Take a shadow out of the gaps, which are pairs of numbers, and give their new end."""
    at = 0 if low < high else end
    while at < end:
        if low <= gaps[at] and gaps[at + 1] <= high:
            end -= 2
            gaps[at], gaps[at + 1] = gaps[end], gaps[end + 1]
            continue
        if gaps[at] < low and high < gaps[at + 1]:
            gaps[end], gaps[end + 1], gaps[at + 1] = high, gaps[at + 1], low
            return end + 2
        if gaps[at] < low < gaps[at + 1]:
            gaps[at + 1] = low
        elif gaps[at] < high < gaps[at + 1]:
            gaps[at] = high
        at += 2
    return end


def widths(
    ground: Any,
    tops: Any,
    walls: Any,
    filed: Any,
    shift: int,
    width: int,
    origin: int,
    eyes: int,
    aim: int,
    targets: Any,
    gaps: Any,
    found: Any,
) -> None:
    """For each flat position, the share of its width that shows at `aim` above its ground.

    `gaps` is room for a pair of floats for each shadow that one width can have.
    """
    tiles = ((width - 1) >> shift) + 1
    x, y = origin % width, origin // width
    for target in targets:
        dx, dy, rise = target % width - x, target // width - y, ground[target] + aim - eyes
        rows, columns = max(abs(dx), abs(dy)), min(abs(dx), abs(dy))
        gaps[0], gaps[1], end = -0.5, 0.5, 2
        step_x, step_y = 1 if dx >= 0 else -1, 1 if dy >= 0 else -1
        # The width lies within these two slopes, and within the target's own square.
        spread = 0.5 * math.sqrt(rows * rows + columns * columns) / max(rows * (rows - 0.36), 0.1)
        left, right = columns / max(rows, 1) - spread, columns / max(rows, 1) + spread
        for row in range(rows + 1 if rows else 0):
            first = max(math.ceil(min(left * (row - 0.5), left * (row + 0.5)) - 0.5001), 0)
            for column in range(first, min(int(right * (row + 0.5) + 0.5001), columns) + 1):
                u, v = (row, column) if abs(dx) >= abs(dy) else (column, row)
                u, v = u * step_x, v * step_y
                at = origin + v * width + u
                top, along = tops[at] - eyes, u * dx + v * dy
                reach = (rows + columns) / 2 if rise < 0 else -(rows + columns) / 2
                if top * (dx * dx + dy * dy) > rise * (along + reach) and origin != at != target:
                    low, high, under = math.inf, -math.inf, _under(top, rise)
                    a = u - 0.5, v - 0.5
                    for corner in range(4):
                        b = u + (0.5 if corner < 2 else -0.5), v + (0.5 if corner % 3 else -0.5)
                        one, other = _shadow(dx, dy, a, b, (0.0, 1.0), under)
                        low, high, a = min(low, one), max(high, other), b
                    end = _cut(gaps, end, low, high)
                if not len(walls):
                    continue
                tile = ((y + v) >> shift) * tiles + ((x + u) >> shift)
                for n in range(filed[tile], filed[tile + 1]):
                    wall = WALL * filed[n]
                    a = walls[wall] / UNIT - x - 0.5, walls[wall + 1] / UNIT - y - 0.5
                    b = walls[wall + 2] / UNIT - x - 0.5, walls[wall + 3] / UNIT - y - 0.5
                    part = _clipped((0.0, 1.0), a[0], b[0], u - 0.5, u + 0.5)
                    part = _clipped(part, a[1], b[1], v - 0.5, v + 0.5)
                    under = _under(walls[wall + 4] + ground[at] - eyes, rise)
                    low, high = _shadow(dx, dy, a, b, part, under)
                    end = _cut(gaps, end, low, high)
            if not end:
                break
        found[target] = 0.0
        for gap in range(0, end, 2):
            found[target] += gaps[gap + 1] - gaps[gap]


HELPERS = _clipped, _under, _shadow, _cut  # numba must be told of what compiled code calls
