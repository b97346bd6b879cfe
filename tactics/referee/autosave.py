"""The autosaves of a fight that is being played."""

import secrets
from concurrent.futures import wait
from contextlib import suppress
from copy import copy
from pathlib import Path

from tactics.engine.skirmish.commands import EndTurn, Ready
from tactics.formats.fight import SUFFIX
from tactics.referee.backlog import Backlog
from tactics.referee.referee import Referee
from tactics.referee.saves import save_fight
from tactics.system import folders, window_locks
from tactics.system.i18n import _
from tactics.system.jobs import Job
from tactics.system.settings import data_folder

_KEPT_OF_ONE_FIGHT, _KEPT = 5, 60
_WITHIN_A_TURN = 2  # seconds until an order that ends no turn is saved


def autosaves() -> list[Path]:
    """Newest first, without those that another window is playing."""
    try:
        return window_locks.free(folders.data("fights").glob(f"*{SUFFIX}"))
    except OSError:
        return []


def _prune(newest: Path) -> None:
    """Only earlier rounds go. A fight's last state may be its only copy, and always stays."""
    every, tag = window_locks.free(newest.parent.glob(f"*{SUFFIX}")), window_locks.tag_of(newest)
    own = [path for path in every if window_locks.tag_of(path) == tag and path != newest]
    last = {window_locks.tag_of(path): path for path in reversed(every)}.values()
    for old in {*own[_KEPT_OF_ONE_FIGHT - 1 :], *set(every[_KEPT:]).difference(last)} - {newest}:
        with suppress(OSError):
            old.unlink()


class Autosaver:
    """Writes on another thread. Each save is a new file, which then stands for its round."""

    def __init__(self, referee: Referee, backlog: Backlog) -> None:
        self._referee, self._backlog = referee, backlog
        # A tag of its own, or playing on from an earlier round would prune the way it first went.
        self._tag = f"{referee.seed:x}_{secrets.token_hex(3)}"
        self._taken, self._waited = self._copy(), 0.0
        self._job: Job[None] | None = None
        self._last: tuple[int, Path] | None = None  # the round and its file
        self._safe = not referee.entries  # whether what was last taken is on disk

    def _copy(self) -> Referee:
        taken = copy(self._referee)
        taken.entries = list(taken.entries)
        return taken

    @property
    def _changed(self) -> bool:
        now, then = self._referee.entries, self._taken.entries
        same = len(now) == len(then) and (not now or now[-1] is then[-1])
        same &= self._referee.players == self._taken.players
        return not same or self._referee.mastered != self._taken.mastered

    def _take(self) -> None:
        self._taken, self._waited = self._copy(), 0

    def _start(self) -> None:
        if self._job:
            return
        self._take()
        fight, last = self._copy(), self._last
        fight.record_undoing(looked=fight.mastered)
        when = _("Free play") if fight.free else _("Round {round}").format(round=fight.round)
        about = (fight.scene.title, when)
        name = "-".join([folders.stamp(), *map(folders.file_name, about), self._tag])
        path = data_folder() / "fights" / f"{name}{SUFFIX}"
        window_locks.claim(self._tag)

        def write(_progress: object) -> None:
            path.parent.mkdir(parents=True, exist_ok=True)
            save_fight(fight, path)
            self._last = fight.round, path
            with suppress(OSError):
                if last and last[0] == fight.round:
                    last[1].unlink(missing_ok=True)
                _prune(path)

        self._job, self._safe = Job(write), False

    def _finish(self) -> None:
        if job := self._job:
            wait([job.future])
            self._job = None
            self._safe = self._backlog.attempt(self, job.future.result, again=self._start)

    def tick(self, seconds: float) -> None:
        if self._job and not self._job.running:
            self._finish()
        if self._changed:
            self._waited += seconds
            new = self._referee.entries[len(self._taken.entries) :]
            turn_over = any(isinstance(entry.order, EndTurn | Ready) for entry in new)
            if turn_over or self._waited >= _WITHIN_A_TURN:
                self._start()

    def catch_up(self) -> bool:
        """Wait until the fight as it stands is on disk. False if that fails."""
        self._finish()
        if self._changed or not self._safe:
            self._start()
            self._finish()
        return self._safe

    @property
    def path(self) -> Path | None:
        return self._last[1] if self._last else None

    def saved_by_hand(self) -> None:
        """Then it does not matter if no autosave can be made."""
        if not self.catch_up():
            self._safe, self._last = True, None
            self._backlog.drop(self)

    def close(self) -> None:
        self._finish()
        self._backlog.drop(self)
        window_locks.release(self._tag)
