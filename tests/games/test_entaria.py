"""Entaria's modifiers, blind fire and area fire. S shoots at A."""

from fractions import Fraction

import pytest

from tactics.engine.execute import resolve
from tactics.formats.load import open_file
from tactics.games import game_of
from tactics.games.odds import odds
from tactics.games.verdict import Burst, Standing
from tactics.model.dice import RealDice
from tactics.model.figure import Figure
from tactics.sight.line import Cover
from tests.boards import MAPS, burst, price, row, scene, shot, squares, walls

RED, BLUE, DOWN = {"side": "red"}, {"side": "blue"}, {"wounds": 11}
GUN = {"weapon": "machine_gun"}


def armed(keys, more=""):
    return f'{more}\n[weapons.gun]\ndamage = 4\n{keys}\n[figures.S]\nweapon = "gun"\n'


def harmed(attack, *faces):
    return {
        target.mark if isinstance(target := o.defender.target, Figure) else target.middle: o.damage
        for o in resolve(attack, RealDice(faces)).outcomes
    }


@pytest.mark.parametrize(
    ("grid", "more", "expected"),
    [
        ("S.A", "", {}),
        ("SA", "", {"adjacent": -5}),
        ("S. .A", "", {"adjacent": -5}),
        ("SA", "[options]\nadjacent_shots = false", "too_close"),
        ("S.A", "[options]\nadjacent_shots = false", {}),
        (row(30), "", {}),
        (row(31), "", {"extreme_range": -5}),
        (row(60), "", {"extreme_range": -5}),
        (row(61), "", "out_of_range"),
        (row(3), armed("normal_m = 2.1", "metres_per_square = 0.7"), {}),
        (row(3), armed("normal_m = 0.3", "metres_per_square = 0.1"), {}),
        ("SB.C=A", "", {"partial_cover": -4}),
        ("S.A", armed('targeting = ["laser", "smartlink"]'), {"targeting": 1}),
        ("S.A", "[options]\nsituation = -3", {"situation": -3}),
        ("S**A", "", {"smoke": -1}),
        ("*.A", "[figures.S]\nat = [0, 0]", {}),
        ("S.*", "[figures.A]\nat = [2, 0]", {"smoke": -1}),
        ("S.A", 'light = "dim"', {"dim_light": -1}),
        ("S*A", "[house]\nentaria.smoke = -3", {"smoke": -3}),
        ("S#A", "", "full_cover"),
        ("S.A", 'light = "dark"', "dark"),
        ("S.A", "[figures.A]\ninvisible = true", "invisible"),
        ("S.A", "[figures.A]\nwounds = 11", "target_down"),
        ("S.A", "[figures.S]\nwounds = 11", "shooter_down"),
        ("S.A", "[figures.S]\nammo = 0", "no_ammunition"),
        ("S.A", '[figures.S]\nweapon = "sword"', "not_ranged"),
    ],
)
def test_the_price_of_a_shot(grid, more, expected):
    assert price(shot(scene(grid, more))) == expected


def test_modifiers_add_up():
    verdict = shot(scene("S*B" + "." * 30 + "A", 'light = "dim"'), situation=2)
    assert (verdict.total, verdict.bonus) == (-1 - 4 - 5 - 1 + 2, -5)


def test_house_values_are_marked():
    verdict = shot(scene("S*BA", 'light = "dim"'))
    house = {m.key for m in verdict.modifiers if m.standing is Standing.HOUSE}
    assert house == {"smoke", "dim_light"}


@pytest.mark.parametrize(
    ("distance", "targeting", "vacuum", "expected"),
    [
        (100, "[]", "false", {}),
        (101, "[]", "false", {"extreme_range": -5}),
        (150, '["laser"]', "false", {"targeting": 1}),
        (300, "[]", "true", {}),
        (301, "[]", "true", {"extreme_range": -5}),
        (600, "[]", "true", {"extreme_range": -5}),
        (601, "[]", "true", "out_of_range"),
    ],
)
def test_the_normal_range_is_capped_and_then_tripled(distance, targeting, vacuum, expected):
    keys = f"normal_m = 150\nextreme_m = 200\ntargeting = {targeting}"
    board = scene(row(distance), armed(keys, f"[options]\nvacuum = {vacuum}"))
    assert price(shot(board)) == expected


@pytest.mark.parametrize(
    ("grid", "figures", "expected"),
    [
        ("S.AB", {"A": RED, "B": BLUE}, {"melee": -4}),
        ("S.AB", {"A": RED, "B": RED}, {}),
        ("S.AB", {"A": RED}, {}),
        ("S.AB", {"A": RED, "B": BLUE | DOWN}, {}),
        ("S.A# ..#B", {"A": RED, "B": BLUE}, {}),
        ("SAB", {"S": BLUE, "A": RED, "B": BLUE}, {"adjacent": -5}),
        ("S..A .BC.", {"S": BLUE, "B": RED, "C": BLUE, "A": RED}, {}),
    ],
)
def test_shooting_into_a_melee_from_outside(grid, figures, expected):
    assert price(shot(scene(grid, **figures))) == expected


def test_a_tie_misses_and_armour_never_heals():
    verdict = shot(scene("S.A", A={"armour": 6}))
    assert harmed(verdict, 10, 10) == {"A": 0}
    assert harmed(verdict, 11, 10, 6) == {"A": 4}
    assert harmed(verdict, 11, 10, 1) == {"A": 0}
    assert odds(verdict).hit == Fraction(190, 400)


def test_blind_fire_is_ignored_where_the_target_is_seen():
    assert price(shot(scene("SB.A"), blind=True)) == {"partial_cover": -4}


def test_blind_fire_replaces_smoke_and_light_but_keeps_partial_cover():
    board = scene("S*B" + "." * 30 + "A", 'light = "dim"', A={"invisible": True})
    assert price(shot(board, blind=True)) == {"blind": -6, "extreme_range": -5, "partial_cover": -4}


def test_blind_fire_past_a_crowd_keeps_the_cover():
    board = scene("S.B.A", 'light = "dark"')
    assert shot(board, blind=True).total == -10


ACROSS = [(2, 0), (2, 1)]


@pytest.mark.parametrize(
    ("grid", "more", "armour"),
    [
        ("S#A", "", 10),
        ("S+&A", "", 6),
        ("S# &A", "", 2),
        ("S&. .+. ..A", "", 4),
        ("S..A", 'light = "dark"', 0),
        ("S..A", walls(ACROSS), 10),
        ("S..A", walls([(2, 0), (2, 0.5)], [(2, 0.5), (2, 1)]), 10),
        ("S..A", walls(ACROSS, ["door", *ACROSS]), 4),
        ("S..A", walls(ACROSS, ["door", (3, 0), (3, 1)]), 14),
        ("S&.A", walls(ACROSS), 2),
        ("S..A", walls([(1, 0.5), (2, 0.5), (3, 0.5)]), 10),
        ("S+A", "[house]\nterrain.door.armour = 7", 7),
    ],
)
def test_cover_adds_its_armour_to_a_blind_shot(grid, more, armour):
    verdict = shot(scene(grid, more, A={"armour": 1}), blind=True)
    assert (verdict.blind, verdict.defenders[0].armour) == (True, 1 + armour)


def test_an_object_has_no_dodge_roll_and_is_not_its_own_cover():
    verdict = shot(scene("S.+"), "2,0")
    assert (price(verdict), odds(verdict).hit) == ({}, 1)
    assert harmed(verdict, 1, 5) == {(2.5, 0.5): 4 + 5 - 4}
    assert odds(shot(scene("S+"), "1,0")).hit == Fraction(19, 20)
    assert price(shot(scene("S&+"), "2,0")) == "full_cover"


def test_a_thin_door_is_shot_at_its_middle():
    board = scene("S... ....", walls(["door", (3, 0), (3, 1)], [(3, 1), (3, 2)]))
    assert harmed(shot(board, "3,0.5"), 10, 2) == {(3, 0.5): 2}


def test_the_game_master_has_the_last_word():
    board = scene("S*BA", "[options]\nsituation = -3")
    assert price(shot(board, situation=0)) == {"partial_cover": -4, "smoke": -1}
    assert price(shot(board, cover=Cover.NONE, situation=2)) == {"smoke": -1, "situation": 2}
    assert price(shot(board, cover=Cover.FULL)) == "full_cover"
    assert shot(board, struck=frozenset({"smoke"})).bonus == 4 - 4 - 3
    freed = shot(scene("S#A"), cover=Cover.PARTIAL)
    assert (price(freed), freed.overruled) == ({"partial_cover": -4}, True)
    assert freed.defenders[0].armour == 0


def test_the_ambush():
    board = open_file(MAPS / "ambush.toml").scene
    asked = Burst(board.by_mark["R"], (9, 4), Fraction(8), ("2", "4"))
    verdict = game_of(board).assess_burst(board, asked)
    assert harmed(verdict, 10, 3, 5, 4, 6) == {"2": 9, "4": 11, "3": 5}
    assert verdict.shots == 50


def test_whoever_dodges_a_burst_takes_nothing_and_the_rest_take_it_flat():
    board = scene("S.ABCD", S=GUN | BLUE, B=BLUE, C={"armour": 3}, D=DOWN)
    assert harmed(burst(board, (5, 0), 5, "A"), 10, 10) == {"A": 0, "B": 4, "C": 1}


def test_the_squares_drawn_are_the_squares_hit():
    verdict = burst(scene("S.#A", S=GUN), (3, 0), 3)
    assert (squares(verdict.squares), verdict.defenders) == ({(1, 0)}, ())


def test_only_targeting_situation_and_sustained_fire_apply_to_a_burst():
    keys = 'targeting = "laser"\nnormal_m = 2\nsustained = { targets = 2, shots = 9 }'
    board = scene("SB*=A", armed(keys, 'light = "dim"'))
    verdict = burst(board, (4, 0), 4, "AB", sustained=True, situation=-1)
    assert price(verdict) == {"sustained": -2, "targeting": 1, "situation": -1}
    assert verdict.shots == 9


def test_the_far_corners_of_a_cone_end_at_the_extreme_range():
    board = scene("S.... ..... .....", armed("extreme_m = 4\narea = { targets = 1, shots = 1 }"))
    assert squares(burst(board, (4, 0), 4).squares) == {
        (1, 0), (2, 0), (3, 0), (4, 0), (2, 1), (3, 1)
    }  # fmt: skip


@pytest.mark.parametrize(
    ("metres", "targets", "figures", "reason"),
    [
        (4, "", {"S": {}}, "no_area_value"),
        (4, "", {"S": GUN | {"ammo": 49}}, "no_ammunition"),
        (61, "", {}, "out_of_range"),
        (4, "ABC", {}, "too_many_targets"),
        (2, "B", {}, "not_in_cone"),
        (4, "A", {"S": GUN | BLUE, "A": BLUE}, "friend"),
        (4, "A", {"A": {"invisible": True}}, "invisible"),
        (4, "A", {"A": DOWN}, "target_down"),
    ],
)
def test_bursts_that_are_refused(metres, targets, figures, reason):
    board = scene("S.ABC", **{"S": GUN, **figures})
    assert price(burst(board, (4, 0), metres, targets)) == reason


def test_sustained_fire_needs_its_own_value():
    board = scene("S.A", S={"weapon": "submachine_gun"})
    assert price(burst(board, (2, 0), 2, sustained=True)) == "no_sustained_value"


def test_a_burst_reaches_objects_that_nothing_else_hides():
    board = scene("S.=.&+A", walls(["low", (2, 0), (2, 1)]), S=GUN)
    assert harmed(burst(board, (6, 0), 6), 1) == {(2.5, 0.5): 1, (4.5, 0.5): 2, (2, 0.5): 1}


@pytest.mark.parametrize(
    ("distance", "expected"), [(10, {}), (11, {"extreme_range": -5}), (21, "out_of_range")]
)
def test_a_steps_weapon_gets_a_stated_conversion(distance, expected):
    board = scene(row(distance), S={"weapon": "bow"})
    verdict = shot(board)
    assert price(verdict) == expected
    assert [remark.key for remark in game_of(board).remarks(board, verdict)] == ["converted"]
