"""Requests to end that come from outside the window: Ctrl-C, a closed terminal, logging out."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
_STUCK = 2  # seconds without an answer, after which another Ctrl-C interrupts the frame
_console_handlers: list[object] = []  # kept alive, since Windows may call one at any time


class EndRequest:
    """A handler only takes note, so that the work is saved between two frames."""

    def __init__(self) -> None:
        self.signal = 0
        self.saving = False
        self._since = 0.0

    @property
    def unheard(self) -> bool:
        """Whether the terminal is gone, so that nobody would read a last message."""
        return self.signal == getattr(signal, "SIGHUP", None)

    def note(self, number: int, _frame: object = None) -> None:
        if not self.signal:
            self.signal, self._since = number, time.monotonic()
        stuck = time.monotonic() - self._since > _STUCK and not self.saving
        if number == signal.SIGINT and stuck:
            self.saving = True
            raise KeyboardInterrupt


@contextmanager
def watched() -> Iterator[EndRequest]:
    ending = EndRequest()
    with ExitStack() as stack:
        for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
            if (before := signal.getsignal(number)) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, ending.note)
                stack.callback(signal.signal, number, before or signal.SIG_DFL)
        stack.enter_context(_console_held(ending))
        yield ending


@contextmanager
def _console_held(ending: EndRequest) -> Iterator[None]:
    """Windows ends a process as soon as the handler for its closing console returns."""
    done = threading.Event()
    if sys.platform == "win32":
        import ctypes  # noqa: PLC0415

        def closing(event: int) -> bool:
            if event < 2:  # Ctrl-C and Ctrl-Break arrive as signals
                return False
            ending.note(signal.SIGTERM)
            return done.wait()

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(closing)
        _console_handlers.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    try:
        yield
    finally:
        done.set()


def say(lines: list[str]) -> None:
    with suppress(OSError):
        for line in lines:
            print(f"tactics: {line}", file=sys.stderr, flush=True)
