"""Slow work, such as reading a file or planning a walk, done outside the actors' turns.

An actor sends `DoWork` to a `Worker`, and later gets `WorkDone` or `WorkFailed` under the authority
that it asked with. So the answer to a request that has gone stale is refused like any other.
"""

import abc
import math
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Generator, Hashable
from typing import Any, ClassVar

import attrs

from portalspace.classes import define, frozen
from portalspace.runtime.actor import Actor, handles
from portalspace.runtime.address import Address
from portalspace.runtime.authority import Versioned

RESULTS_KEPT = 8_192
"""A pool keeps this many results, and forgets the one that was used least recently."""

REQUEST_LIMIT = 4_096
"""A worker with this many unanswered requests fails any further one at once."""


@frozen
class Work(abc.ABC):
    """Says what is wanted, as plain data. Equal work on one source has an equal result."""

    expected: ClassVar[tuple[type[Exception], ...]] = ()
    """The errors that only fail this work. Any other is also reported to the supervisor."""
    keep: ClassVar[bool] = True
    """Whether the result is worth keeping for whoever asks next."""

    @abc.abstractmethod
    def run(self, source: Any) -> object:
        """Returns an immutable result. It may be called on any thread.

        Long work is written as a generator that yields about once a millisecond and returns its
        result. Other work, or the caller's frame, gets a turn at each yield.
        """


@frozen
class DoWork(Versioned):
    work: Work


@frozen
class CancelWork(Versioned):
    """Repeats a `DoWork` that is no longer wanted. That is still answered, perhaps as failed."""

    work: Work


class WorkCancelled(Exception):
    pass


@frozen
class WorkDone(Versioned):
    work: Work
    result: Any = attrs.field(repr=False)


@frozen
class WorkFailed(Versioned):
    """A failure is not kept, so the same work may be asked for again."""

    work: Work
    reason: str


@define(eq=False)
class Task:
    """One run of some work, for all who are waiting for it."""

    source: Hashable
    work: Work
    listeners: list[Callable[["Task"], object]] = attrs.Factory(list)
    result: object = None
    error: Exception | None = None
    cancelled: bool = False
    _slices: Generator[None, None, object] | None = None

    def advance(self, seconds: float) -> bool:
        """Runs at least one slice, and more until `seconds` have passed. True once it has ended."""
        deadline = time.perf_counter() + seconds
        try:
            if self.cancelled:
                raise WorkCancelled("the work was cancelled")
            if self._slices is None:
                outcome = self.work.run(self.source)
                if not isinstance(outcome, Generator):
                    self.result = outcome
                    return True
                self._slices = outcome
            next(self._slices)
            while time.perf_counter() < deadline:
                next(self._slices)
        except StopIteration as end:
            self.result = end.value
        except Exception as error:
            self.error = error
        else:
            return False
        return True


class WorkPool:
    """Runs each piece of work once, however many workers ask for it, and keeps the results.

    This one runs the work at once, in the worker's turn, which suits virtual time. A subclass
    overrides `start`, and calls `finish` later from any thread.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: dict[tuple[Hashable, Work], Task] = {}
        self._kept: OrderedDict[tuple[Hashable, Work], Task] = OrderedDict()

    def submit(self, source: Hashable, work: Work, listener: Callable[[Task], object]) -> None:
        key = source, work
        with self._lock:
            if (kept := self._kept.get(key)) is not None:
                self._kept.move_to_end(key)
            elif key in self._running:
                self._running[key].listeners.append(listener)
                return
            else:
                task = self._running[key] = Task(source, work, [listener])
        if kept is None:
            self.start(task)
        else:
            listener(kept)

    def cancel(self, source: Hashable, work: Work, listener: Callable[[Task], object]) -> None:
        """The task ends at its next turn, unless others are waiting for it too."""
        with self._lock:
            task = self._running.get((source, work))
            if task is not None and task.listeners == [listener]:
                task.cancelled = True
                del self._running[source, work]

    def start(self, task: Task) -> None:
        task.advance(math.inf)
        self.finish(task)

    def finish(self, task: Task) -> None:
        key = task.source, task.work
        with self._lock:
            if not task.cancelled:
                del self._running[key]
            listeners, task.listeners = task.listeners, []
            if task.error is None and task.work.keep:
                self._kept[key] = task
                if len(self._kept) > RESULTS_KEPT:
                    self._kept.popitem(last=False)
        for listener in listeners:
            listener(task)


class SlicedPool(WorkPool):
    """Starts no thread. Its tasks take turns, and only during calls of `pump`."""

    def __init__(self) -> None:
        super().__init__()
        self._queue: deque[Task] = deque()

    def start(self, task: Task) -> None:
        self._queue.append(task)

    def pump(self, seconds: float) -> None:
        """Runs at least one slice if any work waits, and more until `seconds` have passed."""
        deadline = time.perf_counter() + seconds
        while self._queue:
            task = self._queue.popleft()
            if task.advance(0):
                self.finish(task)
            else:
                self._queue.append(task)
            if time.perf_counter() >= deadline:
                return


@frozen
class WorkDue:
    asker: Address
    request: DoWork


@frozen
class WorkEnded:
    asker: Address
    request: DoWork
    result: object = attrs.field(repr=False)
    error: Exception | None


class Worker(Actor):
    """Has a pool run work on `source`, and answers each `DoWork` exactly once, in any order."""

    def __init__(self, source: Hashable, pool: WorkPool | None = None) -> None:
        super().__init__()
        self.delay: Callable[[Work], float] | None = None
        """For simulations: the seconds that a piece of work waits. If it raises, the work fails."""
        self._source, self._pool = source, pool or WorkPool()
        self._unanswered = 0
        self._listeners: dict[tuple[Address | None, DoWork], Callable[[Task], object]] = {}

    @handles(DoWork)
    def _on_request(self, request: DoWork) -> None:
        asker = self.sender
        assert asker is not None
        if self._unanswered >= REQUEST_LIMIT:
            self.reply(WorkFailed(request.authority, request.work, "too much work is waiting"))
            return
        self._unanswered += 1
        try:
            seconds = self.delay(request.work) if self.delay else 0.0
        except Exception as error:
            self._on_ended(WorkEnded(asker, request, None, error))
            return
        if seconds:
            self.after(seconds, WorkDue(asker, request))
        else:
            self._on_due(WorkDue(asker, request))

    @handles(CancelWork)
    def _on_cancel(self, request: CancelWork) -> None:
        if listener := self._listeners.get((self.sender, DoWork(request.authority, request.work))):
            self._pool.cancel(self._source, request.work, listener)

    @handles(WorkDue)
    def _on_due(self, due: WorkDue) -> None:
        ready: list[WorkEnded] = []
        thread: int | None = threading.get_ident()

        def hear(task: Task) -> None:
            ended = WorkEnded(due.asker, due.request, task.result, task.error)
            # A result that is there within this very turn needs no turn of its own.
            if thread == threading.get_ident():
                ready.append(ended)
            else:
                self.dispatcher.tell(self.address, ended)

        self._listeners[due.asker, due.request] = hear
        self._pool.submit(self._source, due.request.work, hear)
        thread = None
        if ready:
            self._on_ended(ready.pop())

    @handles(WorkEnded)
    def _on_ended(self, ended: WorkEnded) -> None:
        self._unanswered -= 1
        self._listeners.pop((ended.asker, ended.request), None)
        authority, work, error = ended.request.authority, ended.request.work, ended.error
        if error is None:
            self.send(ended.asker, WorkDone(authority, work, ended.result))
            return
        self.send(ended.asker, WorkFailed(authority, work, str(error)))
        if not isinstance(error, (WorkCancelled, *work.expected)):
            raise error
