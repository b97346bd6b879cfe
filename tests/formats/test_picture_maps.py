import io
import json
import random
import struct
import zlib

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw

import tactics
from benchmarks import picture_grids
from tactics.cli.convert import convert
from tactics.engine.commands import SetPicture, ShiftGrid
from tactics.formats import pictures, pixels
from tactics.formats.load import open_file
from tactics.formats.save import save
from tactics.model.named import outside
from tactics.sight.index import can_stand
from tactics.system.errors import TacticsError
from tests.boards import now, prepared
from tests.places import PUBLIC_MAPS


def painted(size=(800, 600), step=None, at=(0, 0), ink=(0, 0, 0, 70), width=1, seed=1):
    """Blotchy ground with furniture, and perhaps a grid over it."""
    rng = np.random.default_rng(seed)
    ground = rng.integers(90, 170, (size[1] // 9, size[0] // 9, 3), np.uint8)
    image = Image.fromarray(ground).resize(size, Image.Resampling.BICUBIC)
    draw = ImageDraw.Draw(image, "RGBA")
    for x, y, w, h in (rng.random((25, 4)) * (*size, 120, 120)).tolist():
        draw.rectangle((x, y, x + w, y + h), (120, 80, 40), (20, 10, 0), 2)
    for x in np.arange(at[0], size[0], step) if step else ():
        draw.line((x, 0, x, size[1]), ink, width)
    for y in np.arange(at[1], size[1], step) if step else ():
        draw.line((0, y, size[0], y), ink, width)
    return image


def floor_plan(seed, *, grid=False):
    """Rooms on bare paper, all of whose walls keep to squares of 32 pixels."""
    rng, image = random.Random(seed), Image.new("RGB", (832, 640), "ivory")
    draw, rooms = ImageDraw.Draw(image), [(1, 1, 25, 19)]
    for n in range(0, 832, 32) if grid else ():
        draw.line((n, 0, n, 640), "silver")
        draw.line((0, n, 832, n), "silver")
    for left, top, right, bottom in rooms:
        draw.line([32 * n for n in (left, top, right, top, right, bottom)], "black", 3)
        draw.line([32 * n for n in (left, top, left, bottom, right, bottom)], "black", 3)
        if right - left > max(4, bottom - top):
            x = rng.randint(left + 2, right - 2)
            rooms += (left, top, x, bottom), (x, top, right, bottom)
        elif bottom - top > 4:
            y = rng.randint(top + 2, bottom - 2)
            rooms += (left, top, right, y), (left, y, right, bottom)
    return image


def stored(path, image, **how):
    image.save(path, **how)
    return path


def done(scene, *edits):
    return now(prepared(scene, *edits))


@pytest.mark.parametrize(
    ("name", "step", "at", "look"),
    [
        ("a.png", 50, (0, 0), {}),
        ("a.jpg", 37.3, (11, 30), {}),
        ("a.JPEG", 64, (0, 0), {}),
        ("a.jpg", 16, (0, 0), {}),
        ("a.webp", 71.5, (40, 9), {"ink": (255, 255, 255, 90)}),
        ("a.png", 140, (20, 20), {"width": 6}),
        ("wrong 8x6.png", 40, (0, 0), {}),
    ],
)
def test_drawn_lines_give_the_grid(tmp_path, name, step, at, look):
    grid = open_file(stored(tmp_path / name, painted(step=step, at=at, **look))).grid
    assert grid.source == "lines"
    assert picture_grids.is_right(grid, (step, *at))


def test_the_board_covers_the_picture(tmp_path):
    board = open_file(stored(tmp_path / "a.png", painted(step=50, at=(20, 0)))).scene.board
    assert (board.width, board.height, board.terrain.any()) == (17, 12, False)
    assert board.backdrop.at == pytest.approx((0.6, 0), abs=0.03)


@pytest.mark.parametrize("seed", range(6))
def test_a_picture_without_a_grid_is_said_to_have_none(tmp_path, seed):
    found = open_file(stored(tmp_path / "IMG_1920x1080.jpg", painted(seed=seed)))
    assert found.grid.source == "guess"
    assert [r.kind for r in found.remarks if "guess" in r.text] == ["warning", "guessed"]


@pytest.mark.parametrize("seed", range(4))
def test_the_walls_of_a_plan_are_no_grid(tmp_path, seed):
    assert open_file(stored(tmp_path / "a.png", floor_plan(seed))).grid.source == "guess"
    ruled = open_file(stored(tmp_path / "a.png", floor_plan(seed, grid=True)))
    assert picture_grids.is_right(ruled.grid, (32, 0, 0))


@pytest.mark.parametrize("seed", range(3))
def test_a_grid_may_end_at_the_rock_but_one_tiled_floor_is_none(tmp_path, seed):
    ruled, rock = painted((1200, 800), 40, seed=seed), Image.new("RGB", (1200, 800), (20, 20, 25))
    for room in ((1, 1, 7, 9), (7, 4, 20, 5), (20, 2, 24, 6), (21, 6, 22, 13), (14, 13, 28, 18)):
        rock.paste(ruled.crop(box := [40 * n for n in room]), box)
    assert picture_grids.is_right(open_file(stored(tmp_path / "a.png", rock)).grid, (40, 0, 0))
    ground = painted((1200, 800), seed=seed)
    ground.paste(ruled.crop(box := (40, 40, 280, 360)), box)
    assert open_file(stored(tmp_path / "a.png", ground)).grid.source == "guess"


@pytest.mark.parametrize(
    ("name", "step"), [("inn [22x16].png", None), ("inn_16X22.png", None), ("22x16.png", 36.4)]
)
def test_the_name_gives_the_exact_figure(tmp_path, name, step):
    found = open_file(stored(tmp_path / name, painted((800, 582), step)))
    assert (found.grid.pixels_per_square, found.grid.offset) == (800 / 22, (0, 0))
    assert found.scene.board.terrain.shape == (16, 22)


def test_convert_takes_a_count_and_reports_the_grid(tmp_path):
    path, out = stored(tmp_path / "a 8x6.png", painted(step=50)), tmp_path / "out" / "a.toml"
    out.parent.mkdir()
    ran = CliRunner().invoke(convert, [str(path), "-o", str(out), "--squares", "20x15", "--json"])
    answer = json.loads(ran.stdout)
    assert answer["grid"] == {"pixels_per_square": 40, "offset": [0, 0], "source": "given"}
    assert open_file(out).scene == open_file(path, squares=(20, 15)).scene
    assert tactics.load(path) is not None
    for bad in ("20", "0x5", "2000x3", "-2x3", ""):
        ran = CliRunner().invoke(convert, [str(path), "-o", str(out), "--squares", bad])
        assert "--squares" in str(ran.exception)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp"])
def test_a_photograph_is_turned_upright(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    lying = painted(step=50, at=(20, 10)).transpose(Image.Transpose.ROTATE_90)
    found = open_file(stored(tmp_path / f"a{suffix}", lying, exif=exif))
    assert picture_grids.is_right(found.grid, (50, 20, 10))
    assert found.scene.board.width > found.scene.board.height


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGBA", "I;16"])
def test_any_kind_of_png_is_read(tmp_path, mode):
    plan = np.full((300, 400), 255, np.uint8)
    plan[::40] = plan[:, ::40] = 0
    wide = Image.fromarray(plan.astype(np.uint16) * 200 + 9000)
    image = wide if mode == "I;16" else Image.fromarray(plan).convert(mode)
    assert open_file(stored(tmp_path / "a.png", image)).grid.pixels_per_square == 40


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_large_picture_is_shrunk_as_it_is_unpacked(monkeypatch, kind):
    monkeypatch.setattr(pixels, "_LARGE_WEBP", 1)
    image, data = painted((900, 1201)), io.BytesIO()
    image.save(data, kind)
    small, size = pixels.unpacked(data.getvalue(), 700, upright=True)
    assert (small.size, size) == ((450, 601), (900, 1201))
    assert np.abs(np.asarray(small, int)[..., :3] - np.asarray(image.reduce(2))).mean() < 6


@pytest.mark.parametrize(("side", "cause"), [(60_000, "over the limit"), (16_000, "damaged")])
def test_a_picture_that_only_claims_to_be_huge_is_refused(tmp_path, side, cause):
    path = stored(tmp_path / "a.png", Image.new("RGB", (9, 9)))
    data = path.read_bytes()
    head = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + head + struct.pack(">I", zlib.crc32(head)) + data[33:])
    with pytest.raises(TacticsError, match=cause):
        open_file(path)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp"])
def test_a_damaged_picture_opens_or_gets_one_message(tmp_path, suffix):
    path, rng = stored(tmp_path / f"a{suffix}", painted((120, 90), 20)), random.Random(1)
    whole, refused = path.read_bytes(), []
    for _n in range(25):
        data = bytearray(whole[: rng.choice([None, rng.randrange(1, len(whole))])])
        data[rng.randrange(min(len(data), 400))] = rng.randrange(256)
        path.write_bytes(data)
        try:
            open_file(path)
        except TacticsError as error:
            refused.append(str(error))
    assert refused
    assert all(text.startswith(str(path)) and "\n" not in text for text in refused)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (31, 31)])
def test_a_tiny_or_thin_picture_is_a_map_too(tmp_path, size):
    assert open_file(stored(tmp_path / "a.png", Image.new("RGB", size))).grid.source == "guess"


@pytest.mark.parametrize("table", ['grid = "A.."', 'file = "a.png"'])
def test_a_picture_is_given_moved_and_removed_and_each_is_saved(tmp_path, table):
    stored(tmp_path / "a.png", painted(step=50))
    other = open_file(stored(tmp_path / "b.png", painted(seed=2))).scene.board.backdrop
    (path := tmp_path / "s.toml").write_text(f"# mine\n[map]\n{table}\n")
    for backdrop in (other, pictures.placed(other, (-1 / 3, 0.1), (22 / 7, 2.125)), None):
        source = open_file(path)
        scene = done(source.scene, SetPicture(backdrop))
        save(scene, path, source)
        assert open_file(path).scene == scene
        assert open_file(path).scene.board.backdrop == backdrop
        assert "# mine" in path.read_text()


def test_a_picture_from_outside_stays_so_until_it_is_replaced(tmp_path):
    stored(tmp_path / "a.png", painted())
    (path := tmp_path / "in" / "s.toml").parent.mkdir()
    path.write_text('[map]\ngrid = "A.."\npicture = "../a.png"')
    scene = open_file(path).scene
    assert outside(done(scene, SetPicture(pictures.placed(scene.board.backdrop, (1, 1)))).named)
    own = open_file(stored(tmp_path / "b.png", painted(seed=2))).scene.board.backdrop
    assert not outside(done(scene, SetPicture(own)).named)


def test_shifting_the_grid_moves_walls_lamps_wounds_and_picture_together(tmp_path):
    stored(tmp_path / "a.png", painted())
    (path := tmp_path / "s.toml").write_text(
        '[map]\ngrid = """\n...\n...\n"""\npicture = "a.png"\n'
        "lamps = [{ point = [1, 1], radius_m = 3 }]\n"
        "damaged = [{ middle = [1.5, 0.5], wounds = 1 }]\n"
        'walls = [{ points = [[0, 0.5], [3, 0.5]], kind = "door" }]\n'
    )
    source = open_file(path)
    scene = done(source.scene, ShiftGrid((-0.25, 0.5)))
    board = scene.board
    assert (board.width, board.height, board.backdrop.at) == (4, 3, (0.75, 0.5))
    assert (board.walls[0].points, board.lamps[0].point) == (((0.75, 1), (3.75, 1)), (1.75, 1.5))
    assert scene.object_at(board.walls[0]).wounds == 1
    assert can_stand(board, (1, 0))
    save(scene, path, source)
    assert open_file(path).scene == scene


@pytest.mark.parametrize("name", picture_grids.KNOWN)
def test_real_pictures(tmp_path, name):
    if not (path := PUBLIC_MAPS.parent / name).exists():
        pytest.skip("other people's maps are not here")
    copy = stored(tmp_path / "map.bmp", picture_grids.picture(path)).rename(tmp_path / "map.png")
    assert picture_grids.is_right(open_file(copy).grid, picture_grids.KNOWN[name])
