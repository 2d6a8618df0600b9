"""The sandbox as its driver sees it: datagrams in, datagrams out, and a deadline."""

from typing import NamedTuple

from portalspace.net.transport import Port
from portalspace.net.transport.faults import Faults, Link
from portalspace.sandbox.login.accounts import Accounts
from portalspace.sandbox.login.listener import Listener
from portalspace.sandbox.login.session import Peer
from portalspace.sandbox.model.things import Realm
from portalspace.sandbox.schedule import Schedule
from portalspace.sandbox.settings import Settings
from portalspace.sandbox.worlds.layouts import LAYOUTS


class Outgoing(NamedTuple):
    """A datagram for `peer`, to be sent from the server's `port`."""

    data: bytes
    peer: Peer
    port: Port


class Server:
    """After any call, collect `datagrams_to_send` and arrange `handle_timer` at `next_deadline`.

    The same settings and the same calls give the same bytes.
    """

    def __init__(self, settings: Settings | None = None, now: float = 0.0) -> None:
        self.settings = settings = settings or Settings()
        self._schedule = Schedule(now)
        layout = LAYOUTS[settings.world]
        self.geometry = settings.geometry or layout.geometry()
        """The land and its walls, which clients need too."""
        self._realm = Realm(settings, self._schedule, self.geometry)
        self._layout = layout(self._realm)
        self._accounts = Accounts(self._realm, self._layout)
        self._listener = Listener(self._realm, self._layout, self._accounts)
        faults = Faults(
            loss=settings.loss,
            duplication=settings.duplication,
            reordering=settings.reordering,
            delay=settings.delay,
        )
        self._inbound = Link[tuple[Peer, Port]](faults, f"inbound {settings.seed}")
        self._outbound = Link[tuple[Peer, Port]](faults, f"outbound {settings.seed}")
        self._layout.populate()

    def receive_datagram(self, data: bytes, peer: Peer, port: Port, now: float) -> None:
        """Take a datagram that `peer` sent to the server's `port`."""
        self._inbound.send(data, (peer, port), now)
        self.handle_timer(now)

    def handle_timer(self, now: float) -> None:
        """An early or needless call does no harm."""
        while (due := self._inbound.next_deadline()) is not None and due <= now:
            self._schedule.advance(due)
            for data, (peer, port) in self._inbound.arrivals(due):
                self._listener.receive(data, peer, port)
        self._schedule.advance(now)

    def datagrams_to_send(self, now: float) -> list[Outgoing]:
        for data, peer, port in self._listener.flush():
            self._outbound.send(data, (peer, port), now)
        return [Outgoing(data, *target) for data, target in self._outbound.arrivals(now)]

    def next_deadline(self) -> float | None:
        deadlines = (
            part.next_deadline() for part in (self._inbound, self._outbound, self._schedule)
        )
        return min((due for due in deadlines if due is not None), default=None)
