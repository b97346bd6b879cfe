"""What is saved loads as the same scene, and keeps what a person wrote."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest

from tactics.engine import commands
from tactics.formats.load import open_file
from tactics.formats.save import save
from tactics.model.board import Light, Wall
from tactics.model.scene import Options
from tactics.model.terrain import Terrain
from tactics.system import bundled
from tactics.system.errors import TacticsError
from tests.boards import SAMPLE, now, prepared, random_night, scene

YARD = open_file(SAMPLE)


def in_order(board):
    return replace(board, figures=tuple(sorted(board.figures, key=lambda figure: figure.mark)))


def reloaded(board, path, source=None):
    save(board, path, source)
    return in_order(open_file(path).scene)


@pytest.mark.parametrize("path", [SAMPLE, *bundled.scenarios()], ids=lambda path: path.stem)
def test_a_scenario_survives_being_written_afresh(path, tmp_path):
    board = open_file(path).scene
    assert reloaded(board, tmp_path / "a.toml") == in_order(board)


@pytest.mark.parametrize("seed", range(10))
def test_a_random_scene_survives(seed, tmp_path):
    board = random_night(seed)
    assert reloaded(board, tmp_path / "a.toml") == in_order(board)


def test_awkward_text_survives(tmp_path):
    board = replace(scene("S.ä", S={"name": 'Bob "the \\ Gun" #1'}), title="'''ü\"\"\"")
    assert reloaded(board, tmp_path / "a.toml") == in_order(board)


def test_every_digit_of_a_length_survives(tmp_path):
    board = scene("S.A", "metres_per_square = 0." + "3" * 40)
    assert reloaded(board, tmp_path / "a.toml") == in_order(board)


def test_an_unchanged_scenario_is_saved_as_it_was_typed(tmp_path):
    assert save(YARD.scene, tmp_path / "a.toml", YARD).text == YARD.text


EDITS = {
    "shot": commands.Fire("S", "B"),
    "moved": commands.PutFigure(replace(YARD.scene.by_mark["S"], at=(3, 2))),
    "added": commands.PutFigure(replace(YARD.scene.stand_in((0, 3), "C"), side="red")),
    "added with a mark of the legend": commands.PutFigure(YARD.scene.stand_in((0, 3), "X")),
    "removed": commands.RemoveFigure("S"),
    "painted": commands.Paint(((3, 1),), Terrain.WATER),
    "door": commands.UseDoor(YARD.scene.board.walls[1]),
    "wall": commands.ChangeWalls(add=(Wall(((0, 3), (2.25, 3))),)),
    "walls removed": commands.ChangeWalls(remove=YARD.scene.board.walls[2:]),
    "lamps": commands.SetLamps(()),
    "settings": commands.Configure("New", "steps", Light.BRIGHT, Fraction(2), Options()),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_scenario_keeps_its_comments(edit, tmp_path):
    after, path = now(prepared(YARD.scene, EDITS[edit], faces=[20, 1, 3])), tmp_path / "a.toml"
    assert reloaded(after, path, YARD) == in_order(after)
    saved = path.read_text(encoding="utf-8")
    assert [comment for comment in re.findall(r"# \w.*", YARD.text) if comment not in saved] == []


@pytest.mark.parametrize("edit", ["door", "wall", "shot"])
def test_a_comment_stays_beside_what_has_not_changed(edit, tmp_path):
    after = now(prepared(YARD.scene, EDITS[edit], faces=[20, 1, 3]))
    saved = save(after, tmp_path / "a.toml", YARD).text
    assert '  { points = [[4, 3], [4, 4]], kind = "low" }, # the fence\n' in saved


def test_a_scenario_saved_elsewhere_does_not_lose_its_map(tmp_path):
    (tmp_path / "yard.txt").write_text("S#A")
    (tmp_path / "a.toml").write_text('# mine\n[map]\nfile = "yard.txt"\n')
    (tmp_path / "other").mkdir()
    opened = open_file(tmp_path / "a.toml")
    assert reloaded(opened.scene, tmp_path / "other" / "b.toml", opened) == in_order(opened.scene)


def test_a_save_that_fails_says_so_and_leaves_nothing_behind(tmp_path):
    (tmp_path / "a.toml").mkdir()
    for path in (tmp_path / "a.toml", tmp_path / "gone" / "a.toml"):
        with pytest.raises(TacticsError, match=r"a\.toml"):
            save(YARD.scene, path)
    assert [path.name for path in tmp_path.iterdir()] == ["a.toml"]
