import struct
from io import BytesIO

import dpkt
import pytest

from portalspace.net.capture import Recorder, in_handling_order
from portalspace.net.transport import LoginRequest, read_login_request
from portalspace.net.transport.faults import Faults
from tests.net.capture.support import read
from tests.net.transport.support import PASSWORD, Pair, message

SENT = [message(number, 300 * number) for number in range(1, 9)]
CLIENT, SERVER = ("127.0.0.1", 50000), ("127.0.0.1", 9000)


def record_session(recorder, client, server):
    pair = Pair.connected()
    pair.down.faults = Faults(loss=0.3)
    for payload in SENT:
        pair.server.send_message(payload, 10)
    pair.client.send_message(b"ping", 3)
    pair.run(10)
    for datagram in pair.wire["up"]:
        recorder.record(datagram.data, client, (server[0], server[1] + datagram.port), 1.7e9)
    for datagram in pair.wire["down"]:
        recorder.record(datagram.data, (server[0], server[1] + datagram.port), client, 1.7e9)


def recorded(data, source=CLIENT, destination=SERVER, time=0.0):
    file = BytesIO()
    Recorder(file).record(data, source, destination, time)
    return file.getvalue()


def only_ip_packet(recording):
    [(_, frame)] = dpkt.pcap.Reader(BytesIO(recording))
    return dpkt.ethernet.Ethernet(frame).data


@pytest.mark.parametrize("server", [SERVER, ("127.0.0.1", 41235), ("::1", 9001)])
def test_a_recording_with_a_reconnect_replays_whatever_the_port(server):
    file = BytesIO()
    recorder = Recorder(file)
    for port in (50000, 9004):
        record_session(recorder, (server[0], port), server)
    assert PASSWORD.encode() not in file.getvalue()
    capture, messages = read(file.getvalue())
    heard = [m for m in in_handling_order(messages) if m.direction == "s2c"]
    assert [m.payload for m in heard] == 2 * SENT
    assert {(m.connection.client[1], m.connection.server) for m in heard} == {
        (50000, server),
        (9004, server),
    }
    assert capture.totals.messages["c2s"] == 2
    assert capture.totals.duplicate_fragments > 0
    assert capture.warnings == []


def test_the_login_stays_valid_without_its_password():
    recording = recorded(LoginRequest("heron", PASSWORD, 5).encode())
    assert read_login_request(only_ip_packet(recording).data.data) == LoginRequest("heron", "", 5)


def test_a_damaged_login_leaks_nothing():
    assert PASSWORD.encode() not in recorded(
        LoginRequest("herons", PASSWORD).encode()[:8] + b"!" * 12 + PASSWORD.encode()
    )


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_lengths_and_checksums_are_true(host):
    ip = only_ip_packet(recorded(b"odd", (host, 1), (host, 2)))
    assert ip.data.ulen == 11
    assert dpkt.in_cksum(ip.src + ip.dst + struct.pack(">HH", 17, 11) + bytes(ip.data)) == 0
    if ip.v == 4:
        assert (ip.len, dpkt.in_cksum(ip.pack_hdr())) == (31, 0)
    else:
        assert ip.plen == 11


def test_a_time_just_short_of_a_second_carries_over():
    assert struct.unpack_from("=II", recorded(b"", time=1.9999999), 24) == (2, 0)
