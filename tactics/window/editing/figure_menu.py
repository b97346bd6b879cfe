"""What the game master can do to figures with a right click, and their notes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pygame

from tactics.engine.commands import ChangeFigures, PutFigure
from tactics.formats.values import Positive
from tactics.model.figure import Figure
from tactics.model.kit import Condition
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.system.i18n import _, ngettext
from tactics.window.board import forms
from tactics.window.board.conditions import ask_for_condition, with_condition
from tactics.window.board.viewport import Viewport
from tactics.window.editing.workbench import Workbench
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Choose
from tactics.window.toolkit.form import Field, Form
from tactics.window.toolkit.menu import Menu
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names

_NOTE_LINES = 14


class _Chosen:
    """The figures that a menu is about. Whatever it does to them is one step."""

    def __init__(self, bench: Workbench, figures: Sequence[Figure]) -> None:
        self._bench, self._shell, self._figures = bench, bench.shell, figures
        several = ngettext("{n} figure", "{n} figures", len(figures)).format(n=len(figures))
        self.who = several if figures[1:] else figures[0].label

    def _change(self, change: Callable[[Figure], Figure]) -> None:
        changed = tuple(new for old in self._figures if (new := change(old)) != old)
        if changed:
            self._bench.do(ChangeFigures(changed) if changed[1:] else PutFigure(changed[0]))

    def _ask_for_amount(self, *, healing: bool) -> None:
        def typed(values: dict[str, Any]) -> None:
            more = -values["amount"] if healing else values["amount"]
            self._change(lambda f: replace(f, wounds=max(0, min(f.health, f.wounds + more))))

        first, *others = self._figures
        note = _("{left} of {health} health is left.")
        note = note.format(left=first.health_left, health=first.health)
        if others:
            note = _("The amount counts for each of them.")
        title = _("Heal {who}") if healing else _("Wound {who}")
        label = _("Health regained") if healing else _("Health lost, whatever the armour")
        fields = [Field("amount", label, 1, Positive, span=4)]
        self._shell.ask(Form(self._shell, title.format(who=self.who), fields, typed, note=note))

    def health(self) -> list[Action]:
        wound, heal = (partial(self._ask_for_amount, healing=each) for each in (False, True))
        return [
            Action("wound", _("Wound…"), wound, "", "fire", not all(f.down for f in self._figures)),
            Action("heal", _("Heal…"), heal, "", "heart", any(f.wounds for f in self._figures)),
        ]

    def conditions(self) -> list[Action]:
        def afflict(new: Condition) -> None:
            self._change(lambda figure: with_condition(figure, new))

        def lifting(name: str) -> Action:
            def cured(f: Figure) -> Figure:
                return replace(f, conditions=tuple(c for c in f.conditions if c.name != name))

            label = _("Remove: {condition}").format(condition=names.keyword(name))
            return Action(f"lift:{name}", label, partial(self._change, cured), icon="close")

        ask = partial(ask_for_condition, self._shell, self._bench.scene, self.who, afflict)
        had = dict.fromkeys(each.name for figure in self._figures for each in figure.conditions)
        return [Action("condition", _("Set a condition…"), ask, icon="warning"), *map(lifting, had)]

    def hiding(self) -> list[Action]:
        """Both ways, if only some of them are hidden."""
        hide, reveal = (partial(self._change, partial(replace, hidden=h)) for h in (True, False))
        actions = []
        if not all(figure.hidden for figure in self._figures):
            actions.append(Action("hide", _("Hide"), hide, icon="blind"))
        if any(figure.hidden for figure in self._figures):
            actions.append(Action("reveal" if actions else "hide", _("Reveal"), reveal, icon="eye"))
        return actions

    def side(self) -> Action:
        def chosen(side: str | None) -> None:
            self._change(partial(replace, side=side))

        def ask() -> None:
            options, now = forms.sides(self._bench.scene), self._figures[0].side
            self._shell.ask(Choose(self._shell, _("Side"), options, now, chosen))

        return Action("side", _("Side") + "…", ask, icon="flag")


def figure_menu(
    bench: Workbench,
    figure: Figure,
    pixel: tuple[int, int],
    *,
    selected: Sequence[Figure] = (),
    first: Sequence[Action] = (),
    turns: Sequence[Action] = (),
) -> Menu:
    """For one of several `selected` figures, it offers what can be done to them all."""
    several = figure in selected and len(selected) > 1
    chosen = _Chosen(bench, selected if several else [figure])
    state = [*chosen.health(), *chosen.conditions(), *chosen.hiding()]
    if several:
        remove = partial(bench.do, ChangeFigures(remove=tuple(f.mark for f in selected)))
        sheet = [chosen.side(), Action("remove", _("Remove the selected"), remove, icon="remove")]
        return Menu(bench.shell, chosen.who, [state, sheet], pixel)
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
    if len(lines) > _NOTE_LINES:
        lines[_NOTE_LINES:] = ["…"]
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
