"""The lab on maps with roofs, ladders and banks."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tactics.cli.analyze import analyze
from tactics.formats.load import open_text
from tactics.lab import high_ground, sides
from tactics.lab.check import check
from tactics.lab.findings import findings
from tactics.lab.ground import ground
from tactics.lab.heat import HeatQuery, heat
from tests.boards import raised, scene, squares

SIDES = '[figures.S]\nside = "blue"\nspeed_m = 6\n[figures.A]\nside = "red"\nspeed_m = 6\n'


def street(grid, heights, more=SIDES):
    return raised(scene(grid, more), heights)


def text(grid, heights, more=""):
    return f'[map]\ngrid = "{grid}"\nheights = "{heights}"\n{more}'


def test_a_flat_map_has_no_vantages():
    assert high_ground.vantages(scene("S...A", SIDES)) == []


def test_a_roof_commands_the_street_and_the_nearer_side_is_first():
    roof, *_starts = high_ground.vantages(street("S<...<...A", "0 0 3 3 3 0 0 0 0 0"))
    assert squares(roof.area) == {(2, 0), (3, 0), (4, 0)}
    assert (roof.share(roof.commanded), roof.dead.any()) == (1, False)
    climb = 10**0.5 + 6
    rounds = {side: found[0] for side, found in roof.arrivals.items()}
    assert rounds == pytest.approx({"blue": (1 + climb) / 12, "red": (4 + climb) / 12})
    assert roof.first == "blue"


def test_a_roof_on_a_hill_is_a_place_of_its_own():
    found = high_ground.vantages(street("S...<..A", "0 0 0 1 1 4 4 4"))
    assert [int(each.area.sum()) for each in found if each.kind != "start"] in (
        [2, 3, 5],
        [3, 2, 5],
    )


def test_equal_ways_make_nobody_first():
    roof, *_starts = high_ground.vantages(street("S<...<A", "0 0 3 3 3 0 0"))
    assert (roof.first, len(roof.arrivals)) == (None, 2)


def test_dead_ground_is_what_the_ground_hides_and_not_what_a_wall_does():
    rows = " / ".join(["4 4 4 0 0 0 0 0 0 0"] * 2)
    found = high_ground.vantages(street(".S.<....A. ....#.####", rows))
    (start,) = (each for each in found if each.side == "blue")
    assert squares(start.dead) == {(3, 0), (4, 0), (3, 1)}


def test_a_roof_without_a_ladder_is_a_finding_even_at_the_edge_of_a_map_with_thin_walls():
    wall = "walls = [{ points = [[5, 0], [5.5, 0]] }]\n"
    board = open_text(text("...S...A", "3 3 0 0 0 0 0 0", wall + SIDES), Path("x.toml")).scene
    (found,) = (each for each in findings(board)[0] if each.kind == "unreachable_ground")
    assert squares(found.area) == {(0, 0), (1, 0)}
    assert "ladder" in found.mend
    roof = high_ground.vantages(board)[0]
    assert (roof.reachable, roof.arrivals) == (False, {})


def test_a_roof_is_not_taken_for_the_map_when_nobody_is_on_it():
    rows = "0 0 0 0 0 / 0 3 3 3 0 / 0 0 0 0 0"
    board = street("..... ..... .....", rows, "walls = [{ points = [[0, 0], [1, 0]] }]")
    assert ground(board).sum() == 12


@pytest.mark.parametrize(("grid", "joined"), [("S...A", False), ("S.<.A", True)])
def test_a_cliff_cuts_a_route_and_a_ladder_joins_it(grid, joined):
    claim = '[[expect]]\nfrom = "S"\nto = "A"\nreachable = true'
    opened = open_text(text(grid, "0 0 0 3 3", claim), Path("x.toml"))
    assert check(opened)[0].passed == joined
    assert any(each.kind == "shut_in" for each in findings(opened.scene)[0]) != joined


def test_a_ladder_is_a_way_in():
    mission = "[skirmish]\nzones.roof = { at = [4, 0], size = [2, 1] }\n"
    mission += 'objectives = [{ side = "blue", kind = "hold", zone = "roof", rounds = 1 }]\n'
    rows = " / ".join(["0 0 0 3 3 3"] * 2)
    blue, _red = sides.measured(street("S.<... A.....", rows, SIDES + mission))
    (way,) = blue.ways
    assert (way.entrance, way.only) == ((3, 0), True)


@pytest.mark.parametrize(
    ("grid", "heights", "cover"),
    [
        ("S....A", "3 0 0 0 0 0", 0),  # a drop
        ("S....A", "0 1 0 0 0 0", 1),  # a bank
        ("S=...A", "1 0 0 0 0 0", 0),  # a barrel below
        ("S=...A", "0 0 0 0 0 1", 1),
        ("S=..<A", "0 0 0 0 0 3", 0),  # looked into from above
    ],
)
def test_cover_at_the_start_follows_the_ground(grid, heights, cover):
    board = street(f"{grid} ......", f"{heights} / 0 0 0 0 0 0")
    assert sides.measured(board)[0].cover_at_start == cover


def test_the_longest_line_slopes():
    assert heat(street("S..<A", "0 0 0 0 3"), HeatQuery("longest")).values.max() == 5


def test_a_corner_that_the_line_passes_over_is_no_finding():
    def kinds(heights):
        return {each.kind for each in findings(street("S& .A", heights))[0]}

    assert "two_corners" in kinds("0 0 / 0 0")
    assert "two_corners" not in kinds("1 0 / 1 1")


@pytest.mark.parametrize(("limits", "holds"), [("[0.7, 0.75]", True), ("[0, 0.5]", False)])
def test_a_hidden_share_can_be_claimed(limits, holds):
    claim = f'[[expect]]\nfrom = "S"\nto = "A"\nhidden_share = {limits}'
    (result,) = check(open_text(text(".S...A", "4 4 4 0 0 0", claim), Path("x.toml")))
    assert result.passed == holds
    assert holds or "74.1%" in result.problems[0]


def test_analyze_tells_of_heights_in_json_and_on_its_page(tmp_path):
    path, page = tmp_path / "roof.toml", tmp_path / "roof.html"
    path.write_text(text(".S.<...A", "4 4 4 0 0 0 0 0", SIDES))
    done = CliRunner().invoke(analyze, [str(path), "--json", "-o", str(page)])
    roof, blue, _red = json.loads(done.stdout)["vantages"]
    assert (roof["at"], roof["height_m"], roof["first"]) == ([2, 0], 4, "blue")
    assert blue["dead_ground"] == [[3, 0], [4, 0]]
    assert "The start of blue" in page.read_text()
