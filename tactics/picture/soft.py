"""Light and clouds as small images. Enlarged smoothly, they have soft edges."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from tactics.model.geometry import Point
from tactics.picture.camera import Camera
from tactics.picture.shapes import Cloud, Colour, Dusk, Fog, Glow, Shade
from tactics.sight.directions import Array

_SAMPLES = 64_000  # in view, at most
_SOFT = 0.11  # of a square: the spread of an edge
MARGIN = 5  # samples: how far beyond its rings a soft edge may show
_STEEPER = [max(0, 2 * n - 255) for n in range(256)]


def grain_of(zoom: float, pixels: Sequence[float]) -> int:
    return max(2, round(zoom / 8), math.ceil(math.sqrt(math.prod(pixels) / _SAMPLES)))


class Patch(NamedTuple):
    """Samples `grain` pixels apart, `density` to a square, counted from the map's corner."""

    left: int
    top: int
    width: int
    height: int
    density: float
    grain: int

    @classmethod
    def in_view(cls, camera: Camera, size: tuple[int, int], within: Sequence[float]) -> "Patch":
        pixels = [min(n, far * camera.zoom) for n, far in zip(size, within, strict=True)]
        grain = grain_of(camera.zoom, pixels)
        left, top = -camera.left // grain - 3, -camera.top // grain - 3
        view = cls(
            left, top, size[0] // grain + 8, size[1] // grain + 8, camera.zoom / grain, grain
        )
        return view.cut(view.around([np.array([(0, 0), within])]))

    @classmethod
    def of_cloud(cls, shape: Cloud, camera: Camera, size: tuple[int, int]) -> "Patch | None":
        if not shape.rings:
            return None
        view = cls.in_view(camera, size, np.concatenate(shape.rings).max(0).tolist())
        patch = view.cut(view.around(shape.rings))
        return patch if min(patch.size) > 1 else None

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def around(self, rings: Sequence[Array]) -> "Patch":
        points = np.concatenate(rings) * self.density
        low, high = np.floor(points.min(0)) - 4, np.ceil(points.max(0)) + 5
        left, top, width, height = map(int, (*low, *(high - low)))
        return Patch(left, top, width, height, self.density, self.grain)

    def cut(self, other: "Patch") -> "Patch":
        left, top = max(self.left, other.left), max(self.top, other.top)
        width = min(self.left + self.width, other.left + other.width) - left
        height = min(self.top + self.height, other.top + other.height) - top
        return Patch(left, top, max(0, width), max(0, height), self.density, self.grain)

    def behind(self, camera: Camera, box: Sequence[int]) -> "Patch":
        """The part that decides a rectangle of pixels."""
        x, y, width, height = box
        corner = ((n // self.grain - MARGIN) for n in (x - camera.left, y - camera.top))
        left, top, wide, high = (
            *corner,
            *(n // self.grain + 2 * MARGIN + 3 for n in (width, height)),
        )
        return self.cut(self._replace(left=left, top=top, width=wide, height=high))

    def corner(self, camera: Camera) -> tuple[int, int]:
        """The pixel of the first sample."""
        return camera.left + self.left * self.grain, camera.top + self.top * self.grain


def _area(ring: Array) -> float:
    x, y = ring.T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1] + x[-1] * y[0] - x[0] * y[-1])


def _inside(rings: Sequence[Array], patch: Patch, soft: float = _SOFT) -> Image.Image:
    """Drawn twice as fine, or a slanted edge would show steps."""
    mask = Image.new("L", (2 * patch.width, 2 * patch.height))
    pen, shift = ImageDraw.Draw(mask), (2 * patch.left - 1, 2 * patch.top - 1)
    for area, ring in sorted(((_area(r), r) for r in rings), key=lambda each: -abs(each[0])):
        pen.polygon((ring * (2 * patch.density) - shift).ravel().tolist(), 255 * (area > 0))
    return mask.reduce(2).filter(ImageFilter.BoxBlur(max(0.6, 1.4 * soft * patch.density)))


@lru_cache(maxsize=256)
def _extent(glow: Glow, density: float, grain: int) -> Patch:
    return Patch(0, 0, 0, 0, density, grain).around(glow.rings)


def _falloff(at: Point, stops: tuple[tuple[float, Colour], ...], patch: Patch) -> Image.Image:
    """With no wall in the way."""
    x = np.arange(patch.left, patch.left + patch.width, dtype=np.float32) / patch.density
    y = np.arange(patch.top, patch.top + patch.height, dtype=np.float32) / patch.density
    step = max(stops[-1][0], 0.01) / 255
    far = np.sqrt((x - at[0]) ** 2 + (y[:, None] - at[1]) ** 2) / step
    lit = Image.fromarray(np.minimum(far, 255).astype(np.uint8))
    lit.putpalette(_tones(stops, step))
    return lit.convert("RGB")


@lru_cache(maxsize=64)
def _tones(stops: tuple[tuple[float, Colour], ...], step: float) -> bytes:
    radii, colours = zip(*stops, strict=True)
    tones = [np.interp(np.arange(256) * step, radii, part) for part in zip(*colours, strict=True)]
    return np.column_stack(tones).astype(np.uint8).tobytes()


@lru_cache(maxsize=256)
def _pool(glow: Glow, patch: Patch, dusk: tuple[int, ...]) -> Image.Image:
    image = Image.new("RGB", patch.size, dusk)
    image.paste(_falloff(glow.at, glow.stops, patch), mask=_inside(glow.rings, patch))
    return image


@lru_cache(maxsize=4)
def _lamplit(shades: tuple[Dusk | Glow, ...], patch: Patch) -> Image.Image:
    dusk = next((s.colour[:3] for s in shades if isinstance(s, Dusk)), (255, 255, 255))
    image = Image.new("RGB", patch.size, dusk)
    for glow in (s for s in shades if isinstance(s, Glow) and s.rings):
        whole = _extent(glow, patch.density, patch.grain)
        if all((part := whole.cut(patch)).size):
            # A pool is kept whole, to serve wherever the camera goes, unless it is huge.
            part = whole if whole.width * whole.height < _SAMPLES else part
            x, y = part.left - patch.left, part.top - patch.top
            below = image.crop((x, y, x + part.width, y + part.height))
            image.paste(ImageChops.lighter(below, _pool(glow, part, dusk)), (x, y))
    return image


def bounds(shades: Sequence[Shade]) -> tuple[int, int]:
    return next(shade.within for shade in shades if not isinstance(shade, Glow))


def _beyond(width: int, height: int) -> tuple[Array, Array]:
    """The map's own rim is no edge of the unexplored."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    return corners * (width + 4, height + 4) - 2, corners[::-1] * (width, height)


def light(shades: Sequence[Shade], patch: Patch) -> Image.Image:
    """What white ground would look like. Any other is multiplied by it."""
    image = _lamplit(tuple(s for s in shades if not isinstance(s, Fog)), patch).copy()
    for fog in (shade for shade in shades if isinstance(shade, Fog)):
        if fog.inward:
            seen, shown = _inside(fog.rings + _beyond(*fog.within), patch, 2 * _SOFT), _STEEPER
        else:
            seen, shown = _inside(fog.rings, patch), list(range(256))
        alpha = fog.colour[-1] if len(fog.colour) == 4 else 255
        image.paste(fog.colour[:3], mask=seen.point([(255 - n) * alpha // 255 for n in shown]))
    return image


def as_wash(lit: Image.Image) -> Image.Image:
    """For a painter that cannot multiply: the wash that does the same to middling ground."""
    left = np.asarray(lit, np.float32) / 255
    least = left.min(2, keepdims=True)
    colour = 175 * (left - least) / np.maximum(1 - least, 1e-3)
    return Image.fromarray(np.dstack([colour, 255 * (1 - least)]).round().astype(np.uint8))


def cloud(shape: Cloud, patch: Patch) -> Image.Image:
    image, alpha = Image.new("RGBA", patch.size, shape.colour[:3]), shape.colour[-1]
    image.putalpha(_inside(shape.rings, patch, 0.16).point([n * alpha // 255 for n in range(256)]))
    return image
