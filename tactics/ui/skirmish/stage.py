"""What a skirmish and its replay share: one side's picture, the order of play, and the log."""

from collections.abc import Sequence
from itertools import zip_longest

import pygame

from tactics import settings
from tactics.engine.skirmish.report import Report
from tactics.engine.skirmish.view import View
from tactics.i18n import _, language
from tactics.model.figure import Figure
from tactics.model.geometry import Square, centre
from tactics.model.named import Named
from tactics.model.scene import Scene
from tactics.picture import fights as shapes
from tactics.picture import palette
from tactics.picture.shapes import Colour, Fill, Layer
from tactics.picture.view import Picture
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER, Role
from tactics.rules.verdict import BurstVerdict, Verdict
from tactics.ui.board.cards import portrait
from tactics.ui.board.screen import LOG_LINES, BoardScreen
from tactics.ui.skirmish.playback import SPEEDS, Playback
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.canvas import Column
from tactics.ui.toolkit.shell import Shell
from tactics.ui.toolkit.widgets import Widgets
from tactics.words import fights, names

_TONES: dict[str, Colour] = {
    "plain": palette.MUTED,
    "attack": palette.TEXT,
    "alert": palette.ACCENT,
    "thought": palette.COOL,
}


def _notes(reports: list[Report]) -> list[fights.Note]:
    """Of several steps in a row, only where they led."""
    notes = [note for report in reports for note in fights.notes(report)]
    pairs = zip_longest(notes, notes[1:])
    return [note for note, then in pairs if not (note.mover and then and then.mover == note.mover)]


class Stage(BoardScreen):
    tab = "skirmishes"

    def __init__(self, shell: Shell, referee: Referee) -> None:
        super().__init__(shell)
        self.referee = referee
        self.playback = Playback()
        self.thoughts = False
        self._log: tuple[object, list[tuple[str, Colour]]] = None, []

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
        return Role(self.viewer)

    @property
    def known(self) -> View:
        return self.playback.view or self.referee.view(self.role, self.happened)

    def show_latest(self, role: Role) -> None:
        self.playback.start(self.referee.reports(role, self.happened - 1))

    @property
    def scene(self) -> Scene:
        return self.known.scene

    @property
    def named(self) -> tuple[Named, ...]:
        return self.referee.view(GAME_MASTER).scene.files

    @property
    def title(self) -> str:
        return super().title or names.scenario_text(self.referee.scene.title) or _("Skirmish")

    def home_square(self) -> Square:
        return self.known.active.at if self.known.active else super().home_square()

    def picture(
        self,
        attack: Verdict | BurstVerdict | None = None,
        shading: Layer | None = None,
        scene: Scene | None = None,
    ) -> Picture:
        known = self.known
        stepping = self.playback.report is not None
        return self.composer.compose(
            scene or known.scene,
            None if stepping else known.active,
            attack,
            shading=shapes.fog(known) if shading is None else shading,
            beneath=shapes.marks(known),
        )

    def decorated(self, picture: Picture) -> Picture:
        return self.playback.animated(picture)

    def legend(self, picture: Picture) -> list[tuple[Fill, str]]:
        moving = len(picture.shading) > len(shapes.fog(self.known))
        return super().legend(picture) or shapes.legend(self.known, moving=moving)

    def overlay(self, ui: Widgets, board: pygame.Rect) -> None:
        if self.playback.volley:
            self.playback.volley.draw_dice(ui, board)

    def advance(self, seconds: float) -> bool:
        showing = self.playback.report
        self.playback.advance(seconds)
        if showing and (active := self.known.active):
            self.view.reveal(centre(active.at))
        return bool(showing or self.playback.volley)

    def pace_actions(self) -> list[Action]:
        pace = settings.current()

        def faster() -> None:
            pace.speed = next((speed for speed in SPEEDS if speed > pace.speed), SPEEDS[0])
            settings.store()

        def mute() -> None:
            pace.muted = not pace.muted
            settings.store()

        def think() -> None:
            self.thoughts = not self.thoughts
            if self.thoughts and self.viewer and self.referee.fog:
                self.shell.toast(
                    _("In fog, the computer's reasons show only to the game master, or afterwards.")
                )

        speed = f"{names.decimal(pace.speed)}×"
        return [
            Action(
                "thoughts", _("The computer's reasons"), think, "y", "computer", on=self.thoughts
            ),
            Action("speed", speed, faster, "v", "play", worded=True, told=_("Animation speed")),
            Action("mute", _("Sound on or off"), mute, "ctrl+m", "mute" if pace.muted else "sound"),
        ]

    def log(self) -> Sequence[tuple[str, Colour]]:
        role, count, playback = self.role, self.happened, self.playback
        showing = playback.reports[: playback.frame + 1]
        state = (
            role,
            language(),
            self.thoughts,
            len(showing),
            self.referee.entries[count - 1 : count],
        )
        if state != self._log[0]:
            notes = _notes(showing)
            for index in reversed(range(count - bool(showing))):
                if len(notes) > 2 * LOG_LINES:
                    break
                notes[:0] = self.referee.told(role, index, _notes)
            read = (note for note in notes if self.thoughts or note.tone != "thought")
            self._log = state, [(note.text, _TONES[note.tone]) for note in read]
        return self._log[1]

    @property
    def strip_height(self) -> int:
        return 44

    def strip(self, ui: Widgets, rect: pygame.Rect) -> None:
        known = self.known
        text = _("Round {round} of {limit}").format(round=known.round, limit=known.round_limit)
        x = (
            ui.text(
                _("Deployment") if known.deploying else text,
                (rect.x + 12, rect.centery),
                14,
                bold=True,
            ).right
            + 16
        )
        figures = {ghost.figure.mark: ghost.figure for ghost in known.ghosts} | known.scene.by_mark
        order = [figures[mark] for mark, _total in known.initiative if mark in figures]
        order = [figure for figure in order if not figure.down]
        room = rect.right - x - 8
        # With more than fit, the order is shown from whoever acts now.
        start = (
            order.index(known.active) if known.active in order and len(order) > room // 36 else 0
        )
        width = max(36, min(92, room // max(1, len(order))))
        for figure in (order[start:] + order[:start])[: room // width]:
            chip = pygame.Rect(x, rect.y + 5, width - 4, rect.height - 10)
            self._chip(
                ui,
                chip,
                figure,
                active=figure == known.active,
                seen=figure.mark in known.scene.by_mark,
            )
            x += width

    def _chip(
        self, ui: Widgets, chip: pygame.Rect, figure: Figure, *, active: bool, seen: bool
    ) -> None:
        ui.plate(
            chip,
            palette.RAISED if seen else palette.BACKDROP,
            6,
            palette.ACCENT if active else None,
        )
        portrait(ui, self.scene, figure, (chip.x + 16, chip.centery), 26)
        if chip.width > 44:
            ink, room = palette.TEXT if seen else palette.FAINT, chip.width - 36
            name = figure.label if room > 36 else figure.mark
            ui.text(name, (chip.x + 32, chip.y + 12), 11, ink, bold=active, width=room + 2)
            bar = pygame.Rect(chip.x + 32, chip.y + 23, room, 5)
            ui.bar(bar, figure.health_left / figure.health, palette.FREE if seen else palette.FAINT)

    def objectives(self, ui: Widgets, column: Column) -> None:
        known, scene = self.known, self.referee.view(self.role, 0).scene
        ui.heading(_("Objectives"), column)
        for side in scene.sides:
            scores = {
                goal: known.progress(n, known.scores[n], 0)
                for n, goal in enumerate(scene.mission.objectives)
                if goal.kind.has_zone
            }
            ui.plate(
                pygame.Rect(column.x, column.y + 3, 4, 12), palette.side_colour(scene, side), 2
            )
            text = Column(pygame.Rect(column.x + 10, column.y, column.width - 10, 0))
            ink = palette.TEXT if side == self.viewer else palette.MUTED
            ui.paragraph(
                f"{names.side_title(side)}: {fights.aims(scene, side, scores)}", text, 13, ink, 4
            )
            column.y = text.y
