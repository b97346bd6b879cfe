"""`sight`."""

from dataclasses import asdict
from pathlib import Path

import click

from tactics.api.sight import report_of
from tactics.cli.common import FILE, JSON, answer, opened
from tactics.cli.shots import (
    SHOOTER,
    TARGET,
    heading,
    shot_in,
)
from tactics.games import game_of
from tactics.games.game import choice_of_line
from tactics.system.i18n import N_, _
from tactics.words import names, reasons, shots


@click.command(help=N_("Say what is in the line between two figures or squares."))
@FILE
@SHOOTER
@TARGET
@JSON
def sight(file: Path, shooter: str, target: str, json: bool) -> None:
    scene = opened(file).scene
    shot = shot_in(file, scene, shooter, target, anywhere=True)
    line = game_of(scene).line(scene, shot, by_cover=True)
    cover, metres = _(shots.COVER[line.cover]), names.decimal(line.distance, 2)
    first = heading(shot.shooter, names.target_name(shot.target), cover, metres)
    choice = map(reasons.sentence, choice_of_line(shot.shooter, shot.target, line))
    answer(json, asdict(report_of(line)), [first, shots.about_line(scene, line), *choice])
