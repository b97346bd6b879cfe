"""Claims: what a scenario's author expects of more than a single shot."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TypeAlias

from tactics.model.geometry import Square

End: TypeAlias = str | Square
"""A mark, a name, a zone or a square, as it was typed."""


@dataclass(frozen=True)
class _Ordered:
    # How many single shots stand above it in its file, whose order is kept by this.
    after: int = field(default=0, compare=False, kw_only=True)


@dataclass(frozen=True)
class ConeClaim(_Ordered):
    origin: End
    aim: End
    length_m: Fraction
    inside: tuple[End, ...] = ()
    outside: tuple[End, ...] = ()


@dataclass(frozen=True)
class RouteClaim(_Ordered):
    origin: End
    target: End
    reachable: bool


@dataclass(frozen=True)
class LineClaim(_Ordered):
    origin: End
    target: End
    line: bool
    doors_open: bool = False


@dataclass(frozen=True)
class WinClaim(_Ordered):
    side: str
    wins: tuple[Fraction, Fraction]
    games: int = 100
    seed: int = 0
    ai: str | None = None  # None: the default level


Claim: TypeAlias = ConeClaim | RouteClaim | LineClaim | WinClaim


def _moved(claim: Claim, move: Callable[[End], End | None]) -> Claim | None:
    if isinstance(claim, WinClaim):
        return claim
    origin = move(claim.origin)
    far = move(claim.aim if isinstance(claim, ConeClaim) else claim.target)
    if origin is None or far is None:
        return None
    if not isinstance(claim, ConeClaim):
        return replace(claim, origin=origin, target=far)
    inside, outside = (
        tuple(end for end in map(move, ends) if end is not None)
        for ends in (claim.inside, claim.outside)
    )
    cone = replace(claim, origin=origin, aim=far, inside=inside, outside=outside)
    return cone if inside or outside else None


def followed(claims: Iterable[Claim], move: Callable[[End], End | None]) -> tuple[Claim, ...]:
    """The claims that outlive an edit. `move` gives what an end has become, or None if gone."""
    return tuple(filter(None, (_moved(claim, move) for claim in claims)))
