"""The real dice that a player is asked for before an order is played.

They follow from what the seat knows alone, so being asked for one gives nothing away.
"""

from collections.abc import Container, Iterable, Sequence
from itertools import takewhile
from typing import TypeAlias

from tactics.engine.execute import name_of
from tactics.engine.skirmish.commands import Ready
from tactics.model.dice import CountedDice, Die, Purpose, RealDice, Roll
from tactics.model.scene import Scene
from tactics.referee.history import Entry, TableDice
from tactics.rules.verdict import Attack

Typed: TypeAlias = list[tuple[Die, int]]


def _each(roll: Roll, purpose: Purpose, who: str, side: str | None = None) -> list[Die]:
    return [Die(roll, number, purpose, who, side) for number in range(1, roll.dice + 1)]


def for_attack(attack: Attack) -> list[Die]:
    """The damage too, whether or not it will be a hit."""
    dice = _each(attack.contest.roll, "attack", attack.shooter.label)
    for defender in attack.defenders:
        if defender.explicit:
            dice += _each(attack.contest.damage_roll, "damage", name_of(defender))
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
