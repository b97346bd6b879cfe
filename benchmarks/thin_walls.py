"""Sight, light and analysis on thin walls, beside tcod and beside another checkout.

python -m benchmarks.thin_walls ROOMS CAVE [--beside FOLDER] [--rounds N] [--only WORK...]

ROOMS is a map with doors and lamps, and CAVE one with many segments. Each piece of work runs in a
fresh process for each checkout, in turns, and is timed in processor time.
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
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any

import numpy as np
import pygame
import tcod

from tactics.engine.skirmish import paths
from tactics.formats.load import Opened, open_file
from tactics.formats.save import save
from tactics.model.board import Board, Light, Wall
from tactics.model.geometry import Point, Square, centre
from tactics.model.scene import Scene
from tactics.sight import field, index
from tactics.sight.exposure import exposure
from tactics.window.app import App
from tactics.window.launch import open_window
from tactics.window.skirmish.screen import SkirmishScreen

Times = dict[str, float]  # in seconds
SIDES = ("blue", "red")
_FIRST_RELEASE = hasattr(field, "load_compiled")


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


def _town(path: Path) -> tuple[Board, Board]:
    """In squares, and in outlines."""
    squares, floor, walls = json.loads(path.read_text())
    thin = tuple(Wall(tuple(map(tuple, points))) for points in walls)
    return Board(np.array(squares, np.uint8)), Board(np.array(floor, np.uint8), thin)


def _tcod(board: Board) -> Callable[[Square], object]:
    clear, algorithm = index.clear(board), tcod.constants.FOV_SYMMETRIC_SHADOWCAST
    return lambda origin: tcod.map.compute_fov(clear, origin[::-1], algorithm=algorithm)


def _field(path: Path) -> Times:
    squares, thin = _town(path)
    origins = random.Random(1).sample(_squares(index.standable(squares)), 1001)
    both = partial(field.field_of_fire, thin), _tcod(squares)
    for work in both:
        work(origins[-1])
    turns = [[_each(work, origins[n : n + 20]) for work in both] for n in range(0, 1000, 20)]
    return dict(zip(("one field", "tcod"), map(median, zip(*turns, strict=True)), strict=True))


def _exposure(path: Path) -> Times:
    squares, thin = _town(path)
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
    if _FIRST_RELEASE:  # in which nobody explores
        return {}
    scene = open_file(path).scene
    board = scene.board.changed(light=Light.DARK)
    scene = _peopled(replace(scene, board=board), _halves(board), 1)
    figures = tuple(replace(figure, lamp_m=6) for figure in scene.figures)
    scene = replace(scene, figures=figures, mission=replace(scene.mission, explore=True))
    window = _Window(scene)
    app, players = window.app, dict.fromkeys(SIDES, "human")
    fight = import_module("tactics.referee.referee").Referee(scene, players, 1, fog=True, free=True)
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


def _pointing(path: Path) -> Times:
    """Without fog, so that all 40 enemies are known. Every frame points at a new square."""
    if _FIRST_RELEASE:
        import_module("tactics.engine.skirmish.paths").load_compiled()
        fight = import_module("tactics.engine.skirmish.match").Match
    else:
        fight = import_module("tactics.referee.referee").Referee
    times, (squares, thin) = {}, _town(path)
    for name, board in (("squares", squares), ("thin walls", thin)):
        scene = _peopled(Scene(board, rules="steps"), _halves(squares), 40)
        window = _Window(scene)
        app, players = window.app, dict.fromkeys(SIDES, "human")
        app.show(SkirmishScreen(app, fight(scene, players, 1, fog=False)))
        frames = []
        for _turn in range(6):
            for _frame in range(5):
                app.frame([], 9)
            near = sorted(paths.ways(board, [app.screen.tool.figure.at], 6).squares)
            for square in random.Random(1).sample(near, min(12, len(near))):
                frames.append(window.frame(pygame.MOUSEMOTION, centre(square)))
            app.frame([pygame.Event(pygame.KEYDOWN, key=pygame.K_e, mod=0, unicode="e")], 0)
        times[f"pointing, {name}"] = median(frames)
        times[f"pointing, {name}, 95th percentile"] = float(np.percentile(frames, 95))
    return times


WORK = {
    work.__name__[1:]: work for work in (_field, _exposure, _lamps, _lantern, _analyze, _pointing)
}


def _run(checkout: Path, work: str, file: Path, data: str) -> Times:
    env = {"PYTHONPATH": str(checkout), "SDL_VIDEODRIVER": "dummy", "TACTICS_DATA": data}
    # An installed program has its bytecode, whatever this shell says.
    env |= {"PYTHONPYCACHEPREFIX": data, "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, __file__, "--work", work, str(file.resolve())]
    said = subprocess.check_output(command, cwd=checkout, env={**os.environ, **env})
    times: Times = json.loads(said.splitlines()[-1])
    return times


def main() -> None:
    from benchmarks.towns import outlined, town  # noqa: PLC0415 - the other checkout may lack them

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rooms", type=Path)
    parser.add_argument("cave", type=Path)
    parser.add_argument("--beside", type=Path, help="another checkout, such as the last release")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=WORK, default=WORK)
    given = parser.parse_args()
    checkouts = [Path(__file__).parent.parent, *([given.beside.resolve()] if given.beside else [])]
    squares, thin = town(96, 1).board, outlined(town(96, 1)).board
    print(f"the town has {sum(len(wall.segments) for wall in thin.walls)} segments")
    with tempfile.TemporaryDirectory() as folder:
        files = defaultdict(lambda: Path(folder) / "town", analyze=given.cave)
        files["lamps"] = files["lantern"] = given.rooms
        parts = squares.terrain.tolist(), thin.terrain.tolist(), [w.points for w in thin.walls]
        files["field"].write_text(json.dumps(parts))
        for work in given.only:
            rounds = [
                [_run(checkout, work, files[work], folder) for checkout in checkouts]
                for _round in range(given.rounds)
            ]
            for name in [name for name in rounds[0][0] if name != "tcod"]:
                said = []
                for runs in (runs for runs in zip(*rounds, strict=True) if runs[0]):
                    said.append(f"{median(run[name] for run in runs) * 1000:.4g} ms")
                    if "tcod" in runs[0]:
                        said[-1] += f" = {median(r[name] / r['tcod'] for r in runs):.1f} × tcod"
                print(f"{name}: {'; beside it '.join(said)}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--work"]:
        gc.set_threshold(10_000)  # as the command does
        # The window loads the compiled path in the background, within its first seconds.
        field.speed_up(Board(np.zeros((64, 64), np.uint8)), wait=True)
        print(json.dumps(WORK[sys.argv[2]](Path(sys.argv[3]))))
    else:
        main()
