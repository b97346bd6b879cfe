"""A picture laid out for a file: what part of the board, its caption and its legend."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tactics.picture import palette, side_view
from tactics.picture.camera import Camera, usable_zoom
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
    def paper(self) -> Colour:
        return palette.WHITE if self.grey else palette.BACKDROP

    def ink(self, *, strong: bool) -> Colour:
        return _BLACK if self.grey else palette.TEXT if strong else palette.MUTED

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

    @property
    def side_view_scale(self) -> float:
        return 2 if self.picture.ground else 2.5

    @property
    def side_view_size(self) -> tuple[int, int]:
        """Before it is scaled. It stands between the board and the caption."""
        width = int(min(_SIDE_VIEW_WIDTH, self.frame[0] - 2 * MARGIN) / self.side_view_scale)
        return width, round(width * side_view.SIZE[1] / side_view.SIZE[0])

    @property
    def side_view_room(self) -> int:
        pixels = round(self.side_view_size[1] * self.side_view_scale)
        return pixels + 16 if self.picture.side_view else 0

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
