"""The cone of area fire: a triangle as wide at its end as it is long."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from tactics.model.board import Board, Mask, Spot, middle
from tactics.model.geometry import UNIT, Body, Point, Square, centre, whole
from tactics.model.scene import Object, Scene
from tactics.model.terrain import Terrain
from tactics.sight.field import field_of_fire, within
from tactics.sight.slope import trace_between


@dataclass(frozen=True)
class Cone:
    """Lengths are in squares. `reach` is the weapon's range, which rounds the far corners off."""

    origin: Square
    aim: Square
    length: Fraction
    reach: Fraction | None = None

    @property
    def _axis(self) -> tuple[int, int]:
        return self.aim[0] - self.origin[0], self.aim[1] - self.origin[1]

    @property
    def corners(self) -> tuple[Point, Point, Point]:
        """For drawing only: nothing is decided on these."""
        (x, y), (ux, uy) = centre(self.origin), self._axis
        scale = float(self.length) / math.hypot(ux, uy)
        dx, dy = ux * scale, uy * scale
        return (x, y), (x + dx - dy / 2, y + dy + dx / 2), (x + dx + dy / 2, y + dy - dx / 2)

    @cached_property
    def _limits(self) -> tuple[int, int]:
        """Of the product with the axis, and of the squared distance, in units."""
        ux, uy = self._axis
        longest = math.isqrt(math.floor((self.length * UNIT) ** 2 * (ux * ux + uy * uy)))
        farthest = 2**62 if self.reach is None else math.floor((self.reach * UNIT) ** 2)
        return min(longest, 2**62), min(farthest, 2**62)

    def _holds(self, dx: Any, dy: Any) -> Any:
        """Whether offsets in units, as integers or arrays of them, are in or on the triangle."""
        (ux, uy), (longest, farthest) = self._axis, self._limits
        along = dx * ux + dy * uy
        inside = (along > 0) & (along <= longest) & (2 * abs(dx * uy - dy * ux) <= along)
        return inside & (dx * dx + dy * dy <= farthest)

    def holds(self, point: Point) -> bool:
        (x, y), (ox, oy) = whole(point), whole(centre(self.origin))
        return bool(self._holds(x - ox, y - oy))

    def meets(self, body: Body) -> bool:
        return any(self.holds(centre(square)) for square in body.squares)

    def triangle(self, board: Board) -> Mask:
        """The squares inside and in range, walls or no walls."""
        x, y = board.coordinates
        inside: Mask = self._holds((x - self.origin[0]) * UNIT, (y - self.origin[1]) * UNIT)
        if board.heights and self.reach is not None:
            inside &= within(board, centre(self.origin), self.reach * board.metres_per_square)
        return inside

    def squares(self, board: Board) -> Mask:
        found = self.triangle(board) & field_of_fire(board, self.origin)
        return found & board.seen if board.unseen else found

    def objects(self, scene: Scene) -> list[Object]:
        board = scene.board

        def holds(point: Point) -> bool:
            if not self.holds(point) or self.reach is None:
                return self.holds(point)
            distance = board.distance(centre(self.origin), point)
            return distance.within(self.reach * board.metres_per_square)

        return objects_reached(scene, self.origin, self.triangle(board), holds)


def objects_reached(
    scene: Scene, origin: Square, area: Mask, holds: Callable[[Point], bool]
) -> list[Object]:
    """The objects whose middle is in an area, with nothing but themselves in the way."""
    board = scene.board
    breakable = np.array([scene.house.health(terrain) > 0 for terrain in Terrain])
    y, x = np.nonzero(area & breakable[board.terrain])
    spots: list[Spot] = list(zip(x.tolist(), y.tolist(), strict=True))
    spots += [w for w in board.walls if breakable[w.terrain] and holds(w.middle)]
    found = (
        scene.object_at(spot)
        for spot in spots
        if not trace_between(board, centre(origin), middle(spot), spot).blocked
    )
    return [thing for thing in found if thing]
