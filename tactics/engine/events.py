"""What happened. An event holds every die that was rolled, so applying it needs no dice."""

from dataclasses import dataclass
from typing import TypeAlias

from tactics.engine.commands import AttackOrder, Edit
from tactics.games.verdict import Attack, Defender
from tactics.model.dice import Rolled
from tactics.model.geometry import Square
from tactics.model.weapon import Weapon


@dataclass(frozen=True)
class Outcome:
    defender: Defender
    hit: bool
    damage: int = 0  # after armour
    dodge: Rolled | None = None
    damage_roll: Rolled | None = None
    surprise: bool = False  # in a report: the sums that the side knows do not explain it

    @property
    def felled(self) -> bool:
        return self.damage >= self.defender.target.health_left


def dodge_total(defender: Defender, dodge: Rolled | None) -> int:
    return (defender.dodge or 0) + (dodge.total if dodge else 0)


@dataclass(frozen=True)
class Attacked:
    attack: Attack
    roll: Rolled
    outcomes: tuple[Outcome, ...]
    order: AttackOrder | None = None  # in a fight, so that each side can judge it on what it knows

    @property
    def total(self) -> int:
        return self.roll.total + self.attack.bonus


@dataclass(frozen=True)
class Thrown:
    mark: str | None  # None in a report, if the thrower is not seen
    grenade: Weapon
    at: Square
    outcomes: tuple[Outcome, ...] = ()


@dataclass(frozen=True)
class Edited:
    """An edit leaves nothing to chance, so the command is its own record."""

    edit: Edit


Event: TypeAlias = Attacked | Thrown | Edited
