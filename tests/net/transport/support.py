"""Both ends of a connection on virtual time, and a client that is steered packet by packet."""

from portalspace.net.transport import (
    ClientConnection,
    ConnectRequest,
    MessageReceived,
    Port,
    ServerConnection,
    read_connect_response,
    read_login_request,
)
from portalspace.net.transport.faults import Faults, Link
from portalspace.net.transport.fragments import split
from portalspace.net.transport.keys import KeyStream
from portalspace.net.transport.packet import encode_packet, parse_packet

TERMS = ConnectRequest(server_time=3e8, cookie=0xC00C1E, client_id=7, server_seed=1, client_seed=2)
PASSWORD = "plum-Orchard7"
CLEAN = Faults(delay=0.01)


def message(number, size=8):
    return (number.to_bytes(4, "little") * size)[:size]


def of_type(events, kind):
    return [event for event in events if isinstance(event, kind)]


def payloads(events):
    return [event.payload for event in of_type(events, MessageReceived)]


def keys_of(seed, count):
    stream = KeyStream(seed)
    return [stream.take() for _ in range(count)]


class Pair:
    """A client and a server joined by two links. `tamper[direction]` may rewrite each datagram
    into any number of datagrams; `wire` records what was sent, before that."""

    def __init__(self, seed=0, now=1000.0, password_check=0.0, server=None, **client):
        self.now = now
        self.client = ClientConnection("heron", PASSWORD, self.now, **client)
        self.server = None
        self.up, self.down = Link(CLEAN, f"up {seed}"), Link(CLEAN, f"down {seed}")
        self.client_events, self.server_events = [], []
        self.wire = {"up": [], "down": []}
        self.tamper = {}
        self.client_wakeups = 0
        self.closed_at = None
        self._server_options = server or {}
        self._password_checked = self.now + password_check

    @classmethod
    def connected(cls, **options):
        pair = cls(**options)
        pair.run(0.5)
        assert pair.client.connected
        assert pair.server.connected
        return pair

    def packets(self, direction):
        return [parse_packet(datagram.data) for datagram in self.wire[direction]]

    def run(self, seconds):
        end = self.now + seconds
        for _ in range(200_000):
            self._flush()
            parts = (self.client, self.server, self.up, self.down)
            deadlines = [part.next_deadline() for part in parts if part]
            due = min((time for time in deadlines if time is not None), default=end + 1)
            if due > end:
                self.now = end
                return
            self.now = max(self.now, due)
            self._step()
        raise AssertionError("a deadline does not advance")

    def _step(self):
        for data, port in self.up.arrivals(self.now):
            self._serve(data, port)
        for data, port in self.down.arrivals(self.now):
            self.client.receive_datagram(data, port, self.now)
        for end in filter(None, (self.client, self.server)):
            if (deadline := end.next_deadline()) is not None and deadline <= self.now:
                self.client_wakeups += end is self.client
                end.handle_timer(self.now)

    def _serve(self, data, port):
        if self.server is None:
            if read_login_request(data):
                self.server = ServerConnection(TERMS, self.now, **self._server_options)
                self.server.send_connect_request(self.now)
        elif port is Port.PRIMARY:
            self.server.receive_datagram(data, self.now)
        elif (cookie := read_connect_response(data)) is not None:
            if self.now >= self._password_checked:
                self.server.authenticate()
            self.server.receive_connect_response(cookie, self.now)

    def _flush(self):
        self._send(self.client, "up", self.up, self.client_events)
        if self.server:
            self._send(self.server, "down", self.down, self.server_events)
        if self.client.closed and self.closed_at is None:
            self.closed_at = self.now

    def _send(self, end, direction, link, events):
        for datagram in end.datagrams_to_send(self.now):
            self.wire[direction].append(datagram)
            for data in self.tamper.get(direction, lambda data: [data])(datagram.data):
                link.send(data, datagram.port, self.now)
        events += end.take_events()


class Puppet:
    """A connected server, and the means to send it whatever a careless client might."""

    KEYS = keys_of(TERMS.client_seed, 600)

    def __init__(self, **options):
        self.now = 0.0
        self.server = ServerConnection(TERMS, self.now, **options)
        self.server.send_connect_request(self.now)
        self.server.authenticate()
        self.server.receive_connect_response(TERMS.cookie, self.now)
        self.events = []
        self.replies()

    @property
    def delivered(self):
        return [event.sequence for event in of_type(self.events, MessageReceived)]

    def send(self, sequence, options=None, fragments=(), key=None, flags=0):
        data = encode_packet(
            sequence, flags, options or {}, fragments, key=key, sender=TERMS.client_id
        )
        return self.send_bytes(data)

    def send_bytes(self, data):
        self.server.receive_datagram(data, self.now)
        return self.replies()

    def say(self, sequence, number=None, flags=0):
        """Send what a correct client's packet `sequence` would be, unless told otherwise."""
        number = sequence - 1 if number is None else number
        key = self.KEYS[max(sequence - 2, 0)]
        return self.send(sequence, {}, split(number, message(number), 9), key, flags)

    def wait(self, seconds):
        end, replies = self.now + seconds, []
        while (deadline := self.server.next_deadline()) is not None and deadline <= end:
            self.now = deadline
            self.server.handle_timer(self.now)
            replies += self.replies()
        self.now = end
        return replies

    def replies(self):
        self.events += self.server.take_events()
        return [parse_packet(d.data) for d in self.server.datagrams_to_send(self.now)]
