"""Between the Session and its link, the one actor that stands for the network.

Each login attempt has a socket of its own, known by number, so a late datagram for an earlier
attempt is never taken for the present one.
"""

from portalspace.classes import frozen
from portalspace.net.transport import Datagram


@frozen
class OpenSocket:
    socket: int


@frozen
class SendDatagrams:
    socket: int
    datagrams: tuple[Datagram, ...]


@frozen
class CloseSocket:
    """Always answered by `SocketClosed`, after everything sent before it has left."""

    socket: int


@frozen
class SocketClosed:
    socket: int


@frozen
class SocketFailed:
    socket: int
    reason: str


@frozen
class DatagramReceived:
    socket: int
    datagram: Datagram
