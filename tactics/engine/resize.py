"""Making a map larger or smaller, and moving its picture and thin walls against the grid."""

from dataclasses import replace

import numpy as np

from tactics.model import limits
from tactics.model.backdrop import Backdrop, Placed
from tactics.model.board import Spot, Wall
from tactics.model.expectations import End, followed
from tactics.model.geometry import Point, Square, snapped
from tactics.model.mission import Zone
from tactics.model.scene import Scene, wound_key


def _moved(at: Point, by: Point) -> Point:
    x, y = (max(-limits.COORDINATE, min(limits.COORDINATE, at[n] + by[n])) for n in (0, 1))
    return x, y


def with_picture(scene: Scene, backdrop: Backdrop | None) -> Scene:
    """Another picture is the user's own choice, whatever file the scenario had named."""
    old = scene.board.backdrop
    same = old and backdrop and old.source == backdrop.source
    named = tuple(each for each in scene.named if same or each.use != "picture")
    board = scene.board.changed(backdrop=backdrop)
    return replace(scene, board=board, named=named, missing_picture=None)


def _with_missing_picture_moved(scene: Scene, by: Point) -> Scene:
    missing = scene.missing_picture
    return replace(scene, missing_picture=missing and replace(missing, at=_moved(missing.at, by)))


def shifted_grid(scene: Scene, by: Point) -> Scene:
    """The map gains a row or a column where something would slide off it."""
    by, board = snapped(*by), scene.board
    points = [*(p for wall in board.walls for p in wall.points), *(m.point for m in board.lamps)]
    if (picture := board.backdrop) and isinstance(first := picture.parts[0], Placed):
        points += [picture.at, _moved(picture.at, first.stamp.size)]
    size, shift = [board.width, board.height], [0, 0]
    for n, side in enumerate(tuple(size)):
        if by[n] and side < limits.SQUARES and any(not 0 <= p[n] + by[n] <= side for p in points):
            size[n], shift[n] = side + 1, int(by[n] < 0)
    scene = resized(scene, (size[0], size[1]), (shift[0], shift[1]))
    scene = _with_missing_picture_moved(scene, by)
    board = scene.board

    def wall(thin: Wall) -> Wall:
        return replace(thin, points=tuple(_moved(point, by) for point in thin.points))

    board = replace(
        board,
        walls=tuple(map(wall, board.walls)),
        lamps=tuple(replace(lamp, point=_moved(lamp.point, by)) for lamp in board.lamps),
        backdrop=board.backdrop and replace(board.backdrop, at=_moved(board.backdrop.at, by)),
    )
    wounds = {wall(s) if isinstance(s, Wall) else s: n for s, n in scene.wounds.items()}
    return replace(scene, board=board, wounds=wounds)


def resized(scene: Scene, size: tuple[int, int], shift: tuple[int, int]) -> Scene:
    """Figures move along even if that is off the map; `check_edit` refuses that."""
    (width, height), (dx, dy), old = size, shift, scene.board
    scene = _with_missing_picture_moved(scene, shift)

    def square(at: Square) -> Square:
        return at[0] + dx, at[1] + dy

    def point(at: Point) -> Point:
        return _moved(at, shift)

    def wall(thin: Wall) -> Wall:
        return replace(thin, points=tuple(map(point, thin.points)))

    def overlaps(*points: Point) -> bool:
        xs, ys = zip(*points, strict=True)
        return bool(max(xs) >= 0 and min(xs) <= width and max(ys) >= 0 and min(ys) <= height)

    def cut(at: Square, extent: tuple[int, int]) -> Zone | None:
        (x, y), (across, down) = square(at), extent
        left, top, right, bottom = (
            max(0, x),
            max(0, y),
            min(width, x + across),
            min(height, y + down),
        )
        return (
            Zone((left, top), (right - left, bottom - top))
            if left < right and top < bottom
            else None
        )

    terrain, ground = np.zeros((height, width), np.uint8), np.zeros((height, width), np.int32)
    if kept := cut((0, 0), (old.width, old.height)):
        was = Zone((kept.at[0] - dx, kept.at[1] - dy), kept.size).slices
        terrain[kept.slices], ground[kept.slices] = old.terrain[was], old.ground[was]
    lamps = (replace(lamp, point=point(lamp.point)) for lamp in old.lamps)
    floors = ((floor, cut(floor.at, floor.size)) for floor in old.floors)
    props = ((prop, cut(prop.at, prop.size)) for prop in old.props)
    board = replace(
        old,
        terrain=terrain,
        walls=tuple(thin for thin in map(wall, old.walls) if overlaps(*thin.points)),
        lamps=tuple(lamp for lamp in lamps if overlaps(lamp.point)),
        floors=tuple(replace(floor, at=part.at, size=part.size) for floor, part in floors if part),
        props=tuple(replace(prop, at=part.at, size=part.size) for prop, part in props if part),
        backdrop=old.backdrop and replace(old.backdrop, at=point(old.backdrop.at)),
    ).with_ground(ground)
    walls = set(map(wound_key, board.walls))
    wounds: dict[Spot, int] = {}
    for spot, taken in scene.wounds.items():
        if isinstance(spot, Wall) and wall(spot) in walls:
            wounds[wall(spot)] = taken
        elif isinstance(spot, tuple) and board.holds(square(spot)):
            wounds[square(spot)] = taken
    expectations = []
    for expected in scene.expectations:
        ends = [
            end if isinstance(end, str) else square(end)
            for end in (expected.shooter, expected.target)
        ]
        if all(isinstance(end, str) or board.holds(end) for end in ends):
            expectations.append(replace(expected, shooter=ends[0], target=ends[1]))
    zones = {name: cut(zone.at, zone.size) for name, zone in scene.mission.zones.items()}

    def moved(end: End) -> End | None:
        if isinstance(end, str):
            return None if end in zones and not zones[end] else end
        return square(end) if board.holds(square(end)) else None

    return replace(
        scene,
        board=board,
        figures=tuple(replace(figure, at=square(figure.at)) for figure in scene.figures),
        wounds=wounds,
        burning=tuple(
            replace(each, at=square(each.at))
            for each in scene.burning
            if board.holds(square(each.at))
        ),
        expectations=tuple(expectations),
        claims=followed(scene.claims, moved),
        mission=replace(
            scene.mission,
            zones={name: zone for name, zone in zones.items() if zone},
            ground=tuple(filter(None, (cut(mark.at, mark.size) for mark in scene.mission.ground))),
        ),
    )
