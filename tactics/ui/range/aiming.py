"""The tool for single shots."""

from dataclasses import replace

import pygame

from tactics.engine.commands import Fire, Pin
from tactics.i18n import N_, _
from tactics.model.figure import Figure
from tactics.model.geometry import Point
from tactics.model.scene import Expectation, Object, Scene
from tactics.picture import palette
from tactics.picture.view import Composer, Picture
from tactics.rules import game_of
from tactics.rules.verdict import Call, Shot, Verdict
from tactics.sight.index import can_stand
from tactics.ui.aiming.walk import Walk
from tactics.ui.board.calls import Calls
from tactics.ui.board.cards import card
from tactics.ui.board.verdict_panel import comparison, verdict_panel
from tactics.ui.board.viewport import Viewport
from tactics.ui.editing.tool import EditingTool
from tactics.ui.editing.workbench import Workbench
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.canvas import Column
from tactics.ui.toolkit.widgets import Widgets
from tactics.words import captions, shots


class Aiming(EditingTool):
    id, label, icon = "aim", N_("Aim"), "aim"

    def __init__(self, bench: Workbench, view: Viewport, composer: Composer) -> None:
        super().__init__(bench, view, composer)
        self.blind = False
        self.comparing = False
        self._kept: tuple[Scene, Shot, Verdict] | None = None
        self._walking: tuple[Shot, Walk] | None = None

    @property
    def walk(self) -> Walk | None:
        """The slow motion, which any change of the scene ends."""
        if self._walking and self._walking[1].scene is not self.bench.scene:
            self._walking = None
        return self._walking[1] if self._walking else None

    def _toggle_walk(self) -> None:
        if self.walk:
            self._walking = None
        elif (shot := self.shot) and (verdict := self.verdict):
            self._walking = shot, Walk(self.bench.scene, verdict)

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

    def pointed_at(self, point: Point | None) -> Figure | Object | None:
        things = map(self.bench.scene.object_at, self.bench.spots_at(point))
        return self.bench.figure_at(point) or next(filter(None, things), None)

    @property
    def shot(self) -> Shot | None:
        """At what is pointed at; else at the picked target; else at a figure imagined there."""
        if self.walk and self._walking:
            return self._walking[0]
        bench, square = self.bench, self.view.square
        if (shooter := bench.shooter) is None:
            return None
        pointed = None if bench.preview else self.pointed_at(self.view.point)
        if isinstance(pointed, Object) and bench.target:
            pointed = None  # or the panel would flicker on the way across the board
        target = bench.target if pointed is None or pointed is shooter else pointed
        if target is None and pointed is None and square and not bench.preview:
            target = bench.scene.stand_in(square) if can_stand(bench.scene.board, square) else None
        if target is None:
            return None
        shot = Shot(shooter, target, self.blind)
        return replace(shot, call=bench.calls.call_for(shooter, shot.spot))

    @property
    def verdict(self) -> Verdict | None:
        scene, shot = self.bench.scene, self.shot
        if shot is None:
            return None
        if not (self._kept and self._kept[0] is scene and self._kept[1] == shot):
            self._kept = scene, shot, game_of(scene).assess(scene, shot)
        return self._kept[2]

    def _real(self, shot: Shot | None) -> bool:
        target = shot.target if shot else None
        return target is not None and (
            isinstance(target, Object) or target.mark in self.bench.scene.by_mark
        )

    def _fire(self) -> None:
        if shot := self.shot:
            self.bench.aim_at(shot.target)
            target = shot.target.mark if isinstance(shot.target, Figure) else shot.spot
            self.bench.fire(Fire(shot.shooter.mark, target, shot.blind, shot.call))

    def _next_target(self) -> None:
        figures, target = self.bench.candidates(), self.bench.target
        after = next((n for n, figure in enumerate(figures, 1) if figure == target), 0)
        self.bench.aim_at(figures[after % len(figures)] if figures else None)
        self.view.point = None

    def _pin(self) -> None:
        """As the file alone gives it: the game master's call is in no file."""
        scene, shot = self.bench.scene, self.shot
        if shot is None:
            return
        if not isinstance(shot.spot, tuple):
            self.bench.shell.toast(_("Only a shot at a square can be pinned."))
            return
        verdict = game_of(scene).assess(scene, replace(shot, call=Call()))
        there = scene.by_square.get(shot.spot)
        total = verdict.total if verdict.allowed else None
        line, target = verdict.line, there.mark if there else shot.spot
        facts = (line.cover.value, len(line.trace.touches), total, verdict.allowed, verdict.blind)
        self.bench.do(Pin(Expectation(shot.shooter.mark, target, *facts)))

    def _toggle_blind(self) -> None:
        self.blind = not self.blind

    def target_actions(self) -> list[Action]:
        bench, shot = self.bench, self.shot
        other = (
            shot.target if shot and self._real(shot) and isinstance(shot.target, Figure) else None
        )

        def swap() -> None:
            if other:
                bench.aim_at(other)
                bench.select(other)

        return [
            Action("pin", _("Pin as an expectation"), self._pin, "k", "pin", bool(shot)),
            Action("swap", _("Swap the two"), swap, "x", "swap", bool(other)),
            Action(
                "edit_target",
                _("Edit the target"),
                lambda: bench.edit(other),
                "shift+e",
                "edit",
                bool(other),
            ),
            Action("target", _("Next target"), self._next_target, "t", "next", bool(bench.shooter)),
        ]

    def _firing(self) -> tuple[Action, list[Action]]:
        verdict = self.verdict
        ready = bool(verdict and verdict.allowed and self._real(self.shot))
        label = _("Fire")
        if (
            verdict
            and isinstance(verdict.target, Figure)
            and verdict.shooter.sides_with(verdict.target)
        ):
            label = _("Fire at a friend")
        blind = Action("blind", _("Blind fire"), self._toggle_blind, "b", "blind", on=self.blind)
        fire = Action("fire", label, self._fire, "f space", "fire", ready, told=_("Fire"))
        if verdict and verdict.refusal and verdict.refusal.key == "no_ammunition":
            fire = replace(
                fire, label=_("Reload"), run=self.bench.reload, icon="reload", enabled=True
            )
        return fire, [blind] * game_of(self.bench.scene).blind_fire

    def actions(self) -> list[Action]:
        if self.walk:
            return [self._slow_motion(), *self.walk.actions()]
        bench, (fire, options) = self.bench, self._firing()
        return [
            fire,
            self._slow_motion(),
            *options,
            *bench.shooter_actions(),
            *self.target_actions(),
            Action("release", _("Let the target go"), lambda: bench.aim_at(None), "escape"),
            *bench.calls.actions(bench.scene, self.verdict),
        ]

    def hint(self) -> str:
        if self.walk:
            return _("Space pauses, the arrow keys step, and Esc ends the slow motion.")
        if not self.bench.scene.figures:
            return _("Nobody is here yet. Choose Figure on the left, and click a square.")
        if not self.bench.shooter:
            return _("Click a figure to make it the shooter.")
        if not self.bench.target:
            return _("Point at any square to see the line. Click a figure or object to aim.")
        return _("Drag figures. Click one to aim at it; right-click to shoot with it.")

    def grabs(self, point: Point) -> bool:
        figure = self.bench.figure_at(point)
        if figure:
            self._walking = None
        if figure and figure is not self.bench.shooter:
            (self.bench.aim_at if self.bench.shooter else self.bench.select)(figure)
        return super().grabs(point)

    def click(self, point: Point) -> None:
        if self.walk:
            self._walking = None
            return
        bench, pointed = self.bench, self.pointed_at(point)
        shooter = bench.shooter
        if isinstance(pointed, Figure) and (
            not shooter or shooter is pointed or shooter.sides_with(pointed)
        ):
            bench.select(pointed)
        else:
            bench.aim_at(pointed)

    def other_click(self, point: Point) -> None:
        self._walking = None
        super().other_click(point)

    def caption(self) -> list[str]:
        if self.walk:
            return self.walk.caption()
        return captions.of_shot(self.bench.scene, self.verdict) if self.verdict else []

    def picture(self) -> Picture:
        if self.walk:
            return self.walk.picture(self.composer)
        return self.composer.compose(self.bench.scene, self.bench.shooter, self.verdict)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        if self.walk:
            column = Column(rect)
            self.walk.story(ui, column.take(rect.height - 90, 6))
            self.walk.controls(ui, column.take(32, 8))
            ui.button(self._slow_motion(), column.take(44), face="keyed")
            return
        bench, shot, verdict = self.bench, self.shot, self.verdict
        top, (fire, options) = Column(rect), self._firing()
        self.shooter_card(ui, top)
        card(
            ui, top, bench.scene, _("Target"), shot.target if shot else None, self.target_actions()
        )
        bottom = Column(rect.move_to(top=rect.bottom - Calls.HEIGHT - 44))
        with ui.scrolling("verdict", top.take(bottom.y - top.y - 4)) as column:
            if shot and verdict:
                verdict_panel(ui, column, bench.scene, verdict, bench.calls.strike)
                if not verdict.allowed and options:
                    ui.paragraph(shots.blind_prospect(bench.scene, shot), column, 13, palette.MUTED)
            else:
                ui.paragraph(self.hint(), column, 14, palette.MUTED)
        bench.calls.draw(ui, bottom, bench.scene, *options)
        row = bottom.take(44)
        ui.button(self._slow_motion(), row.move_to(width=80), face="stacked")
        ui.button(fire, row.inflate(-86, 0).move_to(right=row.right), "primary", "keyed")

    @property
    def strip_height(self) -> int:
        return 132 * self.comparing

    def strip(self, ui: Widgets, rect: pygame.Rect) -> None:
        if shot := self.shot:
            comparison(ui, rect.inflate(-24, -12), self.bench.scene, shot)
        else:
            text = _("Point at a target to compare the games.")
            ui.text(text, rect.center, 14, palette.MUTED, anchor="center")
