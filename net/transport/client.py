"""The client's end of one login attempt."""

from collections import deque
from math import inf

from portalspace.classes import define
from portalspace.net.transport.connection import Connection
from portalspace.net.transport.events import (
    CloseReason,
    Datagram,
    EchoReturned,
    HandshakeCompleted,
    MessageReceived,
    Port,
    RemoteProtocolError,
    ServerTime,
)
from portalspace.net.transport.fragments import Inbox, check_message, split
from portalspace.net.transport.handshake import COOKIE, ConnectRequest, LoginRequest
from portalspace.net.transport.packet import (
    F32,
    F64,
    MAX_BODY,
    U32,
    Flag,
    Fragment,
    Packet,
    encode_packet,
    pack_sequences,
    parse_packet,
    unpack_sequences,
)
from portalspace.net.transport.windows import ReceiveWindow, SendWindow

HANDSHAKE_TIMEOUT = 3.0
LINK_TIMEOUT = 30.0
ECHO_INTERVAL = 10.0
MAX_QUEUED_FRAGMENTS = 8192

_ACK_INTERVAL = 2.0  # ours and ACE's
# Until the server holds so many packets for us, the ack waits to leave with the next echo.
_MOST_UNACKNOWLEDGED = 128
_FIRST_CONNECT_REPEAT = 0.05
_LAST_CONNECT_REPEAT = 0.25
_REORDER_GRACE = 0.05
_DISCONNECT_COPIES = 3  # nothing acknowledges one, and a lost one leaves the account in use
_NUMBERED = Flag.MASKED | Flag.REJECT_RETRANSMIT


@define
class _Echo:
    stamp: bytes
    sequence: int
    sent_at: float
    resent: bool = False


class ClientConnection(Connection):
    """One login attempt, from one unconnected socket that is used for no other attempt.

    After any call, collect `datagrams_to_send` and `take_events`, then arrange for `handle_timer`
    at `next_deadline`. An early or needless `handle_timer` does no harm.
    """

    __slots__ = (
        "_acked",
        "_acked_at",
        "_connect_repeat",
        "_echo",
        "_echo_at",
        "_echo_interval",
        "_gap_since",
        "_handshake_ends",
        "_handshake_timeout",
        "_heard_at",
        "_heard_by_server_at",
        "_inbox",
        "_link_timeout",
        "_next_message",
        "_queued",
        "_received",
        "_refused",
        "_repeat_connect_at",
        "_request_at",
        "_sent",
        "_started",
        "_terms",
        "connected",
    )

    def __init__(
        self,
        account: str,
        password: str,
        now: float,
        *,
        timestamp: int = 0,
        handshake_timeout: float = HANDSHAKE_TIMEOUT,
        link_timeout: float = LINK_TIMEOUT,
        echo_interval: float = ECHO_INTERVAL,
    ) -> None:
        """Raises ValueError for credentials that cannot be sent. The password is not kept."""
        super().__init__()
        if not (handshake_timeout > 0 and link_timeout > 0 and echo_interval > 0):
            raise ValueError("timeouts and intervals must be positive")
        self.connected = False
        self._started = self._heard_at = self._heard_by_server_at = self._acked_at = now
        self._handshake_timeout = handshake_timeout
        self._handshake_ends = now + handshake_timeout
        self._link_timeout = link_timeout
        # On an idle link, only an echo's acknowledgement shows that the server still hears us.
        self._echo_interval = min(echo_interval, link_timeout / 3)
        self._echo_at = self._request_at = self._gap_since = self._repeat_connect_at = inf
        self._connect_repeat = _FIRST_CONNECT_REPEAT
        self._echo: _Echo | None = None
        self._terms: ConnectRequest | None = None
        self._refused, self._acked = False, 0
        self._sent = SendWindow(0, 0)
        self._received = ReceiveWindow(0)
        self._inbox = Inbox(first=0)
        self._queued: deque[Fragment] = deque()
        self._next_message = 1
        # Sent once: ACE answers a repeat with a refusal, or by dropping the half-open session.
        self._emit(LoginRequest(account, password, timestamp).encode(), Port.PRIMARY)

    @property
    def all_acknowledged(self) -> bool:
        """Whether the server has confirmed everything given to `send_message`."""
        return not self._queued and not self._sent.holds_messages

    def send_message(self, payload: bytes, queue: int) -> None:
        """Queue a message. It waits for the handshake, and is dropped once closed."""
        check_message(payload, queue)
        if self.closed:
            return
        self._queued += split(self._next_message, payload, queue)
        self._next_message += 1
        if len(self._queued) > MAX_QUEUED_FRAGMENTS:
            detail = f"over {MAX_QUEUED_FRAGMENTS} fragments wait to be sent"
            self._disconnect(CloseReason.LIMIT_EXCEEDED, detail)

    def receive_datagram(self, data: bytes, port: Port, now: float) -> None:
        if self.closed:
            return
        self.statistics.datagrams_received += 1
        try:
            packet = parse_packet(data)
        except RemoteProtocolError:
            self.statistics.malformed += 1
            return
        try:
            if self._terms is None:
                self._receive_first(packet, port, now)
                return
            in_order = self._received.in_order
            if self._verify(packet):
                if self._gap_since != inf and self._received.in_order > in_order:
                    self._gap_since = now
                if port is Port.SECONDARY and not self.connected:
                    self._complete_handshake(self._terms, now)
                self._receive_verified(packet, now)
        except RemoteProtocolError as error:
            self._disconnect(error.reason, str(error))

    def datagrams_to_send(self, now: float) -> list[Datagram]:
        if self.connected:
            while (self._queued or now >= self._echo_at) and not self._sent.is_full:
                self._send_packet(now)
            is_behind = self._received.in_order >= self._acked + _MOST_UNACKNOWLEDGED
            if is_behind and now >= self._acked_at + _ACK_INTERVAL:
                # Numbered 0: at ACE, a numbered ack can take the place of the real packet.
                self._send_plain(0, 0, self._take_ack(now))
        return self._take_datagrams()

    def next_deadline(self) -> float | None:
        if self.closed:
            return None
        if not self.connected:
            return min(self._handshake_ends, self._repeat_connect_at, self._request_at)
        quiet_since = min(self._heard_at, self._heard_by_server_at, self._gap_since)
        echo_at = inf if self._sent.is_full else self._echo_at
        return min(quiet_since + self._link_timeout, echo_at, self._request_at, self._resend_at())

    def handle_timer(self, now: float) -> None:
        if self.closed:
            return
        if reason := self._expired(now):
            self._disconnect(reason)
            return
        if self._terms and now >= self._repeat_connect_at:
            self._send_connect_response(self._terms, now)
        if now >= self._request_at:
            self._request_missing(now)
        if now >= self._resend_at():
            self._resend_overdue(now)

    def close(self, now: float) -> None:
        """Send what is queued, once, and then disconnect."""
        if not self.closed:
            while self.connected and self._queued and not self._sent.is_full:
                self._send_packet(now)
            self._disconnect(CloseReason.LOCAL)

    def _expired(self, now: float) -> CloseReason | None:
        if not self.connected:
            if now < self._handshake_ends:
                return None
            answered = self.statistics.datagrams_received
            return CloseReason.HANDSHAKE_SPOILED if answered else CloseReason.NO_ANSWER
        if now >= self._heard_at + self._link_timeout:
            return CloseReason.SERVER_SILENT
        if now >= self._heard_by_server_at + self._link_timeout:
            # With nothing coming back at all, the lack of acknowledgements is only a symptom.
            silent = now - self._heard_at > self._link_timeout / 2
            return CloseReason.SERVER_SILENT if silent else CloseReason.LINK_DEAD
        return CloseReason.DATA_LOST if now >= self._gap_since + self._link_timeout else None

    def _disconnect(self, reason: CloseReason, detail: str = "") -> None:
        if self._terms:
            for _ in range(_DISCONNECT_COPIES):
                self._send_plain(0, Flag.DISCONNECT, {})
        self.connected = False
        self._end(reason, detail)

    def _receive_first(self, packet: Packet, port: Port, now: float) -> None:
        if port is not Port.PRIMARY:
            return
        if option := packet.options.get(Flag.CONNECT_REQUEST):
            if packet.key():
                self.statistics.bad_checksums += 1
            else:
                self._accept_terms(ConnectRequest.unpack(option), now)
        elif packet.sequence == 0 and packet.fragments and not self._refused:
            # A refusal of our version comes with no seeds before it, so it cannot be verified.
            self._refused = True
            refusal = packet.fragments[0]
            self._events.append(MessageReceived(refusal.sequence, refusal.queue, refusal.data))

    def _accept_terms(self, terms: ConnectRequest, now: float) -> None:
        if terms.client_id > 0xFFFF:
            raise RemoteProtocolError(f"the client id {terms.client_id} fits no header")
        self._terms = terms
        self._sent = SendWindow(terms.client_seed, terms.client_id)
        self._received = ReceiveWindow(terms.server_seed)
        self._handshake_ends = now + self._handshake_timeout
        self._events.append(ServerTime(terms.server_time))
        self._send_connect_response(terms, now)

    def _send_connect_response(self, terms: ConnectRequest, now: float) -> None:
        """Repeated, because ACE ignores it until the password has been checked."""
        self._send_plain(0, 0, {Flag.CONNECT_RESPONSE: COOKIE.pack(terms.cookie)}, Port.SECONDARY)
        self._repeat_connect_at = now + self._connect_repeat
        self._connect_repeat = min(2 * self._connect_repeat, _LAST_CONNECT_REPEAT)

    def _complete_handshake(self, terms: ConnectRequest, now: float) -> None:
        self.connected = True
        self._repeat_connect_at = inf
        self._echo_at = self._heard_by_server_at = now
        self._events.append(HandshakeCompleted(terms.client_id))

    def _verify(self, packet: Packet) -> bool:
        if packet.fragments and not packet.flags & Flag.MASKED:
            intact = False
        elif not packet.flags & _NUMBERED:
            intact = packet.key() == 0
        elif packet.sequence in self._received:
            self.statistics.duplicates += 1
            return False
        else:
            intact = self._received.accept(packet)
        if not intact:
            self.statistics.bad_checksums += 1
        return intact

    def _receive_verified(self, packet: Packet, now: float) -> None:
        self._heard_at = now
        fresh = not packet.flags & Flag.RETRANSMISSION
        if not fresh:
            self.statistics.retransmissions_received += 1
        # Bare acks and requests bear the last number used, which reveals a lost last packet.
        self._received.expect(packet.sequence)
        self._track_gap(now)
        for fragment in packet.fragments:
            self._events += self._inbox.add(fragment)
        for flag, option in packet.options.items():
            if not self.closed:
                self._receive_option(flag, option, fresh, now)

    def _receive_option(self, flag: int, option: bytes, fresh: bool, now: float) -> None:
        if flag == Flag.ACK:
            self._acknowledge(U32.unpack(option)[0], now)
            if fresh and self._sent.oldest_sent_at is not None:
                self._resend_overdue(now)
        elif flag == Flag.ECHO_RESPONSE:
            self._receive_echo(option[: F32.size], fresh, now)
        elif flag == Flag.TIME_SYNC and fresh:
            self._events.append(ServerTime(F64.unpack(option)[0]))
        elif flag == Flag.REQUEST_RETRANSMIT:
            self._resend(sorted(set(unpack_sequences(option))), now)
        elif flag == Flag.REJECT_RETRANSMIT:
            # A late or doubled request draws a rejection of packets that have since arrived.
            lost = next(filter(self._received.lacks, unpack_sequences(option)), None)
            if lost is not None:
                self._disconnect(CloseReason.DATA_LOST, f"packet {lost}")

    def _acknowledge(self, sequence: int, now: float) -> None:
        if self._sent.acknowledge(sequence):
            self._heard_by_server_at = now

    def _receive_echo(self, stamp: bytes, fresh: bool, now: float) -> None:
        echo = self._echo
        if echo is None or echo.stamp != stamp:
            return
        self._echo = None
        self._acknowledge(echo.sequence, now)  # the server answers packets in order
        if fresh and not echo.resent:
            self.statistics.round_trip = now - echo.sent_at
            self._events.append(EchoReturned(self.statistics.round_trip))

    def _track_gap(self, now: float) -> None:
        if not self._received.has_gap:
            self._request_at = self._gap_since = inf
        elif self._request_at == inf:
            self._request_at = now + _REORDER_GRACE
            self._gap_since = now

    def _request_missing(self, now: float) -> None:
        request = {Flag.REQUEST_RETRANSMIT: pack_sequences(self._received.missing())}
        self._send_plain(self._sent.last, 0, request)
        self._request_at = now + self._answer_time()

    def _answer_time(self) -> float:
        """How long after sending an answer is overdue."""
        return min(0.2 + 1.5 * (self.statistics.round_trip or 0.0), _ACK_INTERVAL)

    def _resend_at(self) -> float:
        oldest = self._sent.oldest_sent_at
        return inf if oldest is None else oldest + _ACK_INTERVAL + self._answer_time()

    def _resend_overdue(self, now: float) -> None:
        """ACE asks for a lost packet only when later ones arrive, so a lagging ack must do."""
        self._resend(self._sent.sent_before(now - self._answer_time()), now)

    def _resend(self, sequences: list[int], now: float) -> None:
        for sequence in sequences:
            if datagram := self._sent.resend(sequence, now):
                self.statistics.retransmissions_sent += 1
                self._emit(datagram, Port.PRIMARY)
                if self._echo and sequence <= self._echo.sequence:
                    self._echo.resent = True

    def _take_ack(self, now: float) -> dict[int, bytes]:
        self._acked, self._acked_at = self._received.in_order, now
        return {Flag.ACK: U32.pack(self._received.in_order)}

    def _send_packet(self, now: float) -> None:
        options = {}
        fragments = []
        if now >= self._echo_at:
            # Seconds since the start: an f32 holds Unix time only in steps of 128 s.
            self._echo = _Echo(F32.pack(now - self._started), self._sent.last + 1, now)
            self._echo_at = now + self._echo_interval
            options = self._take_ack(now) | {Flag.ECHO_REQUEST: self._echo.stamp}
        room = MAX_BODY - sum(map(len, options.values()))
        while self._queued and self._queued[0].size <= room:
            room -= self._queued[0].size
            fragments.append(self._queued.popleft())
        self._emit(self._sent.send(options, fragments, now), Port.PRIMARY)

    def _send_plain(
        self, sequence: int, flags: int, options: dict[int, bytes], port: Port = Port.PRIMARY
    ) -> None:
        assert self._terms is not None
        self._emit(encode_packet(sequence, flags, options, sender=self._terms.client_id), port)
