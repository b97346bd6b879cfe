"""What the range's tools share."""

from dataclasses import replace

import pygame

from tactics.engine.commands import PutFigure
from tactics.model.figure import Figure
from tactics.model.geometry import Point, square_at
from tactics.picture import palette
from tactics.picture.view import Composer, Picture
from tactics.ui.board.tool import Tool
from tactics.ui.board.viewport import Viewport
from tactics.ui.editing.workbench import Workbench
from tactics.ui.toolkit.canvas import Column
from tactics.ui.toolkit.widgets import Widgets


class EditingTool(Tool):
    """Unless a tool says otherwise, dragging a figure moves it."""

    def __init__(self, bench: Workbench, view: Viewport, composer: Composer) -> None:
        self.bench, self.view, self.composer = bench, view, composer
        self._carried: Figure | None = None

    def picture(self) -> Picture:
        return self.composer.compose(self.bench.scene, self.bench.shooter)

    def intro(self, ui: Widgets, rect: pygame.Rect, title: str, text: str) -> Column:
        column = Column(rect)
        ui.text(title, column.take(30, 2).midleft, 18, bold=True)
        ui.paragraph(text, column, 13, palette.MUTED, 12)
        return column

    def grabs(self, point: Point) -> bool:
        self._carried = self.bench.figure_at(point)
        return self._carried is not None

    def drag(self, start: Point, point: Point) -> None:
        if self._carried and self._carried.at != square_at(point):
            moved = replace(self._carried, at=square_at(point))
            if self.bench.try_out(PutFigure(moved)):
                self._carried = moved

    def drop(self) -> None:
        if self._carried:
            self.bench.do(PutFigure(self._carried))
        self.abandon()

    def abandon(self) -> None:
        self._carried = self.bench.preview = None

    def other_click(self, point: Point) -> None:
        if figure := self.bench.figure_at(point):
            self.bench.select(figure)
