"""Users' text. Joiners, selectors and marks are part of a name, though `isprintable` denies it."""

import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def without_controls(text: str) -> str:
    """With a space for each character that would break a line, a terminal or a file."""
    return _CONTROLS.sub(" ", text)


def one_line(text: str) -> str:
    """A title or a name from another program's file."""
    return " ".join(without_controls(text[:200]).split())
