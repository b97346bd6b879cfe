"""A figure or an object in the side panel."""

from collections.abc import Sequence

import pygame

from tactics.engine.skirmish.view import View
from tactics.model.figure import Figure
from tactics.model.scene import Object, Scene
from tactics.picture import palette
from tactics.picture.raster import art
from tactics.picture.raster.portraits import token_image
from tactics.picture.shapes import Colour, Tile
from tactics.picture.tokens import token
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets
from tactics.words import kit, names, reasons


def portrait(
    ui: Widgets, scene: Scene, who: Figure | Object, at: tuple[int, int], size: int
) -> None:
    if isinstance(who, Object):
        ui.image(art.square(Tile(f"tiles/{who.terrain.key}"), ui.px(size - 4)), at)
    else:
        ui.image(token_image(token(scene, who), ui.px(size), 0), at)


def _row(ui: Widgets, column: Column, icon: str, parts: list[str], ink: Colour) -> None:
    """Three lines at most, or the card would push the verdict out of the panel."""
    if parts:
        ui.icon(icon, (column.x + 7, column.y + 8), 13, ink)
        room = column.width - 19
        lines = ui.wrap(" · ".join(parts), room, 12)
        for line in filter(None, (*lines[:2], " ".join(lines[2:]))):
            ui.text(line, column.take(16).move(19, 0).midleft, 12, ink, width=room)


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
    """`armed` shows what it attacks with, rather than what it defends with; `enemy`, both."""
    top = column.take(47)
    for n, action in enumerate(reversed(buttons), 1):
        ui.button(action, pygame.Rect(top.right - 31 * n + 3, top.y + 1, 28, 28), face="icon")
    left, room = top.x + 48, top.width - 52 - 31 * len(buttons)
    ui.text(role.upper(), (left, top.y + 6), 10, palette.MUTED, bold=True, width=room)
    facts = column.take(17)
    if isinstance(who, Figure):
        _row(ui, column, "fire", kit.threat(scene, who) if enemy else [], palette.TEXT)
        _row(ui, column, "draw", kit.stowed(scene, who) if armed else [], palette.MUTED)
        _row(ui, column, "warning", [*map(reasons.condition, who.conditions)], palette.PARTIAL)
        _row(ui, column, "hidden", [_("hidden from the other sides")] * who.hidden, palette.SECRET)
    column.y += 8
    if who is None:
        ui.icon("aim", (top.x + 20, top.centery), 28, palette.FAINT)
        ui.text(_("nobody"), (left, top.y + 22), 15, palette.FAINT)
        return
    portrait(ui, scene, who, (top.x + 20, top.centery), 42)
    name = names.target_name(who)
    if isinstance(who, Figure) and who.name:
        name = f"{who.name} ({who.mark})"
    ui.text(name, (left, top.y + 22), 15, bold=True, width=room)
    share = who.health_left / who.health if who.health else 0
    ui.bar(pygame.Rect(left, top.y + 35, 84, 7), share, palette.health_colour(share))
    state, values = kit.health(who), _("armour {value}").format(value=who.armour)
    if isinstance(who, Figure):
        state, values = kit.card(scene, who, armed=armed)
    at = (left + 92, top.y + 38)
    ui.text(state, at, 12, palette.MUTED, width=top.right - at[0])
    ui.text(values, facts.midleft, 12, palette.MUTED, width=facts.width)


def acting_card(ui: Widgets, column: Column, known: View, role: str) -> None:
    """In fog an enemy's ammunition is not told, and its own card would claim a full magazine."""
    who = known.active
    enemy = bool(who and known.fog and known.side not in (None, who.side))
    card(ui, column, known.scene, role, who, [], armed=not enemy, enemy=enemy)
