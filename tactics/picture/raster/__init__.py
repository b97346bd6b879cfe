"""Shapes to pixels, with pygame."""

import os

from tactics.system.errors import TacticsError
from tactics.system.i18n import _

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

try:
    import pygame
except ImportError:
    _USABLE = False
else:
    _USABLE = bool(getattr(pygame, "IS_CE", False))

if not _USABLE:
    raise TacticsError(
        _(
            "pygame-ce is missing, or plain pygame was installed on top of it. To mend that: "
            "pip uninstall -y pygame pygame-ce, then pip install pygame-ce"
        )
    )
