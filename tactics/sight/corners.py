"""Lines from one point to the four corners of a square, and what each of them meets."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import shapely

from tactics.model.board import Board, Spot
from tactics.model.derived import derived
from tactics.model.figure import Figure
from tactics.model.geometry import UNIT, Distance, Point, Square, centre
from tactics.model.heights import ORDINARY_M
from tactics.model.scene import Scene
from tactics.sight import index
from tactics.sight.directions import Array
from tactics.sight.line import Line, Shelter, Slope
from tactics.sight.slope import ORDINARY, End, Eyeline, heights_matter, standing
from tactics.sight.taken import useless
from tactics.sight.trace import first_stop, trace

REACH = 7 / 16  # from a square's centre to its corners, on both axes
OFFSETS = ((-REACH, -REACH), (REACH, -REACH), (-REACH, REACH), (REACH, REACH))


@dataclass(frozen=True)
class Ray:
    end: Point
    blocked_at: Point | None = None
    figures: tuple[Figure, ...] = ()  # whose squares a free line crosses


@dataclass(frozen=True)
class Fan:
    """The four lines from one point to a square's corners."""

    start: Point
    rays: tuple[Ray, ...]

    @property
    def blocked(self) -> int:
        return sum(ray.blocked_at is not None for ray in self.rays)

    @property
    def figures(self) -> list[Figure]:
        return list({figure.mark: figure for ray in self.rays for figure in ray.figures}.values())

    def without_figures(self) -> "Fan":
        return Fan(self.start, tuple(Ray(ray.end, ray.blocked_at) for ray in self.rays))


@derived
def walled_off(board: Board) -> Array:
    """For each square, a bit for each of `OFFSETS` that a thin wall parts from the centre."""
    bits, ends = np.zeros(board.terrain.size, np.uint8), index.thin_cover(board) / UNIT
    if len(ends):
        segment, square = index.cells_met(ends, board.width, board.height)
        walls = shapely.linestrings(ends[segment].reshape(-1, 2, 2))
        centres = np.column_stack([square % board.width, square // board.width]) + 0.5
        for bit, offset in enumerate(OFFSETS):
            ways = shapely.linestrings(np.stack([centres, centres + offset], axis=1))
            bits[square[shapely.intersects(ways, walls)]] |= 1 << bit
    return bits.reshape(board.terrain.shape)


def corners_of(board: Board, square: Square) -> list[Point]:
    """The centre stands in for a corner that is walled off."""
    (x, y), bits = centre(square), walled_off(board).item(square[1], square[0])
    return [(x, y) if bits >> n & 1 else (x + dx, y + dy) for n, (dx, dy) in enumerate(OFFSETS)]


@derived
def _on_their_feet(scene: Scene) -> list[tuple[Figure, float, float, float]]:
    """With their middles, and how far from those a line to a square's corners may meet them."""
    return [(f, *f.body.middle, (f.squares + 1) / 2) for f in scene.figures if not f.down]


def figures_between(
    scene: Scene, start: Point, square: Square, user: Figure | None
) -> list[Figure]:
    """All but the user who stand near enough to be in a line to the square, and are not on it."""
    (x, y), (far_x, far_y) = start, centre(square)
    dx, dy = far_x - x, far_y - y
    (left, right), (top, bottom), length = sorted((x, far_x)), sorted((y, far_y)), abs(dx) + abs(dy)
    return [
        figure
        for figure, own_x, own_y, room in _on_their_feet(scene)
        if top - room < own_y < bottom + room
        and left - room < own_x < right + room
        and abs(dx * (own_y - y) - dy * (own_x - x)) <= room * length
        and not (figure.body.holds(square) or (user and figure.mark == user.mark))
    ]


def _crosses(start: Point, end: Point, figure: Figure) -> bool:
    """On the plan. Floats are exact here, since all points are whole units."""
    # `trace.span` also says where, and takes over ten times as long for each square of a figure.
    (x, y), (far_x, far_y), (left, top), half = start, end, figure.at, figure.squares / 2
    dx, dy, across, down = far_x - x, far_y - y, left + half - x, top + half - y
    return (
        abs(dx * down - dy * across) < half * (abs(dx) + abs(dy))
        and abs(across - dx / 2) < half + abs(dx) / 2
        and abs(down - dy / 2) < half + abs(dy) / 2
    )


def in_line(eyeline: Eyeline, figure: Figure) -> bool:
    """Whether the line to the target's middle crosses a figure's squares below its head."""
    board, near, far = eyeline.board, eyeline.near, eyeline.far
    if not _crosses(near.point, far.point, figure):
        return False
    if not board.heights and figure.height_m >= ORDINARY_M and eyeline.stays_low:
        return True
    return eyeline.passes_through(figure)


def fan_between(
    board: Board,
    near: End,
    far: End,
    square: Square,
    figures: Iterable[Figure] = (),
    ignoring: Spot | None = None,
    *,
    free: bool = False,
) -> Fan:
    """From `near` to the corners of a square on which `far` stands. All may be known as `free`."""
    sloping, rays = heights_matter(board, (near.height_m, far.height_m)), []
    for end in corners_of(board, square):
        eyeline = Eyeline(board, near, End(end, far.ground_m, far.height_m, far.own))
        if free:
            stop = None
        elif sloping:
            stop = eyeline.stops_at(ignoring)
        else:
            met = first_stop(board.full_cover, near.point, end, ignoring)
            stop = met.at if met else None
        if stop or near.point == end:
            rays.append(Ray(end, stop))
        else:
            rays.append(Ray(end, None, tuple(f for f in figures if in_line(eyeline, f))))
    return Fan(near.point, tuple(rays))


def fan_from(
    scene: Scene,
    start: Point,
    square: Square,
    height_m: Fraction = ORDINARY,
    user: Figure | None = None,
) -> Fan:
    """From ordinary eyes above any point, to somebody of this height on a square."""
    board = scene.board
    far = standing(board, centre(square), height_m, scene.body_at(square))
    figures = figures_between(scene, start, square, user)
    return fan_between(board, standing(board, start), far, square, figures)


def line_from(
    scene: Scene, start: Point, square: Square, height_m: Fraction, user: Figure | None
) -> Line:
    """Like a line of fire, but from any point. Low cover shelters however near that point it is."""
    board, end, body = scene.board, centre(square), scene.body_at(square)
    eyeline = Eyeline(board, standing(board, start), standing(board, end, height_m, body))
    passage, reach = eyeline.passage(), scene.house.board.low_wall_reach
    shelters = [
        Shelter(spot, board.terrain_at(spot), low.at)
        for low in trace([board.low], start, end).crossings
        if (
            body.beside(spot)
            if isinstance(spot := low.spots[0], tuple)
            else low.through and body.near(start, end, low.enter, reach)
        )
        and not useless(scene, spot, low.enter, start, end)
    ]
    near = figures_between(scene, start, square, user) if start != end else []
    return Line(
        start,
        end,
        Distance.of(start, end, board.metres_per_square),
        passage.trace,
        tuple(figure for figure in near if in_line(eyeline, figure)),
        tuple(shelters),
        smoke=(),
        slope=Slope(eyeline.near, eyeline.far, passage.hidden_share, passage.hidden_by),
    )
