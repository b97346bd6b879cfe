"""The tool for grenades."""

from collections import Counter
from functools import partial

import pygame

from tactics.engine.commands import Throw
from tactics.games.grenades import assess_throw, landings, on_belt
from tactics.games.verdict import ThrowVerdict
from tactics.model.figure import Figure
from tactics.model.geometry import Distance, Point, Square, centre
from tactics.model.scene import Scene
from tactics.model.weapon import GrenadeEffect, Weapon
from tactics.picture import grenades, palette
from tactics.picture.shapes import Layer
from tactics.picture.view import Picture
from tactics.system.i18n import N_, _
from tactics.window.aiming.caught import figure_row, objects_hit, warn_of
from tactics.window.aiming.post import AimingTool
from tactics.window.board.verdict_panel import banner, card_button
from tactics.window.toolkit.actions import Action, cycling
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets
from tactics.words import captions, kit, names, reasons


class Throwing(AimingTool):
    id, label, icon, key = "throw", N_("Throw"), "grenade", "g"
    held: Square | None = None
    chosen = ""  # a grenade's name
    _range: tuple[tuple[Scene, Figure, Weapon], Layer] | None = None
    _kept: tuple[tuple[Scene, Throw], ThrowVerdict] | None = None

    @property
    def _belt(self) -> Counter[str]:
        shooter = self.post.shooter
        return Counter(each.name for each in (on_belt(self.post.scene, shooter) if shooter else ()))

    @property
    def offered(self) -> bool:
        return self.post.ready and bool(self._belt or self.post.without_grenades())

    def reset(self) -> None:
        self.held = None

    @property
    def grenade(self) -> Weapon | None:
        belt = self._belt
        return self.post.scene.weapons.get(
            self.chosen if self.chosen in belt else next(iter(belt), "")
        )

    @property
    def order(self) -> Throw | None:
        shooter, grenade, at = self.post.shooter, self.grenade, self.held or self.view.square
        return Throw(shooter.mark, grenade.name, at) if shooter and grenade and at else None

    @property
    def verdict(self) -> ThrowVerdict | None:
        scene, order = self.post.scene, self.order
        if order is None:
            return None
        if not (self._kept and self._kept[0] == (scene, order)):
            thrower, grenade = scene.by_mark[order.shooter], scene.weapons[order.weapon]
            self._kept = (scene, order), assess_throw(scene, thrower, grenade, order.at)
        return self._kept[1]

    @property
    def _refusal(self) -> str:
        order, verdict = self.order, self.verdict
        refusal = (verdict.refusal or self.post.objection(order)) if order and verdict else None
        return reasons.sentence(refusal) if refusal else ""

    def throw(self) -> None:
        if refusal := self._refusal:
            self.post.shell.toast(refusal)
        elif order := self.order:
            self.held = None
            self.post.fire(order)

    def _main(self) -> Action:
        verdict, refusal = self.verdict, self._refusal
        label = _("Throw anyway") if verdict and grenades.endangered(verdict) else _("Throw")
        ready = bool(verdict and not refusal)
        return Action(
            "fire", label, self.throw, "f space", "grenade", ready, told=_("Throw"), why_not=refusal
        )

    def _choices(self) -> list[Action]:
        weapons = self.post.scene.weapons
        return [
            Action(
                f"grenade:{name}",
                f"{count} × {names.weapon_name(weapons[name])}",
                partial(setattr, self, "chosen", name),
                icon=grenades.ICONS[weapons[name].effect or GrenadeEffect.BLAST],
                on=weapons[name] is self.grenade,
            )
            for name, count in self._belt.items()
        ]

    def actions(self) -> list[Action]:
        own = [self._main(), *self.post.air_actions()]
        if choices := self._choices():
            own.append(cycling("grenade", _("Next grenade"), "shift+q", choices))
        if self.held:
            own.append(Action("release", _("Aim anew"), self.reset, "escape"))
        return [*own, *self.post.actions(), *self.post.call_actions(None)]

    def hint(self) -> str:
        if not self.post.shooter:
            return self.post.hint()
        if not self._belt:
            return self.post.without_grenades()
        if self.held:
            return _("Click the square again, or press F, to throw.")
        return _("Click where it should land, and again to throw.")

    def click(self, point: Point) -> None:
        if not self._belt:
            self.other_click(point)
        elif self.held and self.held == self.view.square:
            self.throw()
        else:
            self.held = self.view.square

    def other_click(self, point: Point) -> None:
        super().other_click(point)
        self.reset()

    def caption(self) -> list[str]:
        return captions.of_throw(self.verdict) if self.verdict else []

    def picture(self) -> Picture:
        scene, shooter, grenade = self.post.scene, self.post.shooter, self.grenade
        picture = self.post.unshaded()
        if not (shooter and grenade):
            return picture
        if not (self._range and self._range[0] == (scene, shooter, grenade)):
            self._range = (
                (scene, shooter, grenade),
                grenades.in_range(landings(scene, shooter, grenade)),
            )
        if verdict := self.verdict:
            picture = picture.above(grenades.under_tokens(verdict)).plus(
                grenades.over_tokens(verdict)
            )
        return picture.above(self._range[1])

    def _outcome(self, ui: Widgets, column: Column, verdict: ThrowVerdict) -> None:
        scene, friends = self.post.scene, grenades.endangered(verdict)
        if verdict.shooter in friends:
            text = _("{who} is in the blast too!").format(who=verdict.shooter.label)
            ui.paragraph(text, column, 14, palette.PARTIAL)
        warn_of(ui, column, [friend for friend in friends if friend != verdict.shooter])
        figures = [(d, d.target) for d in verdict.defenders if isinstance(d.target, Figure)]
        for defender, figure in figures:
            row, text = column.take(28, 3), captions.fate(verdict, defender)
            ui.plate(row, palette.BACKDROP, 6)
            figure_row(ui, row, scene, figure, text, palette.TEXT, friend=figure in friends)
        if verdict.weapon.effect is GrenadeEffect.BLAST and not figures:
            ui.paragraph(_("Nobody that you know of."), column, 13, palette.MUTED)
        objects_hit(ui, column, verdict)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        post, grenade, verdict = self.post, self.grenade, self.verdict
        room = post.frame(ui, rect, self._main(), [], *post.air_actions())
        with ui.scrolling("throw", room) as column:
            for choice in self._choices():
                ui.button(choice, column.take(26, 3))
            column.y += 4
            if grenade:
                colour = palette.BLOCKED if self._refusal else palette.ACCENT
                banner(
                    ui, column.take(32, 6), colour, "grenade", _("Throw"), self._distance(grenade)
                )
            if refusal := self._refusal:
                ui.paragraph(refusal, column, 14, palette.BLOCKED)
            elif verdict:
                self._outcome(ui, column, verdict)
            ui.paragraph(kit.effect(grenade) if grenade else self.hint(), column, 13, palette.MUTED)
            card_button(ui, column, post.scene, "grenades")

    def _distance(self, grenade: Weapon) -> str:
        parts, scale = [], self.post.scene.board.metres_per_square
        if verdict := self.verdict:
            flown = Distance.of(centre(verdict.origin), centre(verdict.at), scale)
            parts.append(_("{metres} m").format(metres=names.decimal(flown)))
        if grenade.range_m:
            parts.append(_("range {range} m").format(range=names.decimal(grenade.range_m)))
        return " · ".join(parts)
