"""Text to type. pygame_gui edits it, but can show only one font and one direction.

Its entry box wraps but has the same limits. So other text is drawn here, over its line.
"""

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
    wraps = False
    _shift = 0  # how far a long line has slid to the left
    _first_row = 0  # of a wrapped text that is too long to be shown whole
    _held_at: int | None = None  # where a selection by mouse began

    def focus(self) -> None:
        super().focus()  # type: ignore[no-untyped-call]
        pygame.key.set_repeat(0)  # pygame_gui has just made every key repeat

    @property
    def real_text(self) -> str:
        return without_stand_ins(self.text)

    @property
    def _plain(self) -> bool:
        return not self.wraps and self.real_text == self.text and lettering.is_plain(self.text)

    @property
    def replaced_on_click(self) -> bool:
        """A number is typed afresh; a text is added to."""
        return not self.is_focused and bool(re.fullmatch(r"[-+−]?[\d.,]+", self.text))

    @property
    def _size(self) -> int:
        assert self.font is not None
        return self.font.get_point_size()

    @property
    def _row_height(self) -> int:
        return round(self._size * 1.4)

    def _rows(self) -> list[tuple[int, str]]:
        """Each with the place in the text where it begins."""
        if not self.wraps:
            return [(0, self.real_text)]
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

    def follow(self, event: pygame.Event) -> None:
        """Move the caret by the text as `draw` shows it."""
        key = event.key if event.type == pygame.KEYDOWN and self.is_focused else None
        if self.wraps and key in (pygame.K_UP, pygame.K_DOWN):
            x, n = self._caret()
            self.edit_position = self._index_in(x, n + (1 if key == pygame.K_DOWN else -1))
            self.select_range, self.cursor_has_moved_recently = [0, 0], True
        if self._plain or not hasattr(event, "pos"):
            return
        x, y = event.pos[0] - self.rect.x - self.padding[0], event.pos[1] - self.rect.y - 4
        at = self._index_in(x + self._shift, y // self._row_height + self._first_row)
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._held_at = at if self.selection_in_progress else None
            self.selection_in_progress = False
        if self._held_at is not None:
            self.edit_position, self.select_range = at, [self._held_at, at]
            self.cursor_has_moved_recently = True
        if event.type == pygame.MOUSEBUTTONUP:
            self._held_at = None

    def draw(self, surface: pygame.Surface) -> None:
        """Cover pygame_gui's picture, unless that is right."""
        if self._plain:
            return
        box, height = pygame.Surface(self.rect.inflate(-2, -2).size), self._row_height
        box.fill(palette.BACKDROP)
        (x, current), shown = self._caret(), max(1, (box.height - 4) // height)
        first_row = max(min(self._first_row, current), current + 1 - shown)
        self._first_row, margin = first_row if self.is_focused else 0, 4
        if not self.wraps:
            self._shift = max(min(self._shift, x), x - box.width + 2 * self.padding[0], 0)
            margin = (box.height - height) // 2
        left, (first, last) = self.padding[0] - self._shift, sorted(self.select_range)
        for n, (start, row) in enumerate(self._rows()[self._first_row :][:shown]):
            top, spans = margin + n * height, lettering.spans(row, self._size)
            for a, b in map(sorted, spans[max(0, first - start) : max(0, last - start)]):
                pygame.draw.rect(box, SELECTED, (left + a, top, b - a, height))
            text = lettering.line(row, self._size, palette.TEXT)
            box.blit(text, text.get_rect(midleft=(left, top + height // 2)))
        if self.is_focused and self.cursor_on:
            top = margin + (current - self._first_row) * height
            pygame.draw.rect(box, palette.ACCENT, (left + x, top, 1, height))
        surface.blit(box, self.rect.move(1, 1))
