"""A seat's side panel: its figure above, its buttons below, and the preview between."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import pygame

from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.present.data import Choice, Preview
from tactics.present.presenter import Presenter, ToolKind
from tactics.system.i18n import _
from tactics.window.board.calls import Calls
from tactics.window.board.cards import card
from tactics.window.board.rows import RowPainter
from tactics.window.skirmish.post import Post
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.widgets import Widgets

_LINE, _SINCE_LINES = 17, 4


@dataclass
class PanelActions:
    main: Action | None
    options: list[Action]
    end: Action | None = None
    figure: list[Action] = field(default_factory=list)  # on its card
    target: list[Action] = field(default_factory=list)

    @property
    def every(self) -> list[Action]:
        return [*filter(None, (self.main, self.end)), *self.options, *self.figure, *self.target]


@dataclass
class SeatPanel:
    ui: Widgets
    post: Post
    seat: Presenter
    scene: Scene
    preview: Preview
    actions: PanelActions

    def draw(self, rect: pygame.Rect, kind: ToolKind, choose: Callable[[Choice], Action]) -> None:
        ui, preview, top = self.ui, self.preview, Column(rect)
        calls = self.post.calls if self.seat.takes_calls and not kind.question else None
        if kind.question:
            ui.text(_(kind.label), top.take(30, 2).midleft, 18, bold=True)
        else:
            self._figure(top)
            self._since(top)
        bottom = self._buttons(rect, calls, ruled=kind.ruled)
        # All sides' objectives, while there is room; else the seat's own stay in sight.
        idle = self.seat.picking or not (preview.attack or preview.click or preview.field_of)
        roomy = idle and not (self.seat.view.preparing or kind.question)
        bottom = bottom if roomy else self._mission(rect, bottom)
        with ui.scrolling(kind.id, shown := top.take(bottom - top.y - 4)) as column:
            fold = column.y + shown.height
            if preview.about or (self.actions.target and not preview.rows):
                role = _("Picked") if preview.about and not preview.attack else _("Target")
                enemy = not self.seat.view.preparing
                card(ui, column, self.scene, role, preview.about, self.actions.target, enemy=enemy)
            strike = calls.strike if calls else None
            RowPainter(ui, column, self.scene, choose, strike).draw(preview.rows, fold - column.y)
            if roomy:
                column.y += 8
                self.post.stage.objectives(ui, column)
            elif not preview.rows:
                ui.paragraph(preview.hint, column, 14, palette.MUTED)

    def _figure(self, top: Column) -> None:
        ui, seat, right, y = self.ui, self.seat, top.x + top.width, top.y
        card(ui, top, self.scene, seat.heading, seat.figure, self.actions.figure, armed=True)
        if seat.budget:
            left, whole, unit = seat.budget
            for n in range(whole):
                pip = pygame.Rect(right - 26 * (whole - n) + 4, y + 17, 22, 10)
                ui.plate(pip, palette.ACCENT if n < left else palette.RAISED, 5)
            ui.text(unit, (right, y + 6), 10, palette.MUTED, anchor="midright")

    def _since(self, top: Column) -> None:
        ui, since = self.ui, self.seat.since
        if since is None or since == self.post.dismissed:
            return
        width = top.width - 24
        lines = [(line, note) for note in since.lines for line in ui.wrap(note.text, width, 12)]
        box = top.take(30 + _LINE * min(len(lines), _SINCE_LINES), 8)
        ui.plate(box, palette.BACKDROP, 6)
        inner = Column(box.inflate(-20, -8))
        ui.heading(since.title, inner)
        read = Action("dismiss", _("Dismiss"), partial(setattr, self.post, "dismissed", since))
        place = pygame.Rect(box.right - 26, box.y + 2, 22, 22)
        ui.button(replace(read, icon="close"), place, "flat", "icon")
        with ui.scrolling(f"since:{since.id}", inner.take(box.height - 30)) as column:
            for line, note in lines:
                ink = palette.MUTED if note.tone == "plain" else palette.TEXT
                ui.text(line, column.take(_LINE).midleft, 12, ink)

    def _mission(self, rect: pygame.Rect, bottom: int) -> int:
        """Above `bottom`. Returns where it begins."""
        for task in reversed([each for each in self.seat.mission if not each.struck][:4]):
            bottom -= 20
            score = "{}/{}".format(*task.progress) if task.progress else ""
            icon, ink = ("warning", palette.BLOCKED) if task.threat else ("flag", palette.ACCENT)
            self.ui.icon(icon, (rect.x + 8, bottom + 8), 13, ink)
            self.ui.text(task.text, (rect.x + 21, bottom + 8), 13, width=rect.width - 64)
            self.ui.text(score, (rect.right, bottom + 8), 13, bold=True, anchor="midright")
        return bottom

    def _buttons(self, rect: pygame.Rect, calls: Calls | None, *, ruled: bool) -> int:
        """Returns where they begin."""
        ui, main, end, options = self.ui, self.actions.main, self.actions.end, self.actions.options
        # The game master's controls have room for an odd one.
        beside, options = (
            (options[-1:], options[:-1]) if calls and len(options) % 2 else ([], options)
        )
        pairs = [options[n : n + 2] for n in range(0, len(options), 2)]
        height = 33 * len(pairs) + (44 if main or end else 0)
        height += Calls.height(self.scene, ruled=ruled) if calls else 0
        column = Column(rect.move_to(top=rect.bottom - height))
        if calls and ruled:
            calls.draw(ui, column, self.scene, *beside)
        elif calls:
            calls.draw_dice(ui, column, *beside)
        for pair in pairs:
            for action, cell in zip(pair, split(column.take(28, 5), 2), strict=False):
                ui.button(action, cell, face="keyed")
        row = column.take(44)
        if main and end:
            place = row.move_to(width=112).move_to(right=row.right)
            ui.button(
                replace(end, icon=""),
                place,
                "plain" if self.seat.can_attack else "primary",
                "keyed",
            )
            row.width -= 118
        if only := main or end:
            ui.button(only, row, "primary", "keyed")
        return rect.bottom - height
