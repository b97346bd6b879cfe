"""Bringing a side's knowledge up to date with what its figures see."""

from functools import lru_cache

import numpy as np

from tactics.engine.skirmish.state import Knowledge
from tactics.engine.skirmish.view import Sighting
from tactics.model.board import Board, Mask, Spot, Wall, WallKind, interned, remembered
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import STEPS, Square
from tactics.model.scene import Scene, wound_key
from tactics.rules import game_of
from tactics.sight.line import is_blocked, spot_in_view
from tactics.sight.taken import behind_cover_of

_AROUND = ((0, 0), *STEPS)


@lru_cache(maxsize=32)
def _around(posts: frozenset[Square]) -> set[Square]:
    return {(x + dx, y + dy) for x, y in posts for dx, dy in _AROUND}


class _Lookout:
    """The figures of one side that are on their feet."""

    def __init__(self, scene: Scene, side: str, mover: str | None) -> None:
        self.scene, self.game = scene, game_of(scene)
        self.watchers = {f.mark: f for f in scene.figures if f.side == side and not f.down}
        self.posts = frozenset([watcher.at for watcher in self.watchers.values()])
        self.others = [figure for figure in scene.figures if figure.side != side]
        self.mover = self.watchers.get(mover or "")
        moving = frozenset([self.mover.at] if self.mover else [])
        self.near = _around(self.posts - moving) | _around(moving)

    def _sight(self, watcher: Figure) -> Mask:
        sight = self.game.sight(self.scene, watcher.at)
        return sight & ~behind_cover_of(self.scene, watcher.at) if watcher.ducking else sight

    def _with(self, seen: Mask, watchers: list[Figure]) -> Mask:
        for watcher in watchers:
            seen |= self._sight(watcher)
            seen[watcher.at[1], watcher.at[0]] = True
        return seen

    def visible(self) -> Mask:
        scene, still = self.scene, [w for w in self.watchers.values() if w is not self.mover]

        def together() -> Mask:
            return self._with(np.zeros(scene.board.terrain.shape, bool), still)

        # Those who stand still see the same at every step of a move.
        key = (scene.rules, scene.house.key, *((w.at, w.in_cover) for w in still))
        seen = remembered(scene.board, key, together)
        return self._with(seen.copy(), [self.mover]) if self.mover else seen

    def beside(self, square: Square, posts: frozenset[Square]) -> bool:
        x, y = square
        near = posts.intersection([(x + dx, y + dy) for dx, dy in _AROUND])
        return any(not is_blocked(self.scene.board, at, square) for at in near)

    def felt(self) -> set[str]:
        """Whoever could be walked into is noticed even in the dark, and even behind a body."""
        felt, links, around = set[str](), self.posts, self.near
        while links:
            near = [figure for figure in self.others if figure.at in around]
            found = [f for f in near if f.mark not in felt and self.beside(f.at, links)]
            felt.update(f.mark for f in found)
            links = frozenset(f.at for f in found if f.down or f.side is None)
            around = _around(links)
        return felt


def _ground(
    old: Knowledge, last: Scene, scene: Scene, side: str, posts: frozenset[Square]
) -> Knowledge:
    """A door that swings is noticed from wherever there is a line to it, light or no light."""
    truth, board, wounds = scene.board, old.board, old.wounds
    if board is truth and wounds == scene.wounds:
        return old
    # Whoever has not moved has already looked at all that has not changed.
    looked = last is not scene and last.board is truth
    moved = posts - {f.at for f in last.figures if looked and f.side == side and not f.down}

    def in_view(spot: Spot) -> bool:
        # A door is taken as it stands, so that it is not its own obstacle.
        if isinstance(spot, Wall) and spot.kind == WallKind.DOOR and spot not in truth.walls:
            spot = replace(spot, open=not spot.open)
        eyes = moved if last.wounds.get(spot) == scene.wounds.get(spot) else posts
        return bool(eyes) and spot_in_view(truth, [*eyes], spot)

    if board is not truth:
        changed = np.flatnonzero(board.terrain != truth.terrain).tolist()
        squares = ((key % truth.width, key // truth.width) for key in changed)
        seen = {square: truth.terrain_at(square) for square in squares if in_view(square)}
        walls = board.walls
        if walls != truth.walls:
            # By the closed state, so that both states of a door are learnt together.
            differing = set(walls) ^ set(truth.walls)
            noticed = {wound_key(wall) for wall in differing if in_view(wall)}
            # In place, since even the order of the walls must not tell of an unseen change.
            learnt_walls = [w for w in truth.walls if w in differing and wound_key(w) in noticed]
            fresh = {wound_key(w): w for w in learnt_walls}
            kept = [fresh.pop(wound_key(w), None) if wound_key(w) in noticed else w for w in walls]
            walls = (*filter(None, kept), *fresh.values())
            if noticed and set(walls) == set(truth.walls):
                walls = truth.walls
        if seen or walls != board.walls or _settings(board) != _settings(truth):
            board = interned(truth.changed(terrain=board.painted(seen).terrain, walls=walls))
    if wounds != scene.wounds:
        spots = [s for s in {**wounds, **scene.wounds} if wounds.get(s) != scene.wounds.get(s)]
        learnt = {spot: scene.wounds.get(spot, 0) for spot in spots if in_view(spot)}
        wounds = {spot: taken for spot, taken in {**wounds, **learnt}.items() if taken}
    same = board is old.board and wounds == old.wounds
    return old if same else replace(old, board=board, wounds=wounds)


def _settings(board: Board) -> object:
    return board.light, board.lamps, board.metres_per_square


def _as_witnessed(figure: Figure, old: Knowledge, last: Scene, mover: str | None) -> Figure:
    """Its course counts only the steps that were seen, or it would lead back to where it hid."""
    before = old.in_sight.get(figure.mark)
    if before and last.by_mark.get(figure.mark) is figure:
        return before
    x, y = before.course if before else (0, 0)
    if before and figure.mark == mover:
        x, y = x + figure.at[0] - before.at[0], y + figure.at[1] - before.at[1]
    return figure if figure.course == (x, y) else replace(figure, course=(x, y))


def _witnesses(
    old: Knowledge, lookout: _Lookout, visible: Mask, mover: str | None
) -> dict[str, str]:
    """For each figure of another side that is seen, somebody who sees it."""
    scene, watchers, sees = lookout.scene, lookout.watchers, lookout.game.sees
    # Where figures hide nobody, a step changes only who sees the mover, and whom it sees.
    steady = mover is not None and not lookout.game.figures_hide
    seen_by, others = dict(old.seen_by if steady else {}), lookout.others
    if mover and steady and not lookout.mover:
        others = [scene.by_mark[mover]]
    for figure in others:
        before = old.seen_by.get(figure.mark, "")
        if steady and before and mover not in (before, figure.mark):
            continue
        seen_by.pop(figure.mark, None)
        if steady and lookout.mover and not before:
            able = [lookout.mover]
        else:
            able = [*filter(None, [watchers.get(before)]), *watchers.values()]
        # Nobody is seen on ground that is out of sight; but for who ducks, `visible` is only rough.
        if not visible.item(figure.at[1], figure.at[0]):
            able = [watcher for watcher in able if watcher.in_cover]
        if able and (witness := next((w for w in able if sees(scene, w, figure)), None)):
            seen_by[figure.mark] = witness.mark
    return seen_by


def _unnoticed(old: Knowledge, scene: Scene, side: str, mover: Figure) -> bool:
    """A quick test that spares most steps of other sides the whole look round."""
    (x, y), game = mover.at, game_of(scene)
    if mover.side == side or mover.mark in old.in_sight or game.figures_hide:
        return False
    if old.trail.visible.item(y, x):
        return False
    return not any(
        (f.side == side and f.in_cover and game.sees(scene, f, mover))
        or (-2 < f.at[0] - x < 2 and -2 < f.at[1] - y < 2)
        for f in scene.figures
        if f.side == side or f.mark in old.in_sight
    )


def updated(
    old: Knowledge, last: Scene, scene: Scene, side: str, round_: int, mover: str | None
) -> Knowledge:
    """`old` was up to date with `last`. With a `mover`, one step of it is all that has changed."""
    if mover and _unnoticed(old, scene, side, scene.by_mark[mover]):
        return old
    lookout, trail, news, ground = _Lookout(scene, side, mover), old.trail, False, old
    if lookout.mover or not mover:
        ground = _ground(old, last, scene, side, lookout.posts)
        trail, news = trail.seeing(lookout.visible(), round_)
    seen_by = _witnesses(old, lookout, trail.visible, mover)
    noticed = lookout.felt().union(seen_by)
    in_sight = {
        f.mark: _as_witnessed(f, old, last, mover) for f in lookout.others if f.mark in noticed
    }
    # Whoever was seen to leave the board, or has joined this side, leaves no last position.
    lost = [f for m, f in old.in_sight.items() if m not in in_sight and m in scene.by_mark]
    sightings = {**old.last_seen, **{figure.mark: Sighting(figure, round_) for figure in lost}}
    last_seen = {
        mark: sighting
        for mark, sighting in sightings.items()
        if not (mark in in_sight or (mark in scene.by_mark and scene.by_mark[mark].side == side))
        # A last known position holds until somebody has gone there to look.
        and not ((at := sighting.figure.at) in lookout.near and lookout.beside(at, lookout.posts))
    }
    # Somebody who falls while in sight is seen to fall, whatever hides the body.
    for figure in (scene.by_mark[each.mark] for each in lost):
        if figure.down and figure.side != side:
            last_seen[figure.mark] = Sighting(_as_witnessed(figure, old, last, mover), round_)
    unchanged = ground is old and trail is old.trail and seen_by == old.seen_by
    if unchanged and in_sight == old.in_sight and last_seen == old.last_seen:
        return old
    spotted = in_sight.keys() - old.in_sight.keys()
    forgotten = {*old.in_sight, *old.last_seen} - {*in_sight, *last_seen}
    return Knowledge(
        ground.board,
        ground.wounds,
        trail,
        old.sides.union(f.side for f in in_sight.values() if f.side)
        if not mover or spotted
        else old.sides,
        in_sight,
        old.last_seen if last_seen == old.last_seen else last_seen,
        old.met | spotted if spotted else old.met,
        old.discoveries + bool(news or spotted or forgotten),
        old.seen_by if seen_by == old.seen_by else seen_by,
    )
