"""Tiled's two notations, both read into the shape of its JSON, and the files that they name."""

from pathlib import Path
from typing import Any, cast
from xml.parsers import expat

from tactics.formats import json_tables
from tactics.formats.files import FileError, read_text
from tactics.formats.survey import Limit
from tactics.formats.tiled.node import LINE, Node
from tactics.system.i18n import N_, _

DEPTH = Limit(100, N_("it is nested over the limit of {limit}."))
_Element = dict[str, Any]
_LAYERS = {"layer": "tilelayer", **{tag: tag for tag in ("objectgroup", "imagelayer", "group")}}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_TELLTALES = {"map": ("layers", "tilewidth"), "tileset": ("tilewidth",), "template": ("object",)}
_NOT_A = {
    "map": N_("this is not a Tiled map."),
    "tileset": N_("this is not a Tiled tileset."),
    "template": N_("this is not a Tiled template."),
}


def read(path: Path, kind: str) -> Node:
    """By content and not by suffix, since either notation is saved under any name."""
    text = read_text(path)
    start = text.lstrip()[:1]
    found: object = None
    data: _Element = {}
    if start == "<":
        found, data = _Xml(path).parse(text)
    elif start == "{":
        data = cast(_Element, json_tables.loaded(text, path))
        fits = all(key in data for key in _TELLTALES[kind])
        found = data.get("type", "map" if "layers" in data and fits else kind if fits else None)
    if found != kind:
        cause = _(_NOT_A[kind])
        if kind == "map" and found in ("tileset", "template"):
            cause = _("this is not a Tiled map but a part of one; open the map that uses it.")
        raise FileError(path, "", cause)
    return Node(data, path)


def _place(line: int, column: int) -> str:
    return _("line {line}, column {column}").format(line=line, column=column)


class _Xml:
    def __init__(self, path: Path) -> None:
        self.path, self.parser = path, expat.ParserCreate()
        self.open: list[tuple[str, _Element, list[str]]] = [("", {}, [])]
        self.root: tuple[str, _Element] = ("", {})
        self.skipped = 0

    def parse(self, text: str) -> tuple[str, _Element]:
        parser, body = self.parser, text.lstrip()
        self.skipped = text.count("\n", 0, len(text) - len(body))
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self._doctype
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        try:
            parser.Parse(body, True)
        except expat.ExpatError as error:
            cause = _("the XML is broken: {cause}.").format(cause=expat.ErrorString(error.code))
            place = _place(error.lineno + self.skipped, error.offset + 1)
            raise FileError(self.path, place, cause) from None
        return self.root

    def _here(self) -> str:
        parser = self.parser
        return _place(parser.CurrentLineNumber + self.skipped, parser.CurrentColumnNumber + 1)

    def _doctype(self, _name: str, _system: object, _public: object, declares: int) -> None:
        # Old maps name a DTD, which is never fetched. Declarations could expand without end.
        if declares:
            cause = _("it declares XML entities or other rules, which no Tiled map does.")
            raise FileError(self.path, self._here(), cause)

    def _start(self, tag: str, attributes: _Element) -> None:
        if len(self.open) > DEPTH.most:
            raise DEPTH.error(self.path, self._here())
        attributes[LINE] = self.parser.CurrentLineNumber + self.skipped
        self.open.append((tag, attributes, []))

    def _text(self, part: str) -> None:
        self.open[-1][2].append(part)

    def _end(self, _tag: str) -> None:
        tag, element, text = self.open.pop()
        above, parent, _text = self.open[-1]
        if not above:
            self.root = tag, element
        elif tag == "tile" and above in ("data", "chunk"):
            _append(parent, "data", element.get("gid", "0"))
        elif tag in _LAYERS and above in ("map", "group"):
            _append(parent, "layers", {**element, "type": _LAYERS[tag]})
        elif tag in _LISTS and above != "template":
            if tag == "chunk":
                element.setdefault("data", "".join(text))
            _append(parent, _LISTS[tag], element)
        elif tag == "data":
            parent.update({"data": "".join(text), **element})
        elif tag == "property":
            _append(parent, "properties", {"value": "".join(text), **element})
        elif tag == "properties":
            parent[tag] = element.get(tag)
        elif tag == "image":
            names = {"source": "image", "trans": "transparentcolor", "data": "imagedata"}
            names |= {"width": "imagewidth", "height": "imageheight"}
            parent.update({new: element[old] for old, new in names.items() if old in element})
        elif tag in ("polygon", "polyline"):
            parent[tag] = element.get("points", "")
        elif tag in ("ellipse", "capsule", "point"):
            parent[tag] = True
        else:
            parent[tag] = element


def _append(parent: _Element, key: str, item: object) -> None:
    if not isinstance(parent.get(key), list):
        parent[key] = []
    parent[key].append(item)
