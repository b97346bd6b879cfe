"""A scenario that was stored opens, however its map is read now."""

import pytest

import tactics
from tactics.formats.load import open_file, open_text
from tactics.formats.save import save
from tests.formats.test_importing import put, warnings
from tests.formats.test_other_peoples_maps import BIG, box, linked, uvtt
from tests.formats.test_tiled import Desk, objects


def test_a_figure_of_the_scenario_keeps_its_room_hollow(tmp_path):
    Desk(tmp_path, ".tmx").map(objects("Walls", box(1, 1, 3, 3)), **BIG)
    path = put(tmp_path, "a.toml", 'map.file = "map.tmx"\nfigures.A.at = [2, 2]')
    assert not open_file(path).scene.board.terrain.any()


def test_the_grid_is_not_moved_under_a_figure(tmp_path):
    uvtt(tmp_path, [[(2.5, 0), (2.5, 4)]], origin=(0.5, 0))
    found = linked(tmp_path, "[figures.A]\nat = [2, 1]")
    assert found.scene.board.walls[0].points == ((2, 0), (2, 4))
    assert "no mending" in warnings(found)


def test_a_typed_door_is_cut_into_the_wall_under_it(tmp_path):
    text = """[map]
grid = "S..\\n..A\\n..."
walls = [{ points = [[1, 0], [1, 3]] }, { points = [[1, 0], [1, 1]], kind = "door", open = true }]
"""
    found = open_file(path := put(tmp_path, "a.toml", text))
    assert tactics.sight_line(tactics.load(path), (0, 0), (2, 0)).cover == "none"
    assert tactics.sight_line(tactics.load(path), (0, 1), (2, 1)).cover == "full"
    assert not warnings(found)
    in_a_fight = open_text(text, path, kind="fight").scene.board
    assert in_a_fight.walls[0].points == ((1, 0), (1, 3))


def test_a_shutter_and_a_lamp_on_it_stay_as_typed_with_a_warning(tmp_path):
    text = """[map]
grid = "...."
walls = [
  { points = [[2, 0], [2, 1]], kind = "window" },
  { points = [[2, 0], [2, 1]], kind = "door" },
]
lamps = [{ point = [2, 0.5], radius_m = 3 }]
"""
    found = open_file(put(tmp_path, "a.toml", text))
    assert (len(found.scene.board.walls), found.scene.board.lamps[0].point) == (2, (2, 0.5))
    assert all(words in warnings(found) for words in ("A door lies on", "both sides"))


def test_nor_from_under_a_damaged_door(tmp_path):
    uvtt(tmp_path, doors=[[(2, 0), (2, 1)]], origin=(0.5, 0))
    assert linked(tmp_path, "damaged = [{ middle = [1.5, 0.5], wounds = 1 }]").scene.wounds


@pytest.mark.parametrize(("kind", "end"), [("wall", 1), ("wall", 3), ("window", 3)])
def test_what_is_damaged_stays_though_a_door_lies_on_it(tmp_path, kind, end):
    uvtt(tmp_path, doors=[[(2, 0), (2, end)]], **{f"{kind}s": [[(2, 0), (2, 1)]]})
    assert [wall.kind for wall in linked(tmp_path, "").scene.board.walls] == ["door"]
    damaged = "damaged = [{ middle = [2, 0.5], wounds = 1 }]"
    found = linked(tmp_path, f"{damaged}\n[house.terrain.{kind}]\nhealth = 3")
    assert [wall.kind for wall in found.scene.wounds] == [kind]
    assert open_file(save(found.scene, found.path, found).path).scene == found.scene
