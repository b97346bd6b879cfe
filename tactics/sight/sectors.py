"""The compiled path of `widths`: the same sums in plain loops, on the faces that may show."""

import math

import numpy as np

from tactics.model.board import Mask
from tactics.sight.directions import Array

BINS = 1024  # of directions; one spans between 1/256 and 1/128 of a radian
# Beyond each distance, half a square's width spans fewer bins than the spread beside it.
_TIERS = ((128, 2), (64, 3), (32, 5), (16, 9), (8, 17), (4, 33), (2, 65))
_TILE = 4  # squares across
_TILE_SPANS = 5.5  # squares; its squares' segments fit into a circle this wide, with room to spare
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


def cut(faces: Array, keep: Mask, x: float, y: float) -> tuple[Array, Array]:
    """The bounds of the sectors and their walls, for three turns."""
    walls, angles, count = np.empty((2, len(faces))), np.empty(2 * len(faces) + 2), 0
    for n in range(len(faces)):
        if keep[n]:
            ax, ay, bx, by = faces[n, 0] - x, faces[n, 1] - y, faces[n, 2] - x, faces[n, 3] - y
            if ax * by - ay * bx <= 0:
                ax, ay, bx, by = bx, by, ax, ay
            turn = ax * by - ay * bx
            walls[0, count], walls[1, count] = (by - ay) / turn, (ax - bx) / turn
            angles[2 * count], angles[2 * count + 1] = math.atan2(ay, ax), math.atan2(by, bx)
            count += 1
    angles[2 * count], angles[2 * count + 1] = -math.pi, math.pi
    bounds = np.unique(angles[: 2 * count + 2])
    nearest = _nearest(walls, angles[: 2 * count], (bounds[:-1] + bounds[1:]) / 2)
    changes = [n for n in range(len(nearest)) if not n or nearest[n] != nearest[n - 1]]
    size = len(changes)
    turns, ends = np.full(3 * size + 1, math.pi + 2 * math.pi), np.zeros((2, 3 * size))
    for n in range(3 * size):
        sector = changes[n % size]
        turns[n] = bounds[sector] + (n // size - 1) * 2 * math.pi
        if nearest[sector] >= 0:
            ends[0, n], ends[1, n] = walls[0, nearest[sector]], walls[1, nearest[sector]]
    return turns, ends


def _nearest(walls: Array, angles: Array, middle: Array) -> Array:
    """Each wall spans the sectors between its two angles, which may wrap round."""
    closeness, cos, sin = np.zeros(len(middle)), np.cos(middle), np.sin(middle)
    nearest, places = np.full(len(middle), -1), np.searchsorted(middle, angles)
    for wall in range(len(angles) // 2):
        wraps = angles[2 * wall + 1] < angles[2 * wall]
        for position in range(places[2 * wall], places[2 * wall + 1] + wraps * len(middle)):
            sector = position - len(middle) * (position >= len(middle))
            close = walls[0, wall] * cos[sector] + walls[1, wall] * sin[sector]
            if close >= closeness[sector]:
                closeness[sector], nearest[sector] = close, wall
    return nearest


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


def _spread(horizon: Array) -> tuple[Array, Array]:
    """For each tier and bin, the least and the greatest horizon within the tier's spread."""
    clear, reach = np.empty((len(_TIERS), BINS)), np.empty((len(_TIERS), BINS))
    least, most, done = horizon[0], horizon[1], 0
    for tier in range(len(_TIERS)):
        shift = _TIERS[tier][1] - done
        for each in range(BINS):
            low, high = least[each], most[each]
            for step in range(1 if tier else shift):
                left, right = (each - shift + step) & _LAST, (each + shift - step) & _LAST
                low, high = min(low, least[left], least[right]), max(high, most[left], most[right])
            clear[tier, each], reach[tier, each] = low, high
        least, most, done = clear[tier], reach[tier], done + shift
    return clear, reach


def _tier(squared: float) -> int:
    """One past the last for what is too near for any."""
    tier = 0
    for distance, _bins in _TIERS:
        tier += squared <= distance * distance
    return tier


def widths(bounds: Array, walls: Array, horizon: Array, targets: Mask, x: int, y: int) -> Array:
    (clear, reach), found = _spread(horizon), np.zeros(targets.shape)
    height, width = targets.shape
    for top in range(0, height, _TILE):
        for left in range(0, width, _TILE):
            # Most of a map is hidden, so whole tiles are dropped first.
            across, down = left + (_TILE - 1) / 2 - x, top + (_TILE - 1) / 2 - y
            squared = across * across + down * down
            tier = _tier(squared / _TILE_SPANS**2)
            gap = math.sqrt(squared) - _TILE_SPANS / 2
            if tier < len(_TIERS) and gap * gap > reach[tier, _bin(across, down)]:
                continue
            for row in range(top, min(top + _TILE, height)):
                for column in range(left, min(left + _TILE, width)):
                    if not targets[row, column]:
                        continue
                    dx, dy = column - x, row - y
                    squared = dx * dx + dy * dy  # of its middle; its ends have a quarter more
                    tier = _tier(squared)
                    each = _bin(dx, dy) if tier < len(_TIERS) else -1
                    if each >= 0 and squared + 1 < clear[tier, each]:
                        found[row, column] = 1
                    elif each < 0 or squared <= reach[tier, each]:
                        found[row, column] = _width(bounds, walls, dx, dy)
    return found


HELPERS = (_bin, _nearest, _spread, _tier, _width)
