"""Walls, lights and tokens, as their nearest counterparts here."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

from tactics.engine.footing import fits
from tactics.formats.foundry.schema import FoundryGlow, FoundrySource, FoundryToken, FoundryWall
from tactics.formats.grid import is_mark
from tactics.formats.survey import Survey
from tactics.formats.walls import tidied
from tactics.model import limits
from tactics.model.board import Board, Lamp, Wall, WallKind
from tactics.model.geometry import Body, Point, Square, centre, snapped
from tactics.model.scene import marks
from tactics.model.text import one_line
from tactics.sight.nearby import walls_between

_FREE, _LIMITED, _BLOCKS, _WINDOWS = 0, 10, 20, (30, 40)
_OLD_SENSE = {1: _BLOCKS, 2: _LIMITED}
_SIDES = {1: "blue", -1: "red"}


def _sight(edge: FoundryWall) -> int:
    sight = edge.sense if edge.sight is None else edge.sight
    return _OLD_SENSE.get(sight, sight)


def _enclosing(edges: list[FoundryWall]) -> set[int]:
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


@dataclass
class Things:
    survey: Survey
    corner: Point  # of the board, in the scene's squares
    pixels: float  # to a square
    metres_per_unit: float
    counts: Counter[str] = field(default_factory=Counter)

    def _at(self, x: float, y: float) -> Point:
        return x / self.pixels - self.corner[0], y / self.pixels - self.corner[1]

    def _inside(self, point: Point) -> bool:
        height, width = self.survey.terrain.shape
        return 0 <= point[0] <= width and 0 <= point[1] <= height

    def _kind(self, edge: FoundryWall, *, enclosing: bool) -> WallKind | None:
        sight, clear = _sight(edge), _sight(edge) in (_FREE, *_WINDOWS)
        self.counts["one_way"] += edge.dir != 0
        if edge.door:
            secret = edge.door == 2
            self.counts.update(locked=edge.ds == 2, glass=clear, found=secret and edge.ds == 1)
            return WallKind.SECRET if secret and edge.ds != 1 else WallKind.DOOR
        if edge.move == _FREE:
            self.counts["nothing" if clear else "ethereal"] += 1
            if clear:
                return None
        if sight == _LIMITED:
            self.counts["ring" if enclosing else "limited"] += 1
            return WallKind.WALL if enclosing else WallKind.LOW
        self.counts.update(invisible=sight == _FREE, proximity=sight in _WINDOWS)
        return WallKind.WINDOW if clear else WallKind.WALL

    def add_walls(self, edges: list[FoundryWall]) -> None:
        enclosing, (height, width) = _enclosing(edges), self.survey.terrain.shape
        walls = [
            Wall((self._at(*e.c[:2]), self._at(*e.c[2:])), kind, bool(e.door) and e.ds == 1)
            for n, e in enumerate(edges)
            if (kind := self._kind(e, enclosing=n in enclosing))
        ]
        self.survey.walls = tidied(walls, width, height)

    def _radius_m(self, glow: FoundryGlow) -> Fraction:
        """A lamp is dim to twice its radius, so half the reach keeps the same ground lit."""
        if glow.negative or min(glow.bright, glow.dim, glow.luminosity) < 0:
            return Fraction(0)
        reach = max(glow.bright, glow.dim)
        self.counts.update(radii=reach != 2 * glow.bright, cone=reach > 0 and 0 < glow.angle < 360)
        return Fraction(round(min(reach / 2 * self.metres_per_unit, 1000) * 1000), 1000)

    def add_lights(self, lights: list[FoundrySource]) -> None:
        for light in lights:
            at = self._at(light.x, light.y)
            on = self._inside(at) and not light.hidden
            if on and (radius := self._radius_m(light.config or light)):
                self.survey.lamps.append(Lamp(snapped(*at), radius))
                self.counts["through"] += not light.walls or light.t != "l"
            else:
                self.counts["off"] += 1

    def _room(self, board: Board, token: FoundryToken, taken: set[Square]) -> Body | None:
        """As large and as near as can be, and never through a wall."""
        x, y = self._at(token.x, token.y)
        middle = x + token.width / 2, y + token.height / 2
        wanted = max(1, min(limits.FIGURE_SQUARES, round(max(token.width, token.height))))
        for size in range(wanted, 0, -1) if self._inside(middle) else ():
            left, top = (math.floor(n - size / 2 + 0.5) for n in middle)
            for dx, dy in sorted(product(range(-2, 3), repeat=2), key=lambda d: math.hypot(*d)):
                body = Body((left + dx, top + dy), size)
                if not (fits(board, body) and taken.isdisjoint(body.squares)):
                    continue
                home, end = snapped(*middle), centre(body.at)
                crossed = walls_between(board, home, end) if board.walls and home != end else []
                if not (dx or dy) or all(wall.open for wall in crossed):
                    self.counts.update(moved=bool(dx or dy), high=token.elevation != 0)
                    self.counts["size"] += not token.width == token.height == size
                    return body
        return None

    def add_tokens(self, tokens: list[FoundryToken]) -> None:
        survey, taken = self.survey, set[Square]()
        board = Board(survey.terrain, tuple(survey.walls))
        for token in tokens:
            if (body := self._room(board, token, taken)) is None:
                self.counts["lost"] += 1
                continue
            taken.update(body.squares)
            name = one_line(token.name)
            mark = name[:1].upper()
            if not is_mark(mark) or mark in survey.marks:
                mark = next(each for each in marks() if each not in survey.marks)
            glow = token.light or FoundryGlow(bright=token.brightlight, dim=token.dimlight)
            radius = self._radius_m(glow)
            keys = {
                "name": name,
                "side": _SIDES.get(token.disposition),
                "squares": body.size,
                "hidden": token.hidden,
                "lamp_m": radius and max(1, round(radius)),
            }
            survey.marks[mark] = body.at
            survey.figures[mark] = {key: value for key, value in keys.items() if value}
