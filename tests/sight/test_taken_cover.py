"""Low cover that a figure has taken is full cover, both ways."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactics.engine.skirmish import commands as do
from tactics.games import game_of
from tactics.games.verdict import Grade, Shot
from tactics.model.geometry import centre
from tactics.sight import taken
from tests.boards import built, burst, free_squares, price, scene, shot, walls
from tests.fights import at, east, fight, refusal
from tests.strategies import examples, grounds

DUCKED = {"in_cover": True}
GAMES = pytest.mark.parametrize("rules", ["entaria", "steps"])


@GAMES
@pytest.mark.parametrize("ground", [("S..=A", ""), ("S...A", walls([(4, 0), (4, 1)], kind="low"))])
def test_taken_cover_blocks_aimed_fire_both_ways(rules, ground):
    assert shot(scene(*ground, rules)).allowed
    board = scene(*ground, rules, A=DUCKED)
    assert price(shot(board)) == "full_cover"
    assert price(shot(board, "S", "A", blind=True)) == "own_cover"


@GAMES
@pytest.mark.parametrize("grid", ["S...A=", "S=...A", "S.=..A", "S.. ..= ..A"])
def test_cover_that_is_elsewhere_or_only_touched_does_not_count(rules, grid):
    board = scene(grid, rules=rules, A=DUCKED)
    assert price(shot(board)) == price(shot(scene(grid, rules=rules))) == {}


def test_blind_fire_goes_through_it_against_its_armour():
    verdict = shot(scene("S..%A", A=DUCKED), blind=True)
    assert (price(verdict), verdict.defenders[0].cover_armour) == ({"blind": -6}, 4)


@pytest.mark.parametrize(
    ("grid", "who", "struck"),
    [("S..=A", "", True), ("S..=A", "A", False), ("S=..A", "S", False), ("S..A=", "A", True)],
)
def test_taken_cover_stops_area_fire(grid, who, struck):
    board = scene(grid, S={"weapon": "submachine_gun"})
    board = replace(board, figures=tuple(replace(f, in_cover=f.mark == who) for f in board.figures))
    targets = [defender.target for defender in burst(board, (4, 0), 5).defenders]
    assert (board.by_mark["A"] in targets) == struck


def test_taking_cover_needs_low_cover_and_lasts_until_rising_or_moving():
    assert refusal(fight("S.=A"), do.TakeCover()) == "no_cover"
    for leave in (lambda _match: do.Rise(), lambda match: east(match, -1)):
        match = fight(".S=..A")
        assert refusal(match, do.Rise()) == "no_change"
        match.do(do.TakeCover())
        assert at(match, "S").in_cover
        match.do(leave(match))
        assert (at(match, "S").in_cover, match.fight.turn.halves) == (False, 0)


@GAMES
@examples(10)
@given(ground=grounds("#==%%"), rises=st.booleans())
def test_overlay_sight_and_shot_agree_about_figures_in_cover(rules, ground, rises):
    found = replace(built(ground), rules=rules)
    found = replace(found, figures=tuple(replace(f, in_cover=True) for f in found.figures))
    game, shooter = game_of(found), replace(found.figures[0], in_cover=not rises)
    found = found.with_figure(shooter)
    grades, behind = game.grades(found, shooter), taken.behind_cover_of(found, shooter.at)
    for x, y in set(free_squares(ground)) - {shooter.at}:
        target = found.by_square.get((x, y)) or found.stand_in((x, y))
        allowed = game.assess(found, Shot(shooter, target)).allowed
        assert (grades[y, x] in (Grade.FREE, Grade.PARTIAL)) == allowed, (x, y)
        assert game.sees(found, shooter, target) == allowed, (x, y)
        assert behind[y, x] == taken.crosses_cover_of(found, shooter.at, centre((x, y))), (x, y)


def test_the_steps_overlay_shows_no_shot_round_a_wall_beside_a_figure_in_cover():
    board = scene("S.. .#A", rules="steps", S=DUCKED)
    grade = game_of(board).grades(board, board.by_mark["S"])[1, 2]
    assert (grade in (Grade.FREE, Grade.PARTIAL)) == shot(board).allowed
