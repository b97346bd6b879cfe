"""A person's place at the board: its presenter, and the way that its orders go in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from tactics.engine.skirmish import commands
from tactics.engine.skirmish.view import View
from tactics.games.verdict import BurstVerdict, Verdict
from tactics.model.figure import Figure
from tactics.model.geometry import Point, square_at
from tactics.model.scene import Scene
from tactics.picture import fights as shapes
from tactics.picture.shapes import Layer
from tactics.picture.view import Picture
from tactics.present.data import Intent, Preview
from tactics.present.presenter import Presenter
from tactics.referee.roles import Role
from tactics.system.errors import RefusedError
from tactics.system.i18n import _, language
from tactics.window.board import forms
from tactics.window.board.calls import Calls
from tactics.window.board.tool import Tool
from tactics.window.skirmish.stage import Stage
from tactics.window.toolkit.actions import Action


class Post:
    def __init__(self, stage: Stage, calls: Calls) -> None:
        self.stage, self._calls, self.shell = stage, calls, stage.shell
        self.drags = Tool()  # gets the drags that the presenter has no use for
        self.end_turn: Callable[[], object] = partial(self.give, commands.EndTurn())
        self.ending: Callable[[], bool] = lambda: False  # whether the turn is about to, by itself
        self.dismissed: object = None  # what happened since the last turn, once it is read
        self._picked: str | None = None
        self._meant_for: object = None
        self._presenters = lru_cache(4)(self._presenter)
        self._shading: tuple[Layer, Layer, Layer] = (), (), ()

    def _presenter(self, role: Role, *facts: object) -> Presenter:
        """`facts` only tell the cache what the presenter depends on."""
        return Presenter(self.stage.referee, role, self.picked, self.scene_instead)

    def presenter(self, role: Role | None = None) -> Presenter:
        role = role or self.stage.role
        view = self.stage.referee.view(role)
        return self._presenters(role, view, self.picked, id(self.scene_instead), language())

    @property
    def scene_instead(self) -> Scene | None:
        return None

    @property
    def picked(self) -> str | None:
        """Until somebody is, the first figure that the computer does not play."""
        if self._picked is None:
            figures, computers = self.stage.truth.figures, self.stage.referee.computers
            return next((f.mark for f in figures if f.side and f.side not in computers), None)
        return self._picked

    @property
    def mastering(self) -> bool:
        return self.stage.referee.mastered

    @property
    def calls(self) -> Calls | None:
        return self._calls if self.mastering else None

    @property
    def known(self) -> View:
        return self.presenter().view

    @property
    def walker(self) -> Figure | None:
        """In free play, the figure that takes the orders."""
        return self.presenter().figure if self.stage.referee.free else None

    def pick(self, mark: str) -> bool:
        seat = self.presenter()
        if able := seat.picking and any(figure.mark == mark for figure in seat.own):
            self._picked = mark
        return able

    def figure_actions(self) -> list[Action]:
        """On the card of whoever takes the orders."""
        seat = self.presenter()
        marks = [figure.mark for figure in seat.own]
        if not (seat.picking and seat.figure):
            return []
        pick = partial(self.pick, marks[(marks.index(seat.figure.mark) + 1) % len(marks)])
        return [Action("next", _("Next figure"), pick, "j", "next", len(marks) > 1)]

    def target_actions(self, preview: Preview, next_target: Action) -> list[Action]:
        return [next_target]

    def completed(self, intent: Intent) -> Intent:
        """With what the place itself remembers."""
        return intent

    def note(self, intent: Intent) -> None:
        """A tool is now being used like this."""

    def other_click(self, intent: Intent, point: Point) -> Intent:
        """It keeps the aim on a figure, without firing."""
        there = self.known.scene.by_square.get(square_at(point))
        return replace(intent, held=None, target=there.mark if there else None)

    def hint(self, intent: Intent, preview: Preview) -> str:
        if not self.ending():
            return preview.hint
        undoable = self.stage.referee.can_undo(self.stage.role)
        return _("The turn is ending. Ctrl+Z takes the order back.") if undoable else ""

    def compose(
        self, scene: Scene, preview: Preview, attack: Verdict | BurstVerdict | None
    ) -> Picture:
        stage, who = self.stage, preview.field_of
        own = stage.composer.field(scene, who) if who else preview.shading
        fog = shapes.fog(stage.known)
        if self._shading[0] is not own or self._shading[1] is not fog:  # the painter keeps a layer
            self._shading = own, fog, (*own, *fog)
        return stage.picture(attack, self._shading[2])

    def give(self, order: commands.Order, faces: Sequence[int] | None = None) -> None:
        """An order that waited for typed dice is dropped if a seat has played meanwhile."""
        role, referee = self.stage.role, self.stage.referee
        if faces and self._meant_for != referee.entries[-1:]:
            self.shell.toast(_("The board has changed. Look again, and choose anew."))
            return
        try:
            referee.submit(role, order, faces)
        except RefusedError as refused:
            self.shell.toast(str(refused))
        else:
            self._calls.next_shot()
            self.stage.show_latest(role)

    def order(self, order: commands.Order) -> None:
        self._meant_for = self.stage.referee.entries[-1:]
        if self._calls.real_dice and not isinstance(order, commands.Ready):  # that has its own form
            forms.ask_for_dice(self.shell, partial(self.give, order))
        else:
            self.give(order)
