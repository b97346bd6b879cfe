"""What happened. An event holds every die that was rolled, so applying it needs no dice."""

from dataclasses import dataclass
from typing import TypeAlias

from tactics.engine.commands import Edit
from tactics.rules.verdict import Attack, Defender


@dataclass(frozen=True)
class Outcome:
    defender: Defender
    hit: bool
    damage: int = 0  # after armour
    dodge_face: int | None = None
    damage_face: int | None = None

    @property
    def felled(self) -> bool:
        return self.damage >= self.defender.target.health_left


@dataclass(frozen=True)
class Attacked:
    attack: Attack
    face: int
    outcomes: tuple[Outcome, ...]
    expected: Attack | None = None  # as the shooter's side judged it, where fog hid the truth

    @property
    def roll(self) -> int:
        return self.face + self.attack.bonus


@dataclass(frozen=True)
class Edited:
    """An edit leaves nothing to chance, so the command is its own record."""

    edit: Edit


Event: TypeAlias = Attacked | Edited
