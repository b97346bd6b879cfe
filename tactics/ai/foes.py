"""The known enemies: what they see, and what a square offers against them."""

import math

import numpy as np

from tactics.ai import attacks, estimate
from tactics.ai.belief import LARGE, Foe
from tactics.engine.skirmish import movement, paths
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.model.board import Light, Mask, remembered
from tactics.model.figure import Figure
from tactics.model.geometry import STEPS, Body, Square
from tactics.model.heights import MILLIMETRES
from tactics.model.scene import Scene
from tactics.model.weapon import Weapon
from tactics.sight import partial, relief, taken
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire
from tactics.sight.index import standable, where
from tactics.sight.light import light_levels

_SUSPECTS = 8  # hiding places that stand for all those an unseen shooter could be in
_ROUND_A_CORNER = 1  # the degree of cover of one who shows only in part
LONGEST_MOVE = 30  # squares that are looked at, however fast a figure is
BESIDE = 1.5  # squares; whoever is nearer is adjacent
MOST_FRIENDS = 8  # the nearest; in a crowd, more would only cost time
SURE_HARM = 0.5  # the least caution against a blow that is certain to come


def friends_of(scene: Scene, figure: Figure) -> list[Figure]:
    return [
        f for f in scene.figures if f.sides_with(figure) and f.mark != figure.mark and not f.down
    ]


def ducked(scene: Scene, figure: Figure) -> bool:
    """Whether the cover that it has taken cuts the lines across it, both ways."""
    return figure.ducking and game_of(scene).ducks


def field(scene: Scene, origin: Square) -> Mask:
    return remembered(scene.board, ("field", origin), lambda: field_of_fire(scene.board, origin))


def sheltered(scene: Scene, origin: Square) -> Mask:
    def survey() -> Mask:
        kinds = partial.sheltered(scene, origin, np.ones(scene.board.terrain.shape, bool))
        either: Mask = np.logical_or.reduce(list(kinds.values()))
        return either

    return remembered(scene.board, ("sheltered", scene.house.key, origin), survey)


def cover_from(scene: Scene, origin: Square) -> Array:
    """For `estimate.shot_worth`. Where the game sees nothing, only low cover is reckoned with."""

    def survey() -> Array:
        degrees = game_of(scene).cover_degrees(scene, origin)
        return np.asarray(np.where(degrees, degrees - 1, sheltered(scene, origin)))

    key = "cover from", scene.rules, scene.house.key, scene.air, origin
    return remembered(scene.board, key, survey)


def across_cover(scene: Scene, at: Square) -> Mask:
    key = ("across", scene.house.key, at)
    return remembered(scene.board, key, lambda: taken.behind_cover_of(scene, at))


def after_a_move(scene: Scene, foe: Figure, at: Square) -> Mask:
    """What it could see after one move from there, going by the farthest and highest squares."""
    board, pace = scene.board, min(LONGEST_MOVE, movement.pace(scene, foe))
    diagonal = game_of(scene).turns.diagonal

    def survey() -> Mask:
        near = paths.ways(board, [at], pace, size=foe.squares, diagonal=diagonal)
        squares = np.array(near.squares)
        ways = np.array(STEPS[:4] if board.terrain.size > LARGE else STEPS)
        ends = squares[np.unique((squares @ ways.T).argmax(axis=0))].tolist()
        if board.heights:
            ends.append(squares[board.ground[squares[:, 1], squares[:, 0]].argmax()].tolist())
        look = field if board.terrain.size > LARGE else game_of(scene).sight
        sights = [look(scene, (x, y)) for x, y in (at, *ends)]
        seen: Mask = np.logical_or.reduce(sights)
        return seen

    return remembered(
        board, ("after a move", scene.rules, scene.air, at, foe.squares, pace), survey
    )


def in_throwing_reach(scene: Scene, foe: Figure, blast: Weapon, x: Array, y: Array) -> Mask:
    """Which of these squares it could throw at after one move."""
    reach = float((blast.range_m or math.inf) / scene.board.metres_per_square)
    near = np.hypot(x - foe.at[0], y - foe.at[1]) <= reach + movement.pace(scene, foe)
    return np.asarray(near & after_a_move(scene, foe, foe.at)[y, x])


def apart(scene: Scene, figure: Figure, x: Array, y: Array, other: Figure) -> Array:
    """Between their nearest squares, with the figure on each of these."""
    dx, dy = (
        np.maximum(0, np.maximum(own - (at + other.squares - 1), at - (own + figure.squares - 1)))
        for own, at in zip((x, y), other.at, strict=True)
    )
    count = game_of(scene).measure.count
    distance: Array = count(dx, dy)
    if not (board := scene.board).heights:
        return distance
    rise = np.abs(board.ground[y, x] - board.ground[other.at[::-1]]) / MILLIMETRES
    rise /= float(board.metres_per_square)
    beside = (distance < BESIDE) & (rise <= 1)
    return np.where(beside, distance, np.maximum(BESIDE, count(distance, rise)))


def one_shot(scene: Scene, foe: Figure, target: Figure, x: Array, y: Array) -> Array:
    """What one shot of an enemy's, from where it stands, would do on each of these squares."""
    shot: Array = worth(scene, foe, target, x, y) * game_of(scene).sight_of(scene, foe)[y, x]
    return shot


def worth(scene: Scene, foe: Figure, target: Figure, x: Array, y: Array) -> Array:
    covered = cover_from(scene, foe.at)[y, x]
    return estimate.shot_worth(scene, foe, target, apart(scene, target, x, y, foe), covered)


def lurking(view: View, known: list[Foe], x: Array, y: Array) -> Array:
    """From 0 to 1: how open each square is to somebody who has lately fired from out of sight."""
    scene, worst = view.scene, np.zeros(len(x))
    fresh = sorted(at for when, at in view.attacked_unseen.values() if view.round - when < 3)
    sights = [game_of(scene).sight_of(scene, foe.figure) for foe in known if foe.there]
    # A shot is no riddle once an enemy is known who could have fired it.
    for at in [at for at in fresh if not any(sight[at[::-1]] for sight in sights)][:3]:
        xs, ys = where(field(scene, at) & standable(scene.board) & ~view.visible)
        suspects = list(zip(xs.tolist(), ys.tolist(), strict=True))[:: len(xs) // _SUSPECTS + 1]
        if suspects:
            seen = [game_of(scene).sight(scene, suspect)[y, x] for suspect in suspects]
            worst = np.maximum(worst, np.mean(seen, axis=0))
    return worst


def _given_a_line(
    scene: Scene, enemy: Figure, figure: Figure, x: Array, y: Array, covered: Array
) -> Array:
    distance = apart(scene, figure, x, y, enemy)
    value = estimate.area_worth(scene, figure, enemy, distance)
    if attacks.loaded(scene, figure) and light_levels(scene)[enemy.at[::-1]] != Light.DARK:
        shot = estimate.shot_worth(scene, figure, enemy, distance, covered)
        value = np.maximum(value, shot * ~((covered > 0) & ducked(scene, enemy)))
    if distance.min() < BESIDE:
        value = np.maximum(value, (distance < BESIDE) * estimate.blow_worth(scene, figure, enemy))
    return value


def lines_to(scene: Scene, at: Square) -> Mask:
    """The squares from which somebody on this one would show, in any light."""
    board = scene.board

    def survey() -> Mask:
        shows = game_of(scene).shows_to(scene, at) & standable(board)
        if scene.smokes:
            shows &= ~partial.veiled(scene, at, relief.eyes_on(board, Body(at)), shows)
        return shows

    return remembered(board, ("lines to", scene.rules, scene.house.key, scene.air, at), survey)


def openings(view: View, foe: Foe, figure: Figure, x: Array, y: Array) -> Array:
    """Roughly what one attack on it is worth from each square."""
    scene, at = view.scene, foe.figure.at
    line = lines_to(scene, at)[y, x] & foe.there
    if foe.belief == 1 and (x[0], y[0]) == figure.at:
        # Were this left to the estimate, it might walk off a good line to look for one.
        line[0] = game_of(scene).sees(scene, figure, foe.figure)
    if not line.any():
        return np.zeros(len(x))
    covered = np.where(field(scene, at)[y, x], across_cover(scene, at)[y, x], _ROUND_A_CORNER)
    return np.asarray(_given_a_line(scene, foe.figure, figure, x, y, covered) * line * foe.belief)
