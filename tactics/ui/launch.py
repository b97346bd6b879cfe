"""Opening the window."""

import os
import sys
from collections.abc import Callable

from tactics.errors import TacticsError
from tactics.i18n import _
from tactics.picture.raster import art

# isort: split
import pygame

from tactics.ui.app import App
from tactics.ui.storage import drafts
from tactics.ui.toolkit.canvas import DESIGN_SIZE
from tactics.ui.toolkit.shell import Shell

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")


def open_window(size: tuple[int, int] | None = None) -> None:
    try:
        # Asked first, because SDL's own search for a display prints errors of its own.
        if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
            raise pygame.error
        pygame.display.init()
        # SDL falls back on a driver that shows nothing; that counts only if it was asked for.
        blind = pygame.display.get_driver() in ("dummy", "offscreen")
        if blind and not os.environ.get("SDL_VIDEODRIVER"):
            raise pygame.error
        desktop = pygame.display.get_desktop_sizes()[0]
        roomy = desktop[0] >= 1800 and desktop[1] >= 1040
        pygame.display.set_icon(art.drawing("icons/logo", 64))
        pygame.display.set_mode(size or ((1600, 900) if roomy else DESIGN_SIZE), pygame.RESIZABLE)
    except pygame.error:
        cause = _(
            "there is no display to open a window on. "
            "`tactics render FILE -o OUT.png` draws a picture without one."
        )
        raise TacticsError(cause) from None
    pygame.font.init()
    pygame.key.set_repeat(350, 45)


def launch(start: Callable[[Shell], object]) -> None:
    open_window()
    app = App()
    start(app)
    drafts.offer_recovery(app)
    app.run()
    pygame.display.quit()
