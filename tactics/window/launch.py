"""Opening the window."""

import os
import sys
from collections.abc import Callable

from tactics.picture.raster import art
from tactics.system.errors import TacticsError
from tactics.system.i18n import _

# isort: split
import pygame

from tactics.window.app import App
from tactics.window.toolkit.canvas import DESIGN_SIZE
from tactics.window.toolkit.shell import Shell

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
_BARS = (40, 108)  # the window is centred, so a task bar's height is left free at both ends


def _size_on(desktop: tuple[int, int]) -> tuple[int, int]:
    """It grows with the desktop, and the interface with it, so a dense display needs no zoom."""
    grown = max(1, min(desktop[0] / DESIGN_SIZE[0], desktop[1] / DESIGN_SIZE[1]) * 5 / 6)
    width, height = (
        min(round(wanted * grown), whole - bars)
        for wanted, whole, bars in zip(DESIGN_SIZE, desktop, _BARS, strict=True)
    )
    return width, height


def open_window(size: tuple[int, int] | None = None) -> None:
    # Otherwise Windows draws a small window and stretches it.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    try:
        # Asked first, because SDL's own search for a display prints errors of its own.
        if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
            raise pygame.error
        pygame.display.init()
        # SDL falls back on a driver that shows nothing; that counts only if it was asked for.
        blind = pygame.display.get_driver() in ("dummy", "offscreen")
        if blind and not os.environ.get("SDL_VIDEODRIVER"):
            raise pygame.error
        size = size or _size_on(pygame.display.get_desktop_sizes()[0])
        pygame.display.set_icon(art.drawing("icons/logo", 64))
        pygame.display.set_mode(size, pygame.RESIZABLE)
    except pygame.error:
        cause = _(
            "there is no display to open a window on. "
            "`tactics render FILE -o OUT.png` draws a picture without one."
        )
        raise TacticsError(cause) from None
    pygame.font.init()


def launch(start: Callable[[Shell], object]) -> None:
    open_window()
    app = App()
    start(app)
    app.run()
    pygame.display.quit()
