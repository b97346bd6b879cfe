"""The computer players, on boards small enough to see what is right. S is blue and acts first."""

from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.arenas import KINDS, anything, arena
from benchmarks.players import any_game
from tactics.ai import LEVELS, decide
from tactics.engine.skirmish import commands
from tactics.engine.skirmish.report import Why
from tactics.engine.skirmish.telling import view_of
from tactics.lab.simulate import play
from tactics.model.mission import Mission, Objective, ObjectiveKind, Zone
from tactics.referee.roles import Role
from tactics.referee.saves import fight_text, read_fight
from tactics.words.thoughts import thought
from tests.boards import scene
from tests.fights import Table


def begun(grid, rules="entaria", mission=None, fog=False, **changes):
    """S and T are blue; everybody else is red."""
    board = scene(grid, rules=rules, **changes)
    figures = tuple(
        replace(f, side="blue" if f.mark in "ST" else "red", initiative=50 * (f.mark == "S"))
        for f in board.figures
    )
    match = Table(replace(board, figures=figures, mission=mission or Mission()), {}, 1, fog=fog)
    while match.fight.deploying:
        match.do(commands.Ready())
    return match


def turn(match, level="tactical"):
    """Plays the turn of S, and returns its entries."""
    entries = []
    while match.fight.turn and match.fight.turn.mark == "S":
        order, why = decide(level, match.view(Role("blue")))
        entries.append(match.do(order, why=why))
    return entries


def reasons(match):
    entries = turn(match)
    assert thought(Why("", {})) not in [thought(entry.why) for entry in entries]
    return [entry.why.key for entry in entries]


def place(match):
    return match.fight.scene.by_mark["S"].at


def goal(kind, side="blue", at=(0, 0), **more):
    zone = "zone" if kind in ("hold", "exit") else None
    return Mission(
        zones={"zone": Zone(at)}, objectives=(Objective(side, ObjectiveKind(kind), zone, **more),)
    )


POOR_SHOT = {"skill": -4}


def test_shoots_and_steps_round_a_corner():
    grid = "S..............A" + " .###############" * 3
    assert reasons(begun(grid, A={"skill": 12}))[1] == "hide"
    assert reasons(begun(grid, A={"skill": 20, "health": 30}))[:2] == ["shoot_and_hide", "hide"]


def test_moves_behind_low_cover():
    match = begun("................ S.=............A ................", S=POOR_SHOT)
    turn(match)
    assert place(match) == (1, 1)


def test_flanks():
    helpless = {"wounds": 10, "ammo": 0, "reloads": 0, "dodge": 12}
    assert reasons(begun("S.~=A ..... ..... ..... .....", A=helpless))[0] == "flank"


@pytest.mark.parametrize("level", ["greedy", "tactical"])
def test_opens_doors(level):
    assert turn(begun("S+...A"), level)[0].order == commands.UseDoor((1, 0))


def test_finishes_the_wounded_where_greedy_wants_damage():
    def target(level):
        return turn(begun("A...S...B", B={"wounds": 9}), level)[0].order.target

    assert (target("tactical"), target("greedy")) == ("B", "A")


def test_lays_a_cone_that_spares_a_friend():
    grid = "......... ......... ......... S.....ABC ......... ......T.. ........."
    first = turn(begun(grid, S={"weapon": "machine_gun"}))[0]
    assert isinstance(first.order, commands.AreaFire)
    assert first.why.facts == {"enemies": 3, "others": 0}


def test_watches_the_corner_that_the_enemy_must_come_round():
    assert reasons(begun("S......... #########. #########. .A........"))[0] == "watch"


def test_takes_cover_when_it_cannot_shoot_back():
    grid = "S=..............A"
    assert "take_cover" in reasons(begun(grid, mission=goal("survive", rounds=3), S={"ammo": 0}))


def test_lies_down_in_the_open():
    assert "prone" in reasons(begun("S......A", "steps", S=POOR_SHOT, A={"weapon": "rifle"}))


def test_zigzags_towards_an_archer():
    match = begun("S" + "." * 14 + "A", "steps", goal("hold", at=(2, 0)), S={"weapon": "sword"})
    match.do(commands.ChangeStance("crouching"))  # or it would run there and lie down
    assert "zigzag" in reasons(match)


def test_reloads_out_of_sight_of_a_better_shot():
    grid = "S..............A" + " .###############" * 3
    assert reasons(begun(grid, S={"ammo": 0}, A={"skill": 12}))[:2] == ["hide", "reload_hidden"]


@pytest.mark.parametrize("level", ["greedy", "tactical"])
def test_searches(level):
    match = begun("S........... ###########. A...........", fog=True)
    assert turn(match, level)[0].why.key == "search"


@pytest.mark.parametrize(
    ("kind", "side"), [("hold", "blue"), ("exit", "blue"), ("hold", "red"), ("exit", "red")]
)
def test_goes_to_the_zone(kind, side):
    match = begun("....S...#A", mission=goal(kind, side, rounds=3), fog=True)
    assert reasons(match)[0] == (kind if side == "blue" else "deny")
    assert match.fight.escaped or place(match) == (0, 0)


def test_prefers_the_target_of_its_objective():
    assert turn(begun("A..S.....B", mission=goal("down", target="B")))[0].order.target == "B"


@pytest.mark.parametrize("level", LEVELS)
def test_deployment_ends_inside_the_zone(level):
    mission = Mission(zones={"home": Zone((0, 0), (3, 2))}, deploy={"blue": "home"})
    match = begun("ST...A ......", mission=mission)
    match = Table(match.scene, {}, 1, fog=True)
    for _order in range(3):
        if match.fight.deploying:
            match.do(decide(level, match.view(Role("blue")))[0])
    assert not match.fight.deploying


@pytest.mark.parametrize("level", LEVELS)
def test_an_unseen_enemy_changes_no_choice(level):
    grids = ("S....B#A.. ......#...", "S....B#... ......#..A")
    one, other = (decide(level, begun(g, fog=True).view(Role("blue"))) for g in grids)
    assert one == other


@pytest.mark.parametrize("level", LEVELS)
def test_a_wall_between_is_a_draw_with_no_shot_fired(level):
    match = play(scene("S#A"), {"S": level, "A": level}, 1)
    assert (match.result.why, match.round) == ("round_limit", 30)
    assert not any(isinstance(entry.order, commands.Fire) for entry in match.entries)


@pytest.mark.parametrize("seed", range(12))
def test_any_game_ends_and_only_what_is_seen_is_shot_at(seed):
    match = any_game(seed)
    assert match.result
    for entry in match.entries:
        if isinstance(entry.order, commands.Fire):
            assert entry.order.target in view_of(entry.frames[0].before, entry.side).scene.by_mark


@pytest.mark.parametrize("seed", [1, 2])
def test_saving_and_loading_at_any_point_changes_nothing_that_follows(seed):
    board = anything(seed)
    board = replace(board, mission=replace(board.mission, rounds=2))
    whole = play(board, {"red": LEVELS[seed - 1]}, seed)
    match = Table(board, whole.players, seed, fog=board.mission.fog)
    while side := match.to_act:
        match = read_fight(fight_text(match), Path("test.fight"))
        order, why = decide(match.players[side], match.view(Role(side)))
        match.submit(Role(side), order, why=why)
    assert fight_text(match) == fight_text(whole)


@pytest.mark.parametrize("kind", KINDS)
def test_the_arenas_are_fair(kind):
    board = arena(kind, 100)
    assert (board.board.terrain == board.board.terrain[::-1, ::-1]).all()
    assert all(f.opposes(board.by_square[31 - f.at[0], 31 - f.at[1]]) for f in board.figures)


def test_a_reason_from_another_version_is_still_a_sentence():
    assert thought(Why("shoot", {})) == thought(Why("unheard_of", {"x": 1}))


def test_it_leaves_the_light_when_it_is_shot_at_from_the_dark():
    lamp = 'light = "dark"\nlamps = [{ at = [2, 0], radius_m = 1 }]'
    board = scene("..S............A ................", lamp, S={"side": "blue", "health": 99})
    board = board.with_figure(replace(board.by_mark["A"], side="red", initiative=50))
    guard = Mission(objectives=(Objective("blue", ObjectiveKind.SURVIVE, rounds=9),))
    match = Table(replace(board, mission=guard), {}, 1, fog=True)
    for order in (commands.Ready(), commands.Fire("A", "S"), commands.EndTurn()):
        match.do(order)
    turn(match)
    assert "S" not in match.view(Role("red")).scene.by_mark


@pytest.mark.parametrize("level", ["greedy", "tactical"])
def test_a_large_figure_takes_the_way_that_it_fits_through(level):
    grid = "S...#...A ......... ....#.... ....#.... ......... ........."
    ogre = {"side": "blue", "squares": 2, "weapon": "sword", "health": 99}
    board = scene(grid, S=ogre, A={"side": "red", "speed_m": 1, "ammo": 0, "reloads": 0})
    assert play(board, {"blue": level, "red": "greedy"}, 1).result.winner == "blue"
