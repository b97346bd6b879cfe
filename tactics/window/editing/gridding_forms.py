"""Typing where a picture lies, and how far a map is off its grid."""

import math
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Any

from tactics.engine.commands import ShiftGrid
from tactics.formats.values import number
from tactics.model import limits
from tactics.model.board import Board
from tactics.model.geometry import Point
from tactics.model.scene import Scene
from tactics.system.i18n import _
from tactics.window.toolkit.form import Field, Form
from tactics.window.toolkit.shell import Shell

_Count = Annotated[Decimal, number(Decimal("0.1"), limits.SQUARES)]
_Edge = Annotated[Decimal, number(-limits.SQUARES, limits.SQUARES)]
_Part = Annotated[Decimal, number(-1, 1)]


def _typed(value: float) -> str:
    # Four places at least, if any: 1.125 could be read as a thousand.
    return f"{value:.0f}" if value == round(value) else f"{value:.4f}".removesuffix("00")


def placing_form(
    shell: Shell, at: Point | None, size: Point, done: Callable[[Point, Point], object]
) -> Form:
    """Without `at`, the picture starts at the map's corner unless something else is typed."""
    left, top = map(_typed, at) if at else (None, None)
    fields = [
        Field("across", _("Squares across"), _typed(size[0]), _Count),
        Field("down", _("Squares down"), None, _Count, blank=_("in proportion")),
        Field("left", _("Left edge"), left, _Edge, blank="0"),
        Field("top", _("Top edge"), top, _Edge, blank="0"),
    ]

    def typed(values: dict[str, Any]) -> None:
        across = float(values["across"])
        down = float(values["down"] or across * size[1] / size[0])
        done((float(values["left"] or 0), float(values["top"] or 0)), (across, down))

    note = _("How many squares does the whole picture span? Its edges are in squares too.")
    return Form(shell, _("The picture's squares"), fields, typed, note=note)


def best_shift(board: Board) -> Point:
    """What would lay the greatest length of straight wall on grid lines."""
    lengths = [Counter({0.0: 0}), Counter({0.0: 0})]
    for wall in board.walls:
        for a, b in pairwise(wall.points):
            for n in (0, 1):
                if abs(a[n] - b[n]) < 0.05:
                    off = round(-a[n] * 20) % 20
                    lengths[n][(off - 20 if off > 10 else off) / 20] += math.ceil(
                        math.dist(a, b) * 20
                    )
    return lengths[0].most_common(1)[0][0], lengths[1].most_common(1)[0][0]


def shift_grid_form(shell: Shell, scene: Scene, done: Callable[[ShiftGrid], object]) -> Form:
    right, down = map(_typed, best_shift(scene.board))
    fields = [
        Field("right", _("Shift right by"), right, _Part, span=2),
        Field("down", _("Shift down by"), down, _Part, span=2),
    ]

    def typed(values: dict[str, Any]) -> None:
        done(ShiftGrid((float(values["right"]), float(values["down"]))))

    note = _(
        "The picture, thin walls and lamps move together by a part of a square. "
        "The values offered put the most wall on grid lines."
    )
    return Form(shell, _("Shift the map against the grid"), fields, typed, note=note)
