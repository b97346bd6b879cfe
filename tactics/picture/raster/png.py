"""A picture as a PNG file, with its caption and legend. Needs no display."""

import io
from collections.abc import Iterable, Sequence
from functools import lru_cache

import pygame

from tactics.model.geometry import Point
from tactics.picture.camera import Camera, usable_zoom
from tactics.picture.page import Diagram, Paged, Part, Plate, Swatch, Words
from tactics.picture.raster import art, lettering
from tactics.picture.raster.painter import Painter, paint
from tactics.picture.shapes import Fill, Layer, Tile
from tactics.picture.view import Picture


@lru_cache(maxsize=128)
def swatch(look: Fill | Tile, size: int) -> pygame.Surface:
    image = art.drawing("tiles/floor_paving_0", size).copy()
    image.blit(art.square(look, size), (0, 0))
    return image


def paint_parts(surface: pygame.Surface, parts: Iterable[Part]) -> None:
    for part in parts:
        if isinstance(part, Words):
            line = lettering.line(part.text, part.size, part.colour, part.bold)
            surface.blit(line, line.get_rect(**{"midright" if part.right else "midleft": part.at}))
        elif isinstance(part, Plate):
            surface.fill(part.colour, part.box)
        elif isinstance(part, Swatch):
            image = (swatch if part.on_floor else art.square)(part.fill, part.box.width)
            pygame.draw.rect(surface, (128, 128, 128), surface.blit(image, part.box), 1)
        elif box := surface.get_rect().clip(part.box):
            if isinstance(part, Diagram):
                camera, shapes = Camera(part.scale, 0, 0, part.scale), part.shapes
            else:
                camera, shapes = part.camera, (*part.picture.still, *part.picture.rest)
            paint(surface.subsurface(box), camera, shapes)


def png(poster: Paged) -> bytes:
    parts, size, paper, grey = poster.page(lettering.wrapped, lettering.width)
    surface = pygame.Surface(size, 0, 32)
    surface.fill(paper)
    paint_parts(surface, parts)
    return encoded(pygame.transform.grayscale(surface) if grey else surface)


def sheet_png(shapes: Layer, camera: Camera, size: tuple[int, int], *, grey: bool) -> bytes:
    surface = pygame.Surface(size, pygame.SRCALPHA)
    paint(surface, camera, shapes)
    return encoded(pygame.transform.grayscale(surface) if grey else surface)


def close_up(picture: Picture, squares: tuple[int, int], around: Sequence[Point]) -> bytes:
    """The part of the board round some places."""
    size, (xs, ys) = (720, 360), zip(*around, strict=True)
    span = (min(squares[0], max(xs) - min(xs) + 14), min(squares[1], max(ys) - min(ys) + 8))
    zoom = usable_zoom(min(48, size[0] / (span[0] + 1), size[1] / (span[1] + 1)))
    left, top = (
        round(pixels / 2 - max(part / 2, min(whole - part / 2, (min(ns) + max(ns) + 1) / 2)) * zoom)
        for pixels, part, whole, ns in zip(size, span, squares, (xs, ys), strict=True)
    )
    surface = pygame.Surface(size, 0, 32)
    Painter().paint(surface, Camera(zoom, left, top), picture)
    return encoded(surface)


def encoded(surface: pygame.Surface, kind: str = "png") -> bytes:
    file = io.BytesIO()
    pygame.image.save(surface, file, kind)
    return file.getvalue()
