"""How fair generated fights are: `python -m benchmarks.generated --seeds 50 --games 20`."""

import argparse
import statistics
import time
from collections import Counter
from math import comb, sqrt

from tactics.generate.generate import generate, recipe
from tactics.lab.simulate import Batch

MOST_WINS, MOST_DRAWS = 0.65, 0.1


def _by_chance(games: int) -> float:
    """How often a fair coin gives one of its faces more than the limit."""
    return sum(2 * comb(games, n) for n in range(games + 1) if n > MOST_WINS * games) / 2**games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=50, help="how many, counting from 1")
    parser.add_argument("--only", type=int, nargs="+", help="these seeds instead")
    parser.add_argument("--games", type=int, default=20, help="for each seed")
    parser.add_argument("--dice", type=int, default=0, help="skip this many games of each seed")
    asked = parser.parse_args()
    games, results, scores = asked.games, [], []
    for seed in asked.only or range(1, asked.seeds + 1):
        started = time.process_time()
        scene, made = generate(seed), recipe(seed)
        seconds = time.process_time() - started
        first = seed * 10_000 + asked.dice  # shared dice would favour one side on every map
        played = list(Batch(scene, {}, range(first, first + games), jobs=1))
        wins = Counter(game.winner for game in played)
        results.append(wins)
        if decided := wins["blue"] + wins["red"]:
            scores.append((wins["blue"] - wins["red"]) / sqrt(decided))
        endings = Counter(game.ending.value for game in played)
        print(
            f"{seed:4} {made.kind:9}{made.rules:8}{'night' if made.night else 'day':6}"
            f"{made.mission:8} blue {wins['blue']:3} red {wins['red']:3} draws {wins[None]:2}"
            f"  rounds {statistics.median(game.rounds for game in played):4.1f}"
            f"  made in {seconds:.2f} s  {dict(endings)}",
            flush=True,
        )
    total = sum(results, Counter())
    shares = [wins["blue"] / games for wins in results]
    lopsided = sum(max(wins["blue"], wins["red"]) > MOST_WINS * games for wins in results)
    print(f"In all: blue {total['blue']}, red {total['red']}, draws {total[None]}.")
    print(f"Blue's share runs from {min(shares):.0%} to {max(shares):.0%}.")
    print(f"Spread: {sqrt(statistics.fmean(z * z for z in scores)):.2f} times that of fair coins.")
    print(
        f"Seeds that give a side over {MOST_WINS:.0%}: {lopsided}; "
        f"fair coins would give {len(results) * _by_chance(games):.1f}."
    )
    drawn = sum(wins[None] > MOST_DRAWS * games for wins in results)
    print(f"Seeds with over {MOST_DRAWS:.0%} draws: {drawn}.")


if __name__ == "__main__":
    main()
