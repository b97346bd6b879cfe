"""Steps, ladders and footing on uneven ground."""

import math
import random
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import tactics
from tactics.engine.check import check_edit
from tactics.engine.commands import PutFigure, SetHeights
from tactics.engine.footing import fits, misfit
from tactics.engine.skirmish import movement, paths
from tactics.model.board import Board
from tactics.model.geometry import Body
from tactics.model.terrain import GLYPHS
from tactics.present.data import Intent
from tactics.present.presenter import Presenter
from tactics.referee.roles import Role
from tactics.sight import compiled
from tests.boards import raised, scene
from tests.fights import ready, sided, started


class Terraces:
    """The rule for steps once more, square by square and in metres."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.side = rng.choice((Fraction(1), Fraction("0.7"), Fraction("1.524")))
        self.squares = list(product(range(8), range(7)))
        self.glyph = {at: rng.choice("." * 24 + "<<<#") for at in self.squares}
        self.height = dict.fromkeys(self.squares, Fraction(0))
        for _terrace in range(5):
            x, y = rng.choice(self.squares)
            rise = rng.choice((self.side, -self.side, self.side + Fraction("0.001"), "0.3", 3))
            for at in product(range(x, min(8, x + 4)), range(y, min(7, y + 3))):
                self.height[at] += Fraction(rise)

    def board(self):
        terrain, ground = np.zeros((7, 8), np.uint8), np.zeros((7, 8), int)
        for x, y in self.squares:
            terrain[y, x], ground[y, x] = GLYPHS[self.glyph[x, y]], self.height[x, y] * 1000
        return Board(terrain, metres_per_square=self.side).with_ground(ground)

    def under(self, at, size):
        return [(at[0] + dx, at[1] + dy) for dx, dy in product(range(size), repeat=2)]

    def free(self, squares):
        return all(self.glyph.get(at, "#") != "#" for at in squares)

    def fits(self, at, size):
        if not self.free(self.under(at, size)):
            return False
        heights = [self.height[square] for square in self.under(at, size)]
        return max(heights) - min(heights) <= self.side

    def ladder(self, a, b):
        return (a[0] == b[0] or a[1] == b[1]) and "<" in (self.glyph[a], self.glyph[b])

    def allowed(self, a, b):
        corners = [(a[0], b[1]), (b[0], a[1])]
        if not self.free([a, b, *corners]):
            return False
        if max(self.height[at] for at in corners) > max(self.height[a], self.height[b]):
            return False
        return self.ladder(a, b) or abs(self.height[a] - self.height[b]) <= self.side

    def cost(self, a, b, size):
        before, after = self.under(a, size), self.under(b, size)
        if not (self.fits(b, size) and all(map(self.allowed, before, after))):
            return math.inf
        rise = abs(max(map(self.height.get, before)) - max(map(self.height.get, after)))
        length = math.hypot(math.dist(a, b) * self.side, rise)
        return length + 2 * rise if size == 1 and self.ladder(a, b) else length

    def distances(self, start, size):
        found, fresh = {start: 0}, [start]
        while fresh:
            a = fresh.pop(0)
            for b in product(range(a[0] - 1, a[0] + 2), range(a[1] - 1, a[1] + 2)):
                total = found[a] + self.cost(a, b, size)
                if total < found.get(b, math.inf) - 1e-9:
                    found[b] = total
                    fresh.append(b)
        return found


@pytest.mark.parametrize("in_python", [True, False])
@pytest.mark.parametrize("seed", range(20))
def test_footing_and_ways_agree_with_the_rule_on_terraces(seed, in_python, monkeypatch):
    monkeypatch.setattr(compiled, "kernels", None if in_python else compiled.load())
    land = Terraces(seed)
    board = land.board()
    for size in (1, 2, 3):
        places = [at for at in land.squares if land.fits(at, size)]
        assert places == [at for at in land.squares if fits(board, Body(at, size))]
        assert places == [at for at in land.squares if not misfit(board, Body(at, size))]
        for start in places[seed % 7 :: 25]:
            ways, expected = paths.ways(board, [start], size=size), land.distances(start, size)
            found = dict(zip(ways.squares, ways.lengths * float(land.side), strict=True))
            assert found == pytest.approx(expected)
            for goal, metres in expected.items():
                length = movement.length_of(board, start, ways.path(goal), size)
                assert length * land.side == pytest.approx(metres)


def seat_on(grid, heights, **figures):
    return ready(raised(sided(grid, **figures), heights), seed=1, fog=False).seat("blue")


def refusal(seat, **move):
    return seat.preview({"do": "move", **move})["reason"]


def test_a_refusal_says_that_it_is_too_high_or_too_far_down():
    seat = seat_on("..S..#A", "0 0 2 3 4.001 0 0")
    assert refusal(seat, to=[3, 0]) is None
    assert refusal(seat, to=[4, 0]) == refusal(seat, path=[[3, 0], [4, 0]]) == "too_high"
    assert refusal(seat, to=[0, 0]) == "too_deep"
    assert refusal(seat, to=[5, 0]) == "no_way"


def test_pointing_at_a_roof_says_why_there_is_no_way():
    match = started(raised(sided("S..#A"), "0 0 4 0 0"))
    seat = Presenter(match, Role("blue", person=True), None)
    preview = seat.preview(Intent(next(iter(seat.tools)), (2.5, 0.5)))
    assert preview.title == "That is too high to climb without a ladder."


def test_a_speed_that_just_covers_a_slope_is_enough():
    seat = seat_on("S.....#A", "0 0.75 1.5 2.25 3 3.001 0 0", S={"speed_m": Decimal("2.5")})
    assert refusal(seat, to=[4, 0]) is None
    seat = seat_on("S.....#A", "0 0.75 1.5 2.25 3.001 3 0 0", S={"speed_m": Decimal("2.5")})
    assert refusal(seat, to=[4, 0]) == "too_far"


def test_a_path_tells_of_its_climbs():
    board = raised(scene("S<..A"), "0 0 3 2.25 2.25").board
    up, down = movement.climbs(board, (0, 0), [(1, 0), (2, 0), (3, 0), (4, 0)])
    assert up == ((1, 0), (2, 0), 3, pytest.approx(math.sqrt(10) + 6), True)
    assert down == ((2, 0), (3, 0), Fraction("-0.75"), 1.25, False)


def test_a_ladder_too_long_for_a_turn_is_its_only_step_and_the_rest_is_owed():
    game = ready(raised(sided("S<..#A"), "0 0 4 4 0 0"), seed=1, fog=False)
    blue, red, up = game.seat("blue"), game.seat("red"), {"do": "move", "to": [2, 0]}
    assert refusal(blue, to=[2, 0]) == "too_far"
    blue.play({"do": "move", "to": [1, 0]})
    assert refusal(blue, to=[2, 0]) == "too_far"
    blue.play({"do": "end_turn"})
    red.play({"do": "end_turn"})
    assert up in blue.orders()
    assert refusal(blue, to=[3, 0]) == "too_far"
    blue.play(up)
    blue.play({"do": "end_turn"})
    red.play({"do": "end_turn"})
    assert (blue.observe()["figures"]["S"]["at"], blue.observe()["halves"]) == ([2, 0], 1)


def test_a_route_goes_round_by_the_ladder():
    land = tactics.Scenario(raised(scene("S.A ... .<."), "0 0 3 / 0 0 3 / 0 0 3"))
    assert tactics.route(land, (0, 0), [(2, 0)])[-4:] == [(1, 2), (2, 2), (2, 1), (2, 0)]


def test_a_door_is_not_used_from_the_roof_beside_it():
    board = raised(scene("S+A"), "1.001 0 1").board
    assert (movement.doors_at(board, (0, 0)), movement.doors_at(board, (2, 0))) == ([], [(1, 0)])


@pytest.mark.parametrize(("heights", "reason"), [("1 0", None), ("1.001 0", "not_engaged")])
def test_a_blow_reaches_one_step_down(heights, reason):
    assert seat_on("SA", heights).preview({"do": "strike", "target": "A"})["reason"] == reason


def test_no_edit_leaves_a_large_figure_without_footing():
    land = raised(scene("S... .... ...A", S={"squares": 2}), "0 0 0 2 / 0 0 0 0 / 0 0 0 0")
    assert not check_edit(land, SetHeights(((1, 1),), (Fraction(1),)))
    assert check_edit(land, SetHeights(((1, 1),), (Fraction("1.001"),))).key == "uneven"
    assert check_edit(land, PutFigure(replace(land.by_mark["S"], at=(2, 0)))).key == "uneven"
    assert misfit(land.board, Body((2, 0), 2)) == (3, 0)
