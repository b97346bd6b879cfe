"""A map's own picture, cut into pieces. What a side has not explored is blacked out here."""

import itertools
from collections.abc import Sequence
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from tactics.model.backdrop import Backdrop
from tactics.model.board import Mask
from tactics.model.geometry import Square
from tactics.picture.camera import Camera
from tactics.picture.fights import UNEXPLORED
from tactics.picture.raster import images
from tactics.picture.shapes import Sheet
from tactics.server.wire import Data, Gallery, Part, css, name_of
from tactics.sight.directions import Array, pairs

_PIXELS = 256  # of a piece's side, at most
_ACROSS = 20  # pieces, at most
_COARSE = 32  # samples along a piece's side, which tell whether more of it has been seen


def _mask(rings: Sequence[Array], scale: float, size: tuple[int, int]) -> Mask:
    """By the even-odd rule: each edge switches the rest of every row of cells that it crosses."""
    starts = np.concatenate([np.empty((0, 2)), *rings]) * scale - 0.5
    stops = np.concatenate([np.empty((0, 2)), *(np.roll(r, 1, 0) for r in rings)]) * scale - 0.5
    low, high = np.ceil(np.sort([starts[:, 1], stops[:, 1]], 0)).clip(0, size[1]).astype(int)
    switches = np.zeros((size[1], size[0] + 1), bool)
    for edge, row in pairs(low, high - low):
        (ax, ay), (bx, by) = starts[edge].T, stops[edge].T
        column = np.ceil(ax + (row - ay) * (bx - ax) / (by - ay)).clip(0, size[0]).astype(int)
        np.logical_xor.at(switches, (row, column), True)
    inside: Mask = np.logical_xor.accumulate(switches, 1)[:, :-1]
    return inside


def _piece(sheet: Sheet, at: Square, span: int, explored: Sequence[Array] | None) -> Image.Image:
    zoom = _PIXELS // span
    side, mask = span * zoom, None
    if explored is not None:
        # A pixel less all round, so that none lies partly beyond the edge.
        wide = _mask([ring - at + 1 / zoom for ring in explored], zoom, (side + 2, side + 2))
        rows = wide[:-2] & wide[1:-1] & wide[2:]
        mask = rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:]
    image = images.piece(sheet, Camera(zoom, -at[0] * zoom, -at[1] * zoom), side, mask)
    width, height = ((end - start) * zoom for start, end in zip(at, sheet.within, strict=True))
    return image.crop((0, 0, min(side, width), min(side, height)))


class Cutter:
    """A piece's name counts the pictures shown, since their digest would tell of unseen parts."""

    def __init__(self) -> None:
        self._numbers = WeakKeyDictionary[Backdrop, int]()
        self._count = itertools.count()

    def pieces(self, sheet: Sheet, explored: Sequence[Array] | None, side: str) -> list[Part]:
        """One part for each row, so that a step changes few."""
        if sheet.backdrop not in self._numbers:
            self._numbers[sheet.backdrop] = next(self._count)
        number, span = self._numbers[sheet.backdrop], max(4, -(-max(sheet.within) // _ACROSS))
        columns, rows = (-(-squares // span) for squares in sheet.within)
        size, parts = (columns * _COARSE, rows * _COARSE), []
        whole = None if explored is None else _mask(explored, _COARSE / span, size)
        for row in range(rows):
            gallery, marks, unseen = Gallery(), list[Data](), []
            for column in range(columns):
                x, y = at = (column * span, row * span)
                right, bottom = min(x + span, sheet.within[0]), min(y + span, sheet.within[1])
                facts = f"{number} {sheet.within} {at}".encode()
                if whole is not None:
                    seen = whole[row * _COARSE :, column * _COARSE :][:_COARSE, :_COARSE]
                    if not seen.any():
                        unseen.append([(x, y), (right, y), (right, bottom), (x, bottom)])
                        continue
                    # Two sides may differ between the samples, so they share no piece.
                    facts += ascii(side).encode() + seen.tobytes()
                gallery[name := name_of(facts)] = partial(_piece, sheet, at, span, explored)
                extent = (right - x, bottom - y)
                marks.append({"is": "piece", "at": at, "size": extent, "image": name})
            if unseen:  # or the bare floor would show in a sliver between the samples
                marks.append({"is": "area", "rings": unseen, "colour": css(UNEXPLORED)})
            parts.append(Part.of(marks, gallery))
        return parts
