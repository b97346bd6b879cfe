"""The greeting: the page's own few words and icons, in its reader's language."""

from tactics.system.i18n import LANGUAGES, N_, _, language
from tactics.web.links import Link
from tactics.web.outlook import Dispatch
from tactics.web.wire import Parcel

WORDS = {
    "your_turn": N_("Your turn"),
    "waiting": N_("Waiting for the others…"),
    "details": N_("Details"),
    "undo": N_("Undo"),
    "real_dice": N_("Real dice"),
    "dice_on": N_("You roll real dice, and enter their faces."),
    "dice_off": N_("The program rolls for you."),
    "so_far": N_("So far: {faces}."),
    "confirm": N_("Confirm"),
    "ok": N_("OK"),
    "point": N_("Point at a place"),
    "point_hint": N_("Pick the place that your side should look at."),
    "zoom_in": N_("Zoom in"),
    "zoom_out": N_("Zoom out"),
    "fit": N_("Fit the map"),
    "more": N_("Log and more"),
    "close": N_("Close"),
    "see_board": N_("See the board"),
    "order": N_("Order of play"),
    "figures": N_("Figures"),
    "objectives": N_("Objectives"),
    "legend": N_("On the board"),
    "log": N_("What happened"),
    "open_log": N_("Open the log"),
    "log_hint": N_("Pick a line to see its moment on the board."),
    "back": N_("Back to the fight"),
    "playing": N_("Playing"),
    "end_turns": N_("End spent turns automatically"),
    "ending": N_("The turn is ending. Undo takes the order back."),
    "not_given": N_("You have not confirmed “{order}”. Press “{end}” again to leave it."),
    "keep_preview": N_("Right-click to keep this and choose a button below."),
    "conceding": N_("Your side gives the fight up, and loses it."),
    "language": N_("Language"),
    "help": N_("Help"),
    "by_touch": N_(
        "Tap to see what would happen, and tap again to do it. Drag to pan, pinch to zoom, "
        "and hold to point at a place."
    ),
    "by_mouse": N_(
        "Click a square to move there, and an enemy to fire. Drag to pan, turn the wheel "
        "to zoom, and hold to point at a place. Esc cancels, and Ctrl+Z undoes."
    ),
    "reconnecting": N_("No connection. Reconnecting…"),
    "withdrawn": N_("This link is wrong or has been withdrawn. Ask the host for a new one."),
}
ICONS = (
    "undo",
    "dice",
    "pin",
    "fit",
    "zoom_in",
    "zoom_out",
    "rules",
    "close",
    "check",
    "eye",
    "flag",
)


def greeting(link: Link) -> Dispatch:
    parcel = Parcel()
    return Dispatch(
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
