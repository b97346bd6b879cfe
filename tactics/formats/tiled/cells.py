"""The tile numbers of a layer, out of every encoding. Nothing unpacks past its stated size."""

import base64
import sys
import zlib

import numpy as np
from numpy.typing import NDArray

from tactics.formats.files import FileError
from tactics.formats.tiled.node import Node
from tactics.system.i18n import _

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def decoded(block: Node, layer: Node, width: int, height: int) -> NDArray[np.uint32]:
    """`block` is a chunk of the layer, or the layer itself."""
    data, count = block.data.get("data"), width * height
    encoding = layer.text("encoding").lower()
    if encoding not in ("", "csv", "base64"):
        raise layer.bad("encoding")
    if isinstance(data, str) and encoding == "base64":
        raw = _unpacked(block, layer, data, 4 * count)
        if len(raw) != 4 * count:
            raise _wrong_count(block, len(raw) / 4, width, height)
        return np.frombuffer(raw, "<u4").reshape(height, width)
    if isinstance(data, str):
        data = data.replace(",", " ").split(maxsplit=count)
    if not isinstance(data, list):
        raise block.bad("data")
    if len(data) != count:
        raise _wrong_count(block, len(data), width, height)
    return _numbers(block, data, width).reshape(height, width)


def _wrong_count(block: Node, found: float, width: int, height: int) -> FileError:
    if found > width * height:
        cause = _("the data runs over the limit of {width} × {height} tiles that the layer states.")
    else:
        cause = _("the data has {found:,} tiles, too few for {width} × {height}.")
    return block.error(cause.format(found=int(found), width=width, height=height))


def _numbers(block: Node, items: list[object], width: int) -> NDArray[np.uint32]:
    numbers = _converted(items)
    if numbers is not None:
        return numbers
    low, high = 0, len(items)
    while high - low > 1:
        half = (low + high) // 2
        low, high = (low, half) if _converted(items[low:half]) is None else (half, high)
    cause = _("what stands in row {row}, column {column} is no tile number.")
    raise block.error(cause.format(row=low // width + 1, column=low % width + 1))


def _converted(items: list[object]) -> NDArray[np.uint32] | None:
    try:
        numbers = np.fromiter(items, np.int64, len(items))
    except (TypeError, ValueError, OverflowError):
        return None
    # Some exporters write flipped tiles as signed numbers.
    fit = (numbers >= -(2**31)) & (numbers < 2**32)
    return numbers.astype(np.uint32) if fit.all() else None


def _unpacked(block: Node, layer: Node, text: str, size: int) -> bytes:
    compression = layer.text("compression").lower()
    if compression not in ("", "zlib", "gzip", "zstd"):
        raise layer.bad("compression")
    try:
        raw = base64.b64decode("".join(text.split()), validate=True)
        if not compression:
            return raw
        stream = (
            zstd.ZstdDecompressor() if compression == "zstd" else zlib.decompressobj(_ZLIB_OR_GZIP)
        )
        raw = stream.decompress(raw, size + 1)
        if stream.eof or len(raw) > size:
            return raw
    except (ValueError, zlib.error, zstd.ZstdError):
        pass
    raise block.error(_("the {kind} data is damaged.").format(kind=compression or "base64"))
