"""One row of a list: a button with a picture, a name and a detail."""

from collections.abc import Callable, Sequence

import pygame

from tactics.picture import palette
from tactics.picture.shapes import Colour
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.widgets import Style, Widgets

_TALL = 44  # from this height on, the detail has a line of its own


def draw_row(
    ui: Widgets,
    action: Action,
    rect: pygame.Rect,
    detail: str = "",
    *,
    style: Style = "plain",
    detail_ink: Colour = palette.MUTED,
    picture: Callable[[tuple[int, int], int], object] | None = None,
    ticked: bool | None = None,
    buttons: Sequence[Action] = (),
) -> None:
    """`picture` is given its middle and its size. `buttons` stand to the right of the row."""
    if not ui.shows(rect):
        return
    rect = rect.move_to(width=rect.width - 30 * len(buttons))
    ui.button(action, rect, style, "none")
    for n, button in enumerate(buttons):
        place = pygame.Rect(rect.right + 2 + 30 * n, rect.centery - 14, 28, 28)
        ui.button(button, place, "flat", "icon")
    left, ink = rect.x + 10, palette.TEXT if action.enabled else palette.FAINT
    if ticked is not None:
        box = pygame.Rect(left, rect.centery - 10, 20, 20)
        ui.plate(box, palette.BACKDROP, 4, palette.FAINT)
        if ticked:
            ui.icon("check", box.center, 16, palette.ACCENT)
        left += 32
    if picture:
        size = rect.height - 6
        picture((left - 5 + size // 2, rect.centery), size)
        left += size + 2
    elif action.icon:
        ui.icon(action.icon, (left + 8, rect.centery), 16, palette.MUTED)
        left += 26
    room = rect.right - left - 8
    if rect.height >= _TALL:
        ui.text(action.label, (left, rect.centery - 9), 14, ink, bold=True, width=room)
        ui.text(detail, (left, rect.centery + 9), 12, detail_ink, width=room)
        return
    # A long name leaves the detail up to a third of the row.
    room -= min(room // 3, ui.width_of(detail, 12))
    end = ui.text(action.label, (left, rect.centery), 14, ink, width=room).right
    at, room = (rect.right - 10, rect.centery), rect.right - end - 14
    ui.text(detail, at, 12, detail_ink, anchor="midright", width=room)
