"""The comments of valid TOML, and the line on which a key stands.

Neither tomllib nor tomlkit keeps line numbers, and tomlkit is too slow for a map of many walls.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from tactics.formats.values import folded

Keys: TypeAlias = Sequence[str | int]
_Path: TypeAlias = tuple[str | int, ...]

_TOKEN = re.compile(
    r"""
    "{3}(?:\\.|[^\\])*?"{3,5} | '{3}.*?'{3,5} | "(?:\\.|[^"\\])*" | '[^']*'
    | \#[^\n]* | [\[\]{}=,\n] | [^\s\[\]{}=,\#"'.]+
    """,
    re.VERBOSE | re.DOTALL,
)


def comments(text: str) -> list[str]:
    return [token.rstrip() for token in _TOKEN.findall(text) if token[0] == "#"]


def _header(words: list[str], repeated: dict[_Path, int]) -> _Path:
    """A header leads into the latest entry of each [[list]] that it names."""
    path: _Path = ()
    for word in words:
        path += (word,)
        path += (repeated[path],) if path in repeated else ()
    return path


def _places(text: str) -> Iterator[tuple[_Path, int]]:
    """The path and offset of every header, key and list item."""
    table: _Path = ()
    value: _Path = ()  # empty while a key or a header is being read
    words: list[str] = []
    brackets: list[_Path] = []
    repeated: dict[_Path, int] = {}
    for found in _TOKEN.finditer(text):
        token, at = found[0], found.start()
        if token[0] == "#":
            continue
        if token in "]}" and brackets:
            value = brackets.pop()
        elif token == "\n":
            value = value if brackets else ()
        elif token == ",":
            last = value[-1]
            value = (*value[:-1], last + 1) if isinstance(last, int) else ()
        elif value:
            yield value, at
            if token in "[{":
                brackets.append(value)
                value = (*value, 0) if token == "[" else ()
        elif token == "=":
            value, words = (*(brackets[-1] if brackets else table), *words), []
        elif token == "]" and words:
            if text.startswith("]]", at):
                name = (*_header(words[:-1], repeated), words[-1])
                repeated[name] = repeated.get(name, -1) + 1
            table, words = _header(words, repeated), []
            yield table, at
        elif token not in "[]":
            words.append(tomllib.loads(f"key = {token}")["key"] if token[0] in "\"'" else token)


def _likeness(path: Keys, keys: Keys) -> tuple[int, int]:
    """How many keys agree, and how many of those to the letter: a and A can be two marks."""
    alike = exact = 0
    for key in keys:
        if alike < len(path) and folded(str(path[alike])) == folded(str(key)):
            alike, exact = alike + 1, exact + (path[alike] == key)
        elif key != 0:  # a lone table may stand for a list of one
            break
    return alike, exact


def line_of(text: str, keys: Keys) -> int | None:
    """The line of a key or, if it is not there, of the nearest table round it."""
    best, offset = (0, 0), None
    for path, at in _places(text):
        if (likeness := _likeness(path, keys)) > best:
            best, offset = likeness, at
        if best[1] == len(keys):
            break
    return None if offset is None else text.count("\n", 0, offset) + 1
