"""A host on its own thread, and pages without a browser."""

import asyncio
import json
import threading

import aiohttp

from tactics.referee.referee import Referee
from tactics.web.host import Host
from tactics.web.links import Links

PATIENCE = 30


class Network:
    """aiohttp's client, one step at a time."""

    def __init__(self):
        self.loop, self.sockets = asyncio.new_event_loop(), []
        self.session = self.run(self._session())

    async def _session(self):
        return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    def run(self, step):
        async def awaited():
            return await asyncio.wait_for(step, PATIENCE)

        return self.loop.run_until_complete(awaited())

    def get(self, url, **headers):
        response = self.run(self.session.get(url, headers=headers))
        return response.status, self.run(response.read())

    def close(self):
        self.run(self.session.close())
        self.loop.close()


class Client:
    def __init__(self, network, url, language="en", **headers):
        self.network, self.url = network, url
        connecting = network.session.ws_connect(f"{url}/ws?lang={language}", headers=headers)
        self.socket = network.run(connecting)
        network.sockets.append(self.socket)  # or it would close when it is collected
        self.traffic, self.state, self.parts, self.beats, self.pointed = [], {}, {}, [], []
        self.hello = self.receive()
        self.receive()

    def receive(self):
        """None once the socket is closed."""
        received = self.network.run(self.socket.receive())
        if received.type != aiohttp.WSMsgType.TEXT:
            return None
        self.traffic.append(received.data)
        message = json.loads(received.data)
        if message["t"] == "state":
            self.state |= message["set"]
            self.parts |= message["parts"]
            self.beats += message["beats"]
            for name in message["forget"]:
                del self.parts[name]
        if message["t"] == "pointed":
            self.pointed.append(message["at"])
        return message

    def send(self, text):
        self.network.run(self.socket.send_str(text))

    def answer(self):
        while (message := self.receive()) and message["t"] in ("state", "pointed"):
            pass
        return message

    def ask(self, t, **more):
        self.send(json.dumps({"t": t, **more}))
        return self.answer()

    def aim(self, x, y, tool="act", **more):
        return self.ask("aim", tool=tool, at=[x + 0.5, y + 0.5], **more)

    def catch_up(self):
        """The host answers a question only after it has told all that is new."""
        self.aim(0, 0, tool="")
        return self.state

    def order(self, order, **more):
        return self.ask("order", **{"number": self.catch_up()["number"], "order": order, **more})

    def marks(self, kind, layer="still"):
        return [m for name in self.state[layer] for m in self.parts[name] if m["is"] == kind]

    def image(self, name):
        return self.network.get(f"{self.url}/image/{name}")

    def close(self):
        self.network.run(self.socket.close())


class Table:
    def __init__(self, source, **options):
        self.host = Host(Links(source if isinstance(source, Referee) else None), port=0, **options)
        self.host.show(source)
        self.network, self._running = Network(), True
        self._thread = threading.Thread(target=self._pump, daemon=True)
        self._thread.start()

    def _pump(self):
        while self._running:
            self.host.pump(0.02)

    def do(self, call):
        """On the host's thread."""
        return self.host.later(call).result(PATIENCE)

    def url(self, side, kind="seat", marks=None):
        links = self.host.links
        link = links.add(kind, side, frozenset(marks)) if marks else links.whole(kind, side)
        return self.host.url(link, "127.0.0.1")

    def open(self, side, kind="seat", marks=None, language="en"):
        return Client(self.network, self.url(side, kind, marks), language)

    def close(self):
        if self._running:
            self.network.close()
            self._running = False
            self._thread.join()
            self.host.close()
