"""A map's layers in one flat list, the lowest first, and the part of the plane that they fill."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from tactics.formats.survey import SQUARES, Limit
from tactics.formats.tiled import cells, document, names
from tactics.formats.tiled.node import Node
from tactics.formats.tiled.shapes import Points
from tactics.formats.tiled.tilesets import Flipped, Library, Thing
from tactics.model import limits
from tactics.model.geometry import Point, Square
from tactics.system.i18n import N_, _

CELLS = 32 * limits.SQUARES**2
_LAYERS = Limit(1_000, N_("it is over the limit of {limit:,} layers."))
_TILES = Limit(CELLS, N_("the layers together are over the limit of {limit:,} tiles."))
# They are counted afresh in each layer.
_DIFFERENT = Limit(100_000, N_("it is over the limit of {limit:,} different tiles."))


@dataclass
class TiledLayer:
    node: Node
    family: tuple[str, ...] = ()  # the names of its groups, then its own
    offset: Point = (0, 0)  # in squares, from the corner of the board
    opacity: float = 1
    stated: names.Meaning = None
    named: names.Meaning = None
    things: list[Thing] = field(default_factory=list)
    tiles: list[Flipped | None] = field(default_factory=list)  # None: from no known tileset
    cells: NDArray[np.int32] | None = None  # [y, x]: an index into `tiles`, or -1

    @property
    def name(self) -> str:
        return self.family[-1]

    @property
    def corner(self) -> Square:
        """Terrain cannot lie between squares, so it goes to the nearest."""
        return math.floor(self.offset[0] + 0.5), math.floor(self.offset[1] + 0.5)

    def move(self, x: float, y: float) -> None:
        self.offset = self.offset[0] + x, self.offset[1] + y


@dataclass(frozen=True)
class LayerPlan:
    layers: list[TiledLayer]
    width: int
    height: int
    library: Library
    cut_at: Square | None  # where the board begins on an infinite map

    def in_squares(self, layer: TiledLayer, pixels: Points) -> Points:
        return pixels / self.library.grid + layer.offset


def read(root: Node, library: Library) -> LayerPlan:
    infinite = root.switch("infinite")
    size = (0, 0) if infinite else _size(root)
    layers = list(islice(_flat(TiledLayer(root), library), _LAYERS.most + 1))
    root.check(_LAYERS, len(layers))
    # All sizes are added up before anything is unpacked.
    blocks = [_blocks(layer.node, size) for layer in layers]
    root.check(_TILES, sum(w * h for some in blocks for _node, w, h in some))
    spread = different = 0
    for layer, some in zip(layers, blocks, strict=True):
        if (gids := _joined(layer, some)) is not None:
            root.check(_TILES, spread := spread + gids.size)
            used = np.unique(gids[gids != 0])
            layer.node.check(_DIFFERENT, different := different + len(used))
            layer.tiles = [library.tile(gid) for gid in used.tolist()]
            layer.cells = np.searchsorted(used, gids, "right").astype(np.int32) - 1
        layer.things = [library.thing(node) for node in layer.node.children("objects")]
    boxes = [
        (*layer.corner, *layer.cells.shape[::-1]) for layer in layers if layer.cells is not None
    ]
    if not (infinite and boxes):
        return LayerPlan(layers, *_size(root), library, None)
    left, top, width, height = _around(boxes, root)
    for layer in layers:
        layer.move(-left, -top)
    return LayerPlan(layers, width, height, library, (left, top))


def _size(node: Node, default: tuple[int, int] | tuple[None, None] = (None, None)) -> Square:
    for key in ("width", "height"):
        if (digits := node.text(key)).isdecimal():  # even past what `whole` takes for a number
            node.check(SQUARES, int(digits))
    low = 1 if default[0] is None else 0
    size = node.whole("width", default[0], low), node.whole("height", default[1], low)
    node.check(SQUARES, max(size))
    return size


def _flat(group: TiledLayer, library: Library) -> Iterator[TiledLayer]:
    document.DEPTH.check(len(group.family), group.node.path)
    for node in group.node.children("layers"):
        name = node.text("name") or _("Unnamed layer")
        stated, named = names.stated(node, library.notes), names.of_name(name)
        layer = replace(group, node=node, family=(*group.family, name))
        layer.stated, layer.named = (names.inherited(m, node) for m in (group.stated, group.named))
        if stated is not None or named is not None:  # what a layer says overrules its group
            layer.stated, layer.named = stated, named
        layer.opacity *= node.opacity()
        # Image layers were once placed by x and y.
        x, y = (node.number("x"), node.number("y")) if "image" in node else (0, 0)
        across, down = library.grid
        layer.move(node.number("offsetx", x) / across, node.number("offsety", y) / down)
        if "layers" in node:
            yield from _flat(layer, library)
        elif node.text("type") != "group":
            yield layer


def _blocks(layer: Node, size: Square) -> list[tuple[Node, int, int]]:
    if "chunks" in layer:
        return [(chunk, *_size(chunk)) for chunk in layer.children("chunks")]
    data = layer.data.get("data")
    if not data or (isinstance(data, str) and data.isspace()):
        return []
    return [(layer, *_size(layer, size))]


def _joined(layer: TiledLayer, blocks: list[tuple[Node, int, int]]) -> NDArray[np.uint32] | None:
    """The tile numbers, cut to those that are not empty. The layer moves to their corner."""
    boxes, parts = [], []
    for node, width, height in blocks:
        gids = cells.decoded(node, layer.node, width, height)
        filled = (gids << 4) != 0  # flags alone are no tile
        rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
        if len(rows):
            part = (gids * filled)[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            x, y = node.whole("x", 0, -(2**31)), node.whole("y", 0, -(2**31))
            boxes.append((x + int(columns[0]), y + int(rows[0]), *part.shape[::-1]))
            parts.append(part)
    if not parts:
        return None
    left, top, width, height = _around(boxes, layer.node)
    whole = np.zeros((height, width), np.uint32)
    for (x, y, width, height), part in zip(boxes, parts, strict=True):
        whole[y - top : y - top + height, x - left : x - left + width] = part
    layer.move(left, top)
    return whole


def _around(boxes: list[tuple[int, ...]], node: Node) -> tuple[int, int, int, int]:
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    width = max(box[0] + box[2] for box in boxes) - left
    height = max(box[1] + box[3] for box in boxes) - top
    node.check(SQUARES, max(width, height))
    return left, top, width, height
