"""What is worked out once for a layer of cover: Shapely's tree, and arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from tactics.model.board import Board, CoverLayer, Mask, Wall
from tactics.model.derived import derived
from tactics.model.geometry import UNIT, Square
from tactics.model.terrain import WALKABLE
from tactics.sight.directions import Array, all_pairs

Ints: TypeAlias = NDArray[np.int64]
_AT_ONCE = 200_000  # pairs of a segment and a place
_MARGIN = 1e-6  # squares; far more than floats are off by


@dataclass(frozen=True)
class Segments:
    ends: Ints  # rows of ax, ay, bx, by, in units
    walls: list[Wall]  # the wall that each row belongs to


@derived
def ends_of(wall: Wall) -> Ints:
    """Rows of ax, ay, bx, by, in units."""
    return (np.array(wall.segments, dtype=np.float64).reshape(-1, 4) * UNIT).astype(np.int64)


@derived
def segments(layer: CoverLayer) -> Segments:
    ends = np.concatenate([np.empty((0, 4), np.int64), *map(ends_of, layer.walls)])
    return Segments(ends, [wall for wall in layer.walls for _ in wall.points[1:]])


@derived
def thin_cover(board: Board) -> Ints:
    """The segments of all thin full cover."""
    return np.concatenate([segments(layer).ends for layer in board.full_cover])


def where(mask: Mask) -> tuple[Ints, Ints]:
    """The x and y of a mask's squares; many times quicker than a nonzero in two dimensions."""
    y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return x, y


def framed(mask: Mask) -> Mask:
    """With one more square all round; many times quicker than `np.pad`."""
    found = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), bool)
    found[1:-1, 1:-1] = mask
    return found


def grown(mask: Mask) -> Mask:
    """With all the squares next to it."""
    padded = framed(mask)
    across = padded[:, :-2] | padded[:, 1:-1] | padded[:, 2:]
    found: Mask = across[:-2] | across[1:-1] | across[2:]
    return found


def runs_of(mask: Mask) -> Ints:
    """Rows of y, first x and last x + 1 for each unbroken run along a row."""
    padded = framed(mask)[1:-1]
    x, y = where(padded[:, 1:] != padded[:, :-1])
    return np.array([y[::2], x[::2], x[1::2]], np.int64).T


def faces_of(mask: Mask) -> Array:
    """The sides of a mask's patches, as pairs of points.

    Those that face opposite ways are not joined, or two would cross where squares meet at a corner.
    """
    wide, faces = framed(mask).astype(np.int8), []
    for way in (1, -1):
        y, x0, x1 = runs_of(np.equal(np.diff(wide, axis=0)[:, 1:-1], way)).T
        x, y0, y1 = runs_of(np.equal(np.diff(wide, axis=1)[1:-1].T, way)).T
        faces += [np.column_stack([x0, y, x1, y]), np.column_stack([x, y0, x, y1])]
    return np.concatenate(faces).reshape(-1, 2, 2).astype(float)


def cells_met(ends: Array, across: int, down: int) -> tuple[Array, Array]:
    """Each segment with the flat position of each cell of a grid that it meets or touches.

    A cell is 1 wide, but those on the rim reach outwards without end.
    """

    def between(one: Array, other: Array, count: int) -> tuple[Array, Array]:
        bounds = [np.minimum(one, other) - _MARGIN, np.maximum(one, other) + _MARGIN]
        first, last = np.clip(bounds, 0, count - 1).astype(np.int64)
        return all_pairs(first, last - first + 1)

    segment, column = between(ends[:, 0], ends[:, 2], across)
    ax, ay, bx, by = ends.T.take(segment, axis=1)
    left = np.where(column == 0, -np.inf, column - _MARGIN)
    right = np.where(column == across - 1, np.inf, column + 1 + _MARGIN)
    run = np.where(ax == bx, _MARGIN**2, bx - ax)
    enters, leaves = (ay + ((side - ax) / run).clip(0, 1) * (by - ay) for side in (left, right))
    piece, row = between(enters, leaves, down)
    return segment[piece], row * across + column[piece]


def near_each(ends: NDArray[Any], reaches: Sequence[Sequence[float]]) -> Iterator[NDArray[Any]]:
    """For each x, y and reach, the segments whose boxes come that near, across and down."""
    ax, ay, bx, by = ends.reshape(-1, 4).T
    boxes = np.array(
        [np.minimum(ax, bx), np.minimum(ay, by), -np.maximum(ax, bx), -np.maximum(ay, by)]
    )
    step = 1 + _AT_ONCE // (1 + len(ends))
    for first in range(0, len(reaches), step):
        x, y, far = np.array(reaches[first : first + step]).T
        bounds = np.array([x + far, y + far, far - x, far - y])
        for near in np.logical_and.reduce(boxes[:, None] <= bounds[..., None]):
            yield ends.compress(near, axis=0)


@dataclass(frozen=True)
class Tree:
    """Runs of squares and thin-wall segments, in one STRtree."""

    tree: shapely.STRtree
    runs: list[list[int]]
    segments: Segments

    def met_by(self, shape: shapely.Geometry) -> tuple[list[list[int]], list[int]]:
        """The runs, and the rows of `segments`, that have a point in common with a shape."""
        if not (self.runs or self.segments.walls):
            return [], []
        # Shapely takes longer to wrap a single shape than to answer for it.
        found: list[int] = self.tree.query(np.array([shape]), predicate="intersects")[1].tolist()
        first = len(self.runs)
        return [self.runs[i] for i in found if i < first], [i - first for i in found if i >= first]


@derived
def tree(layer: CoverLayer) -> Tree:
    runs, thin = runs_of(layer.squares), segments(layer)
    y, start, stop = runs.T
    lines = shapely.linestrings(thin.ends.reshape(-1, 2, 2) / UNIT)
    shapes = np.concatenate([shapely.box(start, y, stop, y + 1), lines])
    return Tree(shapely.STRtree(shapes), runs.tolist(), thin)


def _centres_on(ends: list[int]) -> list[Square]:
    ax, ay, bx, by = (value - UNIT // 2 for value in ends)
    if abs(bx - ax) < abs(by - ay):
        return [(x, y) for y, x in _centres_on([ends[1], ends[0], ends[3], ends[2]])]
    found = []
    for x in range(-(-min(ax, bx) // UNIT), max(ax, bx) // UNIT + 1):
        y, rest = divmod(ay * (bx - ax) + (x * UNIT - ax) * (by - ay), (bx - ax) * UNIT)
        if not rest:
            found.append((x, y))
    return found


@derived
def _centres_under(wall: Wall) -> list[Square]:
    return [square for ends in ends_of(wall).tolist() for square in _centres_on(ends)]


@derived
def _covered_centres(layer: CoverLayer) -> Mask:
    covered = layer.squares.copy()
    height, width = covered.shape
    for wall in layer.walls:
        for x, y in _centres_under(wall):
            if 0 <= x < width and 0 <= y < height:
                covered[y, x] = True
    return covered


@derived
def clear(board: Board) -> Mask:
    """The squares whose centre is neither in nor on full cover."""
    return ~(_covered_centres(board.fixed) | _covered_centres(board.loose))


@derived
def standable(board: Board) -> Mask:
    mask: Mask = WALKABLE[board.terrain] & clear(board)
    return mask


def can_stand(board: Board, square: Square) -> bool:
    return board.holds(square) and bool(standable(board)[square[1], square[0]])
