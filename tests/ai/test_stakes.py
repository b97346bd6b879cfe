"""Whom `tactical` would rather hit, and whom it would rather keep."""

from tactics.ai import attacks, decide, stakes
from tactics.referee.roles import Role
from tests.ai.test_ai import begun
from tests.fights import fight

ROW = "S.T......A.B"


def seen(**figures):
    view = fight(ROW, **figures).view(Role("blue"))
    return view, view.scene.by_mark


def ratio(**figures):
    view, by_mark = seen(**figures)
    return stakes.of_enemy(view, by_mark["A"]) / stakes.of_enemy(view, by_mark["B"])


def test_harm_to_a_wounded_enemy_counts_for_more():
    assert ratio(A={"wounds": 6}) > 1.2 * ratio()


def test_harm_to_a_dangerous_enemy_counts_for_more():
    assert ratio(A={"skill": 12}) > 1.05 * ratio()


def test_of_two_alike_it_prefers_the_one_whose_turn_is_further_off():
    view, _by_mark = seen()
    order = [mark for mark, _total in view.initiative]
    assert order[0] == view.active.mark
    assert (ratio() > 1) == (order.index("A") > order.index("B"))


def test_the_better_shot_is_the_dearer_friend():
    view, by_mark = seen(T={"skill": 12})
    assert stakes.of_friend(view, by_mark["T"]) > 1 > stakes.of_friend(view, by_mark["S"])


def test_no_grenade_is_feared_where_nobody_has_any_kit():
    assert attacks.widest_blast(seen()[0]) is None
    assert attacks.widest_blast(seen(A={"weapon": "rifle"})[0]) is not None


def test_in_a_crowd_it_still_finishes_a_dying_enemy_behind_six_nearer_ones():
    rows = [f"{'S' if mark == 'D' else '.'}{'.' * 9}{mark}." for mark in "ABCDEF"]
    match = begun(" ".join([*rows, "." * 11 + "G"]), S={"health": 200}, G={"wounds": 10})
    assert decide("tactical", match.view(Role("blue")))[0].target == "G"
