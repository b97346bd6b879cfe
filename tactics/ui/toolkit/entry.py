"""A line to type in. pygame_gui edits it, but can show only one font, from left to right."""

from unicodedata import normalize

import pygame
from pygame_gui.elements import UITextEntryLine

from tactics.picture import palette
from tactics.picture.raster import lettering
from tactics.ui.toolkit.theme import SELECTED


def showable(text: str) -> str:
    """Without characters of no width, on which pygame_gui fails wherever one stands alone."""
    return "".join(c for c in normalize("NFC", text) if c.isprintable() and lettering.width(c, 14))


class TypedLine(UITextEntryLine):
    _shift = 0  # how far a long text has slid to the left
    _held_at: int | None = None  # where a selection by mouse began

    def focus(self) -> None:
        super().focus()  # type: ignore[no-untyped-call]
        pygame.key.set_repeat(0)  # pygame_gui has just made every key repeat

    @property
    def _size(self) -> int:
        assert self.font is not None
        return self.font.get_point_size()

    def _carets(self) -> list[int]:
        spans = lettering.spans(self.text, self._size)
        return [spans[0][0], *(end for _start, end in spans)]

    def follow(self, event: pygame.Event) -> None:
        """Put the caret where the mouse is in the text as `draw` shows it."""
        if lettering.is_plain(self.text) or not hasattr(event, "pos"):
            return
        carets, x = self._carets(), event.pos[0] - self.rect.x - self.padding[0] + self._shift
        at = min(range(len(carets)), key=lambda n: abs(carets[n] - x))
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
        if lettering.is_plain(self.text):
            return
        box = pygame.Surface(self.rect.inflate(-2, -2).size)
        box.fill(palette.BACKDROP)
        caret = self._carets()[min(self.edit_position, len(self.text))]
        room = box.width - 2 * self.padding[0]
        self._shift = max(min(self._shift, caret), caret - room, 0)
        left, top, height = self.padding[0] - self._shift, box.height // 6, box.height * 2 // 3
        for span in lettering.spans(self.text, self._size)[slice(*sorted(self.select_range))]:
            pygame.draw.rect(box, SELECTED, (left + min(span), top, max(span) - min(span), height))
        text = lettering.line(self.text, self._size, palette.TEXT)
        box.blit(text, text.get_rect(midleft=(left, box.height // 2)))
        if self.is_focused and self.cursor_on:
            pygame.draw.rect(box, palette.ACCENT, (left + caret, top, 1, height))
        surface.blit(box, self.rect.move(1, 1))
