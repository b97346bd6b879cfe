"""Tiled maps. Each is written here once, and saved in both of Tiled's notations."""

import base64
import contextlib
import gzip
import json
import random
import re
import zlib
from xml.sax.saxutils import quoteattr

import numpy as np
import pytest

from tactics.formats import naming, tiled
from tactics.formats.survey import Reading
from tactics.formats.tiled.cells import zstd
from tactics.model.terrain import Terrain
from tactics.system.errors import TacticsError
from tests.formats.test_importing import png
from tests.places import PUBLIC_MAPS

PUBLIC = PUBLIC_MAPS / "tiled"
PNG = png(64, 64)
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
LISTS = {"tilesets": "tileset", "tiles": "tile", "objects": "object", "chunks": "chunk"}


def surveyed(path, reading):
    with naming.opening(path):
        return tiled.read(path, reading)


def xml(tag, data):
    data, inner = dict(data), ""
    coding = "".join(f' {k}="{data.pop(k)}"' for k in ("encoding", "compression") if k in data)
    if tag == "layers":
        tag = data.pop("type").replace("tilelayer", "layer")
    for key, value in list(data.items()):
        if key in ("data", "chunks"):
            body = value if isinstance(value, str) else ",".join(map(str, value))
            body = "".join(xml("chunk", c) for c in value) if key == "chunks" else body
            coding = coding or ' encoding="csv"'
            inner += body if tag == "chunk" else f"<data{coding}>\n{body}\n</data>"
        elif key == "properties":
            inner += f"<properties>{''.join(xml('property', p) for p in value)}</properties>"
        elif key in ("polygon", "polyline"):
            inner += xml(key, {"points": " ".join(f"{p['x']},{p['y']}" for p in value)})
        elif key in ("ellipse", "capsule", "point", "image"):
            inner += xml(key, {"source": value} if key == "image" else {})
        elif isinstance(value, list | dict):
            items = value if isinstance(value, list) else [value]
            inner += "".join(xml(LISTS.get(key, key), item) for item in items)
        else:
            continue
        del data[key]
    attributes = "".join(f" {key}={quoteattr(str(value))}" for key, value in data.items())
    return f"<{tag}{attributes}>{inner}</{tag}>\n"


class Desk:
    def __init__(self, folder, suffix):
        self.folder, self.suffix = folder, suffix
        (folder / "sheet.png").write_bytes(PNG)

    def save(self, name, tag, data):
        text = xml(tag, data) if self.suffix == ".tmx" else json.dumps(data, ensure_ascii=False)
        (self.folder / name).write_text(text, "utf-8")
        return self.folder / name

    def map(self, *layers, **more):
        data = {"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "tilesets": [sheet()]}
        return self.save("map" + self.suffix, "map", {**data, "layers": list(layers), **more})

    def read(self, *layers, chosen=(), **more):
        return surveyed(self.map(*layers, **more), Reading(wall_layers=chosen))


@pytest.fixture(params=[".tmx", ".tmj"])
def desk(request, tmp_path):
    return Desk(tmp_path, request.param)


def sheet(*described, **more):
    data = {"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "sheet.png"}
    return {**data, "tiles": list(described), **more}


def tiles(name, data=(1, 0, 0, 0, 0, 0), **more):
    return {
        "type": "tilelayer",
        "name": name,
        "data": data if type(data) is str else [*data],
        **more,
    }


def objects(name, *things, **more):
    return {"type": "objectgroup", "name": name, "objects": list(things), **more}


def packed(name, gids, compression="zlib", **more):
    data = base64.b64encode(PACKERS[compression](np.array(gids, "<u4").tobytes())).decode()
    return tiles(name, data, encoding="base64", compression=compression, **more)


def line(*points):
    return [{"x": x, "y": y} for x, y in points]


def props(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def solid(*things):
    return sheet({"id": 0, "objectgroup": {"objects": list(things)}})


def glyphs(survey):
    return " ".join("".join(Terrain(kind).glyph for kind in row) for row in survey.terrain)


def extent(survey):
    points = np.array([point for wall in survey.walls for point in wall.points])
    return (*points.min(axis=0), *points.max(axis=0))


def said(survey, kind):
    return " ".join(remark.text for remark in survey.remarks if remark.kind == kind)


@pytest.mark.parametrize("compression", PACKERS)
def test_every_compression_reads_like_csv(desk, compression):
    gids = [1, 0, 2 | ACROSS, 1 << 28, 3 | 15 << 28, 0]
    survey = desk.read(packed("Walls", gids, compression))
    assert glyphs(survey) == "#.# .#."
    assert survey.backdrop == desk.read(tiles("Walls", gids)).backdrop
    assert not said(survey, "warning")


def test_tile_elements_under_an_old_doctype(tmp_path):
    (tmp_path / "a.tmx").write_text(
        '<!DOCTYPE map SYSTEM "map.dtd"><map width="2" height="1" tilewidth="8" tileheight="8">'
        '<layer name="walls"><data><tile/><tile gid="1"/></data></layer></map>'
    )
    assert glyphs(surveyed(tmp_path / "a.tmx", Reading())) == ".#"


@pytest.mark.parametrize(
    "case",
    [
        *("#Walls 2", "#COLLISION", "#Wände", "#stoneWalls", "+Türen", "/open_doors", "=Low walls"),
        *(":Fenster", "~Water layer", ".Wall shadows", ".Above walls", ".Outdoors"),
    ],
)
def test_layer_names_count_even_when_hidden(desk, case):
    survey = desk.read(tiles(case[1:], visible=0))
    assert (glyphs(survey)[0], survey.backdrop) == (case[0], None)


def test_a_tile_overrules_its_layer(desk):
    described = [{"id": 0, "type": "door"}, {"id": 1, "class": "Floor"}]
    described.append({"id": 2, "type": "door", "properties": props(terrain="water")})
    assert glyphs(desk.read(tiles("Walls", range(6)), tilesets=[sheet(*described)])) == ".+. ~##"


def test_wall_layers(desk):
    survey = desk.read(tiles("Rocks"), tiles("Grass"))
    assert survey.layers == ("Rocks", "Grass")
    assert "'Rocks', 'Grass'" in said(survey, "warning")
    assert glyphs(desk.read(tiles("Rocks"), chosen=("rocks",))) == "#.. ..."
    with pytest.raises(TacticsError, match=r"'Rock'.*'Rocks'"):
        desk.read(tiles("Rocks"), chosen=("Rock",))


def test_an_infinite_map_is_cut_and_groups_add_up(desk):
    chunks = [{"x": x, "y": -2, "width": 2, "height": 2, "data": [0, 0, 0, 1]} for x in (-4, -2)]
    layer = {"type": "tilelayer", "name": "a", "chunks": chunks, "opacity": 0.5}
    group = {"type": "group", "name": "Walls", "offsetx": 16, "opacity": 0.5, "layers": [layer]}
    survey = desk.read(group, objects("b", {"type": "figure", "x": -8, "y": -8}), infinite=1)
    assert (glyphs(survey), survey.marks) == ("#.#", {"A": (1, 0)})
    assert (survey.backdrop.parts[0].at, survey.backdrop.parts[0].opacity) == ((0, 0), 0.25)


@pytest.mark.parametrize(
    ("shape", "box"),
    [
        ({}, (2, 2, 4, 3)),
        ({"ellipse": True}, (2, 2, 4, 3)),
        ({"capsule": True}, (2, 2, 4, 3)),
        ({"rotation": 90}, (1, 2, 2, 4)),
        ({"gid": 1}, (2, 1, 4, 2)),
        ({"gid": 17}, (1, 1.5, 3, 2.5)),
        ({"polyline": line((0, 0), (-8, 4))}, (1.5, 2, 2, 2.5)),
        ({"polygon": line((0, 0), (16, 0), (0, 8))}, (2, 2, 3, 3)),
    ],
)
def test_shapes_on_oblong_squares(desk, shape, box):
    thing = {"x": 32, "y": 16, "width": 32, "height": 8, **shape}
    if "rotation" in shape:
        thing |= {"width": 16, "height": 16}
    sets = [sheet(), sheet(firstgid=17, objectalignment="center")]
    more = {"width": 8, "height": 8, "tileheight": 8, "tilesets": sets}
    assert extent(desk.read(objects("Windows", thing), **more)) == box
    assert not desk.read(objects("Triggers", thing), **more).walls


def test_a_pond_fills_squares(desk):
    pond = {"type": "water", "polygon": line((0, 0), (50, 0), (0, 34))}
    assert glyphs(desk.read(objects("a", pond))) == "~~. ~.."


@pytest.mark.parametrize(
    ("flags", "box"),
    [
        (0, (0, 0, 0.5, 0.25)),
        (ACROSS, (0.5, 0, 1, 0.25)),
        (DOWN, (0, 0.75, 0.5, 1)),
        (DIAGONAL, (0, 0, 0.25, 0.5)),
        (DIAGONAL | ACROSS, (0.75, 0, 1, 0.5)),
    ],
)
def test_collision_shapes_flip(desk, flags, box):
    sets = [solid({"width": 8, "height": 4})]
    survey = desk.read(tiles("a", [0, 0, 0, 0, 1 | flags, 0]), tilesets=sets)
    assert extent(survey) == tuple(side + 1 for side in box)


def test_a_full_collision_shape_is_a_square(desk):
    survey = desk.read(tiles("Ground"), tilesets=[solid({"width": 16, "height": 16})])
    assert (glyphs(survey), survey.walls) == ("#.. ...", [])


def test_the_picture(desk):
    large = sheet(tileheight=24, margin=1, spacing=2, tileoffset={"x": 4, "y": 0})
    single = {"firstgid": 50, "tiles": [{"id": 7, "image": "sheet.png"}]}
    images = [{"type": "imagelayer", "image": name} for name in ("sheet.png", "lost.png")]
    survey = desk.read(tiles("a", [5, 57, 0, 0, 0, 0]), *images, tilesets=[large, single])
    mosaic, placed = survey.backdrop.parts
    assert [(stamp.part, stamp.size, stamp.offset) for stamp in mosaic.stamps] == [
        ((19, 27, 16, 24), (1, 1.5), (0.25, -0.5)),
        ((0, 0, 64, 64), (4, 4), (0, -3)),
    ]
    assert placed.stamp.size == (4, 4)
    assert "lost.png" in said(survey, "warning")


def test_an_image_that_claims_a_huge_size_is_left_out(desk):
    (desk.folder / "huge.png").write_bytes(png(20_000, 20_000))
    survey = desk.read(tiles("a"), {"type": "imagelayer", "image": "huge.png"})
    assert len(survey.backdrop.parts) == 1
    assert "huge.png" in said(survey, "warning")


def test_figures_and_lamps_through_a_template(desk):
    guard = {"type": "figure", "name": "Guard", "properties": props(side="red", skill=3)}
    desk.save("guard.tx", "template", {"object": guard})
    things = [{"template": "guard.tx", "x": x, "properties": props(Skill=x)} for x in (5, 20)]
    lamp = {"class": "lamp", "x": 8, "y": 4, "properties": props(radius_m=2)}
    survey = desk.read(objects("a", *things, lamp))
    assert survey.marks == {"G": (0, 0), "A": (1, 0)}
    assert survey.figures["G"] == {"name": "Guard", "side": "red", "skill": 5}
    assert [(lamp.point, lamp.radius_m) for lamp in survey.lamps] == [((0.5, 0.25), 2)]
    with pytest.raises(TacticsError, match=r"Guard.*stance.*prone"):
        desk.read(objects("a", {**guard, "properties": props(stance="flying")}))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_however_windows_saved_it(desk, encoding):
    (desk.folder / "sets").mkdir()
    desk.save("sets/grün.tsx", "tileset", sheet(image="..\\SHEET.png"))
    plain = desk.read(tiles("Wände"))
    path = desk.map(tiles("Wände"), tilesets=[{"firstgid": 1, "source": "Sets\\GRÜN.tsx"}])
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    survey = surveyed(path, Reading())
    assert (glyphs(survey), survey.backdrop) == (glyphs(plain), plain.backdrop)


def test_refusals(desk):
    desk.save("self.tx", "template", {"object": {"template": "self.tx"}})
    desk.save("self.tsx", "tileset", {"tilewidth": 1, "source": "self.tsx"})
    desk.save("long.tx", "template", {"object": {"polyline": line(*enumerate(range(1000)))}})
    big, full = {"width": 1024, "height": 1024}, packed("a", np.ones(1 << 20))
    far = [{"x": x, "y": 0, "width": 1, "height": 1, "data": [1]} for x in (0, 10**9)]
    for cause, layers, more in [
        *((kind, [], {"orientation": kind}) for kind in ("isometric", "staggered", "hexagonal")),
        ("1024 × 1024", [], {"width": 10**12}),
        ("1024 × 1024", [{"type": "tilelayer", "chunks": far}], {"infinite": 1}),
        *(("over the limit", [packed("a", np.ones(10**5), how)], {}) for how in PACKERS),
        ("layers together", [full] * 40, big),
        ("200,000", [full], {**big, "tilesets": [solid({"width": 4, "height": 4})]}),
        ("200,000", [objects("walls", *[{"template": "long.tx"}] * 300)], {}),
        ("1,000 figures", [objects("a", *[{"type": "figure"}] * 1001)], {}),
        ("itself", [objects("a", {"template": "self.tx"})], {}),
        ("itself", [], {"tilesets": [{"source": "self.tsx"}]}),
        ("not a Tiled tileset", [], {"tilesets": [{"source": "map" + desk.suffix}]}),
        ("'lost.tsx' is missing", [], {"tilesets": [{"source": "lost.tsx"}]}),
        ("row 2, column 1", [tiles("a", [0, 0, 0, "x", 0, 0])], {}),
        ("too few", [tiles("a", [1])], {}),
    ]:
        with pytest.raises(TacticsError, match=cause):
            desk.read(*layers, **more)


@pytest.mark.parametrize(
    ("cause", "text"),
    [
        ("not a Tiled map", '{"name": "a package"}'),
        ("entities", '<!DOCTYPE map [<!ENTITY a "aa">]><map>&a;</map>'),
        ("nested", "<map>" + "<group>" * 200),
        ("nested|broken", '{"a":' * 100_000),
        ("line 2", "<map>\n<a></map>"),
    ],
    ids=lambda value: value[:12],
)
def test_files_that_are_no_maps(tmp_path, cause, text):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(TacticsError, match=cause):
        surveyed(tmp_path / "a.json", Reading())


@pytest.mark.filterwarnings("error")
def test_fuzz(desk, rounds=600):
    box = {"x": 4, "y": 9, "width": 20, "height": 9, "rotation": 30}
    things = [{**box, "type": kind, "ellipse": True} for kind in ("door", "water", "lamp")]
    things += [{**box, "gid": 1}, {"polygon": line((0, 0), (9, 0), (4, 7))}]
    things.append({"type": "figure", "name": "Ann", "properties": props(skill=3, mark="Z")})
    image = {"type": "imagelayer", "image": "sheet.png", "repeatx": 1, "offsetx": 3}
    layers = tiles("a"), packed("doors", range(6), "zstd"), objects("walls", *things), image
    path = desk.map(*layers, tilesets=[solid(box)])
    words, dice = re.split(r'("[^"]*"|\d+)', path.read_text()), random.Random(5)
    odd = ["0", "-1", "1e999", "1e-320", "NaN", "4294967295", "9" * 5000, "[]", "{}", "null"]
    odd += ["[[1]]", "true", "0.5", '"\\ud800"', '"\\u0000"', '""', '"."']
    odd += [f'"{word}"' for word in odd if '"' not in word]
    for _ in range(rounds):
        changed = list(words)
        for _ in range(dice.randint(1, 2)):
            changed[dice.randrange(1, len(words), 2)] = dice.choice(dice.choice([odd, words[1::2]]))
        path.write_text("".join(changed))
        with contextlib.suppress(TacticsError):
            surveyed(path, Reading())


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public maps are not beside this checkout")
def test_public_maps(capsys):
    for path in [*PUBLIC.rglob("*.tm[xj]"), *PUBLIC.rglob("map.json")]:
        assert surveyed(path, Reading()).terrain.size
    assert capsys.readouterr() == ("", "")
