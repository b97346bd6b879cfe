"""A lesson without turns: the tools of preparation, held to the one shot that the step is about."""

from collections.abc import Sequence
from dataclasses import replace

from tactics.engine.commands import AreaFire
from tactics.games import game_of
from tactics.model.figure import Figure
from tactics.model.geometry import Square, centre
from tactics.model.scene import Object
from tactics.picture import palette
from tactics.picture.shapes import Colour
from tactics.present.data import Intent, Preview
from tactics.school.lesson_schema import LessonMove, Step
from tactics.school.practice import Practice
from tactics.system.i18n import _
from tactics.window.editing.placing import DoorTool
from tactics.window.editing.workbench import Workbench
from tactics.window.preparation.post import PreparingPost
from tactics.window.preparation.preparing import PreparingScreen
from tactics.window.skirmish.seat_tool import seat_tools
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


class _HeldPost(PreparingPost):
    def completed(self, intent: Intent) -> Intent:
        """Dragging a bystander must not turn the line on them."""
        return super().completed(replace(intent, at=None) if intent.tool == "aim" else intent)

    def target_actions(self, preview: Preview, next_target: Action) -> list[Action]:
        return [a for a in super().target_actions(preview, next_target) if a.id == "edit_target"]

    def hint(self, intent: Intent, preview: Preview) -> str:
        dragging = _("Drag a figure, or point with the arrows and move it with Shift+arrows.")
        return dragging if intent.tool == "aim" else preview.hint


class LessonShot(PreparingScreen):
    def __init__(self, shell: Shell, step: Step, practice: Practice) -> None:
        super().__init__(shell, practice.referee, _HeldBench(shell, practice))
        self._step, self._practice, self.editing_tools = step, practice, []
        tools = {tool.id: tool for tool in seat_tools(_HeldPost(self))}
        self.aiming, self.area, throwing = tools["aim"], tools["area"], tools["throw"]
        throwing.intent = replace(throwing.intent, tool=f"throw:{practice.grenade}")
        doors = DoorTool(*self.parts)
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
        self.aiming.intent = replace(self.aiming.intent, other=self._practice.blind)
        if cone := self._practice.cone:
            self.area.intent = replace(self.area.intent, held=centre(cone.aim), named=cone.targets)

    def tell_aim(self) -> None:
        """A step's goal may be about where the learner aims."""
        order = self.area.preview.buttons[0].order if self.area.intent.held else None
        self._practice.blind = self.aiming.intent.other
        self._practice.cone = order if isinstance(order, AreaFire) else None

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
