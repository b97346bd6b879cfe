"""The row of buttons that runs the evening, under the order of play."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pygame

from tactics.system.i18n import _
from tactics.window.skirmish.directing import Director
from tactics.window.skirmish.seating import Seating
from tactics.window.skirmish.stage import Stage
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.widgets import Style, Widgets
from tactics.words import names


@dataclass
class Desk:
    stage: Stage
    director: Director
    seating: Seating
    master: Callable[[], object]  # switches the game master's mode
    place: Callable[[], object]  # takes up the tool for figures

    def actions(self) -> list[Action]:
        director, seating, referee = self.director, self.seating, self.stage.referee
        players = Action("players", _("Players"), seating.choose_players, icon="computer")
        if referee.free:
            who = names.side_title(side) if (side := self.stage.viewer) else _("Game master")
            choose = partial(seating.choose_eyes, self.master)
            label, told = _("Seen: {who}").format(who=who), _("Another side's view")
            eyes = Action("eyes", label, choose, "shift+s", "eye", told=told)
            return [director.begin(), eyes, *[players] * seating.mastering]
        if not seating.mastering:
            return []
        late = Action("latecomer", _("Latecomer"), self.place, "", "plus", not referee.result)
        return [director.end(), *director.of_turn(), late, director.fresh_roll(), players]

    @property
    def height(self) -> int:
        wanted = self.seating.mastering or self.stage.referee.free
        return 36 * (wanted and not self.stage.presenting)

    def draw(self, ui: Widgets, rect: pygame.Rect) -> None:
        x, free = rect.x + 8, self.stage.referee.free
        for action in self.actions():
            width = 220 if free else ui.width_of(action.label, 13) + 42
            style: Style = "primary" if action.id == "begin" else "plain"
            ui.button(
                action, pygame.Rect(x, rect.y + 2, width, 28), style, "keyed" if free else "label"
            )
            x += width + 4
