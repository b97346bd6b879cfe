"""The dialogs round a fight: who plays each side, and handing the screen over."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import pygame

from tactics.engine.apply import edited
from tactics.engine.commands import ChangeFigures
from tactics.engine.skirmish.setup import fightable
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.referee.referee import HUMAN, Referee
from tactics.system import settings
from tactics.system.errors import TacticsError
from tactics.system.i18n import N_, _
from tactics.window.board import forms
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Message, Option
from tactics.window.toolkit.form import Field, Form
from tactics.window.toolkit.shell import Page, Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights, names

PLAYERS = {
    HUMAN: N_("A person"),
    "easy": N_("Computer: easy"),
    "medium": N_("Computer: medium"),
    "tactical": N_("Computer: hard"),
    "random": N_("Sparring: random"),
    "greedy": N_("Sparring: greedy"),
    "camper": N_("Sparring: camper"),
    "lurker": N_("Sparring: lurker"),
    "peeker": N_("Sparring: peeker"),
    "stalker": N_("Sparring: stalker"),
    "rusher": N_("Sparring: rusher"),
    "holder": N_("Sparring: holder"),
    "bomber": N_("Sparring: bomber"),
    "ambusher": N_("Sparring: ambusher"),
    "mixer": N_("Sparring: mixer"),
}
_STRENGTHS = {
    "easy": N_("Shoots the nearest, and ignores your fire."),
    "medium": N_("A little rash, and late for the objective."),
    "tactical": N_("Plays as well as it can."),
}
_HABITS = {
    "random": N_("Gives any legal order."),
    "greedy": N_("Takes the best shot, or walks straight on."),
    "camper": N_("Never moves: shoots when it can, and otherwise watches."),
    "lurker": N_("A camper who steps out for a shot."),
    "peeker": N_("Shoots and steps back."),
    "stalker": N_("Advances with an action in hand."),
    "rusher": N_("Runs for the objective."),
    "holder": N_("Takes the zone, and holds it from cover."),
    "bomber": N_("Throws at every bunch."),
    "ambusher": N_("Waits beside the zone."),
    "mixer": N_("Holds, throws or waits, at random."),
}


def player_options() -> list[Option]:
    notes = _STRENGTHS | _HABITS
    return [
        Option(key, _(name), _(notes[key]) if key in notes else "") for key, name in PLAYERS.items()
    ]


def _player_field(key: str, label: str, player: str) -> Field:
    """A saved fight may name a bot."""
    options = [option for option in player_options() if option.value not in _HABITS]
    rare = [option for option in player_options() if option.value in _HABITS]
    if player not in PLAYERS:
        rare.append(Option(player, player))
    return Field(key, label, player, options=options, span=4, more=(_("Sparring partner"), rare))


class _PlayersForm(Form):
    width = 820


def players_form(shell: Shell, referee: Referee, done: Callable[[dict[str, str]], object]) -> Form:
    sides = {f"side{n}": side for n, side in enumerate(referee.sides)}
    fields = [
        _player_field(key, names.side_title(side), referee.players.get(side, HUMAN))
        for key, side in sides.items()
    ]

    def chosen(values: dict[str, Any]) -> None:
        done({side: values[key] for key, side in sides.items()})

    note = _("In game master mode you give the orders for every side that a person plays.")
    return _PlayersForm(shell, _("Who plays each side"), fields, chosen, note=note)


def setup_dialog(
    shell: Shell, scene: Scene, start: Callable[[Referee, bool], object], *, free: bool = False
) -> Page:
    """`start` is also told whether initiative is typed. `free` play is what Enter then begins."""
    ready, note, problem = fightable(scene, free=True), names.scenario_text(scene.description), ""
    try:
        fightable(scene)
    except TacticsError as error:
        problem, free = names.capital(str(error)), True
        note = f"{problem} {_('Free play can begin all the same.')}"
    if not scene.figures:
        return Message(shell, _("This scene cannot be fought"), problem)
    fields = [
        _player_field(
            f"side{n}",
            f"{names.side_title(side)}: {fights.aims(ready, side)}",
            "tactical" if n else HUMAN,
        )
        for n, side in enumerate(ready.sides)
    ]
    fields = [replace(field, kept=True) for field in fields]
    fields += [
        forms.rules_field(scene),
        Field("fog", _("Fog of war"), scene.mission.fog, span=2),
        Field("explore", _("Exploring (with fog)"), scene.mission.explore, span=2),
        Field("closed_sheets", _("Closed sheets"), scene.options.closed_sheets, span=2),
        Field("real_dice", _("Real dice"), settings.current().real_dice, span=2),
    ]
    if not problem:
        typed = _("Type the rolls for initiative")
        fields.append(Field("initiative", typed, False, span=2, kept=True))

    def chosen(values: dict[str, Any], free: bool = free) -> None:
        forms.ask_about_weapons(shell, scene, values["rules"], partial(begin, values, free))

    def begin(values: dict[str, Any], free: bool, first: list[ChangeFigures]) -> None:
        played = reduce(edited, first, scene)
        played = edited(played, replace(forms.configuration(scene), rules=values["rules"]))
        played = replace(
            played,
            mission=replace(played.mission, explore=values["explore"]),
            options=replace(played.options, closed_sheets=values["closed_sheets"]),
        )
        who = {side: values[f"side{n}"] for n, side in enumerate(ready.sides)}
        settings.change(real_dice=values["real_dice"])
        referee = Referee(played, who, secrets.randbits(32), fog=values["fog"], free=free)
        start(referee, values.get("initiative", False))

    title = names.scenario_text(scene.title) or _("Skirmish")
    verbs = {False: _("Fight"), True: _("Free play")}
    other = Action(
        "fight" if free else "free",
        verbs[not free],
        lambda: chosen(form.values, not free),
        "ctrl+f" if free else "ctrl+shift+f",
    )
    extra = [] if problem else [other]
    form: Form = _PlayersForm(
        shell, title, fields, chosen, note=note, extra=extra, verb=verbs[free]
    )
    return form


class HandOver(Page):
    """Covers the whole window while two people change seats."""

    def __init__(
        self, shell: Shell, scene: Scene, sides: Sequence[str], lifted: Callable[[str], object]
    ) -> None:
        self.shell, self._scene, self._sides, self._lifted = shell, scene, sides, lifted
        self.side = sides[0]

    def _lift(self, side: str) -> None:
        self.shell.dismiss(self)
        self._lifted(side)

    def actions(self) -> list[Action]:
        return [
            Action(
                f"seat:{side}" if n else "ok",
                _("I am {side}").format(side=names.side_name(side)),
                partial(self._lift, side),
                "" if n else "return space",
            )
            for n, side in enumerate(self._sides)
        ]

    def draw(self, ui: Widgets) -> None:
        ui.surface.fill(palette.BACKDROP)
        x, y = ui.rect.center
        ui.icon("swap", (x, y - 110), 64, palette.side_colour(self._scene, self.side))
        title = _("Hand the screen to {side}").format(side=names.side_name(self.side))
        title = _("Who sits at the screen?") if self._sides[1:] else title
        ui.text(title, (x, y - 40), 28, bold=True, anchor="center", width=ui.rect.width - 40)
        ui.text(_("Everybody else, look away."), (x, y), 15, palette.MUTED, anchor="center")
        with ui.scrolling("seats", pygame.Rect(x - 130, y + 40, 260, y - 50)) as column:
            for action in self.actions():
                ui.button(
                    action, column.take(44, 8), "primary" if action.keys else "plain", "keyed"
                )
