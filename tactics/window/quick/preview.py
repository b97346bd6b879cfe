"""The picture of a fight that has not begun, and its squads with their points."""

from collections.abc import Sequence
from dataclasses import replace

import pygame

from tactics.games.common import carried
from tactics.generate.prices import cost, price
from tactics.model.derived import derived
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.picture.camera import Camera
from tactics.picture.fights import zones
from tactics.picture.raster.painter import Painter
from tactics.picture.view import Composer
from tactics.system.i18n import _, language, ngettext
from tactics.window.board.cards import portrait
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import split
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names


@derived
def _pictures(scene: Scene) -> dict[object, pygame.Surface]:
    return {}


def draw_map(ui: Widgets, scene: Scene, rect: pygame.Rect) -> None:
    kept, size = _pictures(scene), ui.pixels(rect).size
    if (key := (size, language())) not in kept:
        kept.clear()
        kept[key] = surface = pygame.Surface(size, 0, 32)
        bare = replace(scene, figures=())  # where they stand is settled in deployment
        # A camp keeps its side's colour, though it may be the other side's goal.
        camps, mission = scene.mission.deploy.values(), scene.mission
        goals = tuple(goal for goal in mission.objectives if goal.zone not in camps)
        areas = zones(replace(scene, mission=replace(mission, objectives=goals)), deploying=True)
        picture = Composer().compose(bare, beneath=list(areas))
        camera = Camera.fitting((scene.board.width, scene.board.height), size, ui.px(20))
        Painter().paint(surface, camera, picture)
    ui.image(kept[key], rect.topleft, "topleft")


def points(n: int) -> str:
    return ngettext("{n} point", "{n} points", n).format(n=n)


def of_budget(spent: int, budget: int) -> str:
    return _("{spent} of {budget} points").format(spent=spent, budget=budget)


def outfit(scene: Scene, figure: Figure) -> str:
    """Its weapon, what sets it apart from an ordinary figure, and what else it carries."""
    usual, parts = scene.stand_in((0, 0)), [names.weapon_name(carried(scene, figure))]
    parts += [_("skill {value}").format(value=figure.skill)] * (figure.skill != usual.skill)
    parts += [_("armour {value}").format(value=figure.armour)] * (figure.armour != usual.armour)
    parts += [_("health {value}").format(value=figure.health)] * (figure.health != usual.health)
    belt = [each.weapon for each in figure.carries]
    for name in dict.fromkeys(belt):
        count = belt.count(name)
        parts.append(f"{count} × " * (count > 1) + names.weapon_called(name))
    return ", ".join(parts)


def draw_squad(
    ui: Widgets,
    rect: pygame.Rect,
    scene: Scene,
    side: str,
    title: str,
    buttons: Sequence[Action] = (),
    budget: int | None = None,
) -> None:
    ui.plate(rect, palette.PANEL, 10)
    inner, spent = rect.inflate(-24, -16), cost(scene, side)
    head = inner.move_to(height=24)
    ui.plate(pygame.Rect(head.x, head.y + 4, 5, 16), palette.side_colour(scene, side), 2)
    ui.text(title, (head.x + 13, head.centery), 15, bold=True)
    ink = palette.PARTIAL if budget and spent > budget else palette.MUTED
    text = of_budget(spent, budget) if budget else points(spent)
    ui.text(text, head.midright, 13, ink, anchor="midright")
    room = inner.move_to(top=head.bottom + 4, height=inner.height - 28 - 36 * bool(buttons))
    squad = [figure for figure in scene.figures if figure.side == side]
    targets = {goal.target for goal in scene.mission.objectives}
    with ui.scrolling(f"squad:{side}", room) as column:
        for figure in squad:
            row = column.take(max(15, min(24, room.height // len(squad))))
            portrait(ui, scene, figure, (row.x + 10, row.centery), row.height - 2)
            end = ui.text(figure.label, (row.x + 26, row.centery), 13, width=84).right
            if figure.mark in targets:
                ui.icon("aim", (end + 9, row.centery), 12, palette.ACCENT)
                end += 14
            left = max(end + 8, row.x + 88)
            at, width = (left, row.centery), row.right - left - 32
            ui.text(outfit(scene, figure), at, 12, palette.MUTED, width=width)
            ui.text(str(price(scene, figure)), row.midright, 12, anchor="midright")
    if buttons:
        cells = split(inner.move_to(top=inner.bottom - 32, height=30), len(buttons))
        for action, cell in zip(buttons, cells, strict=True):
            ui.button(action, cell, face="keyed")


def draw_budget(ui: Widgets, row: pygame.Rect, spent: int, budget: int) -> None:
    ink = palette.BLOCKED if spent > budget else palette.FREE
    ui.text(of_budget(spent, budget), row.midleft, 15, ink, bold=True)
    ui.bar(
        pygame.Rect(row.x + 190, row.centery - 5, row.width - 190, 10), min(1, spent / budget), ink
    )
