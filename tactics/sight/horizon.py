"""A sweep over uneven ground that settles most lines without walking them. numba can compile it.

Each eighth of the view is cut into thin wedges, and scanned row by row, outwards. A wedge keeps two
bounds on its horizon, as rise for each row: the least and the most that any line in it must climb.
A line that climbs less than the one or more than the other is settled. The rest are in doubt.
"""

import math
from typing import Any

SHOWS, HIDDEN, IN_DOUBT = 1, 2, 3  # two bits: whether it may show, and whether it may be hidden

_WEDGES = 2  # for each square of the farthest row
# More wedges by an irrational number, so that no corner or centre lies on a wedge's edge.
_ODD = (math.sqrt(5) - 1) / 2
_MARGIN = 1e-4  # far more than floats are off by
_ACROSS = 0.36  # rows; how much nearer or farther the ends of a target's width can be
_POSITIVE = 2**31 - 1  # an index masked with it spares numba's test for counting from the end


def _lift(bound: Any, first: int, last: int, level: float, tilt: float, edge: int) -> None:
    """Raise the wedges' bound to a square's top, at its least (`edge` 0) or most (1) in each.

    A line meets a top that is above the eyes soonest, and one below them latest. It does so at a
    side that faces it, which gives `level`, or at one that runs outwards, which gives `tilt`.
    """
    offset = edge + 1e-9 if level > 0 else 1.0 - edge
    for wedge in range(first, last + 1):
        at = wedge & _POSITIVE
        bound[at] = max(bound[at], min(level, tilt * (wedge + offset)))


def _steepness(rise: int, row: int, column: int, wedges: float) -> tuple[float, float]:
    """`level` and `tilt` for a top that is so far above the eyes."""
    if rise > 0:
        return rise / max(row - 0.5, 1e-30), rise / (max(column - 0.5, 1e-30) * wedges)
    return rise / (row + 0.5), rise / ((column + 0.5) * wedges)


def sweep(
    ground: Any,
    tops: Any,
    ceilings: Any,
    width: int,
    origin: int,
    eyes: int,
    aim: int,
    wide: bool,
    bounds: Any,
    found: Any,
) -> None:
    """Mark in `found` whether the point `aim` above each square's ground shows to the eyes.

    With `wide`, it is all of a target's width. The arrays are flat, and as in `relief.Relief`.
    `bounds` is room for five times as many floats as the board's longer side has squares, and 8.
    """
    height, x, y = len(ground) // width, origin % width, origin // width
    least, most = bounds[: len(bounds) // 2], bounds[len(bounds) // 2 :]
    own = -math.inf
    if ceilings[origin] != tops[origin]:
        own = math.inf if ceilings[origin] > eyes else 2.0 * (ceilings[origin] - eyes)
    found[origin] = SHOWS
    for eighth in range(8):
        rows, row_step = (x, -1) if eighth & 1 else (width - 1 - x, 1)
        columns, step = (y, -width) if eighth & 2 else (height - 1 - y, width)
        if eighth & 4:
            rows, row_step, columns, step = columns, step, rows, row_step
        wedges, count = _WEDGES * rows + _ODD, _WEDGES * rows
        for wedge in range(count + 1):
            least[wedge], most[wedge] = -math.inf, own
        for row in range(rows + 1):
            near, far = wedges / max(row - 0.5, 0.1), wedges / (row + 0.5)
            per_row = 1 / max(row, 1)
            for column in range(0 if row else 1, min(row + 1, columns) + 1):
                at = (origin + row * row_step + column * step) & _POSITIVE
                before = int((column - 0.5) * far) if column else -1
                after = int((column + 0.5) * near)
                first, last = max(before, 0), min(after, count)
                if column <= row:
                    rise = ground[at] + aim - eyes
                    if wide:
                        one, other = rise / (row - _ACROSS), rise / (row + _ACROSS)
                        low, high = math.inf, -math.inf
                        for wedge in range(first, last + 1):
                            low, high = min(low, least[wedge]), max(high, most[wedge])
                    else:
                        one = other = rise * per_row
                        middle = int(column * per_row * wedges) & _POSITIVE
                        low, high = least[middle], most[middle]
                    if max(one, other) < low - _MARGIN:
                        found[at] |= HIDDEN
                    elif min(one, other) > high + _MARGIN and ceilings[at] == tops[at]:
                        found[at] |= SHOWS
                    else:
                        found[at] = IN_DOUBT
                level, tilt = _steepness(ceilings[at] - eyes, row, column, wedges)
                _lift(most, first, last, level, tilt, 1)
                if ceilings[at] != tops[at]:
                    level, tilt = _steepness(tops[at] - eyes, row, column, wedges)
                _lift(least, before + 1, min(after - 1, count), level, tilt, 0)


HELPERS = _lift, _steepness  # numba must be told of what compiled code calls
