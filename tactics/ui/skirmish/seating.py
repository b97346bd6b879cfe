"""Who plays which side, and who sits at the screen."""

from collections.abc import Callable, Mapping

from tactics.api import levels
from tactics.engine.commands import Reseat
from tactics.engine.skirmish.commands import Intervene
from tactics.i18n import _
from tactics.referee.referee import HUMAN
from tactics.referee.roles import GAME_MASTER, Role
from tactics.ui.skirmish.muster import Curtain, players_form
from tactics.ui.skirmish.stage import Stage
from tactics.ui.toolkit.dialogs import Choose, Option
from tactics.words import names


class Seating:
    def __init__(self, stage: Stage, seated: str | None) -> None:
        self._stage, self._referee = stage, stage.referee
        self._seated = seated
        self.unsure = len(self.people) > 1 and not seated  # of who sits there, until asked
        self.mastering = False

    @property
    def people(self) -> list[str]:
        return [side for side in self._referee.sides if side not in self._referee.computers]

    @property
    def seated(self) -> str | None:
        """The side whose knowledge is on the screen, unless the game master's is."""
        return self._seated if self._seated in self.people else next(iter(self.people), None)

    @property
    def persons_turn(self) -> bool:
        return self._referee.free or self._referee.to_act in self.people

    @property
    def changing(self) -> bool:
        other = self.unsure or self._referee.to_act not in (None, self.seated)
        return self.persons_turn and other and self._referee.fog and not self.mastering

    @property
    def veiled(self) -> bool:
        return self.unsure and self._referee.fog and not (self.mastering or self._referee.result)

    def follow_the_turn(self) -> None:
        if not self.mastering:
            self._seated = self._referee.to_act or self._seated

    def hand_over(self) -> None:
        """In free play, whoever sits down says which side they are."""
        shell, to_act = self._stage.shell, self._referee.to_act
        sides = [to_act] if to_act else self.people
        shell.toast("")
        shell.ask(Curtain(shell, self._referee.view(Role(sides[0])).scene, sides, self.seat))

    def seat(self, side: str) -> None:
        self._seated, self.unsure = side, False
        self._stage.playback.stop()
        self._stage.view.point = None
        self._stage.view.fit()  # where the last player looked says where they are

    def choose_eyes(self, master: Callable[[], object]) -> None:
        """`master` switches the game master's mode."""

        def chosen(side: str | None) -> None:
            if self.mastering != (side is None):
                master()
            if side:
                self.seat(side)

        options = [Option(side, names.side_title(side)) for side in self.people]
        options.append(Option(None, _("Game master"), _("Everything")))
        shell, title = self._stage.shell, _("Whose eyes does the screen show?")
        shell.ask(Choose(shell, title, options, self._stage.viewer, chosen))

    def _give(self, side: str, player: str) -> None:
        referee = self._referee
        referee.players, referee.computers = {**referee.players, side: player}, {}
        levels.seat_levels(referee, unknown=levels.DEFAULT)

    def assign(self, players: Mapping[str, str]) -> None:
        referee = self._referee
        for side, player in players.items():
            if player != (before := referee.players.get(side, HUMAN)):
                if not referee.result:
                    referee.submit(GAME_MASTER, Intervene(Reseat(side, player, before)))
                self._give(side, player)

    def rewind(self, step: Callable[[], object]) -> None:
        """`step` takes orders back. A side that changed hands in them goes back too."""
        entries = list(self._referee.entries)
        step()
        kept = set(self._referee.entries)
        for entry in reversed(entries):
            match entry.order:
                case Intervene(Reseat(side, _player, before)) if entry not in kept:
                    self._give(side, before)

    def take_over(self, side: str) -> None:
        self.assign({side: HUMAN})
        text = _("You play {side} now. “Players” hands it back to the computer.")
        self._stage.shell.toast(text.format(side=names.side_name(side)))

    def choose_players(self) -> None:
        shell = self._stage.shell
        shell.ask(players_form(shell, self._referee, self.assign))
