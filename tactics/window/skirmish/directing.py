"""The game master runs the fight: its beginning and end, the order of play, and fresh rolls."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tactics.engine.skirmish import commands
from tactics.engine.skirmish.view import View
from tactics.model.figure import Figure
from tactics.referee.roles import GAME_MASTER
from tactics.system.errors import RefusedError
from tactics.system.i18n import _
from tactics.window.board import forms
from tactics.window.board.calls import Calls
from tactics.window.skirmish import initiative
from tactics.window.skirmish.seating import Seating
from tactics.window.skirmish.stage import Stage
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Choose, Message, Option
from tactics.words import names, reasons


class Director:
    def __init__(self, stage: Stage, seating: Seating, calls: Calls) -> None:
        self._stage, self._seating, self._calls = stage, seating, calls
        self._shell, self._referee = stage.shell, stage.referee

    @property
    def _truth(self) -> View:
        return self._referee.view(GAME_MASTER)

    def direct(self, direction: commands.Direction) -> None:
        role = self._stage.role
        try:
            self._referee.submit(GAME_MASTER, commands.Intervene(direction))
        except RefusedError as refused:
            self._shell.toast(str(refused))
        else:
            self._stage.show_latest(role)

    def _if_allowed(self, action: Action, direction: commands.Direction) -> Action:
        refusal = self._referee.judge(GAME_MASTER, commands.Intervene(direction)).refusal
        why_not = reasons.sentence(refusal) if refusal else ""
        return replace(action, enabled=not refusal, why_not=why_not)

    def _rollers(self) -> list[Figure]:
        """People's figures first. On a side's screen, none that would give a secret away."""
        people, mastering = self._seating.people, self._seating.mastering
        able = (f for f in self._truth.scene.figures if f.side and not f.down)
        if self._referee.free and not mastering:
            able = (f for f in able if f.mark in self._stage.known.scene.by_mark)
        shown = (f for f in able if mastering or (f.side in people and not f.hidden))
        return sorted(shown, key=lambda figure: figure.side not in people)

    def _begin(self) -> None:
        def typed(totals: dict[str, int]) -> None:
            self.direct(commands.BeginFight(tuple(totals.items())))

        scene = self._truth.scene
        self._shell.ask(
            initiative.rolls_form(self._shell, scene, self._rollers(), typed, beginning=True)
        )

    def ask_for_rolls(self, only: Figure | None = None, *, beginning: bool = False) -> None:
        def typed(totals: dict[str, int]) -> None:
            if totals:
                self.direct(commands.SetInitiative(initiative.with_totals(self._truth, totals)))

        if figures := [only] if only else self._rollers():
            scene = self._truth.scene
            self._shell.ask(
                initiative.rolls_form(self._shell, scene, figures, typed, beginning=beginning)
            )

    def place(self, mark: str, beside: str, after: bool) -> None:
        order = initiative.placed(self._truth, mark, beside, after=after)
        if [m for m, _total in order] != [
            m for m in dict(self._truth.initiative) if m in dict(order)
        ]:
            self.direct(commands.SetInitiative(order))

    def _delay(self, figure: Figure) -> Action:
        truth, order = self._truth, self._truth.in_order
        active = figure == truth.active
        behind = order if active else order[order.index(figure) + 1 :]
        others = [f for f in behind if f.mark not in truth.acted]

        def chosen(mark: str) -> None:
            if active:
                self.direct(commands.Delay(mark))
            else:
                self.place(figure.mark, mark, True)

        def ask() -> None:
            options = [Option(f.mark, f.label, names.side_name(f.side or "")) for f in others]
            title = _("{who} waits until after…").format(who=figure.label)
            self._shell.ask(Choose(self._shell, title, options, None, chosen))

        action = Action("delay", _("Delay"), ask, icon="pause")
        if not others:
            return replace(action, enabled=False, why_not=_("Nobody else is left to act."))
        return self._if_allowed(
            action, commands.Delay(others[0].mark) if active else commands.Skip(figure.mark)
        )

    def _skip(self, figure: Figure) -> Action:
        skip = commands.Skip(figure.mark)
        action = Action("skip", _("Skip turn"), partial(self.direct, skip), icon="end_turn")
        return self._if_allowed(action, skip)

    def _roll_again(self) -> None:
        def roll(faces: Sequence[int] | None = None) -> None:
            self._seating.rewind(partial(self._referee.roll_again, GAME_MASTER, faces))
            self._stage.show_latest(self._stage.role)

        def go() -> None:
            forms.ask_for_dice(self._shell, roll) if self._calls.real_dice else roll()

        if self._referee.last_roll == len(self._referee.entries) - 1:
            go()
            return
        text = _("The last attack is rolled again, and all that has happened since is taken back.")
        again = Action("ok", _("Roll again"), go, "return")
        self._shell.ask(Message(self._shell, _("Fresh roll"), text, [again]))

    def fresh_roll(self) -> Action:
        able = self._referee.last_roll is not None
        why_not = "" if able else _("Nobody has attacked yet.")
        label = _("Fresh roll")
        return Action(
            "reroll", label, self._roll_again, "ctrl+shift+r", "d20", able, why_not=why_not
        )

    def begin(self) -> Action:
        action = Action("begin", _("Begin the fight"), self._begin, "ctrl+f", "melee")
        return self._if_allowed(action, commands.BeginFight())

    def end(self) -> Action:
        label = _("Free play") if self._referee.result else _("End fight")
        end, told = (
            partial(self.direct, commands.EndFight()),
            _("End the fight, and play on freely"),
        )
        return Action("free", label, end, "ctrl+shift+f", "flag", told=told)

    def of_figure(self, figure: Figure) -> list[Action]:
        if not self._truth.turn or figure not in self._truth.in_order:
            return []
        roll = Action(
            "roll", _("Type its initiative…"), partial(self.ask_for_rolls, figure), "", "d20"
        )
        return [self._delay(figure), self._skip(figure), roll, self.fresh_roll()]

    def of_turn(self) -> list[Action]:
        if (active := self._truth.active) is None:
            return []
        rolls = Action("initiative", _("Initiative"), self.ask_for_rolls, "shift+i", "d20")
        return [rolls, self._delay(active), self._skip(active)]
