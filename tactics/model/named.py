"""The files that a scene was read from. No rule reads them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Use = Literal["board", "picture", "portrait"]
Kind = Literal["scenario", "fight", "roster"]


@dataclass(frozen=True)
class Source:
    """A file that open work was read from. Only a file of its own `kind` may replace it."""

    path: Path
    kind: Kind | None = None  # None for what the program never saves in place, such as a map


@dataclass(frozen=True)
class Named:
    """A file that was read because another file named it."""

    path: Path  # absolute, with every link followed
    use: Use  # a map that gives both is there twice
    outside: bool  # of the folder of the file that the user opened


def outside(named: Iterable[Named], use: Use | None = None) -> list[Path]:
    """The files that must not be copied, embedded or shared without asking."""
    return list(dict.fromkeys(n.path for n in named if n.outside and use in (None, n.use)))
