"""Files from outside a scenario's folder: the warning, and the question before one is passed on."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from tactics.errors import shown
from tactics.formats.naming import listed, warning
from tactics.i18n import _
from tactics.model.figure import Figure
from tactics.model.named import Named, outside
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.dialogs import Message
from tactics.ui.toolkit.shell import Shell


def warn(shell: Shell, named: Sequence[Named], figures: Iterable[Figure] = ()) -> None:
    """Also of those `figures` whose portrait could not be read."""
    lines = [warning(files)] if (files := outside(named)) else []
    text = _("A portrait is missing or damaged: {name}")
    unread = {f.portrait.unread for f in figures if f.portrait and f.portrait.unread}
    lines += [text.format(name=shown(name)) for name in sorted(unread)]
    if lines:
        shell.ask(Message(shell, _("Take care with this file"), "\n".join(lines)))


def ask_first(
    shell: Shell,
    named: Sequence[Named],
    then: Callable[[bool], object],
    *,
    refers: bool = False,
    shared: bool = False,
    whole: bool = False,
) -> None:
    """Call `then` with whether the picture may go along: at once, if nothing is from outside.

    With `refers`, what is written can name the picture instead of holding it. What is `shared`
    goes to browsers instead, and what goes `whole` cannot leave the picture out.
    """
    if not outside(named):
        then(True)
        return
    lines = [_("This comes from outside the folder of the file that you opened:")]
    lines += [listed(outside(named), "\n"), ""]
    if outside(named, "board"):
        lines.append(_("The board was read from there, and is always included."))
    seen = _("Whoever gets the new file can see what it includes.")
    lines.append(_("Whoever has a link can see what the table includes.") if shared else seen)
    answers = [Action("include", _("Include"), partial(then, True), "i")]
    if not whole and (outside(named, "picture") or outside(named, "portrait")):
        without = _("Only refer to it") if refers else _("Without the picture")
        answers.append(Action("without", without, partial(then, False), "return"))
    shell.ask(Message(shell, _("Include a file from elsewhere?"), "\n".join(lines), answers))
