"""Giving a fight up, and the objectives that can no longer be met."""

from dataclasses import replace

import pytest

from tactics.engine.commands import PutFigure
from tactics.engine.skirmish import commands as do
from tactics.engine.skirmish.lost_objectives import out_of_reach
from tactics.engine.skirmish.vantage import vantage
from tactics.engine.skirmish.view import Ending, Result
from tactics.model.board import Lamp, Light
from tactics.referee.roles import GAME_MASTER, Role
from tactics.referee.saves import load_fight
from tactics.system.errors import RefusedError
from tactics.words import fights, names
from tests.fights import fight, ready, sided, started
from tests.places import SAMPLES

GOALS = """
[skirmish]
rounds = 3
zones.gate = { at = [3, 0], size = [1, 1] }
objectives = [
  { side = "blue", kind = "exit", zone = "gate", count = 2 },
  { side = "blue", kind = "hold", zone = "gate", rounds = 3 },
]
"""


def test_a_script_can_concede_but_is_never_offered_it():
    game = ready(sided("S...A"))
    assert {"do": "concede"} not in game.seat("blue").orders()
    with pytest.raises(RefusedError):
        game.seat("red").play({"do": "concede"})
    game.seat("blue").play({"do": "concede"})
    told = game.seat("red").observe()["events"][-2:]
    assert (game.winner, told[0]["side"], told[1]["ending"]) == ("red", "blue", "conceded")


def test_a_seat_with_part_of_a_side_cannot():
    assert fight("ST..A").judge(Role("blue", marks=frozenset("S")), do.Concede()).refusal


@pytest.mark.parametrize("fog", [False, True])
def test_the_others_fight_on(fog):
    match = fight("ST.#A.G", fog=fog)
    match.submit(Role("blue"), do.Concede())
    assert (match.result, match.to_act) == (None, "red")
    assert "Blue concedes." in match.observation(Role("green"))
    assert "Blue concedes." in match.observation(Role("blue"))
    match.submit(Role("red"), do.Concede())
    assert match.result == Result("green", Ending.CONCEDED)


def test_the_sample_opens():
    assert load_fight(SAMPLES / "concede-2.fight").result == Result("red", Ending.CONCEDED)


@pytest.mark.parametrize("fog", [False, True])
def test_an_objective_is_struck_on_what_the_side_knows(fog):
    match = fight("ST..#.A", GOALS, fog=fog)

    def struck(side):
        return [out_of_reach(match.view(Role(side)), n) for n in range(2)]

    assert struck("blue") == struck("red") == [False, False]
    match.do(do.Intervene(PutFigure(replace(match.fight.scene.by_mark["T"], wounds=999))))
    assert (struck("blue"), struck("red")) == ([True, False], [not fog, False])
    while match.round == 1:
        match.do(do.EndTurn())
    assert struck("red")[1]
    view = match.view(Role("blue"))
    assert fights.standing(view, view.scene.figures, "blue")[:2] == [
        ("Blue: down every enemy", False),
        ("get 2 figures to gate (0/2)", True),
    ]


def test_at_night_a_square_sees_the_light_and_is_seen_only_in_it():
    scene = sided("S" + "." * 28 + "A")
    board = replace(scene.board, light=Light.DARK, lamps=(Lamp((29.5, 0.5), 3),))
    view = started(replace(scene, board=board)).view(GAME_MASTER)
    dark, lit = (vantage(view, view.scene.by_mark["S"], at) for at in [(0, 0), (28, 0)])
    assert (dark.sees[0, 29], dark.seen_from.any()) == (True, False)
    assert (lit.sees[0, 0], lit.seen_from[0, 0]) == (False, True)


def test_points_are_told_as_the_axes_are_numbered():
    assert names.place((3.5, 1.5)) == names.spot((3, 1)) == "(3, 1)"
    assert names.place((4, 0.499)) == "(3.5, 0)"
