"""An evening, run through the window."""

import json

import pygame
import pytest

from tactics.model.kit import Condition
from tactics.referee.roles import GAME_MASTER
from tactics.system import settings
from tactics.window.skirmish.result import ResultDialog
from tactics.window.skirmish.setup import HandOver
from tactics.window.toolkit.menu import Menu
from tests.window.driver import Driver
from tests.window.test_skirmish import PEOPLE, fight, settle

HOUSE = "A..#.... B..+..g. ...#...h"
CAST = """
[figures]
A = { side = "blue", name = "Ana", initiative = 2, notes = "Owes the baron money." }
B = { side = "blue", name = "Bo" }
g = { side = "red", name = "Guard 1", notes = "Has the key." }
h = { side = "red", name = "Guard 2", hidden = true }
[skirmish]
fog = true
"""


def truth(w):
    return w.screen.referee.view(GAME_MASTER)


def order(w):
    return "".join(mark for mark, _total in truth(w).initiative)


def play(w, *places):
    for where in places:
        w.click(where)
        settle(w)


def menu(w, square, *entries):
    w.click(square, button=3)
    w.click(*entries)


def drag_chip(w, mark, beside, edge):
    places = w.screen.order_strip.places
    start, end = places[mark].center, getattr(places[beside].inflate(-8, 0), edge)
    w.post(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
    w.post(pygame.MOUSEMOTION, pos=end, rel=(0, 0), buttons=(1, 0, 0))
    w.post(pygame.MOUSEBUTTONUP, pos=end, button=1)
    settle(w)


def roll(w, **faces):
    for mark, face in faces.items():
        w.fill(f"roll:{mark}", str(face))
    play(w, "ok")


@pytest.fixture
def free(window):
    w = window(HOUSE, CAST)
    w.click("free", "ok")
    return w


@pytest.fixture
def begun(free):
    free.click("master", "begin")
    roll(free, A=18, B=15, g=10, h=5)
    return free


def test_players_walk_and_open_doors_without_turns_and_resume_there(free):
    w = free
    assert set(w.scene.by_mark) == {"A", "B"}
    play(w, (0, 1), (2, 1), (3, 1), (0, 0), (1, 2))
    assert {f.mark: f.at for f in w.scene.figures} == {"A": (1, 2), "B": (2, 1), "g": (6, 1)}
    play(w, (6, 1), (6, 1))
    assert w.screen.active.mark == "A"
    assert "fires" not in w.log
    w.click("home", "skirmishes", "continue")
    assert w.screen.referee.free
    assert w.scene.by_mark["B"].at == (2, 1)


def test_the_party_alone_can_play_but_not_fight(window):
    w = window("A.. B..", '[figures]\nA = { side = "blue" }\nB = { side = "blue" }')
    w.click("fight", "ok")
    play(w, (2, 0))
    assert w.scene.by_mark["A"].at == (2, 0)
    w.keys("ctrl+f")
    assert (w.dialog, bool(w.app.notice)) == (None, True)


def test_the_screen_shows_the_chosen_eyes(window):
    w = window(HOUSE, CAST)
    w.click("fight", "side1:human", "free")
    assert isinstance(w.dialog, HandOver)
    w.click("seat:red")
    assert set(w.scene.by_mark) == {"g", "h"}
    w.click("eyes", "row:Game master")
    play(w, (6, 1), (5, 0))
    assert (len(w.scene.figures), w.scene.by_mark["g"].at) == (4, (5, 0))
    w.click("eyes", "row:Blue")
    assert (w.dialog, set(w.scene.by_mark)) == (None, {"A", "B"})


def test_a_side_types_only_its_own_rolls_and_a_wrong_one_is_named(free):
    free.click("begin")
    assert list(free.dialog.values) == ["roll:A", "roll:B"]
    roll(free, A=21)
    assert free.dialog.problem == "Ana (+2): 21 is not between 1 and 20."
    roll(free, A=20)
    assert truth(free).initiative[0] == ("A", 22)
    assert len(order(free)) == 4


def test_a_fight_is_ended_won_and_replayed_across_free_play(begun):
    w = begun
    play(w, "free")
    assert "without a winner" in w.log
    w.click("begin")
    roll(w, A=20, B=1, g=1, h=1)
    menu(w, (6, 1), "remove")
    menu(w, (7, 2), "remove")
    assert isinstance(w.dialog, ResultDialog)
    play(w, "free", (1, 0))
    w.click("replay", "play")
    w.wait(20)
    assert w.screen.known.free
    assert w.scene.by_mark["A"].at == (1, 0)


def test_initiative_is_typed_after_deployment(window):
    zone = 'zones = { w = { at = [0, 0], size = [2, 3] } }\ndeploy = { blue = "w" }'
    w = window(HOUSE, CAST + zone)
    w.click("fight", "initiative", "ok")
    play(w, "ready")
    roll(w, A=1, B=20)
    assert {("A", 3), ("B", 20)} <= set(truth(w).initiative)
    assert (w.dialog, truth(w).active.mark) == (None, "B")


def test_the_order_is_dragged_typed_delayed_and_skipped(begun):
    w = begun
    drag_chip(w, "B", "A", "midleft")
    assert (order(w), truth(w).active.mark) == ("BAgh", "B")
    play(w, "delay", "row:Guard 1")
    assert (order(w), truth(w).active.mark) == ("AgBh", "A")
    w.click("initiative")
    roll(w, h=12)
    assert order(w) == "AhgB"
    menu(w, (7, 2), "skip")
    play(w, "skip")
    assert truth(w).active.mark == "g"
    w.click(*["undo"] * 5)
    assert (order(w), truth(w).active.mark) == ("ABgh", "A")


def test_a_player_cannot_drag_or_open_the_menu(begun):
    w = begun
    w.click("master")
    drag_chip(w, "B", "A", "midleft")
    w.drag((0, 1), (2, 2))
    w.click((0, 0), button=3)
    assert (order(w), w.scene.by_mark["B"].at, w.dialog) == ("ABgh", (0, 1), None)


def test_a_latecomer_is_given_a_place(begun):
    w = begun
    w.click("latecomer", (2, 2))
    late = w.scene.by_square[2, 2].mark
    assert order(w)[-1] == late
    menu(w, (2, 2), "roll")
    roll(w, **{late: 16})
    assert order(w) == f"A{late}Bgh"


@pytest.mark.parametrize(("count", "shown"), [(20, 20), (80, 21)])
def test_the_strip_holds_a_crowd(window, count, shown):
    figures = "\n".join(
        f'f{n} = {{ at = [{n % 20}, {n // 20}], side = "{"blue" if n % 2 else "red"}" }}'
        for n in range(count)
    )
    w = window(("." * 20 + " ") * 4, f"[figures]\n{figures}")
    w.click("fight", "side1:human", "fog", "ok")
    settle(w)
    strip, marks = w.screen.order_strip, list(dict(truth(w).initiative))
    assert list(strip.places) == marks[:shown]
    assert min(place.width for place in strip.places.values()) > 100
    w.post(pygame.MOUSEMOTION, pos=strip.places[marks[0]].center, rel=(0, 0), buttons=(0, 0, 0))
    w.post(pygame.MOUSEWHEEL, y=-20)
    assert marks[-1] in strip.places


def test_a_side_is_taken_over_saved_and_handed_back(begun):
    w = begun
    play(w, "end", "end")
    w.click("take_over")
    assert "A person plays red now." in w.log
    w.click("undo")
    assert (list(w.screen.referee.computers), truth(w).active.mark) == (["red"], "g")
    w.click("take_over")
    play(w, (5, 0))
    w.click("home", "skirmishes", "continue")
    assert (w.screen.referee.players["red"], w.scene.by_mark["g"].at) == ("human", (5, 0))
    w.click("players", "side1:easy", "ok", "run")
    for _ in range(2000):
        w.frame(2)
        if truth(w).round == 2:
            break
    assert truth(w).active.mark == "A"


@pytest.mark.parametrize("tool", ["act", "aim", "door", "paint", "wall"])
def test_a_token_is_dragged_whatever_the_tool(begun, tool):
    w, board = begun, begun.scene.board
    w.click(f"tool:{tool}")
    w.drag((6, 1), (5, 1), (4, 0))
    assert (w.scene.by_mark["g"].at, w.scene.board) == ((4, 0), board)
    w.click("undo")
    assert w.scene.by_mark["g"].at == (6, 1)


def test_the_menu_wounds_heals_afflicts_and_reveals(begun):
    w, before = begun, begun.scene.figures
    for entry, amount in (("wound", "7"), ("heal", "2")):
        menu(w, (7, 2), entry)
        w.type(amount)
        w.keys("return")
    menu(w, (7, 2), "condition", "row:stunned", "ok")
    menu(w, (7, 2), "condition", "row:Another condition…", "ok")
    assert w.dialog.problem == "Give the condition a name."
    w.fill("name", "Cursed")
    w.fill("dodge", "-1")
    w.keys("return")
    menu(w, (7, 2), "lift:stunned")
    menu(w, (7, 2), "hide")
    guard = w.scene.by_mark["h"]
    assert (guard.wounds, guard.hidden) == (5, False)
    assert guard.conditions == (Condition("Cursed", None, 0, -1),)
    assert all(word in w.log for word in ("stunned", "Cursed"))
    w.click(*["undo"] * 6)
    assert w.scene.figures == before


def test_a_preparation_has_the_menu_with_shooting_first(window):
    w = window(HOUSE, CAST + "[house]\nconditions.stunned.rounds = 4", 'rules = "steps"')
    w.click((6, 1), button=3)
    assert isinstance(w.dialog, Menu)
    w.click((6, 1), button=3)
    assert (w.dialog, w.screen.bench.shooter.mark) == (None, "g")
    menu(w, (0, 0), "condition", "row:stunned", "ok")
    assert w.scene.by_mark["A"].conditions == (Condition("stunned", 4, -2, -4, -3),)
    w.click((0, 0), button=3)
    w.click((5, 2))
    assert (w.dialog, w.screen.bench.shooter.mark) == (None, "g")


def test_a_fresh_roll_takes_real_dice_too():
    w = fight("S.....a", fog=False, a={"health": 40})
    w.click("master")
    play(w, "fire", "reroll")
    assert (w.log.count("S fires at a"), "fresh roll" in w.log) == (1, True)
    play(w, (1, 0), "dice", "reroll", "ok")
    w.type("20 1 6")
    play(w, "ok")
    assert w.screen.referee.entries[-1].real_dice == (20, 1, 6)
    assert w.scene.by_mark["S"].at == (0, 0)


def test_notes_show_to_the_game_master_alone(window):
    def pictures(cast):
        w, seen = window(HOUSE, cast), []
        w.click("free", "ok")
        for key in ("escape", "ctrl+g", "f5"):
            w.keys(key)
            w.point((0, 0))
            seen.append(w.board())
        return seen

    pairs = zip(pictures(CAST), pictures(CAST.replace("baron", "queen")), strict=True)
    assert [one == other for one, other in pairs] == [True, False, True]


def test_the_note_of_an_undo_stands_where_it_happened():
    w = fight("S.....a", a={"health": 40})
    play(w, "fire", "master", "undo", "fire", "master")
    assert w.log.count("taken back") == 1
    assert w.log.index("taken back") < w.log.index("S fires at a")


def test_real_dice_stay_on_and_visible(window):
    w = window(HOUSE, CAST)
    w.click("dice", "free", "ok")
    play(w, (1, 0))
    assert "real_dice" in w.app.ui.places
    w.click("home")
    assert json.loads((settings.data_folder() / "settings.json").read_text())["real_dice"]
    w = Driver()
    w.click("skirmishes", "continue")
    assert w.screen.calls.real_dice
    w.click("real_dice")
    assert not w.screen.calls.real_dice


def test_thin_walls_are_drawn_during_a_fight():
    w = fight("S....a ......", PEOPLE, fog=False)
    w.keys("ctrl+g", "0")
    w.drag((3.0, 0.05), (3.0, 1.0), (3.0, 1.95))
    assert [wall.points for wall in w.scene.board.walls] == [((3, 0), (3, 2))]
