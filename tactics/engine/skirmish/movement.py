"""Where a figure can step, how far, and which doors it can use. Lengths are in squares."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tactics.engine.footing import exits, fits, in_curtains, levelled, relief
from tactics.engine.skirmish.opportunity import provoked
from tactics.engine.skirmish.paths import TRUE_DIAGONAL, Ways, ways
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.games.turns import Cost, Turn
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


def with_doors_closed(board: Board) -> Board:
    terrain = np.where(board.terrain == Terrain.OPEN_DOOR, np.uint8(Terrain.DOOR), board.terrain)
    return board.changed(terrain=terrain, walls=tuple(replace(w, open=False) for w in board.walls))


def can_step(board: Board, start: Square, end: Square, size: int = 1) -> bool:
    step = (end[0] - start[0], end[1] - start[1])
    return step in STEPS and bool(
        exits(board, size)[start[1] * board.width + start[0]] >> STEPS.index(step) & 1
    )


def blockers(scene: Scene, figure: Figure) -> list[Square]:
    """Where it cannot go for enemies."""
    return _overlapping(figure, (f for f in scene.figures if figure.opposes(f) and not f.down))


def occupied(scene: Scene, figure: Figure) -> set[Square]:
    """Where it cannot stop: where it is, where anybody else is, and in a curtain."""
    others = (other for other in scene.figures if other.mark != figure.mark)
    return {figure.at, *_overlapping(figure, others), *in_curtains(scene.board, figure.squares)}


def can_stop(scene: Scene, figure: Figure, at: Square) -> bool:
    return fits(scene.board, Body(at, figure.squares)) and not scene.in_the_way(figure, at)


def _overlapping(figure: Figure, others: Iterable[Figure]) -> list[Square]:
    back, found = figure.squares - 1, []
    for other in others:
        if not back and other.squares == 1:
            found.append(other.at)
            continue
        around = Body((other.at[0] - back, other.at[1] - back), other.squares + back)
        found += [(x, y) for x, y in around.squares if x >= 0 and y >= 0]
    return found


def pace(scene: Scene, figure: Figure, *, zigzag: bool = False) -> float:
    """How far one move goes."""
    return game_of(scene).turns.pace(scene, figure, zigzag=zigzag)


def pinned(figure: Figure) -> bool:
    """Conditions have taken all of its speed."""
    return figure.speed_now_m <= 0


def reach(scene: Scene, figure: Figure, turn: Turn, *, zigzag: bool = False) -> Ways:
    """Everywhere that a figure can get to this turn. It cannot stop where another is."""
    rules, board, barred = game_of(scene).turns, scene.board, blockers(scene, figure)
    limit = 0 if pinned(figure) else rules.furthest(scene, figure, turn, zigzag=zigzag)
    found = ways(board, [figure.at], limit, barred, size=figure.squares, diagonal=rules.diagonal)
    if not board.heights or pinned(figure) or zigzag or not rules.may_overrun(scene, figure, turn):
        return found
    beside = ((figure.at[0] + dx, figure.at[1] + dy) for dx, dy in STEPS)
    ladders = {
        to: length_of(board, figure.at, [to], figure.squares, rules.diagonal)
        for to in beside
        if can_step(board, figure.at, to, figure.squares) and not (to in barred or found.path(to))
    }
    return found.with_steps(ladders) if ladders else found


def may_overrun(
    scene: Scene, figure: Figure, turn: Turn, path: Sequence[Square], *, zigzag: bool
) -> bool:
    """Whether it is a single step that may cost more than the turn has."""
    return len(path) == 1 and not zigzag and game_of(scene).turns.may_overrun(scene, figure, turn)


def cost_of(
    scene: Scene, figure: Figure, turn: Turn, path: Sequence[Square], *, zigzag: bool = False
) -> Cost:
    """Of a path that can be walked."""
    rules = game_of(scene).turns
    length = length_of(scene.board, figure.at, path, figure.squares, rules.diagonal)
    cost = rules.move(scene, figure, turn, length, zigzag=zigzag)
    overruns = may_overrun(scene, figure, turn, path, zigzag=zigzag)
    return replace(cost, refusal=None) if overruns else cost


def safest(scene: Scene, figure: Figure, path: tuple[Square, ...]) -> tuple[Square, ...]:
    """A way that is no longer and keeps out of the reach of enemies that this one passes."""
    passed = [enemy for enemy, _at in provoked(scene, figure, path)]
    # Each with the squares round it, as if it were that much larger.
    grown = (replace(e, at=(e.at[0] - 1, e.at[1] - 1), squares=e.squares + 2) for e in passed)
    zones = (_overlapping(figure, [enemy]) for enemy in grown)
    avoided = [at for zone in zones if figure.at not in zone for at in zone if at != path[-1]]
    if not avoided:
        return path
    board, size, diagonal = scene.board, figure.squares, game_of(scene).turns.diagonal
    length = length_of(board, figure.at, path, size, diagonal)
    barred = [*blockers(scene, figure), *filter(board.holds, avoided)]
    other = ways(board, [figure.at], length, barred, size=size, diagonal=diagonal).path(path[-1])
    return other if other and len(provoked(scene, figure, other)) < len(passed) else path


def way_to(view: View, goal: Square, *, zigzag: bool) -> tuple[Square, ...]:
    """The active figure's shortest way, even if it is too long. Empty if there is none near.

    Where only the heights bar every way, it is the way on the plan, which `check` can explain.
    """
    scene, figure = view.scene, view.active
    if figure is None or view.turn is None or not scene.board.holds(goal):
        return ()
    if path := reach(scene, figure, view.turn, zigzag=zigzag).path(goal):
        return safest(scene, figure, path)
    barred, size, diagonal = blockers(scene, figure), figure.squares, game_of(scene).turns.diagonal
    for board in (scene.board, levelled(scene.board)) if scene.board.heights else (scene.board,):
        near = ways(board, [figure.at], barred=barred, most=5000, size=size, diagonal=diagonal)
        if path := near.path(goal):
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


def _on_ladder(board: Board, a: Square, b: Square, size: int) -> bool:
    ends = board.terrain_at(a), board.terrain_at(b)
    return size == 1 and math.dist(a, b) == 1 and Terrain.LADDER in ends


def _length(board: Board, a: Square, b: Square, size: int, diagonal: float) -> float:
    plan = diagonal if a[0] != b[0] and a[1] != b[1] else 1.0
    if not board.heights:
        return plan
    one, other = (relief(board, size).levels.item(y * board.width + x) for x, y in (a, b))
    return step_length(plan, abs(other - one), _on_ladder(board, a, b, size), diagonal)


def length_of(
    board: Board,
    start: Square,
    path: Iterable[Square],
    size: int = 1,
    diagonal: float = TRUE_DIAGONAL,
) -> float:
    """Of a path, with its climbs."""
    return sum(_length(board, a, b, size, diagonal) for a, b in pairwise((start, *path)))


def rise_of(board: Board, start: Square, end: Square, size: int = 1) -> Fraction:
    """In metres, of a figure's feet."""
    return board.ground_under(Body(end, size)) - board.ground_under(Body(start, size))


def climbs(
    board: Board,
    start: Square,
    path: Iterable[Square],
    size: int = 1,
    diagonal: float = TRUE_DIAGONAL,
) -> list[Climb]:
    scale = float(board.metres_per_square)
    return [
        Climb(
            a, b, rise, _length(board, a, b, size, diagonal) * scale, _on_ladder(board, a, b, size)
        )
        for a, b in pairwise((start, *path))
        if board.heights and (rise := rise_of(board, a, b, size))
    ]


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
