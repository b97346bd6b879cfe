"""Where `tactical` wants to be in the long run, and how badly."""

import math
from dataclasses import dataclass

import numpy as np

from tactics.ai import belief, estimate, routes, runners
from tactics.ai.runners import Need
from tactics.engine.skirmish import movement, paths
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.model.board import Light, Mask, remembered
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import Point, Square
from tactics.model.mission import ObjectiveKind, Zone
from tactics.model.terrain import WALKABLE
from tactics.sight.directions import Array
from tactics.sight.index import standable

_BLOCK = 6  # the side of a patch of ground that is searched as one
_LOOK_AHEAD = 24  # steps of a route
_SMALL = 72 * 72  # squares; up to here a flood over the whole board is cheap
_CLOSING = 0.05, 0.25  # the drive towards the enemy; the second where there is no time to lose
_RACE = 0.73  # the share of the rounds after which an objective leaves no patience
_FOR_A_SIEGE = 15  # rounds that lying in wait needs
_ANYWHERE = 0.05  # the least likelihood of enemies on unseen ground
_SEARCHING = 0.25
_OUT_OF_PATIENCE = 0.9  # the share of the rounds after which none is left
_LOSING_PATIENCE = 0.35  # and the share over which it goes
_CAUTION = 0.78
_CALM = 2  # rounds of waiting after a roaming enemy was seen
_HOLD = 4, 8  # of 30 rounds; the second with an objective
_SORTIE = 0.4  # the share of the rounds after which defenders look for an idle enemy
_FORWARD = 8  # squares from its start, at which a squad lies in wait
_STANDOFF = 4  # squares by which one whose fall loses the game stays behind
_BOLDEST = 0.17  # the share of its caution that is left when patience is gone
_HURRY = 1.5  # the share by which its drive grows, as the time in which to win runs out
_EXPOSED = 3.5  # times the usual fire, which a run for an exit must outlast: half a run loses
PRESSING = 5.0  # the prize from which a zone needs everybody
_TAKING = 0.3  # the drive towards a zone that nobody of the side holds
_BACKING = 0.25  # and towards one that a friend does
_HOLDING = 1.0  # the prize for a round in a zone; it grows with each that has been held
_DECISIVE = 80.0  # the prize for standing in a zone when that decides the game
# The drive and the prize for a zone that the enemy holds.
_CONTESTING = {
    Need.NONE: (0.4, _HOLDING),
    Need.SECOND: (0.45, 2.0),
    Need.SOON: (0.8, 6.0),
    Need.NOW: (2.0, _DECISIVE),
}


@dataclass(frozen=True)
class Aim:
    key: str  # also the reason that is given
    path: routes.Route
    drive: float  # in points of health for each square nearer
    caution: float  # how much harm suffered weighs against harm done
    patience: float  # 1 while waiting costs nothing, 0 when time is short
    zone: Zone | None = None
    prize: float = 0  # for ending the turn in the zone
    standoff: float = 0  # squares from the goal, at which it would rather stay
    remoteness: Array | None = None  # of each square, where that is not the shortest way
    tolls: Array | None = None  # the part of that which is not for walking


def quarry(view: View) -> list[str]:
    goals = view.scene.mission.objectives
    return [goal.target for goal in goals if goal.side == view.side and goal.target]


def wards(view: View) -> list[str]:
    """Those whose fall loses the game."""
    goals = view.scene.mission.objectives
    return [goal.target for goal in goals if goal.side != view.side and goal.target]


def wants_a_zone(view: View) -> bool:
    """Whether there is one to hold in which nobody of the side stands."""
    mission = view.scene.mission
    squad = [f for f in view.scene.figures if f.side == view.side and not f.down]
    zones = (
        mission.zones[g.zone] for g in mission.objectives if g.zone and g.kind == ObjectiveKind.HOLD
    )
    return any(not any(zone.meets(f.body) for f in squad) for zone in zones)


def middle_of(squares: list[Square]) -> Point:
    xs, ys = zip(*squares, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def reachable(view: View, figure: Figure) -> Mask:
    board = routes.passable(view.scene)
    if board.terrain.size > _SMALL:
        ground: Mask = WALKABLE[board.terrain]
        return ground
    regions = remembered(board, "regions", list[Mask])
    for region in regions:
        if region[figure.at[1], figure.at[0]]:
            return region
    walked = routes.ranked(board, paths.ways(board, [figure.at]).squares) == 0
    regions.append(walked & standable(board))
    return regions[-1]


def _stalest(view: View, figure: Figure, friends: list[Figure]) -> Array:
    """The patch with most unseen ground for the walk; the same for all, so they stay together."""
    seen, board = view.seen_in, view.scene.board
    if board.light is Light.DARK:  # there, walking past a square is the only way to search it
        wide, (rows, columns) = np.pad(seen, 1, constant_values=-1), seen.shape
        seen = np.max([wide[y : y + rows, x : x + columns] for y in range(3) for x in range(3)], 0)
    stale = np.where(seen < 0, view.round + 3, view.round - seen) * reachable(view, figure)
    xs, ys = np.arange(0, board.width, _BLOCK), np.arange(0, board.height, _BLOCK)
    patches = np.add.reduceat(np.add.reduceat(stale, ys, axis=0), xs, axis=1)
    x, y = (n - _BLOCK / 2 for n in middle_of([friend.at for friend in friends]))
    patches = patches * (
        _ANYWHERE + belief.likelihood(view, xs + _BLOCK / 2, ys[:, None] + _BLOCK / 2)
    )
    row, column = divmod(
        int((patches / (12 + np.hypot(xs - x, ys[:, None] - y))).argmax()), len(xs)
    )
    patch = Zone((column * _BLOCK, row * _BLOCK), (_BLOCK, _BLOCK)).slices
    rank = np.full(stale.shape, np.inf)
    rank[patch] = np.where(stale[patch] >= max(1, stale[patch].max()), 0, np.inf)
    return rank


def _leads(view: View) -> list[Square]:
    """Where enemies are, or else may still be."""
    ghosts = [
        ghost.figure
        for ghost in view.ghosts
        if ghost.figure.side
        and (
            view.round - ghost.round < 2
            or not view.visible[ghost.figure.at[1], ghost.figure.at[0]]
            or belief.could_hide(view, ghost.figure)
        )
    ]
    wanted = [f for f in (*view.enemies, *ghosts) if f.mark in quarry(view)]
    if quarry(view) and not wanted:
        return []  # its guards are only in the way
    return [f.at for f in wanted or view.enemies or ghosts]


def _hunt(view: View, figure: Figure, friends: list[Figure], aim: Aim) -> Aim:
    scene, haste = view.scene, 1 - aim.patience
    leads = routes.ranked(scene.board, _leads(view))
    if path := routes.route(scene, figure, leads, or_near=True):
        return replace(aim, path=path, drive=_CLOSING[belief.is_a_race(view)] + 0.4 * haste**2)
    if view.enemies and _leads(view):
        return aim
    path = routes.route(scene, figure, _stalest(view, figure, friends)) or routes.route(
        scene, figure, np.where(view.visible, np.inf, view.seen_in)
    )
    return replace(aim, key="search", path=path, drive=_SEARCHING + 0.2 * haste)


def _stalled(view: View) -> bool:
    """Whether the enemy only watches, so that waiting any longer would wait for the draw."""
    quiet = view.round - max(0, view.stirred or 0)
    return quiet > _SORTIE * view.round_limit


def _way_to(view: View, figure: Figure, zone: Zone) -> routes.Route:
    rank = np.full(view.scene.board.terrain.shape, np.inf)
    rank[zone.for_size(figure.squares).slices] = 0
    return routes.route(view.scene, figure, rank, or_near=True)


def _gets_through(view: View, friends: list[Figure], zone: Zone, needed: int) -> bool:
    """Whether so many would be left to reach an exit, if all ran and nobody shot back."""
    scene, goal = view.scene, middle_of(list(zone.squares))
    nearest = sorted(friends, key=lambda friend: math.dist(friend.at, goal))
    last = nearest[needed - 1]
    turns = game_of(scene).turns.turns_to_walk(scene, last, len(_way_to(view, last, zone)))
    known = [each for each in view.known_enemies if not each.down]
    shooters = [*known, *[last] * belief.unmet(view)]
    harm = sum(estimate.usual_harm(scene, shooter, last) for shooter in shooters[:8])
    # The enemy need only down the weakest, and one more than can be spared.
    healths = sorted(friend.health_left for friend in friends)
    return _EXPOSED * harm * max(0, math.ceil(turns) - 1) <= sum(
        healths[: len(friends) - needed + 1]
    )


def _hurry(view: View, aim: Aim) -> float:
    """A factor on the drive, against an enemy who wins by lasting."""
    return 1 + _HURRY * (1 - aim.patience) if belief.can_wait(view) else 1


def _for_a_zone(view: View, figure: Figure, friends: list[Figure], aim: Aim) -> Aim | None:
    mission, haste, wishes = view.scene.mission, 1 - aim.patience, []
    hunted = figure.mark in wards(view) and len(friends) > 1
    defending = aim.key == "survive"  # it hunts nobody, so it would leave the guards on their own
    for goal, held in zip(mission.objectives, view.held, strict=True):
        if goal.zone is None:
            continue
        zone, ours = mission.zones[goal.zone], goal.side == view.side
        guards = sum(zone.meets(f.body) for f in friends if f.mark != figure.mark)
        key = "hold" if ours else "deny"
        if goal.kind == ObjectiveKind.EXIT and ours:
            needed = goal.count - sum(f.side == view.side for f in view.escaped)
            no_choice = all(g.kind == goal.kind for g in mission.objectives if g.side == view.side)
            if 0 < needed <= len(friends) and (
                no_choice or _gets_through(view, friends, zone, needed)
            ):
                wishes.append((0.7 + haste, 20.0, "exit", zone))
        elif goal.kind == ObjectiveKind.EXIT:
            if not _leads(view) and guards < 2:
                wishes.append((0.2, 0.0, key, zone))
        elif held and not ours and guards < (2 if held + 1 >= goal.rounds and not hunted else 1):
            others = [f for f in friends if f.mark not in (figure.mark, *wards(view))]
            need = runners.need_of(view, figure, others, zone, goal.rounds - held)
            wishes.append((*_CONTESTING[need], key, zone))
        elif ours and _stalled(view):
            wishes.append((1.0, 15.0, key, zone))
        elif not guards:
            wishes.append((_TAKING / (1 if ours else 2), _HOLDING * (1 + held), key, zone))
        elif held or hunted or defending or (haste < 0.5 and not (view.enemies and _leads(view))):
            wishes.append((_BACKING, 0.5, key, zone))
    if not wishes:
        return None
    drive, prize, key, zone = max(wishes, key=lambda wish: wish[0])
    if prize < PRESSING:
        drive *= _hurry(view, aim)
    path = _way_to(view, figure, zone)
    if hunted and prize < _DECISIVE and key != "exit":
        aim, drive, prize = replace(aim, standoff=_STANDOFF), min(drive, 0.3), 0
    # Keeping the enemy out wins nothing by itself, nor does a zone that both sides stand in.
    idle = zone.meets(figure.body) and not haste < 1 and not any(view.held)
    shared = zone.meets(figure.body) and any(zone.meets(f.body) for f in view.known_enemies)
    if shared and haste > 0.5 and prize < _DECISIVE and key != "exit":
        return None
    if (idle and not view.enemies and key == "deny") or not (path or zone.meets(figure.body)):
        return None
    return replace(
        aim, key=key, path=path, drive=drive, zone=zone.for_size(figure.squares), prize=prize
    )


def _unchallenged(view: View, deadline: int) -> bool:
    """Whether the enemy has let the time for an attack go by without being seen to move."""
    return view.round > _SORTIE * deadline and view.stirred is None


def _sortie(view: View, figure: Figure, friends: list[Figure]) -> Aim:
    aim = _hunt(view, figure, friends, Aim("advance", (), 0, _CAUTION / 2, 0))
    return replace(aim, drive=max(aim.drive, _SEARCHING))


def aim_of(view: View, figure: Figure) -> Aim:
    goals = view.scene.mission.objectives
    friends = [f for f in view.scene.figures if f.sides_with(figure) and not f.down]
    lasting = [goal for goal in goals if goal.kind == ObjectiveKind.SURVIVE]
    deadline = min([view.round_limit, *(g.rounds for g in lasting if g.side != view.side)])
    # Boldness grows as the rounds run out, or two careful sides would wait for the draw.
    patience = min(
        1.0, max(0.0, (_OUT_OF_PATIENCE - view.round / max(1, deadline)) / _LOSING_PATIENCE)
    )
    pressed = any(
        g.zone or (g.kind == ObjectiveKind.SURVIVE and g.side != view.side) for g in goals
    )
    if pressed:  # then it is a race from the first round
        patience = max(0.0, 1 - view.round / (_RACE * max(1, deadline)))
    hunted = figure.mark in wards(view)
    caution = _CAUTION * (1 if hunted and friends[1:] else _BOLDEST + (1 - _BOLDEST) * patience)
    aim = Aim("advance", (), 0, caution, patience)
    if any(goal.side == view.side and goal.rounds <= deadline for goal in lasting):
        aim = Aim("survive", (), 0, 1.3, 1)
    if found := _for_a_zone(view, figure, friends, aim):
        return found
    if aim.key == "survive" and not hunted and _unchallenged(view, min(g.rounds for g in lasting)):
        return _sortie(view, figure, friends)
    if aim.key == "survive" or (hunted and friends[1:]):
        return replace(aim, key="survive")
    if pressed and deadline - view.round < _FOR_A_SIEGE:
        aim = _hunt(view, figure, friends, aim)
        return replace(aim, drive=aim.drive * _hurry(view, aim))
    ages = [view.round - g.round for g in view.ghosts if g.figure.side]
    coming = aim.patience > 0.5 and any(belief.striding(view, ghost) for ghost in view.ghosts)
    if not view.enemies and (coming or min(ages, default=99) < _CALM * aim.patience + 0.01):
        return _waiting(_hunt(view, figure, friends, aim))
    aim = _hunt(view, figure, friends, aim)
    # Whoever waits gets the first shot, so the enemy is given some rounds in which to come.
    early = view.round <= _HOLD[pressed] * deadline / 30 and not (
        view.enemies or view.ghosts or view.attacked_unseen
    )
    out = math.dist(middle_of([friend.at for friend in friends]), view.home) >= _FORWARD
    return _waiting(aim) if early and (out or (view.round > 2 and not pressed)) else aim


def can_be_spared(view: View, figure: Figure, aim: Aim) -> bool:
    """Whether it is advancing, or can leave a zone to a friend who is nearer."""
    if aim.zone is None:
        return aim.key == "advance"
    if aim.prize >= PRESSING or aim.standoff or aim.zone.meets(figure.body):
        return False
    squad = [each for each in view.scene.figures if each.side == figure.side and not each.down]
    middle = middle_of(list(aim.zone.squares))
    return min(squad, key=lambda each: math.dist(each.at, middle)).mark != figure.mark


def _waiting(aim: Aim) -> Aim:
    return replace(aim, key="wait", drive=0)


def remoteness(view: View, aim: Aim, keys: Array, figure: Figure) -> Array:
    """How far each square is from the aim, with all doors open. Keys are those of `Ways`."""
    if aim.remoteness is not None:
        return np.asarray(aim.remoteness[keys])
    board, zone = routes.passable(view.scene), aim.zone
    if not ((aim.path and aim.drive) or zone):
        return np.zeros(len(keys))
    size, ahead = figure.squares, aim.path[:_LOOK_AHEAD]
    climbs = movement.climbs(board, figure.at, ahead, size)
    ladders = sum(climb.cost_m for climb in climbs if climb.ladder) / board.metres_per_square
    limit = 2.5 * _LOOK_AHEAD + float(ladders)
    if zone and len(aim.path) <= _LOOK_AHEAD and zone.size[0] * zone.size[1] <= _SMALL:
        starts = tuple(zone.squares)
    else:
        starts = ahead[-1:]

    def flood() -> Array:
        ways, field = (
            paths.ways(board, starts, limit, size=size),
            np.full(board.terrain.size, limit),
        )
        field[ways.keys] = ways.lengths
        return field

    found: Array = remembered(board, ("remoteness", starts, size, limit), flood)[keys]
    return found
