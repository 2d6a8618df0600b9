"""Watching many sockets. Links call `watch` and `discard` from whichever thread runs them."""

import contextlib
import selectors
import socket
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, Protocol

import trio

from portalspace.hosting.waiting import in_this_trio_thread

SELECTOR_IS_WAITABLE = sys.platform != "win32"

LARGEST_DATAGRAM = 65_535
BURST = 256
"""Datagrams read from one socket before the others get a turn."""

Reader = Callable[[], None]


class Poller(Protocol):
    def watch(self, sock: socket.socket, read: Reader) -> None: ...

    def discard(self, sock: socket.socket) -> None:
        """Stops watching it, and closes it."""

    def close(self) -> None: ...


class SelectorPoller:
    """All sockets in one selector, drained by one trio task or by whoever calls `drain`."""

    def __init__(self) -> None:
        self._selector = selectors.DefaultSelector()
        self._lock = threading.Lock()

    def watch(self, sock: socket.socket, read: Reader) -> None:
        with self._lock:
            self._selector.register(sock, selectors.EVENT_READ, read)

    def discard(self, sock: socket.socket) -> None:
        with self._lock, sock, contextlib.suppress(KeyError):
            self._selector.unregister(sock)

    def close(self) -> None:
        self._selector.close()

    def drain(self) -> None:
        with self._lock:
            # Windows refuses to select from no sockets.
            for key, _ in self._selector.select(0) if self._selector.get_map() else ():
                key.data()

    async def run(self, make_room: Callable[[float], Awaitable[None]] | None) -> None:
        """`make_room` is awaited before each socket, with the time since when that is ready."""
        selector: Any = self._selector  # epoll and kqueue have a descriptor of their own
        while True:
            await trio.lowlevel.wait_readable(selector.fileno())
            ready_at = trio.current_time()
            with self._lock:
                ready = self._selector.select(0)
            for key, _ in ready:
                if make_room is not None:
                    await make_room(ready_at)
                with self._lock:
                    key.data()  # if it has been closed since, it has nothing to read


class TaskPoller:
    """A trio task for each socket, where a selector cannot be waited on."""

    def __init__(self, start_task: Callable[..., None]) -> None:
        self._open: set[socket.socket] = set()
        self._start_task = in_this_trio_thread(start_task)
        self._close_soon = in_this_trio_thread(self._close)

    def watch(self, sock: socket.socket, read: Reader) -> None:
        self._open.add(sock)
        self._start_task(self._serve, sock, read)

    def discard(self, sock: socket.socket) -> None:
        self._close_soon(sock)

    def close(self) -> None:
        for sock in list(self._open):
            self._close(sock)

    async def _serve(self, sock: socket.socket, read: Reader) -> None:
        with contextlib.suppress(trio.ClosedResourceError):
            while sock in self._open:
                await trio.lowlevel.wait_readable(sock)
                read()

    def _close(self, sock: socket.socket) -> None:
        if sock in self._open:
            self._open.remove(sock)
            trio.lowlevel.notify_closing(sock)
        sock.close()


def waiting_datagrams(sock: socket.socket) -> Iterator[tuple[bytes, Any]]:
    """What a non-blocking socket holds, each with its source."""
    for _ in range(BURST):
        try:
            yield sock.recvfrom(LARGEST_DATAGRAM)
        except ConnectionError:
            continue  # how Windows reports that an earlier datagram found its port closed
        except OSError:
            return
