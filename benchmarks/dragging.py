"""Time whole frames while a shooter is dragged: python -m benchmarks.dragging [FILE...]."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pygame

from benchmarks.towns import offgrid, town
from tactics.engine.footing import room
from tactics.formats.load import Opened, open_file
from tactics.model.scene import Scene
from tactics.rules import games
from tactics.sight import compiled
from tactics.ui.app import App
from tactics.ui.board.screen import BoardScreen
from tactics.ui.launch import open_window

FRAMES = 300


def frame_times(scene: Scene, size: tuple[int, int], squares: int = 1) -> list[float]:
    """Every frame takes the shooter to a square that it has not stood on."""
    free = np.random.default_rng(1).permutation(np.argwhere(room(scene.board, squares)))
    start, other, *path = [(int(x), int(y)) for y, x in free[: FRAMES + 2]]
    shooter = replace(scene.stand_in(start, "S"), squares=squares)
    scene = replace(scene, figures=(shooter, scene.stand_in(other, "A")))
    compiled.load()  # the window loads it in the background, within its first seconds
    open_window(size)
    app = App(Opened(scene, Path("town")))
    app.frame([], 0)
    screen = app.screen
    assert isinstance(screen, BoardScreen)
    pixels = [screen.view.pixel_of((x + 0.5, y + 0.5)) for x, y in (start, *path)]
    app.frame([pygame.Event(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=1)], 0)
    times, visited = [], set()
    for pixel in pixels[1:]:
        began = time.process_time()
        app.frame([pygame.Event(pygame.MOUSEMOTION, pos=pixel)], 1 / 60)
        times.append(time.process_time() - began)
        visited.add(screen.scene.by_mark["S"].at)
    assert len(visited) > len(times) * 0.7, "the shooter did not follow the pointer"
    return times


def main() -> None:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    scenes = {"128² town": town(128, 1), "500 segments": offgrid()}
    scenes |= {Path(name).name: open_file(name).scene for name in sys.argv[1:]}
    cases = [(name, scene, 1) for name, scene in scenes.items()]
    cases.insert(1, ("128² town, 3×3 shooter", scenes["128² town"], 3))
    for name, scene, squares in cases:
        for rules in games():
            for size in ((1280, 720), (1920, 1080)):
                times = frame_times(replace(scene, rules=rules), size, squares)
                median, slow = np.percentile(times, (50, 95)) * 1000
                print(
                    f"{name}, {rules}, {size[0]}×{size[1]}: median {median:.1f} ms, "
                    f"95th percentile {slow:.1f} ms = {slow * 60 / 1000:.2f} of a 60 Hz frame"
                )


if __name__ == "__main__":
    main()
