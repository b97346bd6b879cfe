"""What each square in a figure's reach is worth: the ground it gains, and the fire it draws."""

import math
from collections.abc import Hashable
from functools import reduce
from typing import NamedTuple

import numpy as np

from tactics.ai import (
    aims,
    assault,
    attacks,
    belief,
    budget,
    estimate,
    foes,
    routes,
    stakes,
    suspects,
    threats,
    vantage,
)
from tactics.ai.weights import Priorities
from tactics.engine.skirmish import movement, paths
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.games.turns import Act, Turn
from tactics.model.copying import replace
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Square
from tactics.sight.directions import Array

_DOUBLINGS = 5  # of the steps that are looked back over; enough for the longest move
_EVEN = 0.34  # the chance to hit at which an attack counts for just its harm
_LEAST_EAGER = 0.85  # or it would walk about for a better shot, and never take one
_NEAR_THE_ZONE = 3  # squares, within which enemies are expected before any is seen


class Leg(NamedTuple):
    """The walks from one place to all the others."""

    length: Array  # infinite where there is no way
    toll: Array  # the effort, and the shots of watchers
    blows: Array  # the opportunity attacks


def _on_the_way(ways: paths.Ways, each: Array, combined: np.ufunc = np.maximum) -> Array:
    """The greatest, or the sum, of the values of the squares that each walk enters."""
    each[0], before = 0, np.maximum(ways.previous, 0)
    for _doubling in range(_DOUBLINGS):
        each, before = combined(each, each[before]), before[before]
    return each


def _manner(figure: Figure) -> Hashable:
    """All about a standing figure that changes the fire that it draws."""
    return figure.dodging, figure.moving


class Places:
    """Arrays have a value for each square in reach. The figure's own square is the first."""

    def __init__(self, view: View, figure: Figure, turn: Turn, weights: Priorities) -> None:
        self.view, self.figure, self.turn, self.weights = view, figure, turn, weights
        self.scene = scene = view.scene
        self.game = game_of(scene)
        self.foes = belief.known_foes(view, figure)
        aim = aims.aim_of(view, figure)
        charge = vantage.charge(view, self.foes, figure, aim, weights)
        self.aim = charge or (
            assault.aim_of(view, self.foes, figure, aim) if weights.teamwork else aim
        )
        self.friends = attacks.nearest(figure, foes.friends_of(scene, figure), foes.MOST_FRIENDS)
        self.moved = estimate.standing(figure)
        self.ways = self._reach()
        self.entries = routes.free(scene, figure, self.ways.keys)
        self.keys = self.ways.keys[self.entries]
        self.length = self.ways.lengths[self.entries]
        self.y, self.x = np.divmod(self.keys, scene.board.width)
        # The last one standing has to take its chances.
        ward = figure.mark in aims.wards(view)
        self._hunted = ward and bool(self.friends or not self.aim.drive)
        # Nobody draws the fire off a wounded figure whose fall would end the fight.
        decoys = [] if ward and figure.wounds else self.friends
        self._elsewhere = threats.on_friends(scene, self.foes, figure, decoys)
        drawn, self.noticed = threats.drawn(scene, self.foes, self.moved, self.x, self.y)
        self._unplaced = suspects.feared(view, self.moved, self.aim, self.x, self.y)
        self._staged = vantage.staged(view, self.foes, figure)
        self.eagerness = self._eagerness()
        self._caution = self.aim.caution * (1 if self._hunted else self._nerves())
        self._stake = stakes.of_friend(view, figure) if self.foes else 1
        self._dangers: dict[Hashable, Array] = {_manner(figure): self._weighed(drawn, figure)}
        self._risk = self._watchers()
        self._legs = {0: self._leg(self.ways, self.entries, slice(None), 0)}
        self.ground = self._ground(aims.remoteness(view, self.aim, self.keys, figure))
        self.openings = vantage.openings(view, self.foes, figure, self.x, self.y)
        self.worth = self.ground + self._lines_kept() + self._staging() - self._surprises()
        """Of ending the turn there, but for the fire that it draws."""

    def square(self, place: int) -> Square:
        return int(self.x[place]), int(self.y[place])

    def path(self, place: int) -> routes.Route:
        return self.ways.path_of(self.entries.item(place))

    def danger(self, figure: Figure) -> Array:
        """A row for each foe: what it would do to a figure who has walked to each square."""
        if (key := _manner(figure)) not in self._dangers:
            self._dangers[key] = self._danger(estimate.standing(figure), slice(None))
        return self._dangers[key]

    def danger_at(self, place: int, figure: Figure) -> Array:
        """A value for each foe, with the figure lying or in cover if it is."""
        if figure.stance == Stance.STANDING and not (figure.in_cover or figure.invisible):
            return self.danger(figure)[:, place]
        # Cover and crests belong to one square. Lying on flat ground is the same everywhere.
        own = figure.in_cover or not self.scene.board.is_flat
        places = slice(place, place + 1) if own else slice(None)
        key = places.start, figure.stance, figure.in_cover, figure.dodging
        if key not in self._dangers:
            self._dangers[key] = self._danger(figure, places)
        return self._dangers[key][:, 0 if own else place]

    def leg(self, place: int) -> Leg:
        """From any place but the first, only as far as the turn could go on."""
        if place not in self._legs:
            limit = self.length.max() - self.length[place]
            ways = self._flood(self.square(place), min(limit, self._second_leg()))
            _keys, entries, ends = np.intersect1d(ways.keys, self.keys, True, return_indices=True)
            self._legs[place] = self._leg(ways, entries, ends, place)
        return self._legs[place]

    def _second_leg(self) -> float:
        return movement.pace(self.scene, self.figure) * max(1, self.turn.actions - 2) + 1

    def _flood(self, start: Square, limit: float) -> paths.Ways:
        board, barred = self.scene.board, movement.blockers(self.scene, self.figure)
        size, diagonal = self.figure.squares, self.game.turns.diagonal
        return paths.ways(board, [start], limit, barred, size=size, diagonal=diagonal)

    def _reach(self) -> paths.Ways:
        scene, figure = self.scene, self.figure
        limit = min(foes.LONGEST_MOVE, budget.dashing(scene, figure, self.turn))
        found = self._flood(figure.at, limit)
        if not scene.board.heights:
            return found
        # A long ladder is in reach whatever it costs.
        near = movement.reach(scene, figure, self.turn)
        beyond = np.flatnonzero((near.previous == 0) & ~np.isin(near.keys, found.keys)).tolist()
        return found.with_steps({near.path_of(n)[0]: near.lengths.item(n) for n in beyond})

    def _leg(self, ways: paths.Ways, entries: Array, ends: Array | slice, start: int) -> Leg:
        length, blows = np.full(len(self.keys), np.inf), np.zeros(len(self.keys))
        length[ends] = ways.lengths[entries]
        if self.game.turns.opportunity_attacks:
            blows[ends] = self._parting_blows(ways)[entries]
        risk = np.maximum(0, self._risk - self._risk[start])
        return Leg(length, self.weights.effort * length + risk, blows)

    def _parting_blows(self, ways: paths.Ways) -> Array:
        scene, total = self.scene, np.zeros(len(ways.keys))
        y, x = np.divmod(ways.keys, ways.width)
        for foe in (each.figure for each in self.foes if each.belief == 1):
            beside = foes.apart(scene, self.figure, x, y, foe) < foes.BESIDE
            if beside.any() and not foe.reacted:
                leaves = _on_the_way(ways, beside[np.maximum(ways.previous, 0)] & ~beside)
                total += leaves * estimate.blow_worth(scene, foe, self.moved)
        return total * max(self.aim.caution, foes.SURE_HARM)

    def _watchers(self) -> Array:
        """The shots that the walk to each square would draw from enemies who may be watching."""
        ways, risk = self.ways, np.zeros(len(self.x))
        y, x = np.divmod(ways.keys, ways.width)
        scene, weights, squad = self.scene, self.weights, (self.figure, *self.friends)
        for foe in self.foes:
            # One who has somebody to shoot at is not watching.
            busy = foe.belief == 1 and any(self.game.sees(scene, foe.figure, f) for f in squad)
            if foe.there and not busy:
                shots = _on_the_way(ways, foes.one_shot(scene, foe.figure, self.figure, x, y))
                watched = weights.watched_by_a_camper if foe.settled else weights.watched
                risk += watched * foe.belief * shots[self.entries]
        suspected = np.zeros(len(ways.keys))
        suspected[self.entries] = self._unplaced.now
        risk += weights.ambushed * _on_the_way(ways, suspected)[self.entries]
        return weights.heed * risk * (self._dread(risk) if self._hunted else 1)

    def _danger(self, figure: Figure, places: slice) -> Array:
        drawn = threats.drawn(self.scene, self.foes, figure, self.x[places], self.y[places])
        return self._weighed(drawn.rows, figure)

    def _weighed(self, rows: Array, figure: Figure) -> Array:
        rows = threats.added(rows, self._elsewhere, self.weights)
        total = rows.sum(axis=0)
        if self._hunted:
            # The chance of a fall grows faster than the harm, as that nears the health left.
            rows = rows * self._dread(total)
        else:  # it can fall only once
            share = total / (figure.health_left + estimate.DOWN)
            rows = rows / np.sqrt(1 + self.weights.overkill * share**2)
        return np.asarray(self.weights.heed * self._caution * self._stake * rows)

    def _eagerness(self) -> float:
        """A factor on its attacks. The likelier they hit, the sooner a good post stops paying."""
        if not self.foes:
            return 1
        scene, foe = self.scene, self.foes[0].figure
        distance = foes.apart(scene, self.figure, self.x[:1], self.y[:1], foe)
        chance = estimate.hit_chance(scene, self.moved, foe, distance, np.zeros(1, int)).item()
        if not chance:  # then it has no shot to weigh, but blows or areas
            return 1
        return max(_LEAST_EAGER, math.pow(chance / _EVEN, self.weights.eager))

    def _nerves(self) -> float:
        """A factor on its caution: less with friends ready to join."""
        if self._staged is None or not self.friends:
            return 1
        ready = sum(self._staged.item(friend.at[::-1]) for friend in self.friends)
        power = self.weights.supported * self.eagerness**2
        power *= estimate.lost_to_a_move(self.scene, self.moved)
        return math.exp(power * (1 - 2 * ready / len(self.friends)))

    def _surprises(self) -> Array:
        """What enemies would do whose place is only guessed, less the first shot at them."""
        scene, figure, weights, unplaced = self.scene, self.figure, self.weights, self._unplaced
        comes = weights.approached + weights.called_in * self.noticed
        harm = weights.overlooked * unplaced.now + comes * unplaced.later
        harm *= weights.heed * self._caution * (self._dread(harm) if self._hunted else 1)
        if (
            self.view.enemies
            or self._hunted
            or not budget.affords(scene, figure, self.turn, Act.ATTACK)
        ):
            return harm
        armed = self.length <= budget.armed_reach(scene, figure, self.turn)
        return np.asarray(harm - armed * weights.surprising * unplaced.now)

    def _staging(self) -> Array | float:
        """Whoever ends its turn a move from a line can attack in the next."""
        if self._staged is None or self._hunted or self.aim.key == "survive":
            return 0
        shot = estimate.usual_shot(self.scene, self.moved, self.foes[0].figure)
        return np.asarray(self.weights.staged * shot * self._staged[self.y, self.x])

    def _dread(self, harm: Array) -> Array:
        share = np.minimum(1, harm / self.figure.health_left)
        return np.asarray(1 + self.weights.fall * share**2)

    def _lines_kept(self) -> Array | float:
        """Whoever ends its turn with a line need not spend part of the next to get one."""
        if not self.foes:
            return 0
        scene, figure = self.scene, self.moved
        share = self.weights.line_kept * estimate.lost_to_a_move(scene, figure)
        watchers = self.game.turns.offers(Act.WATCH) and not belief.is_a_race(self.view)
        if watchers and self.view.enemies and self.friends and not self._hunted:
            share += self.weights.line_regained
        if not scene.board.is_flat:
            rest = self.ground - self.danger(figure).sum(axis=0) - self._legs[0].toll
            volleys = estimate.volleys(scene, replace(figure, ammo=None), self.turn)
            for shots in (share, share + estimate.after_walking(volleys, self.length)):
                vantage.confirmed(
                    self.view, self.foes, figure, self.x, self.y, self.openings, rest, shots
                )
        return 0 if self.aim.key == "survive" else share * self._best_opening()

    def _best_opening(self) -> Array:
        """For later turns, in which a wounded enemy may have fallen already."""
        shares = (foe.figure.health_left / foe.figure.health for foe in self.foes)
        rows = zip(shares, self.openings, strict=True)
        lasting = (share**self.weights.still_there * row for share, row in rows)
        return np.asarray(reduce(np.maximum, lasting))

    def _ground(self, remoteness: Array) -> Array:
        view, aim, weights = self.view, self.aim, self.weights
        short = np.abs(remoteness - aim.standoff)
        if aim.tolls is not None:  # to have crossed the enemy's sight is no gain in itself
            short = short + _on_the_way(self.ways, aim.tolls[self.ways.keys], np.add)[self.entries]
        near = (remoteness <= _NEAR_THE_ZONE) & (aim.key in ("hold", "deny"))
        gain: Array = aim.drive * (short[0] - short) - self._bunching(near)
        if self.friends and not (aim.zone or aim.key == "survive"):
            # Whoever meets the enemy alone is outnumbered.
            gain -= weights.astray * aim.patience * self._from_friends(weights.together)
        elif self.friends and aim.zone:
            gain -= weights.straying * self._from_friends(weights.together)
        if aim.key in ("search", "advance") and not view.enemies:
            unarmed = self.length > budget.armed_reach(self.scene, self.figure, self.turn)
            gain -= unarmed * self._unplaced.reached * weights.rash * aim.patience
            if not belief.is_a_race(view):
                gain += weights.shelter_on_the_way * aim.patience * self._facing(aim.path)
        if aim.key == "search" and self.figure.wounds and not belief.is_a_race(view):
            gain -= weights.wounded_ahead * self._ahead_of_the_fit()
        if view.attacked_unseen:
            gain -= weights.sniped * aim.caution * foes.lurking(view, self.foes, self.x, self.y)
        if aim.key == "wait":
            gain += self._facing(aim.path) - (
                weights.grouped * self._from_friends(2) if self.friends else 0
            )
        if near.any() and not self.foes:
            gain += near * weights.shelter_on_the_way * self._facing(self._enemy_way())
        if aim.zone:
            gain += aim.prize * (remoteness == 0)
        if aim.zone and aim.key != "exit" and not self._hunted:
            gain += weights.zone_in_view * vantage.overlooks(self.scene, aim.zone, self.x, self.y)
        return gain

    def _from_friends(self, allowed: float) -> Array:
        x, y = aims.middle_of([friend.at for friend in self.friends])
        return np.asarray(np.maximum(0, np.hypot(self.x - x, self.y - y) - allowed))

    def _bunching(self, near_the_zone: Array) -> Array | float:
        blast = self.friends and self.weights.bunched and attacks.widest_blast(self.view)
        if not blast:
            return 0
        weapon, radius = blast
        # Only where one could land. Else nobody would follow a friend through a door.
        exposed = np.maximum(near_the_zone, self._unplaced.now + self._unplaced.later > 0) * 0.5
        for foe in self.foes:
            reached = foes.in_throwing_reach(self.scene, foe.figure, weapon, self.x, self.y)
            exposed = np.maximum(exposed, foe.belief * reached)
        x, y = np.array([friend.at for friend in self.friends]).T
        apart = np.hypot(self.x[:, None] - x, self.y[:, None] - y)
        shared = np.clip(1 - (apart - 1) / (2 * radius), 0, 1).sum(axis=1)
        harm = estimate.hit_worth(self.scene, weapon, self.figure)
        return np.asarray(self.weights.bunched * harm * shared * exposed)

    def _ahead_of_the_fit(self) -> Array:
        """Squares by which a wounded figure would lead, and so draw the first watcher's shot."""
        figure, way = self.figure, self.aim.path[:12]
        fit = [f.at for f in self.friends if f.health_left > figure.health_left and not f.wounds]
        if not (fit and way and self.aim.patience > 0.3):
            return np.zeros(len(self.x))
        x, y = way[-1]
        lead = min(math.dist(at, (x, y)) for at in fit)
        return np.asarray(np.maximum(0, lead + 1 - np.hypot(self.x - x, self.y - y)))

    def _enemy_way(self) -> routes.Route:
        goals = routes.ranked(self.scene.board, belief.marks_of(self.view))
        return routes.route(self.scene, self.figure, goals, or_near=True)[len(self.aim.path[:12]) :]

    def _facing(self, way: routes.Route) -> Array:
        """How good each square is against whoever comes down the way ahead."""
        gain = np.zeros(len(self.x))
        ahead = [*way[8:21:6]] or way[-1:]
        for square in ahead:
            covered = foes.cover_from(self.scene, square)[self.y, self.x] > 0
            gain += self.weights.shelter * covered / len(ahead)
        return gain
