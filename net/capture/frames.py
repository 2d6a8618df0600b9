"""Finds the UDP datagram in a captured frame.

Loggers inside the game client invent their Ethernet, IP and UDP headers and leave the lengths and
checksums wrong, so none of those is read. The game's own header says where its packet ends.
"""

from struct import Struct

ETHERNET = 1

# A source address, a source port, a destination address and a destination port.
Flow = tuple[bytes, int, bytes, int]

# Link type: where its EtherType is, if it has one, and where its payload starts.
LINK_LAYOUTS: dict[int, tuple[int | None, int]] = {
    0: (None, 4),  # BSD and Npcap loopback
    ETHERNET: (12, 14),
    12: (None, 0),  # raw IP, as most systems once numbered it
    14: (None, 0),  # raw IP on OpenBSD
    101: (None, 0),  # raw IP
    108: (None, 4),  # OpenBSD loopback
    113: (14, 16),  # Linux cooked
    228: (None, 0),  # raw IPv4
    229: (None, 0),  # raw IPv6
    276: (0, 20),  # Linux cooked, version 2
}

_VLAN_TYPES = (b"\x81\x00", b"\x88\xa8", b"\x91\x00")
_IP_TYPES = (b"\x08\x00", b"\x86\xdd")
_IPV4 = Struct(">B5xHxB2x4s4s")
_IPV6 = Struct(">6xBx16s16s")
_IPV6_EXTENSIONS = (0, 43, 60)
_FRAGMENT_OFFSET = 0x1FFF
_UDP = Struct(">HH4x")
_UDP_PROTOCOL = 17


def find_udp(link_type: int, frame: bytes) -> tuple[Flow, bytes] | None:
    """None for any other kind of traffic."""
    type_at, offset = LINK_LAYOUTS[link_type]
    if type_at is not None:
        while (ether_type := frame[type_at : type_at + 2]) in _VLAN_TYPES:
            type_at, offset = offset + 2, offset + 4
        if ether_type not in _IP_TYPES:
            return None

    size = len(frame)
    if size >= offset + _IPV4.size and frame[offset] >> 4 == 4:
        first, fragment, protocol, source, destination = _IPV4.unpack_from(frame, offset)
        if fragment & _FRAGMENT_OFFSET:
            return None
        offset += 4 * (first & 0xF)
    elif size >= offset + _IPV6.size and frame[offset] >> 4 == 6:
        protocol, source, destination = _IPV6.unpack_from(frame, offset)
        offset += _IPV6.size
        while protocol in _IPV6_EXTENSIONS and offset + 2 <= size:
            protocol, offset = frame[offset], offset + 8 + 8 * frame[offset + 1]
    else:
        return None

    if protocol != _UDP_PROTOCOL or size < offset + _UDP.size:
        return None
    source_port, destination_port = _UDP.unpack_from(frame, offset)
    return (source, source_port, destination, destination_port), frame[offset + _UDP.size :]
