"""Buying a squad and its kit for points."""

import random
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import pygame

from tactics.games import game_of
from tactics.generate import squads
from tactics.generate.quick import Offer
from tactics.generate.squads import ARMOURS, GRENADES, HARDINESS, MOST, SKILLS, Recruit
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.system.i18n import _, ngettext, pgettext
from tactics.window.board.cards import portrait
from tactics.window.quick.preview import draw_budget, points
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Choose, Dialog, Option
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names, reasons

_ROW = 40


class _Shelf(Choose):
    width = 860


def _about(scene: Scene, name: str) -> str:
    """All that its price hangs on."""
    weapon, holder = scene.weapons[name], replace(scene.stand_in((0, 0)), weapon=name)
    _name, *parts = reasons.weapon_line(scene, holder).split(" · ")
    if n := weapon.magazine:
        parts.append(ngettext("holds {n} shot", "holds {n} shots", n).format(n=n))
    if game_of(scene).delay(weapon) > 1:
        parts.append(_("slow to shoot"))
    return " · ".join(parts)


class Shop(Dialog):
    """`done` gets no squad if the one that was dealt is to stay."""

    def __init__(
        self, shell: Shell, offer: Offer, side: str, done: Callable[[Sequence[Recruit]], object]
    ) -> None:
        super().__init__(shell, _("Choose the squad"))
        self._scene, self._side, self._budget, self._done = offer.dealt, side, offer.budget, done
        self._dealt = list(squads.recruits_like(offer.dealt, side))
        self.squad = list(offer.squad or self._dealt)

    @property
    def spent(self) -> int:
        return squads.total(self._scene, self.squad)

    def _set(self, squad: Sequence[Recruit]) -> None:
        self.squad = list(squad)

    def actions(self) -> list[Action]:
        def drafted() -> None:
            chance = random.Random(secrets.randbits(32))
            self._set(squads.drafted(self._scene, self._budget, chance))

        def done() -> None:
            self._done(() if self.squad == self._dealt else self.squad)

        over = self.spent - self._budget
        why_not = _("That is {points} too much.").format(points=points(over)) * (over > 0)
        return [
            Action("dealt", _("As dealt"), partial(self._set, self._dealt), "d"),
            Action("draft", _("Surprise me"), drafted, "r"),
            self.cancel(),
            Action("ok", _("OK"), self.closing(done), "return", "", over <= 0, why_not=why_not),
        ]

    def _arm(self, n: int, key: str, title: str) -> None:
        """Each weapon with what it would add to this figure's price."""
        scene, now, options = self._scene, self.squad[n], []
        for name in [""] * (key == "sidearm") + squads.weapons_on_sale(scene):
            armed = replace(now, **{key: name})  # type: ignore[arg-type]
            more = names.signed(squads.total(scene, [armed]) - squads.total(scene, [now]))
            label = names.capital(
                names.weapon_called(name) if name else pgettext("sidearm", "none")
            )
            options.append(Option(armed, f"{label}  ({more})", name and _about(scene, name)))
        self.shell.ask(_Shelf(self.shell, title, options, now, partial(self.squad.__setitem__, n)))

    def _stepper(
        self,
        ui: Widgets,
        rect: pygame.Rect,
        name: str,
        value: int,
        values: range,
        change: Callable[[int], object],
        shown: int | None = None,
    ) -> None:
        less, more = (
            Action(f"{name}:{icon}", label, partial(change, to), "", icon, to in values)
            for icon, label, to in (("minus", _("Less"), value - 1), ("plus", _("More"), value + 1))
        )
        ui.stepper(rect, less, str(shown or value), more)

    def _draw_recruit(self, ui: Widgets, n: int, cells: list[pygame.Rect]) -> None:
        scene, recruit, put = self._scene, self.squad[n], partial(self.squad.__setitem__, n)
        who, weapon, sidearm, skill, armour, health, *belt, price, gone = cells
        figure = replace(squads.bought(scene, self._side, self.squad)[n].figure, side=self._side)
        portrait(ui, scene, figure, (who.x + 15, who.centery), 30)
        ui.text(figure.label, (who.x + 38, who.centery), width=who.width - 38)
        for key, title, cell in (
            ("weapon", _("Weapon"), weapon),
            ("sidearm", _("Sidearm"), sidearm),
        ):
            name = getattr(recruit, key)
            label = names.capital(
                names.weapon_called(name) if name else pgettext("sidearm", "none")
            )
            ui.button(Action(f"{key}:{n}", f"{label} …", partial(self._arm, n, key, title)), cell)
        self._stepper(
            ui, skill, f"skill:{n}", recruit.skill, SKILLS, lambda v: put(replace(recruit, skill=v))
        )
        self._stepper(
            ui,
            armour,
            f"armour:{n}",
            recruit.armour,
            ARMOURS,
            lambda v: put(replace(recruit, armour=v)),
        )
        self._stepper(
            ui,
            health,
            f"health:{n}",
            recruit.hardiness,
            HARDINESS,
            lambda v: put(replace(recruit, hardiness=v)),
            figure.health,
        )
        for name, cell in zip(squads.grenades_on_sale(scene), belt, strict=True):

            def stock(count: int, name: str = name) -> None:
                put(recruit.with_grenades(name, count))

            self._stepper(ui, cell, f"{name}:{n}", recruit.grenades.count(name), GRENADES, stock)
        ui.text(str(squads.total(scene, [recruit])), price.center, 15, bold=True, anchor="center")
        fewer = partial(self._set, self.squad[:n] + self.squad[n + 1 :])
        remove = Action(f"remove:{n}", _("Remove"), fewer, "", "remove", len(self.squad) > 1)
        ui.button(remove, gone, "flat", "icon")

    def draw(self, ui: Widgets) -> None:
        grenades = [
            names.capital(names.weapon_called(squads.local_name(self._scene, g)))
            for g in squads.grenades_on_sale(self._scene)
        ]
        heads = [
            "",
            _("Weapon"),
            _("Sidearm"),
            _("Skill"),
            _("Armour"),
            _("Health"),
            *grenades,
            _("Points"),
            "",
        ]
        widths = [92, 164, 164, *[84] * (3 + len(grenades)), 52, 32]

        def cells(row: pygame.Rect) -> list[pygame.Rect]:
            lefts = (row.x + sum(widths[:n]) + 14 * n for n in range(len(widths)))
            return [row.move_to(x=x, width=width) for x, width in zip(lefts, widths, strict=True)]

        body = self.box(ui, sum(widths) + 14 * len(widths) + 34, 66 + _ROW * MOST)
        with ui.scrolling("shop", body) as column:
            draw_budget(ui, column.take(28, 10), self.spent, self._budget)
            for head, cell in zip(heads, cells(column.take(20, 4)), strict=True):
                ui.text(
                    head, cell.center, 12, palette.MUTED, anchor="center", width=cell.width + 14
                )
            for n in range(len(self.squad)):
                self._draw_recruit(ui, n, cells(column.take(_ROW - 8, 8)))
            if len(self.squad) < MOST:
                plain = squads.plain_recruit(self._scene)
                label = _("One more, for {points}").format(
                    points=points(squads.total(self._scene, [plain]))
                )
                add = Action("add", label, partial(self._set, [*self.squad, plain]), "", "plus")
                ui.button(add, column.take(_ROW - 8).move_to(width=294))
        self.footer(ui, body)
