"""Both engines against the exact reference, on boards that hypothesis draws and shrinks."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactics.games import games
from tactics.games.verdict import Grade, Shot
from tactics.model.board import Light, Wall
from tactics.model.geometry import between
from tactics.sight import index, partial, taken
from tactics.sight.cone import Cone
from tactics.sight.field import field_of_fire
from tactics.sight.light import light_at, light_levels
from tactics.sight.line import line_of_fire, spot_in_view
from tactics.sight.share import visible_width
from tactics.sight.view import visible_widths
from tests import reference
from tests.boards import built, free_squares, squares
from tests.strategies import examples, grounds, nights


def told(scene, start, end):
    line = line_of_fire(scene, start, end)
    return line.cover, [touch.at for touch in line.trace.touches], line.blocked_at


def all_told(ground, origin):
    scene = built(ground)
    lines = {at: told(scene, origin, at) for at in free_squares(ground)}
    return lines, squares(field_of_fire(scene.board, origin))


@examples(40)
@given(ground=grounds())
def test_both_engines_agree_with_the_reference(ground):
    scene, clear = built(ground), [at for at in ground.squares() if reference.clear(ground, at)]
    for origin in ground.figures[:2]:
        expected = {at: reference.sight(ground, origin, at) for at in clear}
        assert {at: told(scene, origin, at) for at in clear} == expected
        field = {at for at in clear if expected[at].cover != "full"}
        assert squares(field_of_fire(scene.board, origin)) == field
        for at in set(ground.squares()) - set(clear):
            assert told(scene, origin, at)[0] == told(scene, at, origin)[0] == "full"


@examples(20)
@given(ground=grounds())
def test_whoever_can_be_shot_can_shoot_back(ground):
    scene, origin = built(ground), ground.figures[0]
    fields = {at: squares(field_of_fire(scene.board, at)) for at in ground.squares()}
    assert all(at in fields[other] for at, field in fields.items() for other in field)
    assert {at for at in fields if told(scene, at, origin)[0] != "full"} == fields[origin]


def moved(ground, move):
    """The board under a rotation or mirroring of its points, and the same for its squares."""

    def square(at):
        return tuple(map(math.floor, move(reference.centre(at))))

    glyphs = {square((x, y)): ground.rows[y][x] for x, y in ground.squares()}
    right, bottom = max(glyphs)
    rows = ["".join(glyphs[x, y] for x in range(right + 1)) for y in range(bottom + 1)]
    walls, low = ([list(map(move, w)) for w in kind] for kind in (ground.walls, ground.low_walls))
    return reference.Ground(rows, walls, low, list(map(square, ground.figures))), square


@pytest.mark.parametrize("how", ["turned", "mirrored"])
@examples(10)
@given(ground=grounds())
def test_turning_or_mirroring_the_map_changes_nothing(ground, how):
    height, origin = len(ground.rows), ground.figures[0]
    moves = {"turned": lambda p: (height - p[1], p[0]), "mirrored": lambda p: (p[0], height - p[1])}
    other, square = moved(ground, moves[how])
    (lines, field), (other_lines, other_field) = (
        all_told(ground, origin),
        all_told(other, square(origin)),
    )
    assert set(map(square, field)) == other_field
    for at, (cover, touches, _) in lines.items():
        assert other_lines[square(at)][:2] == (cover, list(map(moves[how], touches)))


def halves(lines):
    pieces = []
    for a, b in (pair for line in lines for pair in pairwise(line)):
        middle = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
        pieces += [[middle, a], [middle, b]]
    return pieces


@examples(20)
@given(ground=grounds())
def test_cutting_a_wall_up_or_drawing_it_twice_changes_nothing(ground):
    origin = ground.figures[0]
    cut = ground._replace(walls=halves(ground.walls), low_walls=halves(ground.low_walls))
    twice = ground._replace(walls=ground.walls + cut.walls, low_walls=ground.low_walls * 2)
    assert all_told(cut, origin) == all_told(twice, origin) == all_told(ground, origin)


@examples(10)
@given(ground=grounds("#", grains=[0]))
def test_a_square_wall_and_its_outline_block_the_same_lines(ground):
    rings = [
        [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y)] for x, y in ground.squares("#")
    ]
    hollow = built(reference.Ground([row.replace("#", ".") for row in ground.rows], rings))
    for origin in ground.figures:
        assert squares(field_of_fire(hollow.board, origin)) == reference.field(ground, origin)


@examples(20)
@given(ground=grounds(), data=st.data())
def test_cones_agree_with_the_reference(ground, data):
    board, origin = built(ground).board, ground.figures[0]
    aims = st.sampled_from([at for at in ground.squares() if at != origin])
    for _ in range(3):
        aim, length = data.draw(aims), Fraction(data.draw(st.integers(0, 20)), 2)
        expected = reference.cone(ground, origin, aim, length)
        assert squares(Cone(origin, aim, length).squares(board)) == expected


@examples(15)
@given(ground=grounds())
def test_the_visible_width_is_the_share_of_a_fan_of_rays_that_arrives(ground):
    rays = 100
    board, origin = built(ground).board, ground.figures[0]
    start, others = reference.centre(origin), [at for at in free_squares(ground) if at != origin]
    widths = {at: visible_width(board.full_cover, start, reference.centre(at)) for at in others}
    # Partly hidden targets first: they are the ones that can go wrong.
    for at in sorted(others, key=lambda at: float(widths[at].share) in (0, 1))[:3] + others[-1:]:
        (x, y), dx, dy = reference.centre(at), at[0] - origin[0], at[1] - origin[1]
        offsets = [((i + 0.5) / rays - 0.5) / math.hypot(dx, dy) for i in range(rays)]
        # A hair beyond the segment, so that rounding cannot stop a ray short of a wall on it.
        ends = [(x - dy * k + dx * 4e-6, y + dx * k + dy * 4e-6) for k in offsets]
        arrived = sum(reference.ray(ground, start, end)[1] is None for end in ends)
        slack = max(1, len(widths[at].open)) / rays
        assert float(widths[at].share) == pytest.approx(arrived / rays, abs=slack + 1e-9)


@examples(30)
@given(ground=grounds())
def test_the_widths_of_a_whole_board_are_the_exact_ones(ground):
    board, origin = built(ground).board, ground.figures[0]
    widths = visible_widths(board, origin, index.standable(board))
    for x, y in free_squares(ground):
        exact = visible_width(board.full_cover, reference.centre(origin), reference.centre((x, y)))
        assert widths[y, x] == pytest.approx(float(exact.share), abs=1e-10)


GRADES = {
    "none": Grade.FREE,
    "partial": Grade.PARTIAL,
    "dark": Grade.UNSEEN,
    "thick_smoke": Grade.UNSEEN,
    "out_of_range": Grade.OUT_OF_RANGE,
}


@pytest.mark.parametrize("rules", ["entaria", "steps"])
@examples(30)
@given(scene=nights())
def test_the_shading_of_the_board_is_the_verdict_on_each_square(scene, rules):
    scene, game = replace(scene, rules=rules), games()[rules]
    scene = replace(scene, house=replace(scene.house, overrides={"steps": {"thick_smoke": 2}}))
    shooter, ground = scene.figures[0], index.standable(scene.board)
    grades = game.grades(scene, shooter)
    assert squares(grades == Grade.NOBODY) == squares(~ground)
    for at in squares(ground) - {shooter.at}:
        verdict = game.assess(scene, Shot(shooter, scene.stand_in(at)))
        key = verdict.refusal.key if verdict.refusal else verdict.cover
        expected = Grade.BLOCKED if verdict.cover == "full" else GRADES[key]
        assert grades[at[1], at[0]] == expected, at


@examples(20)
@given(scene=nights())
def test_the_light_of_a_whole_board_is_the_light_on_each_square(scene):
    levels = light_levels(scene)
    for x, y in squares(index.clear(scene.board)):
        assert Light(levels[y, x]) is light_at(scene, (x, y)), (x, y)


@examples(30)
@given(ground=grounds("=%"))
def test_low_cover_over_a_whole_board_agrees_with_the_reference(ground):
    scene, origin = built(ground), ground.figures[0]
    others = set(ground.squares()) - {origin}
    kinds = partial.sheltered(scene, origin, np.ones(scene.board.terrain.shape, bool))
    sheltered = {at for at in others if reference.sheltered(ground, origin, at)}
    assert squares(np.any(list(kinds.values()), axis=0)) == sheltered
    behind = {at for at in others if reference.behind_taken_cover(ground, origin, at)}
    assert squares(taken.behind_cover_of(scene, origin)) == behind


@examples(30)
@given(ground=grounds(grains=[0, 1, 2, 4]), data=st.data())
def test_a_spot_is_in_view_if_the_reference_has_a_line_to_a_part_of_it(ground, data):
    board, shares = built(ground).board, (1 / 16, 15 / 16)
    thin = [wall for wall in board.walls if wall.kind != "low"]
    spot = data.draw(st.sampled_from(ground.squares("#+&") + thin or ground.squares()))
    if isinstance(spot, Wall):
        rest = ground._replace(walls=[wall.points for wall in thin if wall != spot])
        parts = [spot.middle, *(between(*ends, k) for ends in spot.segments for k in shares)]
    else:
        rows = [list(row) for row in ground.rows]
        rows[spot[1]][spot[0]] = "."
        rest = ground._replace(rows=rows)
        parts = [
            reference.centre(spot),
            *((spot[0] + i, spot[1] + j) for i in shares for j in shares),
        ]
    seeing = {
        at
        for at in ground.figures
        if any(
            reference.ray(rest, reference.centre(at), p, open_end=True)[1] is None for p in parts
        )
    }
    assert {at for at in ground.figures if spot_in_view(board, [at], spot)} == seeing
    assert spot_in_view(board, iter(ground.figures), spot) == bool(seeing)
