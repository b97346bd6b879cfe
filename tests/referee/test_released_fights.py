"""Fights that were saved in any format play out as they did then.

Beside each sample stands what the program that wrote it made of it. Neither is ever rewritten.
"""

import json

import pytest

from tactics.model.terrain import Terrain
from tactics.referee.roles import GAME_MASTER
from tactics.referee.saves import load_fight
from tests.places import SAMPLES

FIGHTS = sorted(SAMPLES.glob("fights-*/*.fight"))


def brief(fight):
    figures = (f"{f.mark}@{f.at[0]},{f.at[1]}:{f.health_left}" for f in fight.scene.figures)
    turn = f"{fight.turn.mark}/{fight.turn.halves}" if fight.turn else "-"
    return " ".join([str(fight.round), turn, *figures])


def outcome(referee):
    fight = referee.view(GAME_MASTER)
    board = fight.scene.board
    return {
        "finished": bool(fight.result),
        "winner": fight.result and fight.result.winner,
        "rounds": fight.round,
        "terrain": ["".join(Terrain(int(v)).glyph for v in row) for row in board.terrain],
        "walls": len(board.walls),
        "ammo": {figure.mark: figure.ammo for figure in fight.scene.figures},
        "after_each_order": [brief(entry.frames[-1].after) for entry in referee.entries],
    }


@pytest.mark.parametrize("path", FIGHTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_order_leads_where_it_led(path):
    assert outcome(load_fight(path)) == json.loads(path.with_suffix(".json").read_bytes())


@pytest.mark.parametrize(("seed", "faces"), [(1, (3, 17)), (2, (20, 19)), (3, (5, 11))])
def test_a_seed_rolls_the_faces_that_it_always_rolled(run, seed, faces):
    out = run("fire", "person-in-line", "S", "C", "--seed", seed).out
    assert all(f": {face} (d20)" in out for face in faces)
