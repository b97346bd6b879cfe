"""Who plays which side, and who sits at the screen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from tactics.api import levels
from tactics.engine.commands import Reseat
from tactics.engine.skirmish.commands import Intervene
from tactics.referee.referee import HUMAN
from tactics.referee.roles import GAME_MASTER, Role
from tactics.system.i18n import _
from tactics.window.skirmish.setup import HandOver, players_form
from tactics.window.skirmish.stage import Stage
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Choose, Option
from tactics.words import names


class _HandOver(HandOver):
    """It leads to sharing too, and goes when its side has taken a seat elsewhere."""

    def __init__(self, stage: Stage, seating: "Seating", sides: Sequence[str]) -> None:
        scene = stage.referee.view(Role(sides[0])).scene
        super().__init__(stage.shell, scene, sides, seating.seat)
        self._seating, self._asked_for = seating, seating.asked_for
        self._in_a_lesson = stage.header is not None

    def _share(self) -> None:
        self._seating.unsure = True  # or the last player's view would show behind the dialog
        self.shell.sharing.action().run()

    def actions(self) -> list[Action]:
        if self._in_a_lesson:
            return super().actions()
        share = replace(self.shell.sharing.action(), label=_("Share"), run=self._share, keys="")
        master = Action("master", _("I am the game master"), self._seating.switch_master)
        return [*super().actions(), master, share]

    def advance(self, seconds: float) -> bool:
        if stale := not self._seating.changing or self._asked_for != self._seating.asked_for:
            self.shell.dismiss(self)
        return stale


class Seating:
    def __init__(
        self, stage: Stage, seated: str | None, switch_master: Callable[[], object]
    ) -> None:
        self._stage, self._referee, self.switch_master = stage, stage.referee, switch_master
        self._seated = seated
        self._also: str | None = None  # a side that is played here as well as from a seat
        self.unsure = len(self.people) > 1 and not seated  # of who sits there, until asked

    @property
    def mastering(self) -> bool:
        return self._referee.mastered

    @property
    def people(self) -> list[str]:
        return [side for side in self._referee.sides if side not in self._referee.computers]

    @property
    def remote(self) -> set[str]:
        return self._stage.shell.sharing.remote.intersection(self.people)

    @property
    def _local(self) -> list[str]:
        remote = self.remote - {self._also}
        return [side for side in self.people if side not in remote]

    @property
    def here(self) -> list[str]:
        """The sides that are played at this screen. With all at seats, the last one stays."""
        last = [side for side in self.people if side == self._seated]
        return self._local or last or self.people[:1]

    @property
    def seated(self) -> str | None:
        """The side whose knowledge is on the screen, unless the game master's is."""
        return self._seated if self._seated in self.here else next(iter(self.here), None)

    @property
    def persons_turn(self) -> bool:
        sides = self.people if self.mastering else self.here
        return self._referee.free or self._referee.to_act in sides

    @property
    def _private(self) -> bool:
        """Without fog, too, a side's view shows its hidden figures to whoever sits there."""
        lurking = (figure.side for figure in self._stage.truth.figures if figure.hidden)
        return self._referee.private or not set(self.people).isdisjoint(lurking)

    @property
    def _doubtful(self) -> bool:
        """Whether to show `seated` might give that side away to somebody else."""
        if not self.remote or len(self.people) < 2:
            return self.unsure
        if self._seated in self.people and self._seated != self.seated:
            return True
        alone = len(self._local) == 1 or (not self._local and self._seated in self.people)
        return self.unsure and not alone

    @property
    def asked_for(self) -> list[str]:
        """Whom the hand-over calls to the screen."""
        return [to_act] if (to_act := self._referee.to_act) else self.here

    @property
    def changing(self) -> bool:
        other = self._doubtful or self._referee.to_act not in (None, self.seated)
        other &= bool(self._local)
        return self.persons_turn and other and self._private and not self.mastering

    @property
    def veiled(self) -> bool:
        return self._doubtful and self._private and not (self.mastering or self._referee.result)

    def follow_the_turn(self) -> None:
        if not (self.mastering or self.veiled):
            self._seated = self._referee.to_act or self._seated

    def hand_over(self) -> None:
        """In free play, whoever sits down says which side they are."""
        self._stage.shell.toast("")
        self._stage.shell.ask(_HandOver(self._stage, self, self.asked_for))

    def seat(self, side: str) -> None:
        self._seated, self.unsure = side, False
        self._also = side if side in self.remote else self._also
        self._stage.playback.stop()
        self._stage.view.point = None
        self._stage.view.fit()  # where the last player looked says where they are

    def choose_eyes(self) -> None:
        def chosen(side: str | None) -> None:
            if self.mastering != (side is None):
                self.switch_master()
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
