"""Advantage and criticals in the window, with real dice."""

import pytest

from tests.games.test_d20_attacks import KIT
from tests.window.test_shooting import roll

STICK = KIT.partition("[weapons.dart]")[0]
SHEETS = '[figures.S]\nweapon = "stick"\nskill = 5\n[figures.A]\nac = 15\nhealth = 30\n'


def test_the_game_master_gives_advantage_for_one_shot_and_types_a_critical(window):
    w = window("S.A", STICK + SHEETS, 'rules = "dnd5e"')
    w.click("advantage", "dice", "fire")
    for faces in ("3", "20", "1", "4"):
        roll(w, faces)
    assert "20 (d20; 3 is dropped) + 5 attack bonus = 25" in w.log
    assert "Critical hit: 1 + 1 (d4) + 4 (d4) = 6 damage, 24 health left." in w.log
    assert w.screen.tool.attack.contest.mode == "normal"
    w.keys("shift+d")
    assert w.screen.tool.attack.contest.mode == "disadvantage"


def test_other_games_offer_no_advantage(window):
    places = window("S.A", STICK + SHEETS, 'rules = "pf2e"').app.ui.places
    assert "dice" in places and "advantage" not in places


@pytest.mark.parametrize("key", ["f", "m"])
def test_aiming_a_sword_shows_the_blow_and_the_game_masters_advantage_counts(window, key):
    sheets = '[figures.S]\nside = "blue"\nweapon = "longsword"\ninitiative = 50\n'
    w = window("SA.", f'{sheets}[figures.A]\nside = "red"\nhealth = 50', 'rules = "dnd5e"')
    w.click("fight")
    w.keys("return", "ctrl+g")
    w.keys("return") if w.dialog else None
    w.wait(1)
    w.click((1, 0))
    w.keys("shift+a")
    rows = {row.text: row.value for row in w.screen.tool.preview.rows}
    assert (rows["to hit"], rows["Game master"]) == ("93.8%", "advantage")  # 1 - (5/20)²
    w.keys(key)
    w.wait(3)
    assert "S strikes at A" in w.log
    assert "Game master (advantage)." in w.log
