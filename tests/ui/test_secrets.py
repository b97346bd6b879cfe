"""Exploring and closed sheets in the window."""

import pygame

from tactics.picture.shapes import Shroud
from tests.ui.test_skirmish import fight, settle

BOTH = "[skirmish]\nexplore = true\n[options]\nclosed_sheets = true"
ROOMS = "S....a#... ......+... ......#..b"


def black(w, square):
    return pygame.display.get_surface().get_at(w.pixel(square))[:3] == (0, 0, 0)


def test_unseen_ground_is_black_but_not_to_the_game_master():
    w = fight(ROOMS, more=BOTH)
    assert (black(w, (8, 1)), black(w, (3, 1))) == (True, False)
    w.keys("ctrl+g")
    settle(w)
    assert not black(w, (8, 1))


def test_the_log_holds_no_value_of_a_closed_figure():
    w = fight(ROOMS, more=BOTH, S={"skill": 90}, a={"health": 77, "armour": 1})
    w.click((5, 0), (5, 0))
    settle(w)
    assert "a: Hit: hurt." in w.log


def test_without_fog_the_window_does_not_turn_to_a_hidden_figure_unasked(window):
    figures = """
    [figures]
    A = { side = "blue", initiative = 90 }
    h = { side = "red", hidden = true, initiative = 50 }
    R = { side = "red" }
    """
    w = window("A..h..R", figures)
    w.keys("ctrl+f")
    w.dialog.values |= {"side1": "human", "fog": False}
    w.keys("return")
    w.wait(1)
    w.keys("return", "e")
    w.wait(2)
    assert (w.stage.referee.to_act, w.stage.viewer) == ("red", "blue")
    w.keys("return")
    assert w.stage.active.mark == "h"


def test_the_fight_dialog_switches_both_on(window):
    w = window("S..#.a")
    w.app.muster(w.scene)
    w.frame()
    w.click("explore", "closed_sheets", "ok")
    settle(w)
    assert w.screen.known.closed
    assert isinstance(w.screen.picture().walls[-1], Shroud)
