"""What a skirmish and its replay share: one side's picture, the order of play, and the log."""

from collections.abc import Sequence
from dataclasses import replace

import pygame

from tactics import settings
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
from tactics.ui.board.screen import LOG_LINES, BoardScreen
from tactics.ui.skirmish.order_strip import OrderStrip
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


class Stage(BoardScreen):
    tab = "skirmishes"

    def __init__(self, shell: Shell, referee: Referee) -> None:
        super().__init__(shell)
        self.referee = referee
        self.playback = Playback()
        self.order_strip = OrderStrip()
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
        viewer = self.viewer
        return Role(viewer, person=viewer is not None and viewer not in self.referee.computers)

    @property
    def known(self) -> View:
        return self.playback.view or self.referee.view(self.role, self.happened)

    @property
    def active(self) -> Figure | None:
        return self.known.active

    def show_latest(self, role: Role) -> None:
        self.playback.start(self.referee.reports(role, self.happened - 1))

    @property
    def scene(self) -> Scene:
        return self.known.scene

    @property
    def truth(self) -> Scene:
        return self.referee.view(GAME_MASTER).scene

    @property
    def named(self) -> tuple[Named, ...]:
        return self.truth.files

    @property
    def title(self) -> str:
        return super().title or names.scenario_text(self.referee.scene.title) or _("Skirmish")

    def home_square(self) -> Square:
        return self.active.at if self.active else super().home_square()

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
            None if stepping else self.active,
            attack,
            shading=shapes.fog(known) if shading is None else shading,
            beneath=shapes.marks(known),
        )

    def caption(self) -> list[str]:
        return self.playback.caption(self.view.square) or super().caption()

    def decorated(self, picture: Picture) -> Picture:
        return self.playback.animated(picture)

    def legend(self, picture: Picture) -> list[tuple[Fill, str]]:
        moving = any(shape not in shapes.fog(self.known) for shape in picture.shading)
        return super().legend(picture) or shapes.legend(self.known, moving=moving)

    def overlay(self, ui: Widgets, board: pygame.Rect) -> None:
        if self.playback.volley:
            self.playback.volley.draw_dice(ui, board)

    def advance(self, seconds: float) -> bool:
        showing = self.playback.report
        self.playback.advance(seconds)
        if showing and (active := self.active):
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
            Action(
                "speed", speed, faster, "shift+v", "play", worded=True, told=_("Animation speed")
            ),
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
            notes = fights.condensed(showing)
            for index in reversed(range(count - bool(showing))):
                if len(notes) > 2 * LOG_LINES:
                    break
                notes[:0] = self.referee.told(role, index, fights.condensed)
            read = (note for note in notes if self.thoughts or note.tone != "thought")
            self._log = state, [(note.text, _TONES[note.tone]) for note in read]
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
        # An objective keeps its target's name, even if that figure is gone.
        start = self.referee.view(self.role, 0).scene
        scene = replace(known.scene, figures=start.figures)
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
