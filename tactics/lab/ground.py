"""Which squares are the map, and which only the rock round it."""

import math

import numpy as np

from tactics.engine.footing import levelled
from tactics.engine.skirmish import paths
from tactics.engine.skirmish.movement import with_doors_open
from tactics.model.board import Board, Mask, WallKind, remembered
from tactics.model.geometry import square_at
from tactics.model.mission import Zone
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.sight.directions import Array
from tactics.sight.field import speed_up
from tactics.sight.index import standable

_LEAST_DUNGEON = 0.1  # of all the floor; anything smaller that is walled in is a hut or a pillar


def numbered(board: Board, within: Mask) -> Array:
    """Those of the squares that are joined on foot among themselves share a number, from 1 on."""
    speed_up(board, wait=True)
    numbers, count = np.zeros(board.terrain.size, np.int32), 0
    barred = np.flatnonzero(standable(board) & ~within)
    for key in np.flatnonzero(within).tolist():
        if not numbers.item(key):
            count += 1
            numbers[paths.flooded(board, np.array([key]), math.inf, barred).keys] = count
    return numbers.reshape(board.terrain.shape) * within  # a way may lead through a curtain


def regions(board: Board) -> Array:
    """Squares that are joined on foot, doors allowed, share a number. 0 cannot be stood on."""

    def found() -> Array:
        opened = with_doors_open(board)
        return numbered(opened, standable(opened))

    return remembered(board, "regions", found)


def _furnished(board: Board) -> set[int]:
    """The regions with a door or a lamp, which nobody puts into rock."""
    numbers = regions(board)
    points = [lamp.point for lamp in board.lamps]
    points += [wall.middle for wall in board.walls if wall.kind == WallKind.DOOR]
    found = {numbers.item(y, x) for x, y in map(square_at, points) if board.holds((x, y))}
    found.update(numbers[np.isin(board.terrain, (Terrain.DOOR, Terrain.OPEN_DOOR))].tolist())
    return found - {0}


def _outermost(board: Board) -> set[int]:
    numbers = regions(board)
    return {*numbers[[0, -1]].ravel().tolist(), *numbers[:, [0, -1]].ravel().tolist()} - {0}


def _likeliest(board: Board) -> int:
    """The region that was drawn to be played on, for a map with nobody on it."""
    if board.heights:  # a roof is no dungeon, though nothing leads out of it
        level = levelled(board)
        inside = regions(board)[regions(level) == _likeliest(level)]
        return int(np.bincount(inside).argmax()) if inside.size else 1
    sizes = np.bincount(regions(board).ravel(), minlength=2)
    sizes[0] = 0
    large = set(np.flatnonzero(sizes >= _LEAST_DUNGEON * sizes.sum()).tolist()) - {0}
    inner, furnished = large - _outermost(board), large & _furnished(board)
    # Square walls fill their rock, so there the outside is real ground.
    likely = (inner & furnished or furnished or inner) if board.walls else set()
    return max(sorted(likely), key=sizes.item) if likely else int(sizes[1:].argmax()) + 1


def _reached(scene: Scene) -> Mask:
    numbers, mission = regions(scene.board), scene.mission
    homes = [Zone(figure.at) for figure in scene.figures]
    homes += [mission.zones[name] for name in mission.deploy.values()]
    # A zone is a rectangle, so its corners may well lie in the rock.
    floors = (inside[inside > 0] for inside in (numbers[zone.slices] for zone in homes))
    return np.isin(numbers, [np.bincount(floor).argmax() for floor in floors if floor.size])


def ground(scene: Scene) -> Mask:
    """What the user has marked, or else what the figures can reach. Doorways are part of it."""
    numbers, reached = regions(scene.board), _reached(scene)
    marked = np.zeros_like(reached)
    for mark in scene.mission.ground:
        if mark.size == (1, 1):
            marked |= numbers == numbers[mark.slices]
        else:
            part = reached[mark.slices]
            marked[mark.slices] |= part if part.any() else True
    if (marked := marked & (numbers > 0)).any():
        return marked
    return reached if reached.any() else np.equal(numbers, _likeliest(scene.board))


def past_cliffs(board: Board, own: Mask) -> set[int]:
    """The regions that nothing but the height of the ground parts from some squares."""
    if not board.heights:
        return set()
    numbers, level = regions(board), regions(levelled(board))
    return set(np.unique(numbers[np.isin(level, level[own])]).tolist()) - {0}


def inside_props(board: Board) -> set[int]:
    """The regions that lie wholly under a prop, as the floor of a van with thin walls does."""
    numbers, covered = regions(board), np.zeros(board.terrain.shape, bool)
    for prop in board.props:
        covered[Zone(prop.at, prop.size).slices] = True
    return set(np.setdiff1d(numbers[covered], numbers[~covered]).tolist()) - {0}


def rock(scene: Scene) -> set[int]:
    """The regions off the map that nobody was meant to get to."""
    board, numbers, own = scene.board, regions(scene.board), ground(scene)
    off = set(np.unique(numbers).tolist()) - set(np.unique(numbers[own]).tolist()) - {0}
    for zone in scene.mission.zones.values():
        if not own[zone.slices].any():
            off -= set(numbers[zone.slices].ravel().tolist())
    if scene.mission.ground:
        return off
    off -= _furnished(board) | past_cliffs(board, own)
    sizes, size = np.bincount(numbers.ravel()), own.sum()
    dungeon = any(board.walls or sizes[number] > size for number in off & _outermost(board))
    return off if dungeon else off & inside_props(board)
