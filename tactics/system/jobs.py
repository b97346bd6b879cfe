"""Work that runs beside the window."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Progress = Callable[[int, int], object]

T = TypeVar("T")


between_frames = threading.Event()  # the window clears it while it works on one
between_frames.set()


def give_way() -> None:
    """For a job that must cost no frame: Python runs one thread at a time, so it waits its turn."""
    if threading.current_thread() is not threading.main_thread():
        time.sleep(0.0001)  # lets a frame that is due begin
        between_frames.wait(0.05)


class _CancelledError(Exception):
    pass


class Job(Generic[T]):
    """`work` is given a progress function, which raises once the job is cancelled."""

    def __init__(self, work: Callable[[Progress], T]) -> None:
        self.share = 0.0
        self.future: Future[T] = Future()
        self._cancelled, self._began = False, time.monotonic()
        # A daemon, unlike a pool's threads, does not hold the program open when the window closes.
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self.future.set_result(work(self._progress))
        except _CancelledError:
            self.future.cancel()
        except Exception as error:
            self.future.set_exception(error)

    def _progress(self, done: int, total: int) -> None:
        if self._cancelled:
            raise _CancelledError
        self.share = done / max(1, total)

    def cancel(self) -> None:
        self._cancelled = True

    @property
    def running(self) -> bool:
        return not self.future.done()

    @property
    def result(self) -> T | None:
        """An error in the work is raised here, in the window's thread."""
        return self.future.result() if self.future.done() and not self.future.cancelled() else None

    @property
    def seconds_left(self) -> float:
        return (time.monotonic() - self._began) * (1 - self.share) / self.share if self.share else 0
