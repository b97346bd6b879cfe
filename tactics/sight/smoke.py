"""What a grenade reaches, and what its smoke hides."""

from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Mask, Spot, Wall, remembered
from tactics.model.derived import derived
from tactics.model.geometry import Square, adjacent, centre, square_at
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.sight.field import field_of_fire, within
from tactics.sight.trace import squares_crossed


def reached(board: Board, at: Square, radius_m: Fraction) -> Mask:
    return within(board, centre(at), radius_m) & field_of_fire(board, at)


@derived
def painted_smoke(board: Board) -> Mask:
    painted: Mask = board.terrain == Terrain.SMOKE.value
    return painted


def smoke(scene: Scene) -> Mask:
    """The squares in a grenade's smoke. It follows the walls and doors as they stand."""
    board = scene.board

    def spread() -> Mask:
        found = np.zeros(board.terrain.shape, bool)
        for at, radius_m in scene.smokes:
            found |= reached(board, at, radius_m)
        return found

    return remembered(board, ("smoke", scene.smokes), spread)


def veils(scene: Scene, origin: Square, target: Spot) -> bool:
    """Whether smoke lies on the line, at either end too. From next to it, all is seen."""
    if not scene.smokes:
        return False
    end = target.middle if isinstance(target, Wall) else centre(target)
    if adjacent(origin, square_at(end)) or origin == square_at(end):
        return False
    mask, squares = smoke(scene), (origin, *squares_crossed(origin, end))
    return any(scene.board.holds(square) and mask[square[1], square[0]] for square in squares)
