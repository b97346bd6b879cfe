"""An area of one colour that is about to become walls.

It works on a copy of the picture with at most 24 pixels to a square and 1,280 to a side. The area
crosses lines up to two of those pixels wide, such as a drawn grid.
"""

from collections.abc import Iterator
from functools import lru_cache

from tactics.model.geometry import Point
from tactics.picture import evidence, features, palette
from tactics.picture.raster.sampling import reduced
from tactics.picture.shapes import Shape, Sheet, Tag
from tactics.sight.outlines import outlines
from tactics.sight.tracing import Path

_CRACK = 1 / 3  # squares


class ColourPatch:
    def __init__(self, sheet: Sheet, point: Point) -> None:
        self.sheet, self.point = sheet, point
        pixels = reduced(sheet)
        self._zoom = zoom = len(pixels) / sheet.within[1]
        self._difference = features.difference(pixels, int(point[0] * zoom), int(point[1] * zoom))
        self.paths = lru_cache(maxsize=4)(self._paths)

    def _paths(self, tolerance: int, *, islands: bool, grid: bool) -> list[Path]:
        """`tolerance` is in hundredths of a channel's range."""
        mask = features.tidied(self._difference <= tolerance * 255 // 100, self._zoom * _CRACK)
        return outlines(mask, self.point, self.sheet.within, islands=islands, grid=grid)

    def shapes(self, paths: list[Path]) -> Iterator[Shape]:
        for path in paths:
            yield from evidence.path(path, palette.ACCENT)
        yield Tag(self.point, "", palette.INK, palette.ACCENT, icon="check" if paths else "close")
