"""The tool for a single shot, at a figure, an object, or a square that may hide somebody."""

import pygame

from tactics.engine.commands import Fire
from tactics.engine.secrecy import for_players
from tactics.engine.skirmish.check import target_of
from tactics.games import game_of
from tactics.games.reasons import Reason
from tactics.games.verdict import Shot, Verdict
from tactics.model.board import Spot
from tactics.model.figure import Figure
from tactics.model.geometry import Point, square_at
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.picture.view import Picture
from tactics.sight.nearby import walls_near
from tactics.system.i18n import N_, _
from tactics.window.aiming.post import AimingTool
from tactics.window.aiming.walk import Walk
from tactics.window.board.verdict_panel import verdict_panel
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets
from tactics.words import captions, names, reasons


class Shooting(AimingTool):
    id, label, icon, key = "shoot", N_("Free aim"), "aim", "2"
    blind = True
    _held: Spot | None = None
    _kept: tuple[Scene, Shot, Verdict] | None = None
    _walking: tuple[Shot, Walk] | None = None

    def reset(self) -> None:
        self._held = self._walking = None

    def _spot(self, point: Point | None) -> Spot | None:
        scene = self.post.scene
        if point is None or not scene.board.holds(square_at(point)):
            return None
        thin = [wall for wall in walls_near(scene.board, point, 0.2) if scene.object_at(wall)]
        return thin[0] if thin else square_at(point)

    def aimed(self, shooter: Figure) -> Shot | None:
        """Without the game master's call."""
        spot = self._held or self._spot(self.view.point)
        target = target_of(self.post.scene, Fire(shooter.mark, spot)) if spot else None
        return Shot(shooter, target, self.blind) if target else None

    @property
    def shot(self) -> Shot | None:
        if self.walk and self._walking:
            return self._walking[0]
        shot = self.aimed(self.post.shooter) if self.post.shooter else None
        return shot and Shot(shot.shooter, shot.target, shot.blind, self.post.call_for(shot.spot))

    @property
    def verdict(self) -> Verdict | None:
        scene, shot = self.post.scene, self.shot
        if shot is None:
            return None
        if not (self._kept and self._kept[0] is scene and self._kept[1] == shot):
            self._kept = scene, shot, game_of(scene).assess(scene, shot)
        return self._kept[2]

    def imagined(self, shot: Shot) -> bool:
        return isinstance(shot.target, Figure) and shot.target.mark not in self.post.scene.by_mark

    def order(self, shot: Shot) -> Fire:
        target = shot.target
        named = target.mark if isinstance(target, Figure) and not self.imagined(shot) else shot.spot
        return Fire(shot.shooter.mark, named, shot.blind, shot.call)

    def fire(self) -> None:
        if shot := self.shot:
            self.post.fire(self.order(shot))

    def firing(self) -> tuple[Action, list[Action]]:
        """The main button, and the switches that go with it."""
        shot, verdict = self.shot, self.verdict
        refusal = shot and verdict and (verdict.refusal or self.post.objection(self.order(shot)))
        friend = shot and isinstance(shot.target, Figure) and shot.shooter.sides_with(shot.target)
        return Action(
            "fire",
            _("Fire at a friend") if friend else _("Fire"),
            self.fire,
            "f space",
            "fire",
            bool(shot and not refusal),
            told=_("Fire"),
            why_not=reasons.sentence(refusal) if isinstance(refusal, Reason) else "",
        ), []

    @property
    def walk(self) -> Walk | None:
        """The slow motion, which any change of the scene ends."""
        scene, walked = self.post.scene, self._walking and self._walking[1].scene
        if walked and walked is not scene and walked is not for_players(scene):
            self._walking = None
            if scene is for_players(walked):  # it is being presented, so it starts again for that
                self._toggle_walk()
        return self._walking[1] if self._walking else None

    def _toggle_walk(self) -> None:
        if self.walk:
            self._walking = None
        elif (shot := self.shot) and (verdict := self.verdict):
            self._walking = shot, Walk(self.post.scene, verdict)

    def _slow_motion(self) -> Action:
        if self.walk:
            return Action("walk", _("End the slow motion"), self._toggle_walk, "w escape")
        return Action("walk", _("Slow motion"), self._toggle_walk, "w", "play", bool(self.shot))

    def advance(self, seconds: float) -> bool:
        if not (self.walk and self.walk.advance(seconds)):
            return False
        self.view.reveal(self.walk.marker)
        return True

    def abandon(self) -> None:
        self._walking = None
        super().abandon()

    def target_actions(self) -> list[Action]:
        return []

    def actions(self) -> list[Action]:
        if self.walk:
            return [self._slow_motion(), *self.walk.actions()]
        post, (fire, options) = self.post, self.firing()
        own = [fire, self._slow_motion(), *options, *post.actions(), *self.target_actions()]
        return own + post.call_actions(self.verdict)

    def advice(self) -> str:
        if game_of(self.post.scene).blind_fire:
            return _("Click an object, or any square to fire blind; click again to fire.")
        return _("Click an object to aim at it, and again to fire.")

    def hint(self) -> str:
        walking = _("Space pauses, the arrow keys step, and Esc ends the slow motion.")
        return walking if self.walk else self.advice()

    def pick(self, point: Point) -> None:
        held, self._held = self._held, self._spot(point)
        if held == self._held:
            self.fire()

    def click(self, point: Point) -> None:
        if not self.walk:
            self.pick(point)
        self._walking = None

    def other_click(self, point: Point) -> None:
        self._walking = None
        super().other_click(point)

    def caption(self) -> list[str]:
        if self.walk:
            return self.walk.caption()
        return captions.of_shot(self.post.scene, self.verdict) if self.verdict else []

    def picture(self) -> Picture:
        if self.walk:
            return self.walk.picture(self.post.composer)
        post = self.post
        field = post.composer.field(post.scene, post.shooter) if post.shooter else None
        return post.shown(self.verdict, field)

    def introduce(self, ui: Widgets, column: Column) -> None:
        """Say what is aimed at."""
        if shot := self.shot:
            ui.heading(names.target_name(shot.target), column)

    def remark(self, shot: Shot, verdict: Verdict) -> str:
        unsure = verdict.allowed and self.imagined(shot)
        return _("It hits only if somebody is there.") if unsure else ""

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        if self.walk:
            column = Column(rect)
            self.walk.story(ui, column.take(rect.height - 90, 6))
            self.walk.controls(ui, column.take(32, 8))
            ui.button(self._slow_motion(), column.take(44), face="keyed")
            return
        post, shot, verdict = self.post, self.shot, self.verdict
        top = Column(room := post.frame(ui, rect, *self.firing(), self._slow_motion()))
        self.introduce(ui, top)
        with ui.scrolling("verdict", top.take(room.bottom - top.y)) as column:
            if shot and verdict:
                verdict_panel(
                    ui, column, post.scene, verdict, post.calls.strike if post.calls else None
                )
                if remark := self.remark(shot, verdict):
                    ui.paragraph(remark, column, 13, palette.MUTED)
            else:
                ui.paragraph(self.hint(), column, 14, palette.MUTED)
