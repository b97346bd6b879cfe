"""Autosaves of a scene that is being edited, and the offer to recover one."""

import secrets
from contextlib import suppress
from pathlib import Path

from tactics.formats.load import Opened
from tactics.formats.save import save
from tactics.model.scene import Scene
from tactics.system import folders, window_locks

_KEPT_OF_ONE_SCENE, _KEPT = 8, 80
_UNSETTLED = ".unsaved"  # an empty file beside the newest autosave of work that nobody has saved


def every() -> list[Path]:
    """Newest first, without those of another open window."""
    try:
        return window_locks.free(folders.data("autosaves").glob("*.toml"))
    except OSError:
        return []


def settle(draft: Path) -> None:
    if not window_locks.is_elsewhere(window_locks.tag_of(draft)):
        with suppress(OSError):
            draft.with_suffix(_UNSETTLED).unlink()


class Drafts:
    """The autosaves of one sitting with one scene. Each is a new file."""

    def __init__(self, recovered: Path | None = None) -> None:
        self._tag = f"-{secrets.token_hex(3)}.toml"
        self.newest = recovered
        if recovered:
            window_locks.claim(window_locks.tag_of(recovered))

    def write(self, scene: Scene, source: Opened) -> Path:
        title = folders.file_name(scene.title or folders.told(source.path)[0])
        name = f"{folders.stamp()}-{title}"
        window_locks.claim(window_locks.tag_of(Path(self._tag)))
        path = save(scene, folders.data("autosaves") / f"{name}{self._tag}", source).path
        path.with_suffix(_UNSETTLED).touch()
        self._settle_newest()
        self.newest, drafts = path, every()
        own = [draft for draft in drafts if draft.name.endswith(self._tag)]
        for old in (*own[_KEPT_OF_ONE_SCENE:], *drafts[_KEPT:]):
            if not old.with_suffix(_UNSETTLED).exists():
                with suppress(OSError):
                    old.unlink()
        return path

    def _settle_newest(self) -> None:
        if self.newest:
            settle(self.newest)
            if not self.newest.name.endswith(self._tag):
                window_locks.release(window_locks.tag_of(self.newest))

    def settle(self) -> None:
        """The work is saved or given up. Its autosaves stay, but are not offered."""
        self._settle_newest()
        window_locks.release(window_locks.tag_of(Path(self._tag)))
