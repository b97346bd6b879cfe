"""What a squad is worth in an open fight, whatever the map."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tactics.games import game_of
from tactics.games.melee import assess_blow
from tactics.games.odds import odds
from tactics.games.verdict import Shot
from tactics.model import limits
from tactics.model.board import Board
from tactics.model.figure import Figure
from tactics.model.scene import Scene

_RANGES = (5, 10, 20)  # metres
_BLOWS = 1 / 3  # of its time; a figure that can only strike spends the rest getting there
_LEAST = 0.01  # so that armour which stops everything counts for much, but not for everything


def _harm(yard: Scene, attacker: Figure, target: Figure) -> float:
    """The share of the target's health that a half action takes, over a few ranges."""
    game = game_of(yard)
    attacker = replace(attacker, mark="a", side="a", at=(0, 0), in_cover=False, ammo=None)
    target = replace(target, mark="t", side="t", in_cover=False, invisible=False, hidden=False)

    def apart(metres: int) -> tuple[Scene, Figure]:
        there = replace(target, at=(attacker.squares - 1 + metres, 0))
        return replace(yard, figures=(attacker, there)), there

    shots = [game.assess(scene, Shot(attacker, there)) for scene, there in map(apart, _RANGES)]
    fire = sum(odds(shot).expected / max(1, game.delay(shot.weapon)) for shot in shots) / len(shots)
    scene, there = apart(1)
    blows = _BLOWS * odds(assess_blow(scene, attacker, there)).expected
    return max(_LEAST, max(fire, blows) / max(1, target.health_left))


def strength(scene: Scene, squad: Sequence[Figure]) -> float:
    """In ordinary figures. By Lanchester's square law, fire and endurance multiply."""
    size = limits.FIGURE_SQUARES
    yard = Scene(
        Board(np.zeros((size, max(_RANGES) + 2 * size), np.uint8)),
        rules=scene.rules,
        options=scene.options,
        own_weapons=scene.own_weapons,
        house=scene.house,
    )
    ordinary = yard.stand_in((0, 0))
    fire = sum(_harm(yard, figure, ordinary) for figure in squad)
    endurance = sum(1 / _harm(yard, ordinary, figure) for figure in squad)
    return math.sqrt(fire * endurance)
