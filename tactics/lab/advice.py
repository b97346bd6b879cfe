"""Advice for an uneven map, tried by playing before it is given."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import count

from tactics.lab.changes import Change, Ladder, ladders
from tactics.lab.dosing import Dosing
from tactics.lab.trial import Fairness, Trial, trial, trials
from tactics.model.scene import Scene
from tactics.system.i18n import N_, _, number
from tactics.system.jobs import Progress
from tactics.words import names

GAMES = 40  # that measure each change that is offered
OFFERS = 3
EVEN = 0.1  # how near a side's share must be to its due
HEADING = N_("Advice")

# In each wave, how many ladders are played, and with how many games in all for each of GAMES.
_WAVES = ((8, 0.6), (6, 0.6), (4, 0.6), (3, 0.6))
_LEAST = 1 / 3  # of the best offer's gain, for another to be shown beside it
_FIRST_SEED = 1000  # beyond those of the batch that found the map uneven


class Counsel(StrEnum):
    EVEN = "even"
    DRAWN = "drawn"
    NOTHING_HELPED = "nothing_helped"
    OFFERED = "offered"


@dataclass(frozen=True)
class Remedy:
    change: Change
    measured: Trial  # on seeds that had no part in choosing it


@dataclass(frozen=True)
class Advice:
    counsel: Counsel
    before: Trial
    games: int  # played in all
    tried: int = 0  # changes
    offers: tuple[Remedy, ...] = ()  # the most even first


def unevenness(played: Trial) -> float:
    """How far the worst-placed side is from an equal share. Draws take from every side."""
    return max(abs(played.rates[side].share - 1 / len(played.sides)) for side in played.sides)


def _score(played: Trial, weak: str, strong: str) -> tuple[float, float]:
    """A game that neither won counts half for each."""
    won, lost = played.winners.count(weak), played.winners.count(strong)
    others = (played.games - won - lost) / 2
    return won + others, lost + others


def most_games(games: int = GAMES) -> int:
    """The most that a round of advice takes."""
    return (2 + OFFERS) * games + sum(n * math.ceil(part * games / n) for n, part in _WAVES)


class _Games:
    """Gives every game a seed of its own, and counts them all on one progress bar."""

    def __init__(self, scene: Scene, progress: Progress, total: int, *, in_process: bool) -> None:
        self._scene, self._progress, self._total = scene, progress, total
        self._in_process, self.played = in_process, 0

    def report(self, done: int = 0, _of: int = 0) -> None:
        self._progress(self.played + done, self._total)

    def unchanged(self, games: int) -> Trial:
        """Twice as many games unless it is plainly uneven, since a wrong "even" ends the advice."""

        def enough(so_far: Trial) -> bool:
            return so_far.standing is Fairness.UNEVEN and so_far.games >= games / 2

        seeds = range(_FIRST_SEED, _FIRST_SEED + 2 * games)
        found = trial(self._scene, seeds, self.report, enough=enough, in_process=self._in_process)
        self._total -= 2 * games - found.games
        self.played += found.games
        return found

    def changed(self, changes: Sequence[Change], games: int) -> list[Trial]:
        firsts = count(_FIRST_SEED + self.played, games)
        entries = [(c.applied(self._scene), range(n := next(firsts), n + games)) for c in changes]
        found = trials(entries, self.report, in_process=self._in_process)
        self.played += games * len(changes)
        return found


def _search(
    ideas: list[Ladder], before: Trial, table: _Games, games: int
) -> tuple[list[Change], int]:
    """The most promising changes, and how many were played to find them."""
    weak, strong = before.last, before.leader
    dosing = Dosing([[c.size for c in ladder] for ladder in ideas], *_score(before, weak, strong))
    tried: set[tuple[int, int]] = set()
    for width, part in _WAVES:
        picks = dosing.best()[:width]
        each = math.ceil(part * games / width)
        played = table.changed([ideas[ladder][step] for ladder, step in picks], each)
        for pick, found in zip(picks, played, strict=True):
            dosing.record(*pick, *_score(found, weak, strong))
        tried.update(picks)
    # A designer wants a choice, so the best of each kind come before a second of any.
    ranked = dosing.best()
    kinds = [ideas[ladder][0].kind for ladder, _step in ranked]
    order = sorted(range(len(ranked)), key=lambda n: n + 2.5 * kinds[:n].count(kinds[n]))
    picks = [ranked[n] for n in order[:OFFERS]]
    return [ideas[ladder][step] for ladder, step in picks], len(tried.union(picks))


def _helpful(before: Trial, offers: Iterable[Remedy]) -> tuple[Remedy, ...]:
    """The most even first. One that gains far less than the best was probably just lucky."""

    def gain(offer: Remedy) -> float:
        return unevenness(before) - unevenness(offer.measured)

    ranked = sorted(offers, key=gain, reverse=True)
    return tuple(offer for offer in ranked if gain(offer) > max(1e-9, _LEAST * gain(ranked[0])))


def advise(
    scene: Scene,
    progress: Progress = lambda _done, _total: None,
    games: int = GAMES,
    *,
    in_process: bool = True,
) -> Advice:
    """Raises TacticsError if the scene cannot be fought. `progress` cancels by raising."""
    table = _Games(scene, progress, most_games(games), in_process=in_process)
    before = table.unchanged(games)
    most, fewest = (before.rates[side].share for side in (before.leader, before.last))
    if most - fewest < 2 * EVEN - 1e-9:
        drawn = before.rates[None].share > 2 * EVEN
        return Advice(Counsel.DRAWN if drawn else Counsel.EVEN, before, table.played)
    if not (ideas := ladders(scene, before.last, before.leader, table.report)):
        return Advice(Counsel.NOTHING_HELPED, before, table.played)
    changes, tried = _search(ideas, before, table, games)
    offers = map(Remedy, changes, table.changed(changes, games))
    better = _helpful(before, offers)
    counsel = Counsel.OFFERED if better else Counsel.NOTHING_HELPED
    return Advice(counsel, before, table.played, tried, better)


def shares(played: Trial, side: str) -> str:
    text = _("{side} won {count} of {games} games: {share} (95% interval {low} to {high}).")
    rate, draws = played.rates[side], played.rates[None].count
    parts = {key: number(f"{getattr(rate, key):.0%}") for key in ("share", "low", "high")}
    text = text.format(side=names.side_title(side), count=rate.count, games=played.games, **parts)
    return f"{text} {_('Drawn: {count}.').format(count=draws)}" if draws else text


def conclusion(advice: Advice) -> str:
    told = {
        Counsel.EVEN: _("No side is clearly ahead in these games, so no change was tried."),
        Counsel.DRAWN: _(
            "No side is clearly ahead, but many games are drawn. "
            "Try more rounds, or a zone to hold."
        ),
        Counsel.NOTHING_HELPED: _("Changes tried: {tried}. None made the fight more even."),
        Counsel.OFFERED: _(
            "Changes tried: {tried}, in {games} games. The best were measured again with other "
            "dice, each alone. Apply one, and then ask again to check it."
        ),
    }[advice.counsel].format(tried=advice.tried, games=advice.games)
    if advice.offers and unevenness(advice.offers[0].measured) > EVEN + 1e-9:
        return f"{told} {_('None came out even, so it may take more than one.')}"
    return told


def lines(advice: Advice) -> list[str]:
    side = advice.before.last
    told = [_("As it is: {shares}").format(shares=shares(advice.before, side))]
    for n, offer in enumerate(advice.offers, 1):
        told += [f"{n}. {offer.change.text} {shares(offer.measured, side)}"]
    return [*told, conclusion(advice)]
