"""Plots of open ground, each laid out for its use."""

from tactics.generate.plan import Box, Plan
from tactics.generate.rooms import fitting, light
from tactics.model.terrain import Terrain


def spaced(plan: Plan, area: Box, thing: str, count: int, size: tuple[int, int] = (1, 1)) -> None:
    """Things with a way all round each."""
    for _ in range(count):
        plan.put_one(thing, filter(plan.clear, fitting(area, *size)))


def fenced(plan: Plan, lot: Box, sides: str) -> None:
    """Each side has a gate two squares wide."""
    for side in sides:
        length = lot.w if side in "ns" else lot.h
        gate = plan.luck.between(2, max(2, length - 4))
        if side in "ns":
            y = lot.y if side == "n" else lot.bottom + 1
            plan.fence(lot.x, y, w=gate)
            plan.fence(lot.x + gate + 2, y, w=length - gate - 2)
        else:
            x = lot.x if side == "w" else lot.right + 1
            plan.fence(x, lot.y, h=gate)
            plan.fence(x, lot.y + gate + 2, h=length - gate - 2)


def stack(plan: Plan, x: int, y: int) -> None:
    """Goods that were set down together."""
    plan.put("crates", Box(x, y, plan.luck.between(1, 2)))
    plan.put(plan.luck.pick(("barrel", "crates")), Box(x, y + 1))


def park(plan: Plan, lot: Box) -> None:
    plan.floor(lot, "grass")
    x, y = lot.middle
    for path in (Box(x, lot.y, 1, lot.h), Box(lot.x, y, lot.w)):
        plan.floor(path, "dirt paving")
        plan.keep(path)
    plan.put("bush", Box(lot.x, lot.bottom, x - lot.x))
    plan.put("bush", Box(x + 1, lot.bottom, lot.right - x))
    for left, w in ((lot.x, x - lot.x), (x + 1, lot.right - x)):
        spaced(plan, Box(left, lot.y, w, y - lot.y), "tree", 1, plan.luck.pick(((1, 1), (2, 2))))
    plan.lamp((x, y), 2)


def car_park(plan: Plan, lot: Box) -> None:
    plan.floor(lot, "asphalt concrete")
    for y in (lot.y, lot.bottom - 1):
        for x in range(lot.x + 1, lot.right, 2):
            if plan.luck.chance(0.8):
                plan.put("car", Box(x, y, 1, 2))
    light(plan, lot, 2)


def market(plan: Plan, lot: Box) -> None:
    plan.floor(lot, "paving dirt")
    for y in (lot.y + 1, lot.bottom - 1):
        for x in range(lot.x + (lot.w - 5) % 3 // 2, lot.right, 3):
            plan.put("stall", Box(x, y, 2))
            if plan.luck.chance():
                plan.put(plan.luck.pick(("barrel", "crates")), Box(x, y - 1))
    light(plan, lot, 2)


def cargo(plan: Plan, lot: Box) -> None:
    plan.floor(lot, "concrete")
    for y in range(lot.y, lot.bottom, 3):
        x = lot.x + plan.luck.between(0, 2)
        while x < lot.right:
            if x + 3 <= lot.right and plan.luck.chance(0.75):
                plan.put("container", Box(x, y, 4, 2))
                x += 6
            else:
                stack(plan, x, y)
                x += 3
    light(plan, lot, 2)


def generators(plan: Plan, lot: Box) -> None:
    plan.floor(lot, "concrete metal")
    fenced(plan, lot, "s")
    for x in range(lot.x + 1, lot.right - 1, 4):
        plan.put("machine", Box(x, lot.y + 1, 2, 2))
        plan.put(plan.luck.pick(("console", "barrel")), Box(x + plan.luck.between(0, 1), lot.y + 3))
    light(plan, lot, 2)


def crag(plan: Plan, lot: Box) -> None:
    spaced(plan, lot, "boulder", 2, (2, 2))
    spaced(plan, lot, "van", 1, (3, 2))
    spaced(plan, lot, "stone", 2)
    light(plan, lot, 1.5)


def orchard(plan: Plan, lot: Box) -> None:
    fenced(plan, lot, "n")
    for row, y in enumerate(range(lot.y + 1, lot.bottom + 1, 2)):
        for x in range(lot.x + 1 + row % 2, lot.right + 1, 3):
            if plan.luck.chance(0.85):
                plan.put("tree", Box(x, y))
    spaced(plan, lot, "barrel", 1)
    plan.keep(lot)


def field(plan: Plan, lot: Box) -> None:
    plan.floor(lot, "dirt")
    fenced(plan, lot, "nwe")
    for y in range(lot.y + 1, lot.bottom + 1, 2):
        w = plan.luck.between(2, lot.w - 2)
        plan.put("crop", Box(plan.luck.pick((lot.x + 1, lot.right - w)), y, w))
    plan.keep(lot)


def wood(plan: Plan, lot: Box) -> None:
    spaced(plan, lot, "tree", 3, (2, 2))
    spaced(plan, lot, "landmark", 2)
    spaced(plan, lot, "logs", 1, (2, 1))
    spaced(plan, lot, "scrub", 2)


def knoll(plan: Plan, lot: Box) -> None:
    """Open enough for the hill under it to command the road."""
    spaced(plan, lot.grown(-2), "stone", 2)
    spaced(plan, lot, "landmark", 3)
    spaced(plan, lot, "scrub", 3)


def pond(plan: Plan, lot: Box) -> None:
    x, y = lot.middle
    for water in (Box(x - 2, y - 1, 4, 2), Box(x - 1, y - 2, 2, 4), Box(x, y, 3, 2)):
        plan.fill(water, Terrain.WATER)
    plan.put("bush", Box(x - 3, y - 1, 1, 2))
    plan.put("stone", Box(x + 1, y - 2))
    spaced(plan, lot, "tree", 2)


def ruin(plan: Plan, lot: Box) -> None:
    """Two corners still stand, and the rest has fallen to waist height."""
    x, y, w, h = lot.x + 1, lot.y + 1, min(6, lot.w - 1), min(5, lot.h - 1)
    plan.floor(Box(x, y, w, h), "paving dirt")
    for wall in (Box(x, y, 3), Box(x, y, 1, 2), Box(x + w - 1, y + h - 2, 1, 2)):
        plan.fill(wall, Terrain.WALL)
    plan.put("stone", Box(x + w - 1, y))
    plan.put("stone", Box(x + w - 3, y + h - 1, 2))
    plan.put("bush", Box(x, y + h - 1))
    plan.lamp((x + 2, y + 2), 1.5)
