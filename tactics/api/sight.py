"""Scenarios, and the public functions about lines, fields of fire and cones."""

import math
import operator
import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from dataclasses import field as attribute
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
from numpy.typing import NDArray

from tactics.formats import naming
from tactics.formats.load import open_file
from tactics.formats.lookup import on_the_map
from tactics.games import game_of
from tactics.model import limits
from tactics.model.figure import Figure
from tactics.model.geometry import Body, Square, square_at
from tactics.model.scene import Scene
from tactics.sight import field
from tactics.sight.cone import Cone
from tactics.sight.exposure import exposure as counted
from tactics.sight.line import Cover, Line
from tactics.system.errors import TacticsError, shown
from tactics.system.i18n import _


class Scenario:
    """A loaded map or scenario. Get one from `load`."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    @property
    def title(self) -> str:
        return self._scene.title

    @property
    def width(self) -> int:
        return self._scene.board.width

    @property
    def height(self) -> int:
        return self._scene.board.height

    @property
    def figures(self) -> dict[str, tuple[int, int]]:
        """The square of each figure, by its mark; of a large one, the top left square."""
        return {figure.mark: figure.at for figure in self._scene.figures}

    @property
    def squares(self) -> dict[str, tuple[tuple[int, int], ...]]:
        """All the squares that each figure covers, by its mark."""
        return {figure.mark: tuple(figure.body.squares) for figure in self._scene.figures}

    def __repr__(self) -> str:
        return f"<Scenario {self.title!r}, {self.width} x {self.height}>"


@dataclass(frozen=True)
class SightLine:
    cover: str
    """One of "none", "partial" and "full"."""
    distance_m: float
    touches: tuple[tuple[float, float], ...]
    """The points touched before the line first enters cover; a pinch is there twice."""
    figures: tuple[str, ...]
    """The marks of the figures in the line."""
    blocked_at: tuple[float, float] | None
    from_square: tuple[int, int] | None = attribute(default=None, compare=False)
    """With `to_square`, the line that was used: a large figure has several."""
    to_square: tuple[int, int] | None = attribute(default=None, compare=False)
    rise_m: float = attribute(default=0.0, compare=False)
    """From the ground at its start to the ground at its end."""
    hidden_share: float = attribute(default=0.0, compare=False)
    """Of the target's height, by the tops that the line passes over; 1 behind full cover."""


def report_of(line: Line) -> SightLine:
    rise_m, hidden = (line.slope.rise_m, line.slope.hidden_share) if line.slope else (0, 0)
    return SightLine(
        line.cover.value,
        float(line.distance),
        tuple(touch.at for touch in line.trace.touches),
        tuple(figure.mark for figure in line.figures),
        line.blocked_at,
        line.origin,
        square_at(line.end),
        float(rise_m),
        1.0 if line.cover is Cover.FULL else float(hidden),
    )


def _pair(value: Sequence[int]) -> Square:
    try:
        x, y = map(operator.index, value)
    except (TypeError, ValueError):
        cause = _("{value} is not a square: give two whole numbers, (x, y).")
        raise TacticsError(cause.format(value=shown(value))) from None
    return x, y


def _square(scenario: Scenario, value: Sequence[int]) -> Square:
    return on_the_map(scenario._scene.board, _pair(value))


def _body(scenario: Scenario, value: Sequence[int], whole_figures: bool) -> Body:
    at = _square(scenario, value)
    return scenario._scene.body_at(at) if whole_figures else Body(at)


def warn_of_files(path: str | os.PathLike[str], scene: Scene) -> None:
    for text in naming.cautions(scene):
        warnings.warn(f"{os.fspath(path)}: {text}", stacklevel=3)


def load(path: str | os.PathLike[str]) -> Scenario:
    """Read a scenario or a map. Raises `TacticsError` on bad input.

    One that uses a file outside its own folder, or misses a picture or portrait, gives
    a `UserWarning`.
    """
    scene = open_file(path).scene
    warn_of_files(path, scene)
    return Scenario(scene)


def sight_line(
    scenario: Scenario, origin: Sequence[int], target: Sequence[int], *, whole_figures: bool = False
) -> SightLine:
    """The cover on the line between the centres of two squares, from eyes to eyes.

    With `whole_figures`, a square of a large figure stands for all of them: the least cover
    counts, then the shortest line.
    """
    pairs = product(
        _body(scenario, origin, whole_figures).squares,
        _body(scenario, target, whole_figures).squares,
    )
    nearest_first = sorted(pairs, key=lambda ends: math.dist(*ends))
    scene = scenario._scene
    lines = (game_of(scene).line_between(scene, *ends) for ends in nearest_first)
    return report_of(min(lines, key=lambda line: list(Cover).index(line.cover)))


def field_of_fire(
    scenario: Scenario, origin: Sequence[int], *, whole_figures: bool = False
) -> NDArray[np.bool_]:
    """True, at [y, x], for every square to which full cover does not block the line.

    With `whole_figures`, it may start on any square of the figure that stands on `origin`.
    """
    board, (first, *others) = scenario._scene.board, _body(scenario, origin, whole_figures).squares
    field.speed_up(board, wait=True)
    found = field.field_of_fire(board, first)
    for square in others:
        found = found | field.field_of_fire(board, square)
    return found


def cone(
    scenario: Scenario,
    origin: Sequence[int],
    aim: Sequence[int],
    metres: float | Decimal | Fraction,
    *,
    whole_figures: bool = False,
) -> NDArray[np.bool_]:
    """The part of the field of fire inside a triangle that is as wide as it is long."""
    board, body, toward = (
        scenario._scene.board,
        _body(scenario, origin, whole_figures),
        _square(scenario, aim),
    )
    start = body.nearest(toward)
    if start == toward:
        raise TacticsError(_("the aim must be another square than the origin."))
    try:
        # Through its text, so that 2.1 means 2.1 and not the float nearest to it.
        length = Fraction(str(metres)) if 0 <= metres < 1e12 else None
    except (TypeError, ValueError, ArithmeticError):
        length = None
    if length is None:
        raise TacticsError(_("{value} is not a length in metres.").format(value=shown(metres)))
    return Cone(start, toward, length / board.metres_per_square).squares(board)


def exposure(scenario: Scenario) -> NDArray[np.int64]:
    """For each square, at [y, x], how many standing places have it in their field of fire."""
    return counted(scenario._scene.board)


def route(
    scenario: Scenario, origin: Sequence[int], goals: Iterable[Sequence[int]], *, size: int = 1
) -> list[Square]:
    """The shortest walk to the nearest goal, or as near as the ground allows, without its start.

    Doors count as open and figures as absent. `size` is the walker's, in squares.
    """
    from tactics.ai import routes  # noqa: PLC0415 - a question of cover needs none of it

    scene, at = scenario._scene, _square(scenario, origin)
    if size not in range(1, limits.FIGURE_SQUARES + 1):
        cause = _("{value} is not between {low} and {high}.")
        raise TacticsError(cause.format(value=shown(size), low=1, high=limits.FIGURE_SQUARES))
    rank = routes.ranked(scene.board, [_square(scenario, goal) for goal in goals])
    return list(routes.route(scene, Figure("", at, squares=size), rank, or_near=True))
