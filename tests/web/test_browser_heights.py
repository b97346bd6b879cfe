"""The side view on a seat and on a television, in a real Chromium."""

from playwright.sync_api import expect

from tactics.engine.skirmish import commands
from tests.fights import fight
from tests.web.browser import PHONE, TELEVISION

EARTH_SHOWS = """selector => {
  const canvas = document.querySelector(selector);
  const at = [canvas.width / 4, canvas.height * 0.7];
  const { data } = canvas.getContext("2d").getImageData(...at, 1, 1);
  return String(data) === "139,116,88,255";
}"""


def test_a_seat_and_a_screen_paint_the_side_view(evening):
    evening.serve(fight(".S...A..", 'heights = "4 4 4 0 0 0 0 0"'))
    phone, screen = evening.visit("blue", PHONE), evening.visit("blue", TELEVISION, "screen")
    phone.tap(5, 0)
    expect(phone["#preview .side-view"]).to_be_in_viewport(ratio=0.95)
    phone.page.wait_for_function(EARTH_SHOWS, arg="#preview .side-view")
    evening.give(commands.Fire("S", "A"), [1, 20])
    expect(screen["#shot .side-view"]).to_be_in_viewport(ratio=1)
    screen.page.wait_for_function(EARTH_SHOWS, arg="#shot .side-view")
    assert screen["#shot .side-view"].bounding_box()["width"] > 500
