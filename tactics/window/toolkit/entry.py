"""A line to type in. pygame_gui edits it, but can show only one font, from left to right."""

import re

import pygame
from pygame_gui.elements import UITextEntryLine

from tactics.picture import palette
from tactics.picture.raster import lettering
from tactics.window.toolkit.theme import SELECTED

# pygame_gui fails on a character of no width, such as a joiner or a vowel mark. So it edits a
# stand-in from the private planes: plane 15 for plane 0, and plane 16 for the tags of plane 14.
_TO_PRIVATE = {0: 0xF0000, 14: 0x20000}
_FROM_PRIVATE = {15: 0xF0000, 16: 0x20000}


def _stand_in(char: str) -> str:
    if char.isprintable() and lettering.width(char, 14):
        return char
    return chr(ord(char) + _TO_PRIVATE.get(ord(char) >> 16, 0))


def with_stand_ins(text: str) -> str:
    return "".join(map(_stand_in, text))


def without_stand_ins(text: str) -> str:
    return "".join(chr(ord(char) - _FROM_PRIVATE.get(ord(char) >> 16, 0)) for char in text)


class TypedLine(UITextEntryLine):
    _shift = 0  # how far a long text has slid to the left
    _held_at: int | None = None  # where a selection by mouse began

    def focus(self) -> None:
        super().focus()  # type: ignore[no-untyped-call]
        pygame.key.set_repeat(0)  # pygame_gui has just made every key repeat

    @property
    def real_text(self) -> str:
        return without_stand_ins(self.text)

    @property
    def _plain(self) -> bool:
        return self.real_text == self.text and lettering.is_plain(self.text)

    @property
    def replaced_on_click(self) -> bool:
        """A number is typed afresh; a text is added to."""
        return not self.is_focused and bool(re.fullmatch(r"[-+−]?[\d.,]+", self.text))

    @property
    def _size(self) -> int:
        assert self.font is not None
        return self.font.get_point_size()

    def _carets(self) -> list[int]:
        spans = lettering.spans(self.real_text, self._size)
        return [spans[0][0], *(end for _start, end in spans)]

    def _index_at(self, pixel: tuple[int, int]) -> int | None:
        """None where pygame_gui knows it."""
        if self._plain:
            return None
        carets, x = self._carets(), pixel[0] - self.rect.x - self.padding[0] + self._shift
        return min(range(len(carets)), key=lambda n: abs(carets[n] - x))

    def follow(self, event: pygame.Event) -> None:
        """Put the caret where the mouse is in the text as `draw` shows it."""
        if not hasattr(event, "pos") or (at := self._index_at(event.pos)) is None:
            return
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._held_at = at if self.selection_in_progress else None
            self.selection_in_progress = False
        if self._held_at is not None:
            self.edit_position, self.select_range = at, [self._held_at, at]
            self.cursor_has_moved_recently = True
        if event.type == pygame.MOUSEBUTTONUP:
            self._held_at = None

    def draw(self, surface: pygame.Surface) -> None:
        """Cover pygame_gui's picture, if that shows boxes or letters in the wrong order."""
        if self._plain:
            return
        box = pygame.Surface(self.rect.inflate(-2, -2).size)
        box.fill(palette.BACKDROP)
        caret = self._carets()[min(self.edit_position, len(self.text))]
        room = box.width - 2 * self.padding[0]
        self._shift = max(min(self._shift, caret), caret - room, 0)
        left, top, height = self.padding[0] - self._shift, box.height // 6, box.height * 2 // 3
        for span in lettering.spans(self.real_text, self._size)[slice(*sorted(self.select_range))]:
            pygame.draw.rect(box, SELECTED, (left + min(span), top, max(span) - min(span), height))
        text = lettering.line(self.real_text, self._size, palette.TEXT)
        box.blit(text, text.get_rect(midleft=(left, box.height // 2)))
        if self.is_focused and self.cursor_on:
            pygame.draw.rect(box, palette.ACCENT, (left + caret, top, 1, height))
        surface.blit(box, self.rect.move(1, 1))


class TypedParagraph(TypedLine):
    """One long line, shown wrapped. `_shift` counts the rows that have slid out at the top."""

    @property
    def _row_height(self) -> int:
        return round(self._size * 1.4)

    def _rows(self) -> list[tuple[int, str]]:
        """Each with the place in the text where it begins."""
        room, rows = self.rect.width - 2 * self.padding[0], [(0, "")]
        for word in re.finditer(r"\S{1,30} ?|\s", self.real_text):
            start, row = rows[-1]
            if row and lettering.width(row + word[0].rstrip(), self._size) > room:
                rows.append((word.start(), word[0]))
            else:
                rows[-1] = start, row + word[0]
        return rows

    def _carets_of(self, row: str) -> list[int]:
        spans = lettering.spans(row, self._size)
        return [spans[0][0], *(end for _start, end in spans)] if row else [0]

    def _caret(self) -> tuple[int, int]:
        """How far right it is, and in which row."""
        rows, at = self._rows(), min(self.edit_position, len(self.text))
        n = sum(start <= at for start, _row in rows) - 1
        return self._carets_of(rows[n][1])[at - rows[n][0]], n

    def _index_in(self, x: int, n: int) -> int:
        rows = self._rows()
        start, row = rows[max(0, min(len(rows) - 1, n))]
        carets = self._carets_of(row if start == rows[-1][0] else row[:-1])
        return start + min(range(len(carets)), key=lambda n: abs(carets[n] - x))

    def _index_at(self, pixel: tuple[int, int]) -> int:
        x, y = pixel[0] - self.rect.x - self.padding[0], pixel[1] - self.rect.y - 4
        return self._index_in(x, y // self._row_height + self._shift)

    def follow(self, event: pygame.Event) -> None:
        super().follow(event)
        key = event.key if event.type == pygame.KEYDOWN and self.is_focused else None
        if key in (pygame.K_UP, pygame.K_DOWN):
            x, n = self._caret()
            self.edit_position = self._index_in(x, n + (1 if key == pygame.K_DOWN else -1))
            self.select_range, self.cursor_has_moved_recently = [0, 0], True

    def draw(self, surface: pygame.Surface) -> None:
        box, height = pygame.Surface(self.rect.inflate(-2, -2).size), self._row_height
        box.fill(palette.BACKDROP)
        (x, current), shown = self._caret(), (box.height - 4) // height
        self._shift = max(min(self._shift, current), current + 1 - shown) * self.is_focused
        left, (first, last) = self.padding[0], sorted(self.select_range)
        for n, (start, row) in enumerate(self._rows()[self._shift :][:shown]):
            top, spans = 4 + n * height, lettering.spans(row, self._size)
            for a, b in map(sorted, spans[max(0, first - start) : max(0, last - start)]):
                pygame.draw.rect(box, SELECTED, (left + a, top, b - a, height))
            text = lettering.line(row, self._size, palette.TEXT)
            box.blit(text, text.get_rect(midleft=(left, top + height // 2)))
        if self.is_focused and self.cursor_on:
            top = 4 + (current - self._shift) * height
            pygame.draw.rect(box, palette.ACCENT, (left + x, top, 1, height))
        surface.blit(box, self.rect.move(1, 1))
