"""Threat and a move's prospects skip most shots, and still say what judging each one would."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from benchmarks.towns import outlined, town
from tactics.engine.skirmish import preview
from tactics.engine.skirmish.commands import Move
from tactics.games import game_of
from tactics.games.game import Game
from tactics.lab.heat import HeatQuery, heat
from tactics.model.board import Lamp, Light
from tactics.referee.referee import Referee
from tactics.referee.roles import Role
from tactics.sight.index import standable
from tests.boards import random_night, squares
from tests.strategies import TIMES


def crowd(seed, rules, count):
    """By turns in squares and in outlines, by day and by night, with some large or ducking."""
    rng, scene = random.Random(seed), town(20, seed)
    board = (outlined(scene) if seed % 2 else scene).board
    if seed % 3 == 1:
        lamps = tuple(Lamp((rng.randrange(20) + 0.25, y), Fraction(12)) for y in (4, 10, 16))
        board = board.changed(light=Light.DARK, lamps=lamps, metres_per_square=Fraction(3))
    scene, free = replace(scene, board=board, rules=rules), squares(standable(scene.board))
    for n, (x, y) in enumerate(
        rng.sample(sorted(s for s in free if s[0] % 2 == s[1] % 2 == 0), count)
    ):
        large = n % 5 == 4 and {(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= free
        traits = {"side": ("blue", "red")[n > 1], "squares": 1 + large, "in_cover": n % 4 == 3}
        scene = scene.with_figure(replace(scene.stand_in((x, y), f"F{n}"), **traits))
    return scene


def test_threat_is_that_of_judging_every_square(monkeypatch):
    scenes = [crowd(seed, "steps", 8) for seed in range(3 * TIMES)]
    scenes += [replace(random_night(seed), rules="steps") for seed in range(20 * TIMES)]
    questions = [(scene, HeatQuery("threat", side=scene.figures[0].side)) for scene in scenes]
    quick = [heat(*question).values for question in questions]
    monkeypatch.setattr(type(game_of(scenes[0])), "alike", Game.alike)
    assert sum(values.any() for values in quick) > len(quick) / 2
    for n, question in enumerate(questions):
        assert np.array_equal(quick[n], heat(*question).values), n


@pytest.mark.parametrize("rules", ["entaria", "steps"])
def test_prospects_leave_out_only_enemies_with_no_shot_either_way(rules, monkeypatch):
    kept = dropped = 0
    for seed in range(4 * TIMES):
        referee = Referee(crowd(seed, rules, 12), {"blue": "human", "red": "human"}, 1, fog=False)
        view = referee.view(Role("blue"))
        free = sorted(squares(standable(view.scene.board)) - view.scene.by_square.keys())
        for move in (None, *(Move((at,)) for at in random.Random(seed).sample(free, 3))):
            quick = preview.prospects(view, view.scene.by_mark["F0"], move)
            with monkeypatch.context() as patch:
                patch.setattr(preview, "_MOST_SQUARES", 0)
                every = preview.prospects(view, view.scene.by_mark["F0"], move)
            shots = [[p for p in ps if p.mine.allowed or p.theirs.allowed] for ps in (quick, every)]
            assert shots[0] == shots[1], (seed, move)
            kept, dropped = kept + len(shots[0]), dropped + len(every) - len(quick)
    assert min(kept, dropped) > 10
