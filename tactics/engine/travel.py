"""A party on its way: how it takes its place on another map, and what a rest does to it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from tactics.engine.apply import edited
from tactics.engine.commands import ChangeFigures, Occasion
from tactics.engine.placing import leader, numbered, placed, weapon_names
from tactics.games import under
from tactics.games.common import carried
from tactics.games.turns import refreshed
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Square
from tactics.model.scene import Scene, marks
from tactics.model.weapon import Weapon


@dataclass(frozen=True)
class Travellers:
    """Figures between two maps."""

    figures: tuple[Figure, ...]
    weapons: tuple[Weapon, ...]  # all of theirs, since another map may mean others by the names
    rules: str

    @classmethod
    def leaving(cls, scene: Scene, figures: Sequence[Figure]) -> "Travellers":
        """Without what holds only where they stood."""
        going = tuple(
            replace(
                refreshed(f), weapon=carried(scene, f).name, in_cover=False, stance=Stance.STANDING
            )
            for f in figures
        )
        names = dict.fromkeys(name for figure in going for name in weapon_names(figure))
        return cls(going, tuple(scene.weapons[name] for name in names), scene.rules)

    @property
    def side(self) -> str | None:
        """That of most of them."""
        sides = [figure.side for figure in self.figures if figure.side]
        return max(sides, key=sides.count, default=None)


def entrance(scene: Scene, side: str | None) -> Square:
    """In the side's deployment zone, or among its figures, or else far from everybody."""
    if zone := scene.mission.deployment_zone(side):
        return zone.at[0] + zone.size[0] // 2, zone.at[1] + zone.size[1] // 2
    if own := [figure for figure in scene.figures if side and figure.side == side]:
        return leader(own).at
    width, height = scene.board.width, scene.board.height
    if not scene.figures:
        return width // 2, height // 2
    edges = [(x * (width - 1) // 2, y * (height - 1) // 2) for x in range(3) for y in range(3)]
    return max(edges, key=lambda at: min(math.dist(at, figure.at) for figure in scene.figures))


def _making_way(
    scene: Scene, party: Travellers, fixed: Collection[str | None] = ()
) -> tuple[set[str], dict[str, Figure]]:
    """The marks of the party's doubles; and by their marks, those who must be called otherwise.

    A traveller keeps its mark and its name, since a seat's link and its player go by them.
    """
    characters = {figure.character for figure in party.figures} - {""}
    doubles = {figure.mark for figure in scene.figures if figure.character in characters}
    taken = {figure.mark for figure in party.figures}
    wanted = taken.difference(fixed)
    spare = (mark for mark in marks() if mark not in taken and mark not in scene.by_mark)
    theirs = {figure.name.casefold() for figure in party.figures} - {""}
    names, renamed = [figure.name for figure in (*scene.figures, *party.figures)], {}
    for figure in (each for each in scene.figures if each.mark not in doubles):
        new = replace(figure, mark=next(spare)) if figure.mark in wanted else figure
        if figure.name.casefold() in theirs:
            names.append(numbered(figure.name, names))
            new = replace(new, name=names[-1])
        if new is not figure:
            renamed[figure.mark] = new
    return doubles, renamed


def arriving(
    scene: Scene, party: Travellers, near: Square, fixed: Collection[str | None] = ()
) -> ChangeFigures:
    """The edit that brings the party in, each of them once. Raises TacticsError without room.

    Those with a `fixed` mark keep it, and the traveller gets another.
    """
    doubles, renamed = _making_way(scene, party, fixed)
    moved = {mark for mark, figure in renamed.items() if figure.mark != mark}
    way = ChangeFigures(tuple(renamed.values()), tuple(sorted(doubles | moved)))
    together = [replace(figure, at=near) for figure in party.figures]
    edit = placed(edited(scene, way), together, near, party.weapons)
    return ChangeFigures((*way.put, *edit.put), way.remove, edit.weapons)


def returning(scene: Scene, party: Travellers, near: Square | None) -> ChangeFigures:
    """`arriving` on a map that was left, whose objectives keep their targets."""
    aimed_at = [goal.target for goal in scene.mission.objectives]
    return arriving(scene, party, near or entrance(scene, party.side), aimed_at)


def _swapped(scene: Scene, one: str, other: str) -> Scene:
    swap, mission = {one: other, other: one}, scene.mission
    return replace(
        scene,
        figures=tuple(replace(f, side=f.side and swap.get(f.side, f.side)) for f in scene.figures),
        mission=replace(
            mission,
            deploy={swap.get(side, side): zone for side, zone in mission.deploy.items()},
            objectives=tuple(replace(g, side=swap.get(g.side, g.side)) for g in mission.objectives),
        ),
    )


def entered(
    scene: Scene, party: Travellers, at: Square | None = None, instead_of: str | None = None
) -> Scene:
    """A new map with the party on it, in the party's game. Raises TacticsError without room.

    `instead_of` is a side of the map whose figures give way. The party has its zone and its aims.
    """
    scene, side = replace(under(scene, party.rules), roster=()), party.side
    alike = (each for each in scene.sides if side and each.casefold() == side.casefold())
    if side and (theirs := instead_of or next(alike, None)):
        scene = _swapped(scene, theirs, side)
    near, mission = at or entrance(scene, side), scene.mission
    gone = {f.mark for f in scene.figures if instead_of and f.side == (side or instead_of)}
    scene = replace(scene, figures=tuple(f for f in scene.figures if f.mark not in gone))
    doubles, renamed = _making_way(scene, party)
    first = next((f for f in party.figures if not f.down), party.figures[0])
    heirs = {f.character: f.mark for f in party.figures}
    targets = dict.fromkeys(gone, first.mark) | {m: f.mark for m, f in renamed.items()}
    targets |= {mark: heirs[scene.by_mark[mark].character] for mark in doubles}
    goals = [replace(g, target=targets.get(g.target or "", g.target)) for g in mission.objectives]
    scene = edited(scene, arriving(scene, party, near))
    # A zone stays the party's only if it has come to stand there, with nobody else's in the way.
    deploy = {
        owner: zone
        for owner, zone in mission.deploy.items()
        if owner in scene.sides
        and all(
            mission.zones[zone].meets(f.body) == (f.side == owner)
            for f in map(scene.by_mark.__getitem__, (each.mark for each in party.figures))
        )
    }
    kept = tuple(goal for goal in goals if goal.side in scene.sides)
    return replace(scene, mission=replace(mission, deploy=deploy, objectives=kept))


def left_behind(scene: Scene, escaped: Sequence[Figure], sides: Collection[str]) -> ChangeFigures:
    """The edit that puts those of these sides back, who left by an exit but do not travel."""
    put: list[Figure] = []
    for figure in (each for each in escaped if each.side in sides):
        scene = edited(scene, edit := placed(scene, [figure], figure.at))
        put += edit.put
    return ChangeFigures(tuple(put), occasion=Occasion.STAYING)


@dataclass(frozen=True)
class Rest:
    """What the game master grants. By default that is nothing."""

    share: Fraction = Fraction(0)  # of full health, rounded up
    points: int = 0  # of health, besides
    conditions: bool = False  # all of them end
    reload: bool = False  # every weapon is filled, at no cost in spare magazines
    fallen: bool = False  # those who are down rest too, and so get up if they heal at all


def rested(figure: Figure, rest: Rest) -> Figure:
    if figure.down and not rest.fallen:
        return figure
    if healed := max(0, math.ceil(figure.health * rest.share) + rest.points):
        figure = replace(figure, wounds=max(0, min(figure.wounds, figure.health) - healed))
    if rest.reload:
        filled = tuple(replace(stowed, ammo=None) for stowed in figure.carries)
        figure = replace(figure, ammo=None, carries=filled)
    return replace(figure, conditions=()) if rest.conditions else figure
