"""A poster as one SVG file that needs no other."""

import base64
import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import assert_never

import numpy as np
from PIL import Image

from tactics.model.geometry import Point
from tactics.model.text import without_controls
from tactics.picture import artwork, faces, palette, soft, trimmings
from tactics.picture.artwork import paint
from tactics.picture.camera import SMALLEST_TILE, Camera
from tactics.picture.page import Diagram, Drawing, Paged, Part, Plate, Swatch, Words
from tactics.picture.shapes import (
    Area,
    Cloud,
    Colour,
    Dusk,
    Fill,
    Fog,
    Glow,
    Layer,
    Ring,
    Shade,
    Shape,
    Sheet,
    Shroud,
    Sprite,
    Squares,
    Strokes,
    Tag,
    Tile,
    Token,
)
from tactics.picture.view import Picture
from tactics.sight.index import runs_of


def _pen(colour: Colour, width: float) -> str:
    return f'fill="none" {paint("stroke", colour)} stroke-width="{width:.1f}"'


def _box(x: float, y: float, width: float, height: float) -> str:
    return f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'


def _embedded(png: bytes) -> str:
    return f'xlink:href="data:image/png;base64,{base64.b64encode(png).decode()}"'


def _text(text: str, at: Point, size: float, ink: Colour, more: str = "") -> str:
    plain = escape(without_controls(text))
    place = f'x="{at[0]:.1f}" y="{at[1] + size * 0.36:.1f}"'
    return f'<text {place} font-size="{size:g}" {paint("fill", ink)} {more}>{plain}</text>'


class _Writer:
    def __init__(self, *, grey: bool) -> None:
        self.camera, self.frame, self.grey = Camera(1, 0, 0), (1, 1), grey
        self._shrouds: list[Shroud] = []
        self.names: dict[object, str] = {}
        self.definitions: list[str] = []

    def board(self, picture: Picture, camera: Camera, frame: tuple[int, int]) -> list[str]:
        self.camera, self.frame = camera, frame
        self._shrouds = [shape for shape in picture.still if isinstance(shape, Shroud)]
        return [*self.shapes((*picture.still, *picture.rest))]

    def _define(self, key: object, markup: str) -> str:
        """`markup` calls itself @."""
        if key not in self.names:
            self.names[key] = f"d{len(self.names)}"
            self.definitions.append(markup.replace("@", self.names[key]))
        return self.names[key]

    def art(self, name: str, at: Point, size: float, colour: Colour = palette.TEXT) -> str:
        key = (name, colour)
        if key not in self.names:
            inner = artwork.prefixed(artwork.inner(artwork.source(name, colour)), "@")
            self._define(key, f'<g id="@">{inner}</g>')
        move = f"translate({at[0]:.1f} {at[1]:.1f}) scale({size / 64:.4f})"
        return f'<use xlink:href="#{self.names[key]}" transform="{move} translate(-32 -32)"/>'

    def filled(self, look: Fill | Tile, path: str, at: Point, zoom: float) -> Iterator[str]:
        """In squares of that size, one of which begins at that pixel."""
        if isinstance(look, Tile):
            tile = self.art(look.art, (zoom / 2, zoom / 2), zoom * 1.02)  # larger, against seams
        else:
            yield f'<path d="{path}" {paint("fill", look.colour)} shape-rendering="crispEdges"/>'
            if not look.pattern:
                return
            zoom = zoom if zoom >= SMALLEST_TILE else 12
            tile = artwork.pattern(look, zoom)
        box = f'{_box(*at, zoom, zoom)} patternUnits="userSpaceOnUse"'
        name = self._define((look, at), f'<pattern id="@" {box}>{tile}</pattern>')
        yield f'<path d="{path}" fill="url(#{name})" shape-rendering="crispEdges"/>'

    def _squares(self, shape: Squares) -> Iterator[str]:
        zoom = self.camera.zoom
        for value in np.unique(shape.values).tolist():
            if (look := shape.looks.get(int(value))) is not None:
                boxes = []
                for y, first, stop in runs_of(shape.values == value).tolist():
                    x, top = self.camera.pixel((first + shape.shift[0], y + shape.shift[1]))
                    boxes.append(f"M{x:g} {top:g}h{(stop - first) * zoom:g}v{zoom:g}H{x:g}z")
                yield from self.filled(look, "".join(boxes), self.camera.pixel((0, 0)), zoom)

    def _strokes(self, shape: Strokes) -> Iterator[str]:
        camera = self.camera
        if camera.zoom >= shape.least_zoom and len(shape.ends):
            ends = (shape.ends * camera.zoom + (camera.left, camera.top) * 2).tolist()
            path = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*row) for row in ends)
            width = max(shape.width, shape.thickness * camera.zoom)
            dashes = ' stroke-dasharray="5 8"' if shape.dashed else ""
            yield f'<path d="{path}" {_pen(shape.colour, width)} stroke-linecap="square"{dashes}/>'

    def _area(self, rings: Sequence[Sequence[Point]], colour: Colour) -> str:
        path = "".join(
            "M" + "L".join("{:.1f} {:.1f}".format(*self.camera.pixel(p)) for p in ring) + "z"
            for ring in rings
        )
        return f'<path d="{path}" fill-rule="evenodd" {paint("fill", colour)}/>'

    def _image(self, image: Image.Image) -> str:
        (image.convert("LA") if self.grey else image).save(file := io.BytesIO(), "png")
        return _embedded(file.getvalue())

    def _soft(self, image: Image.Image, patch: soft.Patch) -> str:
        """An image, since not every viewer can blur or multiply."""
        x, y = (at - patch.grain / 2 for at in patch.corner(self.camera))
        box = _box(x, y, patch.width * patch.grain, patch.height * patch.grain)
        return f"<image {box} {self._image(image)}/>"

    def shapes(self, shapes: Layer) -> Iterator[str]:
        trimmed = trimmings.trimmed(shapes, self.camera.zoom)
        for shaded, run in groupby(trimmed, lambda shape: isinstance(shape, Shade)):
            if shaded:
                shades = [each for each in run if isinstance(each, Shade)]
                patch = soft.Patch.in_view(self.camera, self.frame, within := soft.bounds(shades))
                wash = self._soft(soft.as_wash(soft.light(shades, patch)), patch)
                yield f"<g {self._clip(within)}>{wash}</g>"
            else:
                yield from (part for shape in run for part in self.shape(shape))

    def _ring(self, shape: Ring) -> str:
        (x, y), radius = self.camera.pixel(shape.at), shape.radius * self.camera.zoom
        style = _pen(shape.colour, shape.width)
        if shape.within:
            style += f' stroke-dasharray="11" {self._clip(shape.within)}'
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" {style}/>'

    def _clip(self, within: tuple[int, int]) -> str:
        camera = self.camera
        box = _box(camera.left, camera.top, within[0] * camera.zoom, within[1] * camera.zoom)
        name = self._define(box, f'<clipPath id="@"><rect {box}/></clipPath>')
        return f'clip-path="url(#{name})"'

    def _token(self, shape: Token) -> str:
        size, (x, y) = shape.size * self.camera.zoom, self.camera.pixel(shape.at)
        if not shape.portrait:
            return self.art(faces.figure(shape, shape.facing), (x, y), size, shape.colour)
        from tactics.picture.raster import images  # noqa: PLC0415 - only now is pygame needed

        box = _box(x - size / 2, y - size / 2, size, size)
        return f"<image {box} {self._image(images.token(shape))}/>"

    def _tag(self, shape: Tag) -> Iterator[str]:
        x, y = (a + b for a, b in zip(self.camera.pixel(shape.at), shape.offset, strict=True))
        size, lead = shape.size, shape.size if shape.icon else 0
        width = shape.likely_width
        if shape.plate:
            wide, height = shape.plate_size(size, width)
            box = _box(x - wide / 2, y - height / 2, wide, height)
            style = f"{paint('fill', shape.plate)} {paint('stroke', palette.INK)}"
            yield f'<rect {box} rx="{height / 2:.1f}" {style}/>'
        if shape.icon:
            yield self.art(f"icons/{shape.icon}", (x - width / 2 + size / 2, y), size, shape.ink)
        bold = ' font-weight="bold"' if shape.plate else ""
        yield _text(shape.text, (x + lead / 2, y), size, shape.ink, f'text-anchor="middle"{bold}')

    def shape(self, shape: Shape) -> Iterator[str]:
        match shape:
            case Sheet():
                from tactics.picture.raster.png import sheet_png  # noqa: PLC0415

                # Blacked out in the image itself, since anybody can lift a shape off an SVG.
                image = sheet_png((shape, *self._shrouds), self.camera, self.frame, grey=self.grey)
                yield f"<image {_box(0, 0, *self.frame)} {_embedded(image)}/>"
            case Squares():
                yield from (f'<g opacity="{shape.alpha:g}">', *self._squares(shape), "</g>")
            case Dusk() | Glow() | Fog():
                pass  # `shapes` takes them together
            case Cloud():
                if patch := soft.Patch.of_cloud(shape, self.camera, self.frame):
                    yield self._soft(soft.cloud(shape, patch), patch)
            case Strokes():
                yield from self._strokes(shape)
            case Area():
                yield self._area([shape.points], shape.colour)
            case Shroud():
                yield self._area(shape.outline, shape.colour)
            case Ring():
                yield self._ring(shape)
            case Sprite(name, at, size, alpha, colour):
                art = self.art(name, self.camera.pixel(at), size * self.camera.zoom, colour)
                yield f'<g opacity="{alpha:g}">{art}</g>'
            case Token():
                yield f'<g opacity="{shape.alpha}">{self._token(shape)}</g>'
            case Tag():
                yield from self._tag(shape)
            case _:
                assert_never(shape)


def _greyed(colour: re.Match[str]) -> str:
    digits = colour[2] if len(colour[2]) == 6 else "".join(digit * 2 for digit in colour[2])
    red, green, blue = bytes.fromhex(digits)
    return f'{colour[1]}="#' + f"{round(0.299 * red + 0.587 * green + 0.114 * blue):02x}" * 3 + '"'


def _letter(size: int, *, bold: bool) -> float:
    """A guess at its width, since the viewer chooses the font."""
    return size * (0.6 if bold else 0.54)


def _wrapped(text: str, size: int, bold: bool, room: int) -> list[str]:
    return textwrap.wrap(text, int(room / _letter(size, bold=bold)))


def _width(text: str, size: int) -> int:
    return round(len(text) * _letter(size, bold=False))


def _written(writer: _Writer, part: Part) -> list[str]:
    match part:
        case Words():
            more = 'font-weight="bold" ' if part.bold else ""
            more += 'text-anchor="end"' if part.right else ""
            return [_text(part.text, part.at, part.size, part.colour, more)]
        case Plate():
            return [f"<rect {_box(*part.box)} {paint('fill', part.colour)}/>"]
        case Swatch((x, y, side, _height), fill, on_floor):
            path, floor = f"M{x} {y}h{side}v{side}h-{side}z", "#cfc6b4" if on_floor else "#ffffff"
            frame = f'<path d="{path}" fill="{floor}" stroke="#808080"/>'
            return [frame, *writer.filled(fill, path, (x, y), side)]
        case Diagram(box, shapes, scale):
            writer.camera = Camera(1, 0, 0)
            inside = f'viewBox="0 0 {box.width / scale:g} {box.height / scale:g}"'
            return [f"<svg {_box(*box)} {inside}>", *writer.shapes(shapes), "</svg>"]
        case Drawing(box, camera, picture):
            board = writer.board(picture, camera, (box.width, box.height))
            return [f"<svg {_box(*box)}>", *board, "</svg>"]


def svg(poster: Paged) -> str:
    parts, (width, height), paper, grey = poster.page(_wrapped, _width)
    writer = _Writer(grey=grey)
    body = [line for part in parts for line in _written(writer, part)]
    text = "\n".join([
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="Noto Sans, Helvetica, Arial, sans-serif">',
        "<defs>", *writer.definitions, "</defs>",
        f'<rect width="{width}" height="{height}" {paint("fill", paper)}/>',
        *body,
        "</svg>\n",
    ])  # fmt: skip
    if not writer.grey:
        return text
    return re.sub(r'(fill|stroke|stop-color)="#([0-9a-fA-F]{6}|[0-9a-fA-F]{3})"', _greyed, text)
