"""What a skirmish and its replay share: one side's picture, the order of play, and the log."""

from collections.abc import Sequence

import pygame

from tactics import settings
from tactics.engine.skirmish.match import Entry, Match
from tactics.engine.skirmish.objectives import progress
from tactics.engine.skirmish.state import Fight, View
from tactics.i18n import _, language
from tactics.model.derived import derived
from tactics.model.figure import Figure
from tactics.model.geometry import Square, centre
from tactics.model.scene import Scene
from tactics.picture import fights as shapes
from tactics.picture import palette
from tactics.picture.shapes import Colour, Fill, Layer
from tactics.picture.view import Picture
from tactics.rules.verdict import BurstVerdict, Verdict
from tactics.ui.board.cards import portrait
from tactics.ui.board.screen import BoardScreen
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


@derived
def _notes(entry: Entry) -> dict[tuple[str | None, str], list[fights.Note]]:
    """By viewer and language."""
    return {}


class Stage(BoardScreen):
    tab = "skirmishes"

    def __init__(self, shell: Shell, match: Match) -> None:
        super().__init__(shell)
        self.match = match
        self.playback = Playback()
        self.thoughts = False

    @property
    def entries(self) -> Sequence[Entry]:
        """Those that have happened, as far as this screen is concerned."""
        return self.match.entries

    @property
    def viewer(self) -> str | None:
        """The side whose eyes the board is seen through; None for all-seeing ones."""
        raise NotImplementedError

    @property
    def fight(self) -> Fight:
        return self.entries[-1].frames[-1].after if self.entries else self.match.start

    @property
    def known(self) -> View:
        return self.playback.view or self.fight.view(self.viewer)

    @property
    def scene(self) -> Scene:
        return self.known.scene

    @property
    def title(self) -> str:
        return names.scenario_text(self.match.scene.title) or _("Skirmish")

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
            if self.thoughts and self.viewer and self.fight.fog:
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
        lines, playback = [], self.playback
        for entry in self.entries:
            kept, reader = _notes(entry), (self.viewer, language())
            if reader not in kept:
                kept[reader] = fights.notes(entry, self.viewer)
            lines += [
                (note.text, _TONES[note.tone])
                for note in kept[reader]
                if (self.thoughts or note.tone != "thought")
                and (entry is not playback.entry or note.frame <= playback.frame)
            ]
        return lines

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
        known, scene = self.known, self.match.start.scene
        ui.heading(_("Objectives"), column)
        for side in scene.sides:
            scores = {
                goal: progress(known, n, 0)
                for n, goal in enumerate(scene.mission.objectives)
                if goal.kind in ("hold", "exit")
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
