"""Generated attack and defence."""

import hashlib

import numpy as np
import pytest

import tactics
from tactics.formats.load import open_file
from tactics.formats.save import save
from tactics.games import games
from tactics.generate import quick
from tactics.generate.generate import KINDS, generate
from tactics.generate.prices import cost
from tactics.generate.quick import Choices
from tactics.lab.findings import findings
from tactics.model.terrain import Terrain

CASES = list(zip(KINDS, [*games(), "entaria"], strict=False))


@pytest.fixture(scope="module", params=CASES, ids=str)
def scene(request):
    return generate(6, *request.param, siege=True)


def test_the_few_stand_in_prepared_ground_and_the_many_outside(scene):
    post = scene.mission.deployment_zone("red")
    blue, red = ([f for f in scene.figures if f.side == side] for side in ("blue", "red"))
    assert len(blue) > len(red) and cost(scene, "blue") > cost(scene, "red")
    assert all(post.holds(f.at) for f in red)
    assert all(scene.mission.deployment_zone("blue").holds(f.at) for f in blue)
    assert len({f.at for f in scene.figures}) == len(scene.by_mark) == len(scene.figures)
    x, y = post.at
    assert (scene.board.terrain[y - 1 : y + 6, x - 1 : x + 6] == Terrain.WAIST_HIGH).sum() >= 3
    assert not np.array_equal(scene.board.terrain, scene.board.terrain[::-1, ::-1])
    assert not [f.text for f in findings(scene)[0] if f.serious]


def test_it_is_saved_and_opened_whole(scene, tmp_path):
    save(scene, tmp_path / "siege.toml")
    opened = open_file(tmp_path / "siege.toml")
    assert opened.scene == scene and not opened.remarks


def test_the_defender_wins_if_the_attacker_never_comes():
    fight = tactics.Skirmish(tactics.generate_scenario(1, rules="entaria", siege=True), seed=1)
    while side := fight.to_act:
        seat = fight.seat(side)
        seat.play({"do": "ready" if seat.observe()["deploying"] else "end_turn"})
    assert fight.winner == "red"


@pytest.mark.parametrize("wrong", [{"seed": "7"}, {"kind": 3}, {"rules": "chess"}])
def test_the_public_function_refuses_bad_input(wrong):
    with pytest.raises(tactics.TacticsError):
        tactics.generate_scenario(**{"seed": 1, **wrong})


def test_a_seed_says_so():
    choices = Choices(7, side="red", siege=True)
    assert quick.written(choices) == "7-red-siege" and quick.read("7 Siege red") == choices
    assert quick.offer(choices).scene == generate(7, siege=True) != generate(7)


def test_a_shared_seed_keeps_its_siege():
    digest = hashlib.sha256()
    for kind, rules in CASES:
        scene = generate(6, kind, rules, siege=True)
        figures = [(f.name, f.at, f.weapon) for f in scene.figures]
        digest.update(repr((scene.board.terrain.tolist(), figures, scene.mission.zones)).encode())
    assert digest.hexdigest()[:16] == "8e8075b215d41894"


@pytest.mark.parametrize(("rules", "rounds"), [("entaria", 8), ("pf2e", 8), ("dnd5e", 10)])
def test_a_game_may_give_the_attacker_more_rounds(rules, rounds):
    assert generate(6, rules=rules, siege=True).mission.rounds == rounds
