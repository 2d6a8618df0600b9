"""The records of a pcap or pcapng file, one at a time."""

import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import dpkt
from dpkt import pcapng

MAX_RECORD_SIZE = 1 << 24
MAX_INTERFACES = 4096

_SECTION_MAGIC = b"\x0a\x0d\x0d\x0a"
_LITTLE_ENDIAN_MARK = b"\x4d\x3c\x2b\x1a"
_BIG_ENDIAN_MARK = _LITTLE_ENDIAN_MARK[::-1]
_SMALLEST_BLOCK = 12
_IN_NANOSECONDS = (dpkt.pcap.TCPDUMP_MAGIC_NANO, dpkt.pcap.PMUDPCT_MAGIC_NANO)
_PACKET_BLOCKS = {
    ("<", pcapng.PCAPNG_BT_EPB): pcapng.EnhancedPacketBlockLE,
    (">", pcapng.PCAPNG_BT_EPB): pcapng.EnhancedPacketBlock,
    ("<", pcapng.PCAPNG_BT_PB): pcapng.PacketBlockLE,
    (">", pcapng.PCAPNG_BT_PB): pcapng.PacketBlock,
}


class NotACapture(ValueError):
    """The file is neither pcap nor pcapng."""


class DamagedCapture(Exception):
    """Nothing past this point in the file can be read."""


class CapturedFrame(NamedTuple):
    time: float
    link_type: int
    frame: bytes


class _Interface(NamedTuple):
    link_type: int
    ticks_per_second: int
    offset: int


class _StrictFile:
    """Reads all that is asked or nothing; dpkt alone trusts lengths and accepts short reads."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.magic = self._unread = file.read(len(_SECTION_MAGIC))
        self.at_end = False

    def read(self, size: int) -> bytes:
        if not 0 <= size <= MAX_RECORD_SIZE:
            raise DamagedCapture("a record has an impossible length")
        data = self._unread + self._file.read(size - len(self._unread))
        self._unread = b""
        if len(data) < size:
            self.at_end = True
            if data:
                self.require_more()
        return data

    def require_more(self) -> None:
        if self.at_end:
            raise DamagedCapture("the file is cut short")


def read_records(file: BinaryIO) -> Iterator[CapturedFrame]:
    """Raises NotACapture at once. The iterator raises DamagedCapture where the file goes wrong."""
    source = _StrictFile(file)
    if not source.magic:
        raise NotACapture("the file is empty")
    try:
        if source.magic == _SECTION_MAGIC:
            order, _, _ = _read_block(source, "<")
            return _pcapng_records(source, order)
        if int.from_bytes(source.magic, "big") in dpkt.pcap.MAGIC_TO_PKT_HDR:
            return _pcap_records(source, dpkt.pcap.Reader(source))
    except DamagedCapture as error:
        raise NotACapture(f"its header cannot be read: {error}") from None
    raise NotACapture(f"it starts with {source.magic.hex(' ')}, which is neither pcap nor pcapng")


def _pcap_records(source: _StrictFile, reader: dpkt.pcap.Reader) -> Iterator[CapturedFrame]:
    """dpkt's own loop makes an object of each header, which takes a twentieth of a replay."""
    link_type = reader.datalink() & 0xFFFF  # the high bits describe frame check sequences
    magic = int.from_bytes(source.magic, "big")
    header = struct.Struct(dpkt.pcap.MAGIC_TO_PKT_HDR[magic].__hdr_fmt__)
    ticks_per_second = 1e9 if magic in _IN_NANOSECONDS else 1e6
    while head := source.read(header.size):
        seconds, ticks, size = header.unpack(head)[:3]
        frame = source.read(size)
        source.require_more()
        yield CapturedFrame(seconds + ticks / ticks_per_second, link_type, frame)


def _read_block(source: _StrictFile, order: str) -> tuple[str, int, bytes]:
    """The byte order from here on, the block's type, and the block: empty at the file's end."""
    head = source.read(_SMALLEST_BLOCK)
    if not head:
        return order, 0, b""
    if head.startswith(_SECTION_MAGIC):
        if head[8:] not in (_LITTLE_ENDIAN_MARK, _BIG_ENDIAN_MARK):
            raise DamagedCapture("a section has no byte order mark")
        order = "<" if head[8:] == _LITTLE_ENDIAN_MARK else ">"
    kind, length = struct.unpack_from(order + "II", head)
    block = head + source.read(length - len(head))
    source.require_more()
    return order, kind, block


def _pcapng_records(source: _StrictFile, order: str) -> Iterator[CapturedFrame]:
    """dpkt's own reader would give every packet the link type and clock of the first interface."""
    interfaces: list[_Interface] = []
    while not source.at_end:
        order, kind, block = _read_block(source, order)
        try:
            if block_class := _PACKET_BLOCKS.get((order, kind)):
                packet = block_class(block)
                link_type, ticks_per_second, offset = interfaces[packet.iface_id]
                ticks = packet.ts_high << 32 | packet.ts_low
                yield CapturedFrame(offset + ticks / ticks_per_second, link_type, packet.pkt_data)
            elif kind == pcapng.PCAPNG_BT_IDB:
                interfaces.append(_interface(block, order))
            elif kind == pcapng.PCAPNG_BT_SHB:
                interfaces.clear()
        except (dpkt.Error, struct.error, IndexError, UnicodeDecodeError):
            raise DamagedCapture("a block is malformed") from None
        if len(interfaces) > MAX_INTERFACES:
            raise DamagedCapture(f"it describes over {MAX_INTERFACES} interfaces")


def _interface(block: bytes, order: str) -> _Interface:
    little = order == "<"
    parse = pcapng.InterfaceDescriptionBlockLE if little else pcapng.InterfaceDescriptionBlock
    description = parse(block)
    options = {option.code: option.data for option in description.opts}
    resolution = options.get(pcapng.PCAPNG_OPT_IF_TSRESOL, b"\x06")[0]
    (offset,) = struct.unpack(order + "q", options.get(pcapng.PCAPNG_OPT_IF_TSOFFSET, bytes(8)))
    base = 2 if resolution & 0x80 else 10
    return _Interface(description.linktype, base ** (resolution & 0x7F), offset)
