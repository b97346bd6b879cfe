"""What the window says without asking: a passing notice, and problems that stay."""

from collections.abc import Sequence

from tactics.picture import palette
from tactics.window.toolkit.canvas import Canvas


def draw_notice(ui: Canvas, notice: str, top: int) -> None:
    ui.balloon(ui.wrap(notice, 620)[:4], (ui.rect.centerx - 130, top), "midtop", palette.ACCENT)


def draw_problems(ui: Canvas, problems: Sequence[str]) -> None:
    """Above the log and under any dialog, since they may stay for long."""
    lines = [line for text in problems for line in ui.wrap(text, 760)[:3]]
    ui.balloon(lines, (ui.rect.centerx - 130, ui.rect.bottom - 140), "midbottom", palette.BLOCKED)
