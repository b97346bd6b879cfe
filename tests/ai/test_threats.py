"""What the computer expects of the enemy's fire, and of its own lines round a corner."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.arenas import arena
from tactics.ai import belief, foes, threats
from tactics.ai.places import Places
from tactics.ai.weights import USUAL
from tactics.games import game_of
from tactics.model.figure import Stance
from tactics.referee.roles import Role
from tactics.sight.index import standable, where
from tests.fights import fight

BLUE = Role("blue")


def places_of(match):
    view = match.view(BLUE)
    return Places(view, view.active, view.turn, USUAL)


@pytest.mark.parametrize("kind", ["rooms", "field"])
def test_nearly_every_one_sided_line_is_known(kind):
    scene = replace(arena(kind, 3, "steps"), figures=())
    game, (x, y) = game_of(scene), where(standable(scene.board))
    sights = np.array([game.sight(scene, at) for at in zip(x.tolist(), y.tolist(), strict=True)])
    exact, guessed = [], []
    for at in zip(x[::37].tolist(), y[::37].tolist(), strict=True):
        blocked = ~foes.field(scene, at)[y, x]
        exact += sights[blocked, at[1], at[0]].tolist()
        guessed += foes.lines_to(scene, at)[y, x][blocked].tolist()
    both = np.logical_and(exact, guessed).sum()
    assert both > 0.85 * sum(exact) > 50
    assert both > 0.85 * sum(guessed)


def test_an_enemy_steps_out_mostly_for_somebody_whom_its_side_can_see():
    def from_behind_the_wall(grid):
        view = fight(grid).view(BLUE)
        known, (x, y) = belief.all_foes(view), view.active.at
        rows = threats.drawn(view.scene, known, view.active, np.array([x]), np.array([y])).rows
        return rows[[foe.figure.mark for foe in known].index("A"), 0]

    unseen = from_behind_the_wall("S.....#A ........ ######## .......B")
    seen = from_behind_the_wall("S.....#A ........ .####### B.......")
    assert 0 < 5 * unseen < seen


def test_lying_down_helps_though_a_friend_stands_in_the_open():
    places = places_of(fight("S........A .......... T.........", rules="steps"))
    lying = replace(places.figure, stance=Stance.PRONE)
    assert 0 < places.danger_at(0, lying).sum() < 0.7 * places.danger_at(0, places.figure).sum()


def test_more_enemies_never_make_a_square_seem_safer():
    sharp = {"skill": 20}
    grids = "S.....A ....... .......", "S.....A ......h .......", "S.....A ......h ......B"
    found = [places_of(fight(g, S={"wounds": 9}, A=sharp, h=sharp, B=sharp)) for g in grids]
    one, two, three = (each.danger_at(0, each.figure).sum() for each in found)
    assert one < two < three


def test_friends_draw_the_blows_of_an_enemy_who_has_only_a_blade():
    view = fight("S..A ...T", rules="steps", A={"weapon": "sword"}).view(BLUE)
    friends = foes.friends_of(view.scene, view.active)
    assert threats.on_friends(view.scene, belief.all_foes(view), view.active, friends)[0, 0] > 0
