"""The parts of a page, placed in pixels. The window, PNG and SVG draw the same ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from tactics.picture.camera import Camera
from tactics.picture.shapes import Colour, Fill, Layer
from tactics.picture.view import Picture

Wrap: TypeAlias = Callable[[str, int, bool, int], Sequence[str]]
"""A text, its size, whether it is bold, and the room, as lines."""

Width: TypeAlias = Callable[[str, int], int]
"""Of a text at a size."""


class PixelBox(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Plate(NamedTuple):
    box: PixelBox
    colour: Colour


class Words(NamedTuple):
    text: str
    at: tuple[int, int]  # the middle of its left end, or of its right one
    size: int
    colour: Colour
    bold: bool = False
    right: bool = False


class Drawing(NamedTuple):
    box: PixelBox
    camera: Camera
    picture: Picture


class Diagram(NamedTuple):
    """Shapes that are placed in pixels, and enlarged as a whole."""

    box: PixelBox
    shapes: Layer
    scale: float


class Swatch(NamedTuple):
    """A square of the legend."""

    box: PixelBox
    fill: Fill
    on_floor: bool


Part: TypeAlias = Plate | Words | Drawing | Diagram | Swatch


class PageLayout(NamedTuple):
    parts: list[Part]
    size: tuple[int, int]
    paper: Colour
    grey: bool


class Paged(Protocol):
    def page(self, wrap: Wrap, width: Width) -> PageLayout: ...
