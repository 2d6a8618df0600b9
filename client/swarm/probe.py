"""Pings the server on a fixed schedule, so that a stall cannot hide by holding up the requests."""

import itertools
from collections.abc import Sequence
from typing import Literal

import attrs
import trio

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.errors import Error
from portalspace.api.client import Client
from portalspace.net.transport.client import LINK_TIMEOUT
from portalspace.swarm.timings import Timings

INTERVAL = 0.25
SHORTEST_STALL = 1.0
MOST_STALLS = 100
"""Past this many, the shortest is forgotten."""


@attrs.frozen
class Stall:
    """A time in which pings were due and none was answered. `start` is seconds into the run."""

    start: float
    seconds: float
    cause: Literal["server", "generator"]

    @property
    def end(self) -> float:
        return self.start + self.seconds


@attrs.frozen
class _Ping(Procedure[None]):
    deadline = 3600.0

    def run(self, me: Context) -> Waits[None]:
        ping = me.requests.ping()
        yield from me.until(lambda: me.requests.pongs >= ping)


class Probe:
    """The clients take turns to send. Each ping is timed from when it was due, as `echo`."""

    def __init__(self, clients: Sequence[Client], latencies: Timings) -> None:
        self._clients, self._latencies = clients, latencies
        self._turns = itertools.count()
        self._began = self._due = self._woke = self._answered = trio.current_time()
        self._stalls: list[Stall] = []
        self._unanswered = 0
        self._waiting_since: float | None = None
        self._own_delay = 0.0
        """How much of the present wait this process has spent behind its own schedule."""

    @property
    def stalls(self) -> list[Stall]:
        """Any stall that is under way comes last, with its length so far."""
        now = trio.current_time()
        if self._waiting_since is None or (seconds := now - self._waiting_since) < SHORTEST_STALL:
            return list(self._stalls)
        was_ours = self._own_delay + self._overdue(now) > seconds / 2
        start = round(self._waiting_since - self._began, 2)
        return [
            *self._stalls,
            Stall(start, round(seconds, 2), "generator" if was_ours else "server"),
        ]

    async def run(self) -> None:
        """Runs until it is cancelled. A ping that is then unanswered counts with its age."""
        try:
            async with trio.open_nursery() as nursery:
                while True:
                    await trio.sleep_until(self._due)
                    self._tick(nursery)
        finally:
            self._end_wait()

    def _tick(self, nursery: trio.Nursery) -> None:
        now = trio.current_time()
        if self._waiting_since is None:
            self._own_delay = 0.0
        self._own_delay += self._overdue(now)
        if client := self._next_client():
            self._unanswered += 1
            if self._waiting_since is None:
                self._waiting_since = max(self._due, self._answered)
            nursery.start_soon(self._ping, client, self._due)
        self._woke, self._due = now, self._due + INTERVAL

    def _overdue(self, now: float) -> float:
        return max(0.0, now - max(self._due, self._woke))

    def _next_client(self) -> Client | None:
        clients = self._clients
        in_turn = (clients[next(self._turns) % len(clients)] for _ in clients)
        return next((client for client in in_turn if client.in_world), None)

    async def _ping(self, client: Client, due: float) -> None:
        try:
            await client._perform(_Ping(), None)
        except Error:
            # A link that died of silence leaves its stall open, until some client is answered.
            waited = trio.current_time() - self._answered
            if self._unanswered == 1 and waited < LINK_TIMEOUT / 2:
                self._end_wait()
        else:
            self._end_wait()
            self._answered = self._woke = trio.current_time()
            self._waiting_since = self._answered if self._unanswered > 1 else None
        finally:
            self._unanswered -= 1
            self._latencies.record("echo", trio.current_time() - due)

    def _end_wait(self) -> None:
        self._stalls = self.stalls
        if len(self._stalls) > MOST_STALLS:
            self._stalls.remove(min(self._stalls, key=lambda stall: stall.seconds))
        self._waiting_since, self._own_delay = None, 0.0
