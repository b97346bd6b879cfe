"""The line of fire, rule by rule. Rows are parted by spaces, and S shoots at A."""

import gc
from fractions import Fraction

import numpy as np
import pytest

from benchmarks.towns import town
from tactics.sight.cone import Cone
from tactics.sight.field import field_of_fire
from tactics.sight.index import can_stand, clear
from tactics.sight.line import is_blocked, spot_in_view
from tests.boards import cover, line, scene, squares, walls


def test_one_corner_touched_is_free():
    assert cover("""
        S#.
        ...
        ..A
    """) == "none"  # fmt: skip


def test_two_corners_on_the_same_side_block():
    assert cover("""
        S#..
        ..#.
        ....
        ...A
    """) == "full"  # fmt: skip


def test_two_corners_on_opposite_sides_block():
    assert cover("""
        S#..
        ....
        .#..
        ...A
    """) == "full"  # fmt: skip


def test_a_shot_does_not_slip_between_walls_that_meet_at_a_corner():
    pinched = line(scene("S# #A"))
    assert [touch.at for touch in pinched.trace.touches] == [(1, 1), (1, 1)]
    assert (pinched.cover, pinched.blocked_at) == ("full", (1, 1))


def test_touches_are_listed_up_to_where_the_line_enters_cover():
    found = line(scene("S#... ..... ..#.. ....# ....A"))
    assert [touch.at for touch in found.trace.touches] == [(1, 1)]
    assert found.blocked_at == (2, 2)


@pytest.mark.parametrize("grid", ["S#. ..A", "S# .A", "S# #A", "S#.. ...A"])
def test_swapping_the_ends_gives_the_same_full_cover(grid):
    assert cover(grid) == cover(grid.translate(str.maketrans("SA", "AS")))


@pytest.mark.parametrize("metres", [1, 1.524, 0.7])
@pytest.mark.parametrize("shift", [0, 7, 1021])
@pytest.mark.parametrize("rows", [("S#", ".A"), ("#S", "A."), (".A", "S#")])
def test_a_touch_is_free_at_every_place_and_scale(rows, shift, metres):
    grid = " ".join("." * shift + row for row in rows)
    found = line(scene(grid, f"metres_per_square = {metres}"))
    assert (found.cover, len(found.trace.touches)) == ("none", 1)


@pytest.mark.parametrize("glyph", "#+&")
def test_no_line_goes_round_cover_outside_the_map(glyph):
    assert cover(f"S{glyph}A") == "full"


@pytest.mark.parametrize("glyph", "./:~*")
def test_other_ground_is_no_cover(glyph):
    assert cover(f"S.{glyph}A") == "none"


def test_a_wall_behind_or_beside_the_target_is_no_cover():
    assert cover("..#. S.A# ..#.") == "none"


def test_figures_in_the_line_are_partial_cover():
    found = line(scene("SB.C.A"))
    assert (found.cover, [figure.mark for figure in found.figures]) == ("partial", ["B", "C"])


def test_a_grazed_figure_is_nothing():
    assert cover("SB. ... ..A") == "none"


def test_a_figure_that_is_down_is_nothing():
    assert cover("S.B.A", "[figures.B]\nwounds = 11") == "none"


def test_full_cover_wins_over_partial():
    assert cover("S.B#A") == "full"


@pytest.mark.parametrize(
    ("grid", "expected"),
    [("S...=A", "partial"), ("S.%A", "partial"), ("S=...A", "none"), ("S.=.A", "none"),
     ("S=A", "none"), ("S.. ..= ..A", "none"), ("S..A=", "none")],
)  # fmt: skip
def test_low_cover_shelters_only_the_one_next_to_it(grid, expected):
    assert cover(grid) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        pytest.param([[(2, 0), (2, 1)]], "full", id="crossed"),
        pytest.param([[(1, 0.5), (2, 0.5)]], "full", id="run along"),
        pytest.param([[(2, 0), (2, 0.5)]], "none", id="one end"),
        pytest.param([[(2, 0), (2, 0.5)], [(3, 1), (3, 0.5)]], "full", id="two ends"),
        pytest.param([[(1, 0), (2, 0.5)], [(3, 0), (2, 0.5)]], "none", id="two ends in one point"),
        pytest.param([[(2, 0), (2, 0.5)], [(2, 1), (2, 0.5)]], "full", id="a joint"),
        pytest.param([[(2, 0), (2, 0.501)]], "none", id="rounded onto the line"),
        pytest.param([[(2, 0), (2, 0.503)]], "full", id="rounded past the line"),
        pytest.param([["door", (2, 0), (2, 1)]], "full", id="door"),
        pytest.param([["window", (2, 0), (2, 1)]], "none", id="window"),
    ],
)
def test_thin_walls(lines, expected):
    board = scene("S...A", walls(*lines))
    assert line(board).cover == expected
    assert field_of_fire(board.board, (0, 0))[0, 4] == (expected == "none")


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        pytest.param([(4, 0), (4, 1)], "partial", id="exactly 1.5 from the target"),
        pytest.param([(3.99, 0), (3.99, 1)], "none", id="further"),
        pytest.param([(5, 0), (5, 0.5), (5, 1)], "partial", id="at a joint"),
        pytest.param([(5, 0), (5, 0.5)], "none", id="its end touched"),
        pytest.param([(4.5, 0.5), (5, 0.5)], "none", id="run along"),
        pytest.param([(5.5, 0), (5.5, 1)], "partial", id="through the target"),
        pytest.param([(5.5, 0), (5.5, 0.5)], "none", id="ending on the target"),
        pytest.param([(5, 0.5), (5.5, 0.5), (6, 0.5)], "none", id="in line, cut at the target"),
    ],
)
def test_a_thin_low_wall_shelters_when_crossed_near_the_target(points, expected):
    assert cover("S....A", walls(points, kind="low")) == expected


def test_a_thin_low_wall_near_both_shelters_neither():
    assert cover("S..A", walls([(2, 0), (2, 1)], kind="low")) == "none"


def test_nobody_stands_on_a_centre_that_a_wall_runs_through():
    board = scene("S.=.", walls([(1.5, 0), (1.5, 0.5)])).board
    assert [can_stand(board, (x, 0)) for x in range(5)] == [True, False, False, True, False]


def test_a_cone_of_length_four_has_twelve_squares():
    drawn = "....x. ..xxx. .xxxx. ..xxx. ....x."
    expected = np.array([[glyph == "x" for glyph in row] for row in drawn.split()])
    board = scene(drawn.replace("x", ".")).board
    assert squares(Cone((0, 2), (5, 2), Fraction(4)).squares(board)) == squares(expected)


@pytest.mark.parametrize("origin", [(0, 0), (47, 47), (47, 0), (22, 25)])
def test_the_field_holds_out_to_the_edge_of_the_table_of_directions(origin):
    board = town(48, seed=3).board
    expected = {at for at in squares(clear(board)) if not is_blocked(board, origin, at)}
    assert expected
    assert squares(field_of_fire(board, origin)) == expected


def test_looking_for_a_spot_leaves_nothing_on_the_board_that_tells_from_where():
    board = scene("...#. ...#. ....+", walls([(2, 0), (2, 1)])).board

    def held():
        found, pending = {}, [board]
        while pending:
            value = pending.pop()
            if id(value) not in found and not isinstance(value, type):
                found[id(value)] = value
                pending += gc.get_referents(value)
        return found

    assert spot_in_view(board, [(0, 2)], (4, 2))
    before = held()
    assert [spot_in_view(board, [at], (4, 2)) for at in ((1, 2), (2, 0))] == [True, False]
    assert held().keys() == before.keys()
