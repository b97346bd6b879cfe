"""Large figures, grenades, weapons and markers, through the window."""

import pytest

from tactics.formats.load import open_file
from tactics.games import game_of
from tactics.games.verdict import Shot
from tactics.picture import ascii as plain
from tactics.picture.exhibit import Exhibit
from tactics.picture.poster import Poster
from tactics.picture.shapes import Sprite, Tag, Token
from tactics.picture.svg import svg
from tactics.picture.view import Composer
from tactics.referee.referee import HUMAN, Referee
from tactics.system import settings
from tactics.window.skirmish.screen import SkirmishScreen
from tactics.window.toolkit import sounds

YARD = """
    S.....#.....
    ......#.....
    .T......O...
    ............
    ............
    ...........h
"""
KIT = """
    [figures.S]
    name = "Sela"
    side = "blue"
    initiative = 100
    weapon = "assault_rifle"
    ammo = 28
    lamp_m = 2
    carries = [
        { weapon = "pistol", ammo = 3 }, "frag_grenade", "frag_grenade", "smoke_grenade", "flare"
    ]
    [figures.T]
    side = "blue"
    health = 20
    conditions = [{ name = "dazed", rounds = 2, attack = -2 }]
    [figures.O]
    side = "red"
    squares = 3
    health = 60
    initiative = 50
    [figures.h]
    side = "red"
    hidden = true
"""


@pytest.fixture
def heard(monkeypatch):
    played = []
    monkeypatch.setattr(sounds, "play", played.append)
    return played


def fight(w, *, fog=False, seat="blue"):
    referee = Referee(w.scene, dict.fromkeys(w.scene.sides, HUMAN), 1, fog=fog)
    w.app.show(SkirmishScreen(w.app, referee, seat))
    w.wait(2)
    return referee


def shapes(w, kind):
    return [shape for shape in w.stage.tool.picture().rest if isinstance(shape, kind)]


def test_grenades_in_preparation(window, heard):
    w = window(YARD, KIT)
    w.keys("g")
    w.click((2, 3))
    assert w.stage.tool.actions()[0].label == "Throw anyway"
    assert any(tag.icon == "warning" for tag in shapes(w, Tag))
    w.click((2, 3))
    w.wait(3)
    assert (w.scene.by_mark["T"].wounds, heard) == (6, ["throw", "blast"])
    w.click((7, 0), (7, 0))
    assert len(w.scene.by_mark["S"].carries) == 4
    assert w.stage.tool.actions()[0].why_not
    clear = w.stage.tool.picture().walls
    w.click("grenade:smoke_grenade", (4, 1), "fire")
    assert len(w.stage.tool.picture().walls) > len(clear)
    assert " 3 rounds" in [tag.text for tag in shapes(w, Tag)]
    w.click("clear_air")
    assert not w.scene.burning


def test_each_weapon_keeps_its_ammunition(window):
    w = window(YARD, KIT)
    w.keys("q")
    assert (w.scene.by_mark["S"].weapon, w.scene.by_mark["S"].ammo) == ("pistol", 3)
    referee = fight(w)
    w.click("draw")
    w.wait(1)
    assert (w.scene.by_mark["S"].ammo, w.stage.known.turn.halves) == (28, 1)
    w.click("tool:throw", "grenade:flare", (4, 4), (4, 4))
    w.wait(3)
    assert (len(w.scene.burning), w.stage.known.turn.halves) == (1, 0)
    assert referee.to_act == "blue"


def test_a_large_figure_is_aimed_at_by_any_square_and_centres_on_the_pointer(window):
    w = window(YARD, KIT)
    fight(w)
    assert {token.mark for token in shapes(w, Token)} == {"S", "T", "O"}
    w.click((10, 4), (9, 3))
    w.wait(3)
    assert w.scene.by_mark["S"].ammo < 28
    w.keys("e")
    w.wait(2)
    w.keys("return")  # red has a hidden figure, so there is a hand-over
    w.click((8, 3))  # one of its own squares
    w.wait(2)
    assert w.scene.by_mark["O"].at == (7, 2)
    w.click((4, 5))  # at the map's edge, where it cannot be centred
    w.wait(2)
    assert w.scene.by_mark["O"].at == (3, 3)


def test_a_large_figure_uses_a_door_from_any_square(window):
    w = window(
        "O..#. ...+E", '[figures.O]\nside="blue"\nsquares=2\ninitiative=99\n[figures.E]\nside="red"'
    )
    fight(w)
    w.click((2, 1))
    w.wait(1)
    w.click((3, 1))
    w.wait(1)
    assert w.scene.board.terrain_at((3, 1)).key == "open_door"


def test_a_presented_fight_shows_the_verdict_and_then_the_result(window):
    w = window(YARD, KIT)
    fight(w)
    w.keys("f5")
    heading = w.stage.caption()[0]
    assert heading.startswith("Sela to O: ")
    w.keys("f")
    w.wait(5)
    assert w.stage.caption()[0] == heading
    assert w.stage.caption()[-1] == w.log.splitlines()[-1]
    w.point((9, 3))
    assert w.stage.caption()[-1].endswith("to hit")


def test_names_and_wall_traces_stay_as_chosen_in_a_fight(window):
    w = window(YARD, KIT)
    settings.current().traces = False
    w.keys("i")
    fight(w)
    assert "Sela" in [token.name for token in shapes(w, Token)]
    assert '"names": true' in (settings.data_folder() / "settings.json").read_text()
    w.keys("v")
    assert (w.stage.composer.overlay, settings.current().speed) == (False, 1)


def test_a_muzzle_flash_is_no_token(window):
    sides = '[figures.S]\nside="blue"\ninitiative=99\n[figures.E]\nside="red"\nhealth=90\nlamp_m=1'
    w = window("S.........E", sides)
    w.click("tool:lamp", "light:dark")
    referee = fight(w, fog=True)
    w.keys("f")
    w.wait(3)
    w.app.show(SkirmishScreen(w.app, referee, "red"))
    assert [token.mark for token in shapes(w, Token)] == ["E"]
    assert Sprite("tiles/flash", (0.5, 0.5)) in shapes(w, Sprite)


def test_files_show_large_figures_conditions_and_smoke():
    scene = open_file("tests/samples/characters-1.toml").scene
    assert ">Da 2<" in svg(Poster(Composer().compose(scene), (11, 4)))
    line = game_of(scene).assess(scene, Shot(scene.by_mark["S"], scene.by_mark["O"])).line
    rows = plain.drawing(Exhibit(scene, line=line))
    assert "".join(rows[:10]).count("O") == 4
    assert "; a grenade's smoke" in "\n".join(rows)
    assert any(row.startswith("The line runs from") for row in rows)
