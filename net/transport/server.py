"""The server's end of a connection, as strict and as lax as ACE's."""

from collections import OrderedDict
from collections.abc import Sequence
from itertools import islice
from math import inf, isfinite

from portalspace.net.transport.bundling import bundle
from portalspace.net.transport.connection import Connection
from portalspace.net.transport.events import (
    CloseReason,
    Datagram,
    HandshakeCompleted,
    LimitExceeded,
    Port,
    RemoteProtocolError,
    SpeedCheckFailed,
)
from portalspace.net.transport.fragments import OPCODE_SIZE, Inbox, check_message, split
from portalspace.net.transport.handshake import ConnectRequest
from portalspace.net.transport.keys import KeyStream
from portalspace.net.transport.packet import (
    F32,
    F64,
    FIRST_SEQUENCE,
    MAX_REQUESTED,
    U32,
    Flag,
    Fragment,
    Packet,
    as_retransmission,
    encode_packet,
    pack_sequences,
    parse_client_packet,
    unpack_sequences,
)
from portalspace.net.transport.speed_check import SpeedCheck

LOGIN_TIMEOUT = 15.0
SESSION_TIMEOUT = 60.0
CACHE_SECONDS = 120.0
MAX_CACHED_PACKETS = 16384
MAX_EARLY_PACKETS = 1024
KEY_REACH = 256

_SERVER_ID = 11
_ACK_INTERVAL = 2.0
_TIME_SYNC_INTERVAL = 20.0
_REQUEST_INTERVAL = 1.0
_FATAL_JUMP = 259


class ServerConnection(Connection):
    """One client's connection, from its login request on. Whom to admit is the listener's choice.

    To admit: `send_connect_request`, `authenticate` once the password is checked, and then
    `receive_connect_response`. To refuse: `send_message` instead of `authenticate`; a wrong
    version gets no connect request either. Set `in_world` to have echoes checked for speed.
    """

    __slots__ = (
        "_ack_at",
        "_authenticated",
        "_cache",
        "_cache_seconds",
        "_client_keys",
        "_clock_offset",
        "_early",
        "_expires",
        "_in_order",
        "_inbox",
        "_keys",
        "_last_sent",
        "_next_message",
        "_options",
        "_queues",
        "_requested_at",
        "_session_timeout",
        "_speed_check",
        "_time_sync_at",
        "connected",
        "in_world",
        "terms",
    )

    def __init__(
        self,
        terms: ConnectRequest,
        now: float,
        *,
        login_timeout: float = LOGIN_TIMEOUT,
        session_timeout: float = SESSION_TIMEOUT,
        cache_seconds: float = CACHE_SECONDS,
    ) -> None:
        super().__init__()
        self.terms = terms
        self.connected = self.in_world = self._authenticated = False
        self._clock_offset = terms.server_time - now
        self._session_timeout = session_timeout
        self._cache_seconds = cache_seconds
        self._expires = now + login_timeout
        self._ack_at = now + _ACK_INTERVAL
        self._time_sync_at = inf
        self._requested_at = -inf
        self._keys = KeyStream(terms.server_seed)
        self._client_keys = KeyStream(terms.client_seed)
        self._last_sent = -1
        self._next_message = 0
        self._options: dict[int, bytes] = {}
        self._queues: dict[int, list[bytes]] = {}
        self._cache: OrderedDict[int, tuple[bytes, int | None, float]] = OrderedDict()
        self._in_order = FIRST_SEQUENCE - 1
        self._early: dict[int, Packet] = {}
        self._inbox = Inbox(first=1)
        self._speed_check = SpeedCheck()

    def send_connect_request(self, now: float) -> None:
        self._send_numbered({Flag.CONNECT_REQUEST: self.terms.pack()}, (), None, now)

    def authenticate(self) -> None:
        """The password was right. Until now, connect responses are ignored."""
        self._authenticated = True

    def receive_connect_response(self, cookie: int, now: float) -> bool:
        """Whether this completes the handshake. All later datagrams leave the secondary port."""
        if self.closed or self.connected or not self._authenticated or cookie != self.terms.cookie:
            return False
        self.connected = True
        self._events.append(HandshakeCompleted(self.terms.client_id))
        self._sync_time(now)
        return True

    def send_message(self, payload: bytes, queue: int) -> None:
        """Queue a message. It gets its number in `datagrams_to_send`, lowest queue first."""
        check_message(payload, queue)
        if not self.closed:
            self._queues.setdefault(queue, []).append(payload)

    def receive_datagram(self, data: bytes, now: float) -> None:
        """Take a datagram that came to the primary port from this client's address."""
        if self.closed:
            return
        self.statistics.datagrams_received += 1
        try:
            packet = parse_client_packet(data)
        except RemoteProtocolError:
            self.statistics.malformed += 1
            return
        if packet.id != self.terms.client_id or packet.flags & Flag.LOGIN_REQUEST:
            return
        try:
            if self._verify(packet):
                self._receive_verified(packet, now)
        except RemoteProtocolError as error:
            self._end(error.reason, str(error))

    def datagrams_to_send(self, now: float) -> list[Datagram]:
        if options := self._options:
            self._options = {}
            if options.keys() == {Flag.ACK}:
                self._send_unnumbered(options, now)
            else:
                self._send_numbered(options, (), self._keys.take(), now)
        if queues := self._queues:
            self._queues = {}
            for queue in sorted(queues):
                self._flush(queue, queues[queue], now)
        return self._take_datagrams()

    def next_deadline(self) -> float | None:
        return None if self.closed else min(self._expires, self._ack_at, self._time_sync_at)

    def handle_timer(self, now: float) -> None:
        if now >= self._expires:
            self._end(CloseReason.CLIENT_SILENT)
        if self.closed:
            return
        if now >= self._time_sync_at:
            self._sync_time(now)
        if now >= self._ack_at:
            self._ack_at = now + _ACK_INTERVAL
            self._options[Flag.ACK] = U32.pack(self._in_order)
            while self._cache and next(iter(self._cache.values()))[2] < now - self._cache_seconds:
                self._cache.popitem(last=False)

    def close(self) -> None:
        """What is queued can still be collected. The client is not told: ACE just falls silent."""
        self._end(CloseReason.LOCAL)

    def _sync_time(self, now: float) -> None:
        self._options[Flag.TIME_SYNC] = F64.pack(now + self._clock_offset)
        self._time_sync_at = now + _TIME_SYNC_INTERVAL

    def _verify(self, packet: Packet) -> bool:
        key = packet.key()
        if self._client_keys.accept(key, KEY_REACH) if packet.flags & Flag.MASKED else key == 0:
            return True
        # A key is good once, so a duplicate fails like a damaged packet.
        if 0 < packet.sequence <= self._in_order or packet.sequence in self._early:
            self.statistics.duplicates += 1
        else:
            self.statistics.bad_checksums += 1
        return False

    def _receive_verified(self, packet: Packet, now: float) -> None:
        flags, sequence = packet.flags, packet.sequence
        if flags & Flag.REQUEST_RETRANSMIT and not flags & Flag.MASKED:
            self._retransmit(unpack_sequences(packet.options[Flag.REQUEST_RETRANSMIT]), now)
            return
        if flags & (Flag.DISCONNECT | Flag.NET_ERROR_DISCONNECT):
            self._end(CloseReason.CLIENT_DISCONNECTED)
            return
        if flags & Flag.RETRANSMISSION:
            self.statistics.retransmissions_received += 1
        if self._authenticated:
            self._expires = now + self._session_timeout
        if sequence > self._in_order + 1:
            self._hold(packet, now)
        elif sequence in (0, self._in_order + 1) or (flags, sequence) == (Flag.ACK, self._in_order):
            self._handle(packet, now)
            while successor := self._early.pop(self._in_order + 1, None):
                self._handle(successor, now)
        else:
            self.statistics.duplicates += 1

    def _hold(self, packet: Packet, now: float) -> None:
        # The first to claim a number keeps it, even a bare ack that will never fill it.
        self._early.setdefault(packet.sequence, packet)
        if len(self._early) > MAX_EARLY_PACKETS:
            raise LimitExceeded(f"over {MAX_EARLY_PACKETS} packets are out of order")
        wanted = self._in_order + 1
        if packet.sequence < wanted + 2 or now <= self._requested_at + _REQUEST_INTERVAL:
            return
        if packet.sequence >= self._in_order + _FATAL_JUMP:
            self._end(CloseReason.SEQUENCE_JUMP)
            return
        self._requested_at = now
        missing = (s for s in range(wanted, packet.sequence) if s not in self._early)
        request = pack_sequences(list(islice(missing, MAX_REQUESTED)))
        self._send_unnumbered({Flag.REQUEST_RETRANSMIT: request}, now)

    def _handle(self, packet: Packet, now: float) -> None:
        if stamp := packet.options.get(Flag.ECHO_REQUEST):
            self._answer_echo(stamp, now)
        if ack := packet.options.get(Flag.ACK):
            (acknowledged,) = U32.unpack(ack)
            while self._cache and next(iter(self._cache)) < acknowledged:
                self._cache.popitem(last=False)
        for fragment in packet.fragments:
            if fragment.count != 1 or len(fragment.data) >= OPCODE_SIZE:
                self._events += self._inbox.add(fragment)
        if packet.sequence and packet.flags != Flag.ACK:
            self._in_order = packet.sequence

    def _answer_echo(self, stamp: bytes, now: float) -> None:
        (client_time,) = F32.unpack(stamp)
        if not isfinite(client_time):
            return
        self._options[Flag.ECHO_RESPONSE] = stamp + F32.pack(now + self._clock_offset - client_time)
        if self.in_world and self._speed_check.fails(client_time, now):
            self._speed_check = SpeedCheck()
            self._events.append(SpeedCheckFailed())

    def _retransmit(self, sequences: Sequence[int], now: float) -> None:
        gone = []
        for sequence in sequences:
            if cached := self._cache.get(sequence):
                self.statistics.retransmissions_sent += 1
                self._emit(as_retransmission(cached[0], cached[1]), self._port)
            else:
                gone.append(sequence)
        if gone:
            self._send_numbered({Flag.REJECT_RETRANSMIT: pack_sequences(gone)}, (), None, now)

    def _flush(self, queue: int, payloads: list[bytes], now: float) -> None:
        numbered = enumerate(payloads, self._next_message)
        self._next_message += len(payloads)
        for fragments in bundle([split(n, payload, queue) for n, payload in numbered], queue):
            self._send_numbered({}, fragments, self._keys.take(), now)

    @property
    def _port(self) -> Port:
        return Port.SECONDARY if self.connected else Port.PRIMARY

    def _send_numbered(
        self, options: dict[int, bytes], fragments: Sequence[Fragment], key: int | None, now: float
    ) -> None:
        self._last_sent = sequence = FIRST_SEQUENCE if self._last_sent == 0 else self._last_sent + 1
        time = int(now + self._clock_offset)
        data = encode_packet(sequence, 0, options, fragments, key=key, sender=_SERVER_ID, time=time)
        self._emit(data, self._port)
        if sequence >= FIRST_SEQUENCE:
            self._cache[sequence] = (data, key, now)
            if len(self._cache) > MAX_CACHED_PACKETS:
                self._cache.popitem(last=False)

    def _send_unnumbered(self, options: dict[int, bytes], now: float) -> None:
        sequence, time = max(self._last_sent, 0), int(now + self._clock_offset)
        self._emit(encode_packet(sequence, 0, options, sender=_SERVER_ID, time=time), self._port)
