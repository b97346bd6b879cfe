"""An image that is dropped on the board may be a new map, this map's picture, or a portrait."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from tactics.formats import picture_map
from tactics.system.i18n import _
from tactics.window.skirmish.table import TableScreen
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Message


def _on_a_figure(screen: TableScreen) -> bool:
    # While another program drags a file, the window hears nothing of the mouse.
    mouse, corner = pygame.mouse.get_pos(desktop=True), pygame.display.get_window_position()
    view, pixel = screen.view, (mouse[0] - corner[0], mouse[1] - corner[1])
    point = view.point_at(pixel) if view.rect.collidepoint(pixel) else view.point
    return screen.bench.figure_at(point) is not None


def offer_uses(
    screen: TableScreen, path: Path, lay: Callable[[], object], portray: Callable[[], object]
) -> bool:
    """False if the file can be no map, or is plainly meant for a figure."""
    shell, figures = screen.shell, screen.scene.figures
    if path.suffix.lower() not in picture_map.SUFFIXES or _on_a_figure(screen):
        return False
    if figures and picture_map.is_small(path):
        return False
    answers = [
        Action("under", _("Under this map"), lay, "u"),
        Action("new_map", _("A new map"), partial(shell.open, path), "return"),
    ]
    if figures:
        answers.insert(0, Action("portrait", _("A portrait"), portray, "p"))
    shell.ask(Message(shell, _("What is this picture for?"), path.name, answers))
    return True
