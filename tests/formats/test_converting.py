"""Saving what was imported, with its picture; and `convert`."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely

from tactics.formats.load import SUFFIXES, open_file, open_text
from tactics.formats.save import save, scenario_text
from tactics.model.terrain import Terrain
from tactics.referee.saves import load_fight, save_fight
from tactics.sight.field import field_of_fire
from tactics.sight.index import standable
from tactics.system.errors import TacticsError
from tests.boards import SAMPLE
from tests.fights import Table
from tests.formats.test_importing import png, put, room, warnings
from tests.places import PUBLIC_MAPS

PUBLIC = PUBLIC_MAPS
MAPS = sorted(
    p for p in PUBLIC.rglob("*") if p.suffix in SUFFIXES and not re.search("tileset|LICEN", p.name)
)
LINKED = """# Tonight
[map]
file = "room.uvtt" # from Ann
[figures]
S = { at = [0, 0], side = "blue" } # the scout
A = { at = [5, 0], side = "red" }
"""


@pytest.fixture
def linked(tmp_path):
    put(tmp_path, "room.uvtt", room())
    (tmp_path / "other").mkdir()
    return open_file(put(tmp_path, "night.toml", LINKED))


def painted(scene):
    return replace(scene, board=scene.board.painted({(1, 0): Terrain.WALL}))


def test_convert_writes_the_picture_beside_and_over_nothing(run, tmp_path):
    source, out = put(tmp_path, "room.uvtt", room()), tmp_path / "out.toml"
    (tmp_path / "room.png").write_bytes(png(grey=9))
    for _ in range(2):
        report = json.loads(run("convert", source, "-o", out, "--json").out)
    assert report["picture"] == str(tmp_path / "room-2.png")
    assert (tmp_path / "room.png").read_bytes() == png(grey=9)
    scene = open_file(source).scene
    source.unlink()
    assert open_file(out).scene == scene


def test_the_stored_sample_still_loads():
    board = open_file(SAMPLE.with_name("imported-1.toml")).scene.board
    assert (board.walls[-1].open, board.backdrop.at) == (True, (0.5, 0))


def test_an_original_is_never_written_over(run, linked, tmp_path):
    with pytest.raises(TacticsError, match="in place of a map"):
        save(linked.scene, tmp_path / "room.uvtt", linked)
    assert "being read" in run("convert", linked.path, "-o", linked.path).err


@pytest.mark.parametrize("name", ["night.toml", "other/night.toml"])
def test_an_unchanged_map_stays_in_its_file(linked, tmp_path, name):
    first, second = linked.scene.figures
    scene = replace(linked.scene, figures=(replace(first, at=(0, 1)), second))
    saved = save(scene, tmp_path / name, linked)
    assert 'room.uvtt" # from Ann' in saved.text
    assert "grid" not in saved.text
    assert open_file(saved.path).scene == scene
    assert not list(tmp_path.rglob("*.png"))


def test_a_changed_map_moves_into_the_scenario_with_one_copy_of_its_picture(linked, tmp_path):
    scene, other = painted(linked.scene), tmp_path / "other"
    assert open_text(scenario_text(scene, linked.path, linked), linked.path).scene == scene
    assert not list(tmp_path.rglob("*.png"))
    for name in ("1.toml", "2.toml"):
        saved = save(scene, other / name, linked)
        assert open_file(saved.path).scene == scene
        assert all(comment in saved.text for comment in ("# Tonight", "# from Ann", "# the scout"))
    assert sorted(path.name for path in other.iterdir()) == ["1.toml", "2.toml", "room.png"]
    # Recovered from there, it must not depend on that folder.
    recovered = save(scene, tmp_path / "kept.toml", open_file(saved.path))
    assert recovered.sources[1].parent == tmp_path


def test_a_picture_keeps_its_place_and_a_missing_one_its_name(run, tmp_path):
    text = '[map]\ngrid = "S.A"\npicture = { file = "a.png", at = [-0.1, 0], size = [3.3, 1] }\n'
    path = put(tmp_path, "a.toml", text)
    missing = open_file(path)
    assert "a.png" in warnings(missing)
    assert "a.png" in run("sight", path, "S", "A").err
    assert "a.png" in scenario_text(painted(missing.scene), path, missing)
    (tmp_path / "a.png").write_bytes(png())
    scene = open_file(path).scene
    assert scene.board.backdrop.at == (-0.1, 0)
    assert text.splitlines()[-1] in scenario_text(scene, path)


def test_a_fight_keeps_the_picture_but_does_not_need_it(linked, tmp_path):
    path = tmp_path / "other" / "a.fight"
    save_fight(Table(linked.scene, {"blue": "human", "red": "human"}, 1, fog=True), path)
    assert load_fight(path).scene.board == linked.scene.board
    (tmp_path / "room.uvtt").unlink()
    assert load_fight(path).scene.board == replace(linked.scene.board, backdrop=None)


def test_a_scenario_overrules_the_figures_of_its_map(tmp_path):
    put(tmp_path, "a.csv", "S,,A")
    text = '[map]\nfile = "a.csv"\n[figures.S]\nat = [1, 0]'
    assert open_file(put(tmp_path, "a.toml", text)).scene.by_mark["S"].at == (1, 0)


@pytest.mark.parametrize("path", MAPS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_public_map_converts_to_the_same_fields_of_fire(run, path, tmp_path):
    assert run("convert", path, "-o", tmp_path / "a.toml").status == 0
    before, after = (open_file(file).scene.board for file in (path, tmp_path / "a.toml"))
    assert before == after
    ground = np.argwhere(standable(before)).tolist()
    for y, x in ground[:: len(ground) // 3 + 1]:
        assert np.array_equal(field_of_fire(before, (x, y)), field_of_fire(after, (x, y)))


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public maps are not here")
def test_real_exports_have_their_doors_and_closed_outlines():
    def walls(name):
        return open_file(PUBLIC / "uvtt" / f"{name}.dd2vtt").scene.board.walls

    assert {wall.kind for wall in walls("da_rooms")} == {"wall", "door", "window"}
    *_, one, other = (wall for wall in walls("dd_cave_objects") if wall.kind == "wall")
    for outline in (shapely.LineString(one.points), shapely.LineString(other.points)):
        inside = shapely.polygonize(shapely.node(outline).geoms)
        assert inside.area > outline.convex_hull.area / 2
    tower = open_file(PUBLIC / "uvtt" / "dd_red_tower_cropped.dd2vtt").scene.board
    passage = field_of_fire(tower, (4, 10))[10]
    assert np.flatnonzero(passage).tolist() == [4, 5]


def test_convert_keeps_a_different_file_that_had_the_name(run, tmp_path):
    out = put(tmp_path, "out.toml", "# hours of work")
    backups = [
        json.loads(run("convert", name, "-o", out, "--json").out)["backup"]
        for name in ("ambush", "ambush", "street")
    ]
    assert backups == [f"{out}.1.bak", None, f"{out}.2.bak"]
    assert Path(backups[0]).read_text() == "# hours of work"
    assert len(list(tmp_path.iterdir())) == 3
