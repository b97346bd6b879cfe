"""The roll that every attack comes down to, and its exact odds."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from tactics.rules.verdict import Attack, Defender

ATTACK_DIE = 20
DAMAGE_DIE = 6


def hits(attack: int, dodge: int | None) -> bool:
    """A tie misses. Without a dodge roll, the attack has to beat 0."""
    return attack > (dodge or 0)


def harm(damage: int, armour: int) -> int:
    return max(0, damage - armour)


@dataclass(frozen=True)
class Odds:
    hit: Fraction
    down: Fraction
    damage: Mapping[int, Fraction]  # per shot, so a miss is 0
    expected: float  # health lost on average; damage beyond the last point counts for nothing


NO_CHANCE = Odds(Fraction(0), Fraction(0), {0: Fraction(1)}, 0.0)


def odds(attack: Attack, defender: Defender | None = None) -> Odds:
    if not attack.allowed or not attack.defenders:
        return NO_CHANCE
    defender = defender or attack.defenders[0]
    health, damage = defender.target.health_left, attack.weapon.damage
    if not defender.explicit:
        flat = harm(damage, defender.armour)
        return Odds(Fraction(1), Fraction(flat >= health), {flat: Fraction(1)}, min(flat, health))
    hit = _hit_chance(attack.bonus - (defender.dodge or 0), defender.dodge is not None)
    return _odds(hit, damage - defender.armour, health)


@lru_cache(maxsize=1024)
def _hit_chance(edge: int, dodges: bool) -> Fraction:
    import icepool  # noqa: PLC0415 - slow to import, and most commands roll no dice

    die = icepool.d(ATTACK_DIE)
    return Fraction(icepool.map(hits, die + edge, die if dodges else 0).probability(True))


@lru_cache(maxsize=16384)
def _odds(hit: Fraction, damage: int, health: int) -> Odds:
    chances = {0: 1 - hit}
    for face in range(1, DAMAGE_DIE + 1):
        amount = harm(damage + face, 0)
        chances[amount] = chances.get(amount, Fraction(0)) + hit / DAMAGE_DIE
    return Odds(
        hit,
        sum((chance for amount, chance in chances.items() if amount >= health), Fraction(0)),
        {amount: chance for amount, chance in chances.items() if chance},
        float(sum(min(amount, health) * chance for amount, chance in chances.items())),
    )
