"""How bright each square is: the map's own level, raised by every lamp with a free line to it."""

from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Lamp, Light, Mask, Spot, middle, remembered
from tactics.model.derived import derived
from tactics.model.geometry import Distance, is_centre, square_at
from tactics.model.scene import Scene
from tactics.sight import index
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire, within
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
    for lamp in lamps if board.light is not Light.BRIGHT else ():
        bright = within(board, lamp.point, lamp.radius_m)
        lit = _lit(board, lamp, bright | within(board, lamp.point, lamp.radius_m * spread))
        levels[lit] = np.maximum(levels[lit], np.where(bright[lit], Light.BRIGHT, Light.DIM))
    return levels


def _lit(board: Board, lamp: Lamp, near: Mask) -> Mask:
    if is_centre(lamp.point) and board.holds(square_at(lamp.point)):
        return near & field_of_fire(board, square_at(lamp.point))
    lit = near & index.clear(board)
    for y, x in np.argwhere(lit).tolist():
        lit[y, x] = _shines_on(board, lamp, (x, y))
    return lit
