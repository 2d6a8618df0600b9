"""Forged, endless and random input ends in a refusal, never in a crash or in unbounded memory."""

from functools import reduce
from operator import or_

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from portalspace.net.transport import (
    ClientConnection,
    Closed,
    CloseReason,
    Port,
    read_connect_response,
    read_login_request,
)
from portalspace.net.transport.client import MAX_QUEUED_FRAGMENTS
from portalspace.net.transport.events import RemoteProtocolError
from portalspace.net.transport.fragments import MAX_MESSAGE_SIZE, MAX_PENDING_FRAGMENTS
from portalspace.net.transport.packet import HEADER, Flag, Fragment, encode_packet, parse_packet
from portalspace.net.transport.server import MAX_EARLY_PACKETS
from portalspace.net.transport.windows import MAX_AHEAD, MAX_UNACKNOWLEDGED
from tests.net.transport.support import TERMS, Pair, Puppet, keys_of, message, of_type, payloads

SERVER_KEYS = keys_of(TERMS.server_seed, 400)


def forge(pair, packets):
    """Continue the server's packets, after its time sync and first echo."""
    for index, fragments in enumerate(packets, 2):
        data = encode_packet(index + 2, 0, {}, fragments, key=SERVER_KEYS[index])
        pair.client.receive_datagram(data, Port.SECONDARY, pair.now)


@pytest.mark.parametrize(
    ("shapes", "reason"),
    [
        ([(65535, 0)], CloseReason.LIMIT_EXCEEDED),
        ([(0, 0)], CloseReason.PROTOCOL_ERROR),
        ([(2, 2)], CloseReason.PROTOCOL_ERROR),
        ([(2, 0), (3, 2)], CloseReason.PROTOCOL_ERROR),
    ],
)
def test_a_forged_count_closes_either_end_at_once(shapes, reason):
    fragments = [Fragment(1, 0, count, index, 9, b"data") for count, index in shapes]
    pair, puppet = Pair.connected(), Puppet()
    forge(pair, [fragments])
    puppet.send(2, fragments=fragments)
    assert pair.client.closed.reason is puppet.server.closed.reason is reason


@pytest.mark.parametrize("count", [1, 2], ids=["behind a gap", "never whole"])
def test_an_endless_stream_of_undeliverable_fragments_is_refused(count):
    pair = Pair.connected()
    fragments = [Fragment(n + 1, 0, count, 0, 9, b"") for n in range(MAX_PENDING_FRAGMENTS + 1)]
    forge(pair, [fragments[at : at + 60] for at in range(0, len(fragments), 60)])
    assert pair.client.closed.reason is CloseReason.LIMIT_EXCEEDED


def test_the_largest_message_arrives_and_a_larger_one_is_the_callers_error():
    pair = Pair.connected()
    pair.server.send_message(bytes(MAX_MESSAGE_SIZE), 5)
    pair.run(1)
    assert payloads(pair.client_events) == [bytes(MAX_MESSAGE_SIZE)]
    with pytest.raises(ValueError, match="bytes"):
        pair.client.send_message(bytes(MAX_MESSAGE_SIZE + 1), 5)


def test_sending_pauses_at_the_window_and_ends_at_the_backlog():
    pair = Pair.connected()
    for number in range(MAX_QUEUED_FRAGMENTS):
        pair.client.send_message(message(number, 300), 9)
    assert len(pair.client.datagrams_to_send(pair.now)) == MAX_UNACKNOWLEDGED
    assert pair.client.closed is None
    pair.client.send_message(bytes(448 * (MAX_UNACKNOWLEDGED + 1)), 9)
    assert pair.client.closed.reason is CloseReason.LIMIT_EXCEEDED


def test_the_client_drops_unmasked_fragments_and_packets_too_far_ahead():
    pair = Pair.connected()
    fragments = [Fragment(0, 0, 1, 0, 9, b"data")]
    for sequence, key in [(4, None), (4 + MAX_AHEAD, SERVER_KEYS[2])]:
        pair.down.send(encode_packet(sequence, 0, {}, fragments, key=key), Port.SECONDARY, pair.now)
    pair.run(1)
    assert (payloads(pair.client_events), pair.client.statistics.bad_checksums) == ([], 2)


def test_the_server_holds_only_so_many_early_packets():
    puppet = Puppet()
    for sequence in range(4, 5 + MAX_EARLY_PACKETS):
        puppet.send(sequence)
    assert puppet.server.closed.reason is CloseReason.LIMIT_EXCEEDED


FLAGS = st.lists(st.sampled_from([v for k, v in vars(Flag).items() if k.isupper()]), max_size=3)
WORDS = st.sampled_from(
    [bytes(4), b"\1\0\0\0", b"\2\0\0\0", b"\1\0\x14\0", b"\0\0\x80\x7f", b"\xff" * 4]
)


@st.composite
def plausible_datagrams(draw):
    """Random bodies under a right checksum, so that they get past the first check."""
    flags = reduce(or_, draw(FLAGS), 0) & ~Flag.MASKED
    body = b"".join(draw(st.lists(WORDS | st.binary(min_size=4, max_size=4), max_size=12)))
    sequence = draw(st.sampled_from([0, 2, 4, 5, 2**32 - 1]))

    def build(checksum):
        return HEADER.pack(sequence, flags, checksum, TERMS.client_id, 0, len(body), 1) + body

    try:
        packet = parse_packet(build(0))
    except RemoteProtocolError:
        return build(0)
    parts = (sequence, flags, packet.options, packet.fragments)
    return encode_packet(*parts, sender=TERMS.client_id)


@settings(max_examples=120)
@given(st.lists(st.binary(max_size=64) | plausible_datagrams(), max_size=6), st.sampled_from(Port))
def test_no_bytes_crash_a_receiver(datagrams, port):
    pair, fresh = Pair.connected(), ClientConnection("heron", "x", 0.0)
    for data in datagrams:
        read_login_request(data)
        read_connect_response(data)
        fresh.receive_datagram(data, port, 0.0)
        pair.up.send(data, Port.PRIMARY, pair.now)
        pair.down.send(data, port, pair.now)
    pair.run(3)
    for events in (pair.client_events, pair.server_events, fresh.take_events()):
        assert of_type(events[:-1], Closed) == []
