"""A comparison laid out in pixels, a card for each game. The window, PNG and SVG draw this."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tactics.picture import palette, side_view
from tactics.picture.comparison import Comparison, Opinion
from tactics.picture.page import (
    Diagram,
    Drawing,
    PageLayout,
    Part,
    PixelBox,
    Plate,
    Width,
    Words,
    Wrap,
)
from tactics.picture.poster import Poster
from tactics.picture.shapes import Colour
from tactics.picture.view import Picture


@dataclass(frozen=True)
class Style:
    """In pixels."""

    columns: int
    card: int  # its width
    board: int  # its height
    letters: int
    gap: int
    marks: float = 1  # the scale of the lines and labels on a board
    lines: int | None = None  # of text in a card; None for as many as it takes, and side views


PAGE = Style(columns=2, card=620, board=400, letters=17, gap=20, marks=1.15)


@dataclass(frozen=True)
class Spread:
    comparison: Comparison
    grey: bool = False

    def for_print(self) -> "Spread":
        return replace(self, grey=True)

    def _ink(self, colour: Colour) -> Colour:
        return (0, 0, 0) if self.grey else colour

    def _text(self, opinion: Opinion, style: Style, wrap: Wrap) -> list[tuple[str, Colour]]:
        room, size = style.card - 2 * (style.letters * 2 // 3), style.letters
        texts: list[tuple[str, Colour]] = [(opinion.reason, palette.TEXT)]
        texts.append((opinion.effect, palette.MUTED))
        lines = [(row, ink) for text, ink in texts if text for row in wrap(text, size, False, room)]
        if style.lines is not None and len(lines) > style.lines:
            *lines, (last, ink) = lines[: style.lines]
            lines.append((wrap(last, size, False, room - size)[0] + "…", ink))
        return lines

    def _head(self, opinion: Opinion, box: PixelBox, style: Style, wrap: Wrap) -> Iterator[Part]:
        size, pad = style.letters, style.letters * 2 // 3
        left, upper = box.x + pad, box.y + round(size * 1.25)
        yield Plate(box._replace(height=max(3, size // 4)), self._ink(opinion.colour))
        yield Words(opinion.game, (left, upper), size, self._ink(palette.TEXT), bold=True)
        if len(wrap(f"{opinion.game} … {opinion.chance}", size, True, box.width - 2 * pad)) == 1:
            at = box.x + box.width - pad, upper
            yield Words(opinion.chance, at, size, self._ink(palette.MUTED), right=True)
        large = round(size * 1.4)
        while large > size and len(wrap(opinion.headline, large, True, box.width - 2 * pad)) > 1:
            large -= 1
        at = left, upper + round(size * 1.55)
        yield Words(opinion.headline, at, large, self._ink(opinion.colour), bold=True)

    def cards(
        self, pictures: Sequence[Picture], style: Style, wrap: Wrap, at: tuple[int, int] = (0, 0)
    ) -> tuple[list[Part], int]:
        """And where they end below."""
        opinions, parts, (left, top) = self.comparison.opinions, list[Part](), at
        if self.grey:
            pictures = [Poster(each, (1, 1)).for_print().picture for each in pictures]
        size, step, head = style.letters, round(style.letters * 1.36), style.letters * 4
        camera = self.comparison.camera((style.card, style.board), style.marks)
        # The side view is drawn at its usual height, and then scaled.
        profiles = style.lines is None and any(each.side_view for each in pictures)
        profile = round(side_view.SIZE[1] * style.marks) if profiles else 0
        texts = [self._text(opinion, style, wrap) for opinion in opinions]
        for first in range(0, len(opinions), style.columns):
            row = range(first, min(len(opinions), first + style.columns))
            lines = style.lines or max(len(texts[n]) for n in row)
            height = head + style.board + profile + lines * step + size
            for n in row:
                box = PixelBox(
                    left + (n - first) * (style.card + style.gap), top, style.card, height
                )
                parts.append(Plate(box, (238, 238, 238) if self.grey else palette.RAISED))
                parts += self._head(opinions[n], box, style, wrap)
                board = box._replace(y=top + head, height=style.board)
                parts.append(Plate(board, palette.WHITE if self.grey else palette.PANEL))
                parts.append(Drawing(board, camera, pictures[n]))
                y = board.y + board.height
                if profile and (view := pictures[n].side_view):
                    shapes = view.shapes((math.ceil(box.width / style.marks), side_view.SIZE[1]))
                    below = box._replace(y=y, height=profile)
                    parts.append(Diagram(below, tuple(shapes), style.marks))
                y += profile + size // 2 + step // 2
                parts += (
                    Words(text, (box.x + size * 2 // 3, y + k * step), size, self._ink(ink))
                    for k, (text, ink) in enumerate(texts[n])
                )
            top += height + style.gap
        return parts, top - style.gap

    def page(self, wrap: Wrap, width: Width) -> PageLayout:
        """With its title and margins, for a file."""
        margin = PAGE.gap + 8
        room = PAGE.columns * (PAGE.card + PAGE.gap) - PAGE.gap
        title = [
            Words(line, (margin, margin + 14 + 36 * n), 26, self._ink(palette.TEXT), bold=True)
            for n, line in enumerate(wrap(self.comparison.title, 26, True, room))
        ]
        at = margin, margin + 36 * len(title) + 12
        cards, bottom = self.cards(self.comparison.pictures(), PAGE, wrap, at)
        paper = palette.WHITE if self.grey else palette.BACKDROP
        return PageLayout([*title, *cards], (room + 2 * margin, bottom + margin), paper, self.grey)
