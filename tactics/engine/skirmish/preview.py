"""What a move would lead to, on what the side knows."""

from dataclasses import dataclass, replace

from tactics.engine.skirmish.commands import Move
from tactics.engine.skirmish.movement import stepped
from tactics.engine.skirmish.view import View
from tactics.model.figure import Figure
from tactics.rules import game_of
from tactics.rules.verdict import Shot, Verdict


@dataclass(frozen=True)
class Prospect:
    enemy: Figure
    remembered: bool  # judged on where it was last seen
    mine: Verdict
    theirs: Verdict


def prospects(view: View, figure: Figure, move: Move | None = None) -> list[Prospect]:
    """The shot at each known enemy, and its shot back, once the figure has moved."""
    if move:
        figure = stepped(figure, move.path[-1], zigzag=move.zigzag)
    scene, game, found = view.scene.with_figure(figure), game_of(view.scene), []
    ghosts = [
        g.figure
        for g in view.ghosts
        if g.figure.side and not scene.in_the_way(g.figure, g.figure.at)
    ]
    for enemy in (*filter(figure.opposes, view.enemies), *ghosts):
        there = scene.with_figure(enemy)
        mine = game.assess(there, Shot(figure, enemy))
        # An empty weapon is no safety: it can be reloaded first.
        theirs = game.assess(there, Shot(replace(enemy, ammo=None), figure))
        found.append(Prospect(enemy, enemy in ghosts, mine, theirs))
    return found
