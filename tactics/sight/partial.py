"""What hampers the lines from one origin to many squares at once: figures, smoke and low cover."""

import numpy as np

from tactics.model.board import Board, Mask
from tactics.model.derived import derived
from tactics.model.geometry import STEPS, UNIT, Square, centre, whole
from tactics.model.scene import Scene
from tactics.model.terrain import LOW, Terrain
from tactics.sight import directions, index
from tactics.sight.crossing import across_walls, in_line, leaving
from tactics.sight.directions import Array, pairs
from tactics.sight.line import low_wall_shelters
from tactics.sight.smoke import smoke

_FEW = 8  # squares, up to which trying each on every target is quicker than sorting the targets
_LOW = [terrain for terrain in Terrain if LOW[terrain]]


def times_crossed(
    board: Board, origin: Square, squares: Mask, targets: Mask, *, own_square: bool
) -> Array:
    """How many of `squares` the line to each target crosses, the origin's left out."""
    counts = np.zeros(squares.shape, np.int16)
    if not squares.any():
        return counts
    table, places = directions.for_board(board), index.where(targets)
    cells, crossed = (table.cells(origin, x, y) for x, y in (places, index.where(squares)))
    ranks, steps = table.rank.take(cells), table.steps.take(cells)
    first, depth = table.first.take(crossed), table.steps.take(crossed) + (not own_square)
    stop = first + table.count.take(crossed)
    if len(crossed) <= _FEW:
        turned = ranks + (ranks < first[:, None]) * len(table.bearings)
        counts[places[::-1]] = ((turned < stop[:, None]) & (steps >= depth[:, None])).sum(axis=0)
        return counts
    order = np.argsort(ranks)
    ranks, steps = ranks[order], steps[order]
    twice = np.concatenate([ranks, ranks + len(table.bearings)])
    low = twice.searchsorted(first)
    found = np.zeros(len(ranks), np.int64)
    for square, position in pairs(low, twice.searchsorted(stop) - low):
        target = position % len(ranks)
        found += np.bincount(order[target[steps[target] >= depth[square]]], minlength=len(ranks))
    counts[places[::-1]] = np.minimum(found, 4096)
    return counts


def behind_figures(scene: Scene, origin: Square, targets: Array) -> Mask:
    """For each of the flat positions, whether the line to it crosses somebody standing."""
    board = scene.board
    bodies = (figure.body for figure in scene.figures if not figure.down)
    squares = [square for body in bodies if not body.holds(origin) for square in body.squares]
    if len(squares) > _FEW:
        standing, wanted = np.zeros((2, *board.terrain.shape), bool)
        standing.put([y * board.width + x for x, y in squares], True)
        wanted.put(targets, True)
        return times_crossed(board, origin, standing, wanted, own_square=False).take(targets) > 0
    rows = targets // board.width
    dx, dy = targets - rows * board.width - origin[0], rows - origin[1]
    behind = np.zeros(len(targets), bool)
    for x, y in ((x - origin[0], y - origin[1]) for x, y in squares):
        on = in_line(dx, dy, x, y).nonzero()[0]
        far_x, far_y = dx[on], dy[on]
        behind[on] |= (far_x * x > -far_y * y) & (abs(far_x) + abs(far_y) > abs(x) + abs(y))
    return behind


def veiled(scene: Scene, origin: Square, targets: Mask) -> Mask:
    """`smoke.veils` for each target."""
    (x, y), mask = origin, smoke(scene)
    hidden = targets.copy()
    if not mask[y, x]:
        hidden = times_crossed(scene.board, origin, mask, targets, own_square=True) > 0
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
