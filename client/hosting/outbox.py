"""What the headless host has published, for readers on any thread."""

import itertools
import threading
import weakref
from collections import deque
from typing import Any, Generic, Self, TypeVar, cast

import attrs

from portalspace.actors.errors import Error, FellBehind, NotInWorld
from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import Arrived
from portalspace.actors.events.session import Disconnected, Disconnecting
from portalspace.actors.snapshot import Snapshot
from portalspace.hosting.waiting import Bell, checkpoint

E = TypeVar("E", bound=Event, covariant=True)

HISTORY_SECONDS = 60.0
HISTORY_LIMIT = 4096
"""`wait_for` looks back no further than either."""


@attrs.define
class Reply:
    """The answer to one ticket. Its `bell` rings when it is settled."""

    ticket: int
    bell: Bell
    settled: bool = False
    result: Any = None
    error: Error | None = None


class Outbox:
    """Events are numbered from 1. `changed` rings for each new snapshot, and at the end."""

    def __init__(self) -> None:
        self.snapshot = Snapshot()
        self.changed = Bell()
        self.published = 0
        self.arrival: int | None = None
        """The number of this login's first `Arrived`; None outside the world."""
        self.teardown: tuple[str, ...] = ()
        self.ended = False
        self.error: Error | None = None
        self.lock = threading.Lock()
        self._history: deque[tuple[int, float, Event]] = deque(maxlen=HISTORY_LIMIT)
        self._streams: list[weakref.ref[EventStream[Event]]] = []
        self._tickets = itertools.count(1)
        self._replies: dict[int, Reply] = {}

    def show(self, snapshot: Snapshot) -> None:
        if snapshot is not self.snapshot:
            self.snapshot = snapshot
            self.changed.ring()

    def publish(self, event: Event, now: float) -> None:
        with self.lock:
            self.published += 1
            self._history.append((self.published, now, event))
            self._forget_before(now - HISTORY_SECONDS)
            for stream in self._open_streams() if self._streams else ():
                stream._offer(self.published, event)
        if isinstance(event, Arrived) and self.arrival is None:
            self.arrival = self.published
            self.changed.ring()
        elif isinstance(event, Disconnecting):
            self.arrival = None
            self.changed.ring()
        elif isinstance(event, Disconnected):
            self.teardown = event.teardown

    def settle(self, ticket: int, result: object = None, error: Error | None = None) -> None:
        if reply := self._replies.pop(ticket, None):
            reply.result, reply.error, reply.settled = result, error, True
            reply.bell.ring()

    def end(self, error: Error | None) -> None:
        """Wakes everyone who waits. Only the first call's `error` counts."""
        with self.lock:
            if not self.ended:
                self.error, self.ended, self.arrival = error, True, None
            tickets, streams = list(self._replies), self._open_streams()
        for ticket in tickets:
            self.settle(ticket, error=self.final_error())
        for bell in (self.changed, *(stream.bell for stream in streams)):
            bell.ring()

    def final_error(self) -> Error:
        return self.error.with_traceback(None) if self.error else NotInWorld("the client is closed")

    def check_open(self) -> None:
        if self.ended:
            raise self.final_error()

    def expect_reply(self, bell: Bell) -> Reply:
        with self.lock:
            reply = Reply(next(self._tickets), bell)
            self._replies[reply.ticket] = reply
        return reply

    def forget_reply(self, reply: Reply) -> None:
        self._replies.pop(reply.ticket, None)

    def subscribe(self, stream: "EventStream[Event]", since: tuple[int, float] | None) -> None:
        """With `since`, an event's number and the time now, it first gets what has followed."""
        with self.lock:
            if since is not None:
                self._forget_before(since[1] - HISTORY_SECONDS)
                later = itertools.islice(reversed(self._history), self.published - since[0])
                for number, _, event in reversed(list(later)):
                    stream._offer(number, event)
            self._streams = [weakref.ref(each) for each in (*self._open_streams(), stream)]

    def _open_streams(self) -> "list[EventStream[Event]]":
        streams = [each for ref in self._streams if (each := ref()) and not each.closed]
        if len(streams) < len(self._streams):
            self._streams = [weakref.ref(each) for each in streams]
        return streams

    def _forget_before(self, time: float) -> None:
        while self._history and self._history[0][1] < time:
            self._history.popleft()


class EventStream(Generic[E]):
    """Events in order, through any number of reconnects. It is enough to drop it when done.

    It ends when the client is closed, and raises the error if the client gave up. Past its limit
    the oldest events are dropped, and the next read raises FellBehind once.
    """

    def __init__(self, outbox: Outbox, types: tuple[type[E], ...], limit: int) -> None:
        self.bell = Bell()
        self.closed = False
        self.position = 0
        """The number of the event last read."""
        self._outbox, self._types = outbox, types
        self._waiting: deque[tuple[int, Event]] = deque(maxlen=limit)
        self._missed = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> E:
        if self._waiting or self._finished:
            await checkpoint()
        while True:
            rings, finished = self.bell.rings, self._finished
            if (event := self.poll()) is not None:
                return event
            if finished:
                failed = self._outbox.error and not self.closed
                raise self._outbox.final_error() if failed else StopAsyncIteration
            await self.bell.wait(rings)

    def poll(self) -> E | None:
        """The next event, or None if none is waiting."""
        with self._outbox.lock:
            missed, self._missed = self._missed, 0
            if missed:
                raise FellBehind(missed)
            if not self._waiting:
                return None
            self.position, event = self._waiting.popleft()
        return cast(E, event)

    def close(self) -> None:
        """Takes no more events. Those that it holds can still be read."""
        self.closed = True
        self.bell.ring()

    @property
    def _finished(self) -> bool:
        return self.closed or self._outbox.ended

    def _offer(self, number: int, event: Event) -> None:
        if isinstance(event, self._types):
            self._missed += len(self._waiting) == self._waiting.maxlen
            self._waiting.append((number, event))
            self.bell.ring()
