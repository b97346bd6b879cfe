import math
import random
import secrets
import textwrap

import pytest

from tactics.referee import thinker
from tactics.window.skirmish import pace
from tactics.window.toolkit.canvas import Canvas
from tests.window.driver import Driver


@pytest.fixture(autouse=True)
def _no_real_window(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setenv("TACTICS_DATA", str(tmp_path / "data"))
    chance = random.Random(1)  # with fresh dice, the computer now and then wins too early
    monkeypatch.setattr(secrets, "randbits", chance.getrandbits)
    monkeypatch.setattr(secrets, "randbelow", chance.randrange)
    random.seed(1)
    monkeypatch.setattr(thinker, "MOMENT", 30)  # or a busy machine would change what a test sees
    for wait in ("PAUSE", "GRACE"):  # a test ends its turns itself, unless it is about pace
        monkeypatch.setattr(pace, wait, math.inf)


@pytest.fixture
def window(tmp_path):
    """Opens the window on a grid, with any more of a scenario after it."""

    def opened(grid, rest="", top=""):
        path = tmp_path / "scene.toml"
        rows = "\n".join(grid.split())
        path.write_text(f'{top}\n[map]\ngrid = """\n{rows}\n"""\n{textwrap.dedent(rest)}')
        return Driver(path)

    return opened


@pytest.fixture
def written(monkeypatch):
    """Each line of text that is drawn: where it stands, and whether it had its room."""
    lines, text = {}, Canvas.text

    def noted(ui, line, at, size=14, *more, **options):
        wanted = ui.width_of(line, size, options.get("bold", False))
        place = text(ui, line, at, size, *more, **options)
        lines[line] = ui.pixels(place), wanted <= options.get("width", wanted)
        return place

    monkeypatch.setattr(Canvas, "text", noted)
    return lines
