"""What a seat is told of climbs, rises and sloping lines."""

from tactics.picture.shapes import Tag
from tactics.present.data import Intent
from tactics.present.presenter import Presenter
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
