"""The pygame_gui theme, built from the palette at one interface scale."""

from typing import Any

from tactics.picture import palette
from tactics.picture.raster.lettering import font_file
from tactics.picture.shapes import Colour

SELECTED = (92, 74, 38)


def _hex(colour: Colour) -> str:
    return "#" + "".join(f"{part:02x}" for part in colour)


_IDLE = (33, 39, 51)
BUTTONS: dict[str, tuple[Colour, Colour, Colour]] = {  # at rest, under the pointer, disabled
    "plain": (palette.RAISED, palette.EDGE, _IDLE),
    "flat": (palette.PANEL, palette.RAISED, palette.PANEL),
    "primary": (palette.ACCENT, (255, 204, 108), _IDLE),
    "on": (SELECTED, (112, 90, 44), _IDLE),
}


def theme(scale: float) -> dict[str, Any]:
    return {
        "text_entry_line": {
            "colours": {
                "dark_bg": _hex(palette.BACKDROP),
                "normal_border": _hex(palette.EDGE),
                "normal_text": _hex(palette.TEXT),
                "selected_bg": _hex(SELECTED),
                "selected_text": _hex(palette.TEXT),
                "text_cursor": _hex(palette.ACCENT),
            },
            "font": {
                "name": "interface",
                "size": str(round(14 * scale)),
                "regular_path": str(font_file()),
            },
            "misc": {
                "shape": "rectangle",
                "border_width": "1",
                "shadow_width": "0",
                "padding": f"{round(8 * scale)},1",
            },
        },
    }
