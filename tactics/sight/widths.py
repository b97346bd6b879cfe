"""The visible width of every square at once, in floats, for shading and for fog under Steps.

The view is cut into sectors that each end on one straight wall; a square's width is what those
sectors leave of its segment. A shot is never decided here, but by `share`.
"""

import numpy as np
import shapely

from tactics.model.board import Board, Mask
from tactics.model.derived import derived
from tactics.model.geometry import UNIT, Square, centre
from tactics.sight import compiled, index, sectors
from tactics.sight.directions import Array, pairs


def _faces(solid: Mask) -> Array:
    """Upper and lower faces are kept apart: joined, they would cross others at a pinch."""
    padded = np.pad(solid, ((1, 1), (0, 0)))
    above, below = padded[:-1], padded[1:]
    return np.concatenate([index.runs_of(above & ~below), index.runs_of(below & ~above)])


@derived
def _outline(board: Board) -> Array:
    """Rows of ax, ay, bx, by for the faces of all full cover. No two of them cross."""
    solid = board.fixed.squares | board.loose.squares
    (y, x0, x1), (x, y0, y1) = _faces(solid).T, _faces(solid.T).T
    faces = np.concatenate([np.column_stack([x0, y, x1, y]), np.column_stack([x, y0, x, y1])])
    thin = np.concatenate([index.segments(layer).ends for layer in board.full_cover]) / UNIT
    if not len(thin):
        return np.ascontiguousarray(faces, np.float64)
    lines = shapely.multilinestrings(np.concatenate([faces, thin]).reshape(-1, 2, 2))
    points, part = shapely.get_coordinates(
        shapely.get_parts(shapely.unary_union(lines)), return_index=True
    )
    pieces: Array = np.hstack([points[:-1], points[1:]])[part[:-1] == part[1:]]
    return np.ascontiguousarray(pieces)


def _sectors(faces: Array, origin: Square) -> tuple[Array, Array]:
    """The angles that bound the sectors, and for each the (u, v) of its wall, ux + vy = 1."""
    ends = (faces - centre(origin) * 2).T
    turn = ends[0] * ends[3] - ends[1] * ends[2]
    ax, ay, bx, by = np.where(turn > 0, ends, ends[[2, 3, 0, 1]])[:, np.abs(turn) > 1e-9]
    walls = np.array([by - ay, ax - bx]) / (ax * by - ay * bx)
    low, high = np.arctan2(ay, ax), np.arctan2(by, bx)
    bounds = np.unique(np.concatenate([low, high, [-np.pi, np.pi]]))
    middle = (bounds[:-1] + bounds[1:]) / 2
    nearest = np.full(len(middle), -1)
    _nearest_walls(walls, (ax, ay, bx, by), low, high, middle, nearest)
    changes = np.flatnonzero(np.concatenate([[True], nearest[1:] != nearest[:-1]]))
    open_sky = np.zeros((2, 1))
    return np.append(bounds[changes], np.pi), np.hstack([walls, open_sky])[:, nearest[changes]]


def _nearest_walls(
    walls: Array, ends: tuple[Array, ...], low: Array, high: Array, middle: Array, nearest: Array
) -> None:
    (ax, ay, bx, by), closeness = ends, np.zeros(len(middle))
    cos, sin = np.cos(middle), np.sin(middle)
    gap = np.hypot(*(np.maximum(0, np.maximum(np.minimum(a, b), -np.maximum(a, b)))
                     for a, b in ((ax, bx), (ay, by))))  # fmt: skip
    order, live, start = np.argsort(gap), np.arange(len(middle)), 0
    while start < len(order):
        batch = order[start : start * 3 + 64]
        start += len(batch)
        live = live[closeness[live] * gap[batch[0]] < 1]
        first = middle[live].searchsorted(low[batch])
        stop = middle[live].searchsorted(high[batch]) + (high[batch] < low[batch]) * len(live)
        for owner, position in pairs(first, stop - first):
            wall, sector = batch[owner], live.take(position, mode="wrap")
            close = walls[0, wall] * cos[sector] + walls[1, wall] * sin[sector]
            np.maximum.at(closeness, sector, close)
            best = close == closeness[sector]
            nearest[sector[best]] = wall[best]


def _box_round(bounds: Array, walls: Array, origin: Square, shape: tuple[int, ...]) -> Mask:
    """The rectangle that holds all that is seen, which indoors is a small part of the map."""
    far = 4 * max(shape)
    # Where a sector is open, its ends alone would miss the bulge between them.
    axes = np.pi * np.array([-0.5, 0, 0.5])
    angles = np.concatenate([bounds[:-1], bounds[1:], axes])
    u, v = np.hstack([walls, walls, walls[:, bounds.searchsorted(axes, side="right") - 1]])
    cos, sin = np.cos(angles), np.sin(angles)
    reach = 1 / np.maximum(u * cos + v * sin, 1 / far)
    x, y = origin[0] + reach * cos, origin[1] + reach * sin
    box = np.zeros(shape, bool)
    box[
        max(0, int(y.min()) - 1) : int(y.max()) + 3, max(0, int(x.min()) - 1) : int(x.max()) + 3
    ] = True
    return box


def _thrice(bounds: Array, walls: Array) -> tuple[Array, Array]:
    """A turn before and a turn after, so that no square's angles wrap round."""
    turns = [bounds[:-1] - 2 * np.pi, bounds[:-1], bounds + 2 * np.pi]
    return np.concatenate(turns), np.ascontiguousarray(np.concatenate([walls] * 3, axis=1))


def visible_widths(board: Board, origin: Square, targets: Mask) -> Array:
    faces = _outline(board)
    if kernels := compiled.kernels:
        horizon, keep = np.empty((2, sectors.BINS)), np.zeros(len(faces), bool)
        kernels.unhidden(faces, *centre(origin), horizon, keep)
        bounds, walls = kernels.cut(faces, keep, *centre(origin))
        widths = kernels.widths(bounds, walls, horizon, np.ascontiguousarray(targets), *origin)
    else:
        widths = _swept(*_sectors(faces, origin), origin, targets)
    widths[origin[1], origin[0]] = 1
    return widths


def _swept(bounds: Array, walls: Array, origin: Square, targets: Mask) -> Array:
    targets = targets & _box_round(bounds, walls, origin, targets.shape)
    bounds, walls = _thrice(bounds, walls)
    x, y = index.where(targets)
    dx, dy = x - origin[0], y - origin[1]
    length, angle = np.maximum(np.sqrt(dx * dx + dy * dy), 1), np.arctan2(dy, dx)
    half = np.arctan2(0.5, length)
    first = bounds.searchsorted(angle - half, side="right") - 1
    count = bounds.searchsorted(angle + half) - first
    # Most squares lie in one sector and well to one side of its wall: all or nothing of them shows.
    clearance = 1 - walls[0, first] * dx - walls[1, first] * dy
    plain = (count == 1) & (np.abs(clearance) > 0.51 * np.hypot(*walls)[first])
    seen = (plain & (clearance > 0)).astype(np.float64)
    for target, sector in pairs(first, count * ~plain):
        u, v = walls[:, sector]
        tx, ty, far, wide = dx[target], dy[target], length[target], half[target]
        left = np.tan(np.maximum(bounds[sector] - angle[target], -wide))
        right = np.tan(np.minimum(bounds[sector + 1] - angle[target], wide))
        # Positive on the shooter's side of the sector's wall, and linear along the segment.
        base, lean = 1 - u * tx - v * ty, u * ty - v * tx
        # A wall that lies along the segment hides it; rounding must not put it a hair behind.
        base[np.abs(base) + np.abs(lean) < 1e-11] = -1
        one, other = base + lean * left, base + lean * right
        before = (np.maximum(one, 0) + np.maximum(other, 0)) / (abs(one) + abs(other) + 1e-300)
        seen += np.bincount(target, before * (right - left) * far, len(x))
    widths = np.zeros(targets.shape)
    widths[y, x] = seen
    return widths
