"""What the tools share that sweep over squares with a brush, a line, a rectangle or a fill."""

from collections.abc import Iterable
from functools import partial

from tactics.engine import drawing
from tactics.engine.commands import Edit
from tactics.model.geometry import Point, Square, square_at
from tactics.picture.view import Composer
from tactics.system.i18n import N_, _
from tactics.window.board.viewport import Viewport
from tactics.window.editing.tool import EditingTool
from tactics.window.editing.workbench import Workbench
from tactics.window.toolkit.actions import Action, one_of

_SHAPES = {
    "brush": N_("Brush"),
    "line": N_("Line"),
    "frame": N_("Frame"),
    "block": N_("Block"),
    "fill": N_("Fill"),
}


class StrokeTool(EditingTool):
    shape = "brush"

    def __init__(self, bench: Workbench, view: Viewport, composer: Composer) -> None:
        super().__init__(bench, view, composer)
        self._stroke: dict[Square, None] = {}
        self._last: Square | None = None

    def _edit(self, squares: Iterable[Square]) -> Edit:
        """What a stroke does to these squares, which are all on the map."""
        raise NotImplementedError

    def _shapes(self) -> list[Action]:
        labels = {shape: _(label) for shape, label in _SHAPES.items()}
        return one_of("shape", labels, self.shape, partial(setattr, self, "shape"))

    def _so_far(self) -> Edit:
        return self._edit(filter(self.bench.truth.board.holds, self._stroke))

    def grabs(self, point: Point) -> bool:
        return self.shape != "fill"

    def drag(self, start: Point, point: Point) -> None:
        last, self._last = self._last or square_at(start), square_at(point)
        if self._stroke and last == self._last:
            return
        if self.shape == "brush":
            self._stroke |= dict.fromkeys(drawing.line(last, self._last))
        elif self.shape == "line":
            self._stroke = dict.fromkeys(drawing.line(square_at(start), self._last))
        else:
            corners = self.bench.nearest_square(start), self.bench.nearest_square(point)
            self._stroke = dict.fromkeys(drawing.rectangle(*corners, filled=self.shape == "block"))
        self.bench.try_out(self._so_far())

    def drop(self) -> None:
        self.bench.do(self._so_far())
        self.abandon()

    def abandon(self) -> None:
        self._stroke, self._last, self.bench.preview = {}, None, None
