"""A picture file without its metadata, such as where a photo was taken. No pixel is changed.

Pillow can only drop metadata by packing the picture anew, which would blur a JPEG or a WebP.
So the blocks that hold the pixels are copied, and all others are left.
"""

import re
import struct
import zlib
from collections.abc import Iterator

_PNG = b"\x89PNG\r\n\x1a\n"
_PNG_KEPT = {b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND", b"gAMA", b"cHRM", b"sRGB", b"pHYs"}
_WEBP_KEPT = {b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF"}
_WEBP_PLAIN, _WEBP_EXIF = 0x12, 0x08  # flags: alpha and animation
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")  # of a JPEG, where a block begins


def _exif(turn: int) -> bytes:
    """With the orientation as its only tag."""
    return b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x0112, 3, 1, turn, 0, 0)


def _png(data: bytes, turn: int) -> Iterator[bytes]:
    yield _PNG
    at, kind = len(_PNG), b""
    while at < len(data) and kind != b"IEND":
        end, kind = at + 12 + int.from_bytes(data[at : at + 4]), data[at + 4 : at + 8]
        if kind in _PNG_KEPT:
            yield data[at:end]
        if kind == b"IHDR" and turn != 1:
            chunk = b"eXIf" + _exif(turn)
            yield (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
        at = end


def _jpeg(data: bytes, turn: int) -> Iterator[bytes]:
    yield data[:2]
    if turn != 1:
        block = b"Exif\0\0" + _exif(turn)
        yield b"\xff\xe1" + (len(block) + 2).to_bytes(2) + block
    found = _MARKER.search(data, 2)
    while found and (kind := found[0][1]) != 0xD9:
        at = found.start()
        end = at + 2 + max(2, int.from_bytes(data[at + 2 : at + 4]))
        found = _MARKER.search(data, end)
        if kind == 0xDA:  # the pixels follow it
            yield data[at : found.start() if found else None]
        elif kind == 0xE0 and data[at + 4 : at + 9] == b"JFIF\0":
            yield b"\xff\xe0\0\x10" + data[at + 4 : at + 16] + b"\0\0"  # with no thumbnail
        elif kind == 0xEE and data[at + 4 : at + 9] == b"Adobe":  # how the colours are coded
            yield b"\xff\xee\0\x0e" + data[at + 4 : at + 16]
        elif kind < 0xE0:
            yield data[at:end]
    if found:
        yield found[0]


def _webp(data: bytes, turn: int) -> Iterator[bytes]:
    chunks, at = [], 12
    while at < min(len(data), 8 + int.from_bytes(data[4:8], "little")):
        length = int.from_bytes(data[at + 4 : at + 8], "little")
        chunk = data[at : at + 8 + length + length % 2]
        if chunk[:4] == b"VP8X" and length:
            flags = int.from_bytes(chunk[8:9]) & _WEBP_PLAIN | (_WEBP_EXIF if turn != 1 else 0)
            chunks.append(chunk[:8] + bytes([flags]) + chunk[9:])
        elif chunk[:4] in _WEBP_KEPT:
            chunks.append(chunk)
        at += len(chunk)
    if turn != 1:
        chunks.append(b"EXIF" + len(_exif(turn)).to_bytes(4, "little") + _exif(turn))
    yield b"RIFF" + (4 + sum(map(len, chunks))).to_bytes(4, "little") + b"WEBP"
    yield from chunks


def _gif(data: bytes) -> Iterator[bytes]:
    def palette(at: int) -> int:
        flags = int.from_bytes(data[at : at + 1])
        return 6 << (flags & 7) if flags & 0x80 else 0

    at = 13 + palette(10)
    yield data[:at]
    while (kind := data[at : at + 2])[:1] in (b",", b"!"):
        image = kind[:1] == b","
        end = at + (11 + palette(at + 9) if image else 2)
        while end < len(data) and data[end]:
            end += 1 + data[end]
        if image or kind == b"!\xf9":  # which colour is clear
            yield data[at : end + 1]
        at = end + 1
    yield b";"


def without_metadata(data: bytes, turn: int = 1) -> bytes:
    """`turn` is the EXIF orientation to keep. Other kinds of file come back as they are."""
    if data.startswith(_PNG):
        return b"".join(_png(data, turn))
    if data.startswith(b"\xff\xd8"):
        return b"".join(_jpeg(data, turn))
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return b"".join(_webp(data, turn))
    return b"".join(_gif(data)) if data.startswith(b"GIF8") else data
