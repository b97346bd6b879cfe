import os
import subprocess
import sys

import pygame
import pytest

from tactics.formats.load import open_file
from tactics.model.terrain import Terrain
from tactics.system import bundled
from tactics.window.start.screen import StartScreen
from tests.window.driver import Driver

OPEN = "......... " * 5
SIDES = '[figures.S]\nside = "blue"\n[figures.A]\nside = "red"\n'


def roll(w, faces):
    w.type(faces)
    w.keys("return")


def test_place_two_figures_fire_and_lay_a_cone(window):
    w = window(OPEN)
    w.click("tool:figure", "weapon", "row:assault rifle", (1, 2), "side:red", (6, 2))
    assert [(f.mark, f.at, f.side) for f in w.scene.figures] == [
        ("A", (1, 2), "blue"),
        ("B", (6, 2), "red"),
    ]
    w.click("tool:aim", "dice", "fire")
    roll(w, "15")
    roll(w, "3")
    roll(w, "2")
    assert w.scene.by_mark["B"].health_left == 6
    assert "15 (d20) + 4 skill = 19" in w.log
    assert "3 + 2 (d6) = 5 damage" in w.log

    w.click("tool:area", (8, 2))
    for click, targets in (((6, 2), ()), ("name:B", ("B",))):  # it was chosen from the start
        w.click(click)
        assert w.screen.tool.preview.buttons[0].order.targets == targets
    assert w.screen.tool.attack.squares[2, 2:].all()
    w.click("fire")
    roll(w, "12 1 6")
    assert w.scene.by_mark["B"].down
    assert w.scene.by_mark["A"].ammo == 30 - 1 - 20


def test_the_start_screen_opens_each_bundled_scenario():
    w = Driver()
    w.click("range")
    assert len(bundled.scenarios()) >= 6
    for path in bundled.scenarios():
        if open_file(path).scene.mission.objectives:
            continue
        w.click(path.stem)
        assert w.scene == open_file(path).scene
        w.click("home")


@pytest.mark.parametrize(
    ("grid", "weapon", "pair"),
    [
        ("A...X B...Y", "rifle", "AX"),
        ("A...X B...Y", "sword", "BY"),
        ("A#..X ##... B...Y", "rifle", "BY"),
        ("A.#.X B.#.Y", "sword", "BY"),  # nobody has a shot
    ],
)
def test_a_board_opens_on_somebody_who_can_shoot(window, grid, weapon, pair):
    figures = f"""
        [figures]
        A = {{ side = "blue", weapon = "{weapon}" }}
        B = {{ side = "blue" }}
        X = {{ side = "red" }}
        Y = {{ side = "red" }}
    """
    bench = window(grid, figures).screen.bench
    assert bench.shooter.mark + bench.target.mark == pair


def test_a_board_opens_on_a_target_that_can_be_shot_at(window):
    w = window("SA...B", "[options]\nadjacent_shots = false")
    assert w.screen.bench.target.mark == "B"
    assert w.screen.tool.attack.allowed


def test_the_verdict_follows_a_drag_before_it_is_dropped(window):
    w = window("S.#.. ..#.. A....")
    w.press((0, 2))
    w.point((4, 0))
    assert w.screen.tool.attack.cover == "full"
    w.point((2, 1))  # a wall: the figure stays where it last could stand
    w.release((2, 1))
    assert w.scene.by_mark["A"].at == (4, 0)
    w.keys("ctrl+z")
    assert w.scene.by_mark["A"].at == (0, 2)
    w.keys("ctrl+y")
    assert w.scene.by_mark["A"].at == (4, 0)


def test_escape_gives_up_a_drag(window):
    w = window("S...A")
    w.press((4, 0))
    w.point((2, 0))
    w.keys("escape")
    w.release((2, 0))
    assert w.scene.by_mark["A"].at == (4, 0)


@pytest.mark.parametrize(
    ("grid", "rest", "door"),
    [
        ("S+A", "", (1, 0)),
        ("S.A", 'walls = [{ points = [[2, 0], [2, 1]], kind = "door" }]', (1.95, 0.5)),
    ],
)
def test_the_overlay_is_redrawn_when_a_door_opens_and_after_undo(window, grid, rest, door):
    w = window(grid, rest)
    w.click("tool:door")
    closed = w.board()
    w.click(door)
    w.point("tool:door")
    assert w.board() != closed
    assert w.screen.aiming.attack.cover == "none"
    w.click("undo")
    w.point("tool:door")
    assert w.board() == closed


def test_a_stroke_of_the_brush_is_one_step_and_flows_round_figures(window):
    w = window("..... .S.A. .....")
    w.click("tool:paint", "terrain:water")
    w.drag((0, 1), (4, 1))
    assert w.scene.board.terrain[1].tolist() == [Terrain.WATER, 0, Terrain.WATER, 0, Terrain.WATER]
    w.click("tool:erase", (2, 1), (3, 1))
    assert w.scene.board.terrain_at((2, 1)) is Terrain.FLOOR
    assert list(w.scene.by_mark) == ["S"]
    w.keys("ctrl+z", "ctrl+z", "ctrl+z")
    assert not w.scene.board.terrain.any()


def test_a_door_does_not_close_on_somebody(window):
    w = window("S/.", "[figures.A]\nat = [1, 0]")
    w.click("tool:door", (1, 0))
    assert w.scene.board.terrain_at((1, 0)) is Terrain.OPEN_DOOR
    assert w.app.notice == "A is standing there."


def test_the_game_master_has_the_last_word_for_one_shot(window):
    w = window("S.B.A", SIDES)
    w.click((4, 0))
    assert w.screen.tool.attack.total == -4
    w.click("strike:partial_cover", "harder", "harder")
    assert w.screen.tool.attack.total == -2
    w.click("dice", "fire")
    roll(w, "1 20")
    assert "struck: partial cover" in w.log
    assert w.screen.tool.attack.total == -6
    w.click("cover", "cover", "cover")
    assert w.screen.tool.attack.refusal.key == "full_cover"


def test_an_impossible_face_is_asked_for_again(window):
    w = window("S.A")
    w.keys("d", "f")
    roll(w, "21")
    assert "21 is no face" in w.dialog.problem
    w.keys("escape")
    assert not w.screen.referee.entries


def test_blind_fire_needs_to_be_chosen(window):
    w = window("S+A")
    w.keys("f")
    assert not w.screen.referee.entries
    w.keys("b", "f")
    assert "fires blind at A" in w.log


def test_an_object_can_be_shot_to_pieces(window):
    w = window("S..&")
    w.click((3, 0), "dice", "fire")
    roll(w, "10 4")
    assert w.scene.board.terrain_at((3, 0)) is Terrain.FLOOR


def test_a_friend_in_the_cone_is_flagged_and_cannot_be_named(window):
    w = window(
        "S.F.A",
        SIDES.replace('"blue"', '"blue"\nweapon = "machine_gun"') + '[figures.F]\nside = "blue"',
    )
    w.click("tool:area", (4, 0), (2, 0))
    assert "F is a friend" in w.app.notice
    assert "Fire despite friends" in [action.label for action in w.screen.actions()]


def test_editing_a_figure_checks_what_is_typed(window):
    w = window("S.A")
    w.click("edit")
    w.fill("skill", "lots")
    w.keys("return")
    assert w.dialog.problem == "Skill: 'lots' is not a number."
    w.fill("skill", "9")
    w.fill("name", "<b>{x}")
    w.click("weapon", "row:shotgun", "ok")
    figure = w.scene.by_mark["S"]
    assert (figure.name, figure.skill, figure.weapon) == ("<b>{x}", 9, "shotgun")


def test_switching_and_comparing_the_rules(window):
    w = window("S# .A")
    assert w.screen.tool.attack.cover == "none"
    alone = w.board()
    w.click("compare")
    assert w.board() != alone
    w.click("rules", "row:Steps", "change")
    assert float(w.screen.tool.attack.glimpse.share) == 0.5
    w.keys("3")
    assert w.screen.tool is w.screen.aiming


def test_stance_size_movement_and_lamps_are_set_in_the_window(window):
    w = window("S.....A", top='rules = "steps"')
    w.click("edit_target", "stance:prone", "moving:crossing")
    w.fill("size", "-1")
    w.click("ok", "tool:lamp", "light:dark", "tool:aim")
    assert w.screen.tool.attack.refusal.key == "dark"
    w.click("tool:lamp", (2, 0), "tool:aim")
    found = {m.key: m.value for m in w.screen.tool.attack.modifiers}
    assert found == {"size": -1, "stance": -2, "movement": -1, "light": -1}


def test_the_keyboard_alone_places_moves_and_fires(window):
    w = window(OPEN)
    w.keys("5", "left", "return", "n", "right", "right", "return", "shift+down")
    w.let_go_of_shift()
    w.keys("1", "f")
    assert [f.at for f in w.scene.figures] == [(3, 2), (5, 3)]
    assert "A fires at B" in w.log


def test_zoom_keeps_the_place_under_the_pointer_and_fit_returns(window):
    w = window(OPEN * 4)
    w.point((2, 3))
    view, pixel, fitted = w.screen.view, w.pixel((2, 3)), w.screen.view.camera
    w.post(pygame.MOUSEWHEEL, x=0, y=3)
    assert view.camera.zoom > fitted.zoom
    assert pygame.Vector2(w.pixel((2, 3))).distance_to(pixel) <= 2
    w.keys("ctrl+left")
    assert w.pixel((2, 3))[0] > pixel[0] + 50
    w.keys("home")
    assert view.camera == fitted


def test_saving_keeps_the_scene_and_its_comments(window, tmp_path):
    w = window("S...A", "# mind the gap\n")
    w.drag((4, 0), (3, 0))
    w.keys("ctrl+s")
    assert "# mind the gap" in (tmp_path / "scene.toml").read_text()
    assert open_file(tmp_path / "scene.toml").scene.by_mark["A"].at == (3, 0)
    assert not w.screen.document.unsaved


def test_a_bundled_scenario_is_saved_under_a_new_name(tmp_path):
    path = bundled.MAPS / "ambush.toml"
    before, w = path.read_bytes(), Driver(path)
    w.drag((1, 4), (2, 4))
    w.keys("ctrl+s")
    w.fill("name", str(tmp_path / "mine"))
    w.keys("return")
    assert open_file(tmp_path / "mine.toml").scene.by_mark["R"].at == (2, 4)
    assert path.read_bytes() == before


def test_closing_with_unsaved_work_asks_first(window):
    w = window("S...A")
    w.drag((4, 0), (3, 0))
    w.post(pygame.QUIT)
    w.keys("escape")
    assert w.app.running
    w.post(pygame.QUIT)
    w.click("discard")
    assert not w.app.running


def test_a_dropped_file_opens_and_a_bad_one_changes_nothing(tmp_path):
    (tmp_path / "good.txt").write_text("S.A\n")
    (tmp_path / "bad.txt").write_text("S.A\n.?.\n")
    w = Driver()
    w.drop(tmp_path / "good.txt")
    w.drop(tmp_path / "bad.txt")
    assert "bad.txt, row 2, column 2" in w.dialog.text
    assert w.scene.board.terrain.shape == (1, 3)


def test_open_browses_folders(window, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "yard.txt").write_text("S#A\n")
    w = window("S.A")
    w.click("open", "row:more", "row:yard.txt", "ok")
    assert w.screen.title == "yard"


def test_help_lists_the_key_of_every_control(window):
    w = window("S.A")
    w.keys("?")
    listed = {key for key, _meaning in w.dialog.keys}
    w.keys("escape")
    for tool in w.screen.rail():
        w.click(tool.id)
        actions = {action.id: action for action in w.screen.actions()}
        # Swatches and the like, named "kind:which", are reached by their kind's key.
        for name in (name for name in w.app.ui.places if ":" not in name):
            assert actions[name].key_name in listed, name


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (900, 1100)])
def test_no_control_overlaps_another_or_leaves_the_window(size):
    w = Driver(bundled.MAPS / "street.toml")
    w.resize(size)
    for tool in w.screen.rail():
        w.click(tool.id)
        places = list(w.app.ui.places.values())
        assert all(pygame.Rect((0, 0), size).contains(place) for place in places)
        assert all(len(place.collidelistall(places)) == 1 for place in places)


def test_an_unexpected_error_saves_the_work_and_says_where(window, tmp_path):
    w = window("S...A")
    w.drag((4, 0), (3, 0))
    w.app.recover("Traceback")
    (saved,) = (tmp_path / "data" / "autosaves").glob("*.toml")
    assert str(saved) in w.dialog.text
    assert open_file(saved).scene.by_mark["A"].at == (3, 0)
    assert not isinstance(w.screen, StartScreen)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_without_a_display_play_points_to_render():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    env = {key: value for key, value in os.environ.items() if key not in hidden}
    command = [sys.executable, "-m", "tactics", "play"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 2
    assert "tactics render" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_an_overruling_does_not_follow_the_pointer_to_another_target(window):
    w = window("S#A .#B")
    w.click((2, 0))
    w.keys("o")
    assert w.screen.tool.attack.allowed
    w.point((2, 1))
    assert not w.screen.tool.attack.allowed
    w.point("fire")
    assert w.screen.tool.attack.allowed


def test_saving_does_not_undo_what_an_editor_wrote_meanwhile(window, tmp_path):
    w = window("S...A")
    w.drag((4, 0), (3, 0))
    path = tmp_path / "scene.toml"
    path.write_text(path.read_text() + '[figures.A]\nname = "Typed"\n')
    w.keys("ctrl+s")
    assert "another program" in w.dialog.text
    assert "Typed" in path.read_text()


def test_a_diagram_opens_on_the_shot_that_it_is_about():
    assert Driver(bundled.MAPS / "two-touches.toml").screen.tool.attack.target.mark == "C"


@pytest.mark.parametrize("unseen", ["\u200b", "\u2060", "\ufeff"])
def test_a_character_of_no_width_cannot_upset_an_entry(window, unseen):
    w = window("S.A")
    w.keys("e")
    w.fill("name", f"Ann{unseen}")
    w.keys("home")
    w.type(unseen)
    w.keys("home", "right", "shift+home")
    w.wait(1)
    w.keys("return")
    assert w.scene.by_mark["S"].name == "Ann"
