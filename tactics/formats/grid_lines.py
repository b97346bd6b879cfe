"""Finding the grid that is drawn on a picture. Everything is in the picture's pixels."""

from dataclasses import dataclass
from itertools import product
from operator import attrgetter
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tactics.formats import pixels
from tactics.model.backdrop import Image
from tactics.model.derived import derived
from tactics.model.geometry import Point

_Row: TypeAlias = NDArray[np.float64]
_SCORE = attrgetter("score")
_LONGEST = 4096  # a larger picture is shrunk first
_SMALLEST, _FEWEST = 10, 3  # pixels to a square, and squares to a side
_FAINT = 6  # grey levels; a bolder line counts no more, so length beats boldness
_TYPICAL, _TOGETHER = 2, 11  # the least for one line and for all, in units of the noise
_BAND = 4  # pixels


class Lines(NamedTuple):
    step: float
    crossing: Point


class _Comb(NamedTuple):
    score: float
    step: float
    phases: tuple[float, ...]
    rows: tuple[_Row, ...]

    def teeth(self) -> list[_Row]:
        """For each direction, how much of a line there is wherever one should be."""
        return [
            np.interp(np.arange(phase, len(row) - 1, self.step), np.arange(len(row)), row)
            for phase, row in zip(self.phases, self.rows, strict=True)
        ]


@dataclass(frozen=True)
class Ridges:
    """For every column and every row, how much it looks like a thin dark line."""

    size: tuple[int, int]
    shrunk: int
    rows: tuple[_Row, ...]
    bands: tuple[NDArray[np.int8], ...]  # the same, for every few pixels along them


def _bands(grey: NDArray[np.int16]) -> NDArray[np.int8]:
    found = np.zeros((-(-len(grey) // _BAND), grey.shape[1]), np.int8)
    if grey.shape[1] < _SMALLEST * _FEWEST:
        return found
    for top, reach in product(range(0, len(grey), 256), (2, 4)):  # for fine lines and for bold
        part = grey[top : top + 256]
        middle = part[:, reach:-reach]
        left, right = part[:, : -2 * reach] - middle, part[:, 2 * reach :] - middle
        # An edge is darker than one side only, and counts for nothing.
        dark, light = np.minimum(left, right), np.maximum(left, right)
        ridge = (dark.clip(0, _FAINT) + light.clip(-_FAINT, 0)).astype(np.int8)
        for rows in (ridge[n::_BAND] for n in range(_BAND)):
            found[top // _BAND :][: len(rows), reach:-reach] += rows
    return found


def _ridge(bands: NDArray[np.int8], length: int) -> _Row:
    total: _Row = bands.sum(0, np.float64)
    if not total.any():
        return total
    for n in range(8):  # JPEG's blocks are a faint grid too
        block = total[n::8]
        block[block != 0] -= np.median(block)
    total = np.convolve(total / length / 2, (0.25, 0.5, 0.25), "same")
    busy = np.abs(total[np.convolve(total != 0, np.ones(25), "same") > 0])  # not the blank parts
    return total / max(0.02, 1.5 * float(np.median(busy)) if len(busy) else 0)


@derived
def ridges(image: Image) -> Ridges | None:
    """None if the picture is damaged."""
    from PIL import Image as Pillow  # noqa: PLC0415

    if (found := pixels.unpacked(image.data, _LONGEST, upright=image.upright)) is None:
        return None
    small, size = found
    flat = Pillow.new("L", small.size, 160)
    flat.paste(small.convert("L"), mask=small)
    grey = np.asarray(flat, np.int16)
    bands = _bands(grey), _bands(grey.T)
    rows = tuple(map(_ridge, bands, grey.shape))
    return Ridges(size, round(max(size) / max(small.size)), rows, bands)


def _comb(rows: tuple[_Row, ...], step: float) -> _Comb:
    """The best place for lines so far apart. Twice or half the true step scores less."""
    score, phases, tried = 0.0, [], np.arange(0, step, 0.5)
    for row in rows:
        at = tried[:, None] + np.arange(0, len(row), step)
        sums = np.interp(at, np.arange(len(row)), row, right=0).sum(1)
        phases.append(float(tried[sums.argmax()]))
        score += sums.max()
    return _Comb(score / np.sqrt(sum(map(len, rows)) / step), step, tuple(phases), rows)


def _best(rows: tuple[_Row, ...], step: float, within: float) -> _Comb:
    fine = step / max(map(len, rows))  # moves the last line by a pixel
    steps = np.arange(step - within, step + within + fine, fine)
    rough = max((_comb(rows, float(each)) for each in steps), key=_SCORE)
    return max((_comb(rows, rough.step + fine * n / 4) for n in range(-3, 4)), key=_SCORE)


def _likely_steps(rows: tuple[_Row, ...]) -> list[float]:
    """Those at whose multiples the rows are most like themselves."""
    length = max(map(len, rows))
    alike = sum(np.fft.irfft(np.abs(np.fft.rfft(row, 2 * length)) ** 2)[:length] for row in rows)
    steps = np.arange(_SMALLEST, min(map(len, rows)) / _FEWEST, 0.05)
    lags = steps[:, None] * np.arange(1, 9)
    scores = np.interp(lags, np.arange(length), alike, right=0).sum(1)
    found: list[float] = []
    while len(found) < 10 and (scores > 0).any():
        found.append(float(steps[scores.argmax()]))
        scores[np.abs(steps - found[-1]) < 1 + found[-1] / 50] = 0
    return found


def _stands_out(row: _Row, teeth: _Row) -> bool:
    """The lines are all alike, or there are few others: a handful of walls fits some step too."""
    teeth = np.trim_zeros(teeth)  # blank margins
    if len(teeth) < _FEWEST or (typical := np.median(teeth)) < _TYPICAL:
        return False
    as_clear = np.count_nonzero(np.diff((row >= 0.6 * typical).astype(int)) == 1)
    return bool(
        np.quantile(teeth, 0.15) >= 0.6 * typical
        or as_clear <= 1.2 * np.sum(teeth >= 0.6 * typical)
    )


def _convinces(comb: _Comb) -> bool:
    return comb.score >= _TOGETHER and all(map(_stands_out, comb.rows, comb.teeth()))


def _places(comb: _Comb) -> list[NDArray[np.int_]]:
    return [
        np.rint(np.arange(phase, len(row) - 1, comb.step)).astype(int)
        for phase, row in zip(comb.phases, comb.rows, strict=True)
    ]


def _meetings(found: Ridges, comb: _Comb, sign: int) -> tuple[_Row, _Row]:
    """Wherever two lines meet, how clearly the fainter runs on, and how clearly the bolder."""
    places, through = _places(comb), []
    for bands, lines, ends in zip(found.bands, places, places[::-1], strict=True):
        sums = np.add.reduceat(sign * bands[:, lines].astype(int), ends // _BAND)[:-1]
        sides = np.maximum(sums, 0)
        through.append(np.minimum(sides[:-1], sides[1:])[:, 1:-1])
    return np.minimum(through[0], through[1].T), np.maximum(through[0], through[1].T)


def _crosses(found: Ridges, comb: _Comb, sign: int) -> bool:
    """Where the lines of a grid meet, both run on. Of two walls, one mostly ends there."""
    fainter, bolder = _meetings(found, comb, sign)
    by_chance = 1.6 / (min(fainter.shape) + 2)  # a few walls may cross
    return bool(fainter.sum() / max(1, bolder.sum()) >= 0.3 + by_chance)


def _in_the_rooms(found: Ridges, comb: _Comb, sign: int) -> bool:
    """A dungeon's grid ends at its blank rock. Unlike one tiled floor, it covers most else."""
    (xs, ys), (fainter, bolder) = _places(comb), _meetings(found, comb, sign)
    marks = np.add.reduceat(np.abs(found.bands[0]), ys // _BAND, dtype=int)
    drawn_on = np.add.reduceat(marks, xs, axis=1)[:-1, :-1] > 0.2 * comb.step**2
    within = drawn_on[:-1, :-1] & drawn_on[1:, :-1] & drawn_on[:-1, 1:] & drawn_on[1:, 1:]
    crossings = np.count_nonzero(fainter > 0.4 * bolder.max(initial=0))
    return bool(crossings >= max(9, 0.4 * within.sum()) and fainter.sum() >= 0.7 * bolder.sum())


def _among_tiles(comb: _Comb, rows: tuple[_Row, ...]) -> _Comb:
    """Where every second, third or fourth line stands out both ways, the others are floor tiles."""
    for every in (2, 3, 4):
        if min(map(len, rows)) < comb.step * every * _FEWEST:
            break
        phases, leads = [], []
        for phase, teeth in zip(comb.phases, comb._replace(rows=rows).teeth(), strict=True):
            typical = [float(np.median(teeth[n::every])) for n in range(every)]
            phases.append(phase + comb.step * int(np.argmax(typical)))
            second, first = sorted(typical)[-2:]
            leads.append(first > 1.4 * max(second, 0))
        wider = comb._replace(step=comb.step * every, phases=tuple(phases))
        if all(leads) and _convinces(wider):
            return wider
    return comb


def _lines(found: Ridges, comb: _Comb) -> Lines:
    x, y = ((phase + 0.5) * found.shrunk for phase in comb.phases)
    return Lines(comb.step * found.shrunk, (x, y))


def _inks(found: Ridges) -> list[tuple[_Row, ...]]:
    """For dark lines and for light ones. One long wall must not outweigh many lines."""
    return [
        tuple(np.arcsinh(np.maximum(sign * row, -2) / 2) * 2 for row in found.rows)
        for sign in (1, -1)
    ]


def drawn(found: Ridges) -> Lines | None:
    combs = [
        (_best(rows, step, 0.15 + step / 400), sign)
        for sign, rows in zip((1, -1), _inks(found), strict=True)
        for step in _likely_steps(rows)
    ]
    good = [each for each in combs if _convinces(each[0])]
    good = good or [
        (comb, sign)
        for comb, sign in sorted(combs, key=lambda each: each[0].score)[-1:]
        if comb.score >= _TOGETHER and _in_the_rooms(found, comb, sign)
    ]
    if not good:
        return None
    comb, sign = max(good, key=lambda each: each[0].score)
    half = _best(comb.rows, comb.step / 2, 0.1)  # which the likely steps may have missed
    if half.step >= _SMALLEST and _convinces(half) and half.score > comb.score:
        comb = half
    comb = _among_tiles(comb, tuple(sign * row for row in found.rows))
    return _lines(found, comb) if _crosses(found, comb, sign) else None


def near(found: Ridges, step: float) -> Lines | None:
    """The drawn lines that somebody meant who measured about this step."""
    step /= found.shrunk
    if not _SMALLEST <= step <= min(map(len, found.rows)) / _FEWEST:
        return None
    comb = max((_best(rows, step, step * 0.05) for rows in _inks(found)), key=_SCORE)
    return _lines(found, comb) if _convinces(comb) else None
