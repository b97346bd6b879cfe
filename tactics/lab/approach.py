"""How a squad gets to a place: how soon, and by which ways in."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from tactics.engine.footing import exits, room
from tactics.engine.skirmish import movement, paths
from tactics.games import game_of
from tactics.model.board import Board, Mask
from tactics.model.figure import Figure
from tactics.model.geometry import STEPS, Square
from tactics.model.mission import Zone
from tactics.model.scene import Scene
from tactics.sight.directions import Array

_MOST_WAYS, _MOST_SEARCHES = 3, 8
_APART = 3  # squares between two entrances that count as different
_STRAIGHT = sum(1 << n for n, step in enumerate(STEPS) if 0 in step)


@dataclass(frozen=True)
class Way:
    path: tuple[Square, ...]  # from a start, which it includes
    entrance: Square
    doorstep: Square  # the last square before the entrance
    narrow: bool  # whether the entrance is a door, a gap or a climb
    only: bool = False  # with the entrance barred there is no way at all


def steps_of(board: Board, size: int = 1) -> Array:
    return np.frombuffer(exits(board, size), np.uint8).reshape(board.terrain.shape)


def _by_doors(board: Board) -> Mask:
    """The squares on and on either side of a closed door."""
    changed: Mask = (steps_of(board) ^ steps_of(movement.with_doors_open(board))) & _STRAIGHT > 0
    return changed


def _search(
    board: Board,
    starts: Sequence[Square],
    goal: Zone | Mask,
    size: int,
    fire: Mask | int = 0,
    barred: Sequence[Square] = (),
    diagonal: float = paths.TRUE_DIAGONAL,
) -> tuple[Square, ...]:
    """It goes a square out of its way for each square of `fire` that this avoids."""
    opened, goals = movement.with_doors_open(board), np.zeros(board.terrain.shape, bool)
    goals[goal.for_size(size).slices if isinstance(goal, Zone) else goal] = True
    goals.flat[board.keys_of(barred)] = False
    found = paths.flooded(
        opened,
        np.unique(board.keys_of(starts)),
        math.inf,
        board.keys_of(barred),
        goals=goals & room(opened, size),
        size=size,
        tolls=(2 * _by_doors(board) + fire).astype(np.uint8).tobytes(),
        diagonal=diagonal,
    )
    if found.goal < 0:
        return ()
    y, x = divmod(found.keys.item(found.goal), board.width)
    return (*reversed(found.back_from(found.goal)), (x, y))


def arrivals(
    scene: Scene, starts: Sequence[tuple[Figure, Sequence[Square]]], goal: Zone | Mask
) -> list[tuple[float, tuple[Square, ...]]]:
    """The rounds that each figure needs if nobody hinders it, and its path. The first first."""
    board, rules, found = scene.board, game_of(scene).turns, []
    known: dict[object, tuple[Square, ...]] = {}
    for figure, squares in starts:
        if (key := (figure.squares, *squares)) not in known:
            known[key] = _search(board, squares, goal, figure.squares, diagonal=rules.diagonal)
        if (path := known[key]) and not (movement.pinned(figure) and len(path) > 1):
            free = (movement.can_step(board, a, b, figure.squares) for a, b in pairwise(path))
            doors = sum(not passable for passable, _steps in groupby(free))
            length = movement.length_of(board, path[0], path[1:], figure.squares, rules.diagonal)
            found.append((rules.turns_to_walk(scene, figure, length, doors), path))
    return sorted(found)


def _way(board: Board, path: tuple[Square, ...]) -> Way:
    """Its entrance is the last door, gap or climb on its second half, or else where it ends."""
    steps = steps_of(movement.with_doors_open(board))
    for n in range(len(path) - 1, (len(path) - 1) // 2, -1):
        before, (x, y) = path[n - 1], path[n]
        shut = not movement.can_step(board, before, (x, y)) and steps_of(board).item(before[::-1])
        gap = steps.item(y, x).bit_count() == 2 and steps.item(before[::-1]).bit_count() > 2
        climb = abs(movement.rise_of(board, before, (x, y))) > board.metres_per_square
        if shut or gap or climb:
            return Way(path, (x, y), before, narrow=True)
    return Way(path, path[-1], path[max(0, len(path) - 2)], narrow=False)


def ways_in(board: Board, starts: Sequence[Square], goal: Zone, size: int, fire: Mask) -> list[Way]:
    """The best way by each of a few entrances, the best first."""
    found: list[Way] = []
    barred: list[Square] = []
    for searches in range(_MOST_SEARCHES):
        if len(path := _search(board, starts, goal, size, fire, barred)) < 2:
            if searches == 1 and found[0].narrow:
                found = [replace(found[0], only=True)]
            break
        way = _way(board, path)
        if all(math.dist(way.entrance, other.entrance) >= _APART for other in found):
            found.append(way)
        if len(found) == _MOST_WAYS or (not way.narrow and searches == 0):
            break  # open ground has no entrances to tell apart
        barred.append(way.entrance)
    return found
