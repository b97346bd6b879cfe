"""Questions that spend nothing. They are answered from one view, and never reach the referee."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.games.common import carried
from tactics.games.cones import rounded_up
from tactics.games.grenades import landings, on_belt
from tactics.games.verdict import Shot
from tactics.model.board import Mask
from tactics.model.derived import derived
from tactics.model.figure import Figure
from tactics.model.geometry import Square, centre, square_at
from tactics.model.scene import Scene
from tactics.model.weapon import GrenadeEffect, Weapon
from tactics.picture import evidence, fights, grenades, palette
from tactics.picture.comparison import Comparison
from tactics.picture.ground import outline
from tactics.picture.shapes import Layer, Ring, Shape, Squares, Strokes, Tag
from tactics.picture.side_view import SideView
from tactics.picture.tokens import ghost
from tactics.present import area_ruler, shooting, verdicts
from tactics.present.data import Choice, Intent, Preview, Row
from tactics.sight.cone import Cone
from tactics.sight.index import can_stand
from tactics.sight.line import Line
from tactics.sight.smoke import reached
from tactics.system.i18n import N_, _
from tactics.words import lengths, names, shots

SHAPES = {"": N_("Line"), "cone": N_("Cone"), "circle": N_("Circle")}
COMPARING = "compare"  # the option of asking in every game
_OWN_SHAPES = {**SHAPES, "circle": N_("Burst"), "line_area": N_("Line area")}


def _begun(scene: Scene, intent: Intent) -> tuple[Preview, Square | None, Square | None]:
    """With its two ends. A click fixes the first, another the second, and a third starts anew."""
    start, end = (
        square_at(point) if point and scene.board.holds(square_at(point)) else None
        for point in (intent.start, intent.point)
    )
    preview = Preview(drags=True)
    if start and not intent.held:
        preview.click = replace(intent, held=intent.at)
    else:
        preview.click = replace(intent, start=intent.at, held=None)
    if start:
        anew = replace(intent, start=None, held=None)
        preview.choices.append(Choice("anew", _("Start anew"), anew, key="escape"))
    return preview, start, end


def known_at(view: View, square: Square) -> Figure | None:
    """Of a muzzle flash nothing is known but the place."""
    remembered = (g.figure for g in view.ghosts if not g.flash and g.figure.body.holds(square))
    there = view.scene.by_square.get(square) or next(remembered, None)
    return None if there is None or view.scene.in_the_way(there, there.at) else there


def _imagined(scene: Scene, square: Square, like: Figure | None) -> Figure | None:
    """The seat's own figure as if it stood there, or else anybody."""
    if like and not scene.in_the_way(like, square):
        moved = replace(like, at=square)
        if all(can_stand(scene.board, each) for each in moved.body.squares):
            return moved
    return scene.stand_in(square) if can_stand(scene.board, square) else None


@derived
def _grenade_reaches(scene: Scene) -> dict[object, Layer]:
    return {}


def _grenade_reach(scene: Scene, figure: Figure, belt: list[Weapon]) -> Layer:
    if (key := (figure, *belt)) not in (kept := _grenade_reaches(scene)):
        each = [landings(scene, figure, grenade) for grenade in belt]
        kept[key] = grenades.in_range(np.logical_or.reduce(each))
    return kept[key]


def _threat(preview: Preview, view: View, intent: Intent, figure: Figure) -> None:
    """What a figure commands: its field of fire, or where its grenades can land."""
    scene, belt = view.scene, on_belt(view.scene, figure)
    # What others carry is not told in fog, so the house's own grenades are supposed.
    supposed = not belt and (view.fog or view.closed) and view.side not in (None, figure.side)
    if supposed:
        belt = [each for each in scene.house.weapons.values() if each.effect is GrenadeEffect.BLAST]
    if belt:
        other = replace(intent, other=not intent.other)
        label = _("Grenade reach")
        preview.choices.insert(0, Choice("reach", label, other, intent.other, "b", "grenade"))
    if belt and intent.other:
        preview.say(_("Where {who} can throw").format(who=figure.label))
        preview.lines = [_("You do not know whether it has a grenade.")] if supposed else []
        preview.shading = _grenade_reach(scene, figure, belt)
    else:
        preview.title = _("The field of fire of {who}").format(who=figure.label)
        preview.field_of = figure
    preview.under = tuple(evidence.halo(figure, palette.COOL))
    preview.about = figure
    preview.rows = [Row("heading", preview.title), *map(verdicts.note, preview.lines)]


def ask(view: View, intent: Intent, own: Figure | None) -> Preview:
    """What cover has he from there? `own` is who is imagined on an empty first square."""
    scene = view.scene
    preview, start, end = _begun(scene, intent)
    preview.hint = _("From where? Pick a figure or a square. Asking costs nothing.")
    comparing = intent.option == COMPARING
    other = replace(intent, option="" if comparing else COMPARING)
    preview.choices.append(Choice("games", _("Compare the games"), other, comparing, "shift+x"))
    if start is None:
        if end and (there := known_at(view, end)):
            _threat(preview, view, intent, there)
        return preview
    if not intent.held:
        preview.hint = _("At whom? Pick a figure or a square.")
    shooter = known_at(view, start) or _imagined(scene, start, own)
    if shooter is None:
        preview.hint = preview.title = _("Nobody can stand there.")
        preview.click = replace(intent, start=intent.at, held=None)
        return preview
    _threat(preview, view, intent, shooter)
    if end and not shooter.body.holds(end):
        _shot_at(preview, view, shooter, end, comparing=comparing)
    if shooter not in scene.figures:
        preview.under += (ghost(scene, shooter),)
    if own and own.mark == shooter.mark and own.at != shooter.at:
        text = _("As if {who} stood at {square}.")
        preview.lines.insert(0, text.format(who=own.label, square=names.spot(shooter.at)))
        preview.rows.insert(1, verdicts.note(preview.lines[0], palette.COOL))
    return preview


def _shot_at(
    preview: Preview, view: View, shooter: Figure, end: Square, *, comparing: bool
) -> None:
    scene, there = view.scene, known_at(view, end)
    there = None if there and there.mark == shooter.mark else there
    target = there or _imagined(scene, end, None) or scene.object_at(end)
    if target is None:
        preview.lines.append(_no_target(end))
        preview.rows.append(verdicts.note(preview.lines[-1]))
        return
    # An empty weapon is no safety, and one that cannot shoot would say nothing about cover.
    armed = shooter if carried(scene, shooter).ranged else replace(shooter, weapon=None)
    shot = Shot(replace(armed, ammo=None), target)
    asked = scene.with_figure(shot.shooter)
    asked = asked.with_figure(there) if there else asked
    preview.rows = []
    shooting.show_shot(preview, asked, shot, game_of(asked).assess(asked, shot))
    preview.comparison = Comparison(asked, shot, fights.fog(view)) if comparing else None
    preview.about = there
    if isinstance(target, Figure) and target not in scene.figures:
        preview.under += (ghost(scene, target),)


def _no_target(square: Square) -> str:
    return _("Nobody can stand at {square}, so there is no cover to judge.").format(
        square=names.spot(square)
    )


def _line_by_corners(preview: Preview, scene: Scene, line: Line) -> Iterator[Shape]:
    """Such a game judges only between figures, and the plain verdict on a line would mislead."""
    ends = line.origin, square_at(line.end)
    one, other = (scene.by_square.get(at) or _imagined(scene, at, None) for at in ends)
    if one is None or other is None or one is other:
        why = _("Both squares are one figure's.") if one and other else _no_target(ends[bool(one)])
        preview.say(_("Line"), why)
        yield from evidence.path([line.start, line.end], palette.WHITE, 1.5, dashed=True)
        return
    verdict = game_of(scene).assess(scene, Shot(one, other))
    preview.colour = palette.COVER[verdict.cover]
    preview.say(shots.cover_name(verdict), shots.about_cover(scene, verdict))
    yield from evidence.line_of_fire(line, preview.colour) if not verdict.by_corners else ()
    if verdict.fan:
        yield from (*evidence.corner_lines(verdict.fan), *evidence.corner_marks(verdict.fan))


def _line(preview: Preview, scene: Scene, line: Line) -> Iterator[Shape]:
    preview.colour = palette.COVER[line.cover]
    preview.say(_(shots.COVER[line.cover]), shots.about_line(scene, line))
    yield from evidence.line_of_fire(line, preview.colour)
    yield from evidence.marks(line)


def _area(preview: Preview, scene: Scene, label: str, squares: Mask) -> None:
    inside = [f.label for f in scene.figures if not f.down and squares[f.body.slices].any()]
    who = _("Inside: {who}.").format(who=names.listed(inside))
    count = _("Squares: {count}.").format(count=int(squares.sum()))
    preview.say(label, who if inside else _("Nobody that you know of."), count)
    covered = Squares(squares, {1: grenades.MEASURED})
    preview.under = covered, Strokes(outline(squares), palette.COOL, 2)


def measure(view: View, intent: Intent, _own: Figure | None) -> Preview:
    """A line, a cone or a circle. As with area fire and a blast, walls cut the last two off."""
    scene, board = view.scene, view.scene.board
    preview, start, end = _begun(scene, intent)
    preview.hint = _("Pick two squares. Measuring costs nothing.")
    preview.choices[:0] = (
        Choice(
            f"shape:{name or 'line'}", _(label), replace(intent, option=name), name == intent.option
        )
        for name, label in (_OWN_SHAPES if game_of(scene).areas else SHAPES).items()
    )
    if start is None:
        return preview
    if end is None or end == start:
        preview.hint = _("Pick the other square.")
        preview.over = (Tag(centre(start), "", palette.INK, palette.WHITE, size=7),)
        return preview
    if intent.start and game_of(scene).areas and intent.option in area_ruler.OPTIONS:
        area_ruler.lay(preview, scene, area_ruler.OPTIONS[intent.option], intent.start, end)
        return preview
    by = game_of(scene).measure
    plan = by.apart(board, centre(start), centre(end), Fraction(0))
    known = board.seen[start[::-1]] and board.seen[end[::-1]]
    rise = board.ground_at(end) - board.ground_at(start) if known else Fraction(0)
    distance = by.apart(board, centre(start), centre(end), rise)
    over, length = list[Shape](), lengths.length(scene, distance, 2)
    reach, side_view = rounded_up(distance), None
    if intent.option == "cone":
        cone = Cone(start, end, rounded_up(plan) / board.metres_per_square)
        _area(preview, scene, _("Cone"), cone.squares(board) & board.seen)
        over += evidence.path([*cone.corners, cone.corners[0]], palette.WHITE, 1.5, dashed=True)
    elif intent.option == "circle":
        _area(preview, scene, _("Circle"), reached(board, start, reach) & board.seen)
        over.append(Ring(centre(start), math.dist(start, end), palette.WHITE, 1.5))
    else:
        line = game_of(scene).line_between(scene, start, end)
        judged = _line_by_corners if game_of(scene).sees_by_corners else _line
        over += judged(preview, scene, line)
        ends = scene.by_square.get(start), scene.by_square.get(end)
        side_view = SideView(scene, line, preview.colour, *ends) if line.slope else None
    if rise:
        text = _("{rise} higher, and {plan} away on the plan.")
        text = text if rise > 0 else _("{rise} lower, and {plan} away on the plan.")
        away = lengths.length(scene, plan, 2)
        preview.lines.insert(
            0, text.format(rise=lengths.height(scene, abs(rise), signed=False), plan=away)
        )
    over += (Tag(centre(each), "", palette.INK, palette.WHITE, size=7) for each in (start, end))
    label = f"{length} ({lengths.height(scene, rise)})" if rise else length
    preview.over = (*over, Tag(centre(end), label, preview.colour, palette.INK, (0, -20), 12))
    preview.rows = [Row("banner", preview.title, "", length, preview.colour, "ruler")]
    first, *rest = preview.lines
    preview.rows += Row("text", first, side_view=side_view), *(Row("text", text) for text in rest)
    preview.title += f" · {length}"
    return preview


QUESTIONS = {"ask": ask, "ruler": measure}
