"""The shortest ways across a board. A square's key is y * width + x; lengths are in squares."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tactics.engine.footing import exits, relief
from tactics.model.board import Board, Mask
from tactics.model.geometry import STEPS, Square
from tactics.sight import compiled, flooding
from tactics.sight.directions import Array

SLACK = flooding.SLACK
TRUE_DIAGONAL = flooding.TRUE_DIAGONAL

_NO_GOALS = np.zeros(0, bool)
_HASTE = 1.5  # how much the distance left counts, for a search that makes for one square
_STRAIGHT_FIRST = 1e-8  # where diagonals are cheap, this keeps a way from zigzagging for nothing
_PLACES = 4  # to which such lengths are rounded, to be rid of that again


@dataclass(frozen=True, eq=False)
class Ways:
    """The arrays have an entry for each square that was found, the starts first."""

    width: int
    keys: Array
    lengths: Array
    previous: Array  # the entry that each is reached from; -1 for a start
    goal: int = -1  # the entry at which a search ended, if it met a goal

    @property
    def squares(self) -> list[Square]:
        return [(key % self.width, key // self.width) for key in self.keys.tolist()]

    def path_of(self, entry: int) -> tuple[Square, ...]:
        """From a start, which is left out."""
        path = []
        while (before := self.previous.item(entry)) >= 0:
            y, x = divmod(self.keys.item(entry), self.width)
            path.append((x, y))
            entry = before
        return tuple(reversed(path))

    def back_from(self, entry: int) -> tuple[Square, ...]:
        """To a start, without the entry's own square."""
        path = []
        while (entry := self.previous.item(entry)) >= 0:
            y, x = divmod(self.keys.item(entry), self.width)
            path.append((x, y))
        return tuple(path)

    def path(self, square: Square) -> tuple[Square, ...]:
        """Empty for a square of the board that was not found."""
        return self.path_of(int((self.keys == square[1] * self.width + square[0]).argmax()))

    def with_steps(self, lengths: Mapping[Square, float]) -> "Ways":
        """And squares that are reached in one step from the first start."""
        keys = np.array([y * self.width + x for x, y in lengths], np.int64)
        return Ways(
            self.width,
            np.append(self.keys, keys),
            np.append(self.lengths, [*lengths.values()]),
            np.append(self.previous, np.zeros_like(keys)),
        )


@lru_cache(maxsize=16)
def _steps(width: int, diagonal: float) -> flooding.Steps:
    slanted = diagonal if diagonal == TRUE_DIAGONAL else diagonal + _STRAIGHT_FIRST
    return tuple(
        (1 << n, dy * width + dx, slanted if dx and dy else 1.0) for n, (dx, dy) in enumerate(STEPS)
    )


def ways(
    board: Board,
    starts: Iterable[Square],
    limit: float = math.inf,
    barred: Iterable[Square] = (),
    *,
    goals: Mask = _NO_GOALS,
    most: int = 1 << 62,
    towards: Square | None = None,
    size: int = 1,
    diagonal: float = TRUE_DIAGONAL,
) -> Ways:
    """With `goals` it is a search, which ends at the nearest of them, even a barred one.

    It goes on from `most` squares at most. `towards` makes a search quick, but not the shortest.
    For a figure of some `size`, every square is the one that its top left is on.
    """
    return flooded(
        board,
        np.array([*dict.fromkeys(board.keys_of(starts).tolist())], np.int64),
        limit,
        board.keys_of(barred),
        goals=goals,
        most=most,
        towards=towards,
        size=size,
        diagonal=diagonal,
    )


def flooded(
    board: Board,
    starts: Array,
    limit: float,
    barred: Array,
    *,
    goals: Mask = _NO_GOALS,
    most: int = 1 << 62,
    towards: Square | None = None,
    size: int = 1,
    tolls: bytes = b"",
    diagonal: float = TRUE_DIAGONAL,
) -> Ways:
    """`ways`, with keys for squares and perhaps a toll for each. No start may be there twice."""
    width, area = board.width, board.terrain.size
    pull = (_HASTE, *towards, width) if towards else (0.0, 0, 0, width)
    ground = (
        exits(board, size),
        _steps(width, diagonal),
        goals.tobytes(),
        tolls,
        *relief(board, size),
    )
    counted = diagonal != TRUE_DIAGONAL
    task = *ground, float(limit + 10**-_PLACES / 2 if counted else limit), most, pull
    starts = starts[(starts >= 0) & (starts < area)]  # compiled code checks no bounds
    ends = starts.astype(np.int64), barred.astype(np.int64)
    found = np.empty(area, np.int64), np.empty(area), np.empty(area, np.int64)
    count, goal = compiled.fastest(flooding.flood)(*task, *ends, np.zeros(area, np.int32), *found)
    keys, lengths, previous = (array[:count].copy() for array in found)
    return Ways(width, keys, lengths.round(_PLACES) if counted else lengths, previous, goal)
