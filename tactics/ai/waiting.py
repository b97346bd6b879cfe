"""Plans whose outcome lies out of sight: watching a way, and opening a door."""

import math
from collections.abc import Iterator

import numpy as np

from tactics.ai import attacks, belief, budget, estimate, foes, routes, suspects
from tactics.ai.choice import because
from tactics.ai.places import Places
from tactics.ai.plans import TurnPlan
from tactics.engine.apply import swung
from tactics.engine.skirmish import commands, movement, paths
from tactics.games.turns import Act
from tactics.model.board import Spot, interned
from tactics.model.copying import replace
from tactics.model.geometry import Body
from tactics.sight.cone import Cone

_LATER = 0.5  # the share of a watch's worth that is left, for one who needs two turns to come
_ENGAGED = 0.8  # and while friends are fighting enemies who have no zone to go to
_COVERING = 0.2  # the least chance that enemies are on their way, for a friend to be covered
_UNSEEN = 6  # squares behind a door, from which somebody may be there


def _bares(places: Places, door: Spot) -> tuple[bool, bool]:
    """Whether opening it gives a line to a known enemy, and to ground on which one may be."""
    scene, view = places.scene, places.view
    opened = foes.field(replace(scene, board=interned(swung(scene.board, door))), places.figure.at)
    unseen = opened & ~view.visible & (view.seen_in < view.round - 2)
    return any(opened[foe.figure.at[::-1]] for foe in places.foes), int(unseen.sum()) > _UNSEEN


def doors(places: Places, rest: float) -> Iterator[TurnPlan]:
    scene, figure, turn, aim = places.scene, places.figure, places.turn, places.aim
    door = aim.path and aim.drive and routes.door_ahead(scene, figure, aim.path)
    if door and (left := budget.after(scene, figure, turn, Act.DOOR)):
        known, maybe = _bares(places, door)
        if known and aim.key == "gather":
            return
        # With no attack left, a door is opened for whoever is behind it.
        risky = (known or maybe) and not budget.affords(scene, figure, left, Act.ATTACK)
        patience = aim.patience if aim.remoteness is None else 1  # an assault keeps its own time
        rash = places.weights.blind_door * aim.caution * patience * risky
        onward = budget.furthest(scene, figure, left) + movement.pace(scene, figure)
        yield TurnPlan(
            rest + aim.drive * onward - rash, commands.UseDoor(door), because("open_door")
        )


def _comers(places: Places, rest: float, to_beat: float) -> Iterator[TurnPlan]:
    """Watching the way by which most enemies would come into view."""
    view, scene, figure, game = places.view, places.scene, places.figure, places.game
    sight, aim, weights = game.sight_of(scene, figure), places.aim, places.weights
    pace = movement.pace(scene, figure)
    # The fight will be at the zone, and whoever waits far from it takes no part.
    if aim.zone and len(aim.path) > aim.standoff + pace:
        return
    if belief.can_wait(view) or (aim.key == "deny" and any(view.held)):  # nobody need come
        return
    coming = weights.watching * (weights.lured if belief.is_a_race(view) else 1)
    # An enemy who has a shot need not move, and one who can be shot at need not be waited for.
    waiting = [
        foe
        for foe, opening in zip(places.foes, places.openings, strict=True)
        if foe.belief < 1 or not (opening[0] or game.sees(scene, foe.figure, figure))
    ]
    comers = [(foe.figure.at, coming * foe.belief * foe.roams) for foe in waiting]
    expected = weights.expecting * belief.comes(view)
    comers += [(at, expected * count) for at, count in suspects.suspects(view)]
    shot = (
        aim.patience * min(1, places.eagerness) * estimate.usual_shot(scene, figure, places.moved)
    )
    engaged = (game.sees(scene, f, enemy) for f in places.friends for enemy in view.enemies[:8])
    if not belief.is_a_race(view) and any(engaged):
        shot *= _ENGAGED
    if rest + shot * min(1, sum(chance for _at, chance in comers)) <= to_beat:
        return
    stride = budget.furthest(scene, places.moved, budget.whole(scene, places.moved))
    board = movement.with_doors_open(scene.board)
    ways, entrances = paths.ways(board, [figure.at], min(2 * foes.LONGEST_MOVE, 4 * stride)), []
    for at, chance in comers:
        steps = ways.path(at)[-2::-1][: int(2 * stride)]
        n = next((n for n, (x, y) in enumerate(steps) if sight[y, x]), None)
        # Where sight is one-sided, it may stop and shoot before it comes into view.
        if n is not None and not (n and game.sight(scene, steps[n - 1])[figure.at[::-1]]):
            entrances.append((steps[n], chance * (1 if n < stride else _LATER)))
    for spot, _chance in entrances:
        watch = attacks.watch(scene, figure, spot)
        cone = Cone(figure.body.nearest(spot), spot, watch.length_m / board.metres_per_square)
        caught = sum(chance for at, chance in entrances if cone.meets(Body(at)))
        yield TurnPlan(rest + shot * min(1, caught), watch, because("watch"))


def _guarding(places: Places, rest: float) -> Iterator[TurnPlan]:
    scene, figure, aim = places.scene, places.figure, places.aim
    sight = places.game.sight_of(scene, figure)
    if ahead := [(x, y) for x, y in aim.path if sight[y, x]] if aim.key == "wait" else []:
        watch = attacks.watch(scene, figure, ahead[-1])
        yield TurnPlan(rest + places.weights.guarding, watch, because("watch"))
    elif not (places.foes or (aim.path and aim.drive)) and sight.any():
        # A guard with nothing to go on faces the bulk of what it can see.
        y, x = np.nonzero(sight)
        watch = attacks.watch(scene, figure, (round(x.mean()), round(y.mean())))
        yield TurnPlan(rest + places.weights.effort, watch, because("watch"))


def _covering(places: Places, rest: float) -> Iterator[TurnPlan]:
    """Whoever leads watches the way ahead while a friend moves up."""
    view, scene, figure, aim = places.view, places.scene, places.figure, places.aim
    # One watcher is enough, and a round without one lets the leader go on if nobody follows.
    if aim.key not in ("search", "advance") or view.enemies or view.watches or view.round % 2 == 0:
        return
    if belief.comes(view) < _COVERING:
        return
    sight, goal = places.game.sight_of(scene, figure), aim.path[-1] if aim.path else figure.at
    spots = [*aim.path[2:], *(foe.figure.at for foe in places.foes[:1])]
    ahead = [(x, y) for x, y in spots if sight[y, x] and not figure.body.holds((x, y))]
    pace = movement.pace(scene, figure)
    movers = [
        friend
        for friend in places.friends
        if math.dist(friend.at, goal) > math.dist(figure.at, goal) + pace
        and math.dist(friend.at, figure.at) < 3 * pace
    ]
    if ahead and movers:
        value = rest + aim.drive * pace * aim.patience + places.weights.effort
        why = because("covering", friend=movers[0].label)
        yield TurnPlan(value, attacks.watch(scene, figure, ahead[-1]), why)


def watches(places: Places, rest: float, to_beat: float) -> Iterator[TurnPlan]:
    scene, figure = places.scene, places.figure
    able = budget.affords(scene, figure, places.turn, Act.WATCH) and attacks.loaded(scene, figure)
    if able and not foes.ducked(scene, figure):
        yield from _comers(places, rest, to_beat)
        yield from _guarding(places, rest)
        yield from _covering(places, rest)
