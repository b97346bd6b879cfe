"""The board itself as shapes: floors, walls, furniture and lamps."""

from collections.abc import Iterable, Iterator

import numpy as np

from tactics.model.board import FLOOR_LOOKS, Board, Mask, Wall
from tactics.model.scene import Scene
from tactics.model.secret_doors import secrets
from tactics.model.terrain import Terrain
from tactics.picture import palette
from tactics.picture.shapes import (
    Colour,
    Fill,
    Layer,
    Shape,
    Sheet,
    Sprite,
    Squares,
    Strokes,
    Tag,
    Tile,
)
from tactics.sight.directions import Array
from tactics.sight.index import runs_of

_SET_IN_A_WALL = (Terrain.DOOR, Terrain.OPEN_DOOR, Terrain.WINDOW)
_THIN: dict[Terrain, tuple[Colour, float]] = {
    Terrain.WALL: ((150, 164, 190), 0.09),
    Terrain.WINDOW: (palette.GLASS, 0.08),
    Terrain.WAIST_HIGH: ((214, 176, 112), 0.07),
    Terrain.DOOR: ((196, 118, 48), 0.15),
}
_WALL_ON_A_PICTURE = Fill((20, 24, 40, 96))
_TRACED = (255, 96, 200)  # a colour that no map is likely to have


def outline(mask: Mask) -> Array:
    """The edges between the squares of a mask and the rest, as rows for `Strokes`."""
    padded = np.pad(mask, 1)
    y, x0, x1 = runs_of((padded[1:] != padded[:-1])[:, 1:-1]).T
    x, y0, y1 = runs_of((padded[:, 1:] != padded[:, :-1])[1:-1].T).T
    return np.concatenate([np.column_stack([x0, y, x1, y]), np.column_stack([x, y0, x, y1])])


def segments_of(walls: Iterable[Wall]) -> Array:
    return np.array([(*a, *b) for wall in walls for a, b in wall.segments]).reshape(-1, 4)


def _floor(board: Board) -> Squares:
    looks = board.looks
    rows, columns = np.indices(looks.shape)
    variant = ((columns * 73856093 ^ rows * 19349663) >> 5) % 3
    tiles = {
        index * 3 + n: Tile(f"tiles/floor_{look}_{n}")
        for index, look in enumerate(FLOOR_LOOKS)
        for n in range(3)
    }
    return Squares(looks * 3 + variant.astype(np.uint8), tiles)


def _grid(board: Board) -> Strokes:
    width, height = board.width, board.height
    lines = [(x, 0, x, height) for x in range(width + 1)]
    lines += [(0, y, width, y) for y in range(height + 1)]
    return Strokes(np.array(lines), (20, 24, 32, 46), least_zoom=9)


def furniture(board: Board) -> Squares:
    terrain = board.terrain
    solid = np.pad(np.isin(terrain, (Terrain.WALL, *_SET_IN_A_WALL)), 1).astype(np.int8)
    upright = solid[:-2, 1:-1] + solid[2:, 1:-1] > solid[1:-1, :-2] + solid[1:-1, 2:]
    turned = upright & np.isin(terrain, _SET_IN_A_WALL)
    small = board.backdrop is not None
    looks: dict[int, Fill | Tile] = {
        kind + len(Terrain) * turn: Tile(f"tiles/{kind.key}", turn, small)
        for kind in list(Terrain)[1:]
        for turn in (False, True)
    }
    if small:
        looks[Terrain.WALL] = _WALL_ON_A_PICTURE
    return Squares(terrain + turned * np.uint8(len(Terrain)), looks)


def _thin_walls(board: Board) -> Iterator[Shape]:
    for terrain, (colour, thickness) in _THIN.items():
        ends = segments_of(wall for wall in board.walls if wall.terrain is terrain)
        if board.backdrop:
            # Walls stay slim, so that the picture's own show beside them.
            ink, slim = (_TRACED, 0.05) if terrain is Terrain.WALL else (colour, thickness * 0.8)
            yield Strokes(ends, palette.INK, 4, slim + 0.05, least_zoom=6)
            yield Strokes(ends, ink, 2, slim)
            continue
        yield Strokes(ends, palette.INK, 2, thickness + 0.08)
        yield Strokes(ends, colour, 1, thickness, terrain is Terrain.WAIST_HIGH, least_zoom=6)
    ajar = segments_of(wall for wall in board.walls if wall.open)
    yield Strokes(ajar, _THIN[Terrain.DOOR][0], 2, 0.06, dashed=True)


def _secret_doors(board: Board) -> Iterator[Shape]:
    """Only the game master's board has any."""
    if doors := secrets(board):
        yield Strokes(segments_of(doors), palette.INK, 5, 0.23)
        yield Strokes(segments_of(doors), palette.SECRET, 3, 0.15)
        yield from (Tag(door.middle, "?", palette.INK, palette.SECRET, size=10) for door in doors)


def _rulers(board: Board) -> Iterator[Tag]:
    longest = max(board.width, board.height)
    step = next((n for n in (1, 5, 10, 20, 50) if longest <= n * 20), 100)
    for x in range(0, board.width, step):
        yield Tag((x + 0.5, 0), str(x), palette.FAINT, offset=(0, -10), size=11)
    for y in range(0, board.height, step):
        yield Tag((0, y + 0.5), str(y), palette.FAINT, offset=(-13, 0), size=11)


def ground(scene: Scene, *, overlay: bool) -> Layer:
    """Without `overlay`, a map that has a picture shows nothing else."""
    board = scene.board
    if board.backdrop:
        sheet = Sheet(board.backdrop, (board.width, board.height))
        return _floor(board), sheet, _grid(board), *[furniture(board)] * overlay, *_rulers(board)
    solid = board.terrain == Terrain.WALL
    shadow = Squares(solid, {1: Fill((10, 12, 20, 64))}, shift=(0.09, 0.12))
    return _floor(board), _grid(board), shadow, furniture(board), *_rulers(board)


def walls(scene: Scene, *, overlay: bool) -> Layer:
    """Drawn above any shading, so that no wall is lost in its own shadow."""
    board = scene.board
    if board.backdrop and not overlay:
        return (*_secret_doors(board),)
    faces = Strokes(
        outline(board.terrain == Terrain.WALL),
        _TRACED if board.backdrop else (132, 146, 172),
        1,
        0.04,
        least_zoom=6,
    )
    return faces, *_thin_walls(board), *_secret_doors(board)


def lamps(board: Board) -> Layer:
    return tuple(
        Sprite("tiles/lamp_glare" if lamp.glare else "tiles/lamp", lamp.point, 0.9)
        for lamp in board.lamps
    )
