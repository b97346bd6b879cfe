"""A button keeps its face from frame to frame, but never an old one."""

from dataclasses import replace

import pygame
import pytest

from tactics.window.launch import open_window
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.widgets import Widgets

FIRE = Action("fire", "Fire", print, "f", "fire")


def widgets():
    open_window((300, 100))
    return Widgets(pygame.display.get_surface(), 1)


def drawn(ui, action=FIRE, left=10, style="plain"):
    ui.surface.fill("black")
    ui.begin(ui.surface, 1 / 60)
    ui.button(action, pygame.Rect(left, 10, 200, 30), style, "keyed")
    ui.end()
    return pygame.image.tobytes(ui.surface, "RGB")


@pytest.mark.parametrize(
    "change",
    [
        *({"action": replace(FIRE, **{key: "reload"})} for key in ("label", "icon", "keys")),
        {"action": replace(FIRE, enabled=False)},
        {"action": replace(FIRE, on=True)},
        {"left": 30},
        {"style": "primary"},
    ],
)
def test_a_changed_button_looks_like_a_new_one(change):
    ui = widgets()
    assert drawn(ui) != drawn(ui, **change) == drawn(widgets(), **change)


def test_it_lights_up_only_while_it_is_pointed_at(monkeypatch):
    ui, looks = widgets(), []
    for at in ((5, 90), (50, 20), (5, 90)):
        monkeypatch.setattr(pygame.mouse, "get_pos", lambda at=at: at)
        ui.handle(pygame.Event(pygame.MOUSEMOTION, pos=at))
        looks.append(drawn(ui))
    assert looks[0] == looks[2] != looks[1]
