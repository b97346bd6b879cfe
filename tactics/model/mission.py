"""What a skirmish on a scene is about: its zones, where sides deploy, and how they win."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from tactics.model.geometry import Body, Square


class ObjectiveKind(StrEnum):
    DOWN = "down"
    HOLD = "hold"
    EXIT = "exit"
    SURVIVE = "survive"

    @property
    def has_zone(self) -> bool:
        return self in (ObjectiveKind.HOLD, ObjectiveKind.EXIT)


@dataclass(frozen=True)
class Zone:
    at: Square
    size: tuple[int, int] = (1, 1)

    def holds(self, square: Square) -> bool:
        (x, y), (width, height) = self.at, self.size
        return x <= square[0] < x + width and y <= square[1] < y + height

    @classmethod
    def of(cls, body: Body) -> "Zone":
        return cls(body.at, (body.size, body.size))

    def meets(self, body: Body) -> bool:
        ((u, v), size), (x, y), (width, height) = body, self.at, self.size
        return x - size < u < x + width and y - size < v < y + height

    def for_size(self, size: int) -> "Zone":
        """Where a figure of some size has its top left square, if it is to meet this zone."""
        (x, y), (width, height) = self.at, self.size
        left, top = max(0, x - size + 1), max(0, y - size + 1)
        return Zone((left, top), (x + width - left, y + height - top))

    def contains(self, body: Body) -> bool:
        return all(map(self.holds, body.squares))

    @property
    def squares(self) -> list[Square]:
        (x, y), (width, height) = self.at, self.size
        return [(x + dx, y + dy) for dy in range(height) for dx in range(width)]

    @property
    def slices(self) -> tuple[slice, slice]:
        """Its part of an array indexed [y, x]."""
        (x, y), (width, height) = self.at, self.size
        return slice(y, y + height), slice(x, x + width)


@dataclass(frozen=True)
class Objective:
    side: str
    kind: ObjectiveKind
    zone: str | None = None  # to hold, or to leave by
    rounds: int = 1  # to hold the zone for, or to survive
    count: int = 1  # how many must leave
    target: str | None = None  # the mark to down; None for every enemy


@dataclass(frozen=True)
class Mission:
    rounds: int | None = None  # None: the house value
    fog: bool = True
    zones: Mapping[str, Zone] = field(default_factory=dict)
    deploy: Mapping[str, str] = field(default_factory=dict)  # side to zone
    objectives: tuple[Objective, ...] = ()
    # What the lab takes for the map. A single square stands for all that can be walked to from it.
    ground: tuple[Zone, ...] = ()
    explore: bool = False  # it counts only in fog

    def deployment_zone(self, side: str | None) -> Zone | None:
        return self.zones[self.deploy[side]] if side and side in self.deploy else None
