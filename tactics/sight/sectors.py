"""The compiled path of `widths`: the same sums in plain loops, on the faces that may show."""

import math

import numpy as np

from tactics.model.board import Mask
from tactics.sight.directions import Array

BINS = 1024  # of directions; one spans between 1/256 and 1/128 of a radian
_NEAR = 16  # squares; beyond this, half a square's width spans less than `_SPREAD` bins
_SPREAD = 9
_LAST = BINS - 1


def _bin(x: float, y: float) -> int:
    """Grows with the angle, at the price of one division."""
    share = y / (abs(x) + abs(y))
    return int((1 + share if x >= 0 else 3 - share) * (BINS // 4)) & _LAST


def unhidden(faces: Array, x: float, y: float, horizon: Array, keep: Mask) -> None:
    """Leaves out faces that nearer ones hide.

    `horizon` gets two squared distances for each bin: up to one all shows, past the other nothing.
    """
    horizon[:] = np.inf
    spans, gaps = np.zeros((len(faces), 2), np.int64), np.empty(len(faces))
    for n in range(len(faces)):
        ax, ay, bx, by = faces[n, 0] - x, faces[n, 1] - y, faces[n, 2] - x, faces[n, 3] - y
        turn = ax * by - ay * bx
        if abs(turn) <= 1e-9:
            continue
        one, other = _bin(ax, ay), _bin(bx, by)
        first, last = (one, other) if turn > 0 else (other, one)
        last += BINS * (last < first)
        spans[n, 0], spans[n, 1] = first, last + 1
        across, down = max(0, min(ax, bx), -max(ax, bx)), max(0, min(ay, by), -max(ay, by))
        gaps[n], far = across * across + down * down, max(ax * ax + ay * ay, bx * bx + by * by)
        if last - first <= BINS // 2:  # more is a face seen edge on, and rounded
            for each in range(first + 1, last):
                horizon[1, each & _LAST] = min(horizon[1, each & _LAST], far)
    for n in range(len(faces)):
        for each in range(spans[n, 0], spans[n, 1]):
            if gaps[n] <= horizon[1, each & _LAST]:
                keep[n], horizon[0, each & _LAST] = True, min(horizon[0, each & _LAST], gaps[n])


def nearest_walls(walls: Array, first: Array, stop: Array, middle: Array, nearest: Array) -> None:
    """Each wall spans the sectors from `first` to `stop`, which may wrap round."""
    closeness, cos, sin = np.zeros(len(middle)), np.cos(middle), np.sin(middle)
    for wall in range(len(first)):
        for position in range(first[wall], stop[wall]):
            sector = position - len(middle) * (position >= len(middle))
            close = walls[0, wall] * cos[sector] + walls[1, wall] * sin[sector]
            if close >= closeness[sector]:
                closeness[sector], nearest[sector] = close, wall


def _width(bounds: Array, walls: Array, dx: int, dy: int) -> float:
    length, angle = max(math.sqrt(dx * dx + dy * dy), 1), math.atan2(dy, dx)
    half, sector, stop = math.atan2(0.5, length), 0, len(bounds)
    while stop - sector > 1:
        between = (sector + stop) // 2
        sector, stop = (between, stop) if bounds[between] <= angle - half else (sector, between)
    seen, whole = 0.0, bounds[sector + 1] >= angle + half
    while bounds[sector] < angle + half:
        u, v = walls[0, sector], walls[1, sector]
        base, lean = 1 - u * dx - v * dy, u * dy - v * dx
        if whole and abs(base) > 0.51 * math.sqrt(u * u + v * v):
            return 1.0 if base > 0 else 0.0
        left = math.tan(max(bounds[sector] - angle, -half))
        right = math.tan(min(bounds[sector + 1] - angle, half))
        base = -1 if abs(base) + abs(lean) < 1e-11 else base
        one, other = base + lean * left, base + lean * right
        before = (max(one, 0) + max(other, 0)) / (abs(one) + abs(other) + 1e-300)
        seen += before * (right - left) * length
        sector += 1
    return seen


def widths(bounds: Array, walls: Array, horizon: Array, targets: Mask, x: int, y: int) -> Array:
    clear, reach, found = np.empty(BINS), np.empty(BINS), np.zeros(targets.shape)
    for each in range(BINS):
        least, most = np.inf, 0.0
        for beside in range(each - _SPREAD, each + _SPREAD + 1):
            least, most = (
                min(least, horizon[0, beside & _LAST]),
                max(most, horizon[1, beside & _LAST]),
            )
        clear[each], reach[each] = least, most
    for row in range(targets.shape[0]):
        for column in range(targets.shape[1]):
            if not targets[row, column]:
                continue
            dx, dy = column - x, row - y
            squared = dx * dx + dy * dy  # of the segment's middle; its ends have a quarter more
            if squared > _NEAR * _NEAR:
                each = _bin(dx, dy)
                if squared > reach[each]:
                    continue
                if squared + 1 < clear[each]:
                    found[row, column] = 1
                    continue
            found[row, column] = _width(bounds, walls, dx, dy)
    return found


HELPERS = (_bin, _width)
