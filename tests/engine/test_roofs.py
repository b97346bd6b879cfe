"""What counts as a house, and the game master's edit of the ground."""

from dataclasses import replace
from fractions import Fraction

import pytest

import tactics
from tactics.engine import raising
from tactics.engine.apply import edited
from tactics.engine.buildings import house_at
from tactics.engine.secrecy import for_players
from tactics.model.board import Wall, WallKind
from tactics.referee.roles import GAME_MASTER
from tactics.referee.saves import load_fight
from tests import boards


def roofed(scene, square):
    squares = sorted(boards.squares(house_at(scene.board, square)))
    return edited(scene, raising.roofed(scene.board, squares, 4000))


def box(left, top, right, bottom):
    return {(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)}


@pytest.mark.parametrize(
    ("grid", "house"),
    [
        # Two rooms, and a garden wall that is no part of them.
        ("......... .######.. .#.+&.### .###:##.. .........", box(1, 1, 6, 3)),
        # A gap for a door, and a neighbour across an alley.
        (".......... .#####.### .#...#.#.# .#...#.#.# .#...#.#.# .##.##.### ..........",
         box(1, 1, 5, 5)),
        # A neighbour wall to wall.
        ("......... .#######. .#..#..#. .#+###+#. .........", box(1, 1, 4, 3)),
        # In a walled yard.
        ("########## #####....# ##..+....# #####....# #........# #........# ##########",
         box(0, 0, 4, 3)),
    ],
)  # fmt: skip
def test_a_house_is_its_rooms_and_their_walls(grid, house):
    assert boards.squares(house_at(boards.scene(grid).board, (2, 2))) == house


def test_thin_walls_go_with_their_house_and_no_further():
    thin = boards.walls(
        [(2, 3), (0, 3), (0, 1), (7, 1)],
        ("door", (2, 3), (3, 3)),
        [(3, 3), (4, 3), (4, 1)],
        ("low", (1, 1), (1, 2)),
    )
    lamps = "lamps = [{ at = [1, 1], radius_m = 3 }, { at = [6, 3], radius_m = 3 }]"
    scene = roofed(boards.scene("....... ...&... ..S.... .......", thin + lamps), (2, 2))
    assert boards.squares(scene.board.ground) == box(0, 1, 3, 2)
    assert [sorted(wall.points) for wall in scene.board.walls] == [[(4, 1), (7, 1)]]
    assert not scene.board.terrain.any()
    assert [lamp.point for lamp in scene.board.lamps] == [(6.5, 3.5)]


def test_a_slanting_house_loses_its_walls_but_not_the_fence_that_ends_there():
    thin = boards.walls(
        [(4.1, 0.7), (7.4, 4.1), (4.1, 7.4), (0.7, 4.1), (4.1, 0.7)], [(7.4, 4.1), (10, 4.1)]
    )
    scene = boards.scene(" ".join(["." * 10] * 9), thin)
    assert roofed(scene, (4, 4)).board.walls == scene.board.walls[1:]


def test_a_house_on_a_hill_is_roofed_above_the_hill_and_leaves_it_alone():
    scene = boards.scene("........ .###.... .#.+.... .###.... ........")
    scene = boards.raised(scene, " / ".join(["3 3 3 3 3 3 0 0"] * 5))
    assert boards.squares(roofed(scene, (2, 2)).board.ground == 7000) == box(1, 1, 3, 3)


def test_a_room_beside_a_roof_is_still_closed_in():
    scene = roofed(boards.scene("......... .#######. .#..#..#. .#+###+#. ........."), (2, 2))
    assert boards.squares(roofed(scene, (5, 2)).board.ground == 4000) == box(1, 1, 7, 3)
    assert house_at(scene.board, (2, 2)) is None


def test_players_are_shown_a_walls_top_with_no_seam_at_its_secret_door():
    scene = boards.scene("... ... ...")
    walls = (
        Wall(((1, 0), (1, 1)), top_m=Fraction(2)),
        Wall(((1, 1), (1, 2)), WallKind.SECRET, top_m=Fraction(2)),
        Wall(((1, 2), (1, 3))),
    )
    shown = for_players(replace(scene, board=scene.board.changed(walls=walls))).board.walls
    assert [(sorted(w.points), w.top_m) for w in shown] == [
        ([(1, 0), (1, 2)], 2),
        ([(1, 2), (1, 3)], None),
    ]


@pytest.fixture
def game(tmp_path):
    path = tmp_path / "yard.toml"
    cast = '[figures]\nA = { side = "blue", squares = 2 }\nB = { side = "red" }'
    path.write_text(boards.source("A..#. ....B", cast))
    return tactics.Skirmish(tactics.load(path), seed=1)


def test_a_script_changes_heights_and_tops_and_the_fight_keeps_them(game, tmp_path):
    for edit in (
        {"game_master": "heights", "squares": [[2, 0], [3, 0]], "heights_m": 4, "cleared": True},
        {"game_master": "heights", "squares": [[2, 1], [3, 1]], "heights_m": [-1.5, "1/4"]},
        {"game_master": "walls", "add": [{"points": [[4, 0], [4, 1]], "top_m": 1.2}]},
    ):
        game.game_master().play(edit)
    game.save(tmp_path / "yard.fight")
    board = load_fight(tmp_path / "yard.fight").view(GAME_MASTER).scene.board
    assert board.ground[:, 2:4].tolist() == [[4000, 4000], [-1500, 250]]
    assert (board.terrain.any(), board.walls[0].top_m) == (False, Fraction(6, 5))


@pytest.mark.parametrize(
    ("squares", "heights", "said"),
    [
        ([[9, 0]], 1, "off the map"),
        ([[2, 0]], [1, 2], "one for each square"),
        ([[2, 0]], [], "one for each square"),
        ([[2, 0]], "high", "not a number"),
        ([[2, 0]], "1/3", "finer than a millimetre"),
        ([[2, 0]], -1001, "not between"),
        ([[1, 0]], 4, "no footing"),
    ],
)
def test_a_bad_edit_is_refused(game, squares, heights, said):
    with pytest.raises(tactics.RefusedError, match=said):
        game.game_master().play(
            {"game_master": "heights", "squares": squares, "heights_m": heights}
        )
