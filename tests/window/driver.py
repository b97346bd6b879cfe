"""Plays the window as a person would: through pygame's event queue."""

import time

import pygame

from tactics.formats.load import open_file
from tactics.window.app import App
from tactics.window.launch import open_window
from tactics.window.quick.screen import QuickScreen
from tactics.window.toolkit.dialogs import Working

MODS = {"ctrl": pygame.KMOD_CTRL, "shift": pygame.KMOD_SHIFT}


class Driver:
    patient = True  # waits for a file to open

    def __init__(self, path=None, size=(1280, 720)):
        open_window(size)
        pygame.event.clear()
        self.app = App(open_file(path) if path else None)
        self.frame()

    @property
    def screen(self):
        return self.app.screen

    @property
    def stage(self):
        """The screen with the board, which a lesson holds inside its own."""
        return getattr(self.screen, "board", self.screen)

    @property
    def scene(self):
        return self.stage.scene

    @property
    def dialog(self):
        return self.app.dialogs[-1] if self.app.dialogs else None

    @property
    def log(self):
        """Once the dice that are in the air have landed."""
        holder = getattr(self.stage, "playback", None)
        while (volley := holder and holder.volley) and not volley.landed:
            volley.advance(0.05)
        return "\n".join(text for text, _colour in self.stage.log())

    def frame(self, seconds=1 / 60):
        self.app.frame(pygame.event.get(), seconds)
        if autosaver := getattr(getattr(self.screen, "document", None), "autosaver", None):
            autosaver.finish()
        while self.patient and isinstance(self.dialog, Working):
            self.app.frame([], seconds)

    def until_offered(self):
        """Until a quick fight's map is built."""
        while isinstance(self.screen, QuickScreen) and self.screen.busy:
            time.sleep(0.01)
            self.frame(0.25)

    def wait(self, seconds):
        for _ in range(round(seconds * 4)):
            self.frame(0.25)

    def post(self, kind, **facts):
        pygame.event.post(pygame.event.Event(kind, **facts))
        self.frame()

    def pixel(self, where):
        """A control by its name, a square by whole numbers, or any point of the board."""
        if isinstance(where, str):
            return self.app.ui.places[where].center
        x, y = (value + 0.5 * all(isinstance(v, int) for v in where) for value in where)
        return self.stage.view.pixel_of((x, y))

    def point(self, where):
        self.post(pygame.MOUSEMOTION, pos=self.pixel(where), rel=(0, 0), buttons=(0, 0, 0))

    def press(self, where, button=1):
        self.point(where)
        self.post(pygame.MOUSEBUTTONDOWN, pos=self.pixel(where), button=button)

    def release(self, where, button=1):
        self.post(pygame.MOUSEBUTTONUP, pos=self.pixel(where), button=button)

    def click(self, *places, button=1):
        for where in places:
            self.press(where, button)
            self.release(where, button)

    def drag(self, start, *path):
        self.press(start)
        for where in path:
            self.point(where)
        self.release(path[-1])

    def keys(self, *keys):
        for key in keys:
            *held, name = [key] if len(key) == 1 else key.split("+")
            mod, code = sum(MODS[m] for m in held), pygame.key.key_code(name.replace("_", " "))
            self.post(pygame.KEYDOWN, key=code, mod=mod, unicode=name if len(name) == 1 else "")

    def let_go_of_shift(self):
        self.post(pygame.KEYUP, key=pygame.K_LSHIFT, mod=0)

    def type(self, text):
        for char in text:
            self.post(pygame.TEXTINPUT, text=char)

    def fill(self, name, text):
        self.click(name)
        self.keys("ctrl+a", "backspace")
        self.type(text)

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))

    def resize(self, size):
        pygame.display.set_mode(size, pygame.RESIZABLE)
        self.post(pygame.VIDEORESIZE, size=size, w=size[0], h=size[1])

    def pixels(self, rect=None):
        window = pygame.display.get_surface()
        return pygame.image.tobytes(window.subsurface(rect or window.get_rect()), "RGB")

    def board(self):
        return self.pixels(self.stage.view.rect)
