"""A dialog of labelled fields, checked as a scenario file's values are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Annotated, Any

import pygame
from pydantic import TypeAdapter, ValidationError

from tactics.formats.values import number
from tactics.picture import palette
from tactics.system.errors import TacticsError
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action, tick
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.dialogs import Choose, Dialog, Option
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets


@dataclass(frozen=True)
class Field:
    """A switch if its value is a bool, a choice if it has options, else something to type."""

    key: str
    label: str
    value: object
    kind: Any = str  # a type from `formats.values`
    options: Sequence[Option] = ()
    span: int = 1  # of the four columns
    applies: Callable[[Mapping[str, Any]], bool] = lambda _values: True  # else it is left out
    blank: str = ""  # if it may be left empty, which gives None: what that means
    heading: str = ""  # begins a section
    more: tuple[str, Sequence[Option]] | None = None  # rarer options, behind one last button
    kept: bool = False  # the next form of this title opens with what was last chosen here


def whole(low: int, high: int) -> Any:
    """The kind of a field for a whole number."""
    return Annotated[int, number(low, high, whole=True)]


def _at_first(field: Field) -> object:
    if isinstance(field.value, float | Decimal) and field.value == int(field.value):
        return int(field.value)
    return "" if field.blank and field.value is None else field.value


class Form(Dialog):
    """`done` may raise TacticsError, which is shown and keeps the form open."""

    width = 620

    def __init__(
        self,
        shell: Shell,
        title: str,
        fields: Sequence[Field],
        done: Callable[[dict[str, Any]], object],
        *,
        note: str = "",
        extra: Sequence[Action] = (),
        verb: str = "",
    ) -> None:
        super().__init__(shell, title)
        self.values: dict[str, Any] = {field.key: _at_first(field) for field in fields}
        for field in fields:
            last = shell.choices.get((title, field.key), self.values[field.key])
            offered = [*field.options, *(field.more[1] if field.more else ())]
            if field.kept and (not offered or any(option.value == last for option in offered)):
                self.values[field.key] = last
        self.problem, self.note, self._verb = "", note, verb or _("OK")
        self._done, self._extra, self._fields = done, extra, fields
        self._focus: str | None = next((f.key for f in self._shown if self._typed(f)), None)

    @property
    def _shown(self) -> list[Field]:
        return [field for field in self._fields if field.applies(self.values)]

    @staticmethod
    def _in_rows(fields: Iterable[Field]) -> list[list[Field]]:
        rows: list[list[Field]] = []
        for field in fields:
            if not rows or field.heading or sum(f.span for f in rows[-1]) + field.span > 4:
                rows.append([])
            rows[-1].append(field)
        return rows

    @staticmethod
    def _typed(field: Field) -> bool:
        return not field.options and not isinstance(field.value, bool)

    def close(self) -> None:
        kept = (field.key for field in self._fields if field.kept)
        self.shell.choices |= {(self.title, key): self.values[key] for key in kept}
        super().close()

    def _submit(self) -> None:
        values = {field.key: self.values[field.key] for field in self._shown}
        for field in filter(self._typed, self._shown):
            text = str(values[field.key])
            try:
                empty = field.blank and not text.strip()
                values[field.key] = None if empty else TypeAdapter(field.kind).validate_python(text)
            except ValidationError as error:
                cause = error.errors()[0].get("ctx", {}).get("error", "")
                self.problem, self._focus = f"{field.label}: {cause}", field.key
                return
        try:
            self._done(values)
        except TacticsError as error:
            self.problem = str(error)
        else:
            self.close()

    def actions(self) -> list[Action]:
        extra = [replace(action, run=self.closing(action.run)) for action in self._extra]
        return [*extra, self.cancel(), Action("ok", self._verb, self._submit, "return")]

    def _entry(self, ui: Widgets, field: Field, rect: pygame.Rect) -> None:
        text = str(self.values[field.key])
        ui.entry(field.key, rect, text, partial(self.values.__setitem__, field.key))
        if field.blank and not text:
            at = (rect.x + 10, rect.y + min(32, rect.height) // 2)
            ui.text(field.blank, at, 13, palette.FAINT, width=rect.width - 14)

    def _row(self, ui: Widgets, row: Sequence[Field], column: Column) -> None:
        if row[0].heading:
            column.y += 5
            ui.heading(row[0].heading, column)
        cells = split(column.take(60), 4, 10)
        for field in row:
            self._field(ui, field, cells[0].union(cells[field.span - 1]))
            del cells[: field.span]

    def _choose(self, title: str, options: Sequence[Option], key: str) -> None:
        put = partial(self.values.__setitem__, key)
        self.shell.ask(Choose(self.shell, title, options, self.values[key], put))

    def _field(self, ui: Widgets, field: Field, cell: pygame.Rect) -> None:
        value, put = self.values[field.key], partial(self.values.__setitem__, field.key)
        rect = pygame.Rect(cell.x, cell.y + 20, cell.width, 32)
        if isinstance(field.value, bool):
            ui.button(tick(field.key, field.label, bool(value), put), rect)
            return
        ui.text(field.label, (cell.x, cell.y + 9), 12, palette.MUTED, width=cell.width)
        if not field.options:
            self._entry(ui, field, rect)
        elif len(field.options) * 72 <= cell.width:
            parts = split(rect, len(field.options) + bool(field.more), 3)
            if field.more:
                title, rare = field.more
                picked = next((o.label for o in rare if o.value == value), "")
                ask = partial(self._choose, title, rare, field.key)
                ui.button(
                    Action(field.key, picked or f"{title} …", ask, on=bool(picked)), parts.pop()
                )
            for option, part in zip(field.options, parts, strict=True):
                name, on = f"{field.key}:{option.value}", option.value == value
                pick = partial(put, option.value)
                ui.button(Action(name, option.label, pick, on=on, told=option.detail), part)
        else:
            label = next((o.label for o in field.options if o.value == value), "")
            choose = partial(self._choose, field.label, field.options, field.key)
            ui.button(Action(field.key, f"{label} …", choose), rect)

    def draw(self, ui: Widgets) -> None:
        if self._focus:
            ui.focus, self._focus = self._focus, None
        notes = [(self.note, palette.MUTED), (self.problem, palette.BLOCKED)]
        below = sum(19 * len(ui.wrap(text, self.width - 48)) + 6 for text, _ink in notes if text)
        rows = self._in_rows(self._shown)
        with self.page(
            ui, self.width, sum(86 if row[0].heading else 60 for row in rows) + below
        ) as column:
            if self.note:
                ui.paragraph(self.note, column, colour=palette.MUTED)
            for row in rows:
                self._row(ui, row, column)
            if self.problem:
                ui.paragraph(self.problem, column, colour=palette.BLOCKED)
