"""The tools for when this screen has no order to give."""

from collections.abc import Callable

import pygame

from tactics.picture import palette
from tactics.picture.view import Picture
from tactics.system.i18n import _
from tactics.window.board.cards import acting_card
from tactics.window.board.tool import Tool
from tactics.window.skirmish.post import Post
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights, names


class FightTool(Tool):
    def __init__(self, post: Post) -> None:
        self.post, self.screen = post, post.stage

    def picture(self) -> Picture:
        return self.screen.picture()


class Waiting(FightTool):
    """While the computer plays, an order is being shown, or the fight is over."""

    def __init__(self, post: Post, sum_up: Callable[[], object]) -> None:
        super().__init__(post)
        self._sum_up = sum_up

    def hint(self) -> str:
        screen, fight = self.screen, self.screen.referee
        if screen.playback.report:
            return ""
        if fight.result:
            return f"{fights.winner(fight.result)}. {fights.ending(fight.result)}"
        if self.post.mastering:
            return _("The computer waits for the game master.")
        if screen.shell.sharing.remote:  # for a person and the computer alike
            return _("Waiting for the others.")
        # Who plays an unseen figure would tell that there is one.
        return _("The computer is playing.") if screen.known.active else ""

    def actions(self) -> list[Action]:
        over = self.screen.known.result is not None
        return [Action("summary", _("The result"), self._sum_up, "r", "flag")] if over else []

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        screen, column = self.screen, Column(rect)
        known = screen.known
        if known.active:
            acting_card(ui, column, known, _("To act"))
        else:
            text = fights.winner(known.result) if known.result else _("Waiting…")
            ui.text(
                text, column.take(64, 8).midleft, 17, palette.MUTED, bold=True, width=rect.width
            )
        with ui.scrolling("waiting", column.take(rect.bottom - column.y - 50)) as rest:
            screen.objectives(ui, rest)
        for action in self.actions():
            ui.button(
                action, rect.move_to(height=44).move_to(bottom=rect.bottom), "primary", "keyed"
            )


class Pausing(FightTool):
    """Waiting, as the game master has it: for the computer, or for somebody to walk."""

    def __init__(self, post: Post, waiting: Tool, take_over: Callable[[str], object]) -> None:
        super().__init__(post)
        self._waiting, self._take_over = waiting, take_over
        self.running = False  # whether the computer plays on under the game master's eyes

    def _run(self) -> None:
        self.running = not self.running

    def actions(self) -> list[Action]:
        if (side := self.screen.referee.to_act) is None:
            return []
        mine = _("Play {side} myself").format(side=names.side_name(side))
        return [
            Action("take_over", mine, lambda: self._take_over(side), icon="figure"),
            Action(
                "run", _("Let the computer play"), self._run, "space", "computer", on=self.running
            ),
        ]

    def hint(self) -> str:
        if self.screen.referee.free:
            return _("Nobody here can walk. The game master can place or heal a figure.")
        return _("The computer is playing.") if self.running else self._waiting.hint()

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        if self.screen.referee.free:
            self.screen.objectives(ui, Column(rect))
            return
        self._waiting.panel(ui, rect.move_to(height=rect.height - 40))
        column = Column(rect.move_to(top=rect.bottom - 82))
        for action in self.actions():
            ui.button(action, column.take(38, 6), face="keyed")
