"""Shaping the ground in the window."""

from decimal import Decimal
from fractions import Fraction

import pytest

from tactics.formats.load import open_file
from tactics.model.terrain import Terrain
from tactics.referee.roles import GAME_MASTER
from tests.boards import walls
from tests.window.test_skirmish import PEOPLE, fight, settle

HOUSE = "....... .####.. .#&.+.. .####.. ......S"
YARD = "...... ...... ...... .....S"


def ground(w):
    rows = w.scene.board.ground.tolist()
    return " / ".join(" ".join(f"{mm / 1000:g}" for mm in row) for row in rows)


def test_a_roof_with_a_ladder_takes_four_gestures(window, tmp_path):
    w = window(HOUSE)
    before = w.scene.board
    w.keys("h")
    w.point((3, 2))
    w.click((3, 2), "mode:ladder", (5, 2))
    board = w.scene.board
    assert board.ground[1:4, 1:5].tolist() == [[4000] * 4] * 3
    assert board.ground.sum() == 12 * 4000
    assert board.terrain.sum() == board.terrain_at((5, 2)) == Terrain.LADDER
    w.keys("ctrl+s")
    assert open_file(tmp_path / "scene.toml").scene.board == board
    w.keys("ctrl+z", "ctrl+z")
    assert w.scene.board == before


def test_pointing_into_a_house_shows_it_and_elsewhere_a_click_says_why_not(window, written):
    w = window(HOUSE)
    w.keys("h")
    w.point((3, 2))
    area, note = w.screen.tool.aids()
    assert (area.values.sum(), note.text) == (12, "A roof of 4 m")
    w.click((0, 0))
    assert any("No walls close this in" in line for line in written)
    assert w.scene.board.is_flat


@pytest.mark.parametrize(
    ("shape", "gesture", "after"),
    [
        ("brush", [(0, 0), (2, 0), (2, 1), (0, 0)], "1 1 1 0 0 0 / 0 1 1 0 0 0"),
        ("block", [(1, 0), (4, 2), (2, 1)], "0 1 1 0 0 0 / 0 1 1 0 0 0"),
        ("fill", [(0, 0)], "1 1 1 0 0 0 / 1 1 1 0 0 0"),
    ],
)
def test_each_shape_raises_once_and_is_one_step(window, shape, gesture, after):
    w = window("...... .=...S", walls([(3, 0), (3, 2)]))
    w.click("tool:heights", "mode:raise", f"shape:{shape}")
    w.press(gesture[0])
    for where in gesture[1:]:
        w.point(where)
    if gesture[1:]:
        assert ground(w) == after
        assert w.screen.truth.board.is_flat
    w.release(gesture[-1])
    assert ground(w) == after
    w.keys("ctrl+z")
    assert w.scene.board.is_flat


def test_a_height_is_typed_stepped_or_taken_up(window, written):
    w = window("...S")
    w.click("tool:heights", "mode:lower")
    w.fill("height:metres", "1,5")
    w.click((0, 0), "more", (1, 0))
    w.click((0, 0), button=3)
    w.click((2, 0))
    assert ground(w) == "-1.5 -2 -1.5 0"
    w.fill("height:metres", "deep")
    w.drag((0, 0), (1, 0))
    w.click("mode:lower")
    w.fill("height:metres", "1000")
    w.click((0, 0))
    assert ground(w) == "-1.5 -2 -1.5 0"
    assert {"'deep' is not a number.", "That would be over the limit of 1,000."} <= set(written)


def test_a_ramp_joins_two_heights_in_one_drag(window):
    w = window(YARD, 'heights = """\n' + "3 0 0 0 0 0\n" * 4 + '"""')
    w.click("tool:heights", "mode:ramp")
    w.drag((3, 0), (5, 0))
    assert not w.screen.referee.can_undo(GAME_MASTER)
    w.press((0, 0))
    w.point((2, 0))
    assert list(w.screen.tool.aids())[-1].text == "+3 m to 0 m: too steep to walk"
    w.point((4, 1))
    w.release((4, 1))
    assert ground(w).split(" / ")[:3] == ["3 2.25 1.5 0.75 0 0"] * 2 + ["3 0 0 0 0 0"]


def test_a_thin_wall_gets_a_top_which_a_door_in_it_shares(window):
    w = window(YARD, walls([(3, 0), (3, 4)]))
    w.click("tool:heights", "mode:top", (3.0, 1.5), (3.0, 1.5))
    assert w.scene.board.is_flat
    w.click("less", (3.0, 1.5), "tool:wall", "kind:door", (3.0, 1.5))
    assert [wall.top_m for wall in w.scene.board.walls] == [Fraction(3, 2)] * 3


def test_a_figures_height_is_in_its_form(window):
    w = window(YARD)
    w.keys("e")
    w.fill("height_m", "1.2345")
    w.click("ok")
    assert "millimetre" in w.dialog.problem
    w.fill("height_m", "1,2")
    w.click("ok")
    assert w.scene.by_mark["S"].height_m == Decimal("1.2")


def test_the_game_master_builds_a_roof_in_a_fight():
    w = fight("A...... .####.. .#&.+.. .####.. ......b", PEOPLE, fog=False)
    w.keys("ctrl+g", "h")
    w.click((3, 2))
    settle(w)
    assert w.screen.referee.view(GAME_MASTER).scene.board.ground.sum() == 12 * 4000
    w.keys("ctrl+z")
    assert w.screen.referee.view(GAME_MASTER).scene.board.is_flat
