"""The link to a real server."""

import contextlib
import functools
import logging
import socket
import threading
from typing import NamedTuple

from portalspace.actors.errors import ConnectionFailed
from portalspace.actors.protocol.link import (
    CloseSocket,
    DatagramReceived,
    OpenSocket,
    SendDatagrams,
    SocketClosed,
    SocketFailed,
)
from portalspace.classes import frozen
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.links.link import Endpoint, Link, Recording
from portalspace.hosting.links.pollers import Poller, waiting_datagrams
from portalspace.net.transport import Datagram, Port
from portalspace.runtime import Address, handles

logger = logging.getLogger("portalspace.link")

RECEIVE_BUFFER = 1 << 20
"""Entering a town is a burst of hundreds of datagrams. Only what waits takes memory."""

LOOK_UP_INTERVAL = 60.0
"""A server at home often returns from an outage at a new address, under the same name."""

_PORTS = tuple(Port)


@frozen
class ServerFound:
    server: ServerAddress


class _Open(NamedTuple):
    sock: socket.socket
    local: Endpoint
    server: ServerAddress


class UdpLink(Link):
    """Datagrams from anywhere but the server's two ports are ignored."""

    def __init__(self, poller: Poller, server: ServerAddress, recording: Recording | None) -> None:
        super().__init__(server, recording)
        self._poller = poller
        self._sockets: dict[int, _Open] = {}
        self._found = server
        self._looked_up_at: float | None = None

    def close(self) -> None:
        while self._sockets:
            self._poller.discard(self._sockets.popitem()[1].sock)
        super().close()

    @handles(OpenSocket)
    def _on_open(self, message: OpenSocket) -> None:
        assert self.sender is not None
        self.server = self._found
        self._refresh_address()
        try:
            opened = self._sockets[message.socket] = _socket_towards(self.server)
        except OSError as error:
            reason = f"cannot open a socket to {self.server}: {error.strerror}"
            self.reply(SocketFailed(message.socket, reason))
        else:
            read = functools.partial(self._read, opened, message.socket, self.sender)
            self._poller.watch(opened.sock, read)

    @handles(SendDatagrams)
    def _on_send(self, message: SendDatagrams) -> None:
        if (opened := self._sockets.get(message.socket)) is None:
            return
        for datagram in message.datagrams:
            self.note_sent(datagram, opened.local)
            try:
                opened.sock.sendto(datagram.data, self.endpoint_of(datagram))
            except OSError as error:
                # To the transport this is one more lost datagram.
                logger.debug("cannot send to %s: %s", self.server, error.strerror)

    @handles(CloseSocket)
    def _on_close(self, message: CloseSocket) -> None:
        if opened := self._sockets.pop(message.socket, None):
            self._poller.discard(opened.sock)
        self.reply(SocketClosed(message.socket))

    @handles(ServerFound)
    def _on_found(self, message: ServerFound) -> None:
        self._found = message.server

    def _refresh_address(self) -> None:
        """A look-up blocks, so it has a thread, and its answer serves the next attempt."""
        if self._looked_up_at is None:
            self._looked_up_at = self.now
        elif self.named and self.now - self._looked_up_at >= LOOK_UP_INTERVAL:
            self._looked_up_at = self.now
            threading.Thread(
                target=self._look_up, args=[self.named], name="portalspace look-up", daemon=True
            ).start()

    def _look_up(self, named: ServerAddress) -> None:
        try:
            self.dispatcher.tell(self.address, ServerFound(named.resolve()))
        except ConnectionFailed as error:
            logger.debug("%s; keeping its last address", error)

    def _read(self, opened: _Open, number: int, session: Address) -> None:
        """Runs in the poller and not in this actor's turn, so it uses only what never changes."""
        host, primary = opened.server
        for data, source in waiting_datagrams(opened.sock):
            if source[0] == host and 0 <= source[1] - primary < len(_PORTS):
                datagram = Datagram(data, _PORTS[source[1] - primary])
                self.note_received(datagram, opened.local)
                self.dispatcher.tell(session, DatagramReceived(number, datagram))


def _socket_towards(server: ServerAddress) -> _Open:
    """Unconnected, since the server answers from two ports; bound only where it can be reached."""
    family = socket.AF_INET6 if ":" in server.host else socket.AF_INET
    with socket.socket(family, socket.SOCK_DGRAM) as probe:
        probe.connect(server)  # sends nothing
        interface = probe.getsockname()[0]
    with contextlib.ExitStack() as on_failure:
        sock = on_failure.enter_context(socket.socket(family, socket.SOCK_DGRAM))
        sock.setblocking(False)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER)
        sock.bind((interface, 0))
        on_failure.pop_all()
    return _Open(sock, sock.getsockname()[:2], server)
