"""The view from a point, cut into sectors that each end on one straight edge. numba compiles it.

A direction is a bearing: a stand-in for the angle that grows from 0 (east) to 4, and needs no
trigonometry. A table of sectors is flat, with three numbers for each: the bearing at which it
starts, and the u and v of its edge, on which ux + vy = 1.
"""

import math
from typing import Any

SECTOR = 3  # numbers in a table


def _bearing(x: float, y: float) -> float:
    slope = y / (abs(x) + abs(y))
    return 2 - slope if x < 0 else 4 + slope if y < 0 else slope


def direction(bearing: Any) -> tuple[Any, Any]:
    """An x and y with that bearing, up to 5. Numbers or arrays."""
    return abs(abs(bearing - 4) - 2) - 1, 1 - abs(abs(bearing - 3) - 2)


def _place(bounds: list[float], bearing: float) -> int:
    low, high = 0, len(bounds)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if bounds[middle] <= bearing else (low, middle)
    return low


def cut(edges: Any, x: float, y: float, table: Any) -> int:
    """Fill in a table for two turns, so that nothing wraps round, and give the sectors in one.

    No two edges may cross. So between two bearings at which edges end, one is nearest throughout.
    """
    spans, bounds = [], [0.0, 4.0]
    for n in range(0, len(edges), 4):
        ax, ay, bx, by = edges[n] - x, edges[n + 1] - y, edges[n + 2] - x, edges[n + 3] - y
        turn = ax * by - ay * bx
        if abs(turn) > 1e-9:
            one, other = _bearing(ax, ay), _bearing(bx, by)
            low, high = (one, other) if turn > 0 else (other, one)
            if (high - low) % 4 > 3:  # seen edge on, with its ends swapped by rounding
                continue
            spans.append((low, high, (by - ay) / turn, (ax - bx) / turn))
            bounds.append(low)
            bounds.append(high)
    bounds.sort()
    count = len(bounds) - 1
    middles = [direction((bounds[n] + bounds[n + 1]) / 2) for n in range(count)]
    nearest = [(0.0, 0.0, 0.0)] * count  # closeness, u and v
    for low, high, u, v in spans:
        first = _place(bounds, low)
        for n in range(first, first + (_place(bounds, high) - first) % count):
            sector = n if n < count else n - count
            closeness = u * middles[sector][0] + v * middles[sector][1]
            if closeness > nearest[sector][0]:
                nearest[sector] = closeness, u, v
    end = 0
    for n in range(count):
        _closeness, u, v = nearest[n]
        if bounds[n] < bounds[n + 1] and not (end and u == table[end - 2] and v == table[end - 1]):
            table[end], table[end + 1], table[end + 2] = bounds[n], u, v
            end += SECTOR
    for n in range(end, 2 * end + 1):
        table[n] = table[n - end] + (0 if n % SECTOR else 4)
    return end // SECTOR


def widths(table: Any, targets: Any, width: int, x: int, y: int, found: Any) -> None:
    """For each flat position, what the sectors leave of the segment across the line to it."""
    at = 0  # neighbours mostly lie in the same sector
    for target in targets:
        dx, dy = target % width - x, target // width - y
        if dx == dy == 0:
            continue
        length = math.sqrt(dx * dx + dy * dy)
        across_x, across_y = -dy / length, dx / length
        low = _bearing(dx - across_x / 2, dy - across_y / 2)
        high = _bearing(dx + across_x / 2, dy + across_y / 2)
        if high < low:
            high += 4
        while table[at] > low:
            at -= SECTOR
        while table[at + SECTOR] <= low:
            at += SECTOR
        seen, left, sector = 0.0, -0.5, at
        while table[sector] < high:
            u, v, right = table[sector + 1], table[sector + 2], 0.5
            if table[sector + SECTOR] < high:
                ray_x, ray_y = direction(table[sector + SECTOR])
                right = length * (dx * ray_y - dy * ray_x) / (dx * ray_x + dy * ray_y)
            # Positive on the shooter's side of the edge, and linear along the segment.
            base, lean = 1 - u * dx - v * dy, -u * across_x - v * across_y
            one, other = base + lean * left, base + lean * right
            # An edge that lies along the segment hides it; rounding must not put it a hair behind.
            if max(one, other) > 0 and abs(base) + abs(lean) * length >= 1e-11:
                part = 1.0 if min(one, other) >= 0 else max(one, other) / abs(one - other)
                seen += part * (right - left)
            left, sector = right, sector + SECTOR
        found[target] = seen


HELPERS = (_bearing, direction, _place)  # numba must be told of what compiled code calls
