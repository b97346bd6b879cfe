"""The window's table, which lasts from screen to screen."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from tactics.engine.secrecy import is_imported
from tactics.model.geometry import Point
from tactics.model.named import outside
from tactics.picture import palette
from tactics.picture.shapes import Colour
from tactics.referee.campaign import campaign_of
from tactics.referee.referee import Referee
from tactics.system.errors import TacticsError
from tactics.system.i18n import _, ngettext
from tactics.web.links import Kind, Links
from tactics.window.board.outside import ask_first
from tactics.window.board.screen import BoardScreen
from tactics.window.school.lesson import LessonScreen
from tactics.window.sharing.exhibit import OnShow, board_of
from tactics.window.sharing.exploring import taken_to_table
from tactics.window.skirmish.screen import SkirmishScreen
from tactics.window.skirmish.seat_tool import SeatTool
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Message, reporting
from tactics.window.toolkit.shell import Screen, Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names

if TYPE_CHECKING:
    from tactics.window.sharing.table import WindowHost

FRAME = 1 / 60  # seconds
_BUDGET = 0.003  # seconds that the pages get in each frame, even if it then comes late
_POINTING = 2.4  # seconds


@dataclass
class _Pointed:
    side: str | None  # None: the host
    at: Point
    age: float = 0


class Sharing:
    def __init__(self, shell: Shell, screen: Callable[[], Screen]) -> None:
        self.shell, self._screen = shell, screen
        self.table: WindowHost | None = None
        self.exhibit = OnShow()
        self.withheld = False  # for want of an answer about files from elsewhere
        self.offered: set[tuple[Kind, str]] = set()  # so that a withdrawn link stays withdrawn
        self.pointed: list[_Pointed] = []
        self._links: Links | None = None
        self._answers: dict[Path, bool] = {}
        self._asked: object = None
        self._board: BoardScreen | None = None
        self._status: object = None
        self.due = 0.0  # the next frame, by `time.perf_counter`
        self._served, self._heard = 0.0, False  # since the last frame

    @property
    def screen(self) -> Screen:
        return self._screen()

    @property
    def board(self) -> BoardScreen | None:
        return board_of(self.screen)

    @property
    def fight(self) -> SkirmishScreen | None:
        return board if isinstance(board := self.board, SkirmishScreen) else None

    @property
    def on(self) -> bool:
        return self.table is not None

    def kept_from(self) -> list[str]:
        return self.table.kept_from() if self.table else []

    @property
    def remote(self) -> set[str]:
        return {link.side for link in self.table.taken} if self.table else set()

    @property
    def watched(self) -> set[str]:
        table = self.table
        connected = {k.side for k in table.links.all if table.connected(k)} if table else set()
        return connected | self.remote

    @property
    def behind(self) -> bool:
        return bool(self.table and self.table.behind)

    @property
    def reading(self) -> bool:
        return bool(self.table and self.table.reading)

    @property
    def followed(self) -> bool:
        return bool(self.table and self.table.following)

    def action(self) -> Action:
        if self.table is None:
            told = _("Share with phones and screens")
            return Action("share", _("Share"), self.open, "f6", "share", told=told)
        count = self.table.pages
        told = ngettext("Shared: {n} page is connected", "Shared: {n} pages are connected", count)
        icon, told = "share", told.format(n=count)
        if self.table.frozen:
            icon, told = "pause", _("A screen is frozen")
        return Action("share", str(count), self.open, "f6", icon, True, True, True, told)

    def open(self) -> None:
        from tactics.window.sharing.dialog import ShareDialog  # noqa: PLC0415

        if self.table:
            self.shell.ask(ShareDialog(self, self.table))
            return
        fight = self.screen if isinstance(self.screen, SkirmishScreen) else None
        found = Links(fight.referee if fight else None)
        links = found if found.resumed else self._links or found
        if fight and not found.resumed and (again := taken_to_table(fight.referee)):

            def explore() -> None:
                with reporting(self.shell, _("The table cannot be shared")):
                    if campaign := campaign_of(fight.referee):
                        campaign.go_on_with(again)
                    self.shell.show(fight.anew(again))
                    self.start(links)

            text = _(
                "On an imported map, players usually see only the ground that their figures have "
                "seen, and none of the other sides' values."
            )
            answers = [
                Action("as_it_is", _("Share as it is"), partial(self.start, links), "n"),
                Action("explore", _("Let them explore"), partial(fight.leave, explore), "return"),
            ]
            self.shell.ask(Message(self.shell, _("Explore this map?"), text, answers))
        elif fight and not found.resumed and _shows_all(fight.referee):
            text = _(
                "This fight began without exploring, so every page gets the whole map, with the "
                "rooms that nobody has entered."
            )
            answers = [Action("as_it_is", _("Share as it is"), partial(self.start, links), "n")]
            self.shell.ask(Message(self.shell, _("Show the whole map?"), text, answers))
        else:
            self.start(links)

    def start(self, links: Links, port: int | None = None, *, network: bool = False) -> None:
        """On this machine only. With `network`, the question about that follows."""
        from tactics.window.sharing.dialog import ShareDialog  # noqa: PLC0415
        from tactics.window.sharing.table import WindowHost  # noqa: PLC0415

        self.stop()
        try:
            self.table = WindowHost(links, port)
        except TacticsError as error:
            text = names.capital(str(error))
            if links.all:
                text += " " + _("On another port, everybody must open their link anew.")
            again = partial(self.start, links, network=network)
            answers = [
                Action("again", _("Try again"), again, "a"),
                Action("free_port", _("Use a free port"), partial(again, 0), "return"),
            ]
            self.shell.ask(Message(self.shell, _("The table cannot be shared"), text, answers))
            return
        self._links, self.offered, self._asked = links, set(), None
        self.shell.ask(dialog := ShareDialog(self, self.table))
        if network:
            dialog.ask_about_network()

    def stop(self) -> None:
        if self.table:
            self.table.close()
        self.table, self.pointed, self.exhibit = None, [], OnShow()

    def follow(self, old: Referee, new: Referee) -> None:
        """The links go with the party, even on an evening when nothing is shared."""
        links = self.table.links if self.table else Links(old)
        if self.table or links.resumed:
            links.used_for(new)

    def withdraw(self, referee: Referee, sides: set[str]) -> None:
        table = self.table
        links = table.links if table else Links(referee)
        for link in (link for link in links.all if link.side in sides):
            (table or links).withdraw(link)
            self.offered.discard((link.kind, link.side))
        if table:
            table.note_seats()

    def offer_again(self) -> None:
        """For a saved fight that was shared before."""
        if not isinstance(fight := self.screen, SkirmishScreen):
            return
        links = Links(fight.referee)
        if not (links.resumed and links.all) or (self.table and self.table.links.all == links.all):
            return
        text = _("This fight was shared before. Its links can work again, on port {port}.")
        text = text.format(port=str(links.port))
        if links.public:
            text += " " + _("They lead through the tunnel at {address}.").format(
                address=links.public
            )

        again = partial(self.start, links)

        here = _("Through the tunnel") if links.public else _("This machine only")
        answers = [
            Action("network", _("Local network…"), partial(again, network=True), "l"),
            Action("here", here, again, "return"),
        ]
        self.shell.ask(Message(self.shell, _("Share it again?"), text, answers))

    def ask_about_files(self) -> None:
        named = self.screen.named

        def answered(included: bool) -> None:
            self._answers |= dict.fromkeys(outside(named), included)

        ask_first(self.shell, named, answered, shared=True, whole=self.fight is not None)

    def _put_on_show(self, table: "WindowHost") -> None:
        screen, board, fight = self.screen, self.board, self.fight
        files = outside(screen.named) if board else []
        answers = [self._answers.get(path) for path in files]
        # A fight is served from its referee, which cannot leave a picture out.
        self.withheld = None in answers or bool(fight and not all(answers))
        if self.withheld and self._asked != (asked := (files, fight is None)):
            self._asked = asked
            self.ask_about_files()
        self.exhibit.update(screen, withheld=self.withheld, bare=not all(answers))
        table.learners = fight.seating.people if fight and fight is not screen else []
        table.show(self.exhibit.source)
        tool = board.tool if board else None
        table.put_up(tool.question if isinstance(tool, SeatTool) else None)
        table.teach(screen.guide if isinstance(screen, LessonScreen) else None)
        if board is not self._board:
            self._board, self.pointed = board, []
            for link in table.steering.keys() - table.following:
                table.direct(link, "auto", None)
        for link in list(table.following):
            table.direct(link, "follow", board.view if board else None)

    def _serve(self, serve: Callable[[], object]) -> None:
        if fight := self.fight:
            self._heard |= fight.hear(serve)
        else:
            serve()

    def rest(self) -> bool:
        """Answer the pages until the next frame is due. True if a seat has given an order."""
        if (table := self.table) is None:
            return False
        now = time.perf_counter()
        self.due = max(now, self.due + FRAME)
        self._served = self.due - now
        self._put_on_show(table)

        def serve() -> None:
            while (left := self.due - time.perf_counter()) > 0:
                table.pump(left, left)

        self._serve(serve)
        return self._heard

    def advance(self, seconds: float) -> bool:
        """Answer the pages. True if the window has something new to show."""
        if (table := self.table) is None:
            return False
        self._put_on_show(table)
        if self._served < _BUDGET:
            self._serve(partial(table.pump, budget=_BUDGET - self._served))
        changed, self._heard, self._served = self._heard, False, 0
        table.note_seats()
        for each in self.pointed:
            each.age += seconds
        pointing, self.pointed = self.pointed, [p for p in self.pointed if p.age < _POINTING]
        with suppress(IndexError):
            while True:
                self.pointed.append(_Pointed(*table.pointed.popleft()))
        before, self._status = self._status, [table.connected(k) for k in table.links.all]
        return bool(changed or pointing or self.pointed or before != self._status)

    def point(self, at: Point) -> None:
        """A host who plays a side points for that side alone."""
        if self.table and self.board:
            self.table.point(at, self.fight.viewer if self.fight else None)
            self.pointed.append(_Pointed(None, at))

    def visible(self) -> list[_Pointed]:
        """Where a side points may give it away."""
        if (fight := self.fight) is None:
            return self.pointed if self.board else []
        seen = (p for p in self.pointed if None in (p.side, fight.viewer) or p.side == fight.viewer)
        return [] if fight.seating.veiled else list(seen)

    def draw(self, ui: Widgets) -> None:
        if (board := self.board) is None:
            return
        view = board.view
        ui.surface.set_clip(view.rect)
        for each in self.visible():
            ink: Colour = (
                palette.side_colour(board.scene, each.side) if each.side else palette.WHITE
            )
            # One that is out of view shows at the edge.
            dot = pygame.Rect(view.pixel_of(_near(each.at)), (0, 0)).clamp(view.rect).topleft
            for lag in (0, 0.5):
                radius = ui.px(8 + 30 * ((each.age * 1.25 + lag) % 1))
                pygame.draw.circle(ui.surface, palette.INK, dot, radius + ui.px(1), ui.px(5))
                pygame.draw.circle(ui.surface, ink, dot, radius, ui.px(3))
        ui.surface.set_clip(None)


def _shows_all(referee: Referee) -> bool:
    return is_imported(referee.scene) and not (referee.fog and referee.scene.mission.explore)


def _near(at: Point) -> Point:
    return max(-1e3, min(1e4, at[0])), max(-1e3, min(1e4, at[1]))
