"""A person's place at a fight: what the side to act knows, and the way that its orders go in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import pygame

from tactics.engine.commands import AreaFire, Fire, Throw
from tactics.engine.skirmish import commands
from tactics.engine.skirmish.check import Ruling
from tactics.engine.skirmish.view import HALVES, View
from tactics.games.reasons import Reason
from tactics.games.verdict import BurstVerdict, Verdict
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.picture.shapes import Layer
from tactics.picture.view import Picture
from tactics.system.errors import RefusedError
from tactics.system.i18n import _
from tactics.window.aiming.post import Post
from tactics.window.board import forms
from tactics.window.board.calls import Calls
from tactics.window.board.cards import card
from tactics.window.skirmish.seating import Seating
from tactics.window.skirmish.stage import Stage
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.widgets import Widgets
from tactics.words import reasons


class FightPost(Post):
    def __init__(self, stage: Stage, calls: Calls, seating: Seating) -> None:
        self.stage, self._calls, self._seating = stage, calls, seating
        self.shell, self.view, self.composer = stage.shell, stage.view, stage.composer
        self._picked: str | None = None  # in free play
        self._walk: tuple[object, View] | None = None
        self.end_turn: Callable[[], object] = partial(self.give, commands.EndTurn())
        self.ending: Callable[[], bool] = lambda: False  # whether the turn is about to, by itself

    @property
    def mastering(self) -> bool:
        return self._seating.mastering

    @property
    def _walkers(self) -> list[Figure]:
        now = self.stage.referee.view(self.stage.role)
        able = (f for f in now.scene.figures if now.free and f.side and not f.down)
        own = (f for f in able if now.side in (None, f.side))
        return sorted(own, key=lambda figure: figure.side not in self._seating.people)

    @property
    def walker(self) -> Figure | None:
        """In free play, the figure that takes the orders."""
        walkers = self._walkers
        return next((f for f in walkers if f.mark == self._picked), next(iter(walkers), None))

    def pick(self, mark: str) -> bool:
        if able := any(figure.mark == mark for figure in self._walkers):
            self._picked = mark
        return able

    def _pick_next(self) -> None:
        if walker := self.walker:
            walkers = self._walkers
            self._picked = walkers[(walkers.index(walker) + 1) % len(walkers)].mark

    @property
    def known(self) -> View:
        referee, role = self.stage.referee, self.stage.role
        if not referee.free:
            return referee.view_for_orders(role)
        # The tools keep what they derive for as long as the view is the same object.
        mark = walker.mark if (walker := self.walker) else None
        if not self._walk or self._walk[0] != (referee.view(role), mark):
            self._walk = (referee.view(role), mark), referee.view_for_orders(role, mark)
        return self._walk[1]

    @property
    def scene(self) -> Scene:
        return self.known.scene

    @property
    def shooter(self) -> Figure | None:
        return self.known.active

    @property
    def calls(self) -> Calls | None:
        return self._calls if self.mastering else None

    @property
    def ready(self) -> bool:
        return bool(self.known.turn and self.known.turn.halves and not self.known.free)

    def _addressed(self, order: commands.Order) -> commands.Order:
        if isinstance(order, commands.Move | commands.Deed) and (walker := self.walker):
            return commands.Freely(walker.mark, order)
        return order

    def judge(self, order: commands.Order) -> Ruling:
        return self.stage.referee.judge(self.stage.role, self._addressed(order))

    def objection(self, order: commands.Order) -> Reason | None:
        return self.judge(order).refusal

    def give(self, order: commands.Order, faces: Sequence[int] | None = None) -> None:
        role = self.stage.role
        try:
            self.stage.referee.submit(role, self._addressed(order), faces)
        except RefusedError as refused:
            self.shell.toast(str(refused))
        else:
            self._calls.next_shot()
            self.stage.show_latest(role)

    def order(self, order: commands.Order) -> None:
        if self._calls.real_dice and not isinstance(order, commands.Ready):  # that has its own form
            forms.ask_for_dice(self.shell, partial(self.give, order))
        else:
            self.give(order)

    def fire(self, order: Fire | AreaFire | Throw) -> None:
        self.order(order)

    def button(
        self,
        name: str,
        label: str,
        order: commands.Order | None,
        keys: str,
        icon: str,
        lacking: str = "",
    ) -> Action:
        """`lacking` says why there is no order to give."""
        refusal = self.objection(order) if order else None
        why_not = reasons.sentence(refusal) if refusal else "" if order else lacking
        give = partial(self.order, order or commands.EndTurn())
        return Action(name, label, give, keys, icon, bool(order and not refusal), why_not=why_not)

    def actions(self) -> list[Action]:
        if self.known.free:
            more = len(self._walkers) > 1
            return [Action("next", _("Next figure"), self._pick_next, "j", "next", more)]
        end = self.button("end", _("End turn"), commands.EndTurn(), "e", "end_turn")
        return [replace(end, run=self.end_turn)]

    def keep_watch(self) -> list[Action]:
        watch = self.stage.referee.last_watch(self.stage.role) if self.ready else None
        return [self.button("keep_watch", _("Keep watching"), watch, "w", "eye")] if watch else []

    def shown(self, attack: Verdict | BurstVerdict | None, shading: Layer | None = None) -> Picture:
        return self.stage.picture(attack, shading)

    def frame(
        self,
        ui: Widgets,
        rect: pygame.Rect,
        main: Action,
        options: list[Action],
        aside: Action | None = None,
    ) -> pygame.Rect:
        known, top, others = self.known, Column(rect), [*options, *filter(None, [aside])]
        if known.free:
            return self._free_frame(ui, rect, others)
        card(ui, top, known.scene, _("To act"), known.active, [], armed=True)
        assert known.turn is not None
        for n in range(HALVES):
            pip = pygame.Rect(rect.right - 26 * (HALVES - n) + 4, rect.y + 17, 22, 10)
            ui.plate(pip, palette.ACCENT if n < known.turn.halves else palette.RAISED, 5)
        ui.text(_("half actions"), (rect.right, rect.y + 6), 10, palette.MUTED, anchor="midright")
        height = 44 + 33 * -(-len(others) // 2) + Calls.HEIGHT * self.mastering
        bottom = Column(rect.move_to(top=rect.bottom - height))
        middle = top.take(bottom.y - top.y - 4)
        if self.calls:
            self.calls.draw(ui, bottom, known.scene)
        _in_pairs(ui, bottom, others)
        row, spent = bottom.take(44), not known.turn.halves
        ui.button(main, row.move_to(width=row.width - 118), "primary", "keyed")
        end = row.move_to(width=112).move_to(right=row.right)
        ui.button(
            replace(self.actions()[0], icon=""), end, "primary" if spent else "plain", "keyed"
        )
        return middle

    def _free_frame(self, ui: Widgets, rect: pygame.Rect, options: list[Action]) -> pygame.Rect:
        top, buttons = Column(rect), [*options, *self.actions()]
        card(ui, top, self.scene, _("Picked"), self.shooter, [], armed=True)
        bottom = Column(rect.move_to(top=rect.bottom - 33 * -(-len(buttons) // 2)))
        middle = top.take(bottom.y - top.y - 4)
        _in_pairs(ui, bottom, buttons)
        return middle


def _in_pairs(ui: Widgets, column: Column, actions: list[Action]) -> None:
    for first in range(0, len(actions), 2):
        for action, cell in zip(actions[first:], split(column.take(28, 5), 2), strict=False):
            ui.button(action, cell, face="keyed")
