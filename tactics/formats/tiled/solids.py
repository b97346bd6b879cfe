"""Games draw a house as a collision shape. It is solid, unless something shows it to be a room.

Squares wholly in a solid shape are wall. One that has only its centre inside gets a tiny post
there, so nobody can stand on it and sight still follows the outline.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tactics.formats.tiled import shapes
from tactics.formats.tiled.layers import CELLS
from tactics.formats.tiled.notes import Notes
from tactics.formats.tiled.shapes import Points
from tactics.formats.walls import door_squares
from tactics.model import limits
from tactics.model.board import Mask, Wall, WallKind
from tactics.model.geometry import GRAIN, Point, Square, centre
from tactics.model.terrain import Terrain
from tactics.sight.index import Ints, grown, where
from tactics.sight.overlaps import holding, wholly_in

_BORDER = 3 / 4  # of the map: an outline round more than this is its edge
_AT_A_DOOR = 1 / 4  # squares from the door's middle
_POST = ((0, 0), (1 / GRAIN, 0), (0, 1 / GRAIN), (0, 0))
_SHAPE_COST = 1000  # in squares, so that very many small shapes end the work too


def _middle(wall: Wall) -> Point:
    xs, ys = zip(*wall.points, strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2


def _on_the_grid(points: Points) -> bool:
    return bool((points % 1 == 0).all() and (np.diff(points, axis=0) == 0).any(axis=1).all())


def _near_the_outline(points: Points, x: Ints, y: Ints) -> Mask:
    corner, size = np.array([x.min(), y.min()]), np.array([np.ptp(x), np.ptp(y)]) + 1
    rim = np.zeros(size[::-1], bool)
    for a, b in pairwise(points - corner):
        steps = int(2 * abs(b - a).max()) + 2
        if steps > 8 * limits.SQUARES:
            return np.full(len(x), True)
        across, down = np.linspace(a, b, steps).clip(0, size - 1).astype(int).T
        rim[down, across] = True
    return np.asarray(grown(rim)[y - corner[1], x - corner[0]])


class Solids:
    """Changes the terrain that it is given."""

    def __init__(self, terrain: NDArray[np.uint8], notes: Notes) -> None:
        self.terrain, self.notes, self._work = terrain, notes, 0

    def _centres_in(self, wall: Wall) -> tuple[Ints, Ints]:
        nothing = np.zeros(0, np.int64), np.zeros(0, np.int64)
        if len(wall.points) < 4 or wall.points[0] != wall.points[-1]:
            return nothing
        if self._work > CELLS:
            self.notes.left_hollow = True
            return nothing
        points, size = np.array(wall.points), self.terrain.shape[::-1]
        corner = np.floor(points.min(axis=0)).clip(0, size)
        width, height = map(int, np.ceil(points.max(axis=0)).clip(0, size) - corner)
        self._work += height * (8 * width + 8 * len(points)) + _SHAPE_COST
        if not (width and height):
            return nothing
        x, y = where(shapes.inside(points - corner, width, height))
        return x + int(corner[0]), y + int(corner[1])

    def _sunk(self, door: Wall) -> bool:
        """A door that is drawn over squares of wall takes their place."""
        x, y = self._centres_in(door)
        if not (len(x) and (self.terrain[y, x] == Terrain.WALL).all()):
            return False
        self.terrain[y, x] = door.terrain
        self.notes.doors_on_walls += 1
        return True

    def fill(self, walls: list[Wall], figures: Iterable[Square]) -> list[Wall]:
        """The thin walls that are still needed."""
        walls = [wall for wall in walls if not (wall.kind == WallKind.DOOR and self._sunk(wall))]
        blocks = [
            (wall, *inside)
            for wall in walls
            if wall.kind == WallKind.WALL
            and 0 < len((inside := self._centres_in(wall))[0]) <= _BORDER * self.terrain.size
        ]
        outlines = [np.array(wall.points) for wall, _x, _y in blocks]
        doors = [_middle(wall) for wall in walls if wall.kind == WallKind.DOOR]
        doors += map(centre, door_squares(self.terrain))
        rooms = holding(outlines, [*map(centre, figures)], 0) | holding(outlines, doors, _AT_A_DOOR)
        gone, edges = set[Wall](), np.zeros(self.terrain.shape, bool)
        for (wall, x, y), outline, room in zip(blocks, outlines, rooms, strict=True):
            if not room:
                self.notes.solids += 1
                exact = _on_the_grid(outline)
                whole = np.full(len(x), True)
                if not exact:  # only squares at the rim can be cut by the outline
                    rim = _near_the_outline(outline, x, y) if len(x) > 500 else whole.copy()
                    whole[rim] = wholly_in(outline, x[rim], y[rim])
                # As with tiles, a wall never replaces a window.
                whole &= self.terrain[y, x] != Terrain.WINDOW
                self.terrain[y[whole], x[whole]] = Terrain.WALL
                edges[y, x] = True
                if exact:
                    gone.add(wall)
        walls = [wall for wall in walls if wall not in gone]
        # A square of wall would jut out of the shape. A post on its centre only keeps figures off.
        x, y = where(edges & ~np.isin(self.terrain, (Terrain.WALL, Terrain.WINDOW)))
        if sum(len(wall.points) for wall in walls) + len(_POST) * len(x) > limits.SEGMENTS:
            self.terrain[y, x] = Terrain.WALL
            return walls
        posts = np.column_stack([x, y])[:, None] + 0.5 + np.array(_POST)
        return walls + [Wall(tuple(map(tuple, post))) for post in posts.tolist()]
