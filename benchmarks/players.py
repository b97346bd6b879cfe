"""How often `tactical` beats each other level, and whether every game ends.

python -m benchmarks.players [LEVEL...] [--games N] [--any N] [--map SEED]
"""

import argparse
import random
from collections import Counter
from itertools import product

from benchmarks.arenas import KINDS, SIDES, anything, arena
from tactics.api.levels import LEVELS
from tactics.api.sparring import PARTNERS
from tactics.lab.simulate import Batch, play
from tactics.referee.referee import Referee
from tactics.rules import games as rules
from tactics.sight import compiled

UNTUNED = 100  # maps with lower seeds were used for tuning


def any_game(seed: int) -> Referee:
    """An illegal order raises RefusedError."""
    scene, rng = anything(seed), random.Random(seed)
    return play(scene, {side: rng.choice(LEVELS) for side in scene.sides}, seed)


def duels(level: str, games: int, first_map: int, jobs: int | None) -> None:
    """On twelve maps: two of each kind, under each game. Sides are swapped."""
    scenes = [arena(k, first_map + n, r) for k in KINDS for r in sorted(rules()) for n in range(2)]
    each, tally = -(-games // (2 * len(scenes))), Counter[str]()
    for number, (scene, (own, other)) in enumerate(product(scenes, (SIDES, SIDES[::-1]))):
        seeds = range(number * each, (number + 1) * each)
        for game in Batch(scene, {other: level}, seeds, jobs=jobs):
            tally["won" if game.winner == own else "lost" if game.winner else "drawn"] += 1
    shares = " | ".join(f"{tally[key] / tally.total():.0%}" for key in ("won", "drawn", "lost"))
    print(f"| `{level}` | {tally.total()} | {shares} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", default=["greedy", *PARTNERS])
    parser.add_argument("--games", type=int, default=200, help="at least, for each opponent")
    parser.add_argument("--any", type=int, default=1000, help="games on arbitrary maps")
    parser.add_argument("--map", type=int, default=UNTUNED, help="the seed of the first fair map")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    compiled.load()
    for level in arguments.levels if arguments.games else ():
        duels(level, arguments.games, arguments.map, arguments.jobs)
    ended = sum(any_game(seed).result is not None for seed in range(arguments.any))
    print(f"arbitrary maps: {ended} of {arguments.any} games ended, with no illegal order")


if __name__ == "__main__":
    main()
