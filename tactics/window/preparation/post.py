"""The game master's place while preparing: the workbench remembers who aims at whom."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tactics.engine.commands import Command, Fire, Pin
from tactics.engine.skirmish.commands import Intervene, Order
from tactics.games.verdict import BurstVerdict, Shot, Verdict
from tactics.model.board import Spot
from tactics.model.figure import Figure
from tactics.model.geometry import Point
from tactics.model.scene import Scene
from tactics.picture.view import Picture
from tactics.present.data import Intent, Preview
from tactics.present.shooting import expectation
from tactics.system.i18n import _
from tactics.window.editing.tool import EditingTool
from tactics.window.skirmish.post import Post
from tactics.window.skirmish.table import TableScreen
from tactics.window.toolkit.actions import Action


class _Dragging(EditingTool):
    def grabs(self, point: Point) -> bool:
        """Whoever is dragged is aimed at, so that the line follows."""
        bench, figure = self.bench, self.bench.figure_at(point)
        if figure and figure is not bench.shooter:
            (bench.aim_at if bench.shooter else bench.select)(figure)
        return super().grabs(point)


class PreparingPost(Post):
    def __init__(self, screen: TableScreen) -> None:
        super().__init__(screen, screen.calls)
        self.bench, self.drags = screen.bench, _Dragging(*screen.parts)

    @property
    def scene_instead(self) -> Scene:
        return self.bench.scene

    @property
    def picked(self) -> str | None:
        return shooter.mark if (shooter := self.bench.shooter) else None

    def pick(self, mark: str) -> bool:
        self.bench.select(self.bench.scene.by_mark[mark])
        return True

    def figure_actions(self) -> list[Action]:
        return self.bench.shooter_actions()

    def _pin(self, shot: Shot | None) -> None:
        if pinned := shot and expectation(self.bench.scene, shot):
            self.bench.do(Pin(pinned))
        else:
            self.shell.toast(_("Only a shot at a square can be pinned."))

    def _swap(self, other: Figure | None) -> None:
        if other:
            self.bench.aim_at(other)
            self.bench.select(other)

    def target_actions(self, preview: Preview, next_target: Action) -> list[Action]:
        shot, other = preview.shot, self.bench.scene.by_mark.get(getattr(preview.about, "mark", ""))
        edit = partial(self.bench.edit, other)
        return [
            Action(
                "pin", _("Pin as an expectation"), partial(self._pin, shot), "k", "pin", bool(shot)
            ),
            Action("swap", _("Swap the two"), partial(self._swap, other), "x", "swap", bool(other)),
            Action("edit_target", _("Edit the target"), edit, "shift+e", "edit", bool(other)),
            next_target,
        ]

    @property
    def _target(self) -> str | Spot | None:
        target = self.bench.target
        return target.mark if isinstance(target, Figure) else target.spot if target else None

    def _aim_at(self, target: str | Spot | None) -> None:
        scene = self.bench.scene
        if isinstance(target, str):
            self.bench.aim_at(scene.by_mark.get(target))
        else:
            self.bench.aim_at(scene.object_at(target) if target else None)

    def completed(self, intent: Intent) -> Intent:
        return replace(intent, target=self._target, at=None if self.bench.preview else intent.at)

    def note(self, intent: Intent) -> None:
        if intent.target != self._target:
            self._aim_at(intent.target)

    def other_click(self, intent: Intent, point: Point) -> Intent:
        self.drags.other_click(point)
        return self.completed(replace(intent, held=None))

    def compose(
        self, scene: Scene, preview: Preview, attack: Verdict | BurstVerdict | None
    ) -> Picture:
        shooter, shading = preview.field_of, None if preview.field_of else preview.shading
        return self.stage.composer.compose(
            scene, shooter or self.bench.shooter, attack, shading=shading
        )

    def give(self, order: Order, faces: Sequence[int] | None = None) -> None:
        command = order.edit if isinstance(order, Intervene) else order
        assert isinstance(command, Command)
        if isinstance(command, Fire):
            self._aim_at(command.target)
        self.bench.do(command, faces)
