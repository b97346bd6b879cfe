"""Free play, the order of play, and fresh rolls."""

import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from tactics.engine import commands as edits
from tactics.engine.skirmish import commands as do
from tactics.formats.load import open_file
from tactics.model.kit import Condition, Stowed
from tactics.referee.roles import GAME_MASTER, Role
from tactics.referee.saves import fight_text, read_fight
from tactics.system.errors import RefusedError
from tests import fights
from tests.fights import Table, at, east, end_turns, fight, hit, refusal, sided
from tests.places import SAMPLES

BLUE, RED = Role("blue"), Role("red")


def direct(match, edit):
    return match.do(do.Intervene(edit))


def turns(match, count):
    marks = ""
    for _ in range(count):
        marks += match.fight.turn.mark
        end_turns(match)
    return marks


def test_in_free_play_figures_walk_without_turns_and_fog_and_doors_work():
    match = Table(sided("S...............+.A"), {}, 1, fog=True, free=True)
    assert (match.to_act, match.view(BLUE).visible[0, 5]) == (None, True)
    match.submit(BLUE, do.Freely("S", do.Move(tuple((x, 0) for x in range(1, 16)))))
    assert match.view(BLUE).enemies == []
    match.submit(BLUE, do.Freely("S", do.UseDoor((16, 0))))
    assert [figure.mark for figure in match.view(BLUE).enemies] == ["A"]
    assert match.judge(BLUE, do.Fire("S", "A")).refusal.key == "free_play"
    for mark in ("A", "nobody"):
        assert match.judge(BLUE, do.Freely(mark, do.Rise())).refusal.key == "not_your_figure"


def test_a_fight_begins_from_free_play_with_typed_totals_and_ends_without_a_winner():
    match = Table(sided("S.T"), {}, 1, fog=True, free=True)
    assert match.judge(GAME_MASTER, do.Intervene(do.BeginFight())).refusal.key == "one_side"
    fights.put(match, "T", side="red")
    direct(match, do.BeginFight((("T", 99),)))
    assert (match.fight.initiative[0], match.round, turns(match, 3)) == (("T", 99), 1, "TST")
    direct(match, do.EndFight())
    assert (match.free, match.result, match.round) == (True, None, 0)


def test_after_a_win_comes_free_play():
    match = fight("S.A", A={"wounds": 10})
    match.do(do.Fire("S", "A"), hit())
    direct(match, do.EndFight())
    match.submit(BLUE, do.Freely("S", do.Move(((1, 0),))))
    assert (at(match, "S").at, match.result) == ((1, 0), None)


def test_a_new_order_gives_nobody_two_turns_and_takes_none_away():
    match = fight("S.T.A.B")
    end_turns(match)
    match.do(east(match, 1))
    direct(match, do.SetInitiative(tuple((mark, 9) for mark in "BSAT")))
    assert turns(match, 7) == "TBA" + "BSAT"


def test_a_turn_that_is_not_begun_goes_to_the_new_first():
    match = fight("S.T.A")
    direct(match, do.SetInitiative((("A", 20), ("S", 5), ("T", 1))))
    assert turns(match, 4) == "ASTA"


def test_delaying_skipping_and_a_latecomer():
    match = fight("S.T.A.B.")
    direct(match, do.Delay("A"))
    direct(match, do.Skip("B"))
    direct(match, edits.PutFigure(replace(at(match, "A"), mark="L", at=(7, 0))))
    assert turns(match, 9) == "TASL" + "TASBL"
    match.do(east(match, 1))
    assert match.judge(GAME_MASTER, do.Intervene(do.Delay("B"))).refusal.key == "turn_begun"
    assert refusal(match, east(match, -1)) is None


def moments(match, count):
    """Whose turn it is, with the rounds left of the smoke and of A's condition."""
    found = []
    for _ in range(count):
        smoke = sum(each.rounds for each in match.fight.scene.burning)
        found.append((match.fight.turn.mark, smoke, len(at(match, "A").conditions)))
        end_turns(match)
    return found


@pytest.mark.parametrize("order", ["STAB", "STBA"])
def test_skipping_a_turn_before_it_comes_ends_no_smoke_or_condition_early(order):
    match = fight("S.T.A.B.....", A={"carries": (Stowed("smoke_grenade"),)})
    direct(match, do.SetInitiative(tuple((mark, 9) for mark in order)))
    end_turns(match, order.index("A"))
    match.do(do.Throw("A", "smoke_grenade", (11, 0)))
    end_turns(match, 12 - order.index("A"))
    fights.put(match, "A", conditions=(Condition("dazed", 1),))
    unskipped = moments(fights.opened_up(match.branch(len(match.entries))), 5)
    direct(match, do.Skip("A"))
    assert (unskipped[1], unskipped[-1]) == (("T", 1, 1), ("S", 0, 0))
    assert moments(match, 4) == [moment for moment in unskipped if moment[0] != "A"]
    assert turns(match, 4) == order[1:] + "S"


def test_a_fresh_roll_has_other_dice_is_logged_and_survives_saving():
    match = fight("S....A", A={"health": 99})
    faces = [match.do(do.Fire("S", "A")).dice]
    for _ in range(2):
        match.roll_again(GAME_MASTER)
        faces.append(match.entries[-1].dice)
    assert (len(set(faces)), at(match, "S").ammo, match.fight.turn.halves) == (3, 29, 1)
    assert match.observation(RED).count("A fresh roll is granted.") == 2
    assert read_fight(fight_text(match), Path("a")).observation(RED) == match.observation(RED)
    with pytest.raises(RefusedError):
        match.roll_again(BLUE)


def test_several_figures_change_as_one_step():
    match = fight("ST...A")
    moved = tuple(replace(at(match, mark), at=(n, 0)) for n, mark in enumerate("ST", 1))
    direct(match, edits.ChangeFigures(moved))
    assert (at(match, "S").at, at(match, "T").at) == ((1, 0), (2, 0))
    piled = edits.ChangeFigures(tuple(replace(figure, at=(3, 0)) for figure in moved))
    assert match.judge(GAME_MASTER, do.Intervene(piled)).refusal.key == "occupied"


def anything(match, rng):
    """An order of any kind that characters and the game master have, allowed or not."""
    scene = match.fight.scene
    figure, marks = rng.choice(scene.figures), [mark for mark, _n in match.fight.initiative]
    square, weapon = fights.any_square(scene.board, rng), scene.weapons["stick_grenade"]
    directions = [
        do.BeginFight(((figure.mark, 12),)),
        do.SetInitiative(tuple((mark, 3) for mark in rng.sample(marks, len(marks)))),
        do.Delay(figure.mark),
        do.Skip(figure.mark),
        do.FreshDice(),
        edits.ClearAir(),
        edits.ChangeWeapons((replace(weapon, damage=2),)),
        edits.ChangeFigures((replace(figure, at=square, hidden=not figure.hidden),), (), (weapon,)),
        edits.PutFigure(replace(figure, wounds=0, carries=match.scene.by_mark["S"].carries)),
    ]
    if rng.random() < 0.25 or match.result:
        return do.Intervene(do.EndFight() if rng.random() < 0.1 else rng.choice(directions))
    if match.free:
        steps = do.Move(((figure.at[0] + rng.choice((-1, 1)), figure.at[1]),))
        return do.Freely(figure.mark, rng.choice([steps, steps, do.Draw("pistol")]))
    grenade = rng.choice(["stick_grenade", "smoke_grenade", "flare"])
    kit = [do.Throw(match.fight.turn.mark, grenade, square), do.Draw("pistol")]
    return rng.choice([*kit, *(fights.some_order(match, rng) for _ in range(3))])


def evening(seed, orders=120):
    scene, rng = open_file(SAMPLES / "characters-1.toml").scene, random.Random(seed)
    scene = replace(scene, rules=("entaria", "steps")[seed % 2])
    match = Table(scene, {}, seed, fog=seed % 3 > 0, free=True)
    for _ in range(orders):
        with suppress(RefusedError):
            match.do(anything(match, rng))
    return match


@pytest.mark.parametrize("seed", range(6))
def test_any_evening_is_saved_whole_and_tells_no_notes(seed):
    match = evening(seed)
    loaded = read_fight(fight_text(match), Path("a.fight"))
    for role in (BLUE, RED, GAME_MASTER):
        assert loaded.observation(role) == match.observation(role)
        assert ("Gives up" in match.observation(role)) == (role.side is None)
