"""What a careless client runs into at ACE, it runs into here."""

import pytest

from portalspace.net.transport import CloseReason, ServerConnection, SpeedCheckFailed
from portalspace.net.transport.fragments import split
from portalspace.net.transport.packet import (
    F32,
    U32,
    Flag,
    encode_packet,
    pack_sequences,
    unpack_sequences,
)
from tests.net.transport.support import TERMS, Puppet, keys_of, message, of_type


@pytest.fixture
def puppet():
    return Puppet()


def request(*sequences):
    return {Flag.REQUEST_RETRANSMIT: pack_sequences(sequences)}


def ack(sequence):
    return {Flag.ACK: U32.pack(sequence)}


def requested(replies):
    return [unpack_sequences(packet.options[Flag.REQUEST_RETRANSMIT]) for packet in replies]


def flush(puppet, *sizes, queue=10):
    for size in sizes:
        puppet.server.send_message(bytes(size), queue)
    return puppet.replies()


def layout(packets):
    return [[(f.sequence, f.index) for f in packet.fragments] for packet in packets]


def test_a_gap_is_requested_only_from_two_past_it_and_once_a_second(puppet):
    assert puppet.say(3) == []
    assert requested(puppet.say(4)) == [(2,)]
    assert puppet.say(6) == []
    puppet.wait(1.1)
    assert requested(puppet.say(200)) == [(2, 5, *range(7, 120))]


def test_a_lost_last_packet_is_never_requested(puppet):
    puppet.say(2)
    assert {(p.flags, p.sequence, p.options[Flag.ACK]) for p in puppet.wait(10)} == {
        (Flag.ACK, 2, U32.pack(2))
    }


def test_a_large_jump_ends_the_session(puppet):
    puppet.send(259, key=Puppet.KEYS[0])
    assert puppet.server.closed is None
    puppet.wait(1.1)
    puppet.send(260, key=Puppet.KEYS[1])
    assert puppet.server.closed.reason is CloseReason.SEQUENCE_JUMP


def test_a_numbered_bare_ack_wedges_the_session_until_a_plain_resend(puppet):
    puppet.send(3, ack(2))
    puppet.say(3)
    puppet.say(2)
    puppet.say(3, flags=Flag.RETRANSMISSION)
    puppet.say(4)
    assert puppet.delivered == [1]
    puppet.send(3, fragments=split(2, message(2), 9))
    assert puppet.delivered == [1, 2, 3]


def test_a_resend_needs_its_checksum_recomputed(puppet):
    fragments = split(1, message(1), 9)
    data = bytearray(encode_packet(2, 0, {}, fragments, key=Puppet.KEYS[0], sender=TERMS.client_id))
    data[4] |= Flag.RETRANSMISSION
    puppet.send_bytes(bytes(data))
    assert puppet.delivered == []
    puppet.say(2, flags=Flag.RETRANSMISSION)
    assert puppet.delivered == [1]


def test_a_rejection_from_the_client_skips_nothing(puppet):
    puppet.send(0, {Flag.REJECT_RETRANSMIT: pack_sequences([2])})
    puppet.say(3, number=1)
    assert puppet.delivered == []


def test_an_ack_discards_what_is_below_it_and_a_rejection_takes_a_number_but_no_key(puppet):
    flush(puppet, 8)
    puppet.send(0, ack(3))
    resent, rejection = puppet.send(0, request(2, 3))
    [following] = flush(puppet, 8)
    keys = keys_of(TERMS.server_seed, 3)
    assert (resent.sequence, resent.flags & Flag.RETRANSMISSION, resent.key()) == (3, 1, keys[1])
    assert (rejection.sequence, rejection.key()) == (4, 0)
    assert rejection.options == {Flag.REJECT_RETRANSMIT: pack_sequences([2])}
    assert (following.sequence, following.key()) == (5, keys[2])


def test_unacknowledged_packets_are_kept_for_two_minutes():
    puppet = Puppet(session_timeout=999)
    puppet.send(0, ack(0))
    puppet.wait(120)
    assert puppet.send(0, request(2))[0].flags & Flag.RETRANSMISSION
    puppet.wait(5)
    assert puppet.send(0, request(2))[0].flags == Flag.REJECT_RETRANSMIT


def test_a_masked_request_brings_nothing(puppet):
    assert puppet.send(2, request(2), key=Puppet.KEYS[0]) == []


def test_a_bare_ack_that_takes_a_number_leaves_a_gap(puppet):
    puppet.send(2, ack(2))
    puppet.say(3, number=1)
    assert puppet.delivered == []


def test_starting_at_packet_one_stalls_every_message(puppet):
    puppet.say(1, number=1)
    puppet.send(2, fragments=split(2, message(2), 9), key=Puppet.KEYS[1])
    assert puppet.delivered == []
    assert puppet.wait(2)[0].options == ack(2)


def test_starting_at_message_zero_loses_it(puppet):
    puppet.say(2, number=0)
    puppet.say(3, number=1)
    assert puppet.delivered == [1]


def test_a_message_without_an_opcode_stalls_the_rest(puppet):
    puppet.send(2, fragments=split(1, b"abc", 9))
    puppet.say(3)
    assert puppet.delivered == []


def test_unmasked_fragments_and_any_queue_pass_but_another_id_does_not(puppet):
    fragments = split(1, message(1), 999)
    puppet.send_bytes(encode_packet(2, 0, {}, fragments, sender=TERMS.client_id + 1))
    assert puppet.delivered == []
    puppet.send(2, fragments=fragments)
    assert puppet.delivered == [1]


def test_a_datagram_over_1024_bytes_is_dropped(puppet):
    puppet.send(2, fragments=split(1, bytes(1000), 9))
    assert (puppet.delivered, puppet.server.statistics.malformed) == ([], 1)


def test_messages_are_numbered_lowest_queue_first(puppet):
    for queue in (10, 9, 5):
        puppet.server.send_message(bytes(8), queue)
    numbered = [(f.sequence, f.queue) for packet in puppet.replies() for f in packet.fragments]
    assert numbered == [(0, 5), (1, 9), (2, 10)]


def test_small_messages_and_last_fragments_overtake(puppet):
    assert layout(flush(puppet, 300, 300, 500, 8)) == [[(0, 0), (2, 1), (3, 0)], [(1, 0)], [(2, 0)]]


def test_nothing_overtakes_a_message_that_does_not_fit_in_the_ui_queue(puppet):
    assert layout(flush(puppet, 300, 300, 8, queue=9)) == [[(0, 0)], [(1, 0), (2, 0)]]


def test_a_message_of_whole_fragments_makes_an_oversize_datagram(puppet):
    assert [20 + packet.size for packet in flush(puppet, 432, 896)] == [932, 484]


@pytest.mark.parametrize(
    ("clock", "in_world", "caught"),
    [
        (lambda t: t, True, False),
        (lambda t: 1.8e9 + t, True, True),
        (lambda t: 1.5 * t, True, True),
        (lambda t: 1.5 * t, False, False),
        (lambda t: t + 5 * (t > 9), True, False),
    ],
    ids=["true", "unix time", "fast", "fast outside the world", "one step"],
)
def test_speed_check(puppet, clock, in_world, caught):
    puppet.server.in_world = in_world
    for echo in range(12):
        puppet.wait(5)
        stamp = F32.pack(clock(puppet.now))
        [reply] = puppet.send(echo + 2, {Flag.ECHO_REQUEST: stamp}, key=Puppet.KEYS[echo])
        assert reply.options[Flag.ECHO_RESPONSE][:4] == stamp
        if echo == 9:
            assert of_type(puppet.events, SpeedCheckFailed) == []
    assert len(of_type(puppet.events, SpeedCheckFailed)) == caught


def test_a_login_has_fifteen_seconds_and_requests_do_not_extend_them(puppet):
    puppet.wait(14.9)
    puppet.send(0, request(2))
    assert puppet.server.closed is None
    puppet.wait(0.2)
    assert puppet.server.closed.reason is CloseReason.CLIENT_SILENT


def test_an_ack_buys_a_minute_and_the_end_is_silent(puppet):
    puppet.send(0, ack(2))
    replies = puppet.wait(59.9)
    assert sum(Flag.TIME_SYNC in packet.options for packet in replies) == 2
    assert puppet.server.closed is None
    assert puppet.wait(10) == []
    assert puppet.server.closed.reason is CloseReason.CLIENT_SILENT


def test_a_message_too_short_to_send_is_the_callers_error():
    with pytest.raises(ValueError, match="not 3"):
        ServerConnection(TERMS, 0.0).send_message(b"abc", 9)
