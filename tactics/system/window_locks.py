"""Which autosaves belong to a window that is still open.

An autosave's name ends in the tag of its sitting, and the window holds a lock of that name.
"""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from tactics.system.disk import locked
from tactics.system.settings import data_folder

_held: dict[Path, ExitStack] = {}


def tag_of(autosave: Path) -> str:
    return autosave.stem.rpartition("-")[2]


def _lock(tag: str) -> Path:
    return data_folder() / "locks" / f"{tag}.lock"


def claim(tag: str) -> None:
    if (path := _lock(tag)) not in _held:
        with suppress(OSError), ExitStack() as stack:  # the autosave matters more than its lock
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(path, patience=0.2))
            _held[path] = stack.pop_all()


def release(tag: str) -> None:
    if stack := _held.pop(_lock(tag), None):
        stack.close()


def is_elsewhere(tag: str) -> bool:
    path = _lock(tag)
    try:
        if path not in _held and path.exists():
            with locked(path):
                pass
    except OSError as error:
        return isinstance(error, TimeoutError)
    return False


def free(autosaves: Iterable[Path]) -> list[Path]:
    """Those that no other window is working on, newest first."""
    paths = sorted(autosaves, reverse=True)
    taken = set(filter(is_elsewhere, set(map(tag_of, paths))))
    return [path for path in paths if tag_of(path) not in taken]
