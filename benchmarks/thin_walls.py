"""Sight, light and analysis on thin walls, beside tcod.

python -m benchmarks.thin_walls ROOMS CAVE [--rounds N] [--only WORK...]

ROOMS is a map with doors and lamps, and CAVE one with many segments. Each piece of work runs in a
fresh process, and is timed in processor time.
"""

import argparse
import gc
import json
import math
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any

import numpy as np
import pygame
import tcod

from benchmarks.towns import outlined, town
from tactics.engine.skirmish import paths
from tactics.formats.load import Opened, open_file
from tactics.formats.save import save
from tactics.model.board import Board, Light
from tactics.model.geometry import Point, Square, centre
from tactics.model.scene import Scene
from tactics.referee.referee import Referee
from tactics.sight import compiled, field, index
from tactics.sight.exposure import exposure
from tactics.window.app import App
from tactics.window.launch import open_window
from tactics.window.skirmish.screen import SkirmishScreen

Times = dict[str, float]  # in seconds
SIDES = ("blue", "red")


def _timed(work: Callable[[], object]) -> float:
    began = process_time()
    work()
    return process_time() - began


def _each(work: Callable[[Square], object], squares: list[Square]) -> float:
    began = process_time()
    for square in squares:
        work(square)
    return (process_time() - began) / len(squares)


def _squares(mask: Any) -> list[Square]:
    return [(x, y) for y, x in np.argwhere(mask).tolist()]


def _town() -> tuple[Board, Board]:
    """In squares, and in outlines."""
    return town(96, 1).board, outlined(town(96, 1)).board


def _tcod(board: Board) -> Callable[[Square], object]:
    clear, algorithm = index.clear(board), tcod.constants.FOV_SYMMETRIC_SHADOWCAST
    return lambda origin: tcod.map.compute_fov(clear, origin[::-1], algorithm=algorithm)


def _field(_path: Path) -> Times:
    squares, thin = _town()
    origins = random.Random(1).sample(_squares(index.standable(squares)), 1001)
    both = partial(field.field_of_fire, thin), _tcod(squares)
    for work in both:
        work(origins[-1])
    turns = [[_each(work, origins[n : n + 20]) for work in both] for n in range(0, 1000, 20)]
    return dict(zip(("one field", "tcod"), map(median, zip(*turns, strict=True)), strict=True))


def _exposure(_path: Path) -> Times:
    squares, thin = _town()
    origins = _squares(index.standable(squares))
    loop = partial(_each, _tcod(squares), origins)
    before, ours, after = loop(), _timed(partial(exposure, thin)), loop()
    return {"exposure": ours, "tcod": (before + after) / 2 * len(origins)}


def _peopled(scene: Scene, places: Iterable[list[Square]], each: int) -> Scene:
    rng = random.Random(1)
    for side, home in zip(SIDES, places, strict=True):
        for n, at in enumerate(rng.sample(home, each)):
            scene = scene.with_figure(replace(scene.stand_in(at, f"{side[0]}{n}"), side=side))
    return scene


def _halves(board: Board) -> list[list[Square]]:
    """The left and the right half of all that can be stood on."""
    floor = sorted(_squares(index.standable(board)))
    return [floor[: len(floor) // 2], floor[len(floor) // 2 :]]


class _Window:
    def __init__(self, scene: Scene) -> None:
        open_window((1280, 720))
        self.app: Any = App(Opened(scene, Path("benchmark")))
        self.app.frame([], 0)

    def frame(self, kind: int, place: str | Point) -> float:
        app = self.app
        pixel = (
            app.ui.places[place].center
            if isinstance(place, str)
            else app.screen.view.pixel_of(place)
        )
        event = pygame.Event(kind, pos=pixel, button=1, rel=(0, 0), buttons=(0, 0, 0))
        return _timed(partial(app.frame, [event], 1 / 60))

    def click(self, place: str | Point) -> float:
        """The slowest of its frames."""
        kinds = pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION
        return max([self.frame(kind, place) for kind in kinds])


def _lamps(path: Path) -> Times:
    scene = open_file(path).scene
    board = scene.board.changed(light=Light.DARK)
    window = _Window(_peopled(replace(scene, board=board), _halves(board), 1))
    screen, doors, dabs = window.app.screen, [], []
    window.click("tool:door")
    for door in [wall for wall in board.walls if wall.kind == "door"][:12]:
        doors.append(window.click(door.middle))
        assert door not in screen.scene.board.walls, "the door did not open"
    window.click("tool:paint")
    x, y = map(int, board.lamps[0].point)
    stroke = [centre((column, y + 1)) for column in range(x, x + 12)]
    window.frame(pygame.MOUSEMOTION, stroke[0])
    dabs = [window.frame(pygame.MOUSEBUTTONDOWN, stroke[0])]
    dabs += [window.frame(pygame.MOUSEMOTION, point) for point in stroke[1:]]
    dabs.append(window.frame(pygame.MOUSEBUTTONUP, stroke[-1]))
    assert screen.scene.board.fixed.squares.sum() > 8, "the brush did not paint"
    floor, shadows = _squares(index.standable(screen.scene.board)), []
    for lamp in board.lamps[6:18]:
        beside = sorted(floor, key=lambda square: math.dist(centre(square), lamp.point))[1]
        shadows.append(window.click(centre(beside)))
    return {
        "a door": median(doors),
        "a frame of a brush stroke": median(dabs),
        "a dab beside a lamp": median(shadows),
    }


def _lantern(path: Path) -> Times:
    """A figure carries a lamp through the dark, in a fight whose sides explore."""
    scene = open_file(path).scene
    board = scene.board.changed(light=Light.DARK)
    scene = _peopled(replace(scene, board=board), _halves(board), 1)
    figures = tuple(replace(figure, lamp_m=6) for figure in scene.figures)
    scene = replace(scene, figures=figures, mission=replace(scene.mission, explore=True))
    window = _Window(scene)
    app, players = window.app, dict.fromkeys(SIDES, "human")
    fight = Referee(scene, players, 1, fog=True, free=True)
    app.show(SkirmishScreen(app, fight, "blue"))
    window.frame(pygame.MOUSEMOTION, (-1, -1))  # an idle window would not have drawn the fight yet
    moves, rng = [], random.Random(1)
    for _move in range(8):
        for _frame in range(5):
            app.frame([], 9)
        figure = app.screen.active
        near = paths.ways(app.screen.scene.board, [figure.at], 3).squares
        goal = rng.choice(sorted({*near} - {figure.at}))
        frames = [window.click(centre(goal))]
        while app.screen.playback.report:
            frames.append(window.frame(pygame.MOUSEMOTION, centre(goal)))
        assert app.screen.truth.by_mark[figure.mark].at == goal, "the figure did not move"
        moves.append(max(frames))
    return {"the first move with a lamp": moves[0], "a later one": median(moves[1:])}


def _analyze(path: Path) -> Times:
    """The whole command, from starting Python."""
    scene, times = open_file(path).scene, {}
    scene = _peopled(scene, _halves(scene.board), 10)
    with tempfile.TemporaryDirectory() as folder:
        file = save(scene, Path(folder) / "cave.toml").path
        command = [sys.executable, "-m", "tactics", "analyze", str(file)]
        subprocess.run([*command, "--help"], check=True, capture_output=True)  # for the bytecode
        for rules in ("entaria", "steps"):
            began = sum(os.times()[2:4])
            subprocess.run([*command, "--rules", rules], check=True, capture_output=True)
            times[f"analyze, {rules}"] = sum(os.times()[2:4]) - began
    return times


def _pointing(_path: Path) -> Times:
    """Without fog, so that all 40 enemies are known. Every frame points at a new square."""
    times, (squares, thin) = {}, _town()
    for name, board in (("squares", squares), ("thin walls", thin)):
        scene = _peopled(Scene(board, rules="steps"), _halves(squares), 40)
        window = _Window(scene)
        app, players = window.app, dict.fromkeys(SIDES, "human")
        app.show(SkirmishScreen(app, Referee(scene, players, 1, fog=False)))
        frames = []
        for _turn in range(6):
            for _frame in range(5):
                app.frame([], 9)
            near = sorted(paths.ways(board, [app.screen.active.at], 6).squares)
            for square in random.Random(1).sample(near, min(12, len(near))):
                frames.append(window.frame(pygame.MOUSEMOTION, centre(square)))
            app.frame([pygame.Event(pygame.KEYDOWN, key=pygame.K_e, mod=0, unicode="e")], 0)
        times[f"pointing, {name}"] = median(frames)
        times[f"pointing, {name}, 95th percentile"] = float(np.percentile(frames, 95))
    return times


WORK = {
    work.__name__[1:]: work for work in (_field, _exposure, _lamps, _lantern, _analyze, _pointing)
}


def _run(work: str, file: Path, data: str) -> Times:
    env = {"SDL_VIDEODRIVER": "dummy", "TACTICS_DATA": data}
    # An installed program has its bytecode, whatever this shell says.
    env |= {"PYTHONPYCACHEPREFIX": data, "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-m", "benchmarks.thin_walls", "--work", work, str(file.resolve())]
    said = subprocess.check_output(command, env={**os.environ, **env})
    times: Times = json.loads(said.splitlines()[-1])
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rooms", type=Path)
    parser.add_argument("cave", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=WORK, default=WORK)
    given = parser.parse_args()
    print(f"the town has {sum(len(wall.segments) for wall in _town()[1].walls)} segments")
    with tempfile.TemporaryDirectory() as folder:
        for work in given.only:
            file = given.cave if work == "analyze" else given.rooms
            runs = [_run(work, file, folder) for _round in range(given.rounds)]
            for name in [name for name in runs[0] if name != "tcod"]:
                said = f"{name}: {median(run[name] for run in runs) * 1000:.4g} ms"
                if "tcod" in runs[0]:
                    said += f" = {median(run[name] / run['tcod'] for run in runs):.1f} × tcod"
                print(said, flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--work"]:
        gc.set_threshold(10_000)  # as the command does
        # The window loads the compiled path in the background, within its first seconds.
        compiled.load()
        print(json.dumps(WORK[sys.argv[2]](Path(sys.argv[3]))))
    else:
        main()
