"""Choices that follow from a seed, on every machine and in every Python."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Luck:
    """Python promises the same sequence of `random()` alone, so nothing else is called.

    Each topic has its own sequence: choosing the light does not move a wall.
    """

    def __init__(self, seed: int, topic: str) -> None:
        self._next = Random(f"{seed:x} {topic}").random

    def chance(self, share: float = 0.5) -> bool:
        return self._next() < share

    def between(self, low: int, high: int) -> int:
        """Both included."""
        return low + int(self._next() * (high - low + 1))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.between(0, len(choices) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _item: self._next())
