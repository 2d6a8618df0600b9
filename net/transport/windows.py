"""The client's record of packets: those it must keep, and those it still lacks."""

from collections import deque
from itertools import islice

from portalspace.classes import define
from portalspace.net.transport.keys import KeyStream
from portalspace.net.transport.packet import (
    FIRST_SEQUENCE,
    MAX_REQUESTED,
    Flag,
    Fragment,
    Packet,
    as_retransmission,
    encode_packet,
)

# ACE skips at most 256 keys, and ends a session whose packets run 259 ahead.
MAX_UNACKNOWLEDGED = 240
MAX_RESENT_AT_ONCE = 32
MAX_AHEAD = 8192


@define
class _Sent:
    datagram: bytes
    key: int
    at: float


class SendWindow:
    """Numbers and masks packets, and keeps each until the server has acknowledged it."""

    __slots__ = ("_client_id", "_keys", "_last_message", "_unacknowledged", "last")

    def __init__(self, seed: int, client_id: int) -> None:
        self.last = self._last_message = FIRST_SEQUENCE - 1
        self._client_id = client_id
        self._keys = KeyStream(seed)
        self._unacknowledged: deque[_Sent] = deque()

    @property
    def acknowledged(self) -> int:
        return self.last - len(self._unacknowledged)

    @property
    def holds_messages(self) -> bool:
        return self._last_message > self.acknowledged

    @property
    def is_full(self) -> bool:
        return len(self._unacknowledged) >= MAX_UNACKNOWLEDGED

    @property
    def oldest_sent_at(self) -> float | None:
        """When the first unacknowledged packet last went out."""
        return self._unacknowledged[0].at if self._unacknowledged else None

    def send(self, options: dict[int, bytes], fragments: list[Fragment], now: float) -> bytes:
        self.last += 1
        if fragments:
            self._last_message = self.last
        key = self._keys.take()
        datagram = encode_packet(self.last, 0, options, fragments, key=key, sender=self._client_id)
        self._unacknowledged.append(_Sent(datagram, key, now))
        return datagram

    def acknowledge(self, sequence: int) -> bool:
        """Whether this is news."""
        if not self.acknowledged < sequence <= self.last:
            return False
        for _ in range(sequence - self.acknowledged):
            self._unacknowledged.popleft()
        return True

    def sent_before(self, time: float) -> list[int]:
        oldest = enumerate(islice(self._unacknowledged, MAX_RESENT_AT_ONCE), self.acknowledged + 1)
        return [sequence for sequence, sent in oldest if sent.at <= time]

    def resend(self, sequence: int, now: float) -> bytes | None:
        if not self.acknowledged < sequence <= self.last:
            return None
        sent = self._unacknowledged[sequence - self.acknowledged - 1]
        sent.at = now
        return as_retransmission(sent.datagram, sent.key)


class ReceiveWindow:
    """Verifies the server's packets and knows which are missing. It holds numbers, not bytes."""

    __slots__ = ("_ahead", "_highest", "_keys", "in_order")

    def __init__(self, seed: int) -> None:
        self.in_order = self._highest = FIRST_SEQUENCE - 1
        self._ahead: set[int] = set()
        self._keys = KeyStream(seed)

    def __contains__(self, sequence: int) -> bool:
        return sequence <= self.in_order or sequence in self._ahead

    @property
    def has_gap(self) -> bool:
        return self._highest > self.in_order

    def accept(self, packet: Packet) -> bool:
        """Verify and record a packet that has a number of its own and has not been seen."""
        skipped = packet.sequence - self.in_order - 1
        if skipped >= MAX_AHEAD:
            return False
        if packet.flags & Flag.MASKED:
            # A rejection takes a number but no key, so the number only bounds the key's place.
            if not self._keys.accept(packet.key(), skipped):
                return False
        elif packet.key():
            return False
        self.expect(packet.sequence)
        self._ahead.add(packet.sequence)
        while self.in_order + 1 in self._ahead:
            self.in_order += 1
            self._ahead.remove(self.in_order)
        return True

    def expect(self, sequence: int) -> None:
        """Note that the server has used every number up to this one."""
        if sequence > self._highest:
            self._highest = min(sequence, self.in_order + MAX_AHEAD)

    def lacks(self, sequence: int) -> bool:
        return sequence <= self._highest and sequence not in self

    def missing(self) -> list[int]:
        candidates = range(self.in_order + 1, self._highest + 1)
        return list(islice((s for s in candidates if s not in self._ahead), MAX_REQUESTED))
