"""Bringing a side's knowledge up to date with what its figures see."""

from collections.abc import Mapping

import numpy as np

from tactics.engine.events import Attacked
from tactics.engine.skirmish.lookout import Lookout, squares_of
from tactics.engine.skirmish.state import Knowledge
from tactics.engine.skirmish.view import Sighting
from tactics.model.board import Board, Mask, Spot, Wall, WallKind, interned
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Edition, Scene, wound_key
from tactics.model.weapon import WeaponKind
from tactics.rules import game_of
from tactics.rules.verdict import Blow
from tactics.sight.field import field_of_fire
from tactics.sight.line import spot_in_view


def _ground(
    old: Knowledge, last: Scene, scene: Scene, side: str, posts: frozenset[Square]
) -> Knowledge:
    """A door that swings is noticed from wherever there is a line to it, light or no light."""
    truth, board, wounds = scene.board, old.board, old.wounds
    if board is truth and wounds == scene.wounds:
        return old
    # Whoever has not moved has already looked at all that has not changed.
    looked = last is not scene and last.board is truth
    moved = posts - squares_of(f for f in last.figures if looked and f.side == side and not f.down)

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
    old: Knowledge, lookout: Lookout, visible: Mask, mover: str | None
) -> dict[str, str]:
    """For each figure of another side that is seen, somebody who sees it."""
    scene, watchers, sees = lookout.scene, lookout.watchers, lookout.game.sees
    # Where figures hide nobody, a step changes only who sees the mover, and whom it sees.
    steady = mover is not None and not lookout.game.figures_hide
    seen_by, others = dict(old.seen_by if steady else {}), lookout.others
    if mover and steady and not lookout.mover:
        others = [] if scene.by_mark[mover].hidden else [scene.by_mark[mover]]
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
        if figure.squares == 1 and not visible.item(figure.at[1], figure.at[0]):
            able = [watcher for watcher in able if watcher.in_cover]
        if able and (witness := next((w for w in able if sees(scene, w, figure)), None)):
            seen_by[figure.mark] = witness.mark
    return seen_by


def _unnoticed(old: Knowledge, scene: Scene, side: str, mover: Figure) -> bool:
    """A quick test that spares most steps of other sides the whole look round."""
    (x, y), game = mover.at, game_of(scene)
    if mover.side == side or mover.mark in old.in_sight or game.figures_hide:
        return False
    if mover.squares > 1 or old.trail.visible.item(y, x):
        return False
    return not any(
        (f.side == side and f.in_cover and game.sees(scene, f, mover))
        or (-2 < f.at[0] - x < 2 and -2 < f.at[1] - y < 2)
        or f.squares > 1
        for f in scene.figures
        if f.side == side or f.mark in old.in_sight
    )


def _lost(figure: Figure, old: Knowledge, last: Scene, round_: int, walker: str | None) -> Sighting:
    witness = last.by_mark.get(old.seen_by.get(figure.mark, ""))
    return Sighting(
        figure, round_, left=figure.mark == walker, seen_from=witness.at if witness else None
    )


def _movers(old: Knowledge, in_sight: Mapping[str, Figure], walker: str | None) -> frozenset[str]:
    moved = {walker} & {*old.in_sight, *in_sight} if walker else set()
    for mark in in_sight.keys() & old.last_seen.keys():
        if not (before := old.last_seen[mark]).flash and before.figure.at != in_sight[mark].at:
            moved.add(mark)
    return old.movers if moved <= old.movers else old.movers | moved


def _middle(posts: frozenset[Square]) -> Square | None:
    return (
        (sum(x for x, _y in posts) // len(posts), sum(y for _x, y in posts) // len(posts))
        if posts
        else None
    )


def updated(
    old: Knowledge, last: Scene, scene: Scene, side: str, round_: int, mover: str | None
) -> Knowledge:
    """`old` was up to date with `last`. With a `mover`, one step of it is all that has changed."""
    walker = mover
    if mover and scene.by_mark[mover].lamp_m:
        mover = None  # its light changes what everybody sees
    if mover and _unnoticed(old, scene, side, scene.by_mark[mover]):
        return old
    lookout, trail, news, ground = Lookout(scene, side, mover), old.trail, False, old
    if lookout.mover or not mover:
        ground = _ground(old, last, scene, side, lookout.posts)
        trail, news = trail.seeing(lookout.visible(), round_)
    seen_by = _witnesses(old, lookout, trail.visible, mover)
    noticed = lookout.felt().union(seen_by)
    in_sight = {
        f.mark: _as_witnessed(f, old, last, walker) for f in lookout.others if f.mark in noticed
    }
    # Whoever left the board in sight, was hidden or has joined this side leaves no last position.
    lost = [f for m, f in old.in_sight.items() if m not in in_sight and m in scene.by_mark]
    lost = [figure for figure in lost if not scene.by_mark[figure.mark].hidden]
    sightings = {**old.last_seen, **{f.mark: _lost(f, old, last, round_, walker) for f in lost}}
    last_seen = {
        mark: sighting
        for mark, sighting in sightings.items()
        if not (mark in in_sight or (mark in scene.by_mark and scene.by_mark[mark].side == side))
        # A last known position holds until somebody has gone there to look.
        and not lookout.next_to(sighting.figure)
    }
    # Somebody who falls while in sight is seen to fall, whatever hides the body.
    for figure in (scene.by_mark[each.mark] for each in lost):
        if figure.down and figure.side != side:
            last_seen[figure.mark] = Sighting(_as_witnessed(figure, old, last, walker), round_)
    burning = frozenset(
        each.source
        for each in scene.burning
        if each.source in old.burning or ((lookout.mover or not mover) and lookout.notices(each))
    )
    glow = lookout.glow(trail.visible, noticed, burning)
    unchanged = (
        (burning, glow) == (old.burning, old.glow)
        and ground is old
        and trail is old.trail
        and seen_by == old.seen_by
    )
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
        burning,
        _movers(old, in_sight, walker),
        old.home or _middle(lookout.posts),
        old.glow if glow == old.glow else glow,
    )


def flashed(known: Knowledge, scene: Scene, side: str, event: Attacked, round_: int) -> Knowledge:
    """A firearm gives its square away to whoever has a line to it, whatever the light or smoke."""
    attack, shooter = event.attack, event.attack.shooter
    ruled = scene.options.muzzle_flash and scene.edition >= Edition.MUZZLE_FLASH
    fired = attack.weapon.kind is WeaponKind.FIREARM and not isinstance(attack, Blow)
    if not (ruled and fired) or shooter.side == side or shooter.mark in known.in_sight:
        return known
    origin = attack.origin
    field = field_of_fire(scene.board, origin)
    if not any(field[y, x] for x, y in Lookout(scene, side, None).posts):
        return known
    earlier = known.last_seen.get(shooter.mark)
    guess = replace(scene.stand_in(origin, shooter.mark), side=shooter.side)
    if earlier and not earlier.figure.down:
        guess = replace(earlier.figure, at=origin, squares=1)
    last_seen = {**known.last_seen, shooter.mark: Sighting(guess, round_, flash=True)}
    return replace(known, last_seen=last_seen, discoveries=known.discoveries + 1)
