"""The three handshake packets, and what a listener may read from a peer it does not know."""

import struct
from typing import Self

from attrs import astuple, field

from portalspace.classes import frozen
from portalspace.net.transport.events import RemoteProtocolError
from portalspace.net.transport.packet import (
    HEADER,
    U32,
    Flag,
    Packet,
    encode_packet,
    parse_client_packet,
)

CLIENT_VERSION = "1802"
PASSWORD_LOGIN = 2
MAX_ACCOUNT = 64  # above ACE's 50, so that the refusal is the server's
MAX_PASSWORD = 255

COOKIE = struct.Struct("<Q")
_LENGTH = struct.Struct("<H")
_LOGIN_FIELDS = struct.Struct("<III")
_CONNECT_REQUEST = struct.Struct("<dQIII4x")


def _padding(characters: int) -> int:
    return -(_LENGTH.size + characters) % 4


def _pack_string(text: str) -> bytes:
    # ACE reads UTF-8, but both the length and the padding count characters.
    return _LENGTH.pack(len(text)) + text.encode() + bytes(_padding(len(text)))


def _read_characters(body: bytes, offset: int, count: int) -> tuple[str, int]:
    text = body[offset:].decode(errors="surrogateescape")[:count]
    if len(text) < count:
        raise RemoteProtocolError("a login request ends inside a string")
    raw = text.encode(errors="surrogateescape")
    return raw.decode(errors="replace"), offset + len(raw)


def _read_string(body: bytes, offset: int) -> tuple[str, int]:
    (count,) = _LENGTH.unpack_from(body, offset)
    text, offset = _read_characters(body, offset + _LENGTH.size, count)
    return text, offset + _padding(count)


def _check_text(name: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise ValueError(f"the {name} is longer than {limit} characters")
    if any(c > "\uffff" or "\ud800" <= c <= "\udfff" for c in text):
        raise ValueError(f"the {name} has a character that the protocol cannot carry")


@frozen
class LoginRequest:
    account: str
    password: str = field(repr=False)
    timestamp: int = 0
    version: str = CLIENT_VERSION
    auth_type: int = PASSWORD_LOGIN

    def encode(self) -> bytes:
        """The whole datagram. Raises ValueError for credentials that cannot be sent."""
        _check_text("account name", self.account, MAX_ACCOUNT)
        _check_text("password", self.password, MAX_PASSWORD)
        length = len(self.password)
        rest = (
            _LOGIN_FIELDS.pack(self.auth_type, 0, self.timestamp)
            + _pack_string(self.account)
            + _pack_string("")
            + U32.pack(length + 1)
            + bytes([length])
            + self.password.encode()
        )
        body = _pack_string(self.version) + U32.pack(len(rest)) + rest
        return encode_packet(0, 0, {Flag.LOGIN_REQUEST: body}, iteration=0)

    @classmethod
    def decode(cls, body: bytes) -> Self:
        try:
            version, offset = _read_string(body, 0)
            offset += U32.size
            auth_type, _, timestamp = _LOGIN_FIELDS.unpack_from(body, offset)
            account, offset = _read_string(body, offset + _LOGIN_FIELDS.size)
            _, offset = _read_string(body, offset)
            password = ""
            if auth_type == PASSWORD_LOGIN and (length := U32.unpack_from(body, offset)[0]):
                # The inner length byte is skipped unread, whatever it holds.
                password, _ = _read_characters(body, offset + U32.size + 1, length - 1)
        except struct.error:
            raise RemoteProtocolError("a login request ends early") from None
        return cls(account, password, timestamp, version, auth_type)


@frozen
class ConnectRequest:
    """The server's answer to a login request: the terms of the connection."""

    server_time: float
    cookie: int
    client_id: int
    server_seed: int
    client_seed: int

    def pack(self) -> bytes:
        return _CONNECT_REQUEST.pack(*astuple(self))

    @classmethod
    def unpack(cls, option: bytes) -> Self:
        return cls(*_CONNECT_REQUEST.unpack(option))


def _intact(data: bytes, flag: int) -> Packet | None:
    if len(data) < HEADER.size or not HEADER.unpack_from(data)[1] & flag:
        return None
    try:
        packet = parse_client_packet(data)
    except RemoteProtocolError:
        return None
    return packet if packet.key() == 0 else None


def read_login_request(data: bytes) -> LoginRequest | None:
    """None unless the datagram is an intact login request."""
    packet = _intact(data, Flag.LOGIN_REQUEST)
    try:
        return LoginRequest.decode(packet.options[Flag.LOGIN_REQUEST]) if packet else None
    except RemoteProtocolError:
        return None


def read_connect_response(data: bytes) -> int | None:
    """The cookie, if the datagram is an intact connect response."""
    packet = _intact(data, Flag.CONNECT_RESPONSE)
    return COOKIE.unpack(packet.options[Flag.CONNECT_RESPONSE])[0] if packet else None


def read_client_id(data: bytes) -> int | None:
    """The connection that a datagram claims to belong to."""
    return HEADER.unpack_from(data)[3] if len(data) >= HEADER.size else None
