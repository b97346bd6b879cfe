"""Tokens that show a portrait."""

from functools import lru_cache

import pygame

from tactics.picture import faces, palette
from tactics.picture.raster import art
from tactics.picture.shapes import Colour, Token


@lru_cache(maxsize=512)
def ringed(image: bytes, size: int, colour: Colour, down: bool = False) -> pygame.Surface:
    side = size * 2
    surface = pygame.Surface((side, side), pygame.SRCALPHA)
    pygame.draw.aacircle(surface, palette.INK, (size, size), side * 0.49)
    pygame.draw.aacircle(surface, colour, (size, size), side * 0.465)
    face = faces.disc(image, max(2, round(size * faces.RADIUS * 2) * 2), down=down)
    pixels = pygame.image.frombytes(face.tobytes(), face.size, "RGBA")
    surface.blit(pixels, pixels.get_rect(center=(size, size)))
    return pygame.transform.smoothscale(surface, (size, size))


def token_image(token: Token, size: int, facing: int) -> pygame.Surface:
    if token.portrait is None or size < 14:
        return art.token(size, token.colour, token.pose, token.weapon, facing)
    image = ringed(token.portrait.image, size, token.colour, token.pose == "down")
    if badge := faces.badge(token):
        image, scale = image.copy(), size / token.size
        small = art.token(round(badge.size * scale), badge.colour, badge.pose, badge.weapon, facing)
        x, y = (size / 2 + (a - b) * scale for a, b in zip(badge.at, token.at, strict=True))
        image.blit(small, small.get_rect(center=(x, y)))
    return image
