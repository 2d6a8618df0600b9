"""Writes small DAT files, and the entries that go in them."""

import struct
import zlib

from portalspace.world.dat.container import ITERATION_ID, Container, DatKind
from portalspace.world.dat.land import REGION_ID

HEADER_OFFSET = 0x140
FIRST_BLOCK = 0x400
HEIGHT_TABLE = [index * index / 4 for index in range(256)]


def pack(layout, *values):
    return struct.pack("<" + layout, *values)


def dat_file(kind, entries, *, block_size=256, fanout=61, compress=False, leaf_marker=0):
    """`entries` maps ids to bytes. Each chain is laid out backwards, so none is contiguous."""
    out = bytearray(FIRST_BLOCK)

    def chain(data):
        room, following = block_size - 4, 0
        for start in reversed(range(0, len(data), room)):
            block = pack("I", following) + data[start : start + room].ljust(room, b"\xcd")
            following = len(out)
            out.extend(block)
        return following

    def entry(entry_id):
        data = entries[entry_id]
        if compress:
            data = pack("I", len(data)) + zlib.compress(data)
        return pack("2H5I", compress, 2, entry_id, chain(data), len(data), 0, 1)

    def node(ids):
        own, children = ids, [leaf_marker]
        if len(ids) > fanout:
            step = len(ids) // (fanout + 1) + 1
            own = ids[step - 1 :: step]
            children = [node(ids[i * step : (i + 1) * step - 1]) for i in range(len(own) + 1)]
        slots = pack(f"{len(children)}I", *children).ljust(62 * 4, b"\xcd")
        return chain((slots + pack("I", len(own)) + b"".join(map(entry, own))).ljust(1716, b"\xcd"))

    root = node(sorted(entries))
    struct.pack_into("<5I12xI", out, HEADER_OFFSET, 0x5442, block_size, len(out), kind, 0, root)
    return bytes(out)


def container(entries, kind=DatKind.PORTAL, **options):
    return Container(dat_file(kind, entries, **options), "test.dat", kind)


def text(value, *, obfuscated=False):
    raw = value.encode("cp1252")
    if obfuscated:
        raw = bytes(byte % 16 * 16 + byte // 16 for byte in raw)
    data = pack("H", len(raw)) + raw
    return data + bytes(-len(data) % 4)


def iteration(total):
    return pack("3i", total, -total, 1)


def region():
    sizes = pack("2if2i3f", 255, 255, 24, 8, 1, 200, 1000, 5)
    return pack("3I", REGION_ID, 1, 3) + text("Isle") + sizes + pack("256f", *HEIGHT_TABLE)


def landblock(block, height):
    return pack("2I81H81Bx", block << 16 | 0xFFFF, 0, *[0] * 81, *[height] * 81)


def indoor_cell(cell, *, seen_from_outside, visible):
    head = pack("3I2BH", cell, seen_from_outside, cell, 3, 2, len(visible))
    surfaces_structure_frame = pack("3H2H7f", 7, 8, 9, 1, 0, 10, 10, 0, 1, 0, 0, 0)
    portals = pack("8H", *range(8))
    return head + surfaces_structure_frame + portals + pack(f"{len(visible)}H", *visible)


def setup(setup_id, *, hooks=(), radius=0.25):
    """Two parts with parents and scales, one pose, a cylinder and a sphere."""
    frame = pack("7f", 0, 0, 0, 1, 0, 0, 0)
    return b"".join(
        [
            pack("3I2I2i6f", setup_id, 3, 2, 0x01000001, 0x01000002, -1, 0, *[1] * 6),
            pack("3I", 1, 1, 0) + frame + pack("I", 0),
            pack("2I", 1, 101) + frame * 2 + pack("I", len(hooks)),
            *(pack("Ii", kind, 0) + payload for kind, payload in hooks),
            pack("I5f", 1, 0, 0, 0, 0.5, 2) + pack("I4f", 1, 0, 0, 0.25, radius),
            pack("4f", 2, 0.5, 0.125, 0.375) + pack("8f", *[1] * 8) + bytes(24),
        ]
    )


def table(table_id, rows):
    body = b"".join(pack("I", key) + row for key, row in rows.items())
    return pack("I2H", table_id, len(rows), 64) + body


def spell(name, *, school=1, flags=0, mana=10, power=50, kind=2, lifetime=b"", target_types=0):
    return b"".join(
        [
            text(name, obfuscated=True) + text("Does a thing.", obfuscated=True),
            pack(
                "5I2fIfIf2I", school, 0x06000001, 9, flags, mana, 5, 1, power, 1, 1, 0.1, kind, 77
            ),
            lifetime,
            pack("8I3Idf3I", *range(101, 109), 21, 22, 23, 0, 0, 999, target_types, 14),
        ]
    )


def formula(first, second, divisor, *, in_use=True):
    return pack("6I", 0, in_use, bool(second), divisor, first, second)


def skill(name, attribute_formula, *, least_training=1):
    costs = pack("I2i3I", 0x06000001, 6, 12, 3, 7, least_training)
    return text("Helps.") + text(name) + costs + attribute_formula + pack("3d", 900, 120, 1)


def portal_file(**options):
    entries = {
        ITERATION_ID: iteration(12),
        REGION_ID: region(),
        0x01000001: pack("I", 0x01000001),
        0x02000007: setup(0x02000007, hooks=[(1, bytes(4))]),
        0x0E000003: pack("I", 0x0E000003) + formula(2, 0, 2) + formula(2, 0, 1) + formula(6, 0, 1),
        0x0E000004: table(0x0E000004, {24: skill("Run", formula(3, 0, 1))}),
        0x0E00000E: table(0x0E00000E, {5: spell("Spark", target_types=0x10)}),
    }
    return dat_file(DatKind.PORTAL, entries, **options)


def cell_file(**options):
    entries = {
        ITERATION_ID: iteration(5),
        0x1020FFFF: landblock(0x1020, 6),
        0x10200100: indoor_cell(0x10200100, seen_from_outside=True, visible=[0x101, 0x105]),
        0x10200101: indoor_cell(0x10200101, seen_from_outside=False, visible=[]),
    }
    return dat_file(DatKind.CELL, entries, **options)
