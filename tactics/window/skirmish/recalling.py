"""Looking back at the moment that a line of the log tells of."""

import pygame

from tactics.model.geometry import Point
from tactics.picture import advice
from tactics.picture.view import Picture
from tactics.system.i18n import _
from tactics.window.board.tool import Tool
from tactics.window.skirmish.stage import Stage
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights


class Recalling(Tool):
    def __init__(self, screen: Stage) -> None:
        self.screen = screen

    def _back(self) -> Action:
        return Action(
            "present_moment", _("Back to the present"), self.screen.forget, "escape", "play"
        )

    def actions(self) -> list[Action]:
        return [self._back()]

    def hint(self) -> str:
        return _("This is an earlier moment. Click the board, or press Esc, to go back.")

    def click(self, point: Point) -> None:
        self.screen.forget()

    def picture(self) -> Picture:
        if (report := self.screen.moment) is None:
            return self.screen.picture()
        return self.screen.picture(advice.attack_in(report)).plus(advice.spotlight(report))

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        with ui.scrolling("recalling", rect.move_to(height=rect.height - 50)) as column:
            if number := self.screen.known.round:
                ui.heading(_("Round {round}").format(round=number), column)
            for note in fights.notes(self.screen.moment) if self.screen.moment else ():
                ui.paragraph(note.text, column)
        place = rect.move_to(height=44).move_to(bottom=rect.bottom)
        ui.button(self._back(), place, "primary", "keyed")
