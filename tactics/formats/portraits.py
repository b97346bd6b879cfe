"""Portraits: made from any image, and named by a file, kept beside it or held inside it."""

import base64
import hashlib
import io
import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tactics.formats import naming
from tactics.formats.files import FileError, free_name, read_bytes, write_atomically
from tactics.formats.metadata import without_metadata
from tactics.formats.survey import Remark
from tactics.model.figure import Figure
from tactics.model.portrait import SIDE, Portrait
from tactics.system.contexts import setting
from tactics.system.errors import shown
from tactics.system.i18n import _

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST = 8192  # pixels along the side of a square image
_HELD = "data:image/webp;base64,"
_PLAIN = {"loop", "background", "timestamp", "duration"}  # what Pillow reports of any WebP
_cropped: dict[bytes, bytes] = {}  # by the file's digest, since saving reads each file again
_album: ContextVar[Mapping[str, Portrait] | None] = ContextVar("album", default=None)


@cache
def _kinds() -> dict[str, str]:
    """Pillow's formats by suffix, without PostScript, which is a program."""
    from PIL import Image as Pillow  # noqa: PLC0415 - slow, and most scenes have no portrait

    known = Pillow.registered_extensions().items()
    return {suffix: kind for suffix, kind in known if kind in Pillow.OPEN and kind != "EPS"}


def suffixes() -> tuple[str, ...]:
    return tuple(dict.fromkeys((".png", ".jpg", ".webp", *_kinds())))


def _square(image: "Image") -> bytes:
    from PIL import ImageOps  # noqa: PLC0415

    image.load()
    with suppress(Exception):  # bad metadata costs no picture
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would cut off
        image = image.convert("I").point(lambda value: value * (1 / 257))
    # A face is more often above the middle than below it.
    square = ImageOps.fit(image.convert("RGBA"), (SIDE, SIDE), centering=(0.5, 0.25))
    square.info.clear()
    square.save(file := io.BytesIO(), "webp", quality=88)
    return file.getvalue()


def _crop(data: bytes, path: Path) -> bytes:
    from PIL import Image as Pillow  # noqa: PLC0415

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Pillow.open(io.BytesIO(data), formats=list(dict.fromkeys(_kinds().values())))
            image.draft(None, (2 * SIDE, 2 * SIDE))
            if image.width * image.height > _MOST**2:
                raise Pillow.DecompressionBombError
            ours = (image.format, image.size) == ("WEBP", (SIDE, SIDE)) and len(data) < SIDE**2 * 4
            if ours and image.info.keys() <= _PLAIN:
                image.load()
                return without_metadata(data)  # packed again, it would lose with every save
            return _square(image)
    except Pillow.DecompressionBombError:
        cause = _("it is over the limit of {limit} × {limit} pixels.").format(limit=_MOST)
    except Exception:  # each of Pillow's readers fails in its own way
        cause = _("it is no picture, or a damaged one.")
    raise FileError(path, "", cause)


def _image(data: bytes, path: Path) -> bytes:
    digest = hashlib.sha256(data).digest()
    if digest not in _cropped:
        _cropped[digest] = _crop(data, path)
    return _cropped[digest]


def read(path: Path, *, outside: bool = False) -> Portrait:
    """Raises FileError."""
    return Portrait(_image(read_bytes(path), path), source=naming.real(path), outside=outside)


class Reader:
    """Finds the portraits that one file names, inside `naming.opening`. None is an error."""

    def __init__(self, path: Path) -> None:
        self._path, self._found = path, dict(_album.get() or {})
        self.remarks: list[Remark] = []

    def _read(self, name: str) -> Portrait:
        if name.startswith(_HELD):
            try:
                data = base64.b64decode(name.removeprefix(_HELD))
            except ValueError:
                data = b""
            return Portrait(_image(data, self._path))
        path = naming.follow(name, self._path, "portrait")
        return read(path, outside=naming.judged_outside(path))

    def __call__(self, name: str) -> Portrait | None:
        if name.strip() and name not in self._found:
            try:
                self._found[name] = self._read(name)
            except FileError as error:
                warning = _("A portrait is left out: {cause}").format(cause=error)
                self.remarks.append(Remark("warning", warning))
                self._found[name] = self._unread(name)
        return self._found.get(name)

    def _unread(self, name: str) -> Portrait:
        """Its file is kept in full, so that a save in any folder can name it."""
        if name.startswith(_HELD) or naming.on_a_share(name.strip()):
            return Portrait(b"", name)
        path = naming.real(naming.located(name, self._path))
        return Portrait(b"", str(path), path)

    def album(self, held: Mapping[str, str]) -> dict[str, Portrait]:
        """From a file's own table of portraits, whose keys can be named from now on."""
        album = {key: found for key, name in held.items() if (found := self(name))}
        self._found |= album
        return album


def holding(album: Mapping[str, Portrait]) -> AbstractContextManager[object]:
    """Inside, a scenario and orders can name these by their keys."""
    return setting(_album, album)


def known(key: str, figures: Iterable[Figure]) -> Portrait:
    """An order never makes the program read a file: it names a portrait that is in the fight."""
    album = {f.portrait.key: f.portrait for f in figures if f.portrait} | dict(_album.get() or {})
    if key not in album:
        raise ValueError(_("{value} is no portrait in this fight.").format(value=shown(key)))
    return album[key]


def _shows(path: Path, portrait: Portrait) -> bool:
    try:
        return read(path) == portrait
    except FileError:
        return False


def referred_to(portrait: Portrait, file: Path) -> str:
    """Its name in `file` if nothing is copied. One that has no file of its own is held."""
    if portrait.source:
        return naming.relative(portrait.source, file)
    return held(portrait)


def held(portrait: Portrait) -> str:
    return portrait.unread or _HELD + base64.b64encode(portrait.image).decode()


def _place_beside(portrait: Portrait, file: Path) -> Path:
    source, folder = portrait.source, file.parent
    if source and source.is_relative_to(naming.real(folder)) and _shows(source, portrait):
        return source
    stem = source.stem if source else "portrait"
    return free_name(folder, stem, ".webp", lambda it: not it.is_symlink() and _shows(it, portrait))


def needs_a_copy(portrait: Portrait, file: Path) -> bool:
    return bool(portrait.image) and not os.path.lexists(_place_beside(portrait, file))


def kept_beside(portrait: Portrait, file: Path, *, from_outside: bool) -> str:
    """Its name in `file`, after it is copied into that folder if need be and allowed."""
    if portrait.unread:
        return referred_to(portrait, file)
    place = _place_beside(portrait, file)
    if not os.path.lexists(place):
        if portrait.outside and not from_outside:
            return referred_to(portrait, file)
        write_atomically(place, portrait.image)
    return naming.relative(place, file)
