"""Painting lines: plain, dashed, and the dashed rings of range."""

import math
from functools import lru_cache
from itertools import product

import numpy as np
import pygame

from tactics.picture import palette
from tactics.picture.camera import Camera
from tactics.picture.shapes import (
    Colour,
    RangeRing,
    Strokes,
)
from tactics.sight.directions import Array

_TURNS = 36
_FEW = 16  # strokes or dashes, which are quicker done one by one


def paint_strokes(surface: pygame.Surface, camera: Camera, shape: Strokes) -> None:
    if camera.zoom < shape.least_zoom or not len(shape.ends):
        return
    width = max(shape.width * camera.scale, shape.thickness * camera.zoom)
    ends = shape.ends * camera.zoom + (camera.left, camera.top) * 2
    view = pygame.FRect(surface.get_rect().inflate(width * 2 + 4, width * 2 + 4))
    if len(ends) > _FEW:
        clip = surface.get_clip().inflate(width * 2 + 4, width * 2 + 4)
        low, high = np.minimum(ends[:, :2], ends[:, 2:]), np.maximum(ends[:, :2], ends[:, 2:])
        ends = ends[((high >= clip.topleft) & (low <= clip.bottomright)).all(axis=1)]
    clear = len(shape.colour) == 4
    target = pygame.Surface(surface.size, pygame.SRCALPHA) if clear else surface
    target.set_clip(surface.get_clip())
    if len(ends) > _FEW and not shape.dashed:
        ends = _without_straight(target, shape.colour, ends, width)
    for row in ends.tolist():
        whole = view.collidepoint(row[:2]) and view.collidepoint(row[2:])
        if points := (row[:2], row[2:]) if whole else view.clipline(row):
            start, end = map(pygame.Vector2, points)
            if shape.dashed and start != end:
                _dashed(target, shape.colour, start, end, width, 13 * camera.scale)
            else:
                _line(target, shape.colour, start, end, width)
    if clear:
        surface.blit(target, (0, 0))


def _without_straight(surface: pygame.Surface, colour: Colour, ends: Array, width: float) -> Array:
    """Draws the level and upright lines as `_line` would, but all at once. Most walls are such."""
    straight, thick = (ends[:, :2] == ends[:, 2:]).any(axis=1), max(1, round(width))
    a, b = ends[straight, :2], ends[straight, 2:]
    low = np.round(np.minimum(a, b) - thick / 2)
    low, high = (n.clip(0, surface.size) for n in (low, low + np.round(abs(a - b)) + thick))
    for rect in np.hstack([low, high - low]).astype(int).tolist():
        surface.fill(colour, rect)
    rest: Array = ends[~straight]
    return rest


def _dashed(
    surface: pygame.Surface,
    colour: Colour,
    a: pygame.Vector2,
    b: pygame.Vector2,
    width: float,
    period: float,
) -> None:
    count, step = a.distance_to(b) / period, (b - a).normalize() * period
    if count <= _FEW:
        for n in range(math.ceil(count)):
            _line(surface, colour, a + step * n, a + step * min(count, n + 0.45), width)
        return
    # A long line is stamped from one dash, which is drawn at each half of a pixel.
    half, stamps = math.ceil(period / 2 + width), {}
    for shift in product((0, 1), repeat=2):
        stamps[shift] = pygame.Surface((2 * half, 2 * half), pygame.SRCALPHA)
        start = pygame.Vector2(shift) / 2 + (half, half)
        _line(stamps[shift], colour, start, start + step * 0.45, width)
    places = [
        (round(2 * (a.x + step.x * n)), round(2 * (a.y + step.y * n))) for n in range(round(count))
    ]
    surface.fblits((stamps[x % 2, y % 2], (x // 2 - half, y // 2 - half)) for x, y in places)


def _line(
    surface: pygame.Surface, colour: Colour, a: pygame.Vector2, b: pygame.Vector2, width: float
) -> None:
    if a.x == b.x or a.y == b.y:
        thick = max(1, round(width))
        left, top = round(min(a.x, b.x) - thick / 2), round(min(a.y, b.y) - thick / 2)
        size = (round(abs(a.x - b.x)) + thick, round(abs(a.y - b.y)) + thick)
        surface.fill(colour, pygame.Rect((left, top), size).clip(surface.get_rect()))
        return
    a, b = a - (0.5, 0.5), b - (0.5, 0.5)  # pygame's lines run between the middles of pixels
    if width <= 1.3 or a == b:
        pygame.draw.aaline(surface, colour, a, b)
        return
    along = (b - a) * ((width - 1) / 2 / a.distance_to(b))
    side = along.rotate(90)
    corners = [a - along + side, b + along + side, b + along - side, a - along - side]
    pygame.draw.polygon(surface, colour, [(round(c.x), round(c.y)) for c in corners])
    pygame.draw.aalines(surface, colour, True, corners)


@lru_cache(maxsize=16)
def _ring_dashes(colour: Colour, scale: float) -> list[pygame.Surface]:
    """One dash with a dark edge, turned through half a circle in equal steps."""
    size, width = 2 * round(8 * scale), max(1, round(2 * scale))
    dashes = []
    for turn in range(_TURNS):
        arm = pygame.Vector2(3.5 * scale, 0).rotate(turn * 180 / _TURNS)
        dashes.append(pygame.Surface((size, size), pygame.SRCALPHA))
        ends = pygame.Vector2(size / 2) - arm, pygame.Vector2(size / 2) + arm
        _line(dashes[-1], palette.INK, *ends, width + 2)
        _line(dashes[-1], colour, *ends, width)
    return dashes


def paint_range_ring(surface: pygame.Surface, camera: Camera, shape: RangeRing) -> None:
    radius = shape.radius * camera.zoom
    turns = np.linspace(0, 1, max(6, round(radius / camera.scale / 3.5)), False)
    angles, dashes = 2 * np.pi * turns, _ring_dashes(shape.colour, camera.scale)
    points = np.column_stack([np.cos(angles), np.sin(angles)]) * radius + camera.pixel(shape.at)
    low = np.maximum(np.add(camera.pixel((0, 0)), 4), -20)
    high = np.minimum(np.subtract(camera.pixel(shape.within), 4), np.add(surface.size, 20))
    shown = ((points >= low) & (points <= high)).all(axis=1)
    tangents = np.rint((2 * turns[shown] + 0.5) * _TURNS).astype(np.int64) % _TURNS
    corners = np.rint(points[shown] - dashes[0].width / 2).tolist()
    surface.fblits(zip(map(dashes.__getitem__, tangents.tolist()), corners, strict=True))
