"""Slow work on trio's threads, so that one client's read never stalls another client."""

from collections.abc import Callable

import trio

from portalspace.hosting.waiting import in_this_trio_thread
from portalspace.runtime.workers import Task, WorkPool

THREADS = 4

_TURN = 0.05
"""After this many seconds, long work gives its thread to whatever else is waiting."""


class ThreadPool(WorkPool):
    """Make it inside `trio.run`. It starts no thread until it is given work."""

    def __init__(self, start_task: Callable[..., None]) -> None:
        super().__init__()
        self._start_task = in_this_trio_thread(start_task)
        self._threads = trio.CapacityLimiter(THREADS)

    def start(self, task: Task) -> None:
        self._start_task(self._run, task)

    async def _run(self, task: Task) -> None:
        while not await trio.to_thread.run_sync(
            task.advance, _TURN, limiter=self._threads, abandon_on_cancel=True
        ):
            pass
        self.finish(task)
