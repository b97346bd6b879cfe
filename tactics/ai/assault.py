"""Taking enemies who stay put: one at a time, from squares that only that one overlooks.

The squad gathers out of sight, a half move from those squares. It goes in right after the enemy's
turn, so that everybody fires before the enemy does again.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from tactics.ai import belief, estimate, foes
from tactics.ai.belief import Foe
from tactics.engine.skirmish import movement, paths
from tactics.engine.skirmish.view import View
from tactics.model.board import Mask
from tactics.model.copying import replace
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Body, Square
from tactics.model.terrain import Terrain
from tactics.rules import game_of
from tactics.sight.directions import Array

_FAR = 4000  # squares that are searched for a hidden way
_CONE = math.atan(0.5)
_FIRE = 1.6  # shots that a post gives before the target is down
_RETURNED = 0.6  # of the target's shots, the share that comes to each post
_OTHERS = 0.8  # how much the fire of other enemies counts
_IN_CONE = 0.15  # extra shots, where the target is likely to be watching
_DOUBT = 2.0  # the price of a square whose shots are not
_WALK = 0.06  # the price of each square of the way there
_EXACT = 24  # squares whose shots are worked out exactly
_HURRY = 5  # rounds before the limit, from which nobody is waited for
_BEAT = 3  # rounds
_NEAR = 14  # squares from a post, tolls included
_TOLL = 2  # squares of detour that avoid one step in an enemy's sight
_DEEP = 80.0  # as squares of walking: a post that takes more than a half move from hiding
_DASH = 3.0  # each square of that half move
_FALLEN = 25.0  # a post next to where a friend fell
_APART = 0.15  # and of each square between the posts
_EACH = 6.0  # the worth of there being room for one more
_SLACK = 1.0  # how much worse than the chosen posts another may be
_POOR = 4.0  # how much worse a square may be, and still do for one who follows


@dataclass(frozen=True)
class Assault:
    target: Foe
    approach: paths.Ways  # from the posts, over ground that no known enemy sees
    merit: Array  # for each square of the board, flat; -inf for those that are no post
    post: Square | None = None  # where the figure goes in now; None while the squad gathers
    way_in: tuple[Square, ...] = ()  # over as little watched ground as there is

    @property
    def go(self) -> bool:
        return self.post is not None


def _overlooked(view: View, known: list[Foe]) -> Mask:
    scene, game = view.scene, game_of(view.scene)
    hot: Mask = np.logical_or.reduce([game.sight_of(scene, f.figure) for f in known if f.there])
    for foe in known:
        hot[foe.figure.body.slices] |= foe.there
    # A closed door shows whoever stands in it, once it is open.
    wide = np.pad(hot, 1)
    beside = wide[:-2, 1:-1] | wide[2:, 1:-1] | wide[1:-1, :-2] | wide[1:-1, 2:]
    hot |= beside & (scene.board.terrain == Terrain.DOOR.value)
    return hot


def _merits(
    view: View, known: list[Foe], figure: Figure, x: Array, y: Array, walk: Array
) -> dict[Foe, Array]:
    scene = view.scene
    direct = {foe: foes.one_shot(scene, foe.figure, figure, x, y) * foe.belief for foe in known}
    drawn = {foe: foes.drawn(scene, foe, figure, x, y) * foe.belief for foe in known}
    everybody, merits = sum(drawn.values()), {}
    for foe in (each for each in known if each.settled):
        fire, (ex, ey) = foes.openings(view, foe, figure, x, y), foe.figure.at
        merit = _FIRE * fire - _RETURNED * direct[foe] - _OTHERS * (everybody - drawn[foe])
        if foe.seen_from:
            turned = np.arctan2(y - ey, x - ex) - math.atan2(
                foe.seen_from[1] - ey, foe.seen_from[0] - ex
            )
            merit -= _IN_CONE * direct[foe] * (np.cos(turned) > math.cos(_CONE))
        squares, chance = belief.suspects(view, foe.figure.at)
        for square in squares:
            merit -= chance * fire.max() * foes.field(scene, square)[y, x]
        merit, checked = (
            np.where(fire > 0, merit, -np.inf),
            np.where(fire > 0, merit - _DOUBT, -np.inf),
        )
        # The estimate knows neither how much of a figure shows, nor that sight can be one-sided.
        for n in np.argsort(_WALK * walk - merit, kind="stable")[:_EXACT].tolist():
            there = replace(figure, at=(int(x[n]), int(y[n])), stance=Stance.STANDING)
            checked[n] = -np.inf
            if merit[n] > -np.inf and (mine := foes.exact_shot(scene, there, foe.figure)):
                theirs = foes.exact_shot(scene, foe.figure, there)
                checked[n] = (
                    merit[n] + _FIRE * (mine - fire[n]) - _RETURNED * (theirs - direct[foe][n])
                )
        merits[foe] = checked
    return merits


def _staged(view: View, friend: Figure, merit: Array, taken: set[int]) -> int | None:
    """The best free post that a friend could shoot from in its next turn."""
    scene = view.scene
    limit = movement.pace(scene, friend)
    if friend == view.active and view.turn:
        limit = view.turn.stride + limit * max(0, view.turn.halves - 1)
    barred = movement.blockers(scene, friend)
    keys = paths.ways(scene.board, [friend.at], min(limit, 12), barred, size=friend.squares).keys
    ranked = keys[np.argsort(-merit[keys], kind="stable")[: len(taken) + 1]].tolist()
    return next((key for key in ranked if key not in taken and merit[key] > -np.inf), None)


def _post_now(
    view: View, target: Figure, squad: list[Figure], plan: Assault, anywhere: Array
) -> int | None:
    """Where the active figure goes in, if the time has come."""
    scene, game, active = view.scene, game_of(view.scene), view.active
    assert active is not None
    exposed = [friend for friend in squad if game.sees(scene, target, friend)]
    taken = {
        friend.at[1] * scene.board.width + friend.at[0] for friend in squad if friend != active
    }
    if any(friend != active for friend in exposed):
        return _staged(view, active, anywhere, taken)
    hurried, width = view.round_limit - view.round <= _HURRY, scene.board.width
    # Some may never find room, so now and then it is enough that all are near.
    lax = hurried or view.round % _BEAT == 0
    merit = anywhere if exposed or lax else plan.merit
    if (own := _staged(view, active, merit, taken)) is None:
        return None
    taken, ready, near = {own}, [active.mark], 1
    for friend in (each for each in squad if each != active):
        if (post := _staged(view, friend, merit, taken)) is not None:
            taken.add(post)
            ready.append(friend.mark)
        apart = plan.approach.lengths[plan.approach.keys == friend.at[1] * width + friend.at[0]]
        near += post is not None or apart.max(initial=0) <= _NEAR
    if exposed:  # it has gone in, or has come upon the enemy by chance
        return (
            own if hurried or 2 * len(ready) > len(squad) or (lax and near == len(squad)) else None
        )
    if not hurried and (near if lax else len(ready)) < len(squad):
        return None
    order = [mark for mark, _total in view.initiative if mark in ready or mark == target.mark]
    leads = target.mark not in order or order[order.index(active.mark) - 1] == target.mark
    return own if leads else None


def plan(view: View, figure: Figure, known: list[Foe], squad: list[Figure]) -> Assault | None:
    scene, width = view.scene, view.scene.board.width
    if scene.board.terrain.size > belief.LARGE or not any(foe.settled for foe in known):
        return None
    if not estimate.shots_in(scene, figure, 2):
        return None
    board, tolls = (
        movement.with_doors_open(scene.board),
        _overlooked(view, known) * np.uint8(_TOLL),
    )
    bodies = np.array([y * width + x for f in known for x, y in f.figure.body.squares if f.there])
    flood = partial(
        paths.flooded,
        board,
        limit=math.inf,
        barred=bodies,
        most=_FAR,
        size=figure.squares,
        tolls=tolls.tobytes(),
    )
    found = flood(np.array([f.at[1] * width + f.at[0] for f in squad]))
    lines = np.logical_or.reduce([foes.field(scene, f.figure.at) for f in known if f.settled]).take(
        found.keys
    )
    hidden = found.keys[tolls.take(found.keys) == 0]
    depth = np.full(board.terrain.size, _DEEP)
    dash = paths.flooded(
        board, hidden, movement.pace(scene, figure) - 2, bodies, size=figure.squares
    )
    depth[dash.keys] = _DASH * dash.lengths
    free = np.ones(board.terrain.size, bool)
    for other in (f for f in scene.figures if f.down or f.side != view.side):
        free[[y * width + x for x, y in other.body.squares]] = False
        if other.side == view.side:  # nobody follows where a friend fell
            around = Body((other.at[0] - 1, other.at[1] - 1), other.squares + 2).squares
            depth[[y * width + x for x, y in around if board.holds((x, y))]] += _FALLEN
    lines &= free[found.keys]
    keys = found.keys[lines]
    walk = found.lengths[lines] + depth[keys]
    if not len(keys):
        return None
    y, x = np.divmod(keys, width)
    best: tuple[float, Foe, Array, Array] | None = None
    for foe, merit in _merits(view, known, figure, x, y, walk).items():
        near = merit - _WALK * walk
        for first in np.argsort(-near, kind="stable")[:12:4]:
            together = near - _APART * np.hypot(x - x[first], y - y[first])
            posts = np.argsort(-together, kind="stable")[: len(squad)]
            posts = posts[together[posts] > -np.inf]
            worth = float(together[posts].sum()) + _EACH * len(posts)
            if len(posts) and (best is None or worth > best[0]):
                best = worth, foe, posts, merit
    if best is None:
        return None
    _worth, target, posts, merit = best
    anywhere = np.full(board.terrain.size, -np.inf)
    anywhere[keys] = merit
    good = np.where(anywhere >= merit[posts].min() - _SLACK, anywhere, -np.inf)
    anywhere[anywhere < merit[posts].mean() - _POOR] = -np.inf
    waiting = Assault(target, flood(keys[posts]), good)
    post = _post_now(view, target.figure, squad, waiting, anywhere)
    if post is None:
        return waiting
    square, start = (post % width, post // width), np.array([figure.at[1] * width + figure.at[0]])
    sneaking = paths.flooded(
        scene.board, start, 60, bodies, size=figure.squares, tolls=tolls.tobytes()
    )
    return replace(waiting, post=square, way_in=sneaking.path(square))
