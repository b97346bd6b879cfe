"""The one place that loads compiled code. Until it has, the same loops run as plain Python."""

import hashlib
import threading
import time
import typing
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np

from tactics.sight import cornercast, flooding, horizon, sectors, shadowcast, walk, widths

F = TypeVar("F", bound=Callable[..., object])
_Loops: TypeAlias = list[tuple[Any, tuple[object, ...], dict[str, Any]]]  # with types and options
_Kernels: TypeAlias = dict[object, Callable[..., Any]]  # each loop, compiled to check no bounds

_LOADING_TAKES = 0.4  # seconds
# For loops that never divide by zero and allocate nothing. Checking for the one and counting
# references for the other would take half of their time.
_BARE: dict[str, Any] = {"error_model": "numpy", "_nrt": False}


kernels: _Kernels | None = None  # until `load` has succeeded
_loading = threading.Lock()
_untried: list[Callable[[], _Loops]] = []
_wanted: set[Callable[[], _Loops]] = set()
_spent_in_python = 0.0


def load() -> _Kernels | None:
    """Takes about a second, and several the first time ever. None where numba cannot run."""
    global kernels  # noqa: PLW0603
    with _loading:
        while _untried:
            for cache in (True, False):
                with suppress(Exception):  # numba, LLVM, pickle and the disk each have their own
                    made = {
                        loop: _made(loop, types, cache=cache, **options)
                        for loop, types, options in _untried[0]()
                    }
                    kernels = (kernels or {}) | made
                    break
            del _untried[0]
    return kernels


def want_slopes() -> None:
    """Have `load` take in the loops for uneven ground, which flat maps need not wait for."""
    _want(_loops_for_slopes)


def want_corners() -> None:
    """Likewise the loop for the lines between corners, which only some games draw."""
    _want(_loops_for_corners)


def want_sloping_corners() -> None:
    want_slopes()  # whose helpers it calls
    _want(_loops_for_sloping_corners)


def _want(loops: Callable[[], _Loops]) -> None:
    if loops not in _wanted:
        _wanted.add(loops)
        _untried.append(loops)
        if kernels:
            load_in_background()


def load_in_background() -> None:
    if _untried and not _loading.locked():
        threading.Thread(target=load).start()


def is_ready(loop: Callable[..., object]) -> bool:
    return bool(kernels and loop in kernels)


def fastest(loop: F) -> F:
    """One of the loops listed below, compiled if that is ready."""
    return kernels[loop] if kernels and loop in kernels else partial(_in_python, loop)  # type: ignore[return-value]


def _in_python(loop: Callable[..., object], *arguments: Any) -> object:
    """Once this has cost as much time as loading would, that starts in the background."""
    global _spent_in_python  # noqa: PLW0603
    began = time.thread_time()
    result = loop(*(each.data if isinstance(each, np.ndarray) else each for each in arguments))
    _spent_in_python += time.thread_time() - began
    if _spent_in_python > _LOADING_TAKES:
        load_in_background()
    return result


def _loops() -> _Loops:
    import numba  # noqa: PLC0415 - it is slow to import, and may be missing

    for helper in shadowcast.HELPERS:
        numba.extending.register_jitable(forceinline=True, **_BARE)(helper)
    numba.extending.overload(shadowcast.indexable, strict=False)(lambda array: lambda array: array)
    for step in (*sectors.HELPERS, flooding.step_length):
        numba.extending.register_jitable(forceinline=True, error_model="numpy")(step)
    whole, wholes, small = numba.int64, numba.int64[::1], numba.uint8[::1]
    real, reals = numba.float64, numba.float64[::1]
    obstacles = small, wholes, wholes, whole, whole, whole
    keys, tables = np.empty(0, "i8"), tuple(np.empty(0, kind) for kind in ("i4", "i8", "f8", "i8"))
    ground = b"", ((0, 0, 0.0),) * 8, b"", b"", np.empty(0), b""
    flood = *ground, 0.0, 0, (0.0, 0, 0, 0), keys, keys, *tables
    return [
        (shadowcast.cast, (*obstacles, wholes, whole, whole, whole, numba.bool_), {}),
        (sectors.cut, (reals, real, real, reals), {}),
        (sectors.widths, (reals, wholes, whole, whole, whole, reals), _BARE),
        (flooding.flood, tuple(map(numba.typeof, flood)), {}),
    ]


def _loops_for_corners() -> _Loops:
    import numba  # noqa: PLC0415

    for helper in cornercast.HELPERS:
        numba.extending.register_jitable(forceinline=True, **_BARE)(helper)
    whole, wholes, small = numba.int64, numba.int64[::1], numba.uint8[::1]
    obstacles = small, wholes, wholes, whole, whole, whole
    return [(cornercast.cast, (*obstacles, small, numba.bool_, wholes), {})]


def _loops_for_slopes() -> _Loops:
    import numba  # noqa: PLC0415

    for helper in (*horizon.HELPERS, *walk.HELPERS, *widths.HELPERS):
        numba.extending.register_jitable(forceinline=True, **_BARE)(helper)
    whole, wholes, heights, reals = (
        numba.int64,
        numba.int64[::1],
        numba.int32[::1],
        numba.float64[::1],
    )
    land = heights, heights, wholes, wholes, whole, whole
    return [
        (
            horizon.sweep,
            (*[heights] * 4, *[whole] * 4, numba.bool_, reals, numba.uint8[::1]),
            _BARE,
        ),
        (walk.walk, (*land, heights, *[whole] * 4, wholes, wholes, numba.bool_[::1], reals), _BARE),
        (widths.widths, (*land, *[whole] * 3, wholes, reals, reals), _BARE),
    ]


def _loops_for_sloping_corners() -> _Loops:
    import numba  # noqa: PLC0415

    whole, real, land = numba.int64, numba.float64, [numba.int32[::1]] * 4
    types = *land, whole, whole, real, real, whole, whole, real[::1], numba.uint8[::1]
    return [(horizon.sweep_to_corners, types, _BARE)]


_untried.append(_loops)


def _made(function: F, signature: tuple[object, ...], **options: Any) -> F:
    import numba  # noqa: PLC0415

    kernel: Any = numba.njit(nogil=True, **options)(function)
    with _sealed(Path(kernel.stats.cache_path)) if options["cache"] else nullcontext():
        kernel.compile(signature)
    kernel.disable_compile()  # so that no later call goes near the cache
    return typing.cast(F, kernel)


@contextmanager
def _sealed(folder: Path) -> Iterator[None]:
    """Drop cache files that are not as they were left: numba would run damaged code, and crash."""

    def digest() -> bytes:
        files = sorted(folder.glob("*.nb[ci]"))
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()

    seal = folder / "kernels.sha256"
    found = seal.read_bytes() if seal.exists() else b""
    if found != digest():
        for file in folder.glob("*.nb[ci]"):
            file.unlink(missing_ok=True)
    yield
    if found != (left := digest()):
        seal.write_bytes(left)
