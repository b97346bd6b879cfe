"""The commands and the public functions, with large figures and carried weapons."""

import pytest

import tactics
from tests.boards import source

GRID = "...#....\nS..#.O..\n........\n........"
FIGURES = """
[figures.S]
ammo = 0
carries = [{ weapon = "pistol", ammo = 1 }, "machine_gun", "flare"]
[figures.O]
squares = 3
weapon = "machine_gun"
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "ogre.toml"
    path.write_text(source(GRID, FIGURES))
    return path


@pytest.fixture
def ask(run, file):
    return lambda command, rest: run(command, str(file), *rest.split())


def test_a_carried_weapon_has_its_own_ammunition(ask):
    assert ask("odds", "S O --json").json["reason"] == "no_ammunition"
    assert ask("odds", "S O --weapon rifle --json").json["reason"] == "no_ammunition"
    assert ask("odds", "S O --weapon Pistol --json").json["allowed"]
    assert ask("fire", "S O --weapon pistol --seed 1 --json").json["weapon"] == "pistol"
    burst = ask("area", "S --aim 5,3 --length 9 --weapon machine_gun --seed 1 --json").json
    assert list(burst["results"]) == ["O"]


@pytest.mark.parametrize(
    ("weapon", "cause"),
    [("bow", "S carries no 'bow', only 'rifle'"), ("flare", "grenade"), ("pistl", "'pistol'")],
)
def test_another_weapon_is_bad_input(ask, weapon, cause):
    error = ask("odds", f"S O --weapon {weapon}").err
    assert "ogre.toml" in error
    assert "--weapon" in error
    assert cause in error


@pytest.mark.parametrize(("command", "more"), [("sight", ""), ("odds", ""), ("fire", "--seed 1")])
def test_the_line_that_was_used_is_named(ask, command, more):
    found = ask(command, f"O S {more} --json").json
    assert (found["from_square"], found["to_square"]) == ([5, 2], [0, 1])
    assert "from (5, 2) to (0, 1)" in ask(command, f"O S {more}").out


def test_a_cone_starts_from_the_nearest_square(ask):
    assert ask("area", "O --aim 0,3 --length 5 --json").json["from_square"] == [5, 3]
    assert "another square" in ask("area", "O --aim 6,2 --length 5").err


def test_a_square_can_stand_for_the_whole_figure(file):
    scenario = tactics.load(file)
    assert (scenario.figures["O"], len(scenario.squares["O"])) == ((5, 1), 9)
    assert tactics.sight_line(scenario, (0, 1), (5, 1)).cover == "full"
    line = tactics.sight_line(scenario, (0, 1), (5, 1), whole_figures=True)
    assert (line.cover, line.to_square) == ("none", (5, 2))
    assert tactics.field_of_fire(scenario, (5, 1), whole_figures=True)[1, 0]
    assert not tactics.field_of_fire(scenario, (5, 1))[1, 0]
    assert tactics.cone(scenario, (5, 1), (0, 3), 5, whole_figures=True)[3, 0]


def test_convert_keeps_size_and_kit(ask, run, tmp_path):
    ask("convert", f"-o {tmp_path / 'copy.toml'}")
    shot = ("S", "O", "--weapon", "pistol", "--json")
    assert run("odds", str(tmp_path / "copy.toml"), *shot).json == ask("odds", " ".join(shot)).json


def test_render_names_the_line(ask, tmp_path):
    ask("render", f"-o {tmp_path / 'o.svg'} --from O --to S")
    assert "(5, 2)" in (tmp_path / "o.svg").read_text(encoding="utf-8")


def test_replay_tells_free_play(run, file, tmp_path):
    skirmish = tactics.Skirmish(tactics.load(file), seed=1)
    skirmish.game_master().play({"game_master": "end_fight"})
    skirmish.save(save := tmp_path / "calm.fight")
    assert "free play" in run("replay", str(save)).out
    assert run("replay", str(save), "--json").json["free_play"]
