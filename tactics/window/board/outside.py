"""Files from outside a scenario's folder: the warning, and the question before one is passed on."""

from collections.abc import Callable, Sequence
from functools import partial

from tactics.formats.naming import cautions, listed
from tactics.model.named import Named, outside
from tactics.model.scene import Scene
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Message
from tactics.window.toolkit.shell import Shell


def warn(shell: Shell, scene: Scene | None, before: Scene | None = None) -> None:
    """Of its files that lie outside or are missing, unless that was so `before`."""
    known = cautions(before) if before else []
    if scene and (lines := [line for line in cautions(scene) if line not in known]):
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
