"""A small pair of DAT files with a record of every kind."""

import struct

from immutables import Map

from portalspace.world.animation import Animation, Clip, Hook, MotionEntry, MotionTable
from portalspace.world.dat import land, places, tables
from portalspace.world.dat.building import Plan, box, chamber, rectangle, wedge
from portalspace.world.dat.container import Container, DatKind
from portalspace.world.dat.models import GfxObj
from portalspace.world.dat.places import Stab
from portalspace.world.dat.setups import Part, SetupEntry
from portalspace.world.dat.writing import geometry_of, write_dat
from portalspace.world.rules.skills import Formula, SkillRule
from portalspace.world.rules.spells import School, SpellFlags, SpellRule
from portalspace.world.shapes import CylSphere, Setup, Sphere
from portalspace.world.vectors import ZERO, Frame, Quat, Vec3

LANDBLOCK, HALL, BACK_ROOM = 0x1020, 0x10200100, 0x10200101
SHELL, RAMP, POST, DOOR = 0x01000002, 0x01000003, 0x02000007, 0x02000009
ANIMATION, MOTION_TABLE, ENVIRONMENT, SCENE = 0x03000001, 0x09000001, 0x0D000001, 0x12000001
HEIGHT_TABLE = tuple(index * index / 4 for index in range(256))
GROUND = HEIGHT_TABLE[6]


def _house():
    """Its door is at (10, 10), in the south wall. The hall leads north to the back room."""
    frame = Frame(Vec3(10.0, 10.0, GROUND))
    front, inner = rectangle((-1, 0, 0), (1, 0, 2.5)), rectangle((-1, 6, 0), (1, 6, 2.5))
    plan = Plan(LANDBLOCK, sight=1)
    plan.add_room(chamber((-3, 0, 0), (3, 6, 3), [front, inner]), [front, inner], frame)
    post = Stab(POST, Frame(Vec3(12.0, 20.0, GROUND)))
    plan.add_room(chamber((-3, 6, 0), (3, 12, 3), [inner]), [inner], frame, [post])
    plan.add_building(Stab(SHELL, frame))
    plan.add_object(Stab(RAMP, Frame(Vec3(20.0, 10.0, GROUND), Quat(0.0, 0.0, 0.0, 1.0))))
    portal, cell = plan.records(ENVIRONMENT)
    return portal | {SHELL: GfxObj.solid(box((-3.25, 0, 0), (3.25, 12.25, 3.25), [front]))}, cell


_WALK = MotionEntry((Clip(ANIMATION, 0, -1, 30.0),), 1, Vec3(0.0, 0.5, 0.0), Vec3(0.0, 0.0, 1.5))
_BOARD = dict(enumerate(box((-1, -0.125, 0), (1, 0.125, 2.5))))
PORTAL, CELL = _house()
PORTAL |= {
    land.REGION_ID: land.Region("Isle", 24, 5, HEIGHT_TABLE, ((), (SCENE,)), ((0, 1),)),
    0x01000001: GfxObj(_BOARD, _BOARD, degrade=7),
    RAMP: GfxObj.solid(wedge((-1, 0, 0), (1, 4, 2))),
    POST: SetupEntry(
        Setup((Sphere(Vec3(0, 0, 0.25), 0.25),), (CylSphere(ZERO, 0.5, 2),), 0.5, 2, 0.125, 0.375)
    ),
    DOOR: SetupEntry(
        Setup((), (), 1, 2.5, 0, 0, motion_table=MOTION_TABLE),
        (Part(0x01000001, Frame(Vec3(0.0, 0.5, 0.0))),),
    ),
    ANIMATION: Animation(2, 2, (Frame(Vec3(0.0, 0.125, 0.0)),) * 2, (Hook(1, 3, 1), Hook(1, 5, 0))),
    MOTION_TABLE: MotionTable(1, Map({1: 2}), Map({3: _WALK}), Map(), Map({3: Map({4: _WALK})})),
    SCENE: land.Scene((land.SceneObject(POST, Frame(Vec3(3, 3, 0)), 0.5, (2, 2), (1, 2), 360),)),
    tables.VITAL_TABLE_ID: Map({1: Formula((2,), 2), 3: Formula((2,), 1), 5: Formula((6,), 1)}),
    tables.SKILL_TABLE_ID: Map({24: SkillRule(24, "Run", True, Formula((3,), 1))}),
    tables.SPELL_TABLE_ID: Map({5: SpellRule(5, "Spark", School.WAR, 10, 50, SpellFlags(1), 0x10)}),
}
# Only the north-east of the landblock has scenery.
CELL[land.landblock_entry_id(LANDBLOCK)] = land.LandblockEntry(
    True, (0,) * 72 + (1 << 11,) * 9, bytes([6]) * 81
)
INFO = places.info_id(LANDBLOCK)
RECORDS = {DatKind.PORTAL: PORTAL, DatKind.CELL: CELL}


def pack(layout, *values):
    return struct.pack("<" + layout, *values)


def container(records, kind=DatKind.PORTAL, **options):
    return Container(write_dat(kind, records, **options), "test.dat", kind)


def portal_file(**options):
    return write_dat(DatKind.PORTAL, PORTAL, iteration=12, **options)


def cell_file(**options):
    return write_dat(DatKind.CELL, CELL, iteration=5, **options)


def with_damaged(key):
    """The geometry, with that record cut short."""

    def cut(records):
        return records | ({key: pack("I", key)} if key in records else {})

    return geometry_of(cut(PORTAL), cut(CELL))
