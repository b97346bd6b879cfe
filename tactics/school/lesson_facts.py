"""What the engine says of a step's board: whether its goal is met, and the figures in its text."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from tactics.games import game_of
from tactics.games.common import carried
from tactics.games.grenades import on_belt
from tactics.games.odds import odds
from tactics.games.verdict import Attack, BurstVerdict, Verdict
from tactics.model.figure import Figure
from tactics.school.lesson_schema import Goal
from tactics.school.practice import Practice
from tactics.words import names

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def _keys(attack: Attack) -> set[str]:
    return {modifier.key for modifier in attack.modifiers if modifier.value}


def _pinched(verdict: Verdict) -> bool:
    touches = verdict.line.trace.touches
    return len({touch.at for touch in touches}) < len(touches)


def _caught(burst: BurstVerdict) -> dict[str, bool]:
    """The marks of those in the cone, and whether each is named."""
    return {s.target.mark: s.explicit for s in burst.defenders if isinstance(s.target, Figure)}


def _wounded(practice: Practice) -> set[str]:
    return {figure.mark for figure in practice.scene.figures if figure.wounds}


_OF_A_SHOT: dict[str, Callable[[Verdict, Any], bool]] = {
    "cover": lambda shot, wanted: shot.cover == wanted,
    # A line that goes on through a wall is not blocked by its touches.
    "touches": lambda shot, wanted: (
        len(shot.line.trace.touches) == wanted and not shot.line.trace.crossings
    ),
    "pinch": lambda shot, wanted: _pinched(shot) == wanted,
    "in_line": lambda shot, wanted: len(shot.line.figures) == wanted,
    "blind": lambda shot, wanted: shot.blind == wanted,
    "visible_at_most": lambda shot, wanted: (
        shot.glimpse is not None and shot.glimpse.share.compare(Fraction(wanted)) <= 0
    ),
}
_OF_A_BURST: dict[str, Callable[[dict[str, bool], Any], bool]] = {
    "inside": lambda caught, marks: all(mark in caught for mark in marks),
    "outside": lambda caught, marks: not any(mark in caught for mark in marks),
    "named": lambda caught, marks: all(map(caught.get, marks)),
}
_OF_EITHER: dict[str, Callable[[Attack, Any], bool]] = {
    "allowed": lambda attack, wanted: attack.allowed == wanted,
    "refused": lambda attack, key: attack.refusal is not None and attack.refusal.key == key,
    "total": lambda attack, wanted: attack.allowed and attack.total == wanted,
    "has": lambda attack, keys: attack.allowed and _keys(attack).issuperset(keys),
    "lacks": lambda attack, keys: attack.allowed and _keys(attack).isdisjoint(keys),
}
_OF_THE_BOARD: dict[str, Callable[[Practice, Any], bool]] = {
    "did": lambda practice, deeds: practice.deeds.issuperset(deeds),
    "hurt": lambda practice, marks: _wounded(practice).issuperset(marks),
    "unhurt": lambda practice, marks: _wounded(practice).isdisjoint(marks),
    "halves": lambda practice, wanted: practice.halves == wanted,
    "at": lambda practice, places: (
        places.items() <= {figure.mark: figure.at for figure in practice.scene.figures}.items()
    ),
}


def unmet(goal: Goal, practice: Practice) -> list[str]:
    """The keys of the conditions that do not hold."""
    shot, burst = practice.verdict, practice.burst

    def holds(key: str, wanted: object) -> bool:
        if key in _OF_A_SHOT:
            return shot is not None and _OF_A_SHOT[key](shot, wanted)
        if key in _OF_A_BURST:
            return burst is not None and _OF_A_BURST[key](_caught(burst), wanted)
        if key in _OF_EITHER:
            attack = burst or shot
            return attack is not None and _OF_EITHER[key](attack, wanted)
        return _OF_THE_BOARD[key](practice, wanted)

    return [key for key, wanted in goal if wanted is not None and not holds(key, wanted)]


def _metres(value: Any) -> str:
    return f"{names.decimal(value)}\N{NO-BREAK SPACE}m"


def _of_the_shooter(practice: Practice, shooter: Figure) -> dict[str, str]:
    scene = practice.scene
    weapon = carried(scene, shooter)
    found = {"shooter": shooter.label, "speed": _metres(shooter.speed_m)}
    found["damage"] = str(weapon.damage)
    for reason in game_of(scene).describe(scene, weapon):
        for key in reason.facts.keys() & {"normal", "extreme", "range"}:
            found[key if key == "range" else f"{key}_range"] = _metres(reason.facts[key])
    ready = (each for each in on_belt(scene, shooter) if practice.grenade in (None, each.name))
    if grenade := practice.thrown or next(ready, None):
        found |= {"grenade_damage": str(grenade.damage), "radius": _metres(grenade.radius_m)}
        found["rounds"] = str(grenade.rounds)
        if grenade.range_m:
            found["throwing_range"] = _metres(grenade.range_m)
    if weapon.area:
        found |= {"area_targets": str(weapon.area.targets), "area_shots": str(weapon.area.shots)}
    return found


def _of_the_shot(shot: Verdict) -> dict[str, str]:
    found = {
        "distance": _metres(shot.line.distance),
        "touches": str(len(shot.line.trace.touches)),
        "in_line": str(len(shot.line.figures)),
        "smoke": str(len(shot.line.smoke)),
    }
    if shot.defenders:
        found["cover_armour"] = str(shot.defenders[0].cover_armour)
    if shot.glimpse:
        found["visible"] = names.share(shot.glimpse.share)
        found["width"] = names.share(shot.glimpse.width.share)
    return found


def _of_the_attack(practice: Practice, attack: Attack) -> dict[str, str]:
    if not attack.allowed:
        return {}
    written = game_of(practice.scene).written
    found = {f"modifier.{each.key}": written(each.value) for each in attack.modifiers}
    found["total"] = written(attack.total)
    if defender := next((defender for defender in attack.defenders if defender.explicit), None):
        chances = odds(attack, defender)
        found |= {"hit": names.percent(chances.hit), "down": names.percent(chances.down)}
    return found


def facts(practice: Practice) -> dict[str, str]:
    """Every placeholder that has a value on this board. Text can reach nothing else."""
    scene, shot, burst = practice.scene, practice.verdict, practice.burst
    found = {f"name.{figure.mark}": figure.label for figure in scene.figures}
    found["point_blank"] = _metres(scene.house.named("steps.point_blank_m"))
    found["least_visible"] = str(scene.house.named("steps.least_visible"))
    if target := scene.by_mark.get(practice.target):
        found["target"] = target.label
    if shooter := scene.by_mark.get(practice.shooter):
        found |= _of_the_shooter(practice, shooter)
    if practice.halves is not None:
        found["halves"] = str(practice.halves)
    if shot:
        found |= _of_the_shot(shot)
    if burst:
        found["squares"] = str(int(burst.squares.sum()))
    if attack := burst or shot:
        found |= _of_the_attack(practice, attack)
    return found


def filled(text: str, values: Mapping[str, str]) -> str:
    """A learner may solve a step in a way that leaves a placeholder without a value."""
    return PLACEHOLDER.sub(lambda found: values.get(found[1], "–"), text)
