"""Tiles, tokens and icons, each drawn afresh at the size asked for so that it is crisp."""

import io
import math
from functools import lru_cache

import pygame

from tactics.picture import artwork, palette
from tactics.picture.shapes import Colour, Fill, Tile


@lru_cache(maxsize=1024)
def drawing(name: str, size: int, colour: Colour = palette.TEXT) -> pygame.Surface:
    source = artwork.source(name, colour)
    size = max(1, size)
    loaded = pygame.image.load_sized_svg(io.BytesIO(source.encode()), (size, size))
    # In the byte order of the other surfaces, which blits several times faster.
    surface = pygame.Surface((size, size), pygame.SRCALPHA)
    surface.blit(loaded, (0, 0))
    return surface


@lru_cache(maxsize=512)
def square(look: Fill | Tile, size: int) -> pygame.Surface:
    if isinstance(look, Tile) and look.small:
        badge = pygame.Surface((size, size), pygame.SRCALPHA)
        inner = square(Tile(look.art, look.turned), max(1, size * 5 // 9))
        badge.blit(inner, inner.get_rect(center=badge.get_rect().center))
        return badge
    if isinstance(look, Tile):
        image = drawing(look.art, size)
        return pygame.transform.rotate(image, 90) if look.turned else image
    fine = 4 if size < 64 else 2
    side = size * fine
    marks = pygame.Surface((side, side), pygame.SRCALPHA)
    marks.fill(palette.faded(look.ink, 0))
    count = max(1, round(size / 13))
    step, line = side / count, round(fine * max(1.1, min(1.7, size / 20)))
    for i in range(-count, 2 * count + 1):
        at = i * step
        if look.pattern in ("hatch", "lattice"):
            pygame.draw.line(
                marks, look.ink, (at - side, 2 * side), (at + 2 * side, -side), line + 1
            )
        if look.pattern == "lattice":
            pygame.draw.line(
                marks, look.ink, (at - side, -side), (at + 2 * side, 2 * side), line + 1
            )
        if look.pattern == "bars":
            pygame.draw.line(marks, look.ink, (0, at + step / 2), (side, at + step / 2), line)
        for j in range(count) if look.pattern == "dots" else ():
            pygame.draw.circle(marks, look.ink, (at + step / 2, (j + 0.5) * step), line * 1.1)
    if look.pattern == "crosses":
        half, arm = side / 2, max(side / 9, fine * 1.5)
        pygame.draw.line(marks, look.ink, (half - arm, half), (half + arm, half), line)
        pygame.draw.line(marks, look.ink, (half, half - arm), (half, half + arm), line)
    surface = pygame.Surface((size, size), pygame.SRCALPHA)
    surface.fill(look.colour)
    surface.blit(pygame.transform.smoothscale(marks, (size, size)), (0, 0))
    return surface


@lru_cache(maxsize=512)
def flat_colour(look: Fill | Tile) -> tuple[int, ...]:
    """What a square comes to when it is too small to show any detail."""
    return tuple(pygame.transform.average_color(square(look, 16), consider_alpha=True))


@lru_cache(maxsize=512)
def plate(
    width: int, height: int, colour: Colour, radius: float, edge: Colour | None = None
) -> pygame.Surface:
    """A rounded rectangle with smooth corners."""
    surface = pygame.Surface((width * 2, height * 2), pygame.SRCALPHA)
    surface.fill(palette.faded(edge or colour, 0))
    rect, corner = surface.get_rect(), math.ceil(radius * 2)
    if edge:
        pygame.draw.rect(surface, edge, rect, border_radius=corner)
        rect, corner = rect.inflate(-4, -4), corner - 2
    pygame.draw.rect(surface, colour, rect, border_radius=max(0, corner))
    return pygame.transform.smoothscale(surface, (width, height))
