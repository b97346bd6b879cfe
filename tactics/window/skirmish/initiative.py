"""Typing the players' rolls for initiative, and working out the order that follows."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from tactics.engine.skirmish.view import View
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.system.i18n import _
from tactics.window.toolkit.form import Field, Form, whole
from tactics.window.toolkit.shell import Shell
from tactics.words import names

Ranking: TypeAlias = tuple[tuple[str, int], ...]


def _on_board(view: View) -> list[tuple[str, int]]:
    return [entry for entry in view.initiative if entry[0] in view.scene.by_mark]


def placed(view: View, mark: str, beside: str, *, after: bool) -> Ranking:
    """It takes its new neighbour's total, so that the totals stay in order."""
    order = [entry for entry in _on_board(view) if entry[0] != mark]
    place = list(dict(order)).index(beside)
    order.insert(place + after, (mark, order[place][1]))
    return tuple(order)


def with_totals(view: View, totals: Mapping[str, int]) -> Ranking:
    """The others keep their order. Of equal totals, the higher value goes first."""

    def rank(entry: tuple[str, int]) -> tuple[int, int]:
        return entry[1], view.scene.by_mark[entry[0]].initiative

    order = [entry for entry in _on_board(view) if entry[0] not in totals]
    for new in totals.items():
        lower = (n for n, entry in enumerate(order) if rank(entry) < rank(new))
        order.insert(next(lower, len(order)), new)
    return tuple(order)


def rolls_form(
    shell: Shell,
    scene: Scene,
    figures: Sequence[Figure],
    done: Callable[[dict[str, int]], object],
    *,
    beginning: bool,
) -> Form:
    """`done` gets the totals of those for whom a roll was typed."""
    roll = scene.house.skirmish.initiative_roll
    faces, span = whole(roll.dice, roll.dice * roll.sides), 2 if len(figures) <= 4 else 1
    bonus = {figure.mark: figure.initiative + roll.plus for figure in figures}
    fields = []
    for f in figures:
        label = f"{f.label} ({names.signed(bonus[f.mark])})" if bonus[f.mark] else f.label
        fields.append(Field(f"roll:{f.mark}", label, None, faces, span=span, blank="–"))

    def typed(values: dict[str, Any]) -> None:
        rolled = {mark: values[f"roll:{mark}"] for mark in bonus}
        done({mark: face + bonus[mark] for mark, face in rolled.items() if face is not None})

    dice = roll._replace(plus=0).label
    note = _("Type what the dice show ({dice}); the figure's value is added.").format(dice=dice)
    blank = (
        _("A blank field rolls by itself.") if beginning else _("A blank field keeps its place.")
    )
    verb = _("Begin the fight") if beginning else ""
    return Form(shell, _("Initiative"), fields, typed, note=f"{note} {blank}", verb=verb)
