"""What to show on a board to make a point about it, and the picture of that."""

from dataclasses import dataclass, replace

from tactics.games.verdict import Verdict
from tactics.model.board import Mask
from tactics.model.mission import Zone
from tactics.model.scene import Scene
from tactics.picture import evidence, palette
from tactics.picture.ground import outline
from tactics.picture.shapes import Fill, Shape, Squares, Strokes, rectangle
from tactics.picture.side_view import SideView
from tactics.picture.view import Composer, Picture, legend
from tactics.sight.line import Line

_SHADE = Fill((64, 214, 176, 100), "dots", (0, 70, 50, 170))


@dataclass(frozen=True, eq=False)
class Exhibit:
    scene: Scene
    places: tuple[Zone, ...] = ()  # those in question; a cropped drawing keeps the last in view
    line: Line | None = None
    verdict: Verdict | None = None
    shaded: Mask | None = None
    shade_name: str = ""


def pictured(exhibit: Exhibit) -> tuple[Picture, list[tuple[Fill, str]]]:
    """The picture and its legend."""
    if verdict := exhibit.verdict:
        picture = Composer().compose(exhibit.scene, verdict.shooter, verdict)
        return picture, legend(picture)
    under, over, key = list[Shape](), list[Shape](), []
    if exhibit.shaded is not None:
        under += [
            Squares(exhibit.shaded, {1: _SHADE}),
            Strokes(outline(exhibit.shaded), _SHADE.ink),
        ]
        key.append((_SHADE, exhibit.shade_name))
    for zone in exhibit.places:
        under += evidence.path(rectangle(zone.at, zone.size), palette.ACCENT)
    if (line := exhibit.line) and line.start != line.end:
        under += evidence.line_of_fire(line, palette.COVER[line.cover])
        over += evidence.marks(line)
    picture = Composer().compose(exhibit.scene, beneath=under).plus(over)
    if line and line.slope:
        picture = replace(
            picture, side_view=SideView(exhibit.scene, line, palette.COVER[line.cover])
        )
    return picture, key
