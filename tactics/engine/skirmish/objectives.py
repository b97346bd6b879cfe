"""Beginning a fight, and deciding when it is won."""

from dataclasses import replace

from tactics.engine.secrecy import open_sides
from tactics.engine.skirmish.exploring import Chart
from tactics.engine.skirmish.knowledge import updated
from tactics.engine.skirmish.state import Fight, briefed
from tactics.engine.skirmish.view import Ending, Result
from tactics.model.board import interned
from tactics.model.figure import Figure
from tactics.model.mission import Objective, ObjectiveKind
from tactics.model.scene import Scene


def begin(scene: Scene, *, fog: bool, free: bool = False) -> Fight:
    scene = replace(scene, board=interned(scene.board))
    deploying = tuple(side for side in scene.sides if side in scene.mission.deploy)
    met = open_sides(scene)
    known = {side: briefed(scene, side, met) for side in scene.sides if fog}
    charts = {side: Chart(scene, side) for side in known if scene.mission.explore}
    if free:
        known = {side: updated(old, scene, scene, side, 0, None) for side, old in known.items()}
    return Fight(
        scene=scene,
        met=met,
        fog=fog,
        free=free,
        deploying=() if free else deploying or scene.sides[:1],
        held=(0,) * len(scene.mission.objectives),
        knowledge=known,
        charts={side: c.after(scene) if free else c for side, c in charts.items()},
    )


def preparation(scene: Scene) -> Fight:
    """The scene stays just as it is, with its expectations and with figures that have no side."""
    held = (0,) * len(scene.mission.objectives)
    met = open_sides(scene)
    return Fight(
        scene=scene, met=met, fog=False, free=True, preparing=True, deploying=(), held=held
    )


def _standing(scene: Scene) -> list[Figure]:
    return [figure for figure in scene.figures if figure.side and not figure.down]


def leaves(scene: Scene, figure: Figure) -> bool:
    """Whether the figure stands in an exit of its own side."""
    return any(
        goal.kind == ObjectiveKind.EXIT
        and goal.side == figure.side
        and scene.mission.zones[goal.zone or ""].meets(figure.body)
        for goal in scene.mission.objectives
    )


def held_after_round(fight: Fight) -> tuple[int, ...]:
    """A zone is held by the only side that stands in it; losing it starts the count again."""
    mission = fight.scene.mission

    def holds(goal: Objective) -> bool:
        zone = mission.zones[goal.zone or ""]
        return {f.side for f in _standing(fight.scene) if zone.meets(f.body)} == {goal.side}

    return tuple(
        rounds + 1 if goal.kind == ObjectiveKind.HOLD and holds(goal) else 0
        for goal, rounds in zip(mission.objectives, fight.held, strict=True)
    )


def outcome(fight: Fight, *, round_over: bool) -> Result | None:
    rounds_done = fight.round - (not round_over)
    met: dict[str, Ending] = {}
    for index, goal in enumerate(fight.scene.mission.objectives):
        if goal.side in fight.conceded:
            continue
        done, needed = fight.progress(index, fight.scores[index], rounds_done)
        # Downing every enemy is being the last side standing, which takes somebody standing.
        if done >= needed and (goal.kind != ObjectiveKind.DOWN or goal.target):
            earlier = met.get(goal.side, Ending.SURVIVE)
            met[goal.side] = Ending(goal.kind) if earlier is Ending.SURVIVE else earlier
    left = list(dict.fromkeys(figure.side for figure in _standing(fight.scene)))
    # A deed done in the very last round is in time, so it beats merely having lasted.
    met = {side: kind for side, kind in met.items() if kind is not Ending.SURVIVE} or met
    if met:
        return Result(*next(iter(met.items()))) if len(met) == 1 else Result(None, Ending.BOTH)
    if len(staying := [side for side in left if side not in fight.conceded]) == 1 < len(left):
        return Result(staying[0], Ending.CONCEDED)
    if len(left) < 2:
        return Result(left[0], Ending.LAST_STANDING) if left else Result(None, Ending.NOBODY_LEFT)
    return Result(None, Ending.ROUND_LIMIT) if rounds_done >= fight.round_limit else None
