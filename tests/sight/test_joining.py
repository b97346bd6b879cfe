"""Imported thin walls: rounding, clipping, and gaps that must not leak."""

import math

import pytest
import shapely
from hypothesis import given

from tactics.formats.walls import tidied
from tactics.model.board import Wall
from tactics.model.geometry import Point
from tests.strategies import examples, near_misses


def wall(*points: Point, kind: str = "wall") -> Wall:
    return Wall(points, kind)


def test_walls_are_rounded_and_clipped_and_lose_what_is_empty_or_repeated() -> None:
    walls = [
        wall((-2, 1), (1.0001, 1), (1, 1), (1, 9), (3, 9), (3, 2)),
        wall((1, 1), (0, 1)),
        wall((2, 2), (2, 2)),
        wall((7, 7), (8, 8)),
        wall((math.nan, 0), (1e308, 1)),
    ]
    assert tidied(walls, 4, 4) == [wall((0, 1), (1, 1), (1, 4)), wall((3, 4), (3, 2))]
    assert tidied([], 4, 4) == []


@pytest.mark.parametrize(("gap", "end"), [(8 / 256, 2), (9 / 256, 2 - 9 / 256)])
def test_a_wall_grows_to_a_door_within_a_32nd(gap: float, end: float) -> None:
    door = wall((2, 1), (3, 1), kind="door")
    assert tidied([door, wall((0, 1), (2 - gap, 1))], 4, 4) == [door, wall((0, 1), (end, 1))]


def test_an_outline_is_closed() -> None:
    (ring,) = tidied([wall((1, 1), (3, 1), (3, 3), (1, 3), (0.992, 1.008))], 4, 4)
    assert shapely.polygonize([shapely.node(shapely.LineString(ring.points))]).area > 3.9


@examples(50)
@given(near_misses(20))
def test_an_end_that_nearly_meets_a_slanted_wall_meets_it(pairs: list[list[list[Point]]]) -> None:
    for lines in pairs:
        one, other = tidied([wall(*points) for points in lines], 10, 10)
        assert shapely.LineString(one.points).intersects(shapely.LineString(other.points))
        assert len(one.points) + len(other.points) <= 6


def test_an_end_that_meets_one_wall_still_reaches_another() -> None:
    walls = [wall((1, 1), (2, 2)), wall((2, 2), (1, 3)), wall((2.02, 0), (2.02, 4))]
    *corner, far = (shapely.LineString(w.points) for w in tidied(walls, 4, 4))
    assert shapely.union_all(corner).intersects(far)
