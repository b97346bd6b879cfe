"""Taking enemies who stay put, from the posts where the exchange of fire is best.

The squad gathers out of sight, a half move from those posts. It goes in right after the enemy's
turn, so that everybody fires before the enemy does again.
"""

import math
from dataclasses import dataclass

import numpy as np

from tactics.ai import volley
from tactics.ai.front import Front
from tactics.engine.skirmish import movement, paths
from tactics.engine.skirmish.view import HALVES
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.terrain import Terrain
from tactics.sight.directions import Array

_FAR = 2500  # squares that are searched for a hidden way
_TOLL = 4  # squares of detour that avoid one step in an enemy's sight
_HIDDEN = 0.4  # the chance of being noticed, below which a square will do to wait on
_CAUTION = 1.4
_WALK = 0.07  # the price of each square of the way, while there is time
_DASH = 0.25  # and of each between hiding and the post
_DEEP = 5.0  # the price of a post that takes more than a half move from hiding
_FALLEN = 2.0  # and of one next to where a friend fell
_NEAR = 5  # squares
_ONCE = 0.55  # the weight of a watcher's shot, which comes once in a fight of some rounds
_EACH = 2.5  # rounds that the whole squad needs for each enemy
_STEPPED = 1.45  # the fire of one who must step out, over a fight, against that of its first turn
_POOR = 0.85
_SURE = 1.8  # odds at which a few will do
_BEAT = 3  # rounds


@dataclass(frozen=True)
class Assault:
    """As it bears on the figure whose turn it is."""

    path: tuple[Square, ...]  # to its post, over as little watched ground as there is
    hidden: int  # steps of that, up to the last square out of sight
    remoteness: Array  # of each square from the post
    watched: Array  # for each row of the front, the watching fire that those steps must risk
    odds: float  # fire given for each point drawn, once all are at their posts
    gathered: bool  # whether all are near where they will wait
    posts: dict[str, int]  # by mark; empty until it is time to go in


@dataclass(frozen=True)
class _Ways:
    ways: paths.Ways
    entries: Array  # of the options
    hideout: Array  # for each entry, the last one on the way to it that is out of sight
    risk: Array


def _flood(front: Front, figure: Figure, start: int, tolls: bytes) -> paths.Ways:
    board = movement.with_doors_open(front.scene.board)
    bodies = [y * board.width + x for f in front.foes for x, y in f.figure.body.squares if f.there]
    return paths.flooded(
        board,
        np.array([start]),
        math.inf,
        np.array(bodies),
        most=_FAR,
        size=figure.squares,
        tolls=tolls,
    )


def _noticed(front: Front) -> Array:
    """A closed door shows whoever stands in it, once it is open."""
    terrain = front.scene.board.terrain
    wide = np.pad(front.noticed.reshape(terrain.shape), 1)
    beside = np.max([wide[:-2, 1:-1], wide[2:, 1:-1], wide[1:-1, :-2], wide[1:-1, 2:]], 0)
    return np.where(terrain == Terrain.DOOR.value, beside, wide[1:-1, 1:-1]).ravel()


def _posts(
    front: Front, figure: Figure, noticed: Array, tolls: bytes, walk: float
) -> tuple[volley.Gambits, _Ways]:
    ways, offer = _flood(front, figure, front.key(figure), tolls), front.offer(figure)
    own = np.arange(len(ways.keys))
    hideout = np.where((noticed[ways.keys] < _HIDDEN) | (own == 0), own, ways.previous)
    for _doubling in range(6):
        hideout = hideout[hideout]
    entries = volley.free(front.scene, figure, ways.keys)
    entries = entries[offer.take(ways.keys[entries], 1).any(axis=0) | (entries == 0)]
    keys, starts = ways.keys[entries], ways.keys[hideout[entries]]
    x, y, risk = front.x[keys], front.y[keys], front.on_the_way(figure, ways)
    dash = np.hypot(x - front.x[starts], y - front.y[starts])
    deep = dash > movement.pace(front.scene, figure) - 1.9
    price = walk * ways.lengths[entries] + _DASH * dash + _DEEP * deep
    for fallen in (f for f in front.scene.figures if f.down and f.sides_with(figure)):
        price += _FALLEN * (np.hypot(x - fallen.at[0], y - fallen.at[1]) < 1.5)
    threat = front.threat(volley.standing(figure)).take(keys, 1)
    # Whoever has stepped out to a shot has both halves for firing from then on.
    threat[:-1] *= np.where(np.take(front.sights, keys, 1), 1, _STEPPED)
    # Friends cross in different rounds, so each draws the watchers' fire anew.
    price += _CAUTION * _ONCE * risk.take(hideout[entries], 1).sum(axis=0)
    drawn = np.vstack([threat, _ONCE * risk.take(entries, 1)])
    offer = offer.take(keys, 1)
    if not offer[:, 0].any():  # its own square then stands for taking no post
        drawn[:, 0] = 0
    options = volley.Gambits(figure, keys, offer, np.full(len(keys), HALVES), -price, drawn)
    return options, _Ways(ways, entries, hideout, risk)


def _leads(front: Front, going: list[Figure], threat: Array) -> bool:
    """Whether the figure to act is the one after whom least fire falls between the friends."""

    def between(first: Figure) -> float:
        due = volley.order_from(front, first)
        last = max(due[friend.mark] for friend in going)
        rows = zip(front.foes, threat, strict=False)
        return float(sum(fire for foe, fire in rows if due.get(foe.figure.mark, 0) < last))

    return between(front.squad[0]) <= min(map(between, going)) + 0.5


def _turns(front: Front, figure: Figure, post: int) -> float:
    """The half moves that it is from its post, as the doors stand."""
    scene, pace = front.scene, movement.pace(front.scene, figure)
    barred = movement.blockers(scene, figure)
    ways = paths.ways(scene.board, [figure.at], min(24, 2 * pace), barred, size=figure.squares)
    return float(ways.lengths[ways.keys == post].min(initial=math.inf)) / pace


def plan(front: Front, patience: float) -> Assault | None:
    """For the first of the front's squad."""
    figure, noticed = front.squad[0], _noticed(front)
    tolls = (noticed * _TOLL).round().astype(np.uint8).tobytes()
    # In one order for all, so that each comes to the same plan.
    squad = sorted(front.squad, key=lambda friend: friend.mark)
    found = [_posts(front, f, noticed, tolls, _WALK * (4 - 3 * patience)) for f in squad]
    options = [each for each, _ways in found]
    sharing = volley.SharedFire(front, options, _CAUTION * (0.4 + 0.6 * patience))

    leisure = front.view.round_limit - front.view.round > _EACH * (front.enemies + 1)

    def given(choice: dict[int, int]) -> float:
        return HALVES * sum(sharing.shot(n, choice) for n in choice)

    def value(choice: dict[int, int]) -> tuple[bool, bool, float]:
        bonus = sum(options[n].bonus[pick] for n, pick in choice.items())
        fire, drawn = given(choice), sharing.level(choice).sum()
        most = 2 * sum(sharing.worth[n][pick] > 0 for n, pick in choice.items()) > len(choice)
        return (
            fire > 0,
            most or (leisure and fire > _SURE * drawn),
            fire + bonus - sharing.caution * drawn,
        )

    choice = max(sharing.choices(), key=value)
    posts = {n: int(options[n].keys[p]) for n, p in choice.items() if sharing.worth[n][p] > 0}
    if not posts:
        return None
    # Whoever has no post of its own keeps near one who has.
    own, level = squad.index(figure), sharing.level(choice)
    post, mine = posts.get(own, next(iter(posts.values()))), found[own][1]
    entry = int((mine.ways.keys == post).argmax())
    back, field = _flood(front, figure, post, tolls), np.full(len(noticed), np.inf)
    field[back.keys] = back.lengths

    def waiting(n: int) -> float:
        each = found[n][1]
        return float(each.ways.lengths[each.hideout[each.entries[choice[n]]]])

    # At poor odds it would only turn back again, so those are left until time is short.
    odds = given(choice) / max(0.01, level.sum())
    go = (
        odds > _POOR * patience and own in posts and _leads(front, [squad[n] for n in posts], level)
    )
    # Some may never find room, so now and then it is enough that all are near.
    enough = HALVES if front.view.round % _BEAT == 0 else 1.001
    go = go and _turns(front, figure, post) < 1.001
    far = [_turns(front, squad[n], post) for n, post in posts.items()] if go else []
    go = go and max(far) <= enough and 2 * sum(each < 1.001 for each in far) > len(far)
    return Assault(
        mine.ways.path_of(entry),
        len(mine.ways.path_of(int(mine.hideout[entry]))),
        field if own in posts else np.maximum(field, 5),
        mine.risk[:, mine.hideout[entry]] * (own in posts),
        odds,
        all(waiting(n) <= _NEAR for n in posts),
        {squad[n].mark: key for n, key in posts.items() if go},
    )
