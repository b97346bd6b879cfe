"""Held keys. pygame's own repeat runs on a timer, so one tap before a slow frame would be many."""

import pygame

_DELAY, _EVERY = 0.35, 0.045  # seconds
_ARROWS = (pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN)
_EDITING = (pygame.K_BACKSPACE, pygame.K_DELETE)


class Repeater:
    def __init__(self) -> None:
        self.held: int | None = None
        self._wait = 0.0

    def presses(
        self, events: list[pygame.Event], seconds: float, *, typing: bool
    ) -> list[pygame.Event]:
        """At most one more press a frame, and only while the key is really down."""
        self._wait -= seconds
        for event in events:
            if event.type == pygame.KEYDOWN:
                self.held, self._wait = event.key, _DELAY
        repeating: tuple[int, ...] = _ARROWS + _EDITING if typing else _ARROWS
        if self.held not in repeating or not pygame.key.get_pressed()[self.held]:
            self.held = None
        if self.held is None or self._wait > 0:
            return []
        self._wait = _EVERY
        return [pygame.Event(pygame.KEYDOWN, key=self.held, mod=pygame.key.get_mods(), unicode="")]
