"""Heat maps and findings as shapes, for the window and the report alike."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tactics.lab.findings import Finding
from tactics.lab.ground import ground
from tactics.lab.heat import Heat
from tactics.lab.sides import Side
from tactics.model.geometry import Square, between, centre
from tactics.model.scene import Scene
from tactics.picture import evidence, palette
from tactics.picture.fights import zone
from tactics.picture.ground import outline
from tactics.picture.shapes import Fill, Ring, Shape, Squares, Strokes, Tag
from tactics.sight.line import line_of_fire
from tactics.system.i18n import _
from tactics.words import names

_AREA = Fill((255, 120, 60, 90), "lattice", (120, 30, 0, 120))
_OFF = Fill((10, 12, 18, 170), "hatch", (0, 0, 0, 120))


def heat_marks(scene: Scene, heat: Heat) -> Iterator[Shape]:
    for number, place in enumerate(heat.places, 1):
        yield Tag(centre(place), str(number), palette.INK, palette.WHITE, size=12)
    for start, end in heat.lines:
        yield from evidence.path([centre(start), centre(end)], palette.FREE, 2)
    for number, (start, end) in enumerate(heat.lines):
        metres = names.decimal(math.dist(start, end) * float(scene.board.metres_per_square))
        at = between(centre(start), centre(end), 0.15 + 0.12 * number)
        yield Tag(at, _("{metres} m").format(metres=metres), palette.FREE, palette.INK, size=11)


def ground_marks(scene: Scene) -> Iterator[Shape]:
    own = ground(scene)
    yield Squares(~own, {1: _OFF})
    yield Strokes(outline(own), palette.FREE, 2)
    for mark in scene.mission.ground:
        yield from zone(mark, palette.FREE, "")


def _exposed(scene: Scene, squares: Sequence[Square]) -> Iterator[Shape]:
    area = np.zeros(scene.board.terrain.shape, bool)
    for x, y in squares:
        area[y, x] = True
    if squares:
        yield Squares(area, {1: _AREA})


def _path(scene: Scene, side: str, path: Sequence[Square], *, best: bool = True) -> Iterator[Shape]:
    if len(path) > 1:
        colour = palette.side_colour(scene, side)
        yield from evidence.path([*map(centre, path)], colour, 3 if best else 2, dashed=not best)


def side_marks(scene: Scene, sides: Sequence[Side]) -> Iterator[Shape]:
    yield from _exposed(scene, [at for s in sides for way in s.ways for at in s.exposed(way)])
    for side in sides:
        for n, way in enumerate(side.ways):
            yield from _path(scene, side.name, way.path, best=not n)


def finding_marks(scene: Scene, finding: Finding) -> Iterator[Shape]:
    yield from _exposed(scene, finding.exposed)
    for side, path in finding.paths:
        yield from _path(scene, side, path)
    if finding.area is not None:
        yield Squares(finding.area, {1: _AREA})
        yield Strokes(outline(finding.area), palette.BLOCKED, 2)
    yield Ring(finding.at, 0.9, palette.INK, 6)
    yield Ring(finding.at, 0.9, palette.ACCENT, 3)
    if finding.line:
        line = line_of_fire(scene, *finding.line)
        yield from evidence.line_of_fire(line, palette.COVER[line.cover])
        yield from evidence.marks(line)
