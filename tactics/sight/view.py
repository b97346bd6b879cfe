"""What shows from a square: as the visible width of every other square, or as a polygon.

Both are in floats, for shading, light and fog. A shot is never decided here, but by `share`.
"""

from dataclasses import replace

import numpy as np
import shapely

from tactics.model.board import Board, Mask
from tactics.model.derived import derived
from tactics.model.geometry import GRAIN, UNIT, Point, Square, centre
from tactics.model.heights import Tops
from tactics.model.terrain import FULL, Terrain
from tactics.sight import compiled, index, sectors
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire, glimpsed
from tactics.sight.slope import top_of


def to_grain(points: Array) -> Array:
    """Off centre, so that no last digit can tip a tie."""
    found: Array = np.floor(points * GRAIN + 0.5001) / GRAIN
    return found


def rim(left: float, top: float, right: float, bottom: float) -> Array:
    corners = [(right, top), (right, bottom), (left, bottom), (left, top)]
    return np.array([corners, [*corners[1:], corners[0]]], float).swapaxes(0, 1)


def uncrossed(edges: Array) -> Array:
    """Cut wherever two of them cross."""
    lines = shapely.get_parts(shapely.union_all(shapely.linestrings(edges)))
    points, line = shapely.get_coordinates(lines, return_index=True)
    sides: Array = np.stack([points[:-1], points[1:]], 1)[line[:-1] == line[1:]]
    return sides


@derived
def edges_of(board: Board) -> Array:
    """All that stops sight, the map's rim too, as pairs of points."""
    thin = index.thin_cover(board).reshape(-1, 2, 2) / UNIT
    around = rim(0, 0, board.width, board.height)
    return np.concatenate([index.faces_of(FULL[board.terrain]), around, thin])


@derived
def _edges_by_square(board: Board) -> tuple[Array, Array, Array]:
    """Edges of which no two cross, and each one's number with each square that it meets."""
    edges = uncrossed(edges_of(board)) if len(index.thin_cover(board)) else edges_of(board)
    return edges, *index.cells_met(edges.reshape(-1, 4), board.width, board.height)


def _edges_on(board: Board, squares: Mask) -> Array:
    edges, edge, square = _edges_by_square(board)
    chosen = np.zeros(len(edges), bool)
    chosen[edge[squares.take(square)]] = True
    return edges.compress(chosen, axis=0)


def _sectors(edges: Array, origin: Point) -> tuple[Array, int]:
    table = np.empty(2 * sectors.SECTOR * (2 * len(edges) + 2))
    return table, compiled.fastest(sectors.cut)(edges.ravel(), origin[0], origin[1], table)


def visible_widths(board: Board, origin: Square, targets: Mask) -> Array:
    showing, found = glimpsed(board, origin), np.zeros(targets.shape)
    table, _count = _sectors(_edges_on(board, showing), centre(origin))
    places = np.flatnonzero(targets & showing)
    compiled.fastest(sectors.widths)(table, places, board.width, *origin, found.ravel())
    found[origin[1], origin[0]] = 1
    return found


def _steps(ring: Array) -> Array:
    """To each point from the one before, and once more to the first."""
    closed = np.concatenate([ring[-1:], ring, ring[:1]])
    found: Array = closed[1:] - closed[:-1]
    return found


def polygon(edges: Array, origin: Point) -> shapely.Geometry:
    """All that is in line of a point, within edges that surround it."""
    table, count = _sectors(edges, origin)
    start, u, v = table[: count * sectors.SECTOR].reshape(count, -1).T
    stop = np.append(start[1:], 4)
    wide = (stop - start > 1e-9) & (np.hypot(u, v) > 0)
    x, y = sectors.direction(np.column_stack([start, stop])[wide].ravel())
    ring = np.column_stack([x, y]) / (u[wide].repeat(2) * x + v[wide].repeat(2) * y)[:, None]
    # A point on a straight stretch stands for a corner behind it, and so must go.
    ring = ring[np.hypot(*_steps(ring)[:-1].T) > 1e-6]
    steps = _steps(ring)
    back, on = steps[:-1].T, steps[1:].T
    bent = abs(back[0] * on[1] - back[1] * on[0]) > 1e-7 * np.hypot(*(back + on))
    ring = to_grain(ring[bent] + origin)
    if len(ring) < 3:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(ring), method="structure", keep_collapsed=False)


def boxes(mask: Mask) -> shapely.Geometry:
    y, start, stop = index.runs_of(mask).T
    return shapely.union_all(shapely.box(start, y, stop, y + 1))


@derived
def on_the_plan(board: Board) -> Board:
    """Level, and with nothing that can be seen over."""
    walls = tuple(replace(wall, top_m=None) if wall.top_m else wall for wall in board.walls)
    return board.changed(heights=b"", tops=Tops(), walls=walls)


@derived
def endless(board: Board) -> Board:
    """Level, and with only the full cover that has no top."""
    topped = np.array([FULL[kind] and bool(board.tops.of(kind)) for kind in Terrain])
    terrain = np.where(topped[board.terrain], np.uint8(Terrain.FLOOR), board.terrain)
    walls = tuple(wall for wall in board.walls if top_of(board, wall) is None)
    return Board(terrain, walls, board.metres_per_square)


def cut_to(shape: shapely.Geometry, field: Mask, past_walls: Mask) -> shapely.Geometry:
    """What `endless` cover leaves, as a shape and as squares, cut down to the squares of a field.

    The shadow of a wall keeps its straight edge, and what heights hide is hidden by the square.
    """
    kept = shapely.intersection(shape, boxes(field | (index.grown(field) & ~past_walls)))
    return shapely.buffer(kept, 0)


def sight_polygon(board: Board, post: Square) -> shapely.Geometry:
    if board.is_flat:
        return polygon(_edges_on(board, glimpsed(board, post)), centre(post))
    # Heights that change nothing here must leave the shape as it is, or it would tell of them.
    field, plan, walls = field_of_fire(board, post), on_the_plan(board), endless(board)
    if np.array_equal(field, field_of_fire(plan, post)):
        return sight_polygon(plan, post)
    return cut_to(sight_polygon(walls, post), field, field_of_fire(walls, post))
