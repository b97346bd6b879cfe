"""The fire that a square would draw from the known enemies in their next turns."""

import math
from typing import NamedTuple

import numpy as np

from tactics.ai import estimate, foes
from tactics.ai.belief import Foe
from tactics.ai.weights import Priorities
from tactics.engine.skirmish import movement, paths
from tactics.games import game_of
from tactics.games.common import carried
from tactics.model.board import Mask, remembered
from tactics.model.figure import Figure, Stance
from tactics.model.scene import Scene
from tactics.sight.directions import Array

_AFTER_A_MOVE = 0.9  # not every enemy finds the square from which it could shoot
_TEMPTED = 0.5  # a power of the chance that one roams, for when it has a target to move for
_UNAWARE = 0.08  # the share of such moves that find somebody whom no enemy sees
_UNAWARE_ON_THE_MOVE = 0.8  # the same for an enemy who is making ground anyway
_MAKING_GROUND = 3  # squares in its latest turn


class Drawn(NamedTuple):
    rows: Array  # for each foe: what its next turn would do on each square
    noticed: Array  # the chance that some enemy sees the square, and so tells the others


def _on_foot(scene: Scene, foe: Figure, limit: float, x: Array, y: Array) -> Array:
    """How far it would walk to come beside each square, however near that is by air."""
    diagonal, reach = game_of(scene).turns.diagonal, limit + foes.BESIDE * foe.squares

    def survey() -> Array:
        ways = paths.ways(scene.board, [foe.at], reach, diagonal=diagonal)
        lengths = np.full(scene.board.terrain.shape, np.inf, np.float32)
        lengths.put(ways.keys, ways.lengths - diagonal * foe.squares)
        return lengths

    return np.asarray(remembered(scene.board, ("on foot", foe.body, limit, diagonal), survey)[y, x])


def _blows(scene: Scene, known: Foe, target: Figure, distance: Array, x: Array, y: Array) -> Array:
    """What those of its next turn would do on each square."""
    foe, volleys = known.figure, estimate.volleys(scene, known.figure, blows=True)
    limit = min(foes.LONGEST_MOVE, max((each.walk for each in volleys if each.attacks), default=0))
    if distance.min() > limit + foes.BESIDE:
        return np.zeros(len(x))
    walk = np.where(distance < foes.BESIDE, 0, np.maximum(1, _on_foot(scene, foe, limit, x, y)))
    count = estimate.after_walking(volleys, walk) * np.where(walk, known.roams, 1)
    return np.asarray(count * estimate.blow_worth(scene, foe, target))


def _ducks_from(scene: Scene, target: Figure, foe: Figure) -> bool:
    return foes.ducked(scene, target) and foes.across_cover(scene, target.at).item(foe.at[::-1])


def _in_sight(scene: Scene, known: Foe, target: Figure, x: Array, y: Array) -> Mask:
    foe, game = known.figure, game_of(scene)
    looks = known.there and not (foes.ducked(scene, foe) or _ducks_from(scene, target, foe))
    direct: Mask = game.sight_of(scene, foe)[y, x] & looks
    if not scene.board.is_flat and target.stance != Stance.STANDING and direct[0]:
        # It keeps its stance only on its own square, the first, where a crest may hide all of it.
        direct[0] = game.sees(scene.with_figure(target), foe, target)
    return direct


def _drawn(
    scene: Scene, known: Foe, target: Figure, x: Array, y: Array, direct: Mask, noticed: Array
) -> Array:
    foe = known.figure
    distance = foes.apart(scene, target, x, y, foe)
    worst = _blows(scene, known, target, distance, x, y)
    if not carried(scene, foe).ranged:
        return worst
    volleys = estimate.volleys(scene, foe)
    unaware = _UNAWARE_ON_THE_MOVE if math.hypot(*foe.course) >= _MAKING_GROUND else _UNAWARE
    moves = noticed * known.roams**_TEMPTED + (1 - noticed) * known.roams * unaware
    later = _AFTER_A_MOVE * estimate.after_a_move(volleys) * moves
    later *= foes.after_a_move(scene, foe, foe.at)[y, x]
    if _ducks_from(scene, target, foe):
        later *= (distance < 2 * movement.pace(scene, foe)) * 0.7
    if not (later.any() or direct.any()):
        return worst
    shot = estimate.shot_worth(scene, foe, target, distance, foes.cover_from(scene, foe.at)[y, x])
    return np.asarray(np.maximum(worst, np.where(direct, volleys[0].attacks, later) * shot))


def drawn(scene: Scene, known: list[Foe], target: Figure, x: Array, y: Array) -> Drawn:
    """By a target on each of these squares."""
    sights = [_in_sight(scene, foe, target, x, y) for foe in known]
    noticed, rows = np.zeros(len(x)), np.zeros((len(known), len(x)))
    for foe, sight in zip(known, sights, strict=True):
        noticed = np.maximum(noticed, foe.belief * sight)
    for row, foe, sight in zip(rows, known, sights, strict=True):
        row[:] = foe.belief * _drawn(scene, foe, target, x, y, sight, noticed)
    return Drawn(rows, noticed)


def on_friends(scene: Scene, known: list[Foe], figure: Figure, friends: list[Figure]) -> Array:
    """For each foe a row: what it would do to its best target among them, and to the next best."""
    if not (known and friends):
        return np.zeros((len(known), 2))
    x, y = np.array([friend.at for friend in friends]).T
    # One reckoning serves for all, scaled by how good a target each is.
    stand_in, foe = estimate.standing(figure), known[0].figure
    harm = estimate.usual_shot if estimate.usual_shot(scene, foe, stand_in) else estimate.blow_worth
    usual = max(0.01, harm(scene, foe, stand_in))
    shares = [harm(scene, foe, friend) / usual for friend in friends]
    rows = np.c_[drawn(scene, known, stand_in, x, y).rows * shares, np.zeros(len(known))]
    return -np.sort(-rows, axis=1)[:, :2]


def added(rows: Array, others: Array, weights: Priorities) -> Array:
    """What a figure adds to its side's losses, since an enemy has only so many shots."""
    others = weights.friends_exposed * others
    first, second = np.minimum(rows, others[:, :1]), np.minimum(rows, others[:, 1:])
    return np.asarray(rows - weights.shared * (first + weights.shared_again * (second - first)))
