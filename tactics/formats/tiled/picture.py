"""The map as Tiled shows it: its tiles, tile objects and image layers."""

import hashlib
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tactics.formats.tiled import names
from tactics.formats.tiled.layers import LayerPlan, TiledLayer
from tactics.formats.tiled.tilesets import Flipped
from tactics.model.backdrop import Backdrop, Image, Mosaic, Placed, Stamp
from tactics.model.geometry import Point

_REPEATS = 16_384  # of all image layers together; past that, an image is shown once


def backdrop(plan: LayerPlan, path: Path) -> Backdrop | None:
    parts: list[Placed | Mosaic] = []
    repeats = _REPEATS
    for layer in plan.layers:
        if layer.opacity:
            copies = _image(plan, layer, repeats)
            repeats -= len(copies)
            parts += [*copies, *_mosaic(layer), *_objects(plan, layer)]
    return Backdrop(tuple(parts), path, _digest(parts)) if parts else None


def _stamp(flipped: Flipped, corner: Point, size: Point) -> Stamp | None:
    tile, tileset = flipped.tile, flipped.tile.tileset
    node = tileset.node if tileset.is_sheet else tile.node
    sheet, (width, height) = tileset.library.images.of(node), tile.size
    if sheet is None:
        return None
    if tileset.is_sheet:
        margin, spacing = node.whole("margin"), node.whole("spacing")
        row, column = divmod(tile.number, max(tileset.fitting(sheet.width, 0), 1))
        x, y = margin + column * (width + spacing), margin + row * (height + spacing)
    else:
        x, y = node.whole("x"), node.whole("y")
    if x >= sheet.width or y >= sheet.height:
        return None
    part = x, y, min(width, sheet.width - x), min(height, sheet.height - y)
    return Stamp(sheet.image, size, part, flipped.diagonal, flipped.across, flipped.down, corner)


def _mosaic(layer: TiledLayer) -> Iterator[Mosaic]:
    stamps: list[Stamp] = []
    numbers = np.full(len(layer.tiles) + 1, -1, np.int32)  # the last is for -1
    for index, flipped in enumerate(layer.tiles):
        if flipped and (stamp := _stamp(flipped, *flipped.in_square())):
            numbers[index] = len(stamps)
            stamps.append(stamp)
    if stamps and layer.cells is not None:
        cells = layer.cells if len(stamps) == len(layer.tiles) else numbers[layer.cells]
        yield Mosaic(tuple(stamps), cells, layer.offset, layer.opacity)


def _objects(plan: LayerPlan, layer: TiledLayer) -> Iterator[Placed]:
    things, (across, down) = [thing for thing in layer.things if thing.flipped], plan.library.grid
    if layer.node.text("draworder") != "index":
        things.sort(key=lambda thing: thing.at[1])
    for thing in things:
        opacity = layer.opacity * thing.node.opacity()
        # A figure walks away, and must not leave its portrait on the floor.
        is_figure = names.first(thing.meaning, layer.stated, layer.named) == "figure"
        if thing.flipped and opacity and not is_figure:
            (x, y), (width, height) = thing.frame(thing.flipped.tile)
            corner, size = (x / across, y / down), (width / across, height / down)
            if min(size) > 0 and (stamp := _stamp(thing.flipped, corner, size)):
                at = thing.at[0] / across + layer.offset[0], thing.at[1] / down + layer.offset[1]
                yield Placed(stamp, at, thing.node.number("rotation"), opacity)


def _image(plan: LayerPlan, layer: TiledLayer, most: int) -> list[Placed]:
    sheet = plan.library.images.of(layer.node)
    if sheet is None:
        return []
    width, height = sheet.width / plan.library.grid[0], sheet.height / plan.library.grid[1]
    x, y = layer.offset
    columns = _repeats(x, width, plan.width) if layer.node.switch("repeatx") else range(1)
    rows = _repeats(y, height, plan.height) if layer.node.switch("repeaty") else range(1)
    if len(columns) * len(rows) > most:
        columns = rows = range(1)
    stamp = Stamp(sheet.image, (width, height))
    places = [(x + column * width, y + row * height) for row in rows for column in columns]
    return [Placed(stamp, at, opacity=layer.opacity) for at in places]


def _repeats(start: float, step: float, end: int) -> range:
    return range(math.floor(-start / step), math.ceil((end - start) / step))


def _digest(parts: list[Placed | Mosaic]) -> str:
    digest = hashlib.sha256()
    seen: dict[Image, int] = {}
    for part in parts:
        stamps = part.stamps if isinstance(part, Mosaic) else (part.stamp,)
        numbers: list[float] = [*part.at, part.opacity]
        for stamp in stamps:
            if stamp.image not in seen:
                seen[stamp.image] = len(seen)
                digest.update(stamp.image.data)
                numbers += stamp.image.transparent or ()
            numbers += [seen[stamp.image], *stamp.size, *stamp.offset, *(stamp.part or ())]
            numbers += [stamp.flip_diagonal, stamp.flip_x, stamp.flip_y]
        if isinstance(part, Mosaic):
            digest.update(part.cells.tobytes())
        numbers += part.cells.shape if isinstance(part, Mosaic) else [part.degrees]
        digest.update((np.array(numbers, float) + 0).tobytes())  # + 0 makes 0 of -0
    return digest.hexdigest()
