"""Causes of lost games, each on a small scene, and the partners that play the mission."""

import math

import pytest

from tactics.ai import decide
from tactics.api.levels import PARTNERS
from tactics.engine.skirmish import commands
from tactics.model.kit import Stowed
from tactics.referee.roles import Role
from tests.fights import at, end_turns, fight, skirmish

GRENADE = {"carries": (Stowed("frag_grenade"),)}


def middle(x, rounds=5, height=1, more=""):
    goals = ", ".join(
        f'{{ side = "{side}", kind = "hold", zone = "middle", rounds = {rounds} }}'
        for side in ("blue", "red")
    )
    zone = f"zones.middle = {{ at = [{x}, 0], size = [3, {height}] }}"
    return f"[skirmish]\n{zone}\nobjectives = [{goals}{more}]"


def turn(match):
    """Plays the turn of the active figure, and returns the orders."""
    mark, orders = match.fight.turn.mark, []
    while match.fight.turn and match.fight.turn.mark == mark:
        orders.append(decide("tactical", match.view(Role(match.to_act)))[0])
        match.do(orders[-1])
    return orders


def test_it_walks_into_range_to_throw():
    match = fight("S" + "." * 16 + "AB " + "." * 18 + "h", S=GRENADE)
    assert [type(order) for order in turn(match)[:2]] == [commands.Move, commands.Throw]
    assert all(match.fight.scene.by_mark[mark].wounds for mark in "ABh")


def test_it_throws_between_two_who_stand_apart():
    match = fight("........A ......... S........ ......... ........B", S=GRENADE)
    turn(match)
    assert all(match.fight.scene.by_mark[mark].wounds >= 6 for mark in "AB")


def test_it_takes_the_zone_clear_of_its_friend():
    rows = ["." * 18 + "#."] * 7
    rows[3] = "S.......T.........#A"
    match = fight(" ".join(rows), middle(8, height=7), fog=True, T=GRENADE)
    turn(match)
    assert at(match, "S").at[0] >= 8
    assert math.dist(at(match, "S").at, at(match, "T").at) > 2


def test_spreading_out_keeps_nobody_from_the_door():
    match = fight("S.T#........#A ...+........#. ..U#........#.", middle(8), fog=True)
    assert any(isinstance(order, commands.UseDoor) for order in turn(match))


@pytest.mark.parametrize(("target", "inside"), [("T", True), ("S", False)])
def test_a_figure_whose_fall_loses_the_game_leaves_the_zone_to_others(target, inside):
    hunt = f', {{ side = "red", kind = "down", target = "{target}" }}'
    match = fight("S............#A T............#.", middle(9, more=hunt), fog=True)
    turn(match)
    assert (at(match, "S").at[0] >= 9) == inside


def test_it_sets_out_in_time_for_a_zone_that_is_far_off():
    match = fight("S" + "." * 30 + "A.", middle(30, rounds=4), S={"health": 60}, A={"health": 60})
    end_turns(match, 2)
    for _round in range(3):
        turn(match)
        end_turns(match)
    assert match.fight.result is None
    assert match.fight.held == (0, 0)


def test_no_easy_kill_keeps_it_from_a_zone_that_is_about_to_be_lost():
    grid, sharp = "S........... B.........A.", {"skill": 20}
    match = fight(grid, middle(9, rounds=2, height=2), S=sharp, A=sharp, B=sharp | {"wounds": 10})
    end_turns(match, 3)
    turn(match)
    assert at(match, "S").at[0] >= 9


def test_with_rounds_to_spare_it_shoots_the_holder_first():
    match = fight("S..........A.", middle(10, rounds=6))
    end_turns(match, 2)
    assert any(isinstance(order, commands.Fire) for order in turn(match))


def test_it_does_not_wait_for_an_enemy_who_holds_the_zone():
    match = fight("S..#A.. ...#... .......", middle(4, rounds=6))
    end_turns(match, 2)
    assert not any(isinstance(order, commands.Watch) for order in turn(match))


def habit(name, game):
    """Plays blue's first turn, and returns the orders and where S ends it."""
    seat, orders = game.seat("blue"), []
    while seat.observe()["active"] == "S":
        orders.append(PARTNERS[name](seat))
        seat.play(orders[-1])
    return [order["do"] for order in orders], seat.observe()["figures"]["S"]["at"]


COURT = " ".join(
    row.replace("#", "." * 20 + "#")
    for row in ("." * 11 + "#.", "S" + "." * 10 + "#A", "." * 10 + "=#.")
)


@pytest.mark.parametrize("rules", ["entaria", "steps", "dnd5e", "pf2e"])
def test_the_holder_takes_the_square_with_cover(rules):
    game = skirmish(COURT, middle(7, height=3), rules, fog=True)
    assert habit("holder", game)[1] == [9, 2]


def test_the_ambusher_watches_from_beside_the_zone():
    game = skirmish(COURT, middle(7, height=3), fog=True)
    assert habit("ambusher", game)[1][0] in (4, 5, 6)
    game.seat("red").play({"do": "end_turn"})
    assert habit("ambusher", game)[0][0] == "watch"


def test_the_bomber_walks_up_to_a_bunch():
    game = skirmish("S" + "." * 16 + "AB", S=GRENADE)
    assert habit("bomber", game)[0][:2] == ["move", "throw"]


@pytest.mark.parametrize("rules", ["dnd5e", "pf2e"])
def test_the_partners_use_areas(rules):
    game = skirmish("S.......AB ..........", "", rules, S={"carries": (Stowed("fireball"),)})
    assert habit("mixer", game)[0][0] == "area"


@pytest.mark.parametrize(("grid", "held"), [("SA....", "shortbow"), ("S....A", "longsword")])
def test_the_partners_draw_the_weapon_that_suits_the_range(grid, held):
    other = Stowed("longsword" if held == "shortbow" else "shortbow")
    kinds = habit("holder", skirmish(grid, "", "pf2e", S={"weapon": held, "carries": (other,)}))[0]
    assert kinds[:2] == ["draw", "strike" if held == "shortbow" else "fire"]


def test_the_rusher_makes_for_its_own_exit():
    exits = """[skirmish]
    zones.west = { at = [0, 0], size = [1, 1] }
    zones.east = { at = [30, 0], size = [1, 1] }
    objectives = [{ side = "red", kind = "exit", zone = "west" },
                  { side = "blue", kind = "exit", zone = "east" }]"""
    assert habit("rusher", skirmish("." * 15 + "S" + "." * 15 + " A" + "." * 30, exits))[1][0] > 15
