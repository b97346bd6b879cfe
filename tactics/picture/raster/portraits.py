"""Tokens that show a portrait."""

from functools import lru_cache

import pygame

from tactics.picture import faces
from tactics.picture.raster import art
from tactics.picture.shapes import Colour, Token


@lru_cache(maxsize=512)
def ringed(image: bytes, size: int, colour: Colour, down: bool = False) -> pygame.Surface:
    side = size * 2
    surface = art.drawing(faces.base(colour), side, colour).copy()
    face = faces.disc(image, max(2, round(size * faces.RADIUS * 2) * 2), down=down)
    pixels = pygame.image.frombytes(face.tobytes(), face.size, "RGBA")
    surface.blit(pixels, pixels.get_rect(center=(size, size)))
    return pygame.transform.smoothscale(surface, (size, size))


def token_image(token: Token, size: int, facing: int) -> pygame.Surface:
    if token.portrait is None or size < 14:
        return art.drawing(faces.figure(token, facing), size, token.colour)
    image = ringed(token.portrait.image, size, token.colour, token.pose == "down")
    if badge := faces.badge(token):
        image, scale = image.copy(), size / token.size
        small = token_image(badge, round(badge.size * scale), facing)
        x, y = (size / 2 + (a - b) * scale for a, b in zip(badge.at, token.at, strict=True))
        image.blit(small, small.get_rect(center=(x, y)))
    return image
