"""From a patch of pixels to the lines round it."""

import numpy as np
import shapely

from tactics.model.board import Mask
from tactics.model.geometry import Point
from tactics.sight.index import faces_of
from tactics.sight.tracing import Path, snapped_path

_SPECK = 0.5  # of a square's area; a smaller island is part of the floor's pattern
_NEAR_GRID = 0.1  # squares
_RIM = 0.3  # squares; a line that stays this near the map's edge hides nothing


def _patch(mask: Mask, pixel: tuple[int, int]) -> shapely.Polygon | None:
    """The pixels that join this one by their edges."""
    lines = np.asarray(shapely.linestrings(faces_of(mask)))
    faces = shapely.get_parts(shapely.polygonize(lines))
    return next(iter(faces[shapely.contains_xy(faces, pixel[0] + 0.5, pixel[1] + 0.5)]), None)


def outlines(
    mask: Mask, point: Point, size: tuple[int, int], *, islands: bool, grid: bool
) -> list[Path]:
    """Round the patch at a point of a mask that covers a map. The map's own edge is left out."""
    scale = np.divide(size, mask.shape[::-1])
    x, y = (point / scale).astype(int)
    if not mask[y, x] or (patch := _patch(mask, (x, y))) is None:
        return []
    rings = [patch.exterior, *(patch.interiors if islands else ())]
    frame, paths = shapely.box(0, 0, *mask.shape[::-1]).exterior, []
    rim = frame.buffer(_RIM / scale[0])
    for ring in rings:
        if shapely.Polygon(ring).area * scale.prod() < _SPECK:
            continue
        for line in shapely.get_parts(shapely.line_merge(ring.difference(frame))):
            if rim.covers(line):
                continue
            loose = shapely.LinearRing(line.coords) if line.is_closed else line
            points = shapely.get_coordinates(loose.simplify(max(1.5, 0.09 / scale[0]))) * scale
            if grid:
                points = np.where(abs(points - points.round()) < _NEAR_GRID, points.round(), points)
            paths.append(snapped_path(points.tolist()))
    return [path for path in paths if len(path) > 1]
