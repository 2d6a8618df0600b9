"""What the headless host has published, for readers on any thread."""

import itertools
import threading
import weakref
from collections import defaultdict
from typing import Any, Protocol

from portalspace.actors.errors import Error, NotInWorld
from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import Arrived
from portalspace.actors.events.session import Disconnected, Disconnecting, RawMessage
from portalspace.actors.snapshot import Snapshot
from portalspace.classes import define
from portalspace.hosting.history import EventHistory, Kinds
from portalspace.hosting.waiting import Bell


class Subscriber(Protocol):
    bell: Bell

    @property
    def kinds(self) -> Kinds: ...

    def _offer(self, event: Event) -> None: ...


@define
class Answer:
    """The answer to one ticket. Its `bell` rings when it is settled."""

    ticket: int
    bell: Bell
    settled: bool = False
    result: Any = None
    error: Error | None = None


class Tally:
    """A count that refers to nothing else, so a snapshot that holds it keeps no client alive."""

    count = 0

    def __call__(self) -> None:
        self.count += 1


class Outbox:
    """`changed` rings for each new snapshot, and at the end."""

    def __init__(self) -> None:
        self.snapshot = Snapshot()
        self.changed = Bell()
        self.course_reads = Tally()
        """How often a reader has looked at a body on a course."""
        self.published = 0
        """The sequence number of the latest event."""
        self.arrival: int | None = None
        """The number of this login's first `Arrived`; None outside the world."""
        self.teardown: tuple[str, ...] = ()
        self.ended = False
        self.error: Error | None = None
        self.lock = threading.RLock()
        self.history = EventHistory()
        self._subscribers: dict[type, weakref.WeakValueDictionary[int, Subscriber]]
        self._subscribers = defaultdict(weakref.WeakValueDictionary)
        self._tickets = itertools.count(1)
        self._replies: dict[int, Answer] = {}

    def show(self, snapshot: Snapshot) -> None:
        if snapshot is not self.snapshot:
            self.snapshot = snapshot
            self.changed.ring()

    def publish(self, event: Event) -> None:
        with self.lock:
            self.published = event.sequence
            kinds: tuple[type, ...] = type(event).__mro__
            if isinstance(event, RawMessage):
                kinds = (RawMessage,)  # So many would crowd out what other readers want.
            else:
                self.history.add(event)
            for kind in kinds if self._subscribers else ():
                if group := self._subscribers.get(kind):
                    for subscriber in group.values():
                        subscriber._offer(event)
        if isinstance(event, Arrived) and self.arrival is None:
            self.arrival = self.published
            self.changed.ring()
        elif isinstance(event, Disconnecting):
            self.arrival = None
            self.changed.ring()
        elif isinstance(event, Disconnected):
            self.teardown = event.teardown

    def has_readers(self, kind: type[Event]) -> bool:
        with self.lock:
            return bool(self._subscribers.get(kind))

    def settle(self, ticket: int, result: object = None, error: Error | None = None) -> None:
        if reply := self._replies.pop(ticket, None):
            reply.result, reply.error, reply.settled = result, error, True
            reply.bell.ring()

    def end(self, error: Error | None) -> None:
        """Wakes everyone who waits. Only the first call's `error` counts."""
        with self.lock:
            if not self.ended:
                self.error, self.ended, self.arrival = error, True, None
            tickets, streams = list(self._replies), self.subscribers
        for ticket in tickets:
            self.settle(ticket, error=self.final_error())
        for bell in (self.changed, *(stream.bell for stream in streams)):
            bell.ring()

    def final_error(self) -> Error:
        return self.error.with_traceback(None) if self.error else NotInWorld("the client is closed")

    def check_open(self) -> None:
        if self.ended:
            raise self.final_error()

    def expect_reply(self, bell: Bell) -> Answer:
        with self.lock:
            reply = Answer(next(self._tickets), bell)
            self._replies[reply.ticket] = reply
        return reply

    def forget_reply(self, reply: Answer) -> None:
        self._replies.pop(reply.ticket, None)

    def subscribe(self, subscriber: Subscriber) -> None:
        """Hold `lock`. The subscriber is forgotten once nothing else refers to it."""
        for kind in subscriber.kinds:
            self._subscribers[kind][id(subscriber)] = subscriber

    def unsubscribe(self, subscriber: Subscriber) -> None:
        with self.lock:
            for kind in subscriber.kinds:
                self._subscribers[kind].pop(id(subscriber), None)

    @property
    def subscribers(self) -> list[Subscriber]:
        return [each for group in self._subscribers.values() for each in group.values()]
