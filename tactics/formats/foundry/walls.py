"""Walls and doors, as their nearest counterparts here.

A one-way wall blocks both ways, and every wall treats light as it treats sight. Terrain walls round
something are thin walls, or curtains if they stop no movement. They may close against another wall
or the map's edge, or leave a gap of a square. Other terrain walls, such as a hedge across the map,
are low walls, or nothing if they stop no movement. A locked door is closed, one of glass blocks
sight, and a secret door that stood open is an ordinary one.
"""

from collections import defaultdict
from itertools import compress

from tactics.formats.foundry.draft import Draft
from tactics.formats.foundry.heights import top_m
from tactics.formats.foundry.schema import FoundryWall
from tactics.formats.walls import tidied
from tactics.model.board import Wall, WallKind
from tactics.model.geometry import Point
from tactics.sight.enclosures import outlines

_FREE, _LIMITED, _BLOCKS, _BY_DISTANCE = 0, 10, 20, (30, 40)
_OLD_SENSE = {1: _BLOCKS, 2: _LIMITED}
_OPEN, _LOCKED = 1, 2
_SECRET = 2


def _restriction(value: int, distance: float | None) -> int:
    """One that goes by distance always blocks, if the field for that was left empty."""
    if value in _BY_DISTANCE:
        return _BLOCKS if distance is not None and distance <= 0 else value
    return value if value in (_FREE, _LIMITED) else _OLD_SENSE.get(value, _BLOCKS)


def _sight(edge: FoundryWall) -> int:
    value = edge.sense if edge.sight is None else edge.sight
    return _restriction(value, edge.threshold.sight if edge.threshold else None)


def _light(edge: FoundryWall) -> int:
    if edge.light is None:
        return _sight(edge)
    return _restriction(edge.light, edge.threshold.light if edge.threshold else None)


def _is_clear(edge: FoundryWall) -> bool:
    return _sight(edge) in (_FREE, *_BY_DISTANCE)


def _ends(draft: Draft, edge: FoundryWall) -> tuple[Point, Point]:
    return draft.at(*edge.c[:2]), draft.at(*edge.c[2:])


def _outlining(draft: Draft, edges: list[FoundryWall]) -> set[int]:
    """Foundry sees past one terrain wall but not two, so an outline hides what is behind it."""
    terrain = {n: _ends(draft, e) for n, e in enumerate(edges) if _sight(e) == _LIMITED}
    others = [
        _ends(draft, edge)
        for n, edge in enumerate(edges if terrain else ())
        if n not in terrain and (edge.move != _FREE or not _is_clear(edge))
    ]
    return set(compress(terrain, outlines(list(terrain.values()), others, draft.size)))


def _closed_exactly(edges: list[FoundryWall]) -> set[int]:
    """The edges that are left when terrain walls with a loose end are taken away, one by one."""
    meeting = defaultdict[tuple[float, ...], set[int]](set)
    left = {n for n, edge in enumerate(edges) if _sight(edge) in (_LIMITED, _BLOCKS)}
    for n in left:
        meeting[edges[n].c[:2]].add(n)
        meeting[edges[n].c[2:]].add(n)
    ends = list(meeting)
    for end in ends:
        if len(meeting[end]) == 1 and _sight(edges[n := min(meeting[end])]) == _LIMITED:
            left.discard(n)
            for point in (edges[n].c[:2], edges[n].c[2:]):
                meeting[point].discard(n)
                ends.append(point)
    return left


def _door(draft: Draft, edge: FoundryWall) -> WallKind:
    secret = edge.door == _SECRET
    draft.counts.update(
        locked=edge.ds == _LOCKED,
        glass=_sight(edge) != _BLOCKS,
        flap=edge.move == _FREE,
        found=secret and edge.ds == _OPEN,
    )
    return WallKind.SECRET if secret and edge.ds != _OPEN else WallKind.DOOR


def _kind(edge: FoundryWall, *, outlining: bool, literal: bool) -> tuple[WallKind | None, str]:
    """Of a wall that is no door, with its key in the report."""
    passable = edge.move == _FREE
    if _sight(edge) in _BY_DISTANCE:
        return (None, "veil") if passable else (WallKind.WINDOW, "proximity")
    if _sight(edge) == _FREE:
        return (None, "nothing") if passable else (WallKind.WINDOW, "invisible")
    if _sight(edge) == _BLOCKS:
        return (WallKind.CURTAIN, "ethereal") if passable else (WallKind.WALL, "")
    if outlining:
        return (WallKind.CURTAIN, "thicket") if passable else (WallKind.WALL, "ring")
    return (None, "twig") if passable and not literal else (WallKind.LOW, "limited")


def _is_off_the_map(draft: Draft, ends: tuple[Point, Point]) -> bool:
    return any(
        max(a, b) < 0 or min(a, b) > side for a, b, side in zip(*ends, draft.size, strict=True)
    )


def add_walls(draft: Draft, edges: list[FoundryWall], *, literal: bool) -> None:
    """`literal` bridges no gap, for a stored scenario that lists such a low wall as damaged."""
    outlining = _closed_exactly(edges) if literal else _outlining(draft, edges)
    walls, counts = list[Wall](), draft.counts
    for n, edge in enumerate(edges):
        if (ends := _ends(draft, edge))[0] == ends[1]:
            continue
        is_open = bool(edge.door) and edge.ds == _OPEN
        if _light(edge) == _BLOCKS and not is_open:
            draft.shades.append(Wall(ends))
        if _is_off_the_map(draft, ends):
            counts["outside"] += 1
            continue
        if edge.door:
            kind: WallKind | None = _door(draft, edge)
        else:
            kind, key = _kind(edge, outlining=n in outlining, literal=literal)
            counts[key] += 1
        counts["wall_light"] += _light(edge) != _sight(edge)
        if kind:
            counts["one_way"] += edge.dir != 0
            walls.append(Wall(ends, kind, is_open, top_m(draft, edge)))
    height, width = draft.survey.terrain.shape
    draft.survey.walls = tidied(walls, width, height)
