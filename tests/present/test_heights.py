"""What a seat is told of climbs, rises and sloping lines."""

import numpy as np
import shapely

from tactics.games.verdict import Grade
from tactics.picture import evidence, side_view
from tactics.picture.shapes import Tag
from tactics.present.data import Intent
from tactics.present.presenter import Presenter
from tactics.sight import pools
from tests.fights import fight
from tests.present.test_presenter import BLUE, asked, middle

ROOF = 'heights = "4 4 4 0 0 0 0 0"'


def test_the_ruler_gives_the_rise_and_the_true_distance():
    preview = asked(fight("S......A", ROOF), BLUE, "ruler", (2, 0), (5, 0))
    assert preview.title.endswith(" 5 m")
    assert preview.lines[0] == "4 m lower, and 3 m away on the plan."
    assert preview.side_view.line.slope.rise_m == -4


def test_a_question_has_a_side_view_only_where_height_plays_a_part():
    match = fight(".S...A..", ROOF)
    assert asked(match, BLUE, "ask", (1, 0), (5, 0)).side_view.target.mark == "A"
    assert asked(match, BLUE, "ask", (7, 0), (5, 0)).side_view is None


def test_a_side_view_leaves_out_a_hidden_figure():
    def between(**hidden):
        match = fight("S..B..A", 'heights = "1 0 0 0 0 0 0"', fog=True, B=hidden)
        view = asked(match, BLUE, "ask", (0, 0), (6, 0)).side_view
        return [each.figure.mark for each in view.profile.uprights if each.figure]

    assert (between(), between(hidden=True)) == (["B"], [])


def test_a_route_tells_each_climb_and_what_it_adds():
    match = fight("S..<...A", 'heights = "0 0.75 1.5 1.5 2.75 2.75 0 0"', S={"speed_m": 12})
    preview = Presenter(match, BLUE, None).preview(Intent("act", middle(4)))
    assert preview.lines[:2] == [
        "Going 1.5 m uphill costs 0.5 m more.",
        "Climbing 1.25 m up the ladder costs 3.1 m more.",
    ]
    assert "+1.25 m costs 3.1 m more" in [s.text for s in preview.over if isinstance(s, Tag)]


def test_a_ladder_that_takes_a_whole_turn_says_so():
    def told(heights):
        match = fight("S<" + "." * 14 + "A", f'heights = "0 0{heights * 15}"')
        return Presenter(match, BLUE, None).preview(Intent("act", middle(15))).title

    assert told(" 4").startswith("This ladder takes a whole turn")
    assert told(" 1.5") == "That square cannot be reached in this turn."


def test_a_figure_imagined_elsewhere_is_not_in_its_own_way():
    match = fight(".S.....A", 'heights = "1 1 1 1 1 1 0.5 0.5"')
    preview, scene = asked(match, BLUE, "ask", (0, 0), (7, 0)), match.view(BLUE).scene
    [shading] = evidence.field(scene, preview.field_of)
    assert shading.values[0, 3] == Grade.FREE
    uprights = side_view.beside(scene, preview.attack).profile.uprights
    assert [each.figure for each in uprights if each.figure] == []


def test_a_page_is_sent_the_fog_of_dead_ground_with_sight_all_round_it():
    rows = ["S" if y == 12 else "." for y in range(25)]
    ground = np.zeros((25, 25), np.int32)
    ground[10:15, 10:15] = 4000
    scene = fight(
        " ".join("." * 12 + mark + "." * 12 for mark in rows[:-1]) + " A" + "." * 24
    ).scene
    rings = pools.overlooked(scene.board.with_ground(ground), (12, 12))
    inside = [
        [shapely.Polygon(ring).contains(shapely.Point(x, 12.5)) for ring in pools.merged(rings)]
        for x in (12.5, 15.5, 24.5)
    ]
    assert [sum(each) % 2 for each in inside] == [1, 0, 1]
