"""When the window gives the orders that need no person, and why it holds them up."""

import pygame

from tactics.engine.skirmish import commands
from tactics.picture import palette
from tactics.referee.roles import Role
from tactics.referee.thinker import Thinker, ready_unasked
from tactics.system.i18n import _
from tactics.window.skirmish.seating import Seating
from tactics.window.skirmish.stage import Stage
from tactics.window.skirmish.waiting import Pausing
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names


class ComputerTurns:
    def __init__(self, stage: Stage, seating: Seating, pausing: Pausing) -> None:
        self._stage, self._seating, self._pausing = stage, seating, pausing
        self._referee, self._thinker = stage.referee, Thinker(stage.referee)
        self._attended = False
        self._resumed = self._referee.mastered  # then only the game master ends the pause

    def attended(self) -> bool:
        """Whether players sit at seats. Their coming ends the game master's pause."""
        before, self._attended = self._attended, bool(self._seating.remote)
        self._pausing.running |= self._attended and not (before or self._resumed)
        return self._attended

    def _pass(self, side: str) -> None:
        role, referee = self._stage.role, self._referee
        referee.submit(Role(side), commands.EndTurn() if referee.round else commands.Ready())
        self._stage.show_latest(role)

    def _computer_plays(self, side: str) -> None:
        role = self._stage.role
        try:
            if self._thinker.play_one():
                self._stage.show_latest(role)
        except Exception:
            self._pass(side)  # report the fault once, rather than ask the same question for ever
            raise

    def play_on(self) -> bool:
        """True while there is more of that. It asks nothing, so it can go on behind a dialog."""
        referee, side, mastering = self._referee, self._referee.to_act, self._seating.mastering
        role = self._stage.role
        if not mastering and ready_unasked(referee):
            self._stage.show_latest(role)
        elif side in referee.computers and (self._pausing.running or not mastering):
            if not self._stage.shell.sharing.reading:
                self._computer_plays(side or "")
        else:
            return False
        return True

    def holding_up(self) -> str:
        """Why the players at seats are waiting for the game master, if they are."""
        seating, side = self._seating, self._referee.to_act
        if not (side and seating.mastering and seating.remote) or side in seating.remote:
            return ""
        if side not in seating.people:
            text = _("The players are waiting: the computer is paused. Space lets it play.")
            return "" if self._pausing.running else text
        text = _("The players are waiting: you play {side}.")
        if not self._referee.round:
            text = _("The players are waiting: press Ready for {side}.")
        return text.format(side=names.side_name(side))

    def draw(self, ui: Widgets, board: pygame.Rect) -> None:
        if not self._stage.playback.report and (text := self.holding_up()):
            plate = pygame.Rect(0, 0, min(board.width, ui.width_of(text) + 28), 30)
            plate.midbottom = board.centerx, board.bottom - 6
            ui.plate(plate, palette.INK, 8, palette.ACCENT)
            ui.text(text, plate.center, anchor="center", width=plate.width - 12)
