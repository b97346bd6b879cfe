"""Opening a lesson on the screen that suits it."""

from tactics.school.lessons import Lesson
from tactics.school.practice import FightPractice
from tactics.ui.school.lesson_fight import FightLesson
from tactics.ui.school.lesson_guide import Guide
from tactics.ui.school.lesson_range import RangeLesson
from tactics.ui.toolkit.shell import Screen, Shell


def _screen_of(guide: Guide) -> Screen:
    if isinstance(guide.practice, FightPractice):
        return FightLesson(guide, guide.practice)
    return RangeLesson(guide)


def screen_for(shell: Shell, lesson: Lesson) -> Screen:
    return _screen_of(Guide(shell, lesson, _screen_of))
