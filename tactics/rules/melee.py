"""The melee attack, which is the same in every game."""

from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.rules.common import carried, engaged
from tactics.rules.verdict import Blow, Defender, Reason


def assess_blow(scene: Scene, attacker: Figure, target: Figure) -> Blow:
    weapon = carried(scene, attacker)
    if weapon.kind != "melee":
        weapon = replace(weapon, damage=scene.house.whole("skirmish.unarmed_damage"), delay=1)
    near = engaged(scene, attacker, target)
    return Blow(
        shooter=attacker,
        weapon=weapon,
        target=target,
        refusal=None if near else Reason("not_engaged", {"target": target}),
        addends=(("melee_skill", attacker.melee),),
        defenders=(Defender(target, target.dodge),),
    )
