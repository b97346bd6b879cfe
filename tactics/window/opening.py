"""Opening a file, chosen or dropped, on the screen that suits it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from tactics.formats import campaign_file, fight, picture_map, portraits, roster
from tactics.formats.load import Opened, open_file, remembered_game
from tactics.formats.survey import WHOLE, NoSceneChosenError, Part
from tactics.picture.raster.backdrop import is_damaged
from tactics.referee.campaign import Campaign
from tactics.referee.campaign_maps import DamagedMapError
from tactics.referee.referee import Referee
from tactics.referee.saves import load_fight
from tactics.school import lessons
from tactics.system import folders
from tactics.system.errors import TacticsError
from tactics.system.i18n import _
from tactics.window import preferences
from tactics.window.board import outside, scene_choice
from tactics.window.navigation import Navigation
from tactics.window.preparation.screen import ScenarioScreen
from tactics.window.roster.open_roster import open_roster
from tactics.window.run.screen import run_screen
from tactics.window.school.lesson import screen_for
from tactics.window.skirmish.screen import SkirmishScreen, replay_of
from tactics.window.start.screen import StartScreen
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Message, work_on
from tactics.window.toolkit.shell import Screen

T = TypeVar("T")


def open_path(window: Navigation, path: Path, part: Part = WHOLE) -> None:
    if path.suffix.lower() == roster.SUFFIX:
        if window.dialogs or not window.screen.dropped(path):
            open_roster(window, path)
        return
    # Read only after leaving, which may save over this very file.
    window.leave(lambda: _open(window, path, part))


def _open(window: Navigation, path: Path, part: Part) -> None:
    if path.suffix.lower() == lessons.SUFFIX:
        _show_file(window, path, lambda: screen_for(window, lessons.load_lesson(path)))
    elif path.suffix.lower() == campaign_file.SUFFIX:
        _open_slowly(window, path, Campaign.open, partial(_campaign_screen, window))
    elif path.suffix.lower() == fight.SUFFIX:
        _open_slowly(window, path, load_fight, partial(_fight_screen, window))
    elif path.suffix.lower() in picture_map.SUFFIXES:
        _open_slowly(window, path, _unpacked, partial(ScenarioScreen, window))
    else:
        read = partial(open_file, path, rules=remembered_game(), part=part)
        _show_file(window, path, lambda: ScenarioScreen(window, read()))


def _campaign_screen(window: Navigation, campaign: Campaign) -> Screen:
    if campaign.damage:
        window.toast(campaign.damage)
    if campaign.state:
        return run_screen(window, campaign)
    return SkirmishScreen(window, campaign.referee)


def _offer_the_way_back(window: Navigation, path: Path, error: DamagedMapError) -> None:
    def salvaged(_path: Path, _progress: object) -> Campaign:
        return Campaign.salvage(path, error.number)

    go = partial(_open_slowly, window, path, salvaged, partial(_campaign_screen, window))
    answer = Action("salvage", _("Take the party back"), go, "return")
    window.ask(Message(window, _("The party's map is damaged"), str(error), [answer]))


def _fight_screen(window: Navigation, referee: Referee) -> Screen:
    return replay_of(window, referee) if referee.result else SkirmishScreen(window, referee)


def _open_slowly(
    window: Navigation, path: Path, read: Callable[..., T], screen: Callable[[T], Screen]
) -> None:
    """Opening a long fight, or searching a picture, may take a while."""

    def done(result: Callable[[], T]) -> None:
        _show_file(window, path, lambda: screen(result()))

    work_on(window, _("Opening {name}").format(name=path.name), partial(read, path), done)


def _show_file(window: Navigation, path: Path, screen: Callable[[], Screen]) -> None:
    """A file that cannot be read leaves the screen as it was."""
    try:
        window.begin_work(screen())
    except NoSceneChosenError as error:
        scene_choice.ask_for_scene(window, error, partial(_open, window, path))
    except DamagedMapError as error:
        _offer_the_way_back(window, path, error)
    except TacticsError as error:
        window.ask(Message(window, _("This file cannot be opened"), str(error)))
    else:
        window.folder = folders.beside(path, window.folder)
        preferences.remember(path)
        window.sharing.offer_again()
        if not isinstance(window.screen, ScenarioScreen):  # whose import report says it
            outside.warn(window, window.screen.work)


def drop(window: Navigation, path: Path) -> None:
    if window.dialogs and window.dialogs[-1].dropped(path):
        return
    if path.suffix.lower() == roster.SUFFIX:
        open_path(window, path)
    elif path.suffix.lower() not in portraits.suffixes():
        window.dialogs.clear()
        open_path(window, path)
    elif path.suffix.lower() in picture_map.SUFFIXES and (
        isinstance(window.screen, StartScreen) or not picture_map.is_small(path)
    ):
        window.dialogs.clear()
        if not window.screen.dropped(path):
            open_path(window, path)
    elif window.dialogs or not window.screen.dropped(path):
        window.toast(_("Drop a portrait on a token: in preparation, or as the game master."))


def _unpacked(path: Path, _progress: object) -> Opened:
    """Unpacking a large picture at its first frame would hold the window up."""
    opened = open_file(path, rules=remembered_game())
    if backdrop := opened.scene.board.backdrop:
        is_damaged(backdrop)
    return opened
