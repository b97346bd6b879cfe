"""Ground that has been looked at, as a shape whose edges follow the walls. No shot reads it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby
from typing import TypeAlias

import numpy as np
import shapely

from tactics.model.board import Board, Mask, Wall, WallKind
from tactics.model.derived import derived
from tactics.model.geometry import GRAIN, UNIT, Point, Square, centre
from tactics.model.terrain import FULL, Terrain
from tactics.sight.directions import Array
from tactics.sight.index import framed, runs_of, segments, where
from tactics.sight.line import spot_in_view

Rings: TypeAlias = tuple[Array, ...]

_FACE = 0.1  # how much shows beyond the edge of sight: a thin wall, and no more
_SECTORS = 720
_FEW = 150  # edges, which are not worth sifting
_HAIR = 0.02  # more than any rounding
_STUB = 0.08  # a piece of wall this short only pokes out from behind another


def _snapped(points: Array) -> Array:
    """Off centre, so that no last digit can tip a tie."""
    found: Array = np.floor(points * GRAIN + 0.5001) / GRAIN
    return found


def boxes(mask: Mask) -> shapely.Geometry:
    y, start, stop = runs_of(mask).T
    return shapely.union_all(shapely.box(start, y, stop, y + 1))


def _widened(shape: shapely.Geometry, by: float) -> shapely.Geometry:
    return shapely.buffer(shape, by, join_style="mitre", mitre_limit=1.5)


def rings_of(shape: shapely.Geometry) -> Rings:
    """Ground runs clockwise on the screen, and a hole the other way."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))
    return tuple(_snapped(shapely.get_coordinates(r)[:-1]) for r in rings if not r.is_empty)


def sides_of(lines: shapely.Geometry) -> Array:
    points, line = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    sides: Array = np.stack([points[:-1], points[1:]], 1)[line[:-1] == line[1:]]
    return sides


def faces_of(mask: Mask) -> Array:
    """Each way that they face by itself, or two would cross where squares touch at a corner."""
    wide, faces = framed(mask).astype(np.int8), []
    for way in (1, -1):
        y, x0, x1 = runs_of(np.equal(np.diff(wide, axis=0)[:, 1:-1], way)).T
        x, y0, y1 = runs_of(np.equal(np.diff(wide, axis=1)[1:-1].T, way)).T
        faces += [np.column_stack([x0, y, x1, y]), np.column_stack([x, y0, x, y1])]
    return np.concatenate(faces).reshape(-1, 2, 2).astype(float)


def rim(left: float, top: float, right: float, bottom: float) -> Array:
    corners = [(right, top), (right, bottom), (left, bottom), (left, top)]
    return np.array([corners, [*corners[1:], corners[0]]], float).swapaxes(0, 1)


def uncrossed(edges: Array) -> Array:
    """Cut wherever two of them cross."""
    return sides_of(shapely.union_all(shapely.linestrings(edges)))


@derived
def stops_of(board: Board) -> Array:
    """All that stops sight, the map's rim too, as pairs of points."""
    thin = np.concatenate([segments(layer).ends for layer in board.full_cover]) / UNIT
    around = rim(0, 0, board.width, board.height)
    return np.concatenate([faces_of(FULL[board.terrain]), around, thin.reshape(-1, 2, 2)])


@derived
def edges_of(board: Board) -> Array:
    """The same, so that no two of them cross."""
    thin = any(layer.walls for layer in board.full_cover)
    return uncrossed(stops_of(board)) if thin else stops_of(board)


def _cross(a: Array, b: Array) -> Array:
    found: Array = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    return found


def _reach(edges: Array, angles: Array) -> Array:
    """Where a ray from the origin meets each edge."""
    ray = np.array([np.cos(angles), np.sin(angles)]).T
    a, b = edges[:, 0], edges[:, 1]
    found: Array = ray * (_cross(a, b) / _cross(ray, b - a))[:, None]
    return found


def _steps(ring: Array) -> Array:
    """To each point from the one before, and once more to the first."""
    closed = np.concatenate([ring[-1:], ring, ring[:1]])
    found: Array = closed[1:] - closed[:-1]
    return found


def _spanned(first: Array, last: Array, count: int) -> tuple[Array, Array]:
    """Each edge with each of `count` directions from its first, round to before its last."""
    spans = (last - first) % count
    edge = np.repeat(np.arange(len(spans)), spans)
    return edge, (np.arange(len(edge)) + np.repeat(first - spans.cumsum() + spans, spans)) % count


def _unhidden(edges: Array, ends: Array) -> Mask:
    """Most edges of a large map lie behind one that spans their sectors, and need no more work."""
    first, last = np.floor(ends.T * (_SECTORS / 2 / np.pi)).astype(int)
    far, length = np.hypot(*edges.T).max(0), np.hypot(*(edges[:, 1] - edges[:, 0]).T)
    edge, sector = _spanned(first, last + 1, _SECTORS)
    whole = (sector != first[edge] % _SECTORS) & (sector != last[edge] % _SECTORS)
    depth, shown = np.full(_SECTORS, np.inf), np.zeros(len(edges), bool)
    np.minimum.at(depth, sector[whole], far[edge[whole]])
    shown[edge[(far - length)[edge] <= depth[sector] + _HAIR]] = True
    return shown


def sight_polygon(board: Board, post: Square) -> shapely.Geometry:
    return fan(edges_of(board), centre(post))


def fan(edges: Array, origin: Point) -> shapely.Geometry:
    """Between two directions in which edges end, one edge is the nearest throughout."""
    edges = edges - origin
    turn = _cross(edges[:, 0], edges[:, 1])
    edges = np.where(turn[:, None, None] < 0, edges[:, ::-1], edges)[abs(turn) > 1e-7]
    ends = np.arctan2(edges[..., 1] + 0.0, edges[..., 0]).round(11)
    if len(edges) > _FEW:
        shown = _unhidden(edges, ends)
        edges, ends = edges[shown], ends[shown]
    angles, ranks = np.unique(ends, return_inverse=True)
    first, last = ranks.reshape(-1, 2).T
    edge, gap = _spanned(first, last, len(angles))
    following = np.append(angles[1:], angles[0] + 2 * np.pi)
    far = np.hypot(*_reach(edges[edge], ((angles + following) / 2)[gap]).T)
    least, nearest = np.full(len(angles), np.inf), np.zeros(len(angles), int)
    np.minimum.at(least, gap, far)
    nearest[gap[far == least[gap]]] = edge[far == least[gap]]
    wide = (following - angles > 1e-9) & np.isfinite(least)
    ring = _reach(edges[nearest[wide].repeat(2)], np.array([angles, following]).T[wide].ravel())
    # A point on a straight stretch stands for a corner behind it, and so must go.
    ring = ring[np.hypot(*_steps(ring)[:-1].T) > 1e-6]
    steps = _steps(ring)
    back, on = steps[:-1], steps[1:]
    ring = _snapped(ring[abs(_cross(back, on)) > 1e-7 * np.hypot(*(back + on).T)] + origin)
    if len(ring) < 3:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(ring), method="structure", keep_collapsed=False)


def _along(shape: shapely.Geometry, like: Mask) -> Mask:
    """The squares that its edge runs through."""
    x, y = np.floor(shapely.get_coordinates(shapely.segmentize(shape, 0.2))).astype(int).T
    inside, found = (x >= 0) & (y >= 0) & (x < like.shape[1]) & (y < like.shape[0]), like & False
    found[y[inside], x[inside]] = True
    return found


@derived
def _lines(board: Board) -> Array:
    return np.array([shapely.LineString(wall.points) for wall in board.walls], object)


@dataclass(frozen=True, eq=False)
class Seen:
    region: shapely.Geometry
    squares: Mask  # of which some part was seen, so that their kind is known
    middles: Mask  # that were seen well enough to walk onto
    blocks: Mask  # full cover, which shows whole

    @classmethod
    def nothing(cls, board: Board) -> "Seen":
        return cls(shapely.Polygon(), *[np.zeros(board.terrain.shape, bool)] * 3)

    @property
    def nbytes(self) -> int:
        return 3 * self.squares.size + 80 * int(shapely.get_num_coordinates(self.region))

    def same_as(self, other: "Seen") -> bool:
        return self is other or (
            self.region == other.region and np.array_equal(self.blocks, other.blocks)
        )

    def told(self, squares: Mask) -> "Seen":
        """With squares that are known without a look."""
        region = shapely.union(self.region, boxes(squares))
        return Seen(region, self.squares | squares, self.middles | squares, self.blocks)

    def looking(self, board: Board, post: Square, sure: Mask, within: Mask | None) -> "Seen":
        """With all in sight of a post, `within` some squares. The `sure` ones count anyway."""
        shape = _polygon(board, post, None if within is None else within.tobytes())
        solid, middles, blocks = FULL[board.terrain], self.middles | sure, self.blocks.copy()
        shapely.prepare(shape)
        x, y = where(~middles)
        middles[y, x] = shapely.contains_xy(shape, x + 0.5, y + 0.5)
        faces = _along(_widened(shape, _HAIR), solid) & solid & ~blocks
        for at_y, at_x in np.argwhere(faces if within is None else faces & within).tolist():
            # A room's corner shows, though no line gets to it; what a wall hides does not.
            plain = board.terrain[at_y, at_x] == Terrain.WALL and not board.walls
            blocks[at_y, at_x] = plain or spot_in_view(board, [post], (at_x, at_y))
        middles |= blocks
        squares = self.squares | middles | _along(_widened(shape, -_HAIR), solid)
        if shapely.covers(self._near, shape):
            same = np.array_equal(
                (squares, middles, blocks), (self.squares, self.middles, self.blocks)
            )
            return self if same else Seen(self.region, squares, middles, blocks)
        region = shapely.simplify(shapely.union(self.region, shape, grid_size=1 / GRAIN), 1 / GRAIN)
        return Seen(shapely.buffer(region, 0), squares, middles, blocks)

    @cached_property
    def _near(self) -> shapely.Geometry:
        near = _widened(self.region, _HAIR)
        shapely.prepare(near)
        return near

    @cached_property
    def rings(self) -> tuple[Array, ...]:
        """By the even-odd rule, with the faces of the walls."""
        shown = shapely.union(_widened(self.region, _FACE), boxes(self.blocks))
        shown = shapely.intersection(shown, shapely.box(0, 0, *self.squares.shape[::-1]))
        return rings_of(shapely.simplify(shown, 1 / GRAIN))

    def holds(self, point: Point) -> bool:
        return bool(shapely.intersects_xy(self._near, *point))

    def walls(self, board: Board) -> tuple[Wall, ...]:
        """Cut to what was seen, but a door is known whole. Their order tells nothing."""
        lines, found = _lines(board), list[Wall]()
        met = np.flatnonzero(shapely.intersects(self._near, lines))
        for n, whole in zip(met.tolist(), shapely.covers(self._near, lines[met]), strict=True):
            wall = board.walls[n]
            pieces = [wall] if whole else [*_pieces(wall, lines[n].intersection(self._near))]
            found += [wall] if pieces and wall.kind == WallKind.DOOR else pieces
        return tuple(sorted(set(found), key=lambda wall: (wall.points, wall.kind, wall.open)))


def _pieces(wall: Wall, seen: shapely.Geometry) -> Iterator[Wall]:
    parts: Sequence[shapely.Geometry] = shapely.get_parts(shapely.line_merge(seen)).tolist()
    for part in parts:
        if shapely.length(part) > _STUB:
            points = [(x, y) for x, y in _snapped(shapely.get_coordinates(part)).tolist()]
            if len(line := tuple(point for point, _same in groupby(points))) > 1:
                yield replace(wall, points=line)


@lru_cache(maxsize=64)
def _polygon(board: Board, post: Square, within: bytes | None) -> shapely.Geometry:
    if within is None:
        return sight_polygon(board, post)
    squares = boxes(np.frombuffer(within, bool).reshape(board.terrain.shape))
    return shapely.buffer(shapely.intersection(_polygon(board, post, None), squares), 0)
