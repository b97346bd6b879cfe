"""The range as a place to aim from: anybody may shoot at any time, and figures can be dragged."""

from functools import partial

import pygame

from tactics.engine.commands import AreaFire, ClearAir, Fire, PutFigure, Throw
from tactics.games.common import carried, drawn
from tactics.games.grenades import on_belt
from tactics.games.verdict import BurstVerdict, Verdict
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.picture.shapes import Layer
from tactics.picture.view import Composer, Picture
from tactics.system.i18n import _
from tactics.window.aiming.drawing import changing
from tactics.window.aiming.post import Post
from tactics.window.board.calls import Calls
from tactics.window.board.cards import card
from tactics.window.board.viewport import Viewport
from tactics.window.editing.tool import EditingTool
from tactics.window.editing.workbench import Workbench
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names


class RangePost(EditingTool, Post):
    def __init__(self, bench: Workbench, view: Viewport, composer: Composer) -> None:
        super().__init__(bench, view, composer)
        self.shell = bench.shell

    @property
    def scene(self) -> Scene:
        return self.bench.scene

    @property
    def shooter(self) -> Figure | None:
        return self.bench.shooter

    @property
    def calls(self) -> Calls:
        return self.bench.calls

    def fire(self, order: Fire | AreaFire | Throw) -> None:
        if isinstance(order, Throw):
            self.bench.do(order)
        else:
            self.bench.fire(order)

    def _draw(self, weapon: str) -> None:
        if self.shooter and (armed := drawn(self.scene, self.shooter, weapon)):
            self.bench.do(PutFigure(armed))

    def actions(self) -> list[Action]:
        change = changing(self.shell, self.scene, self.shooter, self._draw) if self.shooter else []
        return [*change, *self.bench.shooter_actions()]

    def air_actions(self) -> list[Action]:
        clear = partial(self.bench.do, ClearAir())
        action = Action("clear_air", _("Clear the air"), clear, "ctrl+shift+c", "smoke")
        return [action] * bool(self.scene.burning)

    def without_grenades(self) -> str:
        text = _("The shooter carries no grenade. Edit it to hand some over.")
        if able := [f.label for f in self.scene.figures if on_belt(self.scene, f)]:
            more = _("Or choose a shooter who has one: {who}.")
            text += " " + more.format(who=names.listed(able))
        return text

    def unshaded(self) -> Picture:
        return self.composer.compose(self.scene, self.shooter, shading=())

    def hint(self) -> str:
        return _("Click a figure to make it the shooter.")

    def unarmed(self) -> str:
        text = _("Area fire needs an automatic weapon. Edit the shooter to hand one over.")
        if able := [f.label for f in self.scene.figures if carried(self.scene, f).area]:
            more = _("Or choose a shooter who has one: {who}.")
            text += " " + more.format(who=names.listed(able))
        return text

    def shown(self, attack: Verdict | BurstVerdict | None, shading: Layer | None = None) -> Picture:
        return self.composer.compose(self.scene, self.shooter, attack)

    def frame(
        self,
        ui: Widgets,
        rect: pygame.Rect,
        main: Action,
        options: list[Action],
        aside: Action | None = None,
    ) -> pygame.Rect:
        top, bottom = Column(rect), Column(rect.move_to(top=rect.bottom - Calls.HEIGHT - 44))
        card(ui, top, self.scene, _("Shooter"), self.shooter, self.actions(), armed=True)
        room = top.take(bottom.y - top.y - 4)
        self.calls.draw(ui, bottom, self.scene, *options)
        row = bottom.take(44)
        if aside:
            ui.button(aside, row.move_to(width=80), face="stacked")
            row = row.inflate(-86, 0).move_to(right=row.right)
        ui.button(main, row, "primary", "keyed")
        return room
