"""What the window says without asking: a passing notice, and problems that stay."""

from collections.abc import Sequence

import pygame

from tactics.picture import palette
from tactics.window.toolkit.canvas import Canvas


def draw_notice(ui: Canvas, notice: str, top: int) -> None:
    lines = ui.wrap(notice, 620)[:4]
    width = max(map(ui.width_of, lines)) + 32
    rect = pygame.Rect(0, top, width, 20 * len(lines) + 16).move_to(centerx=ui.rect.centerx - 130)
    ui.plate(rect, palette.INK, 8, palette.ACCENT)
    for n, line in enumerate(lines):
        ui.text(line, (rect.centerx, rect.top + 18 + 20 * n), anchor="center")


def draw_problems(ui: Canvas, problems: Sequence[str]) -> None:
    """Above the log and under any dialog, since they may stay for long."""
    lines = [line for text in problems for line in ui.wrap(text, 760)[:3]]
    rect = pygame.Rect(0, 0, max(map(ui.width_of, lines)) + 32, 20 * len(lines) + 16)
    rect.midbottom = ui.rect.centerx - 130, ui.rect.bottom - 140
    ui.plate(rect, palette.INK, 8, palette.BLOCKED)
    for n, line in enumerate(lines):
        ui.text(line, (rect.left + 16, rect.top + 18 + 20 * n))
