"""Hills, and houses whose flat roofs can be stood on."""

import math

from tactics.generate.lots import spaced
from tactics.generate.plan import Box, Plan, beside
from tactics.model.geometry import Square
from tactics.model.terrain import Terrain

_ROOF = 3000  # millimetres; an ordinary figure climbs that in one turn
_TERRACE = 1000  # the most that a step can rise
_LEVEL = (
    Terrain.WALL,
    Terrain.WINDOW,
    Terrain.DOOR,
    Terrain.OPEN_DOOR,
    Terrain.WATER,
    Terrain.LADDER,
)
_OUTWARD = {"n": (0, -1), "s": (0, 1), "w": (-1, 0), "e": (1, 0)}


def roof(plan: Plan, box: Box, looks: str, front: str = "s") -> None:
    """A solid house, with a parapet along its front. `ladder` gives it a way up."""
    plan.fill(box, Terrain.FLOOR)
    plan.floor(box, looks)
    plan.lift(box, _ROOF)
    y, length = box.y if front == "n" else box.bottom + 1, box.w // 2 - 1
    plan.fence(box.x, y, w=length)
    plan.fence(box.right + 1 - length, y, w=length)


def ladder(plan: Plan, box: Box, sides: str) -> None:
    """Up the first of these sides that has room for one. Both of its ends stay clear."""
    for side in sides:
        dx, dy = _OUTWARD[side]
        tops = plan.luck.shuffled(box.side(side))
        if side in "ns":  # between the two halves of a parapet
            tops = [(box.middle[0], tops[0][1])]
        for x, y in tops:
            foot, way = Box(x + dx, y + dy), Box(x + 2 * dx, y + 2 * dy)
            if plan.free(foot) and plan.free(way) and not plan.ground[foot.middle]:
                plan.fill(foot, Terrain.LADDER)
                plan.keep(Box(x, y))
                plan.keep(way)
                return


def flat_house(plan: Plan, box: Box, looks: str, front: str = "s") -> None:
    """With two ladders, so that nobody is trapped on it, and some cover on top."""
    roof(plan, box, looks, front)
    ladder(plan, box, front)
    ladder(plan, box, "".join(plan.luck.shuffled("we")) + ("s" if front == "n" else "n"))
    spaced(plan, box.grown(-1), "machine", 1, (2, 1))
    spaced(plan, box.grown(-1), "crates", 1)
    spaced(plan, box.grown(-1), "barrel", 1)
    plan.keep(box)


def hill(plan: Plan, top: Square, radius: float, terraces: int) -> None:
    """Laid under what is already drawn. It falls away to houses, water and the camps."""
    level = {*plan.home.squares, *plan.twin(plan.home).squares}
    level.update(at for at, terrain in plan.terrain.items() if terrain in _LEVEL)
    level.update(at for at, height in plan.ground.items() if height)
    tops = top, plan.twin(Box(*top)).middle
    heights = {}
    for at in plan.terrain:
        apart = math.sqrt(min((at[0] - x) ** 2 + (at[1] - y) ** 2 for x, y in tops))
        share = 1 - apart / radius
        heights[at] = (
            0 if at in level else max(0, min(terraces, math.ceil(share * (terraces + 0.5))))
        )
    before = None
    while heights != before:
        before = dict(heights)
        for at, height in before.items():
            heights[at] = min(height, 1 + min(before[near] for near in beside(at)))
        for squares in (box.squares for box in plan.things):  # no cart stands on two terraces
            heights.update(dict.fromkeys(squares, min(heights[at] for at in squares)))
    plan.ground.update({at: height * _TERRACE for at, height in heights.items() if height})
