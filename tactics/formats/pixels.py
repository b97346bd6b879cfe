"""Unpacking a whole picture, no larger than it is needed."""

import io
import math
import os
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

from tactics.formats.pictures import orientation, unread

if TYPE_CHECKING:
    from PIL.Image import Image

_LARGE_WEBP = 50_000_000  # pixels
_ROWS = 240  # of the result, made at a time


def _too_short(image: "Image", length: int) -> bool:
    """A header may claim more pixels than its format can pack into so few bytes."""
    bands, pixels = len(image.getbands()), image.width * image.height
    most = {"PNG": 1032 / bands if bands > 1 else 1032 * 8, "JPEG": 1024}
    return pixels > length * most.get(image.format or "", math.inf)


def _by_sdl(data: bytes) -> Callable[[tuple[int, int, int, int]], "Image"]:
    """Pillow holds a WebP four times over while it unpacks it, and SDL once."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame  # noqa: PLC0415
    from PIL import Image  # noqa: PLC0415

    surface = pygame.image.load(io.BytesIO(data))

    def crop(box: tuple[int, int, int, int]) -> Image.Image:
        part = surface.subsurface(0, box[1], box[2], box[3] - box[1])
        return Image.frombytes("RGBA", part.size, pygame.image.tobytes(part, "RGBA"))

    return crop


def _unpacked(
    image: "Image", data: bytes, longest: int, turn: int
) -> tuple["Image", tuple[int, int]]:
    from PIL import ExifTags, Image, ImageOps  # noqa: PLC0415

    size = image.size
    if (factor := math.ceil(max(size) / longest)) > 1:
        image.draft(None, (max(1, size[0] // factor), max(1, size[1] // factor)))
    (width, height), factor = image.size, math.ceil(max(image.size) / longest)
    crop = _by_sdl(data) if image.format == "WEBP" and width * height > _LARGE_WEBP else image.crop
    # In strips, so that the full size is in memory only once.
    small = Image.new("RGBA", (-(-width // factor), -(-height // factor)))
    for top in range(0, height, _ROWS * factor):
        strip = crop((0, top, width, min(height, top + _ROWS * factor)))
        strip = strip.point(lambda n: n / 257) if strip.mode == "I;16" else strip
        small.paste(strip.convert("RGBA").reduce(factor), (0, top // factor))
    small.getexif()[ExifTags.Base.Orientation] = turn
    ImageOps.exif_transpose(small, in_place=True)
    return small, (size[1], size[0]) if turn in (5, 6, 7, 8) else size


def unpacked(data: bytes, longest: int, *, upright: bool) -> tuple["Image", tuple[int, int]] | None:
    """In RGBA, shrunk by a whole factor, and with its full size. None if it is damaged."""
    image = unread(data)[1]
    if image is None or _too_short(image, len(data)):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return _unpacked(image, data, longest, orientation(data) if upright else 1)
    except Exception:  # each decoder has errors of its own
        return None
    finally:
        image.close()
