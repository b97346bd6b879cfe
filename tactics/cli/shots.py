"""What the commands about a shot share: their arguments, and rolling the attack."""

import sys
from fractions import Fraction
from pathlib import Path
from typing import Any

import click
from pydantic import TypeAdapter, ValidationError

from tactics.cli.common import answer, blaming, whole
from tactics.engine.events import Attacked
from tactics.engine.execute import resolve
from tactics.formats import lookup
from tactics.formats.answers import terms_of
from tactics.formats.values import Metres, pick
from tactics.games import game_of
from tactics.games.common import carried, drawn
from tactics.games.verdict import Attack, Call, Shot, Verdict
from tactics.model.board import Wall
from tactics.model.dice import Dice, RealDice, SeededDice, read_faces
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Scene
from tactics.system.errors import TacticsError, shown
from tactics.system.i18n import N_, _
from tactics.words import log, names, shots

_WHO = N_("A mark, a name or X,Y.")
SHOOTER = click.argument("shooter", help=_WHO)
TARGET = click.argument("target", help=_WHO)
BLIND = click.option("--blind", is_flag=True, help=N_("Fire blind if the target is not seen."))
MODIFIER = click.option("--modifier", type=whole, metavar="N", help=N_("The situation modifier."))
WEAPON = click.option("--weapon", metavar="NAME", help=N_("Use a weapon that the shooter carries."))
SEED = click.option("--seed", type=whole, metavar="N", help=N_("Roll repeatably."))
ROLLS = click.option(
    "--rolls", metavar="LIST", help=N_("Real dice: the attack, each dodge, then each damage die.")
)


def call_in(file: Path, scene: Scene, situation: int | None) -> Call:
    limit = game_of(scene).situation_limit(scene.house)
    with blaming(file, "--modifier"):
        if abs(situation or 0) > limit:
            cause = _("{value} is not between {low} and {high}.")
            raise TacticsError(cause.format(value=situation, low=-limit, high=limit))
    return Call(situation)


def armed(file: Path, scene: Scene, shooter: str, weapon: str | None) -> Scene:
    """The scene once the shooter has that weapon in hand."""
    if weapon is None:
        return scene
    with blaming(file, _("the shooter")):
        figure = lookup.figure(scene, shooter)
    with blaming(file, "--weapon"):
        name, in_hand = pick(weapon, scene.weapons), carried(scene, figure).name
        if name == in_hand:
            return scene
        if scene.weapons[name].effect:
            raise TacticsError(
                _("{weapon} is a grenade, and is not fired.").format(weapon=shown(name))
            )
        if changed := drawn(scene, figure, name):
            return scene.with_figure(changed)
        own = dict.fromkeys([in_hand, *(stowed.weapon for stowed in figure.carries)])
        cause = _("{who} carries no {weapon}, only {weapons}.")
        weapons = ", ".join(map(shown, own))
        who = names.target_name(figure)
        raise TacticsError(cause.format(who=who, weapon=shown(name), weapons=weapons))


def shot_in(file: Path, scene: Scene, shooter: str, target: str, *, anywhere: bool = False) -> Shot:
    with blaming(file, _("the shooter")):
        one = lookup.figure(scene, shooter, anywhere=anywhere)
    with blaming(file, _("the target")):
        return Shot(one, lookup.target(scene, target, anywhere=anywhere))


def verdict_in(
    file: Path, scene: Scene, shooter: str, target: str, blind: bool, situation: int | None
) -> Verdict:
    ends = shot_in(file, scene, shooter, target)
    shot = Shot(ends.shooter, ends.target, blind, call_in(file, scene, situation))
    return game_of(scene).assess(scene, shot)


def heading(shooter: Figure, target: str, verdict: str, metres: str) -> str:
    text = _("{shooter} to {target}, {metres} m: {verdict}")
    return text.format(
        shooter=shooter.label, target=target, metres=metres, verdict=names.lower(verdict)
    )


def _dice(seed: int | None, rolls: str | None) -> Dice:
    if rolls is None:
        return SeededDice(seed)
    if seed is not None:
        raise TacticsError(_("give either --seed or --rolls."))
    return RealDice(read_faces(rolls))


def _results(event: Attacked) -> dict[str, Any]:
    results, objects = {}, []
    for outcome in event.outcomes:
        target, result = outcome.defender.target, {"hit": outcome.hit, "damage": outcome.damage}
        if isinstance(target, Figure):
            results[target.mark] = {**result, "down": outcome.felled}
            continue
        at = target.middle if isinstance(target.spot, Wall) else target.spot
        objects.append({"at": at, "damage": outcome.damage, "destroyed": outcome.felled})
        if outcome.defender.explicit:
            results[f"{at[0]:g},{at[1]:g}"] = {**result, "down": outcome.felled}
    return {
        "attack": event.total,
        "shots": event.attack.shots,
        "results": results,
        "objects": objects,
    }


def roll(
    file: Path, scene: Scene, attack: Attack, seed: int | None, rolls: str | None, json: bool
) -> None:
    terms = terms_of(attack)
    with blaming(file, "--rolls"):
        dice = _dice(seed, rolls)
        event = resolve(attack, dice) if attack.allowed else None
    if event is None:
        if json:
            answer(json, terms, [])
        click.echo(_("No shot. {reason}").format(reason=terms["message"]), err=True)
        sys.exit(1)
    lines = [*log.attack_lines(scene, event, brief=False), *shots.which_line(attack)]
    answer(json, {**terms, **_results(event)}, lines)


def metres_in(text: str) -> Fraction:
    try:
        return Fraction(TypeAdapter(Metres).validate_python(text.lower().removesuffix("m")))
    except ValidationError:
        raise TacticsError(
            _("{value} is not a length in metres.").format(value=shown(text))
        ) from None


def cone_in(
    file: Path, scene: Scene, figure: Figure, aim: str, length: str
) -> tuple[Square, Fraction]:
    with blaming(file, "--aim"):
        toward = lookup.square(scene, aim)
        if figure.body.holds(toward):
            raise TacticsError(_("the aim must be another square than the origin."))
    with blaming(file, "--length"):
        metres = metres_in(length)
    return toward, metres
