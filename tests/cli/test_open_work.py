"""No command and no Python call writes over a file that the open work was read from."""

import errno
import os
import re
import runpy
import shutil
from pathlib import Path

import pytest
from PIL import Image

import tactics
from tactics.cli import batches, check, simulate
from tactics.formats import roster
from tactics.formats.files import write_atomically
from tactics.formats.load import open_file
from tactics.formats.save import save
from tactics.lab import report

HALL = """
[map]
file = "hall.csv"
picture = "hall.png"
[figures.S]
side = "blue"
portrait = "face.png"
[figures.A]
side = "red"
[[expect]]
from = "S"
to = "A"
cover = "full"
"""
READ = ["hall.toml", "hall.csv", "hall.png", "face.png"]
WRITERS = {
    "simulate hall.toml --games 1 --csv": ".csv",
    "simulate hall.toml --games 1 --maps": ".png",
    "simulate row.toml --against hall.toml --games 1 --csv": ".csv",
    "analyze hall.toml -o": ".html",
    "render hall.toml -o": ".png",
    "convert hall.toml -o": ".toml",
    "convert hall.toml --json -o": ".dd2vtt",
    "check hall.toml --junit": ".xml",
}


@pytest.fixture(autouse=True)
def _hall(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hall.toml").write_text(HALL)
    Path("hall.csv").write_text("S,.,.,A\n.,.,.,.\n")
    Path("row.txt").write_text("S..A\n")
    Path("row.toml").write_text(
        '[map]\ngrid = "S..A"\n[figures.S]\nside = "blue"\n[figures.A]\nside = "red"\n'
    )
    Path("bot.py").write_text("def play(seat):\n    return seat.orders()[0]\n")
    for name in ("hall.png", "face.png"):
        Image.new("RGB", (40, 20), "teal").save(name)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    yield
    assert {path: path.read_bytes() for path in before} == before


@pytest.fixture
def _no_work(monkeypatch):
    def begun(*_arguments):
        pytest.fail("the work began before the refusal")

    monkeypatch.setattr(batches, "finished", begun)
    monkeypatch.setattr(report, "analyze", begun)
    monkeypatch.setattr(check, "check_scenario", begun)


@pytest.mark.usefixtures("_no_work")
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("command", WRITERS)
def test_a_command_refuses_before_its_work(run, command, link):
    for number, name in enumerate(READ):
        link(name, output := f"out{number}{WRITERS[command]}")
        ran = run(*command.split(), output)
        assert (ran.status, ran.out) == (2, "") and "being read" in ran.err, name
    assert not list(Path().glob("*.bak"))


@pytest.mark.usefixtures("_no_work")
@pytest.mark.parametrize(
    "options",
    [
        "--csv hall.csv",
        "--maps hall.png",
        "--csv sub/../hall.csv",
        "--maps here/face.png",
        "--ai red=bot.py:play --csv bot.py",
    ],
)
def test_whatever_the_spelling(run, options):
    Path("sub").mkdir()
    Path("here").symlink_to(".")
    assert "being read" in run("simulate", "hall.toml", "--games", 1, *options.split()).err


def test_names_that_a_command_makes_up_are_guarded_too(run):
    Path("games").mkdir()
    Path("games/game-0.fight").symlink_to("../hall.csv")
    assert "being read" in run("simulate", "hall.toml", "--games", 1, "--save-dir", "games").err
    assert run("check", "hall.toml", "--pictures", "shots").status == 1
    [shot] = Path("shots").iterdir()
    shot.unlink()
    shot.symlink_to("../hall.png")
    assert "being read" in run("check", "hall.toml", "--pictures", "shots").err


def test_a_scenario_with_a_fault_still_guards_its_map(run):
    Path("bad.toml").write_text('[map]\nfile = "hall.csv"\n[figures.Z]\nside = "red"\n')
    assert "being read" in run("check", "bad.toml", "--junit", "hall.csv").err


def test_a_tileset_and_its_image_are_guarded(run):
    Path("set.tsx").write_text(
        '<tileset tilewidth="20" tileheight="20" tilecount="2" columns="2">'
        '<image source="hall.png" width="40" height="20"/></tileset>'
    )
    Path("m.tmx").write_text(
        '<map orientation="orthogonal" width="2" height="1" tilewidth="20" tileheight="20">'
        '<tileset firstgid="1" source="set.tsx"/><layer name="floor" width="2" height="1">'
        '<data encoding="csv">1,2</data></layer></map>'
    )
    assert "being read" in run("render", "m.tmx", "-o", "hall.png").err
    assert "being read" in run("check", "m.tmx", "--junit", "set.tsx").err


@pytest.mark.parametrize("name", [*READ, "bot.py"])
def test_a_python_fight_is_not_saved_over_its_files(name, tmp_path, monkeypatch):
    bot = runpy.run_path(str(tmp_path / "bot.py"))["play"]
    skirmish = tactics.Skirmish(tactics.load("hall.toml"), players={"red": bot})
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(tactics.TacticsError, match="being read"):
        skirmish.save(tmp_path / name)


def test_a_fight_is_saved_onto_itself_but_not_over_its_picture():
    tactics.Skirmish(tactics.load("hall.toml"), seed=1).save("game.sav")
    before, skirmish = Path("game.sav").read_bytes(), tactics.Skirmish.load("game.sav")
    seat = skirmish.seat(skirmish.to_act)
    seat.play(seat.orders()[0])
    skirmish.save("game.sav")
    assert Path("game.sav").read_bytes() != before
    with pytest.raises(tactics.TacticsError, match="being read"):
        skirmish.save("hall.png")


def test_a_scenario_is_saved_onto_itself_but_not_over_its_portrait():
    found = open_file(shutil.copy("hall.toml", "own.toml"))
    assert save(found.scene, found.path, found).path == found.path
    Path("face.toml").symlink_to("face.png")
    with pytest.raises(tactics.TacticsError, match="being read"):
        save(found.scene, Path("face.toml"))


@pytest.mark.parametrize("name", ["party.roster", "face.png"])
def test_a_copy_of_a_roster_spares_the_roster_and_its_portraits(name):
    Path("party.roster").write_text('roster = 1\n[characters.ida]\nportrait = "face.png"\n')
    with pytest.raises(tactics.TacticsError, match="being read"):
        roster.share(roster.read_roster(Path("party.roster")), Path(name))


def test_work_that_is_no_longer_open_refuses_nothing(run):
    shutil.copy("row.txt", "old.txt")
    assert run("sight", "old.txt", "S", "A").status == 0
    tactics.load("old.txt")
    tactics.Skirmish(tactics.load("hall.toml")).save("old.txt")
    write_atomically(Path("old.txt"), "new")
    assert Path("old.txt").read_text() == "new"


def test_a_report_whose_name_was_left_out_costs_no_scenario(run):
    assert "not written over" in run("check", "--junit", "row.toml", "hall.toml").err
    assert "not written over" in run("simulate", "--games", 1, "--csv", "row.toml", "row.txt").err


def test_a_closed_pipe_does_not_cost_a_batch_its_files(run, monkeypatch):
    def closed(*_arguments):
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    monkeypatch.setattr(simulate, "answer", closed)
    assert run("simulate", "row.txt", "--games", 2, "--csv", "games.csv").status == 2
    assert len(Path("games.csv").read_text().splitlines()) == 3


def test_nothing_writes_a_file_behind_the_guard():
    """The exceptions write only the program's own files: its settings, and numba's cache."""
    writes = re.compile(r"""\.write_(text|bytes)\(|\breplace_file\(|open\(.*["'][wxa]b?["']""")
    package = Path(tactics.__file__).parent
    writers = {
        file.relative_to(package).as_posix()
        for file in package.rglob("*.py")
        for line in file.read_text(encoding="utf-8").splitlines()
        if writes.search(line) and "devnull" not in line
    }
    assert writers <= {
        "system/disk.py",
        "formats/files.py",
        "system/settings.py",
        "sight/compiled.py",
    }
