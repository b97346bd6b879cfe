"""A fight as it truly stands. Only the engine and the referee may hold one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from tactics.engine.skirmish.exploring import Chart
from tactics.engine.skirmish.trail import Trail
from tactics.engine.skirmish.view import Sighting, Situation
from tactics.model.board import Board, Light, Spot
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.mission import Objective, ObjectiveKind
from tactics.model.scene import Scene


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The figures are those of other sides, each with only the course that was witnessed."""

    board: Board
    wounds: Mapping[Spot, int]
    trail: Trail
    sides: frozenset[str]
    in_sight: Mapping[str, Figure] = field(default_factory=dict)
    last_seen: Mapping[str, Sighting] = field(default_factory=dict)  # those out of sight
    met: frozenset[str] = frozenset()
    discoveries: int = 0
    seen_by: Mapping[str, str] = field(default_factory=dict)  # whom to ask first next time
    burning: frozenset[object] = frozenset()  # the sources of the smoke and flares that it knows
    stirred: int | None = None
    home: Square | None = None
    glow: frozenset[tuple[Square, Light]] = frozenset()


def briefed(scene: Scene, side: str, met: tuple[str, ...]) -> Knowledge:
    """A side starts with a plan of the ground, and no idea who is on it."""
    trail = Trail(scene.board.terrain.shape)
    return Knowledge(scene.board, scene.wounds, trail, frozenset((side, *met)))


@dataclass(frozen=True, kw_only=True, eq=False)
class Fight(Situation):
    met: tuple[str, ...]  # the sides that have had a figure in the open, in that order
    knowledge: Mapping[str, Knowledge] = field(default_factory=dict)  # empty without fog
    charts: Mapping[str, Chart] = field(default_factory=dict)  # empty unless sides explore
    halves_due: Mapping[str, int] = field(default_factory=dict)  # for a slow weapon's last attack
    skipped: frozenset[str] = frozenset()  # those of `acted` whose lost turn is still to come

    @property
    def active(self) -> Figure | None:
        return self.scene.by_mark.get(self.turn.mark) if self.turn else None

    @property
    def side_to_act(self) -> str | None:
        if self.result:
            return None
        active = self.active
        return self.deploying[0] if self.deploying else active.side if active else None

    @cached_property
    def scores(self) -> tuple[int, ...]:
        """For each objective: rounds held, figures out, or 1 if still standing or target down."""
        scene = self.scene

        def score(goal: Objective, held: int) -> int:
            if goal.kind == ObjectiveKind.HOLD:
                return held
            if goal.kind == ObjectiveKind.EXIT:
                return sum(figure.side == goal.side for figure in self.escaped)
            if goal.kind == ObjectiveKind.SURVIVE:
                return int(any(f.side == goal.side and not f.down for f in scene.figures))
            if goal.target is None:
                return int(all(f.down or f.side in (None, goal.side) for f in scene.figures))
            return int(goal.target in scene.by_mark and scene.by_mark[goal.target].down)

        return tuple(map(score, scene.mission.objectives, self.held))
