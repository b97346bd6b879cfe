"""What a move would lead to, on what the side knows."""

from dataclasses import dataclass, replace

from tactics.engine.skirmish.commands import Move
from tactics.engine.skirmish.movement import stepped
from tactics.engine.skirmish.view import View
from tactics.model.figure import Figure
from tactics.rules import game_of
from tactics.rules.verdict import Shot, Verdict

# What everybody sees is quicker to look up than their shots are to judge, while it can all be kept.
_FEW = 4  # enemies
_MOST_SQUARES = 3_000_000  # of the board, times the enemies


@dataclass(frozen=True)
class Prospect:
    enemy: Figure
    remembered: bool  # judged on where it was last seen
    mine: Verdict
    theirs: Verdict


def prospects(view: View, figure: Figure, move: Move | None = None) -> list[Prospect]:
    """The shot at each known enemy, and its shot back, once the figure has moved.

    An enemy may be left out if neither sees the other.
    """
    if move:
        figure = stepped(figure, move.path[-1], zigzag=move.zigzag)
    scene, game, found = view.scene.with_figure(figure), game_of(view.scene), []
    ghosts = [
        g.figure
        for g in view.ghosts
        if g.figure.side and not scene.in_the_way(g.figure, g.figure.at)
    ]
    enemies = [*filter(figure.opposes, view.enemies), *ghosts]
    sifting = _FEW < len(enemies) <= _MOST_SQUARES // scene.board.terrain.size
    for enemy in enemies:
        there = scene if scene.by_mark.get(enemy.mark) is enemy else scene.with_figure(enemy)
        ways = (figure, enemy), (enemy, figure)
        if sifting and not any(game.sight_of(there, a)[b.body.slices].any() for a, b in ways):
            continue
        mine = game.assess(there, Shot(figure, enemy))
        # An empty weapon is no safety: it can be reloaded first.
        theirs = game.assess(there, Shot(replace(enemy, ammo=None), figure))
        found.append(Prospect(enemy, enemy in ghosts, mine, theirs))
    return found
