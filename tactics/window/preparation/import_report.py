"""What an import found, and the choice of wall layers when it found no cover."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import pygame

from tactics.engine.commands import ChangeWalls
from tactics.formats.load import Opened
from tactics.formats.survey import OffGrid, OneOfSeveral, OpenPortals, Part, Remark
from tactics.model.board import WallKind
from tactics.picture import palette
from tactics.picture.raster.backdrop import is_damaged
from tactics.sight.overlaps import doors_first
from tactics.system.i18n import _
from tactics.window.board import game_choice, scene_choice
from tactics.window.editing.workbench import Workbench
from tactics.window.toolkit.actions import Action, tick
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.dialogs import Dialog
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets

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
    return [*opened.remarks, damaged] if backdrop and is_damaged(backdrop) else [*opened.remarks]


class ImportReport(Dialog):
    def __init__(
        self,
        shell: Shell,
        opened: Opened,
        layers: Sequence[str],
        chosen: Sequence[str],
        reread: Callable[[tuple[str, ...]], object],
        bench: Workbench | None = None,
        shift: Callable[[], object] | None = None,
        choose_game: Callable[[str], object] | None = None,
    ) -> None:
        super().__init__(shell, _("Imported {name}").format(name=opened.path.name))
        self.remarks, self._layers, self._reread = remarks_on(opened), layers, reread
        self._opened = opened
        self.remarks.sort(key=lambda remark: not isinstance(remark, OneOfSeveral))
        self._before, self._chosen = set(chosen), set(chosen)
        self._bench, self._shift, self._choose_game = bench, shift, choose_game

    def _line(self, remark: Remark) -> tuple[str, Action | None]:
        """What is said of a remark here, and the button that acts on it."""
        if self._opened.text is None and isinstance(remark, OneOfSeveral):
            part = scene_choice.part_in(self.remarks)
            return scene_choice.offer(self.shell, self._opened.path.name, remark, part, self._open)
        if self._shift and isinstance(remark, OffGrid):
            label = _("Shift the map against the grid")
            return remark.text, Action("shift", label, self.closing(self._shift))
        if not (self._bench and isinstance(remark, OpenPortals)):
            return remark.text, None
        if all(wall.kind != WallKind.WINDOW for wall in self._bench.truth.board.walls):
            return _("No open portal is a window any more."), None
        text = _("The file does not tell windows from open doors. They were taken for windows.")
        run = partial(self._make_doors, self._bench)
        return text, Action("make_doors", _("Make the windows doors"), run)

    def _open(self, part: Part) -> None:
        self.close()
        self.shell.open(self._opened.path, part)

    def _make_doors(self, bench: Workbench) -> None:
        old = bench.truth.board.walls
        doors = [
            replace(wall, kind=WallKind.DOOR, open=True) if wall.kind == WallKind.WINDOW else wall
            for wall in old
        ]
        new = doors_first(doors)[0]
        same = set(old) & set(new)
        remove, add = (tuple(wall for wall in walls if wall not in same) for walls in (old, new))
        bench.do(ChangeWalls(remove, add))

    def _done(self) -> None:
        self.close()
        if self._choose_game and self._bench:
            self._choose_game(self._bench.scene.rules)
        if self._chosen != self._before:
            self._reread(tuple(layer for layer in self._layers if layer in self._chosen))

    def actions(self) -> list[Action]:
        ok = Action("ok", _("OK"), self._done, "return" if self._layers else "return escape")
        return [self.cancel(), ok] if self._layers else [ok]

    def _tick(self, layer: str, on: bool) -> None:
        (self._chosen.add if on else self._chosen.discard)(layer)

    def draw(self, ui: Widgets) -> None:
        lines = [self._line(remark) for remark in self.remarks]
        height = sum(19 * len(ui.wrap(said, _WIDTH - 78)) + (48 if a else 8) for said, a in lines)
        height += game_choice.ROW_HEIGHT if self._choose_game else 0
        rows = -(-len(self._layers) // 3)
        body = self.box(ui, _WIDTH, height + (36 * rows + 30 if rows else 0))
        with ui.scrolling("report", body) as column:
            for remark, (said, action) in zip(self.remarks, lines, strict=True):
                icon, colour = _LOOKS[remark.kind]
                ui.icon(icon, (column.x + 10, column.y + 10), 17, colour)
                text = Column(pygame.Rect(column.x + 30, column.y, column.width - 30, 0))
                ui.paragraph(said, text, gap=8)
                if action:
                    ui.button(action, split(text.take(30, 10), 2)[0])
                column.y = text.y
            if self._choose_game and self._bench:
                column.y += 8
                game_choice.question(ui, column, self._bench.scene, self._choose_game)
            if rows:
                column.y += 8
                ui.heading(_("Which layers are walls?"), column)
            ticks = [
                tick(f"layer:{layer}", layer, layer in self._chosen, partial(self._tick, layer))
                for layer in self._layers
            ]
            ui.grid(ticks, column, 3, 31)
        self.footer(ui, body)
