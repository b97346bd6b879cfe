"""What an attack is worth, for many squares at once. The game itself supplies every figure."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tactics.ai import aiming, budget
from tactics.games import game_of
from tactics.games.areas import areas_of
from tactics.games.common import carried, rounds_left
from tactics.games.contest import Contest
from tactics.games.melee import assess_blow
from tactics.games.odds import Odds, odds, on_a_hit
from tactics.games.turns import Act, Cost, Turn
from tactics.games.verdict import Blow, Shot
from tactics.model.board import Board, remembered
from tactics.model.copying import replace
from tactics.model.derived import derived
from tactics.model.figure import Figure, Stance
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.model.weapon import Weapon
from tactics.sight.directions import Array

T = TypeVar("T")

DOWN = 7.0  # in points of health: what downing somebody is worth beyond the damage
_ASIDE = ("name", "side", "ammo", "reloads", "wounds", "initiative", "invisible", "in_cover")
_ASIDE_TOO = ("squares", "lamp_m", "hidden", "notes", "reacted", "attacks_made")
_OWED = 0.75  # what an attack counts for, at least, when the next turn must pay the rest
_MOST_ATTACKS = 12
_USUAL = 6  # squares between two who shoot at each other
_NOT_SAVED = 0.75  # roughly, the share of an area's damage that is taken
_MARKS = (1, 2, 3, 4, 6, 9, 11, 14, 17, 21, 25, 30, 40, 60, 90)
_ALWAYS_TRIED = 0, 1, 6, 12, 14  # of the marks, since a weapon may also have a least range
_DISTANCES = np.array([1.5, *_MARKS[1:]])  # a diagonal neighbour is adjacent too
_DEGREES = Terrain.FLOOR, Terrain.WAIST_HIGH, Terrain.CHEST_HIGH


def worth(chances: Odds) -> float:
    return chances.expected + DOWN * float(chances.down)


@derived
def amounts(chances: Odds) -> Array:
    """The chance of each amount of damage, from 0 up."""
    return np.bincount([*chances.damage], [float(chance) for chance in chances.damage.values()])


def _hits(chances: Odds) -> float:
    """As so many ordinary hits, so that one which does double counts twice."""
    return float(sum(chance * result.share for result, chance in chances.results.items()))


@lru_cache(maxsize=4096)
def _hit_worth(contest: Contest, damage: int, armour: int, health: int) -> float:
    return worth(on_a_hit(contest, damage, armour, health))


def _bare(figure: Figure, *more: str) -> Figure:
    """Without the traits that a trial shot ignores, so that like figures share a cached result."""
    usual: dict[str, Any] = {key: getattr(Figure, key) for key in (*_ASIDE, *_ASIDE_TOO, *more)}
    return replace(figure, mark="", at=(0, 0), course=(0, 0), carries=(), **usual)


@derived
def _as_attacker(figure: Figure) -> Figure:
    defences = "dodge", "dodging", "armour", "health", "stance", "moving"
    return replace(_bare(figure, *defences), mark="attacker")


@derived
def _as_target(figure: Figure) -> Figure:
    return _bare(figure, "weapon", "skill", "melee", "speed_m", "armour", "health")


@derived
def standing(figure: Figure) -> Figure:
    return replace(figure, stance=Stance.STANDING, in_cover=False, invisible=False)


@lru_cache(maxsize=8)
def _lane(scale: Fraction, first: Terrain) -> Board:
    terrain = np.zeros((1, _MARKS[-1] + 1), np.uint8)
    terrain[0, 1] = first
    return Board(terrain, metres_per_square=scale)


@derived
def _lane_like(board: Board) -> dict[Terrain, Board]:
    """Kept with the board, since a fraction is slow to look up."""
    return {first: _lane(board.metres_per_square, first) for first in _DEGREES}


@lru_cache(maxsize=4096)
def _token(value: Hashable) -> object:
    """Stands for all equal values in a key, since figures and weapons are slow to compare."""
    return object()


@derived
def _weapon_key(weapon: Weapon) -> object:
    return _token(weapon)


@derived
def _attacker_key(figure: Figure) -> object:
    return _token(_as_attacker(figure))


@derived
def _target_key(figure: Figure) -> object:
    return _token(_as_target(figure))


def _chances(scene: Scene, shooter: Figure, target: Figure, first: Terrain) -> Array:
    """Trial shots down an empty lane, so that no rule of any game is repeated here."""
    lane = _lane_like(scene.board)[first]
    sheltering = target.in_cover and not game_of(scene).ducks

    def trials() -> Array:
        empty, game = replace(scene, board=lane, figures=(), wounds={}, burning=()), game_of(scene)

        one, other = _as_attacker(shooter), replace(_as_target(target), in_cover=sheltering)

        @cache
        def at(n: int) -> float:
            shot = Shot(replace(one, at=(_MARKS[n], 0)), other)
            return _hits(odds(game.assess(empty, shot)))

        def from_to(near: int, far: int) -> list[float]:
            """A stretch with the same odds at both ends is taken to have them throughout."""
            if far == near + 1 or at(near) == at(far):
                return [at(near)] * (far - near)
            return from_to(near, (near + far) // 2) + from_to((near + far) // 2, far)

        stretches = (from_to(*ends) for ends in pairwise(_ALWAYS_TRIED))
        return np.array([*chain(*stretches), at(_ALWAYS_TRIED[-1])])

    game = (scene.rules, scene.house.key, scene.options)
    pair = _attacker_key(shooter), _target_key(target), sheltering
    return remembered(lane, (game, _weapon_key(carried(scene, shooter)), pair), trials)


def hit_chance(
    scene: Scene, shooter: Figure, target: Figure, distance: Array, covered: Array
) -> Array:
    """`covered` is 0 or False in the open, 1 or True as behind a low wall, 2 behind crates."""
    chance = np.interp(distance, _DISTANCES, _chances(scene, shooter, target, Terrain.FLOOR))
    for degree in range(1, int(covered.max(initial=0)) + 1):
        behind = _chances(scene, shooter, target, _DEGREES[degree])
        chance = np.where(covered == degree, np.interp(distance, _DISTANCES, behind), chance)
    return np.asarray(chance)


def shot_worth(
    scene: Scene, shooter: Figure, target: Figure, distance: Array, covered: Array
) -> Array:
    chance = hit_chance(scene, shooter, target, distance, covered)
    return chance * hit_worth(scene, carried(scene, shooter), target)


def hit_worth(scene: Scene, weapon: Weapon, target: Figure) -> float:
    contest = game_of(scene).contest(scene, weapon)
    return _hit_worth(contest, weapon.damage, target.armour, target.health_left)


def area_worth(scene: Scene, user: Figure, target: Figure, distance: Array) -> Array:
    """Roughly what the best of its areas would do to one figure."""
    best = np.zeros(len(distance))
    for area in areas_of(scene, user):
        caught = distance <= aiming.reach_of(scene, area)
        best = np.maximum(best, caught * _NOT_SAVED * hit_worth(scene, area, target))
    return best


def _blow(scene: Scene, attacker: Figure, target: Figure) -> Blow:
    pair = replace(attacker, at=(0, 0), squares=1), replace(target, at=(1, 0), squares=1)
    lane = _lane_like(scene.board)[Terrain.FLOOR]
    return assess_blow(replace(scene, board=lane, figures=pair, wounds={}, burning=()), *pair)


def _kept(scene: Scene, figure: Figure, key: Hashable, compute: Callable[[], T]) -> T:
    game = scene.rules, scene.house.key, _weapon_key(carried(scene, figure))
    lane = _lane_like(scene.board)[Terrain.FLOOR]
    return remembered(lane, (game, _attacker_key(figure), key), compute)


def blow_worth(scene: Scene, attacker: Figure, target: Figure) -> float:
    """Of a turn's first."""

    def trial() -> float:
        one = replace(_as_attacker(attacker), side="one")
        other = replace(_as_target(target), side="other", armour=target.armour, health=health)
        return worth(odds(_blow(scene, one, other)))

    health = target.health_left
    return _kept(scene, attacker, ("blow", _target_key(target), target.armour, health), trial)


def paid_share(turn: Turn, cost: Cost) -> float:
    """How much an attack counts for, since what a slow one lacks is owed by the next turn."""
    return max(_OWED, turn.actions / cost.actions) if cost.actions > turn.actions else 1


def attacks_in(scene: Scene, figure: Figure, turn: Turn, *, blows: bool = False) -> float:
    """What the rest of a turn is good for, in first attacks: after delay, reloading and penalties.

    The turn is played through, against somebody like the attacker.
    """
    rules, weapon = game_of(scene).turns, carried(scene, figure)
    rounds = None if blows else rounds_left(figure, weapon)

    def trial() -> float:
        fresh = replace(_as_attacker(figure), side="one")
        twin = replace(_as_target(figure), side="other")
        first, total, left = _blow(scene, fresh, twin), 0.0, rounds
        attacker, rest = replace(fresh, attacks_made=figure.attacks_made), turn
        for _attack in range(_MOST_ATTACKS):
            if left == 0:
                loaded = budget.after(scene, figure, rest, Act.RELOAD, weapon)
                if figure.reloads == 0 or loaded is None:
                    break
                rest, left = loaded, weapon.magazine
            cost = rules.cost(scene, figure, rest, Act.ATTACK, first.weapon if blows else weapon)
            if cost.refusal:
                break
            later = _hits(odds(_blow(scene, attacker, twin))) / max(0.01, _hits(odds(first)))
            total += paid_share(rest, cost) * (later if attacker.attacks_made else 1)
            attacker, rest = rules.after_attack(attacker, counts=True), cost.left
            left = left and left - 1
        return total

    ammunition = rounds and min(rounds, _MOST_ATTACKS), figure.reloads == 0
    key = "attacks", ammunition, blows, figure.attacks_made, turn.actions, turn.attacks
    return _kept(scene, figure, key, trial)


class AttacksLeft(NamedTuple):
    walk: float  # in squares, at most
    attacks: float  # that are left after it


def volleys(
    scene: Scene, figure: Figure, turn: Turn | None = None, *, blows: bool = False
) -> list[AttacksLeft]:
    """For each of `budget.walks`, in a whole turn unless one is given."""

    def played() -> list[AttacksLeft]:
        fresh = figure if turn else replace(figure, attacks_made=0)
        walks = budget.walks(scene, fresh, turn or budget.whole(scene, fresh))
        return [AttacksLeft(w.length, attacks_in(scene, fresh, w.left, blows=blows)) for w in walks]

    if turn:
        return played()
    state = figure.ammo, figure.reloads == 0, figure.stance
    return _kept(scene, figure, ("volleys", state, blows), played)


def usual_shot(scene: Scene, shooter: Figure, target: Figure) -> float:
    """What one is worth in the open, from some way off."""
    chance: float = _chances(scene, shooter, target, Terrain.FLOOR).item(_MARKS.index(_USUAL))
    return chance * hit_worth(scene, carried(scene, shooter), target)


def usual_harm(scene: Scene, attacker: Figure, target: Figure) -> float:
    """Of a whole turn's shots, or of its blows if they do more."""
    shot = usual_shot(scene, attacker, target)
    blows = blow_worth(scene, attacker, target) * after_a_move(volleys(scene, attacker, blows=True))
    return max(shot * volleys(scene, attacker)[0].attacks, blows)


def after_walking(each: list[AttacksLeft], length: Array) -> Array:
    """The attacks that are left after a walk of each length."""
    left = np.array([*(volley.attacks for volley in each), 0])
    return np.asarray(left[np.searchsorted([volley.walk for volley in each], length)])


def after_a_move(each: list[AttacksLeft]) -> float:
    return next((volley.attacks for volley in each if volley.walk >= 1), 0)


def lost_to_a_move(scene: Scene, figure: Figure) -> float:
    """In attacks, whatever the weapon."""
    each = volleys(scene, figure, blows=True)
    return min(1, each[0].attacks - after_a_move(each))
