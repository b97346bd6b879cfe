"""A secret door is wall to every side, byte for byte, until the game master reveals it."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

import tactics
from tactics.formats.load import open_file
from tactics.formats.save import save
from tactics.games import game_of
from tactics.games.verdict import Shot
from tactics.lab.findings import findings
from tactics.model.board import Wall, WallKind
from tactics.model.geometry import snapped
from tactics.model.secret_doors import disguised
from tactics.model.terrain import Terrain
from tactics.referee.roles import Role
from tactics.sight.index import standable
from tactics.web.outlook import FightOutlook
from tactics.web.pieces import Cutter
from tactics.web.showing import Showing, ShowingOutlook
from tests import boards, fights
from tests.boards import walls
from tests.places import SAMPLES

OPEN, ROCK = "S....... ..T..A.. ........ ......h.", "S..#.... ..T#.A.. ...#.... ...#..h."
PIECES = [(4, 0), (4, 1)], [(4, 2), (4, 4)]
GAP, BURIED = [(4, 1), (4, 2)], [(3.5, 1.125), (3.5, 1.875)]
THIN = walls(*PIECES, ["secret", *GAP])
BREAKS = "[house.terrain]\nwall = { armour = 0, health = 12 }\n"
PAIRS = {
    "kind": (OPEN, THIN, walls(*PIECES, GAP)),
    "seam": (OPEN, THIN, walls([(4, 0), (4, 4)])),
    "bend": (
        OPEN,
        walls([(5, 0), (4, 1)], [(4, 2), (5, 4)], ["secret", *GAP]),
        walls([(5, 0), *GAP, (5, 4)]),
    ),
    "rock": (ROCK, walls(["secret", *BURIED]), ""),
    "breakable": (OPEN, THIN + BREAKS, walls(*PIECES, GAP) + BREAKS),
}
SPOTS = [[3, 1], *({"points": GAP, "kind": kind} for kind in ("wall", "door", "secret"))]
PROBES = [
    *({"do": "door", "spot": spot} for spot in SPOTS),
    *({"do": "fire", "target": target} for target in ("A", *SPOTS)),
    *({"game_master": "reveal_door", "spot": spot} for spot in SPOTS),
    {"do": "fire", "target": [5, 1], "blind": True},
    {"do": "move", "to": [5, 2]},
    {"do": "area_fire", "aim": [6, 1], "length_m": 9},
]
HOW = {"open": "", "fog": "", "exploring": "[skirmish]\nexplore = true\n"}


def begun(grid, more, how="open", rules="entaria"):
    armed = {mark: {"weapon": "assault_rifle"} for mark in "STAh"}
    return fights.ready(
        fights.sided(grid, more + HOW[how], rules, **armed), seed=3, fog=how != "open"
    )


def told(game):
    rng, found, referee = random.Random(1), [], game._referee
    for _ in range(14):
        seat = game.seat(game.to_act)
        previews = [seat.preview(order) for order in PROBES]
        page = FightOutlook(referee, Role(game.to_act, person=True), Cutter())
        page.refresh()
        found += [seat.observe(), seat.orders(), previews, page.page.data]
        found.append(repr(referee.view(Role(game.to_act)).scene.board.walls))
        allowed = [o for o, preview in zip(PROBES, previews, strict=True) if preview["allowed"]]
        seat.play(rng.choice(allowed if allowed and rng.random() < 0.6 else seat.orders()))
    return [json.dumps(each, default=repr) for each in found]


@pytest.mark.parametrize("how", HOW)
@pytest.mark.parametrize("pair", PAIRS)
def test_wall_and_secret_door_tell_a_side_the_same_bytes(pair, how):
    grid, secret, plain = PAIRS[pair]
    rules = "steps" if (len(pair) + len(how)) % 2 else "entaria"
    assert told(begun(grid, secret, how, rules)) == told(begun(grid, plain, how, rules))


@pytest.mark.parametrize("pair", PAIRS)
def test_a_preparations_pages_show_wall(pair):
    def page(grid, more):
        scene = fights.sided(grid, more)
        shot = Shot(scene.by_mark["T"], scene.by_mark["A"])
        showing = Showing(scene, shot.shooter, game_of(scene).assess(scene, shot))
        outlook = ShowingOutlook(showing, Role("blue", person=True), Cutter())
        outlook.refresh()
        return outlook.page.data

    grid, secret, plain = PAIRS[pair]
    assert page(grid, secret) == page(grid, plain)


@pytest.mark.parametrize("how", HOW)
@pytest.mark.parametrize(("pair", "secret", "door"), [("kind", 3, 2), ("rock", 0, 0)])
def test_once_revealed_it_is_an_ordinary_door(tmp_path, pair, secret, door, how):
    game = begun(*PAIRS[pair][:2], how)
    blue, master = game.seat("blue"), game.game_master()
    before = blue.observe()["map"]
    master.play({"game_master": "reveal_door", "spot": SPOTS[secret]})
    assert "A secret door is revealed" in str(blue.observe()["events"][-1]["text"])
    master.play({"game_master": "hide_door", "spot": SPOTS[door]})
    assert blue.observe()["map"] == before
    assert "secret" not in json.dumps(blue.observe()["events"][-1])
    master.play({"game_master": "reveal_door", "spot": SPOTS[secret]})
    blue.play({"do": "end_turn"})
    if pair == "kind":
        blue.play({"do": "move", "to": [3, 1]})
    blue.play({"do": "door", "spot": SPOTS[door]})
    assert "A" in blue.observe()["figures"]
    game.save(tmp_path / "a.fight")
    assert tactics.Skirmish.load(tmp_path / "a.fight").seat("blue").observe() == blue.observe()


def test_in_fog_a_side_out_of_sight_does_not_learn_of_it():
    game = begun("S#..#A T#..#h", walls(["secret", (4.5, 0.125), (4.5, 0.875)]), "fog")
    before = game.seat("blue").observe()["map"]
    game.game_master().play({"game_master": "reveal_door", "spot": [4, 0]})
    assert game.seat("blue").observe()["map"] == before
    assert "secret" not in json.dumps(game.seat("blue").observe())
    assert game.seat("red").observe()["map"] != before


def test_a_secret_door_that_is_built_in_the_open_is_told_as_wall():
    def news(kind):
        game = begun(OPEN, walls(*PIECES))
        game.game_master().play({"game_master": "walls", "add": [{"points": GAP, "kind": kind}]})
        return game.seat("blue").observe()

    assert news("secret") == news("wall")


@pytest.mark.parametrize("seed", [n for n in range(30) if n % 5])
def test_joining_walls_changes_no_shot(seed):
    scene = boards.built(boards.random_ground(seed))
    pieces = dict.fromkeys(
        Wall(ends)
        for wall in scene.board.walls
        for a, b in wall.segments
        for half in [snapped((a[0] + b[0]) / 2, (a[1] + b[1]) / 2)]
        for ends in ((a, half), (b, half))
        if ends[0] != ends[1]
    )
    scene = replace(scene, board=scene.board.changed(walls=tuple(pieces)), figures=())
    scene = replace(scene, rules="steps" if seed % 2 else "entaria")
    plain = replace(scene, board=disguised(scene.board, scene.house))
    free = [scene.stand_in((x, y)) for y, x in np.argwhere(standable(scene.board)).tolist()]
    for shot in (Shot(a, b) for a in free[::9] for b in free[::2] if a != b):
        one, other = (game_of(each).assess(each, shot) for each in (scene, plain))
        assert (one.cover, one.allowed, one.bonus) == (other.cover, other.allowed, other.bonus)


def test_painting_over_it_takes_it_away():
    game = begun(*PAIRS["rock"][:2])
    game.game_master().play({"game_master": "paint", "squares": [[3, 1]], "terrain": "floor"})
    assert game.game_master().observe()["map"]["walls"] == []


@pytest.mark.parametrize("pair", ["kind", "rock"])
def test_the_lab_does_not_call_the_room_behind_it_cut_off(pair):
    def found(more):
        scene = fights.sided(grid, more)
        scene = replace(scene, figures=scene.figures[:2])
        return findings(replace(scene, board=replace(scene.board, lamps=lamp)))[0]

    grid, secret, plain = PAIRS[pair]
    lamp = boards.scene(grid, "lamps = [{ at = [6, 0], radius_m = 1 }]").board.lamps
    assert found(plain) and not found(secret)


def test_it_is_stored(tmp_path):
    scene = boards.scene(OPEN, THIN)
    save(scene, tmp_path / "a.toml", None)
    assert Wall(tuple(GAP), WallKind.SECRET) in open_file(tmp_path / "a.toml").scene.board.walls
    board = tactics.Skirmish.load(SAMPLES / "secret-doors-2.fight")._referee._fight().scene.board
    assert board.terrain_at((3, 1)) is Terrain.DOOR
    assert board.walls == (Wall(((6, 0), (6, 1)), WallKind.SECRET),)
