"""`area`."""

from pathlib import Path

import click

from tactics.cli.common import FILE, JSON, RULES, blaming, opened
from tactics.cli.shots import MODIFIER, ROLLS, SEED, SHOOTER, WEAPON, armed, call_in, cone_in, roll
from tactics.formats import lookup
from tactics.games import game_of
from tactics.games.verdict import Burst
from tactics.system.errors import TacticsError
from tactics.system.i18n import N_, _


@click.command(help=N_("Roll a burst of area fire."))
@FILE
@SHOOTER
@click.option("--aim", required=True, metavar="X,Y", help=N_("The square to aim at."))
@click.option("--length", required=True, metavar="METRES", help=N_("The length of the cone."))
@click.option("--targets", default="", metavar="A,B", help=N_("The explicit targets."))
@click.option("--sustained", is_flag=True, help=N_("Sustained fire."))
@WEAPON
@MODIFIER
@SEED
@ROLLS
@RULES
@JSON
def area(
    file: Path,
    shooter: str,
    aim: str,
    length: str,
    targets: str,
    sustained: bool,
    weapon: str | None,
    modifier: int | None,
    seed: int | None,
    rolls: str | None,
    rules: str | None,
    json: bool,
) -> None:
    scene = armed(file, opened(file, rules).scene, shooter, weapon)
    with blaming(file, _("the shooter")):
        figure = lookup.figure(scene, shooter)
    toward, metres = cone_in(file, scene, figure, aim, length)
    with blaming(file, "--targets"):
        words = targets.replace(";", ",").split(",")
        marks = tuple(lookup.named(scene, word).mark for word in words if word.strip())
        if len(set(marks)) < len(marks):
            raise TacticsError(_("a target is named twice."))
    burst = Burst(figure, toward, metres, marks, sustained, call_in(file, scene, modifier))
    roll(file, scene, game_of(scene).assess_burst(scene, burst), seed, rolls, json)
