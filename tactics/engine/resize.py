"""Making a map larger or smaller, with everything on it kept in place."""

from dataclasses import replace

import numpy as np

from tactics.model import limits
from tactics.model.board import Spot, Wall
from tactics.model.expectations import End, followed
from tactics.model.geometry import Point, Square
from tactics.model.mission import Zone
from tactics.model.scene import Scene, wound_key


def resized(scene: Scene, size: tuple[int, int], shift: tuple[int, int]) -> Scene:
    """Figures move along even if that is off the map; `check_edit` refuses that."""
    (width, height), (dx, dy), old = size, shift, scene.board

    def square(at: Square) -> Square:
        return at[0] + dx, at[1] + dy

    def point(at: Point) -> Point:
        x, y = (
            max(-limits.COORDINATE, min(limits.COORDINATE, n)) for n in (at[0] + dx, at[1] + dy)
        )
        return x, y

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

    terrain = np.zeros((height, width), np.uint8)
    if kept := cut((0, 0), (old.width, old.height)):
        terrain[kept.slices] = old.terrain[
            Zone((kept.at[0] - dx, kept.at[1] - dy), kept.size).slices
        ]
    lamps = (replace(lamp, point=point(lamp.point)) for lamp in old.lamps)
    floors = ((floor, cut(floor.at, floor.size)) for floor in old.floors)
    board = replace(
        old,
        terrain=terrain,
        walls=tuple(thin for thin in map(wall, old.walls) if overlaps(*thin.points)),
        lamps=tuple(lamp for lamp in lamps if overlaps(lamp.point)),
        floors=tuple(replace(floor, at=part.at, size=part.size) for floor, part in floors if part),
        backdrop=old.backdrop and replace(old.backdrop, at=point(old.backdrop.at)),
    )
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
