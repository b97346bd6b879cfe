"""Figures of any size and height on seeded terraces: every way of asking gives the same answer."""

import json
import random
from dataclasses import asdict, replace
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

import tactics
from tactics.api.sight import Scenario
from tactics.engine.footing import fits, levelled
from tactics.formats.save import scenario_text
from tactics.games import common, game_of, grenades
from tactics.games.verdict import Burst, Shot
from tactics.model.board import Lamp, Light
from tactics.model.figure import Stance
from tactics.model.geometry import Body, square_at
from tactics.model.kit import Burning, Stowed
from tactics.model.weapon import GrenadeEffect
from tests import boards, reference
from tests.boards import built, price, squares
from tests.strategies import TIMES

BOTH_GAMES = pytest.mark.parametrize("rules", ["entaria", "steps"])


def peopled(seed):
    return boards.with_large_figures(boards.random_terraces(seed, "#+&==%%**"), seed)


def test_large_figures_have_the_references_line_footing_and_neighbours():
    for seed in range(8 * TIMES):
        ground = peopled(seed)
        found = built(ground)
        for body in (Body(at, size) for at in ground.squares() for size in (2, 3)):
            room = fits(levelled(found.board), body) and reference.has_footing(ground, body.squares)
            assert fits(found.board, body) == room, (seed, body)
        for one, other in permutations(found.figures, 2):
            best = reference.best_lines(ground, one.at, other.at)
            line = game_of(found).line(found, Shot(one, other), by_cover=True)
            wanted = best[line.origin, square_at(line.end)]
            assert (line.cover, line.distance.squared) == (wanted.cover, wanted.distance_squared)
            assert (line.slope.hidden_share if line.slope else 0) == wanted.hidden, seed
            assert {figure.at for figure in line.figures} == wanted.figures, seed
            assert {shelter.terrain.glyph for shelter in line.shelters} == wanted.shelters, seed
            beside = reference.beside(ground, one.at, other.at)
            assert found.board.adjacent(one.body, other.body) == beside, seed
            enemies = replace(one, side="red"), replace(other, side="blue")
            assert common.engaged(found, *enemies) == (beside and wanted.cover != "full"), seed
            told = tactics.sight_line(Scenario(found), one.at, other.at, whole_figures=True)
            assert (told.cover, told.distance_m) == (line.cover, float(line.distance)), seed


def test_the_command_says_what_python_says(tmp_path, run):
    for seed in range(2 * TIMES):
        path = tmp_path / f"{seed}.toml"
        path.write_text(scenario_text(built(peopled(seed)), path), encoding="utf-8")
        scenario = tactics.load(path)
        for (one, start), (other, end) in permutations(scenario.figures.items(), 2):
            told = tactics.sight_line(scenario, start, end, whole_figures=True)
            said = run("sight", path, one, other, "--json").out
            assert json.loads(said) == json.loads(json.dumps(asdict(told))), seed


def night(ground, seed, rules, place=lambda point: point):
    """With stances, taken cover, smoke and glaring lamps. `place` moves the last two."""
    rng, found = random.Random(seed), built(ground)
    scale = found.board.metres_per_square
    points = [(rng.randint(0, 8) / 2, rng.randint(0, 8) / 2) for _ in range(2)]
    lamps = tuple(Lamp(place(point), 2 * scale, glare=True) for point in points)
    board = found.board.changed(light=rng.choice(list(Light)), lamps=lamps)
    smoke = square_at(place((rng.randint(0, 3) + 0.5, rng.randint(0, 3) + 0.5)))
    burning = () if seed % 3 else (Burning(GrenadeEffect.SMOKE, smoke, scale * 3 / 2, 9),)
    figures = tuple(
        replace(
            figure,
            side=("red", "blue")[n % 2],
            stance=rng.choice(list(Stance)),
            in_cover=rng.random() < 0.3,
        )
        for n, figure in enumerate(found.figures)
    )
    return replace(found, board=board, figures=figures, burning=burning, rules=rules)


@BOTH_GAMES
def test_a_large_figure_is_seen_exactly_when_it_can_be_aimed_at(rules):
    for seed in range(6 * TIMES):
        found = night(peopled(seed), seed, rules)
        for one, other in permutations(found.figures, 2):
            verdict = game_of(found).assess(found, Shot(one, other))
            assert game_of(found).sees(found, one, other) == verdict.allowed, seed


def turned(ground, way, shift):
    """Mirrored (0), transposed (1) or turned by a quarter (2), and raised. Also moves points."""
    width, height = len(ground.rows[0]), len(ground.rows)

    def place(point):
        x, y = point
        return ((width - x, y), (y, x), (height - y, x))[way]

    def grid(rows):
        rows = np.array([list(row) for row in rows], object)
        return (rows[:, ::-1], rows.T, rows.T[:, ::-1])[way]

    def corner(at):
        return min(square_at(place(reference.centre(s))) for s in reference.body(ground, at))

    moved = ground._replace(
        rows=["".join(row) for row in grid(ground.rows)],
        heights=(grid(ground.heights) + shift).tolist(),
        walls=[list(map(place, wall)) for wall in ground.walls],
        low_walls=[list(map(place, wall)) for wall in ground.low_walls],
        figures=list(map(corner, ground.figures)),
        tall={corner(at): metres for at, metres in ground.tall.items()},
        sizes={corner(at): size for at, size in ground.sizes.items()},
    )
    return moved, place, grid


def answers(found):
    """Of equally good lines between large figures any may be chosen, so those tell less."""
    for one, other in permutations(found.figures, 2):
        verdict = game_of(found).assess(found, Shot(one, other, blind=True))
        yield verdict.cover, verdict.line.distance, common.engaged(found, one, other)
        if one.squares == other.squares == 1:
            yield price(verdict), [defender.cover_armour for defender in verdict.defenders]


@BOTH_GAMES
def test_nothing_changes_with_mirroring_turning_or_the_height_of_the_whole_map(rules):
    for seed in range(5 * TIMES):
        ground = peopled(seed) if seed % 2 else boards.random_terraces(seed)
        shift = Fraction(random.Random(seed).choice(("-7.3", "0", "412.001")))
        moved, place, grid = turned(ground, seed % 3, shift)
        before, after = night(ground, seed, rules), night(moved, seed, rules, place)
        assert list(answers(before)) == list(answers(after)), seed
        grades = [game_of(each).grades(each, each.figures[0]) for each in (before, after)]
        assert (grid(grades[0]) == grades[1]).all(), seed


def test_no_line_changes_when_every_length_is_doubled():
    for seed in range(5 * TIMES):
        ground = peopled(seed)
        doubled = ground._replace(
            heights=[[2 * metres for metres in row] for row in ground.heights],
            tops={glyph: 2 * top for glyph, top in ground.tops.items()},
            wall_tops=[top and 2 * top for top in ground.wall_tops],
            tall={at: 2 * metres for at, metres in ground.tall.items()},
            scale=2 * ground.scale,
        )
        small, large = (Scenario(built(each)) for each in (ground, doubled))
        for ends in permutations(ground.figures, 2):
            a, b = (tactics.sight_line(each, *ends, whole_figures=True) for each in (small, large))
            assert replace(a, distance_m=2 * a.distance_m) == b, seed
            assert (a.hidden_share, 2 * a.rise_m) == (b.hidden_share, b.rise_m), seed


def test_bursts_and_blasts_hit_those_on_the_squares_that_the_reference_reaches():
    for seed in range(5 * TIMES):
        ground = peopled(seed)
        found = built(ground)
        blast = next(w for w in found.weapons.values() if w.effect is GrenadeEffect.BLAST)
        shooter = replace(found.figures[0], weapon="machine_gun", carries=(Stowed(blast.name),))
        found, aim = found.with_figure(shooter), found.figures[1].at
        burst = game_of(found).assess_burst(found, Burst(shooter, aim, 5 * ground.scale))
        cone = reference.cone(ground, burst.cone.origin, aim, 5)
        assert squares(burst.squares) == cone - set(shooter.body.squares), seed
        told = tactics.cone(Scenario(found), shooter.at, aim, 5 * ground.scale, whole_figures=True)
        assert squares(told) == cone, seed
        throw = grenades.assess_throw(found, shooter, blast, aim)
        plain = ground._replace(sizes={}, figures=[])
        near = {
            at
            for at in reference.field(ground, aim)
            if at == aim
            or reference.sloping_sight(plain, aim, at).distance_squared <= blast.radius_m**2
        }
        assert squares(throw.squares) == (near if throw.allowed else set()), seed
        for attack in (burst, throw):
            inside = {f.mark for f in found.figures if attack.squares[f.body.slices].any()}
            hit = {getattr(each.target, "mark", None) for each in attack.defenders}
            assert hit - {None} == inside, seed
