"""From a fight and an event to the next fight."""

from typing import assert_never

from tactics.engine import apply as scenes
from tactics.engine.events import Attacked, Edited
from tactics.engine.skirmish import commands, events, knowledge
from tactics.engine.skirmish.check import watched_cone
from tactics.engine.skirmish.state import HALVES, Fight, Turn, briefed
from tactics.model.board import interned
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Scene
from tactics.sight.cone import Cone


def apply(fight: Fight, event: events.FightEvent) -> Fight:
    after = _changed(fight, event)
    scene = after.scene
    if scene.board is not fight.scene.board:
        scene = replace(scene, board=interned(scene.board))
    # Nobody looks round until every side has deployed.
    looking = scene is not fight.scene or isinstance(event, events.Ranked)
    if not (after.fog and looking and not after.deploying):
        return after if scene is after.scene else replace(after, scene=scene)
    last = fight.scene if fight.initiative else None
    known = {
        side: knowledge.updated(old, last, scene, side, after.round)
        for side, old in after.knowledge.items()
    }
    return replace(after, scene=scene, knowledge=known)


def _without(fight: Fight, mark: str) -> dict[str, Cone]:
    return {other: cone for other, cone in fight.watches.items() if other != mark}


def _turn_began(fight: Fight, event: events.TurnBegan) -> Fight:
    figure, halves_due, scene = (
        fight.scene.by_mark[event.mark],
        fight.halves_due.get(event.mark, 0),
        fight.scene,
    )
    if figure.course != (0, 0) or figure.moving != "still":
        scene = scene.with_figure(replace(figure, course=(0, 0), moving="still"))
    return replace(
        fight,
        scene=scene,
        round=event.round,
        turn=Turn(event.mark, max(0, HALVES - halves_due)),
        halves_due={**fight.halves_due, event.mark: max(0, halves_due - HALVES)},
        watches=_without(fight, event.mark),
    )


def stepped(figure: Figure, event: events.Stepped) -> Figure:
    (x, y), (cx, cy) = event.path[-1], figure.course
    return replace(
        figure,
        at=(x, y),
        course=(cx + x - figure.at[0], cy + y - figure.at[1]),
        moving="zigzag" if event.zigzag else figure.moving,
        stance="standing",
        in_cover=False,
    )


def _acted(scene: Scene, figure: Figure, deed: commands.Deed) -> Scene:
    match deed:
        case commands.Reload():
            spare = None if figure.reloads is None else figure.reloads - 1
            return scene.with_figure(replace(figure, ammo=None, reloads=spare))
        case commands.ChangeStance(stance):
            return scene.with_figure(replace(figure, stance=stance, in_cover=False))
        case commands.TakeCover() | commands.Rise():
            return scene.with_figure(replace(figure, in_cover=not figure.in_cover))
        case commands.UseDoor():
            return scenes.edited(scene, deed)
    return scene


def _attacked_unseen(fight: Fight, event: Attacked) -> dict[str, tuple[int, Square]]:
    attacked_unseen, shooter = dict(fight.attacked_unseen), event.attack.shooter
    for target in (outcome.defender.target for outcome in event.outcomes):
        if isinstance(target, Figure) and not shooter.sides_with(target):
            known = fight.knowledge.get(target.side or "")
            if known and shooter.mark not in known.in_sight:
                attacked_unseen[target.mark] = fight.round, target.at
    return attacked_unseen


def _edited(fight: Fight, event: Edited) -> Fight:
    scene = scenes.edited(fight.scene, event.edit)
    sides = tuple(dict.fromkeys([*scene.roster, *(f.side for f in scene.figures if f.side)]))
    ranked = {mark for mark, _total in fight.initiative}
    late = [(f.mark, f.initiative) for f in scene.figures if f.side and f.mark not in ranked]
    new = {side: briefed(scene) for side in sides if fight.fog and side not in fight.knowledge}
    moved = {
        f.mark
        for f in fight.scene.figures
        if f.mark not in scene.by_mark or scene.by_mark[f.mark].at != f.at
    }
    return replace(
        fight,
        # The objectives stay as they were agreed, even if their target is taken away.
        scene=replace(scene, roster=sides, mission=fight.scene.mission),
        initiative=(*fight.initiative, *late) if fight.initiative else (),
        knowledge={**fight.knowledge, **new},
        watches={mark: cone for mark, cone in fight.watches.items() if mark not in moved},
    )


def _changed(fight: Fight, event: events.FightEvent) -> Fight:
    scene = fight.scene
    match event:
        case events.Deployed(mark, at):
            return replace(fight, scene=scene.with_figure(replace(scene.by_mark[mark], at=at)))
        case events.Readied():
            return replace(fight, deploying=fight.deploying[1:])
        case events.Ranked(initiative):
            return replace(fight, initiative=initiative)
        case events.RoundEnded(held):
            return replace(fight, held=held)
        case events.TurnBegan():
            return _turn_began(fight, event)
        case events.Spent(halves, stride):
            assert fight.turn is not None
            mark, left = fight.turn.mark, fight.turn.halves - halves
            halves_due = {**fight.halves_due, mark: -left} if left < 0 else fight.halves_due
            return replace(fight, turn=Turn(mark, max(0, left), stride), halves_due=halves_due)
        case events.Stepped(mark):
            return replace(fight, scene=scene.with_figure(stepped(scene.by_mark[mark], event)))
        case events.Acted(mark, commands.Watch() as watch):
            cone = watched_cone(scene, scene.by_mark[mark], watch)
            return replace(fight, watches={**fight.watches, mark: cone})
        case events.Acted(mark, deed):
            return replace(fight, scene=_acted(scene, scene.by_mark[mark], deed))
        case events.Reacted(mark):
            return replace(fight, watches=_without(fight, mark))
        case Attacked():
            after = scenes.apply(scene, event)
            watches = {m: cone for m, cone in fight.watches.items() if not after.by_mark[m].down}
            return replace(
                fight, scene=after, watches=watches, attacked_unseen=_attacked_unseen(fight, event)
            )
        case events.Escaped(mark):
            staying = tuple(figure for figure in scene.figures if figure.mark != mark)
            escaped = (*fight.escaped, scene.by_mark[mark])
            return replace(fight, scene=replace(scene, figures=staying), escaped=escaped)
        case Edited():
            return _edited(fight, event)
        case events.Ended(result):
            return replace(fight, result=result, turn=None)
    assert_never(event)
