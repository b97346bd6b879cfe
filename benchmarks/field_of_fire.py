"""One field of fire, beside a Shapely test per target and beside tcod's shadowcasting.

python -m benchmarks.field_of_fire [FILE...]
"""

import random
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time
from unittest.mock import patch

import numpy as np
import shapely
import tcod

from benchmarks.towns import offgrid, town
from tactics.formats.load import open_file
from tactics.model.board import Board
from tactics.model.geometry import Square, centre
from tactics.sight import compiled, index
from tactics.sight.field import field_of_fire

LEAST_GAIN_ON_SHAPELY = 20
MOST_LOSS_ON_TCOD = 5
LEAST_GAIN_OFF_THE_GRID = 5


def seconds(field: Callable[[Square], object], origins: Sequence[Square]) -> float:
    start = process_time()
    for origin in origins:
        field(origin)
    return (process_time() - start) / len(origins)


def compare(name: str, board: Board) -> bool:
    solid = board.fixed.squares | board.loose.squares
    ground = [(x, y) for y, x in np.argwhere(index.standable(board)).tolist()]
    origins = random.Random(board.width).sample(ground, 1001)
    y, x = np.nonzero(solid)
    cover = shapely.union_all(shapely.box(x, y, x + 1, y + 1))
    shapely.prepare(cover)
    transparent = ~solid

    def by_shapely(origin: Square) -> list[bool]:
        return [cover.intersects(shapely.LineString([centre(origin), centre(at)])) for at in ground]

    def by_tcod(origin: Square) -> object:
        algorithm = tcod.constants.FOV_SYMMETRIC_SHADOWCAST
        return tcod.map.compute_fov(transparent, origin[::-1], algorithm=algorithm)

    def turn(some: Sequence[Square]) -> tuple[float, float, float]:
        with patch.object(compiled, "kernels", None):
            plain = seconds(field, some)
        return plain, seconds(field, some), seconds(by_tcod, some)

    field = partial(field_of_fire, board)
    turn(origins[-1:])
    # In short turns, so that a busy machine slows all alike. No path is asked an origin twice.
    turns = [turn(origins[n : n + 20]) for n in range(0, 1000, 20)]
    plain, ours, fast = map(median, zip(*turns, strict=True))
    slow = seconds(by_shapely, origins[:3])
    print(
        f"{name}: compiled {ours * 1000:.3f} ms = {ours / fast:.2f} of tcod's time; "
        f"plain Python {plain * 1000:.2f} ms = {plain / fast:.0f} times tcod's, "
        f"and {slow / plain:.0f} times faster than Shapely per target"
    )
    return ours / fast <= MOST_LOSS_ON_TCOD and slow / plain >= LEAST_GAIN_ON_SHAPELY


def compare_off_the_grid() -> bool:
    scene = offgrid()
    board = scene.board
    ground = [(x, y) for y, x in np.argwhere(index.standable(board)).tolist()]
    origins = random.Random(1).sample(ground, 201)
    cover = shapely.MultiLineString([w.points for layer in board.full_cover for w in layer.walls])
    shapely.prepare(cover)

    def by_shapely(origin: Square) -> list[bool]:
        return [cover.intersects(shapely.LineString([centre(origin), centre(at)])) for at in ground]

    field_of_fire(board, origins.pop())
    turns = [
        (seconds(lambda origin: field_of_fire(board, origin), some), seconds(by_shapely, some[:1]))
        for some in (origins[start : start + 20] for start in range(0, len(origins), 20))
    ]
    ours, slow = map(median, zip(*turns, strict=True))
    print(
        f"{scene.title}: {ours * 1000:.3f} ms a field; "
        f"{slow / ours:.0f} times faster than Shapely per target ({slow * 1000:.0f} ms)"
    )
    return bool(slow / ours >= LEAST_GAIN_OFF_THE_GRID)


if __name__ == "__main__":
    compiled.load()
    boards = {f"{size}² town": town(size, seed=1).board for size in (64, 128)}
    boards |= {Path(name).name: open_file(name).scene.board for name in sys.argv[1:]}
    results = [*(compare(*each) for each in boards.items()), compare_off_the_grid()]
    sys.exit(0 if all(results) else 1)
