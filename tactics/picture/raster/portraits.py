"""Tokens that show a portrait."""

import io
from dataclasses import replace
from functools import lru_cache

import pygame
from PIL import Image

from tactics.picture import faces
from tactics.picture.raster import art
from tactics.picture.shapes import Colour, Token

_RADIUS = 0.385  # of the token's size


@lru_cache(maxsize=512)
def ringed(image: bytes, size: int, colour: Colour, down: bool = False) -> pygame.Surface:
    """Drawn twice as large, for a smooth edge."""
    radius = max(1, round(2 * size * _RADIUS))
    pixels = Image.open(io.BytesIO(image)).convert("RGBA").resize((2 * radius, 2 * radius))
    face, mask = (pygame.Surface(pixels.size, pygame.SRCALPHA) for _surface in range(2))
    face.fill((238, 240, 236))
    face.blit(pygame.image.frombytes(pixels.tobytes(), pixels.size, "RGBA"))
    shade = 128 if down else 255
    pygame.draw.circle(mask, (shade, shade, shade), (radius, radius), radius)
    face = pygame.transform.grayscale(face) if down else face
    face.blit(mask, special_flags=pygame.BLEND_RGBA_MULT)
    surface = art.drawing(faces.base(colour), 2 * size, colour).copy()
    surface.blit(face, (size - radius, size - radius))
    return pygame.transform.smoothscale(surface, (size, size))


def token_image(token: Token, size: int, facing: int) -> pygame.Surface:
    if token.portrait is None or size < 14:
        return art.drawing(faces.figure(token, facing), size, token.colour)
    image = ringed(token.portrait.image, size, token.colour, down := token.pose == "down")
    if not token.pose.startswith("standing"):  # a face hides the pose, so it is shown in a corner
        image, side = image.copy(), round(size * (0.55 if down else 0.42))
        small = token_image(replace(token, portrait=None), side, facing)
        image.blit(small, small.get_rect(center=(size * 0.79, size * 0.7)))
    return image
