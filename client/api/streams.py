"""A client's events, read one after another."""

from collections import deque
from collections.abc import Callable
from typing import Generic, Self, TypeVar, cast

from portalspace.actors.errors import FellBehind
from portalspace.actors.events.base import Event
from portalspace.hosting.outbox import Outbox
from portalspace.hosting.waiting import Bell, checkpoint

E = TypeVar("E", bound=Event, covariant=True)


class EventStream(Generic[E]):
    """Events in order, through any number of reconnects. It is enough to drop it when done.

    It ends when the client is closed, and raises the error if the client gave up. Past its limit
    the oldest events are dropped, and the next read raises FellBehind once.
    """

    def __init__(
        self,
        outbox: Outbox,
        kinds: tuple[type[E], ...],
        limit: int,
        on_read: Callable[[Event], object] | None = None,
    ) -> None:
        for kind in kinds:
            if not (isinstance(kind, type) and issubclass(kind, Event)):
                raise TypeError(f"{kind!r} is not a type of event")
        if limit < 1:
            raise ValueError(f"a stream's limit must be at least 1, not {limit}")
        self.bell = Bell()
        self.closed = False
        self.kinds = kinds
        self._outbox, self._on_read = outbox, on_read
        self._waiting: deque[Event] = deque(maxlen=limit)
        self._missed = self._newest = 0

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
            event = self._waiting.popleft()
        if self._on_read is not None:
            self._on_read(event)
        return cast(E, event)

    def close(self) -> None:
        """Takes no more events. Those that it holds can still be read."""
        self.closed = True
        self._outbox.unsubscribe(self)
        self.bell.ring()

    @property
    def _finished(self) -> bool:
        return self.closed or self._outbox.ended

    def _offer(self, event: Event) -> None:
        """An event that is of two of the stream's kinds is offered twice, and taken once."""
        if event.sequence > self._newest:
            self._newest = event.sequence
            self._missed += len(self._waiting) == self._waiting.maxlen
            self._waiting.append(event)
            self.bell.ring()
