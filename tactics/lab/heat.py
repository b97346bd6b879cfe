"""The measures that a designer's heat maps show."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from tactics.engine.footing import fits
from tactics.engine.skirmish.movement import with_doors_closed, with_doors_open
from tactics.games import game_of
from tactics.games.odds import odds
from tactics.games.verdict import OPEN_TO_A_SHOT, Shot
from tactics.lab.ground import ground
from tactics.model.board import Board, Light, Mask, WallKind, remembered
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.heights import MILLIMETRES
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.model.units import Unit
from tactics.sight.directions import Array
from tactics.sight.exposure import exposure, origins
from tactics.sight.field import field_of_fire, speed_up
from tactics.sight.index import standable, where
from tactics.sight.light import light_levels
from tactics.sight.taken import behind_cover_of, cover_beside
from tactics.system.i18n import N_, _
from tactics.system.jobs import Progress
from tactics.words import names
from tactics.words.lengths import unit_of

DOORS = {"as_is": N_("as they are"), "open": N_("all open"), "closed": N_("all closed")}
SAMPLE = 2000
_MOST_EXACT = 20_000  # standing places; the work grows with their square
_FEW_SHOTS = 500  # by one figure; so many are always judged one by one
_BEST_POSTS = 200
_RING = 1.05  # times as far
_LISTED = 5
_APART = 4  # squares between two listed places, so that one spot does not fill the list


@dataclass(frozen=True)
class HeatQuery:
    measure: str
    doors: str = "as_is"
    side: str | None = None
    sample: int | None = None


@dataclass(frozen=True, eq=False)
class Heat:
    title: str
    meaning: str
    values: Array
    places: tuple[Square, ...] = ()  # the best few, in order
    lines: tuple[tuple[Square, Square], ...] = ()


def usual_sample(scene: Scene) -> int | None:
    """None if the map is small enough to be worked out exactly."""
    floor = standable(scene.board)
    large = floor.sum() > _MOST_EXACT and (floor & ground(scene)).sum() > _MOST_EXACT
    return SAMPLE if large else None


def with_doors(scene: Scene, doors: str) -> Scene:
    board = scene.board
    if doors == "open":
        board = with_doors_open(board)
    elif doors == "closed":
        board = with_doors_closed(board)
    board = scene.board if board == scene.board else board  # with all that is known of it
    # Somebody in a doorway cannot stay there once it is closed.
    figures = tuple(figure for figure in scene.figures if fits(board, figure.body))
    return replace(scene, board=board, figures=figures)


def has_doors(board: Board) -> bool:
    squares = np.isin(board.terrain, (Terrain.DOOR, Terrain.OPEN_DOOR)).any()
    return bool(squares) or any(
        wall.kind in (WallKind.DOOR, WallKind.SECRET) for wall in board.walls
    )


def _peaks(values: Array) -> tuple[Square, ...]:
    left, found = values.copy(), list[Square]()
    # On a small map the fifth highest place can be a low one.
    while len(found) < _LISTED and left.max() > values.max() / 2:
        y, x = divmod(int(left.argmax()), left.shape[1])
        left[max(0, y - _APART) : y + _APART + 1, max(0, x - _APART) : x + _APART + 1] = 0
        found.append((x, y))
    return tuple(found)


def _half(progress: Progress, which: int) -> Progress:
    """For the first (0) or second (1) of two passes."""
    return lambda done, total: progress(which * total + done, 2 * total)


def each_square(
    board: Board, own: Mask, sample: int | None, progress: Progress
) -> Iterator[Square]:
    speed_up(board, wait=True)
    places = origins(board, sample, own).tolist()
    for done, at in enumerate(places):
        progress(done, len(places))
        yield at % board.width, at // board.width


def watchers(board: Board, sample: int | None, progress: Progress, own: Mask) -> Array:
    """Three of the maps start from the same count."""
    key = "exposure", sample, hashlib.blake2b(own.tobytes()).digest()
    return remembered(board, key, lambda: exposure(board, sample, progress, own))


def _exposure(scene: Scene, own: Mask, question: HeatQuery, progress: Progress) -> Heat:
    values = watchers(scene.board, question.sample, progress, own) * (own & standable(scene.board))
    meaning = _(
        "How many squares have a line to each square. Bright is a killing ground, dark is safe."
    )
    return Heat(_("Exposure"), meaning, values, _peaks(values))


def _doors(scene: Scene, own: Mask, question: HeatQuery, progress: Progress) -> Heat:
    opened, closed = (with_doors(scene, state).board for state in ("open", "closed"))
    more = watchers(opened, question.sample, _half(progress, 0), own)
    less = watchers(closed, question.sample, _half(progress, 1), own)
    values = np.maximum(0, more - less) * (own & standable(closed))
    meaning = _(
        "How many more squares have a line to each square with every door open than closed."
    )
    return Heat(_("Doors open against closed"), meaning, values, _peaks(values))


def _roughly_alike(scene: Scene, shooter: Figure, grades: Array, targets: Array) -> Array:
    """Squares share a number if their cover and light are the same, and their distance nearly."""
    y, x = np.divmod(targets, scene.board.width)
    rings = np.log1p(np.hypot(x - shooter.at[0], y - shooter.at[1])) // math.log(_RING)
    kinds: Array = (rings.astype(np.int64) * 256 + grades.take(targets)) * len(Light)
    return kinds + light_levels(scene).take(targets)


def _threat(scene: Scene, own: Mask, question: HeatQuery, progress: Progress) -> Heat:
    game, values = game_of(scene), np.zeros(scene.board.terrain.shape)
    shooters = [f for f in scene.figures if f.side == question.side and not f.down]
    rough = False
    for n, shooter in enumerate(shooters):
        grades, harms = game.grades(scene, shooter), []
        targets = np.flatnonzero(own & np.isin(grades, OPEN_TO_A_SHOT))
        kinds = game.alike(scene, shooter, targets)
        if question.sample and len(np.unique(kinds)) > max(question.sample, _FEW_SHOTS):
            kinds, rough = _roughly_alike(scene, shooter, grades, targets), True
        _kinds, firsts, kind = np.unique(kinds, return_index=True, return_inverse=True)
        for done, at in enumerate(targets[firsts].tolist()):
            progress(n * 1000 + done * 1000 // len(firsts), len(shooters) * 1000)
            target = scene.stand_in(divmod(at, scene.board.width)[::-1])
            harms.append(odds(game.assess(scene, Shot(shooter, target))).expected)
        values.flat[targets] += np.array(harms)[kind]
    meaning = _(
        "The damage that an ordinary figure on each square expects from one shot by each of them."
    )
    title = _("Threat from {side}").format(
        side=names.side_name(question.side or "") or _("those with no side")
    )
    if rough:
        title = _("{title} (estimated from a few squares at each distance)").format(title=title)
    return Heat(title, meaning, values, _peaks(values))


def _positions(scene: Scene, own: Mask, question: HeatQuery, progress: Progress) -> Heat:
    scene = replace(scene, figures=())  # a large one would lend its cover to all of its squares
    board, floor = scene.board, own & standable(scene.board)
    values = watchers(board, question.sample, _half(progress, 0), own) * floor
    has_cover = board.low.walls or board.low.squares.any()
    places = origins(board, None, floor) if has_cover else np.zeros(0, np.int64)
    # A sample has time only for the squares that see most. The peaks are likeliest there.
    most = _BEST_POSTS if question.sample and question.sample < len(places) else None
    places = places[np.argsort(-values.take(places), kind="stable")]
    squares = (divmod(key, board.width)[::-1] for key in places.tolist())
    covered = list(islice((at for at in squares if cover_beside(scene, at)), most))
    speed_up(board, wait=True)
    for done, at in enumerate(covered):
        _half(progress, 1)(done, len(covered))
        sheltered = field_of_fire(board, at) & floor & behind_cover_of(scene, at)
        values[at[1], at[0]] += 2 * int(sheltered.sum())
    meaning = _(
        "The squares that each square can fire on; those across its own low cover count threefold."
    )
    return Heat(_("Best firing positions"), meaning, values, _peaks(values))


def _longest(scene: Scene, own: Mask, question: HeatQuery, progress: Progress) -> Heat:
    board, floor = scene.board, own & standable(scene.board)
    squared = np.zeros(board.terrain.shape)
    level = board.ground / float(MILLIMETRES * board.metres_per_square)  # in squares

    def lines_from(at: Square) -> tuple[Array, Array, Array]:
        x, y = where(field_of_fire(board, at) & floor)
        return x, y, (x - at[0]) ** 2 + (y - at[1]) ** 2 + (level[y, x] - level[at[::-1]]) ** 2

    for at in each_square(board, own, question.sample, progress):
        x, y, lengths = lines_from(at)
        squared[y, x] = np.maximum(squared[y, x], lengths)
    lines: list[tuple[Square, Square]] = []
    for start in _peaks(squared):
        x, y, lengths = lines_from(start)
        end = int(x[lengths.argmax()]), int(y[lengths.argmax()])
        if not any(math.dist(start, b) <= _APART and math.dist(end, a) <= _APART for a, b in lines):
            lines.append((start, end))
    values = np.sqrt(squared) * float(unit_of(scene).of(board.metres_per_square))
    meaning = _("The longest line of fire from each square, in metres.")
    if unit_of(scene) is Unit.FEET:
        meaning = _("The longest line of fire from each square, in feet, as the crow flies.")
    return Heat(_("Longest lines of fire"), meaning, values, lines=tuple(lines))


MEASURES = {  # the name of each, and how it is worked out
    "exposure": (N_("Exposure"), _exposure),
    "threat": (N_("Threat"), _threat),
    "positions": (N_("Firing positions"), _positions),
    "longest": (N_("Longest lines"), _longest),
    "doors": (N_("Doors: open against closed"), _doors),
}


def heat(
    scene: Scene, question: HeatQuery, progress: Progress = lambda _done, _total: None
) -> Heat:
    own, (_name, measure) = ground(scene), MEASURES[question.measure]
    found = measure(with_doors(scene, question.doors), own, question, progress)
    places = len(origins(scene.board, within=own))
    if question.measure == "threat" or places <= (question.sample or math.inf):
        return found
    label = _("{title} (estimated from a sample of {count} squares)")
    return replace(found, title=label.format(title=found.title, count=question.sample))
