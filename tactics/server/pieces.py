"""A map's own picture, cut into pieces. What a side has not explored is blacked out here."""

import itertools
from collections.abc import Sequence
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from tactics.model.backdrop import Backdrop
from tactics.model.board import Mask
from tactics.picture.camera import Camera
from tactics.picture.raster import images
from tactics.picture.shapes import Sheet
from tactics.server.wire import Gallery, Part, name_of
from tactics.sight.directions import Array, pairs

_PIXELS = 256  # of a piece's side, at most
_ACROSS = 20  # pieces, at most
_FINE = 32  # cells of the mask along a piece's side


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
    # A cell less all round, so that no cell lies partly beyond the edge.
    wide = np.pad(np.logical_xor.accumulate(switches, 1)[:, :-1], 1, mode="edge")
    rows = wide[:-2] & wide[1:-1] & wide[2:]
    inner: Mask = rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:]
    return inner


class Cutter:
    """A piece's name counts the pictures shown, since their digest would tell of unseen parts."""

    def __init__(self) -> None:
        self._numbers = WeakKeyDictionary[Backdrop, int]()
        self._count = itertools.count()

    def pieces(self, sheet: Sheet, explored: Sequence[Array] | None) -> list[Part]:
        """One part for each row, so that a step changes few."""
        if sheet.backdrop not in self._numbers:
            self._numbers[sheet.backdrop] = next(self._count)
        number, span = self._numbers[sheet.backdrop], max(4, -(-max(sheet.within) // _ACROSS))
        columns, rows = (-(-squares // span) for squares in sheet.within)
        zoom, size, parts = _PIXELS // span, (columns * _FINE, rows * _FINE), []
        whole = None if explored is None else _mask(explored, _FINE / span, size)
        for row in range(rows):
            gallery, marks = Gallery(), []
            for column in range(columns):
                x, y = column * _FINE, row * _FINE
                mask = None if whole is None else whole[y : y + _FINE, x : x + _FINE]
                if mask is not None and not mask.any():
                    continue
                facts = f"{number} {sheet.within} {column} {row}".encode()
                name = name_of(facts + (b"" if mask is None else mask.tobytes()))
                camera = Camera(zoom, -column * span * zoom, -row * span * zoom)
                gallery[name] = partial(images.piece, sheet, camera, span * zoom, mask)
                at = (column * span, row * span)
                marks.append({"is": "piece", "at": at, "size": span, "image": name})
            parts.append(Part.of(marks, gallery))
        return parts
