"""Caches that live on the immutable value they were derived from, so that none can go stale."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

V = TypeVar("V")
R = TypeVar("R")


def forget(value: object) -> None:
    """Drop all that was derived from a dataclass."""
    for slot in vars(value).keys() - vars(type(value))["__dataclass_fields__"].keys():
        vars(value).pop(slot, None)


class Sendable:
    """A dataclass that goes to another process without its caches.

    They are large, may hold surfaces, and another thread may be filling them.
    """

    def __getstate__(self) -> dict[str, object]:
        return {name: vars(self)[name] for name in vars(type(self))["__dataclass_fields__"]}


def derived(compute: Callable[[V], R]) -> Callable[[V], R]:
    slot = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def cached(value: V) -> R:
        store: dict[str, R] = value.__dict__
        try:
            return store[slot]
        except KeyError:
            return store.setdefault(slot, compute(value))

    return cached
