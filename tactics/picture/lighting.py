"""Night and lamplight as shapes."""

import numpy as np

from tactics.model.board import Light
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.picture.shapes import Fill, Layer, Squares
from tactics.sight.light import light_levels

_NIGHT: dict[int, Fill] = {
    Light.DARK: Fill((6, 10, 36, 190)),
    Light.DIM: Fill((26, 24, 62, 118)),
    Light.BRIGHT: Fill((255, 190, 84, 62)),
}


def night(scene: Scene) -> Layer:
    if scene.board.light is Light.BRIGHT:
        return ()
    walls = scene.board.terrain == Terrain.WALL
    return (Squares(np.where(walls, Light.DIM, light_levels(scene)), _NIGHT),)
