"""The tool for area fire."""

import pygame

from tactics.engine.commands import AreaFire
from tactics.games import game_of
from tactics.games.common import carried
from tactics.games.verdict import BurstVerdict
from tactics.model.geometry import Point, square_at
from tactics.picture import palette
from tactics.picture.view import Picture
from tactics.system.i18n import N_, _
from tactics.window.aiming.cone_plan import ConePlan, friends_in
from tactics.window.aiming.post import AimingTool, Post
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.widgets import Widgets
from tactics.words import captions, reasons


class Bursting(AimingTool):
    id, label, icon, key = "area", N_("Area fire"), "cone", "3"

    def __init__(self, post: Post) -> None:
        super().__init__(post)
        self.plan = ConePlan(post.shell.toast)

    @property
    def _armed(self) -> bool:
        return bool((shooter := self.post.shooter) and carried(self.post.scene, shooter).area)

    @property
    def offered(self) -> bool:
        post = self.post
        return (
            game_of(post.scene).area_fire and post.ready and (self._armed or bool(post.unarmed()))
        )

    def reset(self) -> None:
        self.plan.release()

    @property
    def laid(self) -> tuple[AreaFire, BurstVerdict] | None:
        post = self.post
        return self.plan.laid(post.scene, post.shooter, self.view.square, post.call_for(None))

    def _fire(self) -> Action:
        laid = self.laid

        def fire() -> None:
            if laid:
                self.plan.held = laid[0].aim
                self.post.fire(laid[0])

        label = _("Fire despite friends") if laid and friends_in(laid[1]) else _("Fire the burst")
        ready = bool(laid and laid[1].allowed and not self.post.objection(laid[0]))
        return Action("fire", label, fire, "f space", "fire", ready, told=_("Fire"))

    def _plan_actions(self) -> list[Action]:
        laid = self.laid
        return self.plan.actions(self.post.scene, self.post.shooter, laid[0] if laid else None)

    def actions(self) -> list[Action]:
        calls = self.post.call_actions(self.laid[1] if self.laid else None)
        own = [self._fire(), *self._plan_actions(), *self.post.actions()]
        return own + [action for action in calls if action.id != "cover"]

    def hint(self) -> str:
        return self.plan.hint() if self.post.shooter else self.post.hint()

    def click(self, point: Point) -> None:
        post, square = self.post, square_at(point)
        if post.shooter is None:
            self.other_click(point)
        elif post.scene.board.holds(square) and not post.shooter.body.holds(square):
            self.plan.click(post.scene, self.laid, square)

    def other_click(self, point: Point) -> None:
        super().other_click(point)
        self.plan.release()

    def caption(self) -> list[str]:
        return captions.of_burst(self.post.scene, self.laid[1]) if self.laid else []

    def picture(self) -> Picture:
        return self.post.shown(self.laid[1] if self.laid else None)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        post, laid = self.post, self.laid
        room = post.frame(ui, rect, self._fire(), self._plan_actions()[2:])
        with ui.scrolling("burst", room) as column:
            if laid and laid[1].allowed and (refusal := post.objection(laid[0])):
                ui.paragraph(reasons.sentence(refusal), column, 14, palette.BLOCKED)
            if laid:
                self.plan.draw(
                    ui, column, post.scene, laid, post.calls.strike if post.calls else None
                )
            else:
                ui.paragraph(self.hint(), column, 14, palette.MUTED)
            if post.shooter and not self._armed:
                ui.paragraph(post.unarmed(), column, 13, palette.MUTED)
