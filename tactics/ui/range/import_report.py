"""What an import found, and the choice of wall layers when it found no cover."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame

from tactics.formats.load import Opened
from tactics.formats.survey import Remark
from tactics.i18n import _
from tactics.picture import palette
from tactics.picture.raster.backdrop import is_damaged
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.canvas import Column, split
from tactics.ui.toolkit.dialogs import Dialog
from tactics.ui.toolkit.shell import Shell
from tactics.ui.toolkit.widgets import Widgets

_LOOKS = {
    "found": ("check", palette.FREE),
    "guessed": ("help", palette.COOL),
    "warning": ("warning", palette.PARTIAL),
}
_WIDTH = 640


def remarks_on(opened: Opened) -> list[Remark]:
    """Whether a picture can be decoded shows only here; the readers do not draw."""
    backdrop = opened.scene.board.backdrop
    damaged = Remark("warning", _("The map's picture is damaged, and is left out."))
    return [*opened.remarks, *[damaged] * bool(backdrop and is_damaged(backdrop))]


class ImportReport(Dialog):
    def __init__(
        self,
        shell: Shell,
        opened: Opened,
        layers: Sequence[str],
        chosen: Sequence[str],
        reread: Callable[[tuple[str, ...]], object],
    ) -> None:
        super().__init__(shell, _("Imported {name}").format(name=opened.path.name))
        self.remarks, self._layers, self._reread = remarks_on(opened), layers, reread
        self._before, self._chosen = set(chosen), set(chosen)

    def _done(self) -> None:
        self.close()
        if self._chosen != self._before:
            self._reread(tuple(layer for layer in self._layers if layer in self._chosen))

    def actions(self) -> list[Action]:
        ok = Action("ok", _("OK"), self._done, "return" if self._layers else "return escape")
        return [self.cancel(), ok] if self._layers else [ok]

    def draw(self, ui: Widgets) -> None:
        height = sum(19 * len(ui.wrap(remark.text, _WIDTH - 78)) + 8 for remark in self.remarks)
        rows = -(-len(self._layers) // 3)
        body = self.box(ui, _WIDTH, height + (36 * rows + 30) * bool(rows))
        with ui.scrolling("report", body) as column:
            for remark in self.remarks:
                icon, colour = _LOOKS[remark.kind]
                ui.icon(icon, (column.x + 10, column.y + 10), 17, colour)
                text = Column(pygame.Rect(column.x + 30, column.y, column.width - 30, 0))
                ui.paragraph(remark.text, text, gap=8)
                column.y = text.y
            if rows:
                column.y += 8
                ui.heading(_("Which layers are walls?"), column)
            for first in range(0, len(self._layers), 3):
                for layer, cell in zip(
                    self._layers[first:], split(column.take(30, 6), 3), strict=False
                ):
                    on, flip = (
                        layer in self._chosen,
                        partial(self._chosen.symmetric_difference_update, {layer}),
                    )
                    ui.button(Action(f"layer:{layer}", layer, flip, icon="check" * on, on=on), cell)
        self.footer(ui, body)
