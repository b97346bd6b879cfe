"""Lamps and darkness, under both games."""

import pytest

from tactics.model.board import Light
from tactics.sight.light import light_at
from tests.boards import price, row, scene, shot, walls

BOTH = pytest.mark.parametrize("rules", ["entaria", "steps"])


def night(*lamps, light="dark"):
    return f'light = "{light}"\nlamps = [{", ".join(f"{{ {lamp} }}" for lamp in lamps)}]\n'


def levels(grid, more):
    board = scene(grid, more)
    letters = {Light.BRIGHT: "B", Light.DIM: "d", Light.DARK: "-"}
    return "".join(letters[light_at(board, (x, 0))] for x in range(board.board.width))


def test_a_lamp_is_bright_within_its_radius_and_dim_within_twice_that():
    assert levels(".......", night("at = [0, 0], radius_m = 2")) == "BBBdd--"


def test_the_brightest_source_counts():
    lamps = ("at = [0, 0], radius_m = 2", "at = [5, 0], radius_m = 1")
    assert levels(".........", night(*lamps)) == "BBBdBBBd-"
    assert levels(".........", night(*lamps, light="dim")) == "BBBdBBBdd"


def test_full_cover_casts_a_shadow_and_nothing_else_does():
    assert levels(".:=A*+..", night("at = [0, 0], radius_m = 9")) == "BBBBB---"


def test_a_lamp_on_the_face_of_a_wall_lights_that_side():
    assert levels("..#..", night("point = [2, 0.5], radius_m = 9")) == "BB---"


@pytest.mark.parametrize(("rules", "key"), [("entaria", "dim_light"), ("steps", "light")])
def test_it_is_the_light_at_the_target_that_counts(rules, key):
    def priced(x):
        return price(shot(scene(row(5), night(f"at = [{x}, 0], radius_m = 1"), rules)))

    assert [priced(4), priced(3), priced(0)] == [{}, {key: -1}, "dark"]


@pytest.mark.parametrize(("rules", "expected"), [("entaria", {"blind": -6}), ("steps", "dark")])
def test_only_entaria_fires_blind_into_the_dark(rules, expected):
    assert price(shot(scene("S.A", night(), rules), blind=True)) == expected


@BOTH
def test_a_door_does_not_stand_in_its_own_shadow(rules):
    lamp = night("at = [0, 0], radius_m = 5")
    assert price(shot(scene("S..+", lamp, rules), "3,0")) == {}
    assert price(shot(scene("S...", lamp + walls(["door", (3, 0), (3, 1)]), rules), "3,0.5")) == {}


@pytest.mark.parametrize(
    ("lamp", "dazzles"),
    [
        ("at = [4, 2], radius_m = 3, glare = true", True),
        ("at = [3, 2], radius_m = 3, glare = true", False),
        ("at = [4, 2], radius_m = 2, glare = true", False),
        ("at = [4, 2], radius_m = 3", False),
        ("at = [6, 0], radius_m = 9, glare = true", False),
    ],
)
def test_a_glaring_lamp_dazzles_if_it_lights_the_shooter_from_near_the_line(lamp, dazzles):
    board = scene("S...A#. ....... .......", night(lamp, light="bright"), "steps")
    assert price(shot(board)) == ({"glare": -1} if dazzles else {})
