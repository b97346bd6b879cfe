"""Autosaves of a scene that is being edited, and the offer to recover one."""

from pathlib import Path

from tactics.referee.autosave import autosaves, is_unsaved, settle
from tactics.system import folders
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Choose, Message, Option
from tactics.window.toolkit.shell import Shell


def every() -> list[Path]:
    return autosaves(".toml")


def browse(shell: Shell, saved: list[Path]) -> None:
    if options := [Option(path, *folders.told(path)) for path in saved]:
        shell.ask(Choose(shell, _("Autosaves"), options, None, shell.open))


def offer_recovery(shell: Shell) -> None:
    draft = next((path for path in every() if is_unsaved(path)), None)
    if draft is None:
        return
    answers = [
        Action("forget", _("Don't ask again"), lambda: settle(draft), "n"),
        Action("recover", _("Recover"), lambda: shell.open(draft), "return"),
    ]
    name, time = folders.told(draft)
    text = _("{name} has changes from {time} that were never saved.").format(name=name, time=time)
    shell.ask(Message(shell, _("Recover unsaved work?"), text, answers))
