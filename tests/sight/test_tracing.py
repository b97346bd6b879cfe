"""However a room is cut and bent, no sight leaks out of it."""

import math
import random

import numpy as np
import pytest

from tactics.model.board import Board, Wall, WallKind
from tactics.model.geometry import between, snapped
from tactics.sight import tracing
from tactics.sight.field import field_of_fire
from tactics.sight.gaps import beside_thin_walls
from tactics.sight.outlines import outlines

EMPTY = Board(np.zeros((16, 16), np.uint8))


def after(board, change):
    return board.changed(walls=(*(w for w in board.walls if w not in change[0]), *change[1]))


@pytest.mark.parametrize("seed", range(30))
def test_doors_and_moved_corners_leave_a_room_tight(seed):
    rng = random.Random(seed)
    a, b = (snapped(rng.uniform(n, n + 2), rng.uniform(n, n + 2)) for n in (2, 12))
    ring = tracing.ellipse(a, b)
    ring = (*ring[: -1 : rng.choice((1, 3, 5))], ring[0])
    board = after(EMPTY, tracing.enclosing(EMPTY, [ring], WallKind.WALL))
    for _ in range(6):
        point = between(*rng.choice(rng.choice(board.walls).segments), rng.random())
        if rng.random() < 0.3:
            change = tracing.moved(board, point, snapped(point[0] + 0.2, point[1] - 0.1))
        else:
            change = tracing.opened(board, tracing.doorway(board, point, 0.5, 0), WallKind.DOOR)
        board = after(board, change)
        assert not beside_thin_walls(board)
    seen = field_of_fire(board, (8, 8))
    assert seen.sum() == seen[1:-1, 1:-1].sum() > 20


def test_a_door_in_a_slanting_wall_keeps_the_joint_of_another_wall():
    board = EMPTY.changed(walls=(Wall(((0, 1), (15, 6))), Wall(((6, 3), (6, 16)))))
    for x in (2.13, 8.71, 11.37):
        path = tracing.doorway(board, (x, 1 + x / 3), 0.5, 0)
        assert math.dist(path[0], path[-1]) == pytest.approx(1, abs=0.01)
        board = after(board, tracing.opened(board, path, WallKind.DOOR))
        assert not beside_thin_walls(board)


def test_pixels_that_meet_at_a_corner_are_two_areas():
    mask = np.zeros((80, 80), bool)
    mask[10:40, 10:40] = mask[40:70, 40:70] = True
    (path,) = outlines(mask, (2, 2), (8, 8), islands=True, grid=True)
    assert set(path) == {(1, 1), (4, 1), (4, 4), (1, 4)}
    assert outlines(mask, (6, 2), (8, 8), islands=True, grid=True) == []
    assert outlines(mask | True, (6, 2), (8, 8), islands=True, grid=True) == []
