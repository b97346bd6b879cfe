"""Pairing things off by ranges, such as each wall with the directions that it spans."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_PAIRS_AT_ONCE = 1 << 20


def all_pairs(first: Array, count: Array) -> tuple[Array, Array]:
    """For every number in every range: which range, and the number."""
    which = np.arange(len(count)).repeat(count)
    return which, np.arange(len(which)) + (first + count - count.cumsum()).repeat(count)


def pairs(first: Array, count: Array) -> Iterator[tuple[Array, Array]]:
    """`all_pairs`, in portions that bound the memory used."""
    ends, start = count.cumsum(), 0
    while start < len(count):
        done = ends[start] - count[start]
        stop = max(start + 1, int(ends.searchsorted(done + _PAIRS_AT_ONCE, side="right")))
        which, number = all_pairs(first[start:stop], count[start:stop])
        yield which + start, number
        start = stop


def grouped(keys: Array, values: Array, count: int) -> tuple[Array, Array]:
    """Where each of `count` keys starts, with one end more, and the values sorted by key."""
    starts = np.zeros(count + 1, np.int64)
    np.bincount(keys, minlength=count).cumsum(out=starts[1:])
    return starts, values[keys.argsort()]
