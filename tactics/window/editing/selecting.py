"""Selecting several figures, and moving, copying and removing them together."""

from collections.abc import Iterator, Sequence
from functools import partial

import pygame

from tactics.engine import placing
from tactics.engine.commands import ChangeFigures
from tactics.engine.footing import fits
from tactics.model.figure import Figure
from tactics.model.geometry import Point, Square
from tactics.model.weapon import Weapon
from tactics.picture import evidence, palette
from tactics.picture.shapes import Area, Shape
from tactics.sight.line import is_blocked
from tactics.system.errors import TacticsError
from tactics.system.i18n import _, ngettext
from tactics.window.board.tool import Tool
from tactics.window.editing.tool import EditingTool
from tactics.window.toolkit.actions import Action


def _adding() -> bool:
    return bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)


def _outline(a: Point, b: Point) -> tuple[Point, ...]:
    return a, (b[0], a[1]), b, (a[0], b[1]), a


def shown_selection(tool: Tool) -> list[Figure]:
    """Other tools don't show the selection, so nothing is done to it with them."""
    return tool.bench.selected if isinstance(tool, SelectionTool) else []


class SelectionTool(EditingTool):
    _band: tuple[Point, Point] | None = None

    @property
    def _only(self) -> Figure | None:
        selected = self.bench.selected
        return selected[0] if len(selected) == 1 else None

    @property
    def clicks_ground(self) -> bool:
        """Otherwise a click on the ground only lets the selection go."""
        return len(self.bench.selection) < 2 and not (self._band or self._carried or _adding())

    def click_ground(self, point: Point) -> None:
        raise NotImplementedError

    def _select(self, figures: Sequence[Figure]) -> None:
        self.bench.selection = [figure.mark for figure in figures]

    def _copy(self) -> None:
        bench, figures = self.bench, tuple(self.bench.selected)
        if figures:
            weapons = placing.own_weapons(bench.scene, figures)
            bench.shell.clipboard = ChangeFigures(figures, weapons=weapons)
            text = ngettext("{n} figure copied.", "{n} figures copied.", len(figures))
            bench.shell.toast(text.format(n=len(figures)))

    def _remove(self) -> None:
        if len(marks := self.bench.selection) > 1:
            self.bench.do(ChangeFigures(remove=marks))
        else:
            self.bench.remove(self._only)

    def _cut(self) -> None:
        self._copy()
        self._remove()

    def _bring(self, figures: Sequence[Figure], near: Square, weapons: Sequence[Weapon]) -> None:
        try:
            edit = placing.placed(self.bench.scene, figures, near, weapons)
        except TacticsError as error:
            self.bench.shell.toast(str(error))
            return
        if self.bench.do(edit):
            self.bench.handle(edit.put[0])
            self._select(edit.put)
            self.view.reveal(placing.leader(edit.put).body.middle)

    def _paste(self) -> None:
        """At the pointer, or else where they were copied."""
        copied = self.bench.shell.clipboard
        if copied.put:
            near = self.view.square or self.bench.nearest_square(placing.leader(copied.put).at)
            self._bring(copied.put, near, copied.weapons)

    def _beside(self, figures: Sequence[Figure]) -> Square:
        """Where the same formation has room next to them, with no wall between."""
        scene, (x, y) = self.bench.scene, placing.leader(figures).at
        xs, ys = zip(*(square for f in figures for square in f.body.squares), strict=True)
        wide, high = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
        places = [(x + wide, y), (x, y + high), (x - wide, y), (x, y - high)]
        for near in sorted(places, key=lambda at: abs(at[0] - x) + abs(at[1] - y)):
            if all(
                fits(scene.board, copy.body)
                and scene.by_square.keys().isdisjoint(copy.body.squares)
                and not is_blocked(scene.board, figure.at, copy.at)
                for figure, copy in zip(
                    figures, placing.shifted(figures, (x, y), near), strict=True
                )
            ):
                return near
        return x, y

    def _duplicate(self) -> None:
        if figures := self.bench.selected:
            self._bring(figures, self._beside(figures), ())

    def copying(self) -> list[Action]:
        bench, some = self.bench, bool(self.bench.selection)
        every, copied = partial(self._select, bench.scene.figures), bool(bench.shell.clipboard.put)
        return [
            Action("select_all", _("Select all figures"), every, "ctrl+a"),
            Action("duplicate", _("Duplicate"), self._duplicate, "ctrl+d", enabled=some),
            Action("copy", _("Copy"), self._copy, "ctrl+c", enabled=some),
            Action("cut", _("Cut"), self._cut, "ctrl+x", enabled=some),
            Action("paste", _("Paste"), self._paste, "ctrl+v", enabled=copied),
        ]

    def actions(self) -> list[Action]:
        count = len(self.bench.selection)
        return [
            *self.copying(),
            self.shading(),
            Action("remove", _("Remove the selected"), self._remove, "delete", "remove", count > 0),
            Action("deselect", _("Select none"), lambda: self._select([]), "escape", "", count > 1),
        ]

    def click(self, point: Point) -> None:
        bench, figure = self.bench, self.bench.figure_at(point)
        if _adding():
            bench.selection = set(bench.selection) ^ ({figure.mark} if figure else set())
        elif figure and figure == self._only:
            bench.edit(figure)
        elif figure:
            bench.handle(figure)
        elif self.clicks_ground:
            self.click_ground(point)
        else:
            self._select([])

    def grabs(self, point: Point) -> bool:
        if figure := self.bench.figure_at(point):
            if figure.mark not in self.bench.selection:
                self.bench.handle(figure)
            self._carried = self.bench.selected
        else:
            self._band = point, point
        return True

    def drag(self, start: Point, point: Point) -> None:
        if self._band:
            self._band = start, point
        else:
            super().drag(start, point)

    def _framed(self) -> list[Figure]:
        """The selection, as letting go just now would leave it."""
        if not self._band:
            return self.bench.selected
        (left, right), (top, bottom) = map(sorted, zip(*self._band, strict=True))
        touched = [
            f
            for f in self.bench.scene.figures
            if left - f.squares < f.at[0] <= right and top - f.squares < f.at[1] <= bottom
        ]
        return touched + self.bench.selected if _adding() else touched

    def drop(self) -> None:
        self._select(self._framed())
        super().drop()

    def abandon(self) -> None:
        self._band = None
        super().abandon()

    def aids(self) -> Iterator[Shape]:
        for (x, y), size in (figure.body for figure in self._framed()):
            yield from evidence.path(_outline((x, y), (x + size, y + size)), palette.TEXT, 3)
        if self._band and self._band[0] != self._band[1]:
            frame = _outline(*self._band)
            yield Area(frame, palette.faded(palette.COOL, 40))
            yield from evidence.path(frame, palette.COOL, 1)
