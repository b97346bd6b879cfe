"""The panel's rows for whoever is caught in a cone or a blast."""

import pygame

from tactics.games.odds import odds
from tactics.games.verdict import Attack
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.picture.shapes import Colour
from tactics.system.i18n import _
from tactics.window.board.cards import portrait
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights


def warn_of(ui: Widgets, column: Column, friends: list[Figure]) -> None:
    if friends:
        ui.paragraph(fights.friends_hit(friends), column, 14, palette.PARTIAL)


def figure_row(
    ui: Widgets,
    row: pygame.Rect,
    scene: Scene,
    figure: Figure,
    text: str,
    ink: Colour,
    *,
    friend: bool,
) -> None:
    portrait(ui, scene, figure, (row.x + 16, row.centery), 22)
    ink = palette.PARTIAL if friend else ink
    end = ui.text(text, (row.right - 8, row.centery), 12, ink, anchor="midright").left
    if friend:
        ui.icon("warning", (end - 12, row.centery), 15, ink)
    ui.text(figure.label, (row.x + 33, row.centery), 13, width=end - row.x - 56)


def objects_hit(ui: Widgets, column: Column, attack: Attack) -> None:
    if things := [each for each in attack.defenders if not isinstance(each.target, Figure)]:
        text = _("Objects hit: {hit}, destroyed: {destroyed}.")
        destroyed = sum(odds(attack, defender).down == 1 for defender in things)
        ui.paragraph(text.format(hit=len(things), destroyed=destroyed), column, 13, palette.MUTED)
