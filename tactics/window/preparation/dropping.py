"""An image that is dropped on the board may be a new map, this map's picture, or a portrait."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tactics.formats import picture_map
from tactics.system.i18n import _
from tactics.window.skirmish.table import TableScreen
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Message


def offer_uses(
    screen: TableScreen, path: Path, lay: Callable[[], object], portray: Callable[[], object]
) -> bool:
    """False if the file can be no map, or is plainly meant for a figure."""
    shell, figures = screen.shell, screen.scene.figures
    if path.suffix.lower() not in picture_map.SUFFIXES:
        return False
    if screen.bench.figure_at(screen.view.dropped_at()):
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
