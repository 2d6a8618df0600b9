"""Datagrams for either end of a connection, with their checksums put right.

A step's first byte says whom it is for, whether it is repaired, and how much time then passes.
"""

import contextlib
from collections.abc import Iterator

from fuzz.inventing import BREAK, steps_of
from portalspace.net.transport import (
    ClientConnection,
    ConnectRequest,
    Port,
    ServerConnection,
    read_client_id,
    read_connect_response,
    read_login_request,
)
from portalspace.net.transport.events import RemoteProtocolError
from portalspace.net.transport.faults import Faults
from portalspace.net.transport.packet import FIRST_SEQUENCE, Flag, encode_packet, parse_packet
from tests.net.transport.support import TERMS, Pair, keys_of, message

TO_SERVER, SECOND_PORT, AS_IT_IS = 0x01, 0x02, 0x04
PAUSES = (0.0, 0.1, 2.5, 11.0)
KEYS = {False: keys_of(TERMS.server_seed, 64), True: keys_of(TERMS.client_seed, 64)}
MOST_WAKEUPS = 1_000

End = ClientConnection | ServerConnection


def seeds() -> Iterator[bytes]:
    for seed in range(8):
        pair = Pair.connected(seed=seed)
        pair.up.faults = pair.down.faults = Faults(loss=0.1 * (seed % 4), delay=0.01)
        for number, size in enumerate((8, 500, 40, 8, 8)):
            pair.client.send_message(message(number, size), 3)
            pair.server.send_message(message(number, size), 9)
            pair.run(0.5)
        for direction, end in (("down", 0), ("up", TO_SERVER)):
            sent = pair.wire[direction]
            yield BREAK.join(bytes([end | each.port * SECOND_PORT]) + each.data for each in sent)


def check(data: bytes) -> None:
    now = 0.0
    client, server = ClientConnection("heron", "plum", now), ServerConnection(TERMS, now)
    server.send_connect_request(now)
    server.authenticate()
    for step in filter(None, steps_of(data)):
        how, datagram = step[0], step[1:]
        port = Port.SECONDARY if how & SECOND_PORT else Port.PRIMARY
        end: End = server if how & TO_SERVER else client
        if not how & AS_IT_IS:
            datagram = _repaired(datagram, KEYS[end is server])
        if end is client:
            client.receive_datagram(datagram, port, now)
        else:
            _serve(server, datagram, port, now)
        end.send_message(b"ping", 3)
        now = _wait(end, now, now + PAUSES[how >> 6])


def _repaired(data: bytes, keys: list[int]) -> bytes:
    with contextlib.suppress(RemoteProtocolError):
        packet = parse_packet(data)
        masked = packet.flags & Flag.MASKED
        key = keys[(packet.sequence - FIRST_SEQUENCE) % len(keys)] if masked else None
        if option := packet.options.get(Flag.CONNECT_REQUEST):
            # Other seeds would only make every later checksum wrong.
            offered = ConnectRequest.unpack(option)
            terms = (offered.server_time, offered.cookie, offered.client_id)
            known = ConnectRequest(*terms, TERMS.server_seed, TERMS.client_seed)
            packet.options[Flag.CONNECT_REQUEST] = known.pack()
        parts = packet.sequence, packet.flags, packet.options, packet.fragments
        return encode_packet(*parts, key=key, sender=packet.id, time=packet.time)
    return data


def _serve(server: ServerConnection, data: bytes, port: Port, now: float) -> None:
    read_login_request(data)
    read_client_id(data)
    if port is Port.PRIMARY:
        server.receive_datagram(data, now)
    elif (cookie := read_connect_response(data)) is not None:
        server.receive_connect_response(cookie, now)


def _wait(end: End, now: float, until: float) -> float:
    for _ in range(MOST_WAKEUPS):
        for datagram in end.datagrams_to_send(now):
            parse_packet(datagram.data)
        end.take_events()
        deadline = end.next_deadline()
        if deadline is None or deadline > until:
            return until
        now = max(now, deadline)
        end.handle_timer(now)
    raise AssertionError("a deadline does not advance")
