"""Saving the board as it is on show as a picture."""

from pathlib import Path
from typing import Any

from tactics.errors import TacticsError
from tactics.formats.files import write_atomically
from tactics.i18n import _
from tactics.picture.export import SUFFIXES, encoded
from tactics.picture.poster import Poster
from tactics.ui.storage import folders
from tactics.ui.toolkit.dialogs import Message, Option
from tactics.ui.toolkit.file_dialog import FileDialog
from tactics.ui.toolkit.form import Field, Form
from tactics.ui.toolkit.shell import Shell


def export(shell: Shell, poster: Poster, title: str) -> None:
    def chosen(values: dict[str, Any]) -> None:
        def write(path: Path) -> None:
            try:
                write_atomically(
                    path, encoded(poster.for_print() if values["print"] else poster, path)
                )
            except TacticsError as error:
                shell.ask(Message(shell, _("The picture is not saved"), str(error)))
            else:
                shell.toast(_("Saved as {path}").format(path=path))

        shell.export_choices = values
        name = folders.file_name(title) + values["format"]
        suffixes = sorted(SUFFIXES, key=lambda suffix: suffix != values["format"])
        shell.ask(FileDialog(shell, _("Export the picture"), suffixes, write, name))

    last = shell.export_choices
    formats = [Option(suffix, suffix[1:].upper()) for suffix in SUFFIXES]
    fields = [
        Field("format", _("Format"), last.get("format", SUFFIXES[0]), options=formats, span=2),
        Field("print", _("Black and white, for print"), last.get("print", False), span=2),
    ]
    shell.ask(Form(shell, _("Export the picture"), fields, chosen))
