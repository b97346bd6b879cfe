"""A user's function as a computer player."""

import reprlib
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from tactics.api.seat import Seat
from tactics.engine.skirmish.view import View
from tactics.referee.referee import Choice, Referee
from tactics.referee.roles import Role
from tactics.system.errors import RefusedError, TacticsError
from tactics.system.i18n import _

Bot: TypeAlias = Callable[[Seat], Mapping[str, Any]]

_PATIENCE = 2000  # orders while deploying, the only ones that cost nothing
_OURS = Path(__file__).parents[1]
_BRIEF = reprlib.Repr()
_BRIEF.maxdict, _BRIEF.maxstring = 8, 60


def raised(error: BaseException) -> str:
    """An error in a user's code, with its place, in one line."""
    text = " ".join(traceback.format_exception_only(error)[-1].split())[:300]
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((f for f in frames if not Path(f.filename).is_relative_to(_OURS)), None)
    place = (frame.filename, frame.lineno) if frame else None
    if isinstance(error, SyntaxError):
        place = error.filename or "", error.lineno
    return f"{text} ({place[0]}:{place[1]})" if place else text


class BotPlayer:
    def __init__(self, referee: Referee, side: str, name: str, bot: Bot) -> None:
        self._referee, self._name, self._bot = referee, name, bot
        self._seat, self._deployed = Seat(referee, Role(side)), 0

    def _about(self, cause: str) -> str:
        text = _("the bot {name}, playing {side} with seed {seed}, at order {number}: {cause}")
        seed, number = self._referee.seed, len(self._referee.entries) + 1
        return text.format(
            name=self._name, side=self._seat.side, seed=str(seed), number=str(number), cause=cause
        )

    def __call__(self, view: View) -> Choice:
        seat, given = self._seat, len(self._referee.entries)
        self._deployed += bool(view.deploying)
        # A bot that picks at random is given ample time to hit on "ready".
        if (
            view.deploying
            and self._deployed % _PATIENCE == 0
            and self._deployed > 10 * len(seat.orders())
        ):
            raise TacticsError(self._about(_("it keeps deploying, and never says ready.")))
        try:
            order = self._bot(seat)
        except (Exception, SystemExit) as error:
            cause = _("it raised {error}").format(error=raised(error))
            raise TacticsError(self._about(cause)) from error
        if len(self._referee.entries) != given:
            raise TacticsError(self._about(_("it must return its order, not play it.")))
        try:
            return seat._checked(order), None
        except RefusedError as error:
            cause = _("{order} was refused. {cause}").format(order=_BRIEF.repr(order), cause=error)
            raise RefusedError(self._about(cause), error.reason) from None
