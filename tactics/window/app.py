"""The window's loop: one screen, the dialogs over it, and a short notice."""

import signal
import sys
import time
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pygame

from tactics.engine.commands import ChangeFigures
from tactics.formats import roster
from tactics.formats.files import guarding, write_atomically
from tactics.formats.load import Opened
from tactics.formats.survey import WHOLE, Part
from tactics.model.named import Source
from tactics.referee.backlog import Backlog
from tactics.system import folders, settings, signals
from tactics.system.errors import TacticsError
from tactics.system.i18n import _
from tactics.system.jobs import between_frames
from tactics.window import opening
from tactics.window.navigation import Navigation
from tactics.window.preparation.screen import ScenarioScreen
from tactics.window.roster.open_roster import current_path
from tactics.window.school.card import explain
from tactics.window.start.screen import StartScreen
from tactics.window.toolkit.actions import key_of
from tactics.window.toolkit.canvas import scale_for
from tactics.window.toolkit.dialogs import Message
from tactics.window.toolkit.notices import draw_notice, draw_problems
from tactics.window.toolkit.repeating import Repeater
from tactics.window.toolkit.shell import Page, Screen
from tactics.window.toolkit.widgets import Widgets

_INPUT = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_SETTLING = 0.3  # pygame_gui spreads the redrawing of a button over several frames
_PAGES_FIRST = 0.1  # seconds, at most


class App(Navigation):
    def __init__(self, opened: Opened | None = None) -> None:
        super().__init__()
        self.running = True
        self.dialogs: list[Page] = []
        self.backlog = Backlog()
        self.clipboard = ChangeFigures()
        self._problems: list[str] = []
        self.screen: Screen = ScenarioScreen(self, opened) if opened else StartScreen(self)
        self.notice = ""
        self._notice_left = 0.0
        self._busy_for, self._patience = _SETTLING, 0.0
        self._stale = True
        self._repeater = Repeater()
        self.folder = folders.beside(opened.path, folders.first()) if opened else folders.first()
        self.choices: dict[tuple[str, str], object] = {}
        self._make_widgets()
        self.screen.opened()

    def _make_widgets(self) -> None:
        surface = _window()
        self._under, self._over = (Widgets(surface, scale_for(surface.size)) for _n in range(2))
        self._under.explain = lambda scene, modifier: explain(self, scene, modifier)

    @property
    def ui(self) -> Widgets:
        """The widgets that take input just now."""
        return self._over if self.dialogs else self._under

    @property
    def asking(self) -> bool:
        return bool(self.dialogs)

    @property
    def halted(self) -> bool:
        return any(dialog.halts for dialog in self.dialogs)

    def show(self, screen: Screen) -> None:
        self.screen, self._notice_left = screen, 0
        self.dialogs.clear()
        self._under.forget()
        screen.opened()

    def ask(self, dialog: Page) -> None:
        self.dialogs.append(dialog)
        self._over.forget()
        self._under.pointer = (-1, -1)

    def dismiss(self, dialog: Page) -> None:
        if dialog in self.dialogs:
            self.dialogs.remove(dialog)
            self._over.forget()

    def toast(self, message: str) -> None:
        self.notice, self._notice_left = message, 2.5 + len(message) / 30 if message else 0

    def open(self, path: Path, part: Part = WHOLE) -> None:
        opening.open_path(self, path, part)

    def _quit(self) -> None:
        self.running = False

    def _ask_to_quit(self) -> None:
        self.dialogs.clear()
        self.leave(self._quit)

    def _handle(self, event: pygame.Event) -> None:
        page = self.dialogs[-1] if self.dialogs else self.screen
        if event.type in (pygame.QUIT, pygame.WINDOWFOCUSLOST):
            self.rescue()  # at a logout, the display may go and take the process with it
        if event.type == pygame.QUIT:
            self._ask_to_quit()
        elif event.type == pygame.DROPFILE:
            opening.drop(self, Path(event.file))
        elif not self.ui.handle(event):
            if event.type == pygame.KEYDOWN:
                key = key_of(event)
                if not self.dialogs:
                    self._under.focus = None
                bound = [action for action in page.actions() if key in action.keys.split()]
                if able := next((action for action in bound if action.enabled), None):
                    able.run()
                    return
                if bound and bound[0].why_not:
                    self.toast(bound[0].why_not)
            page.handle(event)

    def _draw(self, seconds: float) -> None:
        surface = _window()
        if scale_for(surface.size) != self._under.scale:
            self._make_widgets()
        self._under.begin(surface, seconds)
        self.screen.draw(self._under)
        self.sharing.draw(self._under)
        self._under.end()
        if self._problems:
            draw_problems(self._under, self._problems)
        if self.dialogs:
            if self.dialogs[-1].dims:
                surface.fill((110, 110, 120), special_flags=pygame.BLEND_RGB_MULT)
            self._over.begin(surface, seconds)
            self.dialogs[-1].draw(self._over)
            self._over.end()
        self.ui.draw_tip()
        if self._notice_left > 0:
            draw_notice(self.ui, self.notice, self.screen.notice_top)
        caption = f"{self.screen.title} – tactics" if self.screen.title else "tactics"
        if pygame.display.get_caption()[:1] != (caption,):
            pygame.display.set_caption(caption.encode(errors="replace").decode())
        self._stale = False

    def _read_from(self) -> tuple[Source, ...]:
        """The files of the work on the screen, and of the roster, which is open on every map."""
        try:
            characters = roster.read_roster(current_path())
        except TacticsError:
            characters = roster.Roster(current_path())
        parked = self.parked.read_from if self.parked else ()
        return *self.screen.read_from, *parked, *characters.read_from

    def frame(self, events: list[pygame.Event], seconds: float) -> bool:
        """True if it was drawn."""
        between_frames.clear()
        try:
            with guarding(self._read_from):
                return self._frame(events, seconds)
        finally:
            between_frames.set()

    def _frame(self, events: list[pygame.Event], seconds: float) -> bool:
        events = events + self._repeater.presses(events, seconds, typing=self.ui.typing)
        for event in events:
            # Clicks and keys must meet the controls as the last one left them.
            if self._stale and event.type in _INPUT:
                self._draw(0)
            told, asked = self._notice_left, len(self.dialogs)
            self._handle(event)
            if len(self.dialogs) > asked and self._notice_left == told:
                self._notice_left = 0  # it is about something earlier, and would cover the dialog
            self._stale |= event.type in (*_INPUT, pygame.DROPFILE, pygame.QUIT)
        moving = int(self.sharing.advance(seconds))
        # While nothing stirs here the pages go first, and then all play an order back together.
        if self.sharing.behind and self._patience > 0 and not events:
            self._patience -= seconds
            self._busy_for = _SETTLING
            return False
        moving += sum(page.advance(seconds) for page in (self.screen, *self.dialogs[-1:]))
        self.backlog.tick(seconds)
        shown, self._problems = self._problems, self.backlog.problems
        moving += shown != self._problems
        expired = 0 < self._notice_left <= seconds
        self._notice_left -= seconds
        self._busy_for = _SETTLING if events or moving or expired else self._busy_for - seconds
        self._patience = 0 if events or moving else _PAGES_FIRST
        if drawn := self._busy_for > 0 or self.ui.typing:
            self._draw(seconds)
            pygame.display.flip()
        return drawn

    def run(self) -> None:
        """After a signal the work is autosaved, and the process exits as shells expect."""
        with signals.watched() as end:
            while self.running:
                with suppress(KeyboardInterrupt):
                    self._loop(end)
                end.saving = True
                saved = self.rescue() if self.running else None
                if not (self.running and self.backlog.work_at_risk and end.unheard):
                    break
                self._ask_to_quit()  # only the window is left to tell of it
                end.signal, end.saving, self._busy_for = 0, False, _SETTLING
            self.sharing.stop()
            if settings.failure():
                settings.store()
            told = [_("Your work is saved as {path}.").format(path=saved)] if saved else []
            signals.say(told + self.backlog.problems)
        if self.running:
            sys.exit(128 + (end.signal or signal.SIGINT))

    def _loop(self, end: signals.EndRequest) -> None:
        clock = pygame.Clock()
        while self.running and not end.signal:
            # An idle window sleeps. pygame's own wait would wake a thousand times a second.
            # A shared one answers the pages between its frames, and only leaves off drawing.
            events = pygame.event.get()
            idle = self._busy_for <= 0 and not (self._repeater.held or self.sharing.on)
            for _nap in range(10 * idle):
                if not events:
                    time.sleep(0.025)
                    events = pygame.event.get()
            try:
                self.frame(events, clock.tick(0 if self.sharing.on else 60) / 1000)
                self._stale |= self.sharing.rest()
            except Exception:
                self.recover(traceback.format_exc())

    def recover(self, report: str) -> None:
        """Keep the window and the work after a fault in the program itself."""
        text = _("This is a fault in tactics, not in your file.")
        try:
            if saved := self.rescue():
                text += " " + _("Your work is saved as {path}.").format(path=saved)
        except Exception as error:  # the fault may lie in saving, too
            text += f" {error}"
        try:
            path = folders.data("errors") / f"error-{datetime.now():%Y%m%d-%H%M%S}.txt"
            write_atomically(path, report)
            text += " " + _("The details are in {path}.").format(path=path)
        except (TacticsError, OSError) as error:
            text += f" {error}"
        self.dialogs.clear()
        _window().set_clip(None)
        try:
            self._draw(0)
        except Exception:
            self.begin_work(StartScreen(self))
        self.ask(Message(self, _("Something went wrong"), text))
        self._busy_for = _SETTLING


def _window() -> pygame.Surface:
    surface = pygame.display.get_surface()
    assert surface is not None
    return surface
