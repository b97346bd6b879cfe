"""A figure added with the mark of one that has left is a new figure."""

from dataclasses import replace

import pytest

from tactics.engine import commands as edits
from tactics.engine.skirmish import commands as do
from tactics.lab.tally import tally
from tactics.model.kit import Stowed
from tactics.referee.roles import Role
from tests.fights import at, east, end_turns, fight, hit, miss, put

EXIT = """
[skirmish]
zones.out = { at = [1, 0] }
objectives = [{ side = "blue", kind = "exit", zone = "out", count = 2 }]
"""


@pytest.fixture(params=["in two steps", "in one"])
def succeed(request):
    def another(match, mark, **changes):
        new = replace(at(match, mark), **changes)
        steps = [edits.RemoveFigure(mark), edits.PutFigure(new)]
        for edit in [edits.ChangeFigures((new,), (mark,))] if request.param == "in one" else steps:
            match.do(do.Intervene(edit))

    return another


def turns(match, count):
    return "".join(match.fight.turn.mark + (end_turns(match) or "") for _ in range(count))


@pytest.mark.parametrize(("waited", "order"), [(0, "TASTAS"), (1, "TASTAS"), (2, "ASTAST")])
def test_it_acts_last_whether_or_not_the_other_had_acted(succeed, waited, order):
    match = fight("S.T.A")
    end_turns(match, waited)
    succeed(match, "S", initiative=2)
    assert (match.fight.initiative[-1], turns(match, 6)) == (("S", 2), order)


def test_it_does_not_lose_the_turn_that_the_other_was_to_skip(succeed):
    match = fight("S.T.A")
    match.do(do.Intervene(do.Skip("T")))
    succeed(match, "T")
    assert turns(match, 3) == "SAT"


def test_it_is_not_the_target_of_an_objective(succeed):
    goals = """[skirmish]
    objectives = [
      { side = "blue", kind = "down", target = "A" },
      { side = "red", kind = "survive", rounds = 2 },
    ]"""
    match = fight("S.A.B", goals)
    succeed(match, "A")
    put(match, "A", wounds=at(match, "A").health)
    assert match.result is None
    end_turns(match, 4)
    assert (match.result.winner, match.result.why) == ("red", "survive")


def test_it_owes_no_half_action_and_has_no_shots_to_its_name(succeed):
    match = fight("S.T...A", rules="steps", S={"weapon": "musket"})
    match.do(east(match, 1))
    match.do(do.Fire("S", "A"), miss())
    assert match.fight.halves_due["S"]
    succeed(match, "S")
    end_turns(match, 2)
    assert (match.fight.turn.mark, match.fight.turn.halves) == ("S", 2)
    assert [record.attacks for record in tally(match)] == [0, 0, 0]


def test_it_keeps_no_watch(succeed):
    match = fight("S.T...A.")
    match.do(do.Watch((7, 0), 8))
    succeed(match, "S")
    assert match.fight.watches == {}


def test_nobody_remembers_it(succeed):
    match = fight("S+.A.B", fog=True, A={"health": 30})
    match.do(do.UseDoor((1, 0)))
    match.do(do.UseDoor((1, 0)))
    assert [ghost.figure.mark for ghost in match.view(Role("blue")).ghosts] == ["A", "B"]
    succeed(match, "A")
    known = match.view(Role("blue"))
    assert [ghost.figure.mark for ghost in known.ghosts] == ["B"]
    assert [mark for mark, _total in known.initiative] == ["S", "B"]


def test_it_was_not_attacked_from_hiding(succeed):
    match = fight("S...A.B", 'light = "dark"', fog=True, A={"health": 30})
    match.do(do.Fire("S", (4, 0), blind=True), hit())
    assert "A" in match.view(Role("red")).attacked_unseen
    succeed(match, "A")
    assert match.view(Role("red")).attacked_unseen == {}


def test_the_smoke_of_the_other_lasts_to_the_end_of_its_last_round(succeed):
    match = fight("S.T.A...", S={"carries": (Stowed("smoke_grenade"),)})
    match.do(do.Throw("S", "smoke_grenade", (7, 0)))
    succeed(match, "S")
    while match.fight.scene.burning:
        end_turns(match)
    assert (match.round, match.fight.turn.mark) == (5, "T")  # else at the start of round 4


def test_an_enemy_with_the_mark_of_one_that_escaped_stays_unknown():
    match = fight("S.T#A.", EXIT, fog=True)
    match.do(east(match, 1))
    match.do(do.Intervene(edits.PutFigure(replace(at(match, "A"), mark="S", at=(5, 0)))))
    end_turns(match, 2)
    known = match.view(Role("blue"))
    assert (match.fight.turn.mark, known.turn, known.scores) == ("S", None, (1,))
    assert [mark for mark, _total in known.initiative] == ["T"]
    assert [r.figure.side for r in tally(match) if r.figure.mark == "S"] == ["blue", "red"]


def test_everybody_can_be_replaced_at_once():
    match = fight("S.A")
    match.do(do.Intervene(edits.ChangeFigures(match.fight.scene.figures[::-1], ("S", "A"))))
    assert turns(match, 4) == "ASAS"
