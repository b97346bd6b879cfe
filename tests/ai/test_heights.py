"""The computer on roofs and hills. S is blue and acts first."""

from dataclasses import replace

import pytest

from tactics.ai import belief, decide
from tactics.api.levels import LEVELS
from tactics.engine.skirmish import commands
from tactics.lab.simulate import play
from tactics.model.mission import Mission, Objective, ObjectiveKind, Zone
from tactics.referee.roles import Role
from tests.boards import raised, scene
from tests.fights import Table

BLUE = Role("blue")


def sided(grid, heights, rules="entaria", **changes):
    """One row of `heights` stands for all."""
    rows = heights if "/" in heights else "/".join([heights] * len(grid.split()))
    board = raised(scene(grid, rules=rules, **changes), rows)
    figures = (
        replace(f, side="blue" if f.mark == "S" else "red", initiative=50 * (f.mark == "S"))
        for f in board.figures
    )
    return replace(board, figures=tuple(figures))


def begun(board, fog=False):
    match = Table(board, {}, 1, fog=fog)
    while match.fight.deploying:
        match.do(commands.Ready())
    return match


def against_an_idler(match, rounds):
    """Each order of blue's, with the height that it was given from."""
    while match.to_act and match.round <= rounds:
        if match.to_act == "blue":
            now, order = match.fight.scene, decide("tactical", match.view(BLUE))[0]
            yield order, now.board.ground_at(now.by_mark["S"].at)
            match.do(order)
        else:
            match.do(commands.EndTurn())


def first_shot_from(match, rounds):
    orders = against_an_idler(match, rounds)
    return next((height for order, height in orders if isinstance(order, commands.Fire)), None)


@pytest.mark.parametrize("rules", ["entaria", "steps"])
def test_it_turns_back_to_climb_a_roof_that_gives_it_a_shot(rules):
    """The way to the enemy leads away from the ladder, and ends at a row of cupboards."""
    board = sided("...<...S.&.......A " + ".........&........ " * 2, "3 3 3" + " 0" * 15, rules)
    assert first_shot_from(begun(board), 4) == 3


def test_it_climbs_no_roof_for_its_height_alone():
    board = sided("...<...S.#.......A " + ".........#........ " * 2, "3 3 3" + " 0" * 15)
    assert {height for _order, height in against_an_idler(begun(board), 4)} == {0}


def test_it_leaves_a_roof_on_which_it_is_only_a_target():
    unarmed = {"ammo": 0, "reloads": 0}
    board = sided(".<S..............A", "0 0 3" + " 0" * 15, S=unarmed, A={"skill": 12})
    match = begun(board)
    list(against_an_idler(match, 1))
    assert match.fight.scene.by_mark["S"].at[0] < 2


def test_it_comes_out_of_the_dead_ground_under_a_roof_that_it_cannot_climb():
    board = sided(".A.S" + "." * 10, "4 4 4" + " 0" * 11)
    assert first_shot_from(begun(board), 2) == 0


def test_it_searches_dead_ground():
    board = sided("S............A..", "0 " * 10 + "-1 -2 -3 -3 -3 -3")
    match = begun(board, fog=True)
    assert not match.view(BLUE).enemies
    assert first_shot_from(match, 15) is not None


def test_an_enemy_who_lies_down_behind_a_crest_is_taken_to_be_there_still():
    match = begun(sided("S.......A.", "0 0 0 0 0 0 0 0.9 0 0", "steps"), fog=True)
    for order in (commands.EndTurn(), commands.ChangeStance("prone")):
        match.do(order)
    view = match.view(BLUE)
    assert view.visible[0, 8] and not view.enemies
    assert [foe.there for foe in belief.known_foes(view, view.scene.by_mark["S"])] == [True]


def test_it_does_not_lie_down_where_it_would_lose_its_target():
    board = sided("S.............A", "0 0.9" + " 0" * 13, "steps", A={"health": 99, "skill": 12})
    orders = against_an_idler(begun(board), 3)
    assert sum(isinstance(order, commands.Fire) for order, _height in orders) >= 4
    assert (commands.ChangeStance("prone"), 0) not in orders


@pytest.mark.parametrize("level", ["tactical", "peeker", "stalker", "rusher"])
def test_it_finds_the_ladder_to_an_objective(level):
    board = sided("S.......#A ........#. ....<...#.", "0 0 0 0 0 3 3 3 0 0")
    goal = Objective("blue", ObjectiveKind.HOLD, "roof", 1)
    board = replace(board, mission=Mission(zones={"roof": Zone((7, 0))}, objectives=(goal,)))
    assert play(board, {"blue": level, "red": "camper"}, 1).result.winner == "blue"


@pytest.mark.parametrize("level", ["tactical", "greedy"])
def test_a_swordsman_finds_the_ladder_to_an_enemy(level):
    sides = {"S": {"weapon": "sword", "health": 99}, "A": {"ammo": 0, "reloads": 0}}
    board = sided("S....A. ....... ....<..", "0 0 0 0 0 3 3", **sides)
    assert play(board, {"blue": level, "red": "camper"}, 1).result.winner == "blue"


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_plays_to_the_end(level):
    """One ladder takes a turn, one is too long for anybody, and a pit has no way out."""
    heights = "0 0 3 3 0 0 9 0 0 / 0 0 3 3 0 0 0 0 0 / 0 0.5 1 1.5 1 0 -2 0 0"
    board = replace(sided("S<...<..A ......... ......B..", heights), mission=Mission(6))
    assert play(board, {"blue": level, "red": level}, 1).result
