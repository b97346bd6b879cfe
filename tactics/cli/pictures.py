"""`play` and `render`. pygame is imported only when one of them runs."""

from pathlib import Path
from typing import Annotated

import typer

from tactics.cli.common import File, Rules, blaming, opened, protect
from tactics.cli.shooting import cone_in
from tactics.errors import TacticsError
from tactics.formats import fight
from tactics.formats.files import FileError, write_atomically
from tactics.i18n import _
from tactics.lab import lookup
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.picture.export import SUFFIXES, encoded
from tactics.picture.poster import Poster
from tactics.picture.view import Composer, legend
from tactics.rules import game_of
from tactics.rules.verdict import Burst, BurstVerdict, Shot, Verdict
from tactics.words import captions


def play(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", readable=False, help=_("A scenario or map."))
    ] = None,
) -> None:
    saved = file if file and file.suffix.lower() == fight.SUFFIX else None
    if saved:
        fight.load_fight(saved)  # a bad save is told of here, with no window
    found = opened(file) if file and not saved else None
    from tactics.ui.launch import launch  # noqa: PLC0415

    launch(lambda shell: shell.edit(found) if found else shell.open(saved) if saved else None)


def _attack(
    file: Path,
    scene: Scene,
    shooter: Figure,
    target: str | None,
    aim: str | None,
    length: str | None,
) -> Verdict | BurstVerdict | None:
    if aim is None and length is None:
        with blaming(file, "--to"):
            aimed = None if target is None else lookup.target(scene, target, anywhere=True)
        return game_of(scene).assess(scene, Shot(shooter, aimed)) if aimed else None
    if aim is None or length is None or target is not None:
        raise FileError(file, "--aim", _("a cone needs --aim and --length, and no --to."))
    return game_of(scene).assess_burst(
        scene, Burst(shooter, *cone_in(file, scene, shooter, aim, length))
    )


def render(
    file: File,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="OUT.png", help=_("A PNG or SVG file."))
    ],
    origin: Annotated[
        str | None, typer.Option("--from", metavar="WHO", help=_("Show this field of fire."))
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="WHO", help=_("Show the line to this target."))
    ] = None,
    aim: Annotated[str | None, typer.Option(metavar="X,Y", help=_("The square to aim at."))] = None,
    length: Annotated[
        str | None, typer.Option(metavar="METRES", help=_("The length of the cone."))
    ] = None,
    grey: Annotated[bool, typer.Option("--print", help=_("Black and white, for print"))] = False,
    rules: Rules = None,
) -> None:
    found = opened(file, rules)
    scene, caption = found.scene, [found.title]
    if output.suffix.lower() not in SUFFIXES:
        raise FileError(output, "", _("the name of the picture must end in .png or .svg."))
    for source in (file, *found.sources):
        protect(source, output)
    with blaming(file, "--from"):
        shooter = None if origin is None else lookup.figure(scene, origin)
        if shooter is None and (target, aim, length) != (None, None, None):
            raise TacticsError(_("a line or a cone needs --from as well."))
    attack = _attack(file, scene, shooter, target, aim, length) if shooter else None
    if isinstance(attack, Verdict):
        caption = captions.of_shot(scene, attack)
    elif attack:
        caption = captions.of_burst(scene, attack)
    picture = Composer().compose(scene, shooter, attack)
    poster = Poster(picture, (scene.board.width, scene.board.height), caption, legend(picture))
    write_atomically(output, encoded(poster.for_print() if grey else poster, output))
