"""What each square in a figure's reach is worth: the ground it gains, and the fire it draws."""

import math
from functools import reduce

import numpy as np

from tactics.ai import aims, belief, estimate, foes, routes, vantage
from tactics.engine.skirmish import commands, movement, paths
from tactics.engine.skirmish.view import Turn, View
from tactics.games import game_of
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Square
from tactics.sight.directions import Array

EFFORT = 0.01  # for each square walked, so that nobody moves for nothing
_TOGETHER = 4  # squares from the middle of its friends, within which a figure is not astray
_SNIPED = 8.0  # the price of staying open to a shooter who cannot be shot back at
_NEXT_TURN = 0.5  # how much of a shot it is worth to have a line already
_COHESION = 0.15
_RASH = 3.5  # the price of spending the last half action on unseen ground
_WATCHED = 0.5  # the chance that an enemy out of sight watches a given way
_SHELTER = 1.5  # the worth of low cover to wait behind
_ON_THE_MOVE = 0.6  # the share of that for cover to stop behind on the way
_GROUPED = 0.3
_AHEAD = 0.6  # the price of each square by which a wounded figure leads


class Places:
    """Arrays have a value for each square in reach. The figure's own square is the first."""

    def __init__(self, view: View, figure: Figure, turn: Turn) -> None:
        self.view, self.figure, self.turn = view, figure, turn
        self.scene = scene = view.scene
        self.game, self.pace = game_of(scene), movement.pace(scene, figure)
        self.foes = belief.known_foes(view, figure)
        self.aim = aims.aim_of(view, figure)
        uneven = bool(self.foes) and not scene.board.is_flat
        if uneven:
            self.aim = vantage.by_way_of_a_post(view, self.foes, figure, self.aim)
        self.quarry = aims.quarry(view)
        self.ways = self._reach()
        self.entries = routes.free(scene, figure, self.ways.keys)
        self.keys = keys = self.ways.keys[self.entries]
        self.length = self.ways.lengths[self.entries]
        self.y, self.x = np.divmod(keys, scene.board.width)
        self.cost = self._halves(turn.stride, self.pace)
        self.risk = self._watchers()
        self.ground = self._ground(aims.remoteness(view, self.aim, keys, figure))
        self.moved = estimate.standing(figure)
        self.danger = self._danger(self.moved)
        if figure.stance != Stance.STANDING or figure.in_cover or figure.invisible:
            self.danger[:, :1] = self._danger(figure, 1)
        self.rest: Array = self.ground - self.danger.sum(axis=0)
        self.spare = np.maximum(0, turn.halves - self.cost)
        self.openings = vantage.openings(view, self.foes, figure, self.x, self.y)
        if uneven:
            for shots in (_NEXT_TURN, _NEXT_TURN + self.spare):
                vantage.confirmed(
                    view, self.foes, figure, self.x, self.y, self.openings, self.rest, shots
                )
        if self.foes and self.aim.key != "survive":
            # Whoever ends its turn with a line need not spend a half action to get one.
            self.rest += _NEXT_TURN * reduce(np.maximum, self.openings)

    def _reach(self) -> paths.Ways:
        scene, figure, turn = self.scene, self.figure, self.turn
        if scene.board.heights:  # there, a long ladder is in reach whatever it costs
            return movement.reach(scene, figure, turn)
        limit = min(foes.LONGEST_MOVE, turn.stride + turn.halves * self.pace)
        limit, barred = 0 if movement.pinned(figure) else limit, movement.blockers(scene, figure)
        return paths.ways(scene.board, [figure.at], limit, barred, size=figure.squares)

    def _ground(self, remoteness: Array) -> Array:
        gain: Array = self.aim.drive * (remoteness[0] - remoteness) - EFFORT * self.length
        friends = [f.at for f in self.scene.figures if f.sides_with(self.figure) and not f.down]
        friends.remove(self.figure.at)
        if friends and not (self.aim.zone or self.aim.key == "survive"):
            # Whoever meets the enemy alone is outnumbered.
            x, y = aims.middle_of(friends)
            astray = np.maximum(0, np.hypot(self.x - x, self.y - y) - _TOGETHER)
            gain -= _COHESION * self.aim.patience * astray
        if self.aim.key in ("search", "advance") and not self.view.enemies:
            # Walking into the unknown with the last half action leaves none to shoot with.
            far = self.cost >= max(1, self.turn.halves)
            gain -= far * _RASH * self.aim.patience
            if not belief.is_a_race(self.view):
                gain += _ON_THE_MOVE * self.aim.patience * self._facing([])
        if self.aim.key == "search" and self.figure.wounds and not belief.is_a_race(self.view):
            gain -= _AHEAD * self._ahead_of_the_fit()
        if self.view.attacked_unseen:
            gain -= _SNIPED * self.aim.caution * foes.lurking(self.view, self.x, self.y)
        gain -= self.risk
        if self.aim.key == "wait":
            gain += self._facing(friends)
        if self.aim.zone:
            gain += self.aim.prize * (remoteness == 0)
        return gain

    def _ahead_of_the_fit(self) -> Array:
        """Squares by which a wounded figure would lead, and so draw the first watcher's shot."""
        figure, way = self.figure, self.aim.path[:12]
        fit = [
            f.at
            for f in self.scene.figures
            if f.sides_with(figure) and f.health_left > figure.health_left and not f.wounds
        ]
        if not (fit and way and self.aim.patience > 0.3):
            return np.zeros(len(self.x))
        x, y = way[-1]
        lead = min(math.dist(at, (x, y)) for at in fit)
        return np.asarray(np.maximum(0, lead + 1 - np.hypot(self.x - x, self.y - y)))

    def _facing(self, friends: list[Square]) -> Array:
        """How good each square is against whoever comes down the way ahead."""
        gain = np.zeros(len(self.x))
        ahead = [*self.aim.path[8:21:6]] or self.aim.path[-1:]
        for square in ahead:
            covered = foes.cover_from(self.scene, square)[self.y, self.x] > 0
            gain += _SHELTER * covered / len(ahead)
        if friends:
            x, y = aims.middle_of(friends)
            gain -= _GROUPED * np.maximum(0, np.hypot(self.x - x, self.y - y) - 2)
        return gain

    def _watchers(self) -> Array:
        """The shots that the walk to each square would draw from enemies who may be watching."""
        ways, risk = self.ways, np.zeros(len(self.x))
        y, x = np.divmod(ways.keys, ways.width)
        for foe in self.foes:
            # One who has just had somebody to shoot at is not watching.
            if foe.there and foe.belief < 1:
                worst = foes.one_shot(self.scene, foe.figure, self.figure, x, y)
                before = np.maximum(ways.previous, 0)
                worst[0] = 0
                for _doubling in range(4):
                    worst, before = np.maximum(worst, worst[before]), before[before]
                risk += _WATCHED * foe.belief * worst[self.entries]
        return risk

    def _danger(self, figure: Figure, count: int | None = None) -> Array:
        """A row for each foe."""
        rows = foes.danger(self.view, self.foes, figure, self.x[:count], self.y[:count])
        return np.asarray(self.aim.caution * rows)

    def _halves(self, stride: float, pace: float) -> Array:
        halves: Array = np.ceil(np.maximum(0, self.length - stride - paths.SLACK) / pace)
        return halves

    def _square(self, n: int) -> Square:
        return int(self.x[n]), int(self.y[n])

    def _move(self, n: int, *, zigzag: bool = False) -> commands.Move:
        return commands.Move(self.ways.path_of(self.entries.item(n)), zigzag)
