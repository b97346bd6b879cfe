"""`convert`."""

from dataclasses import asdict
from pathlib import Path

import click

from tactics.cli.common import FILE, JSON, answer, backed_up, opened
from tactics.cli.convert_uvtt import convert_to_uvtt
from tactics.formats import picture_map, uvtt
from tactics.formats.files import FileError, check_writable, read_bytes
from tactics.formats.save import save
from tactics.model import limits
from tactics.system.errors import shown
from tactics.system.i18n import N_, _


def _count(file: Path, text: str) -> tuple[int, int]:
    found = picture_map.COUNT.fullmatch(text.strip())
    if not (found and all(1 <= int(n) <= limits.SQUARES for n in found.groups())):
        cause = _("{value} is not a count such as 22x30, from 1 to {limit} each way.")
        raise FileError(file, "--squares", cause.format(value=shown(text), limit=limits.SQUARES))
    return int(found[1]), int(found[2])


@click.command(help=N_("Write any map as a scenario, or as Universal VTT."))
@FILE
@click.option("-o", "--output", type=Path, required=True, metavar="OUT.toml", help=N_("Where to."))
@click.option(
    "--wall-layers", default="", metavar="A,B", help=N_("The Tiled layers whose tiles are walls.")
)
@click.option("--squares", metavar="22x30", help=N_("A picture's squares, across and down."))
@click.option("--secrets", is_flag=True, help=N_("In Universal VTT, write secret doors as doors."))
@JSON
def convert(
    file: Path, output: Path, wall_layers: str, squares: str | None, secrets: bool, json: bool
) -> None:
    if output.suffix.lower() not in (".toml", *uvtt.SUFFIXES):
        raise FileError(output, "", _("the name must end in .toml, or .dd2vtt for Universal VTT."))
    layers = tuple(filter(None, map(str.strip, wall_layers.split(","))))
    found = opened(
        file, wall_layers=layers, squares=None if squares is None else _count(file, squares)
    )
    check_writable(output)
    if output.suffix.lower() in uvtt.SUFFIXES:
        convert_to_uvtt(found, output, backed_up, as_json=json, secrets=secrets)
        return
    backup = backed_up(output)
    try:
        written = save(found.scene, output, found, standalone=True)
    finally:
        if backup and read_bytes(backup) == read_bytes(output):
            backup.unlink()
            backup = None
    board = found.scene.board
    data = {
        "file": str(output),
        "width": board.width,
        "height": board.height,
        "picture": next(map(str, written.sources[1:]), None) if board.backdrop else None,
        "backup": backup and str(backup),
        "remarks": [asdict(remark) for remark in found.remarks],
        "layers": found.layers,
        "grid": found.grid and asdict(found.grid),
    }
    lines = [remark.text for remark in found.remarks if remark.kind != "warning"]
    if data["picture"]:
        lines.append(_("Its picture comes from {path}.").format(path=data["picture"]))
    if backup:
        lines.append(_("The file that had this name is kept as {path}.").format(path=backup))
    answer(json, data, [*lines, _("Saved as {path}").format(path=output)])
