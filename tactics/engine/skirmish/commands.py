"""What a side can order. All but the first two and the last are done by the active figure."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from tactics.engine.commands import AreaFire, AttackOrder, Edit, Fire, Strike, UseDoor
from tactics.model.figure import Stance
from tactics.model.geometry import Square

__all__ = ["AreaFire", "AttackOrder", "Fire", "Strike", "UseDoor"]


@dataclass(frozen=True)
class Deploy:
    mark: str
    at: Square


@dataclass(frozen=True)
class Ready:
    """The deploying side is done. The last one to say so starts the fight."""


@dataclass(frozen=True)
class Move:
    path: tuple[Square, ...]  # without the square that it starts from
    zigzag: bool = False


@dataclass(frozen=True)
class Reload:
    pass


@dataclass(frozen=True)
class ChangeStance:
    stance: Stance


@dataclass(frozen=True)
class TakeCover:
    pass


@dataclass(frozen=True)
class Rise:
    pass


@dataclass(frozen=True)
class Watch:
    aim: Square
    length_m: Fraction


@dataclass(frozen=True)
class EndTurn:
    pass


@dataclass(frozen=True)
class Intervene:
    """The game master changes the scene, at any time and at no cost."""

    edit: Edit


Deed: TypeAlias = Reload | ChangeStance | TakeCover | Rise | UseDoor | Watch
Order: TypeAlias = Deploy | Ready | Move | AttackOrder | Deed | EndTurn | Intervene
