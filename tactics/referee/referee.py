"""The referee. Orders go in through `submit`; knowledge comes out through `view` and `reports`."""

import json
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, takewhile
from pathlib import Path
from typing import Protocol, TypeAlias, TypeVar

from tactics.engine.check import IllegalOrderError
from tactics.engine.commands import Command, Review
from tactics.engine.events import Attacked, Thrown
from tactics.engine.skirmish import setup
from tactics.engine.skirmish.check import Ruling, check
from tactics.engine.skirmish.commands import (
    EndTurn,
    FreeAttack,
    Freely,
    FreshDice,
    Intervene,
    Order,
    Watch,
)
from tactics.engine.skirmish.execute import execute
from tactics.engine.skirmish.objectives import begin, preparation
from tactics.engine.skirmish.report import Report, Why
from tactics.engine.skirmish.state import Fight
from tactics.engine.skirmish.telling import open_traits, view_of
from tactics.engine.skirmish.view import Result, View
from tactics.games.reasons import Reason, Refusal
from tactics.model.copying import replace
from tactics.model.dice import CountedDice
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.referee import observing
from tactics.referee.history import Entry, TableDice
from tactics.referee.own_dice import Dealer
from tactics.referee.roles import GAME_MASTER, Role, beyond_rights
from tactics.referee.witnessing import reports_of
from tactics.system.errors import RefusedError, TacticsError, shown, suggestion
from tactics.system.i18n import _, language, speaking
from tactics.words import reasons

T = TypeVar("T")

HUMAN = "human"
_SKIPPED = 10_000  # of the seed's dice, for a fresh roll: more than any order rolls

Choice: TypeAlias = tuple[Order, Why | None]
Computer: TypeAlias = Callable[[View], Choice]


class Keeper(Protocol):
    """A file that a fight is kept in, in place of autosaves of its own."""

    @property
    def path(self) -> Path: ...

    @property
    def tag(self) -> str:
        """Of the lock that keeps other windows off it."""

    def keep(self, referee: "Referee") -> None: ...


def refused(role: Role, reason: Reason) -> RefusedError:
    with speaking(role.language):
        return RefusedError(reasons.sentence(reason), reason.key)


class Referee:
    """Raises TacticsError if the scene cannot be fought.

    `free` begins with free play. `start` is the first state of a fight that was begun before.
    """

    def __init__(
        self,
        scene: Scene,
        players: Mapping[str, str],
        seed: int,
        *,
        fog: bool,
        free: bool = False,
        start: Fight | None = None,
    ) -> None:
        self.start = start or begin(setup.fightable(scene, free=free), fog=fog, free=free)
        self.began_free, self.preparing = self.start.free, self.start.preparing
        self.scene, self.seed, self.fog = scene, seed, fog
        self.players = dict(players)  # by name, as a save holds them
        self.computers: dict[str, Computer] = {}  # for the sides that `advance` plays
        self.mastered = False  # whether the window was left in game master's mode
        self.entries: list[Entry] = []
        self.keeper: Keeper | None = None
        self.settled = 0  # entries that nobody can take back, since the party has travelled
        self._undone = 0  # by the game master, and not yet in the history
        self._taken_back: tuple[tuple[list[Entry], int], ...] = ()  # with `_undone` before each

    @classmethod
    def preparing_for(cls, scene: Scene) -> "Referee":
        """A preparation: free play in which only the game master acts."""
        referee = cls(scene, {}, secrets.randbits(32), fog=False, start=preparation(scene))
        referee.mastered = True
        return referee

    def _fight(self, position: int | None = None) -> Fight:
        count = len(self.entries) if position is None else position
        return self.entries[count - 1].frames[-1].after if count else self.start

    @property
    def sides(self) -> tuple[str, ...]:
        return self._fight().scene.sides

    @property
    def to_act(self) -> str | None:
        return self._fight().side_to_act

    @property
    def round(self) -> int:
        return self._fight().round

    @property
    def free(self) -> bool:
        """Whether it is free play, in which no side is to act and any may."""
        return self._fight().free

    @property
    def private(self) -> bool:
        """Whether people may not see each other's views."""
        return self.fog or self._fight().scene.options.closed_sheets

    @property
    def result(self) -> Result | None:
        return self._fight().result

    @property
    def targets(self) -> tuple[Figure, ...]:
        """Those whom an objective names. That is public, but only the name is."""
        named = {goal.target for goal in self.start.scene.mission.objectives}
        found = (f for f in self.start.scene.figures if f.mark in named)
        return tuple(Figure(f.mark, (0, 0), name=f.name) for f in found)

    @property
    def rolled(self) -> int:
        return self.entries[-1].rolled if self.entries else 0

    def view(self, role: Role, position: int | None = None) -> View:
        """What a seat knows now, or knew after so many entries."""
        if role.side is not None and role.side not in self.sides:
            cause = _("there is no side {word}. {hint}")
            hint = suggestion(str(role.side), self.sides)
            raise TacticsError(cause.format(word=shown(role.side), hint=hint))
        fight = self._fight(position)
        if role.side not in (None, *fight.scene.sides):  # it joined later
            return self.view(role, (position or 0) + 1)
        return view_of(fight, role.side, person=role.person)

    def view_for_orders(self, role: Role, mark: str | None = None) -> View:
        """The game master sees more than the side to act, but may not order for it on that.

        In free play it is as if the figure with that `mark` had a turn.
        """
        figure = self._fight().scene.by_mark.get(mark or "") if self.free else None
        side = figure.side if figure and not self.preparing else self.to_act
        view = self.view(role if role.side else Role(side))
        return view.acting(figure.mark) if figure and view.side in (None, figure.side) else view

    def side_of(self, order: Order) -> str | None:
        """The side that an order is for; None for the game master's own."""
        if isinstance(order, Freely) and not self.preparing:
            figure = self._fight().scene.by_mark.get(order.mark)
            return figure.side if figure else None
        return None if isinstance(order, Intervene) else self.to_act

    def reports(self, role: Role, index: int) -> list[Report]:
        """What a seat is told of one entry; nothing, if it made no difference to it."""
        return list(reports_of(self.entries[index], role))

    def reports_since(self, role: Role, position: int) -> Iterator[Report]:
        """Of the entries as they are now. Each is worked out only when it is asked for."""
        return chain.from_iterable([reports_of(entry, role) for entry in self.entries[position:]])

    def told(self, role: Role, index: int, form: Callable[[list[Report]], T]) -> T:
        """Those reports in some form, in the seat's language. Only the form is kept."""
        with speaking(role.language):
            forms, key = self.entries[index].forms, (role, language(), form)
            if key not in forms:
                forms[key] = form(self.reports(role, index))
        found: T = forms[key]
        return found

    def observation(self, role: Role) -> str:
        """As JSON. Its number counts only what this seat was told."""
        view, count = self.view(role), len(self.entries)
        updates = [text for n in range(count) for text in self.told(role, n, observing.updates)]
        told = open_traits() if view.trail else None
        state = json.dumps({"number": len(updates), **observing.observation(view, told)})
        return f'{state[:-1]}, "events": [{", ".join(updates)}]}}'

    def attacks(self) -> Iterator[Attacked]:
        """As they truly were, for the figures of a finished fight; none from before free play."""
        since = takewhile(lambda entry: not entry.frames[0].before.free, reversed(self.entries))
        events = (frame.event for entry in reversed(list(since)) for frame in entry.frames)
        return (event for event in events if isinstance(event, Attacked))

    def throws(self) -> Iterator[Thrown]:
        events = (frame.event for entry in self.entries for frame in entry.frames)
        return (event for event in events if isinstance(event, Thrown))

    def last_watch(self, role: Role) -> Watch | None:
        """The watch of the active figure's previous turn, if it is the seat's and has not moved."""
        now = self._fight()
        if (figure := now.active) is None or role.side not in (None, figure.side):
            return None
        for entry in reversed(self.entries):
            then = entry.frames[0].before
            if then.round < max(1, now.round - 1):
                break
            if isinstance(entry.order, Watch) and (who := then.active) and who.mark == figure.mark:
                return entry.order if who.at == figure.at else None
        return None

    def _beyond(self, role: Role, order: Order) -> Reason | None:
        turn = self._fight().turn
        if role.side and self.preparing:
            return Reason(Refusal.PREPARING)
        if role.side and self.free and isinstance(order, FreeAttack):
            return Reason(Refusal.FREE_PLAY)
        return beyond_rights(role, order, self.side_of(order), turn.mark if turn else None)

    def judge(self, role: Role, order: Order) -> Ruling:
        """What `submit` would say, on no more than the seat knows."""
        fight = self._fight()
        side = self.side_of(order)
        if refusal := self._beyond(role, order):
            return Ruling(refusal)
        if isinstance(order, EndTurn) and side and not fight.deploying:
            return Ruling()  # whoever has the turn may end it, and building a view is dear
        bound = role.person and role.side is not None
        return check(view_of(fight, side, person=bound), order)

    def _as_played(self, role: Role, order: Order) -> Ruling:
        """By the plan and the open sheets, so that an order plays the same whoever gave it.

        An explorer may try what unseen ground forbids, and finds out by doing it.
        """
        fight, side = self._fight(), self.side_of(order)
        ruling = check(view_of(fight, side), order)
        if ruling.refusal and fight.charts:
            return check(view_of(fight, side, person=True), order)
        return ruling

    def _entry(self, role: Role, order: Order, dice: TableDice, ruling: Ruling) -> Entry:
        fight = self._fight()
        try:
            with speaking(role.language):
                frames = tuple(execute(fight, order, ruling, dice))
        except IllegalOrderError as error:
            raise refused(role, error.reason) from None
        side = self.side_of(order)
        real = tuple(dice.real_dice) if any(dice.real_dice) else ()
        rolled = self.rolled + len(dice.dice)
        if order == Intervene(FreshDice()):
            rolled += _SKIPPED
        return Entry(order, role.side, side, frames, tuple(dice.dice), real, rolled)

    def submit(
        self,
        role: Role,
        order: Order,
        faces: Sequence[int | None] | None = None,
        why: Why | None = None,
        *,
        as_recorded: bool = False,
        scripted: bool = False,
    ) -> Entry:
        """Raises RefusedError, or a TacticsError about the faces; nothing has then changed.

        `as_recorded` faces have a place for every die, with None where the program rolled.
        A `scripted` seat cannot be asked for faces, and lists them as the rules call for them.
        """
        ruling, fight = self.judge(role, order), self._fight()
        dealer, dice = Dealer(fight, self.entries, CountedDice(self.seed, self.rolled)), None
        if faces is not None and role.side and role.person and not (scripted or ruling.refusal):
            dice = dealer.own_dice(role, order, ruling, faces)
        dice = dice or dealer.dice(GAME_MASTER if as_recorded else role, ruling, faces)
        given = not self._beyond(role, order) if as_recorded else role.person and not ruling.refusal
        if given and (fight.charts or fight.scene.options.closed_sheets):
            ruling = self._as_played(role, order)
        entry = self._entry(role, order, dice, ruling)
        if self.preparing and not entry.attacked and entry.frames[-1].after.scene == fight.scene:
            return entry  # it changed nothing, and so leaves no step to undo
        self.record_undoing()
        self._taken_back = ()
        self.entries.append(replace(entry, why=why) if why else entry)
        return self.entries[-1]

    def command(self, command: Command, faces: Sequence[int] | None = None) -> Entry:
        """The game master's own edit, or an attack in free play."""
        order = command if isinstance(command, FreeAttack) else Intervene(command)
        return self.submit(GAME_MASTER, order, faces)

    def advance(
        self, ask: Callable[[Computer, View], Choice | None] = lambda think, view: think(view)
    ) -> None:
        """Let computers play until a person must act or the fight ends, or `ask` has no answer."""
        while (side := self.to_act) in self.computers:
            role = Role(side)
            if (choice := ask(self.computers[side or ""], self.view(role))) is None:
                return
            self.submit(role, choice[0], why=choice[1])

    def _noticed(self, role: Role) -> int:
        """The entries up to a hidden figure's quiet turn, which would show if it barred undoing."""
        count = len(self.entries)
        while count and role.side and (entry := self.entries[count - 1]).lurks(role.side):
            if not entry.ends_turn and self.told(role, count - 1, bool):
                break
            count -= 1
        return count

    def can_undo(self, role: Role) -> bool:
        """The game master can always go back."""
        if role.side is None or (count := self._noticed(role)) <= self.settled:
            return role.side is None and len(self.entries) > self.settled
        last = self.entries[count - 1]
        turn = last.frames[0].before.turn
        if beyond_rights(role, last.order, last.side, turn.mark if turn else None):
            return False
        if role.person and role.side in last.frames[0].before.charts:
            old, new = (self.view(role, count - n).scene.board for n in (1, 0))
            if old.unseen != new.unseen:  # ground that was only felt is a discovery too
                return False
        return (
            last.seat == role.side and (self.free or role.side == self.to_act) and not last.sealed
        )

    def undo(self, role: Role) -> None:
        if not self.can_undo(role):
            raise refused(role, Reason(Refusal.CANNOT_UNDO))
        entries, undone = list(self.entries), self._undone
        del self.entries[self._noticed(role) :]
        while len(self.entries) > self.settled:
            order = self.entries.pop().order
            if not (isinstance(order, Intervene) and isinstance(order.edit, Review)):
                self._undone += role.side is None
                break
            self._undone += order.edit.undone  # the note itself is no order, and comes back
        self._taken_back += ((entries[len(self.entries) :], undone),)
        if self.preparing:  # nobody is cheated if a shot that is tried again rolls anew
            self.seed, self._undone = self.seed + 1, 0

    def can_redo(self, role: Role) -> bool:
        """Until another order is given. A side can give again only what was its own."""
        first = self._taken_back[-1][0][0] if self._taken_back else None
        if first is None or role.side is None:
            return first is not None
        own = first.seat == role.side and not self._beyond(role, first.order)
        return own and self._taken_back[-1][1] == self._undone

    def redo(self, role: Role) -> None:
        if not self.can_redo(role):
            raise refused(role, Reason(Refusal.CANNOT_REDO))
        *earlier, (entries, self._undone) = self._taken_back
        self.entries += entries
        self._taken_back = tuple(earlier)

    @property
    def last_roll(self) -> int | None:
        """The entry of this fight's latest attack."""
        for index in reversed(range(len(self.entries))):
            entry = self.entries[index]
            if (before := entry.frames[0].before).free or not before.round:
                break
            if entry.attacked:
                return index
        return None

    def roll_again(self, role: Role, faces: Sequence[int] | None = None) -> None:
        """Take back the latest attack, and all since, and play it again with other dice."""
        if role.side is not None or (index := self.last_roll) is None:
            raise refused(
                role, Reason(Refusal.GAME_MASTER_ONLY if role.side else Refusal.CANNOT_UNDO)
            )
        kept, attack = (list(self.entries), self._undone, self._taken_back), self.entries[index]
        try:
            while len(self.entries) > index:
                self.undo(role)
            self.submit(role, Intervene(FreshDice()))
            again = Role(attack.seat) if faces is None else role
            self.submit(again, attack.order, faces, attack.why, as_recorded=True)
        except TacticsError:
            self.entries, self._undone, self._taken_back = kept
            raise

    def record_undoing(self, *, looked: bool = False) -> None:
        """Put it on record that the game master took orders back, or `looked` behind the fog."""
        undone, self._undone = self._undone, 0
        if (undone or (looked and self.private)) and not (self.result or self.preparing):
            self.submit(GAME_MASTER, Intervene(Review(undone)))

    def branch(self, position: int | None) -> "Referee":
        """The same fight, taken up after so many entries, or after all."""
        other = Referee(self.scene, self.players, self.seed, fog=self.fog, start=self.start)
        other.entries = self.entries[:position]
        other.computers, other.mastered = dict(self.computers), self.mastered
        return other
