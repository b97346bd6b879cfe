"""Firefox and WebKit as Debian builds them. Playwright drives only its own builds of these."""

import base64
import json
import socket
import subprocess
import time
import urllib.request

from tests.web.table import PATIENCE


def eventually(ask):
    deadline = time.monotonic() + PATIENCE
    while not (answer := ask()):
        assert time.monotonic() < deadline, "It never came to hold."
        time.sleep(0.1)
    return answer


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _connected(port):
    try:
        return socket.create_connection(("127.0.0.1", port), 2 * PATIENCE)
    except ConnectionRefusedError:
        return None


class Driven:
    """Each command is named twice: by its path in WebDriver, and as Marionette calls it."""

    def visit(self, url):
        self.command("url", "Navigate", url=url)

    def resize(self, width, height):
        self.command("window/rect", "SetWindowRect", width=width, height=height)

    def run(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self.command("execute/sync", "ExecuteScript", script=script, args=arguments)

    def click(self, x, y):
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self.command("actions", "PerformActions", actions=[mouse])

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.command("screenshot", "TakeScreenshot")))

    def close(self):
        self.process.terminate()
        self.process.wait()


class Firefox(Driven):
    program = "firefox-esr"

    def __init__(self, folder):
        port = _free_port()
        settings = f'user_pref("marionette.port", {port}); user_pref("network.dns.disabled", true);'
        (folder / "user.js").write_text(settings)
        flags = ["--headless", "--marionette", "--profile", folder]
        self.process = subprocess.Popen([self.program, *flags])
        with eventually(lambda: _connected(port)) as connection:
            self._file = connection.makefile("rwb")
        self._read()
        self.command("", "NewSession")

    def _read(self):
        length = b"".join(iter(lambda: self._file.read(1), b":"))
        return json.loads(self._file.read(int(length)))

    def command(self, _path, name, **values):
        text = json.dumps([0, 1, f"WebDriver:{name}", values]).encode()
        self._file.write(b"%d:%s" % (len(text), text))
        self._file.flush()
        *_numbers, error, result = self._read()
        assert not error, error
        return result.get("value")

    def close(self):
        self._file.close()
        super().close()


class WebKit(Driven):
    """It needs a display."""

    program = "WebKitWebDriver"

    def __init__(self, _folder):
        port = _free_port()
        self.process = subprocess.Popen([self.program, f"--port={port}"])
        eventually(lambda: _connected(port)).close()
        self._url = f"http://127.0.0.1:{port}/session"
        self._url += "/" + self._request("", {"capabilities": {}})["sessionId"]

    def _request(self, path, values, method=None):
        body = json.dumps(values).encode() if values else None
        request = urllib.request.Request(self._url + path, body, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=2 * PATIENCE) as response:
            return json.load(response)["value"]

    def command(self, path, _name, **values):
        return self._request(f"/{path}", values)

    def close(self):
        self._request("", None, "DELETE")
        super().close()
