"""A photograph lies on its side in its file, with a tag that says how to turn it."""

import base64
import io
import json
import shutil
from functools import partial

import pytest
from PIL import Image

from tactics.formats import pictures
from tactics.formats.load import open_file
from tactics.formats.save import save
from tactics.formats.uvtt_writing import written
from tactics.picture.raster.bare import bare_picture
from tactics.referee.saves import load_fight, save_fight
from tests.fights import Table
from tests.formats.test_importing import put
from tests.formats.test_other_peoples_maps import uvtt
from tests.places import SAMPLES

PHOTO = SAMPLES / "photo.jpg"  # upright, it is red on the left; as stored, at the bottom
UPRIGHT, AS_STORED = "rbrb", "bbrr"


def corners(data):
    image = Image.open(io.BytesIO(data)).convert("RGB").resize((2, 2), Image.Resampling.NEAREST)
    colours = [image.getpixel((x, y)) for y in (0, 1) for x in (0, 1)]
    return "".join("r" if red > blue else "b" for red, _green, blue in colours)


def shown(scene):
    return corners(bare_picture(scene, 16))


@pytest.fixture
def folder(tmp_path):
    shutil.copy(PHOTO, tmp_path)
    return tmp_path


def test_a_scenario_that_does_not_ask_for_it_shows_the_picture_as_stored(folder):
    found = open_file(put(folder, "a.toml", '[map]\ngrid = "...."\npicture = "photo.jpg"'))
    assert shown(found.scene) == AS_STORED
    assert shown(open_file(save(found.scene, folder / "b.toml").path).scene) == AS_STORED
    held = uvtt(folder, image=base64.b64encode(PHOTO.read_bytes()).decode())
    assert shown(open_file(held).scene) == AS_STORED


def test_a_photograph_stays_upright_once_it_is_saved(folder):
    scene = open_file(PHOTO, squares=(6, 4)).scene
    assert shown(scene) == shown(open_file(save(scene, folder / "a.toml").path).scene) == UPRIGHT


def test_and_in_a_saved_fight(folder):
    scene = open_file(SAMPLES / "photo-1.toml").scene
    save_fight(Table(scene, {"blue": "human", "red": "human"}, 1, fog=True), folder / "a.fight")
    assert shown(load_fight(folder / "a.fight").scene) == UPRIGHT


def test_foundry_shows_it_upright(folder):
    data = {"img": "photo.jpg", "grid": 16, "padding": 0, "walls": []}
    scene = open_file(put(folder, "a.json", data)).scene
    assert (scene.board.width, scene.board.height, shown(scene)) == (3, 2, UPRIGHT)


@pytest.mark.parametrize(("upright", "look"), [("true", UPRIGHT), ("false", AS_STORED)])
def test_universal_vtt_gets_it_as_it_is_shown_with_no_tag(folder, upright, look):
    text = f'[map]\ngrid = "..\\n..\\n.."\npicture = {{ file = "photo.jpg", upright = {upright} }}'
    scene = open_file(put(folder, "a.toml", text)).scene
    data = base64.b64decode(json.loads(written(scene, partial(bare_picture, scene))[0])["image"])
    assert (pictures.orientation(data), corners(data)) == (1, look)
