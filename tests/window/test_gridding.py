import pytest

from tactics.formats import pictures
from tactics.formats.load import open_file
from tactics.referee.referee import Referee
from tactics.referee.saves import load_fight, save_fight
from tactics.sight.index import can_stand
from tests.formats.test_picture_maps import painted, stored
from tests.window.driver import Driver


@pytest.fixture
def inn(tmp_path):
    return stored(tmp_path / "inn.png", painted(step=50))


def span(w):
    return pictures.whole_image(w.scene.board.backdrop).size


def test_a_dropped_picture_shows_its_grid_and_then_the_wall_tool(inn):
    w = Driver()
    w.drop(inn)
    assert (w.dialog, w.screen.tool.id, w.scene.board.terrain.shape) == (None, "picture", (12, 16))
    w.keys("return")
    assert w.screen.tool.id == "wall"


def test_halving_doubling_typing_and_nudging_can_be_undone(inn):
    w = Driver(inn)
    first = w.scene
    w.click("halve")
    assert w.scene.board.terrain.shape == (24, 32)
    w.click("double", "double")
    assert w.scene.board.terrain.shape == (6, 8)
    w.click("count")
    w.fill("across", "20")
    w.click("ok")
    assert (span(w), w.scene.board.terrain.shape) == ((20, 15), (15, 20))
    w.keys("right", "shift+down")
    assert (w.scene.board.backdrop.at, w.scene.board.terrain.shape) == ((0.02, 0.25), (16, 20))
    w.keys(*["ctrl+z"] * 6)
    assert w.scene is first


def test_a_rough_drag_over_three_squares_finds_the_lines(inn):
    w = Driver(inn)
    w.click("count")
    w.fill("across", "20")
    w.click("ok")
    w.drag((2.55, 2.45), (5.0, 5.0), (6.2, 4.9))
    assert span(w) == pytest.approx((16, 12), rel=0.003)
    assert w.scene.board.terrain.shape == (12, 16)


def test_a_drag_is_taken_as_it_is_where_no_lines_are_drawn(tmp_path):
    w = Driver(stored(tmp_path / "a 8x6.png", painted()))
    w.click("more")
    w.drag((3.0, 3.0), (1.0, 1.0))
    assert span(w) == pytest.approx((16, 12), rel=0.02)


def test_squares_too_small_for_any_board_are_refused(inn):
    w = Driver(inn)
    w.keys(*["ctrl+h"] * 7)
    assert (w.scene.board.width, "1024" in w.app.notice) == (1024, True)


def test_a_scenario_gets_a_picture_and_keeps_it_in_every_kind_of_save(window, inn, tmp_path):
    w = window("A...# ....B", '[figures.A]\nside = "blue"\n[figures.B]\nside = "red"')
    w.drop(inn)
    w.click("under", "drag:True")
    w.drag((2.0, 1.0), (1.3, 0.6))
    scene = w.scene
    assert scene.board.terrain.shape == (2, 5)
    assert scene.board.backdrop.at == pytest.approx((-0.7, -0.4), abs=0.02)
    assert open_file(w.screen.rescue()).scene == scene
    w.keys("ctrl+s")
    assert open_file(tmp_path / "scene.toml").scene == scene
    save_fight(
        Referee(scene, {"blue": "human", "red": "human"}, 1, fog=False), tmp_path / "a.fight"
    )
    assert load_fight(tmp_path / "a.fight").scene.board.backdrop == scene.board.backdrop
    w.click("no_picture")
    assert w.scene.board.backdrop is None
    w.keys("ctrl+z")
    assert w.scene is scene


def test_a_large_image_can_still_be_a_portrait_or_a_new_map(window, inn):
    w = window("A....")
    w.point((0, 0))
    w.drop(inn)
    assert (w.dialog, bool(w.scene.figures[0].portrait)) == (None, True)
    w.keys("ctrl+z")
    w.point((3, 0))
    w.drop(inn)
    w.click("portrait")
    assert w.dialog.title == "Whose portrait is it?"
    w.drop(inn)
    w.keys("return")
    assert w.scene.board.width == 16


def test_a_damaged_picture_gets_a_message_and_changes_nothing(window, inn):
    inn.write_bytes(inn.read_bytes()[:5000])
    w = window("A....")
    for use in ("new_map", "under"):
        w.drop(inn)
        w.click(use)
        assert "cut off or damaged" in w.dialog.text
        w.click("ok")
    assert (w.scene.board.width, w.scene.board.backdrop) == (5, None)


def test_a_corridor_half_off_the_grid_is_shifted_onto_it(window):
    walls = "walls = [{ points = [[0, 0.5], [3, 0.5]] }, { points = [[0, 1.5], [3, 1.5]] }]"
    w = window("... ...", walls)
    assert not can_stand(w.scene.board, (1, 1))
    w.click("tool:picture", "shift", "ok")
    assert (can_stand(w.scene.board, (1, 1)), w.scene.board.terrain.shape) == (True, (2, 3))
