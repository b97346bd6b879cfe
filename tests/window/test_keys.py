"""One key has one meaning, whatever is on the screen."""

import pytest

from tests.window.monkey import clashes
from tests.window.test_game_master import play, roll

CAST = """
[figures]
A = { side = "blue", weapon = "assault_rifle", carries = ["pistol", "flare", "smoke_grenade"] }
B = { side = "blue" }
g = { side = "red" }
"""


def with_every_tool(w):
    found = clashes(w.screen)
    for tool in w.screen.rail():
        if tool.enabled:
            w.click(tool.id)
            w.point((5, 0))
            found |= clashes(w.screen)
    w.keys("1")
    return found


@pytest.mark.parametrize("rules", ["entaria", "steps"])
def test_no_two_actions_share_a_key(window, rules):
    w = window("A..... B....g", CAST, f'rules = "{rules}"')
    w.click("tool:throw", (3, 0), (3, 0))
    assert w.scene.burning
    assert with_every_tool(w) == {}
    w.click("save", "free", "ok")
    for _mode in range(2):
        assert with_every_tool(w) == {}
        w.keys("ctrl+g")
    w.click("master", "begin")
    roll(w, A=6, B=1, g=3)
    for _mode in range(2):
        assert with_every_tool(w) == {}
        w.keys("ctrl+g")
    play(w, "end")
    assert "take_over" in w.app.ui.places
    assert with_every_tool(w) == {}
    w.click("replay")
    assert clashes(w.screen) == {}
