"""Props, tokens and what is seen of an attack."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pygame
import pytest

from tactics.engine import commands
from tactics.engine.apply import edited
from tactics.engine.skirmish.exploring import Chart, _charted
from tactics.formats.load import open_file, open_text
from tactics.formats.save import scenario_text
from tactics.model.board import PROP_LOOKS, Prop
from tactics.model.terrain import Terrain
from tactics.picture import faces, palette, props, tokens
from tactics.picture.raster import art
from tactics.picture.shapes import Sprite, Tag, Token
from tactics.picture.volley import Volley
from tactics.system import bundled
from tactics.system.errors import TacticsError
from tactics.words import log
from tactics.words.props import prop_name
from tests.boards import prepared, scene
from tests.places import SAMPLES

VAN = '{ look = "van", at = [1, 0], size = [3, 1] }'


def dressed(grid, *entries, **figures):
    return scene(grid, f"props = [{', '.join(entries)}]", **figures)


def test_props_are_saved_and_move_with_the_map():
    found, path = dressed("S&&&=", VAN, '{ look = "bush", at = [4, 0] }'), Path("a.toml")
    assert open_text(scenario_text(found, path), path).scene.board.props == found.board.props
    assert edited(found, commands.Resize((4, 2), (1, 1))).board.props == (
        Prop("van", (2, 1), (2, 1)),
    )


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('{ look = "tree", at = [2, 0] }', "overlaps"),
        ('{ look = "tree", at = [4, 0], size = [2, 1] }', "outside the map"),
        ('{ look = "tre", at = [4, 0] }', "tree"),
    ],
)
def test_a_bad_prop_is_refused(entry, cause):
    with pytest.raises(TacticsError, match=cause):
        dressed("S&&&=", VAN, entry)


def test_painting_takes_a_prop_away_or_brings_one():
    found = edited(dressed("S&&&", VAN), commands.Paint(((1, 0),), Terrain.WAIST_HIGH, "bush"))
    assert found.board.props == (Prop("wreck", (2, 0), (2, 1)), Prop("bush", (1, 0)))


def test_a_prop_that_went_unseen_is_remembered():
    board = dressed("S&&&=", VAN, '{ look = "bush", at = [4, 0] }').board
    truth = board.painted({(1, 0): Terrain.FLOOR, (4, 0): Terrain.FLOOR})
    assert board.props_after({(4, 0)}, truth) == board.props[:1]


def test_an_explorer_is_told_of_no_prop_that_it_has_not_seen():
    trees = '{ look = "tree", at = [0, 0] }', '{ look = "tree", at = [5, 0] }'
    found = dressed("&S.#.&", *trees, S={"side": "blue"})
    seen = Chart(found, "blue").after(found).seen
    assert _charted(found.board, seen, b"", b"").props == (Prop("tree", (0, 0)),)


def test_a_prop_never_feigns_cover():
    found = props.dressing(dressed("S....", VAN, '{ look = "rock", at = [4, 0] }').board)
    assert (found.tiles, found.sprites) == ({}, [])


@pytest.mark.parametrize("name", ["street", "street-ambush", "warehouse"])
def test_a_van_is_fitted_to_its_thin_walls(name):
    found = props.dressing(open_file(bundled.MAPS / f"{name}.toml").scene.board)
    assert len(found.walls) >= 2
    assert sum("props/van" in sprite.art for sprite in found.sprites) == 1


@pytest.mark.parametrize("look", PROP_LOOKS)
def test_every_look_has_a_name_and_is_taller_as_full_cover(look):
    tall, low = (
        art.drawing(props.tile(look, terrain), 64).get_bounding_rect(200).height
        for terrain in (Terrain.CUPBOARD, Terrain.WAIST_HIGH)
    )
    assert prop_name(look)
    assert tall > low > 0 or (look in props.ONE_PIECE and tall > 0)


def test_a_weapon_is_drawn_by_what_it_does():
    weapons = scene("S").house.weapons
    expected = {
        "revolver": "pistol", "flintlock_pistol": "pistol", "shotgun": "shotgun", "musket": "rifle",
        "sniper_rifle": "rifle", "submachine_gun": "automatic", "machine_gun": "heavy",
        "longbow": "bow", "crossbow": "crossbow", "sling": "sling", "sword": "blade",
    }  # fmt: skip
    assert {n: tokens.silhouette(replace(weapons[n], name="x")) for n in expected} == expected


def test_tokens_differ_without_their_colour():
    def image(colour=palette.SIDES["blue"], pose="standing", weapon="rifle"):
        name = faces.figure(Token((0, 0), colour, "", pose, weapon), 0)
        return pygame.image.tobytes(art.drawing(name, 24, (128, 128, 128)), "RGBA")

    arms = set(map(tokens.silhouette, scene("S").house.weapons.values())) - {"rifle"}
    images = [
        *map(image, palette.SIDES.values()),
        *(image(pose=pose) for pose in ("standing hurt", "crouching", "prone", "cover", "down")),
        *(image(weapon=weapon) for weapon in arms),
    ]
    assert len(set(images)) == len(images)


def shown(found, command, *dice):
    volley = Volley(prepared(found).command(command, dice).frames[-1].event, found)
    volley.age = 0.7
    shapes = list(volley.shapes())
    effects = {s.art.split("@")[0].split("/")[1] for s in shapes if isinstance(s, Sprite)}
    return volley.event, effects, [s.text for s in shapes if isinstance(s, Tag)]


@pytest.mark.parametrize(
    ("target", "dice", "effects"),
    [
        ({}, (1, 20), {"dust"}),
        ({}, (20, 1, 1), {"hit", "drops"}),
        ({"armour": 20}, (20, 1, 1), {"glance"}),
        ({"health": 1}, (20, 1, 1), {"hit", "drops", "skull"}),
    ],
)
def test_each_result_has_its_own_look(target, dice, effects):
    assert shown(scene("S..A", A=target), commands.Fire("S", "A"), *dice)[1] == effects


def test_a_burst_labels_figures_and_no_scenery():
    found = scene("......=.. .S....A.. .....%=..", S={"weapon": "machine_gun"})
    event, _effects, labels = shown(
        found, commands.AreaFire("S", (7, 1), Fraction(7), ("A",)), 4, 4
    )
    assert (len(event.outcomes) > 2, len(labels)) == (True, 1)


def test_the_log_counts_a_bursts_scenery_and_ends_with_its_figures():
    house = "[house.terrain]\nwaist_high = { armour = 0, health = 40 }"
    found = scene("......=.. .S....A.. ......=..", house, S={"weapon": "machine_gun"})
    event = shown(found, commands.AreaFire("S", (7, 1), Fraction(7), ("A",)), 4, 4)[0]
    _opening, count, figure = log.attack_lines(found, event)
    assert (count, figure[:2]) == ("Objects damaged: 2, of which destroyed: 0.", "A:")
    assert len(log.attack_lines(found, event, brief=False)) == 4


def test_the_stored_sample_keeps_its_props():
    found = open_file(SAMPLES / "props-1.toml").scene.board
    assert found.props == (Prop("van", (2, 0), (3, 1)), Prop("bush", (4, 1)))
