"""Where a wall's corner goes, for a place that is pointed at.

It snaps to a wall's corner, or else to a wall. On a picture it then tries a level or upright line,
a grid line, and the clearest edge, but stays 1/16 of a square off the squares' centres.
"""

import math
from dataclasses import dataclass
from functools import partial

from tactics.model.board import Board
from tactics.model.geometry import Point, snapped
from tactics.picture.raster.sampling import on_an_edge
from tactics.picture.shapes import Sheet
from tactics.sight.nearby import nearest_on, walls_near
from tactics.sight.tracing import JOIN

_CLEAR = 1 / 16  # squares


@dataclass(frozen=True)
class Snapper:
    """Corners pull first, then walls, then the grid and the picture's edges."""

    board: Board
    reach: float  # in squares
    on: bool  # if not, ends that all but meet still join
    tracing: bool  # if not, the grid's corners pull from any distance

    def corner(self, point: Point, reach: float, but: Point | None = None) -> Point | None:
        corners = (c for wall in walls_near(self.board, point, reach) for c in wall.points)
        near = (c for c in corners if c != but and math.dist(c, point) <= reach)
        return min(near, key=partial(math.dist, point), default=None)

    def at(self, point: Point, start: Point | None = None, moving: Point | None = None) -> Point:
        """A line from `start` is kept level or upright if it nearly is."""
        board, reach = self.board, self.reach if self.on else JOIN
        if corner := self.corner(point, reach, moving):
            return corner
        x, y = self._pulled(point, start) if self.on else point
        leaving = walls_near(board, moving, JOIN) if moving else []
        if walls := [wall for wall in walls_near(board, point, reach) if wall not in leaving]:
            x, y = nearest_on(walls[0], (x, y))
        return snapped(max(0, min(board.width, x)), max(0, min(board.height, y)))

    def _pulled(self, point: Point, start: Point | None) -> Point:
        board = self.board
        if not (self.tracing and board.backdrop):
            return math.ceil(point[0] - 0.5), math.ceil(point[1] - 0.5)
        edge = on_an_edge(Sheet(board.backdrop, (board.width, board.height)), point, self.reach)

        def pulled(axis: int) -> float:
            own, found = point[axis], (edge or point)[axis]
            lines = [start[axis], round(own)] if start else [round(own)]
            near = (n for n in lines if min(abs(n - own), abs(n - found)) <= self.reach / 2)
            if (line := next(near, None)) is not None:
                return line
            # A wall through a row of centres would leave it to chance which side they are on.
            if abs(found - (middle := math.floor(found) + 0.5)) < _CLEAR:
                found = middle + math.copysign(_CLEAR, own - middle)
            return found

        return pulled(0), pulled(1)
