"""How a game's dice decide an attack. The odds and the roll both follow from `hits` and `harm`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from tactics.model.dice import Roll


@dataclass(frozen=True)
class Contest:
    """A game that compares totals or takes armour off in another way overrides the methods."""

    roll: Roll
    dodge_roll: Roll | None  # None: a dodge is a fixed number
    damage_roll: Roll

    def hits(self, attack: int, dodge: int) -> bool:
        """Of the two totals; an object's is 0. A tie misses."""
        return attack > dodge

    def harm(self, damage: int, armour: int) -> int:
        return max(0, damage - armour)


@lru_cache(maxsize=256)
def _ways(roll: Roll | None) -> Mapping[int, int]:
    """How many ways there are to roll each total."""
    import icepool  # noqa: PLC0415 - slow to import, and most commands roll no dice

    return dict((roll.dice @ icepool.d(roll.sides) + roll.plus).items()) if roll else {0: 1}


@lru_cache(maxsize=4096)
def hit_chance(contest: Contest, bonus: int, dodge: int | None) -> Fraction:
    attacks, dodges = _ways(contest.roll), _ways(None if dodge is None else contest.dodge_roll)
    hits = sum(
        ways * sum(n for d, n in dodges.items() if contest.hits(total + bonus, d + (dodge or 0)))
        for total, ways in attacks.items()
    )
    return Fraction(hits, sum(attacks.values()) * sum(dodges.values()))


@lru_cache(maxsize=4096)
def harms(contest: Contest, damage: int, armour: int) -> Mapping[int, Fraction]:
    """The chance of each amount of harm, given a hit."""
    amounts = Counter[int]()
    for total, ways in _ways(contest.damage_roll).items():
        amounts[contest.harm(damage + total, armour)] += ways
    return {amount: Fraction(ways, amounts.total()) for amount, ways in sorted(amounts.items())}
