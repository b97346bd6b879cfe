"""The whole board as the enemies overlook it. Arrays are flat, with a value for each square.

Those with rows have one for each known foe, and a last one for all who have not been found.
"""

import math
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from tactics.ai import belief, estimate, foes
from tactics.ai.belief import Foe
from tactics.engine.skirmish import movement, paths
from tactics.engine.skirmish.view import HALVES, View
from tactics.model.board import Mask, remembered
from tactics.model.copying import replace
from tactics.model.derived import derived
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import STEPS, Square
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.rules import game_of
from tactics.sight.directions import Array
from tactics.sight.index import standable

IDLE = 0.03  # that an enemy who stays put moves while nobody shows
_COMES = 0.35  # the weight of a roamer's fire on hidden ground, where it is met by ours
_FRAIL = 0.4  # how much more a hit counts on somebody who is nearly down
_CONE = math.cos(math.radians(34))  # a little wider than a watcher's, since its aim is a guess
_IN_CONE, _OUTSIDE = 0.9, 0.35  # that a step in an enemy's sight draws its watching shot
_BUSY = 0.15  # that an enemy who has a target is watching
_SOME_WAY = 0.55  # that one of whom nothing is known watches a given way
_NEARER = 3  # squares by which a step to a shot shortens it
_MELEE = 0.35  # the share of its worth that a melee costs, by being in the friends' way
_PEEPS = 60  # squares that are tried for a one-sided line to each enemy


@derived
def _unhurt(figure: Figure) -> Figure:
    return replace(figure, wounds=0)


def _frail(figure: Figure) -> float:
    return 1 + _FRAIL * figure.wounds / figure.health


def _spread(mask: Mask) -> Mask:
    wide = np.pad(mask, 1)
    near: Mask = wide[:-2, 1:-1] | wide[2:, 1:-1] | wide[1:-1, :-2] | wide[1:-1, 2:]
    return near


def _fringe(scene: Scene, at: Square) -> Array:
    """Just out of the sight of whoever is `at` a square, where a part of it may yet show."""

    def survey() -> Array:
        board, sight = scene.board, game_of(scene).sight(scene, at)
        if not (sight & ~foes.field(scene, at)).any():  # this game sees by the line alone
            return np.zeros(0, np.int64)
        around = [(at[0] + dx, at[1] + dy) for dx, dy in STEPS]
        free = [s for s in around if board.holds(s) and standable(board)[s[1], s[0]]]
        beside = np.logical_or.reduce([sight, *(foes.field(scene, square) for square in free)])
        return np.flatnonzero(beside & _spread(sight) & ~sight & standable(board))

    return remembered(scene.board, ("fringe", scene.rules, scene.air, at), survey)


def _facing(scene: Scene, at: Square, lead: Square) -> Array:
    """The chance that a watcher covers each square, if it expects an enemy from `lead`."""

    def survey() -> Array:
        board, field = movement.with_doors_open(scene.board), foes.field(scene, at)
        way = paths.ways(board, [at], most=4000).path(lead)
        dx, dy = np.subtract([lead, *((x, y) for x, y in way if field[y, x])][-1], at)
        y, x = np.divmod(np.arange(field.size), board.width)
        x, y = x - at[0], y - at[1]
        inside = x * dx + y * dy > _CONE * np.hypot(x, y) * math.hypot(dx, dy)
        return np.where(inside, _IN_CONE, _OUTSIDE)

    return remembered(scene.board, ("facing", at, lead), survey)


class Front:
    def __init__(self, view: View, known: list[Foe], squad: list[Figure]) -> None:
        self.view, self.scene, self.foes, self.squad = view, view.scene, known, squad
        scene, game = view.scene, game_of(view.scene)
        self.y, self.x = np.divmod(np.arange(scene.board.terrain.size), scene.board.width)
        self.sights = [game.sight_of(scene, foe.figure).ravel() & foe.there for foe in known]
        squares, chance = belief.suspects(view)
        self._missing = chance * len(squares)
        self.enemies = len(known) + self._missing
        self._eyes = sum((game.sight(scene, at).ravel() * chance for at in squares), 0.0 * self.x)
        self.noticed: Array = np.maximum(np.any(self.sights, 0), np.minimum(1, self._eyes))
        self._model = replace(squad[0], wounds=0, stance=Stance.STANDING, in_cover=False)
        self._typical = min(known, key=lambda foe: foe.figure.mark)
        self._rows: dict[object, Array] = {}

    def key(self, figure: Figure) -> int:
        return figure.at[1] * self.scene.board.width + figure.at[0]

    def _kept(self, key: object, compute: Callable[[], Array]) -> Array:
        scene = self.scene
        game = scene.rules, scene.edition, scene.house.key, scene.options
        return remembered(scene.board, (key, game, scene.air), compute)

    def _about(self, one: Figure, other: Figure) -> object:
        sizes = self.scene.body_at(one.at).size, self.scene.body_at(other.at).size
        return estimate.pairing(self.scene, one, other), sizes

    def _shot(self, foe: Foe, target: Figure) -> Array:
        return self._kept(
            ("at us", foe.figure.body, self._about(foe.figure, target)),
            lambda: foes.worth(self.scene, foe.figure, target, self.x, self.y),
        )

    def _drawn(self, foe: Foe, target: Figure) -> Array:
        enemy, posture = foe.figure, target.ducking and target.at
        key = enemy.body, enemy.speed_now_m, enemy.ducking, foe.there, foe.roams, posture
        fire = self._kept(
            ("drawn", key, self._about(enemy, target)),
            lambda: foes.drawn(self.scene, foe, target, self.x, self.y, nearer=_NEARER),
        )
        # Whoever stays put has no cause to stir while nobody shows.
        return fire * (foe.belief * np.maximum(self.noticed, IDLE if foe.settled else _COMES))

    def threat(self, target: Figure) -> Array:
        """What each enemy's next turn would do to a figure."""
        key = "threat", estimate.as_victim(target), target.ducking and target.at
        if key not in self._rows:
            # Hiding the wounded only hands the same shots to a friend, so wounds count for little.
            first, frail, target = self._typical, _frail(target), _unhurt(target)
            shots = HALVES * self._eyes + 0.5 * first.roams * self._missing * self.noticed
            rows = [self._drawn(foe, target) for foe in self.foes]
            self._rows[key] = frail * np.array([*rows, shots * self._shot(first, target)])
        return self._rows[key]

    def _through_a_door(self) -> bool:
        """Whether the figure to act may have come into view by opening a door, drawing no shot."""
        figure, turn, board = self.squad[0], self.view.turn, self.scene.board
        if not (turn and turn.begun and figure.course == (0, 0)):
            return False
        doors = movement.doors_of(board, figure)
        return any(board.terrain_at(door) is Terrain.OPEN_DOOR for door in doors)

    @cached_property
    def watched(self) -> Array:
        """What each enemy's watching shot would do to a figure who steps there."""
        target, rows = self._model, []
        shown = self.squad[(opened := self._through_a_door()) :]
        places = [self.key(friend) for friend in shown if not friend.ducking]
        leads = [ghost.seen_from for ghost in self.view.ghosts if ghost.seen_from]
        leads += [at for _round, at in self.view.attacked_unseen.values()]
        for foe, sight in zip(self.foes, self.sights, strict=True):
            chance: Array | float = _SOME_WAY
            if sight[places].any():
                chance = _BUSY
            elif opened and sight[self.key(self.squad[0])]:
                chance = _IN_CONE
            elif foe.settled:
                lead = min(leads or [self.view.home], key=partial(math.dist, foe.figure.at))
                chance = _facing(self.scene, foe.figure.at, lead)
            rows.append(self._shot(foe, target) * sight * (foe.belief * chance))
        return np.array([*rows, _SOME_WAY * self._eyes * self._shot(self._typical, target)])

    @cached_property
    def _lines(self) -> Mask:
        """From where each foe can be seen: by a free line, or unseen by a part of it that shows."""
        scene, game, width = self.scene, game_of(self.scene), self.scene.board.width
        lines = np.array([foes.field(scene, f.figure.at).ravel() & f.there for f in self.foes])
        for line, foe in zip(lines, self.foes, strict=True):
            if foe.settled:
                (x, y), keys = foe.figure.at, _fringe(scene, foe.figure.at)
                keys = keys[self.noticed[keys] < 0.5]
                keys = keys[np.argsort(np.hypot(self.x[keys] - x, self.y[keys] - y), kind="stable")]
                for key in keys[:_PEEPS].tolist():
                    line[key] |= game.sight(scene, (key % width, key // width))[y, x]
        return lines

    def offer(self, figure: Figure) -> Array:
        """What one attack on each known foe would be worth; for who ducks, once it has risen."""
        if (key := ("offer", figure.mark)) not in self._rows:
            scene, lines, own = self.scene, self._lines.copy(), self.key(figure)
            for line, foe in zip(lines, self.foes * (not figure.ducking), strict=False):
                near = figure.body.touches(foe.figure.body) and line[own]
                line[own] = foe.belief == 1 and (
                    near or game_of(scene).sees(scene, figure, foe.figure)
                )
            self._rows[key] = lines * [
                self._offer(foe, figure) * (foe.belief * _frail(foe.figure)) for foe in self.foes
            ]
        return self._rows[key]

    def _offer(self, foe: Foe, figure: Figure) -> Array:
        enemy = foe.figure

        def spoilt() -> Array:
            beside = np.hypot(self.x - enemy.at[0], self.y - enemy.at[1]) < 1.5
            return np.where(beside & bool(estimate.shots_in(self.scene, figure, 1)), 1 - _MELEE, 1)

        return self._kept(
            ("at them", enemy.body, enemy.ducking, self._about(figure, enemy)),
            lambda: foes.given_a_line(self.scene, enemy, figure, self.x, self.y) * spoilt(),
        )

    def on_the_way(self, figure: Figure, ways: paths.Ways) -> Array:
        """`watched`, at its worst along the way to each entry."""
        worst, before = self.watched.take(ways.keys, 1), np.maximum(ways.previous, 0)
        while before.any():
            worst, before = np.maximum(worst, worst.take(before, 1)), before[before]
        worst = np.maximum(worst, worst[:, :1])  # a step from a watched square draws the shot too
        worst[:, 0] = 0
        hit = (
            estimate.hit_worth(self.scene, self._typical.figure, f) for f in (figure, self._model)
        )
        return np.asarray(worst * (_frail(figure) * next(hit) / max(0.01, next(hit))))
