"""The window loses nothing: no file, no name, no figure of a selection, and no mode."""

from pathlib import Path

import pygame
import pytest
from PIL import Image

from tactics.formats.load import open_file
from tactics.referee.autosave import Autosaver, autosaves
from tactics.referee.backlog import Backlog
from tactics.referee.referee import Referee
from tactics.referee.saves import save_fight
from tactics.system import settings
from tactics.window.toolkit.file_dialog import FileDialog
from tests.formats.test_nothing_lost import NAMES
from tests.window.driver import Driver
from tests.window.test_game_master import menu
from tests.window.test_skirmish import fight

HALL = """
[map]
file = "hall.csv"
picture = "hall.png"
light = "dim"
burning = [{ effect = "smoke", at = [5, 2], radius_m = 1, rounds = 3 }]
[figures]
A = { side = "blue", wounds = 1, portrait = "face.png" }
B = { side = "blue", wounds = 2 }
g = { side = "red", wounds = 1 }
"""


@pytest.fixture
def w(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hall.toml").write_text(HALL)
    Path("hall.csv").write_text("A,.,B,.,.,g\n.,.,.,.,.,.\n.,.,.,.,.,.\n")
    for name in ("hall.png", "face.png"):
        Image.new("RGB", (120, 60), "teal").save(name)
    return Driver(tmp_path / "hall.toml")


def save_as(w, name):
    w.fill("name", str(name))
    w.keys("return")


def start_a_fight(w):
    w.click("free", "ok")
    assert w.screen.referee.free and not w.dialog


DIALOGS = {
    "save as": (lambda w: w.keys("ctrl+shift+s"), ".toml"),
    "export": (lambda w: w.click("export", "ok"), ".png"),
    "report": (lambda w: w.click("lab", "report"), ".html"),
    "fight": (lambda w: (start_a_fight(w), w.keys("ctrl+s")), ".fight"),
}


@pytest.mark.parametrize("dialog", DIALOGS)
def test_no_dialog_writes_over_the_open_work(w, dialog, monkeypatch):
    Path("party.roster").write_text("roster = 1\n")
    monkeypatch.setattr(settings.current(), "roster", str(Path("party.roster").absolute()))
    ask, suffix = DIALOGS[dialog]
    ask(w)
    names = ["hall.csv", "hall.png", "face.png", "party.roster"]
    for number, name in enumerate(names if dialog == "save as" else [*names, "hall.toml"]):
        Path(f"link{number}{suffix}").symlink_to(name)
        save_as(w, f"link{number}{suffix}")
        assert isinstance(w.dialog, FileDialog) and f"from link{number}" in w.dialog.problem


def test_a_picture_is_free_once_its_map_is_closed(w):
    Path("other.txt").write_text("S..A\n")
    before = Path("hall.png").read_bytes()
    w.drop(Path("other.txt").absolute())
    while w.dialog:
        w.keys("escape")
    w.click("export", "ok")
    save_as(w, "hall.png")
    w.click("replace")
    assert Path("hall.png").read_bytes() != before


def test_a_fight_warns_of_its_missing_picture_and_is_saved_onto_itself(w):
    save_fight(Referee(w.scene, {}, 1, fog=False, free=True), path := Path("a.fight").absolute())
    Path("hall.png").rename("moved.png")
    w.drop(path)
    assert "hall.png" in w.dialog.text
    w.keys("escape", "ctrl+s")
    save_as(w, path)
    w.click("replace")
    assert "Saved as" in w.app.notice
    Path("moved.png").rename("hall.png")
    w.drop(path)
    assert not w.dialog and w.screen.truth.board.backdrop


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_a_name_stays_whole_when_it_is_typed_and_edited(w, name):
    menu(w, (0, 0), "edit")
    w.fill("name", name)
    w.click("ok")
    assert w.scene.by_mark["A"].name == name
    menu(w, (0, 0), "edit")
    w.click("name")
    w.keys("end")
    w.post(pygame.TEXTINPUT, text=f" {name}!")
    w.keys("backspace")
    w.click("ok", "save")
    assert open_file("hall.toml").scene.by_mark["A"].name == f"{name} {name}"


@pytest.mark.parametrize("fighting", [False, True])
def test_no_letter_changes_the_whole_board(w, fighting):
    if fighting:
        start_a_fight(w)
        w.keys("ctrl+g")
    screen, tried = w.screen, set()
    for tool in (tool.id for tool in screen.rail() if tool.enabled):
        w.click(tool)
        keys = {key for action in screen.actions() for key in action.keys.split()}
        for key in sorted(key for key in keys if len(key.removeprefix("shift+")) == 1):
            before = screen.bench.scene
            w.keys(key)
            while w.dialog:
                w.keys("escape")
            after = screen.bench.scene
            assert len(set(before.figures) - set(after.figures)) <= 1, (tool, key)
            for part in ("board", "rules", "burning", "mission"):
                assert getattr(after, part) == getattr(before, part), (tool, key)
            tried.add(key)
            w.click(tool)
    assert tried >= set("ewn")
    w.click("tool:figure")
    w.keys("ctrl+h")
    assert not any(figure.wounds for figure in screen.bench.scene.figures)


@pytest.mark.parametrize("fighting", [False, True])
def test_the_menu_is_for_all_the_selected_and_one_step(w, fighting):
    if fighting:
        start_a_fight(w)
        w.keys("ctrl+g")
    w.click("tool:figure")
    w.drag((0.1, 1.5), (2.5, 0.5))
    bench = w.screen.bench

    def each(value):
        return [value(figure) for figure in bench.scene.figures]

    def undone(value):
        now = each(value)
        w.keys("ctrl+z")
        assert bench.scene.figures == start
        return now

    start = bench.scene.figures
    menu(w, (0, 0), "wound")
    w.fill("amount", "3")
    w.click("ok")
    assert undone(lambda f: f.wounds) == [4, 5, 1]
    menu(w, (2, 0), "heal", "ok")
    assert undone(lambda f: f.wounds) == [0, 1, 1]
    menu(w, (0, 0), "hide")
    assert undone(lambda f: f.hidden) == [True, True, False]
    menu(w, (0, 0), "side")
    w.keys("down", "return")
    assert undone(lambda f: f.side) == ["red"] * 3
    menu(w, (0, 0), "remove")
    assert undone(lambda f: f.mark) == ["g"]
    menu(w, (0, 0), "condition")
    w.keys("return", "return")
    assert each(lambda f: len(f.conditions)) == [1, 1, 0]
    menu(w, (0, 0), f"lift:{bench.scene.figures[0].conditions[0].name}")
    assert bench.scene.figures == start
    menu(w, (5, 0), "wound", "ok")  # one that is not selected stands for itself
    assert undone(lambda f: f.wounds) == [1, 2, 2]
    w.click("tool:door")  # which does not show the selection
    menu(w, (0, 0), "wound", "ok")
    assert each(lambda f: f.wounds) == [2, 2, 1]


def test_a_fight_left_in_game_masters_mode_resumes_so_and_paused():
    w = fight("A....g", fog=False, A={"health": 900})
    w.keys("ctrl+g")
    w.click("end")
    w.wait(3)
    assert w.screen.referee.to_act == "red"
    given = len(w.screen.referee.entries)
    w.keys("ctrl+w")
    w = Driver()
    w.drop(autosaves()[0])
    w.wait(5)
    assert w.screen.mastering and len(w.screen.referee.entries) == given
    w.keys("space")
    w.wait(5)
    assert len(w.screen.referee.entries) > given
    w.keys("ctrl+g", "ctrl+w")  # nothing but the mode has changed since the last autosave
    w.drop(autosaves()[0])
    assert not w.screen.mastering


def test_no_fight_loses_its_last_autosave(w):
    referee, last = Referee(w.scene, {}, 1, fog=False, free=True), set()
    for _sitting in range(62):
        saver = Autosaver(referee, Backlog())
        referee.mastered = not referee.mastered
        assert saver.catch_up()
        last.add(saver.path)
        saver.close()
    assert set(autosaves()) == last
