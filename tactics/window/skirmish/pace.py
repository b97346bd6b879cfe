"""Ending a turn: by itself once it is spent, and by hand without losing what was placed."""

from collections.abc import Callable

from tactics.engine.skirmish.choices import spent
from tactics.engine.skirmish.commands import EndTurn
from tactics.system import settings
from tactics.system.i18n import _
from tactics.window.board.tool import Tool
from tactics.window.skirmish.post import Post
from tactics.window.skirmish.seat_tool import SeatTool
from tactics.window.skirmish.seating import Seating
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Message

# In seconds.
PAUSE, GRACE = 0.2, 1.0  # before a spent turn ends; the longer one while it can still be undone
SLIP = 0.5  # after it has ended, in which End turn was still meant for it


class Pace:
    """In a lesson nothing ends by itself, since ending a turn is what the learner is taught."""

    def __init__(
        self, post: Post, seating: Seating, tool: Callable[[], Tool], *, lesson: bool
    ) -> None:
        self._post, self._seating, self._tool, self._lesson = post, seating, tool, lesson
        self._stage, self._referee = post.stage, post.stage.referee
        self._waited, self._since = 0.0, SLIP
        self._ended = set[object]()  # the ends of turns that nobody asked for
        self._undone_to: object = None
        post.end_turn, post.ending = self.end_turn, lambda: self.due

    @property
    def due(self) -> bool:
        """The game master may have more to do in a turn, and an audience more to read."""
        seating, stage, referee = self._seating, self._stage, self._referee
        if (
            self._lesson
            or seating.mastering
            or stage.presenting
            or not settings.current().end_turns
        ):
            return False
        here = seating.persons_turn and referee.to_act not in (None, *seating.remote)
        here &= not (seating.changing or seating.veiled or stage.playback.report or stage.moment)
        return here and referee.entries[-1:] != self._undone_to and spent(self._post.known)

    def advance(self, seconds: float) -> bool:
        self._since += seconds
        if self._stage.shell.asking or not self.due:
            self._waited = 0
            return self._since < SLIP
        if self._waited < (GRACE if self._referee.can_undo(self._stage.role) else PAUSE):
            self._waited += seconds
            return True
        self._waited = self._since = 0
        self._post.give(EndTurn())
        self._ended.add(self._referee.entries[-1])
        return True

    def undo(self) -> None:
        """An end that nobody asked for goes back with its cause; no turn ends straight again."""
        referee, role = self._referee, self._stage.role
        entries = list(referee.entries)
        referee.undo(role)
        unasked = entries[len(referee.entries)] in self._ended
        if (
            unasked
            and referee.can_undo(role)
            and not isinstance(referee.entries[-1].order, EndTurn)
        ):
            referee.undo(role)
        self._undone_to = referee.entries[-1:]

    def end_turn(self) -> None:
        """A watch that is placed is set. An attack that is laid is not fired unasked."""
        if self._since < SLIP:
            return
        post, tool = self._post, self._tool()
        placed = tool.preview.buttons if isinstance(tool, SeatTool) and tool.intent.held else []
        if placed and placed[0].ends and placed[0].order:
            post.give(placed[0].order)  # which says why, if it is refused
            if placed[0].refusal:
                return
        elif placed and placed[0].enabled:
            attack = tool.actions()[0]
            answers = [
                Action("discard", _("End turn"), lambda: post.give(EndTurn()), "e"),
                Action("fire", attack.label, attack.run, "return f"),
            ]
            text = _("You have aimed, but not attacked yet.")
            post.shell.ask(Message(post.shell, _("End the turn?"), text, answers))
            return
        post.give(EndTurn())
