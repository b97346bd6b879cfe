"""A figure or an object in the side panel."""

from collections.abc import Sequence

import pygame

from tactics.engine.skirmish.view import View
from tactics.model.figure import Figure
from tactics.model.scene import Object, Scene
from tactics.picture import palette
from tactics.picture.raster import art
from tactics.picture.raster.portraits import token_image
from tactics.picture.shapes import Tile
from tactics.picture.tokens import token
from tactics.present.cards import CardLine, card_of
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets


def portrait(
    ui: Widgets, scene: Scene, who: Figure | Object, at: tuple[int, int], size: int
) -> None:
    if isinstance(who, Object):
        ui.image(art.square(Tile(f"tiles/{who.terrain.key}"), ui.px(size - 4)), at)
    else:
        ui.image(token_image(token(scene, who), ui.px(size), 0), at)


def _line(ui: Widgets, column: Column, line: CardLine) -> None:
    """Three rows at most, or the card would push the verdict out of the panel."""
    ui.icon(line.icon, (column.x + 7, column.y + 8), 13, line.colour)
    room = column.width - 19
    rows = ui.wrap(line.text, room, 12)
    for row in filter(None, (*rows[:2], " ".join(rows[2:]))):
        ui.text(row, column.take(16).move(19, 0).midleft, 12, line.colour, width=room)


def card(
    ui: Widgets,
    column: Column,
    scene: Scene,
    role: str,
    who: Figure | Object | None,
    buttons: Sequence[Action],
    *,
    armed: bool = False,
    enemy: bool = False,
) -> None:
    top = column.take(47)
    for n, action in enumerate(reversed(buttons), 1):
        ui.button(action, pygame.Rect(top.right - 31 * n + 3, top.y + 1, 28, 28), face="icon")
    left, room = top.x + 48, top.width - 52 - 31 * len(buttons)
    ui.text(role.upper(), (left, top.y + 6), 10, palette.MUTED, bold=True, width=room)
    facts = column.take(17)
    shown = card_of(scene, who, armed=armed, enemy=enemy) if who else None
    for line in shown.lines if shown else ():
        _line(ui, column, line)
    column.y += 8
    if not (who and shown):
        ui.icon("aim", (top.x + 20, top.centery), 28, palette.FAINT)
        ui.text(_("nobody"), (left, top.y + 22), 15, palette.FAINT)
        return
    portrait(ui, scene, who, (top.x + 20, top.centery), 42)
    ui.text(shown.name, (left, top.y + 22), 15, bold=True, width=room)
    ui.bar(pygame.Rect(left, top.y + 35, 84, 7), shown.health, palette.health_colour(shown.health))
    ui.text(shown.state, (left + 92, top.y + 38), 12, palette.MUTED, width=top.right - left - 92)
    ui.text(shown.values, facts.midleft, 12, palette.MUTED, width=facts.width)


def acting_card(ui: Widgets, column: Column, known: View, role: str) -> None:
    """In fog an enemy's ammunition is not told, and its own card would claim a full magazine."""
    who = known.active
    enemy = bool(who and known.fog and known.side not in (None, who.side))
    card(ui, column, known.scene, role, who, [], armed=not enemy, enemy=enemy)
