"""The lab, where a figure covers several squares."""

from pathlib import Path

import pytest

from tactics.engine.footing import fits
from tactics.engine.skirmish.commands import Ready, Throw
from tactics.engine.skirmish.swapping import swapped
from tactics.formats.load import open_text
from tactics.lab.check import check
from tactics.lab.findings import findings
from tactics.lab.heat import HeatQuery, heat, with_doors
from tactics.lab.tally import tally
from tactics.referee.referee import HUMAN, Referee
from tactics.referee.roles import GAME_MASTER
from tactics.system.errors import TacticsError
from tests.boards import source

SIDES = '[figures]\nO = { side = "red", squares = 2 }\nS = { side = "blue" }\n'
CELL = "O..#......\n...+......\n...#.....S"
GATE = CELL.replace("...#.....S", "...+.....S")


def opened(grid, more=""):
    return open_text(source(grid, SIDES + more), Path("large.toml"))


def found(grid, more=""):
    return {finding.kind: finding for finding in findings(opened(grid, more).scene)[0]}


@pytest.mark.parametrize(
    ("grid", "origin", "passes"),
    [(CELL, '"O"', False), (CELL, "[0, 0]", True), (GATE, '"O"', True)],
)
def test_a_way_must_be_wide_enough(grid, origin, passes):
    (result,) = check(opened(grid, f'[[expect]]\nfrom = {origin}\nto = "S"\nreachable = true'))
    assert result.passed == passes


def test_cones_and_lines_take_any_square():
    grid = "..#O.\nS....\n....."
    cone = '[[expect]]\nfrom = "S"\naim = [4, 1]\nlength_m = 4\ninside = "O"\noutside = [[3, 0]]\n'
    line = '[[expect]]\nfrom = "S"\nto = "O"\nline = true\n'
    assert [result.problems for result in check(opened(grid, cone + line))] == [(), ()]
    assert found(grid)["deployment_line"].line == ((3, 1), (0, 1))


def test_a_figure_too_large_for_the_door_is_found():
    goal = '[skirmish]\nzones.out.at = [9, 0]\nobjectives = [{side="red", kind="exit", zone="out"}]'
    stuck = found(CELL, goal)
    assert "O is too large to get out: it can reach 9 squares" in stuck["shut_in"].text
    assert "O is too large" in stuck["unreachable_objective"].text
    assert not found(GATE, goal).keys() & {"shut_in", "unreachable_objective"}


def test_a_door_does_not_close_on_any_of_its_squares():
    assert list(with_doors(opened("O/..\n...S").scene, "closed").by_mark) == ["S"]


def test_firing_positions_ignore_figures():
    grid, question = "O.=...\n......\n.....S", HeatQuery("positions")
    empty = open_text(source(grid.replace("O", ".")), Path("empty.toml")).scene
    assert (heat(opened(grid).scene, question).values == heat(empty, question).values).all()


def test_a_swapped_figure_fits():
    after = swapped(opened(CELL).scene)
    assert (after.by_mark["S"].at, after.by_mark["O"].at) == ((0, 0), (8, 1))
    assert fits(after.board, after.by_mark["O"].body)
    with pytest.raises(TacticsError, match="O is too large"):
        swapped(opened("O.###\n..+.S").scene)


def test_a_blast_counts_in_the_tally():
    kit = '[figures.T]\nside = "blue"\ninitiative = 99\ncarries = ["frag_grenade"]'
    referee = Referee(
        opened("O.....T\n......S", kit).scene, dict.fromkeys(("red", "blue"), HUMAN), 1, fog=False
    )
    for order in (Ready(), Throw("T", "frag_grenade", (2, 0))):
        referee.submit(GAME_MASTER, order)
    own = next(record for record in tally(referee) if record.figure.mark == "T")
    assert (own.attacks, own.hits, own.damage) == (1, 1, 6)
