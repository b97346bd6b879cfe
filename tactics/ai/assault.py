"""The squad's attack: it picks one enemy, and the posts from which few others can answer.

Against enemies who stay put, it first gathers out of sight, and then all go in together.
"""

from typing import NamedTuple

import numpy as np

from tactics.ai import aims, attacks, belief, estimate, foes, routes, suspects, threats, vantage
from tactics.ai.aims import Aim
from tactics.ai.belief import Foe
from tactics.engine.skirmish import movement, paths
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.sight.directions import Array

# The choice of posts. Worths are in points of health.
_TOLL = 6  # squares of detour that are worth it, to avoid one in an enemy's sight
_FARTHEST = 80  # squares, with the tolls
_WALK = 0.025  # for each square on the way
_JOINING_WALK = 0.42  # the same once the fight is on
_ANSWER = 0.95  # the share of the victim's fire that counts against a post
_OTHERS = 0.4  # and of its friends'
_UNSEEN = 1.3  # shots that one gets whose place is only guessed
_ASKED = 16  # posts that get exact verdicts
_NO_POST = -100

# When to go in.
_BRINK = 5  # squares short of the enemy's sight, within which a figure is ready
_SHOWING = 24  # squares that it is worth to stay out of an enemy's sight until then
_READY = 0.9  # the share of the squad that must be ready
_QUIET = 2  # rounds with nobody in sight, after which haste grows by one in each
_LATE = 3  # the haste of a side that has no patience left
_STRAGGLERS = 0.15  # the share that is not waited for, for each point of haste
_OUT_OF_TURN = 4  # the haste from which anybody may go first
_FIT = 12  # turns of delay that are accepted, so that no dying figure goes first

# Drives and cautions.
_GATHERING, _WARY = 0.5, 1.5
_GOING, _BOLD = 0.8, 0.6
_JOINING = 0.3
_CLIMBING = 0.6
_FIRING = 0.7  # the share of the drive that is left for one who has a line already


class _Posts(NamedTuple):
    keys: Array
    worth: float  # of the best, less what it costs


def _posts(
    view: View, placed: list[Foe], engaged: list[Foe], figure: Figure, ways: paths.Ways, count: int
) -> _Posts:
    scene, (y, x) = view.scene, np.divmod(ways.keys, ways.width)
    # Once the fight is on, nobody leaves it for somebody else.
    victims = engaged or placed
    lines = (foes.lines_to(scene, foe.figure.at) for foe in victims)
    fallen = scene.board.keys_of(each.at for each in scene.figures if each.down)
    able = np.any([line[y, x] for line in lines], axis=0) & ~np.isin(ways.keys, fallen)
    x, y, keys = x[able], y[able], ways.keys[able]
    if not len(keys):
        return _Posts(keys, 0)
    shots = max(1, estimate.volleys(scene, figure)[0].attacks)
    offers = shots * np.array(vantage.openings(view, victims, figure, x, y))
    marks = [foe.figure.mark for foe in placed]
    drawn = dict(zip(marks, threats.drawn(scene, placed, figure, x, y).rows, strict=True))
    costs = (_ANSWER - _OTHERS) * np.array([drawn[foe.figure.mark] for foe in victims])
    costs += _OTHERS * sum(drawn.values()) + _UNSEEN * suspects.fire(view, figure, x, y)[0]
    costs += (_JOINING_WALK if engaged else _WALK) * ways.lengths[able]
    asked = np.zeros(offers.shape, bool)
    # The game is asked about those that seem best, until they still do.
    while True:
        values = np.where(offers > 0, offers - costs, _NO_POST).round(6)
        best = np.argsort(-values, axis=1, kind="stable")[:, :count]
        victim = np.take_along_axis(values, best, axis=1).sum(axis=1).argmax()
        posts = best[victim][offers[victim, best[victim]] > 0]
        if asked[victim, posts].all() or asked.sum() >= _ASKED:
            return _Posts(keys[posts], values[victim].max())
        for n in posts[~asked[victim, posts]].tolist():
            there = replace(figure, at=(x.item(n), y.item(n)))
            offers[victim, n] = shots * vantage.exact_shot(view, victims[victim], there)
            asked[victim, n] = True


def _leads(view: View, figure: Figure, placed: list[Foe], squad: list[Figure]) -> bool:
    """Whether an attack that begins with it lets most of the squad act before the enemy."""
    marks = {each.mark for each in (*squad, *(foe.figure for foe in placed))}
    order = [mark for mark, _total in view.initiative if mark in marks]

    def delay(first: Figure) -> float:
        late = ((order.index(each.mark) - order.index(first.mark)) % len(order) for each in squad)
        return sum(late) + _FIT * (1 - first.health_left / first.health)

    return delay(figure) == min(map(delay, squad))


def _stays_put(view: View, placed: list[Foe]) -> bool:
    if belief.is_a_race(view):
        goals = zip(view.scene.mission.objectives, view.held, strict=True)
        return any(held and goal.side != view.side for goal, held in goals)
    return any(foe.roams < 1 for foe in placed)


def _haste(view: View, aim: Aim) -> float:
    """The longer nobody has been seen, the less it waits for stragglers or a better chance."""
    quiet = view.round - max([view.stirred or 0, *(ghost.round for ghost in view.ghosts)])
    return max(0, quiet - _QUIET) + _LATE * (1 - aim.patience)


def _flood(view: View, starts: Array, placed: list[Foe], size: int, tolls: Array) -> paths.Ways:
    board = routes.passable(view.scene)
    barred = board.keys_of(foe.figure.at for foe in placed)
    return paths.flooded(board, starts, _FARTHEST, barred, size=size, tolls=tolls.tobytes())


def _way(back: paths.Ways, key: int) -> routes.Route:
    entries = np.flatnonzero(back.keys == key)
    return back.back_from(entries.item(0)) if len(entries) else ()


def _has_a_line(view: View, figure: Figure, engaged: list[Foe]) -> bool:
    return any(game_of(view.scene).sees(view.scene, figure, foe.figure) for foe in engaged)


def _joining(
    view: View, placed: list[Foe], engaged: list[Foe], squad: list[Figure], aim: Aim
) -> Aim:
    """Straight to a post, since the enemy is fighting already or may not wait."""
    board, figure, dug_in = view.scene.board, squad[0], _stays_put(view, placed)
    keys, free = board.keys_of(each.at for each in squad), np.zeros(0, np.uint8)
    out = _flood(view, keys[:1], placed, figure.squares, free)
    posts = _posts(view, placed, engaged, estimate.standing(figure), out, len(squad))
    back = _flood(view, np.setdiff1d(posts.keys, keys[1:]), placed, figure.squares, free)
    if keys[0] not in back.keys or (aim.zone and not dug_in and posts.worth < 0):
        return aim
    remoteness = np.full(board.terrain.size, float(_FARTHEST))
    remoteness[back.keys] = back.lengths
    drive = _JOINING if engaged or posts.worth < 0 else _CLIMBING
    if _has_a_line(view, figure, engaged):
        drive *= _FIRING
    caution = min(aim.caution, _BOLD) if dug_in else aim.caution
    return Aim("advance", _way(back, keys.item(0)), drive, caution, 0, remoteness=remoteness)


def _gathering(view: View, placed: list[Foe], squad: list[Figure], aim: Aim) -> Aim:
    """By a hidden way to the brink of the enemy's sight, and over it once all are there."""
    scene, figure = view.scene, squad[0]
    keys = scene.board.keys_of(each.at for each in squad)
    watched = np.sum([game_of(scene).sight_of(scene, foe.figure) for foe in placed], axis=0)
    tolls = (_TOLL * watched).astype(np.uint8).ravel()
    out = _flood(view, keys, placed, figure.squares, tolls)
    posts = _posts(view, placed, [], estimate.standing(figure), out, len(squad)).keys
    back = _flood(view, np.setdiff1d(posts, keys[1:]), placed, figure.squares, tolls)
    if keys[0] not in back.keys:
        return aim
    remoteness, charged = np.full(len(tolls), float(_FARTHEST)), tolls.astype(float)
    charged[posts] = 0
    remoteness[back.keys] = back.lengths - charged[back.keys]
    ways, pace = [_way(back, key) for key in keys.tolist()], movement.pace(scene, figure)
    ready = [len(way) <= pace or any(watched[y, x] for x, y in way[:_BRINK]) for way in ways]
    haste = _haste(view, aim)
    hurry, leads = 1 + haste / 2, haste > _OUT_OF_TURN or _leads(view, figure, placed, squad)
    if leads and np.mean(ready) + _STRAGGLERS * haste >= _READY:
        key, drive, caution = "advance", _GOING * hurry, _BOLD / hurry
    else:
        key, drive, caution = "gather", _GATHERING * hurry, _WARY
        remoteness += _SHOWING * watched.ravel()
    return Aim(key, ways[0], drive, caution, 0, remoteness=remoteness, tolls=charged)


def _is_missed(view: View, figure: Figure, friends: list[Figure], engaged: list[Foe]) -> bool:
    """Whether the squad's fight needs it at a post."""
    if not (engaged and friends):
        return False
    # Finding posts is slow, and a race brings a crowd to the fight anyway.
    crowd = len(friends) > foes.MOST_FRIENDS
    return not (belief.is_a_race(view) and (crowd or _has_a_line(view, figure, engaged)))


def aim_of(view: View, known: list[Foe], figure: Figure, aim: Aim) -> Aim:
    """The way to a post, or else the aim as it was."""
    scene, placed, wards = view.scene, [foe for foe in known if foe.there], aims.wards(view)
    if not placed or figure.mark in wards or scene.board.terrain.size > belief.LARGE:
        return aim
    dug_in = _stays_put(view, placed)
    needed = aim.key in ("survive", "exit") or aim.prize >= aims.PRESSING
    if needed or not (dug_in or aims.can_be_spared(view, figure, aim)):
        return aim
    friends = [friend for friend in foes.friends_of(scene, figure) if friend.mark not in wards]
    squad = [figure, *attacks.nearest(figure, friends, foes.MOST_FRIENDS)]
    sees, seen = game_of(scene).sees, [foe for foe in placed if foe.belief == 1]
    engaged = [foe for foe in seen if any(sees(scene, each, foe.figure) for each in squad)]
    if dug_in and not engaged:
        return _gathering(view, placed, squad, aim)
    # A climb takes a whole turn, so a roof pays only later; and the foot of a wall is dead ground.
    if dug_in or not scene.board.is_flat or _is_missed(view, figure, friends, engaged):
        return _joining(view, placed, engaged, squad, aim)
    return aim
