"""The picture files of a map. They are measured here, and decoded only when painted."""

import base64
import re
from dataclasses import dataclass
from pathlib import Path

from tactics.formats import pictures
from tactics.formats.files import FileError, read_bytes
from tactics.formats.naming import Finder
from tactics.formats.tiled.node import Node
from tactics.formats.tiled.notes import Notes
from tactics.model import limits
from tactics.model.backdrop import Image
from tactics.system.i18n import _

_UNMEASURED = (".tga", ".tif", ".tiff", ".svg", ".qoi", ".pcx", ".xpm")


@dataclass(frozen=True)
class TileImage:
    image: Image
    width: int
    height: int


class Images:
    def __init__(self, notes: Notes, finder: Finder) -> None:
        self.notes, self.finder = notes, finder
        self._sheets: dict[Node, TileImage | None] = {}
        self._images: dict[tuple[bytes, object], Image] = {}
        self._files: dict[Path, bytes] = {}
        self._bytes = 0

    def of(self, node: Node) -> TileImage | None:
        """The image of a tileset, a tile or an image layer."""
        if node not in self._sheets:
            self._sheets[node] = self._sheet(node)
        return self._sheets[node]

    def _sheet(self, node: Node) -> TileImage | None:
        if "image" not in node and "imagedata" not in node:
            return None
        name, data = node.text("image").replace("\\", "/"), self._data(node)
        suffix, size = pictures.header(data)
        if not suffix and name.lower().endswith(_UNMEASURED):
            size = node.whole("imagewidth"), node.whole("imageheight")
        if not data or pictures.size_fault(*size):
            self.notes.missing_images[name.rpartition("/")[2] or node.text("name")] = None
            return None
        colour = None
        if found := re.fullmatch(r"#?(?:..)?([0-9a-fA-F]{6})", node.text("transparentcolor")):
            red, green, blue = bytes.fromhex(found[1])
            colour = red, green, blue
        return TileImage(self._images.setdefault((data, colour), Image(data, colour)), *size)

    def _data(self, node: Node) -> bytes:
        try:
            if isinstance(embedded := node.data.get("imagedata"), str):
                return base64.b64decode(embedded)
            path = self.finder.find(node.text("image"), node.path, "picture")
            if path is None:
                return b""
            if path not in self._files:
                self._files[path] = read_bytes(path)
                self._bytes += len(self._files[path])
        except (FileError, ValueError):
            return b""
        if self._bytes > limits.FILE_BYTES:
            cause = _("the images together are over the limit of {limit} MB.")
            raise node.error(cause.format(limit=limits.FILE_BYTES >> 20))
        return self._files[path]
