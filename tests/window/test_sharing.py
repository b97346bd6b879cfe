"""The window as a host: real events on one side, real sockets on the other."""

import socket
import subprocess
import sys

import pygame
import pytest
import segno

from tactics.referee.autosave import autosaves
from tactics.referee.roles import GAME_MASTER
from tactics.school.lessons import bundled_lessons
from tactics.school.practice import FightPractice
from tactics.web.links import Links
from tactics.window.school.lesson import LessonScreen
from tactics.window.school.lesson_guide import Guide
from tactics.window.school.quiz import QuizScreen
from tactics.window.skirmish.setup import HandOver
from tests.formats.test_importing import put, room
from tests.window.driver import Driver
from tests.window.guests import Guests
from tests.window.monkey import on_loopback

GRID = "A....#....\nB....#....\n.....#...R"
FIGURES = """
[figures]
A = { side = "blue", name = "Ada", initiative = 90 }
B = { side = "blue", name = "Bo", initiative = 50 }
R = { side = "red", name = "Rook" }
"""


@pytest.fixture
def guests():
    with on_loopback() as asked:
        guests = Guests()
        guests.asked = asked
        yield guests
        if guests.w:
            guests.w.app.sharing.stop()
        guests.w = None
        guests.close()


def fight(window, *, free=False, red="human", fog=True):
    w = window(GRID, FIGURES)
    w.keys("ctrl+shift+f" if free else "ctrl+f")
    w.dialog.values |= {"side1": red, "fog": fog}
    w.keys("return")
    w.wait(1)
    return w


def mastered(window, guests, **options):
    w = fight(window, **options)
    if w.dialog:
        w.keys("return")
    w.keys("ctrl+g")
    guests.share(w).keys("escape")
    return w


def walk(page, mark, x, y):
    at = next(f["at"] for f in page.catch_up()["figures"] if f["mark"] == mark)
    page.ask("aim", tool="act", at=at, tap=True)
    assert page.order({"do": "move", "mark": mark, "to": [x, y]})["t"] == "done"


def truth(w, mark):
    return w.stage.referee.view(GAME_MASTER).scene.by_mark[mark]


def test_aiohttp_waits_until_sharing_starts():
    check = "import sys, tactics.window.app; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_links_last_from_a_preparation_to_a_fight_and_the_start_screen(window, guests):
    w = guests.share(window(GRID, FIGURES))
    assert guests.asked == ["127.0.0.1"]
    page = guests.open("blue", "screen")
    assert page.state["size"] == [10, 3]
    assert w.app.sharing.action().label == "1"
    w.keys("escape", "ctrl+f", "return")
    assert page.catch_up()["stage"] == "Round 1"
    w.keys("ctrl+r")
    assert "paused" in page.catch_up()["notice"]
    w.keys("ctrl+w")
    assert "Waiting" in page.catch_up()["notice"]


def test_a_preparation_shows_its_shot_and_its_dice(window, guests):
    w = guests.share(window("S...A"))
    page = guests.open("", "screen")
    w.keys("escape")
    assert page.catch_up()["shot"]["dice"] == []
    source = w.app.sharing.exhibit.source
    w.frame()
    assert w.app.sharing.exhibit.source is source
    w.keys("f")
    assert page.catch_up()["shot"]["dice"]
    assert len(page.beats) == 1


def test_a_taken_port_at_the_start_leads_to_a_free_one(window, guests):
    guests.w = w = window("S...A")
    with socket.create_server(("127.0.0.1", 0)) as other:
        (links := Links()).listening(other.getsockname()[1], "")
        w.app.sharing.start(links)
        w.frame()
        assert "in use" in w.dialog.text
        w.click("free_port")
    assert guests.open("", "screen").state["size"] == [5, 1]


def test_the_code_on_show_is_the_link_and_copy_copies_it(window, guests):
    w = guests.share(window("S...A"))
    url = guests.url("", "screen")
    w.click("copy")
    assert pygame.scrap.get_text() == url
    rows = list(segno.make(url, error="m").matrix_iter(border=0))
    surface = pygame.display.get_surface()
    black = pygame.mask.from_threshold(surface, (0, 0, 0), (1, 1, 1)).get_bounding_rects()
    box = black[0].unionall(black)
    step = box.width // len(rows)
    assert step >= 6
    for y, row in enumerate(rows):
        seen = [surface.get_at((box.x + x * step, box.y + y * step)).r for x in range(len(row))]
        assert seen == [255 * (not dark) for dark in row]


def test_the_local_network_is_asked_for_and_keeps_port_and_links(window, guests):
    w = guests.share(window(GRID, FIGURES))
    url, table = guests.url("blue"), w.app.sharing.table
    w.click("network")
    assert "plain HTTP" in w.dialog.note
    assert guests.asked == ["127.0.0.1"]
    w.click("address:10.1.2.3", "ok")
    assert guests.asked[-1] == "10.1.2.3"
    assert table.url(table.links.all[0]) == url.replace("127.0.0.1", "10.1.2.3")
    guests.open("blue")
    w.click("here")
    assert guests.asked[-1] == "127.0.0.1"
    assert guests.url("blue") == url


def test_a_port_in_use_or_a_bad_tunnel_leaves_the_table_as_it_was(window, guests):
    w = guests.share(window(GRID, FIGURES))
    url = guests.url("blue")
    with socket.create_server(("127.0.0.1", 0)) as other:
        w.click("port")
        w.fill("port", str(other.getsockname()[1]))
        w.click("ok")
        assert "in use" in w.dialog.problem
    w.fill("public", "nonsense")
    w.click("ok")
    assert "not an address" in w.dialog.problem
    assert guests.url("blue") == url
    assert guests.open("blue").state["size"]


def test_a_link_is_renewed_withdrawn_and_made_for_some_figures(window, guests):
    w = mastered(window, guests, free=True)
    old = guests.url("blue")
    w.click("share", "renew")
    assert (guests.get(old)[0], guests.get(new := guests.url("blue"))[0]) == (404, 200)
    w.click("withdraw", "ok", "share")
    assert guests.get(new)[0] == 404
    assert "make" in w.app.ui.places
    w.click("add_seat", "holds:B", "ok")
    page = guests.open("blue", "seat", {"B"})
    assert page.order({"do": "move", "mark": "A", "to": [1, 0]})["t"] == "refused"
    walk(page, "B", 1, 1)


def test_a_remote_side_gets_no_hand_over_and_is_never_shown(window, guests):
    w = fight(window)
    assert isinstance(w.dialog, HandOver)
    guests.share(w)
    blue = guests.open("blue")
    w.keys("escape")
    w.frame()
    assert (w.dialog, w.stage.viewer, w.stage.seating.veiled) == (None, "red", False)
    assert set(w.scene.by_mark) == {"R"}
    for _figure in "AB":
        assert blue.order({"do": "end_turn"})["t"] == "done"
    blue.close()  # a sleeping phone
    w.wait(2)
    w.keys("e")
    w.wait(2)
    assert (w.stage.referee.to_act, w.dialog, w.stage.viewer) == ("blue", None, "red")
    assert w.stage.tool.hint() == "Waiting for the others."
    w.click("share", "stop")
    assert isinstance(w.dialog, HandOver)


def test_with_every_side_at_a_seat_the_window_asks_whose_eyes_it_shows(window, guests):
    w = guests.share(fight(window))
    guests.open("blue"), guests.open("red")
    w.keys("escape")
    w.frame()
    assert (w.dialog, w.stage.seating.veiled) == (None, True)
    w.click("master")
    assert set(w.scene.by_mark) == set("ABR")


def test_orders_play_back_in_turn_and_are_autosaved(window, guests):
    w = mastered(window, guests, free=True)
    page = guests.open("blue")
    walk(page, "A", 4, 0)
    walk(page, "B", 4, 1)
    assert w.scene.by_mark["B"].at == (0, 1)
    seen = set()
    for _frame in range(40):
        w.frame(0.1)
        seen.add(w.scene.by_mark["B"].at)
    assert {(2, 1), (4, 1)} <= seen
    w.stage._saver.autosaver.finish()
    assert autosaves()
    assert page.ask("undo", number=page.catch_up()["number"])["t"] == "done"
    assert w.scene.by_mark["B"].at == (0, 1)


def test_a_still_window_lets_the_pages_go_first_but_not_for_long(window, guests, monkeypatch):
    w = mastered(window, guests, free=True)
    w.wait(2)
    monkeypatch.setattr(type(w.app.sharing.table), "behind", True)
    assert [w.app.frame([], 0.04) for _frame in range(4)] == [False, False, False, True]
    assert w.app.frame([pygame.Event(pygame.WINDOWEXPOSED)], 0.04)


def test_an_order_during_a_drag_or_a_form_is_not_lost(window, guests):
    w = mastered(window, guests, free=True)
    page = guests.open("blue")
    w.press((9, 2))
    w.point((8, 1))
    walk(page, "B", 1, 1)
    w.release((8, 1))
    assert (truth(w, "R").at, truth(w, "B").at) == ((8, 1), (1, 1))
    w.press((0, 0))
    w.point((2, 2))
    walk(page, "A", 3, 0)
    w.release((2, 2))
    assert truth(w, "A").at == (3, 0)
    w.wait(2)
    w.click((3, 0), button=3)
    w.click("wound")
    walk(page, "A", 4, 2)
    w.keys("return")
    assert (truth(w, "A").at, truth(w, "A").wounds) == ((4, 2), 1)


def test_the_computer_plays_on_for_seats_behind_a_dialog(window, guests):
    w = mastered(window, guests, red="tactical")
    page = guests.open("blue")
    w.click("share")
    for _figure in "AB":
        page.order({"do": "end_turn"})
    for _frame in range(5000):
        w.frame(0.25)
        if w.stage.referee.round == 2:
            break
    assert w.stage.referee.round == 2


def test_the_game_master_is_told_when_the_players_wait(window, guests):
    w = mastered(window, guests)
    page = guests.open("blue")
    assert not w.stage.computer_turns.holding_up()
    for _figure in "AB":
        page.order({"do": "end_turn"})
    assert w.stage.computer_turns.holding_up() == "The players are waiting: you play red."


def test_a_resumed_fight_offers_its_links_again(window, guests):
    w = mastered(window, guests, free=True)
    url = guests.url("blue")
    page = guests.open("blue")
    walk(page, "A", 2, 0)
    page.close()
    w.click("share", "screen:blue", "scale", "ok", "ok")
    w.keys("ctrl+w")
    w.app.sharing.stop()
    guests.w = w = Driver()
    w.drop(autosaves()[0])
    assert not w.app.sharing.on
    w.click("here")
    assert guests.url("blue") == url
    assert guests.open("blue").state["figures"][0]["at"] == [2.5, 0.5]
    assert guests.open("blue", "screen").state["steering"]["scale"] == 51.23


@pytest.mark.parametrize("mastering", [False, True])
def test_a_resumed_fight_has_its_tunnel_and_its_game_master_again(window, guests, mastering):
    w = mastered(window, guests, free=True)
    walk(guests.open("blue"), "A", 2, 0)
    w.click("share", "port")
    w.fill("public", "https://table.example.org")
    w.click("ok", "ok")
    w.keys(*["ctrl+g"] * (not mastering))
    w.frame()
    w.stage.autosave(), w.app.sharing.stop()
    guests.w = w = Driver()
    w.drop(autosaves()[0])
    w.click("here")
    table = w.app.sharing.table
    assert table.url(table.links.all[0]).startswith("https://table.example.org/t/")
    assert w.stage.mastering == mastering


def test_a_screen_is_steered_frozen_and_scaled(window, guests):
    w = mastered(window, guests, free=True)
    screen, seat = guests.open("blue", "screen"), guests.open("blue")
    w.click("share", "screen:blue", "steer:follow", "scale", "ok", "ok")
    before = screen.catch_up()["steering"]
    assert before["scale"] == 51.23  # 43 inches at 1920 × 1080
    w.keys("+")
    assert screen.catch_up()["steering"]["across"] < before["across"]
    w.click("share", "screen:blue", "steer:once", "freeze", "ok")
    held = dict(screen.catch_up())
    w.keys("+")
    walk(seat, "A", 2, 0)
    assert screen.catch_up() == held
    assert w.app.sharing.action().icon == "pause"
    w.click("share", "screen:blue", "freeze", "steer:auto")
    assert w.app.sharing.action().icon == "share"
    assert not screen.catch_up()["order"]  # free play has none
    assert screen.catch_up()["figures"][0]["at"] == [2.5, 0.5]
    assert screen.state["steering"]["centre"] is None


def test_pointing_reaches_only_eyes_that_may_see_it(window, guests):
    w = fight(window)
    w.keys("return")
    guests.share(w).keys("escape")
    red, blue = guests.open("red"), guests.open("blue", "screen")
    w.wait(2)
    board = w.board()
    red.ask("point", at=[7.5, 1.5])
    w.frame()
    assert w.board() == board
    w.click((2, 2), button=2)
    blue.catch_up(), red.catch_up()
    assert (len(blue.pointed), len(red.pointed)) == (1, 1)
    w.keys("ctrl+g")
    assert [p.side for p in w.app.sharing.visible()] == ["red", None]


def test_a_quiz_keeps_its_answer_until_it_is_given(guests):
    w = Driver()
    w.app.show(QuizScreen(w.app, 3))
    w.frame()
    guests.share(w).keys("escape")
    page = guests.open("", "screen", language="de")
    assert page.state["shot"]["title"].startswith("Frei,")
    english = guests.open("", "screen")
    moral = w.screen.tool.question.case.moral.en
    assert moral not in english.state["shot"]["lines"]
    assert w.app.sharing.exhibit.source.attack is None
    w.keys("1")
    assert moral in english.catch_up()["shot"]["lines"]


def test_a_lessons_fight_shows_only_the_learners_side(window, guests):
    w = guests.share(window(GRID, FIGURES))
    lesson, number = next(
        (lesson, n)
        for lesson in reversed(bundled_lessons())
        for n in range(len(lesson.steps))
        if isinstance(lesson.start(n), FightPractice)
    )
    w.app.show(LessonScreen(Guide(w.app, lesson, LessonScreen, number)))
    (learner,) = w.stage.seating.people
    other = next(side for side in w.stage.referee.sides if side != learner)
    links = w.app.sharing.table.links
    links.whole("seat", other), links.whole("screen", other)
    assert guests.open(other, "screen").state["side"].lower() == learner
    assert "size" not in guests.open(other).state


def test_a_lessons_words_reach_a_screen_in_its_own_language(window, guests):
    w = window(GRID, FIGURES)
    w.app.show(LessonScreen(guide := Guide(w.app, bundled_lessons()[0], LessonScreen)))
    w.frame()
    guests.share(w).keys("escape")
    english, german = guests.open("", "screen"), guests.open("", "screen", language="de")
    told = english.state["lesson"]
    assert (english.state["title"], told["text"], told["task"]) == (
        guide.title,
        *guide.wording(""),
    )
    assert german.state["lesson"]["step"].startswith("Schritt 1")
    assert german.state["lesson"]["text"] != guide.wording("")[0]
    w.keys("h")
    w.wait(10)
    assert english.catch_up()["lesson"]["text"] == w.screen.guide.praise != ""
    assert german.catch_up()["lesson"]["text"] not in ("", w.screen.guide.praise)
    w.keys("n")
    assert (
        english.catch_up()["lesson"]["text"]
        == w.screen.guide.wording("")[0]
        != guide.wording("")[0]
    )
    w.keys("ctrl+w")
    assert english.catch_up()["lesson"] is None


def test_an_imported_map_is_not_given_away(guests, tmp_path):
    put(tmp_path, "room.uvtt", room())
    text = 'map.file = "room.uvtt"\nfigures.A = { at = [1, 1], side = "blue" }'
    w = Driver(put(tmp_path, "night.toml", text))
    w.app.dialogs.clear()
    w.frame()
    page = guests.share(w) and guests.open("blue", "screen")
    assert "preparing" in page.state["notice"]
    w.click("unveil")
    assert page.catch_up()["size"]
    w.click("stop")
    w.keys("ctrl+shift+f")
    w.click("fog", "ok", (2, 1))
    assert not w.stage.referee.fog
    guests.share(w).click("explore")
    assert (w.stage.referee.fog, truth(w, "A").at, w.app.sharing.on) == (True, (2, 1), True)


def test_a_file_from_elsewhere_waits_for_an_answer(window, guests, tmp_path):
    w = guests.share(window(GRID, FIGURES))
    page = guests.open("blue", "screen")
    (tmp_path / "inner").mkdir()
    put(tmp_path, "plan.txt", "A...\n....")
    w.drop(put(tmp_path / "inner", "other.toml", 'map.file = "../plan.txt"'))
    assert "plan.txt" in w.dialog.text
    assert "preparing" in page.catch_up()["notice"]
    assert page.state.get("size") != [4, 2]
    w.click("include")
    assert page.catch_up()["size"] == [4, 2]
