"""Tilesets, their tiles, and the objects that stand on a map or within a tile."""

from bisect import bisect_right
from collections import ChainMap
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from tactics.formats.naming import Finder
from tactics.formats.survey import SEGMENTS
from tactics.formats.tiled import document, names, shapes
from tactics.formats.tiled.images import Images
from tactics.formats.tiled.node import Node
from tactics.formats.tiled.notes import Notes
from tactics.formats.tiled.shapes import Points
from tactics.model.geometry import Point
from tactics.model.named import Use
from tactics.model.terrain import Terrain
from tactics.system.errors import shown
from tactics.system.i18n import _

_NUMBER = 0x0FFFFFFF  # the four bits above it are flags
_ACROSS, _DOWN, _DIAGONAL = 1 << 31, 1 << 30, 1 << 29
_SHAPES = ("polygon", "polyline", "ellipse", "capsule", "point", "text")
_INHERITED = ("name", "width", "height", "rotation", "visible", "opacity", "gid", *_SHAPES)


class Collision(NamedTuple):
    points: Points  # the tile runs from 0 to 1
    meaning: names.Meaning
    fills: bool


class Tileset:
    def __init__(self, node: Node, library: "Library") -> None:
        self.node, self.library = node, library
        self.is_sheet = "image" in node or "imagedata" in node
        self.size = node.whole("tilewidth"), node.whole("tileheight")
        self.offset = node.child("tileoffset").number("x"), node.child("tileoffset").number("y")
        self.meaning = names.stated(node, library.notes)
        self.count = node.whole("tilecount") if self.is_sheet else 0
        self.to_grid = node.text("tilerendersize") == "grid"
        self.keeps_aspect = node.text("fillmode") == "preserve-aspect-fit"
        align = node.text("objectalignment").replace("unspecified", "") or "bottomleft"
        self.anchor = (
            0 if "left" in align else 1 if "right" in align else 0.5,
            0 if "top" in align else 1 if "bottom" in align else 0.5,
        )
        self.described = self._described()
        self._tiles: dict[int, TiledTile] = {}

    def _described(self) -> dict[int, Node]:
        node = self.node
        if isinstance(node.data.get("tiles"), list):
            return {tile.whole("id", None): tile for tile in node.children("tiles")}
        # Before Tiled 1.2, JSON had two tables with the tile's number for a key.
        tiles, properties = node.child("tiles"), node.child("tileproperties")
        return {
            int(key): Node(
                {"properties": properties.data.get(key), **tiles.child(key).data},
                node.path,
                tiles.child(key).trail,
            )
            for key in {**tiles.data, **properties.data}
            if key.isdecimal() and len(key) < 10
        }

    def fitting(self, pixels: int, axis: int) -> int:
        """How many tiles lie across or down an image. The file's own counts may be stale."""
        margin, spacing = self.node.whole("margin"), self.node.whole("spacing")
        side = self.size[axis] or self.library.grid[axis]
        return max((pixels - margin + spacing) // (side + spacing), 0)

    @cached_property
    def _cut(self) -> int:
        sheet = self.library.images.of(self.node)
        return self.fitting(sheet.width, 0) * self.fitting(sheet.height, 1) if sheet else 0

    def tile(self, number: int) -> "TiledTile | None":
        if number not in self._tiles:
            on_sheet = self.is_sheet and (
                number < self.count or not self.count or number < self._cut
            )
            if not on_sheet and number not in self.described:
                return None
            node = self.described.get(number) or Node({}, self.node.path)
            self._tiles[number] = TiledTile(self, number, node)
        return self._tiles[number]


@dataclass(frozen=True, eq=False)
class TiledTile:
    tileset: Tileset
    number: int
    node: Node

    @cached_property
    def meaning(self) -> names.Meaning:
        own = names.stated(self.node, self.tileset.library.notes) if self.node.data else None
        return names.first(own, names.inherited(self.tileset.meaning, self.node))

    @cached_property
    def size(self) -> tuple[int, int]:
        node, library = self.node, self.tileset.library
        width, height = self.tileset.size
        if not self.tileset.is_sheet:
            if sheet := library.images.of(node):
                width, height = sheet.width, sheet.height
            width = node.whole("width") or node.whole("imagewidth") or width
            height = node.whole("height") or node.whole("imageheight") or height
        return width or library.grid[0], height or library.grid[1]

    @cached_property
    def collisions(self) -> list[Collision]:
        found, library = [], self.tileset.library
        for node in self.node.child("objectgroup").children("objects"):
            thing = library.thing(node, within_tile=True)
            library.spend_points(thing)
            points = thing.outline() / self.size
            if (
                len(points) > 1
                and not thing.passable
                and thing.meaning in (None, *list(Terrain)[1:])
            ):
                found.append(Collision(points, thing.meaning, shapes.fills(points)))
        return found

    def frame(self, width: float, height: float) -> tuple[Point, Point]:
        """The top left corner and the size of the picture, when it is fitted into a box."""
        across, down = width / self.size[0], height / self.size[1]
        if self.tileset.keeps_aspect:
            across = down = min(across, down)
        size, (x, y) = (self.size[0] * across, self.size[1] * down), self.tileset.offset
        return (x * across + (width - size[0]) / 2, y * down + (height - size[1]) / 2), size


class Flipped(NamedTuple):
    tile: TiledTile
    across: bool
    down: bool
    diagonal: bool

    def in_square(self) -> tuple[Point, Point]:
        """Corner and size in squares. A large tile stands on its square's bottom left corner."""
        across, down = grid = self.tile.tileset.library.grid
        box = grid if self.tile.tileset.to_grid else self.tile.size
        (x, y), (width, height) = self.tile.frame(*box)
        bottom = down - box[1] + y + height
        if self.diagonal:
            width, height = height, width
        return (x / across, (bottom - height) / down), (width / across, height / down)

    def laid(self, points: Points, corner: Point, size: Point) -> Points:
        """A collision shape, flipped as the picture is."""
        points = points[:, ::-1] if self.diagonal else points
        return np.where((self.across, self.down), 1 - points, points) * size + corner


@dataclass(frozen=True, eq=False)
class Thing:
    """An object, with what its template and its tile add. Its measures are pixels."""

    node: Node
    properties: Node
    meaning: names.Meaning
    corners: Points | None
    flipped: Flipped | None
    passable: bool  # it is no wall, whatever its tile or its layer says

    @property
    def at(self) -> Point:
        return self.node.number("x"), self.node.number("y")

    @property
    def size(self) -> Point:
        width, height = self.flipped.tile.size if self.flipped else (0, 0)
        return self.node.number("width") or width, self.node.number("height") or height

    def frame(self, tile: TiledTile) -> tuple[Point, Point]:
        (width, height), anchor = self.size, tile.tileset.anchor
        (x, y), size = tile.frame(width, height)
        return (x - anchor[0] * width, y - anchor[1] * height), size

    def placed(self, points: Points) -> Points:
        return shapes.turned(points, self.node.number("rotation")) + self.at

    def outline(self) -> Points:
        width, height = self.size
        if self.flipped:
            corner, size = self.frame(self.flipped.tile)
            return self.placed(shapes.box(*size) + corner)
        if self.corners is not None:
            return self.placed(self.corners)
        if width and height and self.node.switch("ellipse"):
            return self.placed(shapes.rounded(width, height, (width / 2, height / 2)))
        if width and height and self.node.switch("capsule"):
            radius = min(width, height) / 2
            return self.placed(shapes.rounded(width, height, (radius, radius)))
        points = shapes.box(0, 0) if self.node.switch("point") else shapes.box(width, height)
        # A tile from no known tileset still stands on its bottom left corner.
        return self.placed(points - (0, height) if self.node.whole("gid", 0, -(2**31)) else points)


class Library:
    """All that a map refers to. Each file is read once, and may name only a simpler kind."""

    def __init__(self, root: Node, notes: Notes, use: Use) -> None:
        self.notes, self._use, self._finder = notes, use, Finder()
        self.images = Images(notes, self._finder)
        self.grid = root.whole("tilewidth", None, 1), root.whole("tileheight", None, 1)
        self._tilesets: dict[Path, Tileset] = {}
        self._templates: dict[Path, Thing] = {}
        self._points = 0
        self._own = self._numbered(root.children("tilesets"))

    def _file(self, node: Node, key: str) -> Path:
        if found := self._finder.find(node.text(key), node.path, self._use):
            return found
        cause = _("the file {name} is missing; the map cannot be read without it.")
        raise node.error(cause.format(name=shown(node.text(key))))

    def _numbered(self, entries: list[Node]) -> list[tuple[int, Tileset]]:
        found = [(entry.whole("firstgid", 1), self._tileset(entry)) for entry in entries]
        return sorted(found, key=lambda pair: pair[0])

    def _tileset(self, entry: Node) -> Tileset:
        # A source such as :/automap-tiles.tsx is built into Tiled.
        if "source" not in entry or entry.text("source").startswith((":/", "qrc:")):
            return Tileset(entry, self)
        path = self._file(entry, "source")
        if path not in self._tilesets:
            node = document.read(path, "tileset")
            if "source" in node:
                raise node.error(_("a tileset file cannot refer to itself or to another."))
            self._tilesets[path] = Tileset(node, self)
        return self._tilesets[path]

    def tile(self, gid: int, among: list[tuple[int, Tileset]] | None = None) -> Flipped | None:
        among, number = self._own if among is None else among, gid & _NUMBER
        if not number:
            return None
        index = bisect_right(among, number, key=lambda pair: pair[0]) - 1
        if index >= 0 and (tile := among[index][1].tile(number - among[index][0])):
            return Flipped(tile, bool(gid & _ACROSS), bool(gid & _DOWN), bool(gid & _DIAGONAL))
        self.notes.unknown_tiles[str(number)] = None
        return None

    def spend_points(self, thing: Thing) -> None:
        """A template can put a long outline into a tile any number of times."""
        self._points += 1 if thing.corners is None else len(thing.corners)
        SEGMENTS.check(self._points / 2, thing.node.path)

    def thing(self, node: Node, *, within_tile: bool = False) -> Thing:
        base = self._template(node) if "template" in node else None
        return self._thing(node, base, [] if within_tile else self._own)

    def _template(self, user: Node) -> Thing:
        path = self._file(user, "template")
        if path not in self._templates:
            root = document.read(path, "template")
            node = root.child("object")
            if "template" in node:
                raise node.error(_("a template cannot refer to itself or to another."))
            among = self._numbered([root.child("tileset")] if "tileset" in root else [])
            self._templates[path] = self._thing(node, None, among)
        return self._templates[path]

    def _thing(self, node: Node, base: Thing | None, among: list[tuple[int, Tileset]]) -> Thing:
        corners, meaning = shapes.corners(node), names.stated(node, self.notes)
        flipped = self.tile(node.whole("gid", 0, -(2**31)), among)
        sources, merged = [node.properties], node
        passable = meaning is None and names.passable(node)
        if base:
            reshaped = any(key in node for key in _SHAPES)
            kept = {k: base.node.data[k] for k in _INHERITED if k in base.node}
            kept = {k: value for k, value in kept.items() if not (reshaped and k in _SHAPES)}
            merged = Node({**kept, **node.data}, node.path, node.trail)
            corners = corners if reshaped else base.corners
            flipped = flipped if "gid" in node else base.flipped
            # A class of its own replaces the template's class, but not its properties.
            by_class = "type" not in node and "class" not in node
            given = names.stated(base.node, self.notes, by_class=by_class)
            meaning = names.first(meaning, names.inherited(given, node))
            passable |= meaning is None and base.passable
            sources.append(base.properties)
        if flipped:
            meaning = names.first(meaning, flipped.tile.meaning)
            sources.append(flipped.tile.node.properties)
        if passable and meaning is Terrain.WALL:
            meaning = None
        # Chained, not copied: a template may have many properties and many users.
        chain = ChainMap(*(cast(dict[str, Any], source.data) for source in sources))
        properties = Node(chain, node.path, sources[0].trail)
        return Thing(merged, properties, meaning, corners, flipped, passable)
