"""The log: a few lines under the board, or opened to the full height of the side panel."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

import pygame

from tactics.picture import palette
from tactics.picture.shapes import Colour
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.widgets import Widgets

LOG_LINES = 400
_LINE, _PADDING = 18, 3


class LogPanel:
    def __init__(self) -> None:
        self.open = False
        self.chosen: Callable[[int], object] | None = None  # where a line can show its moment
        self.marked: int | None = None
        self._shown: object = None
        self._wrapped: list[tuple[str, ...]] = []
        self._tops = [0]  # of each entry, and then the end of the last

    def action(self) -> Action:
        label = _("Close the log") if self.open else _("Open the log")
        toggle = partial(setattr, self, "open", not self.open)
        return Action("log", label, toggle, "shift+l", "close" if self.open else "up")

    def height(self, spare: int, window: int) -> int:
        """Under the board: the few lines that the window can afford, and what the map leaves."""
        lines = max(2 if window < 800 else 3, min(6, (spare - 2 * _PADDING) // _LINE))
        return 0 if self.open else lines * _LINE + 2 * _PADDING

    def draw(self, ui: Widgets, rect: pygame.Rect, log: Sequence[tuple[str, Colour]]) -> None:
        ui.fill(rect, palette.PANEL)
        switch = pygame.Rect(rect.right - 38, rect.y + 6, 28, 28)
        ui.button(self.action(), switch, "flat", "icon")
        if self.open:
            ui.text(_("What happened"), (rect.x + 14, switch.centery), 15, bold=True)
        top, right = (42, 16) if self.open else (_PADDING, 52)
        height = (rect.height - top - _PADDING) // _LINE * _LINE
        rect = pygame.Rect(rect.x + 14, rect.y + top, rect.width - 14 - right, height)
        entries, gap = log[-LOG_LINES:], 4 if self.open else 0
        shown = entries, rect.size, ui.scale
        if shown != self._shown or not ui.remembers("log"):
            self._shown = shown
            self._wrapped = [ui.wrap(text, rect.width - 6, 13) for text, _ink in entries]
            self._tops = [0, *accumulate(_LINE * len(lines) + gap for lines in self._wrapped)]
            ui.reveal("log", rect, self._tops[-1] - 1, self._tops[-1])
        with ui.scrolling("log", rect) as column:
            whole = column.take(self._tops[-1])
            first, last = (bisect_right(self._tops, y - whole.y) for y in (rect.top, rect.bottom))
            for k in range(first - 1, min(last, len(entries))):
                lines, ink, n = self._wrapped[k], entries[k][1], k + len(log) - len(entries)
                row = whole.move_to(y=whole.y + self._tops[k], height=_LINE * len(lines))
                if self.chosen:
                    show = Action(f"log:{n}", "", partial(self.chosen, n), on=n == self.marked)
                    ui.button(show, row.inflate(6, 0), "flat", "none")
                for place, line in enumerate(lines):
                    ui.text(line, (row.x, row.y + _LINE * place + _LINE // 2), 13, ink)
