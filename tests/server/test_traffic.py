"""Nothing gets out: all that crosses the wire is recorded for two fights, and compared."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tactics.server import web
from tests import fights
from tests.referee.test_secrets import END, PICKS, QUIET, SECRETS, YARD, hidden_turn

PLACES = [(7, 0), (10, 1), (3, 3), (5, 2)]


def images_of(page):
    names = dict.fromkeys(re.findall(r'"image":"(\w+)"', "".join(page.traffic)))
    return [page.image(name) for name in names]


def recorded(serving, rules, picks, secret):
    hidden = dict(zip("hBG", secret["places"], strict=False))
    figures = {mark: {"weapon": "assault_rifle", "health": 200} for mark in "STA"}
    figures["A"] |= {"ammo": secret["ammo"], "reloads": secret["seed"]}
    figures["S"] |= {"notes": f"owes {secret['seed']} crowns"}
    scene = fights.sided(YARD, QUIET, rules, **figures)
    for mark, at in hidden.items():
        sheet = {"side": "red", "weapon": secret["weapon"], "name": f"Spy {secret['health']}"}
        scene = scene.with_figure(fights.changed(scene.stand_in(at, mark), sheet))
    game = fights.ready(scene, seed=secret["seed"], fog=True)
    table, own = serving(game._referee), iter(secret["picks"])
    seat, screen = table.open("blue"), table.open("blue", "screen", language="de")

    def play(pick):
        actor = game.seat(game.to_act)
        kind = ("move", "fire", "end_turn", "end_turn", "door", "stance")[pick % 6]
        orders = [order for order in actor.orders() if order["do"] == kind] or [END]
        return actor, orders[pick // 6 % len(orders)], [pick % 20 + 1, pick // 50 + 1, pick % 6 + 1]

    for pick in picks:
        while table.do(lambda: game.game_master().observe()["active"]) in hidden:
            table.do(lambda: hidden_turn(game, own))
        screen.catch_up()
        for tool in ("act", "aim", "area", "watch"):
            seat.aim(*PLACES[pick % 4], tool, named=["h"])
        seat.order({"do": "strike", "target": "h"})
        actor, order, rolls = table.do(lambda pick=pick: play(pick))
        if actor.side == "blue":
            assert seat.order(order, rolls=rolls)["t"] == "done"
        else:
            table.do(lambda a=actor, o=order, r=rolls: a.play(o, r))
        seat.catch_up(), screen.catch_up()
    found = seat.traffic, screen.traffic, images_of(seat)
    table.close()
    return found


@pytest.fixture(autouse=True)
def _any_rate(monkeypatch):
    monkeypatch.setattr(web, "RATE", 10**6)


@settings(
    max_examples=8,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from(["entaria", "steps"]), PICKS, SECRETS, SECRETS)
def test_fights_that_differ_only_in_secrets_send_the_same_bytes(serving, rules, picks, one, other):
    first = recorded(serving, rules, picks, one)
    assert first == recorded(serving, rules, picks, other)
    assert not re.search("crowns|Spy", "".join(first[0]))
