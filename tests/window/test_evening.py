"""A whole evening, with nothing but the mouse and the keyboard."""

import pygame
import pytest
from PIL import Image

from tactics.formats.roster import own_path, read_roster
from tactics.games.common import carried, rounds_left
from tactics.model.kit import Stowed
from tests.window.driver import Driver
from tests.window.test_game_master import menu, play, roll, truth

YARD = " ".join(["." * 20] * 4 + ["." * 14 + "######"] + ["." * 20] * 6)
PARTY = {"Ana": (1, 2), "Bo": (1, 4), "Cleo": (1, 6), "Dov": (1, 8)}
GREEN = (0, 250, 0)


@pytest.fixture
def face(tmp_path):
    Image.new("RGB", (40, 60), GREEN).save(path := tmp_path / "ana.png")
    return path


def cast(w):
    return {figure.name: figure for figure in w.scene.figures}


def create(w, square, **fields):
    """Leaves the new figure's form open."""
    w.click(square, square)
    for name, text in fields.items():
        w.fill(name, text)


def prepare(w, face):
    w.click("tool:figure", "side:blue")
    for name, square in PARTY.items():
        create(w, square, name=name, health="40", left="40")
        if name == "Ana":
            w.click("weapon", "row:rifle", "carry", "row:pistol", "portrait")
            w.type(str(face))
            w.keys("return")
            w.fill("grenades:frag_grenade", "2")
        w.click("ok")
    w.click("tool:roster")
    w.drag((0, 0), (2, 9))
    w.click("enlist", "tool:figure")
    w.keys("escape")
    w.click("side:red")
    create(w, (9, 1), name="Guard")
    w.click("ok")
    w.keys(*["ctrl+d"] * 5)
    create(w, (12, 7), name="Ogre", squares="2", health="60", left="60")
    w.click("ok")
    create(w, (6, 10), name="Ambusher", notes="Waits for the last in line.")
    w.click("hidden", "ok")


def end_the_round(w):
    now = truth(w).round
    for _turn in range(12):
        if truth(w).round == now:
            play(w, "end")
    assert truth(w).round == now + 1


def test_an_evening_is_prepared_played_resumed_and_taken_to_another_map(window, face):
    w = window(YARD)
    prepare(w, face)
    guards = ["Guard", *(f"Guard {n}" for n in range(2, 7))]
    assert set(cast(w)) == {*PARTY, *guards, "Ogre", "Ambusher"}
    assert len(read_roster(own_path()).characters) == 4
    ana = cast(w)["Ana"]
    full = carried(w.scene, ana).magazine

    w.keys("ctrl+s", "ctrl+shift+f")
    w.click("side1:human", "ok")
    w.click("ok")  # blue sits down
    assert "Ogre" in cast(w)
    assert "Ambusher" not in cast(w)
    w.click("master", "begin")
    roll(w, **{f.mark: 20 if f.name == "Ana" else 5 for f in w.scene.figures})
    assert "Initiative: Ana (20), " in w.log
    play(w, "tool:throw", (9, 2), (9, 2))
    assert cast(w)["Ana"].carries.count(Stowed("frag_grenade")) == 1
    assert "Ana throws" in w.log
    end_the_round(w)
    play(w, (13, 8), (13, 8))
    menu(w, PARTY["Bo"], "wound")
    w.type("7")
    w.keys("return")
    end_the_round(w)
    left = w.scene.figures
    w.post(pygame.QUIT)
    assert not w.app.running

    face.unlink()
    w = Driver()
    w.click("skirmishes", "continue")
    w.wait(1)
    assert w.screen.mastering and not w.dialog
    assert (truth(w).round, w.scene.figures) == (3, left)
    play(w, "free")
    w.click("tool:roster", "write_back", "ok", "home", "range", "new", "ok", "tool:roster")
    assert not w.scene.figures
    w.drag("party:blue", (5, 5))
    party = cast(w)
    assert {name: f.wounds for name, f in party.items()} == {"Ana": 0, "Bo": 7, "Cleo": 0, "Dov": 0}
    arrived = party["Ana"]
    assert rounds_left(arrived, carried(w.scene, arrived)) == full - 1
    assert arrived.carries == (Stowed("pistol"), Stowed("frag_grenade"))
    assert arrived.portrait.image == ana.portrait.image
    w.point((0, 0))
    shown = pygame.display.get_surface().get_at(w.pixel(arrived.at))[:3]
    assert shown == pytest.approx(GREEN, abs=8)


def test_the_form_takes_a_portrait_and_a_condition_and_gives_them_up(window, face):
    w = window("A..")
    w.click("tool:figure", (0, 0), (0, 0))
    w.drop(face)
    w.click("condition", "ok", "ok")
    assert not w.scene.figures[0].portrait
    w.click("ok")
    assert (bool(w.scene.figures[0].portrait), len(w.scene.figures[0].conditions)) == (True, 1)
    w.click((0, 0), "no_portrait", "lift:0", "ok")
    assert (w.scene.figures[0].portrait, w.scene.figures[0].conditions) == (None, ())


def test_a_character_gets_its_portrait_in_the_roster(window, face):
    w = window("A..")
    w.click("tool:roster", (0, 0), "enlist")
    (key,) = read_roster(own_path()).characters
    w.click(f"edit:{key}")
    w.drop(face)
    w.click("ok")
    assert read_roster(own_path()).characters[key].figure.portrait.image


def test_a_fight_warns_of_a_missing_portrait(window):
    w = window("A.b", '[figures]\nA = { side = "blue", portrait = "gone.png" }\nb.side = "red"')
    w.keys("escape")
    w.click("free", "ok", (1, 0), "home", "skirmishes", "continue")
    assert "gone.png" in w.dialog.text
