"""Choosing a figure's portrait."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from tactics.formats import portraits
from tactics.model.portrait import Portrait
from tactics.picture import palette
from tactics.picture.raster.portraits import ringed
from tactics.picture.shapes import Colour
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import reporting
from tactics.window.toolkit.file_dialog import FileDialog
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets


def take_portrait(shell: Shell, done: Callable[[Portrait], object], path: Path) -> bool:
    """For a file that was chosen or dropped. False, and nothing said, if its name is no image's."""
    if path.suffix.lower() not in portraits.suffixes():
        return False
    _read(shell, done, path)
    return True


def _read(shell: Shell, done: Callable[[Portrait], object], path: Path) -> None:
    with reporting(shell, _("This cannot be a portrait")):
        done(portraits.read(path))


def pick_portrait(shell: Shell, done: Callable[[Portrait], object]) -> None:
    chosen = partial(_read, shell, done)
    shell.ask(FileDialog(shell, _("Choose a portrait"), portraits.suffixes(), chosen))


def portrait_button(
    ui: Widgets,
    shell: Shell,
    rect: pygame.Rect,
    portrait: Portrait | None,
    changed: Callable[[Portrait | None], object],
    ring: Colour = palette.MUTED,
) -> None:
    """The picture with a label to choose another, and a cross to take it off. `rect` is wide."""
    main = rect.move_to(width=rect.width - 32) if portrait else rect
    label = _("Portrait") + " …"
    if portrait and portrait.unread:
        label = _("Not read: {name}").format(name=portrait.unread[:200])
    ui.button(Action("portrait", label, partial(pick_portrait, shell, changed)), main, face="none")
    size = rect.height - 4
    at = (main.x + 4 + size / 2, main.centery)
    if portrait and portrait.image:
        ui.image(ringed(portrait.image, ui.px(size), ring), at)
    else:
        ui.icon("warning" if portrait else "figure", at, min(20, size), palette.MUTED)
    ui.text(label, (main.x + size + 10, main.centery), 13, width=main.width - size - 14)
    if portrait:
        off = Action("no_portrait", _("No portrait"), partial(changed, None), icon="close")
        ui.button(off, rect.move_to(width=28).move_to(right=rect.right), face="icon")
