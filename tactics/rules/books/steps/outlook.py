"""The house values of Steps, and how much of every square shows from one of them."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from tactics.model.board import Mask, remembered
from tactics.model.geometry import Square
from tactics.model.house import House
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.sight import index, partial
from tactics.sight.directions import Array
from tactics.sight.widths import visible_widths


@dataclass(frozen=True)
class StepsValues:
    per_step: int
    situation_limit: int
    point_blank_m: Fraction
    figure_hides: Fraction
    least_visible: Fraction
    crossing: int
    zigzag: int
    dim_light: int
    smoke: int
    thick_smoke: int
    glare: int
    glare_degrees: Fraction
    entaria_factor: Fraction


def values_of(house: House) -> StepsValues:
    return house.table("steps", StepsValues)


@dataclass(frozen=True)
class Outlook:
    """The board from one square, before any figure is counted."""

    width: Array
    seen: Mask
    # The squares of which anything shows, which on a large map are few, and for each of those:
    showing: Array  # flat positions
    hidden: Array  # the share of the height behind low cover
    murky: Mask  # behind too much painted smoke


def too_little(house: House, share: Array) -> Mask:
    # Rounded, so that an exact eighth falls on the same side as it does in `assess`.
    rounded = share.round(9)
    little: Mask = (rounded < float(values_of(house).least_visible)) | (rounded == 0)
    return little


def outlook_from(scene: Scene, origin: Square) -> Outlook:
    def survey() -> Outlook:
        house, board = scene.house, scene.board
        width = remembered(
            board, ("widths", origin), lambda: visible_widths(board, origin, index.clear(board))
        )
        some = width > 0
        showing = np.flatnonzero(some)
        hidden, seen = np.zeros(len(showing)), np.zeros_like(some)
        for terrain, mask in partial.sheltered(scene, origin, some).items():
            hidden = np.maximum(hidden, mask.take(showing) * float(house.hides(terrain)))
        smoke = board.terrain == Terrain.SMOKE.value
        thick = partial.times_crossed(board, origin, smoke, some, own_square=True).take(showing)
        murky = thick >= values_of(house).thick_smoke
        seen.put(showing, ~(murky | too_little(house, width.take(showing) * (1 - hidden))))
        return Outlook(width, seen, showing, hidden, murky)

    return remembered(scene.board, (scene.house.key, origin, scene.body_at(origin)), survey)
