"""What can be walked to, and what can be shot at, from a part of the map."""

from collections.abc import Iterable, Iterator

import numpy as np

from tactics.engine.skirmish import movement, paths
from tactics.model.board import Mask
from tactics.model.geometry import Body, Square
from tactics.model.mission import Zone
from tactics.model.scene import Scene
from tactics.sight.field import field_of_fire, speed_up
from tactics.sight.index import standable, where


def reachable(scene: Scene, starts: Iterable[Square], size: int = 1) -> Mask:
    """On foot, opening doors on the way. Figures are no obstacle.

    A figure of some `size` starts with its top left on `starts`, and reaches all that it covers.
    """
    board = movement.with_doors_open(scene.board)
    mask = np.zeros(board.terrain.shape, bool)
    corners = paths.ways(board, starts, size=size).keys
    for x, y in Body((0, 0), size).squares:
        mask.flat[corners + y * board.width + x] = True
    return mask


def lines_between(scene: Scene, one: Zone, other: Zone) -> Iterator[tuple[Square, list[Square]]]:
    """For each square of a zone that has any, the squares of another that it has a line to."""
    board, ground = scene.board, standable(scene.board)
    speed_up(board, wait=True)
    for x, y in one.squares:
        if ground[y, x]:
            xs, ys = where((field_of_fire(board, (x, y)) & ground)[other.slices])
            if len(xs):
                yield (
                    (x, y),
                    list(
                        zip((xs + other.at[0]).tolist(), (ys + other.at[1]).tolist(), strict=True)
                    ),
                )
