"""The game master's hold on the board: edits, the selection, and who is aiming at whom."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from itertools import islice

from tactics.engine.apply import edited
from tactics.engine.check import check_edit
from tactics.engine.commands import (
    ChangeFigures,
    Command,
    Edit,
    PutFigure,
    Refresh,
    RemoveFigure,
)
from tactics.engine.secrecy import for_players
from tactics.engine.skirmish.commands import FreeAttack
from tactics.games import game_of
from tactics.games.common import carried
from tactics.games.verdict import Shot
from tactics.model.board import Spot, Wall
from tactics.model.figure import Figure
from tactics.model.geometry import Point, Square, square_at
from tactics.model.kit import Stowed
from tactics.model.scene import Object, Scene
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER
from tactics.sight.field import field_of_fire
from tactics.sight.nearby import walls_near
from tactics.system.errors import RefusedError
from tactics.system.i18n import _
from tactics.window.board.calls import Calls
from tactics.window.editing.figure_form import FigureForm
from tactics.window.editing.weapon_editor import WeaponEditor
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.shell import Shell

_MOST_SHOTS_TRIED = 200  # or a crowd that is out of sight would be slow to open


def _merged(edited: Figure, then: Figure, now: Figure) -> Figure:
    """An edit of the figure as it was `then`, with all that has happened to it since."""
    keys = (f.name for f in fields(now) if f.init)
    kept = {key: getattr(now, key) for key in keys if getattr(edited, key) == getattr(then, key)}
    wounds = max(0, min(edited.health, edited.wounds + now.wounds - then.wounds))
    return replace(replace(edited, wounds=wounds), **kept)


def _shooters(scene: Scene) -> list[Figure]:
    """Whom a board may open on. In a bare grid it is S, by custom."""
    if (usual := scene.by_mark.get("S")) and not usual.name:
        return [usual]
    return sorted(scene.figures, key=lambda f: f.down or not carried(scene, f).ranged)


def _open_shot(scene: Scene, shooters: list[Figure]) -> tuple[str, str] | None:
    """The marks of the first who can fire at an enemy, and of the nearest such enemy."""
    pairs = (
        (shooter, other)
        for shooter in shooters
        for other in sorted(scene.figures, key=lambda f: math.dist(f.at, shooter.at))
        if not (other is shooter or other.down or shooter.sides_with(other))
    )
    for shooter, other in islice(pairs, _MOST_SHOTS_TRIED):
        if game_of(scene).assess(scene, Shot(shooter, other)).allowed:
            return shooter.mark, other.mark
    return None


class Workbench:
    def __init__(self, shell: Shell, referee: Referee) -> None:
        self.shell, self.referee = shell, referee
        scene = self.truth
        self.done: Callable[[Command], object] = lambda command: None  # told of each that is done
        self.opened_on: Scene | None = None  # by the open form or menu, while seats play on
        self.calls = Calls()
        self.preview: Scene | None = None  # the scene as a drag would leave it
        self.discreet = False  # only while drawing for players: an edit needs the whole scene
        shooters = _shooters(scene)
        self._shooter = shooters[0].mark if shooters else None
        self._target: str | Spot | None = self._pinned_target()
        if not self._target and referee.preparing and (shot := _open_shot(scene, shooters)):
            self._shooter, self._target = shot
        self._target = self._target or next((figure.mark for figure in self.candidates()), None)
        self._handled = self._shooter
        self._selection: set[str] = set()
        self.weapon_editor = WeaponEditor(shell, lambda: self.truth, self.insist)
        self._put_down: dict[str, dict[str, Stowed]] = {}  # by mark: weapons changed for others

    def _pinned_target(self) -> str | None:
        """A scene without sides is a diagram, and opens on the shot that it is about."""
        scene = self.scene
        shots = [e for e in scene.expectations if e.shooter == self._shooter and not scene.sides]
        shots.sort(key=lambda e: (-(e.touches or 0), e.cover == "none"))
        marks = (e.target for e in shots)
        return next(
            (mark for mark in marks if isinstance(mark, str) and mark in scene.by_mark), None
        )

    @property
    def truth(self) -> Scene:
        return self.referee.view(GAME_MASTER).scene

    @property
    def scene(self) -> Scene:
        return self._shown(self.preview or self.truth)

    @property
    def settled(self) -> Scene:
        """As it was before the drag that is under way."""
        return self._shown(self.truth)

    def _shown(self, scene: Scene) -> Scene:
        return for_players(scene) if self.discreet else scene

    @property
    def shooter(self) -> Figure | None:
        return self.scene.by_mark.get(self._shooter or "")

    @property
    def target(self) -> Figure | Object | None:
        """What was last picked to be shot at, if it is still there."""
        scene, target = self.scene, self._target
        if target is None or isinstance(target, str):
            return scene.by_mark.get(target or "") if target != self._shooter else None
        if isinstance(target, Wall):
            return scene.object_at(target) if target in scene.board.walls else None
        return scene.object_at(target) if scene.board.holds(target) else None

    @property
    def handled(self) -> Figure | None:
        """The figure that was last clicked or moved."""
        return self.scene.by_mark.get(self._handled or "")

    @property
    def selected(self) -> list[Figure]:
        return [figure for figure in self.scene.figures if figure.mark in self._selection]

    @property
    def selection(self) -> tuple[str, ...]:
        """The marks of the selected figures, in the scene's order."""
        return tuple(figure.mark for figure in self.selected)

    @selection.setter
    def selection(self, marks: Iterable[str]) -> None:
        self._selection = set(marks)

    def handle(self, figure: Figure) -> None:
        self._handled, self._selection = figure.mark, {figure.mark}

    def select(self, figure: Figure) -> None:
        if figure.mark == self._target:
            self._target = self._shooter
        self._shooter = self._handled = figure.mark

    def aim_at(self, target: Figure | Object | None) -> None:
        key = target.spot if isinstance(target, Object) else target.mark if target else None
        self._target = key
        if isinstance(target, Figure):
            self._handled = target.mark

    def candidates(self) -> list[Figure]:
        """Targets for the shooter: enemies first, then those in sight, then the nearest."""
        if (shooter := self.shooter) is None:
            return []
        seen = [field_of_fire(self.scene.board, square) for square in shooter.body.squares]
        return sorted(
            (figure for figure in self.scene.figures if figure is not shooter and not figure.down),
            key=lambda f: (
                shooter.sides_with(f),
                not any(field[f.body.slices].any() for field in seen),
                math.dist(f.body.middle, shooter.body.middle),
            ),
        )

    def square(self, point: Point | None) -> Square | None:
        return square_at(point) if point and self.scene.board.holds(square_at(point)) else None

    def nearest_square(self, point: Point) -> Square:
        (x, y), board = square_at(point), self.scene.board
        return max(0, min(board.width - 1, x)), max(0, min(board.height - 1, y))

    def figure_at(self, point: Point | None) -> Figure | None:
        return self.scene.by_square.get(square_at(point)) if point else None

    def spots_at(self, point: Point | None, reach: float = 0.2) -> list[Spot]:
        """The thin walls near a point, nearest first, and then its square."""
        square = self.square(point)
        return (
            [*walls_near(self.scene.board, point, reach), *filter(None, [square])] if point else []
        )

    def _up_to_date(self, edited: Figure) -> Figure:
        then = self.opened_on.by_mark.get(edited.mark) if self.opened_on else None
        now = self.truth.by_mark.get(edited.mark)
        return _merged(edited, then, now) if then and now and then != now else edited

    def insist(self, command: Command, faces: Sequence[int] | None = None) -> None:
        """For a form, which shows a refusal itself and stays open."""
        if isinstance(command, PutFigure):
            command = replace(command, figure=self._up_to_date(command.figure))
        elif isinstance(command, ChangeFigures):
            command = replace(command, put=tuple(map(self._up_to_date, command.put)))
        self.referee.command(command, faces)
        self.opened_on = None
        self._put_down = {
            mark: weapons
            for mark, weapons in self._put_down.items()
            if mark in self.truth.by_mark and not isinstance(command, Refresh)
        }
        if isinstance(command, FreeAttack):
            self.calls.next_shot()
        self.done(command)

    def do(self, command: Command, faces: Sequence[int] | None = None) -> bool:
        self.preview = None
        try:
            self.insist(command, faces)
        except RefusedError as refused:
            self.shell.toast(str(refused))
            return False
        return True

    def try_out(self, edit: Edit) -> bool:
        """Show an edit without making it."""
        if check_edit(self.truth, edit):
            return False
        self.preview = edited(self.truth, edit)
        return True

    def remove(self, figure: Figure | None) -> None:
        if figure:
            self.do(RemoveFigure(figure.mark))

    def reload(self) -> None:
        if self.shooter:
            self.do(PutFigure(replace(self.shooter, ammo=None)))

    def edit(self, figure: Figure | None) -> None:
        if figure:
            remove = Action("remove", _("Remove"), lambda: self.remove(figure))
            put_down = self._put_down.setdefault(figure.mark, {})
            self.shell.ask(FigureForm(self.weapon_editor, figure, put_down, [remove]))

    def next_shooter(self) -> None:
        figures = self.scene.figures
        after = figures.index(self.shooter) + 1 if self.shooter else 0
        self.select(figures[after % len(figures)])

    def shooter_actions(self) -> list[Action]:
        shooter = self.shooter
        spent = shooter is not None and shooter.ammo is not None
        return [
            Action("reload", _("Reload"), self.reload, "r", "reload", spent),
            Action(
                "edit",
                _("Edit the shooter"),
                lambda: self.edit(shooter),
                "e",
                "edit",
                bool(shooter),
            ),
            Action(
                "shooter",
                _("Next shooter"),
                self.next_shooter,
                "s",
                "next",
                bool(self.scene.figures),
            ),
        ]
