"""The tool for watching a cone."""

import pygame

from tactics.engine.skirmish import commands
from tactics.engine.skirmish.check import watched_cone
from tactics.games.common import carried
from tactics.games.cones import length_to
from tactics.model.geometry import Point, Square, square_at
from tactics.picture import fights as shapes
from tactics.picture import palette
from tactics.picture.view import Picture
from tactics.system.i18n import N_, _
from tactics.window.board.verdict_panel import banner
from tactics.window.skirmish.tool import FightTool
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights, names, reasons


class Watching(FightTool):
    id, label, icon, key = "watch", N_("Watch"), "eye", "4"
    _held: Square | None = None

    @property
    def offered(self) -> bool:
        known = self.known
        return self.post.ready and not known.free and carried(known.scene, self.figure).ranged

    def reset(self) -> None:
        self._held = None

    @property
    def _watch(self) -> commands.Watch | None:
        aim = self._held or self.screen.view.square
        if aim is None or self.figure.body.holds(aim):
            return None
        return commands.Watch(aim, length_to(self.known.scene, self.figure, aim))

    @property
    def placed(self) -> commands.Watch | None:
        return self._watch if self._held else None

    def _confirm(self) -> Action:
        return self.post.button("fire", _("Watch this cone"), self._watch, "f space", "eye")

    def actions(self) -> list[Action]:
        return [self._confirm(), *self.post.keep_watch(), *self.post.actions()]

    def hint(self) -> str:
        if self._held:
            return _("The cone is set. Click its end again, or press F, to watch it.")
        return _("Click where the cone should end, and again to watch it.")

    def click(self, point: Point) -> None:
        if self._held == square_at(point) and self._watch:
            self.post.order(self._watch)
        self._held = self.screen.view.square

    def picture(self) -> Picture:
        scene, watch = self.known.scene, self._watch
        cone = (
            shapes.watched(scene, watched_cone(scene, self.figure, watch), bold=True)
            if watch
            else ()
        )
        return self.screen.picture().plus(cone)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        with ui.scrolling(
            "watching", self.post.frame(ui, rect, self._confirm(), self.post.keep_watch())
        ) as column:
            watch = self._watch
            metres = _("{metres} m").format(metres=names.decimal(watch.length_m)) if watch else ""
            banner(ui, column.take(32, 8), palette.COOL, "eye", _("Watch"), metres)
            ui.paragraph(fights.about_watching(), column, 14, palette.MUTED)
            if watch and (refusal := self.post.objection(watch)):
                ui.paragraph(reasons.sentence(refusal), column, 14, palette.BLOCKED)
