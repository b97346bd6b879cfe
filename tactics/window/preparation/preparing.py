"""The board while the game master prepares: there are no turns, and anybody may shoot."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.picture.shapes import Colour, Fill
from tactics.picture.view import Picture, legend
from tactics.referee.roles import GAME_MASTER, Role
from tactics.system.i18n import _
from tactics.window.skirmish.table import TableScreen
from tactics.words import names


class PreparingScreen(TableScreen):
    tab = "range"

    @property
    def viewer(self) -> None:
        return None

    @property
    def audience(self) -> Role:
        """There need be no sides yet, so `for_players` takes the secrets out of the scene."""
        return GAME_MASTER

    @property
    def scene(self) -> Scene:
        return self.bench.scene

    @property
    def work(self) -> Scene:
        return self.truth

    @property
    def active(self) -> Figure | None:
        return self.bench.shooter

    @contextmanager
    def for_players(self) -> Iterator[None]:
        bench, playback, volley = self.bench, self.playback, self.playback.volley
        bench.discreet, playback.volley = True, volley and volley.for_players()
        try:
            yield
        finally:
            bench.discreet, playback.volley = False, volley

    def audience_changes(self) -> None:
        self.forget()

    def follow(self) -> None:
        """The view stays where the game master has put it."""

    def caption(self) -> list[str]:
        return self.tool.caption() or [self.title]

    def decorated(self, picture: Picture) -> Picture:
        volley = self.playback.volley
        return volley.over_picture(picture, self.scene, self.composer) if volley else picture

    def legend(self, picture: Picture) -> list[tuple[Fill, str]]:
        return legend(picture)

    def log(self) -> Sequence[tuple[str, Colour]]:
        return super().log() or [
            (text, palette.MUTED)
            for text in (
                names.scenario_text(self.scene.description),
                _("Every shot is written here, with its sum."),
            )
            if text
        ]

    @property
    def strip_height(self) -> int:
        return 0
