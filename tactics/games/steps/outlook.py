"""The house values of Steps, and how much of every square shows from one of them."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from tactics.model.board import Mask, remembered
from tactics.model.derived import derived
from tactics.model.geometry import STEPS, Body, Square, centre
from tactics.model.house import House
from tactics.model.scene import Scene
from tactics.model.terrain import LOW, Terrain
from tactics.sight import index, partial, relief
from tactics.sight.directions import Array
from tactics.sight.field import field_from_point, field_of_fire
from tactics.sight.relief import Eyes
from tactics.sight.shadowcast import ANY_DISTANCE
from tactics.sight.smoke import painted_smoke
from tactics.sight.view import visible_widths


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

    @cached_property
    def floats(self) -> tuple[float, float]:
        """The least share that is seen, and the share that a figure in the line leaves."""
        return float(self.least_visible), float(1 - self.figure_hides)

    @cached_property
    def glare_cosine_squared(self) -> Fraction:
        """With the cosine's sign. Exact for 30°, 45°, 60° and 90°, which lines can tie with."""
        cosine = math.cos(math.radians(min(180.0, float(self.glare_degrees))))
        return Fraction(cosine * abs(cosine)).limit_denominator()


def values_of(house: House) -> StepsValues:
    return house.table("steps", StepsValues)


@dataclass(frozen=True)
class Outlook:
    """The board from one square, before any figure is counted."""

    seen: Mask
    seen_past_figures: Mask  # wide enough that a figure in the line would not hide it
    # The squares of which anything shows, which on a large map are few, and for each of those:
    showing: Array  # flat positions
    width: Array  # the share that shows
    hidden: Array  # the share of the height behind low cover, or behind tops under the line
    smoky: Mask  # behind too much painted smoke


@dataclass(frozen=True)
class _Widths:
    """Only where anything shows: a whole map for each of a crowd would overflow the cache."""

    showing: Array
    shares: Array


@derived
def _hides(house: House) -> dict[Terrain, float]:
    return {terrain: float(house.hides(terrain)) for terrain in Terrain if LOW[terrain]}


def too_little(house: House, share: Array) -> Mask:
    # Rounded, so that an exact eighth falls on the same side as it does in `assess`.
    rounded = share.round(9)
    little: Mask = (rounded < values_of(house).floats[0]) | (rounded == 0)
    return little


def outlook_from(scene: Scene, origin: Square, eyes: Eyes | None = None) -> Outlook:
    """Through the eyes of an ordinary figure, unless others are given."""
    house, board = scene.house, scene.board
    looking = eyes or relief.eyes_on(board, Body(origin))
    sloping = None if relief.is_level(board, looking) else looking

    def widths() -> _Widths:
        if sloping:
            found = relief.widths_at_eyes(board, origin, sloping, index.clear(board))
        else:
            found = visible_widths(board, origin, index.clear(board))
        showing = (found > 0).ravel().nonzero()[0]
        return _Widths(showing, found.take(showing))

    def survey() -> Outlook:
        found = remembered(board, ("widths", origin, sloping), widths)
        showing, width, hidden = found.showing, found.shares, np.zeros(len(found.showing))
        some, seen, wide = (np.zeros(board.terrain.shape, bool) for _each in range(3))
        some.put(showing, True)
        wide.put(showing, ~too_little(house, width * values_of(house).floats[1]))
        if sloping:
            # Of one who shows in full width, less than this changes nothing.
            least, narrowed = min(0.5, 1 - values_of(house).floats[0]), width < 1
            hidden = relief.hidden_shares(board, origin, sloping, showing, least, narrowed)
        for terrain, mask in partial.sheltered(scene, origin, some).items():
            np.maximum(hidden, _hides(house)[terrain], out=hidden, where=mask.take(showing))
        thick = partial.smoke_crossed(board, origin, looking, painted_smoke(board), showing)
        smoky = thick >= values_of(house).thick_smoke
        seen.put(showing, ~(smoky | too_little(house, width * (1 - hidden))))
        return Outlook(seen, wide, showing, width, hidden, smoky)

    return remembered(board, (house.key, origin, scene.body_at(origin), sloping), survey)


def shares_from(scene: Scene, origin: Square, eyes: Eyes) -> Array:
    """For each of the outlook's `showing`, the share that shows once figures are counted."""
    outlook, hides = outlook_from(scene, origin, eyes), float(values_of(scene.house).figure_hides)
    behind = partial.behind_figures(scene, origin, eyes, outlook.showing)
    height = 1 - np.maximum(outlook.hidden, behind * hides)
    share: Array = outlook.width * height
    return share


def onlookers(scene: Scene, target: Square) -> Mask:
    """Nearly all squares from which enough of a figure's width shows round full cover.

    They have a line to its centre, or to a point as far to one side as leaves the least share.
    """
    board, (x, y) = scene.board, centre(target)
    found, side = field_of_fire(board, target), 0.5 - float(values_of(scene.house).least_visible)
    for dx, dy in STEPS:
        far = side / math.hypot(dx, dy)
        found = found | field_from_point(board, (x + far * dx, y + far * dy), ANY_DISTANCE)
    return found
