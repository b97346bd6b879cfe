"""The strip above the board: the round, and who acts in which order."""

import re
from collections.abc import Callable
from functools import partial

import pygame

from tactics.engine.skirmish.view import View
from tactics.model.figure import Figure
from tactics.picture import palette
from tactics.system.i18n import _, language
from tactics.window.board.cards import portrait
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Blits
from tactics.window.toolkit.widgets import Widgets

_LEAD, _NARROWEST, _WIDEST = 96, 104, 140
_ROWS, _ROW = 3, 21
_LOWEST = 2 * _ROW + 2  # so that the board keeps its size when a few enemies come into sight


def have_acted(known: View, active: Figure | None) -> set[str]:
    """In fog a side is told only of its own, and knows that those ahead have had their turn."""
    acted, now = set(known.acted), {active.mark} if active else set()
    if known.trail:
        marks = [f.mark for f in known.in_order]
        latest = max((n for n, mark in enumerate(marks) if mark in (now or acted)), default=0)
        acted |= {f.mark for f in known.in_order[:latest] if f.side != known.side}
    return acted - now


class OrderStrip:
    """With more figures than fit, it shows the rows from that of whoever acts, and scrolls."""

    def __init__(self) -> None:
        self.places: dict[str, pygame.Rect] = {}  # of the chips on show, in pixels
        self._rect = pygame.Rect(0, 0, 0, 0)
        self._columns, self._first_row = 7, 0
        self._followed: object = None
        self._pointer = (-1, -1)
        self._held: tuple[str, tuple[int, int]] | None = None
        self.dragging = False
        self._known: View | None = None
        self._layout: object = None
        self._chips: Blits = []  # as they were drawn for that view and layout

    def _rows(self, known: View) -> int:
        return -(-len(known.in_order) // self._columns)

    def height(self, known: View) -> int:
        return max(_LOWEST, _ROW * min(_ROWS, self._rows(known)) + 2)

    def _scroll(self, rows: int) -> None:
        self._first_row += rows

    @property
    def _pointed(self) -> str | None:
        return next((m for m, at in self.places.items() if at.collidepoint(self._pointer)), None)

    def _gap(self) -> tuple[str, bool] | None:
        """The chip beside which a drag would end, and whether after it."""
        over = self._pointed
        if not (self.dragging and self._held and over) or over == self._held[0]:
            return None
        return over, self._pointer[0] > self.places[over].centerx

    def handle(
        self,
        event: pygame.Event,
        clicked: Callable[[str], object],
        menu: Callable[[str, tuple[int, int]], object],
        moved: Callable[[str, str, bool], object] | None,
    ) -> bool:
        """Whether the event was the strip's alone. Without `moved`, chips cannot be dragged."""
        self._pointer = getattr(event, "pos", self._pointer)
        held, over = self._held, self._pointed
        if event.type == pygame.MOUSEWHEEL and self._rect.collidepoint(self._pointer):
            self._scroll(-event.y)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT and over:
            self._held = over, event.pos
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT and over:
            menu(over, event.pos)
        elif event.type == pygame.MOUSEMOTION and held and moved:
            self.dragging |= pygame.Vector2(event.pos).distance_to(held[1]) > 5
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and held:
            gap, self._held, self.dragging = self._gap(), None, False
            if gap and moved:
                moved(held[0], *gap)
            elif over == held[0]:
                clicked(over)
        elif event.type == pygame.KEYDOWN and held:
            self._held, self.dragging = None, False
        else:
            return False
        return True

    def draw(self, ui: Widgets, rect: pygame.Rect, known: View, active: Figure | None) -> None:
        order, self._rect = known.in_order, ui.pixels(rect)
        columns = self._columns = max(1, (rect.width - _LEAD - 30) // _NARROWEST)
        rows, mark = self._rows(known), active.mark if active else None
        if self._followed != (known.round, mark) and mark in (marks := [f.mark for f in order]):
            self._followed = known.round, mark
            row = marks.index(mark) // columns
            self._first_row = self._first_row if 0 <= row - self._first_row < _ROWS - 1 else row
        first = self._first_row = max(0, min(self._first_row, rows - _ROWS))
        self._heading(ui, rect, known)
        layout = *rect, ui.scale, first, mark, language()
        if known is not self._known or layout != self._layout:
            self._known, self._layout = known, layout
            with ui.noting() as self._chips:
                self._draw_chips(ui, rect, known, active)
        ui.surface.fblits(self._chips)
        if rows > _ROWS:
            up = pygame.Rect(rect.right - 30, rect.y + 2, 26, 30)
            earlier = Action("earlier", _("Earlier"), partial(self._scroll, -1), "", "previous")
            later = Action("later", _("Later"), partial(self._scroll, 1), "", "next")
            if first > 0:
                ui.button(earlier, up, "flat", "icon")
            if first < rows - _ROWS:
                ui.button(later, up.move(0, 32), "flat", "icon")
        self._draw_drag(ui, known)

    def _draw_chips(
        self, ui: Widgets, rect: pygame.Rect, known: View, active: Figure | None
    ) -> None:
        order, columns, acted = known.in_order, self._columns, have_acted(known, active)
        width = min(_WIDEST, (rect.width - _LEAD - 30) // max(1, min(columns, len(order))))
        top, height = (2, _ROW - 1) if len(order) > columns else (5, 34)
        self.places = {}
        for n, figure in enumerate(order[self._first_row * columns :][: _ROWS * columns]):
            x, y = rect.x + _LEAD + n % columns * width, rect.y + top + n // columns * _ROW
            chip = pygame.Rect(x, y, width - 4, height)
            self.places[figure.mark] = ui.pixels(chip.inflate(4, 1))
            now = active is not None and figure.mark == active.mark
            _chip(ui, chip, known, figure, active=now, acted=figure.mark in acted)

    def _heading(self, ui: Widgets, rect: pygame.Rect, known: View) -> None:
        at = (rect.x + 12, rect.centery)
        if known.free or known.deploying:
            text = _("Free play") if known.free else _("Deployment")
            ui.text(text, at, 13, bold=True, width=_LEAD - 12 if known.free else rect.width)
            return
        text = _("Round {round}").format(round=known.round)
        ui.text(text, (at[0], at[1] - 8), 14, bold=True, width=_LEAD - 14)
        ui.text(
            _("of {limit}").format(limit=known.round_limit), (at[0], at[1] + 9), 11, palette.MUTED
        )

    def _draw_drag(self, ui: Widgets, known: View) -> None:
        if gap := self._gap():
            place = self.places[gap[0]]
            bar = place.move_to(width=ui.px(4)).move_to(centerx=place.right if gap[1] else place.x)
            ui.surface.fill(palette.COOL, bar)
        if self.dragging and self._held and (figure := known.scene.by_mark.get(self._held[0])):
            x, y = (round(value / ui.scale) for value in self._pointer)
            portrait(ui, known.scene, figure, (x, y), 30)


def _chip(
    ui: Widgets, chip: pygame.Rect, known: View, figure: Figure, *, active: bool, acted: bool
) -> None:
    fresh, size = figure.mark in known.scene.by_mark and not acted, chip.height - 4
    ground, ink = (palette.RAISED, palette.TEXT) if fresh else (palette.BACKDROP, palette.MUTED)
    ui.plate(chip, ground, 6, palette.ACCENT if active else None)
    portrait(ui, known.scene, figure, (chip.x + 2 + size // 2, chip.centery), size)
    left, y = chip.x + size + 5, chip.centery - 3
    # A total behind a shortened name would read as the number of a copy.
    total = (
        not (known.free or figure.closed) and ui.width_of(figure.label, 11) < chip.right - left - 22
    )
    if acted:
        ui.icon("check", (chip.right - 9, y), 12, palette.MUTED)
    elif total:
        rolled = str(dict(known.initiative)[figure.mark])
        ui.text(rolled, (chip.right - 4, y), 10, palette.MUTED, anchor="midright")
    # A copy's number is what tells it from the others, so it is the name that gets shortened.
    number = found[0] if (found := re.search(r" \d+$", figure.label)) else ""
    room = chip.right - left - (17 if acted or total else 4) - ui.width_of(number, 11)
    name = ui.text(figure.label.removesuffix(number), (left, y), 11, ink, width=room)
    ui.text(number, (name.right, y), 11, ink)
    bar = pygame.Rect(left, chip.centery + 5, chip.right - left - 5, 4 if size > 20 else 3)
    share = figure.health_left / figure.health
    ui.bar(bar, share, palette.health_colour(share) if fresh else palette.FAINT)
