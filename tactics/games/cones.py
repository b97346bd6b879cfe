"""How long a cone is that is aimed at a square."""

import math
from fractions import Fraction

from tactics.games import game_of
from tactics.model.figure import Figure
from tactics.model.geometry import Distance, Square, centre
from tactics.model.scene import Scene


def length_to(
    scene: Scene, shooter: Figure, aim: Square, wanted: Fraction | None = None
) -> Fraction:
    """Unless another is wanted, up to the next tenth of a metre, so that the aim is inside."""
    distance = Distance.of(
        centre(shooter.body.nearest(aim)), centre(aim), scene.board.metres_per_square
    )
    length = wanted or Fraction(math.isqrt(math.ceil(distance.squared * 100) - 1) + 1, 10)
    return min(length, game_of(scene).reach(scene, shooter) or length)
