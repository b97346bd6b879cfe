"""Who or what is meant by a mark, a name or X,Y."""

import math
import re
from unicodedata import normalize

from tactics.model.board import Board
from tactics.model.figure import Figure
from tactics.model.geometry import Point, Square
from tactics.model.scene import Object, Scene
from tactics.model.terrain import WALKABLE
from tactics.sight.index import can_stand, clear
from tactics.system.errors import TacticsError, shown, suggestion
from tactics.system.i18n import _
from tactics.words import names

_NUMBER = r"\s*(-?\d{1,9}(?:\.\d{1,12})?)\s*"
_PLACE = re.compile(rf"\s*[(\[]?{_NUMBER}[,;]{_NUMBER}[)\]]?\s*")


def obstacle(board: Board, square: Square) -> str:
    """The name of what keeps a figure off a square."""
    terrain = board.terrain_at(square)
    return _("thin wall") if WALKABLE[terrain] else names.terrain_name(terrain)


def on_the_map(board: Board, square: Square) -> Square:
    if not board.holds(square):
        cause = _("{x},{y} is outside the map, which runs from 0,0 to {right},{bottom}.")
        right, bottom = board.width - 1, board.height - 1
        raise TacticsError(cause.format(x=square[0], y=square[1], right=right, bottom=bottom))
    return square


def _point(who: str | Square) -> Point | None:
    if not isinstance(who, str):
        return who
    found = _PLACE.fullmatch(who)
    return (float(found[1]), float(found[2])) if found else None


def names_a_figure(scene: Scene, who: str | Square) -> bool:
    return who in scene.by_mark or _point(who) is None


def square(scene: Scene, who: str | Square) -> Square:
    point = None if who in scene.by_mark else _point(who)
    if point is None:
        return named(scene, str(who)).at
    if point[0] % 1 or point[1] % 1:
        raise TacticsError(_("{who} is not a square: give whole numbers.").format(who=shown(who)))
    return on_the_map(scene.board, (int(point[0]), int(point[1])))


def named(scene: Scene, who: str) -> Figure:
    who, figures = normalize("NFC", who.strip()), scene.figures
    if who in scene.by_mark:
        return scene.by_mark[who]
    found = [figure for figure in figures if figure.name == who] or [
        f for f in figures if who and who.casefold() in (f.name.casefold(), f.mark.casefold())
    ]
    if len(found) == 1:
        return found[0]
    if found:
        cause = _("{who} could be {marks}; give the mark.")
        marks = names.listed([figure.mark for figure in found])
        raise TacticsError(cause.format(who=shown(who), marks=marks))
    hint = suggestion(who, [*scene.by_mark, *(f.name for f in figures if f.name)])
    cause = _("{who} is no mark, no name and no square X,Y. {hint}")
    raise TacticsError(cause.format(who=shown(who), hint=hint).strip())


def figure(scene: Scene, who: str | Square, *, anywhere: bool = False) -> Figure:
    """The figure meant, or a default one. `anywhere` lets it hover over water or in a window."""
    at = square(scene, who)
    if not (clear(scene.board)[at[1], at[0]] if anywhere else can_stand(scene.board, at)):
        what = obstacle(scene.board, at)
        raise TacticsError(
            _("nobody can stand on {x},{y}: {what}.").format(x=at[0], y=at[1], what=what)
        )
    return scene.by_square.get(at) or scene.stand_in(at)


def target(scene: Scene, who: str | Square, *, anywhere: bool = False) -> Figure | Object:
    """As `figure`, but a square may hold an object, and a point such as 5,1.5 a thin one."""
    point = None if who in scene.by_mark else _point(who)
    if point is not None and (point[0] % 1 or point[1] % 1):
        near = sorted(scene.board.walls, key=lambda wall: math.dist(wall.middle, point))
        for wall in near:
            if math.dist(wall.middle, point) <= 0.5 and (thing := scene.object_at(wall)):
                return thing
        cause = _("{who} is neither a square nor the middle of a thin door or low wall.")
        raise TacticsError(cause.format(who=shown(who)))
    at = square(scene, who)
    thing = None if can_stand(scene.board, at) else scene.object_at(at)
    return thing or figure(scene, at, anywhere=anywhere)
