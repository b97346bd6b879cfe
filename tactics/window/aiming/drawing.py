"""Changing the weapon in hand."""

from collections.abc import Callable

from tactics.games.common import carried, drawn
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Choose, Option
from tactics.window.toolkit.shell import Shell
from tactics.words import kit, names


def changing(
    shell: Shell, scene: Scene, figure: Figure, draw: Callable[[str], object]
) -> list[Action]:
    """Nothing for a figure with one weapon; a list to choose from only if there is a choice."""
    carries = dict.fromkeys(stowed.weapon for stowed in figure.carries)
    options = [
        Option(name, names.weapon_name(carried(scene, armed)), kit.particulars(scene, armed))
        for name in carries
        if (armed := drawn(scene, figure, name))
    ]

    def change() -> None:
        if len(options) == 1:
            draw(str(options[0].value))
        else:
            shell.ask(Choose(shell, _("Change weapon"), options, None, draw))

    return [Action("draw", _("Change weapon"), change, "q", "draw")] * bool(options)
