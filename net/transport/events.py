"""What a connection hands back to its caller."""

from enum import Enum, IntEnum

from attrs import field

from portalspace.classes import define, frozen


class Port(IntEnum):
    """One of the server's two ports, as an offset from the configured one."""

    PRIMARY = 0
    SECONDARY = 1


@frozen
class Datagram:
    """Bytes to send, and the server port that they go to or leave from."""

    data: bytes = field(repr=False)  # a login request holds the password
    port: Port


class CloseReason(Enum):
    LOCAL = "closed by this end"
    NO_ANSWER = "the server did not answer the login request"
    HANDSHAKE_SPOILED = "the server answered, but the handshake did not finish"
    SERVER_SILENT = "the server has gone silent"
    LINK_DEAD = "the server no longer acknowledges what is sent to it"
    DATA_LOST = "the server cannot resend a lost packet"
    LIMIT_EXCEEDED = "a transport limit was exceeded"
    PROTOCOL_ERROR = "the peer broke the protocol"
    CLIENT_DISCONNECTED = "the client disconnected"
    CLIENT_SILENT = "the client has gone silent"
    SEQUENCE_JUMP = "the client's packet numbers jumped too far"


@frozen
class HandshakeCompleted:
    client_id: int


@frozen
class MessageReceived:
    sequence: int
    queue: int
    payload: bytes


@frozen
class ServerTime:
    """The server's clock when it sent the datagram just received."""

    seconds: float


@frozen
class EchoReturned:
    round_trip: float


@frozen
class SpeedCheckFailed:
    """The client's clock keeps drifting from the server's. ACE logs such a player off."""


@frozen
class Closed:
    """The last event of every connection."""

    reason: CloseReason
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.reason.value}: {self.detail}" if self.detail else self.reason.value


Event = HandshakeCompleted | MessageReceived | ServerTime | EchoReturned | SpeedCheckFailed | Closed


@define
class Statistics:
    """Live counters. `copy.copy` one before handing it to another owner."""

    datagrams_sent: int = 0
    datagrams_received: int = 0
    retransmissions_sent: int = 0
    retransmissions_received: int = 0
    duplicates: int = 0
    bad_checksums: int = 0
    malformed: int = 0
    round_trip: float | None = None


class RemoteProtocolError(Exception):
    """The peer sent something that no correct peer sends."""

    reason = CloseReason.PROTOCOL_ERROR


class LimitExceeded(RemoteProtocolError):
    reason = CloseReason.LIMIT_EXCEEDED
