"""What the tools of a turn share, and the two that need no figure to act: deploying and waiting."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import pygame

from tactics.engine.skirmish import commands
from tactics.engine.skirmish.check import check
from tactics.engine.skirmish.state import HALVES, View
from tactics.i18n import _
from tactics.model.figure import Figure
from tactics.model.geometry import Point, square_at
from tactics.picture import evidence, palette
from tactics.picture.view import Picture
from tactics.rules.verdict import Attack
from tactics.ui.board.calls import Calls
from tactics.ui.board.cards import card
from tactics.ui.board.tool import Tool
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.canvas import Column, split
from tactics.ui.toolkit.widgets import Widgets
from tactics.words import fights, names, reasons

if TYPE_CHECKING:
    from tactics.ui.skirmish.screen import SkirmishScreen


class FightTool(Tool):
    def __init__(self, screen: "SkirmishScreen") -> None:
        self.screen = screen

    @property
    def known(self) -> View:
        """What the side to act knows. The game master sees more, but may not order on it."""
        fight = self.screen.fight
        return fight.view(fight.side_to_act)

    def picture(self) -> Picture:
        return self.screen.picture()

    def order(
        self,
        name: str,
        label: str,
        order: commands.Order | None,
        keys: str,
        icon: str,
        lacking: str = "",
    ) -> Action:
        """`lacking` says why there is no order to give."""
        why_not, allowed = lacking, False
        if order is not None:
            refusal = check(self.known, order).refusal
            why_not = reasons.sentence(self.known.scene, refusal) if refusal else ""
            allowed = not refusal
        give = partial(self.screen.order, order or commands.EndTurn())
        return Action(name, label, give, keys, icon, allowed, why_not=why_not)


class TurnTool(FightTool):
    @property
    def figure(self) -> Figure:
        assert self.known.active is not None
        return self.known.active

    def offered(self, figure: Figure) -> bool:
        return bool(self.known.turn and self.known.turn.halves)

    def reset(self) -> None:
        """Forget what was picked, for a new turn."""

    def end_turn(self) -> Action:
        return self.order("end", _("End turn"), commands.EndTurn(), "e", "end_turn")

    def call_actions(self, attack: Attack | None) -> list[Action]:
        return self.screen.calls.actions(self.known.scene, attack) if self.screen.mastering else []

    def frame(
        self, ui: Widgets, rect: pygame.Rect, main: Action, others: list[Action]
    ) -> pygame.Rect:
        """Draw the figure above and the buttons below; return the room between."""
        known, top = self.known, Column(rect)
        card(ui, top, known.scene, _("To act"), self.figure, [], armed=True)
        assert known.turn is not None
        for n in range(HALVES):
            pip = pygame.Rect(rect.right - 26 * (HALVES - n) + 4, rect.y + 17, 22, 10)
            ui.plate(pip, palette.ACCENT if n < known.turn.halves else palette.RAISED, 5)
        ui.text(_("half actions"), (rect.right, rect.y + 6), 10, palette.MUTED, anchor="midright")
        rows, mastering = -(-len(others) // 2), self.screen.mastering
        bottom = Column(rect.move_to(top=rect.bottom - 44 - 33 * rows - Calls.HEIGHT * mastering))
        middle = top.take(bottom.y - top.y - 4)
        if mastering:
            self.screen.calls.draw(ui, bottom, known.scene)
        for first in range(0, len(others), 2):
            for action, cell in zip(others[first:], split(bottom.take(28, 5), 2), strict=False):
                ui.button(action, cell, face="keyed")
        row, spent = bottom.take(44), not (known.turn.halves or known.turn.stride)
        ui.button(main, row.move_to(width=row.width - 140), "primary", "keyed")
        end = row.move_to(width=134).move_to(right=row.right)
        ui.button(replace(self.end_turn(), icon=""), end, "primary" if spent else "plain", "keyed")
        return middle


class Waiting(FightTool):
    """While the computer plays, an order is being shown, or the fight is over."""

    def hint(self) -> str:
        screen, fight = self.screen, self.screen.fight
        if screen.playback.report:
            return ""
        if fight.result:
            return f"{fights.winner(fight.result)}. {fights.ending(fight.result)}"
        return (
            _("The computer waits for the game master.")
            if screen.mastering
            else _("The computer is playing.")
        )

    def actions(self) -> list[Action]:
        over = self.screen.known.result is not None
        return [Action("summary", _("The result"), self.screen.sum_up, "r", "flag")] * over

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        screen, column = self.screen, Column(rect)
        known = screen.known
        if known.active:
            card(ui, column, known.scene, _("To act"), known.active, [], armed=True)
        else:
            text = fights.winner(known.result) if known.result else _("Out of your sight…")
            ui.text(
                text, column.take(64, 8).midleft, 17, palette.MUTED, bold=True, width=rect.width
            )
        with ui.scrolling("waiting", column.take(rect.bottom - column.y - 50)) as rest:
            screen.objectives(ui, rest)
        for action in self.actions():
            ui.button(
                action, rect.move_to(height=44).move_to(bottom=rect.bottom), "primary", "keyed"
            )


class Deploying(FightTool):
    def __init__(self, screen: "SkirmishScreen") -> None:
        super().__init__(screen)
        self._picked: str | None = None
        self._wish: commands.Deploy | None = None  # the last of a drag that is allowed
        self._last: commands.Deploy | None = None

    @property
    def _own(self) -> list[Figure]:
        return [figure for figure in self.known.scene.figures if figure.side == self.known.side]

    @property
    def _figure(self) -> Figure | None:
        return next((f for f in self._own if f.mark == self._picked), next(iter(self._own), None))

    def _next(self) -> None:
        if figure := self._figure:
            self._picked = self._own[(self._own.index(figure) + 1) % len(self._own)].mark

    def actions(self) -> list[Action]:
        return [
            self.order("ready", _("Ready"), commands.Ready(), "e space", "check"),
            Action("next", _("Next figure"), self._next, "s", "next"),
        ]

    def hint(self) -> str:
        return _("Drag your figures within your zone, then press Ready.")

    def grabs(self, point: Point) -> bool:
        figure = self.known.scene.by_square.get(square_at(point))
        if mine := figure in self._own:
            self._picked = figure.mark if figure else None
        return mine

    def drag(self, start: Point, point: Point) -> None:
        wish = self._last = commands.Deploy(self._picked or "", square_at(point))
        self._wish = self._wish if check(self.known, wish).refusal else wish

    def drop(self) -> None:
        if self._last and (refusal := check(self.known, self._last).refusal):
            self.screen.shell.toast(reasons.sentence(self.known.scene, refusal))
        if self._wish:
            self.screen.order(self._wish)
        self.abandon()

    def abandon(self) -> None:
        self._wish = self._last = None

    def click(self, point: Point) -> None:
        if not self.grabs(point) and (figure := self._figure):
            self.screen.order(commands.Deploy(figure.mark, square_at(point)))

    def picture(self) -> Picture:
        scene, figure = self.screen.scene, self._figure
        if figure and self._wish:
            scene = scene.with_figure(figure := replace(figure, at=self._wish.at))
        picture = self.screen.picture(scene=scene)
        halo = evidence.halo(figure, palette.WHITE) if figure else ()
        return replace(picture, rest=(*halo, *picture.rest))

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        column, (ready, following) = Column(rect), self.actions()
        title = _("{side} deploys").format(side=names.side_title(self.known.side or ""))
        ui.text(title, column.take(30, 6).midleft, 18, bold=True, width=rect.width)
        with ui.scrolling("deploying", column.take(rect.height - 90)) as rest:
            card(ui, rest, self.known.scene, _("Picked"), self._figure, [following], armed=True)
            ui.paragraph(
                names.scenario_text(self.screen.match.scene.description) or self.hint(),
                rest,
                13,
                palette.MUTED,
                12,
            )
            self.screen.objectives(ui, rest)
        ui.button(ready, rect.move_to(height=44).move_to(bottom=rect.bottom), "primary", "keyed")
