"""The camp of a run: before its first fight, between two, and after the last."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame

from tactics.engine.characters import empty_scene
from tactics.formats.load import remembered_game
from tactics.games import games
from tactics.generate import quick
from tactics.generate.run import camp, fights
from tactics.generate.run.saving import SavedRun
from tactics.generate.run.state import DIFFICULTIES, ENEMY, FIGHTS, OWN, Run
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.referee.campaign import Campaign
from tactics.system import window_locks
from tactics.system.errors import TacticsError
from tactics.system.i18n import _, ngettext
from tactics.system.jobs import Job
from tactics.window.board.thumbnail import draw_thumbnail
from tactics.window.quick.preview import draw_squad, points
from tactics.window.run.cards import CARD, draw_fallen, draw_road, draw_soldier
from tactics.window.run.fight import RunFight
from tactics.window.run.setup import RunSetup, remember, remembered, setup_actions
from tactics.window.run.stores import Stores
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.dialogs import Message, reporting
from tactics.window.toolkit.shell import Screen, Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights as fight_words
from tactics.words import names

_PANEL = 400


def _ahead(source: RunSetup | Run) -> tuple[Run, Scene]:
    run = source.run() if isinstance(source, RunSetup) else source
    if run.stage:
        camp.recruits(run)  # their prices take long only the first time
    return run, fights.next_fight(run)


class CampScreen(Screen):
    """A new run begins with a `RunSetup`."""

    tab = "skirmishes"

    def __init__(self, shell: Shell, start: SavedRun | RunSetup) -> None:
        self.shell, self.problem = shell, ""
        self.setup = start if isinstance(start, RunSetup) else None
        self.kept = start if isinstance(start, SavedRun) else None
        self.scene: Scene | None = None  # of the next fight
        self._stores: Stores | None = None
        self._before: list[Run] = []  # each purchase
        self._job: Job[tuple[Run, Scene]] | None = None
        self._asked: RunSetup | Run | None = None
        self.advance(0)

    @property
    def title(self) -> str:
        return _("A run of five fights")

    @property
    def _wanted(self) -> RunSetup | Run | None:
        return self.setup or (self.kept.run if self.kept and not self.kept.run.over else None)

    @property
    def busy(self) -> bool:
        return bool(self._job) or self._asked is not self._wanted

    @property
    def _lock(self) -> str | None:
        keeper = self.kept and self.kept.campaign and self.kept.campaign.referee.keeper
        return keeper.tag if keeper else None

    def opened(self) -> None:
        if self._lock:
            window_locks.claim(self._lock)

    def leave(self, then: Callable[[], object]) -> None:
        if self._lock:
            window_locks.release(self._lock)
        then()

    def rescue(self) -> Path | None:
        return self.kept.campaign.path if self.kept and self.kept.campaign else None

    def _receive(self, job: Job[tuple[Run, Scene]]) -> None:
        try:
            (run, self.scene), self.problem = job.future.result(), ""
        except TacticsError as error:
            self.scene, self.problem = None, str(error)
            return
        if self.setup:
            self.kept = SavedRun(run)
        elif not self._stores:
            self._stores = Stores(self.shell, run, self._spend)

    def advance(self, seconds: float) -> bool:
        was_busy = self.busy
        if (job := self._job) and not job.running:
            self._job = None
            if self._asked is self._wanted:
                self._receive(job)
        if not self._job and (wanted := self._wanted) and wanted is not self._asked:
            self._asked, self._job = wanted, Job(lambda _progress: _ahead(wanted))
        return was_busy

    def _keep(self, run: Run, before: list[Run]) -> None:
        assert self.kept is not None
        with reporting(self.shell, _("The run is not saved")):
            self.kept.keep(run)
            self._before, self._stores = before, Stores(self.shell, run, self._spend)

    def _spend(self, run: Run) -> None:
        assert self.kept is not None
        self._keep(run, [*self._before, self.kept.run])

    def _choose(self, setup: RunSetup) -> None:
        self.setup = setup
        remember(setup)

    def _march(self) -> None:
        assert self.kept is not None
        with reporting(self.shell, _("The run is not saved")):
            self.kept.march()
            if self.setup:
                remember(None)
            self.shell.show(_fight(self.shell, self.kept))

    def _set_out(self) -> None:
        assert self.kept is not None
        if self.setup or not camp.advice(run := self.kept.run):
            self._march()
            return
        text = _("The purse still holds {points}. They keep, but they do not fight.")
        text, go = text.format(points=points(run.ledger.purse)), _("Fight")
        answers = [Action("fight", go, self._march, "return")]
        self.shell.ask(Message(self.shell, _("Set out already?"), text, answers))

    def _main(self) -> Action:
        kept = self.kept
        if kept and kept.run.over:
            ledger = kept.run.ledger
            again = RunSetup(quick.new_seed(), ledger.rules, ledger.difficulty)
            show = partial(self.leave, lambda: self.shell.show(CampScreen(self.shell, again)))
            return Action("again", _("A new run"), show, "return", "dice")
        ready = bool(kept and kept.run.squad and self.scene and not (self.setup and self.busy))
        return Action("fight", _("Fight"), self._set_out, "return", "melee", ready)

    def _tools(self) -> list[Action]:
        if self.setup:
            *choices, buy = setup_actions(self.shell, self.setup, self._choose)
            return [*choices, replace(buy, enabled=bool(self.scene) and not self.busy)]
        if not (stores := self._stores):
            return []

        def undo() -> None:
            self._keep(self._before[-1], self._before[:-1])

        back = Action("undo", _("Undo"), undo, "ctrl+z", "undo", bool(self._before))
        return [stores.hire, stores.advise, back]

    def actions(self) -> list[Action]:
        home, *common = self.shell.common()
        return [replace(home, keys=f"escape {home.keys}"), *common, *self._tools(), self._main()]

    def _draw_head(self, ui: Widgets, head: pygame.Rect) -> None:
        home, _open, helping = self.shell.common()
        ui.button(home, head.move_to(width=40), face="icon")
        ui.button(helping, head.move_to(x=head.right - 40, width=40), face="icon")
        end = ui.text(self.title, (head.x + 54, head.centery), 24, bold=True).right
        if self.kept and not self.setup:
            ledger = self.kept.run.ledger
            facts = f"{_(games()[ledger.rules].name)} · {_(DIFFICULTIES[ledger.difficulty])}"
            ui.text(facts, (end + 16, head.centery + 3), 14, palette.MUTED)

    def _draw_tools(self, ui: Widgets, row: pygame.Rect, run: Run) -> None:
        tools = self._tools()
        if self.setup:
            game, *levels, another, buy = tools
            cells = split(row, 4, 8)
            ui.choices(levels, cells[1].inflate(24, 0))
            ui.button(game, cells[0].move_to(width=cells[0].width - 12), face="keyed")
            ui.button(another, cells[2].move(12, 0).clip(cells[2]), face="keyed")
            ui.button(buy, cells[3], face="keyed")
            return
        ui.icon("coins", (row.x + 14, row.centery), 26, palette.ACCENT)
        purse = _("{points} to spend").format(points=points(run.ledger.purse))
        ui.text(purse, (row.x + 36, row.centery), 19, palette.ACCENT, bold=True, width=row.w - 490)
        if tools:
            hire, advise, undo = tools
            ui.button(hire, row.move_to(x=row.right - 440, width=194), face="keyed")
            ui.button(advise, row.move_to(x=row.right - 240, width=194), face="keyed")
            ui.button(undo, row.move_to(x=row.right - 40, width=40), face="icon")

    def _draw_squad(self, ui: Widgets, rect: pygame.Rect, run: Run) -> None:
        squad, buys = run.squad, self._stores.of_soldier if self._stores else {}
        across = max(1, rect.width // 262)
        with ui.scrolling("squad", rect) as column:
            if squad:
                ui.heading(f"{_('Your squad')} · {points(camp.strength(run))}", column)
            for first in range(0, len(squad), across):
                cells = split(column.take(CARD, 8), across, 8)
                for soldier, cell in zip(squad[first:], cells, strict=False):
                    draw_soldier(ui, cell, soldier, buys.get(soldier.key, ()))
            column.y += 4
            draw_fallen(ui, column, run)
            if self.setup:
                ui.heading(_("How a run goes"), column)
                for text in (
                    _("Win five fights in a row, each against a stronger enemy."),
                    _("Wounds stay. Each win pays for healing, armour and new soldiers."),
                    _("A fight survived and an enemy downed give experience, and a rank gives "
                      "skill and health that no prize can buy."),
                    _("Whoever goes down is lost for good."),
                ):  # fmt: skip
                    ui.paragraph(text, column, 14, gap=2)

    def _draw_next(self, ui: Widgets, rect: pygame.Rect, run: Run) -> None:
        ui.button(self._main(), rect.move_to(top=rect.bottom - 50, height=50), "primary", "keyed")
        enemy = rect.move_to(top=rect.bottom - 224, height=164)
        top = rect.move_to(height=enemy.top - 10 - rect.top)
        ui.plate(top, palette.PANEL, 10)
        if not (scene := self.scene):
            lines = ui.wrap(self.problem or _("Building the map …"), top.width - 60, 14)[:4]
            ui.balloon(lines, top.center, "center", palette.EDGE)
            return
        column = Column(top.inflate(-24, -16))
        title = names.scenario_text(scene.title)
        ui.text(title, column.take(26).midleft, 18, bold=True, width=column.width)
        aims = fight_words.briefing(scene, OWN)
        ui.paragraph(aims if run.squad else _("Hire somebody first."), column, 13, gap=4)
        draw_thumbnail(ui, scene, column.take(max(20, top.bottom - 10 - column.y)))
        draw_squad(ui, enemy, scene, ENEMY, _("Their squad"))

    def _draw_end(self, ui: Widgets, body: pygame.Rect, run: Run) -> None:
        ink = palette.ACCENT if run.won else palette.BLOCKED
        banner = body.move_to(height=104)
        ui.plate(banner, palette.faded(ink, 44), 10)
        title = _("The run is won") if run.won else _("The run is over")
        at = ui.text(
            title, (banner.centerx + 22, banner.y + 38), 36, ink, bold=True, anchor="center"
        )
        ui.icon("flag" if run.won else "close", (at.left - 26, at.centery), 34, ink)
        downed = sum(each.service.downed for each in run.soldiers)
        facts = [
            _("{wins} of {count} fights won").format(wins=run.wins, count=FIGHTS),
            ngettext("{n} enemy downed", "{n} enemies downed", downed).format(n=downed),
            _("{alive} of {count} came home").format(alive=len(run.squad), count=len(run.soldiers)),
        ]
        ui.text(" · ".join(facts), (banner.centerx, banner.y + 78), 16, anchor="center")
        self._draw_squad(ui, body.move(0, 116).move_to(height=body.height - 176), run)
        button = pygame.Rect(body.centerx - _PANEL // 2, body.bottom - 50, _PANEL, 50)
        ui.button(self._main(), button, "primary", "keyed")

    def draw(self, ui: Widgets) -> None:
        ui.surface.fill(palette.BACKDROP)
        page = ui.rect.inflate(-48, -32)
        self._draw_head(ui, page.move_to(height=36))
        if not self.kept:
            ui.balloon(
                [self.problem or _("Building the map …")], page.center, "center", palette.EDGE
            )
            return
        run, body = self.kept.run, page.move(0, 118).clip(page)
        draw_road(ui, page.move_to(top=page.top + 48, height=58), run)
        if run.over:
            self._draw_end(ui, body, run)
            return
        left = body.move_to(width=body.width - _PANEL - 16)
        self._draw_tools(ui, left.move_to(height=36), run)
        self._draw_squad(ui, left.move(0, 46).clip(left), run)
        self._draw_next(ui, body.move_to(x=body.right - _PANEL, width=_PANEL), run)


def _fight(shell: Shell, kept: SavedRun) -> Screen:
    return RunFight(shell, kept, lambda: shell.show(CampScreen(shell, kept)))


def new_run(shell: Shell) -> Screen:
    fresh = RunSetup(quick.new_seed(), remembered_game() or empty_scene().rules)
    return CampScreen(shell, remembered() or fresh)


def run_screen(shell: Shell, campaign: Campaign) -> Screen:
    """Where the run was left. Raises TacticsError."""
    kept = SavedRun.of(campaign)
    return _fight(shell, kept) if kept.run.ledger.fighting else CampScreen(shell, kept)
