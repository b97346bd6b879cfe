"""How often `tactical` beats the easy levels, and whether every game ends.

python -m benchmarks.players [--games N] [--any N] [--map SEED]
"""

import argparse
import random
import time

from benchmarks.arenas import KINDS, SIDES, anything, arena
from tactics.ai import LEVELS
from tactics.lab.simulate import Batch, play
from tactics.referee.referee import Referee
from tactics.sight import compiled

UNTUNED = 100  # maps with lower seeds were used for tuning


def any_game(seed: int) -> Referee:
    """An illegal order raises RefusedError."""
    scene, rng = anything(seed), random.Random(seed)
    return play(scene, {side: rng.choice(LEVELS) for side in scene.sides}, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400, help="for each map and opponent")
    parser.add_argument("--any", type=int, default=1000, help="games on arbitrary maps")
    parser.add_argument("--map", type=int, default=UNTUNED, help="the seed of the fair maps")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    compiled.load()
    half = arguments.games // 2
    for level in ("greedy", "random") if half else ():
        for kind in KINDS:
            scene, started, wins, draws = arena(kind, arguments.map), time.perf_counter(), 0, 0
            for n, (own, other) in enumerate((SIDES, SIDES[::-1])):
                seeds = range(n * half, (n + 1) * half)
                batch = Batch(scene, {other: level}, seeds, jobs=arguments.jobs)
                winners = [game.winner for game in batch]
                wins, draws = wins + winners.count(own), draws + winners.count(None)
            print(
                f"{kind} ({scene.rules}) against {level}: won {wins} of {2 * half}"
                f" ({wins / (2 * half):.1%}), {draws} drawn, {time.perf_counter() - started:.0f} s",
                flush=True,
            )
    ended = sum(any_game(seed).result is not None for seed in range(arguments.any))
    print(f"arbitrary maps: {ended} of {arguments.any} games ended, with no illegal order")


if __name__ == "__main__":
    main()
