"""A fight being played: whose eyes it is seen through, the computer's turns, and the autosaves."""

from contextlib import suppress
from pathlib import Path

from tactics import ai
from tactics.engine.skirmish.commands import Order
from tactics.engine.skirmish.match import HUMAN, Match, Why
from tactics.engine.skirmish.state import Fight
from tactics.formats import fight as saves
from tactics.i18n import _
from tactics.ui.storage import folders
from tactics.ui.toolkit.jobs import Job

_KEPT_OF_ONE_FIGHT, _KEPT = 5, 60


def autosaves() -> list[Path]:
    """Newest first."""
    try:
        return sorted(folders.data("fights").glob(f"*{saves.SUFFIX}"), reverse=True)
    except OSError:
        return []


def autosave(match: Match) -> Path:
    """Each is a new file, so that no autosave can spoil the ones before it."""
    tag = f"-{match.seed:x}{saves.SUFFIX}"
    about = (match.scene.title, _("Round {round}").format(round=match.fight.round))
    name = "-".join([folders.stamp(), *map(folders.file_name, about)])
    path = folders.data("fights") / f"{name}{tag}"
    saves.save_fight(match, path)
    every = autosaves()
    own = [old for old in every if old.name.endswith(tag)]
    for old in (*own[_KEPT_OF_ONE_FIGHT:], *every[_KEPT:]):
        with suppress(OSError):
            old.unlink()
    return path


class Thinker:
    """Asks the computer on another thread, so that the window never waits for it."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._asked: tuple[Fight, Job[tuple[Order, Why | None]]] | None = None

    def poll(self) -> tuple[Order, Why | None] | None:
        match, fight = self._match, self._match.fight
        if self._asked is None or self._asked[0] is not fight:
            side = fight.side_to_act
            level, view = match.player(side), fight.view(side)
            level = level if level in ai.LEVELS else ai.LEVELS[-1]
            self._asked = fight, Job(lambda _progress: ai.decide(level, view, match.seed))
        # A moment's wait saves a whole frame when the answer is quick, as most are.
        with suppress(TimeoutError):
            return self._asked[1].future.result(timeout=0.004)
        return None


def humans(match: Match) -> list[str]:
    return [side for side in match.fight.scene.sides if match.player(side) == HUMAN]
