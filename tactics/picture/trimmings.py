"""What is drawn round a token, for every kind of output. It goes wherever the token does."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import TypeAlias

import numpy as np

from tactics.model.geometry import Point
from tactics.picture import palette
from tactics.picture.shapes import Area, Layer, Shape, Strokes, Tag, Token

LEGIBLE = 14  # pixels to a square, below which a token goes without letters
# Where a label may go instead, nearest first, in pixels. page/labels.js tries the same.
_NEARBY = sorted(
    product(range(-48, 49, 12), range(-56, 57, 7)), key=lambda by: 2 * by[0] ** 2 + by[1] ** 2
)
Box: TypeAlias = tuple[float, float, float, float]


def _under(token: Token) -> Iterator[Area | Strokes]:
    """A large figure's base: a round token alone would leave its corner squares looking free."""
    if token.squares > 1:
        (x, y), half = token.at, token.squares / 2 - 0.05
        corners = [
            (x + dx * half, y + dy * half) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]
        faint = token.faded or token.pose == "down"
        yield Area(tuple(corners), palette.faded(token.colour, 50 if faint else 120))
        yield Strokes(np.hstack([corners, np.roll(corners, 1, 0)]), token.colour, 2)


def _health_bar(token: Token) -> Iterator[Strokes]:
    if token.health is not None:
        left, y = token.at[0] - 0.37 * token.size, token.at[1] + 0.45 * token.size
        colour, least = palette.health_colour(token.health), LEGIBLE / token.squares
        bars = (1, palette.INK, 4, 0.11), (token.health, colour, 2, 0.06)
        for share, ink, pixels, thick in bars:
            ends = np.array([[left, y, left + 0.74 * token.size * share, y]])
            yield Strokes(ends, ink, pixels, thick, least_zoom=least)


def _over(token: Token, zoom: float, scale: float) -> Iterator[Strokes | Tag]:
    (x, y), size = token.at, token.size
    if token.hidden:
        angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
        dashes = (np.column_stack([np.cos(angles), np.sin(angles)]) * size / 2 + (x, y)).reshape(
            -1, 4
        )
        yield Strokes(dashes, palette.INK, 5)
        yield Strokes(dashes, palette.SECRET, 3)
    if zoom * token.squares < LEGIBLE:
        return
    letters = max(8, min(15, round(zoom / scale * token.squares * 0.3)))
    top = y - size / 2 + 0.14
    if token.mark:
        corner = (x - size / 2 + 0.02, top - 0.1)
        yield Tag(corner, token.mark, palette.WHITE, palette.INK, size=letters)
    small = max(8, min(11, letters - 1))
    for n, (icon, text, plate) in enumerate(token.badges):
        offset = (len(text) * small * 0.25, n * (small * 1.3 + 3))
        yield Tag((x + size / 2 - 0.04, top), text, palette.INK, plate, offset, small, icon)


def _box(shape: Token | Tag, zoom: float) -> Box:
    """Its middle, and half its width and height, in unscaled pixels."""
    x, y = shape.at[0] * zoom, shape.at[1] * zoom
    if isinstance(shape, Token):
        return x, y, shape.size * zoom * 0.45, shape.size * zoom * 0.45
    width = (len(shape.text) * 0.6 + bool(shape.icon) + 0.6) * shape.size
    return x + shape.offset[0], y + shape.offset[1], width / 2, shape.size * 0.65 + 1


def loose(tag: Tag) -> bool:
    """A label, which may give way. A lone sign right on a place marks that place, and may not."""
    return tag.plate is not None and (len(tag.text) > 1 or tag.offset != (0, 0))


def _covers(box: Box, taken: list[Box]) -> bool:
    x, y, wide, high = box
    return any(abs(x - a) < wide + w and abs(y - b) < high + h for a, b, w, h in taken)


def _placed(tag: Tag, shifts: Iterable[Point], zoom: float, taken: list[Box]) -> Tag | None:
    """In the first free place, which it then takes."""
    x, y, wide, high = _box(tag, zoom)
    for dx, dy in shifts:
        if not _covers(box := (x + dx, y + dy, wide, high), taken):
            taken.append(box)
            return (
                replace(tag, offset=(tag.offset[0] + dx, tag.offset[1] + dy)) if dx or dy else tag
            )
    return None


def _labels(tags: list[Tag], zoom: float, taken: list[Box]) -> Iterator[Tag]:
    """The short ones choose first: a number means little away from its figure."""
    wider = max(1, zoom / 24)  # round larger tokens
    for tag in sorted(tags, key=lambda tag: len(tag.text)):
        shifts = ((dx * wider, dy * wider) for dx, dy in _NEARBY)
        yield _placed(tag, shifts, zoom, taken) or tag


def _names(tokens: list[Token], zoom: float, taken: list[Box]) -> Iterator[Tag]:
    """Each below its token, or else in the nearest free place. In a throng, the mark must do."""
    for token in tokens:
        tag = Tag(token.at, token.name, palette.WHITE, palette.INK, size=11)
        down, aside = token.size * zoom / 2 + 9, token.size * zoom / 2 + _box(tag, zoom)[2] + 3
        rows = [(0, down), (0, -down - 5), (aside, 0), (-aside, 0), (0, down + 17), (0, -down - 22)]
        if placed := _placed(tag, rows, zoom, taken):
            yield placed


def trimmed(shapes: Layer, zoom: float, scale: float = 1) -> Iterator[Shape]:
    """Letters come last, so that no line covers them, and labels cover no token or other label."""
    tokens, fixed, labels = list[Token](), list[Strokes | Tag](), list[Tag]()
    for shape in shapes:
        if isinstance(shape, Token):
            tokens.append(shape)
            yield from _under(shape)
            fixed += _over(shape, zoom, scale)
        if isinstance(shape, Tag) and shape.plate:
            (labels if loose(shape) else fixed).append(shape)
        else:
            yield shape
        if isinstance(shape, Token):
            yield from _health_bar(shape)
    named = [token for token in tokens if token.name and zoom >= LEGIBLE]
    yield from fixed
    if labels or named:
        taken = [_box(s, zoom / scale) for s in (*tokens, *fixed) if not isinstance(s, Strokes)]
        yield from _labels(labels, zoom / scale, taken)
        yield from _names(named, zoom / scale, taken)
