"""An event as one side witnessed it. The log, the animation and the sound all pass through here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from tactics.engine.commands import ChangeWalls, Configure
from tactics.engine.events import Attacked, Edited, Outcome
from tactics.engine.skirmish import commands, events
from tactics.engine.skirmish.execute import Frame
from tactics.engine.skirmish.knowledge import spot_in_view
from tactics.engine.skirmish.state import Fight, View
from tactics.model.figure import Figure
from tactics.model.scene import Object
from tactics.rules.verdict import Attack, Blow, Modifier, Verdict

# What stands in a report for a figure, or an intervention, that the side may not know.
_SOMEBODY = Figure("?", (0, 0), 0, 0, 0, 1, 0, 0, Decimal(0))
_SOME_EDIT = Edited(ChangeWalls())


@dataclass(frozen=True)
class Report:
    before: View
    after: View
    event: events.FightEvent | None = None
    doer_hidden: bool = False  # only the effect was witnessed
    aim_hidden: bool = False  # somebody was seen to attack, but not what

    @property
    def spotted(self) -> list[Figure]:
        known = self.before.scene.by_mark
        return [figure for figure in self.after.enemies if figure.mark not in known]

    @property
    def lost(self) -> list[Figure]:
        known = self.after.scene.by_mark
        return [figure for figure in self.before.enemies if figure.mark not in known]


def _in_sight(fight: Fight, side: str) -> set[str]:
    """Unlike a view's figures, this leaves out bodies that are only remembered."""
    known = fight.knowledge.get(side)
    own = {figure.mark for figure in fight.scene.figures if figure.side == side}
    return own | known.in_sight if known else own


def _without_the_unseen(attack: Attack, known: set[str]) -> Attack:
    """The numbers stay true, since they were rolled; who caused them is left out."""

    def seen(figures: Iterable[Figure]) -> tuple[Figure, ...]:
        return tuple(figure for figure in figures if figure.mark in known)

    def told(modifier: Modifier) -> Modifier:
        others = modifier.facts.get("others")
        if not isinstance(others, tuple):
            return modifier
        named = (f if f.mark in known else _SOMEBODY for f in others)
        return replace(modifier, facts={**modifier.facts, "others": tuple(named)})

    defenders = [
        s for s in attack.defenders if isinstance(s.target, Object) or s.target.mark in known
    ]
    attack = replace(
        attack, defenders=tuple(defenders), modifiers=tuple(map(told, attack.modifiers))
    )
    if isinstance(attack, Verdict):
        return replace(attack, line=replace(attack.line, figures=seen(attack.line.figures)))
    return attack


def _attack(frame: Frame, event: Attacked, report: Report, side: str) -> Report:
    known, attack, truth = _in_sight(frame.before, side), event.attack, frame.before.scene
    watchers = [f for f in truth.figures if f.side == side and not f.down]

    def witnessed(outcome: Outcome) -> bool:
        target = outcome.defender.target
        if isinstance(target, Figure):
            return target.mark in known
        return spot_in_view(truth.board, watchers, target.spot)

    outcomes, shooter = tuple(filter(witnessed, event.outcomes)), attack.shooter
    if shooter.mark not in known:
        # The total is announced, as at a table, so that the dodge can be read against it.
        bare = Attack(shooter=_SOMEBODY, weapon=attack.weapon, addends=(("skill", attack.bonus),))
        heard = Attacked(bare, event.face, outcomes)
        return replace(report, event=heard, doer_hidden=True) if outcomes else report
    single = isinstance(attack, Verdict | Blow)
    aim_hidden = shooter.side != side and single and not outcomes
    if aim_hidden:
        attack = Attack(shooter=shooter, weapon=attack.weapon, shots=attack.shots)
    elif shooter.side == side and event.expected and not (single and outcomes):
        attack = event.expected
    else:
        attack = _without_the_unseen(attack, known)
    return replace(report, event=Attacked(attack, event.face, outcomes), aim_hidden=aim_hidden)


def report_of(frame: Frame, side: str | None) -> Report:
    """What is hidden is taken out of the event too, so that no reader of it can leak it."""
    event = frame.event
    before, after = frame.before.view(side), frame.after.view(side)
    report, whole = Report(before, after), Report(before, after, event)
    if side is None or not before.fog:
        return whole
    known = _in_sight(frame.before, side)
    match event:
        case Attacked():
            return _attack(frame, event, report, side)
        case Edited(Configure()):
            return whole
        case Edited():
            return replace(report, event=_SOME_EDIT, doer_hidden=True)
        case events.Ranked():
            return replace(whole, event=events.Ranked(after.initiative))
        case events.Stepped(mark):
            return whole if mark in known & _in_sight(frame.after, side) else report
        case events.Acted(mark, commands.UseDoor() as deed) if mark not in known:
            swung = events.Acted(_SOMEBODY.mark, deed)
            seen = before.scene.board != after.scene.board
            return replace(report, event=swung, doer_hidden=True) if seen else report
        case events.Acted(mark, commands.Watch()):
            return whole if mark in after.watches else report
        case (
            events.Deployed(mark)
            | events.TurnBegan(mark)
            | events.Acted(mark)
            | events.Reacted(mark)
            | events.Escaped(mark)
        ):
            return whole if mark in known else report
        case events.Spent():
            return report
    return whole
