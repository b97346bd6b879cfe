"""The computer under other turns than two half actions. S is blue and acts first."""

from dataclasses import replace

import pytest

from tactics.ai import belief, estimate, kit
from tactics.api.levels import LEVELS
from tactics.engine.skirmish import commands
from tactics.lab.simulate import play
from tactics.model.kit import Stowed
from tactics.model.mission import Mission
from tactics.referee.roles import Role
from tests.ai.test_ai import begun, goal, place, turn
from tests.boards import scene
from tests.fights import fight

TOUGH = {"health": 60}
SWORD = {"weapon": "longsword", "melee": 6}
MAGE = {"carries": (Stowed("fireball"), Stowed("lightning_bolt"))}


def kinds(match, level="tactical"):
    return [type(entry.order).__name__ for entry in turn(match, level)][:-1]


def attacks(rules, **changes):
    board = scene("S.A", rules=rules, S=changes)
    return [round(each.attacks, 1) for each in estimate.volleys(board, board.by_mark["S"])]


def test_it_learns_from_the_game_how_many_attacks_a_walk_leaves():
    assert attacks("entaria") == [2, 1, 0]
    assert attacks("dnd5e", attacks=3) == [3, 3]
    whole, one_move, two_moves, three_moves = attacks("pf2e")
    assert 3 > whole > one_move > two_moves == 1 > three_moves


def test_it_steps_out_shoots_twice_and_steps_back():
    grid = "...............A S###############" + " .###############" * 3
    match = begun(grid, "dnd5e", S={"attacks": 2}, A=TOUGH | {"skill": 9})
    assert [kind for kind in kinds(match) if kind != "Move"] == ["Fire", "Fire"]
    assert place(match)[1] >= 2


@pytest.mark.parametrize("level", ["greedy", "tactical", "rusher"])
def test_it_dashes_with_nobody_to_attack(level):
    board = begun("S" + "." * 16 + "A", "dnd5e", goal("hold", at=(12, 0)), S=SWORD).scene
    first = play(replace(board, mission=replace(board.mission, rounds=1)), {"blue": level}, 1)
    assert [e.order for e in first.entries if e.side == "blue"].count(commands.Dash()) == 1


def test_it_dodges_where_it_must_stay_and_cannot_attack():
    match = begun("S..........A", "dnd5e", goal("hold", rounds=3), S=SWORD | {"speed_m": 1})
    assert "Dodge" in kinds(match)


def test_it_disengages_rather_than_draw_blows_that_would_down_it():
    brute = SWORD | TOUGH | {"speed_m": 3}
    mission = goal("survive", rounds=3)
    match = begun(
        "A........... BS.......... C...........", "dnd5e", mission, A=brute, B=brute, C=brute
    )
    assert kinds(match)[:2] == ["Disengage", "Move"]


@pytest.mark.parametrize("rules", ["dnd5e", "pf2e"])
def test_a_fighter_closes_and_strikes(rules):
    assert kinds(begun("S.....A", rules, S=SWORD, A=TOUGH))[:2] == ["Move", "Strike"]


def test_it_changes_to_a_sword_when_an_enemy_is_upon_it():
    both = {"carries": (Stowed("longsword"),), "melee": 4, "skill": 4}
    assert kinds(begun("SA", "dnd5e", S=both, A=SWORD | TOUGH))[:2] == ["Draw", "Strike"]


@pytest.mark.parametrize(("light", "draws"), [("bright", True), ("dark", False)])
def test_it_gives_up_its_sword_for_a_bow_only_if_there_is_light_to_shoot_by(light, draws):
    archer = SWORD | {"carries": (Stowed("longbow"),)}
    view = fight("S.A", f'light = "{light}"', "pf2e", S=archer).view(Role("blue"))
    assert any(kit.sidearms(view.scene, view.active, belief.all_foes(view))) == draws


def test_it_takes_cover_rather_than_make_a_third_attack():
    match = begun("S=..........A", "pf2e", S=TOUGH | {"skill": 0}, A=TOUGH | {"skill": 6})
    assert kinds(match)[-1] == "TakeCover"


@pytest.mark.parametrize("rules", ["dnd5e", "pf2e"])
@pytest.mark.parametrize("level", ["greedy", "tactical"])
def test_a_burst_takes_in_the_enemies_and_spares_a_friend(rules, level):
    grid = "." * 18 + " S........T.A.B.... .............C...."
    entries = turn(begun(grid, rules, S={"carries": MAGE["carries"][:1]}), level)
    used = [entry.why.facts for entry in entries if isinstance(entry.order, commands.UseArea)]
    assert used == [{"enemies": 3, "others": 0}]


@pytest.mark.parametrize(("rules", "cone"), [("dnd5e", "burning_hands"), ("pf2e", "breathe_fire")])
def test_it_walks_up_to_use_a_cone(rules, cone):
    match = begun("......A. S......B ......C.", rules, S={"carries": (Stowed(cone),), "skill": -5})
    assert kinds(match)[:2] == ["Move", "UseArea"]


@pytest.mark.parametrize("rules", ["dnd5e", "pf2e"])
@pytest.mark.parametrize("level", LEVELS)
def test_every_level_plays_to_the_end(rules, level):
    board = begun("S..+...A T.=#.=.B ...#....", rules, S=MAGE, T=SWORD, B=SWORD).scene
    assert play(replace(board, mission=Mission(4)), {"blue": level, "red": "greedy"}, 1).result
