"""`convert`, when it writes Universal VTT."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from tactics.cli.common import answer
from tactics.formats.files import write_atomically
from tactics.formats.load import Opened
from tactics.formats.uvtt_writing import written
from tactics.system.i18n import _


def convert_to_uvtt(
    found: Opened,
    output: Path,
    back_up: Callable[[Path], Path | None],
    *,
    as_json: bool,
    secrets: bool,
) -> None:
    from tactics.picture.raster.bare import bare_picture  # noqa: PLC0415 - it needs pygame

    text, lost = written(found.scene, partial(bare_picture, found.scene), with_secrets=secrets)
    backup = back_up(output)
    write_atomically(output, text)
    data = {
        "file": str(output),
        "width": found.scene.board.width,
        "height": found.scene.board.height,
        "picture": None,  # it is inside
        "backup": backup and str(backup),
        "remarks": [asdict(remark) for remark in found.remarks],
        "layers": found.layers,
        "lost": lost,
    }
    lines = [*(remark.text for remark in found.remarks if remark.kind != "warning"), *lost]
    if backup:
        lines.append(_("The file that had this name is kept as {path}.").format(path=backup))
    answer(as_json, data, [*lines, _("Saved as {path}").format(path=output)])
