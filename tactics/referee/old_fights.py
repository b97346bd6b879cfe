"""Fights in formats 1 and 2. They hold only orders, so they are played under their release's rules.

Those rules are variants of today's. They own the arithmetic and who is noticed, and share the
geometry. `python -m tests.released_fights` compares them with the releases' own code.

In a fight begun in format 1, blind fire at a target in darkness or invisible ignores partial cover,
there is no muzzle flash, and nobody is seen on a square that it only passes through. In both
formats, a figure added with a removed one's mark inherits its place, and skipping a figure ends its
smoke and conditions at once.
"""

import hashlib
import json
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from tactics.engine.check import IllegalOrderError
from tactics.engine.events import Attacked, Outcome, Thrown
from tactics.engine.skirmish import apply, commands, events
from tactics.engine.skirmish.check import Ruling, check
from tactics.engine.skirmish.execute import Execution, execute
from tactics.engine.skirmish.lookout import Lookout, squares_of
from tactics.engine.skirmish.report import Why
from tactics.engine.skirmish.state import Fight
from tactics.engine.skirmish.telling import view_of
from tactics.formats import orders, portraits
from tactics.formats.fight import scene_in
from tactics.formats.files import FileError
from tactics.games import common, games
from tactics.games.game import Game
from tactics.games.verdict import (
    Attack,
    Burst,
    BurstVerdict,
    Defender,
    Modifier,
    Shot,
    ThrowVerdict,
    Verdict,
)
from tactics.model.board import Board
from tactics.model.copying import replace
from tactics.model.dice import CountedDice
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Square
from tactics.model.house import House, merged
from tactics.model.scene import Scene
from tactics.model.variants import variant
from tactics.referee.history import Entry, TableDice
from tactics.referee.referee import Referee, refused
from tactics.referee.roles import GAME_MASTER, Role, beyond_rights, call_in
from tactics.sight.field import speed_up
from tactics.sight.line import line_of_fire
from tactics.system.errors import RefusedError, TacticsError
from tactics.system.i18n import _
from tactics.system.jobs import Progress

FORMATS = (1, 2)
_WORTH_COMPILING = 500  # orders
_SKIPPED = 10_000  # of the seed's dice, for a fresh roll

# What format 1 took for granted, or wrote as a number.
_DICE = {"roll": "d20", "damage_roll": "d6"}
_HOUSE = {"entaria": _DICE, "steps": _DICE, "skirmish": {"initiative_roll": "d20"}}
_OPTIONS = {"vacuum": False, "adjacent_shots": True, "situation": 0}
_NUMBERED = {
    "terrain": dict(
        enumerate(
            [
                "floor",
                "wall",
                "door",
                "open_door",
                "cupboard",
                "waist_high",
                "chest_high",
                "window",
                "water",
                "smoke",
            ]
        )
    ),
    "light": dict(enumerate(["dark", "dim", "bright"])),
}

# The values that no save spells out.
_ENTARIA = {
    "adjacent": -5,
    "extreme_range": -5,
    "partial_cover": -4,
    "melee": -4,
    "blind": -6,
    "targeting": 1,
}
_STANCES = {Stance.STANDING: 0, Stance.CROUCHING: -1, Stance.PRONE: -2}
_SHARES = Fraction(1, 2), Fraction(1, 4)  # a step of cover for each that is not exceeded


class _OldGame(Game):
    """Mixed into today's game, which finds the line and which modifiers apply."""

    def sees(self, scene: Scene, watcher: Figure, figure: Figure) -> bool:
        if figure.invisible or not self.sight_of(scene, watcher)[figure.body.slices].any():
            return False
        return not self.in_doubt(scene, watcher, figure) or any(
            self.seen_along(scene, Shot(watcher, figure), line_of_fire(scene, *ends))
            for ends in common.pairs_of(watcher, figure)
        )

    def assess(self, scene: Scene, shot: Shot) -> Verdict:
        verdict = games()[self.key].assess(scene, shot)
        return self.priced(scene, shot, verdict) if verdict.allowed else verdict

    def priced(self, scene: Scene, shot: Shot, verdict: Verdict) -> Verdict:
        raise NotImplementedError


def _entaria_prices(attack: Attack) -> dict[str, Any]:
    modifiers = tuple(replace(m, value=_ENTARIA.get(m.key, m.value)) for m in attack.modifiers)
    counted = ((m.key, m.value) for m in modifiers if not m.struck)
    return {"modifiers": modifiers, "addends": (("skill", attack.shooter.skill), *counted)}


class _Entaria(_OldGame):
    def priced(self, scene: Scene, shot: Shot, verdict: Verdict) -> Verdict:
        return replace(verdict, **_entaria_prices(verdict))

    def assess_burst(self, scene: Scene, burst: Burst) -> BurstVerdict:
        verdict = super().assess_burst(scene, burst)
        return replace(verdict, **_entaria_prices(verdict)) if verdict.addends else verdict


class _FirstEntaria(_Entaria):
    """Blind fire ignored partial cover."""

    def priced(self, scene: Scene, shot: Shot, verdict: Verdict) -> Verdict:
        kept = (m for m in verdict.modifiers if not (verdict.blind and m.key == "partial_cover"))
        return super().priced(scene, shot, replace(verdict, modifiers=tuple(kept)))


def _shelter(scene: Scene, shot: Shot, verdict: Verdict) -> list[Modifier]:
    """Under Steps the greater of cover and stance counts, or the other if that one is struck."""
    assert verdict.glimpse is not None
    share, target, struck = verdict.glimpse.share, shot.target, shot.call.struck
    steps = -sum(share.compare(part) <= 0 for part in _SHARES)
    found = [Modifier("cover", steps, facts={"share": share})]
    near = verdict.line.distance.within(scene.house.named("steps.point_blank_m"))
    if isinstance(target, Figure) and not near:
        found.append(Modifier("stance", _STANCES[target.stance], facts={"stance": target.stance}))
    found.sort(key=lambda modifier: modifier.value)
    counted = found if found[0].key in struck else found[:1]
    return [replace(m, struck=m.key in struck) for m in counted if m.value]


class _Steps(_OldGame):
    def priced(self, scene: Scene, shot: Shot, verdict: Verdict) -> Verdict:
        size = [m for m in verdict.modifiers if m.key == "size"]
        rest = [
            replace(m, value=-1) if m.key == "improvised" else m
            for m in verdict.modifiers
            if m.key not in ("size", "cover", "stance")
        ]
        verdict = replace(verdict, modifiers=(*size, *_shelter(scene, shot, verdict), *rest))
        steps = verdict.total * int(scene.house.named("steps.per_step"))
        extras = [each for each in (("attack", verdict.weapon.attack), ("steps", steps)) if each[1]]
        return replace(verdict, addends=(("skill", shot.shooter.skill), *extras))


class _Lookout(Lookout):
    def reachable(self) -> list[Figure]:
        return [*self.others.values(), *self.fallen.values()]

    def felt(self, seen: Container[str]) -> set[str]:
        felt, links, others = set[str](), self.posts, self.reachable()
        while links:
            found = [f for f in others if f.mark not in felt and self.beside(f, links)]
            felt.update(f.mark for f in found)
            links = squares_of(f for f in found if f.down or f.side is None)
        return felt.difference(self.fallen)


class _FirstLookout(_Lookout):
    def sees_flash(self, origin: Square) -> bool:
        return False


class _ResumedLookout(_FirstLookout):
    """In an older fight the second release noticed nobody behind a friend's body."""

    def reachable(self) -> list[Figure]:
        return [*self.others.values()]


def _flat(defender: Defender, damage: int) -> Outcome:
    return Outcome(defender, True, max(0, damage - defender.armour))


class _Run(Execution):
    def after(self, event: events.FightEvent) -> Fight:
        """A figure that was added took over all that went with its mark."""
        return apply.apply(self.fight, event)

    def _direct(self, direction: commands.Direction) -> None:
        """A turn that was skipped before it came ran out at once."""
        super()._direct(direction)
        if isinstance(direction, commands.Skip) and direction.mark in self.fight.skipped:
            self._burn(direction.mark)
            self.emit(events.TurnLost(direction.mark))

    def resolved(self, attack: Attack, order: commands.AttackOrder) -> Attacked:
        contest, dice, damage = attack.contest, self.dice, attack.weapon.damage
        assert contest.roll
        roll, outcomes = contest.roll.rolled(dice, "attack", attack.shooter.label), []
        dodges = [
            None if each.defence is None else contest.roll.rolled(dice, "dodge", "")
            for each in attack.defenders
        ]
        for each, dodge in zip(attack.defenders, dodges, strict=True):
            if not each.explicit:
                outcomes.append(_flat(each, damage))
            elif roll.total + attack.bonus > (each.defence or 0) + (dodge.total if dodge else 0):
                extra = contest.damage_roll.rolled(dice, "damage", "")
                hit = _flat(each, damage + extra.total)
                outcomes.append(replace(hit, defence_roll=dodge, damage_roll=extra))
            else:
                outcomes.append(Outcome(each, False, defence_roll=dodge))
        return Attacked(attack, roll, tuple(outcomes))

    def landed(self, throw: ThrowVerdict) -> Thrown:
        outcomes = tuple(_flat(each, throw.weapon.damage) for each in throw.defenders)
        return Thrown(throw.shooter.mark, throw.weapon, throw.at, outcomes)


class _FirstRun(_Run):
    def after(self, event: events.FightEvent) -> Fight:
        """Nobody saw a figure on a square that it only passed through."""
        if isinstance(event, events.Stepped) and event.passing:
            return apply.changed(self.fight, event)
        return super().after(event)


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)

    fight: Literal[1, 2]
    # 1: begun in format 1. 2: blind fire keeps partial cover. 3: there is muzzle flash.
    edition: int = Field(1, ge=1, le=3)
    scenario: list[str]
    players: dict[str, str]
    fog: bool
    free: bool = False
    seed: int
    rolled: int
    orders: list[dict[str, Any]]
    portraits: dict[str, str] = {}
    checksum: str


class _Circumstances(BaseModel):
    """What stands beside an order: who gave it, the dice, and a computer player's reason."""

    model_config = ConfigDict(defer_build=True)

    by: Literal["game_master"] | None = None  # None: the side to act
    dice: list[int] = []
    real_dice: list[int | None] = []
    why: tuple[str, dict[str, str | int | float]] | None = None


def _rules(file: _File) -> dict[object, object]:
    books = {"entaria": _FirstEntaria if file.edition == 1 else _Entaria, "steps": _Steps}
    found: dict[object, object] = {
        games()[key]: type(old.__name__, (old, type(games()[key])), {})()
        for key, old in books.items()
    }
    if file.fight == 1:
        return found | {Execution: _FirstRun, Lookout: _FirstLookout}
    return found | {Execution: _Run, Lookout: _Lookout if file.edition == 3 else _ResumedLookout}


def checksum(data: Mapping[str, Any]) -> str:
    content = {key: value for key, value in data.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _in_format_2(data: dict[str, Any]) -> dict[str, Any]:
    for key, names in _NUMBERED.items():
        if type(data.get(key)) is int:
            data[key] = names.get(data[key], data[key])
    if isinstance(data.get("options"), dict):
        data["options"] = _OPTIONS | data["options"]
    return data


def _ruling(fight: Fight, side: str | None, order: commands.Order) -> Ruling:
    """It was allowed on what its side then knew, so in fog anything it may have known will do."""
    if isinstance(order, commands.EndTurn) and side and not fight.deploying:
        return Ruling()
    view = view_of(fight, side)
    ruling = check(view, order)
    if not (ruling.refusal and fight.fog and side):
        return ruling
    known = view.scene
    own = tuple(figure for figure in known.figures if figure.side == side)
    beliefs = [fight.scene, replace(known, figures=own)]
    if fight.charts:  # an explorer could try what unseen ground forbade
        bare = Board(np.zeros_like(known.board.terrain), (), known.board.metres_per_square)
        beliefs.insert(0, replace(known, board=bare))
    rulings = (check(replace(view, scene=belief), order) for belief in beliefs)
    return next((each for each in rulings if not each.refusal), ruling)


def _entry(referee: Referee, fight: Fight, record: Mapping[str, Any], version: int) -> Entry:
    try:
        how = _Circumstances.model_validate(record)
    except ValueError:
        raise orders.MalformedError from None
    data = {key: value for key, value in record.items() if key not in _Circumstances.model_fields}
    views = partial(referee.view_for_orders, GAME_MASTER)
    order = orders.read(_in_format_2(data) if version == 1 else data, views)
    # Format 1 names no seats: only the game master could have made a call.
    mastered = how.by or isinstance(order, commands.Intervene) or (version == 1 and call_in(order))
    side = referee.side_of(order)
    role = GAME_MASTER if mastered else Role(side)
    if refusal := beyond_rights(role, order, side, None):
        raise refused(role, refusal)
    dice = TableDice(CountedDice(referee.seed, referee.rolled), how.real_dice or None)
    try:
        frames = tuple(execute(fight, order, _ruling(fight, side, order), dice))
    except IllegalOrderError as error:
        raise refused(role, error.reason) from None
    real = dice.real_dice if any(dice.real_dice) else []
    if (dice.dice, real) != (how.dice, how.real_dice):
        raise TacticsError(_("the dice are not those that the seed gives."))
    rolled = referee.rolled + len(dice.dice)
    if order == commands.Intervene(commands.FreshDice()):
        rolled += _SKIPPED
    why = Why(*how.why) if how.why else None
    return Entry(order, role.side, side, frames, tuple(dice.dice), tuple(real), rolled, why)


def _play(file: _File, path: Path, progress: Progress | None) -> Referee:
    (scene, album), place = scene_in(file.scenario, file.portraits, path), ""
    if file.fight == 1:
        scene = replace(scene, house=House(merged(_HOUSE, scene.house.overrides)))
    if len(file.orders) >= _WORTH_COMPILING:
        speed_up(scene.board, wait=True)
    try:
        referee = Referee(scene, file.players, file.seed, fog=file.fog, free=file.free)
        for number, record in enumerate(file.orders, 1):
            place = _("order {number}").format(number=number)
            with portraits.holding(album):
                referee.entries.append(_entry(referee, referee._fight(), record, file.fight))
            if progress:
                progress(number, len(file.orders))
        if referee.rolled != file.rolled:
            raise TacticsError(_("the dice are not those that the seed gives."))
    except (RefusedError, orders.MalformedError) as error:
        raise FileError(path, place, f"{_('this order cannot have been given.')} {error}") from None
    except TacticsError as error:
        raise FileError(path, place, str(error)) from None
    return referee


@contextmanager
def played(data: dict[str, Any], path: Path, progress: Progress | None = None) -> Iterator[Referee]:
    """The fight in a file's parsed JSON. Raises FileError.

    Its release's rules are in force until the block ends, and the fight then goes on by today's.
    """
    if data.get("checksum") != checksum(data):
        raise FileError(path, "", _("the save has been altered: its checksum does not match."))
    try:
        file = _File.model_validate(data)
    except ValueError:
        raise FileError(path, "", _("this is not a saved fight.")) from None
    with variant(_rules(file)):
        yield _play(file, path, progress)
