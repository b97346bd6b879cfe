"""Watching a fight again, order by order."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial

import pygame

from tactics.picture.view import Picture
from tactics.referee.referee import Referee
from tactics.system.i18n import _
from tactics.window.board.cards import acting_card
from tactics.window.board.pointer import view_gestures
from tactics.window.board.tool import Tool
from tactics.window.skirmish.stage import Stage
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights, names


class ReplayScreen(Stage):
    """`eyes` are the sides that may be looked through; `ways_out` lead to other screens."""

    shareable = False

    def __init__(
        self,
        shell: Shell,
        referee: Referee,
        eyes: Sequence[str | None],
        ways_out: Callable[[int], list[Action]],
    ) -> None:
        super().__init__(shell, referee)
        self.position, self.playing = 0, False
        self.eyes, self.ways_out = list(eyes), ways_out
        self._stops: dict[str | None, list[int]] = {}
        self.tool = _Controls(self)

    @property
    def happened(self) -> int:
        return self.stops[self.position]

    @property
    def stops(self) -> list[int]:
        """After how many entries there is something to see. Unseen orders are not even counted."""
        role, referee = self.role, self.referee
        if role.side not in self._stops:
            every = range(len(referee.entries))
            seen = (n + 1 for n in every if role.side is None or referee.told(role, n, len))
            self._stops[role.side] = [0, *seen]
        return self._stops[role.side]

    @property
    def end(self) -> int:
        return len(self.stops) - 1

    @property
    def viewer(self) -> str | None:
        return self.eyes[0]

    @property
    def title(self) -> str:
        return _("Replay: {title}").format(title=super().title)

    def seek(self, position: float) -> None:
        self.position, self.playing = max(0, min(self.end, round(position))), False
        self.playback.stop()

    def recall(self, line: int, entry: int, number: int) -> None:
        self.seek(bisect_right(self.stops, entry) - 1)
        self.step()

    def step(self) -> None:
        if self.position < self.end:
            self.position += 1
            self.show_latest(self.role)

    def toggle(self) -> None:
        playing = self.playing
        if self.position == self.end and not playing:
            self.seek(0)
        self.playing = not playing

    def other_eyes(self) -> None:
        shown, self.eyes = self.happened, [*self.eyes[1:], self.eyes[0]]
        self.position = bisect_right(self.stops, shown) - 1
        self.playback.stop()

    def advance(self, seconds: float) -> bool:
        moving = super().advance(seconds)
        if self.playing and not self.playback.report:
            self.playing = self.position < self.end
            self.step()
        return moving or self.playing

    def gestures(self) -> list[tuple[str, str]]:
        """Here the arrows step, and there is nothing to click or drag."""
        return view_gestures()

    def bar(self) -> tuple[list[Action], list[Action]]:
        home, browse, helping = self.shell.common()
        return [home, browse], [*self.pace_actions(), *self.view.actions(), helping]


class _Controls(Tool):
    def __init__(self, screen: ReplayScreen) -> None:
        self.screen = screen

    def actions(self) -> list[Action]:
        screen = self.screen
        at, end = screen.position, screen.end
        label, icon = (_("Pause"), "pause") if screen.playing else (_("Play"), "play")
        seen = names.side_title(screen.viewer) if screen.viewer else _("Everything")
        return [
            Action(
                "back", _("Step back"), partial(screen.seek, at - 1), "left ,", "previous", at > 0
            ),
            Action("play", label, screen.toggle, "space", icon, end > 0, told=_("Play or pause")),
            Action("step", _("Step on"), screen.step, "right .", "next", at < end),
            Action("first", _("To the start"), partial(screen.seek, 0), "[ <"),
            Action("last", _("To the end"), partial(screen.seek, end), "] >"),
            Action(
                "eyes",
                _("Seen: {who}").format(who=seen),
                screen.other_eyes,
                "s",
                "eye",
                len(screen.eyes) > 1,
                told=_("Another side's view"),
            ),
            *screen.ways_out(screen.happened),
        ]

    def hint(self) -> str:
        result = self.screen.known.result
        return (
            f"{fights.winner(result)}. {fights.ending(result)}"
            if result
            else _("Play, step, or drag the slider.")
        )

    def picture(self) -> Picture:
        return self.screen.picture()

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        screen, column = self.screen, Column(rect)
        back, play, step, first, last, *others = self.actions()
        end = screen.end
        role = _("Free play") if screen.known.free else _("To act")
        acting_card(ui, column, screen.known, role)
        ui.heading(_("Order {at} of {end}").format(at=screen.position, end=end), column)
        track = column.take(26, 8).inflate(-16, 0)
        ui.slider(track, screen.position / max(1, end), lambda share: screen.seek(share * end))
        row = column.take(44, 6)
        ui.button(back, row.move_to(width=56), face="icon")
        ui.button(play, row.inflate(-124, 0), "primary", "keyed")
        ui.button(step, row.move_to(width=56).move_to(right=row.right), face="icon")
        for action, cell in zip((first, last), split(column.take(30, 14), 2), strict=True):
            ui.button(action, cell, face="keyed")
        for action in others:
            ui.button(action, column.take(32, 6), face="keyed")
        with ui.scrolling("replay", column.take(rect.bottom - column.y).move(0, 8)) as rest:
            screen.objectives(ui, rest)
