"""Both engines against the exact reference, on seeded random boards."""

import math
import os
import random
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import pytest

from tactics.model.board import Light
from tactics.rules import games
from tactics.rules.verdict import Grade, Shot
from tactics.sight import index
from tactics.sight.cone import Cone
from tactics.sight.light import light_at, light_levels
from tactics.sight.line import line_of_fire
from tactics.sight.share import visible_width
from tactics.sight.sweep import field_of_fire
from tactics.sight.widths import visible_widths
from tests import reference
from tests.boards import built, free_squares, random_ground, random_night, squares

# TACTICS_BOARDS=50 tries fifty times as many boards, which is worth doing after a change to sight.
TIMES = int(os.environ.get("TACTICS_BOARDS", "1"))


def seeds(count):
    return pytest.mark.parametrize("seed", range(count * TIMES))


def told(scene, start, end):
    line = line_of_fire(scene, start, end)
    return line.cover, [touch.at for touch in line.trace.touches], line.blocked_at


def all_told(ground, origin):
    scene = built(ground)
    lines = {at: told(scene, origin, at) for at in free_squares(ground)}
    return lines, squares(field_of_fire(scene.board, origin))


@seeds(40)
def test_both_engines_agree_with_the_reference(seed):
    ground = random_ground(seed)
    scene, clear = built(ground), [at for at in ground.squares() if reference.clear(ground, at)]
    for origin in ground.figures[:2]:
        expected = {at: reference.sight(ground, origin, at) for at in clear}
        assert {at: told(scene, origin, at) for at in clear} == expected
        field = {at for at in clear if expected[at].cover != "full"}
        assert squares(field_of_fire(scene.board, origin)) == field
        for at in set(ground.squares()) - set(clear):
            assert told(scene, origin, at)[0] == told(scene, at, origin)[0] == "full"


@seeds(20)
def test_whoever_can_be_shot_can_shoot_back(seed):
    ground = random_ground(seed)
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


@seeds(10)
@pytest.mark.parametrize("how", ["turned", "mirrored"])
def test_turning_or_mirroring_the_map_changes_nothing(seed, how):
    ground = random_ground(seed)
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


@seeds(20)
def test_cutting_a_wall_up_or_drawing_it_twice_changes_nothing(seed):
    ground = random_ground(seed)
    origin = ground.figures[0]
    cut = ground._replace(walls=halves(ground.walls), low_walls=halves(ground.low_walls))
    twice = ground._replace(walls=ground.walls + cut.walls, low_walls=ground.low_walls * 2)
    assert all_told(cut, origin) == all_told(twice, origin) == all_told(ground, origin)


@seeds(10)
def test_a_square_wall_and_its_outline_block_the_same_lines(seed):
    ground = random_ground(5 * seed, "#")
    rings = [
        [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y)] for x, y in ground.squares("#")
    ]
    hollow = built(reference.Ground([row.replace("#", ".") for row in ground.rows], rings))
    for origin in ground.figures:
        assert squares(field_of_fire(hollow.board, origin)) == reference.field(ground, origin)


@seeds(20)
def test_cones_agree_with_the_reference(seed):
    ground, rng = random_ground(seed), random.Random(seed)
    board, origin = built(ground).board, ground.figures[0]
    for aim in rng.sample([at for at in ground.squares() if at != origin], 3):
        length = Fraction(rng.randint(0, 20), 2)
        expected = reference.cone(ground, origin, aim, length)
        assert squares(Cone(origin, aim, length).squares(board)) == expected


@seeds(15)
def test_the_visible_width_is_the_share_of_a_fan_of_rays_that_arrives(seed):
    ground, rays = random_ground(seed), 100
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


@seeds(30)
def test_the_widths_of_a_whole_board_are_the_exact_ones(seed):
    ground = random_ground(seed)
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


@seeds(30)
@pytest.mark.parametrize("rules", ["entaria", "steps"])
def test_the_shading_of_the_board_is_the_verdict_on_each_square(seed, rules):
    scene, game = replace(random_night(seed), rules=rules), games()[rules]
    scene = replace(scene, house=replace(scene.house, overrides={"steps": {"thick_smoke": 2}}))
    shooter, ground = scene.figures[0], index.standable(scene.board)
    grades = game.grades(scene, shooter)
    assert squares(grades == Grade.NOBODY) == squares(~ground)
    for at in squares(ground) - {shooter.at}:
        verdict = game.assess(scene, Shot(shooter, scene.stand_in(at)))
        key = verdict.refusal.key if verdict.refusal else verdict.cover
        expected = Grade.BLOCKED if verdict.cover == "full" else GRADES[key]
        assert grades[at[1], at[0]] == expected, at


@seeds(20)
def test_the_light_of_a_whole_board_is_the_light_on_each_square(seed):
    scene = random_night(seed)
    levels = light_levels(scene)
    for x, y in squares(index.clear(scene.board)):
        assert Light(levels[y, x]) is light_at(scene, (x, y)), (x, y)
