"""One way to wait, which works under trio, under asyncio, on a blocked thread and in a frame loop.

Everything awaitable in the API comes down to `Bell.wait`, so each action is written once.
"""

import contextlib
import threading
import types
from collections.abc import Callable, Generator, Iterator
from typing import TypeVar

import trio

T = TypeVar("T")
Waker = Callable[[], object]


class _Driven(threading.local):
    """Set while a `Job`, and no event loop, is running a coroutine."""

    caller: object = None


driven = _Driven()


class Bell:
    """A signal that any thread can ring. To miss none, read `rings`, look for news, then wait."""

    __slots__ = ("_lock", "_wakers", "rings")

    def __init__(self) -> None:
        self.rings = 0
        self._lock = threading.Lock()
        self._wakers: dict[Waker, None] = {}

    def ring(self) -> None:
        with self._lock:
            self.rings += 1
            if not self._wakers:
                return
            wakers, self._wakers = self._wakers, {}
        for wake in wakers:
            wake()

    async def wait(self, rings: int) -> None:
        """Returns once it has rung more than `rings` times. Other tasks always get a turn."""
        if driven.caller is not None:
            await _park(self, rings)
        elif trio.lowlevel.in_trio_task():
            await self._wait_in_trio(rings)
        else:
            await self._wait_in_asyncio(rings)

    @contextlib.contextmanager
    def waking(self, wake: Waker, rings: int) -> Iterator[None]:
        with self._lock:
            if self.rings == rings:
                self._wakers[wake] = None
            else:
                wake()
        try:
            yield
        finally:
            with self._lock:
                self._wakers.pop(wake, None)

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
    return driven.caller is None and trio.lowlevel.in_trio_task()


def current_caller() -> object:
    """The task or blocked thread that is running this coroutine."""
    if driven.caller is not None:
        return driven.caller
    if trio.lowlevel.in_trio_task():
        return trio.lowlevel.current_task()
    import asyncio

    return asyncio.current_task()


def shielded() -> contextlib.AbstractContextManager[object]:
    """For clean-up. Only trio needs it: the others cancel once, and not at every later wait."""
    return trio.CancelScope(shield=True) if in_trio() else contextlib.nullcontext()


async def off_the_loop(function: Callable[[], T]) -> T:
    """Runs a blocking call on one of the event loop's threads, or here if there is no loop."""
    if driven.caller is not None:
        return function()
    if trio.lowlevel.in_trio_task():
        return await trio.to_thread.run_sync(function, abandon_on_cancel=True)
    import asyncio

    return await asyncio.to_thread(function)


@types.coroutine
def _park(bell: Bell, rings: int) -> Generator[tuple[Bell, int], None, None]:
    yield bell, rings
