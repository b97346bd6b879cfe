"""Painting shapes onto a surface, as seen through a camera."""

import math
from dataclasses import fields, replace
from functools import lru_cache
from itertools import groupby, takewhile
from typing import assert_never

import numpy as np
import pygame

from tactics.model.geometry import Point
from tactics.picture import palette, trimmings
from tactics.picture.camera import SMALLEST_TILE, Camera
from tactics.picture.raster import art, lettering, shades
from tactics.picture.raster.backdrop import paint_sheet
from tactics.picture.raster.portraits import token_image
from tactics.picture.raster.strokes import paint_range_ring, paint_strokes
from tactics.picture.shapes import (
    Area,
    Cloud,
    Dusk,
    Fog,
    Glow,
    Layer,
    RangeRing,
    Ring,
    Shade,
    Shape,
    Sheet,
    Shroud,
    Sprite,
    Squares,
    Strokes,
    Tag,
    Token,
)
from tactics.picture.view import Picture

_SPARE = 160  # pixels


def paint(surface: pygame.Surface, camera: Camera, shapes: Layer) -> None:
    trimmed = trimmings.trimmed(shapes, camera.zoom, camera.scale)
    for soft, run in groupby(trimmed, lambda shape: isinstance(shape, Shade)):
        if soft:
            shades.paint_light(surface, camera, [each for each in run if isinstance(each, Shade)])
        else:
            for shape in run:
                _paint(surface, camera, shape)


def _alike(one: Shape, other: Shape) -> bool:
    pairs = ((getattr(one, each.name), getattr(other, each.name)) for each in fields(one))
    return type(one) is type(other) and all(
        np.array_equal(a, b) if isinstance(a, np.ndarray) else a is b or a == b for a, b in pairs
    )


class Painter:
    """Keeps each still layer as a surface, until it changes or the camera leaves it."""

    def __init__(self) -> None:
        self._camera = Camera(0, 0, 0)  # of the kept surfaces
        self._picture: Picture | None = None
        self._ground = self._lit = self._walls = pygame.Surface((0, 0))
        self._floor = 0, self._ground  # how many of the ground's shapes it shows
        self._board: pygame.Surface | None = None

    def _lay(self, like: pygame.Surface, size: Point, ground: Layer, before: Layer) -> None:
        """An edit leaves the first shapes as they were, and those cost the most."""
        same = sum(takewhile(bool, map(_alike, ground, before)))
        if same and same == len(ground) == len(before):
            return
        same = min(same, sum(not isinstance(shape, Tag) for shape in ground))
        if not 0 < self._floor[0] <= same:
            floor = pygame.Surface(size, 0, like)
            floor.fill(palette.BACKDROP)
            paint(floor, self._camera, ground[:same])
            self._floor = same, floor
        done, floor = self._floor
        self._ground = floor.copy() if done else floor
        paint(self._ground, self._camera, ground[done:])

    def _aim(self, view: pygame.Rect, camera: Camera, picture: Picture) -> pygame.Rect | None:
        """The pixels to paint anew, if any. Once the camera slides, they reach beyond the view."""
        kept, old = self._camera, self._picture
        sizes = (s.values.shape[::-1] for s in picture.ground if isinstance(s, Squares))
        if (size := next(sizes, None)) is None:
            whole = view
        else:  # with its rulers
            whole = pygame.Rect(camera.pixel((0, 0)), [n * camera.zoom for n in size])
            whole.inflate_ip(80 * camera.scale, 80 * camera.scale)
        if not (old and (kept.zoom, kept.scale) == (camera.zoom, camera.scale)):
            return view.clip(whole)
        held = self._ground.get_rect(topleft=(camera.left - kept.left, camera.top - kept.top))
        if not held.contains(view.clip(whole)):
            return view.inflate(2 * _SPARE, 2 * _SPARE).clip(whole)
        return None if old.ground is picture.ground else held.clip(whole)

    def paint(self, surface: pygame.Surface, camera: Camera, picture: Picture) -> None:
        old = self._picture
        if (box := self._aim(surface.get_rect(), camera, picture)) is not None:
            moved = replace(camera, left=camera.left - box.x, top=camera.top - box.y)
            still = (moved, box.size) == (self._camera, self._ground.size)
            before, old, self._camera = old.ground if old and still else (), None, moved
            self._lay(surface, box.size, picture.ground, before)
        kept, self._picture = self._camera, picture
        if not (light := old and old.light is picture.light):
            self._lit = self._ground.copy() if picture.light else self._ground
            paint(self._lit, kept, picture.light)
        if not (walls := old and old.walls is picture.walls):
            self._walls = pygame.Surface(self._ground.size, pygame.SRCALPHA)
            paint(self._walls, kept, picture.walls)
            self._walls.set_alpha(255, pygame.RLEACCEL)  # most of it is empty
        held = self._ground.get_rect(topleft=(camera.left - kept.left, camera.top - kept.top))
        for rim in _beside(held, surface.get_rect()):
            surface.fill(palette.BACKDROP, rim)
        if old and light and walls and old.shading is picture.shading:
            if self._board is None:
                self._board = self._lit.copy()
                paint(self._board, kept, picture.shading)
                self._board.blit(self._walls)
            surface.blit(self._board, held)
        else:  # shading that changes with every frame, as in a drag, is not worth keeping
            self._board = None
            surface.blit(self._lit, held)
            paint(surface, camera, picture.shading)
            surface.blit(self._walls, held)
        paint(surface, camera, picture.rest)


def _beside(inner: pygame.Rect, outer: pygame.Rect) -> list[pygame.Rect]:
    x, y, width, height = inner = inner.clip(outer)
    rims = [(0, 0, outer.width, y), (0, inner.bottom, *outer.size), (0, y, x, height)]
    return (
        [outer.clip(rim) for rim in (*rims, (x + width, y, outer.width, height))]
        if inner
        else [outer]
    )


def _paint(surface: pygame.Surface, camera: Camera, shape: Shape) -> None:
    match shape:
        case Squares():
            _squares(surface, camera, shape)
        case Sheet():
            paint_sheet(surface, camera, shape)
            if shape.pale:
                shades.bleach(surface, camera, shape.within)
        case Dusk() | Glow() | Fog():
            pass  # `paint` takes them together
        case Cloud():
            shades.paint_cloud(surface, camera, shape)
        case Strokes():
            paint_strokes(surface, camera, shape)
        case Area():
            _area(surface, [camera.pixel(point) for point in shape.points], shape)
        case Shroud():
            _shroud(surface, camera, shape)
        case Ring():
            width = max(1, round(shape.width * camera.scale))
            radius = max(4, shape.radius * camera.zoom) + width / 2
            pygame.draw.aacircle(surface, shape.colour, camera.pixel(shape.at), radius, width)
        case RangeRing():
            paint_range_ring(surface, camera, shape)
        case Sprite():
            image = art.drawing(shape.art, max(6, round(shape.size * camera.zoom)))
            image = shades.faint(image, shape.alpha) if shape.alpha < 1 else image
            surface.blit(image, image.get_rect(center=camera.pixel(shape.at)))
        case Token():
            _token(surface, camera, shape)
        case Tag():
            _tag(surface, camera, shape)
        case _:
            assert_never(shape)


def _squares(surface: pygame.Surface, camera: Camera, shape: Squares) -> None:
    zoom, (height, width) = camera.zoom, shape.values.shape
    (left, top), (right, bottom) = camera.point((0, 0)), camera.point(surface.size)
    x0, y0 = max(0, math.floor(left) - 1), max(0, math.floor(top) - 1)
    x1, y1 = min(width, math.ceil(right)), min(height, math.ceil(bottom))
    if x0 >= x1 or y0 >= y1:
        return
    values = shape.values[y0:y1, x0:x1].astype(np.uint8)
    at = [round(value) for value in camera.pixel((x0 + shape.shift[0], y0 + shape.shift[1]))]
    if zoom < SMALLEST_TILE:
        colours = np.zeros((256, 4), np.uint8)
        for value, look in shape.looks.items():
            colours[value] = shades.flat_colour(look)
        colours[:, 3] = colours[:, 3] * shape.alpha
        pixels = np.ascontiguousarray(colours[:, [2, 1, 0, 3]]).view(np.uint32)[:, 0].take(values)
        image = pygame.image.frombuffer(pixels.tobytes(), (x1 - x0, y1 - y0), "BGRA")
        end = camera.pixel((x1 + shape.shift[0], y1 + shape.shift[1]))
        size = (max(1, round(end[0]) - at[0]), max(1, round(end[1]) - at[1]))
        resize = pygame.transform.smoothscale if zoom < 1 else pygame.transform.scale
        surface.blit(resize(image, size), at)
        return
    step = int(zoom)
    for value in np.flatnonzero(np.bincount(values.ravel())).tolist():
        if value in shape.looks:
            # Runs along a row are blitted whole, from a strip of the one tile.
            strip = _strip(shades.square(shape.looks[value], step, shape.alpha))
            edges = np.diff(np.pad(values == value, ((0, 0), (1, 1))).astype(np.int8), axis=1)
            rows, starts = np.nonzero(edges == 1)
            blits = [
                (strip, (at[0] + x * step, at[1] + y * step), (0, 0, (stop - x) * step, step))
                for y, start, stop in zip(
                    rows.tolist(), starts.tolist(), np.nonzero(edges == -1)[1].tolist(), strict=True
                )
                for x in range(start, stop, strip.width // step)
            ]
            surface.blits(blits, doreturn=False)


@lru_cache(maxsize=128)
def _strip(tile: pygame.Surface) -> pygame.Surface:
    count = max(1, 512 // tile.width)
    strip = pygame.Surface((tile.width * count, tile.height), pygame.SRCALPHA)
    strip.fblits([(tile, (n * tile.width, 0)) for n in range(count)])
    return strip


def _area(surface: pygame.Surface, pixels: list[Point], shape: Area) -> None:
    xs, ys = zip(*pixels, strict=True)
    box = pygame.Rect(min(xs), min(ys), max(xs) - min(xs) + 2, max(ys) - min(ys) + 2)
    if box := box.clip(surface.get_rect()):
        wash = pygame.Surface(box.size, pygame.SRCALPHA)
        pygame.draw.polygon(wash, shape.colour, [(x - box.x, y - box.y) for x, y in pixels])
        surface.blit(wash, box)


def _shroud(surface: pygame.Surface, camera: Camera, shape: Shroud) -> None:
    """Each ring turns over all that is inside it."""
    (left, top), (right, bottom) = camera.pixel((0, 0)), camera.pixel(shape.within)
    box = pygame.Rect(left - 1, top - 1, right - left + 3, bottom - top + 3)
    if not (box := box.clip(surface.get_rect())):
        return
    cloth = pygame.Surface(box.size, depth=8)
    cloth.set_palette([shape.colour[:3], palette.SECRET])
    for ring in shape.rings:
        pixels = ring * camera.zoom + (left - box.x, top - box.y)
        low, high = np.floor(pixels.min(0)), np.ceil(pixels.max(0)) + 1
        if part := pygame.Rect(low.tolist(), (high - low).tolist()).clip(cloth.get_rect()):
            inside = pygame.Surface(part.size, depth=8)
            pygame.draw.polygon(inside, 1, (pixels - part.topleft).round().tolist())
            values = pygame.surfarray.pixels2d(cloth.subsurface(part))
            values ^= pygame.surfarray.pixels2d(inside)
            del values  # it locks the surface
    cloth.set_colorkey(1)
    surface.blit(cloth, box)


def _token(surface: pygame.Surface, camera: Camera, shape: Token) -> None:
    size = max(7, round(camera.zoom * shape.size))
    rect = pygame.Rect(0, 0, size, size).move_to(center=camera.pixel(shape.at))
    if not rect.inflate(20, 20).colliderect(surface.get_rect()):
        return
    image = token_image(shape, size, shape.facing)
    if shape.faded:
        image = image.copy()
        image.set_alpha(135)
    surface.blit(image, rect)


def _tag(surface: pygame.Surface, camera: Camera, shape: Tag) -> None:
    size, (x, y) = round(shape.size * camera.scale), camera.pixel(shape.at)
    at = (x + shape.offset[0] * camera.scale, y + shape.offset[1] * camera.scale)
    parts = [art.drawing(f"icons/{shape.icon}", size, shape.ink)] if shape.icon else []
    if shape.text:
        parts.append(lettering.line(shape.text, size, shape.ink, shape.plate is not None))
    width, height = sum(part.width for part in parts), round(size * 1.3) + 3
    if shape.plate:
        edge = palette.INK if shape.plate != palette.INK else None
        wide = max(height, width + round(size * 0.7) * (width > size))
        plate = art.plate(wide, height, shape.plate, height / 2, edge)
        surface.blit(plate, plate.get_rect(center=at))
    left = at[0] - width / 2
    for part in parts:
        surface.blit(part, part.get_rect(midleft=(round(left), at[1])))
        left += part.width
