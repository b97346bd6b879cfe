"""The melee attack, which is the same in every game."""

from tactics.games import game_of
from tactics.games.common import carried, conditions_of, dodge_of, engaged
from tactics.games.reasons import Reason, Refusal
from tactics.games.verdict import Blow, Defender
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.model.weapon import WeaponKind


def assess_blow(scene: Scene, attacker: Figure, target: Figure) -> Blow:
    weapon = carried(scene, attacker)
    if weapon.kind != WeaponKind.MELEE:
        unarmed = scene.house.skirmish.unarmed_damage
        weapon = replace(weapon, damage=unarmed, delay=1, damage_roll=None)
    near, conditions = engaged(scene, attacker, target), conditions_of(attacker)
    points = game_of(scene).points(scene, conditions.value)
    skill = "melee_skill", attacker.melee
    return Blow(
        shooter=attacker,
        weapon=weapon,
        contest=game_of(scene).contest(scene, weapon),
        target=target,
        refusal=None if near else Reason(Refusal.NOT_ENGAGED, {"target": target}),
        modifiers=(conditions,) if points else (),
        addends=(skill, ("condition", points)) if points else (skill,),
        defenders=(Defender(target, dodge_of(target)),),
    )
