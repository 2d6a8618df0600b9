"""Builds capture files byte by byte, without the code under test."""

import io
import struct

from portalspace.net.capture import Capture
from portalspace.net.transport.fragments import split
from portalspace.net.transport.packet import encode_packet


def server_packet(number, payload=None):
    fragments = split(number, payload or number.to_bytes(4, "little"), 9)
    return encode_packet(number + 2, 0, {}, fragments, key=1)


def udp(data, source=9001, destination=50000):
    return struct.pack(">HHHH", source, destination, 8 + len(data), 0) + data


def ipv4(body, protocol=17, options=b"", fragment=0):
    first = 0x45 + len(options) // 4
    fields = (first, 0, 20 + len(options) + len(body), 0, fragment, 64, protocol, 0)
    return struct.pack(">BBHHHBBH", *fields) + 2 * bytes([127, 0, 0, 1]) + options + body


def ipv6(body, protocol=17):
    return struct.pack(">IHBB", 6 << 28, len(body), protocol, 64) + 2 * (bytes(15) + b"\1") + body


def ethernet(body, types="0800"):
    return bytes(12) + bytes.fromhex(types) + body


def frame(data, **ports):
    return ethernet(ipv4(udp(data, **ports)))


def pcap(frames, link_type=1, order="<", magic=0xA1B2C3D4, fraction=0, step=1):
    header = struct.pack(order + "IHHiIII", magic, 2, 4, 0, 0, 65535, link_type)
    return header + b"".join(
        struct.pack(order + "IIII", int(100 + i * step), fraction, len(data), len(data)) + data
        for i, data in enumerate(frames)
    )


def block(kind, body, order="<"):
    body += bytes(-len(body) % 4)
    length = struct.pack(order + "I", len(body) + 12)
    return struct.pack(order + "I", kind) + length + body + length


def section(order="<"):
    return block(0x0A0D0D0A, struct.pack(order + "IHHq", 0x1A2B3C4D, 1, 0, -1), order)


def interface(link_type=1, resolution=6, order="<"):
    options = struct.pack(order + "HHB3xI", 9, 1, resolution, 0)
    return block(1, struct.pack(order + "HHI", link_type, 0, 0) + options, order)


def packet_block(data, ticks=0, index=0, order="<"):
    fields = (index, ticks >> 32, ticks & 0xFFFFFFFF, len(data), len(data))
    return block(6, struct.pack(order + "5I", *fields) + data, order)


def pcapng(frames):
    return section() + interface() + b"".join(map(packet_block, frames))


def read(data, **options):
    capture = Capture(io.BytesIO(data), **options)
    return capture, list(capture)


def sequences(messages):
    return [message.sequence for message in messages]
