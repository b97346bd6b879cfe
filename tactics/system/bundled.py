"""Where the files that ship with the program are."""

import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the maps and the art inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
MAPS = _ROOT / "maps"
ROSTERS = _PACKAGE / "data" / "rosters"


def data(name: str) -> dict[str, Any]:
    text = (_PACKAGE / "data" / f"{name}.toml").read_text(encoding="utf-8")
    return tomllib.loads(text, parse_float=Decimal)


def scenarios() -> list[Path]:
    return sorted(MAPS.glob("*.toml"))
