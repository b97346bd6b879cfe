"""Changes that might help the side that loses. Whether they do is for `advice` to find out."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import cycle, islice
from statistics import fmean

import numpy as np

from tactics.engine.apply import edited
from tactics.engine.check import check_edit
from tactics.engine.commands import ChangeFigures, Edit, Paint, SetMission
from tactics.engine.footing import room
from tactics.engine.placing import placed, shifted
from tactics.engine.skirmish.setup import fightable, with_sides
from tactics.games import game_of
from tactics.lab.approach import steps_of
from tactics.lab.findings import findings
from tactics.lab.routes import reachable
from tactics.lab.sides import Side, measured
from tactics.model import limits
from tactics.model.board import Board
from tactics.model.figure import Figure
from tactics.model.geometry import STEPS, Square
from tactics.model.kit import Stowed
from tactics.model.mission import ObjectiveKind, Zone
from tactics.model.scene import Scene
from tactics.model.terrain import LOW, Terrain
from tactics.model.weapon import GrenadeEffect
from tactics.system.errors import TacticsError
from tactics.system.i18n import N_, _, ngettext
from tactics.words import names

_MOST_PIECES = 6  # of cover
_NUMBERS = {
    "skill": N_("skill by {n}"),
    "armour": N_("armour by {n}"),
    "health": N_("health by {n}"),
}


@dataclass(frozen=True)
class Change:
    kind: str  # cover, zone, start, clock, kit or squad
    text: str
    edits: tuple[Edit, ...]
    size: float  # a first guess at how far it moves the log odds; the games correct it
    places: tuple[Zone, ...] = ()  # to be marked on the board

    def applied(self, scene: Scene) -> Scene:
        return reduce(edited, self.edits, scene)


Ladder = list[Change]
"""One idea in ever larger steps, of which one is to be chosen."""

_Idea = Callable[[Scene, Side, Side], Iterable[Change]]


def _bodies(figures: Iterable[Figure]) -> tuple[Zone, ...]:
    return tuple(Zone.of(figure.body) for figure in figures)


def _refitted(text: str, figures: Sequence[Figure], size: float) -> Change:
    return Change("kit", text, (ChangeFigures(tuple(figures)),), size, _bodies(figures))


def _health(_scene: Scene, weak: Side, _strong: Side) -> Iterator[Change]:
    usual = sum(figure.health for figure in weak.squad) / len(weak.squad)
    for more in sorted({math.ceil(usual * part) for part in (0.15, 0.3, 0.5, 0.8, 1.2, 2)}):
        text = _("Raise the health of each figure of {side} by {n}.")
        squad = [replace(f, health=min(limits.VALUE, f.health + more)) for f in weak.squad]
        text = text.format(side=names.side_name(weak.name), n=more)
        yield _refitted(text, squad, 3.5 * math.log1p(more / usual))


def _skill(_scene: Scene, weak: Side, _strong: Side) -> Iterator[Change]:
    for more in (1, 2, 3, 4, 6):
        text = _("Raise the skill of each figure of {side} by {n}.")
        squad = [replace(f, skill=min(limits.VALUE, f.skill + more)) for f in weak.squad]
        yield _refitted(text.format(side=names.side_name(weak.name), n=more), squad, 0.35 * more)


def _weaker(scene: Scene, weak: Side, strong: Side) -> Iterator[Change]:
    """By parts of the winner's lead, in each number that it leads in."""

    def usual(side: Side, key: str) -> float:
        return fmean(getattr(figure, key) for figure in side.squad)

    keys = [key for key in _NUMBERS if key not in game_of(scene).unread]
    leads = {key: max(0, round(usual(strong, key) - usual(weak, key))) for key in keys}
    last: dict[str, int] = {}
    for part in (0.25, 0.5, 0.75, 1):
        less = {key: math.ceil(part * lead) for key, lead in leads.items() if lead}
        if less == last:
            continue
        squad, last = [_lowered(figure, less) for figure in strong.squad], less
        health = fmean(figure.health for figure in squad) / usual(strong, "health")
        size = 0.35 * (less.get("skill", 0) + less.get("armour", 0)) - 3.5 * math.log(health)
        what = names.listed([_(_NUMBERS[key]).format(n=n) for key, n in less.items()])
        text = _("For each figure of {side}, lower {what}.")
        yield _refitted(text.format(side=names.side_name(strong.name), what=what), squad, size)


def _lowered(figure: Figure, less: dict[str, int]) -> Figure:
    """Nobody falls from it."""
    return replace(
        figure,
        skill=figure.skill - less.get("skill", 0),
        armour=max(0, figure.armour - less.get("armour", 0)),
        health=figure.health - min(less.get("health", 0), max(0, figure.health_left - 1)),
    )


def _grenades(scene: Scene, side: Side) -> list[tuple[str, Stowed]]:
    """Each with its bearer's mark. Everybody's first comes before anybody's second."""
    found = []
    for figure in side.squad:
        own = [s for s in figure.carries if scene.weapons[s.weapon].effect is GrenadeEffect.BLAST]
        found += [(n, figure.mark, stowed) for n, stowed in enumerate(own)]
    return [(mark, stowed) for _n, mark, stowed in sorted(found, key=lambda each: each[0])]


def _parts(whole: int) -> list[int]:
    return sorted({math.ceil(whole * n / 4) for n in range(1, 5)}) if whole > 0 else []


def _fewer_grenades(scene: Scene, weak: Side, strong: Side) -> Iterator[Change]:
    theirs = _grenades(scene, strong)[::-1]
    for n in sorted({*_parts(len(theirs) - len(_grenades(scene, weak))), len(theirs)} - {0}):
        bearers: dict[str, Figure] = {}
        for mark, stowed in theirs[:n]:
            left = list((figure := bearers.get(mark, scene.by_mark[mark])).carries)
            left.remove(stowed)
            bearers[mark] = replace(figure, carries=tuple(left))
        text = ngettext("Take {n} grenade from {side}.", "Take {n} grenades from {side}.", n)
        text = text.format(n=n, side=names.side_name(strong.name))
        yield _refitted(text, [*bearers.values()], 2 * n / len(strong.squad))


def _more_grenades(scene: Scene, weak: Side, strong: Side) -> Iterator[Change]:
    """Only of a kind that the other side has, so that it suits the setting."""
    theirs = _grenades(scene, strong)
    own = Counter(mark for mark, _stowed in _grenades(scene, weak))
    takers = sorted(weak.squad, key=lambda figure: own[figure.mark])
    for n in _parts(max(len(theirs) - own.total(), len(takers)) if theirs else 0):
        bearers: dict[str, Figure] = {}
        for taker, (_mark, stowed) in islice(zip(cycle(takers), cycle(theirs)), n):
            figure = bearers.get(taker.mark, taker)
            bearers[taker.mark] = replace(figure, carries=(*figure.carries, stowed))
        text = ngettext("Give {side} {n} more grenade.", "Give {side} {n} more grenades.", n)
        text = text.format(n=n, side=names.side_name(weak.name))
        yield _refitted(text, [*bearers.values()], 2 * n / len(takers))


def _more_figures(scene: Scene, weak: Side, _strong: Side) -> Iterator[Change]:
    model = sorted(weak.squad, key=lambda f: f.health)[(len(weak.squad) - 1) // 2]
    for n in _parts(max(2, len(weak.squad))):
        try:
            edit = placed(scene, [replace(model, character="")] * n, weak.home)
        except TacticsError:
            return
        text = ngettext(
            "Give {side} {n} more figure like {who}.", "Give {side} {n} more figures like {who}.", n
        ).format(side=names.side_name(weak.name), n=n, who=model.label)
        yield Change("squad", text, (edit,), 6 * math.log1p(n / len(weak.squad)), _bodies(edit.put))


def _clock(scene: Scene, side: Side, kind: ObjectiveKind, step: int) -> Iterator[Change]:
    """The rounds of a side's first objective of a kind."""
    mission = scene.mission
    goal = next((g for g in mission.objectives if (g.side, g.kind) == (side.name, kind)), None)
    if goal is None:
        return
    limit = mission.rounds or scene.house.skirmish.rounds
    for n in (1, 2, 3, 5, 8):
        if not 1 <= (rounds := goal.rounds + step * n) <= limits.ROUNDS:
            return
        if kind is ObjectiveKind.HOLD:
            text = _("Change the rounds for which {side} must hold {zone} from {old} to {new}.")
        else:
            text = _("Change the rounds that {side} must survive from {old} to {new}.")
        zone = names.zone_name(goal.zone or "")
        text = text.format(side=names.side_name(side.name), zone=zone, old=goal.rounds, new=rounds)
        goals = tuple(replace(g, rounds=rounds) if g is goal else g for g in mission.objectives)
        later = replace(mission, objectives=goals)
        if rounds > limit:
            later = replace(later, rounds=rounds)
            text += " " + _("The fight may then last that long.")
        places = (mission.zones[goal.zone],) if goal.zone else ()
        size = (1.5 if goal.zone else 4) * abs(math.log(rounds / goal.rounds))
        yield Change("clock", text, (SetMission(later),), size, places)


def _fits(board: Board, zone: Zone, old: Zone) -> bool:
    """It lies on the board, and has nearly as much floor as where it was."""
    last = zone.at[0] + zone.size[0] - 1, zone.at[1] + zone.size[1] - 1
    if not (board.holds(zone.at) and board.holds(last)):
        return False
    return bool(room(board, 1)[zone.slices].sum() >= 0.7 * room(board, 1)[old.slices].sum())


def _slid(zone: Zone, start: Square, end: Square) -> Zone:
    return replace(zone, at=(zone.at[0] + end[0] - start[0], zone.at[1] + end[1] - start[1]))


def _with_zone(scene: Scene, name: str, zone: Zone) -> SetMission:
    return SetMission(replace(scene.mission, zones={**scene.mission.zones, name: zone}))


def _prize(scene: Scene, side: Side) -> str | None:
    """The zone that a side makes for, unless somebody starts in it."""
    zones = (g.zone for g in scene.mission.objectives if g.side == side.name and g.zone)
    return next((name for name in zones if name not in scene.mission.deploy.values()), None)


def _towards(start: Square, end: Square, part: float) -> Square:
    (x, y), (far_x, far_y) = start, end
    return round(x + (far_x - x) * part), round(y + (far_y - y) * part)


def _middle(zone: Zone) -> Square:
    return zone.at[0] + zone.size[0] // 2, zone.at[1] + zone.size[1] // 2


def _near(square: Square) -> list[Square]:
    around = Zone((square[0] - 1, square[1] - 1), (3, 3)).squares
    return sorted(around, key=lambda at: math.dist(at, square))


def _moved_zone(scene: Scene, weak: Side, strong: Side) -> Iterator[Change]:
    if not (name := _prize(scene, weak) or _prize(scene, strong)):
        return
    old, mission = scene.mission.zones[name], scene.mission
    start, camps = _middle(old), [mission.zones[camp] for camp in mission.deploy.values()]
    last = 0.0
    for part in (0.1, 0.2, 0.3, 0.45, 0.6):
        for end in _near(_towards(start, weak.home, part)):
            zone, gain = _slid(old, start, end), math.dist(start, weak.home)
            gain -= math.dist(end, weak.home)
            free = not any(camp.holds(at) for camp in camps for at in zone.squares)
            if gain > last and free and _fits(scene.board, zone, old):
                text = _("Move {zone} towards {side}, from {old} to {new}.").format(
                    zone=names.zone_name(name),
                    side=names.side_name(weak.name),
                    old=names.spot(old.at),
                    new=names.spot(zone.at),
                )
                yield Change("zone", text, (_with_zone(scene, name, zone),), 0.3 * gain, (zone,))
                last = gain
                break


def _restarted(scene: Scene, side: Side, end: Square) -> Change | None:
    """The squad keeps its formation, but for those who would then stand in something."""
    old, board = scene.mission.deployment_zone(side.name), scene.board
    zone = old and _slid(old, side.home, end)
    if not board.holds(end) or (old and zone and not _fits(board, zone, old)):
        return None
    joined = reachable(scene, [figure.at for figure in side.squad])
    put: list[Figure] = []
    for figure in shifted(side.squad, side.home, end):
        places = zone.squares if zone else _near(figure.at)
        for at in sorted(places, key=lambda at: math.dist(at, figure.at)):
            there = replace(figure, at=at)
            if not (board.holds(at) and joined[at[::-1]]) or (
                zone and not zone.contains(there.body)
            ):
                continue
            waiting = tuple(f.mark for f in side.squad[len(put) + 1 :])
            if not check_edit(scene, ChangeFigures((*put, there), waiting)):
                put.append(there)
                break
        else:
            return None
    text = _("Move the start of {side} from {old} to {new}.").format(
        side=names.side_name(side.name), old=names.spot(side.home), new=names.spot(end)
    )
    edits: list[Edit] = [ChangeFigures(tuple(put))]
    edits += [_with_zone(scene, scene.mission.deploy[side.name], zone)] if zone else []
    size = 0.15 * math.dist(side.home, end)
    return Change("start", text, tuple(edits), size, (zone,) if zone else _bodies(put))


def _moved_start(scene: Scene, side: Side, parts: Sequence[float]) -> Iterator[Change]:
    """By these parts of the way to its objective, so backwards if they are negative."""
    if not side.quickest:
        return
    last = 0.0
    for part in parts:
        ends = _near(_towards(side.home, side.quickest[-1], part))
        for end in (end for end in ends if math.dist(end, side.home) > last + 1):
            if change := _restarted(scene, side, end):
                yield change
                last = math.dist(end, side.home)
                break


def free_all_round(board: Board, square: Square, size: int = 1) -> bool:
    """Whether a figure of up to some size could still walk right round something put there."""
    around = Zone((square[0] - size, square[1] - size), (2 * size + 1, 2 * size + 1))
    if not all(map(board.holds, around.squares)) or board.terrain[around.slices].any():
        return False
    for body in range(1, size + 1):
        across = 2 * size + 2 - body
        corners = Zone(around.at, (across, across))
        for x, y in corners.squares:
            inward = (n for n, (dx, dy) in enumerate(STEPS) if corners.holds((x + dx, y + dy)))
            steps = steps_of(board, body).item(y, x)
            if not (room(board, body)[y, x] and all(steps >> n & 1 for n in inward)):
                return False
    return True


def _painted(squares: Sequence[Square], terrain: Terrain, text: str) -> Change:
    text = text.format(places=", ".join(map(names.spot, squares)))
    edit = Paint(tuple(squares), terrain)
    return Change("cover", text, (edit,), 0.2 * len(squares), tuple(map(Zone, squares)))


def _more_cover(scene: Scene, weak: Side, strong: Side) -> Iterator[Change]:
    """Beside its way, on the side that faces the enemy, and where it is under fire first."""
    way, board = weak.ways[0].path if weak.ways else (), scene.board
    size = max(figure.squares for figure in scene.figures)
    camps = [scene.mission.zones[name] for name in scene.mission.deploy.values()]
    taken = {*way, *scene.by_square, *(at for camp in camps for at in camp.squares)}
    pieces: list[Square] = []
    for step in sorted(way, key=lambda at: (not weak.enemy_fire[at[::-1]], -way.index(at))):
        for at in sorted(_near(step), key=lambda at: math.dist(at, strong.home))[:3]:
            if at not in taken and len(pieces) < _MOST_PIECES and free_all_round(board, at, size):
                pieces.append(at)
                board = board.painted({at: Terrain.CHEST_HIGH})
    for n in _parts(len(pieces)):
        yield _painted(pieces[:n], Terrain.CHEST_HIGH, _("Put chest-high cover at {places}."))


def _less_cover(scene: Scene, weak: Side, strong: Side) -> Iterator[Change]:
    """Low cover near the end of the winner's way, on its side."""
    end = strong.ways[0].path[-1] if strong.ways else strong.home
    low = [(x, y) for y, x in np.argwhere(LOW[scene.board.terrain]).tolist()]
    theirs = [at for at in low if math.dist(at, strong.home) <= math.dist(at, weak.home)]
    pieces = sorted(theirs, key=lambda at: math.dist(at, end))[:_MOST_PIECES]
    for n in _parts(len(pieces)):
        yield _painted(pieces[:n], Terrain.FLOOR, _("Remove the cover at {places}."))


_IDEAS: tuple[_Idea, ...] = (
    _moved_zone,
    lambda scene, weak, _strong: _moved_start(scene, weak, (0.2, 0.35, 0.5, 0.7)),
    lambda scene, _weak, strong: _moved_start(scene, strong, (-0.3, -0.6, -1, -2)),
    lambda scene, weak, _strong: _clock(scene, weak, ObjectiveKind.HOLD, -1),
    lambda scene, _weak, strong: _clock(scene, strong, ObjectiveKind.HOLD, 1),
    lambda scene, weak, _strong: _clock(scene, weak, ObjectiveKind.SURVIVE, -1),
    lambda scene, _weak, strong: _clock(scene, strong, ObjectiveKind.SURVIVE, 1),
    _more_cover,
    _less_cover,
    _fewer_grenades,
    _more_grenades,
    _health,
    _skill,
    _weaker,
    _more_figures,
)


def _faults(scene: Scene) -> Counter[str]:
    return Counter(f.kind for f in findings(scene)[0] if f.serious or f.area is not None)


def _harmless(scene: Scene, change: Change, faults: Counter[str]) -> bool:
    """The editor accepts it, it can be fought, and the lab finds nothing new wrong with it."""
    for edit in change.edits:
        if check_edit(scene, edit):
            return False
        scene = edited(scene, edit)
    try:
        fightable(scene)
    except TacticsError:
        return False
    return change.kind in ("kit", "clock") or _faults(scene) <= faults


def ladders(
    scene: Scene, weak: str, strong: str, waiting: Callable[[], object] = bool
) -> list[Ladder]:
    """`waiting` is called now and then, and cancels by raising."""
    sides = {side.name: side for side in measured(with_sides(scene), lambda *_counts: waiting())}
    if weak not in sides or strong not in sides:
        return []
    faults, found = _faults(scene), []
    for idea in _IDEAS:
        ladder = []
        for change in idea(scene, sides[weak], sides[strong]):
            waiting()
            if _harmless(scene, change, faults):
                ladder.append(change)
        found += [ladder] if ladder else []
    return found
