"""Bringing a side's knowledge up to date with what its figures see."""

from collections.abc import Iterable, Mapping
from operator import attrgetter

import numpy as np

from tactics.engine.events import Attacked
from tactics.engine.skirmish.lookout import (
    Lookout,
    around,
    ring,
    sees_otherwise,
    squares_of,
    stands_out,
)
from tactics.engine.skirmish.state import Knowledge
from tactics.engine.skirmish.view import Sighting
from tactics.games import game_of
from tactics.games.verdict import Blow
from tactics.model.board import Board, Mask, Spot, Wall, WallKind, interned, remembered
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Scene, wound_key
from tactics.model.secret_doors import disguised, place, secrets
from tactics.model.variants import in_force
from tactics.model.weapon import WeaponKind
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire
from tactics.sight.index import clear, grown
from tactics.sight.line import spot_in_view

_AROUND = attrgetter("rules", "house.key", "options", "burning")
_TALLIES = "ammo", "reloads", "wounds", "attacks_made", "reacted"


def _new_posts(last: Scene, lookout: Lookout) -> frozenset[Square]:
    if lookout.mover and lookout.mover.squares == 1:  # it has just stepped onto a free square
        return frozenset([lookout.mover.at])
    return lookout.posts - squares_of(
        f for f in last.figures if f.side == lookout.side and not f.down
    )


def _differing(board: Board, truth: Board) -> list[Square]:
    def compare() -> Array:
        return np.argwhere(board.terrain != truth.terrain)

    return [(x, y) for y, x in remembered(board, truth.identity, compare).tolist()]


def _heights(board: Board, lookout: Lookout, eyes: frozenset[Square]) -> bytes:
    """As they are remembered, but as they are wherever they are in view."""
    truth = lookout.scene.board
    if board.heights == truth.heights or not eyes:
        return board.heights
    in_view, differing = lookout.visible(), board.ground != truth.ground
    for post in eyes:
        in_view |= field_of_fire(truth, post)
    plain = disguised(truth, lookout.scene.house)
    for y, x in np.argwhere(differing & grown(in_view) & ~clear(truth)).tolist():
        in_view[y, x] = spot_in_view(plain, [*eyes], (x, y))
    if not (differing & in_view).any():
        return board.heights
    return board.with_ground(np.where(in_view, truth.ground, board.ground)).heights


def _ground(old: Knowledge, last: Scene, lookout: Lookout) -> Knowledge:
    """A door that swings is noticed from wherever there is a line to it, light or no light."""
    scene = lookout.scene
    truth, board, wounds = scene.board, old.board, old.wounds
    if board is truth and wounds == scene.wounds:
        return old
    # Whoever has not moved has already looked at all that has not changed.
    looked = last is not scene and last.board is truth
    moved = _new_posts(last, lookout) if looked else lookout.posts

    # A secret door is noticed together with the door that it becomes, or that it was.
    hiding = {door.points: place(each, door) for each in (board, truth) for door in secrets(each)}
    standing = {wall.points: wall for wall in truth.walls} if hiding else {}

    def in_view(spot: Spot) -> bool:
        # A door is taken as it stands, so that it is not its own obstacle.
        if isinstance(spot, Wall) and spot.kind == WallKind.DOOR and spot not in truth.walls:
            spot = replace(spot, open=not spot.open)
        eyes = moved if last.wounds.get(spot) == scene.wounds.get(spot) else lookout.posts
        if isinstance(spot, Wall) and spot.points in hiding:
            at = hiding[spot.points]
            spot = standing.get(spot.points, spot) if isinstance(at, Wall) else at
        plain = truth if isinstance(spot, Wall) or not hiding else disguised(truth, scene.house)
        return bool(eyes) and spot_in_view(plain, [*eyes], spot)

    if board is not truth:
        seen = {at: truth.terrain_at(at) for at in _differing(board, truth) if in_view(at)}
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
        heights = _heights(board, lookout, moved)
        changed = seen or walls != board.walls or heights != board.heights
        if changed or _settings(board) != _settings(truth):
            terrain, props = board.painted(seen).terrain, board.props_after(seen, truth)
            board = interned(
                truth.changed(terrain=terrain, walls=walls, props=props, heights=heights)
            )
    if wounds != scene.wounds:
        spots = [s for s in {**wounds, **scene.wounds} if wounds.get(s) != scene.wounds.get(s)]
        learnt = {spot: scene.wounds.get(spot, 0) for spot in spots if in_view(spot)}
        wounds = {spot: taken for spot, taken in {**wounds, **learnt}.items() if taken}
    same = board is old.board and wounds == old.wounds
    return old if same else replace(old, board=board, wounds=wounds)


def _settings(board: Board) -> object:
    return board.light, board.lamps, board.metres_per_square, board.tops


def _as_witnessed(figure: Figure, old: Knowledge, last: Scene, mover: str | None) -> Figure:
    """Its course counts only the steps that were seen, or it would lead back to where it hid.

    Nor does it count attacks that were made out of sight, or tell whether it has reacted.
    """
    before = old.in_sight.get(figure.mark)
    if before and last.by_mark.get(figure.mark) is figure:
        return before
    x, y = before.course if before else (0, 0)
    if before and figure.mark == mover:
        x, y = x + figure.at[0] - before.at[0], y + figure.at[1] - before.at[1]
    attacks, was = 0, last.by_mark.get(figure.mark)
    if before and was and figure.attacks_made:
        attacks = max(0, before.attacks_made + figure.attacks_made - was.attacks_made)
    if (figure.course, figure.attacks_made, figure.reacted) == ((x, y), attacks, False):
        return figure
    return replace(figure, course=(x, y), attacks_made=attacks, reacted=False)


def _clear_of(step: Iterable[Figure], one: Figure, other: Figure) -> bool:
    """Whether a step keeps out of the rectangle that holds every line between two figures."""
    (x, y), (u, v), size = one.at, other.at, max(one.squares, other.squares)
    left, right = (x, u + size) if x < u else (u, x + size)
    top, bottom = (y, v + size) if y < v else (v, y + size)
    for mover in step:
        if (
            left - mover.squares < mover.at[0] < right
            and top - mover.squares < mover.at[1] < bottom
        ):
            return False
    return True


def _looks_the_same(last: Scene, scene: Scene) -> bool:
    """Whether nothing has changed but what has no bearing on sight, as after most shots."""
    if last is scene or len(last.figures) != len(scene.figures):
        return False
    if last.board is not scene.board or _AROUND(last) != _AROUND(scene):
        return False
    for was, figure in zip(last.figures, scene.figures, strict=True):
        if was is not figure:
            tallies = {name: getattr(figure, name) for name in _TALLIES}
            if was.down != figure.down or replace(was, **tallies) != figure:
                return False
    return True


def _witnesses(
    old: Knowledge, last: Scene, lookout: Lookout, visible: Mask, mover: str | None
) -> dict[str, str]:
    """For each figure of another side that is seen, somebody who sees it."""
    scene, watchers, sees = lookout.scene, lookout.watchers, lookout.game.sees
    if not mover and _looks_the_same(last, scene) and np.array_equal(visible, old.trail.visible):
        return dict(old.seen_by)
    # Where figures hide nobody, a step changes only who sees the mover, and whom it sees.
    steady = mover is not None and not lookout.game.figures_hide
    seen_by = dict(old.seen_by if steady else {})
    others: Iterable[Figure] = lookout.others.values()
    if steady and lookout.mover:
        witness_of, in_view = old.seen_by.get, visible.item
        odd_eyes = sees_otherwise(scene.board, lookout.mover)
        others = [
            f
            for f in others
            if (known := witness_of(f.mark)) == mover
            or (not known and (odd_eyes or in_view(f.at[1], f.at[0]) or stands_out(scene.board, f)))
        ]
    elif mover and steady:
        others = [] if scene.by_mark[mover].hidden else [scene.by_mark[mover]]
    step = (last.by_mark[mover], scene.by_mark[mover]) if mover else ()
    for figure in others:
        before = old.seen_by.get(figure.mark, "")
        seen_by.pop(figure.mark, None)
        witness = watchers.get(before)
        if step and witness and _clear_of(step, witness, figure):
            seen_by[figure.mark] = before
            continue
        # Nobody ordinary is seen on ground that is out of sight. For a watcher who is not, or
        # has taken cover, `visible` is only an estimate, so that one is asked all the same.
        shows = visible.item(figure.at[1], figure.at[0]) or stands_out(scene.board, figure)
        if only := lookout.mover if steady and not before else None:
            witness = only
        asked = witness and (shows or witness.in_cover or sees_otherwise(scene.board, witness))
        if not (witness and asked and sees(scene, witness, figure)):
            able = () if only else lookout.might_see(figure, on_visible_ground=shows)
            witness = next((w for w in able if sees(scene, w, figure)), None)
        if witness:
            seen_by[figure.mark] = witness.mark
    return seen_by


def _unnoticed(old: Knowledge, scene: Scene, side: str, mover: Figure) -> bool:
    """A quick test that spares most steps of other sides the whole look round."""
    (x, y), game = mover.at, game_of(scene)
    if mover.side == side or mover.mark in old.in_sight or game.figures_hide:
        return False
    if stands_out(scene.board, mover) or old.trail.visible.item(y, x):
        return False
    near = ring(mover.at)
    return not any(
        (f.side == side and f.in_cover and game.sees(scene, f, mover))
        or f.at in near
        or stands_out(scene.board, f)
        for f in scene.figures
        if f.side == side or f.mark in old.in_sight
    )


def _lost(figure: Figure, old: Knowledge, last: Scene, round_: int, walker: str | None) -> Sighting:
    witness = last.by_mark.get(old.seen_by.get(figure.mark, ""))
    return Sighting(
        figure, round_, left=figure.mark == walker, seen_from=witness.at if witness else None
    )


def _stirs(old: Knowledge, in_sight: Mapping[str, Figure], walker: str | None) -> bool:
    return walker in old.in_sight or walker in in_sight


def _middle(posts: frozenset[Square]) -> Square | None:
    return (
        (sum(x for x, _y in posts) // len(posts), sum(y for _x, y in posts) // len(posts))
        if posts
        else None
    )


def _last_seen(
    old: Knowledge, lookout: Lookout, in_sight: Mapping[str, Figure], new: Mapping[str, Sighting]
) -> dict[str, Sighting]:
    watchers, fallen, near = lookout.watchers, lookout.fallen, around(lookout.posts)
    return {
        mark: sighting
        for mark, sighting in {**old.last_seen, **new}.items()
        if not (mark in in_sight or mark in watchers or mark in fallen)
        # A last known position holds until somebody has gone there to look.
        and not (
            ((figure := sighting.figure).at in near or figure.squares > 1)
            and lookout.beside(figure, lookout.posts)
        )
    }


def updated(
    old: Knowledge,
    last: Scene,
    scene: Scene,
    side: str,
    round_: int,
    mover: str | None,
    revealed: str = "",
) -> Knowledge:
    """`old` was up to date with `last`. With a `mover`, its step is all that has changed."""
    walker = mover
    if mover and scene.by_mark[mover].lamp_m:
        mover = None  # its light changes what everybody sees
    if mover and _unnoticed(old, scene, side, scene.by_mark[mover]):
        return old
    lookout, trail, news, ground = in_force(Lookout)(scene, side, mover), old.trail, False, old
    if lookout.mover or not mover:
        ground = _ground(old, last, lookout)
        trail, news = trail.seeing(lookout.visible(), round_)
    seen_by = _witnesses(old, last, lookout, trail.visible, mover)
    noticed = lookout.felt(seen_by).union(
        seen_by, lookout.through_curtains([*old.in_sight, revealed])
    )
    in_sight = {
        mark: (walker and mark != walker and old.in_sight.get(mark))
        or _as_witnessed(figure, old, last, walker)
        for mark, figure in lookout.others.items()
        if mark in noticed
    }
    # Whoever left the board in sight, was hidden or has joined this side leaves no last position.
    lost = [f for m, f in old.in_sight.items() if m not in in_sight and m in scene.by_mark]
    lost = [figure for figure in lost if not scene.by_mark[figure.mark].hidden]
    sightings = {figure.mark: _lost(figure, old, last, round_, walker) for figure in lost}
    last_seen = _last_seen(old, lookout, in_sight, sightings)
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
    # Whoever was not spotted was known before, so the numbers tell whether anybody is forgotten.
    forgotten = len(in_sight) + len(last_seen) < len(old.in_sight) + len(old.last_seen)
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
        round_ if _stirs(old, in_sight, walker) else old.stirred,
        old.home or _middle(lookout.posts),
        old.glow if glow == old.glow else glow,
    )


def flashed(known: Knowledge, scene: Scene, side: str, event: Attacked, round_: int) -> Knowledge:
    """A firearm gives its square away to whoever has a line to it, whatever the light or smoke."""
    attack, shooter = event.attack, event.attack.shooter
    fired = attack.weapon.kind is WeaponKind.FIREARM and not isinstance(attack, Blow)
    unseen = shooter.side != side and shooter.mark not in known.in_sight
    if not (scene.options.muzzle_flash and fired and unseen):
        return known
    origin = attack.origin
    if not in_force(Lookout)(scene, side, None).sees_flash(origin):
        return known
    earlier = known.last_seen.get(shooter.mark)
    guess = replace(scene.stand_in(origin, shooter.mark), side=shooter.side)
    if earlier and not earlier.figure.down:
        guess = replace(earlier.figure, at=origin, squares=1)
    last_seen = {**known.last_seen, shooter.mark: Sighting(guess, round_, flash=True)}
    sides = known.sides.union(filter(None, [shooter.side]))
    return replace(known, sides=sides, last_seen=last_seen, discoveries=known.discoveries + 1)
