"""Writes a DAT file."""

import struct
import zlib
from collections.abc import Mapping, Sequence

from portalspace.world.dat.container import (
    COMPRESSED,
    HEADER,
    HEADER_OFFSET,
    ITERATION_ID,
    LINK_SIZE,
    MAGIC,
    NODE_CAPACITY,
    NODE_SIZE,
    Container,
    DatKind,
)
from portalspace.world.dat.cursor import Pen
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.dat.kinds import kind_of

FIRST_BLOCK = 0x400
_ENTRY_VERSION = 2


def write_record(file: DatKind, record_id: int, record: object) -> bytes:
    """The id says which kind `record` must be. Bytes are taken as they are."""
    if isinstance(record, bytes):
        return record
    if (kind := kind_of(file, record_id)) is None:
        raise ValueError(f"no kind of {file.name.lower()} record has the id 0x{record_id:08X}")
    pen = Pen()
    pen.u32(record_id)
    kind.write(pen, record)
    return bytes(pen.data)


def write_dat(
    file: DatKind,
    records: Mapping[int, object],
    *,
    iteration: int = 1,
    block_size: int | None = None,
    fanout: int = NODE_CAPACITY,
    compress: bool = False,
) -> bytes:
    """`iteration` is the data's version. `fanout` is the most entries in a directory node."""
    entries = {ITERATION_ID: struct.pack("<3i", iteration, -iteration, 1)}
    entries |= {key: write_record(file, key, record) for key, record in records.items()}
    size = block_size or (256 if file is DatKind.CELL else 1024)
    out = bytearray(FIRST_BLOCK)

    def chain(data: bytes) -> int:
        first, room = len(out), size - LINK_SIZE
        for start in range(0, len(data), room):
            following = len(out) + size if start + room < len(data) else 0
            out.extend(struct.pack(f"<I{room}s", following, data[start : start + room]))
        return first

    def entry(key: int) -> bytes:
        data = entries[key]
        if compress:
            data = struct.pack("<I", len(data)) + zlib.compress(data)
        flags = COMPRESSED * compress
        return struct.pack(
            "<2H5I", flags, _ENTRY_VERSION, key, chain(data), len(data), 0, iteration
        )

    def node(keys: Sequence[int]) -> int:
        own, children = keys, []
        if len(keys) > fanout:
            step = max(len(keys) // (fanout + 1), min(fanout, len(keys) // 2)) + 1
            own = keys[step - 1 :: step]
            children = [node(keys[i * step : (i + 1) * step - 1]) for i in range(len(own) + 1)]
        slots = struct.pack(f"<{len(children)}I", *children).ljust(4 * (NODE_CAPACITY + 1), b"\0")
        listing = slots + struct.pack("<I", len(own)) + b"".join(map(entry, own))
        return chain(listing.ljust(NODE_SIZE, b"\0"))

    root = node(sorted(entries))
    HEADER.pack_into(out, HEADER_OFFSET, MAGIC, size, len(out), file, 0, root)
    return bytes(out)


def geometry_of(portal: Mapping[int, object], cell: Mapping[int, object]) -> DatGeometry:
    """Writes the two files in memory, and reads them as it would the game's."""
    return DatGeometry(
        Container(write_dat(DatKind.PORTAL, portal), "the portal data", DatKind.PORTAL),
        Container(write_dat(DatKind.CELL, cell), "the cell data", DatKind.CELL),
    )
