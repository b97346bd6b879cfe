"""Variants of the rules: for a while, and in one thread, a part of them has a stand-in."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Any, TypeVar

from tactics.system.contexts import setting

T = TypeVar("T")

_stand_ins: ContextVar[Mapping[Any, Any]] = ContextVar("stand_ins", default=MappingProxyType({}))


def in_force(usual: T) -> T:
    """A game or a class of the engine, or else what stands in for it."""
    found: T = _stand_ins.get().get(usual, usual)
    return found


def variant(stand_ins: Mapping[Any, Any]) -> AbstractContextManager[object]:
    """A stand-in shares the usual one's caches, so it must not change what `Game.sight` finds."""
    return setting(_stand_ins, stand_ins)
