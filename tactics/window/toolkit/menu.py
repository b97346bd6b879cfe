"""A menu that opens where something was right-clicked."""

from collections.abc import Sequence
from dataclasses import replace

import pygame

from tactics.picture import palette
from tactics.window.toolkit.actions import Action, key_of
from tactics.window.toolkit.dialogs import Dialog
from tactics.window.toolkit.rows import draw_row
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets

_ROW, _RULE, _HEAD = 27, 9, 34


class Menu(Dialog):
    """`pixel` is where it was asked for. Another right click there takes the first entry."""

    dims = False

    def __init__(
        self, shell: Shell, title: str, groups: Sequence[Sequence[Action]], pixel: tuple[int, int]
    ) -> None:
        super().__init__(shell, title)
        self._groups = [
            [replace(action, run=self.closing(action.run)) for action in group]
            for group in groups
            if group
        ]
        self.entries = [action for group in self._groups for action in group]
        self._able = [action for action in self.entries if action.enabled]
        self._pixel, self._marked = pixel, 0
        self._place = pygame.Rect(0, 0, 0, 0)

    def actions(self) -> list[Action]:
        return [self.cancel(), *(replace(a, keys="return") for a in self._able[self._marked :][:1])]

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and self._able:
            by = {"up": -1, "down": 1}.get(key_of(event), 0)
            self._marked = (self._marked + by) % len(self._able)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            again = pygame.Vector2(event.pos).distance_to(self._pixel) < 5
            if again and event.button == pygame.BUTTON_RIGHT and self._able:
                self._able[0].run()
            elif not self._place.collidepoint(event.pos):
                self.close()

    def draw(self, ui: Widgets) -> None:
        width = min(380, max(200, *(ui.width_of(a.label) + 60 for a in self.entries)))
        room = ui.rect.inflate(-8, -8)
        height = _HEAD + _ROW * len(self.entries) + _RULE * len(self._groups)
        x, y = (round(value / ui.scale) for value in self._pixel)
        left = x + 8 if x + 8 + width < room.right else x - 8 - width
        rect = pygame.Rect(left, y - _HEAD, width, min(height, room.height)).clamp(room)
        self._place = ui.pixels(rect)
        ui.plate(rect, palette.PANEL, 8, palette.EDGE)
        ui.text(self.title, (rect.x + 14, rect.y + 18), 13, bold=True, width=width - 28)
        body = pygame.Rect(rect.x + 5, rect.y + _HEAD - 4, width - 10, rect.height - _HEAD)
        with ui.scrolling("menu", body) as column:
            for group in self._groups:
                ui.fill(column.take(_RULE).inflate(-10, 1 - _RULE), palette.RAISED)
                for action in group:
                    marked = replace(action, on=action in self._able[self._marked :][:1])
                    draw_row(ui, marked, column.take(_ROW), style="flat")
