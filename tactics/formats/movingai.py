"""The .map files of the Moving AI pathfinding benchmarks."""

import re
from itertools import islice
from pathlib import Path

import numpy as np

from tactics.formats.files import FileError, decoded, read_bytes
from tactics.formats.survey import SQUARES, Reading, Survey, row_and_column
from tactics.model import limits
from tactics.model.terrain import Terrain
from tactics.system.errors import shown
from tactics.system.i18n import _

_GLYPHS = {
    **dict.fromkeys(".GSgs", Terrain.FLOOR),
    **dict.fromkeys("@OTot", Terrain.WALL),
    **dict.fromkeys("Ww", Terrain.WATER),
}


def _side(name: str, header: str, path: Path) -> int:
    found = re.search(rf"(?im)^[ \t]*{name}\b[ \t:=]*(.*)", header)
    if found is None:
        raise FileError(path, "", _("the header does not give the {key}.").format(key=name))
    value = found[1].strip()
    place = _("line {line}").format(line=header.count("\n", 0, found.start()) + 1)
    if not re.fullmatch("0*[1-9][0-9]*", value):
        cause = _("{value} is not a number of squares.").format(value=shown(value))
        raise FileError(path, place, cause)
    if len(value) > 9 or int(value) > limits.SQUARES:
        raise SQUARES.error(path, place)
    return int(value)


def read(path: Path, reading: Reading) -> Survey:
    raw = read_bytes(path)
    if len(raw) > 16 * limits.SQUARES**2:
        raise SQUARES.error(path)
    text = decoded(raw, path)
    start = re.search(r"(?im)^[ \t]*map[ \t]*$", text[:2000])
    if start is None:
        cause = _("this is no Moving AI map: those start with type, height, width and map.")
        raise FileError(path, "", cause)
    height, width = (_side(name, text[: start.start()], path) for name in ("height", "width"))
    rows = list(islice(re.compile(r"\S[^\n]*").finditer(text, start.end()), height + 1))
    if len(rows) != height:
        cause = _("the header gives {height} rows, but there are only {found}.")
        if len(rows) > height:
            cause = _("the header gives {height} rows, but there are more.")
        raise FileError(path, "", cause.format(height=height, found=len(rows)))
    known = {glyph: int(terrain) for glyph, terrain in {**_GLYPHS, **reading.legend}.items()}
    terrain = np.zeros((height, width), np.uint8)
    for y, found in enumerate(rows):
        row = found[0].replace(" ", "").replace("\t", "").rstrip()
        if len(row) != width:
            cause = _("this row has {found} squares, but the map is {width} wide.")
            x, cause = min(len(row), width), cause.format(found=len(row), width=width)
        elif strange := set(row) - known.keys():
            x, cause = min(map(row.index, strange)), _("{glyph} is no glyph. Use one of {known}.")
            cause = cause.format(glyph=shown(row[x]), known=". G S @ O T W")
        else:
            terrain[y] = [known[glyph] for glyph in row]
            continue
        line = text.count("\n", 0, found.start()) + 1
        place = _("line {line} ({key})").format(line=line, key=row_and_column((x, y)))
        raise FileError(path, place, cause)
    survey, counts = Survey(terrain), np.bincount(terrain.ravel(), minlength=len(Terrain)).tolist()
    text = _("{width} × {height} squares. Wall: {walls:,}, water: {water:,}.")
    walls, water = counts[Terrain.WALL], counts[Terrain.WATER]
    survey.say("found", text, width=width, height=height, walls=walls, water=water)
    survey.say("guessed", _("Trees and what is out of bounds are wall, and swamp is floor."))
    return survey
