"""What real maps hold that a plain reading gets wrong."""

import random

import pytest

from tactics.formats import pictures
from tactics.formats.load import open_file
from tactics.formats.save import save
from tactics.formats.survey import OffGrid, Reading
from tactics.model.board import Wall
from tactics.model.geometry import snapped
from tactics.sight.field import field_of_fire
from tactics.sight.index import standable
from tactics.sight.light import light_levels
from tactics.sight.overlaps import doors_first
from tests.formats.test_importing import line, png, put, warnings
from tests.formats.test_tiled import (
    desk,  # noqa: F401
    glyphs,
    objects,
    props,
    said,
    sheet,
    solid,
    surveyed,
    tiles,
)

# ruff: noqa: F811
BIG = {"width": 6, "height": 5}


def uvtt(folder, walls=(), doors=(), windows=(), lights=(), origin=(0, 0), size=(6, 4), **more):
    portals = [(p, True) for p in doors] + [(p, False) for p in windows]
    data = {
        "resolution": dict(zip(("map_origin", "map_size"), line(origin, size), strict=True)),
        "line_of_sight": [line(*points) for points in walls],
        "portals": [{"bounds": line(*points), "closed": shut} for points, shut in portals],
        "lights": [{"position": line(at)[0], "range": reach} for at, reach in lights],
    }
    return put(folder, "a.uvtt", data | more)


def linked(folder, text):
    return open_file(put(folder, "a.toml", f'[map]\nfile = "a.uvtt"\n{text}'))


def box(x, y, width, height, **more):
    return {"x": 16 * x, "y": 16 * y, "width": 16 * width, "height": 16 * height, **more}


def test_a_light_is_dim_as_far_as_its_range(tmp_path):
    uvtt(tmp_path, lights=[((0.5, 0.5), 6)], size=(9, 1))
    levels = light_levels(linked(tmp_path, 'light = "dark"').scene)
    assert levels[0].tolist() == [2, 2, 2, 2, 1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("left", "x", "at", "width"), [(1.25, 2, 0.25, 7), (-0.5, 4, 0.5, 7), (0.9999, 2, 0, 6)]
)
def test_the_grid_starts_at_the_whole_number_below_the_origin(tmp_path, left, x, at, width):
    (tmp_path / "p.png").write_bytes(png())
    found = open_file(uvtt(tmp_path, [[(3, 0), (3, 4)]], origin=(left, 0), image="p.png"))
    board = found.scene.board
    assert (board.walls, board.width) == ((Wall(((x, 0), (x, 4))),), width)
    assert (board.backdrop.at, pictures.whole_image(board.backdrop).size) == ((at, 0), (6, 4))
    assert open_file(save(found.scene, tmp_path / "b.toml", found).path).scene == found.scene


@pytest.mark.parametrize("name", ["p.png", "art\\P.PNG", "C:\\Users\\ann\\p.png", "//far/p.png"])
def test_an_image_that_is_a_path(tmp_path, name):
    path = uvtt(tmp_path, image=name)
    assert "no such file" in warnings(open_file(path))
    (tmp_path / "p.png").write_bytes(png())
    assert pictures.whole_image(open_file(path).scene.board.backdrop).image.data == png()


def test_an_image_outside_the_folder_is_named(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "p.png").write_bytes(png())
    assert "outside its own folder" in warnings(open_file(uvtt(tmp_path / "in", image="../p.png")))


DOOR, JAMBS = [(3, 1), (3, 2)], [[(3, 0), (3, 1)], [(3, 2), (3, 4)]]


@pytest.mark.parametrize("portals", ["window", "door"])
@pytest.mark.parametrize(
    "under",
    [
        {"walls": [[(3, 0), (3, 4)]]},
        {"walls": [[(3.1, 4), (3.05, 1.5), (3, 0)]]},
        {"walls": JAMBS, "windows": [DOOR[::-1]]},
        {"walls": [[(3, 0), (3, 4)]], "windows": [DOOR]},
    ],
)
def test_a_door_wins_over_what_lies_under_it(tmp_path, under, portals):
    uvtt(tmp_path, doors=[DOOR], **under)
    found = linked(tmp_path, f'open_portals = "{portals}"')
    (door,) = (wall for wall in found.scene.board.walls if wall.kind != "wall")
    assert door == Wall(tuple(DOOR), "door")
    assert "1 door lay on" in said(found, "guessed")
    assert not field_of_fire(found.scene.board, (1, 1))[:, 3:].any()
    assert field_of_fire(found.scene.board.with_wall(door, None), (1, 1))[1, 5]


def test_a_wall_that_crosses_or_meets_a_door_stays():
    walls = [Wall(((2, 1.5), (4, 1.5))), *map(Wall, map(tuple, JAMBS)), Wall(tuple(DOOR), "door")]
    assert doors_first(walls) == (walls, 0)


def test_a_shut_door_in_a_slanting_wall_leaks_nothing(tmp_path):
    dice = random.Random(2)
    for _ in range(40):
        top, bottom = dice.uniform(2, 4), dice.uniform(2, 4)
        ends = sorted(dice.uniform(0, 4) for _ in range(2))
        door = [snapped(top + (bottom - top) * y / 4 + dice.uniform(-0.1, 0.1), y) for y in ends]
        scene = open_file(uvtt(tmp_path, [[(top, 0), (bottom, 4)]], [door])).scene
        assert not any(field_of_fire(scene.board, (0, y))[:, 5].any() for y in range(4))


@pytest.mark.parametrize("at", [(3, 2), (3, 1), (1, 2)])
def test_a_lamp_on_a_wall_lights_the_room_and_not_the_street(tmp_path, at):
    uvtt(tmp_path, [[(1, 1), (3, 1), (3, 3), (1, 3), (1, 1)]], lights=[(at, 12)])
    found = linked(tmp_path, 'light = "dark"')
    lit = light_levels(found.scene) > 0
    assert (lit[1:3, 1:3].all(), lit.sum()) == (True, 4)
    assert "one side only" in said(found, "guessed")


@pytest.mark.parametrize(
    ("walls", "shift"),
    [
        ([[(0, 1.5), (6, 1.5)], [(0, 2.5), (6, 2.5)]], (0, 0.5)),
        ([[(1.5, 0.5625), (4.5, 0.5625), (4.5, 3.5625), (1.5, 3.5625)]], (0.5, 0.4375)),
        ([[(0, 1), (6, 1)], [(0, 2.5), (3, 2.5)]], None),
    ],
)
def test_walls_through_the_middles_of_squares(tmp_path, walls, shift):
    remarks = open_file(uvtt(tmp_path, walls)).remarks
    found = [(r.kind, r.shift) for r in remarks if isinstance(r, OffGrid)]
    assert found == [("warning", shift)] * bool(shift)


def test_a_collision_rectangle_is_solid(desk):
    survey = desk.read(objects("Collisions", box(1, 1, 3, 2)), **BIG)
    assert (glyphs(survey), survey.walls) == ("...... .###.. .###.. ...... ......", [])
    assert "1 closed shape is solid" in said(survey, "guessed")


def test_a_solid_shape_off_the_grid_keeps_its_outline(desk):
    scene = open_file(desk.map(objects("Collisions", box(1.25, 1.25, 3.5, 2.5)), **BIG)).scene
    ground = standable(scene.board)
    assert (ground[1:4, 1:5].any(), ground.sum()) == (False, 18)
    assert scene.board.terrain.nonzero()[1].tolist() == [2, 3]
    assert field_of_fire(scene.board, (0, 1))[0, 2]  # through the corner of square 1,1


@pytest.mark.parametrize(
    "sign", [{"type": "figure", "x": 40, "y": 40}, box(1, 2, 0, 1, type="door")]
)
def test_a_figure_or_a_door_shows_a_room(desk, sign):
    assert not desk.read(objects("Collisions", box(1, 1, 3, 3), sign), **BIG).terrain.any()


def test_so_do_a_scenario_and_the_edge_of_the_map(desk):
    path = desk.map(objects("Collisions", box(1, 1, 3, 3), box(0, 0, 6, 5)), **BIG)
    assert not surveyed(path, Reading(occupied=((2, 2),))).terrain.any()
    assert surveyed(path, Reading()).terrain.astype(bool).sum() == 9


@pytest.mark.parametrize(
    "door", [box(1, 2, 0, 1), box(0.75, 2, 0.5, 1), box(1, 2, 1, 1), {"x": 24, "y": 40}]
)
def test_a_tiled_door_opens_its_room(desk, door):
    for is_open in (False, True):
        thing = {**door, "type": "door", "properties": props(open=is_open)}
        scene = open_file(desk.map(objects("Walls", box(1, 1, 3, 3), thing), **BIG)).scene
        assert field_of_fire(scene.board, (0, 2))[1:4, 2:4].any() == is_open


def test_a_door_drawn_over_a_tile_of_wall(desk):
    survey = desk.read(tiles("Walls", [1, 1, 1, 0, 0, 0]), objects("Doors", box(1, 0, 1, 1)))
    assert (glyphs(survey), survey.walls) == ("#+# ...", [])


@pytest.mark.parametrize(
    ("template", "own", "glyph"),
    [
        ({"properties": props(collides=True)}, {}, "#"),
        ({"properties": props(collides=True)}, {"properties": props(collides=False)}, "."),
        ({"properties": props(solid=True)}, {"properties": props(collides=False)}, "."),
        ({"properties": props(collides=False)}, {"properties": props(collides=True)}, "#"),
        ({"properties": props(collides=True)}, {"type": "Crate"}, "#"),
        ({"properties": props(terrain="water")}, {"class": "Pond"}, "~"),
        ({"type": "wall"}, {"type": "Crate"}, "."),
    ],
)
def test_an_object_and_its_template(desk, template, own, glyph):
    desk.save("t.tx", "template", {"object": {"width": 16, "height": 16, **template}})
    survey = desk.read(objects("Things", {"template": "t.tx", **own}))
    assert (glyphs(survey)[0], survey.walls) == (glyph, [])


@pytest.mark.parametrize(
    "tileset", [sheet({"id": 0, "properties": props(collides=True)}), solid(box(0, 0, 1, 1))]
)
@pytest.mark.parametrize("layer", ["Things", "Walls"])
def test_an_object_overrules_its_tile_and_its_layer(desk, tileset, layer):
    things = box(0, 1, 1, 1, gid=1), box(1, 1, 1, 1, gid=1, properties=props(collides=False))
    survey = desk.read(objects(layer, *things), tilesets=[tileset])
    assert (glyphs(survey), survey.walls) == ("#.. ...", [])


def test_a_tile_overrules_its_tileset(desk):
    tileset = sheet({"id": 1, "properties": props(collides=False)}, properties=props(collides=True))
    assert glyphs(desk.read(tiles("a", [1, 2, 0, 0, 0, 0]), tilesets=[tileset])) == "#.. ..."


def test_tiles_are_counted_from_the_image(desk):
    stale = sheet(tilecount=2, columns=2, imagewidth=32)
    survey = desk.read(tiles("Walls", [3, 16, 17, 0, 0, 0]), tilesets=[stale])
    assert [stamp.part[:2] for stamp in survey.backdrop.parts[0].stamps] == [(32, 0), (48, 48)]
    assert said(survey, "warning").endswith("no tileset: '17'.")
