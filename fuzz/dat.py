"""A DAT file, or one entry of a sound file. Whatever can be read is then stood upon."""

import contextlib
from collections.abc import Iterator

from portalspace.world.collision import Obstacle
from portalspace.world.dat import land, tables
from portalspace.world.dat.container import Container, DatKind
from portalspace.world.dat.errors import DatError
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.placement import PlacementFlags, find_placement
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.world.dat import writer

LANDBLOCK, ROOM, SETUP = 0x1020, 0x10200100, 0x02000007
SPOT = Position(0x1020_0001, Vec3(10.0, 10.0, 9.0))
TABLES = {
    tables.SPELL_TABLE_ID: tables.parse_spells,
    tables.SKILL_TABLE_ID: tables.parse_skills,
    tables.VITAL_TABLE_ID: tables.parse_vitals,
}
FILES = {DatKind.PORTAL: writer.portal_file, DatKind.CELL: writer.cell_file}
SOUND = {kind: Container(write(), kind.name, kind) for kind, write in FILES.items()}
ENTRIES = {
    DatKind.PORTAL: (land.REGION_ID, SETUP, *TABLES),
    DatKind.CELL: (land.landblock_entry_id(LANDBLOCK), ROOM),
}
# An input's first byte picks what the rest replaces: a whole file (None), or one of its entries.
PARTS = [(kind, entry) for kind in FILES for entry in (None, *ENTRIES[kind])]


def seeds() -> Iterator[bytes]:
    for number, (kind, entry) in enumerate(PARTS):
        if entry is None:
            yield bytes([number]) + FILES[kind](block_size=64)
            yield bytes([number]) + FILES[kind](fanout=2, compress=True)
        else:
            yield bytes([number]) + (SOUND[kind].read(entry) or b"")


def check(data: bytes) -> None:
    kind, entry = PARTS[sum(data[:1]) % len(PARTS)]
    content = data[1:]
    if entry is not None:
        entries = {other: SOUND[kind].read(other) for other in ENTRIES[kind]}
        content = writer.dat_file(kind, entries | {entry: content}, block_size=2048)
    with contextlib.suppress(DatError):
        files = SOUND | {kind: Container(content, "fuzzed", kind)}
        _read_all(files[DatKind.PORTAL], files[DatKind.CELL])
        files[kind].iteration()


def _read_all(portal: Container, cell: Container) -> None:
    geometry = DatGeometry(portal, cell)
    geometry.indoor_cell(ROOM)
    shape = geometry.setup(SETUP).shape()
    find_placement(geometry, shape, SPOT, PlacementFlags.FIRST_ENTRY, [Obstacle(1, shape, SPOT)])
    for table, parser in TABLES.items():
        portal.parse(table, parser)
