from tests.formats.test_other_peoples_maps import uvtt
from tests.window.driver import Driver


def test_a_button_makes_the_windows_doors(tmp_path):
    w = Driver(uvtt(tmp_path, [[(3, 0), (3, 4)]], windows=[[(3, 1), (3, 2)]]))
    before = w.scene
    w.click("make_doors", "ok")
    walls = sorted((wall.points[0][1], wall.kind, wall.open) for wall in w.scene.board.walls)
    assert walls == [(0, "wall", False), (1, "door", True), (2, "wall", False)]
    w.keys("ctrl+z")
    assert w.scene == before


def test_a_button_offers_to_shift_a_map_that_lies_off_the_grid(tmp_path):
    w = Driver(uvtt(tmp_path, [[(0, y), (6, y)] for y in (1.5, 2.5)]))
    w.click("shift", "ok")
    assert {wall.points[0][1] % 1 for wall in w.scene.board.walls} == {0}
