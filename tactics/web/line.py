"""The way to one page. The host only leaves things here, so a stalled page holds up nobody."""

import asyncio
from collections import deque
from contextlib import suppress

from tactics.web.links import Link
from tactics.web.outlook import MOST_BEATS, Dispatch
from tactics.web.wire import Data, Gallery, Parcel, text_of

_WAITING = 32  # messages
_IMAGES = 4000  # that a page may still ask for


def _with_parts(message: Data, parts: dict[str, str]) -> str:
    listed = ",".join(f'"{name}":{text}' for name, text in parts.items())
    return f'{text_of(message)[:-1]},"parts":{{{listed}}}}}'


class Channel:
    """Make it on the network's thread. `show`, `say` and `hang_up` may be called from any."""

    def __init__(self, link: Link, language: str) -> None:
        self.link, self.language = link, language
        self.gallery = Gallery()  # all that this page may fetch
        self.closed = False
        self._loop, self._news = asyncio.get_running_loop(), asyncio.Event()
        self._state: Dispatch | None = None  # only the latest waits
        self._beats: list[Dispatch] = []
        self._waiting = deque[Dispatch](maxlen=_WAITING)
        self._sent: Data = {}
        self._known: set[str] = set()

    def _leave(self, page: Dispatch | None, beats: list[Dispatch] | None) -> None:
        if page is None:
            self.closed = True
        elif beats is None:
            self._waiting.append(page)
        else:
            self._state, self._beats = page, [*self._beats, *beats][-MOST_BEATS:]
        self._news.set()

    def _post(self, page: Dispatch | None, beats: list[Dispatch] | None = None) -> None:
        with suppress(RuntimeError):  # the server has just stopped
            self._loop.call_soon_threadsafe(self._leave, page, beats)

    def show(self, state: Dispatch, beats: list[Dispatch]) -> None:
        self._post(state, beats)

    def say(self, message: Dispatch) -> None:
        self._post(message)

    def hang_up(self) -> None:
        self._post(None)

    def _allow(self, gallery: Gallery) -> None:
        for name, draw in gallery.items():
            self.gallery.pop(name, None)
            self.gallery[name] = draw
        for name in list(self.gallery)[: -max(_IMAGES, len(gallery))]:
            del self.gallery[name]

    def _changes(self, state: Dispatch, beats: list[Dispatch]) -> str:
        parcel = Parcel(state.parcel, *(beat.parcel for beat in beats))
        self._allow(parcel.gallery)
        now = dict.fromkeys(self._sent) | state.data
        changed = {key: value for key, value in now.items() if value != self._sent.get(key)}
        parts = {name: text for name, text in parcel.parts.items() if name not in self._known}
        gone, self._known = sorted(self._known - parcel.parts.keys()), set(parcel.parts)
        self._sent = state.data
        message = {"t": "state", "set": changed, "beats": [beat.data for beat in beats]}
        return _with_parts(message | {"forget": gone}, parts)

    async def next(self) -> str | None:
        """The next text to send; None once the host has hung up."""
        while not (self._state or self._waiting or self.closed):
            await self._news.wait()
            self._news.clear()
        if self.closed:
            return None
        # A greeting comes first; any other answer follows the state that it speaks of.
        if self._state and not (self._waiting and self._waiting[0].data["t"] == "hello"):
            state, beats, self._state, self._beats = self._state, self._beats, None, []
            return self._changes(state, beats)
        page = self._waiting.popleft()
        self._allow(page.parcel.gallery)
        return _with_parts(page.data, page.parcel.parts)
