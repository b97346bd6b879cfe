"""Which objectives can no longer be met, as far as one side knows."""

from tactics.engine.skirmish.view import View
from tactics.model.mission import ObjectiveKind


def out_of_reach(view: View, index: int) -> bool:
    """In fog, only a side's own figures can be counted."""
    goal = view.scene.mission.objectives[index]
    done, needed = view.progress(index, view.scores[index], view.rounds_done)
    if goal.side in view.conceded:
        return True
    if done >= needed or view.free:
        return False
    if goal.kind is ObjectiveKind.DOWN:
        return any(figure.mark == goal.target for figure in view.escaped)
    counted = not view.fog or view.side in (None, goal.side)
    standing = sum(f.side == goal.side and not f.down for f in view.scene.figures)
    if goal.kind is ObjectiveKind.EXIT:
        return counted and done + standing < needed
    gone = (
        not view.scores[index] if goal.kind is ObjectiveKind.SURVIVE else counted and not standing
    )
    return gone or done + view.round_limit - view.rounds_done < needed
