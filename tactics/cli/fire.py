"""`fire`."""

from pathlib import Path

import click

from tactics.cli.common import FILE, JSON, RULES, opened
from tactics.cli.shots import (
    BLIND,
    MODIFIER,
    ROLLS,
    SEED,
    SHOOTER,
    TARGET,
    WEAPON,
    armed,
    roll,
    verdict_in,
)
from tactics.system.i18n import N_


@click.command(help=N_("Roll one shot."))
@FILE
@SHOOTER
@TARGET
@BLIND
@WEAPON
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
    weapon: str | None,
    modifier: int | None,
    seed: int | None,
    rolls: str | None,
    rules: str | None,
    json: bool,
) -> None:
    scene = armed(file, opened(file, rules).scene, shooter, weapon)
    roll(file, scene, verdict_in(file, scene, shooter, target, blind, modifier), seed, rolls, json)
