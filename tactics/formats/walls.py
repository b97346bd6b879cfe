"""Making thin walls from another program fit for exact sight lines."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise

from tactics.model.board import Wall, WallKind
from tactics.model.geometry import GRAIN
from tactics.sight.joining import Dot, join

_REACH = GRAIN // 32
_FAR = 1e12


def _clipped(a: Dot, b: Dot, right: int, bottom: int) -> tuple[Dot, Dot] | None:
    if 0 <= a[0] <= right and 0 <= b[0] <= right and 0 <= a[1] <= bottom and 0 <= b[1] <= bottom:
        return a, b
    sides = ((a[0], b[0], right), (a[1], b[1], bottom))
    if any(max(start, stop) < 0 or min(start, stop) > edge for start, stop, edge in sides):
        return None
    enters, leaves = Fraction(0), Fraction(1)
    for start, stop, edge in sides:
        if start != stop:
            shares = Fraction(-start, stop - start), Fraction(edge - start, stop - start)
            enters, leaves = max(enters, min(shares)), min(leaves, max(shares))

    def at(share: Fraction) -> Dot:
        return round(a[0] + share * (b[0] - a[0])), round(a[1] + share * (b[1] - a[1]))

    return (at(enters), at(leaves)) if enters < leaves else None


def _pieces(wall: Wall, right: int, bottom: int, seen: set[tuple[Dot, Dot]]) -> Iterator[list[Dot]]:
    dots = [
        (round(x * GRAIN), round(y * GRAIN))
        for x, y in wall.points
        if abs(x) < _FAR and abs(y) < _FAR
    ]
    piece: list[Dot] = []
    for start, stop in pairwise(dots):
        if (inside := _clipped(start, stop, right, bottom)) is None:
            continue
        a, b = inside
        key = inside if a < b else (b, a)
        if a == b or key in seen:
            continue
        seen.add(key)
        if piece and piece[-1] != a:
            yield piece
            piece = []
        piece += [b] if piece else inside
    if piece:
        yield piece


def tidied(walls: Iterable[Wall], width: int, height: int) -> list[Wall]:
    """Rounded, clipped to the map, without empty or repeated segments, and with no hairline gap."""
    seen: dict[tuple[str, bool], set[tuple[Dot, Dot]]] = {}
    pieces = [
        (wall, piece)
        for wall in walls
        for piece in _pieces(
            wall, width * GRAIN, height * GRAIN, seen.setdefault((wall.kind, wall.open), set())
        )
    ]
    seen.clear()
    # Walls first, so that they grow to meet a door and the door keeps its size.
    join(
        [piece for wall, piece in sorted(pieces, key=lambda p: p[0].kind != WallKind.WALL)], _REACH
    )
    return [
        Wall(tuple((x / GRAIN, y / GRAIN) for x, y in piece), wall.kind, wall.open)
        for wall, piece in pieces
    ]
