"""Moving between screens, so that no work is lost on the way."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tactics.engine.secrecy import for_table
from tactics.formats import campaign_file, fight, roster
from tactics.formats.load import SUFFIXES, Opened
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.referee.campaign import campaign_of
from tactics.referee.referee import Referee
from tactics.school import lessons
from tactics.system import folders
from tactics.system.i18n import _
from tactics.window import preferences
from tactics.window.campaign.departure import DepartureDialog
from tactics.window.campaign.resting import RestDialog
from tactics.window.preparation.screen import ScenarioScreen
from tactics.window.quick.screen import QuickScreen
from tactics.window.sharing.sharing import Sharing
from tactics.window.skirmish.screen import SkirmishScreen
from tactics.window.skirmish.setup import setup_dialog
from tactics.window.skirmish.table import TableScreen
from tactics.window.start.screen import StartScreen
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Help, Message, reporting
from tactics.window.toolkit.file_dialog import FileDialog
from tactics.window.toolkit.shell import Page, Screen, Shell


class Navigation(Shell):
    """The part of the window that knows which screen is on show."""

    screen: Screen
    parked: Screen | None
    dialogs: list[Page]
    folder: Path

    def __init__(self) -> None:
        self.parked = None
        self._quick: QuickScreen | None = None
        self._sharing = Sharing(self, lambda: self.screen)

    @property
    def sharing(self) -> Sharing:
        return self._sharing

    def leave(self, then: Callable[[], object]) -> None:
        """For other work. The board on show is left last, so that Continue opens it."""
        if self.parked:
            self.parked.leave(partial(self.screen.leave, then))
        else:
            self.screen.leave(then)

    def begin_work(self, screen: Screen) -> None:
        self.parked = None
        self.show(screen)

    def rescue(self) -> Path | None:
        parked = self.parked.rescue() if self.parked else None
        return self.screen.rescue() or parked

    def edit(self, opened: Opened) -> None:
        preferences.remember(opened.path)
        self.folder = folders.beside(opened.path, self.folder)
        self.leave(lambda: self.begin_work(ScenarioScreen(self, opened)))

    def set_up_fight(self, scene: Scene, *, free: bool = False) -> None:
        scene = for_table(scene) if self.sharing.on else scene

        def set_up() -> None:
            self.ask(setup_dialog(self, scene, self.fight, free=free))

        if not (isinstance(self.parked, SkirmishScreen) and campaign_of(self.parked.referee)):
            set_up()
            return
        text = _(
            "A fight that begins here is no part of the campaign, which stays under Continue. To "
            "bring the party here, save this map, and choose it under “Take the party to…”."
        )
        answers = [
            Action("apart", _("A separate fight"), set_up, "n"),
            Action("switch", _("Back to the campaign"), self.switch, "return"),
        ]
        self.ask(Message(self, _("Leave the campaign?"), text, answers))

    def fight(self, referee: Referee, typed: bool = False) -> None:
        def show() -> None:
            screen, scene = SkirmishScreen(self, referee, real_initiative=typed), referee.scene
            if isinstance(here, ScenarioScreen):
                self._park(here, screen, None if scene.mission.deploy else scene.figures)
            else:
                self.show(screen)

        here = self.screen
        if not isinstance(here, ScenarioScreen):
            here.leave(show)
        elif self.parked:  # an earlier fight, which stays among the autosaves
            self.parked.leave(show)
        else:
            show()

    def onward(self) -> list[Action]:
        here = self.screen
        if not isinstance(here, SkirmishScreen):  # a lesson's fight leads nowhere
            return []
        able = here.mastering
        why_not = "" if able else _("Only the game master may do that.")
        rest, depart = lambda: self.ask(RestDialog(here)), lambda: self.ask(DepartureDialog(here))
        return [
            Action("rest", _("Rest"), rest, "", "heart", able, why_not=why_not),
            Action("travel", _("Take the party to…"), depart, "ctrl+t", "travel"),
        ]

    def move_on(self, journey: Callable[[], Referee], arrived: Callable[[], object]) -> None:
        here = self.screen
        assert isinstance(here, SkirmishScreen)

        def go() -> None:
            with reporting(self, _("The party cannot go there")):
                referee = journey()
                self.sharing.follow(here.referee, referee)
                self.begin_work(here.anew(referee))
                arrived()

        self.leave(go)

    def _park(self, here: TableScreen, there: TableScreen, keep: Sequence[Figure] | None) -> None:
        """The view stays as it is, provided that the figures to `keep` are in it."""
        here.tool.abandon()
        here.rescue()
        if keep is not None:
            there.view.take_over(here.view, [figure.body.middle for figure in keep])
        self.parked = here
        self.show(there)

    def switch(self) -> None:
        here = self.screen
        assert isinstance(here, TableScreen)
        path = self.folder / f"{folders.file_name(here.title)}.toml"
        there = self.parked or ScenarioScreen(self, Opened(here.referee.scene, path))
        assert isinstance(there, TableScreen)
        self._park(here, there, ())

    def quick_fight(self) -> None:
        def show() -> None:
            self._quick = QuickScreen(self, self._quick)
            self.begin_work(self._quick)

        self.leave(show)

    def preferences(self) -> Action:
        return Action(
            "preferences", _("Settings"), lambda: preferences.edit(self), "f2", "settings"
        )

    def common(self) -> list[Action]:
        def home() -> None:
            self.leave(lambda: self.begin_work(StartScreen(self, self.screen.tab)))

        def browse() -> None:
            suffixes = (
                *SUFFIXES,
                fight.SUFFIX,
                campaign_file.SUFFIX,
                lessons.SUFFIX,
                roster.SUFFIX,
            )
            self.ask(FileDialog(self, _("Open a map, scenario or fight"), suffixes, self.open))

        return [
            Action("home", _("Start screen"), home, "ctrl+w", "home"),
            Action("open", _("Open"), browse, "ctrl+o", "open"),
            Action("help", _("Help"), lambda: self.ask(Help(self, self.screen)), "? f1", "help"),
        ]
