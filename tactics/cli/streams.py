"""Output that stays legible where it is not Unicode, as when Windows redirects it."""

import codecs
import io
import sys

from anyascii import anyascii

# Where its spelling would mislead: it drops an umlaut, and writes × as * and → as >.
_SPELLINGS = str.maketrans(
    {"×": "x", "→": "->", "ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"}
)
# Click takes a stream named "ascii" for a mistake, and writes UTF-8 to it.
_SEVEN_BITS = "seven_bits"


def _respell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return anyascii(error.object[error.start : error.end].translate(_SPELLINGS)), error.end


def _codec(name: str) -> codecs.CodecInfo | None:
    same = codecs.lookup("ascii") if name == _SEVEN_BITS else None
    return same and codecs.CodecInfo(
        same.encode, same.decode, None, None, same.incrementalencoder, same.incrementaldecoder, name
    )


def keep_legible() -> None:
    codecs.register_error("respell", _respell)
    codecs.register(_codec)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            narrow = codecs.lookup(stream.encoding).name == "ascii"
            stream.reconfigure(encoding=_SEVEN_BITS if narrow else None, errors="respell")
