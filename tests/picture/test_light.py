"""Light, fog and smoke are drawn as polygons, and agree with the rules in every square's middle."""

import io
import json
import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

from tactics.formats import pictures
from tactics.formats.load import open_file
from tactics.model.board import Lamp, Light, Wall, WallKind
from tactics.model.kit import Burning
from tactics.model.terrain import Terrain
from tactics.model.weapon import GrenadeEffect
from tactics.picture import fights as shapes
from tactics.picture import labels, lighting, palette, soft, trimmings
from tactics.picture.camera import Camera
from tactics.picture.poster import Poster
from tactics.picture.raster.changes import changed
from tactics.picture.raster.painter import Painter
from tactics.picture.raster.png import png
from tactics.picture.shapes import Fog, Glow, Squares, Tag, Token
from tactics.picture.view import Composer
from tactics.referee.roles import Role
from tactics.sight.index import standable
from tactics.sight.light import light_levels
from tactics.system import bundled
from tactics.web import wire
from tests import fights

ZOOM = 40
NIGHT = 'light = "dark"\nlamps = [{ at = [0, 0], radius_m = 3 }]'


@pytest.fixture(autouse=True)
def _fonts():
    pygame.font.init()


def bundle(name):
    return open_file(bundled.MAPS / f"{name}.toml").scene


def middles(shades):
    """The red that white ground would keep in the middle of each square."""
    width, height = soft.bounds(shades)
    image = soft.light(shades, soft.Patch(0, 0, 16 * width, 16 * height, 16, 1))
    return np.asarray(image)[8::16, 8::16, 0].astype(int)


def painted(picture, camera, size=(400, 240), painter=None):
    (painter or Painter()).paint(surface := pygame.Surface(size, 0, 32), camera, picture)
    return pygame.surfarray.array3d(surface).astype(int)


def blue(scene):
    return fights.started(scene, fog=True).view(Role("blue", person=True))


def test_lamplight_agrees_with_the_levels():
    scene = bundle("night-raid")
    red, levels, free = middles(lighting.night(scene)), light_levels(scene), standable(scene.board)
    for level, low, high in ((Light.DARK, 0, 135), (Light.DIM, 100, 240), (Light.BRIGHT, 140, 255)):
        found = red[free & (levels == level)]
        assert ((low <= found) & (found <= high)).mean() > 0.97, level


def test_lamplight_falls_off_and_stops_at_a_wall():
    scene = fights.sided(".......S .#...... .......h", NIGHT)
    red = middles(lighting.night(scene))
    assert [*red[0]] == sorted(red[0], reverse=True)
    assert len(set(red[0])) >= 5
    assert red[2, 2] == red[0, 7] < red[2, 0]


@pytest.mark.parametrize("name", ["street-ambush", "station", "village"])
def test_fog_agrees_with_what_is_in_sight(name):
    view = blue(bundle(name))
    red, free = middles(shapes.fog(view)), standable(view.scene.board)
    assert not (free & ~view.visible & (red == 255)).any()
    assert (red[free & view.visible] > 150).mean() > 0.9


def test_smoke_casts_a_shadow_and_blinds_whoever_is_in_it():
    def seen(at):
        smoke = Burning(GrenadeEffect.SMOKE, at, Fraction(1), 3)
        scene = replace(fights.sided("S.......h ......... ........."), burning=(smoke,))
        return "".join(".o"[n > 200] for n in middles(shapes.fog(blue(scene)))[0].tolist())

    assert (seen((4, 0)), seen((0, 0))) == ("ooo......", "oo.......")


def test_the_light_of_an_unknown_lamp_shows_only_where_it_was_seen():
    glow = frozenset({((2, 0), Light.BRIGHT)})
    scene = replace(fights.sided("S....h", 'light = "dark"'), glow=glow)
    assert (middles(lighting.night(scene))[0] > 200).tolist() == [n == 2 for n in range(6)]


def test_a_lamp_is_worked_out_again_only_if_walls_near_it_change():
    one, other = (fights.sided(f"S.............h ..........{far}....", NIGHT) for far in "#.")
    assert lighting.night(one)[1] is lighting.night(other)[1]


def test_a_vast_map_falls_back_to_squares():
    scene = fights.sided(" ".join(["S" + "." * 200 + "h", *["." * 202] * 200]), NIGHT)
    assert [type(shape) for shape in lighting.night(scene)] == [Squares]


def test_cover_stands_out_of_the_dark():
    picture = Composer().compose(fights.sided("S.......=.h", 'light = "dark"'))
    flat = replace(picture, light=tuple(s for s in picture.light if not isinstance(s, Squares)))
    lifted, plain = (painted(each, Camera(ZOOM, 0, 0)) for each in (picture, flat))
    assert lifted[330:350, 10:30].mean() > 1.3 * plain[330:350, 10:30].mean()
    assert (lifted[285:315] == plain[285:315]).all()


def test_a_sliding_camera_paints_what_a_new_one_would():
    view, painter = blue(bundle("night-raid")), Painter()
    picture = Composer().compose(view.scene, shading=shapes.fog(view))
    for left, top in ((30, 30), (10, 20), (-90, -50), (-500, -300), (300, 200), (900, 900), (0, 0)):
        camera = Camera(ZOOM, left, top)
        apart = abs(painted(picture, camera, painter=painter) - painted(picture, camera))
        assert (apart > 24).mean() < 0.01


def test_fog_and_lamps_cost_the_page_little():
    view = blue(bundle("night-raid"))
    light = Composer().compose(view.scene, shading=shapes.fog(view)).light
    sizes = [len(wire.part(shape).text) for shape in light if isinstance(shape, Fog | Glow)]
    assert len(sizes) > 5
    assert max(sizes) < 1500
    assert json.loads(wire.part(light[0]).text)[0]["is"] == "dusk"


def test_a_lamp_in_a_wall_or_off_the_map_does_no_harm():
    scene = fights.sided("S.#.h", 'light = "dark"')
    places = (2.5, 0.5), (2.0, 0.0), (0.0, 0.0), (-3.0, 9.0)
    lamps = tuple(Lamp(at, Fraction(metres)) for at in places for metres in (0, 2, 900))
    picture = Composer().compose(replace(scene, board=scene.board.changed(lamps=lamps)))
    assert painted(picture, Camera(ZOOM, 0, 0))[60, 20].sum() > 300


def on_a_picture(grey):
    Image.new("RGB", (90, 30), (grey,) * 3).save(file := io.BytesIO(), "png")
    scene = fights.sided("S...**..h ....**... .........")
    backdrop = pictures.stretched(file.getvalue(), Path("hall.png"), (9, 3))
    return Composer().compose(replace(scene, board=scene.board.changed(backdrop=backdrop)))


def test_smoke_shows_on_a_picture():
    pixels = painted(on_a_picture(90), Camera(ZOOM, 0, 0))
    assert pixels[195:205, 15:25].mean() > pixels[95:105, 15:25].mean() + 50


def test_a_dark_picture_is_printed_light():
    poster = Poster(on_a_picture(25), (9, 3)).for_print()
    assert Image.open(io.BytesIO(png(poster))).getpixel(poster.camera.pixel((2.5, 2.5)))[0] > 190


@pytest.mark.parametrize("zoom", [16, 24, 60])
def test_labels_cover_neither_tokens_nor_each_other(zoom):
    tokens = [Token((2.5, 0.5 + n), palette.COOL, "", "standing", "bow") for n in range(3)]
    texts = "75%", "40%", "3.6 m · 1 half action"
    tags = [
        Tag((2.5, n), text, palette.WHITE, palette.INK, (0, -12)) for n, text in enumerate(texts)
    ]
    placed = [s for s in trimmings.trimmed((*tokens, *tags), zoom) if isinstance(s, Token | Tag)]
    assert [shape.text for shape in placed[3:]] == [*texts]
    for a, b in combinations([labels.box_of(shape, zoom) for shape in placed], 2):
        assert abs(a[0] - b[0]) >= a[2] + b[2] or abs(a[1] - b[1]) >= a[3] + b[3]


def edits(scene, seed):
    """Doors, dabs, thin walls, lamps, smoke and daylight, one after another."""
    rng = random.Random(seed)
    for _edit in range(30):
        board, kind = scene.board, rng.randrange(8)
        at = x, y = rng.randrange(board.width), rng.randrange(board.height)
        doors = [wall for wall in board.walls if wall.kind == "door"]
        if kind < 2 and doors:
            door = rng.choice(doors)
            board = board.with_wall(door, replace(door, open=not door.open))
        elif kind < 4 and at not in scene.by_square:
            board = board.painted({at: rng.choice(list(Terrain))})
        elif kind == 4:
            wall = Wall(((x, y), (x + rng.randint(1, 3), y + 0.75)), rng.choice(list(WallKind)))
            board = board.changed(walls=(*board.walls, wall))
        elif kind == 5:
            board = board.changed(lamps=(*board.lamps[1:], Lamp((x + 0.25, y + 0.5), Fraction(2))))
        elif kind == 6:
            smoke = Burning(GrenadeEffect.SMOKE, at, Fraction(2), 3)
            scene = replace(scene, burning=() if scene.burning else (smoke,))
        else:
            board = board.changed(light=rng.choice(list(Light)))
        yield (scene := replace(scene, board=board))


@pytest.mark.parametrize(("zoom", "pictured"), [(5.5, False), (12, True), (20, False), (45, True)])
def test_a_mended_picture_is_the_one_that_a_new_painter_paints(zoom, pictured):
    scene, composer, painter = bundle("night-raid"), Composer(), Painter()
    if pictured:
        Image.effect_noise((700, 500), 60).save(file := io.BytesIO(), "PNG")
        backdrop = pictures.stretched(file.getvalue(), Path("noise.png"), (20, 15))
        scene = replace(scene, board=scene.board.changed(backdrop=backdrop))
    for edited in edits(scene, zoom):
        picture, camera = composer.compose(edited, edited.figures[0]), Camera(zoom, -17, 9)
        mended = painted(picture, camera, (640, 400), painter)
        afresh = painted(Composer().compose(edited, edited.figures[0]), camera, (640, 400))
        assert abs(mended - afresh).max() <= 2


def test_a_dab_repaints_only_its_surroundings():
    scene, composer = fights.sided(" ".join(["S" + "." * 38 + "h", *["." * 40] * 20])), Composer()
    dabbed = replace(scene, board=scene.board.painted({(20, 10): Terrain.WALL}))
    old, new = (composer.compose(each).still for each in (scene, dabbed))
    boxes = changed(old, new, Camera(20, 0, 0), pygame.Rect(0, 0, 800, 420))
    assert boxes
    assert all(pygame.Rect(380, 180, 60, 60).contains(box) for box in boxes)
