import re
from pathlib import Path

import pytest

from tactics.formats.load import open_text
from tactics.games import games
from tactics.school.house_cards import house_card, house_deck
from tests.boards import source

DICE = '[house]\nentaria.roll = "3d6"'
REFUSED = {"carried_weapons": "no_ammunition", "smoke_grenades": "veiled"}


def scene_of(game, more=""):
    return open_text(source("S.A", more, rules=game), Path("own.toml")).scene


@pytest.mark.parametrize("game", games())
@pytest.mark.parametrize("key", house_deck())
def test_a_card_has_both_languages_and_a_true_example(game, key):
    for part in ("title", "house", "example"):
        texts = house_deck()[key][part]
        assert texts["en"] != texts["de"]
        assert re.findall(r"\{.*?\}", texts["en"]) == re.findall(r"\{.*?\}", texts["de"])
    card = house_card(scene_of(game), key)
    assert "{" not in card.text + card.caption
    assert (card.attack.refusal and card.attack.refusal.key) == REFUSED.get(key)


def test_the_blast_goes_round_the_corner_but_not_through_the_wall():
    card = house_card(scene_of("entaria"), "grenades")
    assert [defender.target.mark for defender in card.attack.defenders] == ["A"]


def test_the_dice_are_the_scenes():
    usual, own = (house_card(scene_of("entaria", more), "dice") for more in ("", DICE))
    assert "3d6" in own.text
    assert own.caption != usual.caption
