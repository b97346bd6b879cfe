import re
import subprocess
import sys
from xml.etree import ElementTree as ET

import numpy as np
import pygame
import pytest

from tactics.formats.load import open_file
from tactics.games import game_of
from tactics.games.verdict import Burst, Shot
from tactics.picture import palette
from tactics.picture.ground import segments_of
from tactics.picture.page import Words
from tactics.picture.poster import Poster
from tactics.picture.raster import art, lettering
from tactics.picture.shapes import Fill, Tag, Token
from tactics.picture.svg import svg
from tactics.picture.view import Composer, Picture, legend
from tactics.system import bundled


def render(*arguments):
    command = [sys.executable, "-m", "tactics", "render", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_render_draws_the_line_in_the_colour_of_its_verdict(tmp_path):
    def colours(target):
        path = tmp_path / f"{target}.png"
        assert render("two-touches", "-o", path, "--from", "S", "--to", target).returncode == 0
        pixels = pygame.surfarray.array3d(pygame.image.load(path))
        return {tuple(pixel) for pixel in pixels.reshape(-1, 3).tolist()}

    assert palette.BLOCKED in colours("C")
    assert palette.BLOCKED not in colours("A")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "x.gif"], "must end in"),
        (["-o", "x.png", "--to", "A"], "needs --from"),
        (["-o", "no/such/x.png"], "cannot be written"),
    ],
)
def test_render_refuses_bad_arguments(arguments, message, tmp_path):
    done = render("two-touches", "-o", tmp_path / arguments[1], *arguments[2:])
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert message in done.stderr


def test_touched_corners_are_numbered_where_they_are():
    scene = open_file(bundled.MAPS / "two-touches.toml").scene
    shooter = scene.by_mark["S"]
    verdict = game_of(scene).assess(scene, Shot(shooter, scene.by_mark["C"]))
    shapes = Composer().compose(scene, shooter, verdict).rest
    assert [(s.text, s.at) for s in shapes if isinstance(s, Tag) and s.text] == [
        ("1", (2, 2)),
        ("2", (3, 3)),
    ]


def test_the_squares_drawn_in_a_cone_are_the_squares_hit():
    scene = open_file(bundled.MAPS / "street.toml").scene
    shooter = scene.figures[0]
    burst = game_of(scene).assess_burst(scene, Burst(shooter, (20, 8), 20))
    shapes = Composer().compose(scene, shooter, burst).rest
    (drawn,) = [s.values for s in shapes if getattr(s, "looks", None) == {1: palette.CONE}]
    assert np.array_equal(drawn, burst.squares)
    assert drawn.sum() < burst.cone.triangle(scene.board).sum()


def test_grades_differ_by_more_than_colour():
    patterns = [fill.pattern for fill in palette.GRADES.values()]
    assert len(set(patterns)) == len(patterns)


def test_every_drawing_shows_something():
    for path in bundled.ASSETS.glob("*/*.svg"):
        image = art.drawing(f"{path.parent.name}/{path.stem}", 32)
        assert pygame.surfarray.array_alpha(image).any(), path.name


@pytest.mark.parametrize("suffix", ["png", "svg"])
@pytest.mark.parametrize("shown", [["--to", "K"], ["--aim", "20,11", "--length", "14"]])
def test_print_has_no_colour_and_is_mostly_white(suffix, shown, tmp_path, run):
    path = tmp_path / f"x.{suffix}"
    assert run("render", "street", "-o", path, "--from", "M", *shown, "--print").status == 0
    if suffix == "svg":
        colours = set(re.findall(r'="#([0-9a-f]{6})"', path.read_text(encoding="utf-8")))
        assert {colour[:2] * 3 for colour in colours} == colours
    else:
        pixels = pygame.surfarray.array3d(pygame.image.load(path))
        assert (pixels == pixels[..., :1]).all()
        assert np.median(pixels) > 240


@pytest.mark.parametrize("path", bundled.scenarios(), ids=lambda path: path.stem)
def test_an_svg_is_well_formed_and_refers_only_to_itself(path):
    scene = open_file(path).scene
    shooter, target = scene.figures[0], scene.figures[-1]
    picture = Composer().compose(
        scene, shooter, game_of(scene).assess(scene, Shot(shooter, target))
    )
    text = svg(
        Poster(picture, (scene.board.width, scene.board.height), ["<b>&\0"], legend(picture))
    )
    root = ET.fromstring(text)
    assert "<b>&" in "".join(root.itertext())
    defined = [element.get("id") for element in root.iter() if element.get("id")]
    assert len(defined) == len(set(defined))
    assert set(re.findall(r'(?:href="(?!data:)|url\()#?([^")]+)', text)) <= set(defined)


def test_print_tells_sides_apart_and_glass_from_walls():
    scene = open_file(bundled.MAPS / "street.toml").scene
    picture = Poster(Composer().compose(scene), (34, 22)).for_print().picture
    greys = {shape.mark: shape.colour for shape in picture.rest if isinstance(shape, Token)}
    assert (greys["M"], greys["J"], greys["K"]) == ((255,) * 3, (255,) * 3, (0,) * 3)
    glass = segments_of([wall for wall in scene.board.walls if wall.kind == "window"][1:])
    lines = [s for s in picture.walls if np.array_equal(getattr(s, "ends", ()), glass)]
    assert [line.colour for line in lines[-2:]] == [(0,) * 3, (255,) * 3]


def test_no_other_tint_lies_under_a_cone():
    scene = open_file(bundled.MAPS / "ambush.toml").scene
    shooter, composer = scene.by_mark["R"], Composer()
    burst = game_of(scene).assess_burst(scene, Burst(shooter, (9, 4), 8))
    [whole], [cut] = (composer.compose(scene, shooter, each).shading for each in (None, burst))
    assert whole.values[burst.squares].all()
    assert not cut.values[burst.squares].any()
    assert (cut.values == whole.values)[~burst.squares].all()


def test_a_long_heading_and_a_long_legend_stay_on_the_page():
    key = [(Fill((255, 0, 0)), f"seen from {n} places or more") for n in range(9)]
    poster = Poster(Picture((), (), (), ()), (4, 4), ["Wide Meadow " * 20], key)
    page = poster.page(lettering.wrapped, lettering.width)
    words = [part for part in page.parts if isinstance(part, Words)]
    assert [part.text for part in words[-9:]] == [name for _fill, name in key]
    for text, (x, y), size, _colour, bold, _right in words:
        assert x + lettering.width(text, size, bold) < page.size[0]
        assert y + size < page.size[1]
