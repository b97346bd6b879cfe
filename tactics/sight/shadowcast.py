"""The compiled path, for maps without thin walls: shadowcasting in exact integer slopes.

An octant's view is a list of slope intervals. A wall cuts an open interval out of it, so each end
that is left has been touched once. A second touch opens that end, or leaves nothing.
"""

import numpy as np

from tactics.model.board import Mask
from tactics.sight.directions import Array


def _ray(solid: Mask, at: int, across: int, down: int, steps: int, found: Array, n: int) -> int:
    """Along an axis, where one of the two strides is 0, or along a diagonal."""
    touches = 0
    for _step in range(steps):
        if across and down:
            touches += int(solid[at + across]) + int(solid[at + down])
        at += across + down
        if touches > 1 or solid[at]:
            break
        found[n] = at
        n += 1
    return n


def _octant(
    solid: Mask,
    at: int,
    out: int,
    side: int,
    rows: int,
    columns: int,
    work: Array,
    found: Array,
    n: int,
) -> int:
    """Strictly between axis and diagonal. An interval is a / b, low_in, c / d, high_in."""
    now, then, live = work[0], work[1], 1
    now[0, 0], now[0, 1], now[0, 2], now[0, 3], now[0, 4], now[0, 5] = 0, 1, 0, 1, 1, 0
    for row in range(rows + 1):
        base, kept = at + row * out, 0
        for i in range(live):
            a, b, low_in = now[i, 0], now[i, 1], now[i, 2]
            c, d, high_in = now[i, 3], now[i, 4], now[i, 5]
            first, last = (a * row + b - low_in) // b, (c * row - 1 + high_in) // d
            if first > columns + 1:
                break
            for column in range(first, min(last, columns) + 1):
                if not solid[base + column * side]:
                    found[n] = base + column * side
                    n += 1
            # A wall hides the slopes from start / (2 row + 1) to stop / (2 row - 1).
            for column in range(max(0, first - 2), min(last + 2, columns, row) + 1):
                if row == 0 or not solid[base + column * side]:
                    continue
                start, stop = 2 * column - 1, 2 * column + 1
                past_low = stop * b - a * (2 * row - 1)
                past_high = start * d - c * (2 * row + 1)
                if past_low == 0:
                    low_in = 0
                elif past_high == 0:
                    high_in = 0
                elif past_low > 0 and past_high < 0:
                    if start * b > a * (2 * row + 1):
                        then[kept, 0], then[kept, 1], then[kept, 2] = a, b, low_in
                        then[kept, 3], then[kept, 4], then[kept, 5] = start, 2 * row + 1, 1
                        kept += 1
                    a, b, low_in = stop, 2 * row - 1, 1
            if a * d < c * b:
                then[kept, 0], then[kept, 1], then[kept, 2] = a, b, low_in
                then[kept, 3], then[kept, 4], then[kept, 5] = c, d, high_in
                kept += 1
        now, then, live = then, now, kept
        if not live:
            break
    return n


def _cast(solid: Mask, width: int, at: int, work: Array, found: Array) -> int:
    """Fill `found` with the flat positions in the field of fire; return how many there are."""
    height = len(solid) // width
    y, x = at // width, at % width
    found[0], n = at, 1
    for across, room_x in ((1, width - 1 - x), (-1, x)):
        n = _ray(solid, at, across, 0, room_x, found, n)
        for down, room_y in ((width, height - 1 - y), (-width, y)):
            if across == 1:
                n = _ray(solid, at, 0, down, room_y, found, n)
            n = _ray(solid, at, across, down, min(room_x, room_y), found, n)
            n = _octant(solid, at, across, down, room_x, room_y, work, found, n)
            n = _octant(solid, at, down, across, room_y, room_x, work, found, n)
    return n


def _room(solid: Mask) -> tuple[Array, Array]:
    # Every interval but the first was split off by a wall of its own, and fewer than half of all
    # squares can do that. Pages that are never written cost nothing.
    return np.empty((2, len(solid) // 2 + 4, 6), np.int32), np.empty(len(solid), np.int32)


def field(solid: Mask, x: int, y: int) -> Mask:
    flat, seen = solid.ravel(), np.zeros(solid.size, np.bool_)
    if not solid[y, x]:
        work, found = _room(flat)
        for i in range(_cast(flat, solid.shape[1], y * solid.shape[1] + x, work, found)):
            seen[found[i]] = True
    return seen.reshape(solid.shape)


def count_watchers(solid: Mask, origins: Array, counts: Array) -> None:
    """Add 1 to the flat `counts` of every square in the field of each origin."""
    flat = solid.ravel()
    work, found = _room(flat)
    for at in origins:
        for i in range(_cast(flat, solid.shape[1], at, work, found)):
            counts[found[i]] += 1


HELPERS = (_ray, _octant, _cast, _room)  # numba must be told of what compiled code calls
