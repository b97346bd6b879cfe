"""What each figure did in a fight."""

from dataclasses import dataclass

from tactics.model.figure import Figure
from tactics.model.weapon import GrenadeEffect
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER


@dataclass
class Record:
    figure: Figure  # as it ended the fight
    escaped: bool = False
    attacks: int = 0
    hits: int = 0  # attacks that struck an enemy
    damage: int = 0
    downed: int = 0


def tally(referee: Referee) -> list[Record]:
    fight = referee.view(GAME_MASTER)
    records = {f.mark: Record(f) for f in fight.scene.figures if f.side}
    records |= {f.mark: Record(f, escaped=True) for f in fight.escaped}
    deeds = [(e.attack.shooter, e.outcomes) for e in referee.attacks()]
    deeds += [
        (thrower.figure, e.outcomes)
        for e in referee.throws()
        if e.grenade.effect is GrenadeEffect.BLAST and (thrower := records.get(e.mark or ""))
    ]
    for attacker, outcomes in deeds:
        if record := records.get(attacker.mark):
            struck = [
                outcome
                for outcome in outcomes
                if isinstance(target := outcome.defender.target, Figure)
                and outcome.hit
                and attacker.opposes(target)
            ]
            record.attacks += 1
            record.hits += bool(struck)
            record.damage += sum(min(o.damage, o.defender.target.health_left) for o in struck)
            record.downed += sum(outcome.felled for outcome in struck)
    return sorted(records.values(), key=lambda record: record.figure.side or "")
