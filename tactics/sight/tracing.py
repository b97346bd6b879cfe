"""Cutting, moving and adding thin walls, so that every joint stays tight."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TypeAlias

import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from tactics.model.board import Board, Mask, Wall, WallKind
from tactics.model.derived import derived
from tactics.model.geometry import GRAIN, Point, between, snapped
from tactics.sight.index import runs_of
from tactics.sight.joining import join
from tactics.sight.nearby import walls_near

Path: TypeAlias = tuple[Point, ...]
Change: TypeAlias = tuple[tuple[Wall, ...], tuple[Wall, ...]]  # what goes, and what comes

JOIN = 1 / 32  # squares; an end this near a wall is meant to meet it
_HAIR = 1 / 128  # more than rounding moves a point
_THICK = 0.5  # the two faces of a drawn wall are at most this far apart


def is_opening(kind: WallKind) -> bool:
    return kind not in (WallKind.WALL, WallKind.LOW)


@derived
def _tree(board: Board) -> shapely.STRtree:
    return shapely.STRtree([LineString(wall.points) for wall in board.walls])


def _meeting(board: Board, shape: BaseGeometry, reach: float = 0) -> list[Wall]:
    found = _tree(board).query(shape, predicate="dwithin", distance=reach)
    return [board.walls[n] for n in sorted(found)]


def snapped_path(points: Iterable[Sequence[float]]) -> Path:
    return tuple(point for point, _same in groupby(snapped(p[0], p[1]) for p in points))


def _lines(shape: BaseGeometry) -> list[LineString]:
    parts = [p for p in shapely.get_parts(shape) if isinstance(p, LineString) and p.length]
    return list(shapely.get_parts(shapely.line_merge(shapely.MultiLineString(parts))))


def _along(path: Path, reach: float = _HAIR) -> BaseGeometry:
    return LineString(path).buffer(reach, cap_style="flat")


def _without(wall: Wall, region: BaseGeometry, ends: Sequence[Point] = ()) -> list[Wall]:
    """What lies outside the region. A cut that all but falls on one of `ends` is put there."""
    line = LineString(wall.points)
    if line.intersection(region).length <= 2 * _HAIR and not region.covers(line):
        return [wall]  # it only crosses, or ends there
    left = []
    for part in _lines(line.difference(region)):
        points = list(snapped_path(part.coords))
        for n in (0, -1):
            points[n] = next((e for e in ends if math.dist(e, points[n]) <= JOIN), points[n])
        if part.length > JOIN and len(path := snapped_path(points)) > 1:
            left.append(replace(wall, points=path))
    return left


def _cut(walls: Iterable[Wall], region: BaseGeometry, ends: Sequence[Point] = ()) -> Change:
    left = {wall: rest for wall in walls if (rest := _without(wall, region, ends)) != [wall]}
    return tuple(left), tuple(piece for rest in left.values() for piece in rest)


def sealed(board: Board, change: Change) -> Change:
    """Rounding leaves an end a hair short of a slanting wall; it is taken through."""
    gone, new = change
    if not new:
        return change
    drawn = shapely.MultiLineString([wall.points for wall in new])
    beside = [wall for wall in _meeting(board, drawn, JOIN) if wall not in gone]
    walls = [*new, *beside]
    lines = [[(round(x * GRAIN), round(y * GRAIN)) for x, y in wall.points] for wall in walls]
    join(lines, round(JOIN * GRAIN))
    joined = [
        replace(wall, points=tuple((x / GRAIN, y / GRAIN) for x, y in line))
        for wall, line in zip(walls, lines, strict=True)
    ]
    longer = {old: now for old, now in zip(beside, joined[len(new) :], strict=True) if old != now}
    return (*gone, *longer), (*longer.values(), *joined[: len(new)])


def ellipse(a: Point, b: Point) -> Path:
    """In the box between two corners, with sides that stray 1/32 of a square at most."""
    (x, y), rx, ry = between(a, b, 0.5), abs(b[0] - a[0]) / 2, abs(b[1] - a[1]) / 2
    sides = 4 * max(3, math.ceil(math.pi * math.sqrt(max(rx, ry))))
    turns = (math.tau * (n % sides) / sides for n in range(sides + 1))
    return snapped_path((x + rx * math.cos(turn), y + ry * math.sin(turn)) for turn in turns)


def enclosing(board: Board, paths: Iterable[Path], kind: WallKind) -> Change:
    """New walls, but not where one runs already: a room keeps its neighbour's door."""
    new = []
    for path in paths:
        line = LineString(path)
        shared = [
            (a, b)
            for wall in _meeting(board, line, _HAIR)
            if kind is WallKind.LOW or wall.kind is not WallKind.LOW
            for a, b in wall.segments
            if line.intersection(_along((a, b))).length > min(0.1, math.dist(a, b) / 2)
        ]
        taken = shapely.union_all([_along(side) for side in shared])
        ends = [end for side in shared for end in side]
        new += _without(Wall(path, kind), taken, ends) if shared else [Wall(path, kind)]
    return sealed(board, ((), tuple(new)))


def _course(walls: Sequence[Wall], *points: Point) -> LineString:
    """Of the unbroken lines that these walls make, the one that passes nearest to the points."""
    lines = _lines(shapely.MultiLineString([wall.points for wall in walls]))
    return min(lines, key=lambda line: max(line.distance(shapely.Point(p)) for p in points))


def _part(line: LineString, start: float, end: float) -> Path:
    """On a ring, the way may lead past its first point."""
    if line.is_closed:
        start, end = start % line.length, start % line.length + end - start
        line = LineString([*line.coords, *line.coords[1:]])
    return snapped_path(substring(line, start, end).coords)


def stretch(board: Board, a: Point, b: Point, reach: float) -> Path | None:
    """The shorter way along a wall between two points, if both lie by it."""
    if not (walls := _meeting(board, shapely.Point(between(a, b, 0.5)), math.dist(a, b) + reach)):
        return None
    line, tips = _course(walls, a, b), [shapely.Point(a), shapely.Point(b)]
    if max(map(line.distance, tips)) > reach:
        return None
    start, end = sorted(map(line.project, tips))
    if line.is_closed and end - start > line.length / 2:
        start, end = end, start + line.length
    return path if len(path := _part(line, start, end)) > 1 else None


def doorway(board: Board, point: Point, reach: float, pull: float) -> Path | None:
    """A square's length of the wall by a point, or the whole of an opening that is there.

    Within `pull` of a square's middle, it is that square's edge.
    """
    if not (near := walls_near(board, point, reach)):
        return None
    if is_opening(near[0].kind):
        return near[0].points
    tip = shapely.Point(point)
    walls = [wall for wall in walls_near(board, point, reach + 1) if not is_opening(wall.kind)]
    line = LineString(_course(walls, point).simplify(0).coords)
    a, b = min(pairwise(snapped_path(line.coords)), key=lambda side: LineString(side).distance(tip))
    square = a[0] == b[0] or a[1] == b[1]
    if math.dist(a, b) >= (0.75 if square else 1):  # it does not bend round a room's corner
        line = LineString([a, b])
        x, y = (m if abs((m := math.floor(n) + 0.5) - n) <= pull else n for n in point)
        tip = shapely.Point(x, y) if square else tip
    width = min(1, line.length / (3 if line.is_closed else 1))
    start = line.project(tip) - width / 2
    if not line.is_closed:
        start = max(0, min(line.length - width, start))
    return path if len(path := _part(line, start, start + width)) > 1 else None


def opened(board: Board, path: Path, kind: WallKind) -> Change:
    """A straight opening in place of a stretch. A thick wall's other face is cut too."""
    ends = tuple(sorted((path[0], path[-1])))
    if ends[0] == ends[1]:
        return (), ()
    door, region, band = LineString(ends), _along(path), _along(ends, _THICK)
    walls, jambs = _meeting(board, band.union(region)), []
    solid = [LineString(wall.points) for wall in walls if wall.kind is WallKind.WALL]
    for face in _lines(shapely.union_all(solid).intersection(band)):
        tips = sorted(shapely.get_parts(face.boundary), key=door.project)
        across = tips and door.project(tips[-1]) - door.project(tips[0]) > door.length - _HAIR
        if across and face.intersection(region).length < face.length / 2:
            region = region.union(_along(snapped_path(face.coords)))
            jambs += [
                snapped_path([end, tip.coords[0]]) for end, tip in zip(ends, tips, strict=True)
            ]
    gone, left = _cut(walls, region, [*(jamb[-1] for jamb in jambs), *ends][::-1])
    top = next((wall.top_m for wall in gone if wall.top_m), None)
    sides = (Wall(jamb, top_m=top) for jamb in jambs if len(jamb) > 1)
    return sealed(board, (gone, (*left, *sides, Wall(ends, kind, top_m=top))))


def erased(board: Board, path: Path) -> Change:
    region = _along(path)
    return sealed(board, _cut(_meeting(board, region), region, (path[0], path[-1])))


def cleared(board: Board, a: Point, b: Point) -> Change:
    """Without all that lies in the box between two corners, or on its edge."""
    if a[0] == b[0] or a[1] == b[1]:
        return erased(board, (a, b)) if a != b else ((), ())
    box = LineString([a, b]).envelope.buffer(1 / 1024, join_style="mitre")
    return sealed(board, _cut(_meeting(board, box), box))


def _on_a_grid_line(a: Point, b: Point) -> bool:
    return any(a[n] == b[n] == round(a[n]) for n in (0, 1))


def _skirts(side: LineString, area: BaseGeometry) -> bool:
    """Unlike a fence that only ends at it."""
    return side.intersection(area).length > min(1.5, side.length - _HAIR)


def cleared_from(board: Board, squares: Mask) -> Change:
    """Without all that lies on these squares or their edges, and the slanting walls round them."""
    y, start, stop = runs_of(squares).T
    area = shapely.union_all(shapely.box(start, y, stop, y + 1))
    exact, wide = (area.buffer(reach, join_style="mitre") for reach in (1 / 1024, 0.75))
    gone, left = [], []
    for wall in _meeting(board, wide):
        # Off the grid, a house's wall runs up to half a square outside its squares.
        near = [
            LineString(side).buffer(_HAIR)
            for side in wall.segments
            if not _on_a_grid_line(*side) and _skirts(LineString(side), wide)
        ]
        region = shapely.union_all([exact, *shapely.intersection(near, wide)])
        if (rest := _without(wall, region)) != [wall]:
            gone.append(wall)
            left += rest
    return tuple(gone), tuple(left)


def side_at(wall: Wall, point: Point) -> tuple[Point, Point]:
    """From corner to corner."""
    return min(wall.segments, key=lambda side: LineString(side).distance(shapely.Point(point)))


def moved(board: Board, corner: Point, to: Point) -> Change:
    """Every wall with that corner follows. A wall that has none there is given one."""
    walls = walls_near(board, corner, JOIN)
    new = []
    for wall in walls:
        points = list(wall.points)
        if all(math.dist(point, corner) > JOIN for point in points):
            points.insert(wall.segments.index(side_at(wall, corner)) + 1, corner)
        path = snapped_path(to if math.dist(point, corner) <= JOIN else point for point in points)
        if len(path) > 1:
            new.append(replace(wall, points=path))
    return sealed(board, (tuple(walls), tuple(new)))
