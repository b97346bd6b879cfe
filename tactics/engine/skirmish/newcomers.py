"""A figure that is added is a new one, even with the mark of one that has left."""

from collections.abc import Mapping
from itertools import compress
from typing import TypeVar

from tactics.engine.commands import ChangeFigures, Edit, PutFigure
from tactics.engine.skirmish.state import Fight, Knowledge
from tactics.model.copying import replace
from tactics.model.kit import Burning
from tactics.model.scene import Scene

T = TypeVar("T")


def added_by(edit: Edit, scene: Scene) -> set[str]:
    match edit:
        case PutFigure(figure):
            return {figure.mark} - scene.by_mark.keys()
        case ChangeFigures(put, gone):
            return {figure.mark for figure in put} - (scene.by_mark.keys() - gone)
    return set()


def without(by_mark: Mapping[str, T], marks: set[str]) -> dict[str, T]:
    return {mark: value for mark, value in by_mark.items() if mark not in marks}


def _forgotten(known: Knowledge, marks: set[str]) -> Knowledge:
    if marks.isdisjoint([*known.met, *known.last_seen]):
        return known
    return replace(
        known,
        in_sight=without(known.in_sight, marks),
        last_seen=without(known.last_seen, marks),
        seen_by=without(known.seen_by, marks),
        met=known.met - marks,
    )


def _disowned(burning: Burning, fight: Fight) -> Burning:
    """It now counts at the end of the round, which must not count this round a second time."""
    counted = burning.thrower in fight.acted - fight.skipped
    return replace(burning, thrower=None, rounds=burning.rounds + int(counted))


def cleared_for(fight: Fight, edit: Edit) -> Fight:
    """Without what earlier figures have left under the marks that the edit adds."""
    scene = fight.scene
    if fight.preparing or not (marks := added_by(edit, scene)):
        return fight
    burning = tuple(_disowned(b, fight) if b.thrower in marks else b for b in scene.burning)
    kept = [goal.target not in marks for goal in scene.mission.objectives]
    mission = replace(scene.mission, objectives=tuple(compress(scene.mission.objectives, kept)))
    return replace(
        fight,
        scene=replace(scene, burning=burning, mission=mission),
        held=tuple(compress(fight.held, kept)),
        initiative=tuple(entry for entry in fight.initiative if entry[0] not in marks),
        turn=None if fight.turn and fight.turn.mark in marks else fight.turn,
        acted=fight.acted - marks,
        skipped=fight.skipped - marks,
        halves_due=without(fight.halves_due, marks),
        watches=without(fight.watches, marks),
        attacked_unseen=without(fight.attacked_unseen, marks),
        knowledge={side: _forgotten(known, marks) for side, known in fight.knowledge.items()},
    )
