"""Whether a scene can be fought, and by which sides."""

from dataclasses import replace

from tactics.model.scene import Scene
from tactics.system.errors import TacticsError, shown
from tactics.system.i18n import _


def with_sides(scene: Scene) -> Scene:
    """Where nobody has a side, as in a bare grid, it is everybody for themselves."""
    if scene.sides:
        return scene
    return replace(scene, figures=tuple(replace(f, side=f.mark) for f in scene.figures))


def _deployment_problem(scene: Scene) -> str | None:
    mission = scene.mission
    for side in (*mission.deploy, *(goal.side for goal in mission.objectives)):
        if side not in scene.sides:
            return _("[skirmish] names the side {side}, which has no figures.").format(
                side=shown(side)
            )
    for side, name in mission.deploy.items():
        zone = mission.zones[name]
        foreign = [at for at, figure in scene.by_square.items() if figure.side != side]
        others = (mission.zones[n] for other, n in mission.deploy.items() if other != side)
        foreign += [at for other in others for at in other.squares]
        if any(map(zone.holds, foreign)):
            cause = _("the deployment zone {zone} holds another side's figure or zone.")
            return cause.format(zone=shown(name))
    return None


def opposed(scene: Scene) -> bool:
    return len({figure.side for figure in scene.figures if figure.side and not figure.down}) > 1


def fightable(scene: Scene, *, free: bool = False) -> Scene:
    """Raises TacticsError if the scene cannot be fought. `free` play needs nobody to fight."""
    scene = with_sides(scene)
    if not (free or opposed(scene)):
        raise TacticsError(_("a skirmish needs figures on at least two sides."))
    if not free and (problem := _deployment_problem(scene)):
        raise TacticsError(problem)
    burning = tuple(replace(each, thrower=None) for each in scene.burning)
    return replace(scene, burning=burning, roster=scene.sides, expectations=(), claims=())
