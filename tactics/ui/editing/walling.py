"""The tool for thin walls, doors, windows and low walls."""

import math
from functools import partial

import pygame

from tactics.engine import drawing
from tactics.engine.commands import ChangeWalls
from tactics.i18n import N_, _
from tactics.model.board import Board, Wall, WallKind
from tactics.model.geometry import Point, between, snapped
from tactics.picture import evidence, palette
from tactics.picture.shapes import Shape, Tag
from tactics.picture.view import Picture
from tactics.sight.nearby import nearest_on, walls_near
from tactics.ui.editing.tool import EditingTool
from tactics.ui.toolkit.actions import Action, cycling, one_of
from tactics.ui.toolkit.widgets import Widgets

_KINDS = {
    WallKind.WALL: N_("Wall"),
    WallKind.DOOR: N_("Door"),
    WallKind.WINDOW: N_("Window"),
    WallKind.LOW: N_("Low wall"),
}
_SNAP, _JOIN = 0.25, 1 / 32  # in squares


class Walling(EditingTool):
    id, label, icon = "wall", N_("Thin walls"), "wall"
    kind = WallKind.WALL
    snapping = True
    _from: Point | None = None  # the last point of a run of clicks
    _change: ChangeWalls | None = None

    @property
    def _board(self) -> Board:
        return self.bench.history.scene.board

    def _at(self, point: Point) -> Point:
        """Snapping finds wall ends and corners. Without it, ends that all but meet still join."""
        board, reach = self._board, _SNAP if self.snapping else _JOIN
        ends = [end for wall in walls_near(board, point, reach) for end in wall.points]
        if ends and math.dist(end := min(ends, key=partial(math.dist, point)), point) <= reach:
            return end
        x, y = (math.ceil(n - 0.5) if self.snapping else n for n in point)
        return snapped(max(0, min(board.width, x)), max(0, min(board.height, y)))

    def _joined(self, end: Point, other: Point) -> Point:
        """An end just short of a wall is taken through it, so that no sight leaks."""
        for wall in walls_near(self._board, end, _JOIN):
            on = nearest_on(wall, end)
            if gap := math.dist(on, end):
                short = math.dist(other, on) > math.dist(other, end)
                return snapped(*between(end, on, 1 + 0.008 / gap)) if short else end
        return end

    def _laying(self, start: Point, end: Point) -> ChangeWalls | None:
        if start == end:
            return None
        ends = (self._joined(start, end), self._joined(end, start))
        return drawing.laying(self._board, Wall(ends, self.kind)) if ends[0] != ends[1] else None

    def _kinds(self) -> list[Action]:
        labels = {kind: _(label) for kind, label in _KINDS.items()}
        return one_of("kind", labels, self.kind, partial(setattr, self, "kind"))

    def actions(self) -> list[Action]:
        snap = partial(setattr, self, "snapping", not self.snapping)
        return [
            Action(
                "snap",
                _("Snap to the grid"),
                snap,
                "shift+g",
                "check" * self.snapping,
                on=self.snapping,
            ),
            cycling("kind", _("Next kind of wall"), "n", self._kinds()),
            Action(
                "finish",
                _("End the run of walls"),
                self.abandon,
                "escape",
                enabled=bool(self._from),
            ),
        ]

    def hint(self) -> str:
        return _(
            "Drag to draw a wall, or click from corner to corner. Right-click ends or removes."
        )

    def grabs(self, point: Point) -> bool:
        return True

    def drag(self, start: Point, point: Point) -> None:
        change = self._laying(self._at(start), self._at(point))
        if change != self._change:
            self._change = change
            if not (change and self.bench.try_out(change)):
                self.bench.preview = None

    def drop(self) -> None:
        if self._change:
            self.bench.do(self._change)
        self.abandon()

    def abandon(self) -> None:
        self._from = self._change = self.bench.preview = None

    def click(self, point: Point) -> None:
        at = self._at(point)
        change = self._laying(self._from, at) if self._from else None
        if change is None or self.bench.do(change):
            self._from = None if at == self._from else at

    def other_click(self, point: Point) -> None:
        if not self._from and (near := walls_near(self._board, point, _SNAP)):
            wall = near[0]
            outline = len(wall.points) > 2  # which may be all of a building's walls
            self.bench.do(
                drawing.breach(self._board, wall, point) if outline else ChangeWalls((wall,))
            )
        self.abandon()

    def picture(self) -> Picture:
        shapes: list[Shape] = []
        if self.view.point:
            at = self._at(self.view.point)
            shapes += (
                evidence.path([self._from, at], palette.ACCENT, dashed=True) if self._from else ()
            )
            shapes.append(Tag(at, "", palette.INK, palette.ACCENT, size=6))
        return super().picture().plus(shapes)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        text = _("A door or window drawn along a wall takes the place of that stretch.")
        column = self.intro(ui, rect, _("Thin walls"), f"{self.hint()} {text}")
        ui.heading(_("Kind") + " (N)", column)
        ui.choices(self._kinds(), column.take(32, 12))
        ui.button(self.actions()[0], column.take(32, 12), face="keyed")
