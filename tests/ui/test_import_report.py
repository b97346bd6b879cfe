from tests.formats.test_other_peoples_maps import uvtt
from tests.ui.driver import Driver


def test_a_button_makes_the_windows_doors(tmp_path):
    w = Driver(uvtt(tmp_path, [[(3, 0), (3, 4)]], windows=[[(3, 1), (3, 2)]]))
    before = w.scene
    w.click("make_doors", "ok")
    walls = sorted((wall.points[0][1], wall.kind, wall.open) for wall in w.scene.board.walls)
    assert walls == [(0, "wall", False), (1, "door", True), (2, "wall", False)]
    w.keys("ctrl+z")
    assert w.scene == before
