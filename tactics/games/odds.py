"""The exact odds of an attack."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from tactics.games.contest import Contest, harms, hit_chance
from tactics.games.verdict import Attack, Defender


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
    contest, health, damage = attack.contest, defender.target.health_left, attack.weapon.damage
    if not defender.explicit:
        flat = contest.harm(damage, defender.armour)
        return Odds(Fraction(1), Fraction(flat >= health), {flat: Fraction(1)}, min(flat, health))
    hit = hit_chance(contest, attack.bonus, defender.dodge)
    return given_chance(hit, contest, damage, defender.armour, health)


@lru_cache(maxsize=16384)
def given_chance(hit: Fraction, contest: Contest, damage: int, armour: int, health: int) -> Odds:
    chances = {0: 1 - hit}
    for amount, chance in harms(contest, damage, armour).items():
        chances[amount] = chances.get(amount, Fraction(0)) + hit * chance
    return Odds(
        hit,
        sum((chance for amount, chance in chances.items() if amount >= health), Fraction(0)),
        {amount: chance for amount, chance in chances.items() if chance},
        float(sum(min(amount, health) * chance for amount, chance in chances.items())),
    )
