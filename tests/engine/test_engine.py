"""Commands, what they do to a scene, and taking them back."""

from dataclasses import replace
from fractions import Fraction

import pytest

from tactics.engine import commands
from tactics.model import copying
from tactics.model.board import Wall
from tactics.model.terrain import Terrain
from tactics.referee.roles import GAME_MASTER
from tactics.sight.field import field_of_fire
from tactics.system.errors import RefusedError, TacticsError
from tests.boards import line, now, prepared, scene, shot, walls


def do(referee, command, *faces):
    referee.command(command, faces)
    return now(referee)


def refusal(board, command):
    with pytest.raises(RefusedError) as refused:
        do(prepared(board), command, 20, 1, 6)
    return refused.value.reason


def test_a_shot_spends_a_round_whether_or_not_it_hits():
    referee = prepared(scene("S.A", S={"ammo": 2}))
    do(referee, commands.Fire("S", "A"), 1, 20)
    after = do(referee, commands.Fire("S", "A"), 20, 1, 3)
    assert (after.by_mark["S"].ammo, after.by_mark["A"].health_left) == (0, 4)
    assert refusal(after, commands.Fire("S", "A")) == "no_ammunition"
    assert do(referee, commands.Refresh()) == scene("S.A")


def test_a_weapon_without_a_magazine_never_runs_out():
    after = do(
        prepared(scene("S.A", S={"weapon": "bow", "ammo": 0})), commands.Fire("S", "A"), 1, 9
    )
    assert shot(after).allowed


def test_a_figure_at_no_health_is_down_and_no_longer_cover():
    after = do(prepared(scene("SBA", B={"health": 5})), commands.Fire("S", "B"), 20, 1, 6)
    assert (after.by_mark["B"].down, line(after).cover) == (True, "none")


def test_a_door_keeps_its_damage_and_is_floor_once_destroyed():
    referee = prepared(scene("S.+A"))
    do(referee, commands.Fire("S", (2, 0)), 10, 5)
    do(referee, commands.UseDoor((2, 0)))
    assert do(referee, commands.UseDoor((2, 0))).object_at((2, 0)).health_left == 3
    after = do(referee, commands.Fire("S", (2, 0)), 10, 3)
    assert (after.board.terrain_at((2, 0)), after.wounds) == (Terrain.FLOOR, {})


def test_a_burst_is_judged_on_the_board_as_it_was():
    gun = "[house]\nweapons.machine_gun.damage = 20"
    board = scene("S..A", walls(["door", (2, 0), (2, 1)]) + gun, S={"weapon": "machine_gun"})
    after = do(prepared(board), commands.AreaFire("S", (3, 0), Fraction(3)), 1)
    assert (after.board.walls, after.by_mark["A"].wounds, after.by_mark["S"].ammo) == ((), 0, 50)


@pytest.mark.parametrize(
    ("board", "door"),
    [
        (scene("S+A"), (1, 0)),
        (scene("S.A", walls(["door", (1, 0), (1, 1)])), Wall(((1, 0), (1, 1)), "door")),
    ],
)
def test_the_field_is_never_stale_after_a_door_or_an_undo(board, door):
    referee = prepared(board)

    def sees():
        return field_of_fire(now(referee).board, (0, 0))[0, 2], line(now(referee)).cover

    assert sees() == (False, "full")
    do(referee, commands.UseDoor(door))
    assert sees() == (True, "none")
    referee.undo(GAME_MASTER)
    assert sees() == (False, "full")
    referee.redo(GAME_MASTER)
    assert sees() == (True, "none")


def test_redo_keeps_the_dice_and_a_new_command_ends_it():
    start = scene("S.A")
    referee = prepared(start)
    after = do(referee, commands.Fire("S", "A"), 20, 1, 3)
    referee.undo(GAME_MASTER)
    assert now(referee) == start
    referee.redo(GAME_MASTER)
    assert now(referee) == after
    referee.undo(GAME_MASTER)
    painted = do(referee, commands.Paint(((1, 0),), Terrain.WALL))
    assert not referee.can_redo(GAME_MASTER)
    assert now(referee) == painted


def test_a_command_that_fails_or_changes_nothing_leaves_no_step():
    referee = prepared(scene("S.A"))
    do(referee, commands.Paint(((1, 0),), Terrain.FLOOR))
    with pytest.raises(TacticsError, match="too few faces"):
        do(referee, commands.Fire("S", "A"), 20, 1)
    assert referee.entries == []


def test_no_edit_leaves_a_figure_where_nobody_can_stand():
    board = scene("S#A/", A={"at": (3, 0)})
    assert refusal(board, commands.PutFigure(board.stand_in((1, 0)))) == "cannot_stand"
    assert refusal(board, commands.PutFigure(board.stand_in((0, 0)))) == "occupied"
    assert refusal(board, commands.Paint(((0, 0),), Terrain.WATER)) == "occupied"
    assert refusal(board, commands.UseDoor((3, 0))) == "occupied"
    assert refusal(board, commands.ChangeWalls(add=(Wall(((0, 0), (1, 1))),))) == "occupied"


def test_a_quick_copy_equals_the_standard_one_and_keeps_no_cache():
    whole = scene("S.A")
    first, *others = whole.figures
    assert first.mark in whole.by_mark
    copy = copying.replace(whole, figures=tuple(others))
    assert copy == replace(whole, figures=tuple(others))
    assert first.mark not in copy.by_mark
    assert copying.replace(first, wounds=1) == replace(first, wounds=1)
