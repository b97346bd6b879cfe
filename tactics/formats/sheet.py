"""A map drawn in a spreadsheet, one glyph a cell, and saved as text."""

import csv
import io
import re
from functools import lru_cache
from pathlib import Path

import numpy as np

from tactics.formats import grid
from tactics.formats.files import FileError, decoded, read_bytes
from tactics.formats.survey import SQUARES, Reading, Remark, SquareError, Survey, row_and_column
from tactics.model import limits
from tactics.model.text import without_controls
from tactics.system.errors import shown
from tactics.system.i18n import _

_SEPARATORS = ",;\t|"
_SPARE = 3  # a sheet may be this many times the limit before its empty margins are cut
_FLOOR = "."


@lru_cache(maxsize=256)
def _glyph(cell: str) -> str:
    """A spreadsheet takes = and + for formulas, so people write '= or ="+"."""
    bare = re.sub("[\u200b-\u200d\u2060]", "", cell).strip()
    if found := re.fullmatch(r"""['’‘](.)['’]?|=?["“](.?)["”]""", bare):
        return (found[1] or found[2]).strip()
    return bare if len(bare) < 2 else cell.strip()  # a title keeps its joiners


def _text(path: Path) -> str:
    raw = read_bytes(path)
    if len(raw) > 32 * limits.SQUARES**2:
        raise SQUARES.error(path)
    text = decoded(raw, path)
    return re.sub(r"(?m)^```\w*[ \t]*$", "", text) if "```" in text else text  # from a chat


def _is_title(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    glyphs = sum(len(cell) == 1 for cell in cells)
    if not cells or re.match(r"#[A-Z/0]+[?!]|Err:", cells[0]):  # a formula that went wrong
        return False
    return not glyphs and bool(re.search(r"[^\W\d_]{3}", "".join(cells)))


def _cells(text: str, separator: str, path: Path) -> list[list[str]]:
    most = _SPARE * limits.SQUARES
    if text.count("\n") > most or text.count(separator) > most * limits.SQUARES:
        raise SQUARES.error(path)
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ")
    try:
        return [list(map(_glyph, row)) for row in rows]
    except csv.Error:
        place = _("line {line}").format(line=rows.line_num)
        raise FileError(path, place, _("a cell is far too long; a quote may be open.")) from None


def read_txt(path: Path, reading: Reading) -> Survey:
    """A .txt is a bare grid, unless tabs stand between cells that a bare grid cannot have."""
    text = _text(path)
    if "\t" in text:
        rows = [row for row in _cells(text, "\t", path) if not _is_title(row)]
        single = all(len(cell) <= 1 for row in rows for cell in row)
        if single and re.search(r"""(?m)^\t|\t$|\t ?\t|["'’]""", text):
            return _survey(_cells(text, "\t", path), path, reading)
    return grid.read(path, reading)


def read(path: Path, reading: Reading) -> Survey:
    text = _text(path)
    if named := re.match(r'(?i)\s*"?sep=([^"\n])"?[,;\t ]*\n', text):
        return _survey(_cells(text[named.end() :], named[1], path), path, reading)
    # A title may hold any of them, and so may a quoted cell.
    sample = re.sub(r'"[^"\n]*"|(?m:^.*[^\W\d_]{3}.*$)', "", text[:4000])
    separator = max(
        _SEPARATORS, key=lambda sign: sample.count(sign) if sign not in reading.legend else -1
    )
    rows = _cells(text, separator, path)
    if separator not in text and any(len(row[0]) > 1 for row in rows if row and not _is_title(row)):
        return grid.read(path, reading)  # a bare grid under another name
    return _survey(rows, path, reading)


def _extent(rows: list[list[str]], first: int, remarks: list[Remark]) -> tuple[list[int], range]:
    """The rows and columns that are the map."""
    used = [y for y in range(first, len(rows)) if any(rows[y])]
    width = max(map(len, rows[first:]), default=0)
    # A line without so much as a separator is no row, unless the sheet has a single column.
    kept = [y for y in range(first, len(rows)) if len(rows[y]) > 1 or any(rows[y])]
    if not used:
        return kept, range(width)
    left = min(next(x for x, cell in enumerate(rows[y]) if cell) for y in used)
    right = max(len(rows[y]) - next(x for x, c in enumerate(reversed(rows[y])) if c) for y in used)
    full = all(len(rows[y]) >= right and all(rows[y][left:right]) for y in used)
    if full and any(_FLOOR in rows[y] for y in used):
        if len(kept) > len(used) or right - left < width:
            text = _("All floor is written as a dot, so empty rows and margins are left out.")
            within = any(used[0] < y < used[-1] for y in set(kept) - set(used))
            remarks.append(Remark("warning" if within else "guessed", text))
        return used, range(left, right)
    remarks.append(Remark("guessed", _("Empty cells are floor, in empty rows too.")))
    if width == 1:
        kept = list(range(used[0], used[-1] + 1))
    elif first and not any(rows[kept[0]]) and kept[0] == first:
        del kept[0]  # the gap below the title
    if any(used[0] < y < used[-1] for y in set(range(len(rows))) - set(kept)):
        text = _("Lines with no cells at all are left out; put a dot in a row that is all floor.")
        remarks.append(Remark("warning", text))
    return kept, range(width)


def _survey(rows: list[list[str]], path: Path, reading: Reading) -> Survey:
    filled = [y for y, row in enumerate(rows) if any(row)]
    titles = 0
    while titles < len(filled) - 1 and _is_title(rows[filled[titles]]):
        titles += 1
    first = filled[titles - 1] + 1 if titles else 0
    remarks: list[Remark] = []
    kept, columns = _extent(rows, first, remarks)
    SQUARES.check(max(len(kept), len(columns)), path)
    padded = (rows[y] + [""] * (columns.stop - len(rows[y])) for y in kept)
    cells = [[cell or _FLOOR for cell in row[columns.start : columns.stop]] for row in padded]
    try:
        survey = grid.from_cells(cells, path, reading)
    except SquareError as error:
        raise _in_the_sheet(error, cells, kept, columns, path) from None
    height, width = survey.terrain.shape
    found = _("{width} × {height} squares, {others:,} of them not floor. Figures: {figures}.")
    others = np.count_nonzero(survey.terrain)
    found = found.format(width=width, height=height, others=others, figures=len(survey.marks))
    if titles:
        title = without_controls(" ".join(rows[filled[0]]))
        survey.title = " ".join(title.strip("#/= \u200b").split())[:200]
        text = _("{title} is a title; the map starts in row {row}.")
        remarks.append(Remark("guessed", text.format(title=shown(survey.title), row=kept[0] + 1)))
    survey.remarks = [Remark("found", found), *remarks]
    return survey


def _in_the_sheet(
    error: SquareError, cells: list[list[str]], rows: list[int], columns: range, path: Path
) -> SquareError:
    """The same fault, with rows and columns as the spreadsheet numbers them."""
    x, y = error.square
    cell, cause = cells[y][x], error.cause
    if re.match(r"[#=].|Err:", cell):
        cause += " " + _("A spreadsheet takes = and + for formulas; type '= and '+ instead.")
    elif len(cell) > 1:
        cause += " " + _("A cell holds one glyph.")
    elif grid.is_mark(cell):
        top = next(number for number, row in enumerate(cells) if cell in row)
        first = row_and_column((columns[cells[top].index(cell)], rows[top]))
        cause = _("the mark {mark} is used twice; it also stands in {first}.")
        cause = cause.format(mark=shown(cell), first=first)
    return SquareError(path, (columns[x], rows[y]), cause)
