"""Writes that nobody asked for and that failed. Each is tried again, and shown until it works."""

from collections.abc import Callable

from tactics.formats.files import cause_of, unwritable
from tactics.system import settings
from tactics.system.errors import TacticsError
from tactics.system.i18n import _

_RETRY_EVERY = 3  # seconds


class Backlog:
    def __init__(self) -> None:
        self._failed: dict[object, tuple[Callable[[], object], Exception]] = {}
        self._waited = 0.0

    def attempt(
        self, owner: object, write: Callable[[], object], again: Callable[[], object] | None = None
    ) -> bool:
        """`again` is for a write that is not simply repeated; it must lead back here."""
        try:
            write()
        except (TacticsError, OSError) as error:
            self._failed[owner] = again or (lambda: self.attempt(owner, write)), error
            return False
        self.drop(owner)
        return True

    def drop(self, owner: object) -> None:
        self._failed.pop(owner, None)

    def tick(self, seconds: float) -> None:
        self._waited = self._waited + seconds if self._failed or settings.failure() else 0
        if self._waited >= _RETRY_EVERY:
            self._waited = 0
            for again, _error in list(self._failed.values()):
                again()
            if settings.failure():
                settings.store()

    @property
    def work_at_risk(self) -> bool:
        return bool(self._failed)

    @property
    def problems(self) -> list[str]:
        found = [
            _("The autosave failed: {cause}").format(cause=_told(error))
            for _again, error in self._failed.values()
        ]
        if error := settings.failure():
            text = _("Settings and finished lessons are not saved: {cause}")
            path = settings.data_folder() / "settings.json"
            found.append(text.format(cause=unwritable(path, error)))
        return found


def _told(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return str(unwritable(error.filename, error))
    return cause_of(error)
