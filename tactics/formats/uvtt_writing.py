"""Writing Universal VTT, and saying what it cannot hold.

The picture keeps its pixels if it covers the board, upright, at a whole number of them to a square,
and at least 20. Otherwise it is redrawn, at 20 to 100.
"""

import base64
import json
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise

import numpy as np

from tactics.engine.secrecy import for_players
from tactics.engine.skirmish.movement import with_doors_closed
from tactics.formats import pictures
from tactics.model.board import Board, Light, Mask, Wall, WallKind, is_curtain
from tactics.model.geometry import Point, Square
from tactics.model.scene import Scene
from tactics.model.secret_doors import revealed, secrets
from tactics.model.terrain import LOW, Terrain
from tactics.sight.index import runs_of
from tactics.sight.seen import rings_of
from tactics.sight.view import boxes
from tactics.system.i18n import _
from tactics.words import lengths

_LONGEST, _FINEST = 4096, 100  # in pixels: a side of a rendering, and a square of it
_COARSEST = 20  # Foundry refuses a finer grid
_MOST_SQUARES = 250_000  # that are drawn so large; their picture takes 400 MB
_AMBIENT = {Light.BRIGHT: "ffffffff", Light.DIM: "ff808080", Light.DARK: "ff202020"}
_PORTALS = {
    Terrain.DOOR: WallKind.DOOR,
    Terrain.WINDOW: WallKind.WINDOW,
}


def _outline(mask: Mask) -> list[tuple[Point, ...]]:
    padded = np.pad(mask, 1)
    level = runs_of((padded[1:] != padded[:-1])[:, 1:-1]).tolist()
    upright = runs_of((padded[:, 1:] != padded[:, :-1])[1:-1].T).tolist()
    return [*(((a, y), (b, y)) for y, a, b in level), *(((x, a), (x, b)) for x, a, b in upright)]


def _rings(mask: Mask) -> list[tuple[Point, ...]]:
    """Closed outlines. MapTool fills each one, so a shape with a hole is cut into strips."""
    rings = [(*map(tuple, ring.tolist()),) for ring in rings_of(boxes(mask))]
    if any(_is_hole(ring) for ring in rings):
        rings = [((a, y), (b, y), (b, y + 1), (a, y + 1)) for y, a, b in runs_of(mask).tolist()]
    return [(*ring, ring[0]) for ring in rings]


def _is_hole(ring: tuple[Point, ...]) -> bool:
    return sum(ax * by - ay * bx for (ax, ay), (bx, by) in pairwise((*ring, ring[0]))) < 0


def _framed(board: Board, square: Square, dx: int, dy: int) -> bool:
    """Whether the row of such squares runs from wall to wall."""
    kind = board.terrain_at(square)
    for sign in (1, -1):
        x, y = square
        for _step in range(8):
            x, y = x + sign * dx, y + sign * dy
            if not board.holds((x, y)) or board.terrain_at((x, y)) is not kind:
                break
        if not board.holds((x, y)) or board.terrain_at((x, y)) is not Terrain.WALL:
            return False
    return True


def _portals_of(board: Board, square: Square) -> Iterator[Wall]:
    """One across a doorway. A door that stands free needs one on each side to hide as much."""
    (x, y), terrain = square, board.terrain_at(square)
    kind = _PORTALS[terrain]
    level, upright = _framed(board, square, 1, 0), _framed(board, square, 0, 1)
    if level != upright or terrain is not Terrain.DOOR:
        ends = [(x + 0.5, y + n) if upright else (x + n, y + 0.5) for n in (0, 1)]
        yield Wall(tuple(ends), kind)
        return
    for dx, dy, a, b in ((0, -1, 0, 0), (0, 1, 0, 1), (-1, 0, 0, 0), (1, 0, 1, 0)):
        beside = x + dx, y + dy
        if not board.holds(beside) or board.terrain_at(beside) is not Terrain.WALL:
            yield Wall(((x + a, y + b), (x + a + abs(dy), y + b + abs(dx))), kind)


def _point(point: Point) -> dict[str, float]:
    return {"x": point[0], "y": point[1]}


def _portal(a: Point, b: Point, *, closed: bool) -> dict[str, object]:
    return {
        "position": _point(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2)),
        "bounds": [_point(a), _point(b)],
        "rotation": round(math.atan2(b[1] - a[1], b[0] - a[0]), 6),
        "closed": closed,
        "freestanding": False,
    }


def _picture(board: Board, render: Callable[[int], bytes]) -> tuple[bytes, int]:
    """With its pixels to a square. The map's own keeps its pixels where it fits exactly."""
    stamp = board.backdrop and not any(board.backdrop.at) and pictures.whole_image(board.backdrop)
    # Programs differ on whether they turn a picture by its EXIF tag.
    plain = stamp and pictures.orientation(stamp.image.data) == 1
    if stamp and plain and stamp.size == (board.width, board.height):
        suffix, size = pictures.header(stamp.image.data)
        pixels = size[0] // board.width
        exact = size == (pixels * board.width, pixels * board.height)
        if exact and pixels >= _COARSEST and suffix in (".png", ".jpg", ".webp"):
            return pictures.for_others(stamp.image.data), pixels
    pixels = min(_FINEST, _LONGEST // max(board.width, board.height))
    stated = max(_COARSEST, pixels)
    return render(pixels if board.terrain.size > _MOST_SQUARES else stated), stated


def _with_tops(board: Board) -> int:
    kinds = [kind for kind in (Terrain.WALL, Terrain.DOOR) if board.tops.of(kind)]
    thin = sum(bool(wall.top_m) or wall.terrain in kinds for wall in board.walls)
    return thin + int(np.isin(board.terrain, kinds).sum())


def _lost(scene: Scene, portals: list[Wall], *, with_secrets: bool) -> list[str]:
    board, mission = scene.board, scene.mission
    secret = _("Secret doors are written as wall: {n}.")
    if with_secrets:
        secret = _("Secret doors are written as ordinary doors; hide them again there: {n}.")
    ajar = (board.terrain == Terrain.OPEN_DOOR).sum() + sum(wall.open for wall in board.walls)
    windows = sum(wall.kind == WallKind.WINDOW for wall in portals)
    cupboards = (board.terrain == Terrain.CUPBOARD).sum()
    low = LOW[board.terrain].sum() + len(board.low.walls)
    ground = np.isin(board.terrain, (Terrain.WATER, Terrain.SMOKE)).sum()
    other = sum(map(len, (mission.zones, mission.objectives, scene.wounds, scene.burning)))
    counts = {
        secret: len(secrets(board)),
        _("Open doors are written closed; open them again there: {n}."): ajar,
        _("Windows are written as open portals, which stop nobody: {n}."): windows,
        _("Curtains are written as closed doors: {n}."): sum(map(is_curtain, board.walls)),
        _("Cupboards are written as objects that block sight and do not break: {n}."): cupboards,
        _("Low cover and low walls are only in the picture, if at all: {n}."): low,
        _("Squares of water and smoke are only in the picture, if at all: {n}."): ground,
        _("Squares of raised or sunken ground become level: {n}."): np.count_nonzero(board.ground),
        _("Walls and doors lose their tops, and rise without end: {n}."): _with_tops(board),
        _("Ladders become floor: {n}."): (board.terrain == Terrain.LADDER).sum(),
        _("Lamps lose their glare: {n}."): sum(lamp.glare for lamp in board.lamps),
        _("Figures are left out: {n}."): len(scene.figures),
        _("Zones, objectives, damage, flares and grenades' smoke are left out: {n}."): other,
    }
    lines = [text.format(n=n) for text, n in counts.items() if n]
    if board.metres_per_square != Fraction(3, 2):
        text = _("The format has no scale: set a square to {length} in the other program.")
        lines.append(text.format(length=lengths.length(scene, board.metres_per_square, 3)))
    if board.terrain.size > _MOST_SQUARES:
        lines.append(_("The picture may be smaller than this large map: stretch it to fit."))
    if board.light is not Light.BRIGHT:
        lines.append(_("Darkness is written as ambient light, which not every program reads."))
    return lines


def written(
    scene: Scene, render: Callable[[int], bytes], *, with_secrets: bool = False
) -> tuple[str, list[str]]:
    """The file's text, and what it cannot hold. `render` draws at so many pixels to a square."""
    board = for_players(scene).board
    if with_secrets:
        board = revealed(scene.board, *secrets(scene.board))
    board = with_doors_closed(board)  # an open portal is read as a window, or as nothing
    portals = [wall for wall in board.walls if wall.kind in _PORTALS.values() or is_curtain(wall)]
    for y, x in np.argwhere(np.isin(board.terrain, list(_PORTALS))).tolist():
        portals += _portals_of(board, (x, y))
    portals = list(dict.fromkeys(portals))
    thin = (wall.points for wall in board.fixed.walls if not is_curtain(wall))
    walls = [*_outline(board.fixed.squares), *thin]
    objects = _rings(board.terrain == Terrain.CUPBOARD)
    picture, pixels = _picture(board, render)
    data = {
        "format": 0.3,
        "resolution": {
            "map_origin": _point((0, 0)),
            "map_size": _point((board.width, board.height)),
            "pixels_per_grid": pixels,
        },
        "line_of_sight": [[*map(_point, line)] for line in walls],
        "objects_line_of_sight": [[*map(_point, line)] for line in objects],
        "portals": [
            _portal(a, b, closed=wall.kind != WallKind.WINDOW)
            for wall in portals
            for a, b in wall.segments
        ],
        "environment": {"baked_lighting": False, "ambient_light": _AMBIENT[board.light]},
        "lights": [
            {
                "position": _point(lamp.point),
                "range": float(2 * lamp.radius_m / board.metres_per_square),  # the dim radius
                "intensity": 1,
                "color": "ffffd9a0",
                "shadows": True,
            }
            for lamp in board.lamps
        ],
        "image": base64.b64encode(picture).decode(),
    }
    return json.dumps(data), _lost(scene, portals, with_secrets=with_secrets)
