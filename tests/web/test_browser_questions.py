"""What a seat is told, and may ask, at any moment, in a real Chromium."""

from playwright.sync_api import expect

from tactics.engine.skirmish import commands
from tactics.games import games
from tactics.present.presenter import Presenter
from tactics.referee.referee import Referee
from tactics.web import seat
from tests.boards import scene
from tests.fights import fight
from tests.web.browser import LAPTOP, PHONE

ENGLISH_PHONE = PHONE | {"locale": "en-GB"}
MISS = [1, 20]


def test_all_shots_since_the_last_turn_stay_until_they_are_dismissed(evening):
    evening.begin()
    evening.change("A", weapon="pistol")
    phone = evening.visit("blue", ENGLISH_PHONE)
    evening.give(commands.EndTurn())
    for target in "ST":
        evening.give(commands.Fire("A", target), MISS)
    evening.give(commands.EndTurn())
    expect(phone["#acting b"]).to_have_text("Tove")
    phone.tap(2, 5)
    phone.press("Move here")
    expect(phone["#acting .left"]).to_have_count(1)
    for words in ("Since your last turn", "at Mara", "at Tove"):
        expect(phone["#since"]).to_contain_text(words)
    expect(phone["#since"]).to_be_in_viewport()
    phone.press("Close", "#since")
    phone.press("Undo")
    expect(phone["#acting .left"]).to_have_count(2)
    expect(phone["#since"]).to_be_hidden()


def test_a_tap_on_a_muzzle_flash_offers_blind_fire(evening):
    night = 'light = "dark"\nlamps = [{ at = [0, 0], radius_m = 1 }]'
    evening.serve(fight("S....A", night, fog=True))
    evening.give(commands.EndTurn())
    evening.give(commands.Fire("A", "S"), MISS)
    evening.give(commands.EndTurn())
    phone = evening.visit("blue", PHONE)
    phone.tap(5, 0)
    phone.sees("#actions .main", "Fire blind")


def test_the_mission_is_in_sight_with_its_progress(evening):
    more = '[skirmish]\nobjectives = [{ side = "blue", kind = "survive", rounds = 3 }]'
    board = scene("S..A", more, S={"side": "blue"}, A={"side": "red"})
    evening.serve(Referee(board, {}, 1, fog=False))
    evening.begin()
    phone, screen = evening.visit("blue", PHONE), evening.visit("blue", LAPTOP, "screen")
    expect(phone["#mission b"]).to_have_text("0/3")
    for _turn in range(2):
        evening.give(commands.EndTurn())
    for page in (phone, screen):
        expect(page["#mission b"]).to_have_text("1/3")
        expect(page["#mission"]).to_be_in_viewport()


def test_a_question_takes_its_figures_from_the_order_of_play(evening):
    evening.serve(fight("S...A"))
    phone = evening.visit("red", ENGLISH_PHONE)
    phone.press("Cover?")
    for n, title in enumerate(("The field of fire of S", "S to A: Free line")):
        phone["#order .card"].nth(n).tap()
        expect(phone["#preview h2"]).to_have_text(title)


def test_a_target_is_not_left_under_the_floating_buttons(evening):
    evening.serve(fight(" ".join(["S" + "." * 9, *["." * 10] * 7, "." * 8 + "A."])))
    phone = evening.visit("blue", ENGLISH_PHONE | {"viewport": {"width": 360, "height": 740}})
    phone.tap(8, 8)
    expect(phone["#preview h2"]).to_contain_text("S to A")
    under = "([x, y]) => document.elementFromPoint(x, y).id"
    phone.until(lambda: phone.page.evaluate(under, phone.pixel(8, 8)) == "board")


def test_a_phone_asks_and_measures_out_of_turn_and_keeps_its_answer(evening):
    evening.begin()
    phone, before = evening.visit("red", ENGLISH_PHONE), evening.entries()
    phone.press("Cover?")
    phone.tap(1, 5)
    phone.press("Grenade reach")
    expect(phone["#preview h2"]).to_have_text("Where Tove can throw")
    phone.tap(5, 2)
    expect(phone["#preview h2"]).to_contain_text("Tove to")
    phone["#preview summary"].tap()
    expect(phone["#preview .row.banner"]).to_be_visible()

    phone.press("Ruler")
    phone.tap(4, 1)
    phone.tap(6, 1)
    expect(phone["#preview h2"]).to_contain_text("2 m")
    phone.press("Circle")
    expect(phone["#preview"]).to_contain_text("Nobody that you know of.")
    assert evening.entries() == before
    evening.give(commands.Move(((2, 1), (3, 1))))
    expect(phone["#preview"]).to_contain_text("Inside: Mara.")


def test_the_page_draws_and_keys_whatever_the_host_offers(evening, monkeypatch):
    """Neither this order's button nor the card's new line is known to any script."""
    known, card = Presenter.deeds.func, seat.card

    def deeds(self):
        return [*known(self), self.button("nap", "Doze off", "eye", commands.EndTurn(), "z")]

    def longer(*arguments, **more):
        shown = card(*arguments, **more)
        return shown | {"facts": [*shown["facts"], "sleepy"]}

    monkeypatch.setattr(Presenter, "deeds", property(deeds))
    monkeypatch.setattr(seat, "card", longer)
    evening.begin()
    laptop = evening.visit("blue", LAPTOP)
    expect(laptop["#acting"]).to_contain_text("sleepy")
    expect(laptop.button("Doze off")).to_be_enabled()
    laptop.page.keyboard.press("z")
    laptop.until(lambda: evening.given() == ["EndTurn"])


def test_a_phone_shows_the_games_side_by_side(evening):
    evening.begin()
    phone = evening.visit("red", ENGLISH_PHONE)
    phone.press("Cover?")
    phone.tap(1, 5)
    phone.tap(5, 2)
    phone.press("Compare the games")
    expect(phone["#compared article"]).to_have_count(len(games()))
    expect(phone["#compared img"].last).to_have_js_property("naturalWidth", 480)
    phone.press("Compare the games")
    expect(phone["#compared"]).to_be_hidden()
