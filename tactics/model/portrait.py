"""A figure's picture. It holds the image itself, so it goes wherever the figure goes."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tactics.model.named import Named

SIDE = 256  # pixels


@dataclass(frozen=True)
class Portrait:
    image: bytes = field(repr=False)  # a square WebP with no metadata; empty if it was not read
    unread: str = ""  # then its file in full, or else the name as typed; saving keeps it
    source: Path | None = field(default=None, compare=False)
    outside: bool = field(default=False, compare=False)  # as in `Named`

    @cached_property
    def key(self) -> str:
        """What orders and saved fights call it. It tells nothing of any file."""
        return hashlib.sha256(self.image + self.unread.encode(errors="replace")).hexdigest()[:20]

    @cached_property
    def told(self) -> "Portrait | None":
        """What a side gets: the image alone."""
        return Portrait(self.image, outside=self.outside) if self.image else None

    @property
    def named(self) -> tuple[Named, ...]:
        return (Named(self.source, "portrait", self.outside),) if self.source and self.image else ()
