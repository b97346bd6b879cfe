"""From an attack's verdict to its event. The dice are rolled here."""

from tactics.engine.check import (
    IllegalOrderError,
)
from tactics.engine.events import Attacked, Outcome, Thrown, dodge_total
from tactics.games.verdict import Attack, Defender, ThrowVerdict
from tactics.model.dice import Dice
from tactics.model.figure import Figure


def name_of(defender: Defender) -> str:
    target = defender.target
    return target.label if isinstance(target, Figure) else target.terrain.glyph


def resolve(attack: Attack, dice: Dice) -> Attacked:
    """Roll the attack, then each dodge in the order of the targets, then each hit's damage."""
    if attack.refusal:
        raise IllegalOrderError(attack.refusal)
    contest, damage = attack.contest, attack.weapon.damage
    roll = contest.roll.rolled(dice, "attack", attack.shooter.label)
    dodges = [
        contest.dodge_roll.rolled(dice, "dodge", name_of(defender))
        if contest.dodge_roll and defender.dodge is not None
        else None
        for defender in attack.defenders
    ]
    outcomes = []
    for defender, dodge in zip(attack.defenders, dodges, strict=True):
        if not defender.explicit:
            outcomes.append(Outcome(defender, True, contest.harm(damage, defender.armour)))
        elif contest.hits(roll.total + attack.bonus, dodge_total(defender, dodge)):
            extra = contest.damage_roll.rolled(dice, "damage", name_of(defender))
            harm = contest.harm(damage + extra.total, defender.armour)
            outcomes.append(Outcome(defender, True, harm, dodge, extra))
        else:
            outcomes.append(Outcome(defender, False, dodge=dodge))
    return Attacked(attack, roll, tuple(outcomes))


def landed(throw: ThrowVerdict) -> Thrown:
    if throw.refusal:
        raise IllegalOrderError(throw.refusal)
    harms = (
        (each, throw.contest.harm(throw.weapon.damage, each.armour)) for each in throw.defenders
    )
    outcomes = tuple(Outcome(defender, True, harm) for defender, harm in harms)
    return Thrown(throw.shooter.mark, throw.weapon, throw.at, outcomes)
