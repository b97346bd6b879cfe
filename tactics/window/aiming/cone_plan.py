"""Laying a cone: where it points, whom it names, and the panel that lists whom it would hit."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from tactics.engine.check import assess_area
from tactics.engine.commands import AreaFire
from tactics.games.common import carried
from tactics.games.cones import length_to
from tactics.games.reasons import Reason
from tactics.games.verdict import BurstVerdict, Call, Defender
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.system.i18n import _, pgettext
from tactics.window.aiming.caught import figure_row, objects_hit, warn_of
from tactics.window.board.verdict_panel import banner, modifiers
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.widgets import Widgets
from tactics.words import captions, names, reasons


class ConePlan:
    """A cone follows the pointer until a click holds it."""

    def __init__(self, tell: Callable[[str], object]) -> None:
        self._tell = tell
        self.held: Square | None = None
        self.sustained = False
        self._length: Fraction | None = None
        self._named: list[str] = []
        self._kept: tuple[Scene, AreaFire, AreaFire, BurstVerdict] | None = None

    def release(self) -> None:
        self.held, self._length, self._named = None, None, []

    def laid(
        self, scene: Scene, shooter: Figure | None, pointed: Square | None, call: Call
    ) -> tuple[AreaFire, BurstVerdict] | None:
        aim = self.held or pointed
        if shooter is None or aim is None or shooter.body.holds(aim):
            return None
        length = length_to(scene, shooter, aim, self._length)
        sustained = self.sustained and carried(scene, shooter).sustained is not None
        wish = AreaFire(shooter.mark, aim, length, tuple(self._named), sustained, call)
        if not (self._kept and self._kept[0] is scene and self._kept[1] == wish):
            # Whoever has since left the cone, fallen or been removed is no longer named.
            command = replace(wish, targets=())
            for mark in wish.targets:
                if mark in scene.by_mark and not _objection(scene, command, mark):
                    command = replace(command, targets=(*command.targets, mark))
            self._kept = scene, wish, command, assess_area(scene, command)
        return self._kept[2:]

    def toggle(self, scene: Scene, command: AreaFire, mark: str) -> None:
        self.held = command.aim
        if mark in command.targets:
            self._named = [other for other in command.targets if other != mark]
        elif refusal := _objection(scene, command, mark):
            self._tell(reasons.sentence(refusal))
        else:
            self._named = [*command.targets, mark]

    def click(
        self, scene: Scene, laid: tuple[AreaFire, BurstVerdict] | None, square: Square
    ) -> None:
        figure = scene.by_square.get(square)
        if self.held and laid and figure and laid[1].squares[figure.body.slices].any():
            self.toggle(scene, laid[0], figure.mark)
        else:
            self.held, self._length = square, None

    def actions(
        self, scene: Scene, shooter: Figure | None, command: AreaFire | None
    ) -> list[Action]:
        def stretch(by: int) -> None:
            if command:
                step = scene.board.metres_per_square
                self.held, self._length = command.aim, max(step, command.length_m + by * step)

        def sustain() -> None:
            self.sustained = not self.sustained

        able = bool(shooter and carried(scene, shooter).sustained)
        return [
            Action(
                "shorter",
                _("Shorter"),
                partial(stretch, -1),
                "[ <",
                "minus",
                bool(command),
                told=_("Shorter cone"),
            ),
            Action(
                "longer",
                _("Longer"),
                partial(stretch, 1),
                "] >",
                "plus",
                bool(command),
                told=_("Longer cone"),
            ),
            Action(
                "sustained",
                _("Sustained fire"),
                sustain,
                "u",
                enabled=able,
                on=able and self.sustained,
            ),
            Action("release", _("Aim anew"), self.release, "escape", enabled=bool(self.held)),
        ]

    def hint(self) -> str:
        if self.held:
            return _(
                "Click the explicit targets in the cone, then fire. Click the ground to aim anew."
            )
        return _("Move the mouse to aim the cone, and click to hold it.")

    def draw(
        self,
        ui: Widgets,
        column: Column,
        scene: Scene,
        laid: tuple[AreaFire, BurstVerdict],
        strike: Callable[[str], object] | None,
    ) -> None:
        command, burst = laid
        colour = palette.ACCENT if burst.allowed else palette.BLOCKED
        size = _("{metres} m · {squares} squares")
        size = size.format(metres=names.decimal(command.length_m), squares=int(burst.squares.sum()))
        banner(ui, column.take(32, 6), colour, "cone", pgettext("heading", "Area fire"), size)
        stretch = self.actions(scene, burst.shooter, command)[:2]
        for action, rect in zip(stretch, split(column.take(28, 8), 2), strict=True):
            ui.button(action, rect, face="keyed")
        if burst.refusal:
            ui.paragraph(reasons.sentence(burst.refusal), column, 14, palette.BLOCKED)
            return
        warn_of(ui, column, friends_in(burst))
        heading = _("Explicit targets: {named} of {most} · {shots} shots")
        ui.heading(
            heading.format(named=len(command.targets), most=burst.most_targets, shots=burst.shots),
            column,
        )
        # In the scene's order, so that naming a figure does not move its row.
        defenders = {s.target.mark: s for s in burst.defenders if isinstance(s.target, Figure)}
        for figure in scene.figures:
            if figure.mark in defenders:
                self._row(ui, column, scene, laid, defenders[figure.mark], figure)
        if not defenders:
            ui.paragraph(_("Nobody is in the cone."), column, 13, palette.MUTED)
        objects_hit(ui, column, burst)
        modifiers(ui, column, scene, burst, strike)

    def _row(
        self,
        ui: Widgets,
        column: Column,
        scene: Scene,
        laid: tuple[AreaFire, BurstVerdict],
        defender: Defender,
        figure: Figure,
    ) -> None:
        (command, burst), row = laid, column.take(28, 3)
        toggle = partial(self.toggle, scene, command, figure.mark)
        ui.button(
            Action(f"name:{figure.mark}", figure.label, toggle, on=defender.explicit),
            row,
            face="none",
        )
        text = captions.fate(burst, defender)
        ink = palette.ACCENT if defender.explicit else palette.MUTED
        figure_row(ui, row, scene, figure, text, ink, friend=burst.shooter.sides_with(figure))


def _objection(scene: Scene, command: AreaFire, mark: str) -> Reason | None:
    return assess_area(scene, replace(command, targets=(*command.targets, mark))).refusal


def friends_in(burst: BurstVerdict) -> list[Figure]:
    inside = (defender.target for defender in burst.defenders)
    return [f for f in inside if isinstance(f, Figure) and burst.shooter.sides_with(f)]
