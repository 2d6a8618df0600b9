"""The sandbox as an actor, and a link that reaches it with no socket. For any dispatcher."""

import itertools

import attrs

from portalspace.actors.protocol.link import (
    CloseSocket,
    DatagramReceived,
    OpenSocket,
    SendDatagrams,
    SocketClosed,
)
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.links.link import Endpoint, Link, Recording
from portalspace.net.transport import Datagram
from portalspace.runtime import Actor, Address, Alarm, Dispatcher, handles
from portalspace.sandbox import Sandbox

ADDRESS = ServerAddress("127.0.0.1")

_FIRST_PORT, _PORTS = 49_152, 16_384


@attrs.frozen
class SandboxDue:
    pass


class SandboxActor(Actor):
    """Drives a `Sandbox`. Script that only where no turn of this actor can be under way."""

    def __init__(self, server: Sandbox) -> None:
        super().__init__()
        self._server = server
        self._alarm = Alarm(self, SandboxDue())
        self._opened = itertools.count()
        self._peers: dict[tuple[Address | None, int], Endpoint] = {}
        self._sockets: dict[Endpoint, tuple[Address, int]] = {}

    @classmethod
    def serve(cls, server: Sandbox, dispatcher: Dispatcher) -> Address:
        address = dispatcher.spawn(cls(server), "sandbox")

        def wake() -> None:
            dispatcher.tell(address, SandboxDue())

        server.clock, server.on_activity = dispatcher.now, wake
        return address

    @handles(OpenSocket)
    def _on_open(self, message: OpenSocket) -> None:
        assert self.sender is not None
        peer = _endpoint(next(self._opened))
        self._peers[self.sender, message.socket] = peer
        self._sockets[peer] = self.sender, message.socket

    @handles(SendDatagrams)
    def _on_datagrams(self, message: SendDatagrams) -> None:
        peer = self._peers[self.sender, message.socket]
        for datagram in message.datagrams:
            self._server.receive_datagram(datagram.data, peer, datagram.port, self.now)
        self._flush()

    @handles(CloseSocket)
    def _on_close(self, message: CloseSocket) -> None:
        del self._sockets[self._peers.pop((self.sender, message.socket))]
        self.reply(SocketClosed(message.socket))

    @handles(SandboxDue)
    def _on_due(self, message: SandboxDue) -> None:
        self._server.handle_timer(self.now)
        self._flush()

    def _flush(self) -> None:
        for outgoing in self._server.datagrams_to_send(self.now):
            if outgoing.peer in self._sockets:
                link, socket = self._sockets[outgoing.peer]
                self.send(link, DatagramReceived(socket, Datagram(outgoing.data, outgoing.port)))
        self._alarm.ring_by(self._server.next_deadline())


class MemoryLink(Link):
    """The sandbox's own settings say how lossy it is."""

    _session: Address

    def __init__(
        self, sandbox: Address, server: ServerAddress = ADDRESS, recording: Recording | None = None
    ) -> None:
        super().__init__(server, recording)
        self._sandbox = sandbox

    @handles(OpenSocket, CloseSocket)
    def _on_socket(self, message: OpenSocket | CloseSocket) -> None:
        assert self.sender is not None
        self._session = self.sender
        self.send(self._sandbox, message)

    @handles(SendDatagrams)
    def _on_send(self, message: SendDatagrams) -> None:
        for datagram in message.datagrams:
            self.note_sent(datagram, _endpoint(message.socket))
        self.send(self._sandbox, message)

    @handles(DatagramReceived)
    def _on_received(self, message: DatagramReceived) -> None:
        self.note_received(message.datagram, _endpoint(message.socket))
        self.send(self._session, message)

    @handles(SocketClosed)
    def _on_closed(self, message: SocketClosed) -> None:
        self.send(self._session, message)


def _endpoint(number: int) -> Endpoint:
    """A made-up address that no other socket has had."""
    host, port = divmod(number, _PORTS)
    return f"127.0.{host // 254}.{1 + host % 254}", _FIRST_PORT + port
