"""The map is the ground that figures can reach, or that is marked."""

from pathlib import Path

import numpy as np
import pytest

from tactics.engine.resize import resized
from tactics.formats.files import FileError
from tactics.formats.load import open_text
from tactics.formats.save import scenario_text
from tactics.lab.findings import findings
from tactics.lab.ground import ground
from tactics.lab.heat import MEASURES, HeatQuery, heat
from tactics.lab.report import survey
from tactics.model.mission import Zone
from tests.boards import scene, walls

EMPTY = "........ " * 7
MANNED = "........ " * 2 + "..S..... ....=... .....A.. " + "........ " * 2
CRYPT = walls([(2, 2), (6, 2), (6, 5), (2, 5), (2, 2)])
SIDES = '[figures.S]\nside = "blue"\n[figures.A]\nside = "red"\n'


@pytest.mark.parametrize(("grid", "sides"), [(MANNED, SIDES), (EMPTY, "")])
def test_the_rock_round_a_dungeon_is_not_the_map(grid, sides):
    board, outside = scene(grid, CRYPT + sides), np.ones((7, 8), bool)
    outside[2:5, 2:6] = False
    assert not {f.kind for f in findings(board)[0]} & {"shut_in", "unreachable_ground"}
    assert "squares: 44" in survey(board).not_examined[-1]
    for measure in MEASURES:
        assert not heat(board, HeatQuery(measure, side="blue")).values[outside].any()
    assert heat(board, HeatQuery("exposure", sample=3)).values.max() == ground(board).sum()


@pytest.mark.parametrize(("size", "found"), [("[4, 3]", False), ("[4, 2]", True)])
def test_the_inside_of_a_van_is_no_ground_that_was_cut_off(size, found):
    van = f'props = [{{ look = "van", at = [2, 2], size = {size} }}]\n'
    board = scene("S......A " + "........ " * 6, CRYPT + van + SIDES)
    assert ("unreachable_ground" in [each.kind for each in findings(board)[0]]) == found
    assert any("can reach" in gap for gap in survey(board).not_examined) == found


def test_nobody_is_offered_an_island_to_fire_from():
    board = scene("S.#~.~#.. ..#~~~#.. ......... ..#...#..")
    found = heat(board, HeatQuery("positions"))
    assert found.values[0, 4] == 0 < found.values[2, 4]
    assert "unreachable_ground" in [finding.kind for finding in findings(board)[0]]


def test_a_zone_that_juts_into_the_rock_is_found_and_adds_no_ground():
    zone = '[skirmish]\nzones.in = { at = [1, 2], size = [3, 2] }\ndeploy.blue = "in"'
    board = scene(MANNED, CRYPT + SIDES + zone)
    assert ground(board).sum() == 11
    assert ("unreachable_ground", True) in [(f.kind, f.serious) for f in findings(board)[0]]


@pytest.mark.parametrize(
    ("grid", "mark", "squares"),
    [
        (EMPTY, "{ at = [0, 0] }", 44),
        (EMPTY, "{ at = [0, 0], size = [4, 4] }", 16),
        (MANNED, "{ at = [0, 0], size = [4, 4] }", 4),
    ],
)
def test_marked_ground_counts_and_is_saved(grid, mark, squares):
    board = scene(grid, f"{CRYPT}[skirmish]\nground = [{mark}]")
    assert ground(board).sum() == squares
    path = Path("a.toml")
    assert open_text(scenario_text(board, path), path).scene.mission == board.mission


def test_a_mark_stays_on_the_map():
    board = scene(EMPTY, "[skirmish]\nground = [{ at = [0, 0] }, { at = [3, 3] }]")
    assert resized(board, (7, 7), (-1, 0)).mission.ground == (Zone((2, 3)),)
    with pytest.raises(FileError, match=r"ground.*outside the map"):
        scene(EMPTY, "[skirmish]\nground = [{ at = [8, 0] }]")


def test_a_map_with_no_floor():
    assert findings(scene("## ##")) == ([], 0)
