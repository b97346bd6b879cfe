"""What the bundled skirmishes promise. Their win rates are measured by the benchmark."""

import math

import pytest

from benchmarks.skirmishes import SKIRMISHES
from tactics.engine.skirmish import movement, paths
from tactics.formats.load import open_file
from tactics.games.grenades import on_belt
from tactics.lab.report import survey
from tactics.lab.simulate import play
from tactics.referee.roles import GAME_MASTER
from tactics.sight.field import field_of_fire
from tactics.system import bundled


def scene_of(name):
    return open_file(bundled.MAPS / f"{name}.toml").scene


@pytest.mark.parametrize("name", SKIRMISHES)
def test_there_is_no_serious_finding_and_no_ground_is_cut_off(name):
    found = survey(scene_of(name)).findings
    assert [f.message for f in found if f.serious or f.kind == "unreachable_ground"] == []


def test_the_gang_cannot_harm_anybody_at_the_wreck_in_its_first_turn():
    """An attack takes a half action, which leaves one to move. Any door may have been opened."""
    scene = scene_of("street-ambush")
    board, wreck = movement.with_doors_open(scene.board), scene.mission.zones["wreck"]
    assert scene.mission.deploy == {"blue": "wreck"}
    for figure in scene.figures:
        if figure.side == "blue":
            assert wreck.contains(figure.body)
            continue
        blast = max((g.range_m + g.radius_m for g in on_belt(scene, figure)), default=1)
        for at in paths.ways(board, [figure.at], movement.pace(scene, figure)).squares:
            assert not field_of_fire(board, at)[wreck.slices].any(), (figure.mark, at)
            nearest = min(math.dist(at, square) for square in wreck.squares)
            assert nearest * board.metres_per_square > blast, (figure.mark, at)


@pytest.mark.parametrize("seed", range(3))
def test_the_depots_guards_seek_out_raiders_who_never_move_and_voss_keeps_safe(seed):
    fight = play(scene_of("night-raid"), {"blue": "camper"}, seed)
    end = fight.view(GAME_MASTER)
    shooters = {event.attack.shooter.mark for event in fight.attacks()}
    assert shooters & {"K", "L", "O"}
    assert end.scene.by_mark["V"].wounds == 0
    assert end.result.winner == "red"


def test_the_green_is_taken_from_an_enemy_who_only_watches_it():
    assert play(scene_of("village"), {"red": "lurker"}, 0).result.winner is not None
