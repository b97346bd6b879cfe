"""How long a cone is that is aimed at a square."""

import math
from fractions import Fraction

from tactics.games import game_of
from tactics.model.figure import Figure
from tactics.model.geometry import Distance, Square, centre
from tactics.model.scene import Scene


def rounded_up(distance: Distance) -> Fraction:
    """To the next tenth of a metre, so that the far end is inside."""
    squared = math.ceil(distance.squared * 100)
    return Fraction(math.isqrt(squared - 1) + 1 if squared else 0, 10)


def length_to(
    scene: Scene, shooter: Figure, aim: Square, wanted: Fraction | None = None
) -> Fraction:
    """Unless another is wanted, just long enough to hold the aim."""
    distance = Distance.of(
        centre(shooter.body.nearest(aim)), centre(aim), scene.board.metres_per_square
    )
    length = wanted or rounded_up(distance)
    return min(length, game_of(scene).reach(scene, shooter) or length)
