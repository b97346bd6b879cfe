"""The pygame_gui theme, built from the palette at one interface scale."""

from typing import Any

from tactics.picture import palette
from tactics.picture.raster.lettering import font_file
from tactics.picture.shapes import Colour

SELECTED = (92, 74, 38)


def _hex(colour: Colour) -> str:
    return "#" + "".join(f"{part:02x}" for part in colour)


def _button(normal: Colour, hovered: Colour, disabled: Colour, scale: float) -> dict[str, Any]:
    states = {
        "normal": normal,
        "hovered": hovered,
        "disabled": disabled,
        "selected": hovered,
        "active": normal,
    }
    return {
        "colours": {f"{state}_bg": _hex(colour) for state, colour in states.items()},
        "misc": {
            "shape": "rounded_rectangle",
            "shape_corner_radius": str(max(1, round(6 * scale))),
            "border_width": "0",
            "shadow_width": "0",
        },
    }


def theme(scale: float) -> dict[str, Any]:
    hover, idle = palette.EDGE, (33, 39, 51)
    return {
        "@plain": _button(palette.RAISED, hover, idle, scale),
        "@flat": _button(palette.PANEL, palette.RAISED, palette.PANEL, scale),
        "@primary": _button(palette.ACCENT, (255, 204, 108), idle, scale),
        "@on": _button(SELECTED, (112, 90, 44), idle, scale),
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
