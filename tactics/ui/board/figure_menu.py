"""What the game master can do to a figure with a right click, and its notes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

import pygame

from tactics.engine.commands import Command, PutFigure
from tactics.formats.values import Positive
from tactics.i18n import _
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.ui.board.conditions import ask_for_condition
from tactics.ui.board.viewport import Viewport
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.form import Field, Form
from tactics.ui.toolkit.menu import Menu
from tactics.ui.toolkit.shell import Shell
from tactics.ui.toolkit.widgets import Widgets
from tactics.words import names

_NOTE_LINES = 14


class Bench(Protocol):
    shell: Shell

    @property
    def scene(self) -> Scene: ...

    def do(self, command: Command) -> bool: ...

    def edit(self, figure: Figure) -> None: ...

    def remove(self, figure: Figure) -> None: ...


def _ask_for_amount(bench: Bench, figure: Figure, *, healing: bool) -> None:
    def typed(values: dict[str, Any]) -> None:
        left = figure.health_left + (values["amount"] if healing else -values["amount"])
        wounds = max(0, min(figure.health, figure.health - left))
        bench.do(PutFigure(replace(figure, wounds=wounds)))

    title = _("Heal {who}") if healing else _("Wound {who}")
    note = _("{left} of {health} health is left.").format(
        left=figure.health_left, health=figure.health
    )
    label = _("Health regained") if healing else _("Health lost, whatever the armour")
    fields = [Field("amount", label, 1, Positive, span=4)]
    bench.shell.ask(Form(bench.shell, title.format(who=figure.label), fields, typed, note=note))


def figure_menu(
    bench: Bench,
    figure: Figure,
    pixel: tuple[int, int],
    *,
    first: Sequence[Action] = (),
    turns: Sequence[Action] = (),
) -> Menu:
    def put(changed: Figure) -> None:
        bench.do(PutFigure(changed))

    def lifting(n: int) -> Action:
        had = figure.conditions
        label = _("Remove: {condition}").format(condition=names.keyword(had[n].name))
        cured = replace(figure, conditions=had[:n] + had[n + 1 :])
        return Action(f"lift:{had[n].name}", label, partial(put, cured), icon="close")

    ask = partial(_ask_for_amount, bench, figure)
    afflict = partial(ask_for_condition, bench.shell, bench.scene, figure, put)
    hide = partial(put, replace(figure, hidden=not figure.hidden))
    label, icon = (_("Reveal"), "eye") if figure.hidden else (_("Hide"), "blind")
    state = [
        Action("wound", _("Wound…"), partial(ask, healing=False), "", "fire", not figure.down),
        Action("heal", _("Heal…"), partial(ask, healing=True), "", "heart", figure.wounds > 0),
        Action("condition", _("Set a condition…"), afflict, icon="warning"),
        *map(lifting, range(len(figure.conditions))),
        Action("hide", label, hide, icon=icon),
    ]
    sheet = [
        Action("edit", _("Edit the figure"), lambda: bench.edit(figure), icon="edit"),
        Action("remove", _("Remove the figure"), lambda: bench.remove(figure), icon="remove"),
    ]
    title = f"{figure.label} · {figure.health_left}/{figure.health}"
    return Menu(bench.shell, title, [first, state, turns, sheet], pixel)


def draw_notes(ui: Widgets, board: pygame.Rect, view: Viewport, scene: Scene) -> None:
    """Those of the figure pointed at. Only for a screen that the game master alone sees."""
    figure = scene.by_square.get(view.square) if view.square else None
    if figure is None or not figure.notes.strip():
        return
    lines = [line for text in figure.notes.splitlines() for line in ui.wrap(text, 300, 13)]
    lines[_NOTE_LINES:] = ["…"] * (len(lines) > _NOTE_LINES)
    title = _("Notes on {who}").format(who=figure.label)
    width = min(300, max(ui.width_of(title, 12, True), *(ui.width_of(t, 13) for t in lines))) + 4
    (x, y), size = figure.at, figure.squares
    left, top = (value / ui.scale for value in view.pixel_of((x, y)))
    right = view.pixel_of((x + size, y))[0] / ui.scale
    rect = pygame.Rect(right + 8, top, width + 20, 18 * len(lines) + 34)
    rect = (rect if rect.right < board.right else rect.move_to(right=left - 8)).clamp(board)
    ui.plate(rect, palette.INK, 8, palette.EDGE)
    ui.text(title, (rect.x + 12, rect.y + 16), 12, palette.ACCENT, bold=True, width=width)
    for n, line in enumerate(lines):
        ui.text(line, (rect.x + 12, rect.y + 35 + 18 * n), 13)
