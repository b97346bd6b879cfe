"""How high things are. Ground is counted in whole millimetres, so that every line is exact."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from tactics.model.terrain import Terrain

MILLIMETRES = 1000
ORDINARY_M = Decimal("1.8")  # a standing figure that does not say otherwise
EYES = Fraction(8, 9)  # of a figure's height


@lru_cache(maxsize=4096)  # a fraction is slow to make
def in_metres(millimetres: int) -> Fraction:
    return Fraction(millimetres, MILLIMETRES)


def to_the_millimetre(metres: Fraction | Decimal) -> Fraction:
    return in_metres(round(metres * MILLIMETRES))


@dataclass(frozen=True)
class Tops:
    """House values: how far things rise above their ground, in metres. 0 is without end."""

    wall_m: Fraction = Fraction(0)
    door_m: Fraction = Fraction(0)
    cupboard_m: Fraction = Fraction(2)
    smoke_m: Fraction = Fraction(3)

    def of(self, terrain: Terrain) -> Fraction | None:
        """Of full cover or smoke. None if it has no top."""
        tops = {
            Terrain.WALL: self.wall_m,
            Terrain.DOOR: self.door_m,
            Terrain.CUPBOARD: self.cupboard_m,
            Terrain.SMOKE: self.smoke_m,
        }
        return tops[terrain] or None
