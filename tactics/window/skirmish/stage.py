"""What a skirmish and its replay share: one side's picture, the order of play, and the log."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import pygame

from tactics.engine.secrecy import open_sides
from tactics.engine.skirmish.report import Report
from tactics.engine.skirmish.view import View
from tactics.games.verdict import BurstVerdict, Verdict
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.named import Named
from tactics.model.scene import Scene
from tactics.picture import advice, palette
from tactics.picture import fights as shapes
from tactics.picture.shapes import Colour, Fill, Layer
from tactics.picture.view import Picture
from tactics.present import legends
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER, Role
from tactics.system import settings
from tactics.system.i18n import _, language
from tactics.window.board.log_panel import LOG_LINES
from tactics.window.board.screen import BoardScreen
from tactics.window.skirmish.following import Follower
from tactics.window.skirmish.order_strip import OrderStrip
from tactics.window.skirmish.playback import SPEEDS, Playback
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights, names

_TONES: dict[str, Colour] = {
    "plain": palette.MUTED,
    "attack": palette.TEXT,
    "alert": palette.ACCENT,
    "thought": palette.COOL,
}


class Stage(BoardScreen):
    tab = "skirmishes"

    def __init__(self, shell: Shell, referee: Referee) -> None:
        super().__init__(shell)
        self.referee = referee
        self.playback = Playback()
        self.order_strip = OrderStrip()
        self.thoughts = self._exporting = False
        self._log: tuple[object, list[tuple[str, Colour]]] = None, []
        self._sources: list[tuple[int, int]] = []  # each line's entry, and which of its reports
        self._moment: tuple[Role, object, Report] | None = None
        self.follower = Follower(self.view)
        self._followed: object = None
        self.log_panel.chosen = self._line_chosen

    @property
    def moment(self) -> Report | None:
        """An earlier one on show. It goes when the eyes change, or the fight moves on."""
        if self._moment and self._moment[:2] != (self.shown_role, self.referee.entries[-1:]):
            self.forget()
        return self._moment[2] if self._moment else None

    def forget(self) -> None:
        self._moment = self.log_panel.marked = self._followed = None

    def _line_chosen(self, line: int) -> None:
        self.log()
        if line < len(self._sources):
            self.recall(line, *self._sources[line])

    def recall(self, line: int, entry: int, number: int) -> None:
        report = self.referee.reports(self.role, entry)[number]
        self.playback.stop()
        self._moment, self.log_panel.marked = (self.role, self.referee.entries[-1:], report), line
        self.follower.look(*advice.places(report))

    @property
    def happened(self) -> int:
        """How many entries have, as far as this screen is concerned."""
        return len(self.referee.entries)

    @property
    def viewer(self) -> str | None:
        """The side whose eyes the board is seen through; None for all-seeing ones."""
        raise NotImplementedError

    @property
    def role(self) -> Role:
        return self._role_of(self.viewer)

    def _role_of(self, side: str | None) -> Role:
        return Role(side, person=side is not None and side not in self.referee.computers)

    @property
    def audience(self) -> Role:
        """The players' side, whose view is presented and exported."""
        referee, remote = self.referee, self.shell.sharing.remote
        if referee.private and self.viewer:
            return self.role
        known, lurking = open_sides(self.truth), {f.side for f in self.truth.figures if f.hidden}

        def doubts(side: str) -> tuple[bool, ...]:
            if referee.private:
                return side in referee.computers, side not in remote, side not in known
            # All sides see the same, but for their own hidden figures.
            return side not in known, side in lurking, side != self.viewer

        return self._role_of(min(referee.sides, key=doubts, default=None))

    @property
    def shown_role(self) -> Role:
        """Whose view is on the screen. Orders are given as `role`."""
        return self.audience if self.discreet or self._exporting else self.role

    @contextmanager
    def for_players(self) -> Iterator[None]:
        self._exporting = True
        try:
            yield
        finally:
            self._exporting = False

    def audience_changes(self) -> None:
        if self.audience != self.role:
            self.playback.stop()
            self.forget()

    @property
    def known(self) -> View:
        if moment := self.moment:
            return moment.after
        return self.playback.view or self.referee.view(self.shown_role, self.happened)

    @property
    def active(self) -> Figure | None:
        return self.known.active

    def show_latest(self, role: Role) -> None:
        role = self.audience if self.discreet else role
        self.playback.start(self.referee.reports(role, self.happened - 1))

    @property
    def scene(self) -> Scene:
        return self.known.scene

    @property
    def truth(self) -> Scene:
        return self.referee.view(GAME_MASTER).scene

    @property
    def has_secrets(self) -> bool:
        """Whether the preparation would show a player at the screen what the fight hides."""
        hides = self.referee.private or any(figure.hidden for figure in self.truth.figures)
        return hides and self.viewer is not None

    @property
    def named(self) -> tuple[Named, ...]:
        return self.truth.files

    @property
    def work(self) -> Scene:
        return replace(self.referee.scene, figures=self.truth.figures)

    @property
    def title(self) -> str:
        return super().title or names.scenario_text(self.referee.scene.title) or _("Skirmish")

    def home_square(self) -> Square:
        return self.active.at if self.active else super().home_square()

    def fog(self) -> Layer:
        return shapes.fog(self.known)

    def picture(
        self, attack: Verdict | BurstVerdict | None = None, shading: Layer | None = None
    ) -> Picture:
        known = self.known
        stepping = self.playback.report is not None
        return self.composer.compose(
            known.scene,
            None if stepping else self.active,
            attack,
            shading=self.fog() if shading is None else shading,
            beneath=shapes.marks(known),
        )

    def caption(self) -> list[str]:
        return self.playback.caption(self.view.square) or super().caption()

    def decorated(self, picture: Picture) -> Picture:
        return self.playback.animated(picture)

    def legend(self, picture: Picture) -> list[tuple[Fill, str]]:
        return legends.of_picture(self.known, picture)

    def overlay(self, ui: Widgets, board: pygame.Rect) -> None:
        if self.playback.volley:
            self.playback.volley.draw_dice(ui, board)
        if self.moment:
            ui.frame(board, palette.ACCENT, 0)

    def advance(self, seconds: float) -> bool:
        showing = self.playback.report
        self.playback.advance(seconds)
        self.follow()
        return self.follower.advance(seconds) or bool(showing or self.playback.volley)

    def follow(self) -> None:
        """To what is being shown; between orders, to whoever acts. Both are known to the viewer."""
        report, active = self.playback.report, self.active
        now = id(report) if report else active and (active.mark, active.at)
        if now != self._followed and not self.moment:
            self._followed, acting = now, [active.body.middle] if active else []
            self.follower.look(*(advice.places(report) if report else acting))

    def pace_actions(self) -> list[Action]:
        pace = settings.current()

        def faster() -> None:
            settings.change(speed=next((each for each in SPEEDS if each > pace.speed), SPEEDS[0]))

        def think() -> None:
            self.thoughts = not self.thoughts
            if self.thoughts and self.viewer and self.referee.fog:
                self.shell.toast(
                    _("In fog, the computer's reasons show only to the game master, or afterwards.")
                )

        speed, mute = f"{names.decimal(pace.speed)}×", partial(settings.flip, "muted")
        return [
            Action(
                "thoughts", _("The computer's reasons"), think, "y", "computer", on=self.thoughts
            ),
            Action(
                "speed", speed, faster, "shift+v", "play", worded=True, told=_("Animation speed")
            ),
            Action(
                "mute",
                _("Sound on or off"),
                mute,
                "ctrl+shift+m",
                "mute" if pace.muted else "sound",
            ),
        ]

    def log(self) -> Sequence[tuple[str, Colour]]:
        role, count, playback = self.role, self.happened, self.playback
        showing = playback.told
        state = (
            role,
            language(),
            self.thoughts,
            len(showing) if playback.reports else None,
            self.referee.entries[count - 1 : count],
        )
        if state != self._log[0]:
            notes = [(count - 1, note) for note in fights.condensed(showing)]
            for index in reversed(range(count - bool(playback.reports))):
                if len(notes) > 2 * LOG_LINES:
                    break
                notes[:0] = ((index, n) for n in self.referee.told(role, index, fights.condensed))
            read = [each for each in notes if self.thoughts or each[1].tone != "thought"]
            self._log = state, [(note.text, _TONES[note.tone]) for _index, note in read]
            self._sources = [(index, note.report) for index, note in read]
        return self._log[1]

    @property
    def strip_height(self) -> int:
        return self.order_strip.height(self.known)

    def strip(self, ui: Widgets, rect: pygame.Rect) -> None:
        self.order_strip.draw(ui, rect, self.known, self.active)

    def objectives(self, ui: Widgets, column: Column) -> None:
        known = self.known
        if known.free:
            ui.heading(_("Free play"), column)
            about = _("There are no turns and no attacks. Figures walk, use doors and get ready.")
            ui.paragraph(about, column, 13, palette.MUTED, 12)
            if not known.scene.mission.objectives:
                return
        ui.heading(_("Objectives"), column)
        for side in known.scene.sides:
            colour = palette.side_colour(known.scene, side)
            ui.plate(pygame.Rect(column.x, column.y + 3, 4, 12), colour, 2)
            ink = palette.TEXT if side == self.viewer else palette.MUTED
            for text, struck in fights.standing(known, self.referee.targets, side):
                for line in ui.wrap(text, column.width - 10, 13):
                    at = column.take(18).move(10, 0).midleft
                    place = ui.text(line, at, 13, palette.MUTED if struck else ink)
                    if struck:
                        ui.fill(place.move_to(top=at[1], height=1), palette.BLOCKED)
                column.y += 4
