"""A character: a figure apart from any map."""

from dataclasses import dataclass

from tactics.model.figure import Figure
from tactics.model.weapon import Weapon


@dataclass(frozen=True)
class Character:
    figure: Figure  # its `character` is the key in the roster; its mark and square mean nothing
    weapons: tuple[Weapon, ...] = ()  # those of its weapons that the catalogue lacks

    @property
    def key(self) -> str:
        return self.figure.character
