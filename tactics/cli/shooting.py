"""`sight`, `odds`, `fire` and `area`."""

from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import TypeAdapter, ValidationError

from tactics.api import report_of
from tactics.cli.common import File, Json, Rules, answer, blaming, opened
from tactics.engine.events import Attacked
from tactics.engine.execute import resolve
from tactics.errors import TacticsError, shown
from tactics.formats.values import Metres
from tactics.i18n import _
from tactics.lab import lookup
from tactics.model.board import Wall
from tactics.model.dice import Dice, RealDice, SeededDice, read_faces
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Scene
from tactics.rules import game_of
from tactics.rules.common import line_of
from tactics.rules.odds import odds as odds_of
from tactics.rules.verdict import Attack, Burst, Call, Shot, Standing, Verdict
from tactics.words import log, names, reasons, shots

_WHO = _("A mark, a name or X,Y.")
Shooter = Annotated[str, typer.Argument(metavar="SHOOTER", help=_WHO)]
Target = Annotated[str, typer.Argument(metavar="TARGET", help=_WHO)]
Blind = Annotated[bool, typer.Option("--blind", help=_("Fire blind if the target is not seen."))]
Situation = Annotated[
    int | None, typer.Option("--modifier", metavar="N", help=_("The situation modifier."))
]
Seed = Annotated[int | None, typer.Option(metavar="N", help=_("Roll repeatably."))]
Rolls = Annotated[
    str | None,
    typer.Option(
        metavar="LIST", help=_("Real dice: the attack, each dodge, then each damage die.")
    ),
]


def _call(file: Path, scene: Scene, situation: int | None) -> Call:
    limit = game_of(scene).situation_limit(scene.house)
    with blaming(file, "--modifier"):
        if abs(situation or 0) > limit:
            cause = _("{value} is not between {low} and {high}.")
            raise TacticsError(cause.format(value=situation, low=-limit, high=limit))
    return Call(situation)


def _shot(file: Path, scene: Scene, shooter: str, target: str, *, anywhere: bool = False) -> Shot:
    with blaming(file, _("the shooter")):
        one = lookup.figure(scene, shooter, anywhere=anywhere)
    with blaming(file, _("the target")):
        return Shot(one, lookup.target(scene, target, anywhere=anywhere))


def _verdict(
    file: Path, scene: Scene, shooter: str, target: str, blind: bool, situation: int | None
) -> Verdict:
    ends = _shot(file, scene, shooter, target)
    shot = Shot(ends.shooter, ends.target, blind, _call(file, scene, situation))
    return game_of(scene).assess(scene, shot)


def _heading(shooter: Figure, target: str, verdict: str, metres: str) -> str:
    text = _("{shooter} to {target}, {metres} m: {verdict}")
    return text.format(
        shooter=shooter.label, target=target, metres=metres, verdict=names.lower(verdict)
    )


def sight(file: File, shooter: Shooter, target: Target, json: Json = False) -> None:
    scene = opened(file).scene
    shot = _shot(file, scene, shooter, target, anywhere=True)
    line = line_of(scene, shot)
    cover, metres = _(shots.COVER[line.cover]), names.decimal(line.distance, 2)
    heading = _heading(shot.shooter, names.target_name(shot.target), cover, metres)
    answer(json, asdict(report_of(line)), [heading, shots.about_line(scene, line)])


def _terms(scene: Scene, attack: Attack) -> dict[str, Any]:
    refusal = attack.refusal
    return {
        "allowed": attack.allowed,
        "reason": refusal and refusal.key,
        "message": refusal and reasons.sentence(scene, refusal),
        "modifiers": {modifier.key: modifier.value for modifier in attack.modifiers},
        "total": attack.total,
    }


def _odds_lines(scene: Scene, verdict: Verdict) -> list[str]:
    game, chances = game_of(scene), odds_of(verdict)
    target, metres = names.target_name(verdict.target), names.decimal(verdict.line.distance, 2)
    lines = [
        _heading(verdict.shooter, target, shots.headline(verdict), metres),
        shots.about_cover(scene, verdict),
        *(reasons.sentence(scene, remark) for remark in game.remarks(scene, verdict)),
    ]
    if verdict.refusal:
        return [*lines, reasons.sentence(scene, verdict.refusal)]
    for modifier in verdict.modifiers:
        house = " " + _("(house value)") if modifier.standing is Standing.HOUSE else ""
        name, why = reasons.term(scene, modifier.key), reasons.why(scene, modifier)
        lines.append(f"{game.written(modifier.value):>6}  {name}: {why}{house}")
    spread = ", ".join(f"{n}: {names.percent(p)}" for n, p in sorted(chances.damage.items()))
    summary = _("Chance to hit {hit}, to down {down}.")
    return [
        *lines,
        f"{game.written(verdict.total):>6}  " + _("Total"),
        summary.format(hit=names.percent(chances.hit), down=names.percent(chances.down)),
        _("Damage {spread}").format(spread=spread),
    ]


def odds(
    file: File,
    shooter: Shooter,
    target: Target,
    blind: Blind = False,
    modifier: Situation = None,
    rules: Rules = None,
    json: Json = False,
) -> None:
    scene = opened(file, rules).scene
    verdict = _verdict(file, scene, shooter, target, blind, modifier)
    chances = odds_of(verdict)
    data = {
        **_terms(scene, verdict),
        "hit_chance": float(chances.hit),
        "down_chance": float(chances.down),
        "damage": {amount: float(chance) for amount, chance in sorted(chances.damage.items())},
    }
    if verdict.glimpse:
        data["visible"] = float(verdict.glimpse.share)
    answer(json, data, _odds_lines(scene, verdict))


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
        "attack": event.roll,
        "shots": event.attack.shots,
        "results": results,
        "objects": objects,
    }


def _roll(
    file: Path, scene: Scene, attack: Attack, seed: int | None, rolls: str | None, json: bool
) -> None:
    terms = _terms(scene, attack)
    with blaming(file, "--rolls"):
        dice = _dice(seed, rolls)
        event = resolve(attack, dice) if attack.allowed else None
    if event is None:
        if json:
            answer(json, terms, [])
        typer.echo(_("No shot. {reason}").format(reason=terms["message"]), err=True)
        raise typer.Exit(1)
    answer(json, {**terms, **_results(event)}, log.attack_lines(scene, event))


def fire(
    file: File,
    shooter: Shooter,
    target: Target,
    blind: Blind = False,
    modifier: Situation = None,
    seed: Seed = None,
    rolls: Rolls = None,
    rules: Rules = None,
    json: Json = False,
) -> None:
    scene = opened(file, rules).scene
    _roll(file, scene, _verdict(file, scene, shooter, target, blind, modifier), seed, rolls, json)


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
        if toward == figure.at:
            raise TacticsError(_("the aim must be another square than the origin."))
    with blaming(file, "--length"):
        metres = metres_in(length)
    return toward, metres


def area(
    file: File,
    shooter: Shooter,
    aim: Annotated[str, typer.Option(metavar="X,Y", help=_("The square to aim at."))],
    length: Annotated[str, typer.Option(metavar="METRES", help=_("The length of the cone."))],
    targets: Annotated[str, typer.Option(metavar="A,B", help=_("The explicit targets."))] = "",
    sustained: Annotated[bool, typer.Option("--sustained", help=_("Sustained fire."))] = False,
    modifier: Situation = None,
    seed: Seed = None,
    rolls: Rolls = None,
    rules: Rules = None,
    json: Json = False,
) -> None:
    scene = opened(file, rules).scene
    with blaming(file, _("the shooter")):
        figure = lookup.figure(scene, shooter)
    toward, metres = cone_in(file, scene, figure, aim, length)
    with blaming(file, "--targets"):
        words = targets.replace(";", ",").split(",")
        marks = tuple(lookup.named(scene, word).mark for word in words if word.strip())
        if len(set(marks)) < len(marks):
            raise TacticsError(_("a target is named twice."))
    burst = Burst(figure, toward, metres, marks, sustained, _call(file, scene, modifier))
    _roll(file, scene, game_of(scene).assess_burst(scene, burst), seed, rolls, json)
