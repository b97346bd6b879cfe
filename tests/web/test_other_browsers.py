"""A fight by mouse in Firefox and in WebKit. It leaves screenshots in pytest's folder."""

import os
import time
from contextlib import closing

import pytest

from tactics.referee.referee import Referee
from tests.boards import scene
from tests.web import clipping
from tests.web.browser import POSE
from tests.web.evening import MORE, YARD
from tests.web.webdriver import Firefox, WebKit, eventually

pytestmark = pytest.mark.skipif(
    not os.environ.get("TACTICS_OTHER_BROWSERS"), reason="TACTICS_OTHER_BROWSERS is not set."
)

_TEXT = "(selector) => document.querySelector(selector).innerText"
_IDLE = "() => Boolean(document.querySelector('#table[aria-busy=false]'))"
_BUTTON = """(label) => {
  const found = document.querySelector(`button[title="${label}"]:enabled`);
  found?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const box = found?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""


@pytest.mark.parametrize("kind", [Firefox, WebKit])
def test_a_fight(serving, tmp_path, kind):
    referee = Referee(scene(YARD, MORE), {}, 1, fog=True)
    table = serving(referee)
    # Firefox's driver would import the page's modules a second time, so the page loads this itself.
    files = table.host.web._files
    files["pose.js"] = f"window.pose = {POSE}".encode()
    files["index.html"] += b'<script src="/page/pose.js"></script>'

    def sees(selector, text):
        eventually(lambda: text in browser.run(_TEXT, selector))

    def press(*labels):
        for label in labels:
            browser.click(*eventually(lambda label=label: browser.run(_BUTTON, label)))

    def click(x, y):
        eventually(lambda: browser.run(_IDLE))
        zoom, left, top = browser.run("() => window.pose()")
        browser.click(left + (x + 0.5) * zoom, top + (y + 0.5) * zoom)

    def look(name):
        assert browser.run(clipping.FIND) == []
        time.sleep(1)  # for the board's images to arrive
        browser.screenshot(tmp_path / f"{name}.png")

    with closing(kind(tmp_path)) as browser:
        browser.resize(1280, 800)
        browser.visit(f"{table.url('blue')}?lang=en")
        press("Ready")
        sees("#stage", "Round 1")
        click(2, 1)
        eventually(lambda: len(referee.entries) == 2)
        press("Undo", "Area fire")
        click(8, 1)
        sees("#actions", "Fire the burst")
        look("cone")
        browser.resize(500, 840)
        press("Act", "Real dice")
        click(7, 1)
        press("20", "1", "6")
        sees("#result", "Victory")
        look("end")
        assert referee.result.winner == "blue"
        table.do(lambda: table.host.withdraw(table.host.links.all[0]))
        sees("#notice", "withdrawn")
