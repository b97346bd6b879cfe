"""One element of a Tiled file, whose values are checked as they are asked for.

A pydantic model would refuse a map for a bad value that nothing reads, and knows no line numbers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tactics.formats.files import FileError
from tactics.formats.survey import Limit
from tactics.formats.values import folded
from tactics.model.text import without_controls
from tactics.system.errors import shown
from tactics.system.i18n import _

LINE = "#line"  # no XML attribute can have this name
_FARTHEST = 2.0**32


@dataclass(frozen=True, eq=False)
class Node:
    data: Mapping[str, Any]
    path: Path
    trail: str = ""  # the way to it in a JSON file, which has no line numbers once parsed

    def __contains__(self, key: str) -> bool:
        return self.data.get(key) not in (None, "")

    @property
    def place(self) -> str:
        line, name = self.data.get(LINE), self.data.get("name")
        place = _("line {line}").format(line=line) if isinstance(line, int) else self.trail
        if place and name and isinstance(name, str):
            place += f" ({shown(name)})"
        return place

    def error(self, cause: str) -> FileError:
        return FileError(self.path, self.place, cause)

    def check(self, limit: Limit, count: float) -> None:
        if count > limit.most:
            raise limit.error(self.path, self.place)

    def bad(self, key: str) -> FileError:
        value = self.data.get(key)
        if value is None:
            return self.error(_("{key} is missing.").format(key=key))
        text = "…" if isinstance(value, list | dict) else shown(value)
        return self.error(_("{key} cannot be {value}.").format(key=key, value=text))

    def text(self, key: str) -> str:
        value = self.data.get(key)
        if isinstance(value, list | dict):
            raise self.bad(key)
        return "" if value is None else without_controls(str(value)[:1000]).strip()

    def number(self, key: str, default: float | None = 0, low: float = -_FARTHEST) -> float:
        if key not in self and default is not None:
            return default
        try:
            value = float(self.data[key])
        except (KeyError, TypeError, ValueError, OverflowError):
            raise self.bad(key) from None
        if not low <= value <= _FARTHEST:
            raise self.bad(key)
        return value

    def whole(self, key: str, default: int | None = 0, low: float = 0) -> int:
        value = self.number(key, default, low)
        if value != int(value):
            raise self.bad(key)
        return int(value)

    def switch(self, key: str, default: bool = False) -> bool:
        return self.text(key).lower() in ("1", "true", "yes") if key in self else default

    def opacity(self) -> float:
        """Nothing for what is hidden."""
        return min(max(self.number("opacity", 1), 0), 1) if self.switch("visible", True) else 0

    def child(self, key: str) -> "Node":
        value = self.data.get(key) or {}
        if not isinstance(value, dict):
            raise self.bad(key)
        return Node(value, self.path, self._to(key))

    def children(self, key: str) -> list["Node"]:
        items = self.data.get(key) or []
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise self.bad(key)
        return [Node(item, self.path, f"{self._to(key)}[{n}]") for n, item in enumerate(items)]

    def _to(self, key: str) -> str:
        return f"{self.trail}.{key}" if self.trail else key

    @cached_property
    def properties(self) -> "Node":
        given = self.data.get("properties")
        if isinstance(given, dict):  # before Tiled 1.2
            pairs = list(given.items())
        else:
            pairs = [(p.text("name"), p.data.get("value")) for p in self.children("properties")]
        values = {
            folded(key): value for key, value in pairs if isinstance(value, str | int | float)
        }
        return Node({**values, LINE: self.data.get(LINE)}, self.path, self._to("properties"))
