"""A scenario in preparation: its tools and its bar."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame

from tactics.engine.apply import edited
from tactics.engine.commands import ChangeFigures, Reread
from tactics.formats import picture_map
from tactics.formats.load import Opened
from tactics.games import game_of
from tactics.lab.changes import Change
from tactics.model.figure import Figure
from tactics.model.named import Source
from tactics.picture import palette
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER
from tactics.system import settings
from tactics.system.i18n import _
from tactics.window.board import forms, game_choice
from tactics.window.editing.gridding import PictureTool
from tactics.window.editing.gridding_forms import shift_grid_form
from tactics.window.editing.painting import Brush
from tactics.window.editing.placing import FigureTool
from tactics.window.editing.zoning import MissionTool
from tactics.window.lab.screen import LabScreen
from tactics.window.preparation.dropping import offer_uses
from tactics.window.preparation.open_file import OpenFile
from tactics.window.preparation.post import PreparingPost
from tactics.window.preparation.preparing import PreparingScreen
from tactics.window.skirmish.master_row import ROW_HEIGHT, button_row
from tactics.window.skirmish.seat_tool import SeatTool, seat_tools
from tactics.window.skirmish.table import TableScreen
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.dialogs import Choose
from tactics.window.toolkit.shell import Shell
from tactics.window.toolkit.widgets import Widgets


class ScenarioScreen(PreparingScreen):
    def __init__(self, shell: Shell, opened: Opened) -> None:
        super().__init__(shell, Referee.preparing_for(opened.scene))
        self.document = OpenFile(self.bench, opened, self.shift_grid)
        tools = seat_tools(PreparingPost(self))
        self.seat_tools = [*tools]
        self.aiming = self.chosen = tools[0]
        self.aiming.key += " 1"  # which in a fight, too, takes up the usual tool
        self.gridding = PictureTool(*self.parts, self._grid_fits)
        self.editing_tools += [MissionTool(*self.parts), self.gridding]
        if opened.grid and opened.text is None:
            self.chosen = self.gridding
            self.gridding.tell(opened.remarks)
            if self.document.asks_for_game:
                self.gridding.choose_game = self.document.choose_game
        elif not opened.scene.figures:
            empty = not (opened.scene.board.terrain.any() or opened.remarks)
            self.chosen = next(
                t for t in self.tools if isinstance(t, Brush if empty else FigureTool)
            )
        self.tool, self._greeted = self.chosen, False
        self._labs = deque[LabScreen](maxlen=4)
        self.calls.remember_dice()

    @property
    def title(self) -> str:
        return self.document.title + (" •" if self.document.unsaved else "")

    @property
    def read_from(self) -> tuple[Source, ...]:
        return *super().read_from, *self.document.read_from

    def _grid_fits(self) -> None:
        if self.gridding.choose_game:
            settings.change(game=self.scene.rules)
            self.gridding.choose_game = None
        asking = next(tool for tool in self.seat_tools if tool.id == "ask")
        label = _("Next: ask about cover")
        self.walling.onward = Action("onward", label, partial(self.use, asking), asking.key)
        self.use(self.walling)

    def _switch_rules(self) -> None:
        options, choose = game_choice.options(), self.document.choose_game
        self.shell.ask(Choose(self.shell, _("Rules"), options, self.scene.rules, choose))

    def _compare(self) -> None:
        if isinstance(self.tool, SeatTool) and self.tool.id == "ask":  # its question stands
            self.tool.swap_comparing()
            return
        self.aiming.compares = not self.aiming.compares or self.tool is not self.aiming
        self.use(self.aiming)

    def _fight(self, free: bool = False) -> None:
        self.shell.set_up_fight(replace(self.truth, title=self.document.title), free=free)

    def _settings(self) -> None:
        extra = [Action("resize", _("Resize"), self._resize)]
        if self.document.opened.remarks:
            extra.append(Action("report", _("Import report"), self.document.report))
        self.shell.ask(forms.settings_form(self.shell, self.scene, self.bench.do, extra))

    def _resize(self) -> None:
        self.shell.ask(forms.resize_form(self.shell, self.scene, self.bench.insist))

    def shift_grid(self) -> None:
        self.shell.ask(shift_grid_form(self.shell, self.scene, self.bench.insist))

    def _lab_for_scene(self) -> LabScreen:
        """The last few are kept, since their games took minutes."""
        self.document.catch_up()  # its clock stands still behind the lab
        scene = replace(self.truth, title=self.document.title)
        lab = next((kept for kept in self._labs if kept.subject == scene), None)
        if lab is None:
            lab = LabScreen(self.shell, scene, self, self._follow, self._unfollow)
            self._labs.append(lab)
        return lab

    def _lab(self) -> None:
        self._lab_for_scene().reopen()

    def _follow(self, change: Change) -> LabScreen:
        """As one step of the history, however many edits it has."""
        self.bench.insist(Reread(change.applied(self.truth), advised=True))
        return self._lab_for_scene()

    def _unfollow(self) -> None:
        self.rewind(self.take_back)
        self.document.catch_up()

    def opened(self) -> None:
        if not self._greeted:
            self._greeted = True
            if self.tool is not self.gridding:  # whose panel has the report
                self.document.greet()

    def bar(self) -> tuple[list[Action], list[Action]]:
        document = self.document
        home, browse, helping = self.shell.common()
        rules = _("Rules: {game}").format(game=_(game_of(self.scene).name))
        comparing = self.tool.comparing
        return [
            home,
            browse,
            Action("save", _("Save"), document.save, "ctrl+s", "save"),
            Action("save_as", _("Save as"), document.save_as, "ctrl+shift+s", "save_as"),
            *self.history(),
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

    def first_in_menu(self, figure: Figure) -> list[Action]:
        shoot = partial(self.bench.select, figure)
        return [Action("shoot", _("Shoot with this"), shoot, icon="aim")]

    def _take_over(self, fight: Referee) -> None:
        """With its wounds and ammunition, and with the mission and pins that still fit."""
        fight.record_undoing(looked=True)
        then, now = fight.scene, fight.view(GAME_MASTER).scene
        gone = tuple(then.by_mark.keys() - now.by_mark.keys())
        then = edited(then, ChangeFigures(remove=gone))
        taken = replace(now, mission=then.mission, expectations=then.expectations)
        self.bench.do(Reread(taken, from_fight=True))

    def _ways_back(self) -> list[Action]:
        if not isinstance(fight := self.shell.parked, TableScreen):
            return []
        take = partial(self._take_over, fight.referee)
        return [
            Action("switch", _("Back to the fight"), self.shell.switch, "f9", "melee"),
            Action("take_over", _("Take the board as the fight left it"), take, "shift+f9", "swap"),
        ]

    def actions(self) -> list[Action]:
        actions = super().actions()
        return actions and actions + self._ways_back()

    @property
    def strip_height(self) -> int:
        return ROW_HEIGHT if self.shell.parked and not self.presenting else 0

    def strip(self, ui: Widgets, rect: pygame.Rect) -> None:
        button_row(ui, rect.move_to(top=rect.top + 2), self._ways_back())

    def action_groups(self) -> dict[str, list[Action]]:
        left, right = self.buttons()
        tools = {_(tool.label): tool.actions() for tool in self.tools if tool.offered}
        return {
            _("Tools"): self.rail() + self._anywhere(),
            **tools,
            _("Scene"): [*left, *right, *self._ways_back(), *self._logging(), *self._revealing()],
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

    def advance(self, seconds: float) -> bool:
        changed = self.bench.preview is None and self.document.tick(seconds)
        return super().advance(seconds) or changed

    def overlay(self, ui: Widgets, board: pygame.Rect) -> None:
        if problem := self.document.problem:
            height = 19 * len(ui.wrap(problem, board.width - 40)) + 16
            plate = board.inflate(-16, -16).move_to(height=height)
            ui.plate(plate, palette.INK, 8, palette.BLOCKED)
            ui.paragraph(problem, Column(plate.inflate(-24, -16)))
        super().overlay(ui, board)

    def leave(self, then: Callable[[], object]) -> None:
        self.document.leave(then)

    def dropped(self, path: Path) -> bool:
        def lay() -> None:
            self.use(self.gridding)
            self.gridding.take(path)

        cast = partial(self.roster_tool.receive, path, self.use)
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
