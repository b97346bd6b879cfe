"""The same fight with the two squads in each other's places."""

from dataclasses import replace

from tactics.engine.footing import fits
from tactics.engine.skirmish import paths
from tactics.engine.skirmish.setup import with_sides
from tactics.model.figure import Figure
from tactics.model.geometry import Body, Square
from tactics.model.scene import Scene
from tactics.system.errors import TacticsError
from tactics.system.i18n import _


def _room_beside(
    scene: Scene, figure: Figure, near: list[Figure], taken: set[Square]
) -> Body | None:
    """The nearest free place that fits, with no door or wall between it and those `near`."""
    mission, size = scene.mission, figure.squares
    zones = {side: mission.zones[name] for side, name in mission.deploy.items()}
    home = zones.pop(near[0].side or "", None)
    ways = paths.ways(scene.board, [square for other in near for square in other.body.squares])
    lengths = dict(zip(ways.squares, ways.lengths.tolist(), strict=True))
    for x, y in sorted(lengths, key=lengths.__getitem__):
        bodies = (Body((x - dx, y - dy), size) for dx, dy in Body((0, 0), size).squares)
        free = [
            body
            for body in bodies
            if fits(scene.board, body)
            and taken.isdisjoint(body.squares)
            and not any(zone.meets(body) for zone in zones.values())
        ]
        if free:
            return max(free, key=lambda body: bool(home and home.contains(body)))
    return None


def _moved(scene: Scene, squads: list[list[Figure]]) -> dict[str, Figure]:
    moved: dict[str, Figure] = {}
    waiting: list[tuple[Figure, list[Figure]]] = []
    taken = set(scene.by_square)
    for own, others in (squads, squads[::-1]):
        for figure, other in zip(own, others, strict=False):
            taken.difference_update(other.body.squares)
            if figure.squares > other.squares:
                waiting.append((figure, [other]))
                continue
            in_cover = other.in_cover and figure.squares == other.squares
            moved[figure.mark] = replace(figure, at=other.at, in_cover=in_cover)
            taken.update(moved[figure.mark].body.squares)
        waiting += [(figure, others) for figure in own[len(others) :]]
    for figure, near in sorted(waiting, key=lambda each: -each[0].squares):
        if (body := _room_beside(scene, figure, near, taken)) is None:
            cause = _("the larger squad has no room in the smaller one's place.")
            if figure.squares > 1:
                cause = _("{who} is too large for the other squad's place.").format(
                    who=figure.label
                )
            raise TacticsError(cause)
        moved[figure.mark] = replace(figure, at=body.at, in_cover=False)
        taken.update(body.squares)
    return moved


def swapped(scene: Scene) -> Scene:
    """Figures pair off in the order of the file. Raises TacticsError if that cannot be done."""
    scene = with_sides(scene)
    if len(scene.sides) != 2:
        raise TacticsError(_("only a fight of two sides can be swapped."))
    squads = [
        sorted((f for f in scene.figures if f.side == side), key=lambda f: f.down)
        for side in scene.sides
    ]
    moved = _moved(scene, squads)
    twins: dict[str | None, str] = {
        figure.mark: others[n % len(others)].mark
        for own, others in (squads, squads[::-1])
        for n, figure in enumerate(own)
    }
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
