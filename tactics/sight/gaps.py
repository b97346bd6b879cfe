"""Small gaps in walls, through which sight may leak where the map maker meant none."""

from collections import Counter

import numpy as np
import shapely

from tactics.model.board import Board, Mask, WallKind
from tactics.model.derived import derived
from tactics.model.geometry import Point, Square
from tactics.model.terrain import Terrain
from tactics.sight.index import runs_of, standable, where

_SMALL = 0.5  # squares; anything wider is taken for a doorway


@derived
def beside_thin_walls(board: Board) -> list[tuple[Point, Point]]:
    """Loose ends, each with the nearest point of the wall that it just misses."""
    walls = [wall for wall in board.walls if wall.kind != WallKind.LOW]
    y, start, stop = runs_of(board.fixed.squares).T
    ends = [(n, wall.points[side]) for n, wall in enumerate(walls) for side in (0, -1)]
    meeting = Counter(end for _n, end in ends)
    if not (ends := [(n, end) for n, end in ends if meeting[end] == 1]):
        return []
    # A wall's own first and last stretches are left out, or every end would meet its own wall.
    pieces = [(n, wall, a, b) for n, wall in enumerate(walls) for a, b in wall.segments]
    lines = shapely.linestrings([(a, b) for _n, _wall, a, b in pieces])
    tree = shapely.STRtree(
        np.concatenate([np.atleast_1d(lines), shapely.box(start, y, stop, y + 1)])
    )
    gaps: dict[frozenset[Point], tuple[Point, Point]] = {}
    for n, end in ends:
        points, tip = walls[n].points, shapely.Point(end)
        if not (0 < end[0] < board.width and 0 < end[1] < board.height):
            continue
        own = _stretch(points if end == points[0] else points[::-1])
        near = [
            tree.geometries[i]
            for i in tree.query(tip, predicate="dwithin", distance=_SMALL).tolist()
            if i >= len(pieces) or pieces[i][0] != n or not own & set(pieces[i][2:])
        ]
        tail = shapely.LineString(points[:2] if end == points[0] else points[-2:])
        if near and not any(tail.intersects(other) for other in near):
            far = shapely.shortest_line(tip, min(near, key=tip.distance)).coords[1]
            gaps[frozenset((end, (far[0], far[1])))] = end, (far[0], far[1])
    return list(gaps.values())


def _stretch(points: tuple[Point, ...]) -> set[Point]:
    """The points of a wall within a square's walk of its first."""
    steps = np.hypot(*np.diff(np.array(points), axis=0).T)
    return set(points[: int(np.searchsorted(np.cumsum(steps), 2 * _SMALL)) + 1])


def in_square_walls(board: Board) -> list[Square]:
    """Single squares of floor in a straight wall that goes on for two squares each way."""
    wall, floor = (
        np.pad(board.terrain == Terrain.WALL, 2),
        np.pad(board.terrain == Terrain.FLOOR, 2),
    )
    height, width = board.terrain.shape

    def at(mask: Mask, dx: int, dy: int) -> Mask:
        return mask[2 + dy : 2 + dy + height, 2 + dx : 2 + dx + width]

    found = np.zeros((height, width), bool)
    for dx, dy in ((1, 0), (0, 1)):
        sides = [at(wall, dx * n, dy * n) for n in (-2, -1, 1, 2)]
        through = [at(floor, dy * n, dx * n) for n in (-1, 0, 1)]
        # Floor beside the jambs too, or every corridor's mouth would count.
        open_ground = [
            at(floor, dy * n + dx * m, dx * n + dy * m) for n in (-1, 1) for m in (-1, 1)
        ]
        found |= np.logical_and.reduce([*sides, *through, *open_ground])
    x, y = where(found)
    return list(zip(x.tolist(), y.tolist(), strict=True))


def pinches(board: Board) -> list[tuple[Square, Square]]:
    """Pairs of free squares between which full cover meets corner to corner."""
    solid, ground = board.fixed.squares | board.loose.squares, standable(board)
    falling = ground[:-1, :-1] & ground[1:, 1:] & solid[:-1, 1:] & solid[1:, :-1]
    rising = solid[:-1, :-1] & solid[1:, 1:] & ground[:-1, 1:] & ground[1:, :-1]
    return [((x, y), (x + 1, y + 1)) for y, x in np.argwhere(falling).tolist()] + [
        ((x + 1, y), (x, y + 1)) for y, x in np.argwhere(rising).tolist()
    ]
