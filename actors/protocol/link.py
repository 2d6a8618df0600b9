"""Between the Session and its link, the one actor that stands for the network.

Each login attempt has a socket of its own, known by number, so a late datagram for an earlier
attempt is never taken for the present one.
"""

import attrs

from portalspace.net.transport import Datagram


@attrs.frozen
class OpenSocket:
    socket: int


@attrs.frozen
class SendDatagrams:
    socket: int
    datagrams: tuple[Datagram, ...]


@attrs.frozen
class CloseSocket:
    """Always answered by `SocketClosed`, after everything sent before it has left."""

    socket: int


@attrs.frozen
class SocketClosed:
    socket: int


@attrs.frozen
class SocketFailed:
    socket: int
    reason: str


@attrs.frozen
class DatagramReceived:
    socket: int
    datagram: Datagram
