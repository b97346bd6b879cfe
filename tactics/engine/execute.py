"""From a command to its events. All the dice are rolled here."""

from tactics.engine import commands
from tactics.engine.check import RefusedError, assess_area, assess_fire, check_edit
from tactics.engine.events import Attacked, Edited, Event, Outcome
from tactics.model.dice import Dice, Die
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.rules.odds import ATTACK_DIE, DAMAGE_DIE, harm, hits
from tactics.rules.verdict import Attack, Defender


def _who(defender: Defender) -> str:
    target = defender.target
    return target.label if isinstance(target, Figure) else target.terrain.glyph


def resolve(attack: Attack, dice: Dice) -> Attacked:
    """Roll the attack, then each dodge in the order of the targets, then each hit's damage."""
    if attack.refusal:
        raise RefusedError(attack.refusal)
    face = dice.roll(Die(ATTACK_DIE, "attack", attack.shooter.label))
    dodges = [
        None if defender.dodge is None else dice.roll(Die(ATTACK_DIE, "dodge", _who(defender)))
        for defender in attack.defenders
    ]
    outcomes = []
    for defender, dodge in zip(attack.defenders, dodges, strict=True):
        damage = attack.weapon.damage
        if not defender.explicit:
            outcomes.append(Outcome(defender, True, harm(damage, defender.armour)))
        elif hits(face + attack.bonus, (dodge or 0) + (defender.dodge or 0)):
            extra = dice.roll(Die(DAMAGE_DIE, "damage", _who(defender)))
            outcomes.append(
                Outcome(defender, True, harm(damage + extra, defender.armour), dodge, extra)
            )
        else:
            outcomes.append(Outcome(defender, False, dodge_face=dodge))
    return Attacked(attack, face, tuple(outcomes))


def execute(scene: Scene, command: commands.Command, dice: Dice) -> Event:
    """Raises RefusedError if the rules do not allow the command."""
    if isinstance(command, commands.Fire):
        return resolve(assess_fire(scene, command), dice)
    if isinstance(command, commands.AreaFire):
        return resolve(assess_area(scene, command), dice)
    if refusal := check_edit(scene, command):
        raise RefusedError(refusal)
    return Edited(command)
