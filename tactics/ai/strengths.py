"""The easier opponents: the same planner, with the blind spots of somebody new to the game."""

from dataclasses import dataclass
from itertools import compress

from tactics.ai import planner
from tactics.ai.weights import USUAL, Priorities
from tactics.engine.skirmish.view import Turn, View
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.mission import ObjectiveKind
from tactics.referee.referee import Choice


@dataclass(frozen=True)
class Strength:
    weights: Priorities
    memory: int  # rounds for which an enemy out of sight is kept in mind, with the present one
    distracted: float  # the share of the rounds for which it thinks of the enemy and not of zones
    hoards: bool = False  # its grenades, for a better moment that never comes

    def choose(self, view: View, figure: Figure, turn: Turn) -> Choice:
        if self.hoards:
            rest = (each for each in figure.carries if not view.scene.weapons[each.weapon].effect)
            figure = replace(figure, carries=tuple(rest))
        return planner.planned(self._in_mind(view), figure, turn, self.weights)

    def _in_mind(self, view: View) -> View:
        """Less than the side knows, but nothing that makes an order legal or not."""
        recent = view.round - self.memory
        shots = {mark: shot for mark, shot in view.attacked_unseen.items() if shot[0] > recent}
        ghosts = tuple(ghost for ghost in view.ghosts if ghost.round > recent)
        view, mission = replace(view, ghosts=ghosts, attacked_unseen=shots), view.scene.mission
        if view.round > self.distracted * view.round_limit:
            return view
        # It does notice a zone that is about to decide the fight.
        minded = [
            not goal.zone or (goal.kind == ObjectiveKind.HOLD and 0 < held >= goal.rounds - 1)
            for goal, held in zip(mission.objectives, view.held, strict=True)
        ]
        if all(minded):
            return view
        mission = replace(mission, objectives=tuple(compress(mission.objectives, minded)))
        return replace(
            view,
            scene=replace(view.scene, mission=mission),
            held=tuple(compress(view.held, minded)),
            scores=tuple(compress(view.scores, minded)),
        )


EASY = Strength(
    replace(
        USUAL,
        heed=0,
        targets=1,
        bunched=0,
        together=1.5,
        sniped=0,
        rash=0,
        shelter=0,
        lying_ready=0,
        wounded_ahead=0,
        watching=0,
        guarding=0,
        line_kept=0,
        teamwork=False,
        expecting=0,
        surprising=0,
        zone_in_view=0,
    ),
    memory=1,
    distracted=0.6,
    hoards=True,
)
MEDIUM = Strength(
    replace(USUAL, heed=0.3, targets=2, bunched=0, guarding=0, zone_in_view=0, teamwork=False),
    memory=2,
    distracted=0.25,
)
