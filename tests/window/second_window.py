"""A window in a process of its own: it does something, says so, and then runs as usual."""

import signal
import sys
import threading
from pathlib import Path

from tactics.engine.skirmish.commands import EndTurn
from tests.window.driver import Driver
from tests.window.test_skirmish import PEOPLE, fight


def editing():
    w = Driver(Path(sys.argv[2]))
    w.drag((3, 0), (2, 0))
    return w


def asking():
    w = editing()
    w.keys("ctrl+o")
    return w


def autosaved():
    w = editing()
    w.frame(11)
    return w


def recovering():
    w = Driver()
    w.click("continue")
    return w


def fighting():
    w = fight("A....b", PEOPLE, fog=False)
    w.click((1, 0))
    w.screen.rescue()
    return w


def thinking():
    w = fight("A....b", fog=False)
    w.screen.referee.computers["red"] = lambda view: threading.Event().wait()
    w.screen.referee.submit(w.screen.role, EndTurn())
    return w


if __name__ == "__main__":
    for name in ("SIGINT", "SIGHUP", "SIGQUIT"):  # a test run in the background ignores some
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    app = globals()[sys.argv[1]]().app
    frame, said = app.frame, []

    def telling(events, seconds):
        title = app.dialogs[-1].title if app.dialogs else "ready"
        if said[-1:] != [title]:
            said.append(title)
            print(title, flush=True)
        frame(events, seconds)

    app.frame = telling
    app.run()
