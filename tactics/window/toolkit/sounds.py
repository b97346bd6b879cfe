"""A few sounds. Without an audio device they are simply not heard."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pygame

from tactics.system import bundled


@cache
def _sound(name: str) -> pygame.mixer.Sound | None:
    try:
        if not _mixer_works():
            return None
        sound = pygame.mixer.Sound(bundled.ASSETS / "sounds" / f"{name}.wav")
    except (pygame.error, OSError):
        return None
    sound.set_volume(0.5)
    return sound


@cache
def _mixer_works() -> bool:
    try:
        with _quietly():
            pygame.mixer.init()
    except (pygame.error, NotImplementedError, OSError):
        return False
    return True


@contextmanager
def _quietly() -> Iterator[None]:
    """ALSA reports a missing device in many lines, straight to the process's standard error."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def play(name: str) -> None:
    if sound := _sound(name):
        sound.play()
