"""Universal VTT: the JSON that Dungeondraft, Dungeon Alchemist and others export."""

import binascii
import math
import re
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from tactics.formats import json_tables, pictures
from tactics.formats.files import FileError, decoded, read_bytes
from tactics.formats.survey import (
    OpenPortals,
    Reading,
    Remark,
    Survey,
    too_large,
    too_many_segments,
)
from tactics.formats.tiled.document import Finder
from tactics.formats.tiled.node import Node
from tactics.formats.walls import off_grid, settle, tidied
from tactics.model import limits
from tactics.model.board import Lamp, Wall, WallKind
from tactics.model.geometry import Point, snapped
from tactics.system.errors import shown
from tactics.system.i18n import _

SUFFIXES = (".dd2vtt", ".uvtt", ".df2vtt")
_METRES = Fraction(3, 2)
_MOST_TEXT = 96 << 20  # without the picture; the most segments, deeply indented, take less
# For each segment, if all were portals. Counted first, as parsing many more would take gigabytes.
_MOST_SIGNS = {b"{": 4, b"[": 2, b",": 11}
_CUT_OUT = "(cut out)"


def recognised(path: Path) -> bool:
    """Whether a .json file is one of these. The keys come before the picture or after it."""
    raw = read_bytes(path)
    ends = (raw[: 1 << 20] + raw[-(1 << 20) :]).replace(b"\0", b"")
    return bool(re.search(rb'(?i)"(map_size|line_of_sight|pixels_per_grid)"\s*:', ends))


def _parsed(path: Path) -> tuple[object, memoryview]:
    """The picture is nearly all of a file, so it is kept out of the text and never copied."""
    raw, image = read_bytes(path), memoryview(b"")
    if any(raw.count(sign) > each * (limits.SEGMENTS + 5000) for sign, each in _MOST_SIGNS.items()):
        raise too_many_segments(path)
    if found := re.search(rb'"image"\s*:\s*"(?=[^"]{1000})', raw):
        start, stop = found.end(), raw.find(b'"', found.end())
        if stop > 0 and raw.find(b"\\", start, stop) < 0:
            raw, image = raw[:start] + _CUT_OUT.encode() + raw[stop:], memoryview(raw)[start:stop]
    if len(raw) > _MOST_TEXT:
        cause = _("without its picture, it is over the limit of {limit} MB.")
        raise FileError(path, "", cause.format(limit=_MOST_TEXT >> 20))
    return json_tables.loaded(decoded(raw, path), path), image


class _UvttReader:
    def __init__(self, path: Path) -> None:
        self.path = path
        data, self.image = _parsed(path)
        self.data = self.table(data, "")
        self.remarks: list[Remark] = []
        self.origin: Point = (0, 0)
        self.source = path  # of the picture

    def table(self, value: object, place: str) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise FileError(self.path, place, _("this must be a table of keys, in {braces}."))
        return {key.lower(): item for key, item in value.items() if item is not None}

    def items(self, value: object, place: str) -> list[tuple[Any, str]]:
        if value is not None and not isinstance(value, list):
            raise FileError(self.path, place, _("this must be a list, in [square brackets]."))
        return [(item, f"{place}[{number}]") for number, item in enumerate(value or (), 1)]

    def number(self, value: Any, place: str) -> float:
        if value is None:
            raise FileError(self.path, place, _("this number is missing."))
        try:
            number = float(value.replace(",", ".") if isinstance(value, str) else value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if isinstance(value, bool) or not math.isfinite(number):
            what = _("a list or table") if isinstance(value, list | dict) else shown(value)
            raise FileError(self.path, place, _("{value} is not a number.").format(value=what))
        return number

    def point(self, value: object, place: str) -> Point:
        if value is None:
            raise FileError(self.path, place, _("this point is missing."))
        table = self.table(value, place)
        x, y = self.number(table.get("x"), place + ".x"), self.number(table.get("y"), place + ".y")
        return x - self.origin[0], y - self.origin[1]

    def points(self, value: Any, place: str) -> tuple[Point, ...]:
        left, top = self.origin
        try:  # as exporters write them, at a fraction of the cost
            points = tuple([(p["x"] - left, p["y"] - top) for p in value])
            if isinstance(value, list) and math.isfinite(sum(map(sum, points))):
                return points
        except (TypeError, KeyError, OverflowError):
            pass
        return tuple(self.point(*item) for item in self.items(value, place))

    def size(self) -> Point:
        if "resolution" not in self.data:
            cause = _("this is no Universal VTT file: it has no resolution.")
            raise FileError(self.path, "", cause)
        table, place = self.table(self.data["resolution"], "resolution"), "resolution.map_size"
        size = self.point(table.get("map_size"), place)
        if max(size) > limits.SQUARES:
            raise too_large(self.path, place)
        if min(size) < 0.5:
            raise FileError(self.path, place, _("the map is empty."))
        if "map_origin" in table:
            self.origin = self.point(table["map_origin"], "resolution.map_origin")
        return size

    def align(self) -> Point:
        """Start the grid on a whole number, as its maker did. Gives the picture's corner."""
        x, y = (0 if abs(n - round(n)) < 0.01 else n % 1 for n in self.origin)
        self.origin = self.origin[0] - x, self.origin[1] - y
        return x, y

    def portal(self, value: object, place: str, reading: Reading) -> Wall:
        table = self.table(value, place)
        points = self.points(table.get("bounds"), place + ".bounds")
        if len(points) < 2:
            x, y = self.point(table.get("position"), place + ".position")
            turn = self.number(table.get("rotation", 0), place + ".rotation")
            dx, dy = math.cos(turn) / 2, math.sin(turn) / 2
            points = (x - dx, y - dy), (x + dx, y + dy)
            self.remarks.append(Remark("guessed", _("A portal with no bounds is a square wide.")))
        if table.get("closed") in (True, "true", "True", "TRUE"):
            return Wall(points, WallKind.DOOR)
        if reading.open_portals == "door":
            return Wall(points, WallKind.DOOR, open=True)
        return Wall(points, WallKind.WINDOW)

    def walls(self, reading: Reading) -> list[Wall]:
        keys = ("line_of_sight", "objects_line_of_sight")
        lists = [found for key in keys if isinstance(found := self.data.get(key), list)]
        portals = self.items(self.data.get("portals"), "portals")
        sizes = (len(line) if isinstance(line, list) else 0 for line in chain(*lists))
        if sum(max(size - 1, 1) for size in sizes) + len(portals) > limits.SEGMENTS:
            raise too_many_segments(self.path)
        lines = (line for key in keys for line in self.items(self.data.pop(key, None), key))
        walls = [Wall(self.points(*line)) for line in lines]
        return walls + [self.portal(*portal, reading) for portal in portals]

    def lamps(self, width: int, height: int) -> list[Lamp]:
        lamps = []
        for value, place in self.items(self.data.get("lights"), "lights"):
            table = self.table(value, place)
            x, y = self.point(table.get("position"), place + ".position")
            squares = min(max(self.number(table.get("range", 0), place + ".range"), 0), 10_000)
            # The range is where dim light ends, and a lamp's radius where bright light does.
            radius = Fraction(round(squares * 100), 200) * _METRES
            # One beyond the edge would shine through the walls that were cut off with it.
            if radius and 0 <= x <= width and 0 <= y <= height:
                lamps.append(Lamp(snapped(x, y), radius))
            if len(lamps) > limits.LAMPS:
                cause = _("it is over the limit of {limit:,} lamps.")
                raise FileError(self.path, "lights", cause.format(limit=limits.LAMPS))
        return lamps

    def image_data(self, text: object) -> bytes:
        is_name = isinstance(text, str) and len(text) < 1000 and not text.startswith("data:")
        if is_name and "." in str(text):  # which Base64 never has
            found = Finder("picture").find(Node(self.data, self.path), "image")
            if found is None:
                raise FileError(shown(text), "", _("there is no such file."))
            self.source = found
            return read_bytes(found)
        inline = text.encode("ascii", "ignore") if isinstance(text, str) else b""
        code = self.image if text == _CUT_OUT else memoryview(inline)
        prefix = re.match(rb"data:[^,]{0,80},", code)
        return binascii.a2b_base64(code[prefix.end() if prefix else 0 :])

    def picture(self) -> bytes:
        text = self.data.get("image")
        if not text:
            self.remarks.append(Remark("found", _("The file holds no picture.")))
            return b""
        try:
            data = self.image_data(text)
            cause = pictures.fault(data)
        except FileError as error:
            cause = str(error)
        except binascii.Error:
            cause = _("it is cut off or damaged.")
        if cause:
            warning = _("The picture is left out: {cause}").format(cause=cause)
            self.remarks.append(Remark("warning", warning))
            return b""
        found = _("A picture of {0} × {1} pixels.").format(*pictures.header(data)[1])
        self.remarks.append(Remark("found", found))
        return data


def _report(survey: Survey, *, cropped: bool) -> list[Remark]:
    walls, (height, width) = survey.walls, survey.terrain.shape
    windows = sum(wall.kind == WallKind.WINDOW for wall in walls)
    found = _(
        "{width} × {height} squares. "
        "Wall segments: {walls}, doors: {doors}, windows: {windows}, lamps: {lamps}."
    ).format(
        width=width,
        height=height,
        walls=sum(len(wall.points) - 1 for wall in walls if wall.kind == WallKind.WALL),
        doors=sum(wall.kind == WallKind.DOOR for wall in walls),
        windows=windows,
        lamps=len(survey.lamps),
    )
    remarks = [Remark("found", found)]
    if cropped:
        remarks.append(Remark("found", _("Walls beyond the edge of the map are cut off.")))
    remarks.append(Remark("guessed", _("A square is 1.5 m, and the map is brightly lit.")))
    if windows:
        text = _('Open portals are windows; open_portals = "door" makes them open doors.')
        remarks.append(OpenPortals("guessed", text))
    if not walls:
        remarks.append(Remark("warning", _("The map has no walls, so nothing gives cover.")))
    return remarks


def read(path: Path, reading: Reading) -> Survey:
    reader = _UvttReader(path)
    size = reader.size()
    corner = (0, 0) if reading.literal else reader.align()
    width, height = (min(math.ceil(size[n] + corner[n] - 0.01), limits.SQUARES) for n in (0, 1))
    walls = reader.walls(reading)
    survey = Survey(np.zeros((height, width), np.uint8), metres_per_square=_METRES)
    survey.lamps = reader.lamps(width, height)
    survey.walls = tidied(walls, width, height)
    if not reading.literal:
        settle(survey)
    if data := reader.picture():
        survey.backdrop = replace(pictures.stretched(data, reader.source, size), at=corner)
    inside = all(0 <= x <= width and 0 <= y <= height for wall in walls for x, y in wall.points)
    remarks = [*_report(survey, cropped=not inside), *reader.remarks, *survey.remarks]
    remarks += off_grid(survey.walls)
    survey.remarks = sorted(dict.fromkeys(remarks), key=lambda remark: remark.kind)
    return survey
