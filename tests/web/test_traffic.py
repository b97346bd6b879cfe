"""Nothing gets out: all that crosses the wire is recorded for two fights, and compared."""

import io
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from PIL import Image, ImageDraw

import tactics
from tactics.formats import pictures
from tactics.formats.load import open_file
from tactics.games import game_of
from tactics.games.verdict import Burst, Shot
from tactics.model.board import Wall, WallKind
from tactics.model.figure import Stance
from tactics.present.data import Intent
from tactics.present.televising import Televised
from tactics.web import server
from tactics.web.showing import Showing
from tests import fights
from tests.referee.picking import AREAS, TOUR, armed, dice_for, picked
from tests.referee.test_secrets import (
    END,
    EVERY_GAME,
    MANY,
    ONE,
    PICKS,
    QUIET,
    SECRETS,
    YARD,
    haunted,
    hidden_turn,
    past_deployment,
    past_the_ghoul,
)
from tests.twins import twins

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
    game = fights.ready(armed(scene), seed=secret["seed"], fog=True)
    table, own = serving(game._referee), iter(secret["picks"])
    seat, screen = table.open("blue"), table.open("blue", "screen", language="de")

    def play(pick):
        actor = game.seat(game.to_act)
        order = picked(actor, ("move", "fire", "end_turn", "end_turn", "door", "stance"), pick)
        return actor, order, dice_for(actor, order, [pick % 20 + 1, pick // 50 + 1, pick % 6 + 1])

    for pick in picks:
        while table.do(lambda: game.game_master().observe()["active"]) in hidden:
            table.do(lambda: hidden_turn(game, own))
        screen.catch_up()
        for tool in ("act", "aim", "area", "watch", *(f"areas:{name}" for name in AREAS)):
            seat.aim(*PLACES[pick % 4], tool, named=["h"])
        start = [n + 0.5 for n in PLACES[pick // 4 % 4]]
        for tool, option in (("ask", ""), ("ruler", ""), ("ruler", "cone"), ("ruler", "circle")):
            seat.aim(*PLACES[pick % 4], tool, start=start, option=option, other=bool(pick % 3))
        question = Televised(Intent("ask", (7.5, 0.5), start=tuple(start)), "h")
        table.do(lambda question=question: table.host.put_up(question))
        screen.catch_up()
        seat.order({"do": "strike", "target": "h"})
        actor, order, rolls = table.do(lambda pick=pick: play(pick))
        if actor.side == "blue":
            assert seat.order(order, rolls=rolls)["t"] == "done"
        else:
            table.do(lambda a=actor, o=order, r=rolls: a.play(o, r))
        seat.catch_up(), screen.catch_up()
    present = table.open("blue").state | {"number": seat.state["number"]}
    assert present == {key: value for key, value in seat.state.items() if value is not None}
    found = seat.traffic, screen.traffic, images_of(seat)
    table.close()
    return found


@pytest.fixture(autouse=True)
def _any_rate(monkeypatch):
    monkeypatch.setattr(server, "RATE", 10**6)


@EVERY_GAME
@settings(
    max_examples=3,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@example(picks=TOUR, one=ONE, other=MANY)
@given(picks=PICKS, one=SECRETS, other=SECRETS)
def test_fights_that_differ_only_in_secrets_send_the_same_bytes(serving, rules, picks, one, other):
    first = recorded(serving, rules, picks, one)
    assert first == recorded(serving, rules, picks, other)
    assert not re.search("crowns|Spy", "".join(first[0]))


def explored(serving, beyond, colour):
    """A picture that is grey up to a slanted wall, with some other colour and ground beyond."""
    picture = Image.new("RGB", (800, 400), (128, 128, 128))
    ImageDraw.Draw(picture).polygon([(340, 0), (800, 0), (800, 400), (540, 400)], colour)
    picture.save(file := io.BytesIO(), "png")
    scene = fights.sided(f"S......A ......{beyond} ........ ........")
    board = scene.board.changed(
        walls=(Wall(((3.0, 0.0), (5.0, 4.0))),),
        backdrop=pictures.stretched(file.getvalue(), Path("secret-lair.png"), (8, 4)),
    )
    scene = replace(scene, board=board, mission=replace(scene.mission, explore=True))
    blue = serving(fights.started(scene, fog=True)).open("blue")
    assert blue.order({"do": "move", "to": [2, 3]})["t"] == "done"
    return blue


def test_the_unexplored_part_of_a_picture_is_masked_before_it_is_sent(serving):
    one, other = explored(serving, "=%", (255, 0, 0)), explored(serving, "#.", (0, 255, 0))
    assert (one.traffic, images_of(one)) == (other.traffic, images_of(other))
    assert "lair" not in "".join(one.traffic)
    left, right = (Image.open(io.BytesIO(one.image(m["image"])[1])) for m in one.marks("piece"))
    assert 120 < left.getpixel((32, 32))[0] < 136
    assert max(right.getpixel((200, 32))[:3]) < 8


def test_the_edge_of_the_explored_picture_is_as_straight_as_the_wall(serving):
    page = explored(serving, "..", (128, 128, 128))
    left = Image.open(io.BytesIO(page.image(page.marks("piece")[0]["image"])[1])).convert("L")
    beyond = [sum(left.getpixel((x, y)) > 64 for x in range(256)) - y / 2 for y in range(8, 100)]
    assert max(beyond) - min(beyond) <= 2


def test_no_mark_of_a_tool_lies_on_unexplored_ground(serving):
    page = explored(serving, "..", (128, 128, 128))
    *marks, last = page.state["turn"]["tools"][0]["under"]
    assert marks
    assert last == page.state["still"][-1]


def round_the_corner(serving, colour):
    """The pieces before and after a step. The far room, in that colour, stays out of sight."""
    picture = Image.new("RGB", (512, 256), "grey")
    ImageDraw.Draw(picture).rectangle((410, 0, 512, 256), colour)
    picture.save(file := io.BytesIO(), "png")
    scene = fights.sided("S......A ........ ........ ........")
    walls = Wall(((2.0, 0.0), (2.0, 2.0))), Wall(((6.0, 0.0), (6.0, 4.0)))
    backdrop = pictures.stretched(file.getvalue(), Path("hall.png"), (8, 4))
    board = scene.board.changed(walls=walls, backdrop=backdrop)
    scene = replace(scene, board=board, mission=replace(scene.mission, explore=True))
    blue = serving(fights.started(scene, fog=True)).open("blue")
    before = blue.marks("piece")[0]["image"]
    assert blue.order({"do": "move", "to": [1, 3]})["t"] == "done"
    return blue, before, [mark["image"] for mark in blue.marks("piece")]


def test_a_page_is_sent_only_the_newly_seen_part_of_a_piece(serving):
    blue, before, (after, other) = round_the_corner(serving, "red")
    answer = blue.network.run(blue.network.session.get(f"{blue.url}/image/{after}?since={before}"))
    patch = Image.open(io.BytesIO(body := blue.network.run(answer.read()))).convert("RGBA")
    held, whole = (
        Image.open(io.BytesIO(blue.image(n)[1])).convert("RGBA") for n in (before, after)
    )
    assert patch.width < whole.width * 0.6

    def differing():
        return (np.abs(np.asarray(held, int) - np.asarray(whole)) > 64).any(2).sum()

    assert differing() > 5000
    held.alpha_composite(patch, tuple(map(int, answer.headers["Patch-At"].split(","))))
    assert differing() == 0
    for unfit in (other, "unknown"):
        assert blue.image(f"{after}?since={unfit}") == blue.image(after)
    twin = round_the_corner(serving, "green")[0]
    assert twin.image(f"{after}?since={before}")[1] == body
    assert twin.image(other) == blue.image(other)


def pictured(serving, wall):
    Image.new("RGB", (100, 30), "grey").save(file := io.BytesIO(), "png")
    scene = fights.sided("S........A .......... ..........")
    backdrop = pictures.stretched(file.getvalue(), Path("hall.png"), (10, 3))
    board = scene.board.changed(walls=(wall,), backdrop=backdrop)
    scene = replace(scene, board=board, mission=replace(scene.mission, explore=True))
    return serving(fights.started(scene, fog=True)).open("blue")


def test_pieces_end_with_the_board_and_unseen_ones_are_black(serving):
    page = pictured(serving, Wall(((6.0, 0.0), (6.0, 3.0))))
    assert [mark["size"] for mark in page.marks("piece")] == [[4, 3], [4, 3]]
    assert Image.open(io.BytesIO(page.image(page.marks("piece")[0]["image"])[1])).size == (256, 192)
    assert page.marks("area")[0]["rings"] == [[[8, 0], [10, 0], [10, 3], [8, 3], [8, 0]]]


@pytest.mark.parametrize("ajar", [False, True])
def test_a_door_on_a_picture_shows_whether_it_is_open(serving, ajar):
    page = pictured(serving, Wall(((3.0, 1.0), (3.0, 2.0)), WallKind.DOOR, ajar))
    assert {m["dashed"] for m in page.marks("strokes") if m["ends"] == [3, 1, 3, 2]} == {ajar}


@pytest.mark.parametrize("fog", [False, True])
@pytest.mark.parametrize("rules", ["dnd5e", "pf2e"])
def test_a_hidden_enemy_beside_the_shooter_changes_no_preview_and_no_die(serving, rules, fog):
    def traffic(grid, **lurker):
        prone = {"stance": Stance.PRONE, "side": None, "health": 99, "ac": 0}
        match = fights.started(fights.sided(grid, "", rules, A=prone, **lurker), fog=fog)
        blue = serving(match).open("blue")
        blue.aim(2, 0), blue.aim(2, 0, "aim")
        assert blue.order({"do": "fire", "target": "A"}, rolls=[12, 3, 1, 1])["t"] == "done"
        assert blue.catch_up()["shot"]
        return blue.traffic

    assert traffic("BSA..h", B={"hidden": True}) == traffic(".SA..h")


@pytest.mark.parametrize("fog", [False, True])
def test_closed_sheets_send_the_same_bytes_whatever_the_values(serving, fog):
    def traffic(**sheet):
        closed = "[options]\nclosed_sheets = true"
        armed = {"weapon": "assault_rifle", "health": 99}
        table = serving(fights.fight("S....A ......", closed, fog=fog, S=armed, A=sheet))
        blue, red = table.open("blue"), table.open("red")
        blue.aim(1, 1), blue.aim(5, 0), blue.aim(5, 0, "area", named=["A"])
        blue.order({"do": "fire", "target": "A"}, rolls=fights.hit()), blue.order(END)
        assert red.order({"do": "fire", "target": "S"}, rolls=fights.hit())["t"] == "done"
        assert blue.catch_up()["shot"]
        return blue.traffic

    assert traffic(skill=4, dodge=3, armour=0, health=50) == traffic(skill=7, armour=2, health=80)


@pytest.mark.parametrize("fog", [False, True])
@pytest.mark.parametrize("first", [False, True])
def test_a_hidden_side_sends_the_same_bytes_as_none(serving, fog, first):
    def traffic(**how):
        scene = haunted(**how)
        game = tactics.Skirmish(tactics.Scenario(scene), seed=1, fog=fog)
        early = serving(game._referee)
        deploying = early.open("party").traffic
        early.close()
        assert not re.search("undead|crypt|altar", "".join(deploying), re.IGNORECASE)
        past_deployment(game, scene)
        table = serving(game._referee)
        seat, screen = table.open("party"), table.open("party", "screen", language="de")
        assert seat.order({"do": "move", "to": [2, 0]})["t"] == "done"
        for _turn in range(2):
            assert seat.order(END)["t"] == "done"
        table.do(lambda: (game.seat("bandits").play(END), past_the_ghoul(game)))
        seat.catch_up(), screen.catch_up()
        assert seat.state["stage"] == "Round 2"
        # A side that deploys first makes the party wait, which is not hidden.
        return first or deploying, seat.traffic, screen.state, images_of(seat)

    assert traffic(undead=True, first=first) == traffic(undead=False)


@pytest.mark.parametrize("burst", [False, True])
def test_a_preparation_sends_the_same_bytes_whatever_is_hidden(serving, tmp_path, burst):
    def traffic(file):
        scene = open_file(file).scene
        shooter, game = scene.by_mark["S"], game_of(scene)
        attack = game.assess(scene, Shot(shooter, scene.by_mark["A"]))
        if burst:
            attack = game.assess_burst(scene, Burst(shooter, (5, 1), Fraction(9), ("A",)))
        page = serving(Showing(scene, shooter, attack)).open("party", "screen")
        assert page.state["shot"]
        return page.traffic, images_of(page)

    secret, plain = twins(tmp_path)
    assert traffic(secret) == traffic(plain)
