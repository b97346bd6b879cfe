"""Pages at the window's table."""

import asyncio

from tests.web.table import Client, Network


class Guests(Network):
    """The window draws its frames while a page waits, all on one thread."""

    w = None

    def run(self, step):
        async def framed():
            task = asyncio.ensure_future(step)
            try:
                while not (await asyncio.wait([task], timeout=0.003))[0]:
                    if self.w:
                        self.w.frame(0)
            finally:
                task.cancel()
            return task.result()

        return super().run(framed())

    def url(self, side, kind="seat", marks=None):
        table = self.w.app.sharing.table
        link = next(k for k in table.links.all if (k.kind, k.side, k.marks) == (kind, side, marks))
        return table.url(link, "127.0.0.1")

    def open(self, *place, **more):
        page = Client(self, self.url(*place), **more)
        self.w.frame()
        return page

    def share(self, w):
        self.w = w
        w.click("share")
        return w
