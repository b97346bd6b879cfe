import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree as ET

import pytest

from tactics.cli import check as checking
from tactics.engine import commands
from tactics.engine.apply import edited
from tactics.engine.resize import resized
from tactics.engine.skirmish.setup import fightable
from tactics.formats.load import open_file
from tactics.formats.save import save
from tactics.model.scene import Expectation
from tests.boards import SAMPLE, source

ROOMS = "S..#...#. ...+..A#. B..#...#."
MORE = """
[figures.S]
side = "blue"
[figures.A]
side = "red"
[skirmish]
rounds = 2
zones.west = { at = [0, 0], size = [2, 3] }
zones.east = { at = [5, 0], size = [2, 3] }
"""
CONE = 'from = "S"; aim = [0, 2]; length_m = 4; '
ZONES = 'from = "west"; to = "east"; '
WINS = 'side = "blue"; games = 2; ai = "random"; '
HOLDS, FAILS = ZONES + "line = false", ZONES + "line = false; doors_open = true"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*entries, name="a.toml", grid=ROOMS, more=MORE):
    tables = "".join("[[expect]]\n" + entry.replace("; ", "\n") + "\n" for entry in entries)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(source(grid, more + tables), encoding="utf-8")
    return Path(name)


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        (CONE + 'inside = ["B", [0, 1]]; outside = "A"', None),
        (CONE + 'inside = ["A"]', "A is outside, not inside"),
        (CONE + 'outside = ["B"]', "B is inside, not outside"),
        ('from = [0, 1]; aim = "A"; length_m = 9; inside = [[3, 1]]; outside = ["A"]', None),
        ('from = "S"; to = "East"; reachable = true', None),
        ('from = "west"; to = "A"; reachable = false', "reachable is true, not false"),
        ('from = "S"; to = [8, 1]; reachable = true', "reachable is false, not true"),
        (HOLDS, None),
        (FAILS, "line is true, not false"),
        (ZONES + "line = true", "line is false, not true"),
        (WINS + "wins = [0, 1]", None),
        (WINS + "wins = [0.1, 0.2]", "not between 10% and 20%"),
    ],
)
def test_each_kind_holds_or_fails_with_a_picture(run, entry, problem):
    ran = run("check", write(entry), "--pictures", "out")
    assert (ran.status, ran.err) == (bool(problem), "")
    assert (problem or "1 passed") in ran.out
    assert ran.out.isascii()
    assert [p.read_bytes()[1:4] for p in Path("out").iterdir()] == [b"PNG"] * bool(problem)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (ZONES + "line = false; reachable = true", "'line' does not belong"),
        (ZONES + "doors_open = true", "also needs: line"),
        ('from = "S"; to = "A"', "expects nothing"),
        (CONE + "inside = []", "inside, outside"),
        (CONE + "inside = [0, 1]", "[[0, 1]]"),
        ('from = "S"; inside = ["A"]', "also needs: aim, length_m"),
        ('from = "west"; to = "eest"; line = false', "Did you mean"),
        ('from = "west"; to = [3, 0]; line = false', "nobody can stand"),
        (WINS + "wins = [0.6, 0.4]", "lower"),
        (WINS + "wins = [40, 60]", "between 0 and 1"),
        ('side = "green"; wins = [0, 1]', "blue, red"),
    ],
)
def test_a_bad_entry_gets_one_message_with_its_line(run, entry, cause):
    ran = run("check", write(HOLDS, entry))
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err
    assert re.search(r"line \d+ \(expect\[2\]", ran.err)


def test_touches_are_numbered_and_a_large_map_is_cropped(run):
    rows = [["."] * 90 for _ in range(90)]
    rows[50][51] = rows[53][52] = "#"
    grid = " ".join(map("".join, rows))
    path = write('from = [1, 1]; to = [88, 88]; cover = "none"', grid=grid, more="")
    drawing = run("check", path, "--json").json["failures"][0]["drawing"]
    board = "".join(row for row in drawing if re.match(r" {2}\d+ ", row))
    assert all(sign in board for sign in ("1#", "2.", "@"))
    assert "2: touch at (52.5, 52.5)" in drawing
    assert drawing[-1].startswith("Showing")
    assert len(drawing) < 32
    assert max(map(len, drawing)) <= 80


def test_a_broken_file_hides_no_other(run):
    write(HOLDS, FAILS, name="all/b & c.toml")
    write(HOLDS, FAILS, name="all/old/b & c.toml")
    Path("all/a.toml").write_text('[map]\n"<\\uffff\\u0001" = 1')
    ran = run("check", "all", "--json", "--junit", "out.xml", "--pictures", "out")
    assert (ran.status, ran.json["passed"], ran.json["failed"]) == (2, 2, 2)
    assert "a.toml" in ran.err
    report = ET.parse("out.xml")
    assert len(report.findall(".//error")) == 1
    assert "@ the line" in report.find(".//failure").text
    assert len(list(Path("out").iterdir())) == 2


def test_junit_is_valid_whatever_the_names(run):
    more = '[figures."<\\uffff"]\nat = [1, 0]\n'
    path = write('from = "<\\uffff"; to = "A"; cover = "none"', more=more)
    assert run("check", path, "--junit", "out.xml").status == 1
    assert ET.parse("out.xml").find(".//testcase").get("name") == "< to A"


def test_watching_follows_maps_new_files_and_broken_versions(run, monkeypatch):
    text = '[map]\nfile = "../{}.txt"\n[[expect]]\nfrom = "S"\nto = "A"\ncover = "none"\n'
    scenario = write(name="all/a.toml")
    scenario.write_text(text.format("one"))
    Path("one.txt").write_text("S.A")

    def edits():
        yield  # nothing has changed, so nothing runs
        yield Path("one.txt").write_text("S.#A")
        yield scenario.write_text(text.format("later"))
        yield
        yield Path("later.txt").write_text("S..A")
        yield write(HOLDS, name="all/b.toml")
        raise KeyboardInterrupt

    steps = edits()
    monkeypatch.setattr(checking, "sleep", lambda _seconds: next(steps))
    ran = run("check", "all", "--watch")
    assert (ran.status, ran.err.count("no such file")) == (0, 1)
    assert re.findall(r"(\d) passed, (\d)", ran.out) == [*map(tuple, ["10", "01", "10", "20"])]


def test_saving_keeps_the_entries_their_order_and_their_comments():
    found = open_file(write(HOLDS + " # ours", 'from = "B"; to = "A"; touches = 0', FAILS))
    scene = edited(found.scene, commands.RemoveFigure("B"))
    scene = replace(scene, expectations=(Expectation("S", "A", "full"),))
    assert "line = false # ours" in save(scene, found.path, found).text
    assert open_file(found.path).scene == scene
    yard = open_file(SAMPLE).scene
    assert len(yard.claims) == 4
    assert open_file(save(yard, Path("new.toml")).path).scene.claims == yard.claims


def test_claims_follow_edits_and_stay_out_of_fights():
    scene = open_file(write(CONE + 'inside = ["B", [0, 1]]', HOLDS)).scene
    assert edited(scene, commands.RemoveFigure("B")).claims[0].inside == ((0, 1),)
    assert edited(scene, commands.RemoveFigure("S")).claims == scene.claims[1:]
    (cone,) = resized(scene, (5, 3), (1, 0)).claims
    assert (cone.aim, cone.inside) == ((1, 2), ("B", (1, 1)))
    assert fightable(scene).claims == ()


def test_the_entries_in_the_manual_can_be_checked(run):
    manual = (SAMPLE.parents[2] / "docs" / "testing.md").read_text(encoding="utf-8")
    entries = re.findall(r"```toml\n\[\[expect\]\]\n(.*?)```", manual, re.DOTALL)
    assert run("check", write(*entries[:-1])).out == "4 passed, 0 failed\n"
    assert run("check", write(FAILS)).out in manual
