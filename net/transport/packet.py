"""One datagram: its header, optional headers, fragments and checksum."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from struct import Struct
from typing import Final

from attrs import field

from portalspace.classes import define
from portalspace.net.transport.events import RemoteProtocolError

HEADER = Struct("<IIIHHHH")
FRAGMENT_HEADER = Struct("<IIHHHH")
U32 = Struct("<I")
F32 = Struct("<f")
F64 = Struct("<d")

MAX_FRAGMENT_DATA = 448
MAX_BODY = FRAGMENT_HEADER.size + MAX_FRAGMENT_DATA
MAX_DATAGRAM = 1024
MAX_REQUESTED = (MAX_BODY - U32.size) // U32.size
FIRST_SEQUENCE = 2

_MASK = 0xFFFFFFFF
_CHECKSUM_PLACEHOLDER = 0xBADD70DD


class Flag:
    """Plain integers, since `enum.IntFlag` arithmetic would cost more than parsing does."""

    RETRANSMISSION: Final = 0x1
    MASKED: Final = 0x2
    FRAGMENTS: Final = 0x4
    SERVER_SWITCH: Final = 0x100
    LOGON_SERVER: Final = 0x200
    REFERRAL: Final = 0x800
    REQUEST_RETRANSMIT: Final = 0x1000
    REJECT_RETRANSMIT: Final = 0x2000
    ACK: Final = 0x4000
    DISCONNECT: Final = 0x8000
    LOGIN_REQUEST: Final = 0x10000
    WORLD_LOGIN_REQUEST: Final = 0x20000
    CONNECT_REQUEST: Final = 0x40000
    CONNECT_RESPONSE: Final = 0x80000
    NET_ERROR: Final = 0x100000
    NET_ERROR_DISCONNECT: Final = 0x200000
    COMMAND: Final = 0x400000
    TIME_SYNC: Final = 0x1000000
    ECHO_REQUEST: Final = 0x2000000
    ECHO_RESPONSE: Final = 0x4000000
    FLOW: Final = 0x8000000


_COUNTED_LIST = -1
_WHOLE_BODY = -2
_OPTION_SIZES = {
    Flag.SERVER_SWITCH: 8,
    Flag.LOGON_SERVER: 16,
    Flag.REFERRAL: 32,
    Flag.REQUEST_RETRANSMIT: _COUNTED_LIST,
    Flag.REJECT_RETRANSMIT: _COUNTED_LIST,
    Flag.ACK: 4,
    Flag.LOGIN_REQUEST: _WHOLE_BODY,
    Flag.WORLD_LOGIN_REQUEST: 8,
    Flag.CONNECT_REQUEST: 32,
    Flag.CONNECT_RESPONSE: 8,
    Flag.NET_ERROR: 8,
    Flag.NET_ERROR_DISCONNECT: 8,
    Flag.COMMAND: 8,
    Flag.TIME_SYNC: 8,
    Flag.ECHO_REQUEST: 4,
    Flag.ECHO_RESPONSE: 8,
    Flag.FLOW: 6,
}
_ALL_OPTIONS = sum(_OPTION_SIZES)
# ACE leaves these out of a client's checksum, so a client that sends one fails it.
_UNREAD_BY_SERVER = (
    Flag.LOGON_SERVER
    | Flag.REFERRAL
    | Flag.CONNECT_REQUEST
    | Flag.NET_ERROR
    | Flag.NET_ERROR_DISCONNECT
    | Flag.ECHO_RESPONSE
)


@lru_cache(maxsize=MAX_DATAGRAM // 4)
def _words(count: int) -> Struct:
    return Struct(f"<{count}I")


def hash32(data: bytes) -> int:
    length = len(data)
    total: int = sum(_words(length >> 2).unpack_from(data), length << 16)
    if leftover := length & 3:
        total += int.from_bytes(data[-leftover:], "big") << 8 * (4 - leftover)
    return total & _MASK


def pack_sequences(sequences: Sequence[int]) -> bytes:
    return _words(len(sequences) + 1).pack(len(sequences), *sequences)


def unpack_sequences(option: bytes) -> tuple[int, ...]:
    return _words(len(option) // 4).unpack(option)[1:]


@define
class Fragment:
    sequence: int
    id: int
    count: int
    index: int
    queue: int
    data: bytes

    @property
    def size(self) -> int:
        return FRAGMENT_HEADER.size + len(self.data)

    def encode(self) -> bytes:
        header = (self.sequence, self.id, self.count, self.size, self.index, self.queue)
        return FRAGMENT_HEADER.pack(*header) + self.data


@define
class Packet:
    """A parsed datagram. `options` holds the bytes of each optional header under its flag."""

    sequence: int
    flags: int
    checksum: int
    id: int
    time: int
    size: int
    iteration: int
    options: dict[int, bytes] = field(repr=False)  # a login request holds the password
    fragments: list[Fragment]

    def key(self) -> int:
        """The key that makes the checksum right: 0 for an intact packet that is not masked."""
        payload = hash32(b"".join(self.options.values())) if self.options else 0
        for fragment in self.fragments:
            payload += hash32(fragment.encode())
        header = _header_hash(
            self.sequence, self.flags, self.id, self.time, self.size, self.iteration
        )
        return ((self.checksum - header) ^ payload) & _MASK


def _header_hash(sequence: int, flags: int, id_: int, time: int, size: int, iteration: int) -> int:
    halves = id_ + size + ((HEADER.size + time + iteration) << 16)
    return sequence + flags + _CHECKSUM_PLACEHOLDER + halves


def encode_packet(
    sequence: int,
    flags: int,
    options: dict[int, bytes],
    fragments: Iterable[Fragment] = (),
    *,
    key: int | None = None,
    sender: int = 0,
    time: int = 0,
    iteration: int = 1,
) -> bytes:
    """Build a datagram. The flags that `options`, `fragments` and `key` imply are added."""
    parts = [b"".join([options[flag] for flag in sorted(options)])]
    parts += [fragment.encode() for fragment in fragments]
    flags |= sum(options)
    if len(parts) > 1:
        flags |= Flag.FRAGMENTS
    if key is not None:
        flags |= Flag.MASKED
    body = b"".join(parts)
    rest = (sender, time & 0xFFFF, len(body), iteration)
    checksum = _header_hash(sequence, flags, *rest) + (sum(map(hash32, parts)) ^ (key or 0))
    return HEADER.pack(sequence, flags, checksum & _MASK, *rest) + body


def as_retransmission(datagram: bytes, key: int | None) -> bytes:
    """The same packet under its original key, with the flag that changes its checksum."""
    packet = parse_packet(datagram)
    return encode_packet(
        packet.sequence,
        packet.flags | Flag.RETRANSMISSION,
        packet.options,
        packet.fragments,
        key=key,
        sender=packet.id,
        time=packet.time,
        iteration=packet.iteration,
    )


def parse_client_packet(data: bytes) -> Packet:
    """Parse as ACE does, which reads no more than 1024 bytes and fewer optional headers."""
    return parse_packet(data[:MAX_DATAGRAM], _ALL_OPTIONS & ~_UNREAD_BY_SERVER)


def parse_packet(data: bytes, known_options: int = _ALL_OPTIONS) -> Packet:
    """Raises RemoteProtocolError for bytes that are no packet. The checksum is not looked at."""
    if len(data) < HEADER.size:
        raise RemoteProtocolError("a datagram is shorter than its header")
    sequence, flags, checksum, id_, time, size, iteration = HEADER.unpack_from(data)
    offset = HEADER.size
    end = offset + size
    if end > len(data):
        raise RemoteProtocolError("a datagram is shorter than its size field")

    options = {}
    pending = flags & known_options
    while pending:
        flag = pending & -pending
        pending ^= flag
        length = _OPTION_SIZES[flag]
        if length == _COUNTED_LIST:
            length = 4 + 4 * int.from_bytes(data[offset : offset + 4], "little")
        elif length == _WHOLE_BODY:
            length = end - offset
        if offset + length > end:
            raise RemoteProtocolError("an optional header runs past its datagram")
        options[flag] = data[offset : offset + length]
        offset += length

    fragments = _parse_fragments(data, offset, end) if flags & Flag.FRAGMENTS else []
    return Packet(sequence, flags, checksum, id_, time, size, iteration, options, fragments)


def _parse_fragments(data: bytes, offset: int, end: int) -> list[Fragment]:
    fragments = []
    while offset < end:
        start = offset + FRAGMENT_HEADER.size
        if start > end:
            raise RemoteProtocolError("a fragment header runs past its datagram")
        sequence, id_, count, size, index, queue = FRAGMENT_HEADER.unpack_from(data, offset)
        offset += size
        if not start <= offset <= end or size > MAX_BODY:
            raise RemoteProtocolError(f"a fragment has the impossible size {size}")
        fragments.append(Fragment(sequence, id_, count, index, queue, data[start:offset]))
    return fragments
