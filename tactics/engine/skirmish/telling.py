"""A side's view, built up from what may be told. Nothing is copied whole and then blanked."""

from functools import cache, lru_cache

from tactics.engine.skirmish.state import Fight
from tactics.engine.skirmish.view import Sighting, Situation, View
from tactics.model.copying import replace
from tactics.model.derived import derived
from tactics.model.figure import SHEET, Figure
from tactics.model.scene import Scene
from tactics.rules import traits

_ALWAYS = ("side", "wounds", "health")  # without these, nobody could tell an enemy from a body


@cache
def open_traits() -> frozenset[str]:
    """What a side may learn of another's figure, unless its seat has a shorter list."""
    return frozenset(key for key, trait in traits().items() if trait.shows)


@derived
def _copies(figure: Figure) -> dict[frozenset[str], Figure]:
    return {}


def _outwardly(figure: Figure, told: frozenset[str]) -> Figure:
    copies = _copies(figure)
    if told not in copies:
        fields = {key: getattr(figure, key) for key in (*_ALWAYS, *told & SHEET.keys())}
        own = tuple(item for item in figure.traits if item[0] in told)
        copies[told] = Figure(figure.mark, figure.at, course=figure.course, traits=own, **fields)
    return copies[told]


def view_of(fight: Fight, side: str | None, told: frozenset[str] | None = None) -> View:
    """The same object for as long as it is in use, so that screens can keep what they derive."""
    return _view(fight, side, told)


@lru_cache(maxsize=32)
def _view(fight: Fight, side: str | None, told: frozenset[str] | None) -> View:
    if side is not None and fight.fog:
        return _in_fog(fight, side, open_traits() if told is None else told)
    public = {name: getattr(fight, name) for name in Situation.__dataclass_fields__}
    scene = fight.scene
    if told is not None:
        figures = (f if f.side == side else _outwardly(f, told) for f in scene.figures)
        scene = public["scene"] = replace(scene, figures=tuple(figures))
    active = scene.by_mark.get(fight.turn.mark) if fight.turn else None
    return View(**public, side=side, active=active, scores=fight.scores)


def _in_fog(fight: Fight, side: str, told: frozenset[str]) -> View:
    truth, known = fight.scene, fight.knowledge[side]
    figures = [
        f if f.side == side else _outwardly(known.in_sight[f.mark], told)
        for f in truth.figures
        if f.side == side or f.mark in known.in_sight
    ]
    acting = fight.turn.mark if fight.turn else None
    active, taken = next((f for f in figures if f.mark == acting), None), {f.at for f in figures}
    escaped = tuple(figure for figure in fight.escaped if figure.side == side)
    own = {figure.mark for figure in (*figures, *escaped) if figure.side == side}
    last_seen = [Sighting(_outwardly(s.figure, told), s.round) for s in known.last_seen.values()]
    bodies = (s.figure for s in last_seen if s.figure.down and s.figure.at not in taken)
    scene = Scene(
        known.board,
        (*figures, *bodies),
        wounds=known.wounds,
        roster=tuple(name for name in truth.sides if name in known.sides),
        rules=truth.rules,
        edition=truth.edition,
        title=truth.title,
        description=truth.description,
        options=truth.options,
        own_weapons=truth.own_weapons,
        house=truth.house,
        mission=truth.mission,
    )
    return View(
        scene=scene,
        side=side,
        fog=True,
        deploying=fight.deploying,
        round=fight.round,
        initiative=tuple(i for i in fight.initiative if i[0] in own or i[0] in known.met),
        active=active,
        turn=fight.turn if acting in own else None,
        watches={mark: cone for mark, cone in fight.watches.items() if mark in own},
        attacked_unseen={m: when for m, when in fight.attacked_unseen.items() if m in own},
        held=fight.held,
        scores=fight.scores,
        escaped=escaped,
        result=fight.result,
        trail=known.trail,
        ghosts=tuple(sighting for sighting in last_seen if not sighting.figure.down),
    )
