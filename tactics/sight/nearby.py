"""Thin walls of every kind: near a point, across a line, or in the way of a step."""

import numpy as np
import shapely

from tactics.model.board import Board, Wall
from tactics.model.derived import derived
from tactics.model.geometry import STEPS, Point, between
from tactics.sight.directions import Array


@derived
def _line(wall: Wall) -> shapely.LineString:
    return shapely.LineString(wall.points)


@derived
def _tree(board: Board) -> shapely.STRtree:
    return shapely.STRtree([_line(wall) for wall in board.walls])


def walls_near(board: Board, point: Point, reach: float) -> list[Wall]:
    """Nearest first."""
    tree, place = _tree(board), shapely.Point(point)
    found = tree.query(place, predicate="dwithin", distance=reach)
    order = np.argsort(shapely.distance(tree.geometries[found], place))
    return [board.walls[n] for n in found[order]]


def walls_between(board: Board, start: Point, end: Point) -> list[Wall]:
    """The thin walls of any kind that a line meets short of its end."""
    line = shapely.LineString([start, between(start, end, 1 - 2**-12)])
    return [board.walls[n] for n in _tree(board).query(line, predicate="intersects")]


@derived
def steps_meeting(wall: Wall) -> Array:
    """Rows of x, y and an index into STEPS, for each step that has a point in common with it."""
    line = shapely.LineString(wall.points)
    near = np.floor(shapely.get_coordinates(shapely.segmentize(line, 0.5))).astype(np.int64)
    around = np.array([(dx, dy) for dx in range(-2, 3) for dy in range(-2, 3)])
    # As complex numbers, since rows are slow to sort.
    places = np.unique(np.unique(near @ (1, 1j))[:, None] + around @ (1, 1j))
    squares = np.column_stack([places.real, places.imag]).astype(np.int64)
    starts = np.repeat(squares, len(STEPS), axis=0)
    ways = np.tile(np.arange(len(STEPS)), len(squares))
    steps = shapely.linestrings(np.stack([starts, starts + np.array(STEPS)[ways]], axis=1) + 0.5)
    shapely.prepare(line)
    met: Array = np.column_stack([starts, ways])[shapely.intersects(line, steps)]
    return met


def nearest_on(wall: Wall, point: Point) -> Point:
    line = shapely.LineString(wall.points)
    found = line.interpolate(line.project(shapely.Point(point)))
    return found.x, found.y
