"""The first step of a journey: who goes, and to which map."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from tactics.api.levels import DEFAULT
from tactics.formats.files import FileError
from tactics.formats.load import SUFFIXES, Opened, open_file
from tactics.formats.survey import WHOLE, NoSceneChosenError, OneOfSeveral, Part
from tactics.games import game_of
from tactics.generate import quick
from tactics.model.scene import Scene
from tactics.referee.campaign import Campaign, at_hand, campaign_of, travellers
from tactics.system import folders
from tactics.system.errors import TacticsError
from tactics.system.i18n import _
from tactics.window import preferences
from tactics.window.board import scene_choice
from tactics.window.campaign.arrival import ArrivalDialog
from tactics.window.campaign.destinations import NewMap, OldMap, fresh_fight
from tactics.window.campaign.party import PartyList, state_of
from tactics.window.preparation.import_report import remarks_on
from tactics.window.skirmish.stage import Stage
from tactics.window.start.campaigns import campaign_actions
from tactics.window.start.recent import bundled_maps, recent_work
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Dialog, Message, work_on
from tactics.window.toolkit.file_dialog import FileDialog
from tactics.window.toolkit.rows import draw_row
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names

T = TypeVar("T")

_LIST = 400
_Row = tuple[Action, str]  # with its detail


class DepartureDialog(Dialog):
    """It stays open under the arrival, so that Back keeps what was ticked."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage.shell, _("Take the party to…"))
        self._stage, self._campaign = stage, campaign_of(stage.referee)
        self.party = PartyList(stage, at_hand(stage.referee), fallen=False)
        self._own = [work for work in recent_work() if work.path.suffix.lower() in SUFFIXES]

    def _fetch(self, title: str, read: Callable[[], T], then: Callable[[T], object]) -> None:
        def done(result: Callable[[], T]) -> None:
            try:
                then(result())
            except NoSceneChosenError as error:
                scene_choice.ask_for_scene(self.shell, error, partial(self._file, error.path))
            except TacticsError as error:
                cause = (
                    names.capital(str(error)) if not isinstance(error, FileError) else str(error)
                )
                self.shell.ask(Message(self.shell, _("The party cannot go there"), cause))

        work_on(self.shell, title, lambda _progress: read(), done)

    def _new(self, scene: Scene, title: str) -> NewMap:
        referee = self._stage.referee
        return NewMap.after(referee, scene, title, travellers(referee, self.party.marks))

    def _file(self, path: Path, part: Part = WHOLE) -> None:
        def show(opened: Opened) -> None:
            there, remarks = self._new(opened.scene, opened.title), remarks_on(opened)
            notes = [remark.text for remark in remarks if remark.kind != "found"]
            read, again = scene_choice.part_in(remarks), partial(self._file, path)
            others = [
                scene_choice.offer(self.shell, path.name, remark, read, again)[1]
                for remark in remarks
                if isinstance(remark, OneOfSeveral)
            ]
            theirs, ours = (_(game_of(each).name) for each in (opened.scene, self.party.scene))
            if theirs != ours and opened.scene.figures:
                text = _("This map's figures were made for {theirs}. It is played under {ours}.")
                notes.insert(0, text.format(theirs=theirs, ours=ours))
            visited = self._campaign.maps if self._campaign else ()
            if there.title in (names.scenario_text(each.title) for each in visited):
                notes.insert(0, _("The party has been on a map of this name. This is a new copy."))
            self.shell.folder = folders.beside(path, self.shell.folder)
            preferences.remember(path)
            self.shell.ask(ArrivalDialog(self._stage, self.party.marks, there, notes, others))

        read = partial(open_file, path, rules=self.party.scene.rules, part=part)
        self._fetch(_("Opening {name}").format(name=path.name), read, show)

    def _browse(self) -> None:
        self.shell.ask(FileDialog(self.shell, self.title, SUFFIXES, self._file))

    def dropped(self, path: Path) -> bool:
        if taken := path.suffix.lower() in SUFFIXES:
            self._file(path)
        return taken

    def _fresh(self) -> None:
        def show(scene: Scene) -> None:
            there, own = self._new(scene, scene.title), {f.side for f in self.party.chosen}
            if not self._stage.referee.mastered:  # or nobody might be there to play them
                there.players = {side: DEFAULT for side in scene.sides if side not in own}
            another = Action("another", _("Another map"), self._fresh, icon="dice")
            self.shell.ask(ArrivalDialog(self._stage, self.party.marks, there, (), [another]))

        build = partial(fresh_fight, self.party.scene, self.party.chosen, quick.new_seed())
        self._fetch(_("Building the map …"), build, show)

    def _back(self, campaign: Campaign, number: int) -> None:
        def show(there: OldMap) -> None:
            self.shell.ask(ArrivalDialog(self._stage, self.party.marks, there))

        title = _("Opening {name}").format(name=campaign.maps[number].title)
        self._fetch(title, partial(OldMap.of, campaign, number), show)

    def _visited(self, campaign: Campaign) -> Iterator[_Row]:
        for n, about in reversed(list(enumerate(campaign.maps))):
            if n != campaign.here:
                title, go = names.scenario_text(about.title), partial(self._back, campaign, n)
                yield (
                    Action(f"back:{n}", title, go, icon="undo"),
                    _("Map {number}").format(number=n + 1),
                )

    def _places(self) -> dict[str, list[_Row]]:
        def row(key: str, title: str, path: Path, detail: str) -> _Row:
            return Action(key, title, partial(self._file, path), icon="file"), detail

        def about(scene: Scene) -> str:
            return f"{_(game_of(scene).name)} · {scene.board.width} × {scene.board.height}"

        maps = sorted(bundled_maps(), key=lambda each: each.scene.rules != self.party.scene.rules)
        ready = [row(f"map:{m.path.stem}", m.title, m.path, about(m.scene)) for m in maps]
        return {
            _("Back to"): list(self._visited(self._campaign)) if self._campaign else [],
            _("Your maps"): [
                row(f"own:{n}", work.title, work.path, work.facts)
                for n, work in enumerate(self._own)
            ],
            _("Ready-made maps"): ready,
        }

    def _if_anybody_goes(self, action: Action) -> Action:
        able = bool(self.party.marks)
        return replace(action, enabled=able, why_not="" if able else _("Choose who goes."))

    def actions(self) -> list[Action]:
        fresh = Action("fresh", _("A fresh fight"), self._fresh, "n", "dice")
        browse = Action("browse", _("A file…"), self._browse, "ctrl+o", "open")
        return [*map(self._if_anybody_goes, (fresh, browse)), self.cancel()]

    def draw(self, ui: Widgets) -> None:
        body = self.box(ui, 960, 500)
        self.party.draw(ui, body.move_to(width=_LIST), partial(state_of, self.party.scene))
        right, (*ways, cancel) = body.move(_LIST + 24, 0).clip(body), self.actions()
        ui.choices(ways, right.move_to(height=40), "keyed")
        with ui.scrolling("places", right.move(0, 52).clip(right)) as column:
            for heading, rows in self._places().items():
                if rows:
                    ui.heading(heading, column)
                for action, detail in rows:
                    draw_row(ui, self._if_anybody_goes(action), column.take(30, 2), detail)
                column.y += 10 * bool(rows)
        foot = body.move_to(top=body.bottom + 14, height=36)
        ui.button(cancel, foot.move_to(x=foot.right - 150, width=150), face="keyed")
        if campaign := self._campaign:
            title = names.scenario_text(campaign.title)
            ui.choices(
                campaign_actions(self.shell, title, lambda: campaign), foot.move_to(width=_LIST)
            )
            ui.text(title, (right.x, foot.centery), 14, bold=True, width=right.width - 162)
