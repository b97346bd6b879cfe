"""The range's screen: its tools and its bar."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame

from tactics.engine.events import Attacked
from tactics.engine.history import History
from tactics.formats import picture_map
from tactics.formats.load import Opened
from tactics.games import game_of, games
from tactics.model.named import Source
from tactics.picture import palette
from tactics.picture.shapes import Colour
from tactics.system.i18n import _, language
from tactics.window.aiming.bursting import Bursting
from tactics.window.aiming.throwing import Throwing
from tactics.window.board import forms
from tactics.window.board.figure_menu import draw_notes
from tactics.window.editing.gridding import Gridding
from tactics.window.editing.gridding_forms import shift_grid_form
from tactics.window.editing.painting import Brush, Eraser
from tactics.window.editing.placing import Doors, Lighting, Placing
from tactics.window.editing.ruler import Ruler
from tactics.window.editing.walling import Walling
from tactics.window.editing.workbench import Workbench
from tactics.window.editing.zoning import Zoning
from tactics.window.lab.screen import LabScreen
from tactics.window.range.aiming import Aiming
from tactics.window.range.dropping import offer_uses
from tactics.window.range.menu import offer_menu
from tactics.window.range.open_file import OpenFile
from tactics.window.range.post import RangePost
from tactics.window.range.table_screen import TableScreen
from tactics.window.roster.tool import Casting
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import log, names


class RangeScreen(TableScreen):
    def __init__(self, shell: Shell, opened: Opened) -> None:
        super().__init__(shell)
        self.history = History(opened.scene)
        self.bench = Workbench(shell, self.history)
        self.document = OpenFile(shell, opened, self.history, self.shift_grid)
        parts = (self.bench, self.view, self.composer)
        post = RangePost(*parts)
        self.aiming = self.tool = Aiming(post)
        self.placing = Placing(*parts)
        others = (Doors, Brush, Eraser, Lighting, Walling, Zoning, Ruler)
        self.tools = [
            self.aiming,
            Bursting(post),
            Throwing(post),
            self.placing,
            *(tool(*parts) for tool in others),
        ]
        self.casting = Casting(*parts)
        walling = next(tool for tool in self.tools if isinstance(tool, Walling))
        self.gridding = Gridding(*parts, partial(self.use, walling))
        self.tools += [self.gridding, self.casting]
        if opened.grid and opened.text is None:
            self.tool = self.gridding
            self.gridding.tell(opened.remarks)
        elif not opened.scene.figures:
            empty = not (opened.scene.board.terrain.any() or opened.remarks)
            self.tool = next(t for t in self.tools if isinstance(t, Brush if empty else Placing))
        self._greeted = False
        self.bench.calls.remember_dice()
        self._pointer.menu = partial(offer_menu, self, self.aiming)
        self._log: tuple[object, str, list[tuple[str, Colour]]] | None = None

    @property
    def title(self) -> str:
        return self.document.title + " •" * self.document.unsaved

    @property
    def read_from(self) -> tuple[Source, ...]:
        return *super().read_from, *self.document.read_from

    def caption(self) -> list[str]:
        return self.tool.caption() or [self.document.title]

    def _switch_rules(self) -> None:
        keys = [*games(), *games()]
        self.bench.do(
            replace(forms.settings(self.scene), rules=keys[keys.index(self.scene.rules) + 1])
        )
        self.bench.calls.new_game()

    def _compare(self) -> None:
        self.aiming.comparing = not self.aiming.comparing or self.tool is not self.aiming
        self.use(self.aiming)

    def _rewind(self, step: Callable[[], None]) -> None:
        step()
        self.bench.volley = None

    def _fight(self, free: bool = False) -> None:
        self.shell.muster(replace(self.history.scene, title=self.document.title), free=free)

    def _settings(self) -> None:
        extra = [Action("resize", _("Resize"), self._resize)]
        if self.document.opened.remarks:
            extra.append(Action("report", _("Import report"), self.document.report))
        self.shell.ask(forms.settings_form(self.shell, self.scene, self.bench.do, extra))

    def _resize(self) -> None:
        self.shell.ask(forms.resize_form(self.shell, self.scene, self.bench.insist))

    def shift_grid(self) -> None:
        self.shell.ask(shift_grid_form(self.shell, self.scene, self.bench.insist))

    def _lab(self) -> None:
        scene = replace(self.history.scene, title=self.document.title)
        self.document.catch_up()  # its clock stands still behind the lab
        self.shell.show(LabScreen(self.shell, scene, self))

    def opened(self) -> None:
        if not self._greeted:
            self._greeted = True
            if self.tool is not self.gridding:  # whose panel has the report
                self.document.greet()

    def bar(self) -> tuple[list[Action], list[Action]]:
        history, document = self.history, self.document
        home, browse, helping = self.shell.common()
        rules = _("Rules: {game}").format(game=_(game_of(self.scene).name))
        comparing = self.aiming.comparing and self.tool is self.aiming
        return [
            home,
            browse,
            Action("save", _("Save"), document.save, "ctrl+s", "save"),
            Action("save_as", _("Save as"), document.save_as, "ctrl+shift+s", "save_as"),
            Action(
                "undo",
                _("Undo"),
                partial(self._rewind, history.undo),
                "ctrl+z",
                "undo",
                bool(history.done),
            ),
            Action(
                "redo",
                _("Redo"),
                partial(self._rewind, history.redo),
                "ctrl+y ctrl+shift+z",
                "redo",
                bool(history.undone),
            ),
        ], [
            Action(
                "rules",
                rules,
                self._switch_rules,
                "ctrl+m",
                "rules",
                worded=True,
                told=_("Switch the rules"),
            ),
            Action(
                "compare",
                _("Compare"),
                self._compare,
                "c",
                "compare",
                on=comparing,
                worded=True,
                told=_("Compare the games"),
            ),
            Action(
                "settings",
                _("Scene"),
                self._settings,
                "p",
                "edit",
                worded=True,
                told=_("Scene settings"),
            ),
            Action(
                "fight",
                _("Fight"),
                self._fight,
                "ctrl+f",
                "melee",
                worded=True,
                told=_("Fight it out in turns"),
            ),
            Action(
                "free",
                _("Free play"),
                partial(self._fight, True),
                "ctrl+shift+f",
                "move",
                worded=True,
            ),
            Action("lab", _("Lab"), self._lab, "ctrl+l", "heat", worded=True),
            *self.view.actions(),
            helping,
        ]

    def _with_figures(self, action: Action) -> None:
        """From another tool, it is about the figure pointed at, or else the last one handled."""
        if figure := self.bench.figure_at(self.view.point) or self.bench.handled:
            self.bench.handle(figure)
        self.use(self.placing)
        action.run()

    def _anywhere(self) -> list[Action]:
        def remove() -> None:
            last = None if self.tool is self.placing else self.bench.handled
            self.bench.remove(self.bench.figure_at(self.view.point) or last)

        copying = [] if self.tool is self.placing else self.placing.copying()
        return [
            *(replace(a, run=partial(self._with_figures, a), enabled=True) for a in copying),
            Action("remove", _("Remove the figure"), remove, "delete"),
            Action("back", _("Back to aiming"), partial(self.use, self.aiming), "escape"),
        ]

    def actions(self) -> list[Action]:
        actions = super().actions()
        return actions and actions + self._anywhere()

    def action_groups(self) -> dict[str, list[Action]]:
        left, right = self.buttons()
        tools = {_(tool.label): tool.actions() for tool in self.tools if tool.offered}
        anywhere = self._anywhere()[-2:]  # the rest are listed with the figure tool
        return {
            _("Tools"): self.rail() + anywhere,
            **tools,
            _("Scene"): [*left, *right, *self._logging(), *self._revealing()],
        }

    def gestures(self) -> list[tuple[str, str]]:
        return [
            (_("Point at a figure"), _("See the line, the reason and the odds")),
            (_("Click"), _("Aim at an enemy or an object; take over a friend")),
            (_("Click the ground"), _("Let the target go, and point at any square")),
            (_("Right-click a figure"), _("Shoot with it, wound, heal, hide it")),
            (_("Drag a figure"), _("Move it")),
            (_("Click a modifier"), _("Show its rule")),
            (_("Its ×, Ctrl+1…9"), _("Strike it for one shot")),
            *super().gestures(),
        ]

    def log(self) -> Sequence[tuple[str, Colour]]:
        done = self.history.done
        done = done[:-1] if done and done[-1].event is self.rolling else done
        latest = done[-1] if done else None
        if self._log is None or self._log[0] is not latest or self._log[1] != language():
            lines: list[tuple[str, Colour]] = [
                (line, palette.TEXT if isinstance(entry.event, Attacked) else palette.MUTED)
                for entry in done
                for line in log.lines(entry.before, entry.event)
            ]
            opening = [
                names.scenario_text(self.scene.description),
                _("Every shot is written here, with its sum."),
            ]
            lines[:0] = ((text, palette.MUTED) for text in opening if text)
            self._log = latest, language(), lines
        return self._log[2]

    def advance(self, seconds: float) -> bool:
        changed = self.bench.preview is None and self.document.tick(seconds)
        return super().advance(seconds) or changed

    def draw(self, ui: Widgets) -> None:
        if not self.tool.offered:
            self.use(self.aiming)
        super().draw(ui)

    def overlay(self, ui: Widgets, board: pygame.Rect) -> None:
        if problem := self.document.problem:
            height = 19 * len(ui.wrap(problem, board.width - 40)) + 16
            plate = board.inflate(-16, -16).move_to(height=height)
            ui.plate(plate, palette.INK, 8, palette.BLOCKED)
            ui.paragraph(problem, Column(plate.inflate(-24, -16)))
        if not (self.presenting or self.shell.asking or self.bench.preview):
            draw_notes(ui, board, self.view, self.scene)
        super().overlay(ui, board)

    def leave(self, then: Callable[[], object]) -> None:
        self.document.leave(then)

    def dropped(self, path: Path) -> bool:
        def lay() -> None:
            self.use(self.gridding)
            self.gridding.take(path)

        cast = partial(self.casting.receive, path, self.use)
        if (
            self.tool is self.gridding
            and not self.scene.board.backdrop
            and path.suffix.lower() in picture_map.SUFFIXES
        ):
            lay()
            return True
        return offer_uses(self, path, lay, cast) or cast()

    def rescue(self) -> Path | None:
        return self.document.catch_up()
