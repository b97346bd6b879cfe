"""The game master drags a figure in a fight, whatever the tool."""

from dataclasses import replace

import pygame

from tactics.engine.commands import PutFigure
from tactics.model.figure import Figure
from tactics.model.geometry import Point, square_at
from tactics.picture.view import Picture
from tactics.system.i18n import _
from tactics.window.board.cards import card
from tactics.window.editing.selecting import SelectionTool
from tactics.window.editing.tool import EditingTool
from tactics.window.editing.workbench import Workbench
from tactics.window.skirmish.post import Post
from tactics.window.skirmish.seat_tool import SeatTool
from tactics.window.skirmish.waiting import FightTool
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets


class FigureDrag(FightTool):
    """It stands between the pointer and the tool, and is the tool while it carries a figure."""

    def __init__(self, post: Post, bench: Workbench) -> None:
        super().__init__(post)
        self._bench = bench
        self._taken: Figure | None = None
        self.carried: Figure | None = None

    def grabs(self, point: Point) -> bool:
        # The tools that select figures or measure have their own use for a drag.
        tool = self.screen.tool
        own = isinstance(tool, SelectionTool) or (isinstance(tool, SeatTool) and tool.kind.question)
        if self.post.mastering and not own:
            self._taken = self.carried = self._bench.figure_at(point)
        if self.carried:
            self.screen.playback.stop()
        return self.carried is not None or self.screen.tool.grabs(point)

    def drag(self, start: Point, point: Point) -> None:
        if not (self._taken and self.carried):
            self.screen.tool.drag(start, point)
            return
        (x, y), (x0, y0), (x1, y1) = self._taken.at, square_at(start), square_at(point)
        moved = replace(self._taken, at=(x + x1 - x0, y + y1 - y0))
        if moved.at != self.carried.at and self._bench.try_out(PutFigure(moved)):
            self.carried = moved

    def drop(self) -> None:
        if self.carried is None:
            self.screen.tool.drop()
        elif self.carried != self._taken:
            self._bench.do(PutFigure(self.carried))
        self._taken = self.carried = self._bench.preview = None

    def abandon(self) -> None:
        self._taken = self.carried = self._bench.preview = None
        if self.screen.tool is not self:
            self.screen.tool.abandon()

    def click(self, point: Point) -> None:
        tool, figure = self.screen.tool, self.screen.scene.by_square.get(square_at(point))
        if isinstance(tool, EditingTool | SeatTool) or not (figure and self.post.pick(figure.mark)):
            tool.click(point)

    def other_click(self, point: Point) -> None:
        self.screen.tool.other_click(point)

    def hint(self) -> str:
        return _("Let go to put it there; Esc leaves it where it was.")

    def picture(self) -> Picture:
        return self.screen.composer.compose(self._bench.scene, self.carried)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        card(ui, Column(rect), self._bench.scene, _("Picked"), self.carried, [], armed=True)
