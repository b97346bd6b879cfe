"""The greeting: the page's own few words and icons, in its reader's language."""

from tactics.i18n import LANGUAGES, N_, _, language
from tactics.server.links import Link
from tactics.server.outlook import Page
from tactics.server.wire import Parcel

WORDS = {
    "undo": N_("Undo"),
    "real_dice": N_("Real dice"),
}
ICONS = ("undo", "dice", "pin", "fit")


def greeting(link: Link) -> Page:
    parcel = Parcel()
    return Page(
        {
            "t": "hello",
            "kind": link.kind,
            "language": language(),
            "languages": LANGUAGES,
            "words": {key: _(text) for key, text in WORDS.items()},
            "icons": {name: parcel.gallery.icon(name) for name in ICONS},
        },
        parcel,
    )
