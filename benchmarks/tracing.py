"""Wall a tavern's picture in the window: python -m benchmarks.tracing FOLDER [SCREENSHOT].

The folder holds bm_orb_tavern_4.jpg and v12_tavern-4.json, its author's Foundry scene.
"""

import json
import math
import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pygame

from tactics.model.board import Board, Mask, Wall, WallKind
from tactics.model.geometry import Point, snapped
from tactics.sight.field import field_of_fire
from tactics.sight.gaps import beside_thin_walls
from tactics.sight.index import standable
from tests.window.driver import Driver

PICTURE, SCENE, SQUARES = "bm_orb_tavern_4.jpg", "v12_tavern-4.json", 30

# A button, a click at a point, or a drag between two. Read off the picture alone, in squares.
GESTURES: list[str | tuple[Point, ...]] = [
    "tool:wall",
    "shape:rectangle",
    ((9.1, 2.9), (21.0, 9.9)),  # upstairs
    ((9.1, 17.7), (21.0, 24.7)),  # the taproom
    "shape:line",
    ((9.1, 6.0), (18.0, 6.0)),  # the corridor
    ((18.0, 6.0), (18.0, 2.9)),
    ((9.1, 7.0), (19.0, 7.0)),
    ((19.0, 7.0), (19.0, 3.9)),
    ((15.0, 2.9), (15.0, 6.0)),  # between the bedrooms
    ((12.0, 7.0), (12.0, 9.9)),
    ((15.0, 7.0), (15.0, 9.9)),
    ((18.0, 7.0), (18.0, 9.9)),
    "kind:door",
    *(((x, y),) for y in (6.0, 7.0) for x in (10.5, 13.5, 16.5)),
    ((15.5, 24.6),),
]


def traced(folder: Path, work: Path) -> Driver:
    shutil.copy(folder / PICTURE, work)
    grid = "\n".join(["." * SQUARES] * SQUARES)
    picture = f'{{ file = "{PICTURE}", size = [{SQUARES}, {SQUARES}] }}'
    (work / "tavern.toml").write_text(f'[map]\npicture = {picture}\ngrid = """\n{grid}\n"""\n')
    window = Driver(work / "tavern.toml")
    for gesture in GESTURES:
        if isinstance(gesture, str):
            window.click(gesture)
        else:
            (window.drag if len(gesture) > 1 else window.click)(*gesture)
    return window


def authors(folder: Path) -> Board:
    """The scene has no padding, so its pixels are the picture's."""
    scene = json.loads((folder / SCENE).read_text())
    walls = []
    for wall in scene["walls"]:
        ax, ay, bx, by = (n / scene["grid"]["size"] for n in wall["c"])
        if wall["sight"] and (ax, ay) != (bx, by):
            kind = WallKind.DOOR if wall["door"] else WallKind.WALL
            walls.append(Wall((snapped(ax, ay), snapped(bx, by)), kind))
    return Board(np.zeros((SQUARES, SQUARES), np.uint8), tuple(walls))


def _sight(board: Board, squares: Mask, *, doors_open: bool) -> Mask:
    """A verdict for each pair of these squares."""
    walls = (w for w in board.walls if not (doors_open and w.kind is WallKind.DOOR))
    board = board.changed(walls=tuple(walls))
    rows = [field_of_fire(board, (x, y))[squares] for y, x in np.argwhere(squares).tolist()]
    return np.array(rows)[np.triu_indices(len(rows), 1)]


def main() -> None:
    folder = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as work:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", TACTICS_DATA=work)
        window = traced(folder, Path(work))
        ours, theirs = window.scene.board, authors(folder)
        if sys.argv[2:] and (surface := pygame.display.get_surface()):
            pygame.image.save(surface, sys.argv[2])
    buttons = sum(isinstance(gesture, str) for gesture in GESTURES)
    print(f"{len(GESTURES)} gestures, {buttons} of them buttons")
    print(f"{len(ours.walls)} walls with {len(beside_thin_walls(ours))} gaps")
    both = standable(ours) & standable(theirs)
    indoors = np.zeros_like(both)
    indoors[3:10, 9:21] = indoors[18:25, 9:21] = True
    # The author parts the two floors by a wall across the map, which the picture does not show.
    drawn = tuple(wall for wall in theirs.walls if math.dist(*wall.points) < SQUARES)
    for name, peer, squares in (
        ("whole map", theirs, both),
        ("without the wall between the floors", theirs.changed(walls=drawn), both),
        ("indoors", theirs, both & indoors),
    ):
        for doors_open in (False, True):
            a, b = (_sight(board, squares, doors_open=doors_open) for board in (ours, peer))
            print(
                f"{name}, doors {'open' if doors_open else 'shut'}: "
                f"{(a == b).mean():.1%} of {a.size:,} pairs agree, "
                f"and {(a & b).sum() / (a | b).sum():.1%} of the {(a | b).sum():,} open in either"
            )


if __name__ == "__main__":
    main()
