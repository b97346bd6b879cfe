"""What the range and its lessons share: tools over a table, and the shots fired on it."""

from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from tactics.model.geometry import Square
from tactics.model.scene import Scene
from tactics.picture.view import Picture
from tactics.window.board.screen import BoardScreen
from tactics.window.board.tool import Tool, rail_of
from tactics.window.editing.workbench import Workbench
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.widgets import Widgets


class TableScreen(BoardScreen):
    bench: Workbench
    tools: list[Tool]

    @property
    def scene(self) -> Scene:
        return self.bench.scene

    @contextmanager
    def for_players(self) -> Iterator[None]:
        bench, volley = self.bench, self.bench.volley
        bench.discreet, bench.volley = True, volley and volley.for_players()
        try:
            yield
        finally:
            bench.discreet, bench.volley = False, volley

    def home_square(self) -> Square:
        return self.bench.shooter.at if self.bench.shooter else super().home_square()

    def use(self, tool: Tool) -> None:
        self.tool.abandon()
        self.tool = tool

    def rail(self) -> list[Action]:
        return rail_of(self.tools, self.tool, self.use)

    @property
    def rolling(self) -> object:
        """The event whose dice are still in the air, if there is one."""
        volley = self.bench.volley
        return volley.event if volley and not volley.landed else None

    def advance(self, seconds: float) -> bool:
        if volley := self.bench.volley:
            volley.advance(seconds)
            self.bench.volley = None if volley.over else volley
        moving = not self.shell.asking and self.tool.advance(seconds)
        return moving or volley is not None

    def decorated(self, picture: Picture) -> Picture:
        volley = self.bench.volley
        return volley.over_picture(picture, self.scene, self.composer) if volley else picture

    def overlay(self, ui: Widgets, board: pygame.Rect) -> None:
        if self.bench.volley:
            self.bench.volley.draw_dice(ui, board)
