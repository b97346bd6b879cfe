"""One file naming another: where the name leads, and whether that is outside its folder.

A reader calls `follow` inside `opening`. What it found goes with the scene, as `Scene.named`.
"""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from tactics.formats.files import FileError
from tactics.formats.values import folded
from tactics.model.named import Named, Use, outside
from tactics.model.scene import Scene
from tactics.system import bundled
from tactics.system.contexts import setting
from tactics.system.errors import shown
from tactics.system.folders import is_autosave
from tactics.system.i18n import _, ngettext

_RECORD = "\n# autosave 1, named files: "
_Rows = list[tuple[str, Use, bool]]


def real(path: Path) -> Path:
    """Unlike `Path.resolve`, this takes a loop of links, and a name that no file can have."""
    if "\0" in str(path) or on_a_share(str(path)):  # resolving would call that computer
        return Path(os.path.abspath(path))  # noqa: PTH100 - drops ".." without the disk
    return Path(os.path.realpath(path))


def lies_outside(path: Path, folder: Path) -> bool:
    homes = (folder, bundled.MAPS, bundled.ASSETS)
    return not any(real(path).is_relative_to(real(home)) for home in homes)


def on_a_share(name: str) -> bool:
    """Whether Windows would take it for another computer or a device."""
    return name.replace("\\", "/").startswith(("//", "/??/"))


def _computer(name: str) -> str | None:
    return name.replace("\\", "/").split("/")[2].casefold() if on_a_share(name) else None


class Opening:
    """What is named while one file is read, by it or by the files that it names."""

    def __init__(self, path: Path, recorded: Sequence[Named]) -> None:
        self._path, self._before = path, {each.path: each.outside for each in recorded}
        # An autosave may hold a board itself, and no longer name the map that it came from.
        self._named = {each: None for each in recorded if each.outside and each.use == "board"}

    def is_outside(self, path: Path) -> bool:
        return self._before.get(real(path), lies_outside(path, self._path.parent))

    def add(self, path: Path, use: Use) -> None:
        if os.path.isfile(path):  # noqa: PTH113 - nothing else is read, and this never raises
            self._named[Named(real(path), use, self.is_outside(path))] = None

    def onto(self, scene: Scene) -> Scene:
        named, backdrop = list(self._named), scene.board.backdrop
        maps = [each for each in named if each.use == "board"]
        if backdrop and real(backdrop.source) in (real(self._path), *(m.path for m in maps)):
            named += [replace(each, use="picture") for each in maps]
        if backdrop and real(backdrop.source) == real(self._path):  # an autosave will name it
            named.append(Named(real(self._path), "picture", False))
        return replace(scene, named=tuple(dict.fromkeys(named)))


_opening: ContextVar[Opening] = ContextVar("opening")


def opening(path: Path, recorded: Sequence[Named] = ()) -> AbstractContextManager[Opening]:
    return setting(_opening, Opening(path, recorded))


def located(name: str, naming: Path) -> Path:
    """Where a name in the file `naming` leads. The disk is not touched."""
    return naming.parent / name.strip().replace("\\", "/")


def judged_outside(path: Path) -> bool:
    return os.path.isfile(path) and _opening.get().is_outside(path)  # noqa: PTH113


def refuse_other_computers(name: str, naming: Path) -> None:
    """Windows would sign in there as the user, merely to see whether the file exists."""
    if on_a_share(name.strip()) and _computer(name.strip()) != _computer(str(naming)):
        raise FileError(shown(name), "", _("it lies on another computer; copy it to this one."))


def follow(name: str, naming: Path, use: Use) -> Path:
    refuse_other_computers(name, naming)
    _opening.get().add(path := located(name, naming), use)
    return path


class Finder:
    """Finds files whose paths were written on another system."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, Path]] = {}
        self._found: dict[tuple[Path, str], Path | None] = {}

    def find(self, name: str, naming: Path, use: Use) -> Path | None:
        name, folder = name.strip().replace("\\", "/"), naming.parent
        if (folder, name) not in self._found:
            # Opening a map must not call on another computer, as //server/share would.
            found = None if on_a_share(name) else self._walk(folder, name)
            self._found[folder, name] = found or self._walk(folder, name.rpartition("/")[2])
        if path := self._found[folder, name]:
            _opening.get().add(path, use)
        return path

    def _walk(self, place: Path, name: str) -> Path | None:
        try:
            for part in Path(name).parts:
                exact = place / part
                place = exact if exact.exists() else self._listing(place)[folded(part)]
            return place.resolve() if place.is_file() else None
        except (OSError, ValueError, KeyError, RuntimeError):
            return None

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._folders:
            self._folders[folder] = {folded(e.name): e for e in sorted(folder.iterdir())}
        return self._folders[folder]


def relative(target: Path, naming: Path) -> str:
    """The name by which the file `naming` finds another."""
    try:
        return Path(os.path.relpath(real(target), real(naming.parent))).as_posix()
    except (OSError, ValueError):  # on another drive
        return target.absolute().as_posix()


def listed(paths: Iterable[Path], between: str = ", ") -> str:
    """In full, and with nothing that could steer a terminal."""
    return between.join(text if text.isprintable() else repr(text) for text in map(str, paths))


def warning(paths: Sequence[Path]) -> str:
    text = ngettext(
        "It uses a file outside its own folder: {files}",
        "It uses files outside its own folder: {files}",
        len(paths),
    )
    return text.format(files=listed(paths))


def cautions(scene: Scene) -> list[str]:
    """For whoever opens a fight or a lesson: which of its files lie outside, or are missing."""
    lines = [warning(files)] if (files := outside((*scene.named, *scene.files))) else []
    if picture := scene.missing_picture:
        text = _("The picture is missing or damaged: {name}")
        lines.append(text.format(name=listed([picture.source])))
    for portrait in dict.fromkeys(figure.portrait for figure in scene.figures):
        if portrait and portrait.unread:
            name = listed([portrait.source]) if portrait.source else shown(portrait.unread)
            lines.append(_("A portrait is missing or damaged: {name}").format(name=name))
    return lines


def with_record(text: str, scene: Scene, path: Path) -> str:
    """An autosave lies far from the original, so its last line keeps how each file was judged."""
    if not is_autosave(path):
        return text
    rows = [(str(each.path), each.use, each.outside) for each in scene.named]
    return text + _RECORD + json.dumps(rows)


def without_record(text: str, path: Path) -> tuple[str, list[Named]]:
    """Anybody can type that line, so it is believed only among the user's own autosaves."""
    body, found, record = text.rpartition(_RECORD)
    if not found:
        return text, []
    try:
        rows = TypeAdapter(_Rows).validate_python(json.loads(record))
    except (ValueError, RecursionError):
        return text, []
    named = [Named(Path(name), use, judged) for name, use, judged in rows]
    return body, named if is_autosave(path) else []
