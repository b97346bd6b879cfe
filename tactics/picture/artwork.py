"""Art by name. A name is a file of `assets`, or several of them, each moved, on top of each other.

Every kind of output draws art by its name alone, so all show the same token or prop.
"""

import re
from functools import cache

from tactics.picture.shapes import Colour
from tactics.system import bundled

SIDE = 64  # of a drawing, in its own units
_PLACEHOLDER = "#FF00FF"  # the art's stand-in for a side's or an icon's colour


@cache
def _file(name: str) -> str:
    return (bundled.ASSETS / f"{name}.svg").read_text(encoding="utf-8")


@cache
def length(name: str) -> int:
    """A van is drawn longer than it is wide."""
    return int(re.findall(r'viewBox="0 0 (\d+)', _file(name))[0])


def placed(name: str, move: str = "", opacity: float = 1) -> str:
    """`move` is an SVG transform."""
    return f"{name}@{move}@{opacity:.2g}"


def stacked(*names: str) -> str:
    return "|".join(names)


def _layer(name: str) -> str:
    file, move, opacity = name.split("@") if "@" in name else (name, "", "1")
    text = _file(file)
    inner = text[text.index(">", text.index("<svg")) + 1 : text.rindex("</svg>")]
    return f'<g transform="{move or "scale(1)"}" opacity="{opacity}">{inner}</g>'


def source(name: str, colour: Colour) -> str:
    if "@" in name or "|" in name:
        box = f'width="{SIDE}" height="{SIDE}" viewBox="0 0 {SIDE} {SIDE}"'
        layers = "".join(map(_layer, name.split("|")))
        text = f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{layers}</svg>'
    else:
        text = _file(name)
    return text.replace(_PLACEHOLDER, "#" + bytes(colour[:3]).hex())
