"""Edges and areas of one colour in a map's picture. Places are in pixels."""

from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tactics.model.board import Mask
from tactics.model.geometry import Point
from tactics.sight.index import grown

Pixels: TypeAlias = NDArray[np.uint8]  # [y, x, channel]

_FAINT = 7  # levels to a pixel; a softer slope is grain or shading
_SPAN = 5  # pixels over which an edge must keep its direction


def edge_near(pixels: Pixels, point: Point, reach: float) -> Point | None:
    """The nearest place on the plainest edge within reach, or the corner where two meet."""
    dy, dx = np.gradient(pixels.astype(float), axis=(0, 1))
    xx, xy, yy = (
        sliding_window_view(np.pad(part.mean(axis=2), _SPAN // 2), (_SPAN, _SPAN)).mean(axis=(2, 3))
        for part in (dx * dx, dx * dy, dy * dy)
    )
    # The structure tensor: grain slopes every way and cancels out, and an edge does not.
    angle = np.arctan2(2 * xy, xx - yy) / 2
    slope = np.sqrt((dx * dx + dy * dy).mean(axis=2))
    strength = np.sqrt(np.sqrt(np.hypot(xx - yy, 2 * xy)) * slope)
    y, x = np.indices(slope.shape) + 0.5 - np.array(point[::-1])[:, None, None]
    away = np.hypot(x, y) / reach
    score = np.where((away <= 1.2) & (strength > _FAINT), strength * (1 - away / 2), 0)
    normals: list[tuple[float, float]] = []
    offsets, least = [], score.max() / 2
    while len(normals) < 2 and score.max() > least:
        best = np.unravel_index(score.argmax(), score.shape)
        nx, ny = np.cos(angle[best]), np.sin(angle[best])
        weights = slope**2 * (np.hypot(x - x[best], y - y[best]) < 1.5)
        normals.append((nx, ny))
        offsets.append(np.average(x * nx + y * ny, weights=weights))
        score[abs(np.cos(angle - angle[best])) > 0.5] = 0
    if not normals:
        return None
    step = np.linalg.lstsq(np.array(normals), np.array(offsets), rcond=None)[0]
    if np.hypot(*step) > 1.5 * reach:
        step = np.array(normals[0]) * offsets[0]
    return point[0] + float(step[0]), point[1] + float(step[1])


def difference(pixels: Pixels, x: int, y: int) -> Pixels:
    """For each pixel, how far its furthest channel is from the usual colour round a place."""
    around = pixels[max(0, y - 2) : y + 3, max(0, x - 2) : x + 3]
    colour = np.median(around, axis=(0, 1)).astype(np.int16)
    far: Pixels = np.maximum.reduce([abs(pixels[..., n] - colour[n]) for n in range(3)])
    return far.astype(np.uint8)


def _grown(mask: Mask, pixels: int) -> Mask:
    for _ in range(pixels):
        mask = grown(mask)
    return mask


def tidied(mask: Mask, crack: float) -> Mask:
    """Across lines two pixels wide, such as a drawn grid, but into no crack of this width."""
    half = max(1, round(crack / 2))
    return _grown(~_grown(_grown(~_grown(mask, 1), 1), half), half)
