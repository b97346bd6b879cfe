"""The ruler: the line between any two squares, with no figures needed."""

import pygame

from tactics.model.geometry import Point, Square
from tactics.picture import evidence, palette
from tactics.picture.shapes import Tag
from tactics.picture.view import Picture
from tactics.sight.line import Line, line_of_fire
from tactics.system.i18n import N_, _
from tactics.window.board.verdict_panel import banner
from tactics.window.editing.tool import EditingTool
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names, shots


class Ruler(EditingTool):
    id, label, icon, key = "ruler", N_("Ruler"), "ruler", "l"
    _start: Square | None = None
    _end: Square | None = None  # None: wherever the pointer is

    @property
    def line(self) -> Line | None:
        start, end, scene = self._start, self._end or self.view.square, self.bench.scene
        if start and end and scene.board.holds(start) and scene.board.holds(end):
            return line_of_fire(scene, start, end)
        return None

    def _clear(self) -> None:
        self._start = self._end = None

    def actions(self) -> list[Action]:
        return [
            Action(
                "clear", _("Put the ruler away"), self._clear, "escape", enabled=bool(self._start)
            )
        ]

    def hint(self) -> str:
        return _("Drag from one square to another, or click the two.")

    def grabs(self, point: Point) -> bool:
        return True

    def drag(self, start: Point, point: Point) -> None:
        self._start, self._end = map(self.bench.nearest_square, (start, point))

    def click(self, point: Point) -> None:
        square = self.bench.square(point)
        self._start, self._end = (
            (self._start, square) if self._start and not self._end else (square, None)
        )

    def _metres(self, line: Line) -> str:
        return _("{metres} m").format(metres=names.decimal(line.distance, 2))

    def caption(self) -> list[str]:
        if (line := self.line) is None:
            return []
        return [
            f"{_(shots.COVER[line.cover])} · {self._metres(line)}",
            shots.about_line(self.bench.scene, line),
        ]

    def picture(self) -> Picture:
        picture = self.composer.compose(self.bench.scene)
        if (line := self.line) is None:
            return picture
        colour = palette.COVER[line.cover]
        return picture.plus([
            *evidence.line_of_fire(line, colour),
            *(Tag(end, "", palette.INK, palette.WHITE, size=7) for end in (line.start, line.end)),
            *evidence.marks(line),
            Tag(line.end, self._metres(line), colour, palette.INK, (0, -20), 12),
        ])  # fmt: skip

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        column = self.intro(ui, rect, _("Ruler"), self.hint())
        if line := self.line:
            cover = _(shots.COVER[line.cover])
            banner(
                ui,
                column.take(32, 8),
                palette.COVER[line.cover],
                "ruler",
                cover,
                self._metres(line),
            )
            ui.paragraph(shots.about_line(self.bench.scene, line), column)
            ui.button(self.actions()[0], column.take(32), face="keyed")
