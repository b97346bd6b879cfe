"""Shots over heights in both games, and what is said of them."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from tactics.engine.commands import Fire
from tactics.games import game_of, grenades
from tactics.games.melee import assess_blow
from tactics.games.verdict import Shot
from tactics.model.board import Lamp
from tactics.model.figure import Stance
from tactics.model.kit import Burning, Stowed
from tactics.model.weapon import GrenadeEffect
from tactics.present.slow_motion import halts
from tactics.referee.saves import fight_text, read_fight
from tactics.sight.taken import cover_beside
from tactics.words import reasons, shots
from tests import boards
from tests.boards import price, raised, scene, shot, walls

STREET = "4 4 4 0 0 0 0 0"
GARDEN_WALL = "walls = [{ points = [[3, 0], [3, 1]], top_m = 1.2 }]"


def on(grid, heights, more="", rules="entaria", **figures):
    return raised(scene(grid, more, rules, **figures), heights)


def said(board):
    return shots.about_cover(board, shot(board))


def test_a_hidden_half_is_partial_cover_and_can_be_one_sided():
    street = on(".S....A.", STREET)
    assert price(shot(street)) == {}
    assert price(shot(on(".S...A..", STREET))) == {"partial_cover": -4}
    assert price(shot(on("S.A", "0 1.075 0"))) == {"partial_cover": -4}  # exactly half
    assert price(shot(on("S.A", "0 1.074 0"))) == {}
    far = on("S...A", "0 0 0 1.2 0")
    assert (shot(far).cover, shot(far, "S", "A").cover) == ("partial", "none")
    for verdict in shot(far), shot(far, "S", "A"):
        assert list(map(reasons.sentence, game_of(far).remarks(far, verdict))) == [
            "One-sided: the heights give cover to A, but not to S."
        ]
    ridge = on("S.A", "0 1.5 0")
    assert not game_of(ridge).remarks(ridge, shot(ridge))


def test_under_steps_the_hidden_share_limits_the_height():
    verdict = shot(on(".S...A..", STREET, rules="steps"))
    assert (verdict.glimpse.height, price(verdict)) == (Fraction(7, 27), {"cover": -1})
    assert price(shot(on(".S..A...", STREET, rules="steps"))) == "full_cover"


@pytest.mark.parametrize(
    ("rules", "stance", "cover"),
    [
        ("steps", "standing", "partial"),
        ("steps", "crouching", "full"),
        ("entaria", "prone", "partial"),
    ],
)
def test_only_a_game_with_stances_lets_a_figure_duck_below_a_top(rules, stance, cover):
    garden = scene("S..A", GARDEN_WALL, rules)
    garden = garden.with_figure(replace(garden.by_mark["A"], stance=Stance(stance)))
    assert shot(garden).cover == cover


@pytest.mark.parametrize("rules", ["entaria", "steps"])
def test_giants_see_each_other_over_a_cupboard_on_a_flat_map(rules):
    tall = {"height_m": Decimal(4)}
    room = scene("S.&.A", rules=rules, S=tall, A=tall)
    assert shot(room).allowed
    assert game_of(room).sees(room, *map(room.by_mark.get, "SA"))
    assert price(shot(scene("S.#.A", rules=rules, S=tall, A=tall))) == "full_cover"


def test_a_child_in_the_line_is_no_cover():
    lane = scene("SB...A", B={"height_m": Decimal("1.1")})
    assert price(shot(lane)) == {}
    assert said(lane) == "The shot passes over the head of B."


def test_raised_ground_has_the_armour_of_a_wall():
    def armour(grid, heights):
        return shot(on(grid, heights), blind=True).defenders[0].cover_armour

    assert armour("S...A", "0 2 2 1 0") == 20
    assert armour("S.&.A", "0 0 1 0 0") == 2
    assert armour("S.&.A", "0 0 2 0 0") == 10
    assert armour("S. .A", "0 2 / 2 0") == 10


@pytest.mark.parametrize(("metres", "near"), [("1", True), ("1.001", False)])
def test_more_than_a_squares_length_apart_is_not_adjacent(metres, near):
    ledge = on("SA", f"{metres} 0", S={"side": "blue"}, A={"side": "red"})
    assert ("adjacent" in price(shot(ledge))) == near
    assert assess_blow(ledge, *map(ledge.by_mark.get, "SA")).allowed == near
    assert ("adjacent" in price(shot(on("S+", f"{metres} 0"), "1,0"))) == near


def test_a_large_figure_stands_on_its_highest_square():
    hill = on("S....A ......", "0 0 0 0 0 0 / 0 1 0 0 0 0", S={"squares": 2})
    line = shot(hill).line
    assert (line.origin, line.slope.rise_m, line.distance.squared) == ((1, 0), -1, 17)


def test_a_grenades_smoke_is_seen_over():
    smoke = (Burning(GrenadeEffect.SMOKE, (3, 0), Fraction(1), 2),)
    assert price(shot(replace(on("S.....A", "1 0 0 0 0 0 1"), burning=smoke))) == "veiled"
    above = shot(replace(on("S.....A", "1.4 0 0 0 0 0 1.4"), burning=smoke))
    assert (price(above), above.line.slope.rise_m) == ({}, 0)


@pytest.mark.parametrize(
    ("grid", "heights", "lamp", "dazzled"),
    [
        ("S...A", "0 0 0 0 2.3", (2.5, 0.5), True),
        ("S...A", "0 0 0 0 2.4", (2.5, 0.5), False),
        ("S...A", "0 0 0 0 4", (4.25, 0.5), True),
        ("S.. ..A", "0 0 0 / 0 0 1", (1.5, 1.5), True),  # exactly 30°
        ("S.. ..A", "0 0 0 / 0 0 1.001", (1.5, 1.5), False),
    ],
)
def test_the_angle_of_glare_is_taken_in_space(grid, heights, lamp, dazzled):
    found = on(grid, heights, rules="steps")
    board = found.board.changed(lamps=(Lamp(lamp, Fraction(9), glare=True),))
    verdict = shot(replace(found, board=board))
    assert (verdict.allowed, "glare" in price(verdict)) == (True, dazzled)


def test_a_burst_hits_a_child_behind_a_wall_but_cannot_name_it():
    found = scene("S..A", GARDEN_WALL, S={"weapon": "machine_gun"}, A={"height_m": Decimal("0.9")})
    assert [each.target.mark for each in boards.burst(found, (3, 0), 4).defenders] == ["A"]
    assert price(boards.burst(found, (3, 0), 4, "A")) == "full_cover"


@pytest.mark.parametrize(("grid", "heights"), [("=S#.A", "0 0 0 0 0"), ("=S..A", "0 0 4 0 0")])
def test_from_cover_nobody_fires_blind_through_the_house_next_door(grid, heights):
    assert shot(on(grid, heights), blind=True).allowed
    assert price(shot(on(grid, heights, S={"in_cover": True}), blind=True)) == "own_cover"


@pytest.mark.parametrize(
    ("grid", "heights", "thrower", "refusal"),
    [
        ("S....", "0 2 0 0 0", {}, "throw_blocked"),
        ("S....", "0 2 0 0 0", {"height_m": Decimal(3)}, None),
        ("S....", "0 1 0 0 0", {}, None),
        ("S....", "0 1 0 0 0", {"stance": Stance.PRONE}, "throw_blocked"),
        ("S.... .....", "0 0 0 0 0 / 0 0 0 0 0", {"squares": 2}, None),
        ("S.... .....", "1 0 0 0 -2 / 0 0 0 0 0", {"squares": 2}, "throw_too_far"),
    ],
)
def test_a_grenade_is_thrown_from_the_throwers_eyes_and_feet(grid, heights, thrower, refusal):
    found = on(grid, heights, rules="steps", S=thrower)
    grenade = replace(next(w for w in found.weapons.values() if w.effect), range_m=Fraction(4))
    figure = replace(found.by_mark["S"], carries=(Stowed(grenade.name),))
    found = replace(found.with_figure(figure), own_weapons={grenade.name: grenade})
    assert price(grenades.assess_throw(found, figure, grenade, (4, 0))) == (refusal or {})
    assert grenades.landings(found, figure, grenade)[0, 4] == (refusal is None)


def test_cover_cannot_be_taken_behind_what_stands_lower():
    assert cover_beside(on("=S=", "0 0.5 0.5"), (1, 0)) == [(2, 0)]


@pytest.mark.parametrize("rules", ["entaria", "steps"])
@pytest.mark.parametrize("seed", range(12))
def test_a_figure_is_seen_exactly_when_it_can_be_aimed_at(rules, seed):
    built = replace(boards.built(boards.random_terraces(seed)), rules=rules)
    for figure, stance in zip(built.figures, Stance, strict=False):
        built = built.with_figure(replace(figure, stance=stance))
    for one in built.figures:
        for other in set(built.figures) - {one}:
            verdict = game_of(built).assess(built, Shot(one, other))
            assert game_of(built).sees(built, one, other) == verdict.allowed


@pytest.mark.parametrize(
    ("board", "sentence"),
    [
        (on(".S...A..", STREET), "The roof's edge hides 74% of the target."),
        (
            on(".S....A.", STREET),
            "The roof's edge hides 15% of the target. Less than half is no cover.",
        ),
        (on(".S..A...", STREET), "Dead ground: the roof's edge stops the line at (2.2, 0)."),
        (on("S...A", "0 0 0 0 -1.5"), "The edge of the drop hides 71% of the target."),
        (on("S.A", "0 0 -1"), "The edge of the hollow hides 26% of the target. "
         "Less than half is no cover."),
        (on("S...A", "-2 -1.4 -0.8 -0.8 -1.7"), "The rise in the ground hides 47% of the target. "
         "Less than half is no cover."),
        (on("S...A", "0 0.6 1.2 1.2 0.3"), "The rise in the ground hides 47% of the target. "
         "Less than half is no cover."),
        (scene("S..A", GARDEN_WALL), "The wall hides 62% of the target."),
        (on("S.&.A", "6 0 0 0 6"), "The line passes over the cupboard."),
        (on("SA", "4 0"), "With 4 m between them in height, the two are not adjacent."),
        (on("S..=A", "2 0 0 0 0"), "The barrel gives no shelter: the shooter looks down over it."),
        (on("S..=A", "1.999 0 0 0 0"), "The barrel shelters the target."),
        (
            on("S..=A", "0 0 0 0 0.1"),
            "The barrel gives no shelter: it stands lower than the target.",
        ),
        (
            on("S...A", "0 0 0 0 0.5", walls([(4, 0), (4, 1)], kind="low")),
            "The low wall shelters the target.",
        ),
        (
            on(".S...A..", STREET, rules="steps"),
            "The roof's edge hides 74% of the target. That leaves 25.9% visible.",
        ),
    ],
)  # fmt: skip
def test_the_sentence_says_what_heights_do(board, sentence):
    assert said(board) == sentence


def test_slow_motion_halts_at_all_that_heights_change():
    street = on(".S.&B=A", "8 8 0 0 0 0 0")
    assert [halt.caption for halt in halts(street, shot(street))][:-1] == [
        "The line passes over the cupboard.",
        "The shot passes over the head of B.",
        "The barrel gives no shelter: the shooter looks down over it.",
    ]
    street = on(".S...A..", STREET)
    first = halts(street, shot(street))[0]
    assert (first.share, first.caption) == (0.375, "The roof's edge hides 74% of the target.")


@pytest.mark.parametrize("rules", ["entaria", "steps"])
def test_a_sloping_verdict_comes_back_from_a_save(rules):
    played = boards.prepared(on(".S.B=A..", STREET, rules=rules), Fire("S", "A"))
    (frame,) = read_fight(fight_text(played), Path("here")).entries[-1].frames
    assert frame.event == played.entries[-1].frames[0].event
    assert shot(played.start.scene).line.slope.no_shelters
