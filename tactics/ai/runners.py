"""Who must run for a zone that the enemy is about to win by.

One who stands in it as a round ends is enough, and whoever runs in early is shot with no shot of
its own. So the run is left to the last who could make it, and the others go on fighting.
"""

from enum import Enum, auto
from functools import partial

from tactics.ai import attacks, budget, estimate, foes, routes
from tactics.engine.skirmish import movement
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.games.common import carried
from tactics.model.figure import Figure
from tactics.model.mission import Zone
from tactics.model.scene import Scene

_DETOUR = 1.5  # squares that a later run must have to spare, for whoever stands or lies in its way


class Need(Enum):
    NONE = auto()  # there is time, others can go, or it could not get there
    SECOND = auto()  # all would hang on one friend
    SOON = auto()  # nobody else can, and its next turn is the last in which it could
    NOW = auto()


def _in_time(scene: Scene, figure: Figure, zone: Zone, turns: int, extra: float) -> bool:
    """Whether so many whole turns, and so many squares more, would take it there."""
    goals, (x, y) = tuple(zone.for_size(figure.squares).squares), figure.at
    walk = partial(routes.walk, scene.board, goals, game_of(scene).turns.diagonal)
    length = min(walk().item(y, x) + movement.pace(scene, figure), walk(doors=False).item(y, x))
    stride = budget.dashing(scene, figure, budget.whole(scene, estimate.standing(figure)))
    return bool(length <= turns * stride + extra)


def _is_frail(view: View, figure: Figure) -> bool:
    """Whether one shot from a watcher could well end its run."""
    scene, enemies = view.scene, [each for each in view.known_enemies if not each.down]
    near = attacks.nearest(figure, enemies, foes.MOST_FRIENDS)
    hits = (estimate.hit_worth(scene, carried(scene, enemy), figure) for enemy in near)
    return max(hits, default=0) > figure.health_left


def need_of(view: View, figure: Figure, others: list[Figure], zone: Zone, rounds: int) -> Need:
    """`rounds` are those that the enemy still needs, with this one."""
    scene, later = view.scene, rounds - 1
    now = budget.dashing(scene, figure, view.turn) if view.turn else 0
    if not _in_time(scene, figure, zone, later, now):
        return Need.NONE
    if later > 1 and _in_time(scene, figure, zone, later - 1, -_DETOUR):
        return Need.NONE
    near = attacks.nearest(scene.stand_in(zone.at), others, foes.MOST_FRIENDS)
    turns = ((friend, later + (friend.mark not in view.acted)) for friend in near)
    able = (friend for friend, left in turns if _in_time(scene, friend, zone, left, -_DETOUR))
    runners = int(sum(0.5 if _is_frail(view, friend) else 1 for friend in able))
    if later and _in_time(scene, figure, zone, later, -_DETOUR):
        return Need.NONE if runners else Need.SOON
    return {0: Need.NOW, 1: Need.SECOND}.get(runners, Need.NONE)
