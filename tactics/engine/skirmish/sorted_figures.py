"""A scene's figures as one side sorts them, carried from step to step rather than sorted anew."""

from collections import deque
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import compress
from operator import is_not
from typing import NamedTuple

from tactics.model.figure import Figure
from tactics.model.geometry import STEPS, Square


@lru_cache(maxsize=1024)
def ring(square: Square) -> frozenset[Square]:
    """It and its neighbours."""
    return frozenset([square, *((square[0] + dx, square[1] + dy) for dx, dy in STEPS)])


@lru_cache(maxsize=16)
def around(squares: frozenset[Square]) -> frozenset[Square]:
    return frozenset[Square]().union(*map(ring, squares))


def squares_of(figures: Iterable[Figure]) -> frozenset[Square]:
    return frozenset([s for f in figures for s in ((f.at,) if f.squares == 1 else f.body.squares)])


class SortedFigures(NamedTuple):
    figures: tuple[Figure, ...]
    watchers: Mapping[str, Figure]  # its own that are on their feet
    fallen: Mapping[str, Figure]  # its own that are not
    others: Mapping[str, Figure]  # without the hidden
    # The watcher who changed last, and a token that lasts until another one does.
    latest: tuple[str | None, object]


def _sorted_anew(figures: tuple[Figure, ...], side: str) -> SortedFigures:
    watchers = {f.mark: f for f in figures if f.side == side and not f.down}
    fallen = {f.mark: f for f in figures if f.side == side and f.down}
    others = {f.mark: f for f in figures if f.side != side and not f.hidden}
    return SortedFigures(figures, watchers, fallen, others, (None, object()))


def _carried(old: SortedFigures, figures: tuple[Figure, ...]) -> SortedFigures | None:
    """None unless all who differ are still watchers, or still others."""
    if len(old.figures) != len(figures):
        return None
    watchers, others, latest = old.watchers, old.others, old.latest
    for n in compress(range(len(figures)), map(is_not, old.figures, figures)):
        before, now = old.figures[n], figures[n]
        if (before.mark, before.side, before.hidden) != (now.mark, now.side, now.hidden):
            return None
        if now.mark in others:
            others = {**others, now.mark: now}
        elif now.mark in watchers and not now.down:
            watchers = {**watchers, now.mark: now}
            latest = latest if latest[0] == now.mark else (now.mark, object())
        else:
            return None
    return SortedFigures(figures, watchers, old.fallen, others, latest)


@lru_cache(maxsize=16)
def _at_hand(side: str) -> deque[SortedFigures]:
    """Kept here: on a scene it would swell the history, and on knowledge it would tell secrets."""
    return deque([_sorted_anew((), side)], maxlen=1)


def sorted_for(figures: tuple[Figure, ...], side: str) -> SortedFigures:
    at_hand = _at_hand(side)
    found = _carried(at_hand[0], figures) or _sorted_anew(figures, side)
    at_hand.append(found)
    return found
