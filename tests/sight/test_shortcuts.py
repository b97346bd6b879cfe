"""The quick paths for large figures give the answers of the plain ones."""

import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.towns import offgrid, outlined, town
from tactics.games.grenades import assess_throw, landings
from tactics.model.board import Board
from tactics.model.geometry import centre
from tactics.model.kit import Stowed
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.sight import compiled, index
from tactics.sight.field import glimpsed
from tactics.sight.line import is_blocked
from tactics.sight.share import visible_width
from tactics.sight.view import visible_widths


def places(board, count, seed=1):
    free = np.argwhere(index.standable(board)).tolist()
    return [(x, y) for y, x in random.Random(seed).choices(free, k=count)]


def pillars():
    """Few enough that squares show at every distance."""
    solid = np.random.default_rng(1).random((90, 330)) < 0.004
    return Scene(Board(solid * np.uint8(Terrain.WALL)))


@pytest.mark.parametrize("scene", [lambda: town(24, 2), lambda: town(96, 3), offgrid, pillars])
def test_widths_are_the_exact_ones_compiled_or_not(scene, monkeypatch):
    if not compiled.load():
        pytest.skip("numba does not run here")
    board = scene().board
    origins, clear = places(board, 2), index.clear(board)
    quick = [visible_widths(board, origin, clear) for origin in origins]
    monkeypatch.setattr(compiled, "kernels", None)
    for origin, found in zip(origins, quick, strict=True):
        assert np.abs(found - visible_widths(board, origin, clear)).max() < 1e-12, origin
        rng, partly = random.Random(1), np.argwhere((found > 0) & (found < 1)).tolist()
        for x, y in places(board, 25) + [(x, y) for y, x in rng.choices(partly, k=25)]:
            exact = visible_width(board.full_cover, centre(origin), centre((x, y))).share
            assert found[y, x] == pytest.approx(float(exact), abs=1e-10), (origin, (x, y))


@pytest.mark.parametrize("walls", [lambda scene: scene, outlined])
def test_nothing_shows_of_a_square_that_is_not_glimpsed(walls):
    board = walls(town(32, 4)).board
    ends = list(zip(places(board, 500), places(board, 500, 2), strict=True))
    walled = [(origin, end) for origin, end in ends if not glimpsed(board, origin)[end[::-1]]]
    assert len(walled) > 100
    for origin, end in walled:
        assert is_blocked(board, origin, end)
        assert not visible_width(board.full_cover, centre(origin), centre(end)).open


@pytest.mark.parametrize(("squares", "in_cover"), [(1, False), (1, True), (2, False), (2, True)])
def test_the_range_shown_is_where_a_throw_is_allowed(squares, in_cover):
    scene = town(24, 2)
    y, x = np.argwhere(scene.board.low.squares)[0].tolist()
    kit = {"squares": squares, "in_cover": in_cover, "carries": (Stowed("frag_grenade"),)}
    thrower = replace(scene.stand_in((x, y + 1), "S"), **kit)
    scene, grenade = replace(scene, figures=(thrower,)), scene.weapons["frag_grenade"]
    shown = landings(scene, thrower, grenade)
    assert shown.any()
    for y, x in np.ndindex(shown.shape):
        assert shown[y, x] == assess_throw(scene, thrower, grenade, (x, y)).allowed, (x, y)
