"""A map's own picture, cut into pieces. What a side has not explored is blacked out here."""

import itertools
from collections.abc import Sequence
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from tactics.model.backdrop import Backdrop
from tactics.picture.camera import Camera
from tactics.picture.raster import images
from tactics.picture.shapes import Sheet
from tactics.server.wire import Gallery, Part, name_of
from tactics.sight.directions import Array

_PIXELS = 256  # of a piece's side, at most
_ACROSS = 20  # pieces, at most
_FINE = 48  # cells of the mask along a piece's side


def _mask(rings: Sequence[Array], scale: float, size: tuple[int, int]) -> Image.Image:
    whole = Image.new("1", size)
    for ring in (each * scale - 0.5 for each in rings if len(each) > 2):
        (left, top), (right, bottom) = np.floor(ring.min(0)), np.ceil(ring.max(0)) + 1
        box = int(left), int(top), int(right), int(bottom)
        one = Image.new("1", (box[2] - box[0], box[3] - box[1]))
        ImageDraw.Draw(one).polygon((ring - (left, top)).ravel().tolist(), fill=1)
        whole.paste(ImageChops.logical_xor(whole.crop(box), one), box)
    # A cell less all round, so that no cell lies partly beyond the edge.
    wide = np.pad(np.asarray(whole), 1, mode="edge")
    rows = wide[:-2] & wide[1:-1] & wide[2:]
    return Image.fromarray(rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:])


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
                mask = None if whole is None else whole.crop((x, y, x + _FINE, y + _FINE))
                if mask and not mask.getbbox():
                    continue
                facts = f"{number} {sheet.within} {column} {row}".encode()
                name = name_of(facts + (mask.tobytes() if mask else b""))
                camera = Camera(zoom, -column * span * zoom, -row * span * zoom)
                gallery[name] = partial(images.piece, sheet, camera, span * zoom, mask)
                at = (column * span, row * span)
                marks.append({"is": "piece", "at": at, "size": span, "image": name})
            parts.append(Part.of(marks, gallery))
        return parts
