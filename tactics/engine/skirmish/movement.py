"""Where a figure can step, how far, and which doors it can use. Lengths are in squares."""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tactics.engine.footing import exits, levelled, relief
from tactics.engine.skirmish.paths import SLACK, Ways, ways
from tactics.engine.skirmish.view import HALVES, Turn, View
from tactics.model.board import Board, Spot, Wall, WallKind, interned, middle, remembered
from tactics.model.copying import replace
from tactics.model.derived import derived
from tactics.model.figure import Figure, Movement, Stance
from tactics.model.geometry import STEPS, Body, Square, adjacent, centre
from tactics.model.scene import Scene
from tactics.model.secret_doors import revealed, secrets
from tactics.model.terrain import Terrain
from tactics.sight.flooding import step_length
from tactics.sight.nearby import walls_between, walls_near
from tactics.sight.slope import trace_between


class Climb(NamedTuple):
    """A step that rises or falls."""

    start: Square
    end: Square
    rise_m: Fraction  # below 0 on the way down
    cost_m: float  # of the whole step
    ladder: bool


@derived
def with_doors_open(board: Board) -> Board:
    """Secret ones too, which only the lab and the game master have on their boards."""
    board = revealed(board, *secrets(board))
    terrain = np.where(board.terrain == Terrain.DOOR, np.uint8(Terrain.OPEN_DOOR), board.terrain)
    walls = tuple(
        replace(wall, open=True) if wall.kind == WallKind.DOOR else wall for wall in board.walls
    )
    return interned(board.changed(terrain=terrain, walls=walls))


def can_step(board: Board, start: Square, end: Square, size: int = 1) -> bool:
    step = (end[0] - start[0], end[1] - start[1])
    return step in STEPS and bool(
        exits(board, size)[start[1] * board.width + start[0]] >> STEPS.index(step) & 1
    )


def blockers(scene: Scene, figure: Figure) -> list[Square]:
    """Where it cannot go for enemies."""
    return _overlapping(figure, (f for f in scene.figures if figure.opposes(f) and not f.down))


def occupied(scene: Scene, figure: Figure) -> set[Square]:
    """Where it cannot stop: where it is, and where anybody else is."""
    others = (other for other in scene.figures if other.mark != figure.mark)
    return {figure.at, *_overlapping(figure, others)}


def _overlapping(figure: Figure, others: Iterable[Figure]) -> list[Square]:
    back, found = figure.squares - 1, []
    for other in others:
        if not back and other.squares == 1:
            found.append(other.at)
            continue
        around = Body((other.at[0] - back, other.at[1] - back), other.squares + back)
        found += [(x, y) for x, y in around.squares if x >= 0 and y >= 0]
    return found


@derived
def _metres(board: Board) -> float:
    return float(board.metres_per_square)


def pace(scene: Scene, figure: Figure, *, zigzag: bool = False) -> float:
    """Squares to a half action; never less than one step, however large a square is."""
    squares = float(figure.speed_now_m) / _metres(scene.board)
    return max(math.sqrt(2), squares / 2 if zigzag else squares)


def pinned(figure: Figure) -> bool:
    """Conditions have taken all of its speed."""
    return figure.speed_now_m <= 0


def reach(scene: Scene, figure: Figure, turn: Turn, *, zigzag: bool = False) -> Ways:
    """Everywhere that a figure can get to this turn. It cannot stop where another is."""
    limit = stride(turn, zigzag=zigzag) + turn.halves * pace(scene, figure, zigzag=zigzag)
    board, barred = scene.board, blockers(scene, figure)
    found = ways(board, [figure.at], 0 if pinned(figure) else limit, barred, size=figure.squares)
    if not board.heights or pinned(figure) or not may_overrun(turn, zigzag=zigzag):
        return found
    beside = ((figure.at[0] + dx, figure.at[1] + dy) for dx, dy in STEPS)
    ladders = {
        to: length_of(board, figure.at, [to], figure.squares)
        for to in beside
        if can_step(board, figure.at, to, figure.squares) and not (to in barred or found.path(to))
    }
    return found.with_steps(ladders) if ladders else found


def may_overrun(turn: Turn, *, zigzag: bool) -> bool:
    """A ladder too long for one turn is climbed as the turn's only step, and the rest is owed."""
    return turn.halves == HALVES and not zigzag


def way_to(view: View, goal: Square, *, zigzag: bool) -> tuple[Square, ...]:
    """The active figure's shortest way, even if it is too long. Empty if there is none near.

    Where only the heights bar every way, it is the way on the plan, which `check` can explain.
    """
    scene, figure = view.scene, view.active
    if figure is None or view.turn is None or not scene.board.holds(goal):
        return ()
    if path := reach(scene, figure, view.turn, zigzag=zigzag).path(goal):
        return path
    barred = blockers(scene, figure)
    for board in (scene.board, levelled(scene.board)) if scene.board.heights else (scene.board,):
        if path := ways(board, [figure.at], barred=barred, most=5000, size=figure.squares).path(
            goal
        ):
            break
    return path


def stepped(figure: Figure, to: Square, *, zigzag: bool) -> Figure:
    (x, y), (cx, cy) = to, figure.course
    return replace(
        figure,
        at=to,
        course=(cx + x - figure.at[0], cy + y - figure.at[1]),
        moving=Movement.ZIGZAG if zigzag else figure.moving,
        stance=Stance.STANDING,
        in_cover=False,
    )


def stride(turn: Turn, *, zigzag: bool) -> float:
    return turn.stride / 2 if zigzag else turn.stride


def _on_ladder(board: Board, a: Square, b: Square, size: int) -> bool:
    ends = board.terrain_at(a), board.terrain_at(b)
    return size == 1 and math.dist(a, b) == 1 and Terrain.LADDER in ends


def _length(board: Board, a: Square, b: Square, size: int) -> float:
    if not board.heights:
        return math.dist(a, b)
    one, other = (relief(board, size).levels.item(y * board.width + x) for x, y in (a, b))
    return step_length(math.dist(a, b), abs(other - one), _on_ladder(board, a, b, size))


def length_of(board: Board, start: Square, path: Iterable[Square], size: int = 1) -> float:
    """What a path costs, with its climbs."""
    return sum(_length(board, a, b, size) for a, b in pairwise((start, *path)))


def rise_of(board: Board, start: Square, end: Square, size: int = 1) -> Fraction:
    """In metres, of a figure's feet."""
    return board.ground_under(Body(end, size)) - board.ground_under(Body(start, size))


def climbs(board: Board, start: Square, path: Iterable[Square], size: int = 1) -> list[Climb]:
    return [
        Climb(
            a, b, rise, _length(board, a, b, size) * _metres(board), _on_ladder(board, a, b, size)
        )
        for a, b in pairwise((start, *path))
        if board.heights and (rise := rise_of(board, a, b, size))
    ]


def affordable(turn: Turn, halves: int, steps: int, *, zigzag: bool) -> bool:
    return halves <= turn.halves or (steps == 1 and may_overrun(turn, zigzag=zigzag))


def halves_for(scene: Scene, figure: Figure, turn: Turn, length: float, *, zigzag: bool) -> int:
    rest = length - stride(turn, zigzag=zigzag) - SLACK
    return max(0, math.ceil(rest / pace(scene, figure, zigzag=zigzag)))


def can_use(board: Board, at: Square, door: Spot) -> bool:
    """A door is used from an adjacent square, with no other wall between."""
    start, end = centre(at), middle(door)
    if isinstance(door, Wall):
        near = door in board.walls and max(abs(end[0] - start[0]), abs(end[1] - start[1])) <= 1.5
    else:
        near = board.holds(door) and adjacent(at, door)
    if not (near and board.terrain_at(door).is_door):
        return False
    if board.heights and abs(board.ground_by(end) - board.ground_at(at)) > board.metres_per_square:
        return False
    between = walls_between(board, start, end) if board.walls and start != end else []
    if any(wall != door and not wall.open for wall in between):
        return False
    return not trace_between(board, start, end, door).blocked


def doors_at(board: Board, at: Square) -> list[Spot]:
    def usable() -> list[Spot]:
        near: list[Spot] = [(at[0] + dx, at[1] + dy) for dx, dy in STEPS]
        near += walls_near(board, centre(at), 2.2) if board.walls else []
        return [spot for spot in near if can_use(board, at, spot)]

    return [*remembered(board, ("doors", at), usable)]  # the window asks several times a frame


def doors_of(board: Board, figure: Figure) -> list[Spot]:
    """Those that it can use from any of its squares."""
    return list(dict.fromkeys(door for at in figure.body.squares for door in doors_at(board, at)))


def reaches(board: Board, figure: Figure, door: Spot) -> bool:
    return any(can_use(board, at, door) for at in figure.body.squares)
