"""Walls, doors, windows and furniture."""

from collections.abc import Sequence

from tactics.generate.plan import Box, Plan, beside
from tactics.model.geometry import Square
from tactics.model.terrain import Terrain

# For each use of a room: what stands clear of the walls, then what stands along them, by length.
_FURNITURE = {
    "parlour": ([("table", 2)], [("shelf", 2), ("bed", 2), ("barrel", 1)]),
    "shop": ([("counter", 3)], [("shelf", 2), ("shelf", 1), ("crates", 1)]),
    "store": ([("crates", 2)], [("shelf", 3), ("crates", 1), ("barrel", 1), ("barrel", 1)]),
    "office": ([("table", 2), ("table", 2)], [("shelf", 2), ("console", 2), ("bush", 1)]),
    "library": ([("shelf", 3), ("table", 2)], [("shelf", 3), ("shelf", 2), ("table", 1)]),
    "mess": ([("table", 3), ("table", 2)], [("counter", 3), ("barrel", 1)]),
    "bunks": ([("table", 1)], [("bed", 2), ("bed", 2), ("bed", 2), ("shelf", 1)]),
    "works": ([("machine", 2)], [("console", 2), ("machine", 1), ("barrel", 1)]),
    "barn": ([("cart", 2)], [("hay", 2), ("hay", 1), ("barrel", 1)]),
}


def room(plan: Plan, box: Box, looks: str) -> None:
    plan.fill(box, Terrain.WALL)
    plan.fill(box.grown(-1), Terrain.FLOOR)
    plan.floor(box, looks)


def _pierceable(plan: Plan, at: Square) -> bool:
    """In a straight run of wall, with floor before and behind it."""
    around = [plan.terrain[near] for near in beside(at)]
    wall, floor = [Terrain.WALL] * 2, [Terrain.FLOOR] * 2
    return plan.terrain[at] is Terrain.WALL and around in (wall + floor, floor + wall)


def door(plan: Plan, places: Sequence[Square], ajar: float = 0.4) -> Square | None:
    for at in plan.luck.shuffled(places):
        if _pierceable(plan, at):
            plan.fill(Box(*at), Terrain.OPEN_DOOR if plan.luck.chance(ajar) else Terrain.DOOR)
            for near in beside(at):
                plan.keep(Box(*near))
            return at
    return None


def windows(plan: Plan, places: Sequence[Square], every: int = 2) -> None:
    """Evenly spaced, and centred on the wall."""
    for at in places[(len(places) - 1) % every // 2 :: every]:
        if _pierceable(plan, at):
            plan.fill(Box(*at), Terrain.WINDOW)


def divided(plan: Plan, box: Box) -> list[Box]:
    """Two rooms with a door between them, if there is space, or else the one."""
    x, y, w, h = box
    if w >= 9 and w >= h:
        cut = plan.luck.between(4, w - 5)
        parts, wall = [Box(x, y, cut + 1, h), Box(x + cut, y, w - cut, h)], "e"
    elif h >= 9:
        cut = plan.luck.between(4, h - 5)
        parts, wall = [Box(x, y, w, cut + 1), Box(x, y + cut, w, h - cut)], "s"
    else:
        return [box]
    for at in parts[0].side(wall):
        plan.fill(Box(*at), Terrain.WALL)
    door(plan, parts[0].side(wall), ajar=0.7)
    return parts


def fitting(area: Box, w: int, h: int) -> list[Box]:
    xs, ys = range(area.x, area.right - w + 2), range(area.y, area.bottom - h + 2)
    return [Box(x, y, w, h) for y in ys for x in xs]


def _around(plan: Plan, box: Box) -> list[Terrain]:
    return [plan.terrain[near] for at in box.squares for near in beside(at)]


def furnish(plan: Plan, box: Box, uses: str) -> None:
    """After its doors and windows, which stay clear."""
    inside = box.grown(-1)
    standing, lining = _FURNITURE[plan.luck.pick(uses.split())]
    for thing, length in standing:
        w, h = (length, 1) if inside.w >= inside.h else (1, length)
        plan.put_one(thing, filter(plan.clear, fitting(inside.grown(-1), w, h)))
    for thing, length in lining[: max(2, inside.w * inside.h // 5)]:
        places = [
            place
            for place in fitting(inside, length, 1) + fitting(inside, 1, length)
            if (around := _around(plan, place)).count(Terrain.WALL) >= length
            and set(around) <= {Terrain.WALL, Terrain.FLOOR}
        ]
        corners = [place for place in places if _around(plan, place).count(Terrain.WALL) > length]
        if not plan.put_one(thing, corners):
            plan.put_one(thing, places)
    light(plan, inside, 2)


def light(plan: Plan, area: Box, radius: float = 2.5) -> None:
    """A lamp as near its middle as there is floor."""
    x, y = area.middle
    floor = [at for at in area.squares if plan.terrain[at] is Terrain.FLOOR]
    if floor:
        plan.lamp(min(floor, key=lambda at: abs(at[0] - x) + abs(at[1] - y)), radius)


def house(plan: Plan, box: Box, uses: str, front: str = "s", looks: str = "planks") -> Square:
    """With a front door, which is returned, and another way out."""
    room(plan, box, looks)
    parts = divided(plan, box)
    entrance = door(plan, box.side(front)[1:-1]) or box.side(front)[0]
    others = plan.luck.shuffled(side for side in "nswe" if side != front)
    for side in others:
        if door(plan, box.side(side)):
            break
    windows(plan, box.side(front))
    for side in others:
        windows(plan, box.side(side), 4)
    for part in parts:
        furnish(plan, part, uses)
    return entrance
