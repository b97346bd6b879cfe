"""Long ways across the board, through doors, at a cost that no size of map can raise."""

import math
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from tactics.engine.footing import in_curtains
from tactics.engine.skirmish import commands, movement
from tactics.engine.skirmish.paths import TRUE_DIAGONAL, ways
from tactics.engine.skirmish.view import Turn
from tactics.games import game_of
from tactics.model.board import Board, Spot, middle, remembered
from tactics.model.copying import replace
from tactics.model.derived import derived
from tactics.model.figure import Figure
from tactics.model.geometry import STEPS, Body, Square, between
from tactics.model.scene import Scene
from tactics.model.terrain import WALKABLE, Terrain
from tactics.sight.directions import Array

Route = tuple[Square, ...]

NO_WAY = 999.0  # the length of a way that there is not
_NEARBY = 5_000  # squares searched in every direction, before making straight for one goal
_FARTHEST = 20_000


@derived
def _barriers(board: Board) -> Array:
    """Added to a rank, this rules out the squares that nobody can walk on."""
    return np.where(WALKABLE[board.terrain], 0, np.inf)


@derived
def _doorsteps(board: Board) -> dict[Square, list[Square]]:
    """For each square in front of a shut door, the steps into one."""
    found: dict[Square, list[Square]] = {}
    doors = np.argwhere(board.terrain == Terrain.DOOR).tolist()
    for (y, x), (dx, dy) in product(doors, STEPS):
        if not (dx and dy):
            found.setdefault((x - dx, y - dy), []).append((dx, dy))
    return found


def _jammed(scene: Scene) -> Iterator[Square]:
    """Shut doors that somebody has fallen in front of, with no other square to open them from."""
    board, fallen = scene.board, {figure.at for figure in scene.figures if figure.down}
    for x, y in fallen:
        for dx, dy in _doorsteps(board).get((x, y), ()):
            sides = {(x + dy, y + dx), (x - dy, y - dx)} - fallen
            if not any(board.holds(at) and WALKABLE[board.terrain_at(at)] for at in sides):
                yield x + dx, y + dy


@derived
def passable(scene: Scene) -> Board:
    """The board with every door open that can be opened."""
    board, jammed = movement.with_doors_open(scene.board), frozenset(_jammed(scene))
    walls = dict.fromkeys(jammed, Terrain.WALL)
    return remembered(board, ("jammed", jammed), lambda: board.painted(walls)) if jammed else board


def route(scene: Scene, figure: Figure, rank: Array, *, or_near: bool = False) -> Route:
    """The shortest way to the lowest rank that can be reached; infinity is no goal.

    With `or_near`, a goal that cannot be reached is approached as closely as the ground allows.
    """
    board, (x, y) = passable(scene), figure.at
    walkable = rank + _barriers(board)
    for column, row in in_curtains(board, figure.squares):
        walkable[row, column] = np.inf
    rank = rank if or_near and walkable.min() == math.inf else walkable
    if (lowest := rank.min()) == math.inf:
        return ()
    diagonal = game_of(scene).turns.diagonal
    goals, barred = rank == lowest, movement.blockers(scene, figure)
    found = ways(
        board,
        [figure.at],
        barred=barred,
        goals=goals,
        most=_NEARBY,
        size=figure.squares,
        diagonal=diagonal,
    )
    if found.goal >= 0:
        return found.path_of(found.goal)
    rows, columns = np.nonzero(goals)
    n = np.hypot(columns - x, rows - y).argmin()
    goal = int(columns[n]), int(rows[n])
    if far := len(found.keys) >= _NEARBY:
        found = ways(
            board,
            [figure.at],
            barred=barred,
            goals=goals,
            most=_FARTHEST,
            towards=goal,
            size=figure.squares,
        )
        if found.goal >= 0:
            return found.path_of(found.goal)
        far = len(found.keys) >= _FARTHEST
    apart = np.hypot(found.keys % board.width - goal[0], found.keys // board.width - goal[1])
    first = apart if or_near or far else rank.ravel()[found.keys]
    return found.path_of(int(np.lexsort((found.lengths, first))[0]))


def walk(
    board: Board, starts: tuple[Square, ...], diagonal: float = TRUE_DIAGONAL, *, doors: bool = True
) -> Array:
    """How far each square is on foot, through any doors or only the open ones."""
    board = movement.with_doors_open(board) if doors else board

    def flood() -> Array:
        found = ways(board, starts, diagonal=diagonal)
        lengths = np.full(board.terrain.shape, NO_WAY)
        lengths.put(found.keys, found.lengths)
        return lengths

    return remembered(board, ("walk", starts, diagonal), flood)


def ranked(board: Board, squares: Iterable[Square]) -> Array:
    rank = np.full(board.terrain.shape, np.inf)
    for x, y in squares:
        rank[y, x] = 0
    return rank


def free(scene: Scene, figure: Figure, keys: Array) -> Array:
    """The entries on which it could stop; the first always."""
    taken = np.zeros(scene.board.terrain.size, bool)
    taken[scene.board.keys_of(movement.occupied(scene, figure))] = True
    taken[keys[0]] = False
    return np.flatnonzero(~taken[keys])


def door_in_the_way(board: Board, figure: Figure, step: Square) -> Spot | None:
    at = figure.at
    if (step[0] - at[0], step[1] - at[1]) not in STEPS or movement.can_step(
        board, at, step, figure.squares
    ):
        return None
    shut = [d for d in movement.doors_of(board, figure) if board.terrain_at(d) is Terrain.DOOR]
    halfway = between(figure.body.middle, Body(step, figure.squares).middle, 0.5)
    return min(shut, key=lambda door: math.dist(middle(door), halfway), default=None)


def door_ahead(scene: Scene, figure: Figure, path: Route) -> Spot | None:
    """The next on its way. Where somebody stands or lies before it, it is opened from the side."""
    if (door := door_in_the_way(scene.board, figure, path[0])) or len(path) < 2:
        return door
    if movement.can_stop(scene, figure, path[0]):
        return None
    door = door_in_the_way(scene.board, replace(figure, at=path[0]), path[1])
    return door if door in movement.doors_of(scene.board, figure) else None


def walk_along(scene: Scene, figure: Figure, turn: Turn, path: Route) -> commands.Move | None:
    """As far as the fewest actions go that get anywhere."""
    barred, at = movement.blockers(scene, figure), figure.at
    stops: list[tuple[int, int]] = []
    for count, step in enumerate(path, 1):
        if step in barred or not movement.can_step(scene.board, at, step, figure.squares):
            break
        cost = movement.cost_of(scene, figure, turn, path[:count])
        if cost.refusal or (stops and cost.actions > stops[0][0]):
            break
        if movement.can_stop(scene, figure, step):
            stops.append((cost.actions, -count))
        at = step
    return commands.Move(path[: -min(stops)[1]]) if stops else None
