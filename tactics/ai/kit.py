"""Grenades, sidearms, doors and blind fire: what each would be worth just now.

A worth is in points of health, like that of a shot.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tactics.ai import aims, attacks, blasts, budget, estimate, foes
from tactics.ai.belief import Foe
from tactics.ai.choice import because
from tactics.engine.apply import swung
from tactics.engine.skirmish import commands, movement
from tactics.engine.skirmish.report import Why
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.games.common import drawn
from tactics.games.grenades import on_belt
from tactics.games.odds import odds
from tactics.games.turns import Act
from tactics.games.verdict import Shot
from tactics.model.board import Light, interned
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import Square, between, centre, square_at
from tactics.model.heights import MILLIMETRES
from tactics.model.kit import Burning
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.model.weapon import GrenadeEffect, Weapon
from tactics.sight.field import field_of_fire, within
from tactics.sight.index import where
from tactics.sight.light import light_at

SPENT = 0.6  # a grenade that is thrown is gone
_SCREEN = 0.6  # the share of its gain that smoke or a shut door keeps, since enemies walk round
_UNHIT = 0.6  # for each round without a sign of life, since nobody is told what blind fire does
_MARGIN = 1.25  # or two weapons of like worth would be changed for ever
_FREE_CHANGE = 0.1  # the share of a gain that lasts, where the next turn could change for free
_FIDGETING = 0.02
_MOST = 3  # enemies that are aimed at, and landing squares that are tried for each


class Use(NamedTuple):
    worth: float
    order: commands.Throw | commands.Fire | commands.Deed
    why: Why
    screens: bool = False  # it cuts the side's own lines too


def _squares(scene: Scene, a: Square, b: Square) -> float:
    board, count = scene.board, game_of(scene).measure.count
    level = float(count(abs(a[0] - b[0]), abs(a[1] - b[1])))
    if not (board.heights and board.holds(b)):
        return level
    rise = board.ground_at(a) - board.ground_at(b)
    return float(count(level, abs(float(rise / board.metres_per_square))))


def rate(scene: Scene, shooter: Figure, target: Figure) -> float:
    """What a whole turn's fire would be worth, if there were a line."""
    distance = np.array([_squares(scene, shooter.at, target.at)])
    worth = estimate.shot_worth(scene, shooter, target, distance, np.array([False]))[0]
    area = estimate.area_worth(scene, shooter, target, distance)[0]
    return float(max(area, worth * estimate.volleys(scene, shooter)[0].attacks))


def blows(scene: Scene, attacker: Figure, target: Figure, walk: float = 0) -> float:
    """What a whole turn's would be worth, after a walk of so many squares."""
    count = estimate.after_walking(estimate.volleys(scene, attacker, blows=True), np.array([walk]))
    return float(count[0]) * estimate.blow_worth(scene, attacker, target)


def _balance(scene: Scene, side: str | None, known: list[Foe]) -> float:
    """How much more the enemies' next turns would do than ours, as the lines stand."""
    game, squad = game_of(scene), [f for f in scene.figures if f.side == side and not f.down][:8]
    enemies = [foe.figure for foe in known if foe.belief == 1]

    def volley(shooters: list[Figure], targets: list[Figure]) -> float:
        return sum(
            max(
                (rate(scene, one, other) for other in targets if game.sees(scene, one, other)),
                default=0,
            )
            for one in shooters
        )

    # Half of ours act before theirs do, and can move to find another line.
    return volley(enemies, squad) - 0.6 * volley(squad, enemies)


def _landings(scene: Scene, figure: Figure, grenade: Weapon, near: Square) -> list[Square]:
    """In reach of the thrower, and nearest the square that is to be reached."""
    board = scene.board
    able = field_of_fire(board, near) & within(board, centre(near), grenade.radius_m)
    x, y = where(able & field_of_fire(board, figure.at))
    far = np.hypot(x - figure.at[0], y - figure.at[1]) * float(board.metres_per_square)
    far = np.hypot(far, (board.ground[y, x] - board.ground[figure.at[::-1]]) / MILLIMETRES)
    ranks = np.where(
        far <= float(grenade.range_m or math.inf), np.hypot(x - near[0], y - near[1]), np.inf
    )
    return [
        (int(x[n]), int(y[n]))
        for n in np.argsort(ranks, kind="stable")[:_MOST]
        if ranks[n] < np.inf
    ]


def blast_throws(scene: Scene, figure: Figure, grenade: Weapon, known: list[Foe]) -> Iterator[Use]:
    for worth, at, enemies in blasts.throws(scene, figure, grenade, known):
        why = because("blast", enemies=enemies)
        yield Use(worth - SPENT, commands.Throw(figure.mark, grenade.name, at), why)


def _smokes(scene: Scene, figure: Figure, grenade: Weapon, known: list[Foe]) -> Iterator[Use]:
    if (losing := _balance(scene, figure.side, known)) <= 0:
        return
    for share in (0.5, 0.2, 0):
        at = square_at(between(centre(figure.at), centre(known[0].figure.at), share))
        cloud = Burning(GrenadeEffect.SMOKE, at, grenade.radius_m, grenade.rounds)
        after = _balance(replace(scene, burning=(*scene.burning, cloud)), figure.side, known)
        throw = commands.Throw(figure.mark, grenade.name, at)
        yield Use(_SCREEN * (losing - after) - SPENT, throw, because("smoke"), screens=True)


def _flares(scene: Scene, figure: Figure, grenade: Weapon, known: list[Foe]) -> Iterator[Use]:
    for foe in known[:_MOST]:
        if foe.there and foe.belief < 1 and light_at(scene, foe.figure.at) is Light.DARK:
            for at in _landings(scene, figure, grenade, foe.figure.at):
                throw = commands.Throw(figure.mark, grenade.name, at)
                lit_too = (
                    math.dist(at, figure.at) * scene.board.metres_per_square <= 2 * grenade.radius_m
                )
                worth = foe.belief * rate(scene, figure, foe.figure) * (0.4 if lit_too else 1)
                yield Use(worth - SPENT, throw, because("flare"))


def rearmed(scene: Scene, figure: Figure) -> list[Figure]:
    """With each of its other weapons in hand."""
    names = dict.fromkeys(stowed.weapon for stowed in figure.carries)
    return [armed for name in names if (armed := drawn(scene, figure, name))]


def changes_freely(scene: Scene, figure: Figure) -> bool:
    """Whether a turn's first change of weapon takes no action."""
    cost = game_of(scene).turns.cost(scene, figure, budget.whole(scene, figure), Act.DRAW)
    return not (cost.actions or cost.refusal)


def sidearms(scene: Scene, figure: Figure, known: list[Foe]) -> Iterator[Use]:
    """The weapons that would do more against the nearest enemy, and what later turns gain."""
    if not (others := rearmed(scene, figure)):
        return
    target = known[0].figure if known else scene.stand_in((figure.at[0] + 8, figure.at[1]))
    beside = scene.board.adjacent(figure.body, target.body)
    walk = 0 if beside else max(1, _squares(scene, figure.at, target.at) - figure.squares)
    free = changes_freely(scene, figure)
    dark = bool(known) and light_at(scene, target.at) is Light.DARK

    def worth(holder: Figure) -> float:
        near = known and (beside or free or dark)
        shots = 0 if dark else rate(scene, holder, target)
        return max(shots, blows(scene, holder, target, walk) if near else 0)

    for armed in others:
        # Where changing costs nothing, one that seems a little worse may be the one for this turn.
        gain = worth(armed) - (1 if free else _MARGIN) * worth(figure)
        if gain > 0 or (free and known and worth(armed) > worth(figure) / _MARGIN**2):
            lasting = _FREE_CHANGE * gain - _FIDGETING if free else gain
            yield Use(lasting, commands.Draw(armed.weapon or ""), because("draw"))


def _blind(view: View, figure: Figure, known: list[Foe]) -> Iterator[Use]:
    scene, game = view.scene, game_of(view.scene)
    if not (game.blind_fire and attacks.loaded(scene, figure)):
        return
    sight = game.sight_of(scene, figure)
    ages = {ghost.figure.mark: view.round - ghost.round for ghost in view.ghosts}
    for foe in known[:_MOST]:
        x, y = at = foe.figure.at
        unseen = (
            foe.there and foe.belief < 1 and not (sight[y, x] or scene.in_the_way(foe.figure, at))
        )
        # A door can be shot through; a wall is not worth the working out.
        if (
            unseen
            and foes.field(replace(scene, board=movement.with_doors_open(scene.board)), at)[
                figure.at[::-1]
            ]
        ):
            shot = game.assess(scene.with_figure(foe.figure), Shot(figure, foe.figure, True))
            fire = commands.Fire(figure.mark, at, blind=True)
            standing = foe.belief * _UNHIT ** ages.get(foe.figure.mark, 0)
            yield Use(standing * estimate.worth(odds(shot)), fire, because("blind"))


def _doors(scene: Scene, figure: Figure, known: list[Foe]) -> Iterator[Use]:
    if not (known and known[0].belief == 1):
        return
    for door in movement.doors_of(scene.board, figure):
        if scene.board.terrain_at(door) is Terrain.OPEN_DOOR:
            shut = replace(scene, board=interned(swung(scene.board, door)))
            gain = _balance(scene, figure.side, known) - _balance(shut, figure.side, known)
            yield Use(_SCREEN * gain, commands.UseDoor(door), because("close_door"), screens=True)


_THROWS = {
    GrenadeEffect.BLAST: blast_throws,
    GrenadeEffect.SMOKE: _smokes,
    GrenadeEffect.FLARE: _flares,
}


def uses(view: View, figure: Figure, known: list[Foe]) -> list[Use]:
    scene = view.scene
    found = [*_blind(view, figure, known), *_doors(scene, figure, known)]
    for grenade in dict.fromkeys(on_belt(scene, figure)) if known else ():
        assert grenade.effect is not None
        found += _THROWS[grenade.effect](scene, figure, grenade, known)
    # Whoever cuts the lines leaves a zone to the enemy, unless it is held already.
    screening = not aims.wants_a_zone(view)
    return [use for use in found if use.worth > 0 and (screening or not use.screens)]
