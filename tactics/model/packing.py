"""Sets of squares in a few bytes, for what a fight keeps of every look that is taken."""

import zlib

import numpy as np
from numpy.typing import NDArray

from tactics.model.board import Mask


def packed(positions: NDArray[np.integer]) -> bytes:
    """Of flat positions in rising order. Their steps are mostly 1, which compresses well."""
    return zlib.compress(np.diff(positions, prepend=0).astype("<u4").tobytes(), wbits=-15)


def unpacked(raw: bytes, size: int) -> NDArray[np.int32]:
    """Raises ValueError unless they are positions on a board of so many squares."""
    reader = zlib.decompressobj(wbits=-15)
    try:
        steps = np.frombuffer(reader.decompress(raw, 4 * size + 4), "<u4")
    except zlib.error:
        raise ValueError from None
    positions = steps.cumsum(dtype=np.int64)
    if not reader.eof or (len(positions) and positions[-1] >= size):
        raise ValueError
    return positions.astype(np.int32)


def packed_mask(mask: Mask) -> bytes:
    return packed(np.flatnonzero(mask))


def unpacked_mask(raw: bytes, shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, bool)
    mask.put(unpacked(raw, mask.size), True)
    return mask
