"""`tactical` against enemies out of sight: where it expects them, and how it goes in."""

from dataclasses import replace

import pytest

from tactics.ai import aims, belief, decide, kit, routes, suspects
from tactics.engine.skirmish import commands
from tactics.engine.skirmish.view import Sighting
from tactics.lab.simulate import play
from tactics.model.kit import Stowed
from tactics.referee.roles import Role
from tests.ai.test_missions import middle
from tests.fights import end_turns, fight, sided

BLUE = Role("blue")


def test_the_missing_are_expected_only_on_ground_that_is_out_of_sight():
    view = fight("S....#.... .....+.... .....#...A", fog=True).view(BLUE)
    found = suspects.suspects(view)
    assert min(each.at[0] for each in found) > 5
    assert sum(each.enemies for each in found) == pytest.approx(1, abs=0.01)


def test_nobody_is_suspected_without_fog():
    assert suspects.suspects(fight("S....#....A").view(BLUE)) == []


def test_with_time_they_are_expected_in_the_zone():
    match = fight("S.+" + "." * 26 + "A", middle(4), fog=True)

    def in_the_zone():
        return sum(s.enemies for s in suspects.suspects(match.view(BLUE)) if s.at[0] < 10)

    assert in_the_zone() == 0
    end_turns(match, 6)
    assert in_the_zone() > 0.5


def test_the_squad_gathers_and_then_all_fire_within_a_round():
    rows = ["S" + "." * 49, "." * 25 + "T" + "." * 24, *["#" * 45 + "....."] * 6]
    rows += ["." * 50, "." * 35 + "A" + "." * 14]
    tough, open_play = {"health": 90}, "[skirmish]\nfog = false"
    board = sided(" ".join(rows), open_play, S=tough, T=tough, A=tough)
    referee = play(board, {"red": "camper"}, 1)
    first = {}
    for entry in referee.entries:
        if entry.side == "blue" and isinstance(entry.order, commands.Fire):
            first.setdefault(entry.order.shooter, entry.frames[0].before.round)
    assert "gather" in {entry.why.key for entry in referee.entries if entry.why}
    assert abs(first["S"] - first["T"]) <= 1


ROUT = '{ side = "blue", kind = "down" }'
EXIT = """[skirmish]
zones.out = { at = [29, 0], size = [1, 2] }
objectives = [{ side = "blue", kind = "exit", zone = "out", count = 1 }, OTHER]"""


@pytest.mark.parametrize(
    ("health", "other", "runs"),
    [(11, ROUT, False), (60, ROUT, False), (200, ROUT, True), (11, "", True)],
)
def test_it_runs_for_an_exit_if_it_would_get_there_or_has_no_choice(health, other, runs):
    grid = "S" + "." * 29 + " " + "." * 12 + "AB" + "." * 16
    view = fight(grid, EXIT.replace("OTHER", other), S={"health": health}).view(BLUE)
    assert (aims.aim_of(view, view.active).key == "exit") == runs


def test_it_throws_no_smoke_that_would_leave_the_zone_to_the_enemy():
    grid, belt = "S........A .........B", {"carries": (Stowed("smoke_grenade"),), "skill": -8}

    def throws(more):
        return isinstance(
            decide("tactical", fight(grid, more, S=belt).view(BLUE))[0], commands.Throw
        )

    assert throws("") and not throws(middle(4))


def test_a_door_that_somebody_has_fallen_in_front_of_is_opened_from_the_side():
    match = fight("..S#... ..T+... ...#..A", fog=True, T={"wounds": 11})
    assert decide("tactical", match.view(BLUE))[0] == commands.UseDoor((3, 1))


def test_and_where_it_cannot_be_reached_the_way_leads_round():
    view = fight("..##... S.T+..A ..##... .......", T={"wounds": 11}).view(BLUE)
    way = routes.route(view.scene, view.active, routes.ranked(view.scene.board, [(5, 1)]))
    assert way[-1] == (5, 1) and (3, 3) in way


def test_it_deploys_where_the_walk_to_the_zone_is_shortest():
    zones = middle(6).replace(
        "\nobjectives", "\nzones.home = { at = [0, 0], size = [2, 5] }\nobjectives"
    )
    grid = "S.#......A ..#....... ..#....... ..#....... .........."
    referee = play(sided(grid, zones + '\ndeploy = { blue = "home" }'), {}, 1)
    deployed = next(e.order for e in referee.entries if isinstance(e.order, commands.Deploy))
    assert deployed.at[1] >= 3


def test_blind_fire_is_given_up_where_nothing_has_stirred_for_long():
    view = fight("S.....A", 'light = "dark"', fog=True).view(BLUE)
    flash = Sighting(replace(view.active, mark="A", side="red", at=(6, 0)), 5, flash=True)

    def worth(round_):
        later = replace(view, round=round_, ghosts=(flash,))
        return kit.uses(later, later.active, belief.known_foes(later, later.active))[0].worth

    assert worth(10) < worth(5) / 10
