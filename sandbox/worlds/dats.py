"""The academy's world as DAT files: its dungeon, the land round its town, and the tables."""

import functools

from portalspace.sandbox.model.catalogue import DOOR
from portalspace.sandbox.model.tables import TABLES
from portalspace.sandbox.worlds import dungeon, terrain
from portalspace.world.dat import land, tables
from portalspace.world.dat.building import Plan, box, chamber, rectangle
from portalspace.world.dat.container import Container, DatKind
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.dat.models import GfxObj
from portalspace.world.dat.places import Stab
from portalspace.world.dat.setups import Part, SetupEntry
from portalspace.world.dat.writing import write_dat
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN, CylSphere, Setup
from portalspace.world.vectors import ZERO, Frame, Vec3

_SHELL, _BOARD = 0x0100_0001, 0x0100_0002
_HUMAN, _PILLAR, _TREE = 0x0200_0001, 0x0200_0002, 0x0200_0003
_DUNGEON_ROOMS, _INN_ROOMS = 0x0D00_0001, 0x0D00_0002
_COPSE = 0x1200_0001

_LANDBLOCKS_AROUND_TOWN = 3
_HEIGHT_STEP = 0.5
_TERRAIN_TYPES = 32
_INN_DOOR = terrain.spot(10, 20)

INN = Position(_INN_DOOR.landblock << 16 | 0x101, _INN_DOOR.origin.plus(Vec3(0.0, 7.5)))
"""The middle of the inn's back room."""


@functools.cache
def files() -> tuple[bytes, bytes]:
    """The portal file and the cell file."""
    portal, cell = _models(), _land()
    for drawn, rooms in ((dungeon.plan(_PILLAR), _DUNGEON_ROOMS), (_inn(), _INN_ROOMS)):
        more_portal, more_cell = drawn.records(rooms)
        portal, cell = portal | more_portal, cell | more_cell
    return write_dat(DatKind.PORTAL, portal), write_dat(DatKind.CELL, cell)


@functools.cache
def geometry() -> DatGeometry:
    """The files, read by the code that reads the game's own."""
    portal, cell = files()
    return DatGeometry(
        Container(portal, "the academy's portal data", DatKind.PORTAL),
        Container(cell, "the academy's cell data", DatKind.CELL),
    )


_FRONT_DOORWAY = rectangle((-1, 0, 0), (1, 0, 2.5))


def _inn() -> Plan:
    frame = Frame(_INN_DOOR.origin._replace(z=round(_INN_DOOR.origin.z)))
    inner = rectangle((0.5, 5, 0), (2.5, 5, 2.5))
    drawn = Plan(_INN_DOOR.landblock)
    for south, openings in ((0, [_FRONT_DOORWAY, inner]), (5, [inner])):
        drawn.add_room(chamber((-4, south, 0), (4, south + 5, 3), openings), openings, frame)
    drawn.add_building(Stab(_SHELL, frame))
    return drawn


def _models() -> dict[int, object]:
    half, height = dungeon.DOOR_WIDTH / 2, dungeon.DOOR_HEIGHT
    heights = tuple(index * _HEIGHT_STEP for index in range(256))
    wooded = tuple((int(kind == terrain.LUSH_GRASS),) for kind in range(_TERRAIN_TYPES))
    tree = land.SceneObject(_TREE, Frame(Vec3(4.0, 4.0, 0.0)), 0.7, (7.0, 7.0), (0.8, 1.5))
    return {
        land.REGION_ID: land.Region(
            "Sandbox", height_table=heights, scene_types=((), (_COPSE,)), terrain_types=wooded
        ),
        _COPSE: land.Scene((tree, tree, tree)),
        _HUMAN: SetupEntry(HUMAN),
        _PILLAR: _post(0.6, 4.0),
        _TREE: _post(0.4, 8.0),
        _SHELL: GfxObj.solid(box((-4.25, 0, 0), (4.25, 10.25, 3.25), [_FRONT_DOORWAY])),
        _BOARD: GfxObj.solid(box((-half, -0.1, 0), (half, 0.1, height))),
        DOOR.setup: SetupEntry(Setup((), (), half, height, 0.0, 0.0), (Part(_BOARD),)),
        **tables.records_of(TABLES),
    }


def _post(radius: float, height: float) -> SetupEntry:
    return SetupEntry(Setup((), (CylSphere(ZERO, radius, height),), radius, height, 0.0, 0.0))


def _land() -> dict[int, object]:
    town, reach = _INN_DOOR.landblock, range(-_LANDBLOCKS_AROUND_TOWN, _LANDBLOCKS_AROUND_TOWN + 1)
    records: dict[int, object] = {
        land.landblock_entry_id(dungeon.LANDBLOCK): land.LandblockEntry(has_info=True)
    }
    for landblock in (town + (east << 8) + north for east in reach for north in reach):
        ground = terrain.landblock_at(landblock)
        heights = bytes(round(height / _HEIGHT_STEP) for height in ground.heights)
        entry = land.LandblockEntry(landblock == town, ground.terrain, heights)
        records[land.landblock_entry_id(landblock)] = entry
    return records
