"""The pace of a turn on the page, in a real Chromium."""

from playwright.sync_api import expect

from tactics.engine.skirmish import commands
from tactics.referee.referee import Referee
from tests.boards import scene
from tests.web.browser import LAPTOP, PHONE


def test_two_taps_move_and_fire_and_the_turn_ends_by_itself(evening):
    evening.begin()
    evening.change("A", health=900)
    phone = evening.visit("blue", PHONE, end_turns=True)
    phone.tap(2, 1)
    phone["#actions button:has-text('Gehen und feuern')"].tap()
    phone.until(lambda: evening.given()[1:] == ["Move", "Fire", "EndTurn"])


def test_a_watch_is_set_by_end_turn_kept_by_a_key_and_found_in_the_log(evening):
    evening.begin()
    laptop = evening.visit("blue", LAPTOP, end_turns=True)
    laptop.press("Watch")
    laptop.tap(5, 2)
    laptop.sees("#actions", "Watch this cone")
    laptop.press("End turn")
    laptop.until(lambda: evening.given() == ["Watch", "EndTurn"])
    for _turn in range(2):
        evening.give(commands.EndTurn())
    expect(laptop.button("Keep watching")).to_be_enabled()
    laptop.page.keyboard.press("w")
    laptop.until(lambda: evening.given()[4:] == ["Watch", "EndTurn"])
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
    evening.serve(Referee(scene(" ".join(rows), more), {}, 1, fog=False))
    evening.begin()
    phone = evening.visit("blue", PHONE)
    assert 300 < phone.pixel(19, 2)[0] < 340  # in view, but with its back to the edge
    phone.press("End turn")
    phone.until(lambda: abs(phone.pixel(19, 2)[0] - 195) < 5)
    assert "SW\N{NO-BREAK SPACE}4" in phone["#acting .card small"].last.text_content()
