"""A skirmish in words: its log as one side may read it, its objectives and its result."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Literal

from tactics.engine.commands import ChangeFigures, Occasion
from tactics.engine.events import Attacked, Edited, Thrown
from tactics.engine.skirmish import commands, events
from tactics.engine.skirmish.lost_objectives import out_of_reach
from tactics.engine.skirmish.report import (
    AttackedFromHiding,
    AttackedSomething,
    DoorSwung,
    Intervened,
    Report,
    Why,
)
from tactics.engine.skirmish.vantage import Vantage
from tactics.engine.skirmish.view import Ending, Result, View
from tactics.games import game_of
from tactics.games.turns import Act
from tactics.model.figure import Figure
from tactics.model.mission import Objective, ObjectiveKind
from tactics.model.scene import Scene
from tactics.model.weapon import GrenadeEffect
from tactics.system.i18n import N_, _, ngettext
from tactics.words import edits, log, names
from tactics.words.thoughts import thought

_ENDINGS = {
    Ending.LAST_STANDING: N_("Nobody else is left standing."),
    Ending.DOWN: N_("The target is down."),
    Ending.HOLD: N_("The zone has been held."),
    Ending.EXIT: N_("They have got away."),
    Ending.SURVIVE: N_("They have held out."),
    Ending.ROUND_LIMIT: N_("The round limit is reached."),
    Ending.NOBODY_LEFT: N_("Nobody is left standing."),
    Ending.CONCEDED: N_("The losing side has conceded."),
    Ending.BOTH: N_("More than one side has met its objective."),
}

Tone = Literal["plain", "attack", "alert", "thought"]


@dataclass(frozen=True)
class Note:
    text: str
    tone: Tone = "plain"
    mover: str | None = None  # of a step; a log keeps only the last of several
    report: int = field(default=0, compare=False)  # which of an order's reports it tells of


def winner(result: Result) -> str:
    if result.winner is None:
        return _("A draw")
    return _("{side} wins").format(side=names.side_title(result.winner))


def ending(result: Result) -> str:
    return _(_ENDINGS[result.why])


def objective(scene: Scene, goal: Objective) -> str:
    if goal.kind == ObjectiveKind.HOLD:
        text = ngettext("hold {zone} for {n} round", "hold {zone} for {n} rounds", goal.rounds)
        return text.format(zone=names.zone_name(goal.zone or ""), n=goal.rounds)
    if goal.kind == ObjectiveKind.EXIT:
        text = ngettext("get {n} figure to {zone}", "get {n} figures to {zone}", goal.count)
        return text.format(zone=names.zone_name(goal.zone or ""), n=goal.count)
    if goal.kind == ObjectiveKind.SURVIVE:
        return ngettext("survive {n} round", "survive {n} rounds", goal.rounds).format(
            n=goal.rounds
        )
    if goal.target in scene.by_mark:
        return _("down {who}").format(who=scene.by_mark[goal.target or ""].label)
    return _("down every enemy")


def _either(goals: list[str]) -> str:
    return _(", or ").join(dict.fromkeys([*goals, _("down every enemy")]))


def aims(scene: Scene, side: str) -> str:
    """Everything that wins the fight for a side."""
    return _either([objective(scene, g) for g in scene.mission.objectives if g.side == side])


def briefing(scene: Scene, side: str) -> str:
    """How a side wins, and each kind of objective that only its enemies have."""
    goals = scene.mission.objectives
    own = {goal.kind for goal in goals if goal.side == side}
    theirs = (objective(scene, goal) for goal in goals if goal.kind not in own)
    lines = [_("To win: {aims}.").format(aims=aims(scene, side))]
    lines += [_("The enemy's aim: {aims}.").format(aims=aim) for aim in theirs]
    return " ".join(lines)


def standing(view: View, targets: tuple[Figure, ...], side: str) -> list[tuple[str, bool]]:
    """A side's aims with their scores, and then each that is struck, with True."""
    # An objective keeps its target's name, even if that figure is gone or unseen.
    scene = replace(view.scene, figures=targets)
    left, struck = list[str](), list[str]()
    for n, goal in enumerate(scene.mission.objectives):
        if goal.side == side:
            score = (
                " ({}/{})".format(*view.progress(n, view.scores[n], 0))
                if goal.kind.has_zone
                else ""
            )
            (struck if out_of_reach(view, n) else left).append(objective(scene, goal) + score)
    title = names.side_title(side)
    if side in view.conceded:
        return [(_("{side} concedes.").format(side=title), False)]
    return [(f"{title}: {_either(left)}", False), *((text, True) for text in struck)]


def _deed(scene: Scene, who: str, deed: commands.Deed) -> str:
    match deed:
        case commands.Reload():
            return _("{who} reloads.").format(who=who)
        case commands.Draw(weapon):
            return _("{who} draws the {weapon}.").format(
                who=who, weapon=names.weapon_called(weapon)
            )
        case commands.ChangeStance(stance):
            return _("{who} is now {stance}.").format(who=who, stance=names.keyword(stance))
        case commands.TakeCover():
            return _("{who} takes cover.").format(who=who)
        case commands.Rise():
            return _("{who} rises from cover.").format(who=who)
        case commands.Dash():
            return _("{who} dashes.").format(who=who)
        case commands.Dodge():
            return _("{who} dodges.").format(who=who)
        case commands.Disengage():
            return _("{who} disengages.").format(who=who)
        case commands.UseDoor():
            return f"{who}: {edits.edit_line(scene, deed)}"
    return _("{who} watches a cone.").format(who=who)


def _direction(report: Report, direction: commands.Direction) -> str:
    known = report.after.scene.by_mark
    match direction:
        case commands.BeginFight():
            return _("The fight begins.")
        case commands.EndFight():
            return (
                _("Free play.") if report.before.result else _("The fight ends without a winner.")
            )
        case commands.SetInitiative():
            return _ranking(report)
        case commands.Delay(after):
            who = report.before.active.label if report.before.active else ""
            return _("{who} waits until after {other}.").format(who=who, other=known[after].label)
        case commands.Skip(mark):
            return _("{who} loses this turn.").format(who=known[mark].label)
    return _("A fresh roll is granted.")


def _ranking(report: Report) -> str:
    known = report.after.scene.by_mark
    order = ", ".join(
        known[mark].label + ("" if total is None else f" ({total})")
        for mark, total in report.after.totals
        if mark in known
    )
    return _("Initiative: {order}.").format(order=order)


def _worn_off(report: Report) -> Iterator[Note]:
    before, after = report.before.scene, report.after.scene
    if isinstance(report.event, Edited | events.Directed):
        return
    for old in (figure for figure in before.figures if figure.conditions):
        yield from map(Note, edits.conditions_lost(old, after.by_mark.get(old.mark, old)))
    left = {burning.source for burning in after.burning}
    for burning in (each for each in before.burning if each.source not in left):
        smoke = burning.effect is GrenadeEffect.SMOKE
        text = _("The smoke at {square} clears.") if smoke else _("The flare at {square} goes out.")
        yield Note(text.format(square=names.spot(burning.at)))


def _attack(report: Report, event: Attacked) -> Iterator[Note]:
    scene = report.before.scene
    if report.real_dice:
        yield Note(_("Real dice were typed in."), "alert")
    if report.call and report.call.situation is not None:
        text = _("The game master set the situation modifier to {value}.")
        yield Note(text.format(value=game_of(scene).written(report.call.situation)), "alert")
    for line in log.attack_lines(scene, event, fog=bool(report.before.trail)):
        yield Note(line, "attack")


def _about(report: Report) -> Iterator[Note]:
    scene, event = report.before.scene, report.event

    def who(mark: str) -> str:
        return scene.by_mark[mark].label

    match event:
        case Attacked():
            yield from _attack(report, event)
        case AttackedFromHiding(outcomes):
            yield Note(_("An attack comes from somewhere unseen."), "attack")
            for outcome in outcomes:
                yield Note(log.outcome_line(report.before.scene, event, outcome), "attack")
        case AttackedSomething(mark):
            yield Note(_("{who} attacks something unseen.").format(who=who(mark)), "attack")
        case Edited() if report.before.preparing:
            yield from map(Note, log.lines(scene, event))
        case Edited(ChangeFigures() as edit) if edit.occasion is not Occasion.EDIT:
            yield Note(edits.edit_line(scene, edit), "alert")
        case Edited() | Intervened():
            what = edits.edit_line(scene, event.edit) if isinstance(event, Edited) else ""
            yield Note(f"{_('The game master steps in.')} {what}".strip(), "alert")
        case DoorSwung(spot):
            yield Note(edits.edit_line(scene, commands.UseDoor(spot)), "alert")
        case Why(key) if key != "done":
            active, sides = report.before.active, report.before.deploying
            thinker = active.label if active else names.side_name(sides[0])
            yield Note(f"{thinker}: {thought(event)}", "thought")
        case events.Ranked():
            yield Note(_ranking(report))
        case events.Directed(commands.BeginFight() | commands.EndFight() as direction):
            yield Note(_direction(report, direction), "alert")
        case events.Directed(direction):
            yield Note(f"{_('The game master steps in.')} {_direction(report, direction)}", "alert")
        case Thrown():
            yield from (Note(line, "attack") for line in log.throw_lines(scene, event))
        case events.Revealed(mark) if mark in scene.by_mark or not report.after.trail:
            label = report.after.scene.by_mark[mark].label
            yield Note(_("{who} is revealed.").format(who=label), "alert")
        case events.RoundBegan(number):
            yield Note(_("Round {round}").format(round=number), "alert")
        case events.Stepped(mark, to, zigzag):
            text = _("{who} zigzags to {square}.") if zigzag else _("{who} moves to {square}.")
            yield Note(text.format(who=who(mark), square=names.spot(to)), mover=mark)
        case events.Acted(mark, deed):
            yield Note(_deed(scene, who(mark), deed))
        case events.Reacted(mark, opportunity=True):
            yield Note(_("{who} makes an opportunity attack.").format(who=who(mark)), "alert")
        case events.Reacted(mark):
            yield Note(_("{who} was watching.").format(who=who(mark)), "alert")
        case events.Escaped(mark):
            yield Note(_("{who} gets away.").format(who=who(mark)), "alert")
        case events.Conceded(side):
            yield Note(_("{side} concedes.").format(side=names.side_title(side)), "alert")
        case events.Ended(result):
            yield Note(f"{winner(result)}. {ending(result)}", "alert")


def notes(report: Report) -> list[Note]:
    found = [*_about(report), *_worn_off(report)]
    for figure in report.flashes:
        found.append(
            Note(_("A muzzle flash at {square}.").format(square=names.spot(figure.at)), "alert")
        )
    for figure in report.spotted:
        text = _("{who} is spotted at {square}.")
        found.append(Note(text.format(who=figure.label, square=names.spot(figure.at)), "alert"))
    for figure in () if isinstance(report.event, events.Escaped | Attacked) else report.lost:
        found.append(Note(_("{who} is out of sight.").format(who=figure.label)))
    return found


def condensed(reports: list[Report]) -> list[Note]:
    """Of several steps in a row, only where they led."""
    found = [replace(note, report=n) for n, report in enumerate(reports) for note in notes(report)]
    pairs = zip_longest(found, found[1:])
    return [note for note, then in pairs if not (note.mover and then and then.mover == note.mover)]


def no_way(view: View) -> str:
    if view.free:
        return _("There is no way to that square.")
    if view.turn and view.turn.actions and game_of(view.scene).turns.offers(Act.DASH):
        return _("That square is out of reach. A dash gives the speed once more.")
    return _("That square cannot be reached in this turn.")


def friends_hit(friends: list[Figure]) -> str:
    text = ngettext(
        "{who} is a friend, and will be hit!", "{who} are friends, and will be hit!", len(friends)
    )
    return text.format(who=names.listed([figure.label for figure in friends]))


def about_conceding() -> str:
    return _("Your side gives the fight up, and loses it.")


def about_vantage(found: Vantage) -> list[str]:
    text = _("It sees {sees} squares, and is seen from {seen_from}.")
    lines = [text.format(sees=found.sees.sum(), seen_from=found.seen_from.sum())]
    if sides := names.listed([names.side_title(side) for side in found.exposed_to]):
        lines.append(_("It can be seen from where {sides} may stand.").format(sides=sides))
    return lines
