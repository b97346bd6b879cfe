"""`tactical` as a squad, with all its kit, and the habits that it spars with."""

import pytest

import tactics
from tactics.ai import aims, decide
from tactics.ai.places import Places
from tactics.ai.weights import USUAL
from tactics.api.levels import PARTNERS
from tactics.engine.skirmish import commands
from tactics.lab.simulate import play
from tactics.model.kit import Stowed
from tactics.referee.roles import Role
from tests import fights
from tests.boards import scene
from tests.fights import end_turns, fight, miss, sided, skirmish

DARK = 'light = "dark"\n'


def choice(match):
    return decide("tactical", match.view(Role(match.to_act)))[0]


def carrying(*weapons, **more):
    return {"carries": tuple(map(Stowed, weapons)), **more}


def orders_of(referee, side, kind):
    return [e for e in referee.entries if e.side == side and isinstance(e.order, kind)]


def test_it_throws_a_grenade_at_a_group_but_not_at_a_friend():
    belt = carrying("frag_grenade")
    assert isinstance(choice(fight("S.....AB ......h.", S=belt)), commands.Throw)
    assert not isinstance(choice(fight("S....TA. .....U..", S=belt)), commands.Throw)


def test_it_hides_behind_smoke_when_outgunned():
    match = fight("S........A .........B .........h", S=carrying("smoke_grenade", skill=-8))
    assert choice(match).weapon == "smoke_grenade"


def test_it_draws_a_sidearm_when_its_weapon_is_spent():
    match = fight("S....A", S=carrying("pistol", ammo=0, reloads=0))
    assert choice(match) == commands.Draw("pistol")


@pytest.mark.parametrize(("belt", "kind"), [((), commands.Fire), (("flare",), commands.Throw)])
def test_it_answers_a_muzzle_flash(belt, kind):
    match = fight("S..........h", DARK, fog=True, S=carrying(*belt))
    end_turns(match)
    match.do(commands.Fire("h", (0, 0), blind=True), miss())
    end_turns(match)
    order = choice(match)
    assert (type(order), getattr(order, "target", None) or order.at) == (kind, (11, 0))


def test_it_shuts_a_door_on_superior_fire():
    match = fight("#######.. S/....AhB #######..", S={"ammo": 0, "reloads": 0}, h={"at": (7, 0)})
    assert choice(match) == commands.UseDoor((1, 1))


def test_the_squad_gathers_and_goes_in_together():
    grid = (
        "S.........#....... T.........#....... U.........#....... "
        + "." * 18
        + " "
        + "." * 17
        + "A"
    )
    referee = play(sided(grid, A={"health": 40}), {"red": "camper"}, 1)
    shots = [
        (e.frames[0].before.round, e.order.shooter)
        for e in orders_of(referee, "blue", commands.Fire)
    ]
    assert {mark for round_, mark in shots if round_ <= shots[0][0] + 1} == set("STU")
    assert referee.result.winner == "blue"


def test_a_figure_whose_fall_loses_the_game_stays_where_it_is_safe():
    goals = '[skirmish]\nobjectives = [{ side = "red", kind = "down", target = "S" }]'
    match = fight("S............T#A", goals, fog=True)
    assert not isinstance(choice(match), commands.Move)


def test_an_archer_with_a_sword_does_not_charge_for_want_of_a_good_shot():
    def drive(**kit):
        view = fight("S" + "." * 40 + "A", rules="steps", S=kit).view(Role("blue"))
        return Places(view, view.active, view.turn, USUAL).aim.drive

    assert drive(weapon="sword") > drive(**carrying("sword", weapon="bow")) == drive(weapon="bow")


def test_whoever_waits_behind_a_friends_body_is_noticed():
    match = fight("STh", DARK, fog=True, T={"wounds": 11})
    assert [enemy.mark for enemy in match.view(Role("blue")).enemies] == ["h"]


def habit(name, game):
    """The kinds of order in blue's turn."""
    seat, kinds = game.seat("blue"), []
    while game.to_act == "blue":
        kinds.append((order := PARTNERS[name](seat))["do"])
        seat.play(order, fights.miss())
    return kinds[:-1]


CORNER = "S#.....A ........"


@pytest.mark.parametrize(
    ("name", "grid", "kinds"),
    [
        ("camper", CORNER, ["watch"]),
        ("camper", "S....A", ["fire", "fire"]),
        ("lurker", CORNER, ["move", "fire"]),
        ("peeker", ".#.....A S.......", ["fire", "move"]),
        ("stalker", "S" + "." * 20 + "+A", ["move"]),
        ("rusher", "S" + "." * 9 + "+A", ["move"]),
        ("stalker", "S+..A", ["door", "fire"]),
    ],
)
def test_each_partner_has_its_habit(name, grid, kinds):
    assert habit(name, skirmish(grid)) == kinds


def test_a_route_goes_through_doors_and_as_near_as_it_can():
    found = tactics.Scenario(scene("S+.#A"))
    assert tactics.route(found, (0, 0), [(4, 0)]) == [(1, 0), (2, 0)]
    assert tactics.route(found, (0, 0), []) == []


def test_it_looks_for_its_target_rather_than_chase_a_guard():
    goals = '[skirmish]\nobjectives = [{ side = "blue", kind = "down", target = "B" },'
    goals += ' { side = "red", kind = "survive", rounds = 9 }]'
    match = fight("h......S.......+B", DARK + goals, fog=True)
    end_turns(match)
    match.do(commands.Fire("h", (3, 0), blind=True), miss())
    end_turns(match, 2)
    view = match.view(Role("blue"))
    assert aims.aim_of(view, view.active).key == "search"


def test_the_leader_watches_while_a_friend_moves_up():
    match = fight("T.......S.......#A ................#. ..................", fog=True)
    assert isinstance(choice(match), commands.Watch)
    assert decide("tactical", match.view(Role("blue")))[1].facts == {"friend": "T"}


def test_defenders_seek_out_an_enemy_who_never_comes():
    goals = '[skirmish]\nobjectives = [{ side = "blue", kind = "survive", rounds = 12 }]'
    referee = play(sided("S....#....A .....#..... .....+.....", goals), {"red": "camper"}, 1)
    assert orders_of(referee, "blue", commands.Fire)[0].frames[0].before.round > 4


def wins_with_no_fire_coming_back(level, seed):
    rows = ["A" + "." * 15, "." * 16, "..######" + "." * 8, *["." * 16] * 12]
    rows[5] = "." * 10 + "S" + "." * 5
    board = sided(" ".join(rows), rules="steps", A={"health": 25})
    referee = play(board, {"red": level}, seed)
    shooters = {event.attack.shooter.mark for event in list(referee.attacks())[-8:]}
    return referee.result.winner == "blue" and shooters == {"S"}


@pytest.mark.parametrize("level", ["camper", "lurker"])
def test_it_finds_the_line_that_is_one_sided(level):
    """In fog, so a watcher may down it before it knows where to go."""
    assert sum(wins_with_no_fire_coming_back(level, seed) for seed in range(10)) >= 7


def test_a_spare_half_action_is_spent_lying_down():
    match = fight("S" + "." * 11 + " " + "#" * 11 + ". " + "." * 10 + "A.", rules="steps", fog=True)
    match.do(choice(match))
    assert choice(match) == commands.ChangeStance("prone")


def test_a_defender_backs_up_the_friend_who_is_attacked_in_the_zone():
    goals = """[skirmish]
zones.post = { at = [9, 2], size = [2, 1] }
objectives = [
  { side = "red", kind = "hold", zone = "post", rounds = 2 },
  { side = "blue", kind = "survive", rounds = 9 },
]"""
    match = fight("S................ ########.######## .........T......A", goals, fog=True)
    order = choice(match)
    assert isinstance(order, commands.Move)
    assert order.path[-1][0] > 3
