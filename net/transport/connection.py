"""What the two ends have in common: their output, their counters and their end."""

from portalspace.net.transport.events import (
    Closed,
    CloseReason,
    Datagram,
    Event,
    Port,
    Statistics,
)


class Connection:
    __slots__ = ("_datagrams", "_events", "closed", "statistics")

    def __init__(self) -> None:
        self.closed: Closed | None = None
        self.statistics = Statistics()
        self._datagrams: list[Datagram] = []
        self._events: list[Event] = []

    def take_events(self) -> list[Event]:
        """What has happened since the last call, oldest first."""
        events, self._events = self._events, []
        return events

    def _emit(self, data: bytes, port: Port) -> None:
        self.statistics.datagrams_sent += 1
        self._datagrams.append(Datagram(data, port))

    def _take_datagrams(self) -> list[Datagram]:
        datagrams, self._datagrams = self._datagrams, []
        return datagrams

    def _end(self, reason: CloseReason, detail: str = "") -> None:
        if self.closed is None:
            self.closed = Closed(reason, detail)
            self._events.append(self.closed)
