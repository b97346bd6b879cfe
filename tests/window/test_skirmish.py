import threading
from dataclasses import replace

import pygame
import pytest

from tactics import ai
from tactics.engine.skirmish import commands
from tactics.referee.autosave import autosaves
from tactics.referee.roles import Role
from tactics.referee.saves import fight_text, load_fight
from tactics.system import bundled, settings
from tactics.window.skirmish.replay import ReplayScreen
from tactics.window.skirmish.result import ResultDialog
from tactics.window.skirmish.screen import SkirmishScreen
from tactics.window.skirmish.setup import HandOver
from tactics.window.skirmish.waiting import Waiting
from tactics.window.toolkit import sounds
from tests import boards
from tests.fights import Table
from tests.places import SAMPLES
from tests.window.driver import Driver

PEOPLE = {"blue": "human", "red": "human"}
ALONE = {"blue": "human", "red": "greedy"}


def settle(w):
    """Let time pass until a person has something to do."""
    for _ in range(5000):
        w.frame(2)
        if w.dialog or not isinstance(w.screen.tool, Waiting) or w.screen.referee.result:
            w.frame(9)
            return
    raise AssertionError("the fight is stuck")


def fight(grid, players=ALONE, *, fog=True, more="", rules="entaria", **changes):
    """Capitals are blue and act first; small letters are red."""
    scene = boards.scene(grid, more, rules, **changes)
    for figure in scene.figures:
        blue = figure.mark.isupper()
        scene = scene.with_figure(
            replace(figure, side="blue" if blue else "red", initiative=30 * blue)
        )
    w = Driver()
    w.app.show(SkirmishScreen(w.app, Table(scene, players, 7, fog=fog)))
    settle(w)
    return w


def give(w, order):
    """Give an order with the mouse."""
    match order:
        case commands.Move(path):
            w.click(path[-1])
        case commands.Fire(target=str(mark)):
            w.point(w.scene.by_mark[mark].at)
            w.keys("f")
        case commands.AreaFire(aim=aim):
            w.click("tool:area", aim, "fire")
        case commands.Strike():
            w.click("melee")
        case commands.Reload():
            w.click("reload")
        case commands.UseDoor():
            w.click("use")
        case commands.Ready():
            w.click("ready")
        case _:
            w.click("end")


@pytest.mark.parametrize("name", ["street-ambush", "village"])
def test_a_whole_game_from_the_start_screen_to_the_result(name, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 5)
    w = Driver()
    w.click("skirmishes", name, "side1:easy", "ok")
    match = w.screen.referee
    while settle(w) or not isinstance(w.dialog, ResultDialog):
        if not match.result:
            count, side = len(match.entries), match.to_act
            give(w, ai.decide("greedy", match.view(Role(side)))[0])
            assert len(match.entries) > count
    assert w.dialog.title.lower() == {None: "a draw", match.sides[0]: "victory"}.get(
        match.result.winner, "defeat"
    )
    assert " (d20)" in w.log
    assert load_fight(autosaves()[0]).result == match.result
    assert len(autosaves()) <= 8

    w.click("replay", "play")
    w.wait(2)
    assert isinstance(w.screen, ReplayScreen)
    assert w.screen.position > 1
    track = w.app.ui.places["play"].move(0, -44)
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        w.post(kind, pos=track.center, button=1)
    assert abs(w.screen.position - len(match.entries) / 2) <= 1
    w.click("last", "back", "step")
    assert w.screen.happened == len(match.entries)


def test_an_unseen_enemy_changes_no_pixel():
    def pictures(grid):
        w, seen = fight(grid), []
        for where in [(1, 0), (3, 2), (5, 2), (6, 0), "tool:aim"]:
            w.point(where)
            seen.append(w.pixels())
        w.click("tool:aim", (5, 1), "fire")
        w.frame(0.3)
        w.frame(0.3)
        return [*seen, w.pixels(), w.log]

    first = pictures("S..#..h ...#... .......")
    assert first == pictures("S..#... ...#.h. .......")
    assert first != pictures("S..#... ...#... h......")


def test_an_unseen_enemy_makes_no_sound_and_no_line_in_the_log(monkeypatch):
    heard = []
    monkeypatch.setattr(sounds, "play", heard.append)
    w = fight("S.#...+.. ..#...#.h")
    w.click("end")
    settle(w)
    assert w.screen.referee.fight.scene.by_mark["h"].at != (8, 1)
    assert (heard, w.log.splitlines()[1:]) == ([], ["Round 1", "Round 2"])


def test_pointing_at_a_square_shows_who_could_shoot_whom():
    w = fight("S..... .####. .....a", fog=False)
    w.point((0, 2))
    shown = [row.text for row in w.screen.tool.preview.rows[1:]]
    assert shown == ["From there you could shoot", "a", "There you could be shot by", "a"]


def test_a_move_can_be_undone_until_dice_are_rolled():
    w = fight("S.....a", fog=False)
    w.click((1, 0))
    settle(w)
    w.click("undo")
    assert w.scene.by_mark["S"].at == (0, 0)
    w.click((6, 0), (6, 0))
    settle(w)
    w.click("undo")
    assert "S fires at a" in w.log
    w.click("master", "undo")
    assert "S fires at a" not in w.log
    w.click("master")
    assert "1 order is taken back" in w.log


def test_two_people_get_a_hand_over_between_them():
    w = fight("S.#.h", PEOPLE)
    assert isinstance(w.dialog, HandOver)
    w.keys("return")
    assert list(w.scene.by_mark) == ["S"]
    w.click("end")
    settle(w)
    assert w.dialog.side == "red"
    assert len(set(w.pixels(pygame.Rect(0, 0, 1280, 200)))) <= 3
    w.keys("return")
    assert list(w.scene.by_mark) == ["h"]


def test_the_game_master_steps_in_and_the_log_says_so():
    w = fight("S+..a", a={"wounds": 5})
    w.click("master", "tool:door", (1, 0), "tool:figure", "refresh")
    w.drag((4, 0), (3, 0))
    w.click("tool:act", "easier", "dice", "fire")
    w.type("20 1 2")
    w.keys("return")
    settle(w)
    w.click("master")
    assert w.scene.by_mark["a"].health_left == 5
    assert w.log.count("The game master steps in.") == 5
    assert "fog was lifted" in w.log
    assert "Real dice were typed in" in w.log
    assert "situation modifier is now +1" in w.log


def test_deploying_stays_within_the_zone():
    more = '[skirmish]\nzones = { w = { at = [0, 0], size = [2, 2] } }\ndeploy = { blue = "w" }'
    w = fight("S...#. ....#h", more=more)
    w.click((3, 0))
    assert "outside the deployment zone" in w.app.notice
    w.drag((0, 0), (1, 1))
    settle(w)
    w.click("ready")
    settle(w)
    assert w.screen.known.active.at == (1, 1)


def test_cover_stance_zigzag_and_watching_have_controls():
    w = fight("S=.#.. ...#.. ...#.h", rules="steps")
    for clicks in (["duck"], ["stance", "row:Prone"], ["end"], ["zigzag", (1, 2)], ["end"]):
        w.click(*clicks)
        settle(w)
    w.click("tool:watch", (2, 0), "fire")
    settle(w)
    for told in ("takes cover", "is now prone", "zigzags to", "watches a cone"):
        assert told in w.log


def test_a_fight_is_saved_and_taken_up_again(tmp_path):
    w = fight("S.....a")
    w.keys("f")
    settle(w)
    text = fight_text(w.screen.referee)
    w.keys("ctrl+s")
    w.fill("name", str(tmp_path / "duel"))
    w.keys("return")
    w.click("home", "skirmishes", "continue")
    assert fight_text(w.screen.referee) == text
    w.drop(tmp_path / "duel.fight")
    assert fight_text(w.screen.referee) == text
    (tmp_path / "cut.fight").write_text(text[:-200])
    w.drop(tmp_path / "cut.fight")
    assert "cut off" in w.dialog.text


def test_the_window_answers_while_the_computer_thinks(monkeypatch):
    done = threading.Event()
    monkeypatch.setattr("tactics.referee.thinker.MOMENT", 0)
    monkeypatch.setattr(ai, "decide", lambda *_: done.wait() and (commands.EndTurn(), None))
    w = fight("S#h")
    w.click("end")
    w.wait(1)
    w.keys("?")
    assert w.dialog is not None
    assert w.screen.referee.to_act == "red"
    done.set()


def test_no_audio_device_is_no_error(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no-such-driver")
    pygame.mixer.quit()
    for cached in (sounds._sound, sounds._mixer_works):
        cached.cache_clear()
    sounds.play("shot")
    assert pygame.mixer.get_init() is None


def test_a_scene_from_a_preparation_can_be_fought():
    w = Driver(bundled.MAPS / "street.toml")
    w.click("fight", "rules:steps", "ok")
    assert w.screen.referee.scene.rules == "steps"


def test_an_enemy_behind_a_heap_of_bodies_is_noticed_in_the_dark():
    w = fight("Sabh", more='light = "dark"', a={"wounds": 11}, b={"wounds": 11})
    assert [enemy.mark for enemy in w.screen.known.enemies] == ["h"]


def test_a_players_replay_does_not_count_unseen_orders():
    def orders(grid):
        w = fight(grid)
        w.click("end")
        settle(w)
        w.click("replay")
        return w.screen.end, len(w.screen.referee.entries)

    few, many = orders("S#h#..."), orders("S#h.i.j")
    assert few[0] == many[0]
    assert few[1] < many[1]


def test_after_a_watch_the_window_asks_to_end_the_turn():
    settings.current().end_turns = False
    w = fight("A....#b")
    w.click("tool:watch", (3, 0))
    assert "cone is set" in w.screen.tool.hint()
    w.click((3, 0))
    settle(w)
    assert "End the turn" in w.screen.tool.hint()


def test_pointing_at_a_strength_says_how_it_plays(window):
    w = window("S..A")
    w.click("fight")
    w.point("side1:easy")
    assert w.app.ui.tip.told == "Shoots the nearest, and ignores your fire."


def test_a_deed_that_is_not_allowed_says_why():
    w = fight("A....#b")
    w.point("duck")
    assert "cover" in w.app.ui.tip.why_not
    w.keys("m")
    assert w.app.notice == "No enemy is within reach."


def test_open_starts_where_a_fight_was_saved(tmp_path):
    w = fight("A....#b")
    w.keys("ctrl+s")
    w.fill("name", str(tmp_path / "mine"))
    w.keys("return", "ctrl+o")
    assert w.dialog.folder == tmp_path


def test_the_game_masters_settings_bind_the_computer_and_outlast_a_replay():
    w = fight("S....a", S={"health": 99})
    w.keys("ctrl+g", ",", ",", "d", "ctrl+g", "ctrl+r", "escape", "e")
    settle(w)
    assert "− 2 situation" in w.log
    assert w.screen.calls.real_dice


@pytest.mark.parametrize("grid", ["S..#a.", "S..#.a"])
def test_real_dice_are_asked_for_blind_fire_and_give_nobody_away(grid):
    w = fight(grid)
    w.keys("ctrl+g", "d", "ctrl+g")
    entries = w.screen.referee.entries
    before = len(entries)
    w.click("tool:aim", (4, 0), (4, 0))
    for face in ("19", "3"):
        assert len(entries) == before
        w.type(face)
        w.keys("return")
    assert w.dialog is None
    assert entries[before].real_dice[0] == 19


def test_nothing_of_one_player_outlasts_the_hand_over():
    w = fight("S..#..h", PEOPLE)
    w.keys("return")
    whole = w.screen.view.camera
    w.keys("+", "+", "m", "e")
    w.frame(0.5)
    w.frame(0.5)
    assert (isinstance(w.dialog, HandOver), w.app.notice) == (True, "")
    w.keys("return")
    assert w.screen.view.camera == whole


def test_no_key_shows_the_board_before_it_is_known_who_sits_there():
    w = fight("S..#..h", PEOPLE)
    w.app.show(screen := SkirmishScreen(w.app, w.screen.referee))
    w.keys("ctrl+r")
    assert w.screen is screen


def test_a_save_by_the_game_master_records_the_look_behind_the_fog(tmp_path):
    w = fight("S..#a")
    w.keys("ctrl+g", "ctrl+s")
    w.fill("name", str(tmp_path / "mine"))
    w.keys("return")
    assert '"review"' in (tmp_path / "mine.fight").read_text()


def test_the_log_follows_the_language():
    w = fight("S..#a")
    assert "Round 1" in w.log
    w.click("preferences", "language:de", "ok")
    assert "Runde 1" in w.log


def test_the_arrows_step_through_a_replay_as_its_help_says():
    w = fight("S..#a")
    w.keys("ctrl+r", "right", "?")
    assert w.screen.position == 1
    assert ("Right", "Step on") in w.dialog.keys
    assert "Arrows" not in dict(w.screen.gestures())


@pytest.mark.parametrize("cancel", [False, True])
def test_the_window_shows_progress_while_a_fight_opens(monkeypatch, cancel):
    go_on = threading.Event()

    def slowly(path, progress):
        progress(1, 4)
        go_on.wait(30)
        return load_fight(path, progress)

    monkeypatch.setattr("tactics.window.opening.load_fight", slowly)
    w = Driver()
    w.patient, start = False, w.screen
    w.drop(SAMPLES / "fight-1.fight")
    assert (w.dialog.title, w.dialog._job.share) == ("Opening fight-1.fight", 0.25)
    if cancel:
        w.click("cancel")
    go_on.set()
    w.patient = True
    w.frame()
    assert (w.screen is start) == cancel


def test_the_houses_dice_are_asked_for_one_by_one():
    w = fight("S.....a", fog=False, more='[house]\nentaria.roll = "2d8"', a={"health": 40})
    w.click("master", "tool:act", "dice", "fire")
    w.type("8 7 1 2 3")
    w.keys("return")
    settle(w)
    assert all(text in w.log for text in ("15 (2d8: 8, 7)", "3 (2d8: 1, 2)", "3 (d6)"))


def test_a_sparring_partner_can_be_fought():
    w = Driver()
    w.click("skirmishes", "station", "side1", "row:Sparring: camper", "ok")
    settle(w)
    assert (w.screen.referee.players["red"], w.screen.referee.round) == ("camper", 1)
