import pygame
import pytest

from tactics.generate import hiring, quick
from tactics.generate.prices import cost
from tactics.window.preparation.screen import ScenarioScreen
from tactics.window.quick.shop import Shop
from tactics.window.skirmish.screen import SkirmishScreen
from tactics.words.fights import briefing
from tests.window.driver import Driver

ROSTER = """roster = 1
[characters.anna]
name = "Anna"
weapon = "ray"
weapons = [{ name = "ray", damage = 9, normal_m = 20 }]
[characters.bert]
name = "Bert"
wounds = 11
"""


@pytest.fixture
def w(monkeypatch):
    seeds = iter(range(1, 99))
    monkeypatch.setattr(quick, "new_seed", lambda: next(seeds))
    w = Driver()
    w.click("quick")
    return w


def choose(w, *controls):
    for control in controls:
        w.until_offered()
        w.frame()
        w.click(control)
    w.until_offered()


def test_two_clicks_begin_a_fair_fight_even_before_the_map_is_built(w):
    w.click("fight")
    w.until_offered()
    assert isinstance(w.screen, SkirmishScreen)
    referee = w.screen.referee
    assert referee.players == {"blue": "human", "red": "tactical"}
    assert cost(referee.scene, "blue") == cost(referee.scene, "red")


def test_a_friend_who_types_the_seed_gets_the_same_fight(w, monkeypatch):
    copied = []
    monkeypatch.setattr(pygame.scrap, "put_text", copied.append)
    choose(w, "kind:station", "night:True", "side:red", "opponent", "row:Sparring: greedy")
    choose(w, "buy", "remove:1", "skill:0:plus", "smoke_grenade:1:plus", "ok", "copy", "fight")
    mine = w.screen.referee
    assert copied[0].startswith("1-station-night-")
    assert mine.players == {"blue": "greedy", "red": "human"}
    friend = Driver()
    friend.click("quick")
    friend.fill("seed", copied[0])
    friend.keys("return")
    choose(friend, "fight")
    theirs = friend.screen.referee
    assert (theirs.scene, theirs.players) == (mine.scene, mine.players)


def test_a_mistyped_seed_says_so_and_starts_nothing(w):
    w.fill("seed", "12-nigth")
    w.until_offered()
    w.keys("return")
    assert "night" in w.screen.problem
    choose(w, "another")
    assert (w.screen.text, w.screen.problem) == ("2", "")


def test_the_budget_binds(w):
    choose(w, "buy", "add", "ok")
    w.keys("return")
    assert isinstance(w.dialog, Shop)
    assert "too much" in w.app.notice
    choose(w, "draft", "ok")
    offer = w.screen.offer
    assert offer.scene != offer.dealt
    assert cost(offer.scene, "blue") <= offer.budget
    choose(w, "rules:None")
    assert w.screen.offer.scene == offer.dealt


def test_a_roster_is_brought_and_matched(w, tmp_path):
    (path := tmp_path / "party.roster").write_text(ROSTER)
    choose(w, "bring")
    w.drop(path)
    choose(w, "character:anna", "character:bert", "ready:0", "ok")
    scene = w.screen.offer.scene
    assert [f.name for f in scene.figures if f.side == "blue"] == ["Anna", "Guard"]
    assert cost(scene, "red") == pytest.approx(cost(scene, "blue"), rel=0.05)
    choose(w, "bring", "match", "ok")
    assert cost(w.screen.offer.scene, "red") == w.screen.offer.budget


def test_it_opens_in_the_editor(w):
    w.until_offered()
    scene = w.screen.offer.scene
    choose(w, "edit")
    assert isinstance(w.screen, ScenarioScreen)
    assert w.scene == scene


def test_creatures_are_hired_in_a_game_that_has_them(w):
    choose(
        w,
        "rules:dnd5e",
        "buy",
        "remove:0",
        "remove:0",
        "add",
        f"row:Wolf  ({hiring.prices('dnd5e')['wolf']})",
    )
    hired = tuple(w.dialog.squad)
    choose(w, "ok")
    assert hired[-1] == "wolf" and quick.read(w.screen.text).squad == hired
    choose(w, "fight")
    scene = w.screen.referee.scene
    assert [f.weapon for f in scene.figures if f.side == "blue"][-1] == "wolf_bite"


def test_the_briefing_gives_the_enemys_aim_only_where_it_differs(w):
    choose(w)
    assert "enemy's aim" not in briefing(w.screen.offer.scene, "blue")
    choose(w, "side:attacker")
    siege = w.screen.offer.scene
    assert "The enemy's aim: survive" in briefing(siege, "blue")
    assert "The enemy's aim: hold the post" in briefing(siege, "red")


def test_the_player_picks_a_role_in_a_siege(w):
    choose(w, "side:attacker")
    assert w.screen.text == "1-siege"
    choose(w, "side:red")
    assert w.screen.text == "1-red"
    choose(w, "side:defender", "fight")
    referee = w.screen.referee
    assert referee.players == {"blue": "tactical", "red": "human"}
    assert cost(referee.scene, "blue") > cost(referee.scene, "red")
