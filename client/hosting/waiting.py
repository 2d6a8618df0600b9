"""One way to wait, which works under trio, under asyncio, on a blocked thread and in a frame loop.

Everything awaitable in the API comes down to `Bell.wait`, so each action is written once.
"""

import contextlib
import threading
import types
from collections.abc import Callable, Coroutine, Generator, Iterator
from typing import Any, Generic, TypeVar

import trio

T = TypeVar("T")
Waker = Callable[[], object]

_INTERRUPT_CHECK = 0.2
"""On Windows, Ctrl-C cannot interrupt a wait for a lock."""


class _Driven(threading.local):
    """Set while this module, and no event loop, is running a coroutine."""

    caller: object = None


_driven = _Driven()


class Bell:
    """Counts rings, from any thread. Read `rings`, look for news, then wait: none is missed."""

    __slots__ = ("_lock", "_wakers", "rings")

    def __init__(self) -> None:
        self.rings = 0
        self._lock = threading.Lock()
        self._wakers: list[Waker] = []

    def ring(self) -> None:
        with self._lock:
            self.rings += 1
            wakers, self._wakers = self._wakers, []
        for wake in wakers:
            wake()

    async def wait(self, rings: int) -> None:
        """Returns once it has rung more than `rings` times. Other tasks always get a turn."""
        if _driven.caller is not None:
            await _park(self, rings)
        elif trio.lowlevel.in_trio_task():
            await self._wait_in_trio(rings)
        else:
            await self._wait_in_asyncio(rings)

    @contextlib.contextmanager
    def waking(self, wake: Waker, rings: int) -> Iterator[None]:
        with self._lock:
            if self.rings == rings:
                self._wakers.append(wake)
            else:
                wake()
        try:
            yield
        finally:
            with self._lock:
                if wake in self._wakers:
                    self._wakers.remove(wake)

    async def _wait_in_trio(self, rings: int) -> None:
        rung = trio.Event()
        with self.waking(in_this_trio_thread(rung.set), rings):
            await rung.wait()

    async def _wait_in_asyncio(self, rings: int) -> None:
        import asyncio

        loop, rung = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(rung.set)

        with self.waking(wake, rings):
            await rung.wait()


async def checkpoint() -> None:
    await Bell().wait(-1)


def in_this_trio_thread(function: Callable[..., object]) -> Callable[..., None]:
    """Makes `function` safe to call from any thread. From another it runs soon, and in order."""
    token, thread = trio.lowlevel.current_trio_token(), threading.get_ident()

    def call(*arguments: object) -> None:
        if threading.get_ident() == thread:
            function(*arguments)
        else:
            with contextlib.suppress(trio.RunFinishedError):
                token.run_sync_soon(function, *arguments)

    return call


def in_trio() -> bool:
    return _driven.caller is None and trio.lowlevel.in_trio_task()


def current_caller() -> object:
    """The task or blocked thread that is running this coroutine."""
    if _driven.caller is not None:
        return _driven.caller
    if trio.lowlevel.in_trio_task():
        return trio.lowlevel.current_task()
    import asyncio

    return asyncio.current_task()


def shielded() -> contextlib.AbstractContextManager[object]:
    """For clean-up. Only trio needs it: the others cancel once, and not at every later wait."""
    return trio.CancelScope(shield=True) if in_trio() else contextlib.nullcontext()


async def off_the_loop(function: Callable[[], T]) -> T:
    """Runs a blocking call on a thread that ends with it; with no loop to hold up, right here."""
    if _driven.caller is not None:
        return function()
    from concurrent.futures import Future

    outcome: Future[T] = Future()
    done = Bell()

    def run() -> None:
        try:
            outcome.set_result(function())
        except Exception as error:
            outcome.set_exception(error)
        done.ring()

    thread = threading.Thread(target=run, name="portalspace helper", daemon=True)
    thread.start()
    await done.wait(0)
    thread.join()
    return outcome.result()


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
        outer, _driven.caller = _driven.caller, self._caller or self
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
            _driven.caller = outer


def block_on(coroutine: Coroutine[Any, Any, T]) -> T:
    """Blocks this thread until the coroutine ends. Ctrl-C is raised inside it."""
    job = Job(coroutine, threading.current_thread())
    while not job.done:
        job._block()
    return job.result()


@types.coroutine
def _park(bell: Bell, rings: int) -> Generator[tuple[Bell, int], None, None]:
    yield bell, rings
