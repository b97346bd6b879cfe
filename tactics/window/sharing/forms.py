"""The small forms behind the sharing dialog."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from typing import Annotated, Any

from tactics.formats.values import number
from tactics.model.figure import Figure
from tactics.system.errors import TacticsError
from tactics.system.i18n import _
from tactics.web import addresses
from tactics.window.toolkit.dialogs import Option
from tactics.window.toolkit.form import Field, Form, whole
from tactics.window.toolkit.shell import Shell


def plain_http() -> str:
    return _(
        "This is plain HTTP: whoever can listen in on this network can read the game and its links."
    )


def network_form(shell: Shell, found: Sequence[str], done: Callable[[str], object]) -> Form:
    options = [Option(address, address) for address in found]
    field = Field(
        "address", _("This machine's address"), found[0], options=options, span=4, kept=True
    )
    note = f"{_('Phones and screens on the same network can then open the links.')} {plain_http()}"
    title = _("Share with the local network?")
    return Form(shell, title, [field], lambda v: done(v["address"]), note=note, verb=_("Share"))


def port_form(shell: Shell, port: int, public: str, done: Callable[[int, str], object]) -> Form:
    fields = [
        Field("port", _("Port"), port, whole(1, 65535), blank=_("any free one")),
        Field("public", _("Address of a tunnel"), public, blank="https://…", span=3),
    ]

    def chosen(values: dict[str, Any]) -> None:
        public = (values["public"] or "").strip()
        done(values["port"] or 0, public and addresses.tunnel(public))

    note = _("For friends further away, lead a tunnel to this port and type its address here.")
    return Form(shell, _("Port and tunnel"), fields, chosen, note=note)


def seat_form(
    shell: Shell, figures: Sequence[Figure], done: Callable[[frozenset[str]], object]
) -> Form:
    def chosen(values: dict[str, Any]) -> None:
        if not (marks := frozenset(f.mark for f in figures if values[f"holds:{f.mark}"])):
            raise TacticsError(_("Pick at least one figure."))
        done(marks)

    fields = [Field(f"holds:{f.mark}", f.label, False, span=2) for f in figures]
    note = _("The seat sees all that its side knows, and gives orders to these figures only.")
    return Form(shell, _("A seat for some figures"), fields, chosen, note=note)


def scale_form(shell: Shell, scale: float | None, done: Callable[[float | None], object]) -> Form:
    ways = [
        Option("inch", _("One-inch squares")),
        Option("pixels", _("Pixels to a square")),
        Option("fit", _("No fixed scale")),
    ]
    dots = whole(100, 20000)

    inches, pixels = (Annotated[Decimal, number(*span)] for span in ((5, 300), (4, 1000)))
    by_inch = partial(Field, applies=lambda values: values["way"] == "inch", kept=True)
    by_pixels = partial(Field, applies=lambda values: values["way"] == "pixels")
    fields = [
        Field("way", _("Scale"), "pixels" if scale else "inch", options=ways, span=4),
        by_inch("diagonal", _("Diagonal in inches"), 43, inches, span=2),
        by_inch("width", _("Width in pixels"), 1920, dots),
        by_inch("height", _("Height in pixels"), 1080, dots),
        by_pixels("pixels", _("Pixels to a square"), f"{scale or 50:g}", pixels, span=2),
    ]

    def chosen(values: dict[str, Any]) -> None:
        if values["way"] == "inch":
            across = math.hypot(values["width"], values["height"])
            values["pixels"] = across / float(values["diagonal"])
        done(round(float(values["pixels"]), 2) if "pixels" in values else None)

    note = _("For a screen that lies on the table. Show its page on the whole screen.")
    return Form(shell, _("Scale for miniatures"), fields, chosen, note=note)
