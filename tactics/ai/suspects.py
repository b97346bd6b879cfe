"""Where the enemies may be whom the side cannot place, and the fire that they would bring."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tactics.ai import belief, budget, estimate, foes, routes
from tactics.ai.aims import Aim
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.model.board import Board, remembered
from tactics.model.derived import derived
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.mission import ObjectiveKind
from tactics.sight.directions import Array
from tactics.sight.index import standable, where

_SAMPLES = 6  # squares that stand for all on which they may be
_MOST_LOST = 4  # of those who were seen before, the nearest are followed up
_MOST_MISSING = 6
_MATTERS = 30  # squares from the active figure
_DOUBT = 0.2  # the least chance that one has moved on, for it to be followed up
_SPREAD = 3.0  # squares, over which the chance of being off the expected place falls to a third
_RACING = 0.85  # the chance that an enemy makes for the zone
_COMING = 0.1, 0.5  # or with none for us: before any was seen to move, and after
_REFILLS = 0.05, 0.4  # how much of its doubt ground regains in a round out of sight; likewise


class Suspect(NamedTuple):
    at: Square
    enemies: float  # that are expected about there


class Fear(NamedTuple):
    """For each of some squares."""

    now: Array  # what one shot from each suspect would do, as they stand
    later: Array  # and from the others, after a move
    reached: Array  # whether any could get a shot


def _footing(board: Board, near: Square) -> Square:
    x, y = where(standable(board))
    n = np.hypot(x - near[0], y - near[1]).argmin()
    return x.item(n), y.item(n)


def enemy_goal(view: View) -> tuple[Square, ...]:
    """What the enemies would make for: a zone that is to be held, or else this side."""
    mission = view.scene.mission
    for each in mission.objectives:
        if each.kind == ObjectiveKind.HOLD and each.zone:
            return tuple(mission.zones[each.zone].squares)
    return (_footing(view.scene.board, view.home),)


def _shares(weights: Array) -> Array:
    return np.asarray(weights / max(weights.sum(), 1e-30))


def _going(board: Board, start: Square, length: float, goal: tuple[Square, ...]) -> Array:
    def spread() -> Array:
        gone, left = routes.walk(board, (start,)), routes.walk(board, goal)
        whole = left[start[::-1]]
        astray = np.abs(left - max(0, whole - length)) + np.maximum(0, gone + left - whole) / 2
        return _shares(np.exp(-astray / _SPREAD) * (gone <= length + _SPREAD))

    return remembered(board, ("going", start, length, goal), spread)


def _staying(board: Board, at: Square) -> Array:
    def spread() -> Array:
        return _shares(np.exp(-routes.walk(board, (at,)) / _SPREAD * 2))

    return remembered(board, ("staying", at), spread)


def _since(view: View, start: Square, length: float, staying: Array) -> Array:
    """Where somebody may be by now, who could walk so far from the start."""
    going = _going(view.scene.board, start, length, enemy_goal(view))
    goes = _RACING if belief.is_a_race(view) else _COMING[view.stirred is not None]
    return np.asarray(goes * going + (1 - goes) * staying)


def _missing(view: View, figure: Figure) -> Iterator[tuple[float, Array]]:
    """How many, and where they would be if nobody had looked."""
    scene, board = view.scene, view.scene.board
    stride = budget.furthest(scene, figure, budget.whole(scene, figure))
    placed = {foe.figure.mark: foe.belief * foe.there for foe in belief.all_foes(view)}
    ghosts = [ghost for ghost in view.ghosts if ghost.figure.side and not ghost.figure.down]
    ghosts.sort(key=lambda ghost: math.dist(ghost.figure.at, figure.at))
    for ghost in ghosts[:_MOST_LOST]:
        if (doubt := 1 - placed.get(ghost.figure.mark, 0)) > _DOUBT:
            at, length = ghost.figure.at, stride * (view.round - ghost.round + 0.5)
            yield doubt, _since(view, at, length, _staying(board, at))
    if unmet := belief.unmet(view):
        opposite = board.width - 1 - view.home[0], board.height - 1 - view.home[1]
        start = _footing(board, next(iter(belief.camps(view)), opposite))
        x, y = np.arange(board.width), np.arange(board.height)[:, None]
        camping = _shares(belief.likelihood(view, x, y) * standable(board))
        yield min(unmet, _MOST_MISSING), _since(view, start, stride * (view.round - 0.5), camping)


def _nearby(total: Array, x: int, y: int) -> Square:
    """The first square of its block of four on which somebody may be."""
    left, top = x - x % 2, y - y % 2
    block = total[top : top + 2, left : left + 2]
    row, column = divmod(int((block > 0).argmax()), len(block[0]))
    return left + column, top + row


@derived
def suspects(view: View) -> list[Suspect]:
    """Those that matter to the active figure."""
    board, figure = view.scene.board, view.active
    if not (view.trail and figure) or board.terrain.size > belief.LARGE:
        return []
    refill = _REFILLS[belief.is_a_race(view) or view.stirred is not None]
    seen, total = view.seen_in, np.zeros(board.terrain.shape)
    doubt = np.where(seen < 0, 1, np.minimum(1, refill * (view.round - seen + 0.5)))
    doubt *= standable(board) & ~view.visible
    for count, chances in _missing(view, figure):
        total += count * _shares(chances * doubt)
    x, y = where(total > 0)
    sums = (total[y, x] * (np.hypot(x - figure.at[0], y - figure.at[1]) <= _MATTERS)).cumsum()
    if not (len(sums) and sums[-1] > 0.1):
        return []
    # Rounded, since machines differ in the order in which they add.
    picks = (sums / sums[-1]).round(4).searchsorted((np.arange(_SAMPLES) + 0.5) / _SAMPLES)
    each = round(sums.item(-1) / _SAMPLES, 3)
    # Each stands for its neighbours too, so that what it would see has mostly been worked out.
    near = Counter(_nearby(total, x.item(n), y.item(n)) for n in picks)
    return [Suspect(at, each * count) for at, count in near.items()]


def fire(view: View, figure: Figure, x: Array, y: Array) -> tuple[Array, Array]:
    """What one shot from each would do on these squares: as they stand, and else after a move.

    They are taken to be armed like the figure itself.
    """
    scene, game, found = view.scene, game_of(view.scene), suspects(view)
    rows = [(each, foes.after_a_move(scene, figure, each.at)[y, x]) for each in found]
    if not (rows := [(each, reached) for each, reached in rows if reached.any()]):
        return np.zeros(len(x)), np.zeros(len(x))
    squares = [each.at for each, _reached in rows]
    a, b = np.array(squares).T[:, :, None]
    distance = game.measure.count(np.abs(x - a), np.abs(y - b))
    covered = np.array([foes.cover_from(scene, at)[y, x] for at in squares])
    direct = np.array([game.sight(scene, at)[y, x] for at in squares])
    worth = estimate.shot_worth(scene, figure, figure, distance, covered)
    worth *= [each.enemies * reached for each, reached in rows]
    return (worth * direct).sum(axis=0), (worth * ~direct).sum(axis=0)


def feared(view: View, figure: Figure, aim: Aim, x: Array, y: Array) -> Fear:
    """As much of that fire as is worth avoiding."""
    now, later = fire(view, figure, x, y)
    reached = (now + later > 0) | (not suspects(view))
    if aim.zone or aim.key == "survive":
        return Fear(now, later, reached)
    if aim.key != "search":
        return Fear(now, later * (1 if belief.is_a_race(view) else belief.stirs(view)), reached)
    share = belief.comes(view) * aim.patience  # those who stay put must be found sooner or later
    return Fear(share * now, share * later, reached)
