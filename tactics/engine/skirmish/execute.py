"""From an order to its events: checked on what its side knows, and played on the truth."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from tactics.engine.check import IllegalOrderError, assess_landing, check_edit
from tactics.engine.commands import PutFigure
from tactics.engine.events import Attacked, Edited, Thrown
from tactics.engine.execute import area_used, landed, resolve
from tactics.engine.footing import has_curtains
from tactics.engine.skirmish import commands, events, movement, objectives, opportunity
from tactics.engine.skirmish.apply import apply
from tactics.engine.skirmish.check import Ruling, judge
from tactics.engine.skirmish.newcomers import cleared_for
from tactics.engine.skirmish.state import Fight
from tactics.engine.skirmish.telling import view_of
from tactics.games import game_of
from tactics.games.contest import RollMode
from tactics.games.melee import assess_blow
from tactics.games.turns import Cost
from tactics.games.verdict import AreaVerdict, Attack, BurstVerdict, Effect, Shot, ThrowVerdict
from tactics.model.copying import replace
from tactics.model.dice import Dice, Roll
from tactics.model.figure import Figure
from tactics.model.geometry import Body, Square, centre
from tactics.model.scene import Scene
from tactics.model.variants import in_force
from tactics.sight.trace import squares_crossed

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
    run = in_force(Execution)(fight, dice)
    run.carry_out(order, ruling)
    return run.frames


def _ranked(
    figures: list[Figure], roll: Roll, dice: Dice, given: Mapping[str, int]
) -> list[tuple[str, int]]:
    """Highest total first, then the higher value; whoever is still level rolls again."""
    totals = {
        f.mark: given[f.mark]
        if f.mark in given
        else roll.rolled(dice, "initiative", f.label, f.side).total + f.initiative
        for f in figures
    }

    def rank(figure: Figure) -> tuple[int, int]:
        return -totals[figure.mark], -figure.initiative

    order = []
    for (total, _value), group in groupby(sorted(figures, key=rank), rank):
        level = list(group)
        again = _ranked(level, roll, dice, {}) if level[1:] else [(level[0].mark, 0)]
        order += [(mark, -total) for mark, _roll in again]
    return order


def _free_square(scene: Scene, mark: str, wanted: Square) -> Square:
    """The nearest in the figure's zone, since somebody or something may be there unseen."""
    figure = scene.by_mark[mark]
    zone = scene.mission.zones[scene.mission.deploy[figure.side or ""]]
    for at in sorted(zone.squares, key=lambda square: math.dist(square, wanted)):
        inside = zone.contains(Body(at, figure.squares))
        if inside and not check_edit(scene, PutFigure(replace(figure, at=at))):
            return at
    return figure.at


class Execution:
    """One order being carried out."""

    def __init__(self, fight: Fight, dice: Dice) -> None:
        self.fight, self.dice = fight, dice
        self.frames: list[Frame] = []
        self._walker: str | None = None  # in free play

    def emit(self, event: events.FightEvent) -> None:
        self.frames.append(Frame(self.fight, event, self.after(event)))
        self.fight = self.frames[-1].after

    def after(self, event: events.FightEvent) -> Fight:
        fight = cleared_for(self.fight, event.edit) if isinstance(event, Edited) else self.fight
        return apply(fight, event)

    def resolved(self, attack: Attack, order: commands.AttackOrder) -> Attacked:
        return resolve(attack, self.dice, self._seeming(attack, order))

    def _seeming(self, attack: Attack, order: commands.AttackOrder) -> RollMode:
        """How a side expects it to be rolled that does not see who cancels its advantage."""
        effects = {modifier.effect for modifier in attack.modifiers}
        if effects >= {Effect.ADVANTAGE, Effect.DISADVANTAGE}:
            for side in self.fight.scene.sides:
                scene = view_of(self.fight, side).scene
                shooter = scene.by_mark.get(attack.shooter.mark)
                known = shooter and judge(scene, shooter, order)
                if known and known.contest.mode is not RollMode.NORMAL:
                    return known.contest.mode
        return RollMode.NORMAL

    def _roll(self, attack: Attack, order: commands.AttackOrder) -> None:
        self.emit(replace(self.resolved(attack, order), order=order))

    def landed(self, throw: ThrowVerdict) -> Thrown:
        return area_used(throw, self.dice) if isinstance(throw, AreaVerdict) else landed(throw)

    def carry_out(self, order: commands.Order, ruling: Ruling) -> None:
        match order:
            case commands.Deploy(mark, at):
                self.emit(events.Deployed(mark, _free_square(self.fight.scene, mark, at)))
            case commands.Ready():
                self.emit(events.Readied(self.fight.deploying[0]))
                if not self.fight.deploying:
                    self._rank({})
            case commands.Intervene(edit) if isinstance(edit, commands.Direction):
                self._direct(edit)
            case commands.Intervene(edit):
                assert not isinstance(edit, commands.Direction)
                self.emit(Edited(edit))
            case commands.Freely(mark, deed):
                self._walker = mark
                self._move(deed) if isinstance(deed, commands.Move) else self._do(deed)
            case commands.EndTurn():
                self._next_turn()
            case commands.Concede():
                self.emit(events.Conceded(self._figure.side or ""))
            case commands.Move():
                self._move(order)
            case commands.Fire() | commands.AreaFire() | commands.Strike():
                assert ruling.attack is not None
                self._take_aim(ruling.attack.shooter, ruling.cost)
                self._attack(order, ruling.attack)
            case commands.Throw(thrower):
                self._take_aim(self.fight.scene.by_mark[thrower], ruling.cost)
                self._throw(order)
            case _:
                self._pay(ruling.cost)
                self._do(order)
        paused = self.fight.free or self.fight.deploying or self.fight.result
        if not (paused or self._ends(round_over=False)):
            active = self.fight.active
            if active is None or active.down or active.side is None:
                self._next_turn()

    @property
    def _figure(self) -> Figure:
        figure = self.fight.scene.by_mark[self._walker] if self._walker else self.fight.active
        assert figure is not None
        return figure

    def _pay(self, cost: Cost | None) -> None:
        assert cost is not None
        left = cost.left
        self.emit(
            events.Spent(cost.actions, left.stride, left.attacks, left.interacted, left.fraction)
        )

    def _take_aim(self, attacker: Figure, cost: Cost | None) -> None:
        """Trying a shot out while preparing costs no ambusher its hiding."""
        if self.fight.free:
            self._walker = attacker.mark
        else:
            self._pay(cost)
        if not self.fight.preparing:
            self._reveal(self._figure)

    def _rank(self, given: Mapping[str, int]) -> None:
        figures = [figure for figure in self.fight.scene.figures if figure.side]
        roll = self.fight.scene.house.skirmish.initiative_roll
        self.emit(events.Ranked(tuple(_ranked(figures, roll, self.dice, given))))

    def _direct(self, direction: commands.Direction) -> None:
        self.emit(events.Directed(direction))
        fight, turn = self.fight, self.fight.turn
        match direction:
            case commands.BeginFight(given):
                self._rank(dict(given))
            case commands.Skip(mark) if turn and turn.mark == mark:
                self._next_turn()
            case commands.SetInitiative() | commands.Delay() if turn and not turn.begun:
                waiting = (
                    m for m, _n in fight.initiative if m == turn.mark or m not in fight.acted
                )
                if next(filter(self._able, waiting)) != turn.mark:
                    self.emit(events.TurnDeferred(turn.mark))

    def _ends(self, *, round_over: bool) -> bool:
        if result := objectives.outcome(self.fight, round_over=round_over):
            self.emit(events.Ended(result))
        return result is not None

    def _able(self, mark: str) -> bool:
        figure = self.fight.scene.by_mark.get(mark)
        return bool(figure and figure.side and not figure.down)

    def _burn(self, thrower: str | None) -> None:
        if any(burning.thrower == thrower for burning in self.fight.scene.burning):
            self.emit(events.BurntDown(thrower))

    def _next_turn(self) -> None:
        if self.fight.turn:
            self.emit(events.TurnEnded(self.fight.turn.mark))
        if not self.fight.round:
            self.emit(events.RoundBegan(1))
        while True:
            done = self.fight.acted - self.fight.skipped
            for mark in [m for m, _total in self.fight.initiative if m not in done]:
                self._burn(mark)
                if mark in self.fight.skipped:
                    self.emit(events.TurnLost(mark))
                elif self._able(mark):
                    self.emit(events.TurnBegan(mark))
                    return
            self._burn(None)
            self.emit(events.RoundEnded(objectives.held_after_round(self.fight)))
            if self._ends(round_over=True):
                return
            self.emit(events.RoundBegan(self.fight.round + 1))

    def _do(self, deed: commands.Deed) -> None:
        scene, figure = self.fight.scene, self._figure
        door = deed if isinstance(deed, commands.UseDoor) else None
        if not door or (
            movement.reaches(scene.board, figure, door.spot) and not check_edit(scene, door)
        ):
            self.emit(events.Acted(figure.mark, deed))

    def _reveal(self, figure: Figure) -> None:
        if figure.hidden:
            self.emit(events.Revealed(figure.mark))

    def _throw(self, throw: commands.Throw) -> None:
        truth = assess_landing(self.fight.scene, throw)
        # An explorer's grenade falls short of an unseen wall, and so does anybody's burst.
        if truth.refusal and (self.fight.charts or isinstance(throw, commands.UseArea)):
            line = (truth.origin, *squares_crossed(truth.origin, centre(throw.at)))
            nearer = sorted(line, key=lambda square: math.dist(square, throw.at))
            tries = (assess_landing(self.fight.scene, replace(throw, at=at)) for at in nearer)
            truth = next((each for each in tries if each.allowed), truth)
        self.emit(self.landed(replace(truth, refusal=None)))  # it is on its way, whatever it meets

    def _attack(self, order: commands.AttackOrder, expected: Attack) -> None:
        scene, figure = self.fight.scene, self._figure
        truth: Attack | None = expected
        if self.fight.fog or any(other.hidden for other in scene.figures):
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
        self._roll(truth, order)

    def _draws_fire(self) -> bool:
        """The one rule for watchers: an enemy who steps from or onto a square of the cone."""
        if not self.fight.watches:
            return False
        mark, fired = self._figure.mark, False
        for watcher_mark in [m for m, _total in self.fight.initiative if m in self.fight.watches]:
            scene, cone = self.fight.scene, self.fight.watches.get(watcher_mark)
            mover, watcher = scene.by_mark[mark], scene.by_mark[watcher_mark]
            if cone and mover.opposes(watcher) and not mover.hidden and cone.meets(mover.body):
                game = game_of(scene)
                seen = game.sees(scene, watcher, mover)  # first, since a verdict is far dearer
                if seen and (verdict := game.assess(scene, Shot(watcher, mover))).allowed:
                    self._reveal(watcher)
                    self.emit(events.Reacted(watcher_mark))
                    self._roll(verdict, commands.Fire(watcher_mark, mark))
                    fired = True
        return fired

    def _hop(
        self, scene: Scene, path: tuple[Square, ...], barred: list[Square]
    ) -> tuple[Square, ...]:
        """The steps up to the next free square; none, if the truth bars the way.

        The `scene` is that of the move's start, since whatever changes it ends the move.
        """
        figure = self._figure
        for count, (start, end) in enumerate(pairwise((figure.at, *path)), 1):
            if not movement.can_step(scene.board, start, end, figure.squares):
                break
            there = [*filter(None, map(scene.by_square.get, Body(end, figure.squares).squares))]
            if lurker := next((f for f in there if f.hidden_from(figure.side)), None):
                self._reveal(lurker)
                break
            if end != figure.at and end not in barred and movement.can_stop(scene, figure, end):
                return path[:count]
            if end in barred or count == len(path):
                self._bump(there)
                break
        return ()

    def _bump(self, figures: list[Figure]) -> None:
        """Whoever stands just behind a curtain is found by walking into them."""
        side, board = self._figure.side, self.fight.scene.board
        if side and side in self.fight.knowledge and has_curtains(board):
            for figure in figures:
                if figure.side != side and figure.mark not in self.fight.knowledge[side].in_sight:
                    self.emit(events.Revealed(figure.mark))

    def _enemies_in_sight(self, side: str | None) -> set[str]:
        if side is None or side not in self.fight.knowledge:
            return set()
        seen = self.fight.knowledge[side].in_sight.values()
        return {figure.mark for figure in seen if figure.side and not figure.down}

    def _draws_blows(self, to: Square) -> None:
        """Opportunity attacks come just before the step, in the order of play."""
        turn, mark = self.fight.turn, self._figure.mark
        if turn is None or turn.disengaged:
            return
        able = {e.mark for e, _at in opportunity.provoked(self.fight.scene, self._figure, [to])}
        for enemy in [m for m, _total in self.fight.initiative if m in able] if able else []:
            scene = self.fight.scene
            blow = assess_blow(scene, scene.by_mark[enemy], scene.by_mark[mark])
            if blow.allowed:
                self._reveal(blow.shooter)
                self.emit(events.Reacted(enemy, opportunity=True))
                self._roll(blow, commands.Strike(mark))

    def _walk(self, hop: tuple[Square, ...], *, zigzag: bool) -> bool:
        """False if it is struck down. It then falls on the last free square that it was on."""
        mark, start = self._figure.mark, self._figure.at
        for square in hop:
            self._draws_blows(square)
            if self._figure.down:
                if self._figure.at != start:
                    self.emit(events.Stepped(mark, start, zigzag))
                return False
            self.emit(events.Stepped(mark, square, zigzag, square != hop[-1]))
        return True

    def _revealed(self) -> bool:
        return any(isinstance(frame.event, events.Revealed) for frame in self.frames)

    def _move(self, move: commands.Move) -> None:
        scene, figure, turn = self.fight.scene, self._figure, self.fight.turn
        known, rest, walked = self._enemies_in_sight(figure.side), move.path, 0.0
        barred, stopped = movement.blockers(scene, figure), self._draws_fire()
        rules, zigzag = game_of(scene).turns, move.zigzag
        while rest and not stopped and (hop := self._hop(scene, rest, barred)):
            at, size = self._figure.at, figure.squares
            total = walked + movement.length_of(scene.board, at, hop, size, rules.diagonal)
            if turn and scene.board.heights:  # the ground may be steeper than its side believed
                overruns = movement.may_overrun(scene, figure, turn, move.path, zigzag=zigzag)
                if rules.move(scene, figure, turn, total, zigzag=zigzag).refusal and not overruns:
                    break
            if not self._walk(hop, zigzag=zigzag):
                stopped = True
                break
            walked, rest = total, rest[len(hop) :]
            stopped = self._draws_fire() or bool(self._enemies_in_sight(figure.side) - known)
            stopped |= not self.fight.free and objectives.leaves(scene, self._figure)
            stopped |= rules.opportunity_attacks and self._revealed()
        if turn is None:
            return
        if walked or stopped or self._revealed():
            cost = rules.move(scene, figure, turn, walked, zigzag=zigzag)
            # Only a move that is cut short keeps the unwalked part of its action.
            if rules.moves_take_actions and not (rest and cost.left.stride >= 1):
                cost = replace(cost, left=replace(cost.left, stride=0))
            self._pay(cost)
        else:
            self._pay(rules.blocked(turn))
        if walked and not self._figure.down and objectives.leaves(scene, self._figure):
            self.emit(events.Escaped(figure.mark))
