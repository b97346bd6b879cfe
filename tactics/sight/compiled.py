"""The one place that loads compiled code. Whatever goes wrong here, callers have another path."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from tactics.model.board import Mask
from tactics.sight import flooding, horizon, sectors, shadowcast
from tactics.sight.directions import Array

F = TypeVar("F", bound=Callable[..., object])


class Kernels(NamedTuple):
    """They take C-ordered arrays, and check no bounds."""

    field: Callable[[Mask, int, int], Mask]
    count_watchers: Callable[[Mask, Array, Array], None]
    reached: Callable[[Mask, Array, Array, Array, int, int, int], Array]
    count_past_walls: Callable[[Mask, Array, Array, Array, Array, Array], None]
    flood: Callable[..., tuple[int, int]]
    unhidden: Callable[[Array, float, float, Array, Mask], None]
    cut: Callable[[Array, Mask, float, float], tuple[Array, Array]]
    widths: Callable[[Array, Array, Array, Mask, int, int], Array]


kernels: Kernels | None = None  # until `load` has succeeded
_loading = threading.Lock()
_tried = False


def load() -> Kernels | None:
    """Takes about a second, and several the first time ever. None where numba cannot run."""
    global kernels, _tried  # noqa: PLW0603
    with _loading:
        for cache in () if _tried else (True, False):
            with suppress(Exception):  # numba, LLVM, pickle and the disk each have their own
                kernels = kernels or _compile(cache=cache)
        _tried = True
    return kernels


def load_in_background() -> None:
    if not _tried and not _loading.locked():
        threading.Thread(target=load).start()


def kernel_for(
    function: F, helpers: Iterable[Callable[..., object]], sample: Iterable[object]
) -> F:
    """A higher layer's function, for arguments of the sample's types. Itself, if numba fails."""
    for cache in (True, False) if load() else ():
        with _loading, suppress(Exception):
            import numba  # noqa: PLC0415

            for helper in helpers:
                numba.extending.register_jitable(helper)
            return cast(F, _made({function: tuple(map(numba.typeof, sample))}, cache=cache)[0])
    return function


def _compile(*, cache: bool) -> Kernels:
    import numba  # noqa: PLC0415 - it is slow to import, and may be missing

    for helper in (*shadowcast.HELPERS, *sectors.HELPERS):
        numba.extending.register_jitable(helper)
    for step in horizon.HELPERS:  # they never divide by zero, and checking for it costs
        numba.extending.register_jitable(error_model="numpy", forceinline=True)(step)
    mask, whole, wholes = numba.bool_[:, ::1], numba.int64, numba.int64[::1]
    real, reals, rows = numba.float64, numba.float64[::1], numba.float64[:, ::1]
    tiled = mask, numba.int64[:, ::1], wholes, numba.int32[::1]
    keys, tables = np.empty(0, "i8"), tuple(np.empty(0, kind) for kind in ("i4", "i8", "f8", "i8"))
    sample = b"", ((0, 0, 0.0),) * 8, b"", b"", 0.0, 0, (0.0, 0, 0, 0), keys, keys, tables
    signatures: dict[Any, tuple[object, ...]] = {
        shadowcast.field: (mask, whole, whole),
        shadowcast.count_watchers: (mask, wholes, wholes),
        horizon.reached: (*tiled, whole, whole, whole),
        horizon.count_watchers: (*tiled, wholes, wholes),
        flooding.flood: tuple(map(numba.typeof, sample)),
        sectors.unhidden: (rows, real, real, rows, numba.bool_[::1]),
        sectors.cut: (rows, numba.bool_[::1], real, real),
        sectors.widths: (
            reals,
            rows,
            rows,
            numba.types.Array(numba.bool_, 2, "C", readonly=True),
            whole,
            whole,
        ),
    }
    return Kernels(*_made(signatures, cache=cache))


def _made(signatures: dict[Any, tuple[object, ...]], *, cache: bool) -> list[Any]:
    import numba  # noqa: PLC0415

    made: list[Any] = [numba.njit(cache=cache, nogil=True)(function) for function in signatures]
    with _sealed(Path(made[0].stats.cache_path)) if cache else nullcontext():
        for kernel, signature in zip(made, signatures.values(), strict=True):
            kernel.compile(signature)
            kernel.disable_compile()  # so that no later call goes near the cache
    return made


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
