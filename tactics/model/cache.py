"""One store of bounded size for map-sized answers that can be worked out again.

They hang on no value: a fight's history would keep them alive, and a side that holds a board
could read in its keys where hidden figures have stood.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any, TypeVar

T = TypeVar("T")

_BUDGET = 64 << 20  # bytes
_FEWEST = 16  # answers, however large
_OVERHEAD = 600  # bytes, for a key and its answer's wrapping


def _bytes(value: Any) -> int:
    if (size := getattr(value, "nbytes", None)) is None:
        parts = vars(value).values() if is_dataclass(value) else ()
        size = sum([getattr(part, "nbytes", 0) for part in parts])
    return _OVERHEAD + size


class _Store:
    def __init__(self) -> None:
        self.answers: OrderedDict[Hashable, Any] = OrderedDict()
        self._size, self._lock = 0, threading.Lock()

    def keep(self, key: Hashable, answer: T) -> T:
        with self._lock:
            if key not in self.answers:
                self._size += _bytes(answer)
            self.answers[key] = answer
            while self._size > _BUDGET and len(self.answers) > _FEWEST:
                self._size -= _bytes(self.answers.popitem(last=False)[1])
        return answer


_store = _Store()
kept = _store.answers.get
keep = _store.keep


def cached(key: Hashable, compute: Callable[[], T]) -> T:
    answer: T | None = kept(key)
    return keep(key, compute()) if answer is None else answer
