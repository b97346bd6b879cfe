"""Twelve pages at the window's table, on a 60 × 40 picture map: python -m benchmarks.table.

The pages are WebSocket clients in a second process, on loopback. They fetch every image too.
A frame counts from when it was due until it is drawn, so a wait for the table is part of it.
Only frames that are drawn count: a window in which nothing moves draws none.
"""

import asyncio
import gc
import io
import json
import multiprocessing
import os
import random
import re
import tempfile
import time
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import aiohttp
import numpy as np
from PIL import Image, ImageFilter

from benchmarks.arenas import SIDES
from benchmarks.long_fights import armies
from benchmarks.towns import town
from tactics.formats import pictures
from tactics.model.scene import Scene

ORDERS = 100
PAUSE = 0.35  # seconds between orders, in which a move is played back
_IMAGE = re.compile(r'(?:"piece","at":(\S{5,12}?),"size":\S{5,9}?,)?"image":"(\w+)"')


def pictured(*, explore: bool) -> Scene:
    scene = armies(town(60, 1).board.terrain[:40].copy(), 4, "entaria")
    noise = np.random.default_rng(1).integers(0, 256, (350, 525, 3), np.uint8)
    image = Image.fromarray(noise).resize((4200, 2800)).filter(ImageFilter.GaussianBlur(3))
    image.save(file := io.BytesIO(), "jpeg")
    backdrop = pictures.stretched(file.getvalue(), Path("town.jpg"), (60, 40))
    mission = replace(scene.mission, explore=explore, rounds=1000)
    return replace(scene, board=scene.board.changed(backdrop=backdrop), mission=mission)


class Page:
    def __init__(self, session: aiohttp.ClientSession, url: str) -> None:
        self.session, self.url, self.state = session, url, dict[str, Any]()
        self.answers, self.fetched = asyncio.Queue[Any](), set[str]()
        self.arrived, self.text, self.images = 0.0, 0, 0
        self.fetching: set[asyncio.Task[None]] = set()
        self.held, self.at_once = dict[str, str](), asyncio.Semaphore(3)

    async def _fetch(self, name: str, place: str) -> None:
        """As the page does: a piece builds on the one before, and only a few are on their way."""
        held, self.held[place] = self.held.get(place, "") if place else "", name
        url = f"{self.url}/image/{name}?since={held}"
        async with self.at_once, self.session.get(url) as response:
            response.raise_for_status()
            size = len(await response.read())
        self.images += size

    async def listen(self, language: str) -> None:
        self.socket = await self.session.ws_connect(f"{self.url}/ws?lang={language}")
        async for received in self.socket:
            message = json.loads(received.data)
            if message["t"] == "state":
                self.state |= message["set"]
                self.arrived, self.text = time.perf_counter(), self.text + len(received.data)
                for place, name in _IMAGE.findall(received.data):
                    if name not in self.fetched:
                        self.fetched.add(name)
                        self.fetching.add(asyncio.create_task(self._fetch(name, place)))
            elif message["t"] != "hello":
                self.answers.put_nowait(message)

    async def ask(self, **message: object) -> Any:
        await self.socket.send_json(message)
        return await self.answers.get()


async def _next_order(seat: Page, rng: random.Random) -> Any:
    turn = seat.state["turn"]
    x, y = turn["figure"]["at"]
    onward = 1 if seat.state["side"] == "Blue" else -1
    for _try in range(6 * bool(turn["halves"] and turn["halves"][0])):
        at = [max(0, x + onward * rng.randint(1, 4)), max(0, y + rng.randint(-3, 3))]
        buttons = (await seat.ask(t="aim", tool="act", at=at))["buttons"]
        if buttons and not buttons[0]["refusal"]:
            return buttons[0]["order"]
    return turn["end"]["order"]


async def _play(urls: list[str]) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {"delay": [], "text": [], "images": []}
    async with aiohttp.ClientSession() as session:
        pages, rng = [Page(session, url) for url in urls], random.Random(1)
        tasks = [asyncio.create_task(p.listen(("en", "de")[n > 7])) for n, p in enumerate(pages)]
        await asyncio.sleep(8)
        for _order in range(ORDERS):
            if (seat := next((page for page in pages if page.state.get("turn")), None)) is None:
                break
            order, seat.text, seat.images = await _next_order(seat, rng), 0, 0
            sent = time.perf_counter()
            await seat.ask(t="order", number=seat.state["number"], order=order)
            await asyncio.sleep(PAUSE)
            for page in pages:  # an answer comes only after all news
                await page.ask(t="aim", tool="", at=[0, 0])
            await asyncio.gather(*seat.fetching)
            found["delay"].append(max(page.arrived for page in pages) - sent)
            if order["do"] == "move":
                found["text"].append(seat.text)
                found["images"].append(seat.images)
        for task in tasks:
            task.cancel()
    return found


def _pages(urls: list[str], results: Connection) -> None:
    results.send(asyncio.run(_play(urls)))


def measure(*, explore: bool) -> None:
    from tactics.referee.referee import HUMAN, Referee  # noqa: PLC0415 - not in the pages' process
    from tactics.web.links import Links  # noqa: PLC0415
    from tactics.window.app import App  # noqa: PLC0415
    from tactics.window.launch import open_window  # noqa: PLC0415
    from tactics.window.sharing.sharing import FRAME  # noqa: PLC0415
    from tactics.window.skirmish.screen import SkirmishScreen  # noqa: PLC0415

    open_window((1280, 720))
    app = App(None)
    referee = Referee(pictured(explore=explore), dict.fromkeys(SIDES, HUMAN), 1, fog=True)
    app.show(screen := SkirmishScreen(app, referee))
    screen.switch_master()  # or the window, with every side at a seat, would show no board
    app.sharing.start(Links(), 0)
    app.dialogs.clear()
    host = app.sharing.table
    links = [host.links.whole(kind, side) for kind in ("seat", "screen") for side in SIDES] * 3
    ours, theirs = multiprocessing.Pipe()
    spawn = multiprocessing.get_context("spawn")
    spawn.Process(target=_pages, args=([host.url(link) for link in links], theirs)).start()
    frames, gaps, last = [], [], None
    while not ours.poll():
        app.dialogs.clear()  # the game master types no initiative
        due = app.sharing.due + FRAME
        app.sharing.rest()
        drawn = app.frame([], FRAME) and len(referee.entries) > 1
        now = time.perf_counter()
        frames += [now - due] * drawn
        gaps += [now - last] if drawn and last else []
        last = now if drawn else None
    found = ours.recv() | {"frame": frames}
    print(f"  {1 / np.mean(gaps):.1f} frames a second")
    host.close()
    scale = {"delay": 1000, "frame": 1000, "text": 0.001, "images": 0.001}
    for key, unit in (("delay", "ms"), ("frame", "ms"), ("text", "kB"), ("images", "kB")):
        median, slow = np.percentile(found[key], (50, 95)) * scale[key]
        print(f"  {key}: median {median:.1f} {unit}, 95th percentile {slow:.1f} {unit}")


def main() -> None:
    gc.set_threshold(10_000)  # as the program does
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TACTICS_DATA"] = folder
        for explore in (False, True):
            print("exploring" if explore else "with a plan of the ground")
            measure(explore=explore)


if __name__ == "__main__":
    main()
