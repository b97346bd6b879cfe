"""What the games have in common: weapons and ammunition, the game master's call, and melee."""

from collections.abc import Iterable

from tactics.model.board import Light
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import adjacent
from tactics.model.scene import Object, Scene
from tactics.model.weapon import Weapon
from tactics.rules.reasons import Reason, Refusal
from tactics.rules.verdict import Call, Modifier, Shot
from tactics.sight.light import light_at
from tactics.sight.line import Line, is_blocked, line_of_fire

MINUS = "\N{MINUS SIGN}"


def carried(scene: Scene, figure: Figure) -> Weapon:
    name = figure.weapon or scene.house.tables[scene.rules]["weapon"]
    return scene.own_weapons.get(name) or scene.house.weapons[name]


def rounds_left(figure: Figure, weapon: Weapon) -> int | None:
    """None for a weapon that never runs out."""
    if weapon.magazine is None:
        return None
    return weapon.magazine if figure.ammo is None else min(figure.ammo, weapon.magazine)


def cannot_fire(shooter: Figure, weapon: Weapon, shots: int) -> Reason | None:
    left = rounds_left(shooter, weapon)
    if shooter.down:
        return Reason(Refusal.SHOOTER_DOWN, {"shooter": shooter})
    if not weapon.ranged:
        return Reason(Refusal.NOT_RANGED, {"weapon": weapon})
    if left is not None and left < shots:
        return Reason(Refusal.NO_AMMUNITION, {"shooter": shooter, "left": left, "needed": shots})
    return None


def cannot_be_shot(shot: Shot) -> Reason | None:
    if shot.spot == shot.shooter.at:
        return Reason(Refusal.OWN_SQUARE, {"shooter": shot.shooter})
    if isinstance(shot.target, Figure) and shot.target.down:
        return Reason(Refusal.TARGET_DOWN, {"target": shot.target})
    return None


def unlit_or_invisible(target: Figure | Object, light: Light) -> Reason | None:
    if isinstance(target, Figure) and target.invisible:
        return Reason(Refusal.INVISIBLE, {"target": target})
    return Reason(Refusal.DARK, {"target": target}) if light is Light.DARK else None


def line_of(scene: Scene, shot: Shot) -> Line:
    at_object = not isinstance(shot.target, Figure)
    return line_of_fire(scene, shot.shooter.at, shot.spot, at_object=at_object)


def behind_own_cover(shot: Shot, line: Line) -> Reason | None:
    own = any(figure.mark == shot.shooter.mark for figure in line.ducking)
    return (
        Reason(Refusal.OWN_COVER, {"shooter": shot.shooter})
        if own and not shot.call.cover
        else None
    )


def light_on(scene: Scene, shot: Shot) -> Light:
    return light_at(scene, shot.spot, at_object=not isinstance(shot.target, Figure))


def settled(
    scene: Scene, modifiers: Iterable[Modifier], call: Call, situation: Modifier, limit: int
) -> tuple[Modifier, ...]:
    """The modifiers once the game master has spoken: situation added, struck ones marked."""
    value = scene.options.situation if call.situation is None else call.situation
    listed = [*modifiers, replace(situation, value=max(-limit, min(limit, value)))]
    return tuple(replace(m, struck=True) if m.key in call.struck else m for m in listed if m.value)


def engaged(scene: Scene, one: Figure, other: Figure) -> bool:
    return (
        adjacent(one.at, other.at)
        and one.opposes(other)
        and not (one.down or other.down)
        and not is_blocked(scene.board, one.at, other.at)
    )


def melee_of(scene: Scene, figure: Figure) -> list[Figure]:
    """The group that engagements link a figure to, itself first."""
    group = [figure]
    for member in group:
        x, y = member.at
        for square in ((x + dx, y + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)):
            other = scene.by_square.get(square)
            if other and other not in group and engaged(scene, member, other):
                group.append(other)
    return group
