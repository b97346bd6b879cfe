"""An attack as the window plays it: with its sounds, and its dice in a tray."""

import pygame

from tactics.picture import palette
from tactics.picture.volley import Volley, die_icon
from tactics.system import settings
from tactics.window.toolkit import sounds
from tactics.window.toolkit.canvas import Canvas


def hear(name: str | None) -> None:
    if name and not settings.current().muted:
        sounds.play(name)


class LiveVolley(Volley):
    def advance(self, seconds: float) -> None:
        if seconds and not self.age:
            hear(self.sounds[0])
        flying = not self.landed
        self.age += seconds
        if flying and self.landed:
            hear(self.sounds[1])

    def draw_dice(self, canvas: Canvas, board: pygame.Rect) -> None:
        if not (dice := self.dice):
            return
        tray = pygame.Rect(0, 0, 62 * len(dice) + 12, 76)
        tray = tray.move_to(bottomright=board.bottomright).move(-8, -6)
        canvas.plate(tray, palette.faded(palette.INK, 235), 10, palette.EDGE)
        for n, (sides, face, label, colour) in enumerate(dice):
            x, y = tray.x + 37 + 62 * n, tray.y + 30
            shown = face if self.landed else (face + int(self.age * 40) * 7 + n) % sides + 1
            y -= 0 if self.landed else int(self.age * 40 + n) % 3 * 2
            canvas.icon(die_icon(sides), (x, y), 40 if sides == 6 else 48, colour)
            at = (x, y + (6 if sides == 4 else 1))
            canvas.text(str(shown), at, 16, palette.INK, bold=True, anchor="center")
            canvas.text(label, (x, tray.bottom - 12), 11, palette.MUTED, anchor="center", width=60)
