"""Work to come back to: autosaves and the files that were last opened, in one list."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path

from tactics.formats import fight
from tactics.referee import autosave
from tactics.system import folders, settings, window_locks
from tactics.system.i18n import LANGUAGES, _, speaking


@dataclass(frozen=True)
class RecentWork:
    path: Path
    title: str
    detail: str  # how far a fight has come, or where a file lies
    time: datetime
    icon: str
    earlier: tuple["RecentWork", ...] = ()  # older autosaves of the same work, newest first
    settled: bool = False  # an autosave of a scene that was saved or given up afterwards

    @property
    def facts(self) -> str:
        return " · ".join(filter(None, (self._when(), self.detail)))

    def _when(self) -> str:
        clock = f"{self.time:%H:%M}"
        match (date.today() - self.time.date()).days:
            case 0:
                return _("Today, {time}").format(time=clock)
            case 1:
                return _("Yesterday, {time}").format(time=clock)
        return f"{self.time:%Y-%m-%d}, {clock}"


def _modified(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime)


def _stages() -> list[str]:
    """Patterns for how far a fight has come, in whichever language it was saved."""
    found = []
    for code in LANGUAGES:
        with speaking(code):
            found += [_("Round {round}").format(round=r"\d+"), _("Free play")]
    return found


def _autosave(path: Path) -> RecentWork:
    """Told from its name alone, since reading a long fight takes seconds."""
    title = folders.told(path)[0]
    if path.suffix != fight.SUFFIX:
        unsaved = autosave.is_unsaved(path)
        detail = _("Unsaved changes") if unsaved else _("Autosave")
        return RecentWork(path, title, detail, _modified(path), "edit", settled=not unsaved)
    if found := re.fullmatch(rf"(.+) ({'|'.join(_stages())})", title):
        return RecentWork(path, found[1], found[2], _modified(path), "melee")
    return RecentWork(path, title, _("Autosave"), _modified(path), "melee")


def _autosaved_work() -> list[RecentWork]:
    versions: dict[tuple[str, str], list[RecentWork]] = {}
    for path in autosave.every():
        with suppress(OSError):
            work = _autosave(path)
            # A fight that is resumed gets a new tag, which begins with the same seed.
            seed = window_locks.tag_of(path).partition("_")[0]
            versions.setdefault((seed, work.title), []).append(work)
    return [replace(newest, earlier=tuple(older)) for newest, *older in versions.values()]


def _opened_files() -> list[RecentWork]:
    current, found = settings.current(), []
    for name in current.recent:
        path = Path(name)
        with suppress(OSError, ValueError):  # it has been moved, or its drive is not there
            time = _modified(path)
            with suppress(KeyError, TypeError, ValueError, OverflowError):
                time = datetime.fromtimestamp(current.opened[name])
            icon = "melee" if path.suffix.lower() == fight.SUFFIX else "file"
            found.append(RecentWork(path, path.name, path.parent.name, time, icon))
    return found


def recent_work() -> list[RecentWork]:
    """The latest first, without what another window is working on."""
    found = [*_autosaved_work(), *_opened_files()]
    return sorted(found, key=lambda work: (not work.settled, work.time), reverse=True)
