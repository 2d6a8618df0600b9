"""The entries that describe places: the Region, landblocks and indoor cells."""

from typing import NamedTuple

from portalspace.world.dat.cursor import Cursor
from portalspace.world.geometry import IndoorCell
from portalspace.world.terrain import VERTEX_COUNT

REGION_ID = 0x13000000

_SEEN_FROM_OUTSIDE = 0x1
_SURFACE_SIZE = 2
_STRUCTURE_AND_FRAME_SIZE = 32
_PORTAL_SIZE = 8


class Region(NamedTuple):
    name: str
    cell_size: float
    road_width: float
    height_table: tuple[float, ...]


class LandblockEntry(NamedTuple):
    """`heights` are indices into the Region's height table."""

    has_info: bool
    terrain: tuple[int, ...]
    heights: bytes


def landblock_entry_id(landblock: int) -> int:
    return landblock << 16 | 0xFFFF


def parse_region(cursor: Cursor) -> Region:
    cursor.take(8)  # number and version
    name = cursor.text()
    cell_size, road_width = cursor.unpack("8xf16xf")
    return Region(name, cell_size, road_width, cursor.floats(256))


def parse_landblock(cursor: Cursor) -> LandblockEntry:
    has_info = bool(cursor.u32())
    return LandblockEntry(has_info, cursor.unpack(f"{VERTEX_COUNT}H"), cursor.take(VERTEX_COUNT))


def parse_indoor_cell(cell: int, cursor: Cursor) -> IndoorCell:
    flags, surfaces, portals, visible = cursor.unpack("I4xBBH")
    cursor.take(surfaces * _SURFACE_SIZE + _STRUCTURE_AND_FRAME_SIZE + portals * _PORTAL_SIZE)
    return IndoorCell(
        seen_from_outside=bool(flags & _SEEN_FROM_OUTSIDE),
        visible_cells=frozenset(cell & ~0xFFFF | index for index in cursor.unpack(f"{visible}H")),
    )
