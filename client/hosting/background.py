"""Work that runs beside the caller's own: as trio tasks, or in a trio run on another thread."""

import contextlib
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import Future
from typing import TypeVar

import trio

from portalspace.hosting.waiting import Bell

T = TypeVar("T")


class Background:
    """Its tasks outlive a cancellation of the block that owns them, which may need to log off."""

    def __init__(self, nursery: trio.Nursery, on_crash: Callable[[Exception], None]) -> None:
        self._nursery, self._on_crash = nursery, on_crash
        self._scopes: dict[trio.CancelScope, None] = {}
        self._stopped = False

    def start(self, function: Callable[..., Awaitable[object]], *arguments: object) -> None:
        if not self._stopped:
            scope = trio.CancelScope(shield=True)
            self._scopes[scope] = None
            self._nursery.start_soon(self._run, scope, function, arguments, name=function)

    def stop(self) -> None:
        self._stopped = True
        for scope in self._scopes:
            scope.cancel()

    # Ctrl-C goes to the main task, and never into the middle of an actor's turn.
    @trio.lowlevel.enable_ki_protection
    async def _run(
        self,
        scope: trio.CancelScope,
        function: Callable[..., Awaitable[object]],
        arguments: tuple[object, ...],
    ) -> None:
        try:
            with scope:
                await function(*arguments)
        except Exception as crash:
            self._on_crash(crash)
            raise
        finally:
            del self._scopes[scope]


@contextlib.asynccontextmanager
async def open_background(
    on_crash: Callable[[Exception], None] = lambda crash: None,
) -> AsyncIterator[Background]:
    """What the block raises comes out as it is, with no group around it."""
    failure: BaseException | None = None
    async with trio.open_nursery() as nursery:
        background = Background(nursery, on_crash)
        try:
            yield background
        except BaseException as error:
            failure = error
        background.stop()
        nursery.cancel_scope.shield = True
    if failure is not None:
        try:
            raise failure
        finally:
            del failure  # its traceback holds this frame


@contextlib.contextmanager
def on_own_thread(manager: contextlib.AbstractAsyncContextManager[T], name: str) -> Iterator[T]:
    """Holds an async context open in a trio run of its own."""
    entered: Future[T] = Future()
    leave = Bell()

    async def hold() -> None:
        try:
            async with manager as value:
                entered.set_result(value)
                await leave.wait(0)
        except Exception as error:
            if entered.done():
                raise
            entered.set_exception(error)

    thread = threading.Thread(target=trio.run, args=(hold,), name=name, daemon=True)
    thread.start()
    try:
        yield entered.result()
    finally:
        leave.ring()
        thread.join()
