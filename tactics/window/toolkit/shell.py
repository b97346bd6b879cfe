"""What a screen is, and what it may ask of the window that holds it."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import pygame

from tactics.engine.commands import ChangeFigures
from tactics.formats.load import Opened
from tactics.formats.survey import WHOLE, Part
from tactics.model.geometry import Point
from tactics.model.named import Named, Source
from tactics.model.scene import Scene
from tactics.referee.backlog import Backlog
from tactics.referee.referee import Referee
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.widgets import Widgets


class Page:
    """A screen or a dialog."""

    dims = True  # whether, as a dialog, it darkens the screen
    halts = True  # whether, as a dialog, it stops the computer even though players wait at seats

    def actions(self) -> list[Action]:
        return []

    def draw(self, ui: Widgets) -> None:
        raise NotImplementedError

    def handle(self, event: pygame.Event) -> None:
        """Gets the events that no widget and no action took."""

    def dropped(self, path: Path) -> bool:
        """Whether it takes a file that was dropped on the window, which is otherwise opened."""
        return False

    def advance(self, seconds: float) -> bool:
        """Let time pass. True while something moves."""
        return False


class Screen(Page):
    behind: "Screen | None" = None  # the screen that this one returns to, with its unsaved work
    tab = "range"  # of the start screen, where this one is found

    @property
    def named(self) -> tuple[Named, ...]:
        """The files that what it shows was read from because another file named them."""
        return ()

    @property
    def work(self) -> Scene | None:
        """The scene that is open in it, with nothing left out."""
        return None

    @property
    def read_from(self) -> tuple[Source, ...]:
        """The files that nothing may be written over while it is open."""
        behind = self.behind.read_from if self.behind else ()
        return (*behind, *self.work.read_from) if self.work else behind

    @property
    def title(self) -> str:
        return ""

    @property
    def notice_top(self) -> int:
        """Where a passing message covers no control."""
        return 104

    def action_groups(self) -> dict[str, list[Action]]:
        """For the help page: those of the tools not in hand too, under a heading each."""
        return {_("Keys"): self.actions()}

    def gestures(self) -> list[tuple[str, str]]:
        """What the mouse and the arrow keys do, for the help page."""
        return []

    def opened(self) -> None:
        """Called once it is on show, so that it can raise a dialog."""

    def leave(self, then: Callable[[], object]) -> None:
        """Call `then` once nothing can be lost by going."""
        if self.behind:
            self.behind.leave(then)
        else:
            then()

    def rescue(self) -> Path | None:
        """Autosave now whatever is unsaved. A failure goes to the shell's backlog."""
        return self.behind.rescue() if self.behind else None


class Shared(Protocol):
    """The table that browsers sit at."""

    @property
    def on(self) -> bool: ...

    @property
    def remote(self) -> set[str]:
        """The sides with a seat in use."""

    @property
    def watched(self) -> set[str]:
        """The sides with a seat or a screen in use."""

    def kept_from(self) -> list[str]:
        """The sides whose screens do not show the game master's question."""

    @property
    def followed(self) -> bool:
        """Whether a screen follows the window's view."""

    @property
    def reading(self) -> bool:
        """Whether a screen still needs some seconds for its results."""

    def action(self) -> Action: ...

    def point(self, at: Point) -> None: ...

    def withdraw(self, referee: Referee, sides: set[str]) -> None:
        """The links of these sides, even if the fight is not shared just now."""


class Shell(Protocol):
    folder: Path  # where a file was last opened or saved
    choices: dict[tuple[str, str], object]  # what dialogs remember, by their title and a key
    backlog: Backlog
    parked: Screen | None  # the preparation of the fight on show, or the other way round
    clipboard: ChangeFigures  # the figures last copied, with their weapons

    @property
    def sharing(self) -> Shared: ...

    @property
    def asking(self) -> bool:
        """Whether a dialog is open."""

    @property
    def halted(self) -> bool: ...

    def show(self, screen: Screen) -> None: ...

    def ask(self, dialog: Page) -> None: ...

    def dismiss(self, dialog: Page) -> None: ...

    def toast(self, message: str) -> None:
        """An empty one takes the last away."""

    def open(self, path: Path, part: Part = WHOLE) -> None: ...

    def edit(self, opened: Opened) -> None:
        """Show a scene in preparation."""

    def set_up_fight(self, scene: Scene, *, free: bool = False) -> None:
        """Ask who plays each side, and start a skirmish or free play."""

    def fight(self, referee: Referee, typed: bool = False) -> None:
        """Start it. `typed`: whether the rolls for initiative are."""

    def onward(self) -> list[Action]:
        """Resting and travelling, for the fight on show."""

    def move_on(self, journey: Callable[[], Referee], arrived: Callable[[], object]) -> None:
        """Leave the fight on show for the one that `journey` gives, with the same table."""

    def switch(self) -> None:
        """From a fight to its preparation, or back. Both stay as they are."""

    def quick_fight(self) -> None:
        """Offer a fresh map, with the choices of the last one."""

    def preferences(self) -> Action: ...

    def common(self) -> list[Action]:
        """Home, open and help, which every screen has."""
