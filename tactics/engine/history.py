"""A scene and the events that led to it. Undo, redo and the log all read this one list."""

from dataclasses import dataclass

from tactics.engine.apply import apply
from tactics.engine.commands import Command
from tactics.engine.events import Edited, Event
from tactics.engine.execute import execute
from tactics.model.dice import Dice
from tactics.model.scene import Scene


@dataclass(frozen=True)
class Change:
    before: Scene
    event: Event
    after: Scene


class History:
    def __init__(self, start: Scene) -> None:
        self._start = start
        self.done: list[Change] = []
        self.undone: list[Change] = []

    @property
    def scene(self) -> Scene:
        return self.done[-1].after if self.done else self._start

    def do(self, command: Command, dice: Dice) -> Event:
        """A command that changes nothing and rolls nothing leaves no step to undo."""
        event = execute(self.scene, command, dice)
        after = apply(self.scene, event)
        if not isinstance(event, Edited) or after != self.scene:
            self.done.append(Change(self.scene, event, after))
            self.undone.clear()
        return event

    def undo(self) -> None:
        if self.done:
            self.undone.append(self.done.pop())

    def redo(self) -> None:
        if self.undone:
            self.done.append(self.undone.pop())
