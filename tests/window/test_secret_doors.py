"""Secret doors and Universal VTT in the window."""

from tactics.formats.load import open_file
from tactics.model.terrain import Terrain
from tests.boards import walls
from tests.window.test_skirmish import fight, settle

GRID = "A..#... ...+..g ...#..."


def test_the_door_tool_hides_a_door_and_reveals_it(window):
    w = window(GRID)
    w.click("tool:door")
    w.click((3, 1), button=3)
    assert w.scene.board.terrain_at((3, 1)) is Terrain.WALL
    w.click((3, 1))
    assert w.scene.board.terrain_at((3, 1)) is Terrain.DOOR and not w.scene.board.walls


def test_only_the_game_master_sees_it_and_reveals_it_by_a_right_click():
    secret = walls(["secret", (3.5, 1.125), (3.5, 1.875)])
    w = fight(GRID.replace("+", "#"), fog=False, more=secret)
    w.click((3, 1), button=3)
    assert w.dialog is None and not w.scene.board.walls
    w.click("master")
    w.click((3, 1), button=3)
    w.click("reveal")
    settle(w)
    assert w.scene.board.terrain_at((3, 1)) is Terrain.DOOR
    assert "A secret door is revealed" in str(w.log)


def test_the_export_dialog_writes_universal_vtt(window, tmp_path):
    w = window(GRID)
    w.click("export", "format:.dd2vtt", "ok")
    w.fill("name", str(tmp_path / "out"))
    w.keys("return")
    assert "Figures are left out: 2." in w.dialog.text
    assert open_file(tmp_path / "out.dd2vtt").scene.board.backdrop


def test_a_right_click_in_preparation_reveals_it(window):
    w = window(GRID, walls(["secret", (5, 0), (5, 1)]))
    w.click((5.0, 0.5), button=3)
    w.click("reveal")
    assert [wall.kind for wall in w.scene.board.walls] == ["door"]
