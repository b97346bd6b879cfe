"""Playing from a page, through real sockets."""

import json

import pytest

from tactics.engine.skirmish import commands
from tactics.games import games
from tactics.model.kit import Stowed
from tactics.present.data import Intent
from tactics.present.televising import Televised
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER
from tactics.web.host import Steering
from tests import fights
from tests.fights import at, fight, sided

END = {"do": "end_turn"}


def confirm(page, preview, **more):
    return page.order(preview["buttons"][0]["order"], **more)["t"]


def test_a_page_has_its_figures_by_name_at_once_and_in_its_own_language(serving):
    table = serving(fight("ST#.A", fog=True, S={"name": "Sam"}))
    for kind in ("seat", "screen"):
        assert [f["name"] for f in table.open("blue", kind).state["figures"]] == ["Sam", "T"]
    stages = [table.open("red", language=code).state["stage"] for code in ("de", "en")]
    assert stages == ["Runde 1", "Round 1"]


def test_a_move_is_previewed_made_shown_to_others_and_undone(serving):
    table = serving(match := fight("S....... .......A"))
    blue, screen = table.open("blue"), table.open("red", "screen")
    preview = blue.aim(3, 0)
    assert preview["title"] == "3 m · 1 half action"
    assert preview["lines"][0].startswith("From there you could shoot: A ")
    assert confirm(blue, preview) == "done"
    assert at(match, "S").at == (3, 0)
    assert screen.catch_up()["log"][-1]["text"] == "S moves to (3, 0)."
    assert screen.beats[-1]["path"] == [[x + 0.5, 0.5] for x in range(4)]
    assert blue.ask("undo", number=blue.catch_up()["number"])["t"] == "done"
    assert at(match, "S").at == (0, 0)


def test_real_dice_are_asked_for_one_by_one_and_the_screen_shows_them(serving):
    table = serving(match := fight("S....A"))
    blue, screen = table.open("blue"), table.open("blue", "screen")
    fire = blue.aim(5, 0)["buttons"][0]["order"]
    assert [blue.order(fire, rolls=faces)["sides"] for faces in ([], [20], [20, 1])] == [20, 20, 6]
    assert blue.order(fire, rolls=[21, 1, 1])["t"] == "refused"
    assert blue.order(fire, rolls=[20, 1, 1])["t"] == "done"
    assert at(match, "A").wounds
    assert [die["face"] for die in screen.catch_up()["shot"]["dice"]] == [20, 1, 1]
    assert table.open("blue", "screen").state["shot"] == screen.state["shot"]


def test_a_cone_names_its_targets_and_warns_of_friends(serving):
    blue = serving(match := fight("S..T.A", S={"weapon": "assault_rifle"})).open("blue")
    preview = blue.aim(5, 0, "area")
    assert preview["lines"][0] == "T is a friend, and will be hit!"
    assert preview["buttons"][0]["order"]["targets"] == ["A"]
    blue.send(json.dumps(next(c for c in preview["choices"] if c["label"] == "A")["aim"]))
    assert confirm(blue, blue.answer()) == "done"
    assert match.entries[-1].order.targets == ()


@pytest.mark.parametrize(
    ("tool", "square", "kind"),
    [
        ("throw:frag_grenade", (6, 1), commands.Throw),
        ("watch", (6, 1), commands.Watch),
        ("aim", (4, 1), commands.Fire),
        ("act", (0, 0), commands.UseDoor),
    ],
)
def test_each_tool_gives_its_order(serving, tool, square, kind):
    match = fight("+....... S......A", S={"carries": (Stowed("frag_grenade"),)})
    blue = serving(match).open("blue")
    assert confirm(blue, blue.aim(*square, tool)) == "done"
    assert isinstance(match.entries[-1].order, kind)


def test_figures_are_picked_to_deploy_and_to_walk(serving):
    zone = '[skirmish]\nzones.a = { at = [0, 0], size = [3, 2] }\ndeploy = { blue = "a" }'
    for free in (False, True):
        match = fights.opened_up(Referee(sided("ST...A ......", zone), {}, 1, fog=True, free=free))
        blue = serving(match).open("blue")
        blue.aim(1, 0, tap=True)
        assert confirm(blue, blue.aim(2, 1, tap=True)) == "done"
        assert (at(match, "S").at, at(match, "T").at) == ((0, 0), (2, 1))


def test_a_seat_holds_only_its_own_figures(serving):
    table = serving(match := fight("S.T..A ......"))
    sam, tom = table.open("blue", marks="S"), table.open("blue", marks="T")
    assert not tom.state.get("turn")
    assert tom.order(END)["t"] == "refused"
    assert sam.order({"do": "move", "to": [0, 1]})["t"] == "done"
    assert tom.ask("undo", number=tom.catch_up()["number"])["t"] == "refused"
    assert (sam.order(END)["t"], tom.order(END)["t"], match.to_act) == ("done", "done", "red")


def test_pointing_reaches_only_the_own_side(serving):
    table = serving(fight("S#A", fog=True))
    blue, screen, red = table.open("blue"), table.open("blue", "screen"), table.open("red")
    blue.ask("point", at=[0.5, 0.5])
    screen.catch_up(), red.catch_up()
    assert (screen.pointed, red.pointed) == ([[0.5, 0.5]], [])


def test_a_frozen_screen_stays_as_it_was_even_after_a_reload(serving):
    table = serving(fight("S...A"))
    blue, screen = table.open("blue"), table.open("blue", "screen")
    link = table.host.links.whole("screen", "blue")
    table.do(lambda: table.host.steer(link, Steering(scale=50, frozen=True)))
    blue.order({"do": "move", "to": [1, 0]})
    for page in (screen, table.open("blue", "screen")):
        assert page.catch_up()["figures"][0]["at"] == [0.5, 0.5]
        assert page.state["steering"]["scale"] == 50
    table.do(lambda: table.host.steer(link, Steering()))
    assert screen.catch_up()["figures"][0]["at"] == [1.5, 0.5]


def test_a_page_that_comes_back_is_shown_the_present(serving):
    table = serving(fight("S...A"))
    stays, blue = table.open("red"), table.open("blue")
    for order in ({"do": "move", "to": [1, 0]}, {"do": "fire", "target": "A"}, END):
        blue.order(order)
    again = table.open("red")
    told = {key: value for key, value in stays.catch_up().items() if value is not None}
    assert again.state | {"number": 0} == told | {"number": 0}
    assert again.parts.items() <= stays.parts.items()


def test_a_shot_names_its_steps_once(serving):
    table = serving(fights.fight("S" + "." * 24 + "A", rules="steps", S={"weapon": "longbow"}))
    blue = table.open("blue")
    assert blue.order({"do": "fire", "target": "A"})["t"] == "done"
    assert " ".join(blue.catch_up()["shot"]["lines"]).count("Distance") == 1


def test_an_objective_names_its_unseen_target(serving):
    goal = '[skirmish]\nobjectives = [{ side = "blue", kind = "down", target = "A" }]'
    blue = serving(fight("S#A", goal, fog=True, A={"name": "Ada"})).open("blue")
    assert "down Ada" in json.dumps(blue.state["objectives"])


@pytest.mark.parametrize("grid", ["S..#A.", "S..#.A"])
def test_blind_fire_asks_for_the_attack_and_the_damage_whoever_is_there(serving, grid):
    blue = serving(match := fight(grid, fog=True)).open("blue")
    fire = {"do": "fire", "shooter": "S", "target": [4, 0], "blind": True}
    assert [blue.order(fire, rolls=faces)["label"] for faces in ([], [19])] == [
        "The face for the attack of S (d20)",
        "The face for the damage to 4,0 (d6)",
    ]
    assert blue.order(fire, rolls=[19, 3])["t"] == "done"
    assert match.entries[-1].real_dice[0] == 19


def test_a_seat_asks_out_of_turn_with_two_taps(serving):
    red = serving(fight("S.T.A")).open("red")
    assert [tool["id"] for tool in red.state["questions"]] == ["ask", "ruler"]
    first = red.aim(4, 0, "ask", tap=True)
    second = red.aim(0, 0, "ask", tap=True, **first["manner"])
    assert (first["holds"], second["holds"]) == (False, True)
    assert (second["title"], second["buttons"]) == ("A to S: Partial cover", [])


def test_the_game_masters_answer_goes_to_screens_as_far_as_their_side_knows(serving):
    table = serving(fight("S#.hA..", fog=True))
    pages = [table.open("red", "screen"), table.open("blue", "screen"), table.open("blue")]
    table.do(lambda: table.host.put_up(Televised(Intent("ruler", (6.5, 0.5), start=(2.5, 0.5)))))
    titles = [page.catch_up().get("answer", {}).get("title") for page in pages]
    assert titles == ["Partial cover · 4 m", "Free line · 4 m", None]
    table.do(lambda: table.host.put_up(None))
    assert pages[0].catch_up()["answer"] is None


def test_a_seat_compares_the_games_on_what_it_knows(serving):
    def compared(grid):
        blue = serving(fight(grid, fog=True)).open("blue")
        asked = {"start": [0.5, 0.5], "option": "compare"}
        assert blue.aim(5, 0, "ask", **asked)["compared"] is None  # the pointer only passes
        return blue.aim(5, 0, "ask", tap=True, **asked)["compared"]

    cards = compared("S#.h...A")
    assert [card["game"] for card in cards] == [game.name for game in games().values()]
    assert cards == compared("S#..h..A")  # the images are named after their bytes


def test_the_latest_shot_gives_way_to_the_game_masters_answer(serving):
    match = fight("S...A")
    table = serving(match)
    screen = table.open("blue", "screen")
    table.do(lambda: match.submit(GAME_MASTER, commands.Fire("S", "A"), [1, 20]))
    with_shot = screen.catch_up()["rest"]
    table.do(lambda: table.host.put_up(Televised(Intent("ruler", (3.5, 0.5), start=(1.5, 0.5)))))
    assert screen.catch_up()["rest"] == table.open("blue").catch_up()["rest"] != with_shot
    table.do(lambda: table.host.put_up(None))
    assert screen.catch_up()["rest"] == with_shot
