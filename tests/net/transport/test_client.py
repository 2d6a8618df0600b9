"""The client against a server end as strict as ACE's."""

from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from portalspace.net.transport import Closed, CloseReason, EchoReturned, SpeedCheckFailed
from portalspace.net.transport.faults import Faults
from portalspace.net.transport.packet import Flag, parse_packet, unpack_sequences
from tests.net.transport.support import CLEAN, Pair, message, of_type, payloads

DIRECTIONS = ["up", "down"]
FULL = 448  # one message to a packet


def send(pair, direction, messages):
    sender = pair.client if direction == "up" else pair.server
    for payload in messages:
        sender.send_message(payload, 10)
    return messages


def heard(pair, direction):
    return payloads(pair.server_events if direction == "up" else pair.client_events)


def full_packets(count, first=0):
    return [message(number, FULL) for number in range(first, first + count)]


def upset(fault, target):
    position, held = count(), []

    def tamper(data):
        index = next(position)
        if index == target:
            held.append(data)
            return {"drop": [], "duplicate": [data, data], "swap": []}[fault]
        return [data, *held] if fault == "swap" and index == target + 1 else [data]

    return tamper


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize("fault", ["drop", "duplicate", "swap"])
def test_one_upset_packet_leaves_the_keys_in_step(direction, fault):
    for target in range(20):
        pair = Pair.connected()
        pair.tamper[direction] = upset(fault, target)
        sent = send(pair, direction, full_packets(20))
        pair.run(3)
        assert heard(pair, direction) == sent
        sent += send(pair, direction, full_packets(300, 20))
        pair.run(3)
        assert heard(pair, direction) == sent
        assert pair.client.statistics.bad_checksums == pair.server.statistics.bad_checksums == 0


@given(
    seed=st.integers(0, 2**32),
    faults=st.builds(
        Faults,
        loss=st.floats(0, 0.5),
        duplication=st.floats(0, 0.5),
        reordering=st.floats(0, 1),
        damage=st.floats(0, 0.2),
        jitter=st.floats(0, 3),
    ),
    script=st.lists(
        st.tuples(
            st.sampled_from(DIRECTIONS),
            st.sampled_from([4, 7, 447, 448, 449, 896, 1000, 40_000]),
            st.sampled_from([0, 0.1, 2]),
        ),
        max_size=25,
    ),
)
def test_every_message_arrives_once_and_in_order(seed, faults, script):
    pair = Pair.connected(seed=seed, link_timeout=90)
    pair.up.faults = pair.down.faults = faults
    sent = {direction: [] for direction in DIRECTIONS}
    for number, (direction, size, pause) in enumerate(script):
        sent[direction] += send(pair, direction, [message(number, size)])
        if pause:
            pair.run(pause)
    pair.run(10)
    pair.up.faults = pair.down.faults = CLEAN
    pair.run(40)
    assert {direction: heard(pair, direction) for direction in DIRECTIONS} == sent
    assert pair.client.all_acknowledged
    assert pair.client.closed is pair.server.closed is None
    assert all(p.sequence == 0 for p in pair.packets("up") if p.flags == Flag.ACK)


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize("lost", [1, 200, 1000])
def test_lost_last_packets_are_recovered_while_idle(direction, lost):
    pair = Pair.connected()
    link = getattr(pair, direction)
    link.blackout = True
    sent = send(pair, direction, full_packets(lost))
    pair.run(0.1)
    link.blackout = False
    pair.run(2 if lost == 1 else 25)
    assert heard(pair, direction) == sent
    assert pair.client.closed is pair.server.closed is None


def test_a_lost_packet_is_resent_even_if_the_ack_is_lost_too():
    pair = Pair.connected()
    pair.up.blackout = pair.down.blackout = True
    sent = send(pair, "up", [message(1)])
    pair.run(0.1)
    pair.up.blackout = False
    pair.run(2.5)
    assert heard(pair, "up") == sent


def test_requests_are_plain_and_short_and_a_rejected_gap_is_reported():
    pair = Pair.connected(server={"cache_seconds": 1})
    pair.down.blackout = True
    send(pair, "down", full_packets(200))
    pair.run(2)
    pair.down.blackout = False
    pair.run(3)
    [request] = [p for p in pair.packets("up") if p.flags & Flag.REQUEST_RETRANSMIT]
    assert (request.flags, request.key()) == (Flag.REQUEST_RETRANSMIT, 0)
    assert unpack_sequences(request.options[Flag.REQUEST_RETRANSMIT]) == tuple(range(4, 119))
    assert pair.client_events[-1] == Closed(CloseReason.DATA_LOST, "packet 4")


def test_a_late_request_and_its_rejection_do_no_harm():
    pair = Pair.connected()
    pair.tamper["down"] = upset("drop", 0)
    sent = send(pair, "down", full_packets(3))
    pair.run(15)
    [request] = [
        d for d in pair.wire["up"] if parse_packet(d.data).flags == Flag.REQUEST_RETRANSMIT
    ]
    pair.server.receive_datagram(request.data, pair.now)
    sent += send(pair, "down", full_packets(3, 3))
    pair.run(1)
    assert any(packet.flags == Flag.REJECT_RETRANSMIT for packet in pair.packets("down"))
    assert heard(pair, "down") == sent
    assert pair.client.closed is None


def test_a_gap_that_is_never_filled_is_reported():
    pair = Pair.connected(link_timeout=12)
    pair.tamper["down"] = lambda data: [] if parse_packet(data).sequence == 4 else [data]
    send(pair, "down", full_packets(2))
    pair.run(13)
    assert pair.client.closed.reason is CloseReason.DATA_LOST


@pytest.mark.parametrize("idle", [0, 4, 9.4, 33])
@pytest.mark.parametrize(
    ("direction", "reason"), [("up", CloseReason.LINK_DEAD), ("down", CloseReason.SERVER_SILENT)]
)
def test_silence_in_either_direction_is_reported_once_and_on_time(direction, reason, idle):
    pair = Pair.connected(link_timeout=30)
    pair.run(idle)
    getattr(pair, direction).blackout = True
    began = pair.now
    pair.run(100)
    assert of_type(pair.client_events, Closed) == [Closed(reason)]
    assert 20 <= pair.closed_at - began <= 30


def test_ten_quiet_minutes_cost_one_wakeup_and_one_datagram_per_echo():
    pair = Pair.connected()
    pair.server.in_world = True
    before = pair.client.statistics.datagrams_sent
    pair.client_wakeups = 0
    pair.run(600)
    assert pair.client.closed is pair.server.closed is None
    assert pair.client_wakeups == pair.client.statistics.datagrams_sent - before == 60
    assert [round(e.round_trip, 6) for e in of_type(pair.client_events, EchoReturned)] == 61 * [
        0.02
    ]


def test_echoes_pass_the_speed_check_on_a_unix_clock():
    pair = Pair.connected(now=1.8e9)
    pair.server.in_world = True
    pair.run(300)
    assert of_type(pair.server_events, SpeedCheckFailed) == []


def test_a_resent_echo_gives_no_round_trip():
    pair = Pair.connected()
    pair.tamper["up"] = upset("drop", 0)
    pair.run(15)
    assert pair.client.statistics.retransmissions_sent == 1
    assert len(of_type(pair.client_events, EchoReturned)) == 1


def test_all_acknowledged_waits_for_the_server():
    pair = Pair.connected()
    send(pair, "up", [message(1)])
    assert not pair.client.all_acknowledged
    pair.run(0.1)
    assert not pair.client.all_acknowledged
    pair.run(2)
    assert pair.client.all_acknowledged


def test_closing_sends_what_is_queued_and_then_disconnects():
    pair = Pair.connected()
    sent = send(pair, "up", [message(1)])
    pair.client.close(pair.now)
    pair.client.close(pair.now)
    send(pair, "up", [message(2)])
    pair.run(1)
    assert heard(pair, "up") == sent
    assert of_type(pair.client_events, Closed) == [Closed(CloseReason.LOCAL)]
    assert pair.server.closed.reason is CloseReason.CLIENT_DISCONNECTED


def test_statistics_count_each_kind_of_trouble():
    pair = Pair.connected()
    position = count()
    pair.tamper["down"] = lambda data: (
        [data, data] if next(position) else [data[:-1] + b"?", data[:-1]]
    )
    send(pair, "down", full_packets(2))
    pair.run(1)
    counted = pair.client.statistics
    assert (counted.bad_checksums, counted.malformed, counted.duplicates) == (1, 1, 2)
    assert counted.retransmissions_received == pair.server.statistics.retransmissions_sent == 1
    assert counted.datagrams_sent == len(pair.wire["up"])
    assert counted.datagrams_received == 3 + 6


@pytest.mark.parametrize(("packets_a_second", "acks"), [(1, 0), (50, 3)])
def test_a_bare_ack_is_sent_only_when_the_server_holds_many_packets(packets_a_second, acks):
    pair = Pair.connected()
    pair.wire["up"].clear()
    for second in range(9):
        send(pair, "down", full_packets(packets_a_second, second * packets_a_second))
        pair.run(1)

    assert [packet.flags for packet in pair.packets("up")] == [Flag.ACK] * acks
