"""Painting what is soft: light, fog and clouds."""

from collections.abc import Sequence

import numpy as np
import pygame
from PIL import Image

from tactics.picture import soft
from tactics.picture.camera import Camera
from tactics.picture.shapes import Cloud, Shade


def _enlarged(image: Image.Image, grain: int) -> pygame.Surface:
    """pygame puts the first sample on the first pixel, and the last just past the end."""
    small = pygame.image.frombytes(image.convert("RGBA").tobytes("raw", "BGRA"), image.size, "BGRA")
    return pygame.transform.smoothscale(small, [(n - 1) * grain for n in image.size])


def board_rect(camera: Camera, within: tuple[int, int]) -> pygame.Rect:
    return pygame.Rect((camera.left, camera.top), [round(n * camera.zoom) for n in within])


def paint_light(surface: pygame.Surface, camera: Camera, shades: Sequence[Shade]) -> None:
    within, clip = soft.bounds(shades), surface.get_clip()
    patch = soft.Patch.in_view(camera, surface.size, within).behind(camera, tuple(clip))
    if min(patch.size) > 1:
        image = _enlarged(soft.light(shades, patch), patch.grain)
        surface.set_clip(board_rect(camera, within).clip(clip))
        surface.blit(image, patch.corner(camera), special_flags=pygame.BLEND_RGB_MULT)
        surface.set_clip(clip)


def paint_cloud(surface: pygame.Surface, camera: Camera, shape: Cloud) -> None:
    if patch := soft.Patch.of_cloud(shape, camera, surface.size):
        surface.blit(_enlarged(soft.cloud(shape, patch), patch.grain), patch.corner(camera))


def bleach(surface: pygame.Surface, camera: Camera, within: tuple[int, int]) -> None:
    """For paper: grey, and so light that black lines stand out, however dark it was."""
    if box := board_rect(camera, within).clip(surface.get_rect()):
        pixels = pygame.surfarray.pixels3d(surface.subsurface(box))
        grey = pixels @ np.array([0.299, 0.587, 0.114], np.float32) / 255
        power = min(1, np.log(0.8) / np.log(np.clip(np.median(grey), 0.02, 0.8)))
        pixels[:] = (60 + 195 * grey.clip(0, 1) ** power)[..., None]
