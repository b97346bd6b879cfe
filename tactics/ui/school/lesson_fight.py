"""A lesson in turns: the skirmish's own screen, with nothing to save."""

from collections.abc import Callable
from dataclasses import replace

import pygame

from tactics.i18n import _
from tactics.school.lesson_schema import LessonMove
from tactics.school.practice import FightPractice
from tactics.ui.school.lesson_guide import Guide
from tactics.ui.skirmish.screen import SkirmishScreen
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.widgets import Widgets


class FightLesson(SkirmishScreen):
    tab = "school"

    def __init__(self, guide: Guide, practice: FightPractice) -> None:
        self.guide, self._practice = guide, practice
        super().__init__(guide.shell, practice.match)

    @property
    def title(self) -> str:
        return self.guide.lesson.title

    def autosave(self) -> bool:
        """A lesson must not take the place of a real fight's autosave."""
        return True

    def leave(self, then: Callable[[], object]) -> None:
        then()

    def rescue(self) -> None:
        return None

    def sum_up(self) -> None:
        """The strip says how the lesson goes on."""

    def _play(self, move: LessonMove) -> None:
        if self.persons_turn and (order := self._practice.order(move)):
            self.give(order)

    def advance(self, seconds: float) -> bool:
        shown = not self.playback.report and self.guide.show(seconds, self._play)
        self.guide.judge()  # before the computer answers
        return super().advance(seconds) or shown

    def handle(self, event: pygame.Event) -> None:
        if not self.guide.showing:
            super().handle(event)

    def bar(self) -> tuple[list[Action], list[Action]]:
        left, right = (
            [action for action in side if action.id not in ("save", "master", "replay")]
            for side in super().bar()
        )
        own = len(self.match.entries) > self._practice.begun  # the setup stays
        return [replace(a, enabled=a.enabled and own) if a.id == "undo" else a for a in left], right

    def actions(self) -> list[Action]:
        own = super().actions()
        return own and self.guide.actions() + own * (not self.guide.showing)

    def action_groups(self) -> dict[str, list[Action]]:
        return {_("Lesson"): self.guide.actions(), **super().action_groups()}

    def draw(self, ui: Widgets) -> None:
        self.guide.measure(ui, large=self.presenting)
        super().draw(ui)

    @property
    def strip_height(self) -> int:
        return self.guide.height + super().strip_height

    def strip(self, ui: Widgets, rect: pygame.Rect) -> None:
        self.guide.draw(ui, rect)
        super().strip(ui, rect.move_to(height=super().strip_height).move(0, self.guide.height))
