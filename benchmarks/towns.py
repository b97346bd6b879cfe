"""Generated towns to time things on."""

import math
import random
from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from tactics.formats.walls import tidied
from tactics.model.board import Board, Wall
from tactics.model.geometry import Point, between
from tactics.model.scene import Scene
from tactics.model.terrain import FULL, Terrain

CRATES = (Terrain.WAIST_HIGH, Terrain.CHEST_HIGH)


def _plots(size: int, rng: random.Random) -> Iterator[slice]:
    """Stretches of building land along one axis, with a street between each two."""
    start = rng.randint(1, 3)
    while start + 6 < size:
        end = min(size - 1, start + rng.randint(8, 14))
        yield slice(start, end)
        start = end + rng.randint(2, 5)


def _build(house: NDArray[np.uint8], rng: random.Random) -> None:
    house[:] = Terrain.WALL
    house[1:-1, 1:-1] = Terrain.FLOOR
    height, width = house.shape
    fronts = [house[0], house[-1], house[:, 0], house[:, -1]]
    for front in fronts:
        front[2:-2:4] = Terrain.WINDOW
    house[1, 1] = Terrain.CUPBOARD
    if width >= 9:
        house[:, width // 2] = Terrain.WALL
        house[height // 2, width // 2] = Terrain.OPEN_DOOR
    for front in rng.sample(fronts, 2):
        front[-3] = rng.choice((Terrain.DOOR, Terrain.OPEN_DOOR))


def town(size: int, seed: int) -> Scene:
    """Streets, houses with doors and windows, yards and low cover; no figures."""
    rng = random.Random(seed)
    terrain = np.zeros((size, size), np.uint8)
    for _crate in range(size * size // 60):
        terrain[rng.randrange(size), rng.randrange(size)] = rng.choice(CRATES)
    columns = list(_plots(size, rng))
    for rows in list(_plots(size, rng)):
        for column in columns:
            if rng.random() < 0.85:
                top, left = rng.randint(0, 1), rng.randint(0, 1)
                _build(terrain[rows, column][top:, left:], rng)
    return Scene(Board(terrain), title=f"Town of {size} × {size}")


def hills(size: int, seed: int, *, roofs: bool) -> Scene:
    """Rolling ground with some crates and houses, which have either roofs to stand on or walls."""
    rng, (y, x) = random.Random(seed), np.indices((size, size))
    metres = np.zeros((size, size))
    for length in (23, 37, 61, 97, 151):
        turn, phase = rng.uniform(0, math.tau), rng.uniform(0, math.tau)
        along = x * math.cos(turn) + y * math.sin(turn)
        metres += length / 50 * np.sin(along * math.tau / length + phase)
    ground, terrain = np.rint(metres * 10) * 100, np.zeros((size, size), np.uint8)
    for _crate in range(size * size // 200):
        terrain[rng.randrange(size), rng.randrange(size)] = rng.choice(CRATES)
    for _house in range(size * size // 1000):
        left, top = rng.randrange(size - 10), rng.randrange(size - 10)
        plot = np.s_[top : top + rng.randint(6, 10), left : left + rng.randint(6, 10)]
        ground[plot] = ground[plot].max() + (4000 if roofs else 0)
        if not roofs:
            _build(terrain[plot], rng)
    return Scene(Board(terrain).with_ground(ground.astype(int)), title=f"Hills of {size} × {size}")


def outlined(scene: Scene) -> Scene:
    """The same town with thin walls: the outlines of its full cover, a little off the grid."""
    board, rng = scene.board, random.Random(1)
    y, x = np.nonzero(FULL[board.terrain])
    blocks = shapely.union_all(shapely.box(x, y, x + 1, y + 1)).simplify(0)
    walls = []
    for ring in shapely.get_rings(shapely.get_parts(blocks)):
        points = [
            (x + rng.uniform(-0.1, 0.1), y + rng.uniform(-0.1, 0.1)) for x, y in ring.coords[1:]
        ]
        walls.append(Wall((*points, points[0])))
    terrain = np.where(FULL[board.terrain], Terrain.FLOOR, board.terrain).astype(np.uint8)
    return Scene(Board(terrain, tuple(tidied(walls, board.width, board.height))), title=scene.title)


def _ring(middle: Point, radii: list[float], turn: float) -> list[Point]:
    step = math.tau / len(radii)
    return [
        (middle[0] + r * math.cos(turn + n * step), middle[1] + r * math.sin(turn + n * step))
        for n, r in enumerate(radii)
    ]


def _room(middle: Point, rng: random.Random) -> list[Wall]:
    """Eight segments: four slanted sides, with a door in one and a window in the opposite."""
    a, b, c, d = _ring(middle, [rng.uniform(3.5, 5)] * 4, rng.uniform(0, math.tau))
    door = between(a, b, 0.4), between(a, b, 0.6)
    window = between(c, d, 0.3), between(c, d, 0.7)
    return [
        Wall((door[1], b, c, window[0])),
        Wall((window[1], d, a, door[0])),
        Wall(door, "door", open=rng.random() < 0.3),
        Wall(window, "window"),
    ]


def offgrid(segments: int = 500) -> Scene:
    """Slanted rooms and caves on 64 × 64 squares, as a map maker exports them."""
    rng = random.Random(segments)
    plots = [(7 + 12.5 * x, 7 + 12.5 * y) for x in range(5) for y in range(5)]
    rng.shuffle(plots)
    rooms = min(15, segments // 16)
    walls = [wall for middle in plots[:rooms] for wall in _room(middle, rng)]
    caves, left = plots[rooms : rooms + 10], segments - 8 * rooms
    for number, middle in enumerate(caves):
        count, phase = (left + number) // len(caves), rng.uniform(0, math.tau)
        bulges = (math.sin(phase + 3 * math.tau * n / (count + 3)) for n in range(count + 3))
        radii = [4.3 + 0.8 * bulge + rng.uniform(-0.25, 0.25) for bulge in bulges]
        walls.append(Wall(tuple(_ring(middle, radii, phase)[: count + 1])))  # the rest is its mouth
    board = Board(np.zeros((64, 64), np.uint8), tuple(tidied(walls, 64, 64)))
    return Scene(board, title=f"{segments} segments off the grid")
