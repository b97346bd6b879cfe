"""How bright each square is: the map's own level, raised by every lamp with a free line to it."""

import math
from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Lamp, Light, Mask, Spot, middle
from tactics.model.derived import derived
from tactics.model.geometry import UNIT, Distance, is_centre, square_at, whole
from tactics.model.scene import Scene
from tactics.sight import index
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire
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
    lit = (light_from(scene, lamp, square, at_object=at_object) for lamp in board.lamps)
    return max([board.light, *lit])


@derived
def _worked_out(board: Board) -> dict[Fraction, Array]:
    return {}


def light_levels(scene: Scene) -> Array:
    """`light_at` for every square that is clear of full cover."""
    board, spread = scene.board, scene.house.board.dim_radius
    known = _worked_out(board)
    if spread not in known:
        levels = np.full(board.terrain.shape, board.light, np.uint8)
        for lamp in board.lamps if board.light is not Light.BRIGHT else ():
            bright = _around(board, lamp, lamp.radius_m)
            lit = _lit(board, lamp, bright | _around(board, lamp, lamp.radius_m * spread))
            levels[lit] = np.maximum(levels[lit], np.where(bright[lit], Light.BRIGHT, Light.DIM))
        known[spread] = levels
    return known[spread]


def _around(board: Board, lamp: Lamp, metres: Fraction) -> Mask:
    x, y = board.coordinates
    lamp_x, lamp_y = whole(lamp.point)
    squared = (x * UNIT + UNIT // 2 - lamp_x) ** 2 + (y * UNIT + UNIT // 2 - lamp_y) ** 2
    near: Mask = squared <= min(math.floor((metres / board.metres_per_square * UNIT) ** 2), 2**62)
    return near


def _lit(board: Board, lamp: Lamp, near: Mask) -> Mask:
    if is_centre(lamp.point) and board.holds(square_at(lamp.point)):
        return near & field_of_fire(board, square_at(lamp.point))
    lit = near & index.clear(board)
    for y, x in np.argwhere(lit).tolist():
        lit[y, x] = _shines_on(board, lamp, (x, y))
    return lit
