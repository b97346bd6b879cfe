"""Single shots on the range, where the shooter and the target are picked freely."""

from dataclasses import replace
from functools import partial

import pygame

from tactics.engine.commands import Pin
from tactics.engine.skirmish.preview import shot_rank
from tactics.games import game_of
from tactics.games.reasons import Refusal
from tactics.games.verdict import Call, Shot, Verdict
from tactics.model.figure import Figure
from tactics.model.geometry import Point
from tactics.model.scene import Expectation, Object
from tactics.picture import palette
from tactics.sight.index import can_stand
from tactics.system.i18n import N_, _
from tactics.window.aiming.shooting import Shooting
from tactics.window.board.cards import card
from tactics.window.board.verdict_panel import comparison
from tactics.window.range.post import RangePost
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets
from tactics.words import shots


class Aiming(Shooting):
    id, label, icon, key = "aim", N_("Aim"), "aim", "1"
    blind = comparing = False

    def __init__(self, post: RangePost) -> None:
        super().__init__(post)
        self.bench = post.bench

    def pointed_at(self, point: Point | None) -> Figure | Object | None:
        things = map(self.bench.scene.object_at, self.bench.spots_at(point))
        return self.bench.figure_at(point) or next(filter(None, things), None)

    def aimed(self, shooter: Figure) -> Shot | None:
        """At what is pointed at; else at the picked target; else at a figure imagined there."""
        bench, square = self.bench, self.view.square
        pointed = None if bench.preview else self.pointed_at(self.view.point)
        if isinstance(pointed, Object) and bench.target:
            pointed = None  # or the panel would flicker on the way across the board
        target = bench.target if pointed is None or pointed is shooter else pointed
        if target is None and pointed is None and square and not bench.preview:
            target = bench.scene.stand_in(square) if can_stand(bench.scene.board, square) else None
        return Shot(shooter, target, self.blind) if target else None

    def fire(self) -> None:
        if shot := self.shot:
            self.bench.aim_at(shot.target)
        super().fire()

    def _next_target(self) -> None:
        figures, target = self.bench.candidates(), self.bench.target
        if shooter := self.bench.shooter:
            assess = partial(game_of(self.bench.scene).assess, self.bench.scene)
            figures.sort(key=lambda f: (shooter.sides_with(f), shot_rank(assess(Shot(shooter, f)))))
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
            shot.target
            if shot and not self.imagined(shot) and isinstance(shot.target, Figure)
            else None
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

    def firing(self) -> tuple[Action, list[Action]]:
        fire, shot, verdict = super().firing()[0], self.shot, self.verdict
        if verdict and verdict.refusal and verdict.refusal.phrase is Refusal.NO_AMMUNITION:
            fire = replace(
                fire, label=_("Reload"), run=self.bench.reload, icon="reload", enabled=True
            )
        elif shot and self.imagined(shot):
            fire = replace(fire, enabled=False)
        blind = Action("blind", _("Blind fire"), self._toggle_blind, "b", "blind", on=self.blind)
        return fire, [blind] * game_of(self.bench.scene).blind_fire

    def actions(self) -> list[Action]:
        release = Action(
            "release", _("Let the target go"), lambda: self.bench.aim_at(None), "escape"
        )
        return super().actions() + [release] * (not self.walk)

    def advice(self) -> str:
        if not self.bench.scene.figures:
            return _("Nobody is here yet. Choose Figure on the left, and click a square.")
        if not self.bench.shooter:
            return self.post.hint()
        if not self.bench.target:
            return _("Point at any square to see the line. Click a figure or object to aim.")
        return _("Drag figures. Click one to aim at it; right-click it for its menu.")

    def grabs(self, point: Point) -> bool:
        figure = self.bench.figure_at(point)
        if figure:
            self._walking = None
        if figure and figure is not self.bench.shooter:
            (self.bench.aim_at if self.bench.shooter else self.bench.select)(figure)
        return super().grabs(point)

    def pick(self, point: Point) -> None:
        bench, pointed = self.bench, self.pointed_at(point)
        shooter = bench.shooter
        if isinstance(pointed, Figure) and (
            not shooter or shooter is pointed or shooter.sides_with(pointed)
        ):
            bench.select(pointed)
        else:
            bench.aim_at(pointed)

    def introduce(self, ui: Widgets, column: Column) -> None:
        target = self.shot.target if self.shot else None
        card(ui, column, self.bench.scene, _("Target"), target, self.target_actions())

    def remark(self, shot: Shot, verdict: Verdict) -> str:
        return "" if verdict.allowed else shots.blind_prospect(self.bench.scene, shot)

    @property
    def strip_height(self) -> int:
        return 132 * self.comparing

    def strip(self, ui: Widgets, rect: pygame.Rect) -> None:
        if shot := self.shot:
            comparison(ui, rect.inflate(-24, -12), self.bench.scene, shot)
        else:
            text = _("Point at a target to compare the games.")
            ui.text(text, rect.center, 14, palette.MUTED, anchor="center")
