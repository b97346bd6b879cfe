"""How bright each square is: the map's own level, raised by every lamp with a free line to it."""

import hashlib
import math
from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Lamp, Light, Spot, middle, remembered
from tactics.model.cache import cached
from tactics.model.derived import derived
from tactics.model.geometry import UNIT, Distance, is_centre, square_at, whole
from tactics.model.scene import Scene
from tactics.model.terrain import FULL
from tactics.sight import beams, compiled, index
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire, reach
from tactics.sight.trace import trace


def _shines_on(board: Board, lamp: Lamp, spot: Spot, *, at_object: bool = False) -> bool:
    ignoring = spot if at_object else None
    return not trace(board.full_cover, lamp.point, middle(spot), ignoring).blocked


def light_from(scene: Scene, lamp: Lamp, square: Spot, *, at_object: bool = False) -> Light:
    distance = Distance.of(lamp.point, middle(square), scene.board.metres_per_square)
    bright = distance.within(lamp.radius_m)
    near = bright or distance.within(lamp.radius_m * scene.house.board.dim_radius)
    if not (near and _shines_on(scene.board, lamp, square, at_object=at_object)):
        return Light.DARK
    return Light.BRIGHT if bright else Light.DIM


def light_at(scene: Scene, square: Spot, *, at_object: bool = False) -> Light:
    """With `at_object`, the light on what is there, which never stands in its own shadow."""
    board = scene.board
    if board.light is Light.BRIGHT:
        return board.light
    lamps = (*board.lamps, *scene.loose_lamps)
    least: Light = board.light
    if board.lit and isinstance(square, tuple) and not at_object and board.holds(square):
        lamps, least = scene.loose_lamps, Light(board.lit[square[1] * board.width + square[0]])
    lit = (light_from(scene, lamp, square, at_object=at_object) for lamp in lamps)
    return max([least, *lit, *(level for level in Light if (square, level) in scene.glow)])


@derived
def _worked_out(board: Board) -> dict[Fraction, Array]:
    return {}


def light_levels(scene: Scene) -> Array:
    """`light_at` for every square that is clear of full cover."""
    board, spread = scene.board, scene.house.board.dim_radius
    known = _worked_out(board)
    if board.lit:
        known[spread] = np.frombuffer(board.lit, np.uint8).reshape(board.terrain.shape)
    elif spread not in known:
        everywhere = np.full(board.terrain.shape, board.light, np.uint8)
        known[spread] = _raised(scene, everywhere, board.lamps)
    if board.light is Light.BRIGHT or not (scene.loose_lamps or scene.glow):
        return known[spread]

    def with_loose_lamps() -> Array:
        levels = _raised(scene, known[spread].copy(), scene.loose_lamps)
        for (x, y), level in scene.glow:
            levels[y, x] = max(levels[y, x], level)
        return levels

    return remembered(board, ("light", scene.air), with_loose_lamps)


def _raised(scene: Scene, levels: Array, lamps: tuple[Lamp, ...]) -> Array:
    board, spread = scene.board, scene.house.board.dim_radius
    if board.light is Light.BRIGHT or not lamps:
        return levels
    radii = [_radii(board, lamp, spread) for lamp in lamps]
    places = [
        (*whole(lamp.point), math.isqrt(dim)) for lamp, (_, dim) in zip(lamps, radii, strict=True)
    ]
    for lamp, own, near in zip(
        lamps, radii, index.near_each(beams.cover(board), places), strict=True
    ):
        part, shed = _pool(board, lamp, *own, near)
        np.maximum(levels[part], shed, out=levels[part])
    return levels


def _radii(board: Board, lamp: Lamp, spread: Fraction) -> tuple[int, int]:
    """Of bright and of dim light, as `reach` gives them."""
    bright = reach(board, lamp.radius_m)
    return bright, max(bright, reach(board, lamp.radius_m * spread))


def _buried(board: Board, lamp: Lamp, near: Array) -> bool:
    """A lamp may sit on the face of cover, but not inside a square, nor at a centre on a wall."""
    (x, y), square = whole(lamp.point), square_at(lamp.point)
    if board.holds(square):
        return bool(x % UNIT and y % UNIT and FULL[board.terrain_at(square)])
    ax, ay, bx, by = (near - (x, y, x, y)).T
    return is_centre(lamp.point) and bool(((ax * by == ay * bx) & (ax * bx <= -ay * by)).any())


def _pool(
    board: Board, lamp: Lamp, bright: int, dim: int, near: Array
) -> tuple[tuple[slice, slice], Array]:
    """The part of the board round a lamp, and its light there.

    It is kept by the cover in that part, so a change elsewhere does not work it out again.
    """
    (x, y), radius = whole(lamp.point), math.isqrt(dim)
    rows, columns = part = (
        slice(max(0, (y - radius) // UNIT), max(0, (y + radius) // UNIT + 1)),
        slice(max(0, (x - radius) // UNIT), max(0, (x + radius) // UNIT + 1)),
    )
    clear = index.clear(board)[part]

    def shed() -> Array:
        dx, dy = (
            np.arange(span.start, span.start + count) * UNIT + UNIT // 2 - at
            for span, count, at in ((columns, clear.shape[1], x), (rows, clear.shape[0], y))
        )
        squared, square = dx**2 + dy[:, None] ** 2, square_at(lamp.point)
        lit, on_board = clear & (squared <= dim), board.holds(square)
        if on_board and is_centre(lamp.point):
            lit &= field_of_fire(board, square)[part]
        elif _buried(board, lamp, near):
            lit[:] = False
        elif on_board and compiled.kernels and (tiled := beams.tiled(board)):
            free = np.zeros(board.terrain.shape, bool)
            free.put(compiled.kernels.reached(*tiled, x, y, 2 * radius + 2), True)
            lit &= free[part]
        else:
            i, j = index.where(lit)
            lit[j, i] = beams.free(near - (x, y, x, y), dx[i], dy[j])
        levels: Array = lit * np.where(squared <= bright, Light.BRIGHT, Light.DIM)
        return levels.astype(np.uint8)

    around = hashlib.blake2b(near.tobytes() + clear.tobytes()).digest()
    return part, cached(("lamp", x, y, bright, dim, clear.shape, around), shed)
