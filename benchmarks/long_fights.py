"""What a long fight costs: opening it, autosaving it, and the memory of its history.

python -m benchmarks.long_fights [--rules GAME] [--beside CHECKOUT] [--save FILE]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import pygame

from benchmarks.arenas import SIDES
from benchmarks.towns import town
from tactics.api import levels
from tactics.engine.skirmish.view import View
from tactics.games import games
from tactics.model.board import Board
from tactics.model.scene import Scene
from tactics.referee.autosave import Autosaver
from tactics.referee.referee import HUMAN, Choice, Computer, Referee
from tactics.referee.saves import fight_text, load_fight, save_fight
from tactics.sight.field import speed_up
from tactics.window.app import App
from tactics.window.launch import open_window
from tactics.window.skirmish.screen import SkirmishScreen

_TURNS = 30

# These two run in the release's checkout, so they use only the names that it has.
_PLAYING = """
import sys
from benchmarks.long_fights import *
crowd = armies(town(100, 1).board.terrain[:60].copy(), 40, sys.argv[1])
speed_up(crowd.board, wait=True)
Path(sys.argv[2]).write_text(fight_text(played(crowd, 13, Counter())), encoding="utf-8")
"""
_OPENING = """
import pathlib, sys, time
from tactics.referee.saves import load_fight
from tactics.sight import compiled
compiled.load()
began = time.process_time()
load_fight(pathlib.Path(sys.argv[1]))
print(time.process_time() - began)
"""


def armies(terrain: np.ndarray, each: int, rules: str) -> Scene:
    """Two sides, in the leftmost and the rightmost fifth of the ground."""
    scene, rng, width = Scene(Board(terrain), rules=rules), random.Random(1), terrain.shape[1]
    free = [(x, y) for y, x in np.argwhere(terrain == 0).tolist()]
    for side, start in zip(SIDES, (0, width - width // 5), strict=True):
        home = [square for square in free if 0 <= square[0] - start < width // 5]
        for n, at in enumerate(rng.sample(home, each)):
            scene = scene.with_figure(replace(scene.stand_in(at, f"{side[0]}{n}"), side=side))
    return scene


def played(scene: Scene, rounds: int, turns: Counter[object]) -> Referee:
    """`turns` gets the seconds that the computer spent on each turn."""

    def timed(think: Computer, view: View) -> Choice:
        started, choice = time.perf_counter(), think(view)
        turns[view.round, view.active and view.active.mark] += time.perf_counter() - started
        return choice

    scene = replace(scene, mission=replace(scene.mission, rounds=rounds))
    referee = levels.seat_levels(Referee(scene, dict.fromkeys(SIDES, "tactical"), 1, fog=True))
    referee.advance(timed)
    return referee


def long_fight(rules: str, turns: Counter[object]) -> Referee:
    crowd = armies(town(100, 1).board.terrain[:60].copy(), 40, rules)
    speed_up(crowd.board, wait=True)
    return played(crowd, 13, turns)


def _in(checkout: Path, code: str, *arguments: object) -> str:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    env = {**os.environ, "PYTHONPATH": str(checkout)}
    return subprocess.check_output(command, cwd=checkout, env=env, text=True)


def _opening(checkout: Path, file: Path) -> float:
    return median(float(_in(checkout, _OPENING, file)) for _ in range(3))


def _compare(rules: str, release: Path, folder: Path) -> None:
    """The same fight, which the release plays, in each one's own format."""
    here, old, new = Path(__file__).parent.parent, folder / "old.fight", folder / "new.fight"
    _in(release, _PLAYING, rules, old)
    save_fight(load_fight(old), new)
    then, now, turned = _opening(release, old), _opening(here, new), _opening(here, old)
    print(f"  the release opens its own in {then:.2f} s, and this in {now:.2f} s: {now / then:.2f}")
    print(f"  the release's file is turned into today's in {turned:.2f} s")


def _frames(referee: Referee, *, saving: bool) -> list[float]:
    """The pointer moves at 60 Hz, while the last turns arrive, three to a second."""
    ends = [n + 1 for n, entry in enumerate(referee.entries) if entry.ends_turn][-_TURNS - 1 :]
    shown, kept = referee.branch(ends[0]), referee.branch(ends[0])
    shown.players, shown.computers = dict.fromkeys(SIDES, HUMAN), {}
    fight_text(kept)  # the autosaves so far
    open_window((1280, 720))
    app, times = App(), []
    app.show(screen := SkirmishScreen(app, shown, shown.to_act))
    autosaver = Autosaver(kept, app.backlog)
    for frame in range(-60, _TURNS * 20):
        if saving and frame >= 0:
            kept.entries = referee.entries[: ends[frame // 20 + 1]]
        x, y = screen.view.rect.center
        began = time.perf_counter()
        app.frame([pygame.Event(pygame.MOUSEMOTION, pos=(x + frame % 40 * 5, y))], 1 / 60)
        autosaver.tick(1 / 60)
        times.append(time.perf_counter() - began)
        time.sleep(max(0, 1 / 60 - times[-1]))
    autosaver.close()
    assert bool(autosaver.path) == saving
    return times[60:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", choices=games(), default="entaria")
    parser.add_argument("--beside", type=Path, help="a checkout of the last release")
    parser.add_argument("--save", type=Path, help="keep the fight of 80 figures")
    given, turns = parser.parse_args(), Counter[object]()
    referee = long_fight(given.rules, turns)
    print(f"80 figures on 100 × 60, {referee.round} rounds, {len(referee.entries)} orders:")
    print(f"  the computer's slowest turn took {max(turns.values()):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TACTICS_DATA": folder, "SDL_VIDEODRIVER": "dummy"}
        for saving in (False, True):
            times = _frames(referee, saving=saving)
            late = sum(seconds > 1 / 60 for seconds in times)
            print(
                f"  with {_TURNS if saving else 0} autosaves, {late} of {len(times)} frames are"
                f" late, and the slowest takes {max(times) * 1000:.1f} ms"
            )
        save_fight(referee, file := given.save or Path(folder, "long.fight"))
        print(f"  its file has {file.stat().st_size / 1e6:.1f} MB")
        if given.beside:
            _compare(given.rules, given.beside.resolve(), Path(folder))
    for size in (256, 512, 1024):
        tracemalloc.start()
        referee = played(armies(np.zeros((size, size), np.uint8), 4, given.rules), 30, turns)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"8 figures on an empty {size}², {len(referee.entries)} orders: {peak:.0f} MB")


if __name__ == "__main__":
    main()
