"""What is written on and beside tokens can be read, told apart, and covers nothing."""

import math
from dataclasses import replace
from itertools import combinations

import pytest

from tactics.model.kit import Condition
from tactics.model.mission import Mission, Objective, ObjectiveKind, Zone
from tactics.picture import labels, palette
from tactics.picture.evidence import label_on
from tactics.picture.fights import zones
from tactics.picture.labels import box_of
from tactics.picture.shapes import Strokes, Tag, Token
from tactics.picture.tokens import token
from tactics.picture.trimmings import trimmed
from tactics.picture.view import Composer
from tactics.system.i18n import LANGUAGES, speaking
from tactics.words import abbreviations
from tests.boards import scene


@pytest.mark.parametrize("step", [(1, 0), (0, 1)])
@pytest.mark.parametrize("zoom", [18, 30, 90])
def test_six_guards_shoulder_to_shoulder_can_all_be_read(step, zoom):
    guards = tuple(
        Token((n * step[0], n * step[1]), (9, 9, 9), "", "standing", "bow", name=f"Guard {n}")
        for n in range(6)
    )
    tags = [shape for shape in trimmed(guards, zoom) if isinstance(shape, Tag)]
    assert [(tag.text, tag.at) for tag in tags] == [(each.name, each.at) for each in guards]
    places = [[at * zoom + by for at, by in zip(t.at, t.offset, strict=True)] for t in tags]
    assert all(abs(a[0] - b[0]) > 48 or abs(a[1] - b[1]) > 16 for a, b in combinations(places, 2))


def lettered(board, zoom):
    composer = Composer()
    composer.names = True
    shapes = trimmed(composer.compose(board).rest, zoom)
    return [shape for shape in shapes if isinstance(shape, Tag)]


@pytest.mark.parametrize("zoom", [16, 24, 40, 90])
def test_a_mark_and_badges_stay_in_their_own_square(zoom):
    conditions = tuple(Condition(name, 3) for name in ("stunned", "slowed", "dazzled", "cursed"))
    board = scene("... .A. ...")
    board = board.with_figure(replace(board.by_mark["A"], conditions=conditions, lamp_m=3))
    tags = lettered(board, zoom)
    for x, y, wide, high in (box_of(tag, zoom) for tag in tags):
        assert zoom <= x - wide < x + wide <= 2 * zoom and zoom <= y - high < y + high <= 2 * zoom
    counted = int(tags[-1].text) - 1 if tags[-1].text.startswith("+") else 0
    assert len(tags[1:]) + counted == 5


@pytest.mark.parametrize("zoom", [24, 60])
def test_a_name_leaves_the_corner_in_dispute_in_sight(zoom):
    guard = Token((1.5, 0.5), palette.COOL, "", "standing", "bow", name="Guard of the gate")
    corner = Tag((2, 1.6), "", palette.INK, palette.WHITE, size=4)
    (alone,), (_dot, name) = (
        [tag for tag in trimmed(shapes, zoom) if isinstance(tag, Tag)]
        for shapes in ((guard,), (guard, corner))
    )
    assert alone.offset[1] > 0 > name.offset[1]


def test_a_chance_in_a_throng_stays_with_its_own_figure():
    board = scene("ABC DEF GHI")
    chances = [label_on(f, "75%", palette.WHITE, palette.INK, 12) for f in board.figures]
    shapes = trimmed((*Composer().pieces(board, {}), *chances), 30)
    for tag in (shape for shape in shapes if isinstance(shape, Tag) and shape.text == "75%"):
        at = [pixels / 30 for pixels in box_of(tag, 30)[:2]]
        assert min(board.figures, key=lambda f: math.dist(f.body.middle, at)).body.middle == tag.at


def test_a_label_is_compared_with_its_neighbours_alone():
    taken = labels._Taken()
    for n in range(900):
        taken.add(labels.LabelBox(n % 30 * 40, n // 30 * 40, 18, 18))
    assert sum(map(len, taken._near(labels.LabelBox(600, 600, 40, 9)))) < 30


@pytest.mark.parametrize(
    ("called", "signs"),
    [
        (["Guard 1", "Guard 2", "Guard 3"], ["1", "2", "3"]),
        (["Guard 1", "Archer 1", "Mara"], ["G1", "A1", "F"]),
        (["Guard 1", "Goblin 1", "Goblin 12"], ["G", "E", "12"]),
    ],
)
def test_a_numbered_figure_shows_its_number(called, signs):
    board = scene("GEF", **{mark: {"name": name} for mark, name in zip("GEF", called, strict=True)})
    assert [token(board, board.by_mark[mark]).mark for mark in "GEF"] == signs


@pytest.mark.parametrize(
    "called",
    [
        ["Kobold Schleuderwerfer 1", "Kobold Schleuderwerfer 2", "Kobold Schleuderwerfer 12"],
        ["Watchman of the north gate", "Watchman of the south gate", "Watchman of the south wall"],
    ],
)
def test_long_names_are_shortened_and_still_told_apart(called):
    board = scene("ABC", **{mark: {"name": name} for mark, name in zip("ABC", called, strict=True)})
    short = set(abbreviations.short_names(board).values())
    assert len(short) == 3 and max(map(len, short)) <= 16


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_condition_has_letters_of_its_own(code):
    conditions = ["stunned", "dazzled", "slowed", "frightened", "inspired"]
    with speaking(code):
        assert len(set(map(abbreviations.of_condition, conditions))) == len(conditions)


@pytest.mark.parametrize("deploying", [False, True])
def test_a_camp_has_its_own_colour_though_the_enemy_must_reach_it(deploying):
    camps = {"west": Zone((0, 0)), "east": Zone((3, 0))}
    goals = [Objective(s, ObjectiveKind.EXIT, z) for s, z in (("blue", "east"), ("red", "west"))]
    mission = Mission(zones=camps, deploy={"blue": "west", "red": "east"}, objectives=tuple(goals))
    shapes = zones(replace(scene("A..B"), mission=mission), deploying=deploying)
    edges = [s for s in shapes if isinstance(s, Strokes) and s.colour != palette.INK]
    found = {edge.ends[0, 0]: edge.colour for edge in edges}
    assert found == {0: palette.SIDES["blue"], 3: palette.SIDES["red"]}
