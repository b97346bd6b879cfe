"""Variants of the rules: for a while, and in one thread, a part of them has a stand-in."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Any, TypeVar

T = TypeVar("T")

_stand_ins: ContextVar[Mapping[Any, Any]] = ContextVar("stand_ins", default=MappingProxyType({}))


def in_force(usual: T) -> T:
    """A game or a class of the engine, or else what stands in for it."""
    found: T = _stand_ins.get().get(usual, usual)
    return found


@contextmanager
def variant(stand_ins: Mapping[Any, Any]) -> Iterator[None]:
    """A stand-in shares the usual one's caches, so it must not change what `Game.sight` finds."""
    token = _stand_ins.set(stand_ins)
    try:
        yield
    finally:
        _stand_ins.reset(token)
