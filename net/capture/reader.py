"""Whole messages out of a capture, with no handshake and no keys needed."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import BinaryIO, NamedTuple

from attrs import Factory, define

from portalspace.net.capture.containers import CapturedFrame, DamagedCapture, read_records
from portalspace.net.capture.flows import DEFAULT_PORTS, CapturedConnection, Direction, Flows
from portalspace.net.capture.frames import LINK_LAYOUTS, find_udp
from portalspace.net.transport import ConnectRequest
from portalspace.net.transport.events import RemoteProtocolError
from portalspace.net.transport.fragments import MAX_PENDING_FRAGMENTS, Reassembler
from portalspace.net.transport.packet import Flag, Fragment, Packet, parse_packet

REMEMBERED_FRAGMENTS = 8192


class CapturedMessage(NamedTuple):
    """`record` counts from 0, and is the one that made the message whole; `time` is its time."""

    record: int
    time: float
    direction: Direction
    connection: CapturedConnection
    sequence: int
    fragment_id: int
    queue: int
    payload: bytes


@define
class Totals:
    """Of what has been read so far. `fragments` includes the duplicates."""

    records: int = 0
    seconds: float = 0.0
    datagrams: Counter[Direction] = Factory(Counter)
    fragments: Counter[Direction] = Factory(Counter)
    messages: Counter[Direction] = Factory(Counter)
    duplicate_fragments: int = 0
    malformed_datagrams: int = 0
    incomplete_messages: int = 0


class Capture:
    """One pass over a pcap or pcapng file, which need not be seekable.

    Iterating gives each message once, as its last fragment arrives. `ports` are the servers'
    primary ports; a connection whose login request is in the file is found on any port.
    """

    def __init__(self, file: BinaryIO, ports: Collection[int] = DEFAULT_PORTS) -> None:
        """Raises NotACapture."""
        self.totals = Totals()
        self._records = read_records(file)
        self._flows = Flows(ports)
        self._reassembler = Reassembler()
        self._abandoned = 0
        self._recent: set[object] = set()
        self._older: set[object] = set()
        self.started: float | None = None
        """The time of the file's first record, once that has been read."""
        self._unknown_links: set[int] = set()
        self._damage: str | None = None

    def __iter__(self) -> Iterator[CapturedMessage]:
        totals = self.totals
        try:
            for record in self._records:
                if self.started is None:
                    self.started = record.time
                totals.seconds = max(totals.seconds, record.time - self.started)
                totals.records += 1
                yield from self._read(record)
        except DamagedCapture as error:
            self._damage = f"{error}; read the first {totals.records} records"
        totals.incomplete_messages = self._abandoned + len(self._reassembler)

    @property
    def warnings(self) -> list[str]:
        """What the user should be told, once the file has been read."""
        totals = self.totals
        warnings = [self._damage] if self._damage else []
        if self._unknown_links:
            types = ", ".join(map(str, sorted(self._unknown_links)))
            warnings.append(f"skipped the records of unsupported link type {types}")
        if not totals.datagrams:
            warnings.append("found no game traffic; the server may be on another port")
        if totals.malformed_datagrams:
            warnings.append(f"datagrams skipped as malformed: {totals.malformed_datagrams}")
        if totals.incomplete_messages:
            warnings.append(f"messages with fragments missing: {totals.incomplete_messages}")
        return warnings

    def _read(self, record: CapturedFrame) -> list[CapturedMessage]:
        if record.link_type not in LINK_LAYOUTS:
            self._unknown_links.add(record.link_type)
            return []
        udp = find_udp(record.link_type, record.frame)
        if udp is None or (found := self._flows.classify(*udp)) is None:
            return []
        channel, direction = found
        packet = _parse(udp[1])
        if packet is None:
            self.totals.malformed_datagrams += 1
            return []
        self.totals.datagrams[direction] += 1
        if packet.flags & Flag.LOGIN_REQUEST:
            channel.saw_login = True
        if terms := packet.options.get(Flag.CONNECT_REQUEST):
            self._flows.note_connect_request(channel, ConnectRequest.unpack(terms).cookie)
        if not packet.fragments:
            return []
        connection = self._flows.connection_on(channel)
        self.totals.fragments[direction] += len(packet.fragments)
        origin = (self.totals.records - 1, record.time, direction, connection)
        messages = [
            CapturedMessage(*origin, fragment.sequence, fragment.id, fragment.queue, payload)
            for fragment in packet.fragments
            if (payload := self._assemble(connection, direction, fragment)) is not None
        ]
        self.totals.messages[direction] += len(messages)
        return messages

    def _assemble(
        self, connection: CapturedConnection, direction: Direction, fragment: Fragment
    ) -> bytes | None:
        # The original servers reuse a sequence under different ids.
        message = (connection.number, direction, fragment.sequence, fragment.id)
        if self._is_repeat((message, fragment.index)):
            self.totals.duplicate_fragments += 1
            return None
        while self._reassembler.pending >= MAX_PENDING_FRAGMENTS:
            self._reassembler.abandon_oldest()
            self._abandoned += 1
        try:
            return self._reassembler.add(message, fragment)
        except RemoteProtocolError:
            self.totals.malformed_datagrams += 1
            return None

    def _is_repeat(self, fragment: object) -> bool:
        if fragment in self._recent or fragment in self._older:
            return True
        if len(self._recent) >= REMEMBERED_FRAGMENTS:
            self._older, self._recent = self._recent, set()
        self._recent.add(fragment)
        return False


def _parse(data: bytes) -> Packet | None:
    """Only a plain checksum can be verified, since the seeds may predate the capture."""
    try:
        packet = parse_packet(data)
    except RemoteProtocolError:
        return None
    return packet if packet.flags & Flag.MASKED or packet.key() == 0 else None
