"""Who runs for a zone that the enemy holds. The order of play is S, T, U, and a turn is 12 m."""

from dataclasses import replace

import pytest

from tactics.ai.runners import Need, need_of
from tactics.model.mission import Zone
from tactics.referee.roles import Role
from tests.fights import fight

NEAR, FAR = "." * 7, "." * 17


def need(row, rounds, acted="", **changes):
    view = fight(row + "A", **changes).view(Role("blue"))
    view = replace(view, acted=view.acted | set(acted))
    others = [view.scene.by_mark[mark] for mark in "TU" if mark in row]
    return need_of(view, view.active, others, Zone((len(row) - 1, 0)), rounds)


@pytest.mark.parametrize(
    ("row", "rounds", "acted", "expected"),
    [
        ("S" + NEAR, 1, "", Need.NOW),
        ("ST" + NEAR, 1, "", Need.SECOND),
        ("STU" + NEAR, 1, "", Need.NONE),
        ("STU" + NEAR, 1, "TU", Need.NOW),
        ("T" + FAR + "S" + NEAR, 1, "", Need.NOW),
        ("S" + FAR, 1, "", Need.NONE),
        ("S" + FAR, 2, "", Need.NOW),
        ("S" + NEAR, 2, "", Need.SOON),
        ("ST" + NEAR, 2, "", Need.NONE),
        ("S" + NEAR, 3, "", Need.NONE),
    ],
)
def test_the_run_is_left_to_the_last_who_could_make_it(row, rounds, acted, expected):
    assert need(row, rounds, acted) is expected


def test_a_shut_door_on_the_way_costs_time():
    assert need("S" + "." * 9, 1) is Need.NOW
    assert need("S....+....", 1) is Need.NONE


def test_a_friend_with_no_square_to_spare_is_not_relied_on():
    assert need("TS" + "." * 9, 1) is Need.SECOND
    assert need("T..S" + "." * 9, 1) is Need.NOW


def test_a_friend_whom_one_hit_would_down_counts_for_half():
    frail = {"wounds": 10}
    assert need("ST" + NEAR, 1, T=frail) is Need.NOW
    assert need("STU" + NEAR, 1, T=frail, U=frail) is Need.SECOND


@pytest.mark.parametrize(
    ("rules", "zone", "expected"),
    [
        ("dnd5e", (12, 12), Need.NOW),
        ("dnd5e", (13, 12), Need.NONE),
        ("pf2e", (12, 12), Need.NOW),
        ("pf2e", (13, 12), Need.NONE),
    ],
)
def test_the_run_is_counted_with_the_game_s_own_diagonal_and_its_dash(rules, zone, expected):
    rows = ["S" + "." * 13, *["." * 14] * 11, "A" + "." * 13]
    view = fight(" ".join(rows), rules=rules).view(Role("blue"))
    assert need_of(view, view.active, [], Zone(zone), 1) is expected
