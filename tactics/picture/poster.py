"""A picture laid out for a file: what part of the board, its caption and its legend."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tactics.picture import palette, side_view
from tactics.picture.camera import Camera, usable_zoom
from tactics.picture.page import (
    Diagram,
    Drawing,
    PageLayout,
    Part,
    PixelBox,
    Swatch,
    Width,
    Words,
    Wrap,
)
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
    Shape,
    Sheet,
    Squares,
    Strokes,
    Tag,
    Tile,
    Token,
)
from tactics.picture.view import Picture

MARGIN = 32
_SWATCH = 22
_LEAST_WIDTH, _SIDE_VIEW_WIDTH = 720, 960
_BLACK, _CLEAR = (0, 0, 0), (255, 255, 255, 0)


@dataclass(frozen=True)
class Poster:
    picture: Picture
    size: tuple[int, int]  # of the part shown, in squares
    caption: Sequence[str] = ()  # the first line is its heading
    legend: Sequence[tuple[Fill, str]] = ()
    corner: tuple[int, int] = (0, 0)  # of the part shown
    grey: bool = False

    @property
    def zoom(self) -> float:
        return usable_zoom(max(2, min(64, 1536 // max(self.size))))

    @property
    def frame(self) -> tuple[int, int]:
        """The pixels taken by the board and its margins."""
        if not self.picture.ground:  # a side view alone
            return _SIDE_VIEW_WIDTH + 2 * MARGIN, MARGIN
        width, height = (round(squares * self.zoom) + 2 * MARGIN for squares in self.size)
        return max(_LEAST_WIDTH, width), height

    @property
    def camera(self) -> Camera:
        left = (self.frame[0] - self.size[0] * self.zoom) / 2 - self.corner[0] * self.zoom
        return Camera(self.zoom, round(left), round(MARGIN - self.corner[1] * self.zoom))

    def page(self, wrap: Wrap, width: Width) -> PageLayout:
        """From the top: the board, the side view, the caption and the legend."""
        (across, y), picture = self.frame, self.picture
        room = across - 2 * MARGIN
        strong, muted = (_BLACK, _BLACK) if self.grey else (palette.TEXT, palette.MUTED)
        parts: list[Part] = [Drawing(PixelBox(0, 0, across, y), self.camera, picture)]
        if picture.side_view:
            scale = 2 if picture.ground else 2.5
            long = int(min(_SIDE_VIEW_WIDTH, room) / scale)
            high = round(long * side_view.SIZE[1] / side_view.SIZE[0])
            box = PixelBox(MARGIN, y, round(long * scale), round(high * scale))
            parts.append(Diagram(box, tuple(picture.side_view.shapes((long, high))), scale))
            y += box.height + 16
        for n, paragraph in enumerate(self.caption):
            size, ink = (16, muted) if n else (20, strong)
            for line in wrap(paragraph, size, not n, room):
                parts.append(Words(line, (MARGIN, y + round(size * 0.7)), size, ink, bold=not n))
                y += round(size * 1.6)
        x = MARGIN
        for fill, name in self.legend:
            needed = _SWATCH + 6 + width(name, 14)
            if x > MARGIN and x + needed > MARGIN + room:
                x, y = MARGIN, y + _SWATCH + 8
            parts.append(Swatch(PixelBox(x, y + 6, _SWATCH, _SWATCH), fill, not self.grey))
            parts.append(Words(name, (x + _SWATCH + 6, y + 6 + _SWATCH // 2), 14, muted))
            x += needed + 18
        paper = palette.WHITE if self.grey else palette.BACKDROP
        return PageLayout(parts, (across, y + (50 if self.legend else 16)), paper, self.grey)

    def for_print(self) -> "Poster":
        """Black on white. Patterns carry what the colours did; the writers grey the art."""
        picture = self.picture
        sides = sorted({shape.colour for shape in picture.rest if isinstance(shape, Token)})
        # Blue and red are equally light, so the sides are spread from white to black.
        greys = {side: 255 - 255 * n // max(1, len(sides) - 1) for n, side in enumerate(sides)}
        ground, shading, walls, rest, light = (
            tuple(_printed(layer, greys))
            for layer in (
                picture.ground,
                picture.shading,
                picture.walls,
                picture.rest,
                picture.light,
            )
        )
        legend = [(_printed_fill(fill), name) for fill, name in self.legend]
        printed = Picture(ground, shading, walls, rest, light, picture.side_view)
        return replace(self, picture=printed, legend=legend, grey=True)


def _printed_fill(fill: Fill) -> Fill:
    if fill.colour == _BLACK:
        return fill
    if fill.colour[:3] == palette.SHADOW:
        return Fill(palette.faded(_BLACK, fill.colour[-1] // 2))
    if fill.colour in (palette.NEAR, palette.FAR):  # in a legend
        return _printed_fill(Fill(_CLEAR, "pip", fill.colour))
    if fill.pattern == "pip":
        return Fill(_CLEAR, "pip", palette.WHITE if fill.ink == palette.FAR else _BLACK)
    if fill.pattern:
        return Fill(_CLEAR, fill.pattern, (0, 0, 0, 170))
    # A faint wash is lost on paper; a strong one, such as a heat map's, keeps its lightness.
    strong = len(fill.colour) == 4 and fill.colour[3] > 100
    return Fill(palette.faded(fill.colour, min(fill.colour[-1], 150))) if strong else Fill(_CLEAR)


def _printed_look(look: Fill | Tile) -> Fill | Tile:
    if isinstance(look, Fill):
        return _printed_fill(look)
    if look.art.startswith("tiles/floor"):
        return Fill(palette.WHITE)
    return Fill((70, 70, 70)) if look.art.startswith("tiles/wall") else look


def _paler(colour: Colour) -> Colour:
    red, green, blue = (255 - (255 - part) * 2 // 5 for part in colour[:3])
    return (red, green, blue, colour[-1]) if len(colour) == 4 else (red, green, blue)


def _printed(layer: Layer, greys: Mapping[Colour, int]) -> Iterator[Shape]:
    for shape in layer:
        match shape:
            case Squares():
                yield replace(
                    shape, looks={n: _printed_look(look) for n, look in shape.looks.items()}
                )
            case Sheet():
                yield replace(shape, pale=True)
            case Dusk() | Fog():
                yield replace(shape, colour=_paler(shape.colour))
            case Glow():
                yield replace(shape, stops=tuple((far, _paler(c)) for far, c in shape.stops))
            case Cloud():  # white puffs with dark rims show on paper and on a picture
                light = shape.colour[0] > 200
                yield replace(shape, colour=(255, 255, 255, 225) if light else (40, 40, 40, 220))
            case Token():
                grey = greys.get(shape.colour, 128)
                yield replace(shape, colour=(grey, grey, grey))
            case Strokes(colour=palette.GLASS):
                yield replace(shape, colour=_BLACK, width=5, thickness=shape.thickness + 0.05)
                yield replace(shape, colour=palette.WHITE, width=3)
            case Strokes() | Ring() if len(shape.colour) == 3:
                # The dark edge that sets a line off from the ground becomes a white one.
                edge = shape.colour == palette.INK and shape.width > 1
                yield replace(shape, colour=palette.WHITE if edge else _BLACK)
            case Area():
                yield replace(shape, colour=(0, 0, 0, 36))
            case Tag() if shape.plate == palette.BLOCKED:
                yield replace(shape, ink=palette.WHITE, plate=_BLACK)
            case Tag():
                yield replace(shape, ink=_BLACK, plate=shape.plate and palette.WHITE)
            case _:
                yield shape
