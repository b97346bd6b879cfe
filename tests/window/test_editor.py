import base64
import io
import json
import os

import pygame
import pytest

from tactics.formats import grid
from tactics.formats.load import open_file
from tactics.model.board import Wall
from tactics.model.mission import Objective, Zone
from tactics.referee.autosave import autosaves
from tests.window.driver import Driver

BLANK = "....... " * 5


def rows(w):
    return grid.drawn(w.scene)[0].split()


def rewrite(path, text):
    path.write_text(text)
    os.utime(path, ns=(0, path.stat().st_mtime_ns + 10**9))


def test_a_blank_map_is_drawn_with_every_shape_and_saved(tmp_path):
    w = Driver()
    w.click("range", "new")
    w.fill("width", "7")
    w.fill("height", "5")
    w.click("ok", "shape:frame")
    w.drag((0, 0), (2, 2), (4, 3))
    w.click("shape:fill", "terrain:water", (2, 2), "shape:line", "terrain:smoke")
    w.drag((0, 4), (3, 4))
    w.click("shape:block", "terrain:cupboard")
    w.drag((5, 0), (6, 1))
    assert rows(w) == ["#####&&", "#~~~#&&", "#~~~#..", "#####..", "****..."]
    w.keys("ctrl+s")
    w.fill("name", str(tmp_path / "new"))
    w.keys("return")
    assert open_file(tmp_path / "new.toml").scene == w.scene
    w.keys(*["ctrl+z"] * 4)
    assert not w.scene.board.terrain.any()


def test_a_fill_stops_at_a_thin_wall(window):
    w = window("....", "walls = [{ points = [[2, 0], [2, 1]] }]")
    w.click("tool:paint", "shape:fill", "terrain:water", (0, 0))
    assert rows(w) == ["~~.."]


def test_the_field_of_fire_follows_the_brush_before_it_is_lifted(window):
    w = window("S...A .....")
    w.click("tool:paint")
    w.press((2, 1))
    w.point((2, 0))
    assert w.screen.aiming.attack.cover == "full"
    w.keys("escape")
    assert w.screen.aiming.attack.cover == "none"


def test_a_door_drawn_along_a_wall_replaces_that_stretch(window):
    w = window(BLANK)
    w.click("tool:wall")
    w.drag((3.1, 0.1), (2.9, 4.8))
    w.click("kind:door")
    w.drag((3.1, 2.1), (3.1, 2.9))
    assert set(w.scene.board.walls) == {
        Wall(((3, 0), (3, 2))),
        Wall(((3, 2), (3, 3)), "door"),
        Wall(((3, 3), (3, 5))),
    }
    w.keys("ctrl+z")
    assert w.scene.board.walls == (Wall(((3, 0), (3, 5))),)


def test_without_snapping_a_wall_stays_off_the_grid_and_still_joins(window):
    w = window(BLANK, "walls = [{ points = [[5, 0], [5, 5]] }]")
    w.click("tool:wall", "snap", (1.3, 1.2), (4.98, 2.2))
    start, end = w.scene.board.walls[-1].points
    assert start == pytest.approx((1.3, 1.2), abs=0.02)
    assert 5 <= end[0] < 5.02


def test_zones_and_objectives_make_a_skirmish(window, tmp_path):
    w = window("S...... " + BLANK, '[figures.S]\nside = "blue"')
    w.click("tool:zone")
    w.drag((0, 0), (1, 2))
    w.fill("name", "camp")
    w.click("side:blue", "ok", "objective", "kind:exit", "zone:camp", "ok")
    mission = w.scene.mission
    assert (mission.zones, mission.deploy) == ({"camp": Zone((0, 0), (2, 3))}, {"blue": "camp"})
    assert mission.objectives == (Objective("blue", "exit", "camp"),)
    w.keys("ctrl+s")
    assert open_file(tmp_path / "scene.toml").scene.mission == mission
    w.click((1, 1), "remove")
    assert not (w.scene.mission.zones or w.scene.mission.objectives)


def test_resizing_keeps_everything_in_place_and_cuts_nobody_off(window):
    w = window(
        "S#A", "walls = [{ points = [[0, 0], [1, 0]] }]\nlamps = [{ at = [0, 0], radius_m = 1 }]"
    )
    w.click("settings", "resize")
    w.fill("width", "2")
    w.keys("return")
    assert w.dialog.problem == "A would be off the map."
    for name, value in (("width", "5"), ("height", "2"), ("right", "1"), ("down", "1")):
        w.fill(name, value)
    w.keys("return")
    assert rows(w) == [".....", ".S#A."]
    assert w.scene.board.walls[0].points == ((1, 1), (2, 1))
    assert w.scene.board.lamps[0].point == (1.5, 1.5)


def test_a_changed_file_is_reloaded_unless_it_is_broken_or_there_are_edits(tmp_path):
    path = tmp_path / "yard.txt"
    path.write_text("S..A\n")
    w = Driver(path)
    rewrite(path, "S#.A\n")
    w.wait(2)
    assert rows(w) == ["S#.A"]
    rewrite(path, "S?.A\n")
    w.wait(2)
    assert rows(w) == ["S#.A"]
    assert "row 1, column 2" in w.screen.document.problem
    w.drag((3, 0), (2, 0))
    rewrite(path, "S==A\n")
    w.wait(2)
    assert rows(w) == ["S#A."]
    assert "unsaved edits" in w.app.notice


def test_autosaves_rotate_and_the_next_start_offers_the_newest(window):
    w = window("S..........A")
    for x in range(11, 1, -1):
        w.drag((x, 0), (x - 1, 0))
        w.frame(11)
    places = [open_file(path).scene.by_mark["A"].at[0] for path in autosaves(".toml")]
    assert places == [1, 2, 3, 4, 5, 6, 7, 8]

    w = Driver()
    w.click("continue")
    assert w.scene.by_mark["A"].at == (1, 0)
    w.post(pygame.QUIT)
    w.click("discard")
    assert len(autosaves(".toml")) == 8


def picture(colour):
    surface, file = pygame.Surface((40, 20)), io.BytesIO()
    surface.fill(colour)
    surface.fill((0, 0, 200), (20, 0, 20, 20))
    pygame.image.save(surface, file, "png")
    return file.getvalue()


def test_a_dropped_map_shows_its_picture_and_keeps_it_when_saved(tmp_path):
    path = tmp_path / "inn.dd2vtt"
    data = {
        "resolution": {"map_size": {"x": 4, "y": 2}, "pixels_per_grid": 10},
        "line_of_sight": [[{"x": 2, "y": 0}, {"x": 2, "y": 2}]],
        "image": base64.b64encode(picture((200, 0, 0))).decode(),
    }
    path.write_text(json.dumps(data))
    before, w = path.read_bytes(), Driver()

    def colours():
        w.point("help")
        return [pygame.display.get_surface().get_at(w.pixel(at))[:3] for at in ((0, 0), (3, 1))]

    w.drop(path)
    assert w.dialog.remarks
    w.keys("return")
    assert colours() == [(200, 0, 0), (0, 0, 200)]
    traced = w.board()
    w.keys("v")
    assert w.board() != traced
    w.click((1, 1))
    w.keys("ctrl+s", "return")
    assert path.read_bytes() == before
    path.unlink()
    w.drop(tmp_path / "inn.toml")
    w.keys("9")
    assert colours() == [(200, 0, 0), (0, 0, 200)]


def test_the_wall_layers_of_a_tiled_map_can_be_picked(tmp_path):
    def layer(name, data):
        return {"type": "tilelayer", "name": name, "width": 3, "height": 1, "data": data}

    tiled = {"orientation": "orthogonal", "width": 3, "height": 1, "tilewidth": 8, "tileheight": 8}
    tiled["layers"] = [layer("one", [1, 1, 1]), layer("two", [0, 1, 0])]
    tiled["tilesets"] = [
        {"firstgid": 1, "name": "t", "tilewidth": 8, "tileheight": 8, "tilecount": 1}
    ]
    (tmp_path / "m.tmj").write_text(json.dumps(tiled))
    w = Driver(tmp_path / "m.tmj")
    w.click("layer:two", "ok")
    assert rows(w) == [".#."]
    assert w.screen.document.unsaved
    w.click((0, 0))
    w.screen.document.report()
    w.frame()
    w.click("layer:two", "ok")
    assert "without your edits" in w.dialog.text
    w.keys("escape")
    assert len(w.scene.figures) == 1


def test_text_of_no_width_does_not_break_an_entry(window):
    w = window("S.A")
    w.click("edit")
    w.type("\u200b\u0301Jo")
    w.keys("return")
    assert w.scene.by_mark["S"].name.endswith("Jo")


def test_a_scenario_kept_in_the_data_folder_is_no_autosave(window, tmp_path):
    w = window("S.A")
    (tmp_path / "data").mkdir(exist_ok=True)
    w.drop((tmp_path / "scene.toml").rename(tmp_path / "data" / "mine.toml"))
    w.keys("ctrl+w")
    assert w.dialog is None


def test_an_objective_asks_only_for_what_it_needs(window):
    mission = '[skirmish]\nzones.home = { at = [0, 0] }\ndeploy = { blue = "home" }\n'
    w = window("S..A", '[figures.S]\nside = "blue"\n' + mission)
    w.click("tool:zone", "objective")
    assert (w.dialog.values["kind"], "rounds" in w.app.ui.places) == ("down", False)
    w.click("kind:survive")
    w.fill("rounds", "7")
    w.keys("return")
    assert [(goal.kind, goal.rounds) for goal in w.scene.mission.objectives] == [("survive", 7)]


def test_the_wheel_may_turn_before_a_new_screen_is_drawn(window):
    w = window("S.A")
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_w, mod=pygame.KMOD_CTRL))
    w.post(pygame.MOUSEWHEEL, x=0, y=1)
    assert "skirmishes" in w.app.ui.places


@pytest.mark.parametrize("key", ["ctrl+l", "p"])
def test_work_is_autosaved_behind_the_lab_or_a_dialog_and_keeps_its_name(window, key):
    w = window("S..A")
    w.drag((3, 0), (2, 0))
    w.keys(key)
    w.wait(11)
    w = Driver()
    w.keys("c")
    assert (w.scene.by_mark["A"].at, w.screen.document.title) == ((2, 0), "scene")


def test_the_error_in_a_file_goes_when_the_file_changes_again(window, tmp_path):
    w, path = window("S..A"), tmp_path / "scene.toml"
    good = path.read_text()
    path.write_text(good + "[[[")
    w.wait(2)
    assert w.screen.document.problem
    w.drag((3, 0), (2, 0))
    path.write_text(good)
    w.wait(2)
    assert not w.screen.document.problem


def test_a_look_is_painted_taken_up_and_painted_over(window):
    w = window("S.... .....")
    w.click("tool:paint", "terrain:cupboard", "look:van", "shape:block")
    w.drag((1, 0), (3, 1))
    assert [(p.look, p.size) for p in w.scene.board.props] == [("van", (3, 2))]
    w.click("terrain:wall")
    w.click((1, 0), button=3)
    assert w.screen.tool.look == "van"
    w.click("look:")
    w.drag((1, 0), (3, 1))
    assert w.scene.board.props == ()
