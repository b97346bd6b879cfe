"""A fight being played: the computer's turns, and the autosaves."""

from contextlib import suppress
from pathlib import Path

from tactics.engine.skirmish.view import View
from tactics.formats.fight import SUFFIX
from tactics.i18n import _
from tactics.referee.referee import Choice, Computer, Referee
from tactics.referee.saves import save_fight
from tactics.ui.storage import folders
from tactics.ui.toolkit.jobs import Job

_KEPT_OF_ONE_FIGHT, _KEPT = 5, 60


def autosaves() -> list[Path]:
    """Newest first."""
    try:
        return sorted(folders.data("fights").glob(f"*{SUFFIX}"), reverse=True)
    except OSError:
        return []


def autosave(referee: Referee) -> Path:
    """Each is a new file, so that no autosave can spoil the ones before it."""
    tag = f"-{referee.seed:x}{SUFFIX}"
    about = (referee.scene.title, _("Round {round}").format(round=referee.round))
    name = "-".join([folders.stamp(), *map(folders.file_name, about)])
    path = folders.data("fights") / f"{name}{tag}"
    save_fight(referee, path)
    every = autosaves()
    own = [old for old in every if old.name.endswith(tag)]
    for old in (*own[_KEPT_OF_ONE_FIGHT:], *every[_KEPT:]):
        with suppress(OSError):
            old.unlink()
    return path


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
                return self._asked[1].future.result(timeout=0.004)
            return None

        self._referee.advance(ask)
        return latest != self._referee.entries[-1:]
