"""For every square, how many places have it in their field of fire."""

import numpy as np

from tactics.model.board import Board, Mask
from tactics.sight import compiled, field, index
from tactics.sight.directions import Array
from tactics.system.jobs import Progress

_WORTH_COMPILING = 400  # origins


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
    places, counts = origins(board, sample, within), np.zeros(board.terrain.shape, np.int64)
    if len(places) > _WORTH_COMPILING:
        if not board.is_flat:
            compiled.want_slopes()
        compiled.load()
    done = 0
    while done < len(places):
        portion = places[done : done + (field.MOST_AT_ONCE if compiled.kernels else 16)]
        counts += field.times_in_field(board, portion)
        done += len(portion)
        if progress:
            progress(done, len(places))
    if sample and len(places):
        counts = np.rint(counts * (len(origins(board, None, within)) / len(places))).astype(
            np.int64
        )
    return counts
