"""Runs the API's coroutines with no event loop: in a frame loop, or on a blocked thread."""

import threading
from collections.abc import Coroutine
from typing import Any, Generic, TypeVar

from portalspace.hosting.waiting import Bell, driven

T = TypeVar("T")

_INTERRUPT_CHECK = 0.2
"""On Windows, Ctrl-C cannot interrupt a wait for a lock."""


class JobCancelled(BaseException):
    """Raised inside a job that was cancelled, and by its `result`."""


class Job(Generic[T]):
    """A coroutine that runs without an event loop. It may await portalspace and nothing else."""

    def __init__(self, coroutine: Coroutine[Any, Any, T], caller: object = None) -> None:
        self.done = False
        self._coroutine, self._caller = coroutine, caller
        self._error: BaseException | None = None
        self._result: T
        self._bell, self._rings = Bell(), -1

    def result(self) -> T:
        """Returns what the coroutine returned, or raises what it raised."""
        if not self.done:
            raise RuntimeError("the job has not finished")
        if self._error is not None:
            raise self._error
        return self._result

    def cancel(self) -> None:
        """Stops it where it waits. Any clean-up goes on in later steps."""
        if not self.done:
            self._resume(JobCancelled())

    def step(self) -> None:
        """Runs it as far as it can go without waiting."""
        while not self.done and self._bell.rings != self._rings:
            self._resume(None)

    def _block(self) -> None:
        rung = threading.Event()
        try:
            with self._bell.waking(rung.set, self._rings):
                while not rung.wait(_INTERRUPT_CHECK):
                    pass
        except KeyboardInterrupt as interrupt:
            self._resume(interrupt)
        self.step()

    def _resume(self, error: BaseException | None) -> None:
        outer, driven.caller = driven.caller, self._caller or self
        try:
            parked = self._coroutine.throw(error) if error else self._coroutine.send(None)
        except StopIteration as end:
            self.done, self._result = True, end.value
        except BaseException as failure:
            self.done, self._error = True, failure
            if not isinstance(failure, Exception | JobCancelled):
                raise
        else:
            if isinstance(parked, tuple):
                self._bell, self._rings = parked
            else:
                self._resume(TypeError("without an event loop, only portalspace can be awaited"))
        finally:
            driven.caller = outer


def block_on(coroutine: Coroutine[Any, Any, T]) -> T:
    """Blocks this thread until the coroutine ends. Ctrl-C is raised inside it."""
    job = Job(coroutine, threading.current_thread())
    while not job.done:
        job._block()
    return job.result()
