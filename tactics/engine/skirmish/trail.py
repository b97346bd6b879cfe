"""The ground that a side sees and has seen, kept as a chain of what came into or left its sight."""

from dataclasses import dataclass

import numpy as np

from tactics.model.board import Mask
from tactics.model.cache import keep, kept
from tactics.sight.directions import Array

_IN_SIGHT = np.iinfo(np.int16).max


@dataclass(frozen=True)
class _Seen:
    rounds: Array  # in which each square left sight; -1 if it was never seen
    visible: Mask


@dataclass(frozen=True, eq=False)
class Trail:
    shape: tuple[int, ...]
    earlier: "Trail | None" = None
    changed: Array | None = None  # flat positions
    round: int = 0

    @property
    def _seen(self) -> _Seen:
        """From the nearest link whose arrays are still at hand."""
        links, link = [], self
        while (seen := kept(link)) is None and link.earlier:
            links.append(link)
            link = link.earlier
        if seen and not links:
            return seen  # type: ignore[no-any-return]
        rounds = seen.rounds.copy() if seen else np.full(self.shape, -1, np.int16)
        flat = rounds.ravel()
        for link in reversed(links):
            flat[link.changed] = np.where(flat[link.changed] == _IN_SIGHT, link.round, _IN_SIGHT)
        return keep(self, _Seen(rounds, rounds == _IN_SIGHT))

    @property
    def visible(self) -> Mask:
        return self._seen.visible

    def seen_in(self, now: int) -> Array:
        rounds: Array = np.minimum(self._seen.rounds, now)
        return rounds

    def seeing(self, visible: Mask, round_: int) -> tuple["Trail", bool]:
        """The next link, and whether it shows ground that was never seen before."""
        seen = self._seen
        changed = (seen.visible != visible).ravel().nonzero()[0]
        if not len(changed):
            return self, False
        link, rounds = Trail(self.shape, self, changed.astype(np.int32), round_), seen.rounds.copy()
        before = rounds.take(changed)
        rounds.put(changed, np.where(before == _IN_SIGHT, round_, _IN_SIGHT))
        keep(link, _Seen(rounds, visible))
        return link, bool(before.min() < 0)
