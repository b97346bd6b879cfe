"""Maps made in Tiled, as XML or as JSON.

The reader is our own because pytiled-parser unpacks a layer before its size can be checked, fails
without `tilecount`, and prints to standard output.
"""

from pathlib import Path

from tactics.formats.files import FileError
from tactics.formats.survey import Reading, Survey
from tactics.formats.tiled import document, figures, layers, picture, report
from tactics.formats.tiled.cover import ObstacleReader
from tactics.formats.tiled.node import Node
from tactics.formats.tiled.notes import Notes
from tactics.formats.tiled.solids import Solids
from tactics.formats.tiled.tilesets import Library
from tactics.formats.values import folded
from tactics.formats.walls import settle, tidied
from tactics.system.errors import shown
from tactics.system.i18n import _


def read(path: Path, reading: Reading) -> Survey:
    root = document.read(path, "map")
    _check_orientation(root)
    notes = Notes()
    plan = layers.read(root, Library(root, notes, reading.use))
    cover = ObstacleReader(plan, notes)
    chosen = _chosen(plan, reading, path)
    for layer in plan.layers:
        cover.add(layer, chosen=not chosen.isdisjoint(layer.family))
    survey = Survey(cover.terrain, title=root.properties.text("title"))
    survey.metres_per_square = figures.metres(root.properties, "metres_per_square")
    figures.add(survey, plan, notes)
    survey.backdrop = picture.backdrop(plan, path)
    standing = [*survey.marks.values(), *reading.occupied]
    walls = cover.walls()
    walls = walls if reading.literal else Solids(survey.terrain, notes).fill(walls, standing)
    survey.walls = tidied(walls, plan.width, plan.height)
    if not reading.literal:
        settle(survey, notes.doors_on_walls)
    report.add(survey, plan, notes)
    survey.remarks.sort(key=lambda remark: remark.kind)
    return survey


def _check_orientation(root: Node) -> None:
    orientation = root.text("orientation").lower() or "orthogonal"
    if orientation != "orthogonal":
        cause = _("this map is {orientation}; only orthogonal maps, made of squares, can be read.")
        raise root.error(cause.format(orientation=shown(orientation)))


def _chosen(plan: layers.LayerPlan, reading: Reading, path: Path) -> set[str]:
    """The names of the layers and groups that `wall_layers` asks for."""
    known = dict.fromkeys(name for layer in plan.layers for name in layer.family)
    chosen = set()
    for wanted in reading.wall_layers:
        alike = [wanted] if wanted in known else [n for n in known if folded(n) == folded(wanted)]
        if not alike:
            cause = _("there is no layer {name}. The layers are: {known}.")
            cause = cause.format(name=shown(wanted), known=report.listed(known, 30))
            raise FileError(path, "wall_layers", cause)
        chosen.update(alike)
    return chosen
