"""Attack and defence: blue has the numbers, and red the ground and the clock."""

from dataclasses import replace

from tactics.generate import missions, troops
from tactics.generate.lots import spaced
from tactics.generate.luck import Luck
from tactics.generate.plan import Box, Plan, beside
from tactics.generate.rooms import fitting, light
from tactics.model.heights import MILLIMETRES
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain

# Set by `python -m benchmarks.sieges`.
_ATTACKERS, _DEFENDERS = 6, 4
_ROUNDS = 8  # unless a game's troops give `siege_rounds`
_EAST = Box(20, 2, 8, 17)  # where the post may lie
_POST, _LEAST_FLOOR = 5, 15  # its side, and the squares in it to stand on
_DASH = 4  # squares from one piece of cover on the approach to the next


def _holdable(plan: Plan, box: Box) -> bool:
    """On no roof, and in one piece, so that nobody contests it from behind a wall."""
    floor = {at: plan.ground[at] for at in box.squares if plan.terrain[at] is Terrain.FLOOR}
    if len(floor) < _LEAST_FLOOR or min(floor.values()) > MILLIMETRES:
        return False
    reached = [min(floor)]
    for at in reached:
        onward = [near for near in beside(at) if near in floor and near not in reached]
        reached += [near for near in onward if abs(floor[near] - floor[at]) <= MILLIMETRES]
    return len(reached) == len(floor)


def _fortify(plan: Plan, post: Box) -> None:
    """Barricades in front and on both flanks, with gaps; where walls leave no room, inside."""
    x, y, w, h = post
    front = [Box(x - 1, top, 1, 2) for top in (y, y + h - 2)]
    flanks = [Box(left, top, 2) for left in (x, x + w - 2) for top in (y - 1, y + h)]
    built = sum(plan.put("barricade", box) for box in front + flanks)
    for size in ((1, 2), (2, 1))[: max(0, 3 - built)]:
        plan.put_one("barricade", fitting(post.grown(-1), *size))
    light(plan, Box(x - 4, y, 3, h), 3)


def _cover_approach(plan: Plan, post: Box) -> None:
    """Three lanes from the camp to the post get cover wherever they are bare."""
    (left, start), (right, end) = plan.home.middle, post.middle
    for x in range(post.x - 6, plan.home.right + 2, -_DASH):
        y = start + (end - start) * (x - left) // (right - left)
        for lane in (y - 6, y - 2, y + 2):
            spaced(plan, Box(x - 1, lane, 3, 4), "crates", 1, (1, 2))


def prepare(plan: Plan) -> bool:
    """Turns an even map into a siege's, whose prize is the post. False if no post fits."""
    posts = [box for box in fitting(_EAST, _POST, _POST) if _holdable(plan, box)]
    if not posts:
        return False
    plan.prize = plan.luck.pick(posts)
    plan.stop_repeating()
    _fortify(plan, plan.prize)
    _cover_approach(plan, plan.prize)
    return True


def besieged(luck: Luck, scene: Scene, plan: Plan, *, modern: bool, night: bool) -> Scene:
    """The attackers are the defenders' equals, and then some more of the rank and file."""
    (leader, *others), weapons = troops.dealt(luck, scene, modern=modern, night=night)
    squad = [leader, *others[: _DEFENDERS - 1]]
    more = [others[-1 - n % len(others)] for n in range(_ATTACKERS - _DEFENDERS)]
    names, figures = troops.shuffled_names(luck), []
    for side, members, box in (("blue", squad + more, plan.home), ("red", squad, plan.prize)):
        floor = [at for at in luck.shuffled(box.squares) if plan.terrain[at] is Terrain.FLOOR]
        floor.sort(key=lambda at: sum(at) % 2)  # apart, as far as there is room
        for figure, place in zip(members, floor, strict=False):
            name, at = names.pop(), plan.shown(Box(*place)).middle
            figures.append(replace(figure, mark=name[0], at=at, name=name, side=side))
    mission = missions.siege(plan, troops.OWN.get(scene.rules, {}).get("siege_rounds", _ROUNDS))
    return replace(scene, figures=tuple(figures), own_weapons=weapons, mission=mission)
