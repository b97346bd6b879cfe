"""A fight asks for no input that decides nothing, and shows what a choice needs."""

import pytest

from tactics.engine.skirmish import commands
from tactics.engine.skirmish.view import Ending
from tactics.picture.shapes import Ring, Squares, Tag
from tactics.school import lessons
from tactics.system import i18n, settings
from tactics.window.school.lesson import screen_for
from tactics.window.skirmish import pace
from tactics.window.skirmish.result import ResultDialog
from tactics.window.toolkit import canvas
from tactics.words import shots
from tests.window.driver import Driver
from tests.window.test_skirmish import PEOPLE, fight

OPEN = "S....... ........ .......a"
TOUGH = {"health": 900}


@pytest.fixture(autouse=True)
def _turns_end(_no_real_window, monkeypatch):
    monkeypatch.setattr(pace, "PAUSE", 0.2)
    monkeypatch.setattr(pace, "GRACE", 1.0)


def duel(grid=OPEN, **changes):
    return fight(grid, PEOPLE, fog=False, **{"S": TOUGH, "a": TOUGH} | changes)


def orders(w):
    return [type(entry.order).__name__ for entry in w.stage.referee.entries if entry.side][1:]


def tags(w):
    return [shape.text for shape in w.screen.tool.picture().rest if isinstance(shape, Tag)]


def test_two_clicks_move_shoot_and_end_the_turn():
    w = duel()
    w.click((1, 0))
    w.wait(3)
    w.click((7, 2))
    w.wait(3)
    assert orders(w) == ["Move", "Fire", "EndTurn"]


@pytest.mark.parametrize("reason", ["setting", "master", "presenting", "dialog"])
def test_a_spent_turn_waits(reason):
    w = duel()
    settings.current().end_turns = reason != "setting"
    w.keys("f")
    w.wait(3)
    w.keys("f", *{"master": ["ctrl+g"], "presenting": ["f5"], "dialog": ["f1"]}.get(reason, []))
    w.wait(5)
    assert orders(w) == ["Fire", "Fire"]


def test_undo_takes_an_unasked_end_back_with_its_cause():
    w = duel("ST...... ........ .......a", S={"initiative": 50})
    first = w.screen.active
    for square in [(0, 1), (0, 2)]:
        w.click(square)
        w.wait(3)
    assert orders(w) == ["Move", "Move", "EndTurn"]
    w.keys("ctrl+z")
    w.wait(3)
    assert orders(w) == ["Move"]
    assert w.screen.active.mark == first.mark


def test_end_turn_pressed_just_too_late_spares_the_next_figure():
    w = duel()
    w.keys("f")
    w.wait(3)
    w.keys("f")
    while "EndTurn" not in orders(w):
        w.frame(0.1)
    w.frame(0.2)
    w.keys("e")
    assert orders(w).count("EndTurn") == 1


def test_what_is_left_of_an_interrupted_move_keeps_the_turn_open():
    w = duel("S........... ............ ...........a")
    w.keys("e")
    w.wait(1)
    w.click("tool:watch", (2, 0), "end")
    w.wait(2)
    w.keys("f")
    w.wait(3)
    w.click((3, 0))
    w.wait(8)
    assert (orders(w)[-1], w.screen.known.turn.halves) == ("Move", 0)
    w.click((3, 0))
    w.wait(3)
    assert orders(w)[-3:] == ["Move", "Move", "EndTurn"]


def test_end_turn_sets_a_placed_watch_and_one_key_keeps_it_up():
    w = duel()
    w.click("tool:watch", (4, 0), "end")
    w.wait(2)
    assert orders(w) == ["Watch", "EndTurn"]
    assert "keep_watch" not in w.app.ui.places
    w.keys("e")
    w.wait(1)
    w.keys("w")
    w.wait(3)
    assert orders(w)[-2:] == ["Watch", "EndTurn"]
    assert w.screen.known.watches["S"].aim == (4, 0)


def test_end_turn_asks_about_a_burst_that_is_laid():
    w = duel(S={"weapon": "assault_rifle"})
    w.click("tool:area", (7, 2), "end")
    assert orders(w) == []
    w.keys("return")
    assert orders(w) == ["AreaFire"]


def test_the_likeliest_hit_is_offered_and_every_enemy_shows_its_chance():
    w = duel("S..a.... ........ .......b", a={"health": 20, "wounds": 19}, b={"dodge": 12, **TOUGH})
    assert w.screen.tool.attack.target.mark == "a"
    for mark in "ab":
        assert shots.chance(
            w.screen.post.presenter().judge(commands.Fire("S", mark)).attack
        ) in tags(w)


def test_closed_sheets_show_no_chance():
    w = fight("S..a.... .......b", fog=False, more="[options]\nclosed_sheets = true")
    assert not any("%" in text for text in tags(w))


def test_the_log_waits_for_the_dice():
    w = duel()
    before = w.stage.log()
    w.keys("f")
    assert w.stage.log() == before
    w.wait(1.25)
    assert "(d20)" in str(w.stage.log()[len(before) :])


def test_a_preparations_log_waits_too(window):
    w = window("S...T")
    w.click((0, 0), (4, 0))
    w.keys("f")
    assert "(d20)" not in str(w.stage.log())
    w.wait(2)
    assert "(d20)" in str(w.stage.log())


def test_a_line_of_the_open_log_shows_its_moment():
    w = duel()
    for square in [(1, 1), (2, 2)]:
        w.click(square)
        w.wait(3)
    w.keys("shift+l")
    line = next(n for n, text in enumerate(w.log.splitlines()) if "(1, 1)" in text)
    w.click(f"log:{line}")
    assert w.scene.by_mark["S"].at == (1, 1)
    assert (1.5, 1.5) in [s.at for s in w.screen.tool.picture().rest if isinstance(s, Ring)]
    count = len(orders(w))
    w.click((5, 1))
    assert (w.scene.by_mark["S"].at, len(orders(w))) == ((2, 2), count)


def test_the_camera_goes_to_the_target_of_a_shot():
    w = duel("S" + "." * 28 + "a")
    w.screen.view.zoom(8, (0.5, 0.5))
    view = w.screen.view
    assert not view.rect.collidepoint(view.pixel_of((29.5, 0.5)))
    w.keys("f")
    w.wait(1)
    assert view.rect.collidepoint(view.pixel_of((29.5, 0.5)))


def test_the_camera_does_not_stir_for_the_unseen():
    w = fight("S.#" + "." * 26 + "a")
    w.screen.view.zoom(8, (0.5, 0.5))
    w.keys("e")
    w.wait(2)
    camera = w.screen.view.camera
    w.keys("e")
    for _frame in range(20):
        w.frame(0.1)
        assert w.screen.view.camera == camera
    assert w.screen.referee.round == 3


def test_deployment_shades_what_the_square_pointed_at_sees():
    more = '[skirmish]\nzones.z = { at = [0, 0], size = [1, 3] }\ndeploy = { blue = "z" }'
    w = fight("S#.. .#.. ...a", more=more)

    w.point((9, 9))  # the first frame

    def shaded():
        return next(s for s in w.screen.tool.picture().shading if isinstance(s, Squares)).values

    assert not shaded()[2, 3]
    w.point((0, 2))
    assert shaded()[2, 3] == 3


def test_conceding_asks_first_and_ends_the_fight():
    w = fight(OPEN)
    w.click("concede")
    assert not w.screen.referee.result
    w.keys("return")
    w.wait(2)
    assert (w.screen.referee.result.winner, w.screen.referee.result.why) == ("red", Ending.CONCEDED)
    assert isinstance(w.dialog, ResultDialog)


def test_a_lessons_text_moves_on_and_its_turn_does_not():
    w = Driver()
    lesson = next(each for each in lessons.bundled_lessons() if "first-turn" in each.key)
    w.app.show(screen_for(w.app, lesson))
    w.keys("n", "h")
    w.wait(8)
    guide = w.screen.guide
    assert guide.wording(guide.praise)[0] == guide.praise != ""
    assert "EndTurn" not in orders(w)


def test_no_german_is_cut_off_in_a_turn(monkeypatch):
    cut, shortened = set(), canvas._shortened

    def noting(text, *how):
        if (shown := shortened(text, *how)).endswith("…") and not text.endswith("…"):
            cut.add(text)
        return shown

    monkeypatch.setattr(canvas, "_shortened", noting)
    with i18n.speaking("de"):
        w = duel(S={"weapon": "assault_rifle", "name": "Annegret"}, a={"name": "Torben Eriksen"})
        for tool in ("act", "aim", "area", "watch", "ask", "ruler"):
            w.click(f"tool:{tool}")
            w.point((7, 2))
            w.point((2, 1))
    assert cut == set()
