"""A lesson's screen: the guide, over one shot or a skirmish."""

import pygame

from tactics.model.named import Named
from tactics.model.scene import Scene
from tactics.referee.roles import GAME_MASTER
from tactics.school.lesson_schema import LessonMove
from tactics.school.lessons import Lesson
from tactics.school.practice import FightPractice
from tactics.system.i18n import _
from tactics.window.school.lesson_guide import Guide
from tactics.window.school.lesson_shot import LessonShot
from tactics.window.skirmish.screen import SkirmishScreen
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.shell import Screen, Shell
from tactics.window.toolkit.widgets import Widgets


class LessonScreen(Screen):
    tab = "school"

    def __init__(self, guide: Guide) -> None:
        practice = guide.practice
        self.guide = guide
        self.board = (
            SkirmishScreen(guide.shell, practice.referee, practice_from=practice.begun)
            if isinstance(practice, FightPractice)
            else LessonShot(guide.shell, guide.step, practice)
        )
        self.board.header = guide

    @property
    def named(self) -> tuple[Named, ...]:
        return self.board.named

    @property
    def work(self) -> Scene:
        return self.guide.lesson.scene

    @property
    def title(self) -> str:
        return self.guide.title

    def _play(self, move: LessonMove) -> None:
        board, practice = self.board, self.guide.practice
        if isinstance(board, LessonShot):
            board.play(move)
        elif (
            isinstance(practice, FightPractice)
            and board.persons_turn
            and (order := practice.order(move))
        ):
            board.referee.submit(GAME_MASTER, order)  # a solution may edit the board
            board.show_latest(board.role)

    def advance(self, seconds: float) -> bool:
        board, praised = self.board, self.guide.praise
        busy = isinstance(board, SkirmishScreen) and board.playback.report
        shown = not busy and self.guide.show(seconds, self._play)
        if isinstance(board, LessonShot):
            board.tell_aim()
        self.guide.judge()  # before the computer answers
        self.guide.hushed = board.playback.flying and (self.guide.hushed or not praised)
        return board.advance(seconds) or shown

    def handle(self, event: pygame.Event) -> None:
        if not self.guide.showing:
            self.board.handle(event)

    def actions(self) -> list[Action]:
        own = self.board.actions()
        return own and self.guide.actions() + ([] if self.guide.showing else own)

    def action_groups(self) -> dict[str, list[Action]]:
        return {_("Lesson"): self.guide.actions(), **self.board.action_groups()}

    def gestures(self) -> list[tuple[str, str]]:
        return self.board.gestures()

    def draw(self, ui: Widgets) -> None:
        self.guide.measure(ui, large=self.board.presenting)
        self.board.draw(ui)


def screen_for(shell: Shell, lesson: Lesson) -> Screen:
    return LessonScreen(Guide(shell, lesson, LessonScreen))
