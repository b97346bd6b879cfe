"""The window's host. Importing this loads aiohttp, so that waits until sharing starts."""

from dataclasses import astuple, dataclass, replace
from typing import Any, Literal

from tactics.system.errors import TacticsError
from tactics.system.i18n import _, speaking
from tactics.web.host import Host, Steering
from tactics.web.links import Link, Links
from tactics.web.outlook import Dispatch, SideShow, notice
from tactics.web.wire import Data
from tactics.window.board.viewport import Viewport
from tactics.window.school.lesson_guide import Guide

Mode = Literal["auto", "follow", "once"]


@dataclass(frozen=True)
class Address:
    name: str
    port: int
    public: str


class WindowHost(Host):
    def __init__(self, links: Links, port: int | None) -> None:
        super().__init__(links, port=port)
        self.learners: list[str] = []  # in a lesson's fight: the only sides that are shown
        self.following: set[Link] = set()
        self.taken: set[Link] = set()  # seats stay in use while a phone sleeps
        self._said: tuple[Guide | None, object] = None, None
        self._lesson: dict[str, Data] = {}  # by language

    @property
    def at(self) -> Address:
        return Address(self.web.address, self.web.port, self.web.public)

    def teach(self, guide: Guide | None) -> None:
        """Has the pages show what stands above a lesson's board."""
        if (said := (guide, guide and guide.shown_praise)) != self._said:
            self._said, self._lesson = said, {}
            self._all_behind()

    def _page(self, link: Link, language: str) -> tuple[Dispatch, SideShow[Any] | None]:
        if self.learners and link.side not in self.learners:
            if link.kind == "seat":
                with speaking(language):
                    return notice(_("Your side is not in this fight.")), None
            link = link.model_copy(update={"side": self.learners[0]})
        page, outlook = super()._page(link, language)
        if guide := self._said[0]:
            if language not in self._lesson:
                with speaking(language):
                    self._lesson[language] = guide.for_pages()
            page = replace(page, data=page.data | self._lesson[language])
        return page, outlook

    def move(self, to: Address) -> None:
        """Listen elsewhere, with everything else as it is. On an error it stays where it was."""
        self.web.close()
        try:
            self._listen(*astuple(to))
        except TacticsError:
            self._listen(*astuple(self.at))
            raise

    @property
    def pages(self) -> int:
        return sum(map(self.connected, self.links.all))

    @property
    def frozen(self) -> bool:
        return any(self.steering_of(link).frozen for link in self.links.all)

    def note_seats(self) -> None:
        seats = (link for link in self.links.all if link.kind == "seat")
        self.taken = {link for link in seats if link in self.taken or self.connected(link)}

    def renew(self, link: Link) -> None:
        self.withdraw(link)
        new = self.links.add(link.kind, link.side, link.marks)
        self.steer(new, self.steering_of(link))
        self.following |= {new} if link in self.following else set()
        self.taken |= {new} if link in self.taken else set()

    def steering_of(self, link: Link) -> Steering:
        return self.steering.get(link, Steering())

    def adjust(self, link: Link, **values: object) -> None:
        old = self.steering_of(link)
        if (new := replace(old, **values)) != old:  # type: ignore[arg-type]
            self.steer(link, new)

    def mode(self, link: Link) -> Mode:
        held: Mode = "once" if self.steering_of(link).centre else "auto"
        return "follow" if link in self.following else held

    def direct(self, link: Link, mode: Mode, view: Viewport | None) -> None:
        (self.following.add if mode == "follow" else self.following.discard)(link)
        if mode == "auto" or view is None:
            self.adjust(link, centre=None, across=None)
        elif view.rect.width > 1 and not (mode == "follow" and self.steering_of(link).frozen):
            across = view.rect.width / view.camera.zoom
            self.adjust(link, centre=view.point_at(view.rect.center), across=across)
