"""Worker processes that can be stopped at once.

`concurrent.futures` waits for running tasks, and can hang if its workers are killed instead. Pebble
waits three seconds for each worker that is busy in compiled code, and may not report a killed one.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from multiprocessing import get_context, parent_process, resource_tracker
from multiprocessing.connection import wait
from typing import Any, TypeVar

from tactics.system.errors import TacticsError
from tactics.system.i18n import _

T = TypeVar("T")
R = TypeVar("R")

_GLANCE = 0.05  # seconds between looks at whether to stop


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    # Windows cannot wait on more than 61 processes.
    return min(61, len(usable(0)) if usable else os.cpu_count() or 1)


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(10_000)  # at the default, a tenth of the time can go on sweeping caches
    with suppress(EOFError, ConnectionError):
        work = pipe.recv()
        while True:
            try:
                pipe.send((work(pipe.recv()), None))
            except TacticsError as error:  # as text: not every error survives the way
                pipe.send((None, str(error)))


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Children inherit this, so Ctrl-C cannot catch one that is still importing."""
    if sys.platform == "win32":
        yield
    else:
        resource_tracker.ensure_running()  # starting it would lift the block
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def run_in_processes(
    work: Callable[[T], R], tasks: Iterable[T], jobs: int, stopped: Callable[[], bool]
) -> Generator[R, None, None]:
    """Results as they come. Workers are killed at the end, so `work` must not write files."""
    context, left = get_context("spawn"), iter(tasks)
    processes = []
    owed: dict[Any, int] = {}

    def feed(pipe: Any) -> None:
        for task in islice(left, 1):
            pipe.send(task)
            owed[pipe] += 1

    try:
        with _interrupts_held():
            for _job in range(jobs):
                ours, theirs = context.Pipe()
                owed[ours] = 0
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
                processes.append(process)
                theirs.close()
        for pipe in owed:
            pipe.send(work)
        for pipe in [*owed, *owed]:  # one task in hand, so that none waits for the parent
            feed(pipe)
        while not stopped() and (busy := [pipe for pipe, count in owed.items() if count]):
            ready: list[Any] = wait(busy, _GLANCE)
            for pipe in ready:
                result, problem = pipe.recv()
                if problem is not None:
                    raise TacticsError(problem)
                owed[pipe] -= 1
                feed(pipe)
                yield result
    except (EOFError, OSError):
        if not stopped():
            raise TacticsError(_("a worker process failed or was ended from outside.")) from None
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()
        for pipe in owed:
            pipe.close()
