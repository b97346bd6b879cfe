"""The ruler's cone, line and circle, in a game that has shapes of its own for them."""

from bisect import bisect_left

from tactics.games import game_of
from tactics.games.areas import savers
from tactics.model.geometry import Point, Square, square_at
from tactics.model.scene import Scene
from tactics.model.weapon import AreaShape
from tactics.picture import areas as shapes
from tactics.picture import grenades, palette
from tactics.picture.shapes import Tag
from tactics.present.areas import corner_near
from tactics.present.data import Preview, Row
from tactics.sight.slope import ORDINARY
from tactics.sight.spread import source_at, spread
from tactics.sight.templates import Template
from tactics.system.i18n import _
from tactics.words import areas, names

OPTIONS = {"cone": AreaShape.CONE, "circle": AreaShape.BURST, "line_area": AreaShape.LINE}


def lay(preview: Preview, scene: Scene, shape: AreaShape, start: Point, end: Square) -> None:
    """The smallest, in whole squares, that holds the end."""
    board, rules, burst = scene.board, game_of(scene).areas, shape is AreaShape.BURST
    user, step = scene.body_at(square_at(start)), board.metres_per_square
    at = corner_near(board, start) if burst else end
    if user.holds(end) and not burst:
        preview.say(_("Pick a square to aim at."))
        preview.rows = [Row("text", preview.title)]
        return

    def of_size(squares: int) -> Template:
        assert rules
        return rules.laid(board, shape, user, at, squares * step)

    sizes = range(1, 2 * (board.width + board.height))
    size = 1 + bisect_left(sizes, True, key=lambda n: of_size(n).inside[end[1], end[0]])
    template = of_size(size)
    source = source_at(board, template.origin, user, ORDINARY) or template.origin
    reached = spread(board, source, template.inside)
    inside = [
        f"{names.target_name(each.target)}: {areas.cover(scene, each)}"
        for each in savers(scene, source, None if burst else scene.by_square.get(user.at), reached)
    ]
    title = areas.shape(scene, shape, size * step)
    count = _("Squares: {count}.").format(count=int(reached.sum()))
    preview.say(title, *(inside or [_("Nobody that you know of.")]), count)
    if burst:
        preview.lines.insert(-1, _("A burst is measured from a corner of the grid."))
    preview.under = tuple(shapes.laid(board, template, reached, grenades.MEASURED))
    preview.over = (
        *shapes.edge(template, palette.WHITE),
        Tag(template.origin, "", palette.INK, palette.WHITE, size=7),
        Tag((end[0] + 0.5, end[1] + 0.5), title, preview.colour, palette.INK, (0, -20), 12),
    )
    preview.rows = [Row("banner", title, "", "", preview.colour, shapes.ICONS[shape])]
    preview.rows += (Row("text", line) for line in preview.lines)
