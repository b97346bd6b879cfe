"""How often `tactical` beats each other level, and whether every game ends.

python -m benchmarks.players [LEVEL...] [--maps N] [--map SEED] [--rules GAME]...
                             [--arenas | --siege] [--any N]
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, product

from benchmarks.arenas import KINDS, SIDES, anything, arena
from tactics.api.levels import LEVELS, PARTNERS
from tactics.games import games as rules
from tactics.generate.generate import generate
from tactics.lab.simulate import play
from tactics.lab.statistics import rate
from tactics.model.scene import Scene
from tactics.referee.referee import Referee
from tactics.sight import compiled

UNTUNED = 100  # arenas with lower seeds were used for tuning
_FIRST = 5000  # generated fights with lower seeds were used for tuning
Tallies = dict[str, dict[str, Counter[str]]]  # by opponent, and then by game


def any_game(seed: int) -> Referee:
    """An illegal order raises RefusedError."""
    scene, rng = anything(seed), random.Random(seed)
    return play(scene, {side: rng.choice(LEVELS) for side in scene.sides}, seed)


def bare_arena(seed: int) -> Scene:
    """Successive seeds take each kind under Entaria and Steps."""
    kinds = list(product(KINDS, ("entaria", "steps")))
    kind, game = kinds[seed % len(kinds)]
    return arena(kind, seed, game)


def fights(
    seeds: range, games: Sequence[str], *, siege: bool = False
) -> Iterator[tuple[int, Scene]]:
    """As users get them. The games take turns, so that a run which is cut short has them all."""
    for seed, game in zip(seeds, cycle(games)):
        yield seed, generate(seed, rules=game, siege=siege)


def duels(levels: Sequence[str], scenes: Iterable[tuple[int, Scene]]) -> Iterator[Tallies]:
    """On each map `tactical` plays each level from either side. Yields the tallies after each."""
    tallies: Tallies = {level: defaultdict(Counter) for level in levels}
    for seed, scene in scenes:
        for level, (own, other) in product(levels, (SIDES, SIDES[::-1])):
            result = play(scene, {other: level}, 2 * seed + SIDES.index(own)).result
            assert result is not None
            outcome = "won" if result.winner == own else "lost" if result.winner else "drawn"
            tallies[level][scene.rules][outcome] += 1
            print(seed, scene.rules, own, level, outcome, result.why, file=sys.stderr)
        yield tallies


def _share(tally: Counter[str]) -> str:
    won = rate(tally["won"], tally.total())
    return f"{won.count}/{tally.total()}, {won.share:.0%} ({won.low:.0%} to {won.high:.0%})"


def table(tallies: Tallies) -> str:
    """The wins, with a line for each game's rules. A draw is no win."""
    games = dict.fromkeys(game for each in tallies.values() for game in each)
    rows = [["Rules", *(f"`{level}`" for level in tallies), "All"]]
    for game in games:
        line = [each[game] for each in tallies.values()]
        cells = (f"{each['won']}/{each.total()}" for each in line)
        rows.append([game, *cells, _share(sum(line, Counter()))])
    sums = [sum(each.values(), Counter[str]()) for each in tallies.values()]
    rows.append(["All", *map(_share, sums), _share(sum(sums, Counter()))])
    rows.append(["Drawn", *(str(each["drawn"]) for each in (*sums, sum(sums, Counter())))])
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", default=["greedy", *PARTNERS])
    parser.add_argument("--maps", type=int, default=100, help="how many, with two games on each")
    parser.add_argument("--map", type=int, default=_FIRST, help="the seed of the first map")
    parser.add_argument("--rules", action="append", choices=sorted(rules()), help="else all")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--arenas", action="store_true", help="bare maps, not generated fights")
    kind.add_argument("--siege", action="store_true", help="it attacks once and defends once")
    parser.add_argument("--any", type=int, default=0, help="games on arbitrary maps")
    asked = parser.parse_args()
    compiled.load()
    seeds, text = range(asked.map, asked.map + asked.maps), ""
    arenas = ((seed, bare_arena(seed)) for seed in seeds)
    scenes = (
        arenas if asked.arenas else fights(seeds, asked.rules or sorted(rules()), siege=asked.siege)
    )
    with suppress(KeyboardInterrupt):  # Ctrl+C gives the figures of the maps that are finished
        for tallies in duels(asked.levels, scenes):
            text = table(tallies)
    print(text)
    if asked.any:
        ended = sum(any_game(seed).result is not None for seed in range(asked.any))
        print(f"arbitrary maps: {ended} of {asked.any} games ended, with no illegal order")


if __name__ == "__main__":
    main()
