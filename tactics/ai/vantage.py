"""Where to attack from. Height earns nothing by itself: only the shots from and at it.

On uneven ground, what an enemy sees of a square says little of the shot back.
"""

import numpy as np

from tactics.ai import aims, estimate, foes, kit, routes, stakes
from tactics.ai.belief import LARGE, Foe
from tactics.ai.weights import Priorities
from tactics.engine.skirmish import movement, paths
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.games.odds import odds
from tactics.games.verdict import Shot
from tactics.model.board import Mask, remembered
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.mission import Zone
from tactics.model.scene import Scene
from tactics.sight.directions import Array

_ASKED = 12  # squares that get exact verdicts, at most
_SPOTS = 7  # squares that stand for a zone
_NEAR = 4  # squares


def openings(view: View, known: list[Foe], figure: Figure, x: Array, y: Array) -> list[Array]:
    """For each foe, roughly what one attack on it is worth from each square."""
    return [
        foes.openings(view, foe, figure, x, y) * stakes.of_enemy(view, foe.figure) for foe in known
    ]


def staged(view: View, known: list[Foe], figure: Figure) -> Mask | None:
    """The squares within one move of a line on an enemy. None if no enemy is placed."""
    scene, board = view.scene, view.scene.board
    targets = tuple(sorted(foe.figure.at for foe in known if foe.there))
    if not targets or board.terrain.size > LARGE:
        return None
    pace = min(foes.LONGEST_MOVE, movement.pace(scene, figure))

    def flood() -> Mask:
        near: Mask = np.any([foes.lines_to(scene, at) for at in targets], axis=0)
        near.put(paths.flooded(board, np.flatnonzero(near), pace, np.zeros(0)).keys, True)
        return near

    return remembered(board, ("staged", targets, pace), flood)


def overlooks(scene: Scene, zone: Zone, x: Array, y: Array) -> Array | float:
    """Roughly the share of a zone to which each square has a line."""
    if scene.board.terrain.size > LARGE:
        return 0
    squares = zone.squares
    picks = np.linspace(0, len(squares) - 1, _SPOTS, dtype=int)
    return np.asarray(np.mean([foes.lines_to(scene, squares[n])[y, x] for n in picks], axis=0))


def exact_shot(view: View, foe: Foe, shooter: Figure) -> float:
    scene = view.scene.with_figure(shooter)
    verdict = game_of(scene).assess(scene, Shot(shooter, foe.figure))
    weight = foe.belief * stakes.of_enemy(view, foe.figure)
    return weight * estimate.worth(odds(verdict)) if verdict.allowed else 0


def confirmed(
    view: View, known: list[Foe], figure: Figure, x: Array, y: Array,
    rows: list[Array], rest: Array, shots: Array | float,
) -> int:  # fmt: skip
    """The square on which `rest` and so many `shots` are worth most.

    The game is asked about each square that seems best, and `rows` of `openings` are corrected.
    """
    asked: set[int] = set()
    while True:
        n = int((rest + shots * np.max(rows, axis=0)).argmax())
        if n in asked or len(asked) == _ASKED:
            return n
        asked.add(n)
        there = replace(estimate.standing(figure), at=(int(x[n]), int(y[n])))
        for foe, row in zip(known, rows, strict=True):
            if row[n] and not view.scene.board.adjacent(there.body, foe.figure.body):
                row[n] = exact_shot(view, foe, there)


def charge(
    view: View, known: list[Foe], figure: Figure, aim: aims.Aim, weights: Priorities
) -> aims.Aim | None:
    """The aim of a fighter, who wants to come to blows. None for anybody else."""
    scene = view.scene
    if not (known and aims.can_be_spared(view, figure, aim)):
        return None
    others, target = kit.rearmed(scene, figure), known[0].figure
    ready = [figure, *others] if kit.changes_freely(scene, figure) else [figure]
    # Whoever shoots better from near by is no fighter, however poor its shot is from here.
    near = replace(target, at=(figure.at[0] + _NEAR, figure.at[1]))
    gain = max(kit.blows(scene, holder, target) for holder in ready)
    gain -= max(kit.rate(scene, holder, near) for holder in (figure, *others))
    drive = weights.charge * known[0].belief * gain / movement.pace(scene, figure)
    if drive > aim.drive and figure.mark not in aims.wards(view):
        goals = routes.ranked(scene.board, [foe.figure.at for foe in known if foe.there])
        if path := routes.route(scene, figure, goals):
            return aims.Aim("advance", path, drive, aim.caution, aim.patience)
    return None
