"""The kinds of place. Each draws one half, with the home in the west; the plan adds the other.

With `heights` it has roofs or hills. Without, it draws no luck for them, so its seed keeps its map.

A new place can use `rooms`, `lots` and `relief`, and must draw every choice from the plan's `Luck`.
List it in `generate.py`, and give it titles in `missions.py`.
"""

from tactics.generate import lots, relief
from tactics.generate.lots import spaced
from tactics.generate.luck import Luck
from tactics.generate.plan import HEIGHT, WIDTH, Box, Plan, central
from tactics.generate.rooms import divided, door, furnish, house, light, room, windows
from tactics.model.board import Light
from tactics.model.terrain import Terrain

_ALL = central(WIDTH, HEIGHT)


def _square(plan: Plan) -> None:
    plan.floor(central(11, 7), "paving")
    plan.put("well", central(1, 1))
    plan.put("stall", Box(plan.luck.between(12, 13), 8, 2))
    plan.put("tree", Box(11, 12))
    plan.put("bush", Box(11, 9, 1, 2))
    plan.put("barrel", Box(17, 8))


def _roadblock(plan: Plan) -> None:
    plan.put("van", Box(plan.luck.between(9, 10), 10, 3, 2))
    plan.put("barricade", Box(13, 8, 1, 2))
    plan.put("barricade", Box(14, 12, 2))
    plan.put("crates", central(1, 1))


def _island(plan: Plan) -> None:
    plan.floor(central(9, 3), "paving")
    plan.floor(central(7, 3), "grass")
    plan.put("tree", central(1, 1))
    plan.put("bush", Box(12, 9, 2))
    plan.put("bush", Box(12, 10))
    plan.put("van", Box(6, 10, 3, 2))


def streets(luck: Luck, modern: bool, heights: bool) -> Plan:
    plan = Plan(luck, modern=modern)
    plan.floor(_ALL, "paving")
    plan.floor(central(WIDTH, 5), "asphalt")
    plan.floor(Box(0, 0, 4, 7), "grass concrete")
    plan.deploy(Box(0, 1, 3, 4))
    plan.fence(0, 7, w=2)
    first = luck.between(7, 9)
    widths = {"street": 5, "house": luck.between(7, 16 - first)}
    widths["open"] = WIDTH - 4 - first - sum(widths.values())
    order = luck.pick(("street house open", "open street house", "street open house"))
    houses, x = [Box(4, 1, first, 6)], 4 + first
    for use in order.split():
        lot = Box(x, 0, widths[use], 7)
        x += lot.w
        if use == "street":
            plan.floor(Box(lot.x + 1, 0, 3, 8), "asphalt")
            plan.put("car", Box(lot.x + luck.pick((1, 3)), luck.between(1, 4), 1, 2))
            plan.lamp((lot.x, 7))
        elif use == "house":
            top = luck.between(0, 1)
            houses.append(Box(lot.x, top, lot.w, 7 - top))
        else:
            luck.pick((lots.park, lots.car_park, lots.market))(plan, lot)
    if heights:
        relief.flat_house(plan, houses.pop(luck.between(0, 1)), "concrete planks")
    for box, uses in zip(houses, luck.shuffled(("parlour", "shop mess")), strict=False):
        house(plan, box, uses, looks="planks concrete")
    luck.pick((_square, _roadblock, _island))(plan)
    for x in (luck.between(1, 3), luck.between(6, 8), luck.between(21, 22), luck.between(25, 28)):
        if luck.chance(0.8) and plan.free(Box(x - 1, 8, 4, 2)):
            plan.put("car", Box(x, 8, 2))
    plan.put("barrel", Box(3, 6))
    spaced(plan, Box(19, 7, 11, 1), "tree", 1)
    plan.lamp((14, 10), 3)
    plan.lamp((4, 7), 2)
    return plan


def _hall(plan: Plan, hall: Box) -> None:
    style = plan.luck.pick(("court", "pillars", "desk"))
    if style == "court":
        plan.floor(plan.prize, "grass")
        plan.put(plan.luck.pick(("well", "tree")), central(1, 1))
        plan.put("bush", Box(13, 8, 2))
        plan.put("bush", Box(17, 8, 1, 2))
    elif style == "pillars":
        plan.floor(central(hall.w - 2, 3), "planks")
        plan.fill(Box(13, 8), Terrain.WALL)
        plan.fill(Box(17, 8), Terrain.WALL)
        plan.put("table", central(3, 1))
    else:
        plan.floor(plan.prize, "planks")
        plan.put("shelf", central(1, 1))
        plan.put("counter", Box(13, 8, 3))
        plan.put("counter", Box(13, 9))
    plan.lamp((14, 11), 3)


def building(luck: Luck, modern: bool, _heights: bool) -> Plan:
    plan = Plan(luck, modern=modern)
    plan.floor(_ALL, "grass")
    plan.floor(Box(0, 9, 4, 3), "paving asphalt")
    hall = central(luck.pick((9, 11)), luck.pick((9, 11)))
    passage = Box(4, 8, hall.x - 3, 5)
    west, east = luck.between(1, 2), luck.between(1, 3)
    wings = [
        Box(3, west, hall.x - 2, 9 - west),
        Box(hall.right, east, hall.x - luck.between(1, 2), 9 - east),
    ]
    north = Box(hall.x, luck.between(0, 1), hall.w, 0)
    north = north._replace(h=hall.y - north.y + 1)
    room(plan, passage, "paving")
    for box in (*wings, north):
        room(plan, box, "planks concrete")
    room(plan, hall, "paving")
    plan.fill(Box(hall.x, 9, 1, 3), Terrain.FLOOR)
    door(plan, [(4, 10)], ajar=0)
    parts = [part for box in (*wings, north) for part in divided(plan, box)]
    for part in parts:
        door(plan, part.side("s"), ajar=0.6)
    door(plan, north.side("w"), ajar=0.6)
    door(plan, north.side("e"), ajar=0.6)
    door(plan, wings[0].side("w"))
    door(plan, wings[1].side("e"))
    for part in parts:
        windows(plan, part.side("n"), 3)
    windows(plan, wings[0].side("w"), 3)
    windows(plan, wings[1].side("e"), 3)
    uses = luck.shuffled(("office", "library", "mess", "store", "office", "bunks"))
    for part, use in zip(parts, uses, strict=False):
        furnish(plan, part, use)
    _hall(plan, hall)
    plan.deploy(Box(0, luck.between(2, 4), 2, 5))
    plan.put("bush", Box(3, 9))
    plan.put("bush", Box(3, 11))
    plan.put("counter", Box(luck.between(6, 7), luck.pick((9, 11)), 2))
    plan.put("car", Box(0, 13, 1, 2))
    for corner in (Box(0, 0), Box(0, 18, 2, 2), Box(luck.between(5, 8), 20)):
        plan.put("tree", corner)
    plan.lamp((2, 10), 2)
    light(plan, passage, 2)
    return plan


def _module(plan: Plan, box: Box, looks: str) -> None:
    """A room with its corners cut off."""
    x, y, w, h = box
    for part in (Box(x + 1, y, w - 2, h), Box(x, y + 1, w, h - 2)):
        plan.fill(part, Terrain.WALL)
        plan.floor(part, looks)
    for part in (Box(x + 2, y + 1, w - 4, h - 2), Box(x + 1, y + 2, w - 2, h - 4)):
        plan.fill(part, Terrain.FLOOR)


def station(luck: Luck, modern: bool, heights: bool) -> Plan:
    plan = Plan(luck, modern=modern)
    plan.floor(_ALL, "dirt")
    core, dock = central(luck.pick((9, 11)), 9), Box(0, 7, 6, 7)
    tube, hub = Box(5, 8, core.x - 4, 5), Box(luck.between(11, 12), 0, luck.between(7, 8), 5)
    room(plan, tube, "metal")
    room(plan, Box(13, 4, 5, 3), "metal")
    room(plan, hub, "metal concrete")
    _module(plan, dock, "concrete metal")
    _module(plan, core, "metal")
    plan.fill(Box(14, 4, 3), Terrain.FLOOR)
    plan.fill(Box(core.x, 9, 1, 3), Terrain.FLOOR)
    plan.floor(plan.prize, "concrete")
    plan.deploy(Box(1, 9, 4, 3))
    for places in ([(5, 10)], dock.side("n"), dock.side("s")):
        door(plan, places, ajar=0)
    for places in ([(15, 6)], hub.side("w"), hub.side("e"), tube.side(luck.pick("ns"))):
        door(plan, places, ajar=0.6)
    for side in "ns":
        windows(plan, tube.side(side))
    windows(plan, core.side("n"), 1)
    furnish(plan, hub, "works office")
    plan.put("machine", central(*luck.pick(((1, 1), (1, 3), (3, 1)))))
    plan.put("console", Box(13, 8, 2))
    plan.put("console", Box(17, 8, 1, 2))
    plan.put_one("machine", [Box(x, y, 1, 2) for x in (8, 9) for y in (9, 10)])
    hut, yard = Box(luck.between(1, 2), 0, luck.between(7, 8), 5), Box(22, 1, 8, 5)
    if luck.chance():
        hut, yard = hut._replace(x=WIDTH - hut.x - hut.w), yard._replace(x=1)
    if heights:
        relief.flat_house(plan, hut, "metal concrete")
    else:
        house(plan, hut, "bunks mess store", looks="metal concrete")
    luck.pick((lots.crag,) if heights else (lots.cargo, lots.generators, lots.crag))(plan, yard)
    spaced(plan, Box(0, 0, WIDTH, 8), "stone", 3)
    if heights:
        relief.hill(plan, (yard.middle[0], 1), 5.5, 2)
    plan.lamp((14, 11), 3)
    plan.lamp((10, 6), 2)
    light(plan, tube, 2)
    return plan


def _warehouse(plan: Plan, box: Box) -> None:
    """It lies across the middle, with a wide gate to the quay."""
    room(plan, box, "planks")
    plan.fill(Box(14, box.y, 3), Terrain.FLOOR)
    door(plan, box.side("w"), ajar=0.7)
    windows(plan, box.side("w"), 3)
    windows(plan, box.side("n")[:3])
    plan.put("shelf", Box(15, box.y + 2, 1, 2))
    furnish(plan, box, "store")


def _warehouse_roof(plan: Plan, box: Box) -> None:
    """It overlooks the quay, and each side has a ladder to it."""
    relief.roof(plan, box, "metal", "n")
    relief.ladder(plan, box, "n")
    relief.ladder(plan, box._replace(h=3), "w")
    plan.put("machine", Box(15, box.y + 2, 1, 2))
    spaced(plan, Box(box.x + 1, box.y + 2, 3, 3), "crates", 1)


def docks(luck: Luck, modern: bool, heights: bool) -> Plan:
    plan = Plan(luck, modern=modern, mirrored=True)
    plan.floor(_ALL, "concrete")
    plan.floor(Box(0, 11, WIDTH, 3), "asphalt")
    plan.fill(Box(0, 0, WIDTH, 4), Terrain.WATER)
    pier, barge = Box(luck.between(3, 6), 1, 2, 3), Box(luck.between(10, 11), 0, 6, 3)
    for deck in (pier, barge, Box(luck.between(12, 13), 3)):
        plan.fill(deck, Terrain.FLOOR)
        plan.floor(deck, "planks")
    plan.floor(Box(0, 4, WIDTH), "planks")
    plan.put("container", Box(14, 0, 3, 2))
    plan.put("barrel", Box(barge.x, 0, 1, 2))
    plan.put("crates", Box(pier.x, 1))
    plan.prize = Box(13, 6, 5, 5)
    plan.floor(plan.prize, "metal")
    plan.put("machine", Box(15, 7, 1, luck.between(2, 3)))
    plan.put("crates", Box(13, luck.pick((6, 9)), 1, 2))
    plan.deploy(Box(0, 16, 3, 4))
    house(plan, Box(4, 15, luck.between(5, 6), 6), "office mess", "n", "planks paving")
    if heights:
        _warehouse_roof(plan, Box(12, 14, 7, 6))
    else:
        _warehouse(plan, Box(11, luck.between(14, 15), 9, 6))
    lots.cargo(plan, Box(luck.between(0, 1), 5, 11, 6))
    plan.put("van", Box(luck.between(5, 9), luck.between(11, 12), 3, 2))
    plan.put("barrel", Box(luck.between(8, 10), 4, 2))
    plan.put("car", Box(1, 13, 2))
    plan.lamp((14, 8), 3)
    plan.lamp((pier.x, 4), 2)
    plan.lamp((10, 13), 2)
    return plan


def _river(plan: Plan) -> None:
    x, ford = 14, plan.luck.between(2, 4)
    lean = plan.luck.pick((-1, 1))
    for y in range(10, -1, -1):
        if y in (7, 5) and plan.luck.chance(0.8):
            x += lean
        plan.fill(Box(x, y, 3), Terrain.FLOOR if y > 8 or y == ford else Terrain.WATER)
        if y == ford:
            plan.floor(Box(x, y, 3), "planks paving")
            plan.keep(Box(x - 1, y, 5))
    plan.floor(central(5, 3), "planks")
    plan.fence(13, 9, w=5)
    plan.prize = central(7, 3)
    plan.put("crates", Box(14, 9))
    plan.put("barricade", Box(11, 11))
    plan.put("boulder", Box(12, 13))
    plan.put("bush", Box(10, 8, 2))


def _green(plan: Plan) -> None:
    plan.floor(central(7, 5), "dirt")
    plan.floor(central(5, 7), "dirt")
    plan.floor(Box(15, 0, 2, 8), "dirt")
    plan.keep(Box(15, 0, 2, 8))
    plan.floor(central(3, 3), "paving")
    plan.put("well", central(1, 1))
    plan.put("tree", Box(11, 12, 2, 2))
    plan.put("cart", Box(13, 8, 2))
    plan.put("barrel", Box(13, 11))
    plan.put("bush", Box(14, plan.luck.between(1, 3), 1, 3))


def country(luck: Luck, modern: bool, heights: bool) -> Plan:
    plan = Plan(luck, modern=modern)
    plan.night = Light.DIM  # in the dark, across open ground, both sides only fire at flashes
    plan.floor(_ALL, "grass")
    bend, y = luck.between(4, 8), luck.between(8, 10)
    for road in (Box(0, y, bend + 2, 2), Box(bend, 9, 16 - bend, 3)):
        plan.floor(road, "dirt")
    luck.pick((_river, _green))(plan)
    plan.deploy(Box(0, 1, 3, 4))
    farm = Box(4, luck.between(0, 1), luck.between(6, 7), 6)
    x, _y = house(plan, farm, "parlour barn", looks="planks")
    path = Box(x, farm.bottom + 1, 1, 9 - farm.bottom)
    plan.floor(path, "dirt")
    plan.keep(path)
    plan.put_one("logs", [Box(n, farm.bottom + 1, 2) for n in range(4, farm.right)])
    plan.put("cart", Box(luck.between(2, 6), y + 1, 2))
    plan.put("tree", Box(0, 6, 2, 2))
    tilled, wild = luck.pick((lots.field, lots.orchard)), (lots.wood, lots.ruin)
    if heights:
        lots.knoll(plan, Box(2, 13, 10, 8))
    elif luck.chance():
        tilled(plan, Box(0, 13, 6, 8))
        luck.pick(wild)(plan, Box(7, 14, 6, 7))
    else:
        luck.pick((*wild, lots.pond))(plan, Box(0, 13, 6, 8))
        tilled(plan, Box(7, 14, 5, 7))
    spaced(plan, Box(10, 0, 11, 8), "tree", 1, (2, 2))
    spaced(plan, Box(10, 0, 11, 8), "landmark", 1)
    spaced(plan, Box(10, 0, 11, 8), "scrub", 2)
    if heights:
        relief.hill(plan, (luck.between(5, 8), luck.between(16, 17)), luck.pick((5.5, 6.5)), 3)
    plan.lamp((14, 10), 3)
    plan.lamp((x, farm.bottom + 2), 2.5)
    plan.lamp((6, 12), 2)
    return plan
