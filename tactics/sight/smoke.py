"""What a grenade reaches, and what its smoke hides."""

from fractions import Fraction

import numpy as np

from tactics.model.board import Board, Mask, Spot, middle, remembered
from tactics.model.derived import derived
from tactics.model.geometry import Body, Point, Square, centre, square_at
from tactics.model.heights import to_the_millimetre
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.sight.field import field_of_fire, within
from tactics.sight.slope import Eyeline, standing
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


def smoke_top(board: Board, square: Square) -> Fraction | None:
    rise = board.tops.of(Terrain.SMOKE)
    return None if rise is None else board.ground_at(square) + to_the_millimetre(rise)


def clouded(scene: Scene, origin: Square, end: Point) -> list[Square]:
    """The squares of a line that lie in a grenade's smoke, on the plan."""
    mask, squares = smoke(scene), (origin, *squares_crossed(origin, end))
    return [at for at in squares if scene.board.holds(at) and mask[at[1], at[0]]]


def veils(scene: Scene, origin: Square, target: Spot, eyeline: Eyeline | None = None) -> bool:
    """Whether smoke lies on the line, at either end too. From next to it, all is seen."""
    if not scene.smokes:
        return False
    board, end = scene.board, middle(target)
    if board.adjacent(Body(origin), Body(square_at(end))) or origin == square_at(end):
        return False
    if not (eyeline or board.is_flat):
        eyeline = Eyeline(board, standing(board, centre(origin)), standing(board, end))
    smoky = clouded(scene, origin, end)
    return any(not eyeline or eyeline.dips(square, smoke_top(board, square)) for square in smoky)
