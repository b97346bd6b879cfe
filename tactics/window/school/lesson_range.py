"""A lesson on the range: its tools, held to the one shot that the step is about."""

from collections.abc import Sequence
from dataclasses import replace

from tactics.games import game_of
from tactics.model.figure import Figure
from tactics.model.geometry import Point, Square
from tactics.model.scene import Object
from tactics.picture import palette
from tactics.picture.shapes import Colour
from tactics.school.lesson_schema import LessonMove, Step
from tactics.school.practice import Practice
from tactics.system.i18n import _
from tactics.window.aiming.bursting import Bursting
from tactics.window.aiming.throwing import Throwing
from tactics.window.editing.placing import Doors
from tactics.window.editing.workbench import Workbench
from tactics.window.range.aiming import Aiming
from tactics.window.range.post import RangePost
from tactics.window.range.preparing import PreparingScreen
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.shell import Shell


class _HeldBench(Workbench):
    def __init__(self, shell: Shell, practice: Practice) -> None:
        super().__init__(shell, practice.referee)
        self._shooter, self._target = practice.shooter, practice.target

    def select(self, figure: Figure) -> None:
        """The step says who shoots."""

    def aim_at(self, target: Figure | Object | None) -> None:
        """And at whom."""

    def shooter_actions(self) -> list[Action]:
        return [action for action in super().shooter_actions() if action.id != "shooter"]


class _HeldAiming(Aiming):
    def pointed_at(self, point: Point | None) -> None:
        """Dragging a bystander must not turn the line on them."""

    def target_actions(self) -> list[Action]:
        return [a for a in super().target_actions() if a.id not in ("pin", "swap", "target")]

    def advice(self) -> str:
        return _("Drag a figure, or point with the arrows and move it with Shift+arrows.")


class LessonRange(PreparingScreen):
    def __init__(self, shell: Shell, step: Step, practice: Practice) -> None:
        super().__init__(shell, practice.referee, _HeldBench(shell, practice))
        self._step, self._practice, self.editing_tools = step, practice, []
        post = RangePost(*self.parts)
        self.aiming, self.area = _HeldAiming(post), Bursting(post)
        throwing = Throwing(post)
        throwing.chosen = practice.grenade or ""
        doors = Doors(*self.parts)
        doors.secrets = False
        known = {tool.id: tool for tool in (self.aiming, self.area, throwing, doors)}
        self.seat_tools = [known[name] for name in dict.fromkeys(step.tools or ["aim"])]
        self.tool = self.chosen = self.seat_tools[0]
        self._take_aim()

    def home_square(self) -> Square:
        """On the figure that is to be moved."""
        moved = [move.figure for move in self._step.solution if move.figure]
        figure = self.scene.by_mark.get(moved[0]) if moved else None
        return figure.at if figure else super().home_square()

    def _take_aim(self) -> None:
        """As the setup or the solution has it."""
        practice, plan = self._practice, self.area.plan
        self.aiming.blind = practice.blind
        if cone := practice.cone:
            plan.release()
            plan.held = cone.aim
            for n, mark in enumerate(cone.targets):
                plan.toggle(self.scene, replace(cone, targets=cone.targets[:n]), mark)

    def tell_aim(self) -> None:
        """A step's goal may be about where the learner aims."""
        laid = self.area.laid if self.area.plan.held else None
        self._practice.blind, self._practice.cone = self.aiming.blind, laid[0] if laid else None

    def play(self, move: LessonMove) -> None:
        if command := self._practice.prepare(move):
            self.bench.do(command)
        self._take_aim()

    def bar(self) -> tuple[list[Action], list[Action]]:
        home, browse, helping = self.shell.common()
        return [home, browse, *self.history()], [*self.view.actions(), helping]

    def log(self) -> Sequence[tuple[str, Colour]]:
        rules = _("Rules: {game}").format(game=_(game_of(self.scene).name))
        return super().log() if self.referee.entries else [(rules, palette.MUTED)]
