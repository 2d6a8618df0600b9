"""The records that say what is built in a landblock: its LandblockInfo and its indoor cells."""

from typing import NamedTuple

from portalspace.world.cells import FIRST_INDOOR_CELL, LAST_INDOOR_CELL
from portalspace.world.dat.cursor import Cursor, Pen
from portalspace.world.dat.errors import Malformed
from portalspace.world.dat.models import ENVIRONMENT_IDS
from portalspace.world.vectors import Frame

FACES_INWARD = 0x2
"""In a portal's flags: its polygon faces into the cell that lists it."""

_HAS_RESTRICTIONS = 0x1
_SEEN_FROM_OUTSIDE = 0x1
_HAS_OBJECTS = 0x2
_HAS_RESTRICTION = 0x8


class Stab(NamedTuple):
    """A GfxObj or a Setup, at a frame in its landblock."""

    model: int
    frame: Frame


class Entrance(NamedTuple):
    """A building's portal. Here and below, a cell is only the low half of its id."""

    flags: int
    cell: int
    portal: int
    visible: tuple[int, ...]


class Building(NamedTuple):
    shell: Stab
    entrances: tuple[Entrance, ...] = ()
    leaves: int = 0


class LandblockInfo(NamedTuple):
    """`cells` is how many indoor cells there are. `restrictions` pairs cells with houses."""

    cells: int = 0
    objects: tuple[Stab, ...] = ()
    buildings: tuple[Building, ...] = ()
    restrictions: tuple[tuple[int, ...], ...] = ()


class CellPortal(NamedTuple):
    """`polygon` is a key of the structure's drawn polygons."""

    flags: int
    polygon: int
    cell: int
    portal: int


class EnvCell(NamedTuple):
    environment: int
    structure: int
    frame: Frame = Frame()
    portals: tuple[CellPortal, ...] = ()
    visible: tuple[int, ...] = ()
    objects: tuple[Stab, ...] = ()
    seen_from_outside: bool = False
    restriction: int | None = None
    surfaces: tuple[int, ...] = ()

    @property
    def flags(self) -> int:
        return (
            _SEEN_FROM_OUTSIDE * self.seen_from_outside
            | _HAS_OBJECTS * bool(self.objects)
            | _HAS_RESTRICTION * (self.restriction is not None)
        )


def info_id(landblock: int) -> int:
    return landblock << 16 | 0xFFFE


def parse_info(cursor: Cursor) -> LandblockInfo:
    cells = cursor.u32()
    if FIRST_INDOOR_CELL + cells - 1 > LAST_INDOOR_CELL:
        raise Malformed(f"it claims {cells} indoor cells")
    objects = cursor.items(_stab)
    count, flags = cursor.unpack("2H")
    buildings = tuple(_building(cursor) for _ in range(count))
    (count,) = cursor.unpack("H2x") if flags & _HAS_RESTRICTIONS else (0,)
    return LandblockInfo(
        cells, objects, buildings, tuple(cursor.unpack("2I") for _ in range(count))
    )


def write_info(pen: Pen, info: LandblockInfo) -> None:
    pen.u32(info.cells)
    pen.items(info.objects, _write_stab)
    pen.pack("2H", len(info.buildings), _HAS_RESTRICTIONS * bool(info.restrictions))
    for building in info.buildings:
        _write_stab(pen, building.shell)
        pen.u32(building.leaves)
        pen.items(building.entrances, _write_entrance)
    if info.restrictions:
        pen.pack("2H", len(info.restrictions), 8)
        for pair in info.restrictions:
            pen.pack("2I", *pair)


def parse_cell(cursor: Cursor) -> EnvCell:
    flags, surface_count, portal_count, visible_count = cursor.unpack("I4xBBH")
    *surfaces, environment, structure = cursor.unpack(f"{surface_count + 2}H")
    return EnvCell(
        ENVIRONMENT_IDS.start | environment,
        structure,
        cursor.frame(),
        tuple(CellPortal(*cursor.unpack("4H")) for _ in range(portal_count)),
        cursor.unpack(f"{visible_count}H"),
        cursor.items(_stab) if flags & _HAS_OBJECTS else (),
        bool(flags & _SEEN_FROM_OUTSIDE),
        cursor.u32() if flags & _HAS_RESTRICTION else None,
        tuple(surfaces),
    )


def write_cell(pen: Pen, cell: EnvCell) -> None:
    own_id = bytes(pen.data[:4])
    pen.pack("I4sBBH", cell.flags, own_id, *map(len, (cell.surfaces, cell.portals, cell.visible)))
    pen.u16s((*cell.surfaces, cell.environment & 0xFFFF, cell.structure))
    pen.frame(cell.frame)
    for portal in cell.portals:
        pen.u16s(portal)
    pen.u16s(cell.visible)
    if cell.objects:
        pen.items(cell.objects, _write_stab)
    if cell.restriction is not None:
        pen.u32(cell.restriction)


def _stab(cursor: Cursor) -> Stab:
    return Stab(cursor.u32(), cursor.frame())


def _write_stab(pen: Pen, stab: Stab) -> None:
    pen.u32(stab.model)
    pen.frame(stab.frame)


def _building(cursor: Cursor) -> Building:
    shell, leaves = _stab(cursor), cursor.u32()
    return Building(shell, cursor.items(_entrance), leaves)


def _entrance(cursor: Cursor) -> Entrance:
    flags, cell, portal, count = cursor.unpack("4H")
    visible = cursor.unpack(f"{count}H")
    cursor.align()
    return Entrance(flags, cell, portal, visible)


def _write_entrance(pen: Pen, entrance: Entrance) -> None:
    pen.u16s((*entrance[:3], len(entrance.visible), *entrance.visible))
    pen.align()
