"""From an order to its events: checked on what its side knows, and played on the truth."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from tactics.engine.check import IllegalOrderError, check_edit
from tactics.engine.commands import PutFigure
from tactics.engine.events import Edited
from tactics.engine.execute import resolve
from tactics.engine.skirmish import commands, events, movement, objectives
from tactics.engine.skirmish.apply import apply
from tactics.engine.skirmish.check import Ruling, judge
from tactics.engine.skirmish.state import Fight
from tactics.model.copying import replace
from tactics.model.dice import Dice, Roll
from tactics.model.figure import Figure
from tactics.model.geometry import Square, centre
from tactics.rules import game_of
from tactics.rules.reasons import Reason, Refusal
from tactics.rules.verdict import Attack, BurstVerdict, Shot

_NO_SQUARES = np.zeros((0, 0), bool)


@dataclass(frozen=True)
class Frame:
    before: Fight
    event: events.FightEvent
    after: Fight


def execute(fight: Fight, order: commands.Order, ruling: Ruling, dice: Dice) -> list[Frame]:
    """`ruling` is what `check` said of the order. Raises IllegalOrderError."""
    if ruling.refusal:
        raise IllegalOrderError(ruling.refusal)
    run = _Run(fight, dice)
    run.carry_out(order, ruling)
    return run.frames


def _ranked(figures: list[Figure], roll: Roll, dice: Dice) -> list[tuple[str, int]]:
    """Highest total first, then the higher value; whoever is still level rolls again."""
    rolls = {f.mark: roll.rolled(dice, "initiative", f.label, f.side).total for f in figures}

    def rank(figure: Figure) -> tuple[int, int]:
        return -rolls[figure.mark] - figure.initiative, -figure.initiative

    order = []
    for (total, _value), group in groupby(sorted(figures, key=rank), rank):
        level = list(group)
        again = _ranked(level, roll, dice) if level[1:] else [(level[0].mark, 0)]
        order += [(mark, -total) for mark, _roll in again]
    return order


class _Run:
    def __init__(self, fight: Fight, dice: Dice) -> None:
        self.fight, self.dice = fight, dice
        self.frames: list[Frame] = []

    def emit(self, event: events.FightEvent) -> None:
        self.frames.append(Frame(self.fight, event, apply(self.fight, event)))
        self.fight = self.frames[-1].after

    def carry_out(self, order: commands.Order, ruling: Ruling) -> None:
        match order:
            case commands.Deploy(mark, at):
                # The game master may have put somebody or something there unseen.
                scene = self.fight.scene
                if check_edit(scene, PutFigure(replace(scene.by_mark[mark], at=at))):
                    raise IllegalOrderError(Reason(Refusal.CANNOT_STAND))
                self.emit(events.Deployed(mark, at))
            case commands.Ready():
                self._ready()
            case commands.Intervene(edit):
                self.emit(Edited(edit))
            case commands.EndTurn():
                self._next_turn()
            case commands.Move():
                self._move(order)
            case commands.Fire() | commands.AreaFire() | commands.Strike():
                assert ruling.attack is not None
                self.emit(events.Spent(ruling.halves))
                self._attack(order, ruling.attack)
            case _:
                self.emit(events.Spent(ruling.halves))
                self._do(order)
        if not (self.fight.deploying or self.fight.result or self._ends(round_over=False)):
            active = self.fight.active
            if active is None or active.down or active.side is None:
                self._next_turn()

    @property
    def _figure(self) -> Figure:
        assert self.fight.active is not None
        return self.fight.active

    def _ready(self) -> None:
        self.emit(events.Readied(self.fight.deploying[0]))
        if not self.fight.deploying:
            figures = [figure for figure in self.fight.scene.figures if figure.side]
            roll = self.fight.scene.house.skirmish.initiative_roll
            self.emit(events.Ranked(tuple(_ranked(figures, roll, self.dice))))

    def _ends(self, *, round_over: bool) -> bool:
        if result := objectives.outcome(self.fight, round_over=round_over):
            self.emit(events.Ended(result))
        return result is not None

    def _next_turn(self) -> None:
        marks, turn = [mark for mark, _total in self.fight.initiative], self.fight.turn
        waiting = marks[marks.index(turn.mark) + 1 :] if turn else marks
        self.emit(events.TurnEnded(turn.mark) if turn else events.RoundBegan(1))
        while True:
            for mark in waiting:
                figure = self.fight.scene.by_mark.get(mark)
                if figure and figure.side and not figure.down:
                    self.emit(events.TurnBegan(mark))
                    return
            self.emit(events.RoundEnded(objectives.held_after_round(self.fight)))
            if self._ends(round_over=True):
                return
            self.emit(events.RoundBegan(self.fight.round + 1))
            waiting = marks

    def _do(self, deed: commands.Deed) -> None:
        scene, figure = self.fight.scene, self._figure
        door = deed if isinstance(deed, commands.UseDoor) else None
        if not door or (
            movement.can_use(scene.board, figure.at, door.spot) and not check_edit(scene, door)
        ):
            self.emit(events.Acted(figure.mark, deed))

    def _attack(self, order: commands.AttackOrder, expected: Attack) -> None:
        scene, figure = self.fight.scene, self._figure
        truth: Attack | None = expected
        if self.fight.fog:
            # The shot is on its way: if the truth hides the target after all, it goes blind.
            order = replace(order, blind=True) if isinstance(order, commands.Fire) else order
            truth = judge(scene, figure, order)
            if isinstance(order, commands.AreaFire) and (not truth or truth.refusal):
                truth = judge(scene, figure, order := replace(order, targets=()))
        targets = [defender.target for defender in truth.defenders] if truth else []
        there = all(t.mark in scene.by_mark for t in targets if isinstance(t, Figure))
        if not (truth and truth.allowed and there):
            truth = replace(expected, defenders=())  # nobody is there, or it cannot get there
        if isinstance(truth, BurstVerdict):
            truth = replace(truth, squares=_NO_SQUARES)  # or each burst would cost a map
        self.emit(replace(resolve(truth, self.dice), order=order))

    def _draws_fire(self) -> bool:
        """The one rule for watchers: an enemy who steps from or onto a square of the cone."""
        mark, fired = self._figure.mark, False
        for watcher_mark in [m for m, _total in self.fight.initiative if m in self.fight.watches]:
            scene, cone = self.fight.scene, self.fight.watches.get(watcher_mark)
            mover, watcher = scene.by_mark[mark], scene.by_mark[watcher_mark]
            if cone and mover.opposes(watcher) and cone.holds(centre(mover.at)):
                verdict = game_of(scene).assess(scene, Shot(watcher, mover))
                if verdict.allowed:
                    self.emit(events.Reacted(watcher_mark))
                    shot = commands.Fire(watcher_mark, mark)
                    self.emit(replace(resolve(verdict, self.dice), order=shot))
                    fired = True
        return fired

    def _hop(self, path: tuple[Square, ...], barred: list[Square]) -> tuple[Square, ...]:
        """The steps up to the next free square; none, if the truth bars the way."""
        scene, figure = self.fight.scene, self._figure
        for count, (start, end) in enumerate(pairwise((figure.at, *path)), 1):
            if not movement.can_step(scene.board, start, end) or end in barred:
                break
            if end not in scene.by_square:
                return path[:count]
        return ()

    def _enemies_in_sight(self, side: str | None) -> set[str]:
        if side is None or side not in self.fight.knowledge:
            return set()
        seen = self.fight.knowledge[side].in_sight.values()
        return {figure.mark for figure in seen if figure.side and not figure.down}

    def _move(self, move: commands.Move) -> None:
        scene, figure, turn = self.fight.scene, self._figure, self.fight.turn
        assert turn is not None
        known, rest, walked = self._enemies_in_sight(figure.side), move.path, 0.0
        barred, stopped = movement.blockers(scene, figure), self._draws_fire()
        while rest and not stopped and (hop := self._hop(rest, barred)):
            walked += movement.length_of(self._figure.at, hop)
            rest = rest[len(hop) :]
            for square in hop:
                self.emit(events.Stepped(figure.mark, square, move.zigzag, square != hop[-1]))
            stopped = self._draws_fire() or bool(self._enemies_in_sight(figure.side) - known)
            stopped |= objectives.leaves(scene, self._figure)
        # A move that is cut short keeps its unwalked part. One that got nowhere is lost,
        # or the same order could be given for ever.
        blocked = not walked and not stopped
        halves = movement.halves_for(scene, figure, turn, walked, zigzag=move.zigzag)
        paid = movement.stride(turn, zigzag=move.zigzag) + halves * movement.pace(
            scene, figure, zigzag=move.zigzag
        )
        stride = (paid - walked) * (2 if move.zigzag else 1) if rest and not blocked else 0
        self.emit(
            events.Spent(min(1, turn.halves) if blocked else halves, stride if stride >= 1 else 0)
        )
        if walked and not self._figure.down and objectives.leaves(scene, self._figure):
            self.emit(events.Escaped(figure.mark))
