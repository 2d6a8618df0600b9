"""The records that describe the land: the Region, a landblock's terrain, and scenes."""

from typing import NamedTuple

from portalspace.world.cells import CELL_SIZE, CELLS_PER_SIDE, LANDBLOCKS_PER_SIDE
from portalspace.world.dat.cursor import Cursor, Pen
from portalspace.world.terrain import LAND, VERTEX_COUNT
from portalspace.world.vectors import Frame

REGION_ID = 0x13000000

_HAS_SOUNDS = 0x1
_HAS_SCENES = 0x2
_HAS_SKY = 0x10


class Region(NamedTuple):
    """`terrain_types` holds indices into `scene_types`, which holds the ids of Scenes."""

    name: str = "Dereth"
    cell_size: float = CELL_SIZE
    road_width: float = 5.0
    height_table: tuple[float, ...] = tuple(map(float, range(0, 512, 2)))
    scene_types: tuple[tuple[int, ...], ...] = ()
    terrain_types: tuple[tuple[int, ...], ...] = ()


class LandblockEntry(NamedTuple):
    """`heights` are indices into the Region's height table."""

    has_info: bool = False
    terrain: tuple[int, ...] = (LAND,) * VERTEX_COUNT
    heights: bytes = bytes(VERTEX_COUNT)


class SceneObject(NamedTuple):
    """One thing that a vertex may sow. `slope` bounds the upward part of the ground's normal."""

    model: int
    frame: Frame = Frame()
    frequency: float = 1.0
    spread: tuple[float, ...] = (0.0, 0.0)
    scale: tuple[float, ...] = (1.0, 1.0)
    most_rotation: float = 0.0
    slope: tuple[float, ...] = (0.0, 1.0)
    faces_uphill: bool = False
    weenie: int = 0


class Scene(NamedTuple):
    objects: tuple[SceneObject, ...]


def landblock_entry_id(landblock: int) -> int:
    return landblock << 16 | 0xFFFF


def parse_heights(cursor: Cursor) -> Region:
    """The start of the Region, which is all that terrain needs."""
    cursor.take(8)  # number and version
    name = cursor.text()
    cell_size, road_width = cursor.unpack("8xf16xf")
    return Region(name, cell_size, road_width, cursor.floats(256))


def parse_region(cursor: Cursor) -> Region:
    region = parse_heights(cursor)
    _skip_calendar(cursor)
    parts = cursor.u32()
    if parts & _HAS_SKY:
        cursor.take(16)
        cursor.items(_skip_kind_of_day)
    if parts & _HAS_SOUNDS:
        _skip_lists(cursor, 4, 20)
    scene_types = cursor.items(_numbers) if parts & _HAS_SCENES else ()
    terrain_types = cursor.items(lambda c: (c.text(), _numbers(c))[1])
    return region._replace(scene_types=scene_types, terrain_types=terrain_types)


def write_region(pen: Pen, region: Region) -> None:
    pen.pack("2I", 1, 3)
    pen.text(region.name)
    pen.pack("2if", LANDBLOCKS_PER_SIDE, LANDBLOCKS_PER_SIDE, region.cell_size)
    pen.pack("2i3f", CELLS_PER_SIDE, 1, 200, 1000, region.road_width)
    pen.pack("256f", *region.height_table)
    pen.pack("dIfI", 0, 0, 7620, 360)  # the calendar, with no names
    pen.text("")
    pen.pack("12xI", _HAS_SCENES)
    pen.items(region.scene_types, _write_numbers)
    pen.u32(len(region.terrain_types))
    for scene_types in region.terrain_types:
        pen.text("")
        _write_numbers(pen, scene_types)
    pen.pack("24x")  # no textures


def parse_landblock(cursor: Cursor) -> LandblockEntry:
    has_info = bool(cursor.u32())
    return LandblockEntry(has_info, cursor.unpack(f"{VERTEX_COUNT}H"), cursor.take(VERTEX_COUNT))


def write_landblock(pen: Pen, entry: LandblockEntry) -> None:
    pen.pack(f"I{VERTEX_COUNT}H{VERTEX_COUNT}Bx", entry.has_info, *entry.terrain, *entry.heights)


def parse_scene(cursor: Cursor) -> Scene:
    return Scene(cursor.items(_scene_object))


def write_scene(pen: Pen, scene: Scene) -> None:
    pen.u32(len(scene.objects))
    for each in scene.objects:
        pen.u32(each.model)
        pen.frame(each.frame)
        pen.pack("8f", each.frequency, *each.spread, *each.scale, each.most_rotation, *each.slope)
        pen.pack("I4xI", each.faces_uphill, each.weenie)


def _scene_object(cursor: Cursor) -> SceneObject:
    model, frame, (frequency,) = cursor.u32(), cursor.frame(), cursor.floats(1)
    spread, scale = cursor.floats(2), cursor.floats(2)
    (turn,), slope = cursor.floats(1), cursor.floats(2)
    align, weenie = cursor.unpack("I4xI")
    return SceneObject(model, frame, frequency, spread, scale, turn, slope, bool(align), weenie)


def _skip_calendar(cursor: Cursor) -> None:
    cursor.take(20)
    cursor.text()
    for before_name in 8, 0, 4:  # times of day, days of the week, seasons
        for _ in range(cursor.u32()):
            cursor.take(before_name)
            cursor.text()


def _skip_kind_of_day(cursor: Cursor) -> None:
    cursor.take(4)
    cursor.text()
    cursor.skip_items(36)
    _skip_lists(cursor, 44, 24)


def _skip_lists(cursor: Cursor, head_size: int, item_size: int) -> None:
    for _ in range(cursor.u32()):
        cursor.take(head_size)
        cursor.skip_items(item_size)


def _numbers(cursor: Cursor) -> tuple[int, ...]:
    """A list, after a field that only drawing or sound needs."""
    cursor.take(4)
    return cursor.items(Cursor.u32)


def _write_numbers(pen: Pen, numbers: tuple[int, ...]) -> None:
    pen.u32(0)
    pen.items(numbers, Pen.u32)
