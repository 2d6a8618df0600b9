"""The game's reliable UDP transport, for both ends, with no sockets and no clock.

The caller passes datagrams and the time in, then collects datagrams, events and the next deadline.
"""

from portalspace.net.transport.client import ClientConnection
from portalspace.net.transport.events import (
    Closed,
    CloseReason,
    Datagram,
    EchoReturned,
    Event,
    HandshakeCompleted,
    MessageReceived,
    Port,
    ServerTime,
    SpeedCheckFailed,
    Statistics,
)
from portalspace.net.transport.handshake import (
    CLIENT_VERSION,
    PASSWORD_LOGIN,
    ConnectRequest,
    LoginRequest,
    read_client_id,
    read_connect_response,
    read_login_request,
)
from portalspace.net.transport.server import ServerConnection

__all__ = [
    "CLIENT_VERSION",
    "PASSWORD_LOGIN",
    "ClientConnection",
    "CloseReason",
    "Closed",
    "ConnectRequest",
    "Datagram",
    "EchoReturned",
    "Event",
    "HandshakeCompleted",
    "LoginRequest",
    "MessageReceived",
    "Port",
    "ServerConnection",
    "ServerTime",
    "SpeedCheckFailed",
    "Statistics",
    "read_client_id",
    "read_connect_response",
    "read_login_request",
]
