"""The tool for area fire."""

import pygame

from tactics.engine.commands import AreaFire
from tactics.i18n import N_, _
from tactics.model.geometry import Point
from tactics.picture import palette
from tactics.picture.view import Composer, Picture
from tactics.rules import game_of
from tactics.rules.common import carried
from tactics.rules.verdict import BurstVerdict
from tactics.ui.aiming.cone_plan import ConePlan, fire_action
from tactics.ui.board.calls import Calls
from tactics.ui.board.viewport import Viewport
from tactics.ui.editing.tool import EditingTool
from tactics.ui.editing.workbench import Workbench
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.canvas import Column
from tactics.ui.toolkit.widgets import Widgets
from tactics.words import captions, names


class AreaFiring(EditingTool):
    id, label, icon = "area", N_("Area fire"), "cone"

    def __init__(self, bench: Workbench, view: Viewport, composer: Composer) -> None:
        super().__init__(bench, view, composer)
        self.plan = ConePlan(bench.shell.toast)

    @property
    def offered(self) -> bool:
        return game_of(self.bench.scene).area_fire

    @property
    def laid(self) -> tuple[AreaFire, BurstVerdict] | None:
        bench = self.bench
        call = bench.calls.call_for(bench.shooter, None) if bench.shooter else bench.calls.call
        return self.plan.laid(bench.scene, bench.shooter, self.view.square, call)

    def _fire(self, command: AreaFire) -> None:
        self.plan.held = command.aim
        self.bench.fire(command)

    def _plan_actions(self) -> list[Action]:
        laid = self.laid
        return self.plan.actions(self.bench.scene, self.bench.shooter, laid[0] if laid else None)

    def actions(self) -> list[Action]:
        bench, laid = self.bench, self.laid
        calls = bench.calls.actions(bench.scene, laid[1] if laid else None)
        return [
            fire_action(laid, self._fire),
            *self._plan_actions(),
            *bench.shooter_actions(),
            *(action for action in calls if action.id != "cover"),
        ]

    def hint(self) -> str:
        return (
            self.plan.hint() if self.bench.shooter else _("Click a figure to make it the shooter.")
        )

    def click(self, point: Point) -> None:
        bench, square = self.bench, self.bench.square(point)
        if bench.shooter is None:
            self.other_click(point)
        elif square and square != bench.shooter.at:
            self.plan.click(bench.scene, self.laid, square)

    def other_click(self, point: Point) -> None:
        super().other_click(point)
        self.plan.release()

    def caption(self) -> list[str]:
        laid = self.laid
        return captions.of_burst(self.bench.scene, laid[1]) if laid else []

    def picture(self) -> Picture:
        laid = self.laid
        return self.composer.compose(
            self.bench.scene, self.bench.shooter, laid[1] if laid else None
        )

    def _unarmed(self, ui: Widgets, column: Column) -> None:
        scene = self.bench.scene
        able = [figure.label for figure in scene.figures if carried(scene, figure).area]
        text = _("Area fire needs an automatic weapon. Edit the shooter to hand one over.")
        if able:
            text += " " + _("Or right-click somebody who has one: {who}.").format(
                who=names.listed(able)
            )
        ui.paragraph(text, column, 13, palette.MUTED)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        bench, laid, top = self.bench, self.laid, Column(rect)
        self.shooter_card(ui, top)
        bottom = Column(rect.move_to(top=rect.bottom - Calls.HEIGHT - 44))
        with ui.scrolling("burst", top.take(bottom.y - top.y - 4)) as column:
            if laid:
                self.plan.draw(ui, column, bench.scene, laid, bench.calls.strike)
            else:
                ui.paragraph(self.hint(), column, 14, palette.MUTED)
            if bench.shooter and not carried(bench.scene, bench.shooter).area:
                self._unarmed(ui, column)
        bench.calls.draw(ui, bottom, bench.scene, *self._plan_actions()[2:])
        ui.button(fire_action(laid, self._fire), bottom.take(44), "primary", "keyed")
