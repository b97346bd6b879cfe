"""Large figures against the reference, which tries every pair of squares."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactics.engine.footing import exits, fits
from tactics.engine.skirmish.movement import can_step
from tactics.games import games
from tactics.games.verdict import Grade, Shot
from tactics.model.geometry import STEPS, Body, centre
from tactics.model.kit import Burning
from tactics.model.weapon import GrenadeEffect
from tactics.sight import index, taken
from tests import reference
from tests.boards import built, burst, price, scene, shot, squares
from tests.strategies import examples, grounds, nights

SIZES = st.tuples(st.integers(1, 4), st.integers(1, 3), st.integers(0, 999), st.integers(0, 999))
COVERS = ["none", "partial", "full"]


def peopled(found, sizes, rules="entaria"):
    """Two figures, each as large as there is room for, and a bystander if one is left standing."""
    bystanders, found = found.figures[:1], replace(found, figures=(), rules=rules)
    for mark, size, pick in zip("SA", sizes, sizes[2:], strict=False):
        figures = [
            replace(found.stand_in(at, mark), squares=n, weapon="sniper_rifle")
            for n in range(size, 0, -1)
            for at in sorted(squares(index.standable(found.board)))
        ]
        able = [f for f in figures if fits(found.board, f.body) and not found.in_the_way(f, f.at)]
        able = [figure for figure in able if figure.squares == able[0].squares]
        found = found.with_figure(able[pick % len(able)]) if able else found
    free = [figure for figure in bystanders if not found.in_the_way(figure, figure.at)]
    return replace(found, figures=(*found.figures, *free))


def expected_cover(ground, one, other, start, end):
    if reference.ray(ground, reference.centre(start), reference.centre(end))[1] is not None:
        return "full"

    def beside(own, square):
        return any(max(abs(x - square[0]), abs(y - square[1])) == 1 for x, y in own)

    lows = [at for at in ground.squares("=%") if beside(other, at) and not beside(one, at)]
    crossed = any(reference.crosses(start, end, at) for at in (*lows, *ground.figures))
    return "partial" if crossed else "none"


@examples(40)
@given(ground=grounds(), sizes=SIZES)
def test_the_line_is_the_best_pair_of_squares_and_full_cover_is_mutual(ground, sizes):
    found = peopled(built(ground := ground._replace(low_walls=[])), sizes)
    (shooter, target, *others), game = found.figures, games()["entaria"]
    ground = ground._replace(figures=[figure.at for figure in others])
    own = shooter.body.squares, target.body.squares
    cover, length = min(
        (COVERS.index(expected_cover(ground, *own, *ends)), math.dist(*ends))
        for ends in product(*own)
    )
    line = game.line(found, Shot(shooter, target))
    assert (line.cover, float(line.distance)) == (COVERS[cover], pytest.approx(length))
    assert (game.line(found, Shot(target, shooter)).cover == "full") == (line.cover == "full")


@examples(15)
@given(ground=grounds(), sizes=SIZES)
def test_under_steps_the_line_has_the_largest_share(ground, sizes):
    found = peopled(built(ground._replace(low_walls=[], figures=[])), sizes, "steps")
    shooter, target = found.figures
    floor = replace(found.board, terrain=found.board.terrain * ~found.board.low.squares)
    found, game = replace(found, board=floor), games()["steps"]
    alone = replace(found, figures=())
    shares = [
        game.assess(alone, Shot(alone.stand_in(start), alone.stand_in(end))).glimpse.share
        for start, end in product(shooter.body.squares, target.body.squares)
    ]
    best = game.assess(found, Shot(shooter, target)).glimpse.share
    assert float(best) == pytest.approx(max(map(float, shares)))


@pytest.mark.parametrize("rules", ["entaria", "steps"])
@examples(15)
@given(night=nights(), sizes=SIZES)
def test_shading_sight_and_verdict_agree_in_smoke_and_lamplight(night, sizes, rules):
    found, game = peopled(night, sizes, rules), games()[rules]
    shooter = replace(found.figures[0], lamp_m=found.board.metres_per_square * (sizes[2] % 3))
    cloud = Burning(GrenadeEffect.SMOKE, night.figures[-1].at, found.board.metres_per_square, 1)
    found = replace(found.with_figure(shooter), burning=(cloud,) * (sizes[3] % 2))
    grades = game.grades(found, shooter)
    for x, y in squares(index.standable(found.board)) - found.by_square.keys():
        verdict = game.assess(found, Shot(shooter, found.stand_in((x, y))))
        hampered = Grade.PARTIAL if verdict.cover == "partial" else Grade.FREE
        assert grades[y, x] == hampered if verdict.allowed else grades[y, x] > Grade.PARTIAL
    for ducks in (False, True):
        found = replace(found, figures=tuple(replace(f, in_cover=ducks) for f in found.figures))
        for one, other in zip(found.figures, found.figures[1:], strict=False):
            assert game.sees(found, one, other) == game.assess(found, Shot(one, other)).allowed


@examples(25)
@given(ground=grounds("#=%"), sizes=SIZES)
def test_the_squares_behind_a_large_figures_cover_are_those_whose_line_crosses_it(ground, sizes):
    found = peopled(built(ground), sizes)
    origin = found.figures[0].body.squares[-1 - sizes[3] % found.figures[0].squares]
    each = {at for at in ground.squares() if taken.crosses_cover_of(found, origin, centre(at))}
    floor = squares(index.standable(found.board))
    assert squares(taken.behind_cover_of(found, origin)) & floor == each & floor


@examples(25)
@given(ground=grounds(), size=st.integers(2, 4))
def test_it_steps_when_each_of_its_squares_could_and_it_fits_afterwards(ground, size):
    board = built(ground).board

    def has_room(at):
        own = Body(at, size).squares
        pairs = [(a, b) for a in own for b in own if (b[0] - a[0], b[1] - a[1]) in STEPS]
        standing = all(index.can_stand(board, square) for square in own)
        return standing and all(can_step(board, *pair) for pair in pairs)

    for x, y in ground.squares():
        assert fits(board, Body((x, y), size)) == has_room((x, y))
        for n, (dx, dy) in enumerate(STEPS if has_room((x, y)) else ()):
            each = all(
                can_step(board, (a, b), (a + dx, b + dy)) for a, b in Body((x, y), size).squares
            )
            allowed = exits(board, size)[y * board.width + x] >> n & 1
            assert allowed == (each and has_room((x + dx, y + dy)))


LARGE = {"squares": 2}


def test_it_shoots_from_the_square_that_has_a_line():
    verdict = shot(scene("S.#.A .....", S=LARGE).with_figure(scene("S.#.. ....A").by_mark["A"]))
    assert (verdict.cover, verdict.origin, float(verdict.line.distance)) == ("none", (1, 1), 3)


def test_low_cover_shelters_it_as_a_whole():
    assert price(shot(scene("...=A. S..=.. ...=..", A=LARGE))) == {"partial_cover": -4}


def test_any_of_its_squares_is_in_the_line_and_any_makes_it_adjacent():
    assert shot(scene("..B... S....A", B=LARGE)).line.figures[0].mark == "B"
    assert price(shot(scene("S.. ... ..A", S=LARGE))) == {"adjacent": -5}


def test_a_cone_starts_nearest_the_aim_and_hits_it_once():
    found = scene("S....A. .......", S={"squares": 2, "weapon": "machine_gun"}, A=LARGE)
    verdict = burst(found, (6, 1), Fraction(6))
    assert (verdict.cone.origin, [each.target.mark for each in verdict.defenders]) == (
        (1, 1),
        ["A"],
    )
