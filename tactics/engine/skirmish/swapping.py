"""The same fight with the two squads in each other's places."""

from dataclasses import replace

from tactics.engine.skirmish import paths
from tactics.engine.skirmish.setup import with_sides
from tactics.errors import TacticsError
from tactics.i18n import _
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Scene


def _room_beside(scene: Scene, squad: list[Figure], taken: set[Square]) -> list[Square]:
    """Free squares, nearest first, with no door or wall between them and the squad."""
    mission = scene.mission
    zones = [mission.zones[name] for side, name in mission.deploy.items() if side != squad[0].side]
    near = paths.ways(scene.board, [figure.at for figure in squad])
    lengths = dict(zip(near.squares, near.lengths.tolist(), strict=True))
    free = [s for s in lengths if s not in taken and not any(z.holds(s) for z in zones)]
    return sorted(free, key=lengths.__getitem__)


def swapped(scene: Scene) -> Scene:
    """Figures pair off in the order of the file. Raises TacticsError if that cannot be done."""
    scene = with_sides(scene)
    if len(scene.sides) != 2:
        raise TacticsError(_("only a fight of two sides can be swapped."))
    squads = [
        sorted((f for f in scene.figures if f.side == side), key=lambda f: f.down)
        for side in scene.sides
    ]
    moved: dict[str, Figure] = {}
    twins: dict[str | None, str] = {}
    for own, others in (squads, squads[::-1]):
        places = [(other.at, other.in_cover) for other in others]
        if len(own) > len(others):
            places += [(at, False) for at in _room_beside(scene, others, set(scene.by_square))]
        if len(own) > len(places):
            raise TacticsError(_("the larger squad has no room in the smaller one's place."))
        for n, (figure, (at, in_cover)) in enumerate(zip(own, places, strict=False)):
            moved[figure.mark] = replace(figure, at=at, in_cover=in_cover)
            twins[figure.mark] = others[n % len(others)].mark
    other_side = dict(zip(scene.sides, scene.sides[::-1], strict=True))
    mission = replace(
        scene.mission,
        deploy={other_side[side]: zone for side, zone in scene.mission.deploy.items()},
        objectives=tuple(
            replace(goal, side=other_side[goal.side], target=twins.get(goal.target, goal.target))
            for goal in scene.mission.objectives
        ),
    )
    figures = tuple(moved.get(figure.mark, figure) for figure in scene.figures)
    return replace(scene, figures=figures, mission=mission)
