"""`odds`."""

from pathlib import Path

import click

from tactics.cli.common import FILE, JSON, RULES, answer, opened
from tactics.cli.shots import BLIND, MODIFIER, SHOOTER, TARGET, WEAPON, armed, heading, verdict_in
from tactics.formats.answers import odds_data
from tactics.games import game_of
from tactics.games.odds import odds as odds_of
from tactics.games.verdict import Standing, Verdict
from tactics.model.scene import Scene
from tactics.system.i18n import N_, _
from tactics.words import names, reasons, shots


def _odds_lines(scene: Scene, verdict: Verdict) -> list[str]:
    game, chances = game_of(scene), odds_of(verdict)
    target, metres = names.target_name(verdict.target), names.decimal(verdict.line.distance, 2)
    lines = [
        heading(verdict.shooter, target, shots.headline(verdict), metres),
        shots.about_cover(scene, verdict),
        *(reasons.sentence(remark) for remark in game.remarks(scene, verdict)),
    ]
    if verdict.refusal:
        return [*lines, reasons.sentence(verdict.refusal)]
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


@click.command(help=N_("Give the modifiers and exact chances of a shot."))
@FILE
@SHOOTER
@TARGET
@BLIND
@WEAPON
@MODIFIER
@RULES
@JSON
def odds(
    file: Path,
    shooter: str,
    target: str,
    blind: bool,
    weapon: str | None,
    modifier: int | None,
    rules: str | None,
    json: bool,
) -> None:
    scene = armed(file, opened(file, rules).scene, shooter, weapon)
    verdict = verdict_in(file, scene, shooter, target, blind, modifier)
    answer(json, odds_data(verdict), _odds_lines(scene, verdict))
