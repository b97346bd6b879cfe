"""The page says only what the host gives it, in its reader's language."""

import re

from tactics.referee.referee import Referee
from tactics.web.phrases import ICONS, WORDS
from tests.boards import scene
from tests.places import ROOT


def test_the_greeting_holds_just_the_words_and_icons_that_the_page_uses():
    source = "".join(p.read_text("utf-8") for p in (ROOT / "tactics/web/page").glob("*.js"))
    assert set(re.findall(r'(?:word|section)\("(\w+)"', source)) <= set(WORDS)
    assert set(WORDS) <= set(re.findall(r'"(\w+)"', source))
    assert set(re.findall(r"\bicons\.(\w+)", source)) == set(ICONS)


def test_two_pages_of_a_side_each_get_the_board_labelled_in_their_language(serving):
    more = '[skirmish]\nzones.quay = { at = [0, 0], size = [1, 1] }\ndeploy = { blue = "quay" }'
    board = scene("S..A", more, S={"side": "blue"}, A={"side": "red"})
    table = serving(Referee(board, {}, 1, fog=False))
    for language, label in (("de", "Kai"), ("en", "quay")):
        page = table.open("blue", language=language)
        assert label in [tag["text"].strip() for tag in page.marks("tag", "rest")]
