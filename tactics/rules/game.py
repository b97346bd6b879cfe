"""What a game is. Nothing outside a game's module asks which game it is."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from tactics.model.board import Light, Mask, remembered
from tactics.model.dice import Roll
from tactics.model.figure import SHEET, Figure, Trait
from tactics.model.geometry import Square
from tactics.model.house import House
from tactics.model.scene import Scene
from tactics.model.weapon import Weapon
from tactics.rules import common
from tactics.rules.contest import Contest
from tactics.rules.reasons import Reason, Refusal
from tactics.rules.verdict import Band, Burst, BurstVerdict, Grade, Shot, Verdict
from tactics.sight import index, partial, taken
from tactics.sight.cone import Cone
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire
from tactics.sight.light import light_levels
from tactics.sight.line import line_of_fire


@dataclass(frozen=True)
class Rolls:
    roll: Roll
    damage_roll: Roll


class Game(ABC):
    """Only `assess` must be written. Unless a game says otherwise, it sees by the line of fire."""

    key: str
    name: str
    blind_fire = False
    area_fire = False
    figures_hide = False
    """Whether somebody in the line can make `sees` false."""
    traits: tuple[Trait[Any], ...] = ()
    """Its own, and the optional ones of `SHEET` that it reads."""
    options: tuple[str, ...] = ()
    """The fields of a scene's options that only this game reads."""
    house: Mapping[str, Any] = {}
    """Its house values, if `house.toml` has no table for it: at least a weapon and `Rolls`."""
    names: Mapping[str, str] = {}
    """A short name for each modifier and addend, untranslated."""
    phrases: Mapping[str, str] = {}
    """A template that explains each modifier, untranslated."""

    @abstractmethod
    def assess(self, scene: Scene, shot: Shot) -> Verdict: ...

    @property
    def sheet(self) -> list[Trait[Any]]:
        """All the traits that count in this game."""
        return [*(trait for trait in SHEET.values() if not trait.optional), *self.traits]

    def has(self, trait: str) -> bool:
        return any(own.key == trait for own in self.traits)

    def contest(self, scene: Scene, weapon: Weapon) -> Contest:
        """The dice of an attack with this weapon."""
        rolls = scene.house.table(self.key, Rolls)
        return Contest(rolls.roll, rolls.roll, weapon.damage_roll or rolls.damage_roll)

    def situation_limit(self, house: House) -> int:
        return 4

    def written(self, value: int) -> str:
        """A modifier in the game's own notation."""
        return f"{value:+d}".replace("-", common.MINUS) if value else "0"

    def describe(self, scene: Scene, weapon: Weapon) -> list[Reason]:
        return []

    def stature(self, figure: Figure) -> float:
        """How large its token is drawn."""
        return 1

    def reach(self, scene: Scene, shooter: Figure) -> Fraction | None:
        """The distance in metres beyond which there is no shot, if there is one."""
        return None

    def delay(self, weapon: Weapon) -> int:
        """The half actions that one attack takes."""
        return 1

    def sight(self, scene: Scene, origin: Square) -> Mask:
        """Where an ordinary figure would be seen, with nobody in the line and no cover taken."""

        def lit_field() -> Mask:
            seen: Mask = field_of_fire(scene.board, origin) & (light_levels(scene) != Light.DARK)
            return seen

        return remembered(scene.board, (self.key, scene.house.key, origin), lit_field)

    def sees(self, scene: Scene, watcher: Figure, figure: Figure) -> bool:
        """Exactly when `assess` would not refuse an aimed shot for want of sight."""
        if figure.invisible or not self.sight(scene, watcher.at)[figure.at[1], figure.at[0]]:
            return False
        ducking = watcher.ducking or figure.ducking
        return not (ducking and line_of_fire(scene, watcher.at, figure.at).trace.blocked)

    def assess_burst(self, scene: Scene, burst: Burst) -> BurstVerdict:
        weapon = common.carried(scene, burst.shooter)
        return BurstVerdict(
            shooter=burst.shooter,
            weapon=weapon,
            contest=self.contest(scene, weapon),
            refusal=Reason(Refusal.NO_AREA_FIRE),
            cone=Cone(burst.shooter.at, burst.aim, Fraction(0)),
            squares=np.zeros(scene.board.terrain.shape, bool),
        )

    def remarks(self, scene: Scene, verdict: Verdict) -> list[Reason]:
        """What is worth knowing about a shot, but changes no number."""
        return []

    def grades(self, scene: Scene, shooter: Figure) -> Array:
        """The `Grade` of every square, as `assess` would find for an ordinary figure there."""
        board, origin = scene.board, shooter.at
        ground = index.standable(board)
        field = field_of_fire(board, origin) & ground & ~taken.cut_off(scene, origin)
        hampered = partial.behind_figures(scene, origin, field)
        for mask in partial.sheltered(scene, origin, field).values():
            hampered |= mask
        # Only the squares in the field are looked at: on a large map those are few.
        x, y = index.where(field)
        reach = self.reach(scene, shooter)
        farthest = math.floor((reach / board.metres_per_square) ** 2) if reach else 2**62
        beyond = (x - origin[0]) ** 2 + (y - origin[1]) ** 2 > min(farthest, 2**62)
        grades = ground * np.uint8(Grade.BLOCKED)
        grades[y, x] = np.select(
            [beyond, light_levels(scene)[y, x] == Light.DARK, hampered[y, x]],
            [Grade.OUT_OF_RANGE, Grade.UNSEEN, Grade.PARTIAL],
            Grade.FREE,
        )
        return grades

    def bands(self, scene: Scene, shooter: Figure) -> list[Band]:
        return []
