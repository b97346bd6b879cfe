"""A portrait as it sits in a token's ring, for the painter and the SVG writer alike."""

import io
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from tactics.picture.shapes import Token

if TYPE_CHECKING:
    from PIL.Image import Image

RADIUS = 0.385  # of the token's size


@lru_cache(maxsize=256)
def disc(image: bytes, size: int, *, down: bool, grey: bool = False) -> "Image":
    from PIL import Image as Pillow  # noqa: PLC0415 - slow, and most scenes have no portrait
    from PIL import ImageDraw  # noqa: PLC0415

    face = Pillow.open(io.BytesIO(image)).convert("RGBA").resize((size, size))
    face = Pillow.alpha_composite(Pillow.new("RGBA", face.size, (238, 240, 236)), face)
    if down or grey:
        face = face.convert("L").point(lambda value: value // (1 + down)).convert("RGBA")
    mask = Pillow.new("L", (size * 3, size * 3))
    ImageDraw.Draw(mask).ellipse((0, 0, size * 3 - 1, size * 3 - 1), fill=255)
    face.putalpha(mask.reduce(3))
    return face


def badge(token: Token) -> Token | None:
    """A face hides the pose, so any but the usual one is shown small in a corner."""
    if token.pose == "standing":
        return None
    at = (token.at[0] + token.size * 0.29, token.at[1] + token.size * 0.2)
    small = Token(at, token.colour, "", token.pose, token.weapon, token.facing, health=None)
    return replace(small, size=token.size * (0.55 if token.pose == "down" else 0.42))
