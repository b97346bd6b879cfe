"""Who must run for a zone that the enemy is about to win by.

One who stands in it as a round ends is enough, and whoever runs in early is shot with no shot of
its own. So the run is left to the last who could make it, and the others go on fighting.
"""

from enum import Enum, auto

from tactics.ai import attacks, budget, estimate, foes, routes
from tactics.engine.skirmish import movement
from tactics.engine.skirmish.view import Turn, View
from tactics.model.figure import Figure
from tactics.model.mission import Zone
from tactics.model.scene import Scene


class Need(Enum):
    NONE = auto()  # there is time, others can go, or it could not get there
    SECOND = auto()  # all would hang on one friend
    SOON = auto()  # nobody else can, and its next turn is the last in which it could
    NOW = auto()


def _in_time(
    scene: Scene, figure: Figure, zone: Zone, turns: int, rest: Turn | None = None
) -> bool:
    """Whether so many whole turns would take it there, with the rest of this one."""
    goals, (x, y) = tuple(zone.for_size(figure.squares).squares), figure.at
    by_doors = routes.walk(scene.board, goals).item(y, x) + movement.pace(scene, figure)
    length = min(by_doors, routes.walk(scene.board, goals, doors=False).item(y, x))
    stride = budget.furthest(scene, figure, budget.whole(scene, estimate.standing(figure)))
    return bool(length <= turns * stride + (budget.furthest(scene, figure, rest) if rest else 0))


def need_of(view: View, figure: Figure, others: list[Figure], zone: Zone, rounds: int) -> Need:
    """`rounds` are those that the enemy still needs, with this one."""
    scene, later = view.scene, rounds - 1
    if not _in_time(scene, figure, zone, later, view.turn):
        return Need.NONE
    if later > 1 and _in_time(scene, figure, zone, later - 1):
        return Need.NONE
    near = attacks.nearest(scene.stand_in(zone.at), others, foes.MOST_FRIENDS)
    runners = sum(_in_time(scene, f, zone, later + (f.mark not in view.acted)) for f in near)
    if later and _in_time(scene, figure, zone, later):
        return Need.NONE if runners else Need.SOON
    return {0: Need.NOW, 1: Need.SECOND}.get(runners, Need.NONE)
