"""Closing the hairline gaps that map makers leave between walls. Points are whole numbers here."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import dist, floor
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from tactics.sight.index import Ints

Dot: TypeAlias = tuple[int, int]

_PAIRS_AT_ONCE = 1_000_000
_PAIRS_IN_ALL = 10_000_000  # only a scribble, with thousands of walls over each end, has more
_JOINS_AT_AN_END = 3


def _side(a: Ints, b: Ints, p: Ints) -> Ints:
    cross = (b[:, 0] - a[:, 0]) * (p[:, 1] - a[:, 1]) - (b[:, 1] - a[:, 1]) * (p[:, 0] - a[:, 0])
    return np.asarray(np.sign(cross))


def _meet(a: Ints, b: Ints, c: Ints, d: Ints) -> NDArray[np.bool_]:
    boxes = (np.minimum(a, b) <= np.maximum(c, d)) & (np.minimum(c, d) <= np.maximum(a, b))
    across = (_side(a, b, c) * _side(a, b, d) <= 0) & (_side(c, d, a) * _side(c, d, b) <= 0)
    return np.asarray(boxes.all(axis=1) & across)


def _cross(a: Dot, b: Dot, p: Dot) -> int:
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])


def landing(p: Dot, a: Dot, b: Dot) -> Dot:
    """The nearest whole point that takes a step from p onto or across the segment."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    share = ((p[0] - a[0]) * dx + (p[1] - a[1]) * dy) / (dx * dx + dy * dy)
    foot = a[0] + share * dx, a[1] + share * dy
    if 0 < share < 1:
        x, y, side = floor(foot[0]), floor(foot[1]), _cross(a, b, p)
        for q in sorted(product((x, x + 1), (y, y + 1)), key=lambda q: dist(q, foot)):
            if side * _cross(a, b, q) <= 0 and _cross(p, q, a) * _cross(p, q, b) <= 0:
                return q
    return min(a, b, key=lambda q: dist(q, foot))


class _Gaps:
    def __init__(self, lines: Sequence[Sequence[Dot]], reach: int) -> None:
        self.reach, self.count = reach, len(lines)
        rows = [(*a, *b) for line in lines for a, b in pairwise(line)]
        self.rows = np.array(rows, np.int64)
        self.a, self.b = self.rows[:, :2], self.rows[:, 2:]
        sizes = np.array([len(line) - 1 for line in lines])
        self.owner = np.repeat(np.arange(len(lines)), sizes)
        self.length = np.hypot(*(self.b - self.a).T)
        self.run = np.cumsum(self.length) - self.length
        # Line n has the ends 2n and 2n + 1; `tail` is the segment that each lies on.
        last = np.cumsum(sizes) - 1
        first = last - sizes + 1
        self.tail = np.column_stack([first, last]).ravel()
        self.end = np.stack([self.a[first], self.b[last]], axis=1).reshape(-1, 2)
        self.end_run = np.column_stack([self.run[first], (self.run + self.length)[last]]).ravel()
        self.loose = np.flatnonzero(np.repeat((self.a[first] != self.b[last]).any(axis=1), 2))

    def __iter__(self) -> Iterator[list[int]]:
        """An end, a line that it just misses, and that line's nearest segment."""
        tree = shapely.STRtree(np.asarray(shapely.linestrings(self.rows.reshape(-1, 2, 2))))
        step, budget = max(1, _PAIRS_AT_ONCE // len(self.rows)), _PAIRS_IN_ALL
        for start in range(0, len(self.loose), 4096):
            ends = self.loose[start : start + 4096]
            x, y = self.end[ends].T
            boxes = shapely.box(x - self.reach, y - self.reach, x + self.reach, y + self.reach)
            found, held = [], 0
            for at in range(0, len(ends), step):
                box, segment = tree.query(boxes[at : at + step])
                found.append((ends[at + box], segment))
                held += len(box)
                if held > _PAIRS_AT_ONCE // 4 or at + step >= len(ends):
                    yield from self._missed(*map(np.concatenate, zip(*found, strict=True)))
                    found, held, budget = [], 0, budget - held
                    if budget < 0:
                        return

    def _missed(self, end: Ints, segment: Ints) -> list[list[int]]:
        along, offset = self.b[segment] - self.a[segment], self.end[end] - self.a[segment]
        share = np.clip((offset * along).sum(axis=1) / (along * along).sum(axis=1), 0, 1)
        gap = np.hypot(*(offset - share[:, None] * along).T)
        # An end is always near its own last stretch; an outline has come round from afar.
        walked = abs(self.run[segment] + share * self.length[segment] - self.end_run[end])
        behind = (walked <= 2 * self.reach) | (abs(segment - self.tail[end]) <= 1)
        near = (gap <= self.reach + 1e-9) & ~(behind & (self.owner[segment] == end // 2))
        end, segment, gap = end[near], segment[near], gap[near]
        tail = self.tail[end]
        gap[_meet(self.a[tail], self.b[tail], self.a[segment], self.b[segment])] = 0
        order = np.lexsort((segment, gap, end))
        pairs = (end * self.count + self.owner[segment])[order]
        nearest = order[np.sort(np.unique(pairs, return_index=True)[1])]
        nearest = nearest[gap[nearest] > 0]
        end, segment = end[nearest], segment[nearest]
        few = np.arange(len(end)) - np.searchsorted(end, end) < _JOINS_AT_AN_END
        table = np.column_stack([end, self.owner[segment], self.rows[segment]])
        missed: list[list[int]] = table[few].tolist()
        return missed


def join(lines: Sequence[list[Dot]], reach: int) -> None:
    """Lengthen each line whose end is within reach of a line. Of two ends, the earlier gives.

    Nothing is moved or shortened, so making one joint cannot open another.
    """
    made: set[tuple[int, int]] = set()
    tips = [tip for line in lines for tip in (line[0], line[-1])]
    for end, other, ax, ay, bx, by in _Gaps(lines, reach) if lines else ():
        facing = [n for n in (2 * other, 2 * other + 1) if (n, end // 2) in made]
        if facing and min(dist(tips[n], tips[end]) for n in facing) <= 2 * reach:
            continue
        made.add((end, other))
        line = lines[end // 2]
        before, tip = (line[-2], line[-1]) if end % 2 else (line[1], line[0])
        new = landing(tip, (ax, ay), (bx, by))
        if _cross(before, tip, new) == 0 and dist(before, new) > dist(tip, new):
            if dist(before, new) > dist(before, tip):
                line[-1 if end % 2 else 0] = new
        elif new != tip:
            line.insert(len(line) if end % 2 else 0, new)
