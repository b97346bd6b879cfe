"""What a long fight costs: the time to open it, and the memory of its history.

python -m benchmarks.long_fights [--rules GAME] [--save FILE]
"""

import argparse
import random
import time
import tracemalloc
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.arenas import SIDES
from benchmarks.towns import town
from tactics.api import levels
from tactics.engine.skirmish.view import View
from tactics.model.board import Board
from tactics.model.scene import Scene
from tactics.referee.referee import Choice, Computer, Referee
from tactics.referee.saves import fight_text, read_fight
from tactics.rules import games
from tactics.sight.field import speed_up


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", choices=games(), default="entaria")
    parser.add_argument("--save", type=Path, help="keep the fight of 80 figures")
    arguments = parser.parse_args()
    crowd = armies(town(100, 1).board.terrain[:60].copy(), 40, arguments.rules)
    speed_up(crowd.board, wait=True)
    started, turns = time.perf_counter(), Counter[object]()
    referee = played(crowd, 13, turns)
    playing, text = time.perf_counter() - started, fight_text(referee)
    if arguments.save:
        arguments.save.write_text(text, encoding="utf-8")
    started = time.perf_counter()
    read_fight(text, Path("long.fight"))
    opening = time.perf_counter() - started
    print(f"80 figures on 100 × 60, {referee.round} rounds, {len(referee.entries)} orders:")
    print(f"  opens in {opening:.2f} s, {opening / playing:.2f} of the time to play it")
    print(f"  the computer's slowest turn took {max(turns.values()):.2f} s")
    for size in (256, 512, 1024):
        tracemalloc.start()
        referee = played(armies(np.zeros((size, size), np.uint8), 4, arguments.rules), 30, turns)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"8 figures on an empty {size}², {len(referee.entries)} orders: {peak:.0f} MB")


if __name__ == "__main__":
    main()
