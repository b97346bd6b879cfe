"""A map drawn in glyphs: a bare grid file, or the `grid` of a scenario."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from tactics.formats.files import FileError, read_text
from tactics.formats.survey import FIGURES, SQUARES, Reading, SquareError, Survey, row_and_column
from tactics.model import limits
from tactics.model.scene import Scene
from tactics.model.terrain import GLYPHS, Terrain
from tactics.system.errors import shown
from tactics.system.i18n import _

_WORD = re.compile(r"[#/]*([^\W\d_]{3,})[:,]?")
_TITLE_LINES = 5
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060"))


def read(path: Path, reading: Reading) -> Survey:
    typed = read_text(path)
    text = typed.translate(_INVISIBLE)
    rows, titles = _rows(text, path), list[str]()
    paragraphs = re.split(r"\n\s*\n", text.strip(), maxsplit=2)
    if len(paragraphs) == 2 and "\n" not in paragraphs[0] and _has_a_word(rows[0], reading):
        titles.append(rows.pop(0))
    while len(rows) > 1 and len(titles) < _TITLE_LINES and _is_title(rows, reading, path):
        titles.append(rows.pop(0))
    survey = from_cells(_without_spaces(rows, path), path, reading)
    if titles:  # as typed, since a title keeps its joiners
        title = next(line for line in typed.split("\n") if line.translate(_INVISIBLE).strip())
        survey.title = " ".join(title.strip().strip("#/= \u200b").split())
    return survey


def parse(text: str, path: Path, reading: Reading) -> Survey:
    text = text.translate(_INVISIBLE)
    if " " in reading.legend:
        return from_cells([row for row in text.split("\n") if row], path, reading)
    return from_cells(_without_spaces(_rows(text, path), path), path, reading)


def _rows(text: str, path: Path) -> list[str]:
    # Bounded, so that a huge file is refused before it is split.
    most = limits.SQUARES + _TITLE_LINES
    rows = [found[0] for found in islice(re.finditer(r"\S[^\n]*", text), most + 1)]
    if len(rows) > most or any(len(row) > 16 * limits.SQUARES for row in rows):
        raise SQUARES.error(path)
    # A word processor turns three dots into an ellipsis.
    return [row.replace("…", "...").strip() for row in rows]


def _has_a_word(line: str, reading: Reading) -> bool:
    """Letters that stand among glyphs, as in ..ABC., are figures and no word."""
    words = filter(None, map(_WORD.fullmatch, line.split()))
    return any(reading.legend.keys().isdisjoint(word[1]) for word in words)


def _is_title(rows: list[str], reading: Reading, path: Path) -> bool:
    """Whether the first row is really a title, though no empty line follows it."""
    line = rows[0]
    if not _has_a_word(line, reading):
        return False
    letters = [char for char in line if char.isalpha()]
    if len(line.split()) > 1 or len(set(letters)) < len(letters):
        return True
    if len(line) != len("".join(rows[-1].split())):
        # Capitals are more likely a row with a square missing, which must be reported.
        return not line.isupper()
    if line.istitle():
        cause = _(
            "{line} could be a title or a row of figures. "
            "Leave an empty line after a title, or write the figures in capitals."
        )
        raise FileError(path, row_and_column((0, 0)), cause.format(line=shown(line)))
    return False


def _without_spaces(rows: list[str], path: Path) -> list[str]:
    """Spaces between squares, or stray ones, mean nothing. As floor, they would shift the row."""
    parts = [row.split() for row in rows]
    tight = ["".join(words) for words in parts]
    # On a map that has no dot for floor, a wider gap may well stand for it.
    gap = r"\s+" if any("." in row for row in rows) else r"\s"
    if all(re.fullmatch(rf"\S(?:{gap}\S)*", row) for row in rows):
        return tight
    widths = {len(words[0]) for words in parts if len(words) == 1}
    for y, words in enumerate(parts):
        if len(tight[y]) not in widths:
            cause = _("a space is not a square; write . for floor.")
            raise SquareError(path, (len(words[0]), y), cause)
    return tight


def from_cells(rows: Sequence[Sequence[str]], path: Path, reading: Reading) -> Survey:
    if not rows or not rows[0]:
        raise FileError(path, "", _("the map is empty."))
    SQUARES.check(max(len(rows), *map(len, rows)), path)
    width = Counter(map(len, rows)).most_common(1)[0][0]
    known = {glyph: int(terrain) for glyph, terrain in {**GLYPHS, **reading.legend}.items()}
    survey = Survey(np.zeros((len(rows), width), np.uint8))
    for y, row in enumerate(rows):
        for x, cell in enumerate(row) if not known.keys() >= set(row) else ():
            if cell not in known:
                _add_mark(survey, cell, (x, y), path)
        if len(row) != width:
            cause = _("this row has {found} squares, but the map is {width} wide.")
            place = (min(len(row), width), y)
            raise SquareError(path, place, cause.format(found=len(row), width=width))
        survey.terrain[y] = [known.get(cell, Terrain.FLOOR) for cell in row]
    return survey


def _add_mark(survey: Survey, mark: str, at: tuple[int, int], path: Path) -> None:
    if not is_mark(mark):
        cause = _("{glyph} is no glyph. Use one of {known}, or a letter or digit for a figure.")
        cause = cause.format(glyph=shown(mark), known=" ".join(GLYPHS))
    elif mark in survey.marks:
        cause = _("the mark {mark} is used twice; it also stands in {first}.")
        cause = cause.format(mark=shown(mark), first=row_and_column(survey.marks[mark]))
    else:
        survey.marks[mark] = at
        FIGURES.check(len(survey.marks), path, row_and_column(at))
        return
    raise SquareError(path, at, cause)


def is_mark(text: str) -> bool:
    return len(text) == 1 and text.isalnum()


def drawn(scene: Scene) -> tuple[str, set[str]]:
    """The board as rows of glyphs, and the marks that have found a place in it."""
    cells = np.array([terrain.glyph for terrain in Terrain])[scene.board.terrain]
    marks = set()
    for figure in scene.figures:
        if is_mark(figure.mark) and scene.board.terrain_at(figure.at) is Terrain.FLOOR:
            cells[figure.at[1], figure.at[0]] = figure.mark
            marks.add(figure.mark)
    return "".join("".join(row) + "\n" for row in cells.tolist()), marks
