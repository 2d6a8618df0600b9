"""Puts captured messages in the order in which a client would have handled them."""

from collections.abc import Iterable, Iterator

from portalspace.net.capture.flows import Direction
from portalspace.net.capture.reader import CapturedMessage
from portalspace.net.transport.fragments import FRAGMENT_ID

HOLD_SECONDS = 10.0
MAX_HELD = 4096
MAX_CONNECTIONS = 256


def in_handling_order(messages: Iterable[CapturedMessage]) -> Iterator[CapturedMessage]:
    """Every message once, with times that never go back.

    ACE numbers its messages without gaps, so they come in that order, as on a live connection. A
    gap that the capture never fills is stepped over. The original servers' numbers are shared among
    players, so their messages stay in order of arrival, as do the client's own.
    """
    latest = float("-inf")
    for message in _reordered(messages):
        if message.time < latest:
            yield message._replace(time=latest)
        else:
            latest = message.time
            yield message


class _Stream:
    """The server's side of one connection."""

    def __init__(self, first: CapturedMessage) -> None:
        self._next = 0 if first.connection.login else first.sequence
        self._held: dict[int, CapturedMessage] = {}

    def is_stalled(self, now: float) -> bool:
        oldest = next(iter(self._held.values()), None)
        return oldest is not None and (
            len(self._held) >= MAX_HELD or now - oldest.time > HOLD_SECONDS
        )

    def add(self, message: CapturedMessage) -> Iterator[CapturedMessage]:
        if message.sequence < self._next or message.sequence in self._held:
            yield message
            return
        self._held[message.sequence] = message
        while self._next in self._held:
            yield self._held.pop(self._next)
            self._next += 1

    def flush(self) -> Iterator[CapturedMessage]:
        for sequence in sorted(self._held):
            self._next = sequence + 1
            yield self._held.pop(sequence)


def _reordered(messages: Iterable[CapturedMessage]) -> Iterator[CapturedMessage]:
    streams: dict[int, _Stream] = {}
    for message in messages:
        stream = streams.get(message.connection.number)
        if stream and stream.is_stalled(message.time):
            yield from stream.flush()
        if message.direction is Direction.TO_SERVER or message.fragment_id != FRAGMENT_ID:
            yield message
            continue
        if stream is None:
            # After a reconnect, nothing of the old connection may follow the new one's messages.
            for older in streams.values():
                yield from older.flush()
            if len(streams) >= MAX_CONNECTIONS:
                del streams[next(iter(streams))]
            stream = streams[message.connection.number] = _Stream(message)
        yield from stream.add(message)
    for stream in streams.values():
        yield from stream.flush()
