"""What hands do by mistake, and what a second page does meanwhile, in a real Chromium."""

from playwright.sync_api import expect

from tactics.engine.skirmish import commands
from tactics.model.kit import Stowed
from tests.web.browser import LAPTOP, PHONE

# Each press goes to whatever lies there once the host has answered the one before. The page's
# timers wait meanwhile, so that a slow machine makes no slow finger.
_DOUBLED = """async (button) => {
  button.scrollIntoView();
  const { x, y, width, height } = button.getBoundingClientRect();
  const [later, held] = [setTimeout, []], pause = (time) => new Promise((go) => later(go, time));
  window.setTimeout = (call, time) => (time === 400 ? (held.push(call), 0) : later(call, time));
  for (const _press of [1, 2]) {
    document.elementFromPoint(x + width / 2, y + height / 2).closest("button")?.click();
    do await pause(100);
    while (document.querySelector("[aria-busy=true]") && !document.querySelector("#pad[open]"));
  }
  window.setTimeout = later;
  for (const call of held) call();
}"""


def doubled(button):
    expect(button).to_be_enabled()
    button.evaluate(_DOUBLED)


def test_a_doubled_tap_counts_once(evening):
    evening.begin()
    evening.change("S", carries=(Stowed("pistol"),))
    phone = evening.visit("blue", PHONE | {"locale": "en-GB"})
    doubled(phone["#tools button:has-text('Draw')"])
    expect(phone["#acting .left"]).to_have_count(1)
    phone.press("Real dice")
    phone.tap(7, 1)
    phone.press("Fire")
    doubled(phone.button("2", "#pad"))
    expect(phone["#pad p"]).to_have_text("So far: 2.")
    phone.press("19", "#pad")
    phone.until(lambda: evening.given()[1:] == ["Draw", "Fire"])


def test_ready_and_end_turn_ask_about_a_move_that_is_only_previewed(evening):
    phone = evening.visit("blue", PHONE)
    for order, end, then in (("Place here", "Ready", 1), ("Move here", "End turn", 2)):
        before = evening.entries()
        phone.tap(1, then + 1)
        expect(phone.button(order)).to_be_enabled()
        doubled(phone.button(end))
        phone.sees("#toast", order)
        assert evening.entries() == before
        phone.press(end)
        phone.until(lambda before=before: evening.entries() == before + 1)
        expect(phone["#stage"]).to_contain_text("Runde 1")


def test_a_mouse_reaches_move_and_fire(evening):
    evening.begin()
    evening.change("A", health=900)
    laptop = evening.visit("blue", LAPTOP)
    laptop.page.mouse.move(*laptop.pixel(2, 1))
    laptop.sees("#preview", "Right-click to keep this and choose a button below.")
    laptop.page.mouse.click(*laptop.pixel(2, 1), button="right")
    laptop.page.mouse.move(*laptop.pixel(9, 4), steps=4)
    laptop.press("Move and fire")
    laptop.until(lambda: evening.given()[1:] == ["Move", "Fire"])
    assert evening.figure("S").at == (2, 1)


def test_only_the_page_that_acted_ends_a_spent_turn(evening):
    evening.begin()
    acting, idle = evening.visit("blue", LAPTOP), evening.visit("blue", LAPTOP, end_turns=True)
    acting.press("Watch")
    acting.tap(5, 2)
    acting.press("Watch this cone")
    expect(idle["#acting .left"]).to_have_count(0)
    idle.settle()
    idle.sees("#preview", "No action is left.")
    idle.page.wait_for_timeout(1400)
    assert evening.given() == ["Watch"]


def test_an_open_log_follows_the_language(evening):
    evening.begin()
    evening.give(commands.Fire("S", "A"), [1, 20])
    laptop = evening.visit("blue", LAPTOP)
    laptop.press("Log and more")
    laptop.press("Open the log")
    expect(laptop["#history"]).to_contain_text("Round 1")
    laptop.page.set_viewport_size(PHONE["viewport"])  # where the log leaves the menu in reach
    laptop.press("Log and more")
    laptop.press("Deutsch")
    expect(laptop["#history"]).to_contain_text("Runde 1")
