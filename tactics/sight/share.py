"""How much of a target's width a shooter sees past full cover.

The width is measured on a segment one square long, across the line at the target. Shapely finds
the cover in the triangle between the shooter and that segment, and each piece casts a shadow on
it. Shadows are kept as exact slopes, so a half is a half wherever on the map it is.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise
from typing import TypeAlias

import shapely

from tactics.model.board import CoverLayer, Spot, Wall
from tactics.model.geometry import UNIT, Point, Square, whole
from tactics.model.terrain import FULL
from tactics.sight import index
from tactics.sight.slope import Eyeline, grid_cuts, top_of

Exact: TypeAlias = int | Fraction

_STEEP = Fraction(2 * UNIT)  # a slope that misses the segment however near the target is


@dataclass(frozen=True)
class Share:
    """The number `plain + factor * sqrt(root)`: a slanting segment ends at irrational points."""

    plain: Fraction
    factor: Fraction = Fraction(0)
    root: Fraction = Fraction(0)

    def __mul__(self, other: Fraction) -> "Share":
        return self if other == 1 else Share(self.plain * other, self.factor * other, self.root)

    def compare(self, value: Fraction) -> int:
        """-1, 0 or 1 as this share is less than, equal to or more than a value."""
        (a, b), (c, d) = value.as_integer_ratio(), self.plain.as_integer_ratio()
        (e, f), (g, h) = self.factor.as_integer_ratio(), self.root.as_integer_ratio()
        rest = a * d - c * b  # in integers, since fractions are slow
        gap = e * abs(e) * g * (b * d) ** 2 - rest * abs(rest) * f * f * h
        return (gap > 0) - (gap < 0)

    def __float__(self) -> float:
        rough = float(self.plain) + float(self.factor) * math.sqrt(self.root)
        square = self.root.numerator * self.root.denominator
        if not self.factor or math.isqrt(square) ** 2 != square:
            return rough
        neat = Fraction(rough).limit_denominator(4096)
        return float(neat) if self.compare(neat) == 0 else rough


@dataclass(frozen=True)
class Width:
    share: Share
    open: tuple[tuple[float, float], ...]  # the parts seen, from -0.5 (the shooter's left) to 0.5


def across(start: Point, end: Point, offset: float) -> Point:
    """A point of the segment that the width is measured on."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    scale = offset / math.hypot(dx, dy)
    return end[0] - dy * scale, end[1] + dx * scale


def _triangle(start: Point, end: Point) -> shapely.Polygon:
    # A little too wide, so that rounding its corners can lose nothing; the shadows are exact.
    beyond = (end[0] + (end[0] - start[0]) * 1e-6, end[1] + (end[1] - start[1]) * 1e-6)
    triangle = shapely.polygons([start, across(start, beyond, -0.51), across(start, beyond, 0.51)])
    assert isinstance(triangle, shapely.Polygon)
    return triangle


def _sides(y: int, left: int, right: int) -> Iterator[list[int]]:
    for a, b in pairwise([(left, y), (right, y), (right, y + 1), (left, y + 1), (left, y)]):
        yield [value * UNIT for value in (*a, *b)]


def _edges(
    layers: Iterable[CoverLayer], start: Point, end: Point, ignoring: Spot | None
) -> Iterator[list[int]]:
    triangle = _triangle(start, end)
    for layer in layers:
        tree = index.tree(layer)
        runs, rows = tree.met_by(triangle)
        for y, first, stop in runs:
            spans = [(first, stop)]
            if isinstance(ignoring, tuple) and ignoring[1] == y and first <= ignoring[0] < stop:
                spans = [(first, ignoring[0]), (ignoring[0] + 1, stop)]
            for left, right in spans:
                if left < right:
                    yield from _sides(y, left, right)
        for row in rows:
            if tree.segments.walls[row] != ignoring:
                yield tree.segments.ends[row].tolist()


def _stands_clear(eyeline: Eyeline, square: Square, top: Fraction | None) -> bool:
    """Whether all of a square surely lies between the ends, and rises above all the rays."""
    (x, y), (far_x, far_y) = eyeline.near.point, eyeline.far.point
    dx, dy = far_x - x, far_y - y
    depth, corner = (square[0] + 0.5 - x) * dx + (square[1] + 0.5 - y) * dy, abs(dx) + abs(dy)
    first, last = ((depth + way * corner) / (dx * dx + dy * dy) for way in (-0.51, 0.51))
    eyes, far_eyes = float(eyeline.near.eyes_m), float(eyeline.far.eyes_m)
    highest = eyes + max(first * (far_eyes - eyes), last * (far_eyes - eyes))
    return first > 0 and last < 1 and (top is None or float(top) > highest + 1e-6)


def _topped_edges(
    eyeline: Eyeline, ignoring: Spot | None
) -> Iterator[tuple[Sequence[Exact], Fraction | None]]:
    board, start, end = eyeline.board, eyeline.near.point, eyeline.far.point
    columns, rows = eyeline.squares_near(0.5)
    # Those in the middle come first, since one of them often hides it all.
    dx, dy = end[0] - start[0], end[1] - start[1]
    order = abs(dx * (rows + (0.5 - start[1])) - dy * (columns + (0.5 - start[0]))).argsort()
    columns, rows = columns[order], rows[order]
    full = FULL.take(board.terrain[rows, columns])
    solid = zip(columns[full].tolist(), rows[full].tolist(), strict=True)
    for x, y in chain(eyeline.high_ground(columns, rows, eyeline.far.eyes_m), solid):
        if (x, y) == ignoring:
            continue
        top = eyeline.top_at((x, y))
        if _stands_clear(eyeline, (x, y), top):
            # Its diagonals cast the same shadow as its sides, and one of them most of it.
            for a, b in ((y, y + 1), (y + 1, y)):
                yield [value * UNIT for value in (x, a, x + 1, b)], None
        else:
            yield from ((side, top) for side in _sides(y, x, x + 1))
    for tree in map(index.tree, board.full_cover):
        for row in tree.met_by(_triangle(start, end))[1]:
            if (wall := tree.segments.walls[row]) != ignoring:
                yield from _by_ground(eyeline, wall, tree.segments.ends[row].tolist())


def _by_ground(
    eyeline: Eyeline, wall: Wall, ends: list[int]
) -> Iterator[tuple[Sequence[Exact], Fraction | None]]:
    if top_of(eyeline.board, wall) is None:
        yield ends, None
        return
    ax, ay, bx, by = (Fraction(value, UNIT) for value in ends)
    cuts = [(ax + cut * (bx - ax), ay + cut * (by - ay)) for cut in grid_cuts((ax, ay), (bx, by))]
    for a, b in pairwise(cuts):
        top = eyeline.thin_top(wall, ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2))
        yield [value * UNIT for value in (*a, *b)], top


def _edges_in_the_way(eyeline: Eyeline, ignoring: Spot | None) -> Iterator[Sequence[Exact]]:
    """The parts of edges that the rays to the target's eyes pass below the top of."""
    (x, y), (far_x, far_y) = whole(eyeline.near.point), whole(eyeline.far.point)
    dx, dy = far_x - x, far_y - y
    for (ax, ay, bx, by), top in _topped_edges(eyeline, ignoring):
        if top is None:
            yield ax, ay, bx, by
            continue
        # All the rays lie in one plane, whose height goes by the depth alone.
        a, b = (
            Fraction(dx * (px - x) + dy * (py - y), dx * dx + dy * dy)
            for px, py in ((ax, ay), (bx, by))
        )
        if (part := eyeline.incline.part_below(top, a, b)) == (a, b):
            yield ax, ay, bx, by
        elif part:
            cuts = ((depth - a) / (b - a) for depth in part)
            yield [v for cut in cuts for v in (ax + cut * (bx - ax), ay + cut * (by - ay))]


def _shadow(
    near: tuple[Exact, Exact], far: tuple[Exact, Exact], depth: int
) -> tuple[Fraction, Fraction] | None:
    """The slopes hidden by an edge whose ends are given as (depth, sideways), the nearer first."""
    (d0, s0), (d1, s1) = near, far
    if d1 <= 0 or d0 > depth:
        return None
    if d0 > 0:
        one = Fraction(s0, d0)
    elif beside := s0 * d1 - s1 * d0:
        one = _STEEP if beside > 0 else -_STEEP
    else:
        return None
    if d1 <= depth:
        other = Fraction(s1, d1)
    else:
        other = Fraction(s0 * (d1 - d0) + (s1 - s0) * (depth - d0), (d1 - d0) * depth)
    return min(one, other), max(one, other)


def visible_width(
    layers: Iterable[CoverLayer], start: Point, end: Point, ignoring: Spot | None = None
) -> Width:
    """On the plan, where nothing has a top."""
    return _width(_edges(layers, start, end, ignoring), start, end)


def width_at_eyes(eyeline: Eyeline, ignoring: Spot | None = None) -> Width:
    return _width(_edges_in_the_way(eyeline, ignoring), eyeline.near.point, eyeline.far.point)


def _width(edges: Iterable[Sequence[Exact]], start: Point, end: Point) -> Width:
    if start == end:
        return Width(Share(Fraction(1)), ((-0.5, 0.5),))
    (x, y), (ex, ey) = whole(start), whole(end)
    dx, dy = ex - x, ey - y
    depth = dx * dx + dy * dy
    shadows = [(_STEEP, _STEEP)]
    # Clear of the segment's ends, however a float rounds.
    outside = UNIT / (2 * math.sqrt(depth)) * 1.001
    for ax, ay, bx, by in edges:
        near, far = sorted(
            (dx * (px - x) + dy * (py - y), dx * (py - y) - dy * (px - x))
            for px, py in ((ax, ay), (bx, by))
        )
        if shadow := _shadow(near, far, depth):
            if float(shadow[0]) < -outside and float(shadow[1]) > outside:
                return Width(Share(Fraction(0)), ())
            shadows.append(shadow)

    root = Fraction(depth, UNIT**2)
    if len(shadows) == 1:
        return Width(Share(Fraction(1), Fraction(0), root), ((-0.5, 0.5),))

    def place(slope: Fraction) -> Share:
        if 4 * slope.numerator**2 * depth >= (slope.denominator * UNIT) ** 2:
            return Share(Fraction(1 if slope > 0 else -1, 2))
        return Share(Fraction(0), slope, root)

    plain, factor, parts, edge = Fraction(0), Fraction(0), [], -_STEEP
    for low, high in sorted(shadows):
        if low > edge and (left := place(edge)) != (right := place(low)):
            plain += right.plain - left.plain
            factor += right.factor - left.factor
            parts.append((float(left), float(right)))
        edge = max(edge, high)
    return Width(Share(plain, factor, root), tuple(parts))
