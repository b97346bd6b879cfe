"""Painting what is soft: light, fog and clouds. Also the looks that are no tile or pattern."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame
from PIL import Image

from tactics.picture import palette, soft
from tactics.picture.camera import Camera
from tactics.picture.raster import art
from tactics.picture.shapes import PIP, Cloud, Fill, Shade, Tile


def _enlarged(image: Image.Image, grain: int) -> pygame.Surface:
    """pygame puts the first sample on the first pixel, and the last just past the end."""
    small = pygame.image.frombytes(image.convert("RGBA").tobytes("raw", "BGRA"), image.size, "BGRA")
    return pygame.transform.smoothscale(small, [(n - 1) * grain for n in image.size])


def _board(camera: Camera, within: tuple[int, int]) -> pygame.Rect:
    return pygame.Rect((camera.left, camera.top), [round(n * camera.zoom) for n in within])


def paint_light(surface: pygame.Surface, camera: Camera, shades: Sequence[Shade]) -> None:
    within, clip = soft.bounds(shades), surface.get_clip()
    patch = soft.Patch.in_view(camera, surface.size, within).behind(camera, tuple(clip))
    if min(patch.size) > 1:
        image = _enlarged(soft.light(shades, patch), patch.grain)
        surface.set_clip(_board(camera, within).clip(clip))
        surface.blit(image, patch.corner(camera), special_flags=pygame.BLEND_RGB_MULT)
        surface.set_clip(clip)


def paint_cloud(surface: pygame.Surface, camera: Camera, shape: Cloud) -> None:
    if patch := soft.Patch.of_cloud(shape, camera, surface.size):
        surface.blit(_enlarged(soft.cloud(shape, patch), patch.grain), patch.corner(camera))


def bleach(surface: pygame.Surface, camera: Camera, within: tuple[int, int]) -> None:
    """For paper: grey, and so light that black lines stand out, however dark it was."""
    if box := _board(camera, within).clip(surface.get_rect()):
        pixels = pygame.surfarray.pixels3d(surface.subsurface(box))
        grey = pixels @ np.array([0.299, 0.587, 0.114], np.float32) / 255
        power = min(1, np.log(0.8) / np.log(np.clip(np.median(grey), 0.02, 0.8)))
        pixels[:] = (60 + 195 * grey.clip(0, 1) ** power)[..., None]


@lru_cache(maxsize=128)
def faint(image: pygame.Surface, alpha: float) -> pygame.Surface:
    image = image.copy()
    image.fill((255, 255, 255, round(255 * alpha)), special_flags=pygame.BLEND_RGBA_MULT)
    return image


def flat_colour(look: Fill | Tile) -> tuple[int, ...]:
    """Where a square is too small for a pip, it is tinted instead."""
    pip = isinstance(look, Fill) and look.pattern == "pip" and look.ink
    return palette.faded(pip, 80) if pip else art.flat_colour(look)


@lru_cache(maxsize=512)
def square(look: Fill | Tile, size: int, alpha: float = 1) -> pygame.Surface:
    if alpha < 1:
        return faint(square(look, size), alpha)
    if isinstance(look, Tile) or look.pattern != "pip":
        return art.square(look, size)
    image, pip = (pygame.Surface((side, side), pygame.SRCALPHA) for side in (size, 4 * size))
    image.fill(look.colour)
    radius = 4 * max(1.2, size * PIP)
    for colour, more in ((palette.faded(palette.INK, 150), 4), (look.ink, 0)):
        pygame.draw.circle(pip, colour, (2 * size, 2 * size), radius + more)
    image.blit(pygame.transform.smoothscale(pip, image.size))
    return image
