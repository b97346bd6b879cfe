"""The pace of a turn on the page, in a real Chromium."""

from dataclasses import replace

from playwright.sync_api import expect

from tactics.engine.commands import PutFigure
from tactics.engine.skirmish import commands
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER
from tests.boards import scene
from tests.web.browser import LAPTOP, PHONE, aside
from tests.web.table import Table


def given(evening):
    return evening.table.do(lambda: [type(e.order).__name__ for e in evening.referee.entries[1:]])


def test_two_taps_move_and_fire_and_the_turn_ends_by_itself(evening):
    tough = replace(evening.figure("A"), health=900)
    evening.begin()
    evening.table.do(
        lambda: evening.referee.submit(GAME_MASTER, commands.Intervene(PutFigure(tough)))
    )
    phone = evening.visit("blue", PHONE, end_turns=True)
    phone.tap(2, 1)
    phone["#actions button:has-text('Gehen und feuern')"].tap()
    phone.until(lambda: given(evening)[1:] == ["Move", "Fire", "EndTurn"])


def test_a_watch_is_set_by_end_turn_kept_by_a_key_and_found_in_the_log(evening):
    evening.begin()
    laptop = evening.visit("blue", LAPTOP, end_turns=True)
    laptop.press("Watch")
    laptop.tap(5, 2)
    laptop.sees("#actions", "Watch this cone")
    laptop.press("End turn")
    laptop.until(lambda: given(evening) == ["Watch", "EndTurn"])
    for _turn in range(2):
        evening.table.do(lambda: evening.referee.submit(GAME_MASTER, commands.EndTurn()))
    expect(laptop.button("Keep watching")).to_be_enabled()
    laptop.page.keyboard.press("w")
    laptop.until(lambda: given(evening)[4:] == ["Watch", "EndTurn"])
    laptop.press("Log and more")
    laptop.press("Open the log")
    laptop["#history button:has-text('Mara watches')"].first.click()
    expect(laptop["#table"]).to_have_class("recalling")
    laptop.press("Close", "#history")
    expect(laptop["#table"]).not_to_have_class("recalling")


def test_a_seat_concedes(evening):
    evening.begin()
    phone = evening.visit("blue", PHONE)
    phone.page.on("dialog", lambda question: question.accept())
    phone.press("Log and more")
    phone.press("Concede")
    phone.sees("#result", "The losing side has conceded.")


def test_a_phone_gives_the_next_figure_room_on_all_sides(evening):
    rows = ["." * 40] * 5
    rows[2] = ("." * 15 + "S...T").ljust(39, ".") + "A"
    more = """
        [figures]
        S = { side = "blue", initiative = 90 }
        T = { side = "blue", initiative = 60 }
        A = { side = "red" }
    """
    aside(evening.table.close)
    evening.referee = Referee(scene(" ".join(rows), more), {}, 1, fog=False)
    evening.table = aside(Table, evening.referee)
    evening.begin()
    phone = evening.visit("blue", PHONE)
    assert 300 < phone.pixel(19, 2)[0] < 340  # in view, but with its back to the edge
    phone.press("End turn")
    phone.until(lambda: abs(phone.pixel(19, 2)[0] - 195) < 5)
    assert "SW\N{NO-BREAK SPACE}4" in phone["#acting .card small"].text_content()
