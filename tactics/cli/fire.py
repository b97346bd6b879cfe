"""`fire`."""

from pathlib import Path

import click

from tactics.cli.common import FILE, JSON, RULES, opened
from tactics.cli.shots import BLIND, MODIFIER, ROLLS, SEED, SHOOTER, TARGET, roll, verdict_in
from tactics.i18n import N_


@click.command(help=N_("Roll one shot."))
@FILE
@SHOOTER
@TARGET
@BLIND
@MODIFIER
@SEED
@ROLLS
@RULES
@JSON
def fire(
    file: Path,
    shooter: str,
    target: str,
    blind: bool,
    modifier: int | None,
    seed: int | None,
    rolls: str | None,
    rules: str | None,
    json: bool,
) -> None:
    scene = opened(file, rules).scene
    roll(file, scene, verdict_in(file, scene, shooter, target, blind, modifier), seed, rolls, json)
