"""What is drawn round a token, for every kind of output. It goes wherever the token does."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tactics.picture import palette
from tactics.picture.shapes import Area, Layer, Shape, Strokes, Tag, Token

LEGIBLE = 14  # pixels to a square, below which a token goes without letters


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


def _box(shape: Token | Tag, zoom: float) -> tuple[float, float, float, float]:
    """Its middle, and half its width and height, in unscaled pixels."""
    x, y = shape.at[0] * zoom, shape.at[1] * zoom
    if isinstance(shape, Token):
        return x, y, shape.size * zoom * 0.4, shape.size * zoom * 0.4
    width = (len(shape.text) * 0.6 + bool(shape.icon) + 0.6) * shape.size
    return x + shape.offset[0], y + shape.offset[1], width / 2, shape.size * 0.65 + 1


def _names(shapes: Layer, zoom: float) -> Iterator[Tag]:
    """Each below its token, or else in the nearest free place. In a throng, the mark must do."""
    named = [shape for shape in shapes if isinstance(shape, Token) and shape.name]
    if not named:
        return
    taken = np.array([_box(shape, zoom) for shape in shapes if isinstance(shape, Token | Tag)])
    for token in named:
        tag = Tag(token.at, token.name, palette.WHITE, palette.INK, size=11)
        down, aside = token.size * zoom / 2 + 9, token.size * zoom / 2 + _box(tag, zoom)[2] + 3
        rows = [(0, down), (0, -down - 5), (aside, 0), (-aside, 0), (0, down + 17), (0, -down - 22)]
        for placed in (replace(tag, offset=offset) for offset in rows):
            box = _box(placed, zoom)
            if not (abs(taken[:, :2] - box[:2]) < taken[:, 2:] + box[2:]).all(axis=1).any():
                taken = np.vstack([taken, box])
                yield placed
                break


def trimmed(shapes: Layer, zoom: float, scale: float = 1) -> Iterator[Shape]:
    """Letters come last, so that no neighbour and no line covers them."""
    waiting: list[Shape] = []
    for shape in shapes:
        if isinstance(shape, Token):
            yield from _under(shape)
            waiting += _over(shape, zoom, scale)
        if waiting and isinstance(shape, Tag):
            waiting.append(shape)
        else:
            yield shape
    if zoom >= LEGIBLE:
        yield from _names(shapes, zoom / scale)
    yield from waiting
