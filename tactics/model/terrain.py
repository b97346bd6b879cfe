"""The kinds of square."""

from enum import IntEnum

import numpy as np

from tactics.system import bundled

_TRAITS = bundled.data("terrain")


class Terrain(IntEnum):
    FLOOR = 0
    WALL = 1
    DOOR = 2
    OPEN_DOOR = 3
    CUPBOARD = 4
    WAIST_HIGH = 5
    CHEST_HIGH = 6
    WINDOW = 7
    WATER = 8
    SMOKE = 9
    LADDER = 10

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def glyph(self) -> str:
        return str(_TRAITS[self.key]["glyph"])

    @property
    def is_door(self) -> bool:
        return self in (Terrain.DOOR, Terrain.OPEN_DOOR)


GLYPHS = {terrain.glyph: terrain for terrain in Terrain}

# Indexed by terrain, so that a whole board is looked up at once.
FULL = np.array([_TRAITS[terrain.key]["cover"] == "full" for terrain in Terrain])
LOW = np.array([_TRAITS[terrain.key]["cover"] == "low" for terrain in Terrain])
WALKABLE = np.array([_TRAITS[terrain.key]["walkable"] for terrain in Terrain])
