"""What hampers the lines from one origin to many squares at once: figures, smoke and low cover."""

import numpy as np

from tactics.model.board import Board, Mask
from tactics.model.derived import derived
from tactics.model.geometry import STEPS, UNIT, Square, centre, whole
from tactics.model.scene import Scene
from tactics.model.terrain import LOW, Terrain
from tactics.sight import index
from tactics.sight.crossing import across_walls, in_line, leaving
from tactics.sight.directions import Array, all_pairs, grouped, pairs
from tactics.sight.line import low_wall_shelters
from tactics.sight.smoke import smoke

_DIRECTIONS = 512
_HALF_DIAGONAL = 0.71  # of a square, rounded up
_LOW = [terrain for terrain in Terrain if LOW[terrain]]


def _crossings(width: int, origin: Square, squares: Array, targets: Array, *, own: bool) -> Array:
    """For each target, how many of the squares its line crosses. All are flat positions.

    The origin's square never counts, and the target's only with `own`.
    """
    counts = np.zeros(len(targets), np.int64)
    squares = squares[squares != origin[1] * width + origin[0]]
    if not len(squares):
        return counts
    x, y = squares % width - origin[0], squares // width - origin[1]
    rows = targets // width
    dx, dy = targets - rows * width - origin[0], rows - origin[1]
    # Each square is filed under the directions that it may span, so that few pairs are tested.
    angle, half = np.arctan2(y, x), np.arcsin(_HALF_DIAGONAL / np.hypot(x, y))
    first = _direction(angle - half)
    square, direction = all_pairs(first, _direction(angle + half) - first + 1)
    starts, filed = grouped(direction % _DIRECTIONS, square, _DIRECTIONS)
    direction = _direction(np.arctan2(dy, dx)) % _DIRECTIONS
    first, depth = starts[direction], abs(x) + abs(y) + (0 if own else 1)
    for target, place in pairs(first, starts[direction + 1] - first):
        far_x, far_y, square = dx[target], dy[target], filed[place]
        crossed = in_line(far_x, far_y, x[square], y[square])
        crossed &= abs(far_x) + abs(far_y) >= depth[square]
        counts += np.bincount(target[crossed], minlength=len(targets))
    return counts


def _direction(angle: Array) -> Array:
    """Counted from a turn earlier, so that none is negative."""
    return (angle * (_DIRECTIONS / 2 / np.pi) + _DIRECTIONS).astype(np.int64)


def times_crossed(origin: Square, squares: Mask, targets: Array) -> Array:
    """How many of `squares` the line to each flat position crosses, the origin's left out."""
    return _crossings(squares.shape[1], origin, np.flatnonzero(squares), targets, own=True)


def behind_figures(scene: Scene, origin: Square, targets: Array) -> Mask:
    """For each of the flat positions, whether the line to it crosses somebody standing."""
    width, bodies = scene.board.width, (figure.body for figure in scene.figures if not figure.down)
    squares = [y * width + x for body in bodies if not body.holds(origin) for x, y in body.squares]
    return _crossings(width, origin, np.array(squares, np.int64), targets, own=False) > 0


def veiled(scene: Scene, origin: Square, targets: Mask) -> Mask:
    """`smoke.veils` for each target."""
    (x, y), mask = origin, smoke(scene)
    hidden = targets.copy()
    if not mask[y, x]:
        hidden[targets] = times_crossed(origin, mask, np.flatnonzero(targets)) > 0
    hidden[max(0, y - 1) : y + 2, max(0, x - 1) : x + 2] = False
    return hidden


@derived
def _beside_low_cover(board: Board) -> Array:
    """Each low square with each next to it: x and y of both, terrain, and the second's index."""
    x, y = (np.repeat(values, len(STEPS)) for values in index.where(board.low.squares))
    dx, dy = np.tile(np.array(STEPS).T, len(x) // len(STEPS))
    columns = np.array([x, y, x + dx, y + dy, board.terrain[y, x], (y + dy) * board.width + x + dx])
    inside = (x + dx >= 0) & (x + dx < board.width) & (y + dy >= 0) & (y + dy < board.height)
    return np.ascontiguousarray(columns[:, inside])


def sheltered(scene: Scene, origin: Square, targets: Mask) -> dict[Terrain, Mask]:
    """For each kind of low cover, the targets that it shelters."""
    board = scene.board
    kinds = {terrain: np.zeros(targets.shape, bool) for terrain in _LOW}
    neighbours = _beside_low_cover(board)
    low_x, low_y, x, y, kind, flat = neighbours.take(targets.take(neighbours[5]).nonzero()[0], 1)
    dx, dy, tx, ty = low_x - origin[0], low_y - origin[1], x - origin[0], y - origin[1]
    (left, top), size = scene.body_at(origin)
    apart = (low_x < left - 1) | (low_x > left + size) | (low_y < top - 1) | (low_y > top + size)
    hit = apart & in_line(tx, ty, dx, dy)
    hit &= np.abs(dx) + np.abs(dy) < np.abs(tx) + np.abs(ty)
    flat, kind = flat[hit], kind[hit]
    for terrain, mask in kinds.items():
        mask.put(flat[kind == terrain.value], True)
    if board.low.walls:
        _behind_low_walls(kinds[Terrain.WAIST_HIGH], scene, origin, targets)
    return kinds


def _behind_low_walls(mask: Mask, scene: Scene, origin: Square, targets: Mask) -> None:
    board, reach, body = scene.board, scene.house.board.low_wall_reach, scene.body_at(origin)
    ends = index.segments(board.low).ends
    corners = ends.reshape(-1, 2, 2) / UNIT
    size = (board.width, board.height)
    low = np.clip(np.floor(corners.min(axis=1) - float(reach)), 0, size).astype(np.int64)
    span = np.clip(np.ceil(corners.max(axis=1) + float(reach)), 0, size).astype(np.int64) - low
    doubtful: set[Square] = set()
    for owner, cell in pairs(np.zeros(len(ends), np.int64), span.prod(axis=1)):
        x, y = low[owner, 0] + cell % span[owner, 0], low[owner, 1] + cell // span[owner, 0]
        wall, x, y = (values[targets[y, x]] for values in (owner, x, y))
        dx, dy = x - origin[0], y - origin[1]
        length, near = np.hypot(dx, dy), (ends[wall] - np.tile(whole(centre(origin)), 2)).T
        first = np.maximum(leaving(body, origin, dx, dy, float(reach)), length - float(reach))
        sure, close = across_walls(dx, dy, length, near, first, length)
        mask[y[sure], x[sure]] = True
        doubtful.update(zip(x[close].tolist(), y[close].tolist(), strict=True))
    for square in doubtful:
        if low_wall_shelters(scene, origin, centre(square), None):
            mask[square[1], square[0]] = True
