"""Heights, tops and ladders in files."""

import json
import random
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from tactics.engine import commands
from tactics.engine.apply import edited
from tactics.formats import uvtt_writing
from tactics.formats.files import FileError
from tactics.formats.load import open_text
from tactics.formats.save import save, scenario_text
from tactics.model.terrain import Terrain
from tests import boards

SAMPLE = Path(__file__).parents[1] / "samples" / "roof-1.toml"
GROUND = [[4000, 0, -1500], [250, 0, 12000]]


def opened(path):
    return open_text(path.read_text(), path)


def with_heights(text, grid="... ..."):
    return boards.scene(grid, f'heights = """\n{text}"""')


def test_the_sample_reads_and_is_written_again_whole():
    scene = opened(SAMPLE).scene
    board = scene.board
    assert [board.ground_at(at) for at in ((1, 0), (3, 0), (6, 2), (7, 2))] == [4, 0, -1.5, 0.25]
    assert board.terrain_at((3, 0)) is Terrain.LADDER
    assert (board.walls[0].top_m, board.tops.wall_m) == (Fraction(6, 5), Fraction(5, 2))
    assert scene.by_mark["S"].height_m == Decimal("1.65")
    again = open_text(scenario_text(scene, SAMPLE), SAMPLE).scene
    assert (again.board, again.by_mark) == (board, scene.by_mark)


@pytest.mark.parametrize(
    "text",
    [
        "4 0 -1.5\n.25 0 12\n",
        "4\t0\t-1,5\n0,25\t0\t12\n",
        "4;0;−1,5\n0,25;0;12",
        "4;;-1,50;;\n;;;;\n0,250;;12;;\n",
        "4\t\t-1.5\n\n\n0.25\t\t12.0000\n",
        "\t4\t0\t-1.5\n\t0.25\t0\t12\n\t",
        "4\t\t0\t-1.5\n0.25\t0\t\t12\n",
        "\n  4,0   0,0  –1,5 \n\n  0,25\xa00   +12\n  ",
        "4E+00 0 -1,5e0\n2.5E-01 0 \uff11\uff12\n",
        "4,0,-1.5\n0.25, 0, 12\n",
        '4,0,"-1,5"\n"0,25",0,12\n',
    ],
)
def test_heights_read_as_spreadsheets_and_people_write_them(text):
    assert with_heights(text).board.ground.tolist() == GROUND


def test_a_row_of_empty_cells_is_level_where_the_map_needs_it():
    assert with_heights(";;\n1;;\n").board.ground.tolist() == [[0, 0, 0], [1000, 0, 0]]
    assert with_heights("1,5\n2\n", ". .").board.ground.tolist() == [[1500], [2000]]


@pytest.mark.parametrize(
    ("text", "line", "row", "column", "cause"),
    [
        ("0 0 0\n\n0 roof 0\n", 10, 2, 2, "'roof' is not a number"),
        ("0 0 nan\n0 0 0\n", 8, 1, 3, "is not a number"),
        ("0 0 0\n0 0\n", 9, 2, 3, "3 squares wide, but this row of heights has 2"),
        ("0;;0;1\n0 0 0\n", 8, 1, 4, "this row of heights has 4"),
        ("0 0 0\n", 8, 2, 1, "has 2 rows, but its heights have 1"),
        ("0 0 0\n" * 3, 10, 3, 1, "its heights have 3"),
        ("0 0 0\n-1000.001 0 0\n", 9, 2, 1, "not between -1000 and 1000"),
        ("0 0.0005 0\n0 0 0\n", 8, 1, 2, "finer than a millimetre"),
    ],
)
def test_bad_heights_are_named_by_row_and_column(text, line, row, column, cause):
    with pytest.raises(FileError) as caught:
        with_heights(text)
    assert f"line {line} (map.heights, row {row}, column {column})" in str(caught.value)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("walls = [{ points = [[1, 0], [1, 1]], top_m = 0 }]", "top_m.*not between"),
        ("walls = [{ points = [[1, 0], [1, 1]], top_m = 1.0001 }]", "top_m.*millimetre"),
        ("[figures.S]\nheight_m = 1001", "height_m.*not between"),
        ('heights = """\n0 0 0\n0 2 0"""\n[figures.S]\nsquares = 2', "squares.*differ in height"),
        ("[house.tops]\nsmoke_m = -1", "smoke_m.*not between"),
    ],
)
def test_tops_and_figures_keep_to_the_same_limits(more, said):
    with pytest.raises(FileError, match=said):
        boards.scene("S.. ...", more)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('grid = """\n..\nheights = """\n0 1\n"""', "line 2: the grid that starts here"),
        ('grid = """\n..\n"""\nheights = """\n0 1\n', "line 5: the heights that start here"),
    ],
)
def test_rows_without_their_closing_quotes_are_named(text, said):
    with pytest.raises(FileError, match=said):
        open_text(f"[map]\n{text}", SAMPLE)


def test_a_legend_may_give_the_ladders_glyph_another_meaning(tmp_path):
    found = open_text(boards.source(".<.", 'legend = { "<" = "wall" }'), tmp_path / "a.toml")
    assert found.scene.board.terrain_at((1, 0)) is Terrain.WALL
    scene = edited(found.scene, commands.Paint(((0, 0),), Terrain.LADDER))
    save(scene, found.path, found)
    assert opened(found.path).scene.board == scene.board


def test_saving_keeps_comments_and_aligns_the_columns(tmp_path):
    found, path = opened(SAMPLE), tmp_path / "roof.toml"
    save(replace(found.scene, title="Another"), path, found)
    assert "4 4 4 0 0 0    0 0\n" in path.read_text()
    scene = edited(found.scene, commands.SetHeights(((0, 1),), (Fraction("-10.125"),)))
    save(scene, path, found)
    rows = "      4 4 4 0 0 0    0    0\n-10.125 4 4 0 0 0    0    0\n      0 0 0 0 0 0 -1.5 0.25\n"
    assert f'heights = """\n{rows}"""  # in metres\n' in path.read_text()
    assert path.read_text().startswith("# A roof of 4 m")
    save(replace(scene, board=scene.board.changed(heights=b"")), path, found)
    assert "heights" not in path.read_text()


def test_any_ground_survives_being_written():
    rng, flat = random.Random(1), boards.scene(" ".join(["." * 20] * 20))
    ground = np.array([rng.randint(-(10**6), 10**6) // 10 ** rng.randrange(7) for _ in range(400)])
    ground[:3] = 10**6, -(10**6), 1
    scene = replace(flat, board=flat.board.with_ground(ground.reshape(20, 20)))
    assert open_text(scenario_text(scene, SAMPLE), SAMPLE).scene.board == scene.board


def test_a_map_from_a_file_takes_heights_and_stays_in_its_file(tmp_path):
    (tmp_path / "yard.txt").write_text(".<.\n...\n")
    path = tmp_path / "yard.toml"
    path.write_text('[map]\nfile = "yard.txt"\n')
    found = opened(path)
    scene = boards.raised(found.scene, "4 0 -1.5 / 0.25 0 12")
    found = save(scene, path, found)
    assert "yard.txt" in path.read_text()
    assert opened(path).scene.board.ground.tolist() == GROUND
    save(scene, path, found, standalone=True)
    assert "yard.txt" not in path.read_text()
    assert opened(path).scene.board == scene.board


def test_heights_move_with_a_map_that_is_resized():
    scene = with_heights("4 0 -1.5\n0.25 0 12")
    after = edited(scene, commands.Resize((3, 3), (1, 1))).board
    assert after.ground.tolist() == [[0, 0, 0], [0, 4000, 0], [0, 250, 0]]
    assert edited(scene, commands.Resize((1, 2), (-1, 0))).board.is_flat


def test_universal_vtt_lists_what_it_loses():
    text, lost = uvtt_writing.written(opened(SAMPLE).scene, lambda _pixels: b"")
    assert len(json.loads(text)["line_of_sight"]) == 1
    assert {
        "Squares of raised or sunken ground become level: 8.",
        "Walls and doors lose their tops, and rise without end: 1.",
        "Ladders become floor: 1.",
    } <= set(lost)
