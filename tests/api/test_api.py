"""The public Python functions."""

import subprocess
import sys

import numpy as np
import pytest

import tactics
from tests.boards import MAPS, source


@pytest.fixture
def yard(tmp_path):
    path = tmp_path / "yard.toml"
    path.write_text(source("S.B.A#. .......", 'metres_per_square = 0.7\nlight = "dark"'))
    return tactics.load(str(path))


def test_a_scenario_tells_its_size_and_figures(yard):
    assert (yard.width, yard.height, yard.figures["A"]) == (7, 2, (4, 0))


def test_sight_line(yard):
    covers = [tactics.sight_line(yard, (0, 0), (x, 0)).cover for x in range(7)]
    assert covers == ["none"] * 3 + ["partial"] * 2 + ["full"] * 2
    assert tactics.sight_line(yard, [0, 0], np.array([3, 0])).distance_m == 2.1


def test_the_field_of_fire_ignores_light_and_figures(yard):
    field = tactics.field_of_fire(yard, (0, 0))
    assert (field.dtype, field.shape) == (bool, (2, 7))
    assert field[0].tolist() == [True] * 5 + [False] * 2
    assert not tactics.field_of_fire(yard, (5, 0)).any()


def test_changing_an_answer_does_not_change_the_next(yard):
    tactics.field_of_fire(yard, (0, 0))[:] = False
    assert tactics.field_of_fire(yard, (0, 0))[0, 0]


def test_the_length_of_a_cone_is_an_exact_decimal(yard):
    assert np.flatnonzero(tactics.cone(yard, (0, 0), (1, 0), 2.1)[0]).tolist() == [1, 2, 3]


@pytest.mark.parametrize("square", [(-1, 0), (7, 0), (0.5, 0), (1,), "S", None])
def test_a_bad_square_is_an_error(yard, square):
    with pytest.raises(tactics.TacticsError):
        tactics.field_of_fire(yard, square)


@pytest.mark.parametrize(
    ("aim", "metres"), [((0, 0), 1), ((1, 0), -1), ((1, 0), float("nan")), ((1, 0), "far")]
)
def test_a_bad_cone_is_an_error(yard, aim, metres):
    with pytest.raises(tactics.TacticsError):
        tactics.cone(yard, (0, 0), aim, metres)


def test_neither_the_import_nor_an_answer_needs_pygame():
    code = (
        "import sys, tactics\n"
        "tactics.field_of_fire(tactics.load('maps/ambush.toml'), (1, 4))\n"
        "sys.exit('pygame' in sys.modules)"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=MAPS.parent, check=False).returncode == 0
    )
