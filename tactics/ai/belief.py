"""Where the enemies are, or may be. All of it follows from what the side has witnessed."""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np

from tactics.engine.skirmish.view import Sighting, View
from tactics.games import game_of
from tactics.games.turns import Act
from tactics.model.copying import replace
from tactics.model.derived import derived
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Square
from tactics.model.mission import ObjectiveKind
from tactics.sight.directions import Array
from tactics.sight.taken import cover_beside

_FADING = (0.9, 0.7, 0.35)  # the chance that a mover is still near, by rounds since it was seen
_SETTLED = 0.95  # the chance that an enemy who was never seen to move is still there

# The chance that such an enemy would move to get a shot, if so far...
_STIRS_NEVER = 0.1  # ...none has moved although there was a fight
_STIRS_UNKNOWN = 0.4  # ...nobody has been hurt
_STIRS_OFTEN = 0.95  # ...one has been seen to move
_STIRS_IN_A_RACE = 0.2  # ...a zone or the clock can decide the fight
LARGE = 128 * 128  # squares; beyond this, every whole-board array is dear
_COMES = 0.7  # the chance that an enemy is on its way, if one has lately moved
_WAITED = 6  # rounds after which those who have not come are taken to stay put
_EARLY = 4  # rounds
_ON_ITS_WAY = 4  # rounds
_STRIDE = 4.5  # squares
_QUIET = 2  # rounds


@dataclass(frozen=True)
class Foe:
    figure: Figure
    belief: float  # that it is there or near; 1 for one in sight
    there: bool = True  # False: its square has been seen empty
    roams: float = 1  # that it moves for a shot

    @property
    def settled(self) -> bool:
        return self.there and self.roams < 1


def is_a_race(view: View) -> bool:
    """Whether a zone or the clock can decide the fight, so that there is no time for a siege."""
    goals = view.scene.mission.objectives
    return any(goal.zone or goal.kind == ObjectiveKind.SURVIVE for goal in goals)


def can_wait(view: View) -> bool:
    """Whether an enemy wins by lasting."""
    goals = view.scene.mission.objectives
    return any(goal.kind == ObjectiveKind.SURVIVE and goal.side != view.side for goal in goals)


def striding(view: View, ghost: Sighting) -> bool:
    """Whether it was last seen making ground, so lately that it may be on its way."""
    fresh = view.round - ghost.round < _ON_ITS_WAY and not is_a_race(view)
    return fresh and math.hypot(*ghost.figure.course) >= _STRIDE


def _campers(view: View) -> bool:
    """Whether the enemies have had time to move, and none was seen to of late."""
    return view.round >= _EARLY and (
        view.stirred is None or not 0 <= view.round - view.stirred < _QUIET
    )


def stirs(view: View) -> float:
    figures = (*view.scene.figures, *(ghost.figure for ghost in view.ghosts))
    if is_a_race(view):
        return _STIRS_IN_A_RACE
    if view.stirred is not None:
        return _STIRS_OFTEN
    return _STIRS_NEVER if any(f.wounds for f in figures) else _STIRS_UNKNOWN


def comes(view: View) -> float:
    """The chance that an enemy out of sight is on its way here."""
    if can_wait(view):
        return _STIRS_NEVER
    if is_a_race(view):
        return 1
    if view.stirred is not None and view.round - view.stirred < _WAITED:
        return _COMES
    return _STIRS_UNKNOWN if view.round <= _WAITED else _STIRS_NEVER


def could_hide(view: View, figure: Figure) -> bool:
    """Whether it may be where it was though that is in sight: behind cover or a crest."""
    scene = view.scene
    if cover_beside(scene, figure.at):
        return True
    game = game_of(scene)
    if scene.board.is_flat or scene.in_the_way(figure, figure.at):
        return False
    lying = replace(figure, stance=Stance.PRONE) if game.turns.offers(Act.DROP_PRONE) else figure
    squad = [each for each in scene.figures if each.side == view.side and not each.down]
    scene = scene.with_figure(lying)
    return not any(game.sees(scene, each, lying) for each in squad)


def _remembered(view: View, ghost: Sighting) -> Foe | None:
    figure, age, (x, y) = ghost.figure, view.round - ghost.round, ghost.figure.at
    looked = view.visible[y, x] or view.seen_in[y, x] > ghost.round
    lit = not ghost.flash and not figure.invisible
    may_duck = not ghost.left and (age < _QUIET or is_a_race(view))
    there = not (looked and lit) or (may_duck and could_hide(view, figure))
    if there and not ghost.left and _campers(view) and not striding(view, ghost):
        return Foe(figure, _SETTLED, True, stirs(view))
    if there and not (ghost.left or is_a_race(view)):
        return Foe(figure, _FADING[min(age, 1)])
    return Foe(figure, _FADING[age], there and not ghost.left) if age < len(_FADING) else None


@derived
def all_foes(view: View) -> list[Foe]:
    seen = [Foe(enemy, 1, True, stirs(view) if _campers(view) else 1) for enemy in view.enemies]
    lost = (_remembered(view, ghost) for ghost in view.ghosts if ghost.figure.side)
    return [*seen, *filter(None, lost)]


def known_foes(view: View, figure: Figure) -> list[Foe]:
    """The nearest, and those in sight first."""
    most = 2 if view.scene.board.terrain.size > LARGE else 6

    def urgency(foe: Foe) -> tuple[bool, float]:
        return foe.belief < 1, math.dist(foe.figure.at, figure.at)

    return sorted(all_foes(view), key=urgency)[:most]


def unmet(view: View) -> int:
    """How many enemies have never been seen. They are taken to have as many as this side."""
    everybody = [*view.scene.figures, *view.escaped, *(ghost.figure for ghost in view.ghosts)]
    own = sum(each.side == view.side for each in everybody)
    missing = 2 * own - sum(each.side is not None for each in everybody)
    return max(missing, not view.known_enemies) if view.trail else 0


def marks_of(view: View) -> list[Square]:
    """The places near which more enemies are to be expected."""
    mission = view.scene.mission
    marks = [
        f.at
        for f in (*view.scene.figures, *(g.figure for g in view.ghosts))
        if f.side not in (None, view.side)
    ]
    if any(goal.side == view.side and goal.target for goal in mission.objectives):
        marks = []  # the one who is sought does not stand where the guards do
    return [*marks, *camps(view)][:8]


def camps(view: View) -> list[Square]:
    """The middles of the other sides' deployment zones."""
    mission = view.scene.mission
    zones = (mission.zones[name] for side, name in mission.deploy.items() if side != view.side)
    return [(zone.at[0] + zone.size[0] // 2, zone.at[1] + zone.size[1] // 2) for zone in zones]


def likelihood(view: View, x: Array, y: Array) -> Array:
    """From 0 to 1: how likely enemies are about each place, before any is met."""
    board = view.scene.board
    if marks := marks_of(view):
        nearest = np.sqrt(reduce(np.minimum, ((x - a) ** 2 + (y - b) ** 2 for a, b in marks)))
        likely = np.exp(-nearest / (8 if is_a_race(view) else 5))
    else:  # sides start far apart, and mostly opposite
        a, b = view.home
        farthest = math.hypot(max(a, board.width - a), max(b, board.height - b))
        likely = np.minimum(1, np.hypot(x - a, y - b) / (0.8 * farthest)) ** 4 / 3
        likely += np.exp(-np.hypot(x - (board.width - 1 - a), y - (board.height - 1 - b)) / 8)
    return np.asarray(likely)
