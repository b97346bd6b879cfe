"""Free lines from any point, such as a lamp's, with all full cover taken as segments."""

import numpy as np

from tactics.model.board import Board, CoverLayer
from tactics.model.derived import derived
from tactics.model.geometry import UNIT
from tactics.sight import index
from tactics.sight.directions import Array, bearing, pairs
from tactics.sight.horizon import TILE

_MOST_WALL = 4_000_000  # its length in squares


@derived
def _segments(layer: CoverLayer) -> Array:
    x, y = index.exposed_squares(layer) * UNIT
    falling, rising = [x, y, x + UNIT, y + UNIT], [x, y + UNIT, x + UNIT, y]
    return np.concatenate([index.segments(layer).ends, np.transpose(falling), np.transpose(rising)])


@derived
def cover(board: Board) -> Array:
    """Rows of ax, ay, bx, by. From outside, a square stops and touches what its diagonals do."""
    return np.ascontiguousarray(np.concatenate([_segments(layer) for layer in board.full_cover]))


def _spelt(low: Array, high: Array, count: int) -> tuple[Array, Array]:
    """Which stretch, and which tile of `count`, wherever the two meet or all but meet."""
    first = np.maximum(0, (low - 1) // (TILE * UNIT)).astype(np.int64)
    stop = np.minimum(count, (high + 1) // (TILE * UNIT) + 1).astype(np.int64)
    parts = [(first[:0], first[:0]), *pairs(first, np.maximum(0, stop - first))]
    which, tile = (np.concatenate(part, dtype=np.int32) for part in zip(*parts, strict=True))
    return which, tile


@derived
def tiled(board: Board) -> tuple[Array, Array, Array, Array] | None:
    """What `horizon` works on: clear squares, cover, where each tile's rows start, and the rows.

    None for a board without thin walls, or with so much wall that this would not fit in memory.
    """
    if not any(layer.walls for layer in board.full_cover):
        return None
    across, down = -(-board.width // TILE), -(-board.height // TILE)
    ax, ay, bx, by = cover(board).T
    if (np.abs(bx - ax) + np.abs(by - ay)).sum() > _MOST_WALL * UNIT:
        return None
    row, i = _spelt(np.minimum(ax, bx), np.maximum(ax, bx), across)
    ax, ay, bx, by = cover(board)[row].T
    edges = np.array([i * TILE * UNIT - 1, (i + 1) * TILE * UNIT + 1])
    shares = np.where(ax == bx, [[0], [1]], (edges - ax) / np.where(ax == bx, 1, bx - ax))
    heights = ay + shares.clip(0, 1) * (by - ay)
    piece, j = _spelt(heights.min(axis=0), heights.max(axis=0), down)
    tile = j * across + i[piece]
    order = np.argsort(tile, kind="stable")
    starts = tile[order].searchsorted(np.arange(across * down + 1)).astype(np.int64)
    return np.ascontiguousarray(index.clear(board)), cover(board), starts, row[piece[order]]


def free(segments: Array, x: Array, y: Array) -> Array:
    """The numpy path: whether the line from (0, 0) to each other point is free.

    No such point may lie on a segment. Whatever is met at (0, 0) itself does not count.
    """
    angles = bearing(x, y)
    order = np.argsort(angles)
    angles, x, y = angles[order], x[order], y[order]
    blocked = np.zeros(len(x), bool)

    turn = segments[:, 0] * segments[:, 3] - segments[:, 1] * segments[:, 2]
    ax, ay, bx, by = np.where(turn > 0, segments.T, segments.T[[2, 3, 0, 1]])[:, turn != 0]
    low, high, area = bearing(ax, ay), bearing(bx, by), ax * by - ay * bx
    first = angles.searchsorted(low, side="right")
    count = np.maximum(0, angles.searchsorted(high) + (high < low) * len(x) - first)
    for wall, position in pairs(first, count):
        at = position % max(1, len(x))
        blocked[at[area[wall] < x[at] * (by - ay)[wall] - y[at] * (bx - ax)[wall]]] = True

    tips, lean = np.concatenate([segments[:, :2], segments[:, 2:]]), np.concatenate([turn, -turn])
    # A tip that points along the line counts on both sides: the line runs along its wall.
    apart = tips.any(axis=1)
    sides = tips[apart & (lean <= 0)], tips[apart & (lean >= 0)]
    tips = np.concatenate(sides)
    angle, place = bearing(*tips.T), 2 * np.abs(tips).sum(axis=1)
    place[len(sides[0]) :] += 1
    first = angles.searchsorted(angle)
    least, most = np.full(len(x), np.iinfo(np.int64).max), np.zeros(len(x), np.int64)
    for tip, at in pairs(first, angles.searchsorted(angle, side="right") - first):
        before = place[tip] // 2 < np.abs(x[at]) + np.abs(y[at])
        np.minimum.at(least, at[before], place[tip[before]])
        np.maximum.at(most, at[before], place[tip[before]])
    found = np.empty_like(blocked)
    found[order] = ~blocked & (most <= least)
    return found
