"""The real dice that a player is asked for before an order is played.

They follow from what the seat knows alone, so being asked for one gives nothing away.

- An attack on known targets: every die, as the rules call for it.
- Blind fire at a square, and any attack under closed sheets: the attack and the damage, before the
  outcome is known. The program rolls the dodge. A critical's dice are asked for if the roll would
  be one against AC 10.
- An area: the damage, and the saves of known figures with open sheets.
- Ready, on a page: the initiative of the side's figures. Without fog, the last side also enters
  what no other side has. The program breaks ties.
- A move, in fog or while a figure is hidden: nothing. The program rolls a watcher's shot, and the
  dodge against it.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeAlias

from tactics.engine.events import defence_of
from tactics.engine.execute import calls_for, name_of
from tactics.engine.skirmish.check import Ruling
from tactics.engine.skirmish.commands import AreaFire, AttackOrder, Order, Ready
from tactics.engine.skirmish.state import Fight
from tactics.engine.skirmish.telling import view_of
from tactics.games.contest import FLAT_CHECK, RollMode, Score
from tactics.games.verdict import AreaVerdict, Attack, ThrowVerdict
from tactics.model.dice import CountedDice, Die, Purpose, RealDice, Roll
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.referee.history import Entry, TableDice
from tactics.referee.roles import Role

Typed: TypeAlias = list[tuple[Die, int]]


def _each(roll: Roll, purpose: Purpose, who: str, side: str | None = None) -> list[Die]:
    return [Die(roll, number, purpose, who, side) for number in range(1, roll.dice + 1)]


def attack_rolls(attack: Attack, faces: Sequence[int | None]) -> tuple[Typed, bool]:
    """The faces of the attacker's rolls to hit, and whether damage can follow them."""
    contest, who = attack.contest, attack.shooter.label
    dice = _each(FLAT_CHECK, "flat_check", who) if contest.flat_check else []
    if sum(face for _die, face in typed(dice, faces)) < contest.flat_check:
        return typed(dice, faces), False
    if contest.roll:
        for purpose in calls_for("attack", contest.mode):
            dice += _each(contest.roll, purpose, who)
    return typed(dice, faces), True


def for_damage(attack: Attack) -> list[Die]:
    """Whether or not it will be a hit."""
    contest, dice = attack.contest, list[Die]()
    if contest.one_damage_roll:
        return _each(contest.damage_roll, "area", attack.shooter.label)
    for defender in attack.defenders:
        if defender.explicit:
            dice += _each(contest.damage_roll, "damage", name_of(defender))
    return dice


def for_saves(area: AreaVerdict) -> list[Die]:
    """Of those who are known to be inside, unless their sheets are closed."""
    roll, purpose = area.contest.defence_roll, area.contest.defence_purpose
    return [
        die
        for saver in area.defenders
        if roll and not saver.closed
        for each in calls_for(purpose, saver.mode)
        for die in _each(roll, each, name_of(saver))
    ]


def for_critical(attack: Attack, own: Typed) -> list[Die]:
    """The further dice that these faces would call for, if the target is as the seat knows it."""
    contest, totals = attack.contest, Counter[Purpose]()
    if not contest.roll or contest.defence_roll:
        return []
    for die, face in own:
        totals[die.purpose] += face
    kept = contest.mode.kept(totals["attack"], totals[calls_for("attack", contest.mode)[-1]])
    score, dice = Score(kept + contest.roll.plus, attack.bonus), list[Die]()
    for defender in attack.defenders:
        if extra := contest.result(score, defence_of(defender, None)).extra:
            dice += _each(extra, "critical", name_of(defender))
    return dice


def for_initiative(scene: Scene, sides: Container[str | None]) -> list[Die]:
    roll = scene.house.skirmish.initiative_roll
    figures = (figure for figure in scene.figures if figure.side in sides)
    return [die for f in figures for die in _each(roll, "initiative", f.label, f.side)]


def typed(dice: Iterable[Die], faces: Sequence[int | None]) -> Typed:
    """Raises TooFewFacesError for the first die that has no face yet."""
    table = RealDice([face or 0 for face in faces])
    return [(die, table.roll(die)) for die in dice]


def held_initiative(entries: Sequence[Entry]) -> Typed:
    """What the sides that are ready have rolled. It counts once the last side is ready."""
    held: Typed = []
    for entry in takewhile(lambda each: each.frames[0].before.deploying, reversed(entries)):
        if isinstance(entry.order, Ready) and entry.real_dice:
            dice = for_initiative(entry.frames[0].before.scene, {entry.side})
            held += typed(dice, entry.real_dice)
    return held


class OwnDice(TableDice):
    """Each typed face serves the die that it was asked for, and the program rolls the others.

    With `any_target`, the damage is for whoever turns out to be there. `held` faces are only
    recorded, for a later order.
    """

    def __init__(
        self,
        program: CountedDice,
        faces: Typed,
        *,
        any_target: bool = False,
        held: Iterable[tuple[Die, int]] = (),
    ) -> None:
        super().__init__(program, None)
        self._unused, self._any_target = list(faces), any_target
        self.real_dice += [face for _die, face in held]

    def _typed(self, die: Die) -> int | None:
        for index, (asked, face) in enumerate(self._unused):
            alike = (asked.purpose, asked.roll, asked.side) == (die.purpose, die.roll, die.side)
            if alike and (self._any_target or asked.who == die.who):
                del self._unused[index]
                return face
        return None


class KnownRolls(TableDice):
    """The rolls to hit are those that the seat knows of, and the damage is asked for in turn.

    Somebody unseen may give advantage or disadvantage. The program then rolls the other die.
    """

    def __init__(
        self,
        program: CountedDice,
        known: Typed,
        later: Sequence[int | None],
        takes: Callable[[Die], bool] | None = None,
    ) -> None:
        super().__init__(program, later, takes)
        self._known = dict(known)

    def _typed(self, die: Die) -> int | None:
        if die.purpose in ("damage", "critical"):
            return super()._typed(die)
        return self._known.get(die)


@dataclass
class Dealer:
    """Gives one order its dice: the program's, and such typed faces as its seat may enter."""

    fight: Fight
    entries: Sequence[Entry]
    program: CountedDice

    @property
    def _secrets(self) -> bool:
        return self.fight.fog or any(figure.hidden for figure in self.fight.scene.figures)

    def _scene_of(self, role: Role) -> Scene:
        return view_of(self.fight, role.side, person=role.person).scene

    def _foreseen(self, role: Role, attack: Attack | None) -> bool:
        """Whether it is an attack on targets that the seat knows to be there."""
        if attack is None:
            return False
        known, targets = self._scene_of(role).by_mark, (d.target for d in attack.defenders)
        return all(target.mark in known for target in targets if isinstance(target, Figure))

    def own_dice(
        self, role: Role, order: Order, ruling: Ruling, faces: Sequence[int | None]
    ) -> TableDice | None:
        """Asks a player for the seat's own rolls. None where every die can be asked for in turn."""
        program, fight = self.program, self.fight
        if isinstance(order, Ready):
            if len(fight.deploying) > 1:
                own = typed(for_initiative(fight.scene, {role.side}), faces)
                return OwnDice(program, [], held=own)
            held = held_initiative(self.entries)
            # In the open, the last to be ready also enters the faces that nobody else has.
            others = set(fight.scene.sides) - {die.side for die, _n in held}
            sides = {role.side} if fight.fog else others
            return OwnDice(
                program, held + typed(for_initiative(self._scene_of(role), sides), faces)
            )
        attack = ruling.attack
        if attack is None or not isinstance(order, AttackOrder):
            return None
        if self._foreseen(role, attack) and not fight.scene.options.closed_sheets:
            return None
        own, going_on = attack_rolls(attack, faces)
        if going_on:
            own += typed([*for_damage(attack), *for_critical(attack, own)], faces[len(own) :])
        return OwnDice(program, own, any_target=not isinstance(order, AreaFire))

    def dice(self, role: Role, ruling: Ruling, faces: Sequence[int | None] | None) -> TableDice:
        program, fight = self.program, self.fight
        if faces is None and fight.deploying:
            return OwnDice(program, held_initiative(self.entries))
        if faces is None or role.side is None:
            return TableDice(program, faces)
        if isinstance(area := ruling.attack, AreaVerdict) and not ruling.refusal:
            # The program rolls for whoever is inside unseen.
            return OwnDice(program, typed([*for_saves(area), *for_damage(area)], faces))

        attack = None if ruling.refusal else ruling.attack
        single = attack is not None and attack.contest.mode is RollMode.NORMAL

        def takes(die: Die) -> bool:
            unforeseen = single and die.purpose in ("advantage", "disadvantage")
            return die.side in (None, role.side) and not unforeseen

        if self._secrets and not self._foreseen(role, ruling.attack):
            return TableDice(program, faces, takes)
        # To be asked for the damage tells of a hit, and so of a closed value, before it counts.
        closed = role.person and fight.scene.options.closed_sheets and not fight.deploying
        if attack and not (attack.contest.defence_roll or isinstance(attack, ThrowVerdict)):
            own, _going_on = attack_rolls(attack, faces)
            return KnownRolls(program, own, faces[len(own) :], takes if closed else None)
        if closed:
            return TableDice(program, faces, takes, demands_first=True)
        return TableDice(program, faces)
