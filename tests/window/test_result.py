from dataclasses import replace

import pytest

from tactics.engine.skirmish.commands import EndTurn, Fire, Ready
from tactics.formats.load import open_file
from tactics.lab.simulate import play
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER, Role
from tactics.window.quick.screen import QuickScreen
from tactics.window.skirmish.result import ResultDialog
from tests.window.driver import Driver

DUEL = """
[map]
grid = '''
A.......X
B.......Y
'''
[figures]
A = { name = "Anna", side = "blue", initiative = 400, health = 5 }
X = { name = "Xaver", side = "red", initiative = 300, health = 5 }
B = { name = "Bert", side = "blue", initiative = 200, health = 5, skill = 1 }
Y = { name = "Yara", side = "red", initiative = 100, health = 5 }
"""
HIT = [20, 1, 6]


def scene_of(tmp_path, text=DUEL):
    (path := tmp_path / "duel.toml").write_text(text)
    return open_file(path).scene


def comeback(scene, blue="human", red="greedy"):
    """Anna waits and falls to Xaver; then Bert fells both."""
    referee = Referee(scene, {"blue": blue, "red": red}, 1, fog=False)
    referee.submit(Role("blue"), Ready())
    referee.submit(Role("blue"), EndTurn())
    referee.submit(Role("red"), Fire("X", "A"), HIT)
    referee.submit(Role("red"), EndTurn())
    referee.submit(Role("blue"), Fire("B", "X"), HIT)
    referee.submit(Role("blue"), Fire("B", "Y"), HIT)
    return referee


def ended(referee):
    w = Driver()
    w.app.fight(referee)
    w.frame()
    assert isinstance(w.dialog, ResultDialog)
    return w


@pytest.mark.parametrize(
    ("blue", "red", "title"),
    [
        ("human", "greedy", "Victory"),
        ("greedy", "human", "Defeat"),
        ("human", "human", "Blue wins"),
        ("greedy", "greedy", "Blue wins"),
    ],
)
def test_the_title_is_for_whoever_sat_there(tmp_path, blue, red, title):
    w = ended(comeback(scene_of(tmp_path), blue, red))
    assert w.dialog.title == title
    assert ("other_side" in w.app.ui.places) == (blue != red)


def test_the_story(tmp_path):
    story = ended(comeback(scene_of(tmp_path))).dialog.story
    assert story["blood"] == "First blood came in round 1, when Xaver felled Anna at a stroke."
    assert story["turn"] == "Blue was behind, and turned the fight in round 1, when Yara fell."
    assert story["shot"].startswith("The best shot: Bert hit Xaver from 8 m, with a chance of ")
    assert story["falls"] == "Bert felled Xaver and Yara. Xaver felled Anna."


def test_closed_sheets_keep_the_chances_back(tmp_path):
    scene = scene_of(tmp_path)
    referee = comeback(replace(scene, options=replace(scene.options, closed_sheets=True)))
    story = ResultDialog(Driver().app, referee, [], Role("blue", person=True)).story
    assert story["shot"] == "The best shot: Bert hit Xaver from 8 m."


def test_fog_keeps_back_what_the_seat_did_not_see(tmp_path):
    text = DUEL.replace("A.......X\nB.......Y", "A#B...X\n##....Y").replace('"blue"', '"green"', 1)
    referee, shell = play(scene_of(tmp_path, text + "[skirmish]\nrounds = 6"), {}, 1), Driver().app
    assert "felled" in ResultDialog(shell, referee, [], GAME_MASTER).story["falls"]
    told = ResultDialog(shell, referee, [], Role("green", person=True)).story
    assert told == {"blood": "Nobody was seen to be hurt."}


def test_a_rematch_the_other_side_and_a_new_map(tmp_path):
    old = comeback(scene_of(tmp_path))
    for key, players in (("return", old.players), ("o", {"blue": "greedy", "red": "human"})):
        w = ended(old)
        assert {"replay", "home", "again"} < set(w.app.ui.places)
        w.keys(key)
        new = w.screen.referee
        assert (new.scene, new.players, new.fog, new.result) == (old.scene, players, False, None)
    w = ended(old)
    w.keys("n")
    assert isinstance(w.screen, QuickScreen)
    w.until_offered()
    w = ended(old)
    w.keys("shift+f")
    assert w.screen.referee.free


@pytest.mark.parametrize("red", ["greedy", "human"])
def test_an_order_typed_too_late_leaves_the_result_on_show(tmp_path, red):
    w = ended(comeback(scene_of(tmp_path), red=red))
    for key in ("f", "space", *"trcmuegwqsz1234"):
        w.keys(key)
        assert isinstance(w.dialog, ResultDialog), key
