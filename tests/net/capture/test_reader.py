import gzip
import struct
import tracemalloc
from contextlib import suppress
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from portalspace.net.capture import Capture, Direction, NotACapture, reader
from portalspace.net.transport import ConnectRequest, LoginRequest
from portalspace.net.transport.fragments import split
from portalspace.net.transport.packet import Flag, Fragment, encode_packet
from tests.net.capture.support import (
    block,
    ethernet,
    frame,
    interface,
    ipv4,
    ipv6,
    packet_block,
    pcap,
    pcapng,
    read,
    section,
    sequences,
    server_packet,
    udp,
)

UDP = udp(server_packet(5, b"hello"))
THREE = [frame(server_packet(number)) for number in range(3)]
LINKS = {
    "ethernet": (1, ethernet(ipv4(UDP))),
    "ethernet with a frame check sequence": (0x24000001, ethernet(ipv4(UDP)) + b"\xff" * 4),
    "vlan": (1, ethernet(ipv4(UDP), "8100 0005 0800")),
    "stacked vlans": (1, ethernet(ipv4(UDP), "88a8 0005 8100 0006 0800")),
    "ip options": (1, ethernet(ipv4(UDP, options=bytes(8)))),
    "invented lengths": (1, ethernet(b"\x45" + bytes(8) + ipv4(UDP)[9:24] + bytes(4) + UDP[8:])),
    "ipv6": (1, ethernet(ipv6(UDP), "86dd")),
    "ipv6 extension": (1, ethernet(ipv6(b"\x11" + bytes(7) + UDP, protocol=0), "86dd")),
    "loopback": (0, b"\2\0\0\0" + ipv4(UDP)),
    "loopback ipv6": (108, b"\0\0\0\x18" + ipv6(UDP)),
    "cooked": (113, bytes(14) + b"\x08\0" + ipv4(UDP)),
    "cooked 2": (276, b"\x08\0" + bytes(18) + ipv4(UDP)),
    "raw": (101, ipv4(UDP)),
    "raw ipv6": (229, ipv6(UDP)),
}


def carrying(*fragments):
    return frame(encode_packet(2, 0, {}, fragments, key=1))


@pytest.mark.parametrize("link", LINKS)
def test_link_layers(link):
    link_type, data = LINKS[link]
    capture, [message] = read(pcap([data], link_type))
    assert (message.direction, message.sequence, message.payload) == ("s2c", 5, b"hello")
    assert capture.warnings == []


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(("magic", "half"), [(0xA1B2C3D4, 500_000), (0xA1B23C4D, 500_000_000)])
def test_pcap_byte_orders_and_clocks(order, magic, half):
    capture, messages = read(pcap(THREE, order=order, magic=magic, fraction=half))
    assert [(m.record, m.time) for m in messages] == [(0, 100.5), (1, 101.5), (2, 102.5)]
    assert capture.totals.seconds == 2


def test_each_pcapng_interface_and_section_has_its_own_link_and_clock():
    raw = ipv4(udp(server_packet(1)))
    first = [section(), interface(1), interface(101, 9), block(5, bytes(12))]
    first += [packet_block(THREE[0], 10**6), packet_block(raw, 2 * 10**9, index=1)]
    second = [section(">"), interface(1, 0x8A, ">"), packet_block(THREE[2], 3072, order=">")]
    capture, messages = read(b"".join(first + second))
    assert [(m.sequence, m.time) for m in messages] == [(0, 1), (1, 2), (2, 3)]
    assert capture.warnings == []


def test_other_traffic_is_passed_over():
    others = [
        ethernet(bytes(28), "0806"),
        ethernet(ipv4(UDP, protocol=6)),
        ethernet(ipv4(UDP, fragment=185)),
        frame(server_packet(9), source=53),
        b"",
    ]
    capture, messages = read(pcap([*others, THREE[0]]))
    assert [(m.record, m.sequence) for m in messages] == [(5, 0)]
    assert capture.warnings == []


def test_foreign_traffic_on_a_game_port_is_counted():
    capture, messages = read(pcap([frame(b"short"), frame(bytes(40)), THREE[0]]))
    assert sequences(messages) == [0]
    assert capture.warnings == ["datagrams skipped as malformed: 2"]


def test_another_port_must_be_named_when_the_login_is_not_in_the_file():
    data = pcap([frame(server_packet(0), source=7002), frame(server_packet(1), source=7001)])
    capture, messages = read(data)
    assert messages == []
    assert "another port" in capture.warnings[0]
    _, messages = read(data, ports=[7001])
    assert [m.connection.server for m in messages] == 2 * [("127.0.0.1", 7001)]


def test_an_unsupported_link_is_named():
    capture, _ = read(pcap(THREE, link_type=105))
    assert "link type 105" in capture.warnings[0]


def test_a_second_login_from_the_same_port_is_a_new_connection():
    def handshake(cookie):
        terms = {Flag.CONNECT_REQUEST: ConnectRequest(0.0, cookie, 0, 1, 2).pack()}
        login = frame(LoginRequest("heron", "x").encode(), source=50000, destination=9000)
        return [login, frame(encode_packet(0, 0, terms), source=9000)]

    _, messages = read(pcap([THREE[1], *handshake(1), THREE[0], *handshake(1), THREE[0]]))
    assert [(m.connection.number, m.connection.login) for m in messages] == [(0, False), (1, True)]
    _, messages = read(pcap([*handshake(1), THREE[0], *handshake(2), THREE[0]]))
    assert [m.connection.number for m in messages] == [0, 1]


def test_fragments_are_joined_by_index_and_counted_once():
    payload = bytes(range(250)) * 4
    a, b, c = map(carrying, split(0, payload, 10))
    capture, [message] = read(pcap([c, a, c, b, a]))
    assert (message.record, message.payload) == (3, payload)
    assert capture.totals.fragments[Direction.TO_CLIENT] == 5
    assert capture.totals.duplicate_fragments == 2


def test_one_sequence_under_two_ids_is_two_messages():
    fragments = [Fragment(7, id_, 1, 0, 9, b"abcd") for id_ in (1, 2)]
    assert sequences(read(pcap([carrying(*fragments)]))[1]) == [7, 7]


def test_messages_that_never_finish_are_abandoned_and_reported(monkeypatch):
    monkeypatch.setattr(reader, "MAX_PENDING_FRAGMENTS", 4)
    halves = [[carrying(f) for f in split(number, bytes(500), 9)] for number in range(10)]
    capture, messages = read(pcap([first for first, _ in halves] + [halves[9][1], halves[0][1]]))
    assert sequences(messages) == [9]
    assert capture.warnings == ["messages with fragments missing: 10"]


@pytest.mark.parametrize("container", [pcap, pcapng])
def test_a_file_cut_anywhere_gives_its_whole_records_and_a_warning(container):
    data = container(THREE)
    for size in range(len(container(THREE[:2])) + 1, len(data)):
        capture, messages = read(data[:size])
        assert sequences(messages) == [0, 1]
        assert capture.warnings == ["the file is cut short; read the first 2 records"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pcap(THREE) + struct.pack("<4I", 0, 0, 2**32 - 1, 0), "impossible length"),
        (pcapng(THREE) + struct.pack("<3I", 6, 2**32 - 4, 0), "impossible length"),
        (pcapng(THREE) + struct.pack("<3I", 6, 0, 0), "impossible length"),
        (pcapng(THREE) + packet_block(THREE[0], index=3), "malformed"),
    ],
    ids=["huge record", "huge block", "empty block", "unknown interface"],
)
def test_a_forged_record_ends_the_reading(data, cause):
    capture, messages = read(data)
    assert sequences(messages) == [0, 1, 2]
    assert cause in capture.warnings[0]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"hi", "neither pcap nor pcapng"),
        (gzip.compress(pcap(THREE)), "starts with 1f 8b"),
        (pcap([])[:10], "cut short"),
        (section()[:20], "cut short"),
        (section()[:8] + bytes(20), "byte order"),
    ],
    ids=["empty", "text", "gzip", "half a pcap header", "half a section", "no byte order"],
)
def test_a_file_that_is_no_capture_is_refused_with_the_reason(data, reason):
    with pytest.raises(NotACapture, match=reason):
        Capture(BytesIO(data))


@given(
    st.sampled_from([pcap(THREE), pcapng(THREE)]),
    st.lists(st.tuples(st.integers(0, 300), st.integers(0, 255)), max_size=8),
)
def test_no_damage_crashes_the_reader(data, edits):
    damaged = bytearray(data)
    for at, value in edits:
        damaged[at] = value
    with suppress(NotACapture):
        capture, messages = read(bytes(damaged))
        assert len(messages) == capture.totals.messages.total()


def test_memory_does_not_grow_with_the_capture(monkeypatch):
    monkeypatch.setattr(reader, "REMEMBERED_FRAGMENTS", 50)

    def peak(count):
        file = BytesIO(pcap(frame(server_packet(number)) for number in range(count)))
        tracemalloc.start()
        try:
            assert sum(1 for _ in Capture(file)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(3000) < 2 * peak(300) + 50_000
