"""Heat maps: a number for each square, in bands from dark to bright."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from tactics.model.board import Light
from tactics.model.scene import Scene
from tactics.picture.poster import Poster
from tactics.picture.shapes import Fill, Layer, Squares
from tactics.picture.view import Composer
from tactics.sight.directions import Array
from tactics.words import names

# Ordered by lightness as well as hue, so that it reads without colour.
_RAMP = (
    (36, 22, 84),
    (88, 28, 122),
    (146, 44, 122),
    (204, 66, 102),
    (244, 116, 86),
    (253, 178, 108),
    (252, 238, 168),
)


def banded(values: Array) -> tuple[Layer, list[tuple[Fill, str]]]:
    """The shading and its legend. Squares at 0 are left clear."""
    shown = values[values > 0]
    if not shown.size:
        return (), []
    whole, low, top = values.dtype.kind in "iu", shown.min(), shown.max()
    edges = np.linspace(low, top + 1 if whole else top, len(_RAMP) + 1)
    edges = np.unique(np.ceil(edges) if whole else edges)
    edges = np.repeat(edges, 2) if len(edges) == 1 else edges
    colours = np.linspace(0, len(_RAMP) - 1, len(edges) - 1).round().astype(int).tolist()
    fills = [Fill((*_RAMP[n], 205)) for n in colours]
    spans = [
        [names.decimal(a), names.decimal(b - 1 if whole else b)]
        for a, b in pairwise(edges.tolist())
    ]
    bands = np.where(values > 0, np.searchsorted(edges[1:-1], values, side="right") + 1, 0)
    legend = [
        (fill, "–".join(dict.fromkeys(span))) for fill, span in zip(fills, spans, strict=True)
    ]
    return (Squares(bands, dict(enumerate(fills, 1))),), legend


def heat_png(scene: Scene, values: Array, title: str) -> bytes:
    from tactics.picture.raster.png import png  # noqa: PLC0415 - only now is pygame needed

    shading, legend = banded(values)
    picture = Composer().compose(by_day(scene), shading=shading)
    return png(Poster(picture, (scene.board.width, scene.board.height), [title], legend))


def by_day(scene: Scene) -> Scene:
    """Night would darken the bands, and make them lie."""
    return replace(scene, board=scene.board.changed(light=Light.BRIGHT))
