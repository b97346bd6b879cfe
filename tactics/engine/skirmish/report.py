"""One thing that a seat was told. The log, the animation, the sound and JSON are made from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from tactics.engine.events import Outcome
from tactics.engine.skirmish.events import FightEvent
from tactics.engine.skirmish.view import View
from tactics.games.verdict import Call
from tactics.model.board import Spot
from tactics.model.figure import Figure


@dataclass(frozen=True)
class Why:
    """A computer player's reason for an order. Facts are plain, so that a save can hold them."""

    key: str
    facts: Mapping[str, str | int | float]


@dataclass(frozen=True)
class AttackedFromHiding:
    outcomes: tuple[Outcome, ...]


@dataclass(frozen=True)
class AttackedSomething:
    """Somebody was seen to attack, but not what."""

    mark: str


@dataclass(frozen=True)
class DoorSwung:
    """By nobody in sight."""

    spot: Spot


@dataclass(frozen=True)
class Intervened:
    """The game master changed something, but it is not said what."""


@dataclass(frozen=True)
class Noticed:
    """The view has changed, and the cause was not witnessed."""


News: TypeAlias = (
    FightEvent | Why | AttackedFromHiding | AttackedSomething | DoorSwung | Intervened | Noticed
)


@dataclass(frozen=True)
class Report:
    before: View
    after: View
    event: News
    # Of an attack; what was done at the table is no secret.
    real_dice: bool = False
    call: Call | None = None

    @property
    def spotted(self) -> list[Figure]:
        known = self.before.scene.by_mark
        return [f for f in self.after.enemies if f.mark not in known] if self.after.trail else []

    @property
    def flashes(self) -> list[Figure]:
        """Those whose muzzle flash has just shown where they are."""
        return [g.figure for g in self.after.ghosts if g.flash and g not in self.before.ghosts]

    @property
    def lost(self) -> list[Figure]:
        known = self.after.scene.by_mark
        return [f for f in self.before.enemies if f.mark not in known] if self.after.trail else []
