"""The presenter's rows, drawn in the side panel."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import pygame

from tactics.games.verdict import Modifier
from tactics.model.derived import derived
from tactics.model.scene import Scene
from tactics.picture import palette, side_view
from tactics.picture.raster import art
from tactics.picture.raster.painter import side_view_image
from tactics.picture.shapes import Colour
from tactics.picture.side_view import SideView
from tactics.present.data import Choice, Inset, Row
from tactics.system.i18n import _, language
from tactics.window.board.cards import portrait
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Canvas, Column, split
from tactics.window.toolkit.widgets import Widgets

_INSET = 84
_DOWN_TO_THE_ODDS = 39 + side_view.SIZE[1] + 6 + 52  # the banner, the side view and the numbers


def banner(ui: Canvas, rect: pygame.Rect, colour: Colour, icon: str, text: str, aside: str) -> None:
    ui.plate(rect, palette.faded(colour, 42), 6)
    ui.icon(icon, (rect.x + 17, rect.centery), 17, colour)
    end = ui.text(aside, (rect.right - 10, rect.centery), 13, anchor="midright").left
    ui.text(text, (rect.x + 33, rect.centery), 16, colour, bold=True, width=end - rect.x - 37)


def _inset(ui: Canvas, rect: pygame.Rect, inset: Inset) -> None:
    """What is hidden is shaded."""
    size = ui.pixels(rect).width
    view = pygame.Surface((size, size))
    view.fill((196, 214, 226))
    view.blit(art.drawing(inset.art, size, inset.colour), (0, 0))
    view.fill(inset.light, special_flags=pygame.BLEND_RGB_MULT)
    shade = pygame.Surface((size, size), pygame.SRCALPHA)
    shade.fill((24, 28, 40, 205))
    for x in range(-size, size, ui.px(8)):
        pygame.draw.aaline(shade, (120, 130, 152, 255), (x, size), (x + size, 0))
    for left, right in inset.open:
        start = round(left * size)
        shade.fill((0, 0, 0, 0), (start, 0, round(right * size) - start, round(inset.top * size)))
    view.blit(shade, (0, 0))
    ui.image(view, rect.topleft, "topleft")
    ui.text(inset.caption, (rect.centerx, rect.bottom + 9), 11, palette.MUTED, anchor="center")


@derived
def _painted(view: SideView) -> dict[object, pygame.Surface]:
    return {}


def draw_side_view(ui: Canvas, rect: pygame.Rect, view: SideView) -> None:
    """In a taller rectangle, its lines and letters are larger."""
    times = max(1, rect.height / side_view.SIZE[1])
    size = round(rect.width / times), round(rect.height / times)
    if (key := (rect.size, ui.scale, language())) not in (kept := _painted(view)):
        kept[key] = side_view_image(view, size, ui.scale * times)
    ui.image(kept[key], rect.topleft, "topleft")


def _odds_in_sight(rows: list[Row], room: float) -> list[Row]:
    """Where the side view would push the odds out of sight, it comes after them."""
    reason = next((row for row in rows if row.side_view), None)
    numbers = [n for n, row in enumerate(rows) if row.kind == "number"]
    if not (reason and numbers):
        return rows
    reason_height = _INSET + 22 if reason.inset else 44  # else two lines of text
    if room >= _DOWN_TO_THE_ODDS + reason_height:
        return rows
    rows = [replace(row, side_view=None) for row in rows]
    rows.insert(numbers[-1] + 1, Row("text", "", side_view=reason.side_view))
    return rows


@dataclass
class RowPainter:
    """`strike` is the game master's, and takes a modifier's key."""

    ui: Widgets
    column: Column
    scene: Scene
    choose: Callable[[Choice], Action]
    strike: Callable[[str], object] | None = None
    _modifiers: int = 0
    _values: int = 34  # the width of their column

    def draw(self, rows: Iterable[Row], room: float = math.inf) -> None:
        """`room` is the height that shows without scrolling."""
        ui, column = self.ui, self.column
        rows = _odds_in_sight([row for row in rows if row.text], room)
        values = (ui.width_of(row.value, 14, bold=True) for row in rows if row.kind == "modifier")
        self._values = max([self._values, *(round(width) + 4 for width in values)])
        for kind, alike in groupby(rows, lambda row: row.kind):
            if kind == "number":
                self._numbers(list(alike))
                continue
            for row in alike:
                match kind:
                    case "banner":
                        banner(ui, column.take(32, 7), row.colour, row.icon, row.text, row.aside)
                    case "heading":
                        column.y += 4
                        ui.heading(row.text, column)
                    case "figure":
                        self._figure(row, column.take(27, 2))
                    case "modifier":
                        self._modifier(row, column.take(22))
                    case "sum":
                        self._sum(row, column.take(24))
                        column.y += 4
                    case "rule":
                        ui.button(self._rule(row, "rules"), column.take(24, 4))
                    case _:
                        self._text(row)

    def _text(self, row: Row) -> None:
        column = self.column
        if row.side_view:
            draw_side_view(self.ui, column.take(side_view.SIZE[1], 6), row.side_view)
        text = Column(column.take(0))
        if row.inset:
            place = pygame.Rect(column.x + column.width - _INSET, column.y, _INSET, _INSET)
            _inset(self.ui, place, row.inset)
            text.width, column.y = text.width - _INSET - 10, place.bottom + 22
        self.ui.paragraph(row.text, text, 13 if row.inset or row.kind == "note" else 14, row.colour)
        column.y = max(column.y, text.y)

    def _numbers(self, rows: list[Row]) -> None:
        ui = self.ui
        for row, rect in zip(rows, split(self.column.take(52, 6), len(rows)), strict=True):
            ui.plate(rect, palette.BACKDROP, 6)
            at = rect.centerx, rect.y + 19
            ui.text(row.value, at, 21, row.colour, bold=True, anchor="center", width=rect.width)
            ui.text(row.text, (rect.centerx, rect.y + 40), 11, palette.MUTED, anchor="center")

    def _figure(self, row: Row, rect: pygame.Rect) -> None:
        ui = self.ui
        if not ui.pixels(rect).colliderect(ui.surface.get_clip()):  # there may be scores of them
            return
        if row.choice:
            ui.button(self.choose(row.choice), rect, face="none")
        else:
            ui.plate(rect, palette.BACKDROP, 6)
        if row.figure:
            portrait(ui, self.scene, row.figure, (rect.x + 16, rect.centery), 22)
        at = rect.right - 8, rect.centery
        end = ui.text(row.aside, at, 12, row.colour, anchor="midright").left
        if row.icon:
            ui.icon(row.icon, (end - 12, rect.centery), 15, row.colour)
        ui.text(row.text, (rect.x + 33, rect.centery), 13, width=end - rect.x - 56)

    def _rule(self, row: Row, icon: str = "") -> Action:
        assert row.rule
        key = row.rule.key if isinstance(row.rule, Modifier) else row.rule
        explain = partial(self.ui.explain, self.scene, row.rule)
        return Action(f"rule:{key}", _("Show the rule"), explain, icon=icon)

    def _modifier(self, row: Row, rect: pygame.Rect) -> None:
        ui, modifier, y, right = self.ui, row.rule, rect.centery, rect.right
        assert isinstance(modifier, Modifier)
        self._modifiers += 1
        if self.strike:
            label = _("Restore this modifier") if modifier.struck else _("Strike for this shot")
            icon, run = "undo" if modifier.struck else "close", partial(self.strike, modifier.key)
            action = Action(f"strike:{modifier.key}", label, run, f"ctrl+{self._modifiers}", icon)
            right -= 22
            ui.button(action, rect.move_to(width=22, left=right), "flat", "icon")
        ui.button(self._rule(row), rect.move_to(width=right - rect.x), "flat", "none")
        ink, tone = (palette.FAINT,) * 2 if modifier.struck else (palette.TEXT, row.colour)
        ui.text(row.value, (rect.x + self._values, y), 14, tone, bold=True, anchor="midright")
        name = ui.text(row.text, (rect.x + self._values + 10, y), 13, ink)
        left, right = name.right + 7, right - 4
        if row.badge:
            tag = pygame.Rect(0, 0, ui.width_of(row.badge, 10) + 12, 16)
            tag.midright = right, y
            ui.plate(tag, palette.faded(palette.COOL, 45), 8)
            ui.text(row.badge, tag.center, 10, palette.COOL, anchor="center")
            right = tag.left - 4
        if ui.width_of(row.aside, 12) <= right - left:
            ui.text(row.aside, (left, y), 12, palette.MUTED)
        else:
            self._below(row.aside, name.left)
        if modifier.struck:
            ui.fill(pygame.Rect(rect.x + 8, y, right - rect.x - 8, 1), palette.MUTED)

    def _sum(self, row: Row, rect: pygame.Rect) -> None:
        ui, y = self.ui, rect.centery
        ui.fill(rect.move_to(height=1), palette.RAISED)
        if not row.value:
            ui.text(
                row.text, (rect.centerx, y + 2), 13, bold=True, anchor="center", width=rect.width
            )
            return
        ui.text(row.value, (rect.x + self._values, y), 14, bold=True, anchor="midright")
        name = ui.text(row.text, (rect.x + self._values + 10, y), 13)
        if ui.width_of(row.aside, 12) <= rect.right - name.right - 8:
            ui.text(row.aside, (rect.right - 2, y), 12, palette.MUTED, anchor="midright")
        else:
            self._below(row.aside, name.left)

    def _below(self, text: str, left: int) -> None:
        """On a line of its own, since there is no room beside the name."""
        rect = self.column.take(14)
        left = max(rect.x, min(left, rect.right - round(self.ui.width_of(text, 12)) - 2))
        self.ui.text(text, (left, rect.y + 4), 12, palette.MUTED, width=rect.right - left)
