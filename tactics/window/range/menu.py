"""The right-click menu on the range."""

from tactics.model.geometry import Point
from tactics.system.i18n import _
from tactics.window.aiming.post import AimingTool
from tactics.window.board.figure_menu import figure_menu
from tactics.window.editing.placing import door_menu
from tactics.window.editing.selecting import shown_selection
from tactics.window.range.table_screen import TableScreen
from tactics.window.toolkit.actions import Action


def offer_menu(screen: TableScreen, aiming: AimingTool, point: Point) -> bool:
    if (figure := screen.bench.figure_at(point)) is None:
        if menu := door_menu(screen.bench, point, screen.view.pixel_of(point)):
            screen.shell.ask(menu)
        return menu is not None
    tool = screen.tool if isinstance(screen.tool, AimingTool) else aiming
    shoot = Action("shoot", _("Shoot with this"), lambda: tool.other_click(point), icon="aim")
    pixel, selected = screen.view.pixel_of(point), shown_selection(screen.tool)
    screen.shell.ask(figure_menu(screen.bench, figure, pixel, selected=selected, first=[shoot]))
    return True
