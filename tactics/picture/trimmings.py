"""What is drawn round a token, for every kind of output. It goes wherever the token does."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tactics.model.copying import replace
from tactics.model.geometry import Point
from tactics.picture import labels, palette
from tactics.picture.shapes import Area, Badge, Layer, Shape, Strokes, Tag, Token, rectangle

LEGIBLE = 14  # pixels to a square, below which a token goes without letters


def _under(token: Token) -> Iterator[Area | Strokes]:
    """A large figure's base: a round token alone would leave its corner squares looking free."""
    if token.squares > 1:
        (x, y), side = token.at, token.squares - 0.1
        corners = rectangle((x - side / 2, y - side / 2), (side, side))
        faint = token.faded or token.pose == "down"
        yield Area(corners, palette.faded(token.colour, 50 if faint else 120))
        yield Strokes(np.hstack([corners[:-1], corners[1:]]), token.colour, 2)


def _health_bar(token: Token) -> Iterator[Strokes]:
    if token.health is not None:
        left, y = token.at[0] - 0.37 * token.size, token.at[1] + 0.45 * token.size
        colour, least = palette.health_colour(token.health), LEGIBLE / token.squares
        bars = (1, palette.INK, 4, 0.11), (token.health, colour, 2, 0.06)
        for share, ink, pixels, thick in bars:
            ends = np.array([[left, y, left + 0.74 * token.size * share, y]])
            yield Strokes(ends, ink, pixels, thick, least_zoom=least)


def _hidden_ring(token: Token) -> Iterator[Strokes]:
    if token.hidden:
        angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
        points = np.column_stack([np.cos(angles), np.sin(angles)]) * token.size / 2 + token.at
        yield Strokes(points.reshape(-1, 4), palette.INK, 5)
        yield Strokes(points.reshape(-1, 4), palette.SECRET, 3)


@lru_cache(maxsize=1024)
def dressed(token: Token) -> Layer:
    """The token with all that is the same at every zoom."""
    return *_under(token), token, *_health_bar(token), *_hidden_ring(token)


def _inside(corner: Point, tag: Tag, across: int, row: int = 0) -> Tag:
    """Hung from an upper corner of the token's square, so that it covers no neighbour."""
    width, height = tag.plate_size(tag.size, tag.likely_width)
    return replace(tag, at=corner, offset=(across * width / 2, (row + 0.5) * height))


@lru_cache(maxsize=1024)
def signs(token: Token, zoom: float) -> tuple[Tag, ...]:
    """Its mark and its badges. Where they do not all fit, the last one counts the rest."""
    (x, y), half, side = token.at, token.squares / 2, token.squares * zoom
    if side < LEGIBLE:
        return ()
    letters = max(7, min(15, round(side * 0.25)))
    mark = Tag(token.at, token.mark, palette.WHITE, palette.INK, size=letters)
    tags = [_inside((x - half, y - half), mark, 1)] if token.mark else []
    small, badges = max(7, min(11, round(side * 0.19))), token.badges
    rows = max(1, int(side // mark.plate_size(small, 0)[1]))
    if len(badges) > rows:
        badges = (*badges[: rows - 1], Badge("", f"+{len(badges) - rows + 1}", palette.TEXT))
    for row, (icon, text, plate) in enumerate(badges):
        tag = Tag(token.at, text, palette.INK, plate, size=small, icon=icon)
        room = side if row else side - mark.plate_size(letters, mark.likely_width)[0]
        if tag.plate_size(small, tag.likely_width)[0] > room:
            tag = replace(tag, text=text.partition(" ")[0])  # without its rounds
        tags.append(_inside((x + half, y - half), tag, -1, row))
    return tuple(tags)


def name_of(token: Token) -> Tag:
    at, ink = token.at, palette.WHITE
    return Tag(at, token.name, ink, palette.INK, size=11, beside=token.size / 2, is_name=True)


@lru_cache(maxsize=8)
def _lettering(tokens: tuple[Token, ...], tags: tuple[Tag, ...], zoom: float) -> tuple[Tag, ...]:
    """Kept, since most frames show the same ones as the last."""
    fixed = [sign for token in tokens for sign in signs(token, zoom)]
    fixed += [tag for tag in tags if not tag.loose]
    loose = [tag for tag in tags if tag.loose]
    loose += [name_of(token) for token in tokens if token.name and zoom >= LEGIBLE]
    return *fixed, *labels.settled(loose, [*tokens, *fixed], zoom)


def trimmed(shapes: Layer, zoom: float) -> Iterator[Shape]:
    """Letters come last, so that no line covers them. `zoom` is in unscaled pixels."""
    tokens, tags = list[Token](), list[Tag]()
    for shape in shapes:
        if isinstance(shape, Token):
            tokens.append(shape)
            yield from dressed(shape)
        elif isinstance(shape, Tag) and shape.plate:
            if zoom >= shape.least_zoom:
                tags.append(shape)
        else:
            yield shape
    if tokens or tags:
        yield from _lettering(tuple(tokens), tuple(tags), zoom)
