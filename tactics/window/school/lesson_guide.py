"""The strip above a lesson's board: the step's text, its task, and the way on."""

from collections.abc import Callable
from functools import partial

import pygame

from tactics.picture import palette
from tactics.school import lessons
from tactics.school.lesson_facts import facts, filled, unmet
from tactics.school.lesson_schema import LessonMove, Wording
from tactics.school.lessons import Lesson
from tactics.school.practice import Practice
from tactics.system.errors import TacticsError
from tactics.system.i18n import LANGUAGES, _, language, speaking
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.shell import Screen, Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names

_HEAD, _PAUSE = 44, 0.8
_SIZE, _LARGE = 15, 20  # of the type
_MOST_LINES = 9  # a longer text scrolls, and leaves the board its room


class Guide:
    """One attempt at one step. Every other step, and a reset, gets a guide and a screen anew."""

    def __init__(
        self,
        shell: Shell,
        lesson: Lesson,
        screen_of: Callable[["Guide"], Screen],
        number: int = 0,
        passed: set[int] | None = None,
    ) -> None:
        self.shell, self.lesson, self.number, self._screen_of = shell, lesson, number, screen_of
        self.step, self.practice = lesson.steps[number], lesson.start(number)
        self.passed = set() if passed is None else passed
        self._openings: dict[str, tuple[str, str, str]] = {}  # by language
        self._praises: dict[str, str] = {}  # by language, while the goal is met
        self.hushed = False  # while the dice that met it still roll
        self._judged: object = None
        self._to_show: list[LessonMove] = []
        self._wait = _PAUSE
        self.height, self._width, self._size = 0, 860, _SIZE

    def _filled(self, text: Wording, board: Practice) -> str:
        return filled(str(text), self.lesson.values(self.number) | facts(board))

    @property
    def _opening(self) -> tuple[str, str, str]:
        """The text, the task, and the praise that the stored solution earns."""
        if language() not in self._openings:
            start, solved = self.lesson.start(self.number), self.lesson.solved(self.number)
            text, task = (self._filled(each, start) for each in (self.step.text, self.step.task))
            self._openings[language()] = text, task, self._filled(self.step.done, solved)
        return self._openings[language()]

    @property
    def praise(self) -> str:
        return self._praises.get(language(), "")

    @property
    def shown_praise(self) -> str:
        return "" if self.hushed else self.praise

    @property
    def _place(self) -> str:
        text = _("Step {number} of {count}")
        return text.format(number=self.number + 1, count=len(self.lesson.steps))

    def for_pages(self) -> dict[str, object]:
        """In the language that is being spoken, which need not be the window's."""
        text, task = (self.praise, "") if self.shown_praise else self.wording("")
        return {"title": self.title, "lesson": {"step": self._place, "text": text, "task": task}}

    @property
    def title(self) -> str:
        return self.lesson.title

    @property
    def showing(self) -> bool:
        return bool(self._to_show)

    def judge(self) -> None:
        practice = self.practice
        board = (practice.scene, practice.blind, practice.cone, practice.deeds, practice.halves)
        did = self.step.goal.did  # a deed stays done, whatever the other side does next
        if board == self._judged or (self.praise and did and practice.deeds.issuperset(did)):
            return
        self._judged, self._praises = board, {}
        if not unmet(self.step.goal, practice):
            for code in LANGUAGES:  # now, since the board may have moved on when a page asks
                with speaking(code):
                    self._praises[code] = self._filled(self.step.done, practice)
            self.passed.add(self.number)
            if self._finished:
                lessons.record(self.lesson)

    @property
    def _finished(self) -> bool:
        return len(self.passed) == len(self.lesson.steps)

    def show(self, seconds: float, play: Callable[[LessonMove], object]) -> bool:
        """Play the solution's next move when its time has come. False once there is none."""
        if not self._to_show or self.shell.asking:
            return False
        self._wait -= seconds
        if self._wait <= 0:
            self._wait = _PAUSE
            try:
                play(self._to_show.pop(0))
            except TacticsError as error:  # the learner has changed the board meanwhile
                self._to_show.clear()
                self.shell.toast(names.capital(str(error)))
        return True

    def _go(self, number: int, *, showing: bool = False) -> None:
        guide = Guide(self.shell, self.lesson, self._screen_of, number, self.passed)
        guide._to_show = list(guide.step.solution) if showing else []
        guide._width = self._width
        self.shell.show(self._screen_of(guide))

    def _onward(self) -> tuple[str, Callable[[], object]]:
        if self.number + 1 < len(self.lesson.steps):
            return _("Next"), partial(self._go, self.number + 1)
        skipped = set(range(self.number)) - self.passed
        if skipped and self.number in self.passed:
            return _("Skipped step"), partial(self._go, min(skipped))
        if (following := lessons.after(self.lesson)) is None:
            return _("Finish"), self.shell.common()[0].run
        return _("Next lesson"), lambda: self.shell.show(
            self._screen_of(Guide(self.shell, following, self._screen_of))
        )

    def actions(self) -> list[Action]:
        again = partial(self._go, self.number)
        back = partial(self._go, self.number - 1)
        return [
            Action("lesson:back", _("Back"), back, "backspace", enabled=self.number > 0),
            Action("lesson:reset", _("Reset"), again, "ctrl+r"),
            Action("lesson:show", _("Show me"), partial(again, showing=True), "h", on=self.showing),
            Action("lesson:next", *self._onward(), "n"),
        ]

    @property
    def _line(self) -> int:
        return round(self._size * 1.36)

    def wording(self, praise: str) -> tuple[str, str]:
        """The text and the line in the box. Once the task is done, they tell what came of it."""
        if not praise:
            return self._opening[:2]
        return praise, _("Done. Go on with “{button}” (N).").format(button=self._onward()[0])

    def measure(self, ui: Widgets, *, large: bool) -> None:
        """With room for the praise from the start, so that the board holds still."""
        self._size = _LARGE if large else _SIZE
        lines = max(
            len(ui.wrap(above, self._width - 32, self._size))
            + len(ui.wrap(boxed, self._width - 78, self._size))
            for above, boxed in (self.wording(""), self.wording(self._opening[2]))
        )
        self.height = _HEAD + self._line * min(lines, _MOST_LINES) + 30

    def draw(self, ui: Widgets, rect: pygame.Rect) -> None:
        inner, self._width = rect.inflate(-32, 0), rect.width
        self._draw_head(ui, inner.move_to(height=_HEAD))
        body = pygame.Rect(inner.x, rect.y + _HEAD, inner.width, self.height - _HEAD - 4)
        with ui.scrolling("lesson", body) as column:
            above, text = self.wording(praise := self.shown_praise)
            ui.paragraph(above, column, self._size)
            ink, icon = (palette.FREE, "check") if praise else (palette.ACCENT, "flag")
            box = column.take(self._line * len(ui.wrap(text, inner.width - 46, self._size)) + 14)
            ui.plate(box, palette.BACKDROP, 8, ink)
            ui.icon(icon, (box.x + 19, box.y + 7 + self._line // 2), 18, ink)
            words = pygame.Rect(box.x + 38, box.y + 7, inner.width - 46, 0)
            ui.paragraph(text, Column(words), self._size, ink)

    def _draw_head(self, ui: Widgets, rect: pygame.Rect) -> None:
        right = rect.right
        for action in reversed(self.actions()):
            width = ui.width_of(action.label, 13, True) + ui.width_of(action.key_name, 11) + 30
            place = pygame.Rect(right - width, rect.y + 7, width, 30)
            leading = action.id == "lesson:next" and self.number in self.passed
            ui.button(action, place, "primary" if leading else "plain", "keyed")
            right = place.left - 6
        count = len(self.lesson.steps)
        x = ui.text(self._place, rect.midleft, 14, bold=True).right + 18
        state = _("Lesson finished") if self._finished else _("Done") if self.praise else ""
        for number in range(0 if self._finished else min(count, 8)):
            dot = pygame.Rect(0, 0, 9, 9).move_to(center=(x, rect.centery))
            if number in self.passed:
                ui.icon("check", dot.center, 15, palette.FREE)
            else:
                ui.plate(dot, palette.ACCENT if number == self.number else palette.FAINT, 4)
            x += 18
        ui.text(state, (x, rect.centery), 14, palette.FREE, bold=True, width=max(20, right - x))
