"""A capture file, read to its end in handling order."""

import contextlib
import io
import math
from collections.abc import Iterator

from portalspace.net.capture import Capture, NotACapture, Recorder, in_handling_order
from tests.net.capture import support as files
from tests.net.transport.support import Pair, message


def seeds() -> Iterator[bytes]:
    packets = [files.server_packet(number) for number in (0, 2, 1, 1)]
    frames = [files.frame(packet) for packet in packets]
    yield _recording()
    yield files.pcap(frames, order=">", magic=0xA1B23C4D)
    yield files.pcapng(frames)
    yield files.pcap([files.ethernet(files.ipv6(files.udp(packets[0])), "8100000186dd")])
    for link_type, header in ((0, b"\2\0\0\0"), (101, b""), (113, bytes(14) + b"\x08\0")):
        yield files.pcap([header + files.ipv4(files.udp(packets[0]))], link_type)


def check(data: bytes) -> None:
    with contextlib.suppress(NotACapture):
        capture = Capture(io.BytesIO(data))
        for heard in in_handling_order(capture):
            assert math.isfinite(heard.time)
        assert all(warning.isprintable() for warning in capture.warnings)


def _recording() -> bytes:
    pair = Pair.connected()
    pair.client.send_message(message(1), 3)
    pair.server.send_message(message(1, 500), 9)
    pair.run(0.5)
    file = io.BytesIO()
    recorder = Recorder(file)
    for direction, step in (("up", 1), ("down", -1)):
        for time, sent in enumerate(pair.wire[direction]):
            ends = ("127.0.0.1", 50_000), ("127.0.0.1", 9000 + sent.port)
            recorder.record(sent.data, *ends[::step], time)
    return file.getvalue()
