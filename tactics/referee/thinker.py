"""The orders that need no person: the computer's, and Ready for a side with nothing to deploy."""

from contextlib import suppress

from tactics.engine.skirmish.commands import Ready
from tactics.engine.skirmish.view import View
from tactics.referee.referee import Choice, Computer, Referee
from tactics.referee.roles import Role
from tactics.system.jobs import Job

MOMENT = 0.004  # seconds that a frame waits for the computer


def ready_unasked(referee: Referee) -> bool:
    """True if the side to act had nothing to deploy, and is now ready."""
    side = referee.to_act
    if idle := bool(side and not (referee.round or side in referee.scene.mission.deploy)):
        referee.submit(Role(side), Ready())
    return idle


class Thinker:
    """Asks the computer on another thread, so that the window never waits for it."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._asked: tuple[object, Job[Choice]] | None = None

    def play_one(self) -> bool:
        """Let the computer give one order, if it has made up its mind."""
        latest = self._referee.entries[-1:]

        def ask(think: Computer, view: View) -> Choice | None:
            if latest != self._referee.entries[-1:]:
                return None  # that one must be shown first
            if self._asked is None or self._asked[0] != latest:
                self._asked = latest, Job(lambda _progress: think(view))
            # A moment's wait saves a whole frame when the answer is quick, as most are.
            with suppress(TimeoutError):
                return self._asked[1].future.result(timeout=MOMENT)
            return None

        self._referee.advance(ask)
        return latest != self._referee.entries[-1:]
