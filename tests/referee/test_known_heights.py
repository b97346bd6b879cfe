"""What sides see and learn of heights, what is drawn of it, and how a fight stores them."""

import json
import random
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import shapely

from tactics.engine.commands import ChangeWalls, SetHeights
from tactics.engine.skirmish import commands as do
from tactics.engine.skirmish.events import Reacted
from tactics.engine.skirmish.swapping import swapped
from tactics.formats.changes import Context
from tactics.formats.files import FileError
from tactics.games import game_of
from tactics.model.board import Board, Lamp, Light, Wall, WallKind
from tactics.model.figure import Stance
from tactics.model.heights import Tops
from tactics.picture import lighting
from tactics.picture.shapes import Glow
from tactics.present.data import Intent
from tactics.present.presenter import Presenter
from tactics.referee.record import _About, codecs
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER, Role
from tactics.referee.saves import fight_text, load_fight, read_fight
from tactics.sight.field import field_of_fire
from tactics.sight.index import clear, where
from tactics.sight.light import light_levels
from tactics.sight.view import sight_polygon
from tests import fights
from tests.boards import built, raised, random_ground
from tests.fights import east, end_turns, sided
from tests.places import SAMPLES
from tests.referee.recording import everything_told, play_on, resealed
from tests.referee.test_listed_orders import cramped, terraced

EXPLORE, DARK = "[skirmish]\nexplore = true\n", 'light = "dark"\n'
BLUE, HERE = Role("blue", person=True), Path("a.fight")


def fight(grid, heights, more="", **figures):
    return fights.started(raised(sided(grid, more, **figures), heights), fog=True)


def heights(match):
    return json.loads(match.observation(BLUE))["map"]["heights"]


def enemies(match):
    return [figure.mark for figure in match.view(BLUE).enemies]


def raise_to(match, square, metres):
    match.do(do.Intervene(SetHeights((square,), (Fraction(metres),))))


def test_dead_ground_hides_an_enemy_until_the_edge_is_reached():
    match = fight(".S..h...", "4 4 4 0 0 0 0 0")
    assert enemies(match) == []
    match.do(east(match, 1))
    assert enemies(match) == ["h"]


@pytest.mark.parametrize("tall", "Sh")
def test_a_tall_figure_sees_and_is_seen_over_a_ridge(tall):
    grid, ridge = "S...h.", "0 0 2 0 0 0"
    assert enemies(fight(grid, ridge)) == []
    match = fight(grid, ridge, **{tall: {"height_m": Decimal(4)}})
    assert enemies(match) == ["h"]


@pytest.mark.parametrize("low", "Sh")
def test_a_low_figure_sees_and_is_seen_past_the_end_of_a_wall_that_hides_a_tall_one(low):
    wall = "walls = [{ points = [[3, 0], [3, 0.55]], top_m = 1.6 }]"
    for changes, seen in (({}, []), ({"stance": Stance.CROUCHING}, ["h"])):
        found = replace(sided("S...h.", wall, **{low: changes}), rules="steps")
        assert game_of(found).sees(found, found.by_mark["S"], found.by_mark["h"]) == bool(seen)
        assert enemies(fights.started(found, fog=True)) == seen


@pytest.mark.parametrize("seed", (2, 5, 14, 20))
def test_a_side_knows_of_all_whom_it_sees_after_every_order(seed):
    referee = play_on(Referee(cramped(seed), {}, seed, fog=True), random.Random(seed), 25)
    for state in (entry.frames[-1].after for entry in referee.entries):
        scene = state.scene
        for side, known in state.knowledge.items() if state.round else ():
            watchers = [f for f in scene.figures if f.side == side and not f.down]
            others = [f for f in scene.figures if f.side != side and not f.hidden]
            sees = game_of(scene).sees
            seen = {f.mark for f in others if any(sees(scene, w, f) for w in watchers)}
            assert seen == known.seen_by.keys()


def test_in_the_dark_nobody_is_felt_from_a_roof_but_by_its_ladder():
    assert enemies(fight("Sh", "3 0", DARK)) == []
    assert enemies(fight("Sh", "1 0", DARK)) == ["h"]
    match = fight("S<h", "0 0 3", DARK)
    match.do(east(match, 1))
    assert enemies(match) == ["h"]


def test_a_watcher_holds_fire_until_the_enemy_leaves_dead_ground():
    match = fight(".S.h....", "4 4 4 0 0 0 0 0")
    match.do(do.Watch((7, 0), Fraction(9)))
    end_turns(match)
    entry = match.do(east(match, 4))
    assert fights.at(match, "h").at == (5, 0)
    assert len(fights.happened(entry, Reacted)) == 1


@pytest.mark.parametrize(("ridge", "flashes"), [("1.6", 1), ("1.601", 0)])
def test_a_muzzle_flash_does_not_show_through_a_ridge(ridge, flashes):
    match = fight("S...h.", f"0 0 {ridge} 0 0 0", DARK, h={"weapon": "pistol"})
    end_turns(match)
    match.do(do.Fire("h", (5, 0), blind=True))
    assert len(match.view(BLUE).ghosts) == flashes


def test_an_explorer_learns_heights_as_it_sees_them():
    match = fight("S<...#h", "0 0 3 -1.5 2 0 9", EXPLORE)
    assert heights(match) == [[0, 0, 3, None, None, None, None]]
    assert match.view(BLUE).scene.board.ground.tolist() == [[0, 0, 3000, 0, 0, 0, 0]]
    match.do(east(match, 2))
    assert heights(match) == [[0, 0, 3, -1.5, 2, 0, None]]


def test_what_lies_in_dead_ground_is_not_told():
    def told(grid, ground):
        match = fight(grid, ground, EXPLORE)
        view = match.view(BLUE)
        seat, start = Presenter(match, BLUE, None), (0.5, 0.5)
        previews = [
            seat.preview(Intent(tool, (x + 0.5, y + 0.5), start=start))
            for tool in seat.tools
            for x, y in ((2, 1), (6, 1), (6, 0))
        ]
        return match.observation(BLUE), fights.plain([*view.explored.rings, *previews])

    plain = told("S......#h .......##", "4 4 0 0 0 0 0 0 0 / 4 4 0 0 0 0 0 0 0")
    assert plain == told("S.&....#h ..=....##", "4 4 0 0 0 0 0 0 0 / 4 4 -3 0 0 0 0 0 0")


def test_unexplored_ground_is_in_no_lines_way():
    lamp = "lamps = [{ at = [5, 0], radius_m = 0.4 }]\n"
    match = fight("S....h", "-3 -3 -3 -3 -3 -3", DARK + lamp + EXPLORE)
    assert heights(match) == [[-3, -3, None, None, None, -3]]
    assert not match.judge(BLUE, do.Fire("S", "h")).refusal


@pytest.mark.parametrize("more", ["", EXPLORE])
def test_heights_that_change_out_of_sight_are_learnt_on_sight(more):
    match = fight("S./..#h", "0 0 0 0 0.5 0 0", more)
    match.do(east(match, 1))
    match.do(do.UseDoor((2, 0)))
    before = heights(match)
    raise_to(match, (3, 0), 1)
    assert heights(match) == before
    raise_to(match, (0, 0), "0.25")
    assert heights(match)[0][:5] == [0.25, 0, 0, 0, 0.5]
    match.do(do.Intervene(do.UseDoor((2, 0))))
    assert heights(match)[0][:5] == [0.25, 0, 0, 1, 0.5]


@pytest.mark.parametrize("more", ["", EXPLORE])
@pytest.mark.parametrize("kind", [WallKind.WALL, WallKind.DOOR, WallKind.SECRET])
def test_a_walls_new_top_is_learnt_only_in_sight(kind, more):
    near, far = (Wall(((x, 0.0), (x, 1.0)), kind, top_m=Fraction(2)) for x in (2.0, 5.0))
    scene = sided("S..#..h", more)
    match = fights.started(replace(scene, board=scene.board.changed(walls=(near, far))), fog=True)
    lower = tuple(replace(wall, top_m=Fraction(1)) for wall in (near, far))
    match.do(do.Intervene(ChangeWalls((near, far), lower)))
    tops = sorted((w.points[0][0], w.top_m) for w in match.view(BLUE).scene.board.walls)
    assert tops == ([(2, 1)] if more else [(2, 1), (5, 2)])


def test_a_move_over_ground_that_has_grown_steeper_ends_with_the_turn():
    match = fight("S#.#h ...##", "0 0 0 0 0 / 0 0 0 0 0", S={"speed_m": Decimal(2)})
    raise_to(match, (2, 0), 1)
    match.submit(BLUE, do.Move(((0, 1), (1, 1), (2, 1), (2, 0))))
    assert (fights.at(match, "S").at, match.fight.halves_due) == ((2, 1), {})


def test_swapped_sides_keep_the_ground():
    scene = raised(sided("S.<A"), "0 0 0 4")
    assert swapped(scene).board.ground_at(swapped(scene).by_mark["S"].at) == 4


def hilly(seed):
    scene = terraced(built(random_ground(seed)), random.Random(seed))
    tops = Tops(wall_m=Fraction(2 * (seed % 4 == 3)))
    return replace(scene, board=scene.board.changed(tops=tops))


@pytest.mark.parametrize("seed", range(20))
def test_the_shape_of_sight_holds_the_squares_in_sight(seed):
    scene = hilly(seed)
    x, y = where(clear(scene.board))
    for post in (figure.at for figure in scene.figures):
        shape, field = sight_polygon(scene.board, post), field_of_fire(scene.board, post)[y, x]
        centres = shapely.points(x + 0.5, y + 0.5)
        sure = shapely.distance(shape.boundary, centres) > 0.01
        assert shapely.contains(shape, centres)[sure].tolist() == field[sure].tolist()


@pytest.mark.parametrize("seed", range(20))
def test_lamplight_is_drawn_where_the_squares_are_lit(seed):
    scene = hilly(seed)
    lamp = Lamp(scene.figures[0].body.middle, Fraction("2.3"))
    scene = replace(scene, board=scene.board.changed(light=Light.DARK, lamps=(lamp,)))
    glows = [shape for shape in lighting.night(scene) if isinstance(shape, Glow)]
    for x, y in zip(*where(clear(scene.board)), strict=True):
        point, drawn = shapely.Point(x + 0.5, y + 0.5), False
        rings = [[shapely.Polygon(ring) for ring in glow.rings] for glow in glows]
        if any(ring.boundary.distance(point) < 0.01 for each in rings for ring in each):
            continue
        for number, each in enumerate(rings):
            near = number or point.distance(shapely.Point(lamp.point)) <= 4.6
            drawn |= bool(near and sum(ring.contains(point) for ring in each) % 2)
        assert drawn == (light_levels(scene)[y, x] > Light.DARK)


def test_an_edit_of_a_large_map_stores_only_what_changed():
    ground = np.random.default_rng(1).integers(0, 900, (256, 256))
    board = Board(np.zeros((256, 256), np.uint8)).with_ground(ground)
    match = fights.started(replace(sided("SA"), board=board))
    size = len(fight_text(match))
    raise_to(match, (9, 9), 4)
    assert len(text := fight_text(match)) < size + 500
    assert read_fight(text, HERE).view(GAME_MASTER).scene.board == match.fight.scene.board


@pytest.mark.parametrize(
    "damage",
    [
        {"heights": np.zeros(2, "<i4").tobytes()},
        {"heights": np.full(3, 1_000_001, "<i4").tobytes()},
        {"heights": np.full(3, -(2**31), "<i4").tobytes()},
        {"tops": Tops(smoke_m=Fraction(-1))},
    ],
    ids=range(4),
)
def test_a_record_with_impossible_heights_is_refused(damage):
    match = fights.started(raised(sided("S.A"), "0 1 2"))
    data, board = json.loads(fight_text(match)), match.start.scene.board
    change = codecs().of(Board).write(board.changed(**damage), board, Context(_About(None)))
    data["record"][0]["scene"]["board"] |= change
    with pytest.raises(FileError, match="the save is damaged"):
        read_fight(resealed(data), HERE)


def test_a_stored_fight_keeps_its_heights_tops_and_ladder():
    referee = load_fight(SAMPLES / "fights-3" / "heights.fight")
    scene = referee.view(GAME_MASTER).scene
    board = scene.board
    assert heights(referee)[2] == [0.75, 0.75, 0, 0, 0, 0, 0, 0, -1.5, 0.25]
    assert heights(referee.branch(1))[0][:4] == [None, 3, 3, 0]
    assert (board.tops.wall_m, board.walls[0].top_m) == (Fraction("2.5"), Fraction("1.2"))
    assert (board.terrain_at((3, 0)).key, scene.by_mark["S"].height_m) == (
        "ladder",
        Decimal("1.65"),
    )
    assert everything_told(read_fight(fight_text(referee), HERE)) == everything_told(referee)
