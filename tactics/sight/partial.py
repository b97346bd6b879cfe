"""What hampers the lines from one origin to many squares at once: figures, smoke and low cover."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Mask
from tactics.model.derived import derived
from tactics.model.geometry import STEPS, UNIT, Body, Square, centre, whole
from tactics.model.heights import MILLIMETRES, ORDINARY_M
from tactics.model.scene import Scene
from tactics.model.terrain import LOW, Terrain
from tactics.sight import index, relief
from tactics.sight.crossing import across_walls, dips, in_line, leaving
from tactics.sight.directions import Array, all_pairs, grouped, pairs
from tactics.sight.line import low_wall_shelters
from tactics.sight.relief import METRE, NINTHS, ORDINARY, ORDINARY_EYES, Eyes
from tactics.sight.smoke import smoke

_DIRECTIONS = 512
_FEW = 2  # squares, which are quicker tested against every line than filed
_HALF_DIAGONAL = 0.71  # of a square, rounded up
_LOW = [terrain for terrain in Terrain if LOW[terrain]]


def _crossings(
    width: int,
    origin: Square,
    squares: Array,
    targets: Array,
    heights: tuple[Array, Array] | None,
    *,
    own: bool,
) -> Array:
    """For each target, how many of the squares its line crosses. All are flat positions.

    The origin's square never counts, and the target's only with `own`. `heights` are the tops of
    the squares and the ends of the lines, above their start. Then a line must dip below the top.
    """
    counts = np.zeros(len(targets), np.int64)
    others = np.flatnonzero(squares != origin[1] * width + origin[0])
    squares = squares[others]
    if not len(squares):
        return counts
    x, y = squares % width - origin[0], squares // width - origin[1]
    rows = targets // width
    dx, dy = targets - rows * width - origin[0], rows - origin[1]
    depth = abs(x) + abs(y) + (0 if own else 1)
    for target, square in near_lines(x, y, dx, dy, _HALF_DIAGONAL):
        far_x, far_y = dx[target], dy[target]
        crossed = in_line(far_x, far_y, x[square], y[square])
        crossed &= abs(far_x) + abs(far_y) >= depth[square]
        if heights:
            line, met = target[crossed], square[crossed]
            top, rise = heights[0][others[met]], heights[1][line]
            crossed[crossed] = dips(dx[line], dy[line], rise, x[met], y[met], top)
        counts += np.bincount(target[crossed], minlength=len(targets))
    return counts


def near_lines(
    x: Array, y: Array, dx: Array, dy: Array, reach: float
) -> Iterator[tuple[Array, Array]]:
    """Pairs of a target, at dx and dy, and a square that may be within reach of the line to it."""
    if len(x) <= _FEW:
        for square, (a, b) in enumerate(zip(x.tolist(), y.tolist(), strict=True)):
            aside, ahead = dx * b - dy * a, dx * a + dy * b
            # Its direction is off by no more than the angle whose sine is reach / distance.
            room = math.sqrt(max(a * a + b * b - reach * reach, 0)) / reach
            target = np.flatnonzero(abs(aside) * room <= ahead) if room else np.arange(len(dx))
            yield target, np.full_like(target, square)
        return
    # Each square is filed under the directions that it may span.
    angle, half = np.arctan2(y, x), np.arcsin(np.minimum(1, reach / np.hypot(x, y)))
    first = _direction(angle - half)
    squares, direction = all_pairs(first, _direction(angle + half) - first + 1)
    starts, filed = grouped(direction % _DIRECTIONS, squares, _DIRECTIONS)
    direction = _direction(np.arctan2(dy, dx)) % _DIRECTIONS
    first = starts[direction]
    for target, place in pairs(first, starts[direction + 1] - first):
        yield target, filed[place]


def _direction(angle: Array) -> Array:
    """Counted from a turn earlier, so that none is negative."""
    return (angle * (_DIRECTIONS / 2 / np.pi) + _DIRECTIONS).astype(np.int64)


def _above(board: Board, squares: Array, height: int, eyes: Eyes) -> Array:
    """How far what is so high on each flat position is above the eyes."""
    return board.ground.take(squares).astype(np.int64) * NINTHS + (height - eyes.level)


def smoke_crossed(board: Board, origin: Square, eyes: Eyes, smoky: Mask, targets: Array) -> Array:
    """Through how many smoky squares the line to each flat position runs, the origin's left out."""
    squares, heights = np.flatnonzero(smoky), None
    if len(squares) and not relief.is_level(board, eyes):
        tops = _above(board, squares, relief.top_of(board, Terrain.SMOKE), eyes)
        heights = tops, _above(board, targets, ORDINARY_EYES, eyes)
    return _crossings(board.width, origin, squares, targets, heights, own=True)


def behind_figures(scene: Scene, origin: Square, eyes: Eyes, targets: Array) -> Mask:
    """For each of the flat positions, whether somebody standing is in the line to it."""
    board, heights = scene.board, None
    own = scene.by_square.get(origin)
    others = [f for f in scene.figures if not f.down and f is not own]
    squares = board.keys_of(square for f in others for square in f.body.squares)
    if not relief.is_level(board, eyes) or any(f.height_m < ORDINARY_M for f in others):
        heads = [relief.eyes_on(board, f.body).feet + round(f.height_m * METRE) for f in others]
        tops = np.repeat(np.array(heads, np.int64), [f.squares**2 for f in others])
        heights = tops - eyes.level, _above(board, targets, ORDINARY // 2, eyes)
    return _crossings(board.width, origin, squares, targets, heights, own=False) > 0


def veiled(scene: Scene, origin: Square, eyes: Eyes, targets: Mask) -> Mask:
    """`smoke.veils` for each target."""
    board, (x, y), mask = scene.board, origin, smoke(scene)
    flat, hidden = np.flatnonzero(targets), targets.copy()
    if mask[y, x] and relief.is_level(board, eyes):
        found = np.ones(len(flat), bool)
    else:
        found = smoke_crossed(board, origin, eyes, mask, flat) > 0
        if mask[y, x]:
            top = board.ground.item(y, x) * NINTHS + relief.top_of(board, Terrain.SMOKE)
            dx, dy = flat % board.width - x, flat // board.width - y
            found |= dips(dx, dy, _above(board, flat, ORDINARY_EYES, eyes), 0, 0, top - eyes.level)
    hidden.put(flat, found)
    around = np.s_[max(0, y - 1) : y + 2, max(0, x - 1) : x + 2]
    if board.heights:
        hidden[around] &= abs(board.ground[around] - board.ground[y, x]) > _step(board)
    else:
        hidden[around] = False
    return hidden


def _step(board: Board) -> int:
    """The most millimetres between the ground of adjacent squares."""
    return int(board.metres_per_square * MILLIMETRES)


def _overlooked(board: Board, body: Body, origin: Square, x: Array, y: Array) -> Mask:
    """Whether the shooter stands higher than each square by half their distance, or more."""
    above = relief.eyes_on(board, body).feet // NINTHS - board.ground[y, x]
    top, bottom = Fraction(board.metres_per_square * MILLIMETRES, 2).as_integer_ratio()
    squared = ((x - origin[0]) ** 2 + (y - origin[1]) ** 2).astype(object)  # may not fit 64 bits
    return np.asarray((above > 0) & (squared * top**2 <= (above.astype(object) * bottom) ** 2))


@derived
def _beside_low_cover(board: Board) -> Array:
    """Each low square with each that it can shelter: x and y of both, terrain, and index."""
    x, y = (np.repeat(values, len(STEPS)) for values in index.where(board.low.squares))
    dx, dy = np.tile(np.array(STEPS).T, len(x) // len(STEPS))
    columns = np.array([x, y, x + dx, y + dy, board.terrain[y, x], (y + dy) * board.width + x + dx])
    inside = (x + dx >= 0) & (x + dx < board.width) & (y + dy >= 0) & (y + dy < board.height)
    columns = columns[:, inside]
    rise = board.ground[columns[1], columns[0]] - board.ground[columns[3], columns[2]]
    return np.ascontiguousarray(columns[:, (rise >= 0) & (rise <= _step(board))])


def sheltered(scene: Scene, origin: Square, targets: Mask) -> dict[Terrain, Mask]:
    """For each kind of low cover, the targets that it shelters."""
    board = scene.board
    kinds = {terrain: np.zeros(targets.shape, bool) for terrain in _LOW}
    neighbours = _beside_low_cover(board)
    low_x, low_y, x, y, kind, flat = neighbours.take(targets.take(neighbours[5]).nonzero()[0], 1)
    dx, dy, tx, ty = low_x - origin[0], low_y - origin[1], x - origin[0], y - origin[1]
    (left, top), size = body = scene.body_at(origin)
    apart = (low_x < left - 1) | (low_x > left + size) | (low_y < top - 1) | (low_y > top + size)
    for n in np.flatnonzero(~apart).tolist() if board.heights else ():
        apart[n] = not board.adjacent(body, Body((low_x.item(n), low_y.item(n))))
    hit = apart & in_line(tx, ty, dx, dy)
    hit &= np.abs(dx) + np.abs(dy) < np.abs(tx) + np.abs(ty)
    if board.heights:
        hit[hit] = ~_overlooked(board, body, origin, x[hit], y[hit])
    flat, kind = flat[hit], kind[hit]
    for terrain, mask in kinds.items():
        mask.put(flat[kind == terrain.value], True)
    if board.low.walls:
        _behind_low_walls(kinds[Terrain.WAIST_HIGH], scene, origin, targets)
    return kinds


def _under_walls(board: Board, origin: Square, dx: Array, dy: Array, ends: Array) -> Array:
    """`Board.ground_by`, in millimetres, where each line crosses its segment."""
    ax, ay, bx, by = ends
    whole = dx * (by - ay) - dy * (bx - ax)
    part, whole = (ax * by - ay * bx) * np.sign(whole), abs(whole) * UNIT
    x, y = origin[0] * whole + whole // 2 + dx * part, origin[1] * whole + whole // 2 + dy * part
    beside = [board.ground[(y - b) // whole, (x - a) // whole] for a in (0, 1) for b in (0, 1)]
    return np.asarray(np.max(beside, axis=0))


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
        if board.heights:
            under = _under_walls(board, origin, dx[sure], dy[sure], near[:, sure])
            high_enough = under >= board.ground[y[sure], x[sure]]
            sure[sure] = high_enough & ~_overlooked(board, body, origin, x[sure], y[sure])
        mask[y[sure], x[sure]] = True
        doubtful.update(zip(x[close].tolist(), y[close].tolist(), strict=True))
    for square in doubtful:
        if low_wall_shelters(scene, origin, centre(square), None):
            mask[square[1], square[0]] = True
