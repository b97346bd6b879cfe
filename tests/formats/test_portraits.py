import io
import json
import pickle
import shutil
import struct
import zlib
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from tactics.engine.commands import ChangeFigures, PutFigure
from tactics.engine.skirmish.commands import Intervene, Ready
from tactics.formats import orders, portraits
from tactics.formats.files import FileError
from tactics.formats.load import open_file
from tactics.formats.save import save, taken_along
from tactics.model.named import outside
from tactics.referee import observing
from tactics.referee.referee import HUMAN, Referee
from tactics.referee.roles import GAME_MASTER, Role
from tactics.referee.saves import load_fight, save_fight
from tactics.referee.witnessing import reports_of
from tactics.system.settings import data_folder

RED, BLUE = (250, 0, 0), (0, 0, 250)


def painted(path, colour=RED):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (40, 30), colour).save(path)
    return path


def scenario(folder, name="ogre.png"):
    folder.mkdir(exist_ok=True)
    path = folder / "cave.toml"
    path.write_text(
        '[map]\ngrid = """\nA....\n....O\n"""\n[figures.A]\nside = "blue"\n'
        f"[figures.O]\nside = \"red\"\nportrait = '{name}'  # by Jo\n"
    )
    return open_file(path)


def colour_at(portrait, at=(128, 128)):
    return pytest.approx(Image.open(io.BytesIO(portrait.image)).convert("RGB").getpixel(at), abs=8)


def fight(scene, fog=False):
    referee = Referee(scene, dict.fromkeys(scene.sides, HUMAN), 1, fog=fog)
    while not referee.round:
        referee.submit(Role(referee.to_act), Ready())
    return referee


@pytest.mark.parametrize(
    "suffix", ["png", "jpg", "gif", "bmp", "webp", "tiff", "tga", "ppm", "ico"]
)
def test_any_image_is_a_portrait(tmp_path, suffix):
    assert colour_at(portraits.read(painted(tmp_path / f"a.{suffix}"))) == RED


def test_sixteen_bits_of_grey_are_not_white(tmp_path):
    Image.new("I;16", (9, 9), 0x4000).save(tmp_path / "a.png")
    assert colour_at(portraits.read(tmp_path / "a.png")) == (64, 64, 64)


def test_a_photo_is_turned_and_loses_its_metadata(tmp_path):
    image, exif = Image.new("RGB", (64, 64), BLUE), Image.Exif()
    image.paste(RED, (0, 0, 32, 64))
    exif[0x0112], exif[0x010F] = 6, "Secret camera"
    image.save(tmp_path / "a.jpg", exif=exif)
    portrait = portraits.read(tmp_path / "a.jpg")
    assert (colour_at(portrait, (220, 30)), colour_at(portrait, (30, 220))) == (RED, BLUE)
    assert b"Secret" not in portrait.image


@pytest.mark.parametrize(("side", "cause"), [(60000, "limit"), (9000, "limit"), (4000, "damaged")])
def test_a_false_size_is_refused(tmp_path, side, cause):
    data = bytearray(painted(tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(FileError, match=cause):
        portraits.read(tmp_path / "a.png")


@pytest.mark.parametrize("name", ["gone.png", "cave.toml", "\\\\host\\share\\a.png", "."])
def test_an_unread_portrait_is_a_warning_and_keeps_its_name(tmp_path, name):
    opened = scenario(tmp_path / "a", name)
    assert [remark.kind for remark in opened.remarks] == ["warning"]
    for source in (opened, None):
        save(opened.scene, tmp_path / "new.toml", source)
        kept = open_file(tmp_path / "new.toml").scene.by_mark["O"].portrait
        assert kept.unread == (name if "host" in name else str(tmp_path / "a" / name))


def test_saving_keeps_the_name_and_saving_elsewhere_brings_the_image(tmp_path):
    painted(tmp_path / "a/art/ogre.png")
    opened = scenario(tmp_path / "a", "art\\ogre.png")
    hurt = opened.scene.with_figure(replace(opened.scene.by_mark["O"], wounds=1))
    assert "portrait = 'art\\ogre.png'  # by Jo" in save(hurt, opened.path, opened).text
    painted(tmp_path / "b/ogre.webp", BLUE)
    for _twice in range(2):
        assert "# by Jo" in save(hurt, tmp_path / "b/copy.toml", opened).text
    shutil.rmtree(tmp_path / "a")
    assert open_file(tmp_path / "b/copy.toml").scene.figures == hurt.figures
    names = {path.name for path in (tmp_path / "b").iterdir()}
    assert names == {"copy.toml", "ogre.webp", "ogre-2.webp"}
    assert pickle.loads(pickle.dumps(hurt)).figures == hurt.figures


def test_one_from_outside_is_passed_on_only_if_asked(tmp_path, monkeypatch):
    monkeypatch.setenv("TACTICS_DATA", str(tmp_path / "data"))
    private = painted(tmp_path / "private/me.png")
    opened = scenario(tmp_path / "a", "../private/me.png")
    assert "outside" in opened.remarks[0].text
    assert taken_along(opened.scene, opened.path, opened) == []
    (autosaves := data_folder() / "autosaves").mkdir(parents=True)
    assert outside(taken_along(opened.scene, autosaves / "x.toml", opened)) == [private]
    save(opened.scene, autosaves / "x.toml", opened)
    save(opened.scene, tmp_path / "a/y.toml", None, copy=False)
    assert not list(tmp_path.rglob("*.webp"))
    assert outside(open_file(autosaves / "x.toml").scene.files) == [private]
    for copy in (False, True):
        save_fight(fight(opened.scene), path := tmp_path / "a/x.fight", copy=copy)
        assert ("base64" in path.read_text()) == copy
        assert outside(load_fight(path).scene.files) == [private] * (not copy)


@pytest.mark.parametrize("fog", [False, True])
def test_a_fight_holds_its_portraits_and_tells_no_side_a_path(tmp_path, fog):
    painted(tmp_path / "a/ogre.png")
    referee = fight(scenario(tmp_path / "a").scene, fog)
    late = portraits.read(painted(tmp_path / "a/late.png", BLUE))
    anna = replace(referee.scene.by_mark["A"], portrait=late)
    referee.submit(GAME_MASTER, Intervene(PutFigure(anna)))
    referee.submit(GAME_MASTER, Intervene(ChangeFigures((replace(anna, mark="B", at=(1, 0)),))))
    for role in map(Role, referee.sides):
        view = referee.view(role)
        reports = [each for entry in referee.entries for each in reports_of(entry, role)]
        told = json.dumps([observing.observation(view, None), observing.updates(reports)])
        assert ".png" not in told + repr(view.scene.figures) + repr([r.event for r in reports])
        assert colour_at(view.scene.by_mark["O"].portrait) == RED
    save_fight(referee, tmp_path / "a/x.fight")
    shutil.move(tmp_path / "a/x.fight", tmp_path)
    shutil.rmtree(tmp_path / "a")
    again = load_fight(tmp_path / "x.fight")
    assert again.view(GAME_MASTER).scene.figures == referee.view(GAME_MASTER).scene.figures


def test_the_stored_samples_open_whole():
    samples = Path(__file__).parents[1] / "samples"
    typed = open_file(samples / "portraits-1.toml").scene.by_mark["A"]
    saved = load_fight(samples / "portraits-2.fight").scene.by_mark["A"]
    for figure in (typed, saved):
        assert figure.character == "anna"
        assert colour_at(figure.portrait, (128, 60)) == (226, 180, 140)


def test_an_order_cannot_make_the_program_read_a_file(tmp_path):
    referee = fight(scenario(tmp_path).scene)
    figure = {"mark": "Z", "at": [2, 0], "portrait": str(painted(tmp_path / "a.png"))}
    with pytest.raises(orders.MalformedError, match="no portrait in this fight"):
        orders.read(
            {"game_master": "figure", "figure": figure}, lambda _m: referee.view(GAME_MASTER)
        )
