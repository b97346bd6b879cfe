"""A lesson on the range: its tools, held to the one shot that the step is about."""

from collections.abc import Sequence
from dataclasses import replace

import pygame

from tactics.engine.commands import AreaFire
from tactics.i18n import _
from tactics.model.figure import Figure
from tactics.model.geometry import Point, Square
from tactics.model.scene import Object
from tactics.picture import palette
from tactics.picture.shapes import Colour
from tactics.rules import game_of
from tactics.school.lesson_schema import LessonMove
from tactics.school.practice import Practice
from tactics.ui.editing.placing import Doors
from tactics.ui.editing.workbench import Workbench
from tactics.ui.range.aiming import Aiming
from tactics.ui.range.area import AreaFiring
from tactics.ui.range.table_screen import TableScreen
from tactics.ui.school.lesson_guide import Guide
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.shell import Shell
from tactics.ui.toolkit.widgets import Widgets
from tactics.words import log


class _HeldTable(Workbench):
    def __init__(self, shell: Shell, practice: Practice) -> None:
        super().__init__(shell, practice.history)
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

    def hint(self) -> str:
        if self.walk:
            return super().hint()
        return _("Drag a figure, or point with the arrows and move it with Shift+arrows.")


class RangeLesson(TableScreen):
    tab = "school"

    def __init__(self, guide: Guide) -> None:
        super().__init__(guide.shell)
        self.guide, self.bench = guide, _HeldTable(guide.shell, guide.practice)
        parts = (self.bench, self.view, self.composer)
        self.aiming, self.area = _HeldAiming(*parts), AreaFiring(*parts)
        known = {tool.id: tool for tool in (self.aiming, self.area, Doors(*parts))}
        self.tools = [known[name] for name in dict.fromkeys(guide.step.tools or ["aim"])]
        self.tool = self.tools[0]
        self._take_aim()

    @property
    def title(self) -> str:
        return self.guide.lesson.title

    def home_square(self) -> Square:
        """On the figure that is to be moved."""
        moved = [move.figure for move in self.guide.step.solution if move.figure]
        figure = self.scene.by_mark.get(moved[0]) if moved else None
        return figure.at if figure else super().home_square()

    def _take_aim(self) -> None:
        """As the setup or the solution has it."""
        practice, plan = self.guide.practice, self.area.plan
        self.aiming.blind = practice.blind
        if cone := practice.cone:
            plan.release()
            plan.held = cone.aim
            for n, mark in enumerate(cone.targets):
                plan.toggle(self.scene, replace(cone, targets=cone.targets[:n]), mark)

    def _held_cone(self) -> AreaFire | None:
        laid = self.area.laid if self.area.plan.held else None
        return laid[0] if laid else None

    def _play(self, move: LessonMove) -> None:
        if command := self.guide.practice.prepare(move):
            self.bench.do(command)
        self._take_aim()

    def advance(self, seconds: float) -> bool:
        guide, practice = self.guide, self.guide.practice
        shown = guide.show(seconds, self._play)
        practice.blind, practice.cone = self.aiming.blind, self._held_cone()
        guide.judge()
        return super().advance(seconds) or shown

    def handle(self, event: pygame.Event) -> None:
        if not self.guide.showing:
            super().handle(event)

    def bar(self) -> tuple[list[Action], list[Action]]:
        home, browse, helping = self.shell.common()
        history = self.guide.practice.history
        undo = Action("undo", _("Undo"), history.undo, "ctrl+z", "undo", bool(history.done))
        return [home, browse, undo], [*self.view.actions(), helping]

    def actions(self) -> list[Action]:
        own = super().actions()
        return own and self.guide.actions() + own * (not self.guide.showing)

    def action_groups(self) -> dict[str, list[Action]]:
        return {_("Lesson"): self.guide.actions(), **super().action_groups()}

    def log(self) -> Sequence[tuple[str, Colour]]:
        done = self.guide.practice.history.done
        rules = _("Rules: {game}").format(game=_(game_of(self.scene).name))
        lines = [line for entry in done for line in log.lines(entry.before, entry.event)]
        return [(line, palette.MUTED) for line in (rules, *lines)]

    def draw(self, ui: Widgets) -> None:
        self.guide.measure(ui, large=self.presenting)
        super().draw(ui)

    @property
    def strip_height(self) -> int:
        return self.guide.height

    def strip(self, ui: Widgets, rect: pygame.Rect) -> None:
        self.guide.draw(ui, rect)
