"""What a fight's screen needs once sides are played from seats elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import pygame

from tactics.picture import palette
from tactics.referee.roles import Role
from tactics.system.i18n import _
from tactics.window.board.pointer import Pointer
from tactics.window.editing.workbench import Workbench
from tactics.window.skirmish.dragging import FigureDrag
from tactics.window.skirmish.seating import Seating
from tactics.window.skirmish.stage import Stage
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names

_MOST_WAITING = 12  # orders; further behind than that, the window skips to the present


class Arrivals:
    """Plays back the orders of seats, one after another."""

    def __init__(self, stage: Stage, bench: Workbench, drag: FigureDrag, pointer: Pointer) -> None:
        self._stage, self._bench, self._drag_figure, self._pointer = stage, bench, drag, pointer
        self._role = Role(None)

    def during(self, serve: Callable[[], object]) -> bool:
        stage, playback = self._stage, self._stage.playback
        before, role, scene = list(stage.referee.entries), stage.shown_role, stage.truth
        serve()
        entries = stage.referee.entries
        if entries[-1:] == before[-1:]:
            return False
        preview, carried, now = self._bench.preview, self._drag_figure.carried, stage.truth.by_mark
        moved = [f for f in (preview.figures if preview else ()) if f != scene.by_mark.get(f.mark)]
        held = [*moved, *filter(None, [carried]), *self._bench.selected * bool(preview)]
        if any(scene.by_mark.get(f.mark) != now.get(f.mark) for f in held):
            self._pointer.let_go()  # to drop it would bring back the figure as it was
        playback.waiting += len(entries) - len(before)
        undone = entries[: len(before)] != before
        if (
            undone
            or self._drag_figure.carried
            or self._bench.preview
            or playback.waiting > _MOST_WAITING
        ):
            playback.stop()
        self._role = role
        self.show_next()
        return True

    def show_next(self) -> None:
        stage, playback = self._stage, self._stage.playback
        while playback.waiting and not playback.report:
            playback.waiting -= 1
            playback.start(stage.referee.reports(self._role, stage.happened - 1))


def ways_in(shell: Shell, seating: Seating, master: Callable[[], object] | None) -> list[Action]:
    """For a window that shows nobody's view. Without seats in use, the hand-over asks instead."""
    if not seating.remote:
        return []
    sides, text = sorted(seating.people, key=seating.remote.__contains__), _("I am {side}")
    return [
        *([Action("master", _("Game master"), master, "ctrl+g")] if master else []),
        *(
            Action(f"seat:{s}", text.format(side=names.side_name(s)), partial(seating.seat, s))
            for s in sides
        ),
        replace(shell.sharing.action(), label=_("Share")),
    ]


def draw_veil(ui: Widgets, actions: Sequence[Action]) -> None:
    ui.surface.fill(palette.BACKDROP)
    if not actions:
        ui.text(_("One moment…"), ui.rect.center, 18, anchor="center")
        return
    x, y = ui.rect.center
    ui.icon("share", (x, y - 170), 64, palette.ACCENT)
    ui.text(_("Whose eyes does the screen show?"), (x, y - 100), 28, bold=True, anchor="center")
    text = _("The players at their seats can play on meanwhile.")
    ui.text(text, (x, y - 60), 15, palette.MUTED, anchor="center")
    with ui.scrolling("eyes", pygame.Rect(x - 150, y - 24, 300, y)) as column:
        for action in actions:
            ui.button(action, column.take(44, 8), face="keyed")
