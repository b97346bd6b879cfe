"""A line from eyes to eyes: what it passes under, what it passes over, and what that hides.

Seen from above it is the line of `trace`. What that meets is kept only where the line is below its
top, and then touches are counted as on a flat map. Heights are fractions of metres.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np

from tactics.model.board import Board, Spot, Wall
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import Body, Point, Square, centre
from tactics.model.heights import EYES, MILLIMETRES, ORDINARY_M, to_the_millimetre
from tactics.model.terrain import FULL, Terrain
from tactics.sight.directions import Array
from tactics.sight.trace import Crossing, Meetings, Touch, Trace, followed, meetings, span, trace

ORDINARY = Fraction(ORDINARY_M)
_NO_RISE = _START = Fraction(0)
_FULL = FULL.tolist()  # numpy is slow to index by an enum
_HALF_DIAGONAL = 0.71  # of a square, rounded up by far more than floats are off by
_ROUND = np.arange(-2, 3)

Heights: TypeAlias = tuple[Fraction, Fraction] | None
"""How tall shooter and target are, in metres; None if both are ordinary."""


def heights_matter(board: Board, heights: Heights) -> bool:
    """Whether full cover may do anything else to a line than it does on the plan."""
    return not board.is_flat or (heights is not None and max(heights) > ORDINARY)


@dataclass(frozen=True)
class End:
    """Somebody at one end of a line."""

    point: Point
    ground_m: Fraction
    height_m: Fraction
    own: tuple[Square, ...]  # the squares stood on, whose ground is never in the way

    @cached_property
    def eyes_m(self) -> Fraction:
        return self.ground_m + self.height_m * EYES


def standing(
    board: Board, point: Point, height_m: Fraction = ORDINARY, body: Body | None = None
) -> End:
    own = [at for at in body.squares if board.holds(at)] if body else board.squares_by(point)
    return End(point, max(map(board.ground_at, own)), height_m, tuple(own))


def top_of(board: Board, spot: Spot) -> Fraction | None:
    """How far full cover rises above its ground; None if without end, and 0 if it is none."""
    terrain = board.terrain_at(spot)
    if not _FULL[terrain]:
        return _NO_RISE
    top = (spot.top_m if isinstance(spot, Wall) else None) or board.tops.of(terrain)
    return None if top is None else to_the_millimetre(top)


def terrain_met(board: Board, met: Crossing | Touch, spot: Spot) -> Terrain:
    """Raised ground counts as a wall."""
    return Terrain.WALL if met.ground and isinstance(spot, tuple) else board.terrain_at(spot)


class Incline:
    """The heights at which a line starts and ends, kept in integers, since fractions are slow."""

    def __init__(self, start_m: Fraction, end_m: Fraction) -> None:
        (a, b), (c, d) = start_m.as_integer_ratio(), end_m.as_integer_ratio()
        self._start, self._rise, self._scale = a * d, c * b - a * d, b * d

    def is_below(self, top: Fraction | None, share: Fraction) -> bool:
        if top is None:
            return True
        (a, b), (c, d) = share.as_integer_ratio(), top.as_integer_ratio()
        return (self._start * b + self._rise * a) * d < c * b * self._scale

    def part_below(
        self, top: Fraction | None, enter: Fraction, leave: Fraction
    ) -> tuple[Fraction, Fraction] | None:
        first, last = self.is_below(top, enter), self.is_below(top, leave)
        if top is None or first == last:
            return (enter, leave) if first else None
        level = (top * self._scale - self._start) / self._rise
        return (enter, level) if first else (level, leave)


def grid_cuts(a: tuple[Fraction, Fraction], b: tuple[Fraction, Fraction]) -> list[Fraction]:
    """The shares of the way from a to b at which the ground may change, 0 and 1 included."""
    cuts = {Fraction(0), Fraction(1)}
    for one, other in zip(a, b, strict=True):
        lines = range(math.floor(min(one, other)) + 1, math.ceil(max(one, other)))
        cuts.update((line - one) / (other - one) for line in lines)
    return sorted(cuts)


class Passage(NamedTuple):
    trace: Trace
    hidden_share: Fraction
    hidden_by: Crossing | None  # the one point of a top that hides the most
    cleared: bool  # whether it passes over full cover, or a corner of it


@dataclass(frozen=True)
class Eyeline:
    board: Board
    near: End
    far: End

    @cached_property
    def incline(self) -> Incline:
        return Incline(self.near.eyes_m, self.far.eyes_m)

    @cached_property
    def own(self) -> frozenset[Square]:
        return frozenset((*self.near.own, *self.far.own))

    @cached_property
    def stays_low(self) -> bool:
        """Whether neither end is taller than an ordinary figure."""
        return max(self.near.height_m, self.far.height_m) <= ORDINARY

    def squares_near(self, spread: float = 0) -> tuple[Array, Array]:
        """x and y of all that it may meet. `spread` is how far aside it may end."""
        (x, y), (far_x, far_y), board = self.near.point, self.far.point, self.board
        dx, dy = far_x - x, far_y - y
        # The five squares round it in each column, or in each row if it is steep, are enough.
        (a, b, da, db), turn = ((x, y, dx, dy), 1) if abs(dx) >= abs(dy) else ((y, x, dy, dx), -1)
        steps = np.arange(math.floor(min(a, a + da)) - 1, math.floor(max(a, a + da)) + 2)
        beside = np.floor(b + (steps + (0.5 - a)) * (db / da)).astype(int)[:, None] + _ROUND
        columns, rows = (steps.repeat(len(_ROUND)), beside.ravel())[::turn]
        across, down = columns + (0.5 - x), rows + (0.5 - y)
        corner = (abs(dx) + abs(dy)) / 2 + 1e-6  # how far a square reaches, times the length
        aside = (abs(dx * down - dy * across) - corner) * math.hypot(dx, dy)
        near = aside <= (dx * across + dy * down + corner) * spread
        near &= (columns >= 0) & (columns < board.width) & (rows >= 0) & (rows < board.height)
        return columns[near], rows[near]

    def high_ground(self, columns: Array, rows: Array, end_m: Fraction) -> Iterator[Square]:
        """Those without full cover whose ground may rise above the line from the eyes to `end_m`.

        Floats only spare the exact test where it could not be close.
        """
        (x, y), (far_x, far_y), board = self.near.point, self.far.point, self.board
        dx, dy = far_x - x, far_y - y
        depth, eyes = dx * dx + dy * dy, float(self.near.eyes_m)
        rise = float(end_m) - eyes
        lowest = eyes - abs(rise) * _HALF_DIAGONAL / math.sqrt(depth) - 1e-6
        shares = ((columns + (0.5 - x)) * dx + (rows + (0.5 - y)) * dy) / depth
        high = board.ground[rows, columns] > (lowest + shares * rise) * MILLIMETRES
        high &= ~FULL.take(board.terrain[rows, columns])
        squares = zip(columns[high].tolist(), rows[high].tolist(), strict=True)
        return (square for square in squares if square not in self.own)

    def top_at(self, square: Square) -> Fraction | None:
        """Of a square's ground, with the full cover on it. Nobody stands in cover at an end."""
        ground = self.board.ground_at(square)
        if not _FULL[self.board.terrain.item(square[1], square[0])]:
            return ground
        rise = top_of(self.board, square)
        if rise is None or (rise and centre(square) in (self.near.point, self.far.point)):
            return None
        return ground + rise

    def thin_top(self, wall: Wall, point: tuple[Fraction, Fraction]) -> Fraction | None:
        rise = top_of(self.board, wall)
        return None if rise is None else self.board.ground_by(point) + rise

    def dips(self, square: Square, top: Fraction | None, end_m: Fraction | None = None) -> bool:
        """Whether it is below a top anywhere in a square. `end_m` aims it lower than the eyes."""
        incline = self.incline if end_m is None else Incline(self.near.eyes_m, end_m)
        shares = span(self.near.point, self.far.point, square)
        return shares is not None and incline.part_below(top, *shares) is not None

    def passes_through(self, figure: Figure) -> bool:
        """Whether, aimed at the target's middle, it is below a figure's head in its squares."""
        head = self.board.ground_under(figure.body) + to_the_millimetre(figure.height_m)
        middle_m = self.far.ground_m + self.far.height_m / 2
        return any(self.dips(square, head, middle_m) for square in figure.body.squares)

    def on_the_plan(self, ignoring: Spot | None = None, ground: Iterable[Square] = ()) -> Meetings:
        """The full cover that it would meet if nothing had a top, and some squares' ground.

        Each crossing is given its top.
        """
        met = meetings(self.board.full_cover, self.near.point, self.far.point, ignoring)
        for square in ground:
            met.meet_square(square)
        met.crossings = [replace(c, top=self._top(met, c.spots[0], c.enter)) for c in met.crossings]
        met.stretches = [part for whole in met.stretches for part in self._by_ground(met, whole)]
        return met

    def _top(self, met: Meetings, spot: Spot, share: Fraction) -> Fraction | None:
        if isinstance(spot, Wall):
            return self.thin_top(spot, met.exact_point(share))
        return self.top_at(spot)

    def _by_ground(self, met: Meetings, stretch: Crossing) -> Iterator[Crossing]:
        """A thin wall follows the ground, so a stretch along it has a top for each square."""
        cuts = grid_cuts(met.exact_point(stretch.enter), met.exact_point(stretch.leave))
        shares = [stretch.enter + cut * (stretch.leave - stretch.enter) for cut in cuts]
        for enter, leave in pairwise(shares):
            top = self._top(met, stretch.spots[0], (enter + leave) / 2)
            yield Crossing(enter, leave, met.point(enter), stretch.spots, top=top)

    def thin_crossings(self, met: Meetings) -> Iterator[Crossing]:
        """With their tops. A joint closes the line only as high as the lower of its two sides."""
        for share, there in met.points.items():
            highest: dict[int, tuple[Fraction | float, Spot]] = {}
            for side, spot in there:
                if side and isinstance(spot, Wall):
                    top = self._top(met, spot, share)
                    rank = math.inf if top is None else top
                    if side not in highest or rank > highest[side][0]:
                        highest[side] = rank, spot
            if len(highest) == 2:
                spot = min(highest.values(), key=lambda ranked: ranked[0])[1]
                top = self._top(met, spot, share)
                yield Crossing(share, share, met.point(share), (spot,), True, top)

    def _in_ground(self, spots: tuple[Spot, ...], *shares: Fraction) -> bool:
        for spot in spots:
            if isinstance(spot, tuple) and spot not in self.own:
                for share in shares:
                    if self.incline.is_below(self.board.ground_at(spot), share):
                        return True
        return False

    def _below_tops(self, met: Meetings) -> tuple[Meetings, list[Crossing]]:
        """What is left of the meetings, and the squares and stretches that it passes over."""
        kept, passed = Meetings(met.start, met.end), []
        for crossing in (*met.crossings, *met.stretches):
            if part := self.incline.part_below(crossing.top, crossing.enter, crossing.leave):
                (kept.stretches if crossing.thin else kept.crossings).append(
                    replace(
                        crossing,
                        enter=part[0],
                        leave=part[1],
                        at=met.point(part[0]),
                        ground=self._in_ground(crossing.spots, *part),
                    )
                )
            else:
                passed.append(crossing)
        for share, there in met.points.items():
            on_a_centre = share in (0, 1)  # nobody stands on a wall, however low
            for side, spot in there:
                if on_a_centre or self.incline.is_below(self._top(met, spot, share), share):
                    kept.points[share].append((side, spot))
        return kept, passed

    def _hidden(self, passed: list[Crossing], met: Meetings) -> tuple[Fraction, Crossing | None]:
        eyes, highest, edge = self.near.eyes_m, self.far.ground_m, None
        shade = Incline(eyes, highest)
        for crossing in passed:
            assert crossing.top is not None
            # Of a top above the eyes the near edge hides the most, and else the far edge.
            share = crossing.enter if shade.is_below(crossing.top, _START) else crossing.leave
            if share and shade.is_below(crossing.top, share):
                highest = eyes + (crossing.top - eyes) / share
                shade, edge = Incline(eyes, highest), replace(crossing, enter=share, leave=share)
        if edge is None:
            return Fraction(0), None
        bare = top_of(self.board, edge.spots[0]) == 0
        edge = replace(edge, at=met.point(edge.enter), ground=bare)
        return (highest - self.far.ground_m) / self.far.height_m, edge

    def passage(self, ignoring: Spot | None = None) -> Passage:
        if self.near.point == self.far.point:
            return Passage(Trace(), Fraction(0), None, False)
        key = self.board.identity, self.near, self.far, ignoring
        return followed(key, lambda: self._passage(ignoring))

    def stops_at(self, ignoring: Spot | None = None) -> Point | None:
        """Where `passage` is blocked, without following it through all the hills behind that.

        The far end must lie inside a square.
        """

        def follow() -> Trace:
            met = self.on_the_plan(ignoring, self._ground_until_it_dips())
            return self._below_tops(met)[0].result()

        if self.near.point == self.far.point:
            return None
        key = "first stop", self.board.identity, self.near, self.far, ignoring
        return stop.at if (stop := followed(key, follow).stop) else None

    def _ground_until_it_dips(self) -> Iterator[Square]:
        (x, y), (far_x, far_y) = self.near.point, self.far.point
        high = self._ground_above(self.far.eyes_m)
        for square in sorted(high, key=lambda at: at[0] * (far_x - x) + at[1] * (far_y - y)):
            yield square
            if self.dips(square, self.board.ground_at(square)):
                return

    def _ground_above(self, end_m: Fraction) -> Iterable[Square]:
        return self.high_ground(*self.squares_near(), end_m) if self.board.heights else ()

    def _passage(self, ignoring: Spot | None) -> Passage:
        by_rows = sorted(self._ground_above(self.far.ground_m), key=itemgetter(1, 0))
        met = self.on_the_plan(ignoring, by_rows)
        kept, passed = self._below_tops(met)
        thin, found = list(self.thin_crossings(met)), kept.result()
        tops = {crossing.enter: crossing.top for crossing in thin}
        found = Trace(
            tuple(replace(t, ground=self._in_ground(t.spots, t.share)) for t in found.touches),
            tuple(replace(c, top=tops[c.enter]) if c.through else c for c in found.crossings),
        )
        passed += [c for c in thin if not self.incline.is_below(c.top, c.enter)]
        cleared = any(top_of(self.board, crossing.spots[0]) for crossing in passed) or any(
            top_of(self.board, spot)
            and not self.incline.is_below(self._top(met, spot, share), share)
            for share, there in met.points.items()
            for _, spot in there
        )
        return Passage(found, *self._hidden(passed, met), cleared)


def trace_between(board: Board, start: Point, end: Point, ignoring: Spot | None = None) -> Trace:
    """The line between the eyes of two ordinary figures who stand on these points."""
    if board.is_flat:
        return trace(board.full_cover, start, end, ignoring)
    return Eyeline(board, standing(board, start), standing(board, end)).passage(ignoring).trace
