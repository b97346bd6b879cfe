"""What a point of each figure's health is worth, where an ordinary figure's is worth 1."""

import math
from statistics import fmean

from tactics.ai import aims, attacks, estimate
from tactics.engine.skirmish.view import View
from tactics.model.derived import derived
from tactics.model.figure import Figure

# Powers of the ratio to an ordinary figure.
_FRAILTY = 0.42  # harm to an enemy with little health left ends its fire sooner
_MENACE = 0.1
_OWN_MENACE = 0.35
_LATENESS = 0.4  # of e: friends have time to finish an enemy whose turn is far off
_SAMPLE = 5  # figures of the side that stand for an ordinary one
_HARMLESS = 0.5  # added to every figure's harm, since even an unarmed one can hold a zone


class _Stakes:
    def __init__(self, view: View) -> None:
        self.scene, self.quarry = view.scene, aims.quarry(view)
        squad = [each for each in view.scene.figures if each.side == view.side][:_SAMPLE]
        self.target = view.scene.stand_in(squad[0].at)
        self.health = fmean(each.health for each in squad)
        self.harm = fmean(map(self.harm_of, squad))
        self.places = {mark: n for n, (mark, _total) in enumerate(view.initiative)}
        self.now = self.places[view.active.mark] if view.active else 0
        self.known: dict[str, float] = {}

    def harm_of(self, figure: Figure) -> float:
        return estimate.usual_harm(self.scene, figure, self.target) + _HARMLESS

    def of_enemy(self, enemy: Figure) -> float:
        wait = (self.places.get(enemy.mark, self.now) - self.now) / len(self.places) % 1
        stake = math.pow(self.health / max(1, enemy.health_left), _FRAILTY)
        stake *= math.pow(self.harm_of(enemy) / self.harm, _MENACE)
        return stake * math.exp(_LATENESS * (wait - 0.5)) * attacks.priority(enemy, self.quarry)


@derived
def _stakes(view: View) -> _Stakes:
    return _Stakes(view)


def of_enemy(view: View, enemy: Figure) -> float:
    stakes = _stakes(view)
    if enemy.mark not in stakes.known:
        stakes.known[enemy.mark] = stakes.of_enemy(enemy)
    return stakes.known[enemy.mark]


def of_friend(view: View, figure: Figure) -> float:
    stakes = _stakes(view)
    return math.pow(stakes.harm_of(figure) / stakes.harm, _OWN_MENACE)
