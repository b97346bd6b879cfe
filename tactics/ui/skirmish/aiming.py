"""The tools for blind fire and objects, for area fire, and for watching a cone."""

from dataclasses import replace
from typing import TYPE_CHECKING

import pygame

from tactics.engine.skirmish import commands
from tactics.engine.skirmish.check import check, watched_cone
from tactics.i18n import N_, _
from tactics.model.board import Spot
from tactics.model.figure import Figure
from tactics.model.geometry import Point, Square, square_at
from tactics.picture import fights as shapes
from tactics.picture import palette
from tactics.picture.view import Picture
from tactics.rules import game_of
from tactics.rules.common import carried
from tactics.rules.cones import length_to
from tactics.rules.verdict import BurstVerdict, Verdict
from tactics.sight.nearby import walls_near
from tactics.ui.aiming.cone_plan import ConePlan, fire_action
from tactics.ui.board.verdict_panel import banner, verdict_panel
from tactics.ui.skirmish.tool import TurnTool
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.widgets import Widgets
from tactics.words import names, reasons

if TYPE_CHECKING:
    from tactics.ui.skirmish.screen import SkirmishScreen


class Sniping(TurnTool):
    """At anything at all: an object, a figure behind cover, or a square that may hide somebody."""

    id, label, icon = "shoot", N_("Free aim"), "aim"
    _held: Spot | None = None

    def reset(self) -> None:
        self._held = None

    def _spot(self, point: Point | None) -> Spot | None:
        scene = self.known.scene
        if point is None or not scene.board.holds(square_at(point)):
            return None
        thin = [wall for wall in walls_near(scene.board, point, 0.2) if scene.object_at(wall)]
        return thin[0] if thin else square_at(point)

    def _shot(self) -> tuple[commands.Fire, Verdict] | None:
        if (spot := self._held or self._spot(self.screen.view.point)) is None:
            return None
        fire = commands.Fire(self.figure.mark, spot, True, self.screen.call_for(self.figure, spot))
        verdict = check(self.known, fire).attack
        return (fire, verdict) if isinstance(verdict, Verdict) else None

    def _fire(self) -> Action:
        shot = self._shot()
        return self.order("fire", _("Fire"), shot[0] if shot else None, "f space", "fire")

    def actions(self) -> list[Action]:
        shot = self._shot()
        return [self._fire(), self.end_turn(), *self.call_actions(shot[1] if shot else None)]

    def hint(self) -> str:
        if game_of(self.known.scene).blind_fire:
            return _("Click an object, or any square to fire blind; click again to fire.")
        return _("Click an object to aim at it, and again to fire.")

    def click(self, point: Point) -> None:
        spot = self._spot(point)
        if spot == self._held and (shot := self._shot()):
            self.screen.order(shot[0])
        self._held = spot

    def picture(self) -> Picture:
        shot, field = self._shot(), self.screen.composer.field(self.known.scene, self.figure)
        return self.screen.picture(shot[1] if shot else None, field)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        screen = self.screen
        with ui.scrolling("sniping", self.frame(ui, rect, self._fire(), [])) as column:
            if not (shot := self._shot()):
                ui.paragraph(self.hint(), column, 14, palette.MUTED)
                return
            target = shot[1].target
            ui.heading(names.target_name(target), column)
            verdict_panel(
                ui,
                column,
                self.known.scene,
                shot[1],
                screen.calls.strike if screen.mastering else None,
            )
            if (
                shot[1].allowed
                and isinstance(target, Figure)
                and target.mark not in self.known.scene.by_mark
            ):
                ui.paragraph(_("It hits only if somebody is there."), column, 13, palette.COOL)


class Bursting(TurnTool):
    id, label, icon = "area", N_("Area fire"), "cone"

    def __init__(self, screen: "SkirmishScreen") -> None:
        super().__init__(screen)
        self.plan = ConePlan(screen.shell.toast)

    def offered(self, figure: Figure) -> bool:
        scene = self.known.scene
        armed = game_of(scene).area_fire and carried(scene, figure).area is not None
        return armed and super().offered(figure)

    def reset(self) -> None:
        self.plan.release()

    @property
    def laid(self) -> tuple[commands.AreaFire, BurstVerdict] | None:
        call = self.screen.call_for(self.figure, None)
        return self.plan.laid(self.known.scene, self.figure, self.screen.view.square, call)

    def _plan_actions(self) -> list[Action]:
        laid = self.laid
        return self.plan.actions(self.known.scene, self.figure, laid[0] if laid else None)

    def _fire(self) -> Action:
        laid = self.laid
        fire = fire_action(laid, self.screen.order)
        return replace(fire, enabled=bool(laid and not check(self.known, laid[0]).refusal))

    def actions(self) -> list[Action]:
        laid = self.laid
        return [
            self._fire(),
            *self._plan_actions(),
            self.end_turn(),
            *self.call_actions(laid[1] if laid else None),
        ]

    def hint(self) -> str:
        return self.plan.hint()

    def click(self, point: Point) -> None:
        square = square_at(point)
        if self.known.scene.board.holds(square) and square != self.figure.at:
            self.plan.click(self.known.scene, self.laid, square)

    def picture(self) -> Picture:
        laid = self.laid
        return self.screen.picture(laid[1] if laid else None)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        screen, laid = self.screen, self.laid
        with ui.scrolling(
            "burst", self.frame(ui, rect, self._fire(), self._plan_actions()[2:])
        ) as column:
            if laid is None:
                ui.paragraph(self.hint(), column, 14, palette.MUTED)
                return
            refusal = check(self.known, laid[0]).refusal
            if refusal and laid[1].allowed:
                ui.paragraph(
                    reasons.sentence(self.known.scene, refusal), column, 14, palette.BLOCKED
                )
            self.plan.draw(
                ui,
                column,
                self.known.scene,
                laid,
                screen.calls.strike if screen.mastering else None,
            )


class Watching(TurnTool):
    id, label, icon = "watch", N_("Watch"), "eye"
    _held: Square | None = None

    def offered(self, figure: Figure) -> bool:
        return carried(self.known.scene, figure).ranged and super().offered(figure)

    def reset(self) -> None:
        self._held = None

    @property
    def _watch(self) -> commands.Watch | None:
        aim = self._held or self.screen.view.square
        if aim is None or aim == self.figure.at:
            return None
        return commands.Watch(aim, length_to(self.known.scene, self.figure, aim))

    def _confirm(self) -> Action:
        return self.order("fire", _("Watch this cone"), self._watch, "f space", "eye")

    def actions(self) -> list[Action]:
        return [self._confirm(), self.end_turn()]

    def hint(self) -> str:
        if self._held:
            return _("The cone is set. Click its end again, or press F, to watch it.")
        return _("Click where the cone should end, and again to watch it.")

    def click(self, point: Point) -> None:
        if self._held == square_at(point) and self._watch:
            self.screen.order(self._watch)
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
        with ui.scrolling("watching", self.frame(ui, rect, self._confirm(), [])) as column:
            watch = self._watch
            metres = _("{metres} m").format(metres=names.decimal(watch.length_m)) if watch else ""
            banner(ui, column.take(32, 8), palette.COOL, "eye", _("Watch"), metres)
            text = _(
                "Takes the whole turn. The first enemy who moves in the cone "
                "before this figure's next turn is shot at once."
            )
            ui.paragraph(text, column, 14, palette.MUTED)
            if watch and (refusal := check(self.known, watch).refusal):
                ui.paragraph(
                    reasons.sentence(self.known.scene, refusal), column, 14, palette.BLOCKED
                )
