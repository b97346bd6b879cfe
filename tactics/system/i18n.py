"""The one door through which every sentence passes on its way to a person.

Pass each sentence whole through `_()` or `ngettext()`, and fill it in with `.format()`. Mark one in
a table or in a command's help with `N_()`. Use `pgettext()` where one word needs two translations.

A translation keeps the placeholders; numbers get their separators by themselves. A noun can give
its cases, as in `Schrank|der Schrank|den Schrank|dem Schrank`, and a sentence picks one with
`{thing:nom}`, `{thing:acc}` or `{thing:dat}`.
"""

import ctypes
import io
import locale
import os
import re
import string
import subprocess
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import Any

from tactics.system import settings
from tactics.system.contexts import setting

LANGUAGES = {"en": "English", "de": "Deutsch"}
CATALOGUES = Path(__file__).parents[1] / "locale"
# The choice is kept in the environment too, so that worker processes inherit it.
VARIABLE = "TACTICS_LANG"
CASES = ("nom", "acc", "dat")

_GERMAN_DIGITS = str.maketrans({".": ",", ",": ".", "%": "\N{NO-BREAK SPACE}%"})


def _desktop_locales() -> list[str]:
    if sys.platform == "win32":
        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":
        with suppress(OSError, subprocess.SubprocessError):
            ask = ["/usr/bin/defaults", "read", "-g", "AppleLanguages"]
            answer = subprocess.run(ask, capture_output=True, text=True, timeout=2, check=False)
            return re.findall(r"[\w-]+", answer.stdout)
    return []


def _of_system() -> str:
    values = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    wanted = next((value.split(":") for value in values if value), None) or _desktop_locales()
    codes = (re.split(r"[-_.@]", name)[0].lower() for name in wanted)
    return next((code for code in codes if code in LANGUAGES), "en")


@cache
def _catalogue(code: str) -> NullTranslations:
    """Compiled in memory, so there is no .mo to go stale."""
    if code == "en":
        return NullTranslations()
    from babel.messages import mofile, pofile  # noqa: PLC0415 - English need not wait for it

    with (CATALOGUES / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(source))
    return GNUTranslations(io.BytesIO(compiled.getvalue()))


_chosen: list[str] = []
_spoken: ContextVar[str | None] = ContextVar("language", default=None)


def use(code: str) -> None:
    """Speak this language from now on; the system's if the code is empty or unknown."""
    _chosen[:] = [code if code in LANGUAGES else _of_system()]
    os.environ[VARIABLE] = _chosen[0]


def speaking(code: str | None) -> AbstractContextManager[object]:
    """Speak one reader's language inside, on this thread only. None is the program's own."""
    return setting(_spoken, code)


def language() -> str:
    if spoken := _spoken.get():
        return spoken
    if not _chosen:
        codes = (os.environ.get(VARIABLE), settings.current().language)
        _chosen.append(next((code for code in codes if code in LANGUAGES), None) or _of_system())
    return _chosen[0]


def number(english: str) -> str:
    """A number such as 1,234.5%, as the language writes it."""
    return english.translate(_GERMAN_DIGITS) if language() == "de" else english


class _Filler(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in CASES:
            cases = value.cases if isinstance(value, _Text) else []
            return str(cases[CASES.index(format_spec)] if cases else value)
        text = format(value, format_spec)
        return number(text) if isinstance(value, int | float | Decimal) else text


class _Text(str):
    """A translation. Filling it in writes numbers the local way, and declines `{thing:acc}`."""

    cases: list[str]

    def format(self, /, *args: object, **kwargs: object) -> str:
        return _text([_Filler().vformat(form, args, kwargs) for form in (self, *self.cases)])

    def format_map(self, mapping: Mapping[str, object], /) -> str:  # type: ignore[override]
        return self.format(**mapping)


def _text(forms: list[str]) -> str:
    if len(forms) == 1 and "{" not in forms[0]:
        return forms[0]
    text = _Text(forms[0])
    text.cases = forms[1:]
    return text


@cache
def _parsed(translation: str) -> str:
    """A noun is written as its bare form and its three cases, with | between them."""
    return _text(translation.split("|") if translation.count("|") == len(CASES) else [translation])


# For a text that it does not know, gettext hands back the very object. That may be a user's own,
# with any sign in it, so it is not parsed.
def _(message: str) -> str:
    found = message and _catalogue(language()).gettext(message)  # "" would get the header
    return found if found is message else _parsed(found)


def ngettext(one: str, many: str, count: int) -> str:
    found = _catalogue(language()).ngettext(one, many, count)
    return found if found is one or found is many else _parsed(found)


def pgettext(context: str, message: str) -> str:
    """For a word that has several translations, and for names that a user may also choose."""
    found = _catalogue(language()).pgettext(context, message)
    return found if found is message else _parsed(found)


def N_(message: str) -> str:  # noqa: N802 - the name that gettext's extractors look for
    """Mark a message in a table; it is translated where it is shown."""
    return message
