"""What the editing tools share."""

from functools import partial

import pygame

from tactics.engine.commands import ChangeFigures, PutFigure
from tactics.engine.placing import shifted
from tactics.model.figure import Figure
from tactics.model.geometry import Point, square_at
from tactics.picture import palette
from tactics.picture.view import Composer, Picture
from tactics.system import settings
from tactics.system.i18n import _
from tactics.window.board.tool import Tool
from tactics.window.board.viewport import Viewport
from tactics.window.editing.workbench import Workbench
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets


class EditingTool(Tool):
    """Unless a tool says otherwise, dragging a figure moves it."""

    shaded = True  # whether the field of fire may lie under it

    def __init__(self, bench: Workbench, view: Viewport, composer: Composer) -> None:
        self.bench, self.view, self.composer = bench, view, composer
        self._carried: list[Figure] = []  # as they stood when they were picked up
        self._move: PutFigure | ChangeFigures | None = None

    def shading(self) -> Action:
        label, flip = _("Show the field of fire"), partial(settings.flip, "shading")
        return Action("shading", label, flip, "shift+c", "cone", on=settings.current().shading)

    def actions(self) -> list[Action]:
        return [self.shading()]

    def picture(self) -> Picture:
        shooter = self.bench.shooter if self.shaded and settings.current().shading else None
        return self.composer.compose(self.bench.scene, shooter)

    def intro(self, ui: Widgets, rect: pygame.Rect, title: str, text: str = "") -> Column:
        column = Column(rect)
        top = column.take(30, 2)
        ui.text(title, top.midleft, 18, bold=True)
        if self.shaded:
            ui.button(self.shading(), top.move_to(x=top.right - 30, width=30), face="icon")
        if text:
            ui.paragraph(text, column, 13, palette.MUTED, 12)
        return column

    def grabs(self, point: Point) -> bool:
        self._carried = list(filter(None, [self.bench.figure_at(point)]))
        return bool(self._carried)

    def drag(self, start: Point, point: Point) -> None:
        moved = shifted(self._carried, square_at(start), square_at(point))
        if list(moved) == self._carried:
            self._move = self.bench.preview = None
            return
        move = ChangeFigures(moved) if len(moved) > 1 else PutFigure(moved[0])
        if move != self._move and self.bench.try_out(move):
            self._move = move

    def drop(self) -> None:
        if self._move:
            self.bench.do(self._move)
        self.abandon()

    def abandon(self) -> None:
        self._carried, self._move, self.bench.preview = [], None, None

    def other_click(self, point: Point) -> None:
        if figure := self.bench.figure_at(point):
            self.bench.select(figure)
