"""The dialogs round a fight: who plays each side, handing the screen over, and the result."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pygame

from tactics.engine.apply import edited
from tactics.engine.skirmish.setup import fightable
from tactics.errors import TacticsError
from tactics.i18n import N_, _, ngettext
from tactics.lab.tally import Record, tally
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.referee.referee import HUMAN, Referee
from tactics.referee.roles import GAME_MASTER
from tactics.rules import games
from tactics.ui.board import forms
from tactics.ui.board.cards import portrait
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.dialogs import Dialog, Message, Option
from tactics.ui.toolkit.form import Field, Form
from tactics.ui.toolkit.shell import Page, Shell
from tactics.ui.toolkit.widgets import Widgets
from tactics.words import fights, names

PLAYERS = {
    HUMAN: N_("A person"),
    "random": N_("Computer: random"),
    "greedy": N_("Computer: greedy"),
    "tactical": N_("Computer: tactical"),
}


def muster_dialog(shell: Shell, scene: Scene, start: Callable[[Referee], object]) -> Page:
    try:
        ready = fightable(scene)
    except TacticsError as error:
        return Message(shell, _("This scene cannot be fought"), names.capital(str(error)))
    players = [Option(key, _(name)) for key, name in PLAYERS.items()]
    fields = [
        Field(
            f"side{n}",
            f"{names.side_title(side)}: {fights.aims(ready, side)}",
            "tactical" if n else HUMAN,
            options=players,
            span=4,
        )
        for n, side in enumerate(ready.sides)
    ]
    rules = [Option(key, _(game.name)) for key, game in games().items()]
    fields.append(Field("rules", _("Rules"), scene.rules, options=rules, span=2))
    fields.append(Field("fog", _("Fog of war"), scene.mission.fog, span=2))

    def chosen(values: dict[str, Any]) -> None:
        played = edited(scene, replace(forms.settings(scene), rules=values["rules"]))
        who = {side: values[f"side{n}"] for n, side in enumerate(ready.sides)}
        start(Referee(played, who, secrets.randbits(32), fog=values["fog"]))

    title = names.scenario_text(scene.title) or _("Skirmish")
    return Form(
        shell, title, fields, chosen, note=names.scenario_text(scene.description), verb=_("Fight")
    )


class Curtain(Page):
    """Covers the whole window while two people change seats."""

    def __init__(self, shell: Shell, scene: Scene, side: str, lifted: Callable[[], object]) -> None:
        self.shell, self._scene, self.side, self._lifted = shell, scene, side, lifted

    def _lift(self) -> None:
        self.shell.dismiss(self)
        self._lifted()

    def actions(self) -> list[Action]:
        label = _("I am {side}").format(side=names.side_name(self.side))
        return [Action("ok", label, self._lift, "return space")]

    def draw(self, ui: Widgets) -> None:
        ui.surface.fill(palette.BACKDROP)
        x, y = ui.rect.center
        ui.icon("swap", (x, y - 110), 64, palette.side_colour(self._scene, self.side))
        title = _("Hand the screen to {side}").format(side=names.side_name(self.side))
        ui.text(title, (x, y - 40), 28, bold=True, anchor="center", width=ui.rect.width - 40)
        ui.text(_("Everybody else, look away."), (x, y), 15, palette.MUTED, anchor="center")
        ui.button(self.actions()[0], pygame.Rect(x - 130, y + 40, 260, 44), "primary", "keyed")


def _fate(record: Record) -> str:
    figure = record.figure
    if record.escaped or figure.down:
        return _("got away") if record.escaped else _("down")
    return f"{figure.health_left}/{figure.health}"


class ResultDialog(Dialog):
    def __init__(self, shell: Shell, referee: Referee, more: Sequence[Action]) -> None:
        fight = referee.view(GAME_MASTER)
        assert fight.result is not None
        super().__init__(shell, fights.winner(fight.result))
        rounds = ngettext("It took {n} round.", "It took {n} rounds.", fight.round)
        self.text = f"{fights.ending(fight.result)} {rounds.format(n=fight.round)}"
        self._scene, self._records, self._more = fight.scene, tally(referee), more

    def actions(self) -> list[Action]:
        more = [replace(action, run=self.closing(action.run)) for action in self._more]
        return [Action("cancel", _("See the board"), self.close, "escape"), *more]

    def draw(self, ui: Widgets) -> None:
        body = self.box(ui, 880, 66 + 32 * len(self._records))

        def cells(
            row: pygame.Rect, texts: Sequence[object], size: int, ink: tuple[int, int, int]
        ) -> None:
            for n, text in enumerate(texts):
                ui.text(
                    str(text),
                    (row.x + 380 + n * 110, row.centery),
                    size,
                    ink,
                    anchor="midright",
                    width=106,
                )

        with ui.scrolling("summary", body) as column:
            ui.paragraph(self.text, column, 15, gap=14)
            heads = (_("Attacks"), _("Hits"), _("Damage"), _("Downed"), _("Health"))
            cells(column.take(26), heads, 12, palette.MUTED)
            for record in self._records:
                row, figure = column.take(30, 2), record.figure
                ui.plate(row, palette.faded(palette.side_colour(self._scene, figure.side), 36), 6)
                portrait(ui, self._scene, figure, (row.x + 18, row.centery), 26)
                who = f"{figure.label} · {names.side_name(figure.side or '')}"
                ui.text(who, (row.x + 38, row.centery), 14, width=200)
                figures = (record.attacks, record.hits, record.damage, record.downed, _fate(record))
                cells(row, figures, 14, palette.TEXT)
        self.footer(ui, body)
