"""The figure that a token shows, for the painter and the SVG writer alike."""

from functools import lru_cache

from tactics.picture import palette
from tactics.picture.artwork import placed, stacked
from tactics.picture.shapes import Colour, Token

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
    turn, drop = "matrix(-1 0 0 1 64 0) " if left else "", _HANDS[stance]
    return stacked(
        base(colour),
        placed(f"tokens/{stance}", turn),
        *(["tokens/parapet"] if stance == "cover" else []),
        placed(
            f"tokens/weapon_{weapon}",
            f"{turn}translate(0 {min(drop, 8) if weapon == 'bow' else drop})",
        ),
        *(f"tokens/{mark}" for mark in marks),
    )
