"""What is worked out once for a layer of cover: Shapely's tree, and the arrays for the sweep."""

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

Ints: TypeAlias = NDArray[np.int64]
_AT_ONCE = 200_000  # pairs of a segment and a place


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


def where(mask: Mask) -> tuple[Ints, Ints]:
    """The x and y of a mask's squares; many times quicker than a nonzero in two dimensions."""
    y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return x, y


def framed(mask: Mask, *, filled: bool = False) -> Mask:
    """With one more square all round; many times quicker than `np.pad`."""
    found = np.full((mask.shape[0] + 2, mask.shape[1] + 2), filled)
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

    def segments_near(self, lines: NDArray[np.float64]) -> tuple[Ints, Ints]:
        """Each line and row of `segments` whose bounding boxes meet."""
        line, found = self.tree.query(np.asarray(shapely.linestrings(lines)))
        thin = found >= len(self.runs)
        return line[thin], found[thin] - len(self.runs)


@derived
def tree(layer: CoverLayer) -> Tree:
    runs, thin = runs_of(layer.squares), segments(layer)
    y, start, stop = runs.T
    lines = shapely.linestrings(thin.ends.reshape(-1, 2, 2) / UNIT)
    shapes = np.concatenate([shapely.box(start, y, stop, y + 1), lines])
    return Tree(shapely.STRtree(shapes), runs.tolist(), thin)


@derived
def exposed_squares(layer: CoverLayer) -> Ints:
    """The x and y of the squares that a line can reach before it has entered another."""
    padded = framed(layer.squares, filled=True)
    across = padded[:, :-2] & padded[:, 1:-1] & padded[:, 2:]
    buried = across[:-2] & across[1:-1] & across[2:]
    return np.array(where(layer.squares & ~buried), dtype=np.int64)


@derived
def tips(layer: CoverLayer) -> Ints:
    """Whatever a line can touch: x, y, and the direction in which the cover lies from there."""
    padded = framed(layer.squares)
    around = {
        (-1, -1): padded[:-1, :-1],
        (1, -1): padded[:-1, 1:],
        (-1, 1): padded[1:, :-1],
        (1, 1): padded[1:, 1:],
    }
    parts = []
    for (dx, dy), filled in around.items():
        y, x = np.nonzero(filled & ~around[-dx, dy] & ~around[dx, -dy])
        parts.append(np.array([x * UNIT, y * UNIT, np.full_like(x, dx), np.full_like(x, dy)]))
    ax, ay, bx, by = segments(layer).ends.T
    parts += [np.array([ax, ay, bx - ax, by - ay]), np.array([bx, by, ax - bx, ay - by])]
    return np.concatenate(parts, axis=1).astype(np.int64)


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
