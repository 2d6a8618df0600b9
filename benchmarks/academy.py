"""Fifty new characters leave the academy at once, over loopback UDP. Its times are wall-clock.

They share one runtime, and the sandbox has a process of its own.
"""

import contextlib
import io
import itertools
import string
import time
from collections.abc import Iterator
from unittest import mock

import trio

from benchmarks.figure import Figure
from examples import leave_the_academy
from portalspace import Error, Runtime, connect
from portalspace.net.transport.client import ClientConnection
from portalspace.sandbox.worlds import dats
from portalspace.swarm.sandbox_process import open_sandbox_process

LATE = 1.0
"""A keep-alive is late if it leaves this many seconds after it was due."""

_DEADLINE = 300.0
_TICK = 0.05


def figures(quick: bool) -> Iterator[Figure]:
    return measure(2 if quick else 50)


def measure(clients: int) -> Iterator[Figure]:
    began = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()), _keep_alive_delays() as delays:
        arrived, stall = trio.run(_crowd, clients)
    yield Figure(f"{clients} clients leave the academy: not in town", clients - arrived, at_most=0)
    late = sum(delay > LATE for delay in delays)
    yield Figure(f"  late keep-alives, of {len(delays)}", late if delays else None, at_most=0)
    yield Figure("  the latest of them", 1000 * max(delays) if delays else None, " ms")
    yield Figure("  the event loop's longest stall", 1000 * stall, " ms", at_most=1000 * LATE)
    yield Figure("  CPU time each", (time.process_time() - began) / clients, " s")


@contextlib.contextmanager
def _keep_alive_delays() -> Iterator[list[float]]:
    """Timed in the transport, since one that crosses a retransmission gives no `Echo` event."""
    delays, send = [], ClientConnection._send_packet

    def send_and_time(connection: ClientConnection, now: float) -> None:
        if now >= connection._echo_at:
            delays.append(now - connection._echo_at)
        send(connection, now)

    with mock.patch.object(ClientConnection, "_send_packet", send_and_time):
        yield delays


async def _crowd(clients: int) -> tuple[int, float]:
    arrived, stall = 0, 0.0

    async def leave(name: str) -> None:
        nonlocal arrived
        login = connect(server, account=name, password="practice", create=name, runtime=runtime)
        with contextlib.suppress(Error), trio.move_on_after(_DEADLINE):
            async with login as client:
                await leave_the_academy.bot(client)
                arrived += 1

    async def watch_the_loop() -> None:
        nonlocal stall
        while True:
            due = trio.current_time() + _TICK
            await trio.sleep_until(due)
            stall = max(stall, trio.current_time() - due)

    names = (f"Pupil {a.upper()}{b}" for a in string.ascii_lowercase for b in "aeiou")
    async with (
        open_sandbox_process(world="academy") as server,
        Runtime(geometry=dats.geometry()) as runtime,
        trio.open_nursery() as watching,
    ):
        watching.start_soon(watch_the_loop)
        async with trio.open_nursery() as crowd:
            for name in itertools.islice(names, clients):
                crowd.start_soon(leave, name)
        watching.cancel_scope.cancel()
    return arrived, stall
