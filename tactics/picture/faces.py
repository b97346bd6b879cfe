"""What a token shows, a figure or a portrait, for the painter and the SVG writer alike."""

import io
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from tactics.picture import palette
from tactics.picture.artwork import placed, stacked
from tactics.picture.shapes import Colour, Token

if TYPE_CHECKING:
    from PIL.Image import Image

RADIUS = 0.385  # of the token's size
_BASES = dict(
    zip(
        palette.SIDES.values(),
        ("round", "square", "hexagon", "diamond", "shield", "star"),
        strict=True,
    )
)
_HANDS = {"standing": 0, "crouching": 8, "cover": 6, "prone": 16}  # how far down the weapon is held


def base(colour: Colour) -> str:
    """Each side has a shape as well as a colour."""
    return f"tokens/base_{_BASES.get(colour, 'round')}"


def figure(token: Token, facing: int) -> str:
    """The name of its art. It is seen from the side, and looks left or right."""
    return _figure(token.colour, token.pose, token.weapon, left=90 < facing % 360 < 270)


@lru_cache(maxsize=1024)
def _figure(colour: Colour, pose: str, weapon: str, *, left: bool) -> str:
    stance, *marks = pose.split()
    if stance == "down":
        return stacked(placed(base(colour), opacity=0.2), "tokens/down")
    turn, drop = "matrix(-1 0 0 1 64 0) " * left, _HANDS[stance]
    return stacked(
        base(colour),
        placed(f"tokens/{stance}", turn),
        *["tokens/parapet"] * (stance == "cover"),
        placed(
            f"tokens/weapon_{weapon}",
            f"{turn}translate(0 {min(drop, 8) if weapon == 'bow' else drop})",
        ),
        *(f"tokens/{mark}" for mark in marks),
    )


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
    if token.pose.startswith("standing"):
        return None
    at = (token.at[0] + token.size * 0.29, token.at[1] + token.size * 0.2)
    small = Token(at, token.colour, "", token.pose, token.weapon, token.facing, health=None)
    return replace(small, size=token.size * (0.55 if token.pose == "down" else 0.42))
