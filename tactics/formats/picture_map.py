"""A plain picture as a map: an empty board under it, with the grid that it seems to have.

A count of squares in the file's name refines the grid that the lines give if it agrees within half
a percent, and gives a warning otherwise.
"""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from tactics.formats import grid_lines, pictures
from tactics.formats.files import FileError, read_bytes
from tactics.formats.survey import SQUARES, Grid, Reading, Remark, Survey
from tactics.model import limits
from tactics.model.geometry import Point
from tactics.system.i18n import _

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
COUNT = re.compile(r"(?<!\d)(\d{1,4})[ _]?[x×][ _]?(\d{1,4})(?!\d)", re.IGNORECASE)
_USUAL = (50, 64, 70, 72, 100, 128, 140, 150, 200, 256, 280, 300)  # pixels to a square
_SLIVER = 0.06  # of a square; so little of a picture gets no row or column
_Size = tuple[int, int]


def is_small(path: Path) -> bool:
    """So small that, dropped among figures, it is taken for a portrait."""
    try:
        return max(pictures.header(read_bytes(path))[1]) <= 512
    except FileError:
        return True


def covered(at: Point, size: Point) -> tuple[Point, _Size]:
    """For a picture on an endless grid: its place on the least board under it, and that size."""
    x, y = (n - math.floor(n + _SLIVER) for n in at)
    width, height = (max(1, math.ceil(n - _SLIVER)) for n in (x + size[0], y + size[1]))
    return (x, y), (width, height)


def _fits(count: _Size, size: _Size) -> bool:
    return math.isclose(size[0] / count[0], size[1] / count[1], rel_tol=0.02)


def _named(path: Path, size: _Size) -> _Size | None:
    """Either way round. A count that does not suit the picture's shape is something else."""
    for found in COUNT.finditer(path.stem):
        across, down = int(found[1]), int(found[2])
        for count in ((across, down), (down, across)):
            within = 2 <= min(count) <= max(count) <= limits.SQUARES
            if within and _fits(count, size) and size[0] / count[0] >= 8:
                return count
    return None


def _guess(size: _Size) -> float:
    whole = [n for n in _USUAL if not (size[0] % n or size[1] % n) and 8 <= max(size) / n <= 100]
    usual = max(size) / min(30, math.ceil(max(size) / 20))
    return min(whole, key=lambda n: abs(math.log(n / usual)), default=usual)


def _tidied(lines: grid_lines.Lines, size: _Size, slack: float) -> Grid:
    """Lines that all but meet the picture's edges do meet them."""
    step = lines.step
    x, y = (0 if min(n % step, -n % step) <= slack else n % step for n in lines.crossing)
    count = round(max(size) / step)
    if not (x or y) and abs(count * step - max(size)) <= slack:
        step = max(size) / count
    return Grid(round(step, 4), (round(x, 2), round(y, 2)), "lines")


def _grid(path: Path, found: grid_lines.Ridges, count: _Size | None) -> tuple[Grid, _Size | None]:
    size = found.size
    if count:
        return Grid(size[0] / count[0], (0, 0), "given"), count
    lines, count = grid_lines.drawn(found), _named(path, size)
    grid = lines and _tidied(lines, size, 0.5 + found.shrunk)
    if not count:
        return grid or Grid(_guess(size), (0, 0), "guess"), None
    step = size[0] / count[0]
    if grid and not math.isclose(grid.pixels_per_square, step, rel_tol=0.005):
        return grid, None
    if grid and any(min(n, step - n) > max(3, _SLIVER * step) for n in grid.offset):
        return replace(grid, pixels_per_square=step), None
    return Grid(step, (0, 0), "name"), count


def _remarks(grid: Grid, board: _Size, size: _Size, named: _Size | None) -> list[Remark]:
    text = {
        "given": _("The map has {width} × {height} squares of {pixels} pixels."),
        "lines": _("The lines on the picture give {width} × {height} squares of {pixels} pixels."),
        "name": _("The file's name gives {width} × {height} squares of {pixels} pixels."),
        "guess": _("{width} × {height} squares of {pixels} pixels are only a guess."),
    }[grid.source]
    text = text.format(width=board[0], height=board[1], pixels=round(grid.pixels_per_square))
    remarks = [Remark("guessed" if grid.source == "guess" else "found", text)]
    if grid.source == "guess":
        text = _("No grid is found on the picture or in its name, so the squares are a guess.")
        remarks.insert(0, Remark("warning", text))
    elif grid.source == "given" and not _fits(board, size):
        remarks.append(Remark("warning", _("The picture is stretched to fit those squares.")))
    elif named and not math.isclose(size[0] / named[0], grid.pixels_per_square, rel_tol=0.005):
        text = _("The name says {width} × {height} squares, but the lines on the picture do not.")
        remarks.append(Remark("warning", text.format(width=named[0], height=named[1])))
    return remarks


def read(path: Path, _reading: Reading | None = None, count: _Size | None = None) -> Survey:
    """With `count`, the picture is so many squares across and down."""
    image = pictures.whole(pictures.read_picture(path), upright=True)
    if (found := grid_lines.ridges(image)) is None:
        raise FileError(path, "", _("the picture is cut off or damaged."))
    grid, count = _grid(path, found, count)
    step, (width, height) = grid.pixels_per_square, found.size
    size = count or (max(0.01, width / step), max(0.01, height / step))
    at, board = covered((-grid.offset[0] / step, -grid.offset[1] / step), size)
    SQUARES.check(max(board), path)
    backdrop = pictures.placed(pictures.stretched(image, path, size), at, size)
    remarks = _remarks(grid, board, found.size, _named(path, found.size))
    terrain = np.zeros(board[::-1], np.uint8)
    return Survey(terrain, backdrop=backdrop, remarks=remarks, grid=grid)
