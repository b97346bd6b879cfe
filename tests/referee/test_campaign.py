import shutil
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest
from PIL import Image

from tactics.engine.characters import enlisted
from tactics.engine.commands import PutFigure, UseDoor
from tactics.engine.skirmish import commands as do
from tactics.engine.travel import Rest, rested
from tactics.formats.load import open_file
from tactics.games import games
from tactics.games.common import carried
from tactics.model.kit import Condition, Stowed
from tactics.model.terrain import Terrain
from tactics.referee.autosave import Autosaver, autosaves
from tactics.referee.backlog import Backlog
from tactics.referee.campaign import (
    Campaign,
    at_hand,
    campaigns,
    read_contents,
    take_rest,
    travellers,
)
from tactics.referee.referee import HUMAN, Referee
from tactics.referee.roles import GAME_MASTER, Role
from tactics.system.errors import TacticsError
from tactics.window.campaign.destinations import OldMap
from tactics.words.fights import condensed
from tests.boards import now, source
from tests.fights import sided
from tests.places import ROOT

HALL = "S..#....A T..+..... ...#....B"
YARD = "......... ......... ........A"
LAME = Condition("lame", 2, -1, -1, Decimal(-1))
HURT = {"health": 9, "wounds": 4, "ammo": 1, "reloads": 2, "conditions": (LAME,)}
RIFLE = "[weapons.heirloom]\ndamage = {}\nmagazine = 5\nnormal_m = 30\n"


@pytest.fixture(autouse=True)
def _own_data(tmp_path, monkeypatch):
    monkeypatch.setenv("TACTICS_DATA", str(tmp_path / "data"))


def begun(scene=None, *, free=True):
    referee = Referee(scene or sided(HALL, S=HURT), {"blue": HUMAN}, 1, fog=True, free=free)
    return Campaign.begin(referee, "The long road")


def reopened(campaign):
    return Campaign.open(campaign.path)


@pytest.mark.parametrize("rules", sorted(games()))
def test_the_party_arrives_as_it_left(rules):
    kit = {"weapon": "heirloom", "carries": (Stowed("smoke_grenade"), Stowed("pistol", 2, 1))}
    campaign = begun(sided(HALL, RIFLE.format(7), rules, S=HURT | kit), free=False)
    campaign.travel("S", sided(YARD, RIFLE.format(1)), at=(1, 1))
    there = now(reopened(campaign).referee)
    came = there.by_mark["S"]
    assert {key: getattr(came, key) for key in HURT} == HURT
    assert (came.at, came.carries, carried(there, came).damage) == ((1, 1), kit["carries"], 7)
    assert (there.rules, sorted(there.by_mark)) == (rules, ["A", "S"])
    assert sorted(now(campaign.visited(0)).by_mark) == ["A", "B", "T"]


def test_a_map_is_found_as_it_was_left():
    campaign = begun(sided("S..#...#. T..+..A#. ...#..B#.", "[skirmish]\nexplore = true"))
    referee, blue = campaign.referee, Role("blue", person=True)
    unexplored = referee.view(blue).explored.squares.sum()
    referee.command(UseDoor((3, 1)))
    referee.command(PutFigure(replace(now(referee).by_mark["A"], wounds=99)))
    referee.command(UseDoor((3, 1)))
    referee.command(PutFigure(replace(now(referee).by_mark["S"], wounds=1)))
    explored = referee.view(blue).explored.squares
    assert unexplored < explored.sum() < explored.size
    away = campaign.travel("ST", sided(YARD))
    away.command(PutFigure(replace(now(away).by_mark["S"], wounds=2)))
    campaign.save()
    campaign = reopened(campaign)
    campaign.go_back("ST", 0)
    back = reopened(campaign).referee
    assert (now(back).by_mark["A"].down, now(back).by_mark["S"].wounds) == (True, 2)
    assert (back.view(blue).explored.squares == explored).all()
    assert not back.can_undo(GAME_MASTER), "or the party would be on both maps"
    back.command(UseDoor((3, 1)))
    again = back.keeper.campaign
    again.go_back("ST", 1, free=False)
    assert (again.referee.round, len(again.maps)) == (1, 2)
    assert now(again.go_back("S", 0)).board.terrain_at((3, 1)) is Terrain.OPEN_DOOR


def test_the_party_takes_the_place_of_a_side_and_keeps_its_marks():
    mission = """[skirmish]
zones.east = { at = [7, 0], size = [2, 3] }
deploy.red = "east"
objectives = [{ side = "red", kind = "down", target = "S" },
  { side = "blue", kind = "down", target = "A" }]"""
    campaign = begun(sided(HALL, S={"name": "Ann"}))
    other = sided("S.......A T.......B .........", mission, T={"name": "Ann"})
    there = campaign.travel("ST", other, instead_of="red", free=False).scene
    blue = [f for f in there.figures if f.side == "blue"]
    assert [(f.mark, f.label, f.at[0] > 6) for f in blue] == [("S", "Ann", True), ("T", "T", True)]
    assert sorted(f.name for f in there.figures if f.side == "red") == ["", "Ann 2"]
    aims = {goal.side: there.by_mark[goal.target] for goal in there.mission.objectives}
    assert (aims["blue"].at, aims["red"].label) == ((0, 0), "Ann")
    assert there.mission.deploy == {"blue": "east"}


def test_a_character_who_is_there_already_is_there_once():
    campaign = begun(sided(HALL, S=HURT | {"character": "ann"}))
    there = campaign.travel("S", sided("U.... ....A", U={"character": "ann"})).scene
    assert [(f.mark, f.wounds) for f in there.figures if f.character] == [("S", 4)]


def test_going_back_costs_the_map_no_objective():
    aim = '[skirmish]\nobjectives = [{ side = "blue", kind = "down", target = "B" }]'
    campaign = begun(sided(HALL, aim))
    campaign.travel("S", sided("..B ...", B={"side": "blue", "name": "Bo"}))
    shown = OldMap.of(campaign, 0).with_party(travellers(campaign.referee, "SB"))
    there = now(campaign.go_back("SB", 0))
    assert {f.mark: f.label for f in shown.figures} == {f.mark: f.label for f in there.figures}
    assert there.by_mark[there.mission.objectives[0].target].side == "red"
    assert sorted(there.by_mark[mark].label for mark in campaign.contents.party) == ["Bo", "S"]


def test_those_who_escaped_travel_or_wait_and_are_never_doubled():
    way_out = """[skirmish]
zones.gate = { at = [1, 0], size = [1, 2] }
objectives = [{ side = "blue", kind = "exit", zone = "gate", count = 2 }]"""
    campaign = begun(sided(HALL, way_out))
    referee = campaign.referee
    referee.submit(GAME_MASTER, do.Intervene(do.BeginFight((("S", 99), ("T", 98)))))
    for square in ((1, 0), (1, 1)):
        referee.submit(Role("blue"), do.Move((square,)))
    assert sorted(now(campaign.referee).by_mark) == ["A", "B"]
    campaign.travel("S", sided(YARD))
    assert sorted(f.mark for f in at_hand(campaign.go_back("S", 0))) == ["A", "B", "S", "T"]


def test_a_journey_that_fails_changes_nothing():
    campaign = begun(free=False)
    before, referee = campaign.path.read_bytes(), campaign.referee
    for journey, cause in (
        (lambda: campaign.travel("ST", sided("#A.")), "no room"),
        (lambda: campaign.travel("", sided(YARD)), "who goes"),
        (lambda: campaign.travel("Z", sided(YARD)), "not on this map"),
        (lambda: campaign.go_back("S", 0), "has left"),
    ):
        with pytest.raises(TacticsError, match=cause):
            journey()
    campaign.path.chmod(0o444)
    with pytest.raises(TacticsError, match="write-protected"):
        campaign.travel("S", sided(YARD))
    assert (campaign.path.read_bytes(), campaign.referee, referee.entries) == (before, referee, [])
    campaign.path.chmod(0o644)
    campaign.travel("S", sided(YARD))
    assert reopened(campaign).here == 1


@pytest.mark.parametrize(
    ("rest", "wounds"),
    [(Rest(), 8), (Rest(points=3), 5), (Rest(Fraction(1, 2)), 3), (Rest(Fraction(1)), 0)],
)
def test_a_rest_heals_what_was_chosen(rest, wounds):
    campaign = begun(sided(HALL, S=HURT | {"wounds": 8}, T={"wounds": 99}, A={"wounds": 1}))
    take_rest(campaign.referee, "ST", rest)
    figures = now(campaign.referee).by_mark
    assert (figures["S"].wounds, figures["S"].ammo, figures["S"].conditions) == (wounds, 1, (LAME,))
    assert (figures["T"].down, figures["A"].wounds) == (True, 1)


@pytest.mark.parametrize("role", [GAME_MASTER, Role("blue")])
def test_the_log_tells_of_rests_and_journeys(role):
    campaign = begun(free=False)
    take_rest(campaign.referee, "S", Rest(points=3))
    campaign.travel("ST", sided(YARD))
    campaign.go_back("ST", 0)
    reports = list(reopened(campaign).referee.reports_since(role, 0))
    told = [note.text for note in condensed(reports)]
    assert "S rests. S is healed by 3: 8 health left." in told
    assert told.index("S and T travel on.") < told.index("The party is back.")
    assert "steps in" not in " ".join(told)


def test_in_fog_the_other_side_hears_nothing_of_a_rest():
    referee = begun().referee
    take_rest(referee, "S", Rest(points=3))
    told = [note.text for note in condensed(referee.reports(Role("red"), -1))]
    assert told == ["The game master steps in."]


def test_a_rest_can_reload_cure_and_raise_the_fallen():
    fallen = sided(HALL, S=HURT | {"wounds": 20, "carries": (Stowed("pistol", 0),)}).by_mark["S"]
    up = rested(fallen, Rest(points=1, conditions=True, reload=True, fallen=True))
    assert (up.health_left, up.ammo, up.reloads, up.conditions) == (1, None, 2, ())
    assert up.carries == (Stowed("pistol"),)


def test_autosaves_go_into_the_campaign_but_not_from_a_map_that_was_left():
    campaign = begun()
    referee, saver = campaign.referee, Autosaver(campaign.referee, Backlog())
    referee.command(UseDoor((3, 1)))
    assert saver.catch_up()
    assert len(reopened(campaign).referee.entries) == 1
    campaign.travel("S", sided(YARD))
    referee.command(UseDoor((3, 1)))
    assert saver.catch_up()
    saver.close()
    assert "B" not in now(reopened(campaign).referee).by_mark
    assert "S" not in now(campaign.visited(0)).by_mark
    assert (autosaves(), campaigns()) == ([], [campaign.path])


def test_the_second_of_two_windows_does_not_write_over_the_first():
    first = begun()
    second = reopened(first)
    first.rename("  Home\n again ")
    with pytest.raises(TacticsError, match="changed elsewhere"):
        second.travel("S", sided(YARD))
    assert read_contents(first.path).title == "Home again"


def test_a_run_keeps_its_own_state_and_its_reserve():
    campaign = begun(sided(HALL, RIFLE.format(7), S=HURT | {"weapon": "heirloom"}))
    scene = campaign.referee.scene
    reserve = {"ann": enlisted(scene, scene.by_mark["S"], "ann")}
    campaign.remember({"purse": 3}, reserve)
    campaign.move_on(Referee(sided(HALL), {}, 2, fog=False), {"purse": 1})
    again = reopened(campaign)
    assert (again.state, again.reserve(), again.referee.seed) == ({"purse": 1}, reserve, 2)


def pictured(folder, picture="floor.png"):
    folder.mkdir()
    Image.new("RGB", (90, 30), "teal").save(folder / picture)
    Image.new("RGB", (9, 9), "red").save(folder / "face.png")
    more = f'picture = "{picture}"\n[figures.S]\nside = "blue"\nportrait = "face.png"'
    (folder / "cave.toml").write_text(source("S........ ......... .........", more))
    return open_file(folder / "cave.toml").scene


def tiled(folder):
    folder.mkdir()
    Image.new("RGB", (16, 8), "olive").save(folder / "tiles.png")
    (folder / "town.tmx").write_text(
        '<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="2" columns="2">'
        '<image source="tiles.png" width="16" height="8"/></tileset>'
        '<layer name="ground" width="3" height="2"><data encoding="csv">1,2,0,2,2147483649,1</data>'
        "</layer></map>"
    )
    return open_file(folder / "town.tmx").scene


def test_a_copy_needs_no_other_file(tmp_path, monkeypatch):
    cave, town = pictured(tmp_path / "cave"), tiled(tmp_path / "town")
    campaign = begun(cave)
    campaign.travel("S", town)
    campaign.copy_to(tmp_path / "stick.campaign")
    for folder in ("cave", "town", "data"):
        shutil.rmtree(tmp_path / folder)
    monkeypatch.setenv("TACTICS_DATA", str(tmp_path / "other"))
    copy = Campaign.open(tmp_path / "stick.campaign")
    ((tiles,), (was,)) = now(copy.referee).board.backdrop.parts, town.board.backdrop.parts
    assert tiles.cells.tolist() == was.cells.tolist()
    assert [(s.part, s.flip_x) for s in tiles.stamps] == [(s.part, s.flip_x) for s in was.stamps]
    assert tiles.stamps[0].image.data == was.stamps[0].image.data
    back = now(copy.go_back("S", 0))
    assert back.board.backdrop == cave.board.backdrop
    assert Image.open(copy.referee.scene.board.backdrop.source).getpixel((0, 0)) == (0, 128, 128)
    assert back.by_mark["S"].portrait == cave.by_mark["S"].portrait


@pytest.mark.parametrize("copy", [False, True])
def test_a_picture_from_outside_is_held_only_with_consent(tmp_path, copy):
    cave, campaign = pictured(tmp_path / "cave", "../private.png"), begun()
    campaign.travel("T", cave, copy=copy)
    assert ((tmp_path / "private.png").read_bytes() in campaign.path.read_bytes()) == copy
    assert now(reopened(campaign).referee).board.backdrop == cave.board.backdrop


def test_the_first_format_opens(tmp_path):
    campaign = Campaign.open(
        shutil.copy(ROOT / "tests/samples/campaign-1.campaign", tmp_path / "a")
    )
    assert (campaign.title, len(campaign.maps), campaign.here) == ("The long road", 3, 2)
    assert (campaign.state, campaign.reserve()["ann"].figure.wounds) == ({"purse": 3}, 4)
    assert now(campaign.referee).board.backdrop.parts[0].cells.shape == (2, 3)
    assert now(campaign.visited(1)).board.backdrop
    there = now(campaign.go_back("S", 0))
    assert (there.by_mark["S"].conditions, there.by_mark["A"].down) == ((LAME,), True)
    assert there.board.terrain_at((3, 1)) is Terrain.OPEN_DOOR
