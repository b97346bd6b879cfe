"""For every square, how many places have it in their field of fire."""

import numpy as np

from tactics.model.board import Board, Mask
from tactics.sight import beams, compiled, field, index
from tactics.sight.directions import Array
from tactics.system.jobs import Progress

"""Told how much is done of how much. It may raise, to give the work up."""

_WORTH_COMPILING = 1500  # origins


def origins(board: Board, sample: int | None = None, within: Mask | bool = True) -> Array:
    """The flat positions of the squares that can be stood on, or a fixed sample of them."""
    every = np.flatnonzero(index.standable(board) & within)
    if sample is None or sample >= len(every):
        return every
    return np.sort(np.random.default_rng(0).choice(every, sample, replace=False))


def exposure(
    board: Board,
    sample: int | None = None,
    progress: Progress | None = None,
    within: Mask | bool = True,
) -> Array:
    """From a sample, the counts are scaled up to estimate the whole."""
    places, solid = origins(board, sample, within), field.solid_squares(board)
    kernel = compiled.load() if len(places) > _WORTH_COMPILING else None
    counts, portion = np.zeros(board.terrain.size, np.int64), 512 if kernel else 16
    for start in range(0, len(places), portion):
        if kernel and solid is not None:
            kernel.count_watchers(solid, places[start : start + portion], counts)
        elif kernel and (tiled := beams.tiled(board)):
            kernel.count_past_walls(*tiled, places[start : start + portion], counts)
        else:
            for at in places[start : start + portion].tolist():
                counts += field.field_of_fire(board, (at % board.width, at // board.width)).ravel()
        if progress:
            progress(min(len(places), start + portion), len(places))
    if sample and len(places):
        counts = np.rint(counts * (len(origins(board, None, within)) / len(places))).astype(
            np.int64
        )
    return counts.reshape(board.terrain.shape)
