"""Finds each label a place where it covers no token and no other label.

Only a browser knows how large its letters come out, so `page/labels.js` does the same there.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from tactics.model.copying import replace
from tactics.model.geometry import Point
from tactics.picture.shapes import Tag, Token

# Where a label may go instead, nearest first, in pixels.
_NEARBY = sorted(
    product(range(-48, 49, 12), range(-56, 57, 7)), key=lambda by: 2 * by[0] ** 2 + by[1] ** 2
)
_CELL = 64  # pixels


class LabelBox(NamedTuple):
    """Its middle, and half its width and height, in pixels."""

    x: float
    y: float
    wide: float
    high: float


def box_of(shape: Token | Tag, zoom: float) -> LabelBox:
    x, y = shape.at[0] * zoom, shape.at[1] * zoom
    if isinstance(shape, Token):
        return LabelBox(x, y, shape.size * zoom * 0.45, shape.size * zoom * 0.45)
    width, height = shape.plate_size(shape.size, shape.likely_width)
    return LabelBox(x + shape.offset[0], y + shape.offset[1], width / 2, height / 2)


class _Taken:
    """Boxes filed by the cells that they touch, so that a label meets only its neighbours."""

    def __init__(self) -> None:
        self._cells = defaultdict[tuple[int, int], list[LabelBox]](list)

    def _near(self, box: LabelBox) -> Iterator[list[LabelBox]]:
        x, y, wide, high = box
        for column in range(int((x - wide) // _CELL), int((x + wide) // _CELL) + 1):
            for row in range(int((y - high) // _CELL), int((y + high) // _CELL) + 1):
                yield self._cells[column, row]

    def add(self, box: LabelBox) -> None:
        for cell in self._near(box):
            cell.append(box)

    def take(self, box: LabelBox) -> bool:
        """Whether the place was free."""
        x, y, wide, high = box
        for cell in self._near(box):
            for other_x, other_y, other_wide, other_high in cell:
                if abs(x - other_x) < wide + other_wide and abs(y - other_y) < high + other_high:
                    return False
        self.add(box)
        return True


def _shifts(tag: Tag, box: LabelBox, zoom: float) -> Iterator[Point]:
    if not tag.beside:
        wider = max(1, zoom / 24)  # round larger tokens
        return ((dx * wider, dy * wider) for dx, dy in _NEARBY)
    down, aside = tag.beside * zoom + box.high + 1, tag.beside * zoom + box.wide + 1
    if not tag.is_name:
        return iter([(0, -down), (0, down), (aside, 0), (-aside, 0)])
    further = down + 2 * box.high + 1
    return iter([(0, down), (0, -down), (aside, 0), (-aside, 0), (0, further), (0, -further)])


def _placed(tag: Tag, zoom: float, taken: _Taken) -> Tag | None:
    x, y, wide, high = box = box_of(tag, zoom)
    for dx, dy in _shifts(tag, box, zoom):
        if taken.take(LabelBox(x + dx, y + dy, wide, high)):
            return replace(tag, offset=(tag.offset[0] + dx, tag.offset[1] + dy))
    return None


def settled(tags: Sequence[Tag], fixed: Sequence[Token | Tag], zoom: float) -> Iterator[Tag]:
    """Short labels choose first, and names last. A name that finds no room is left out."""
    taken = _Taken()
    for shape in fixed:
        taken.add(box_of(shape, zoom))
    for tag in sorted((tag for tag in tags if not tag.is_name), key=lambda tag: len(tag.text)):
        yield _placed(tag, zoom, taken) or tag
    for shape in fixed:
        # A bare dot or cross marks a corner in dispute, and the walls round it must show.
        if isinstance(shape, Tag) and not shape.text and shape.offset == (0, 0):
            taken.add(box_of(shape, zoom)._replace(wide=zoom / 2, high=zoom / 2))
    yield from filter(None, (_placed(tag, zoom, taken) for tag in tags if tag.is_name))
