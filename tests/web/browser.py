"""Pages in a real Chromium, used as a person would use them."""

from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tactics.system.i18n import _, speaking

PATIENCE = 30_000  # milliseconds
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 2,
    "has_touch": True,
    "is_mobile": True,
    "locale": "de-DE",
}
LAPTOP = {"viewport": {"width": 1280, "height": 720}, "locale": "en-GB"}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}, "locale": "en-GB"}

POSE = """async () => {
  const { board } = await import("/page/main.js");
  await new Promise(requestAnimationFrame);
  while (board.camera.tick(performance.now())) await new Promise(requestAnimationFrame);
  const { left, top } = board.canvas.getBoundingClientRect(), { zoom, x, y } = board.camera.pose;
  return [zoom, left + x, top + y];
}"""
_WATCH = """([x, y]) => {
  const canvas = document.querySelector("canvas"), { left, top } = canvas.getBoundingClientRect();
  const at = [x - left, y - top].map((value) => Math.floor(value * devicePixelRatio));
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const look = () => {
    pen.drawImage(canvas, ...at, 1, 1, 0, 0, 1, 1);
    window.seen = String(pen.getImageData(0, 0, 1, 1).data.slice(0, 3)) === "242,181,68";
    if (!window.seen) requestAnimationFrame(look);
  };
  look();
}"""

expect.set_options(timeout=PATIENCE)


def aside(call, *arguments):
    """Playwright keeps an event loop running on this thread, and a host starts its own."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(call, *arguments).result()


class Visitor:
    def __init__(self, browser, url, device, end_turns=False, **more):
        self.context = browser.new_context(**device | more)
        self.context.set_default_timeout(PATIENCE)
        if not end_turns:  # a test ends its turns itself, unless it is about pace
            self.context.add_init_script('localStorage.setItem("tactics.end_turns", "false")')
        self.page = page = self.context.new_page()
        self.touch, self.language = device.get("has_touch"), device["locale"][:2]
        self.origin = url.split("/")[2]
        self.errors, self.requests, self.sent = [], [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", self._socket)
        self._session = self.context.new_cdp_session(page)
        page.goto(url)
        self.settle()

    def _socket(self, socket):
        self.requests.append(socket.url)
        socket.on("framesent", lambda text: self.sent.extend([text]))

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def word(self, english):
        with speaking(self.language):
            return _(english)

    def settle(self):
        expect(self["#table"]).to_be_visible()
        expect(self["#table"]).not_to_have_attribute("aria-busy", "true")

    def sees(self, selector, english):
        expect(self[selector]).to_contain_text(self.word(english))

    def button(self, english, within="body"):
        return self[within].get_by_role("button", name=self.word(english), exact=True)

    def press(self, english, within="body"):
        button = self.button(english, within)
        button.tap() if self.touch else button.click()

    def pose(self):
        """Pixels to a square, and where the board's corner is, once the camera has come to rest."""
        return self.page.evaluate(POSE)

    def pixel(self, x, y):
        zoom, left, top = self.pose()
        return left + (x + 0.5) * zoom, top + (y + 0.5) * zoom

    def watch(self, x, y):
        """Tells whether a pointer's amber has since shown beside the middle of that square."""
        x, y = self.pixel(x, y)
        self.page.evaluate(_WATCH, [x + 5, y])
        return lambda: self.page.evaluate("window.seen")

    def until(self, holds):
        for _attempt in range(PATIENCE // 25):
            if holds():
                return
            self.page.wait_for_timeout(25)
        raise AssertionError("It never came to hold.")

    def tap(self, x, y):
        self.settle()
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*self.pixel(x, y))

    def fingers(self, *moments):
        """Each moment lists where the fingers are. With none, they are lifted."""
        for n, places in enumerate(moments):
            kind = "touchEnd" if not places else "touchMove" if n else "touchStart"
            points = [{"x": x, "y": y, "id": k} for k, (x, y) in enumerate(places)]
            self._session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
