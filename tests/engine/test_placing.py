"""Figures that are brought into a scene."""

from dataclasses import replace

import numpy as np
import pytest

from tactics.engine.apply import edited
from tactics.engine.check import check_edit
from tactics.engine.placing import numbered, own_weapons, placed
from tactics.model.board import Board, Wall, WallKind
from tactics.model.figure import Figure
from tactics.model.kit import Stowed
from tactics.model.scene import Scene
from tactics.model.weapon import Weapon
from tactics.system.errors import TacticsError

GUARD = Figure("G", (2, 1), "Guard")


def two_rooms(*figures):
    """Three squares by three, and beyond a thin wall six by three."""
    wall = Wall(((3, 0), (3, 3)), WallKind.WALL)
    return Scene(Board(np.zeros((3, 9), np.uint8), (wall,)), figures)


def cast(scene, figures, near, weapons=()):
    edit = placed(scene, figures, near, weapons)
    assert check_edit(scene, edit) is None
    return edited(scene, edit)


def test_copies_are_numbered_and_stay_on_their_side_of_the_wall():
    scene = cast(two_rooms(GUARD), [GUARD] * 8, GUARD.at)
    assert [f.name for f in scene.figures] == ["Guard", *(f"Guard {n}" for n in range(2, 10))]
    assert len(scene.by_mark) == 9
    assert max(f.at[0] for f in scene.figures) == 2
    with pytest.raises(TacticsError, match="no room for Guard 10 near 2,1"):
        placed(scene, [GUARD], GUARD.at)


def test_numbering_goes_on_from_a_number():
    assert numbered("Guard 2", ["guard 2", "Guard 3"]) == "Guard 4"
    assert numbered("Guard 2", ["Guard"]) == "Guard 2"


def test_free_marks_and_a_formation_that_fits_are_kept():
    party = [Figure("G", (20, 20)), Figure("A", (21, 21)), Figure("Z", (23, 22))]
    put = placed(two_rooms(GUARD), party, (5, 1)).put
    assert [(f.mark, f.name, f.at) for f in put] == [
        ("B", "", (4, 0)),
        ("A", "", (5, 1)),
        ("Z", "", (7, 2)),
    ]


def test_a_large_figure_moves_in_from_the_edge():
    ogre = Figure("O", (0, 0), squares=3)
    assert placed(two_rooms(), [ogre], (8, 2)).put[0].at == (6, 0)
    with pytest.raises(TacticsError, match="no room"):
        placed(two_rooms(GUARD), [ogre], (0, 0))


def test_a_weapon_that_clashes_is_renamed_once():
    mine, theirs = Weapon("Needler", 3), Weapon("needler", 9)
    armed = replace(GUARD, weapon="Needler", carries=(Stowed("Needler", 2),))
    home = replace(two_rooms(armed), own_weapons={"Needler": mine, "Club": Weapon("Club", 1)})
    scene = replace(two_rooms(), own_weapons={"needler": theirs})
    for _time in range(2):
        scene = cast(scene, [armed], (5, 1), own_weapons(home, [armed]))
    assert {name: w.damage for name, w in scene.own_weapons.items()} == {
        "needler": 9,
        "Needler 2": 3,
    }
    assert {(f.weapon, f.carries) for f in scene.figures} == {
        ("Needler 2", (Stowed("Needler 2", 2),))
    }
