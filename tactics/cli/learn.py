"""`learn`. pygame is imported only once the lesson has been read."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tactics.cli.common import warn_of_files
from tactics.formats.values import folded
from tactics.school.lessons import Lesson, bundled_lessons, first_unfinished, load_lesson
from tactics.system.errors import TacticsError, shown
from tactics.system.i18n import N_, _

if TYPE_CHECKING:
    from tactics.window.toolkit.shell import Shell


def chosen(name: str | None) -> Lesson:
    if name is None:
        return first_unfinished()
    lessons = bundled_lessons()
    for number, lesson in enumerate(lessons, 1):
        if folded(name) in (str(number), folded(lesson.key), folded(lesson.title)):
            return lesson
    path = Path(name)
    if path.suffix or path.name != name:
        return load_lesson(path)
    cause = _("there is no lesson {name}. Give a lesson file, or one of: {known}.")
    known = ", ".join(lesson.key for lesson in lessons)
    raise TacticsError(cause.format(name=shown(name), known=known))


@click.command(help=N_("Learn the rules, in lessons on a live board."))
@click.argument(
    "name",
    required=False,
    metavar="[LESSON]",
    help=N_("A lesson's name or file; else the first unfinished one."),
)
def learn(name: str | None) -> None:
    lesson = chosen(name)
    warn_of_files(lesson.document.path, lesson.scene)
    from tactics.window.board.outside import warn  # noqa: PLC0415
    from tactics.window.launch import launch  # noqa: PLC0415
    from tactics.window.school.lesson import screen_for  # noqa: PLC0415

    def begin(shell: "Shell") -> None:
        shell.show(screen_for(shell, lesson))
        warn(shell, lesson.scene)

    launch(begin)
