"""The attacks that a figure can make from where it stands, with their exact odds."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from tactics.ai import aiming, budget, estimate
from tactics.ai.choice import because
from tactics.engine.skirmish import commands
from tactics.engine.skirmish.lookout import stands_out
from tactics.engine.skirmish.report import Why
from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.games.areas import areas_of, assess_area_use
from tactics.games.common import cannot_fire, carried, rounds_left
from tactics.games.melee import assess_blow
from tactics.games.odds import Odds, odds
from tactics.games.turns import Act, Turn
from tactics.games.verdict import Attack, Burst, Shot
from tactics.model.copying import replace
from tactics.model.derived import derived
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Scene
from tactics.model.weapon import AreaShape, GrenadeEffect, Weapon
from tactics.sight.cone import Cone

FRIENDLY_FIRE = 1.5
_QUARRY = 2.0
_MOST_TARGETS = 12  # the nearest; in a crowd, more would only cost time
_MOST_CONES = 3


@dataclass(frozen=True)
class AttackOption:
    order: commands.AttackOrder | commands.UseArea
    act: Act
    weapon: Weapon
    shots: int  # the rounds that it uses
    enemies: tuple[tuple[Figure, Odds], ...]
    others: tuple[tuple[Figure, Odds], ...]  # friends and bystanders

    @property
    def damage(self) -> float:
        return sum(o.expected for _f, o in self.enemies) - sum(o.expected for _f, o in self.others)

    @property
    def harm_to_others(self) -> float:
        return FRIENDLY_FIRE * sum(estimate.worth(odds) for _f, odds in self.others)

    def actions(self, scene: Scene) -> int:
        return max(1, game_of(scene).turns.price(self.act, self.weapon))

    def why(self, key: str = "shoot") -> Why:
        if self.act is not Act.ATTACK:
            key = "area" if self.act is Act.AREA else "burst"
            return because(key, enemies=len(self.enemies), others=len(self.others))
        target, chances = self.enemies[0]
        key = "strike" if isinstance(self.order, commands.Strike) else key
        return because(key, target=target.label, chance=round(100 * chances.hit))


def priority(enemy: Figure, quarry: Collection[str]) -> float:
    return _QUARRY if enemy.mark in quarry else 1


def nearest(figure: Figure, others: list[Figure], most: int) -> list[Figure]:
    return sorted(others, key=lambda other: math.dist(figure.at, other.at))[:most]


def noticed(scene: Scene, figure: Figure, enemies: list[Figure], most: int) -> list[Figure]:
    """The nearest that it sees or could strike."""
    game, board = game_of(scene), scene.board
    sight, odd_eyes = game.sight_of(scene, figure), stands_out(board, figure)

    def is_noticed(enemy: Figure) -> bool:
        may_show = odd_eyes or sight.item(enemy.at[::-1]) or stands_out(board, enemy)
        seen = may_show and game.sees(scene, figure, enemy)
        return seen or board.adjacent(figure.body, enemy.body)

    return [*islice(filter(is_noticed, nearest(figure, enemies, len(enemies))), most)]


def loaded(scene: Scene, figure: Figure) -> bool:
    return not cannot_fire(figure, carried(scene, figure), scene.house.rounds_per_shot)


def having_made(scene: Scene, figure: Figure, option: AttackOption) -> Figure:
    if option.shots and (rounds := rounds_left(figure, carried(scene, figure))):
        figure = replace(figure, ammo=max(0, rounds - option.shots))
    return game_of(scene).turns.after_attack(figure, counts=option.act is Act.ATTACK)


@derived
def widest_blast(view: View) -> tuple[Weapon, float] | None:
    """Of those that the enemy may have, with its radius in squares.

    What it carries cannot be seen. So these are the side's own, and the usual grenades in a game
    that has no areas, unless nobody has been seen with any kit.
    """
    scene, found = view.scene, []
    own = {s.weapon for f in scene.figures if f.side == view.side for s in f.carries}
    armed = own or any(f.weapon for f in scene.figures if f.side is not None)
    usual = scene.house.weapons if armed and not game_of(scene).areas else ()
    for name in sorted({*own, *usual}):
        weapon = scene.weapons[name]
        if weapon.effect is GrenadeEffect.BLAST or weapon.shape is AreaShape.BURST:
            radius = (weapon.size_m or weapon.radius_m) / scene.board.metres_per_square
            found.append((weapon, max(1, float(radius))))
    return max(found, key=lambda blast: blast[1], default=None)


def _option(
    order: commands.AttackOrder | commands.UseArea, act: Act, attack: Attack
) -> Iterator[AttackOption]:
    struck = [(s.target, odds(attack, s)) for s in attack.defenders if isinstance(s.target, Figure)]
    enemies = tuple(pair for pair in struck if attack.shooter.opposes(pair[0]))
    if attack.allowed and enemies:
        others = tuple(pair for pair in struck if not attack.shooter.opposes(pair[0]))
        yield AttackOption(order, act, attack.weapon, attack.shots, enemies, others)


def _cones(scene: Scene, figure: Figure, targets: list[Figure]) -> list[Cone]:
    """The few cones that hold most enemies and fewest others, each as short as it can be."""
    board, sight = scene.board, game_of(scene).sight_of(scene, figure)
    friends = [f for f in scene.figures if not (f.down or figure.opposes(f))]
    friends = nearest(figure, [f for f in friends if sight[f.at[1], f.at[0]]], _MOST_TARGETS)
    reach = game_of(scene).reach(scene, figure)
    longest = reach / board.metres_per_square if reach else Fraction(board.width + board.height)
    best: dict[tuple[bool, ...], tuple[int, Cone]] = {}
    for target in targets[:4]:
        for aim in aiming.swung(scene, figure, target):
            for far in (target, targets[-1]):
                length = min(longest, Fraction(math.ceil(math.dist(figure.at, far.at))))
                cone = Cone(figure.body.nearest(aim), aim, length)
                inside = tuple(cone.meets(f.body) for f in (*targets, *friends))
                if hit := sum(inside[: len(targets)]):
                    best.setdefault(inside, (hit - 2 * sum(inside[len(targets) :]), cone))
    return [cone for _n, cone in sorted(best.values(), key=lambda pair: -pair[0])[:_MOST_CONES]]


def _bursts(scene: Scene, figure: Figure, targets: list[Figure]) -> Iterator[AttackOption]:
    game, weapon = game_of(scene), carried(scene, figure)
    values = [
        (sustained, value)
        for sustained, value in ((False, weapon.area), (True, weapon.sustained))
        if value and not cannot_fire(figure, weapon, value.shots)
    ]
    for cone in _cones(scene, figure, targets) if values else ():
        metres = cone.length * scene.board.metres_per_square
        inside = [target for target in targets if cone.meets(target.body)]
        # Whoever the sure damage would down anyway is not given the chance to dodge.
        marks = [f.mark for f in inside if weapon.damage - f.armour < f.health_left]
        for sustained, value in values:
            if sustained and values[1:] and len(marks) <= values[0][1].targets:
                continue
            named = tuple(marks[: value.targets])
            verdict = game.assess_burst(scene, Burst(figure, cone.aim, metres, named, sustained))
            order = commands.AreaFire(figure.mark, cone.aim, metres, named, sustained)
            yield from _option(order, Act.AREA_FIRE, verdict)


def options(scene: Scene, figure: Figure, enemies: list[Figure], turn: Turn) -> list[AttackOption]:
    """Those that the turn can pay for."""
    if not (enemies and budget.affords(scene, figure, turn, Act.ATTACK)):
        return []
    game, found = game_of(scene), list[AttackOption]()
    near = [enemy for enemy in enemies if scene.board.adjacent(figure.body, enemy.body)]
    for enemy in near:
        found += _option(commands.Strike(enemy.mark), Act.ATTACK, assess_blow(scene, figure, enemy))
    areas = areas_of(scene, figure) if budget.affords(scene, figure, turn, Act.AREA) else []
    if not (areas or loaded(scene, figure)):
        return found
    visible = (e for e in nearest(figure, enemies, len(enemies)) if game.sees(scene, figure, e))
    seen = [*islice(visible, _MOST_TARGETS)]
    for area in areas:
        for at in aiming.aims_for(scene, figure, area, seen):
            use = commands.UseArea(figure.mark, area.name, at)
            found += _option(use, Act.AREA, assess_area_use(scene, figure, area, at))
    if loaded(scene, figure):
        unseen = [enemy for enemy in near if game.blind_fire and enemy not in seen]
        for enemy in (*seen, *unseen):
            shot = game.assess(scene, Shot(figure, enemy, enemy in unseen))
            order = commands.Fire(figure.mark, enemy.mark, enemy in unseen)
            found += _option(order, Act.ATTACK, shot)
        if game.area_fire and seen and budget.affords(scene, figure, turn, Act.AREA_FIRE):
            found += _bursts(scene, figure, seen)
    return found


def watch(scene: Scene, figure: Figure, spot: Square) -> commands.Watch:
    """As far as the weapon carries."""
    board, reach = scene.board, game_of(scene).reach(scene, figure)
    metres = board.metres_per_square * math.ceil(math.hypot(board.width, board.height))
    return commands.Watch(spot, Fraction(min(metres, reach or metres)))
