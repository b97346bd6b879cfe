"""Dialogs: a message, a choice from a list, and the help page."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import pygame

from tactics.picture import palette
from tactics.system.errors import TacticsError
from tactics.system.i18n import _
from tactics.system.jobs import Job, Progress
from tactics.window.toolkit.actions import Action, key_of
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.rows import draw_row
from tactics.window.toolkit.shell import Page, Screen, Shell
from tactics.window.toolkit.widgets import Widgets

T = TypeVar("T")

_BLINK = 0.15  # seconds; what is done by then needs no sign of progress


class Dialog(Page):
    def __init__(self, shell: Shell, title: str) -> None:
        self.shell, self.title = shell, title

    def close(self) -> None:
        self.shell.dismiss(self)

    def closing(self, then: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            self.close()
            then()

        return run

    def cancel(self) -> Action:
        return Action("cancel", _("Cancel"), self.close, "escape")

    def box(self, ui: Widgets, width: int, height: int) -> pygame.Rect:
        """Draw the frame and the title; return the room above the buttons."""
        rect = pygame.Rect(0, 0, width, min(height + 128, ui.rect.height - 24))
        rect.center = ui.rect.center
        ui.plate(rect, palette.PANEL, 12, palette.EDGE)
        ui.text(self.title, (rect.x + 24, rect.y + 32), 19, bold=True, width=width - 48)
        return pygame.Rect(rect.x + 24, rect.y + 58, width - 48, rect.height - 128)

    @contextmanager
    def page(self, ui: Widgets, width: int, height: int) -> Iterator[Column]:
        """The frame and the buttons round one column, which scrolls."""
        body = self.box(ui, width, height)
        with ui.scrolling("page", body) as column:
            yield column
        self.footer(ui, body)

    def footer(self, ui: Widgets, body: pygame.Rect) -> None:
        right = body.right
        for action in reversed(self.actions()):
            width = max(110, ui.width_of(action.label + action.key_name, 13, True) + 44)
            rect = pygame.Rect(right - width, body.bottom + 14, width, 36)
            ui.button(action, rect, "primary" if "return" in action.keys else "plain", "keyed")
            right -= width + 8


class Message(Dialog):
    def __init__(self, shell: Shell, title: str, text: str, answers: Sequence[Action] = ()) -> None:
        super().__init__(shell, title)
        self.text, self._answers = text, answers

    def actions(self) -> list[Action]:
        if not self._answers:
            return [Action("ok", _("OK"), self.close, "return escape")]
        return [self.cancel(), *(replace(a, run=self.closing(a.run)) for a in self._answers)]

    def draw(self, ui: Widgets) -> None:
        with self.page(ui, 600, 21 * len(ui.wrap(self.text, 552, 15))) as column:
            ui.paragraph(self.text, column, 15, gap=0)


@contextmanager
def reporting(shell: Shell, title: str) -> Iterator[None]:
    """An error inside ends the block, and is shown under this title."""
    try:
        yield
    except TacticsError as error:
        shell.ask(Message(shell, title, str(error)))


def to_clipboard(shell: Shell, text: str, told: str) -> None:
    try:
        pygame.scrap.put_text(text)
    except pygame.error:
        told = _("The clipboard cannot be reached.")
    shell.toast(told)


class Working(Dialog):
    """Shows how far a job has come, and hands it on when it is done."""

    def __init__(self, shell: Shell, title: str, job: Job[Any], done: Callable[[], object]) -> None:
        super().__init__(shell, title)
        self._job, self._done = job, done

    def actions(self) -> list[Action]:
        return [Action("cancel", _("Cancel"), self.closing(self._job.cancel), "escape")]

    def advance(self, seconds: float) -> bool:
        if not self._job.running:
            self.closing(self._done)()
        return True

    def draw(self, ui: Widgets) -> None:
        body = self.box(ui, 520, 24)
        ui.bar(body.inflate(0, -14), self._job.share, palette.ACCENT)
        self.footer(ui, body)


def work_on(
    shell: Shell,
    title: str,
    work: Callable[[Progress], T],
    done: Callable[[Callable[[], T]], object],
) -> None:
    """`done` is given a function that returns the result, or raises the error."""
    job = Job(work)
    if wait([job.future], timeout=_BLINK).done:
        done(job.future.result)
    else:
        shell.ask(Working(shell, title, job, partial(done, job.future.result)))


@dataclass(frozen=True)
class Option:
    value: object
    label: str
    detail: str = ""
    icon: str = ""


class Rows:
    """A list with one row marked, for the mouse and the arrow keys."""

    HEIGHT = 30

    def __init__(
        self, options: Sequence[Option], marked: int, pick: Callable[[int], object]
    ) -> None:
        self.options, self.marked, self._pick = options, marked, pick
        self._moved = True

    def draw(self, ui: Widgets, rect: pygame.Rect) -> None:
        if self._moved:
            top = max(0, self.marked) * self.HEIGHT
            ui.reveal("rows", rect, top, top + self.HEIGHT)
            self._moved = False
        with ui.scrolling("rows", rect) as column:
            for n, option in enumerate(self.options):
                if not (row := column.take(self.HEIGHT - 2, 2)).colliderect(rect):
                    continue
                name = f"row:{option.label}"
                name = f"{name}:{n}" if name in ui.places else name
                pick, on = partial(self._pick, n), n == self.marked
                action = Action(name, option.label, pick, icon=option.icon, on=on)
                draw_row(ui, action, row, option.detail, style="flat")

    def step(self, event: pygame.Event) -> bool:
        by = {"up": -1, "down": 1}.get(key_of(event), 0) if event.type == pygame.KEYDOWN else 0
        if by and self.options:
            self.marked, self._moved = max(0, min(len(self.options) - 1, self.marked + by)), True
        return bool(by and self.options)


class Choose(Dialog):
    width = 560

    def __init__(
        self,
        shell: Shell,
        title: str,
        options: Sequence[Option],
        current: object,
        chosen: Callable[[Any], object],
    ) -> None:
        super().__init__(shell, title)
        marked = next((n for n, option in enumerate(options) if option.value == current), 0)
        self._rows, self._chosen = Rows(options, marked, self._pick), chosen

    def _pick(self, n: int) -> None:
        self.close()
        self._chosen(self._rows.options[n].value)

    def actions(self) -> list[Action]:
        choose = Action("ok", _("Choose"), lambda: self._pick(self._rows.marked), "return")
        return [self.cancel(), choose]

    def handle(self, event: pygame.Event) -> None:
        self._rows.step(event)

    def draw(self, ui: Widgets) -> None:
        body = self.box(ui, self.width, len(self._rows.options) * Rows.HEIGHT)
        self._rows.draw(ui, body)
        self.footer(ui, body)


class Help(Dialog):
    _ROW = 19
    halts = False

    def __init__(self, shell: Shell, screen: Screen) -> None:
        super().__init__(shell, _("Mouse and keys"))
        self._gestures = [
            *screen.gestures(),
            (_("Tab, then Enter"), _("Reach and press any button")),
        ]
        self.keys: list[tuple[str, str]] = []  # a heading has no key
        for heading, actions in screen.action_groups().items():
            rows = [(a.key_name, a.told or a.label) for a in actions if a.keys and a.label]
            if rows := [row for row in dict.fromkeys(rows) if row not in self.keys]:
                self.keys += [("", heading), *rows]

    def actions(self) -> list[Action]:
        return [Action("ok", _("Close"), self.close, "return escape ? f1")]

    def _table(self, ui: Widgets, page: Column, rows: list[tuple[str, str]], count: int) -> None:
        length = math.ceil(len(rows) / count) + (1 if count > 2 else 0)
        rest, bottom = list(rows), page.y
        for part in split(page.take(0), count, 14):
            # A heading never ends a column.
            taken = length - 1 if len(rest) > length and not rest[length - 1][0] else length
            shown, rest, column = rest[:taken], rest[taken:], Column(part)
            width = max((ui.width_of(key, 13, True) for key, _meaning in shown), default=0) + 14
            for key, meaning in shown:
                x, y = column.take(self._ROW).midleft
                if key:
                    ui.text(key, (x, y), 13, palette.ACCENT, bold=True)
                    first, *more = ui.wrap(meaning, part.width - width, 13)
                    ui.text(first, (x + width, y), 13)
                    for line in more:
                        ui.text(line, column.take(self._ROW - 3).move(width, -1).midleft, 13)
                else:
                    ui.text(meaning.upper(), (x, y + 2), 11, palette.MUTED, bold=True)
            bottom = max(bottom, column.y)
        page.y = bottom + 10

    def draw(self, ui: Widgets) -> None:
        rows = math.ceil(len(self._gestures) / 2) + math.ceil(len(self.keys) / 4) + 3
        with self.page(ui, 1240, rows * self._ROW + 20) as page:
            self._table(ui, page, self._gestures, 2)
            self._table(ui, page, self.keys, 4)
