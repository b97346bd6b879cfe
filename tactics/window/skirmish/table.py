"""The one board of preparing and fighting: its tools, its history and the game master's hand."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame

from tactics.engine.commands import Command
from tactics.engine.skirmish.commands import FreeAttack
from tactics.model.figure import Figure
from tactics.model.geometry import Point
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER
from tactics.system.i18n import _
from tactics.window.board.tool import Tool, rail_of
from tactics.window.editing.figure_menu import draw_notes, figure_menu
from tactics.window.editing.heights import HeightTool
from tactics.window.editing.painting import Brush, Eraser
from tactics.window.editing.placing import DoorTool, FigureTool, LampTool, door_menu
from tactics.window.editing.selecting import shown_selection
from tactics.window.editing.walling import WallTool
from tactics.window.editing.workbench import Workbench
from tactics.window.roster.tool import RosterTool
from tactics.window.skirmish.recalling import Recalling
from tactics.window.skirmish.stage import Stage
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets


class TableScreen(Stage):
    seat_tools: list[Tool]  # the first is the one that Esc goes back to
    chosen: Tool  # on the rail; `tool` is another while nobody can use this one

    def __init__(self, shell: Shell, referee: Referee, bench: Workbench | None = None) -> None:
        super().__init__(shell, referee)
        self.bench = bench or Workbench(shell, referee)
        self.bench.done = self._show_done
        self.calls = self.bench.calls
        self.parts = parts = self.bench, self.view, self.composer
        self.placing, self.walling = FigureTool(*parts), WallTool(*parts)
        self.roster_tool = RosterTool(*parts, lambda: referee.view(GAME_MASTER).escaped)
        self.editing_tools: list[Tool] = [
            self.placing,
            *(tool(*parts) for tool in (DoorTool, Brush, Eraser, LampTool)),
            self.walling,
            HeightTool(*parts),
            self.roster_tool,
        ]
        self._recalling = Recalling(self)
        self._pointer.menu = self._menu_at

    @property
    def mastering(self) -> bool:
        return self.referee.mastered

    @property
    def editing(self) -> bool:
        """Whether the game master's tools are there."""
        return self.mastering and bool(self.editing_tools)

    def _show_done(self, command: Command) -> None:
        self.playback.stop()
        if isinstance(command, FreeAttack):
            self.show_latest(self.role)

    def tool_now(self) -> Tool:
        if self.moment:
            return self._recalling
        if not self.chosen.offered:
            self.chosen = self.seat_tools[0]
        return self.chosen

    def use(self, tool: Tool) -> None:
        self.tool.abandon()
        self.forget()
        self.chosen = tool
        self.tool = self.tool_now()

    def offers(self, tool: Tool) -> bool:
        return tool.offered

    @property
    def tools(self) -> list[Tool]:
        return [*self.seat_tools, *self.editing_tools] if self.editing else self.seat_tools

    def rail(self) -> list[Action]:
        return rail_of(self.tools, self.tool, self.use, self.offers)

    def _with_figures(self, action: Action) -> None:
        """From another tool, it is about the figure pointed at, or else the last one handled."""
        if figure := self.bench.figure_at(self.view.point) or self.bench.handled:
            self.bench.handle(figure)
        self.use(self.placing)
        action.run()

    def _remove(self) -> None:
        last = None if self.tool is self.placing else self.bench.handled
        self.bench.remove(self.bench.figure_at(self.view.point) or last)

    def _anywhere(self) -> list[Action]:
        back = Action(
            "back", _("Put the tool away"), partial(self.use, self.seat_tools[0]), "escape"
        )
        if not self.editing:
            return [back]
        return [Action("remove", _("Remove the figure"), self._remove, "delete"), back]

    def actions(self) -> list[Action]:
        self.tool = self.tool_now()
        if not (actions := super().actions()):
            return []
        if self.editing and self.tool is not self.placing:
            for action in self.placing.copying():
                actions.append(
                    replace(action, run=partial(self._with_figures, action), enabled=True)
                )
        return actions + self._anywhere()

    def action_groups(self) -> dict[str, list[Action]]:
        groups = super().action_groups()
        groups[_("Tools")] += self._anywhere()
        return groups

    def rewind(self, step: Callable[[], object]) -> None:
        step()
        self.playback.stop()

    def take_back(self) -> None:
        self.referee.undo(self.role)

    def history(self, *, earliest: int = 0) -> list[Action]:
        """Undo and redo. At a fight's beginning they cross to its preparation, and back."""
        referee, role = self.referee, self.role
        own = self.mastering or self.viewer is not None
        undo: Callable[[], object] | None = None
        redo: Callable[[], object] | None = None
        if own and self.happened > earliest and referee.can_undo(role):
            undo = partial(self.rewind, self.take_back)
        elif self.shell.parked and not (referee.preparing or referee.entries or self.has_secrets):
            undo = self.shell.switch
        if own and referee.can_redo(role):
            redo = partial(self.rewind, partial(referee.redo, role))
        elif self.shell.parked and referee.preparing:
            redo = self.shell.switch
        return [
            Action("undo", _("Undo"), undo or self.forget, "ctrl+z", "undo", bool(undo)),
            Action(
                "redo", _("Redo"), redo or self.forget, "ctrl+y ctrl+shift+z", "redo", bool(redo)
            ),
        ]

    def first_in_menu(self, figure: Figure) -> Sequence[Action]:
        return ()

    def turns_in_menu(self, figure: Figure) -> Sequence[Action]:
        return ()

    def offer_menu(self, mark: str, pixel: tuple[int, int]) -> None:
        if self.editing and not self.moment and (figure := self.bench.scene.by_mark.get(mark)):
            menu = figure_menu(
                self.bench,
                figure,
                pixel,
                selected=shown_selection(self.tool),
                first=self.first_in_menu(figure),
                turns=self.turns_in_menu(figure),
            )
            self.shell.ask(menu)

    def _menu_at(self, point: Point) -> bool:
        if self.moment or not self.editing:
            return False
        if figure := self.bench.figure_at(point):
            self.offer_menu(figure.mark, self.view.pixel_of(point))
        elif menu := door_menu(self.bench, point, self.view.pixel_of(point)):
            self.shell.ask(menu)
        else:
            return False
        return True

    def advance(self, seconds: float) -> bool:
        moving = super().advance(seconds)
        self.tool = self.tool_now()
        return (not self.shell.asking and self.tool.advance(seconds)) or moving

    def draw(self, ui: Widgets) -> None:
        self.tool = self.tool_now()
        super().draw(ui)

    def overlay(self, ui: Widgets, board: pygame.Rect) -> None:
        if self.editing and not (self.presenting or self.shell.asking or self.bench.preview):
            draw_notes(ui, board, self.view, self.scene)
        super().overlay(ui, board)

    def dropped(self, path: Path) -> bool:
        return self.editing and self.roster_tool.receive(path, self.use)
