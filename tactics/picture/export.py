"""A poster in the format that a file's name asks for."""

from pathlib import Path

from tactics.picture.page import Paged
from tactics.picture.svg import svg

SUFFIXES = (".png", ".svg")


def encoded(poster: Paged, path: Path) -> bytes:
    if path.suffix.lower() == ".svg":
        return svg(poster).encode()
    from tactics.picture.raster import png  # noqa: PLC0415 - only now is pygame needed

    return png.png(poster)
