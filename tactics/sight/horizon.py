"""The compiled path for maps with thin walls, and for lamps: what a point has a free line to.

The bearings round the point are cut into slices. Each slice keeps two distances: before the first
nothing is met, and beyond the second every line is blocked. Only the few centres between them
get the exact test in integers, so floats never decide a close case.

A distance is |x| + |y|, and is kept as its inverse, the closeness: along a segment, that is linear
in the bearing within a slice, so its extremes lie at the ends.
"""

import numpy as np

from tactics.model.board import Mask
from tactics.model.geometry import UNIT
from tactics.sight.directions import Array

TILE = 4  # squares along the side of a tile, by which segments are filed
ANY_DISTANCE = 1 << 40

_QUARTER = 128  # a power of two, so that the edges of slices are exact
_SLICES = 4 * _QUARTER
_MARGIN = 1 + 1e-9
_EDGES = np.arange(2 * _SLICES + 1) / _QUARTER  # twice round, so that no range wraps
_EDGE_X, _EDGE_Y = np.abs(_EDGES % 4 - 2) - 1, np.abs((_EDGES - 1) % 4 - 2) - 1
# Rows of the table of slices. A slice may be shut by one wall from its low edge up to some bearing,
# and by another from there on; each such part has that bearing and its least closeness.
_FIRST, _SHUT, _LOW_TO, _LOW, _HIGH_FROM, _HIGH = range(6)


def _bearing(x: int, y: int) -> float:
    """`directions.bearing`, in slices."""
    slope = y / (abs(x) + abs(y))
    return _QUARTER * (2 - slope if x < 0 else 4 + slope if y < 0 else slope)


def _ends(cover: Array, row: int, x: int, y: int) -> tuple[int, int, int, int]:
    """A segment as seen from a point, running the way that bearings rise."""
    ax, ay, bx, by = cover[row, 0] - x, cover[row, 1] - y, cover[row, 2] - x, cover[row, 3] - y
    return (ax, ay, bx, by) if ax * by > ay * bx else (bx, by, ax, ay)


def _part(slices: Array, k: int, low: float, high: float, one: float, other: float) -> None:
    """A wall across a part of a slice. Where two parts just meet, a line has two touches."""
    slices[_FIRST, k] = max(slices[_FIRST, k], one, other)
    least = min(one, other)
    if least <= slices[_SHUT, k]:
        return
    from_low, to_high = low <= slices[_LOW_TO, k], high >= slices[_HIGH_FROM, k]
    below = least if low < 0 else min(least, slices[_LOW, k])
    above = least if high > _SLICES else min(least, slices[_HIGH, k])
    if from_low and to_high:
        slices[_SHUT, k] = max(slices[_SHUT, k], min(below, above))
    elif from_low and high > slices[_LOW_TO, k]:
        slices[_LOW_TO, k], slices[_LOW, k] = high, below
    elif to_high and low < slices[_HIGH_FROM, k]:
        slices[_HIGH_FROM, k], slices[_HIGH, k] = low, above


def _shade(slices: Array, ax: int, ay: int, bx: int, by: int) -> tuple[int, int]:
    """Enter a segment, and give its first and last slice."""
    low, high = _bearing(ax, ay), _bearing(bx, by)
    first, last = int(low), int(high) + _SLICES * (high < low)
    before, end = 1 / (abs(ax) + abs(ay)), 1 / (abs(bx) + abs(by))
    if first == last:
        _part(slices, first, low, high, before, end)
        return first, last
    scale = 1 / (ax * by - ay * bx)
    for edge in range(first + 1, last + 1):
        after = (_EDGE_X[edge] * (by - ay) - _EDGE_Y[edge] * (bx - ax)) * scale
        k = (edge - 1) % _SLICES
        if edge == first + 1:
            _part(slices, k, low, _SLICES + 1.0, before, after)
        else:
            slices[_FIRST, k] = max(slices[_FIRST, k], before, after)
            slices[_SHUT, k] = max(slices[_SHUT, k], min(before, after))
        before = after
    _part(slices, last % _SLICES, -1.0, high, before, end)
    return first, last


def _hidden(slices: Array, left: int, top: int) -> bool:
    """Whether a tile, with its edges, lies wholly in the shade."""
    right, bottom = left + TILE * UNIT, top + TILE * UNIT
    gap = max(0, left, -right) + max(0, top, -bottom)
    if not gap:
        return False
    low = _bearing(
        right if top > 0 or (bottom >= 0 and right < 0) else left,
        bottom if right < 0 or (left <= 0 and bottom < 0) else top,
    )
    high = _bearing(
        right if bottom < 0 or (top <= 0 and right < 0) else left,
        bottom if left > 0 or (right >= 0 and bottom < 0) else top,
    )
    closeness = _MARGIN / gap
    for k in range(int(low), int(high) + _SLICES * (high < low) + 1):
        if slices[_SHUT, k % _SLICES] <= closeness:
            return False
    return True


def _touched(before: int, x: int, y: int, ax: int, ay: int, bx: int, by: int) -> int:
    """A line's state after one more segment: 0 if free, -1 if blocked, or else its one touch."""
    a, b = x * ay - y * ax, x * by - y * bx
    if a and b:
        return -1 if a < 0 < b and 0 < ax * by - ay * bx < b - a else before
    for aside, other, along in ((a, b, x * ax + y * ay), (b, a, x * bx + y * by)):
        if not aside and 0 < along < x * x + y * y:
            touch = 2 * along + (other > 0)
            return touch if other and before in (0, touch) else -1
    return before


def _walls(cover: Array, filed: Array, x: int, y: int, slices: Array, work: Array) -> int:
    """Enter some segments, and add rows of segment, first slice and last slice to `work`."""
    n = 0
    for row in filed:
        ax, ay, bx, by = _ends(cover, row, x, y)
        if ax * by != ay * bx:
            work[n, 0] = row
            work[n, 1], work[n, 2] = _shade(slices, ax, ay, bx, by)
            n += 1
            continue
        for end_x, end_y in ((ax, ay), (bx, by)):  # seen edge on
            if end_x or end_y:
                k = int(_bearing(end_x, end_y))
                slices[_FIRST, k] = max(slices[_FIRST, k], 1 / (abs(end_x) + abs(end_y)))
                work[n, 0], work[n, 1], work[n, 2] = row, k, k
                n += 1
    return n


def _survey(
    clear: Mask, cover: Array, starts: Array, filed: Array, x: int, y: int, slices: Array
) -> tuple[Array, Array]:
    """Spread from tile to tile, as far as a line may get. Gives those tiles, and their walls."""
    across, down = -(-clear.shape[1] // TILE), -(-clear.shape[0] // TILE)
    side = TILE * UNIT
    queue, queued = np.empty((across * down, 2), np.int64), np.zeros((down, across), np.bool_)
    walls, entered = np.empty((2 * len(cover), 3), np.int32), np.zeros(len(cover), np.bool_)
    fresh = np.empty(len(cover), np.int64)
    queue[0, 0], queue[0, 1] = min(x // side, across - 1), min(y // side, down - 1)
    queued[queue[0, 1], queue[0, 0]] = True
    taken, waiting, kept, n = 0, 1, 0, 0
    while taken < waiting:
        i, j = queue[taken, 0], queue[taken, 1]
        taken += 1
        if _hidden(slices, i * side - x, j * side - y):
            continue
        queue[kept, 0], queue[kept, 1] = i, j
        kept, count = kept + 1, 0
        for place in range(starts[j * across + i], starts[j * across + i + 1]):
            if not entered[filed[place]]:
                entered[filed[place]], fresh[count] = True, filed[place]
                count += 1
        if count:
            n += _walls(cover, fresh[:count], x, y, slices, walls[n:])
        for a, b in ((i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)):
            if 0 <= a < across and 0 <= b < down and not queued[b, a]:
                queued[b, a], queue[waiting, 0], queue[waiting, 1] = True, a, b
                waiting += 1
    return queue[:kept], walls[:n]


def _settle(cover: Array, walls: Array, x: int, y: int, heads: Array, doubts: Array) -> None:
    """The exact test. A doubt is x, y, the line's state, and the next doubt in its slice."""
    for wall in range(len(walls)):
        row = walls[wall, 0]
        ax, ay, bx, by = _ends(cover, row, x, y)
        for k in range(walls[wall, 1], walls[wall, 2] + 1):
            at = heads[k % _SLICES]
            while at >= 0:
                if doubts[at, 2] >= 0:
                    dx, dy = doubts[at, 0], doubts[at, 1]
                    doubts[at, 2] = _touched(doubts[at, 2], dx, dy, ax, ay, bx, by)
                at = doubts[at, 3]


def reached(
    clear: Mask, cover: Array, starts: Array, filed: Array, x: int, y: int, reach: int
) -> Array:
    """The flat positions of the clear squares with a free line from a point of the board.

    The point and `reach` are in units. Squares with |dx| + |dy| beyond `reach` are left out.
    """
    height, width = clear.shape
    slices = np.zeros((6, _SLICES))
    slices[_SHUT], slices[_LOW_TO], slices[_HIGH_FROM] = 1 / (reach + 1), -1.0, _SLICES + 1.0
    tiles, walls = _survey(clear, cover, starts, filed, x, y, slices)
    found, n = np.empty(len(tiles) * TILE**2, np.int64), 0
    doubts, heads, count = np.empty((len(found), 4), np.int64), np.full(_SLICES, -1), 0
    for tile in range(len(tiles)):
        left, top = tiles[tile, 0] * TILE, tiles[tile, 1] * TILE
        for row in range(top, min(top + TILE, height)):
            for column in range(left, min(left + TILE, width)):
                dx, dy = column * UNIT + UNIT // 2 - x, row * UNIT + UNIT // 2 - y
                far = abs(dx) + abs(dy)
                k = int(_bearing(dx, dy)) if far else 0
                if far * slices[_SHUT, k] > _MARGIN or not clear[row, column]:
                    continue
                if far * slices[_FIRST, k] * _MARGIN < 1:
                    found[n] = row * width + column
                    n += 1
                else:
                    doubts[count, 0], doubts[count, 1], doubts[count, 2] = dx, dy, 0
                    doubts[count, 3], heads[k] = heads[k], count
                    count += 1
    _settle(cover, walls, x, y, heads, doubts)
    for at in range(count):
        if doubts[at, 2] >= 0:
            found[n] = (doubts[at, 1] + y) // UNIT * width + (doubts[at, 0] + x) // UNIT
            n += 1
    return found[:n]


def count_watchers(
    clear: Mask, cover: Array, starts: Array, filed: Array, origins: Array, counts: Array
) -> None:
    """Add 1 to the flat `counts` of every square in the field of each origin."""
    for at in origins:
        x, y = at % clear.shape[1] * UNIT + UNIT // 2, at // clear.shape[1] * UNIT + UNIT // 2
        for seen in reached(clear, cover, starts, filed, x, y, ANY_DISTANCE):
            counts[seen] += 1


# numba must be told of what compiled code calls
HELPERS = (_bearing, _ends, _part, _shade, _hidden, _touched, _walls, _survey, _settle, reached)
