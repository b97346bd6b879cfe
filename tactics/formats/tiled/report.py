"""The few sentences that tell what an import found, guessed and missed."""

from collections.abc import Collection

import numpy as np

from tactics.formats.survey import Remark, Survey
from tactics.formats.tiled.figures import LAMP_RADIUS_M
from tactics.formats.tiled.layers import LayerPlan
from tactics.formats.tiled.notes import Notes
from tactics.model.board import WallKind
from tactics.model.terrain import FULL, LOW, Terrain
from tactics.system.errors import shown
from tactics.system.i18n import _, ngettext


def listed(items: Collection[object], most: int = 6) -> str:
    words = [shown(item) for item in list(items)[:most]]
    return ", ".join([*words, "…"] if len(items) > most else words) or _("none")


def add(survey: Survey, plan: LayerPlan, notes: Notes) -> None:
    survey.remarks += [Remark("found", text) for text in _found(survey, plan)]
    survey.remarks += [Remark("guessed", text) for text in _guessed(notes)]
    warnings: list[tuple[Collection[object], str]] = [
        (list(notes.missing_images), _("Images that are missing or unreadable: {names}.")),
        (list(notes.unknown_tiles), _("Tile numbers that are in no tileset: {names}.")),
        (list(notes.unknown_terrain), _("Terrain that is not known, and ignored: {names}.")),
        (list(notes.unknown_keys), _("Properties that no figure has, and ignored: {names}.")),
        (list(notes.outside), _("Figures and lamps outside the map, and left out: {names}.")),
    ]
    covering = FULL | LOW | (np.arange(len(Terrain)) == Terrain.OPEN_DOOR)
    if (
        all(wall.kind == WallKind.WINDOW for wall in survey.walls)
        and not covering[survey.terrain].any()
    ):
        drawn = [layer for layer in plan.layers if layer.node.text("type") != "imagelayer"]
        survey.layers = tuple(dict.fromkeys(layer.name for layer in drawn))
        text = _("Nothing reads as cover. Choose the walls (wall_layers) from the layers: {names}.")
        survey.remarks.append(Remark("warning", text.format(names=listed(survey.layers, 30))))
    if notes.left_hollow:
        text = _("There are too many closed shapes to fill; some are left hollow.")
        survey.remarks.append(Remark("warning", text))
    for items, text in warnings:
        if items:
            survey.remarks.append(Remark("warning", text.format(names=listed(items))))


def _found(survey: Survey, plan: LayerPlan) -> list[str]:
    squares = int(np.count_nonzero(survey.terrain))
    walls, figures, lamps = len(survey.walls), len(survey.marks), len(survey.lamps)
    counts = [
        (squares, ngettext("{count:,} square of terrain", "{count:,} squares of terrain", squares)),
        (walls, ngettext("{count:,} thin wall", "{count:,} thin walls", walls)),
        (figures, ngettext("{count:,} figure", "{count:,} figures", figures)),
        (lamps, ngettext("{count:,} lamp", "{count:,} lamps", lamps)),
    ]
    things = ", ".join(text.format(count=count) for count, text in counts if count)
    text = _("A Tiled map of {width} × {height} squares.")
    if things:
        text = _("A Tiled map of {width} × {height} squares, with {things}.")
    found = [text.format(width=plan.width, height=plan.height, things=things)]
    if plan.cut_at:
        text = _("It is infinite, and was cut to its tiles: square 0,0 is Tiled's {x},{y}.")
        found.append(text.format(x=plan.cut_at[0], y=plan.cut_at[1]))
    return found


def _guessed(notes: Notes) -> list[str]:
    guessed = []
    if notes.named:
        pairs = [f"{shown(name)} ({kind})" for name, kind in notes.named.items()]
        names = ", ".join([*pairs[:8], "…"] if len(pairs) > 8 else pairs)
        guessed.append(_("Layers that were read by their names: {names}.").format(names=names))
    if notes.collision_shapes:
        guessed.append(_("The collision shapes of tiles were taken for walls."))
    if notes.solids:
        text = ngettext(
            "{count:,} closed shape is solid, as no figure or door shows it to be a room.",
            "{count:,} closed shapes are solid, as no figure or door shows them to be rooms.",
            notes.solids,
        )
        guessed.append(text.format(count=notes.solids))
    if notes.plain_shapes:
        text = _("Shapes that name no terrain were taken for no cover, in: {names}.")
        guessed.append(text.format(names=listed(notes.plain_shapes)))
    if notes.lamps_without_radius:
        guessed.append(_("A lamp without radius_m shines {radius} m.").format(radius=LAMP_RADIUS_M))
    return guessed
