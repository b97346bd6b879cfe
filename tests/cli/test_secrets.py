"""What the commands write for players is the same, whatever is hidden."""

import base64
import io
import json

import pytest
from PIL import ExifTags, Image, PngImagePlugin

from tactics.formats.metadata import without_metadata
from tests.twins import twins

PLACE = "Lilac Lane"


@pytest.fixture
def made(run):
    def output_of(command, file, name, *options):
        code, _out, errors = run(command, file, "-o", output := file.with_name(name), *options)
        assert code == 0, errors
        return output.read_bytes()

    return output_of


@pytest.mark.parametrize("rules", ["entaria", "steps"])
@pytest.mark.parametrize("name", ["out.png", "out.svg"])
@pytest.mark.parametrize(
    "options", ["", "--from S --to A --print", "--from S --to 3,1", "--from 3,1"]
)
def test_a_picture_has_secrets_only_if_asked(made, tmp_path, rules, name, options):
    secret, plain = twins(tmp_path, rules)
    expected = made("render", plain, name, *options.split())
    assert made("render", secret, name, *options.split()) == expected
    assert made("render", secret, name, *options.split(), "--secrets") != expected


def test_a_cone_catches_no_hidden_figure(made, tmp_path):
    cone = ("--from", "S", "--aim", "5,1", "--length", "9")
    assert len({made("render", file, "out.svg", *cone) for file in twins(tmp_path)}) == 1


def test_a_hidden_figure_is_drawn_from_only_with_secrets(run, made, tmp_path):
    secret = twins(tmp_path)[0]
    code, _out, errors = run("render", secret, "-o", tmp_path / "out.svg", "--from", "Ghoul")
    assert (code, "add --secrets" in errors) == (2, True)
    assert b"Ghoul" in made("render", secret, "out.svg", "--from", "G", "--to", "S", "--secrets")


def test_universal_vtt_has_wall_for_secret_doors_and_says_so(run, made, tmp_path):
    secret, plain = twins(tmp_path)
    assert made("convert", secret, "out.dd2vtt") == made("convert", plain, "out.dd2vtt")
    told = run("convert", secret, "-o", tmp_path / "other.dd2vtt", "--json")
    assert "Secret doors are written as wall: 2." in json.loads(told[1])["lost"]
    assert len(json.loads(made("convert", secret, "all.dd2vtt", "--secrets"))["portals"]) == 2


def photo(kind, turn=1, **how):
    """With a place in every kind of metadata that the format has, and after its end."""
    exif, text, word = Image.Exif(), PngImagePlugin.PngInfo(), PLACE.encode()
    exif[ExifTags.Base.Orientation] = turn
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = PLACE
    text.add_text("Place", PLACE)
    image = Image.radial_gradient("L").convert("RGB").resize((200, 200))
    more = {"exif": exif, "xmp": word, "comment": word, "pnginfo": text, "icc_profile": word}
    image.save(file := io.BytesIO(), kind, **more, **how)
    return file.getvalue() + word


def pixels(data):
    return Image.open(io.BytesIO(data)).convert("RGBA").tobytes()


@pytest.mark.parametrize("turn", [1, 6])
@pytest.mark.parametrize("kind", ["jpeg", "png", "webp"])
def test_no_metadata_leaves_with_a_map(run, made, tmp_path, kind, turn):
    (source := tmp_path / f"hall.{kind}").write_bytes(data := photo(kind, turn))
    exported = json.loads(made("convert", source, "out.dd2vtt", "--squares", "4x4"))["image"]
    (tmp_path / "sent").mkdir()
    for name in ("one.toml", "two.toml"):
        run("convert", source, "-o", tmp_path / "sent" / name, "--squares", "4x4")
    (copy,) = (f.read_bytes() for f in (tmp_path / "sent").iterdir() if f.suffix != ".toml")
    assert (pixels(copy), source.read_bytes()) == (pixels(data), data)
    assert dict(Image.open(io.BytesIO(copy)).getexif()) == ({274: 6} if turn == 6 else {})
    assert not Image.open(io.BytesIO(base64.b64decode(exported))).getexif()
    for output in (copy, base64.b64decode(exported), made("render", source, "out.png")):
        assert PLACE.encode() not in output


@pytest.mark.parametrize(
    ("kind", "how"), [("gif", {}), ("jpeg", {"progressive": True}), ("webp", {"lossless": True})]
)
def test_dropping_metadata_keeps_the_pixels_and_takes_any_cut_off_file(kind, how):
    data = photo(kind, **how)
    bare = without_metadata(data)
    assert (pixels(bare), without_metadata(bare)) == (pixels(data), bare)
    for length in (*range(400), len(data)):
        assert PLACE.encode() not in without_metadata(data[:length])
