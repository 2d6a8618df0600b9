"""The sandbox on two UDP ports of this machine."""

import contextlib
import math
import socket
from collections.abc import AsyncIterator
from typing import Any

import trio

from portalspace.actors.errors import ConfigError
from portalspace.hosting.addresses import LAST_PORT
from portalspace.hosting.background import open_background
from portalspace.hosting.links.pollers import waiting_datagrams
from portalspace.net.transport import Port
from portalspace.sandbox import Sandbox, Settings

HOST = "127.0.0.1"

_PAIR_ATTEMPTS = 50
_RECEIVE_BUFFER = 4 << 20


class LoopbackSandbox:
    """Script `server` from the trio run that opened it. `geometry` is its land, for clients."""

    def __init__(self, server: Sandbox, sockets: list[socket.socket]) -> None:
        self.server, self.geometry = server, server.geometry
        self.port: int = sockets[Port.PRIMARY].getsockname()[1]
        self.address = f"{HOST}:{self.port}"
        self._sockets = sockets
        self._sleep = trio.CancelScope()
        server.clock, server.on_activity = trio.lowlevel.current_clock().current_time, self._wake

    def _wake(self) -> None:
        self._sleep.cancel()

    async def _keep_time(self) -> None:
        while True:
            self._sleep = trio.CancelScope()
            self.server.handle_timer(trio.current_time())
            self._flush()
            with self._sleep:
                await trio.sleep_forever()

    async def _listen(self, port: Port) -> None:
        while True:
            await trio.lowlevel.wait_readable(self._sockets[port])
            now = trio.current_time()
            for data, peer in waiting_datagrams(self._sockets[port]):
                self.server.receive_datagram(data, peer, port, now)
            self._flush()

    def _flush(self) -> None:
        for outgoing in self.server.datagrams_to_send(trio.current_time()):
            with contextlib.suppress(OSError):  # a full buffer loses the datagram
                self._sockets[outgoing.port].sendto(outgoing.data, outgoing.peer)
        deadline = self.server.next_deadline()
        self._sleep.deadline = math.inf if deadline is None else deadline


@contextlib.asynccontextmanager
async def open_sandbox(port: int = 0, **settings: Any) -> AsyncIterator[LoopbackSandbox]:
    """Serves a practice world on 127.0.0.1, at `port` and the next, or at any free pair.

    `settings` are those of `portalspace.sandbox.Settings`, such as `seed`, `loss` and `world`.
    """
    server = Sandbox(Settings(**settings), now=trio.current_time())
    with contextlib.ExitStack() as stack:
        sandbox = LoopbackSandbox(server, [stack.enter_context(s) for s in _bind_pair(port)])
        async with open_background() as background:
            background.start(sandbox._keep_time)
            for each in Port:
                background.start(sandbox._listen, each)
            yield sandbox


def _bind_pair(port: int) -> list[socket.socket]:
    if not 0 <= port <= LAST_PORT:
        raise ConfigError(f"the sandbox's port must be from 0 to {LAST_PORT}, not {port}")
    for _ in range(1 if port else _PAIR_ATTEMPTS):
        with contextlib.ExitStack() as on_failure:
            try:
                first = _bind(port, on_failure)
                pair = [first, _bind(first.getsockname()[1] + 1, on_failure)]
            except (OSError, OverflowError) as error:
                reason = getattr(error, "strerror", error)
            else:
                on_failure.pop_all()
                return pair
    ports = f"ports {port} and {port + 1}" if port else "any two ports"
    raise ConfigError(f"cannot serve on {ports} of {HOST}: {reason}")


def _bind(port: int, stack: contextlib.ExitStack) -> socket.socket:
    sock = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
    sock.setblocking(False)
    with contextlib.suppress(OSError):  # macOS refuses more than its limit
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
    sock.bind((HOST, port))
    return sock
