"""A side's view, built up from what may be told. Nothing is copied whole and then blanked."""

from collections.abc import Iterable
from functools import cache, lru_cache

from tactics.engine.skirmish.exploring import exploring
from tactics.engine.skirmish.muster import squares_of
from tactics.engine.skirmish.sheets import closed
from tactics.engine.skirmish.state import Fight
from tactics.engine.skirmish.view import Sighting, Situation, View
from tactics.model.copying import replace
from tactics.model.derived import derived
from tactics.model.figure import SHEET, Figure
from tactics.model.kit import Burning
from tactics.model.scene import Scene
from tactics.model.secret_doors import disguised
from tactics.rules import traits

_ALWAYS = ("side", "wounds", "health", "squares", "lamp_m")  # enemy or body, its room, its light


@cache
def open_traits() -> frozenset[str]:
    """What a side may learn of another's figure, unless its seat has a shorter list."""
    return frozenset(["conditions", *(key for key, trait in traits().items() if trait.shows)])


@derived
def _copies(figure: Figure) -> dict[frozenset[str], Figure]:
    return {}


def _outwardly(figure: Figure, told: frozenset[str]) -> Figure:
    copies = _copies(figure)
    if told not in copies:
        fields = {key: getattr(figure, key) for key in (*_ALWAYS, *told & SHEET.keys())}
        own = tuple(item for item in figure.traits if item[0] in told)
        fields["conditions"] = figure.conditions if "conditions" in told else ()
        fields["portrait"] = figure.portrait.told if figure.portrait and "name" in told else None
        copies[told] = Figure(figure.mark, figure.at, course=figure.course, traits=own, **fields)
    return copies[told]


@derived
def _ghosts(sighting: Sighting) -> dict[frozenset[str], Sighting]:
    return {}


def _ghost(sighting: Sighting, told: frozenset[str]) -> Sighting:
    ghosts = _ghosts(sighting)
    if told not in ghosts:
        ghosts[told] = replace(sighting, figure=_outwardly(sighting.figure, told))
    return ghosts[told]


@derived
def _without_secrets(figure: Figure) -> Figure:
    portrait = figure.portrait and figure.portrait.told
    return replace(figure, notes="", portrait=portrait, character="")


def _has_secrets(figure: Figure) -> bool:
    return bool(figure.notes or figure.portrait or figure.character)


def as_told(figure: Figure, side: str | None, told: frozenset[str] | None) -> Figure:
    """`told` is None where the sheets lie open. Notes and files are the game master's even then."""
    if side is not None and told is not None and figure.side != side:
        return _outwardly(figure, told)
    return _without_secrets(figure) if side is not None and _has_secrets(figure) else figure


def _secretive(fight: Fight) -> bool:
    return any(f.hidden or _has_secrets(f) for f in (*fight.scene.figures, *fight.escaped))


def _unsigned(burning: Iterable[Burning]) -> tuple[Burning, ...]:
    return tuple(replace(each, thrower=None) for each in burning)


def view_of(
    fight: Fight, side: str | None, told: frozenset[str] | None = None, *, person: bool = False
) -> View:
    """The same object for as long as it is in use, so that screens can keep what they derive."""
    bound = person and (fight.charts or fight.scene.options.closed_sheets)
    return _persons(fight, side, told) if bound and side else _view(fight, side, told)


@lru_cache(maxsize=32)
def _persons(fight: Fight, side: str, told: frozenset[str] | None) -> View:
    view = _view(fight, side, told)
    view = closed(view) if fight.scene.options.closed_sheets else view
    return exploring(view, fight.charts[side]) if fight.charts else view


@lru_cache(maxsize=32)
def _view(fight: Fight, side: str | None, told: frozenset[str] | None) -> View:
    if side is not None and fight.fog:
        return _in_fog(fight, side, open_traits() if told is None else told)
    public = {name: getattr(fight, name) for name in Situation.__dataclass_fields__}
    scene = fight.scene
    if side is not None and (board := disguised(scene.board, scene.house)) is not scene.board:
        scene = public["scene"] = replace(scene, board=board)
    if side is not None and (told is not None or _secretive(fight)):
        unknown = {figure.mark for figure in scene.figures if figure.hidden_from(side)}
        figures = (as_told(f, side, told) for f in scene.figures if f.mark not in unknown)
        scene = replace(scene, figures=tuple(figures), burning=_unsigned(scene.burning))
        public |= {
            "scene": scene,
            "initiative": tuple(i for i in fight.initiative if i[0] in scene.by_mark),
            "acted": fight.acted - unknown,
            "turn": None if fight.turn and fight.turn.mark in unknown else fight.turn,
            "watches": {mark: cone for mark, cone in fight.watches.items() if mark not in unknown},
            "escaped": tuple(
                as_told(f, side, told) for f in fight.escaped if not f.hidden_from(side)
            ),
        }
    active = scene.by_mark.get(fight.turn.mark) if fight.turn else None
    stirred = any(figure.course != (0, 0) for figure in scene.figures if figure.side != side)
    return View(
        **public,
        stirred=fight.round if stirred else None,
        side=side,
        active=active,
        scores=fight.scores,
    )


def _in_fog(fight: Fight, side: str, told: frozenset[str]) -> View:
    truth, known = fight.scene, fight.knowledge[side]
    seen = known.in_sight
    figures = [
        (_without_secrets(f) if _has_secrets(f) else f)
        if f.side == side
        else _outwardly(seen[f.mark], told)
        for f in truth.figures
        if f.side == side or f.mark in seen
    ]
    acting = fight.turn.mark if fight.turn else None
    active = next((f for f in figures if f.mark == acting), None)
    escaped = tuple(as_told(f, side, told) for f in fight.escaped if f.side == side)
    own = {figure.mark for figure in (*figures, *escaped) if figure.side == side}
    ghosts, bodies = [], []
    for sighting in known.last_seen.values():
        if sighting.figure.down:
            bodies.append(_outwardly(sighting.figure, told))
        else:
            ghosts.append(_ghost(sighting, told))
    if bodies:
        taken = squares_of(figures)
        bodies = [body for body in bodies if taken.isdisjoint(body.body.squares)]
    scene = Scene(
        disguised(known.board, truth.house),
        (*figures, *bodies),
        wounds=known.wounds,
        roster=tuple(name for name in truth.sides if name in known.sides),
        rules=truth.rules,
        title=truth.title,
        description=truth.description,
        options=truth.options,
        own_weapons=truth.own_weapons,
        house=truth.house,
        mission=truth.mission,
        burning=_unsigned(each for each in truth.burning if each.source in known.burning),
        glow=known.glow,
    )
    return View(
        scene=scene,
        side=side,
        fog=True,
        deploying=fight.deploying,
        free=fight.free,
        round=fight.round,
        initiative=tuple([i for i in fight.initiative if i[0] in own or i[0] in known.met]),
        acted=fight.acted & {f.mark for f in figures if f.side == side and not f.down},
        active=active,
        turn=fight.turn if acting in own else None,
        watches={mark: cone for mark, cone in fight.watches.items() if mark in own},
        attacked_unseen={m: when for m, when in fight.attacked_unseen.items() if m in own},
        held=fight.held,
        scores=fight.scores,
        escaped=escaped,
        conceded=fight.conceded,
        result=fight.result,
        trail=known.trail,
        stirred=known.stirred,
        home=known.home or (0, 0),
        ghosts=tuple(ghosts),
    )
