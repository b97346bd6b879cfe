"""How often a serious `uneven` finding agrees with simulated win rates, on small generated maps.

python -m benchmarks.findings [--maps N] [--games N] [--first SEED] [--jobs N]
"""

import argparse
import random
import time
from collections import Counter
from dataclasses import replace

import numpy as np

from benchmarks.arenas import SIDES, Ground
from benchmarks.towns import CRATES
from tactics.lab.ground import regions
from tactics.lab.report import survey
from tactics.lab.simulate import Batch
from tactics.model.board import Board
from tactics.model.mission import Mission, Objective, ObjectiveKind, Zone
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.sight import compiled

WIDTH, HEIGHT = 25, 11
UNTUNED = 5  # maps with lower seeds were looked at when the findings were designed
LOPSIDED = 0.7  # of the games that somebody won
RIGHT, WRONG, SILENT = "Names the side that lost more", "Names the other, or both", "None"
KINDS = ("mirrored", "scattered", "nearer", "one door", "bare", "outnumbered")


def _cluttered(rng: random.Random) -> Ground:
    ground = np.zeros((HEIGHT, WIDTH), np.uint8)
    for kind in [Terrain.WALL] * 12 + [*CRATES] * 5:
        x, y = rng.randrange(2, WIDTH - 2), rng.randrange(HEIGHT)
        ground[y : y + rng.randint(1, 3), x] = kind
    return ground


def generated(kind: str, seed: int) -> Scene:
    """Three against three for one zone. All but the first two kinds are built to be unfair."""
    rng = random.Random(f"{kind} {seed}")
    while True:
        ground, middle = _cluttered(rng), WIDTH // 2
        if kind != "scattered":
            ground[:, middle + 1 :] = ground[:, :middle][:, ::-1]
        if kind == "nearer":
            middle += rng.randint(4, 7)
        if kind == "bare":
            ground[:, :middle] = Terrain.FLOOR
        if kind == "one door":
            ground[2:9, middle - 3 : middle + 4] = Terrain.FLOOR
            ground[3:8, middle - 2 : middle + 3] = Terrain.WALL
            ground[rng.randint(4, 6), middle + 2] = Terrain.DOOR
        goal = Zone((middle - 1, 4), (3, 3))
        ground[goal.slices] = Terrain.FLOOR
        joined = regions(Board(ground.copy()))
        if joined[5, 0] == joined[5, middle] == joined[5, -1]:
            break
    goals = tuple(Objective(side, ObjectiveKind.HOLD, "goal", 2) for side in SIDES)
    scene = Scene(Board(ground), mission=Mission(12, zones={"goal": goal}, objectives=goals))
    rows = rng.sample(range(HEIGHT), 4)
    for side, x in zip(SIDES[:: rng.choice((1, -1))], (0, WIDTH - 1), strict=True):
        for y in rows[: 3 + (kind == "outnumbered" and x > 0)]:
            scene = scene.with_figure(replace(scene.stand_in((x, y), scene.free_mark()), side=side))
    return scene


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=int, default=4, help="of each kind")
    parser.add_argument("--games", type=int, default=30, help="on each map")
    parser.add_argument("--first", type=int, default=UNTUNED, help="the first map's seed")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    compiled.load()
    counts = Counter[tuple[str, bool]]()
    for seed in range(arguments.first, arguments.first + arguments.maps):
        for kind in KINDS:
            scene = generated(kind, seed)
            named = {f.side for f in survey(scene).findings if f.kind == "uneven" and f.serious}
            batch = Batch(scene, {}, range(arguments.games), jobs=arguments.jobs)
            wins = Counter(game.winner for game in batch)
            west, east = (wins[side] for side in scene.sides)
            lopsided = max(west, east) >= LOPSIDED * max(1, west + east)
            loser = min(scene.sides, key=lambda side: wins[side])
            said = RIGHT if named == {loser} else WRONG if named else SILENT
            counts[said, lopsided] += 1
            print(f"{kind} {seed}: west {west}, east {east}. {said}.", flush=True)
    agreed = counts[RIGHT, True] + counts[SILENT, False]
    print(f"\nAgreed on {agreed} of {counts.total()} maps, {agreed / counts.total():.0%}.\n")
    print("| Serious `uneven` | Lopsided in play | Even in play |\n|---|---|---|")
    for said in (RIGHT, WRONG, SILENT):
        print(f"| {said} | {counts[said, True]} | {counts[said, False]} |")
    print(f"\n{time.process_time():.0f} s of processor time in this process")


if __name__ == "__main__":
    main()
