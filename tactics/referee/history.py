"""One order in a fight's history, and the dice that it is played with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from tactics.engine.events import Attacked, Thrown
from tactics.engine.skirmish.commands import Delay, EndTurn, Intervene, Order, Skip
from tactics.engine.skirmish.events import Revealed
from tactics.engine.skirmish.execute import Frame
from tactics.engine.skirmish.report import News, Why
from tactics.model.dice import CountedDice, Die, RealDice

Audience: TypeAlias = tuple[str | None, bool]
"""A side or the game master, and whether exploring or closed sheets bind it."""


@dataclass(frozen=True, eq=False)
class Entry:
    order: Order
    seat: str | None  # the side that gave it; None for the game master
    side: str | None  # the side that it was given for; None for an edit
    frames: tuple[Frame, ...]
    dice: tuple[int, ...] = ()  # the program's faces
    real_dice: tuple[int | None, ...] = ()  # every face in turn, with None for the program's
    rolled: int = 0  # by the program, from the start of the fight
    why: Why | None = None
    # In a fight that was opened: what was told of the attack in each frame, when it was made.
    told: Mapping[tuple[int, Audience], Callable[[], News | None]] = field(default_factory=dict)

    @cached_property
    def forms(self) -> dict[object, Any]:
        """What seats have been told of it."""
        return {}

    @property
    def sealed(self) -> bool:
        """Whether dice were rolled or something was discovered, which no player may take back."""
        before, after = self.frames[0].before.knowledge, self.frames[-1].after.knowledge
        side = self.side or ""
        # In fog, being able to take back the end of a turn would tell that nobody came between.
        found = side in before and (
            isinstance(self.order, EndTurn) or after[side].discoveries != before[side].discoveries
        )
        found |= any(isinstance(frame.event, Revealed | Thrown) for frame in self.frames)
        return bool(self.dice or self.real_dice) or found

    @cached_property
    def attacked(self) -> bool:
        return any(isinstance(frame.event, Attacked) for frame in self.frames)

    @property
    def ends_turn(self) -> bool:
        deed = self.order.edit if isinstance(self.order, Intervene) else self.order
        mark = (active := self.frames[0].before.active) and active.mark
        return isinstance(deed, EndTurn | Delay) or (isinstance(deed, Skip) and deed.mark == mark)

    def lurks(self, side: str) -> bool:
        """Whether it belongs to the turn of a figure that stays hidden from that side."""
        active = self.frames[0].before.active
        own = self.ends_turn or not isinstance(self.order, Intervene)
        return bool(active and active.hidden_from(side) and own and not self.sealed)


class TableDice:
    """Typed faces where there are any, and the program's for the rest.

    `takes` is for rolls that the seat cannot foresee: it says which dice may have a typed face.
    No face is then demanded or refused, since that would give a hidden figure away.
    With `demands_first`, those of the first roll are.
    """

    def __init__(
        self,
        program: CountedDice,
        faces: Sequence[int | None] | None,
        takes: Callable[[Die], bool] | None = None,
        *,
        demands_first: bool = False,
    ) -> None:
        self._program, self._takes, self._all_real = program, takes, faces is not None
        self._left, self._demands_first = list(reversed(faces or ())), demands_first
        self.dice: list[int] = []
        self.real_dice: list[int | None] = []

    def _typed(self, die: Die) -> int | None:
        left, first = self._left, die.number == len(self.real_dice) + 1
        if self._takes and not (first and self._demands_first):
            face = left.pop() if left and self._takes(die) else None
            return face if face and 1 <= face <= die.sides else None
        if not self._all_real or (left and left[-1] is None and left.pop() is None):
            return None
        return RealDice([left.pop() or 0] if left else []).roll(die)

    def roll(self, die: Die) -> int:
        self.real_dice.append(face := self._typed(die))
        if face is None:
            self.dice.append(face := self._program.roll(die))
        return face
