"""The error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches

from tactics.system.i18n import _


class TacticsError(Exception):
    """Bad input. Its text is one plain message: the file, the place and the cause."""


class RefusedError(TacticsError):
    """An order was not carried out, and nothing has changed."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason
        """A key, such as "too_far", that is the same in every language."""


def shown(text: object) -> str:
    """Quote a user's text so that it can neither flood a message nor steer a terminal."""
    plain = str(text)
    return repr(plain if len(plain) <= 40 else plain[:40] + "…")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that names the known word nearest to a wrong one."""
    by_case = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold()[:60], by_case, n=1, cutoff=0)
    return _("Did you mean {name}?").format(name=shown(by_case[nearest[0]])) if nearest else ""
