"""Every order that a seat lists is accepted."""

import random
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import tactics
from benchmarks.arenas import anything
from tactics.api.seat import Seat
from tactics.engine.commands import PutFigure
from tactics.engine.skirmish.commands import Intervene
from tactics.model.board import Wall, WallKind
from tactics.model.mission import Zone
from tactics.model.secret_doors import concealed
from tactics.model.terrain import Terrain
from tactics.referee.referee import Referee
from tactics.referee.roles import Role
from tests.fights import ready, sided


def terraced(scene, rng):
    """With ledges, roofs, pits, ladders, walls that have tops, and figures of any height."""
    board = scene.board
    ground, step = np.zeros(board.terrain.shape, int), int(board.metres_per_square * 1000)
    for _terrace in range(6):
        x, y = rng.randrange(board.width), rng.randrange(board.height)
        ground[y : y + 3, x : x + 4] += rng.choice((step // 2, step, -step, 2500, 4000))
    for figure in scene.figures:
        ground[figure.body.slices] = ground[figure.at[::-1]]
    floor = [(x, y) for y, x in np.argwhere(board.terrain == Terrain.FLOOR).tolist()]
    board = board.painted(dict.fromkeys(rng.sample(floor, len(floor) // 6), Terrain.LADDER))
    tops = (None, Fraction("1.2"), Fraction(3))
    walls = tuple(replace(wall, top_m=rng.choice(tops)) for wall in board.walls)
    heights = [*map(Decimal, ("1.8", "1.8", "1", "3.5"))]
    figures = tuple(replace(f, height_m=rng.choice(heights)) for f in scene.figures)
    return replace(scene, board=board.with_ground(ground).changed(walls=walls), figures=figures)


def cramped(seed):
    """Any fight, with doors of every kind beside the figures, and many of those hidden.

    Every third has heights.
    """
    rng, scene = random.Random(seed), anything(seed)
    board, walls = scene.board, []
    for figure in scene.figures:
        for _door in range(3):
            x, y = (n + rng.randint(-1, figure.squares) for n in figure.at)
            if board.holds((x, y)) and (x, y) not in scene.by_square:
                board = board.painted({(x, y): rng.choice((Terrain.DOOR, Terrain.OPEN_DOOR))})
                board = concealed(board, (x, y)) if rng.random() < 0.2 else board
                ends = rng.choice((((x, y), (x, y + 1)), ((x, y), (x + 1, y))))
                kind = rng.choice((WallKind.DOOR, WallKind.DOOR, WallKind.SECRET, WallKind.WALL))
                walls.append(Wall(tuple((float(a), float(b)) for a, b in ends), kind))
    x, y = scene.figures[0].at
    zone = Zone((x, y), (min(3, board.width - x), min(3, board.height - y)))
    alone = {scene.by_square[at].side for at in zone.squares if at in scene.by_square} == {"blue"}
    mission = replace(
        scene.mission,
        explore=rng.random() < 0.7,
        zones={**scene.mission.zones, "start": zone},
        deploy={"blue": "start"} if alone else {},
    )
    scene = replace(
        scene,
        board=board.changed(walls=tuple(dict.fromkeys((*board.walls, *walls)))),
        figures=tuple(replace(f, hidden=rng.random() < 0.25) for f in scene.figures),
        mission=mission,
        options=replace(scene.options, closed_sheets=rng.random() < 0.5),
    )
    return terraced(scene, rng) if seed % 3 == 2 else scene


def play_all_listed(seed, steps):
    rng, scene = random.Random(seed), cramped(seed)
    referee, kinds = Referee(scene, {}, seed, fog=scene.mission.fog), set()
    if scene.mission.deploy:  # the game master moves an enemy into the zone
        for at in scene.mission.zones["start"].squares:
            edit = Intervene(PutFigure(replace(scene.figures[1], at=at)))
            if not referee.judge(Role(None), edit).refusal:
                referee.submit(Role(None), edit)
    for _step in range(steps):
        if referee.result:
            break
        role = rng.choice(
            [Role(referee.to_act, person=True)] * 4 + [Role(referee.to_act), Role(None)]
        )
        listed = Seat(referee, role).orders()
        for order in listed:
            Seat(referee.branch(len(referee.entries)), role).play(order)
        kinds |= (now := {order["do"] for order in listed})
        kind = rng.choice([*sorted(now), *sorted(now & {"door", "ready"}) * 3])
        Seat(referee, role).play(rng.choice([order for order in listed if order["do"] == kind]))
    return kinds


@pytest.mark.parametrize("seed", range(12))
def test_every_listed_order_is_accepted(seed):
    assert "end_turn" in play_all_listed(seed, 9)


def test_a_door_that_an_unseen_one_is_in_the_way_of_stays_shut_and_costs_the_try():
    board = sided("/SA\n##+\n../")
    thin = Wall(((2.0, 1.0), (2.0, 2.0)), WallKind.DOOR)
    board = replace(
        board,
        board=board.board.changed(walls=(thin,)),
        mission=replace(board.mission, explore=True),
    )
    game = ready(board, seed=1, fog=True)
    blue = game.seat("blue")
    door = {"do": "door", "spot": [2, 1]}
    assert door in blue.orders()
    assert blue.preview(door)["allowed"]
    blue.play(door)
    truth = game.game_master().observe()
    assert truth["map"]["grid"][1] == "##+"
    assert truth["halves"] == 1


def test_a_figure_that_deploys_onto_a_hidden_one_stands_beside_it():
    board = sided("S...hA", h={"hidden": True})
    mission = replace(board.mission, zones={"home": Zone((0, 0), (4, 1))}, deploy={"blue": "home"})
    game = tactics.Skirmish(tactics.Scenario(replace(board, mission=mission)), seed=1, fog=False)
    game._referee.submit(Role(None), Intervene(PutFigure(replace(board.by_mark["h"], at=(3, 0)))))
    blue, order = game.seat("blue"), {"do": "deploy", "mark": "S", "at": [3, 0]}
    assert order in blue.orders()
    blue.play(order)
    assert blue.observe()["figures"]["S"]["at"] == [2, 0]
    assert "h" not in blue.observe()["figures"]
