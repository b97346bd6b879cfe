"""The known enemies: the fire that a square would draw from them, and offer against them."""

import math
from dataclasses import dataclass

import numpy as np

from tactics.ai import estimate
from tactics.ai.attacks import nearest
from tactics.engine.skirmish import movement, paths
from tactics.engine.skirmish.view import HALVES, View
from tactics.model.board import Light, Mask, remembered
from tactics.model.figure import Figure
from tactics.model.geometry import STEPS, Square
from tactics.model.scene import Scene
from tactics.rules import game_of
from tactics.sight import partial, taken
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire
from tactics.sight.index import standable, where
from tactics.sight.light import light_levels

_BELIEF = (0.9, 0.7, 0.35)  # that a ghost is still about there, by its age in rounds
_AFTER_A_MOVE = 0.85  # not every enemy finds the square from which it could shoot
_SHARED = 0.6  # an enemy who has a target already adds less by having another
_LARGE = 128 * 128  # squares; beyond this, every whole-board array is dear
_SUSPECTS = 8  # hiding places that stand for all those an unseen shooter could be in
LONGEST_MOVE = 30  # squares that are looked at, however fast a figure is


@dataclass(frozen=True)
class Foe:
    figure: Figure
    belief: float  # 1 for one in sight


def known_foes(view: View, figure: Figure) -> list[Foe]:
    most = 2 if view.scene.board.terrain.size > _LARGE else 6
    foes = [Foe(enemy, 1) for enemy in nearest(figure, view.enemies, most)]
    recent = [g for g in view.ghosts if g.figure.side and view.round - g.round < len(_BELIEF)]
    recent.sort(key=lambda ghost: math.dist(ghost.figure.at, figure.at))
    return [*foes, *(Foe(g.figure, _BELIEF[view.round - g.round]) for g in recent)][:most]


def _field(scene: Scene, origin: Square) -> Mask:
    return remembered(scene.board, ("field", origin), lambda: field_of_fire(scene.board, origin))


def _sheltered(scene: Scene, origin: Square) -> Mask:
    def survey() -> Mask:
        kinds = partial.sheltered(scene, origin, np.ones(scene.board.terrain.shape, bool))
        either: Mask = np.logical_or.reduce(list(kinds.values()))
        return either

    return remembered(scene.board, ("sheltered", scene.house.key, origin), survey)


def across_cover(scene: Scene, at: Square) -> Mask:
    key = ("across", scene.house.key, at)
    return remembered(scene.board, key, lambda: taken.behind_cover_of(scene, at))


def _after_a_move(scene: Scene, foe: Figure) -> Mask:
    """What an enemy could see after one move, judged from the farthest squares each way."""
    board, pace = scene.board, min(LONGEST_MOVE, movement.pace(scene, foe))

    def survey() -> Mask:
        squares = np.array(paths.ways(board, [foe.at], pace, size=foe.squares).squares)
        ways = np.array(STEPS[:4] if board.terrain.size > _LARGE else STEPS)
        ends = squares[np.unique((squares @ ways.T).argmax(axis=0))].tolist()
        look = _field if board.terrain.size > _LARGE else game_of(scene).sight
        sights = [look(scene, (x, y)) for x, y in (foe.at, *ends)]
        seen: Mask = np.logical_or.reduce(sights)
        return seen

    return remembered(board, ("after a move", scene.rules, scene.air, foe.body, pace), survey)


def _apart(figure: Figure, x: Array, y: Array, other: Figure) -> Array:
    """Between their nearest squares, with the figure on each of these."""
    dx, dy = (
        np.maximum(0, np.maximum(own - (at + other.squares - 1), at - (own + figure.squares - 1)))
        for own, at in zip((x, y), other.at, strict=True)
    )
    distance: Array = np.hypot(dx, dy)
    return distance


def _drawn(scene: Scene, foe: Figure, target: Figure, x: Array, y: Array) -> Array:
    """What one enemy's next turn would do to a target on each of these squares."""
    distance, pace = _apart(target, x, y, foe), movement.pace(scene, foe)
    direct = game_of(scene).sight_of(scene, foe)[y, x] & (not foe.ducking)
    later = _AFTER_A_MOVE * estimate.shots_in(scene, foe, 1) * _after_a_move(scene, foe)[y, x]
    if target.ducking and across_cover(scene, target.at)[foe.at[1], foe.at[0]]:
        direct, later = direct & False, later * (distance < 2 * pace) * 0.7
    shots = np.where(direct, estimate.shots_in(scene, foe, HALVES), later)
    fire = shots * estimate.shot_worth(
        scene, foe, target, distance, _sheltered(scene, foe.at)[y, x]
    )
    if distance.min() > pace + 1.5:
        return fire
    blows = ((distance < 1.5) * 1.0 + (distance <= pace + 1.5)) * _field(scene, foe.at)[y, x]
    worst: Array = np.maximum(fire, blows * estimate.blow_worth(scene, foe, target))
    return worst


def danger(scene: Scene, foes: list[Foe], figure: Figure, x: Array, y: Array) -> Array:
    """For each foe a row: what the figure would add to its side's losses, on each square."""
    if not foes:
        return np.zeros((0, len(x)))
    friends = [f for f in scene.figures if f.sides_with(figure) and f.mark != figure.mark]
    places = np.array([f.at for f in friends if not f.down], np.int64).reshape(-1, 2)
    all_x, all_y = np.concatenate([x, places[:, 0]]), np.concatenate([y, places[:, 1]])
    rows = np.zeros((len(foes), len(x)))
    for row, foe in zip(rows, foes, strict=True):
        drawn = _drawn(scene, foe.figure, figure, all_x, all_y)
        own, elsewhere = drawn[: len(x)], drawn[len(x) :].max(initial=0)
        row[:] = foe.belief * (own - _SHARED * np.minimum(own, elsewhere))
    return rows


def lurking(view: View, x: Array, y: Array) -> Array:
    """From 0 to 1: how open each square is to somebody who has lately fired from out of sight."""
    scene, worst = view.scene, np.zeros(len(x))
    fresh = sorted(
        at for when, at in view.attacked_unseen.values() if view.round - when < len(_BELIEF)
    )
    for at in fresh[:3]:
        xs, ys = where(_field(scene, at) & standable(scene.board) & ~view.visible)
        suspects = list(zip(xs.tolist(), ys.tolist(), strict=True))[:: len(xs) // _SUSPECTS + 1]
        if suspects:
            sights = [game_of(scene).sight(scene, suspect)[y, x] for suspect in suspects]
            worst = np.maximum(worst, np.mean(sights, axis=0))
    return worst


def openings(view: View, foe: Foe, figure: Figure, x: Array, y: Array) -> Array:
    """Roughly what one attack on a foe would be worth from each square."""
    scene, enemy, (ex, ey) = view.scene, foe.figure, foe.figure.at
    gone = foe.belief < 1 and view.visible[ey, ex]
    if gone or not (line := _field(scene, enemy.at)[y, x]).any():
        return np.zeros(len(x))
    distance, covered = _apart(figure, x, y, enemy), across_cover(scene, enemy.at)[y, x]
    value = np.zeros(len(x))
    if estimate.shots_in(scene, figure, 1) and light_levels(scene)[ey, ex] != Light.DARK:
        value = estimate.shot_worth(scene, figure, enemy, distance, covered)
        value *= ~(covered & enemy.ducking)
    if distance.min() < 1.5:
        value = np.maximum(value, (distance < 1.5) * estimate.blow_worth(scene, figure, enemy))
    found: Array = value * line * foe.belief
    return found
