"""The files that a scene was read from because another file named them. No rule reads them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Use = Literal["board", "picture", "portrait"]


@dataclass(frozen=True)
class Named:
    path: Path  # absolute, with every link followed
    use: Use  # a map that gives both is there twice
    outside: bool  # of the folder of the file that the user opened


def outside(named: Iterable[Named], use: Use | None = None) -> list[Path]:
    """The files that must not be copied, embedded or shared without asking."""
    return list(dict.fromkeys(n.path for n in named if n.outside and use in (None, n.use)))
