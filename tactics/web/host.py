"""The host of a table. The fight is touched only inside `pump`, on the thread that owns it."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from tactics.model.geometry import Point
from tactics.present.presenter import Presenter
from tactics.present.televising import Televised
from tactics.referee.referee import Referee
from tactics.referee.roles import Role
from tactics.system.i18n import LANGUAGES, _, speaking
from tactics.web import messages, phrases
from tactics.web.addresses import LOOPBACK
from tactics.web.guest import Guest, refusal
from tactics.web.line import Channel
from tactics.web.links import Link, Links
from tactics.web.outlook import Dispatch, FightOutlook, SideShow, notice
from tactics.web.pieces import Cutter
from tactics.web.seat import SeatPage, answer
from tactics.web.server import Web
from tactics.web.showing import Showing, ShowingOutlook
from tactics.web.wire import Parcel

T = TypeVar("T")


@dataclass(frozen=True)
class Steering:
    """How the game master wants a screen to look. With no value, it follows the fight itself."""

    centre: Point | None = None
    across: float | None = None  # squares, over the board's width on the screen
    scale: float | None = None  # the screen's own pixels to a square; it overrules `across`
    frozen: bool = False


class Host:
    """Raises TacticsError if it cannot listen.

    `public` is the address of a tunnel to it. With None, it and the port are the links' last.
    """

    def __init__(
        self,
        links: Links,
        address: str = LOOPBACK,
        port: int | None = None,
        public: str | None = None,
    ) -> None:
        self.links = links
        self.source: Referee | Showing | None = None
        self.steering = {k: Steering(scale=links.scale(k)) for k in links.all if links.scale(k)}
        self.pointed = deque[tuple[str, Point]](maxlen=8)  # by whom and where, for the window
        self._calls = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]()
        self._guests: dict[Channel, Guest] = {}
        self._behind: dict[Guest, None] = {}  # in the order in which they are to catch up
        self._chores: tuple[Guest | None, Iterator[object]] = None, iter(())
        self._answers: list[Callable[[], None]] = []  # they follow the state that they speak of
        self._outlooks: dict[tuple[str, str], SideShow[Any]] = {}
        self._fresh: set[SideShow[Any]] = set()
        # For one state of the fight; like seats share them.
        self._seats = cache(lambda *seat: SeatPage(Presenter(*seat)))
        self.question: Televised | None = None
        self._frozen: dict[Link, dict[str, Dispatch]] = {}
        self._cutter, self._seen = Cutter(), tuple[object, ...]()
        self._listen(address, port, public)

    def _listen(self, address: str, port: int | None, public: str | None) -> None:
        port = self.links.port if port is None else port
        self.web = Web(self, address, port, self.links.public if public is None else public)
        self.links.listening(self.web.port, self.web.public)

    def url(self, link: Link, address: str | None = None) -> str:
        return f"{self.web.base(address)}/t/{link.secret}"

    def connected(self, link: Link) -> int:
        return sum(guest.link.secret == link.secret for guest in self._guests.values())

    @property
    def behind(self) -> bool:
        """Whether some page has yet to be told the latest."""
        return bool(self._behind)

    @property
    def reading(self) -> bool:
        """Whether a screen still needs some seconds for its results. The computer then waits."""
        return any(guest.read_by - time.monotonic() > 1 for guest in self._guests.values())

    def close(self) -> None:
        self.web.close()

    def show(self, source: Referee | Showing | None) -> None:
        if source is self.source:
            return
        if not (isinstance(source, Showing) and isinstance(self.source, Showing)):
            self._outlooks.clear()
        for outlook in self._outlooks.values():
            outlook.source = source
        if isinstance(source, Referee):
            self.links.used_for(source)
        self.source = source

    def withdraw(self, link: Link) -> None:
        self.links.withdraw(link)
        for line in [line for line in self._guests if line.link == link]:
            self.leave(line)
            line.hang_up()

    def steer(self, link: Link, steering: Steering) -> None:
        self._notice_changes()
        if not steering.frozen:
            self._frozen.pop(link, None)
        elif link not in self._frozen:
            self._frozen[link] = {code: self._page(link, code)[0] for code in LANGUAGES}
        self.steering[link] = steering
        self.links.scaled(link, steering.scale)
        self._behind |= dict.fromkeys(g for g in self._guests.values() if g.link == link)

    def put_up(self, question: Televised | None) -> None:
        """Every screen shows the answer, as far as its side knows it. None takes it down."""
        if question != self.question:
            self.question = question
            self._all_behind()

    def kept_from(self) -> list[str]:
        """The sides whose screens do not show the question, since it would give a figure away."""
        if self.question is None:
            return []
        screens = {each.link.side for each in self._guests.values() if each.link.kind == "screen"}
        boards = (each for each in self._outlooks.values() if "size" in each.page.data)
        views = {each.side: each.view for each in boards if each.side in screens}
        return [side for side, view in views.items() if self.question.gives_away(view)]

    def point(self, at: Point, side: str | None = None) -> None:
        """A side points for its own pages, since the place may give it away; the host for all."""
        for guest in self._guests.values():
            if side in (None, guest.link.side) and guest.link not in self._frozen:
                guest.line.say(Dispatch({"t": "pointed", "at": at}))

    def later(self, call: Callable[[], T]) -> Future[T]:
        """For the network's thread: have something done in the next `pump`."""
        self._calls.put((call, future := Future[T]()))
        return future

    def pump(self, wait: float = 0, budget: float = math.inf) -> None:
        """Bring the pages up to date and answer them; what the budget of seconds leaves, waits."""
        self._notice_changes()
        end = time.perf_counter() + budget
        with suppress(Empty):
            for _step in range(256):
                if self._behind:
                    self._guarded(self._next_chore)
                else:
                    call, future = self._calls.get(wait > 0, wait or None)
                    if future.set_running_or_notify_cancel():
                        self._answers.append(partial(future.set_result, self._guarded(call)))
                    self._notice_changes()
                while self._answers and not self._behind:
                    self._answers.pop()()
                wait = 0
                if time.perf_counter() > end:
                    break

    @staticmethod
    def _guarded(call: Callable[[], T]) -> T | None:
        """A fault in serving one page must not end everybody's evening."""
        try:
            return call()
        except Exception:
            logging.getLogger(__name__).exception("while serving a page")
            return None

    def _notice_changes(self) -> None:
        seen: tuple[object, ...] = (source := self.source,)
        if isinstance(source, Referee):
            seen = source, source.entries[-1:], set(source.computers)
        if seen != self._seen:
            self._seen, self._fresh = seen, set()
            self._seats.cache_clear()
            self._all_behind()

    def _all_behind(self) -> None:
        self._behind |= dict.fromkeys(self._guests.values())

    def _outlook(self, link: Link, language: str) -> SideShow[Any] | None:
        source, key = self.source, (link.side, language)
        if source and key not in self._outlooks:
            kind: type[SideShow[Any]] = (
                FightOutlook if isinstance(source, Referee) else ShowingOutlook
            )
            self._outlooks[key] = kind(source, Role(*key, person=True), self._cutter)
        return self._outlooks.get(key)

    def _page(self, link: Link, language: str) -> tuple[Dispatch, SideShow[Any] | None]:
        with speaking(language):
            if (outlook := self._outlook(link, language)) is None:
                return notice(_("Waiting for the game master to open a board.")), None
            if outlook not in self._fresh:
                outlook.refresh()
                self._fresh.add(outlook)
        return (link.kind == "screen" and outlook.with_evidence) or outlook.page, outlook

    def _next_chore(self) -> None:
        """One short step for the page that is furthest behind, so that no frame waits long."""
        guest = next(iter(self._behind))
        language = guest.line.language
        if self._chores[0] is not guest:
            outlook = self._outlooks.get((guest.link.side, language))
            stale = outlook and outlook not in self._fresh
            self._chores = guest, outlook.groundwork() if outlook and stale else iter(())
        with speaking(language):
            for _done in self._chores[1]:
                return
        self._update(guest)

    def _update(self, guest: Guest) -> None:
        self._behind.pop(guest, None)
        self._chores = None, iter(())
        link, language = guest.link, guest.line.language
        frozen = self._frozen.get(link)
        page, outlook = (frozen[language], None) if frozen else self._page(link, language)
        with speaking(language):
            asked = link.kind == "screen" and "size" in page.data and self.question
            if asked and outlook and (shown := answer(outlook.view, asked)):
                page = outlook.page  # without the latest shot, which would cross the answer
                page = Dispatch(page.data | shown.data, Parcel(page.parcel, shown.parcel))
            if steering := self.steering.get(link):
                page = replace(page, data=page.data | {"steering": asdict(steering)})
            guest.show(page, outlook)

    def join(self, line: Channel) -> None:
        if line.link not in self.links.all:
            line.hang_up()
            return
        self._guests[line] = guest = Guest(line, self._seats)
        with speaking(line.language):
            line.say(phrases.greeting(line.link))
        self._behind[guest] = None

    def leave(self, line: Channel) -> None:
        if guest := self._guests.pop(line, None):
            self._behind.pop(guest, None)
        # One that nobody watches would have a long way to catch up.
        watched = {(each.link.side, each.language) for each in self._guests}
        self._outlooks = {key: each for key, each in self._outlooks.items() if key in watched}

    def hear(self, line: Channel, message: messages.Message) -> Dispatch | None:
        """The answer. Every page is up to date by now, since `pump` sees to that first."""
        if (guest := self._guests.get(line)) is None:
            return None
        with speaking(line.language):
            if isinstance(message, messages.AimAt):
                if guest.pick(message):
                    self._update(guest)
                return guest.preview(message)
            if isinstance(message, messages.Give | messages.Undo):
                answer = guest.obey(message)
                if guest.ordered:
                    self._behind[guest] = None
                return answer
            if isinstance(message, messages.ReadLog | messages.Recall):
                return guest.look_back(message)
            if isinstance(message, messages.PointAt) and line.link.kind == "seat":
                self.pointed.append((line.link.side, message.at))
                self.point(message.at, line.link.side)
                return Dispatch({"t": "done"})
            return refusal(_("This page can only watch."))
