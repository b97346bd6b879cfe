"""A fight as it truly stands, and as one side knows it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tactics.model import limits
from tactics.model.board import Board, Mask, Spot
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.mission import Objective
from tactics.model.scene import Scene
from tactics.sight.cone import Cone
from tactics.sight.directions import Array

HALVES = 2


@dataclass(frozen=True)
class Turn:
    mark: str
    halves: int = HALVES
    stride: float = 0  # what is left, in squares, of a move that was interrupted


@dataclass(frozen=True)
class Result:
    winner: str | None
    why: str  # an objective's kind, "last_standing", "round_limit", "nobody_left" or "both"


@dataclass(frozen=True)
class Sighting:
    figure: Figure
    round: int


@dataclass(frozen=True, eq=False)
class Knowledge:
    board: Board
    wounds: Mapping[Spot, int]
    visible: Mask
    seen_in: Array  # the round in which each square was last in sight; -1 for never
    in_sight: frozenset[str] = frozenset()  # the marks of others, as are the keys below
    sightings: Mapping[str, Sighting] = field(default_factory=dict)
    met: frozenset[str] = frozenset()
    discoveries: int = 0
    round: int = -1  # in which it was last brought up to date


def briefed(scene: Scene) -> Knowledge:
    """A side starts with a plan of the ground, and no idea who is on it."""
    shape = scene.board.terrain.shape
    return Knowledge(scene.board, scene.wounds, np.zeros(shape, bool), np.full(shape, -1, np.int16))


@dataclass(frozen=True, kw_only=True, eq=False)
class Situation:
    """What a fight and a view of it have in common."""

    scene: Scene
    fog: bool
    deploying: tuple[str, ...]  # the sides that have yet to say Ready
    round: int = 0
    initiative: tuple[tuple[str, int], ...] = ()
    turn: Turn | None = None
    watches: Mapping[str, Cone] = field(default_factory=dict)
    halves_due: Mapping[str, int] = field(default_factory=dict)
    # The round and the square in which each figure was last attacked by somebody unseen.
    attacked_unseen: Mapping[str, tuple[int, Square]] = field(default_factory=dict)
    held: tuple[int, ...] = ()
    escaped: tuple[Figure, ...] = ()
    result: Result | None = None

    @property
    def active(self) -> Figure | None:
        return self.scene.by_mark.get(self.turn.mark) if self.turn else None

    @property
    def round_limit(self) -> int:
        rounds = self.scene.mission.rounds or self.scene.house.whole("skirmish.rounds")
        return max(1, min(rounds, limits.ROUNDS))


@dataclass(frozen=True, kw_only=True, eq=False)
class View(Situation):
    """All that one side knows, and nothing else. Previews and the computer get only this."""

    side: str | None  # None: the game master, who knows everything
    visible: Mask
    seen_in: Array
    ghosts: tuple[Sighting, ...] = ()  # where enemies now out of sight were last seen
    tally: tuple[int, ...] = ()  # the fight's own: objective scores are public

    @cached_property
    def enemies(self) -> list[Figure]:
        """Those in sight and on their feet."""
        return [f for f in self.scene.figures if f.side not in (None, self.side) and not f.down]


@dataclass(frozen=True, kw_only=True, eq=False)
class Fight(Situation):
    knowledge: Mapping[str, Knowledge] = field(default_factory=dict)  # empty without fog

    @property
    def side_to_act(self) -> str | None:
        if self.result:
            return None
        active = self.active
        return self.deploying[0] if self.deploying else active.side if active else None

    @cached_property
    def tally(self) -> tuple[int, ...]:
        """For each objective: rounds held, figures out, or 1 if still standing or target down."""
        scene = self.scene

        def score(goal: Objective, held: int) -> int:
            if goal.kind == "hold":
                return held
            if goal.kind == "exit":
                return sum(figure.side == goal.side for figure in self.escaped)
            if goal.kind == "survive":
                return int(any(f.side == goal.side and not f.down for f in scene.figures))
            if goal.target is None:
                return int(all(f.down or f.side in (None, goal.side) for f in scene.figures))
            return int(goal.target in scene.by_mark and scene.by_mark[goal.target].down)

        return tuple(map(score, scene.mission.objectives, self.held))

    @cached_property
    def _views(self) -> dict[str | None, View]:
        return {}

    def view(self, side: str | None) -> View:
        if side not in self._views:
            self._views[side] = self._view(side)
        return self._views[side]

    def _view(self, side: str | None) -> View:
        shape = self.scene.board.terrain.shape
        shared = {name: getattr(self, name) for name in Situation.__dataclass_fields__}
        shared["tally"] = self.tally
        if side is None or not self.fog:
            everywhere, now = np.broadcast_to(True, shape), np.broadcast_to(self.round, shape)
            return View(**shared, side=side, visible=everywhere, seen_in=now)
        known = self.knowledge.get(side) or briefed(self.scene)
        own = {figure.mark for figure in self.scene.figures if figure.side == side}
        out_of_sight = [s for mark, s in known.sightings.items() if mark not in known.in_sight]
        figures = [f for f in self.scene.figures if f.mark in own or f.mark in known.in_sight]
        taken = {figure.at for figure in figures}
        figures += [s.figure for s in out_of_sight if s.figure.down and s.figure.at not in taken]
        mine = own | {figure.mark for figure in self.escaped if figure.side == side}
        turn = self.turn if self.turn and self.turn.mark in own | known.in_sight else None
        shared.update(
            scene=replace(
                self.scene, board=known.board, wounds=known.wounds, figures=tuple(figures)
            ),
            initiative=tuple(i for i in self.initiative if i[0] in mine or i[0] in known.met),
            turn=turn,
            watches={mark: cone for mark, cone in self.watches.items() if mark in own},
            attacked_unseen={
                mark: when for mark, when in self.attacked_unseen.items() if mark in own
            },
            halves_due={mark: halves for mark, halves in self.halves_due.items() if mark in own},
            escaped=tuple(figure for figure in self.escaped if figure.side == side),
        )
        ghosts = tuple(sighting for sighting in out_of_sight if not sighting.figure.down)
        return View(
            **shared, side=side, visible=known.visible, seen_in=known.seen_in, ghosts=ghosts
        )
